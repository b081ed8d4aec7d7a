//! Lever's postings API. A posting's text is spread over several fields, and none names the employer.

use jobwire_protocol::{FieldType, FormQuestion};
use serde_json::Value;

use super::context::{origin, required_url};
use super::fields::{distinct, is_remote, job_type, pay, question, sections};
use super::html::Document;
use super::{Context, Fields, Format, Reading};
use crate::posting::{Posting, Stated};

pub const FORMAT: Format = Format { name: "Lever", marks: &["hostedUrl"], posting };

fn posting(job: &Value, context: &mut Context) -> Reading {
    let url = required_url(job["hostedUrl"].raw())?;
    let (categories, range) = (&job["categories"], &job["salaryRange"]);
    let named = categories["location"].items().iter().chain(categories["allLocations"].items());
    let places = distinct(named.map(Fields::line));
    // `country` is that of the first place alone.
    let country = job["country"].optional().filter(|_| places.len() <= 1);
    Ok(Posting {
        origin: origin("lever", &url),
        external_id: job["id"].line(),
        company: context.employer(None, url.as_str()),
        title: job["text"].line(),
        location: places.join("; "),
        url: url.into(),
        apply_url: job["applyUrl"].optional(),
        posted_at: job["createdAt"].time(),
        description: description(job),
        department: categories["department"].optional(),
        team: categories["team"].optional(),
        stated: Stated {
            countries: country.into_iter().collect(),
            remote: is_remote(job["workplaceType"].raw()),
            job_type: job_type(&[categories["commitment"].raw()]),
            pay: pay(
                range["min"].amount(),
                range["max"].amount(),
                range["currency"].raw(),
                range["interval"].raw(),
            ),
            ..Stated::default()
        },
        ..Posting::default()
    })
}

fn description(job: &Value) -> String {
    // The plain fields can lag behind the HTML ones.
    let part = |field: &str| {
        let html = job[field].as_str().filter(|html| !html.is_empty());
        ("", html.unwrap_or_else(|| job[format!("{field}Plain")].raw()))
    };
    let lists = job["lists"].items().iter().map(|list| (list["text"].raw(), list["content"].raw()));
    let closing = [part("salaryDescription"), part("additional")];
    sections([part("description")].into_iter().chain(lists).chain(closing))
}

/// The employer's own questions, which an apply page holds as JSON in hidden inputs.
pub fn questions(page: &Document) -> Vec<FormQuestion> {
    let is_card = |name: &str| name.starts_with("cards[") && name.ends_with("[baseTemplate]");
    let cards = page.hidden_inputs.iter().filter(|(name, _)| is_card(name));
    let cards: Vec<Value> = cards.filter_map(|(_, json)| serde_json::from_str(json).ok()).collect();
    let asked = cards.iter().flat_map(|card| card["fields"].items()).filter_map(|field| {
        let field_type = match field["type"].raw() {
            "textarea" => FieldType::LongText,
            "multiple-choice" | "dropdown" => FieldType::SingleSelect,
            "multiple-select" => FieldType::MultiSelect,
            "file-upload" => FieldType::File,
            _ => FieldType::Text,
        };
        let options = field["options"].items().iter().map(|option| option["text"].line());
        question(field["text"].raw(), field_type, field["required"] == true, options)
    });
    asked.collect()
}
