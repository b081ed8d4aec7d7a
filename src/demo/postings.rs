//! Writes the demo's postings as JSON Lines, dated from today.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;

use crate::clock::{self, HOUR, Millis};

const HOURS_APART: i64 = 11;

#[derive(Deserialize)]
struct Parts {
    /// Newest first: employer, role, title, location, pay and terms.
    postings: Vec<[String; 6]>,
    /// Each one's name and introduction.
    employers: BTreeMap<String, [String; 2]>,
    roles: BTreeMap<String, String>,
    terms: BTreeMap<String, String>,
}

pub fn json_lines(now: Millis) -> anyhow::Result<String> {
    let Parts { postings, employers, roles, terms } = toml::from_str(include_str!("postings.toml"))?;
    let lines = postings.iter().zip(1..).map(|([employer, role, title, location, pay, term], id)| {
        let [company, introduction] = &employers[employer];
        let paragraphs = [introduction, &roles[role], pay, &terms[term]].map(|text| text.trim());
        let record = json!({
            "id": id.to_string(),
            "company": company,
            "title": title,
            "location": location,
            "url": format!("https://{employer}.example.com/jobs/{id}"),
            "postedAt": clock::iso(now - id * HOURS_APART * HOUR),
            "description": paragraphs.join("\n\n"),
        });
        format!("{record}\n")
    });
    Ok(lines.collect())
}
