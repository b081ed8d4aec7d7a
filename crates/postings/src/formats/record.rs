//! Jobwire's own record: `{id, company, title, location, url, postedAt, description}`.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use jobwire_text::table::{DayOrder, parse_date};
use jobwire_text::words;
use serde_json::Value;

use super::context::{id_from_url, required_url};
use super::fields::{non_empty, parse_time, places, web_url};
use super::{Context, Fields, Format, Reading, html};
use crate::posting::Posting;

pub const FORMAT: Format = Format { name: "JSON records", marks: &["title", "url"], posting };

const ORIGIN_PREFIX: &str = "import:";

/// Whether it is from a list that somebody made, whose ids may mean nothing outside that list.
pub fn is_from_a_list(posting: &Posting) -> bool {
    posting.origin.starts_with(ORIGIN_PREFIX)
}

/// Whether its list gave it an id. Otherwise its link stands for one.
pub fn has_own_id(posting: &Posting) -> bool {
    web_url(&posting.url).is_none_or(|url| id_from_url(&url) != posting.external_id)
}

fn posting(record: &Value, context: &mut Context) -> Reading {
    let date = &record["postedAt"];
    let essentials = Essentials {
        id: record["id"].line(),
        company: record["company"].line(),
        title: record["title"].line(),
        url: record["url"].raw(),
        description: record["description"].raw(),
    };
    Ok(Posting {
        location: places(record["location"].items().iter().map(Fields::line)),
        posted_at: date.time().or_else(|| typed_date(&date.line(), None, context)),
        ..essentials.into_posting(context)?
    })
}

/// What the lists that people make themselves have in common, in JSON or in CSV.
pub(super) struct Essentials<'a> {
    pub id: String,
    pub company: String,
    pub title: String,
    pub url: &'a str,
    pub description: &'a str,
}

impl Essentials<'_> {
    pub fn into_posting(self, context: &Context) -> Reading {
        let url = required_url(self.url)?;
        let company = context.listed_employer(non_empty(self.company), url.as_str());
        let text = self.description.trim();
        // pandas writes 17 as `17.0` once any id in the column is missing.
        let whole = self.id.strip_suffix(".0").filter(|digits| digits.parse::<u64>().is_ok());
        let id = whole.unwrap_or(&self.id).to_owned();
        Ok(Posting {
            origin: format!("{ORIGIN_PREFIX}{}", words(&company).join("-")),
            external_id: non_empty(id).unwrap_or_else(|| id_from_url(&url)),
            company,
            title: self.title,
            url: url.into(),
            description: if html::has_markup(text) { html::to_text(text) } else { text.to_owned() },
            ..Posting::default()
        })
    }
}

/// A date in any common spelling. One that cannot be read is noted, and the posting is kept.
pub(super) fn typed_date(
    text: &str,
    order: Option<DayOrder>,
    context: &mut Context,
) -> Option<Timestamp> {
    if text.is_empty() {
        return None;
    }
    parse_time(text).or_else(|| {
        let date = parse_date(text, order)
            .inspect_err(|error| context.doubt("kept without a date", error.to_string()));
        TimeZone::UTC.to_timestamp(date.ok()?.into()).ok()
    })
}
