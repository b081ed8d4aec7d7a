//! Recruitee's offers, which come with their application questions.

use jobwire_protocol::{FieldType, FormQuestion, QuestionGroup};
use serde_json::Value;

use super::context::{origin, required_url};
use super::fields::{every_country, job_type, pay_of, place, places, question, sections};
use super::{Context, Fault, Fields, Format, Reading};
use crate::posting::{Posting, Stated};

pub const FORMAT: Format = Format { name: "Recruitee", marks: &["careers_url"], posting };

fn posting(offer: &Value, context: &mut Context) -> Reading {
    // Trial accounts, often under a well-known name, hold a template with this tag.
    if offer["tags"].items().iter().any(|tag| tag == "Sample") {
        return Err(Fault::Unlisted);
    }
    let url = required_url(offer["careers_url"].raw())?;
    let (sites, region) = match offer["locations"].items() {
        [] => (std::slice::from_ref(offer), "state_name"),
        sites => (sites, "state"),
    };
    let labels = [offer["employment_type_code"].raw(), offer["experience_code"].raw()];
    Ok(Posting {
        origin: origin("recruitee", &url),
        external_id: offer["id"].line(),
        company: context.employer(offer["company_name"].optional(), url.as_str()),
        title: offer["title"].line(),
        location: places(sites.iter().map(|site| place(site, ["city", region, "country"]))),
        url: url.into(),
        apply_url: offer["careers_apply_url"].optional(),
        posted_at: offer["published_at"].time().or_else(|| offer["created_at"].time()),
        description: sections(["description", "requirements"].map(|part| ("", offer[part].raw()))),
        department: offer["department"].optional(),
        stated: Stated {
            countries: every_country(sites.iter().map(|site| site["country_code"].optional())),
            remote: offer["remote"].as_bool(),
            job_type: job_type(&labels),
            pay: pay_of(&offer["salary"]),
            ..Stated::default()
        },
        questions: questions(offer),
        closed: offer["status"] == "closed",
        ..Posting::default()
    })
}

fn questions(offer: &Value) -> Vec<FormQuestion> {
    let standard = [
        ("options_phone", "Phone", FieldType::Text),
        ("options_photo", "Photo", FieldType::File),
        ("options_cv", "CV or resume", FieldType::File),
        ("options_cover_letter", "Cover letter", FieldType::LongText),
    ];
    let standard = standard.into_iter().filter_map(|(option, label, field_type)| {
        let setting = offer[option].as_str().filter(|&setting| setting != "off")?;
        question(label, field_type, setting == "required", [])
    });
    let mut open: Vec<&Value> = offer["open_questions"].items().iter().collect();
    open.sort_by_key(|asked| asked["position"].as_i64());
    standard.chain(open.into_iter().filter_map(open_question)).collect()
}

fn open_question(asked: &Value) -> Option<FormQuestion> {
    let field_type = match asked["kind"].raw() {
        "infobox" => return None,
        "text" => FieldType::LongText,
        "boolean" | "legal" => FieldType::Boolean,
        "single_choice" => FieldType::SingleSelect,
        "multi_choice" => FieldType::MultiSelect,
        "number" | "salary" => FieldType::Number,
        "date" => FieldType::Date,
        "file" | "video" => FieldType::File,
        _ => FieldType::Text,
    };
    let options = asked["open_question_options"].items().iter().map(|option| option["body"].line());
    let mut question =
        question(asked["body"].raw(), field_type, asked["required"] == true, options)?;
    if asked["kind"] == "legal" {
        question.group = QuestionGroup::Consent;
    }
    Some(question)
}
