//! Ashby's posting API, and the form that its hosted pages load.

use jobwire_protocol::{FieldType, FormQuestion};
use serde_json::Value;

use super::context::{origin, required_url};
use super::fields::{
    every_country, is_remote, job_type, pay, pay_span, places, question, sections,
};
use super::{Context, Fault, Fields, Format, Reading};
use crate::posting::{Posting, Stated, StatedPay};

pub const FORMAT: Format = Format { name: "Ashby", marks: &["jobUrl"], posting };

fn posting(job: &Value, context: &mut Context) -> Reading {
    if job["isListed"] == false {
        return Err(Fault::Unlisted);
    }
    let url = required_url(job["jobUrl"].raw())?;
    let sites = || std::iter::once(job).chain(job["secondaryLocations"].items());
    let country = |site: &Value| site["address"]["postalAddress"]["addressCountry"].optional();
    let text = job["descriptionHtml"].as_str().unwrap_or_else(|| job["descriptionPlain"].raw());
    Ok(Posting {
        origin: origin("ashby", &url),
        external_id: job["id"].line(),
        company: context.employer(None, url.as_str()),
        title: job["title"].line(),
        location: places(sites().map(|site| site["location"].line())),
        url: url.into(),
        apply_url: job["applyUrl"].optional(),
        posted_at: job["publishedAt"].time(),
        description: sections([("", text), ("Compensation", &pay_notes(&job["compensation"]))]),
        department: job["department"].optional(),
        team: job["team"].optional(),
        stated: Stated {
            countries: every_country(sites().map(country)),
            // `isRemote` is true for hybrid roles too, so only its false says anything.
            remote: is_remote(job["workplaceType"].raw())
                .or(job["isRemote"].as_bool().filter(|remote| !remote)),
            job_type: job_type(&[job["employmentType"].raw()]),
            pay: salary(&job["compensation"]),
            ..Stated::default()
        },
        ..Posting::default()
    })
}

fn salary(compensation: &Value) -> Option<StatedPay> {
    let span = |components: &mut dyn Iterator<Item = &Value>| {
        let salaries = components.filter(|part| part["compensationType"] == "Salary");
        pay_span(salaries.filter_map(|part| {
            let (min, max) = (part["minValue"].amount(), part["maxValue"].amount());
            pay(min, max, part["currencyCode"].raw(), part["interval"].raw())
        }))
    };
    let tiers = compensation["compensationTiers"].items().iter();
    span(&mut tiers.flat_map(|tier| tier["components"].items()))
        .or_else(|| span(&mut compensation["summaryComponents"].items().iter()))
}

/// Each tier as the hosted page words it, which is where a range is said to include commission.
fn pay_notes(compensation: &Value) -> String {
    let notes = compensation["compensationTiers"].items().iter().filter_map(|tier| {
        let summary = tier["tierSummary"].optional()?;
        Some(tier["title"].optional().map_or(summary.clone(), |name| format!("{name}: {summary}")))
    });
    notes.collect::<Vec<_>>().join("\n")
}

/// The questions of a `jobPosting.applicationForm`.
pub fn questions(form: &Value) -> Vec<FormQuestion> {
    let entries = form["sections"].items().iter().flat_map(|part| part["fieldEntries"].items());
    let asked =
        entries.filter(|entry| entry["field"]["isDeactivated"] != true).filter_map(|entry| {
            let field = &entry["field"];
            let field_type = match field["type"].raw() {
                "LongText" => FieldType::LongText,
                "Boolean" => FieldType::Boolean,
                "ValueSelect" => FieldType::SingleSelect,
                "MultiValueSelect" => FieldType::MultiSelect,
                "Number" => FieldType::Number,
                "Date" => FieldType::Date,
                "File" => FieldType::File,
                _ => FieldType::Text,
            };
            let options =
                field["selectableValues"].items().iter().map(|value| value["label"].line());
            question(field["title"].raw(), field_type, entry["isRequired"] == true, options)
        });
    asked.collect()
}
