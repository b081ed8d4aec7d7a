//! Takes out of a resume's text what the user has corrected away. Fit and the fact gate read the
//! text too, and must not find a title or a skill there that the user has disowned.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use serde_json::Value;

use super::applying::{Applied, Outcome};
use super::entries::{Identity, naming_fields};
use super::{Edit, items};

/// How far from one part of an entry's heading another may stand, in lines.
const HEADING_REACH: usize = 2;
const ITEM_ENDS: [char; 6] = [',', ';', ':', '|', '·', '•'];

struct Page<'a> {
    lines: Vec<String>,
    /// The lines that describe work, as they were read.
    bullets: HashSet<&'a str>,
    /// Every text of the corrected facts.
    kept: HashSet<&'a str>,
}

pub fn amend(text: &str, read: &Value, applied: &Applied) -> String {
    let entries = ["experience", "projects"].into_iter().flat_map(|list| items(&read[list]));
    let mut page = Page {
        lines: text.lines().map(str::to_owned).collect(),
        bullets: entries.flat_map(|entry| texts(&entry["bullets"])).collect(),
        kept: texts(&applied.facts).into_iter().collect(),
    };
    for outcome in &applied.outcomes {
        page.amend_heading(read, outcome);
    }
    let gone = |facts: &[&str]| -> HashSet<&str> {
        let all = facts.iter().flat_map(|fact| texts(&read[fact]));
        all.filter(|text| !page.kept.contains(text)).collect()
    };
    let listed = gone(&["headline", "skills", "languages", "certifications"]);
    let [old_summary, summary] =
        [read, &applied.facts].map(|facts| facts["summary"].as_str().unwrap_or_default());
    let is_old_summary = |line: &str| {
        old_summary != summary
            && line.contains(' ')
            && old_summary.contains(line)
            && !summary.contains(line)
    };
    let amended = page.lines.iter().filter_map(|line| match line.as_str() {
        line if page.kept.contains(line) => Some(line.to_owned()),
        line if page.bullets.contains(line) || listed.contains(line) || is_old_summary(line) => {
            None
        }
        line => Some(without_items(line, &listed)).filter(|rest| !rest.is_empty()),
    });
    amended.collect::<Vec<_>>().join("\n")
}

impl Page<'_> {
    fn amend_heading(&mut self, read: &Value, outcome: &Outcome) {
        let fact = &outcome.correction.fact;
        let (Some(fields), Some(source)) = (naming_fields(fact), outcome.source) else { return };
        let entry = &read[fact][source];
        let identity = Identity::of(fields, entry);
        match &outcome.correction.edit {
            Edit::Field { field, value, .. } if fields.contains(&field.as_str()) => {
                let (Some(old), new) = (entry[field].as_str(), value.as_str()) else { return };
                let Some(at) = self.line_of(old, &identity) else { return };
                // A word that was only sorted into the wrong field stands rightly in the text, and
                // so does the "expected 2027" that is cut from a degree.
                let is_cut = |new| old.contains(new) && fact == "experience";
                let was_misread = |new| self.heading_has(at, new) && !is_cut(new);
                if !new.is_some_and(was_misread) {
                    self.lines[at] = self.lines[at].replacen(old, new.unwrap_or_default(), 1);
                }
            }
            Edit::Removal { .. } => {
                let names =
                    identity.names.iter().flatten().filter(|it| !self.kept.contains(&***it));
                let lines = Vec::from_iter(names.filter_map(|name| self.line_of(name, &identity)));
                lines.into_iter().for_each(|at| self.lines[at].clear());
            }
            _ => {}
        }
    }

    /// The line with `name` that has most of the entry's heading around it.
    fn line_of(&self, name: &str, entry: &Identity) -> Option<usize> {
        let parts = || entry.names.iter().filter_map(Option::as_deref).chain(entry.year());
        let holding = (0..self.lines.len()).filter(|&at| self.has(at..at + 1, name));
        holding.max_by_key(|&at| {
            let around = parts().filter(|part| self.heading_has(at, part)).count();
            let within = parts().filter(|part| self.has(at..at + 1, part)).count();
            (around, within, Reverse(self.lines[at].len()))
        })
    }

    fn heading_has(&self, at: usize, text: &str) -> bool {
        self.has(
            at.saturating_sub(HEADING_REACH)..self.lines.len().min(at + HEADING_REACH + 1),
            text,
        )
    }

    fn has(&self, lines: Range<usize>, text: &str) -> bool {
        self.lines[lines].iter().any(|line| line.contains(text) && !self.bullets.contains(&**line))
    }
}

/// A line that lists things, less those that are `gone`.
fn without_items(line: &str, gone: &HashSet<&str>) -> String {
    let is_gone = |part: &&str| {
        let item = part.trim_end_matches(ITEM_ENDS).trim().trim_start_matches("and ");
        [item, item.trim_end_matches('.'), item.trim_matches(['(', ')'])]
            .iter()
            .any(|it| gone.contains(it))
    };
    let parts = line.split_inclusive(ITEM_ENDS);
    if !parts.clone().any(|part| is_gone(&part)) {
        return line.to_owned();
    }
    let rest: String = parts.filter(|part| !is_gone(part)).collect();
    rest.trim().trim_end_matches(ITEM_ENDS).trim_end().to_owned()
}

fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(parts) => parts.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}
