//! Greenhouse's job board API: a list, or one job with its form.

use jobwire_protocol::{FieldType, FormQuestion, QuestionGroup};
use jobwire_text::words;
use serde_json::Value;

use super::context::{origin, required_url};
use super::fields::{is_remote, job_type, pay, pay_period, pay_span, places, question};
use super::{Context, Fields, Format, Reading, html};
use crate::posting::{Posting, Stated, StatedPay};

pub const FORMAT: Format =
    Format { name: "Greenhouse", marks: &["absolute_url", "internal_job_id"], posting };

fn posting(job: &Value, context: &mut Context) -> Reading {
    let url = required_url(job["absolute_url"].raw())?;
    let workplace = custom_field(job, &["location type", "workplace type", "work type"]);
    Ok(Posting {
        origin: origin("greenhouse", &url),
        external_id: job["id"].line(),
        company: context.employer(job["company_name"].optional(), url.as_str()),
        title: job["title"].line(),
        location: location(job),
        url: url.into(),
        posted_at: job["first_published"].time().or_else(|| job["updated_at"].time()),
        description: description(job),
        department: job["departments"][0]["name"].optional().filter(|name| name != "No Department"),
        stated: Stated {
            remote: is_remote(workplace),
            job_type: job_type(&[custom_field(job, &["employment type"])]),
            pay: pay_span(job["pay_input_ranges"].items().iter().filter_map(base_pay)),
            ..Stated::default()
        },
        questions: questions(job),
        ..Posting::default()
    })
}

fn custom_field<'a>(job: &'a Value, names: &[&str]) -> &'a str {
    let is_wanted = |field: &&Value| names.contains(&&*field["name"].line().to_lowercase());
    job["metadata"].items().iter().find(is_wanted).map_or("", |field| field["value"].raw())
}

/// Some boards put only a way of working in `location`, and keep the places in `offices`.
fn location(job: &Value) -> String {
    const PLACELESS: [&str; 10] =
        ["hybrid", "on", "site", "onsite", "in", "office", "n", "a", "multiple", "locations"];
    let named = job["location"]["name"].line();
    if !words(&named).iter().all(|word| PLACELESS.contains(&word.as_str())) {
        return named;
    }
    let offices = job["offices"].items().iter();
    let offices = places(offices.filter_map(|o| o["location"].optional().or(o["name"].optional())));
    if offices.is_empty() { named } else { offices }
}

/// The text, then the notes on pay, which say for one that a range includes commission.
fn description(job: &Value) -> String {
    let mut text = html::to_text(job["content"].raw());
    for range in job["pay_input_ranges"].items() {
        let note = html::to_text(range["blurb"].raw());
        if !text.is_empty() && !text.contains(&note) {
            text = format!("{text}\n{note}");
        }
    }
    text
}

fn base_pay(range: &Value) -> Option<StatedPay> {
    const EXTRAS: [&str; 7] = ["bonus", "equity", "stock", "commission", "ote", "target", "total"];
    let (title, currency) = (range["title"].raw(), range["currency_type"].raw());
    let says = |wanted: &[&str]| words(title).iter().any(|word| wanted.contains(&word.as_str()));
    // What "cents" means in a currency that has none is not documented.
    if says(&EXTRAS) && !says(&["base"]) || ["JPY", "KRW", "VND", "CLP"].contains(&currency) {
        return None;
    }
    let [min, max] = ["min_cents", "max_cents"].map(|end| Some(range[end].amount()? / 100.0));
    pay(min, max, currency, pay_period(title).map_or("", |_| title))
}

/// The form in a reply to `questions=true`.
pub fn questions(job: &Value) -> Vec<FormQuestion> {
    let asked = |list: &Value| list.items().iter().filter_map(form_question).collect::<Vec<_>>();
    let general = [&job["questions"], &job["location_questions"]].into_iter().flat_map(asked);
    let compliance = job["compliance"].items().iter().flat_map(|part| asked(&part["questions"]));
    let demographic = compliance
        .chain(asked(&job["demographic_questions"]["questions"]))
        .map(|asked| FormQuestion { group: QuestionGroup::Demographic, ..asked });
    general.chain(demographic).collect()
}

fn form_question(asked: &Value) -> Option<FormQuestion> {
    // A demographic question is its own field. Of several fields, any one answers the question.
    let field = asked["fields"].get(0).unwrap_or(asked);
    let field_type = match field["type"].raw() {
        "input_hidden" => return None,
        "input_file" => FieldType::File,
        "textarea" => FieldType::LongText,
        "multi_value_single_select" => FieldType::SingleSelect,
        "multi_value_multi_select" => FieldType::MultiSelect,
        _ => FieldType::Text,
    };
    let options = field["values"].items().iter().chain(field["answer_options"].items());
    let labels = options.map(|option| option["label"].line());
    question(asked["label"].raw(), field_type, asked["required"] == true, labels)
}
