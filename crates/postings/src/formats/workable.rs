//! Workable's widget reply, the list and job replies of its careers pages, and its form.

use jobwire_protocol::{FieldType, FormQuestion};
use serde_json::Value;

use super::context::required_url;
use super::fields::{every_country, is_remote, job_type, place, places, question, sections};
use super::{Context, Fault, Fields, Format, Reading};
use crate::posting::{Posting, Stated};

pub const FORMAT: Format = Format { name: "Workable", marks: &["shortcode"], posting };

fn posting(job: &Value, context: &mut Context) -> Reading {
    if job["isInternal"] == true {
        return Err(Fault::Unlisted);
    }
    let shortcode = job["shortcode"].line();
    let short_link = || format!("https://apply.workable.com/j/{shortcode}");
    let url = required_url(&job["url"].optional().unwrap_or_else(short_link))?;
    let sites = job.get("locations").filter(|all| !all.items().is_empty());
    let sites = sites.unwrap_or(&job["location"]).items();
    // An employer hides a place to show a role as simply remote.
    let shown = || sites.iter().filter(|site| site["hidden"] != true);
    let location = match sites {
        [] => place(job, ["city", "state", "country"]),
        _ => places(shown().map(|site| place(site, ["city", "region", "country"]))),
    };
    let remote = job["telecommuting"].as_bool().or(job["remote"].as_bool());
    Ok(Posting {
        // Shortcodes are unique across accounts, and most replies do not name their account.
        origin: "workable".to_owned(),
        external_id: shortcode,
        company: context.employer(None, url.as_str()),
        title: job["title"].line(),
        location,
        url: url.into(),
        apply_url: job["application_url"].optional(),
        posted_at: ["published_on", "published", "created_at"].iter().find_map(|f| job[f].time()),
        description: sections([
            ("", job["description"].raw()),
            ("Requirements", job["requirements"].raw()),
            ("Benefits", job["benefits"].raw()),
        ]),
        department: job["department"].items().first().and_then(Fields::optional),
        stated: Stated {
            countries: every_country(shown().map(|site| site["countryCode"].optional())),
            remote: is_remote(job["workplace"].raw()).or(remote),
            job_type: job_type(&[job["employment_type"].raw(), job["experience"].raw()]),
            ..Stated::default()
        },
        ..Posting::default()
    })
}

/// The questions of a form reply.
pub fn questions(form: &Value) -> Vec<FormQuestion> {
    let fields = form.items().iter().flat_map(|section| section["fields"].items());
    let asked = fields.filter_map(|field| {
        let field_type = match field["type"].raw() {
            // A group is a repeating block, such as education, and is asked as a whole.
            "paragraph" | "group" => FieldType::LongText,
            "boolean" => FieldType::Boolean,
            "multiple" if field["singleOption"] != true => FieldType::MultiSelect,
            "dropdown" | "multiple" => FieldType::SingleSelect,
            "number" => FieldType::Number,
            "date" => FieldType::Date,
            "file" => FieldType::File,
            _ => FieldType::Text,
        };
        // An option's `name` is its identifier, and its `value` is what the applicant sees.
        let options = field["options"].items().iter().map(|option| option["value"].line());
        question(field["label"].raw(), field_type, field["required"] == true, options)
    });
    asked.collect()
}
