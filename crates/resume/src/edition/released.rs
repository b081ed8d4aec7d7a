//! Version 0.1 stored a draft as its facts, and an outline of what else the resume had.

use jobwire_protocol::ResumeFacts;
use serde::Deserialize;

use super::{Edition, Part, Role, Row, passages, restate};
use crate::parse::Kind;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ReleasedOutline {
    /// By the lower-case name of each kind of section.
    headings: serde_json::Map<String, serde_json::Value>,
    studies: Vec<Study>,
    sections: Vec<Section>,
}

#[derive(Deserialize)]
struct Study {
    school: String,
    subject: Option<String>,
    lines: Vec<String>,
}

#[derive(Deserialize)]
struct Section {
    heading: String,
    rows: Vec<SectionRow>,
}

#[derive(Deserialize)]
struct SectionRow {
    text: String,
    dates: Option<String>,
    is_bold: bool,
    is_bullet: bool,
}

impl ReleasedOutline {
    pub fn edition(self, facts: &ResumeFacts) -> Edition {
        let mut parts =
            vec![Part { kind: Kind::Opening, heading: String::new(), rows: Vec::new() }];
        restate(&mut parts, &ResumeFacts::default(), facts);
        for part in &mut parts {
            if let Some(own) =
                self.headings.get(&part.heading.to_lowercase()).and_then(|it| it.as_str())
            {
                own.clone_into(&mut part.heading);
            }
        }
        if let Some(Part { rows, .. }) = parts.iter_mut().find(|part| part.kind == Kind::Education)
        {
            // Each study was just given two rows.
            for (at, study) in self.studies.into_iter().enumerate().rev() {
                if facts.education.get(at).is_some_and(|it| it.school == study.school) {
                    rows[2 * at + 1]
                        .text
                        .extend(study.subject.map(|subject| format!(", {subject}")));
                    let notes = study.lines.into_iter().map(|line| Row::new(line, Role::Bullet));
                    rows.splice(2 * at + 2..2 * at + 2, notes);
                }
            }
        }
        let row = |SectionRow { text, dates, is_bold, is_bullet }| {
            let text = Vec::from_iter([text].into_iter().chain(dates)).join(" | ");
            Row { text, is_bullet, is_bold, role: None }
        };
        parts.extend(self.sections.into_iter().map(|Section { heading, rows }| Part {
            kind: Kind::Other,
            heading,
            rows: rows.into_iter().map(row).collect(),
        }));
        Edition { passages: passages::of(parts, facts), links: facts.links.clone() }
    }
}
