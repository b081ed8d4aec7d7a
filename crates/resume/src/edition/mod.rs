//! A resume as it is to be printed: its own lines in their own order, changed only where the facts
//! that point into them were corrected or tailored. A line that was not understood stays in its place.

mod entries;
mod lists;
mod passages;
mod released;

use std::collections::HashSet;

use jobwire_protocol::ResumeFacts;
use jobwire_text::words_of;
use serde::{Deserialize, Serialize};

pub use self::released::ReleasedOutline;
use crate::document::Document;
use crate::parse::{Kind, Sections, contact, wording};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edition {
    pub passages: Vec<Passage>,
    /// What its words may link to.
    pub links: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    pub role: Role,
    /// Set side by side.
    pub parts: Vec<String>,
    /// Dates or a place, set against the right margin.
    pub aside: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Name,
    Headline,
    Contact,
    Heading,
    /// The first line of a job, a study or the like.
    Entry,
    Detail,
    Body,
    Bullet,
}

/// A section, while it is brought into line with the facts.
struct Part {
    kind: Kind,
    heading: String,
    rows: Vec<Row>,
}

#[derive(Clone, Default)]
struct Row {
    /// With ` | ` between its cells.
    text: String,
    is_bullet: bool,
    is_bold: bool,
    /// Where the facts tell what it is.
    role: Option<Role>,
}

impl Row {
    fn new(text: impl Into<String>, role: Role) -> Self {
        Self { text: text.into(), role: Some(role), ..Self::default() }
    }
}

impl Document {
    /// `read` are the facts as they were read from it, and `wanted` those that it is to state.
    pub fn edition(&self, read: &ResumeFacts, wanted: &ResumeFacts) -> Edition {
        let sections = Sections::of(&self.lines);
        let part = |(kind, heading, lines): (Kind, &str, &[crate::document::Line])| Part {
            kind,
            heading: wording::trim(heading).to_owned(),
            rows: (lines.iter())
                .map(|line| Row {
                    text: line.text(),
                    is_bullet: line.bullet,
                    is_bold: line.style().bold,
                    role: None,
                })
                .collect(),
        };
        let mut parts: Vec<Part> = sections.headed().map(part).collect();
        restate(&mut parts, read, wanted);
        let links = self.links.iter().chain(&wanted.links).cloned().collect();
        Edition { passages: passages::of(parts, wanted), links }
    }
}

fn restate(parts: &mut Vec<Part>, read: &ResumeFacts, wanted: &ResumeFacts) {
    personal_details(parts, read, wanted);
    summary(parts, read, wanted);
    entries::restate(parts, Kind::Experience, &read.experience, &wanted.experience);
    entries::restate(parts, Kind::Projects, &read.projects, &wanted.projects);
    entries::restate(parts, Kind::Education, &read.education, &wanted.education);
    lists::restate(parts, Kind::Skills, &read.skills, &wanted.skills);
    lists::restate(parts, Kind::Certifications, &read.certifications, &wanted.certifications);
    lists::restate(parts, Kind::Languages, &read.languages, &wanted.languages);
}

fn personal_details(parts: &mut [Part], read: &ResumeFacts, wanted: &ResumeFacts) {
    let fields = |facts: &ResumeFacts| {
        let ResumeFacts { name, headline, location, contact, work_authorization, .. } = facts;
        [name, headline, location, &contact.email, &contact.phone, work_authorization]
            .map(Clone::clone)
    };
    let links =
        |facts: &ResumeFacts| Vec::from_iter(facts.links.iter().chain(&facts.portfolio).cloned());
    let (old_links, new_links) = (links(read), links(wanted));
    let gone =
        old_links.iter().filter(|it| !new_links.contains(it)).map(|it| (Some(it.clone()), None));
    let come =
        new_links.iter().filter(|it| !old_links.contains(it)).map(|it| (None, Some(it.clone())));
    let changes = fields(read).into_iter().zip(fields(wanted)).filter(|(old, new)| old != new);
    for (old, new) in changes.chain(gone).chain(come) {
        // A link may be written without its scheme.
        let old = old.as_deref().map(|old| old.split_once("://").map_or(old, |(_, rest)| rest));
        let own = parts.iter_mut().filter(|part| !entries::KINDS.contains(&part.kind));
        let mut rows = own.flat_map(|part| &mut part.rows);
        let found = old.and_then(|old| Some((rows.find(|row| row.text.contains(old))?, old)));
        match (found, new) {
            (Some((row, old)), new) => {
                // A street and a postcode go with their town.
                let cells = wording::parts(&row.text);
                let address = cells.into_iter().find(|it| {
                    it.contains(old) && !contact::has_details(it) && it.contains(char::is_numeric)
                });
                let old = address.filter(|_| read.location.as_deref() == Some(old)).unwrap_or(old);
                row.text = row.text.replacen(old, &new.unwrap_or_default(), 1)
            }
            (None, new) => {
                let new = new.filter(|new| parts[0].rows.iter().all(|row| row.text != *new));
                parts[0].rows.extend(new.map(|text| Row { text, ..Row::default() }));
            }
        }
    }
}

fn summary(parts: &mut Vec<Part>, read: &ResumeFacts, wanted: &ResumeFacts) {
    if read.summary == wanted.summary {
        return;
    }
    let is_old = |row: &Row| {
        wording::word_count(&row.text) > 2
            && read.summary.as_ref().is_some_and(|it| it.contains(&row.text))
    };
    let new = wanted.summary.iter().map(|text| Row::new(text, Role::Body));
    match parts.iter_mut().find_map(|part| Some((part.rows.iter().position(is_old)?, part))) {
        Some((at, part)) => {
            part.rows.retain(|row| !is_old(row));
            part.rows.splice(at..at, new);
        }
        None => section_for(parts, Kind::Summary).rows.extend(new),
    }
}

/// The last section of a kind, which is made if the resume has none.
fn section_for(parts: &mut Vec<Part>, kind: Kind) -> &mut Part {
    let at = parts.iter().rposition(|part| part.kind == kind).unwrap_or_else(|| {
        let at = if kind == Kind::Summary { 1 } else { parts.len() };
        parts.insert(at, Part { kind, heading: format!("{kind:?}"), rows: Vec::new() });
        at
    });
    &mut parts[at]
}

impl Edition {
    /// The words of `text` that it lacks, as they are written there.
    pub fn missing_words<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let own = self.passages.iter().flat_map(|it| it.parts.iter().chain(&it.aside));
        let mut known: HashSet<_> =
            own.flat_map(|text| words_of(text)).map(|word| word.folded).collect();
        let said = text.lines().flat_map(|line| line.splitn(2, ": "));
        let said = said.filter(|line| !passages::is_furniture(line));
        let words = said.flat_map(|line| words_of(line).into_iter().map(move |word| (line, word)));
        let missing =
            words.filter(|(_, word)| word.folded != "and" && known.insert(word.folded.clone()));
        missing.map(|(line, word)| &line[word.span]).collect()
    }

    /// Takes out the bullets, paragraphs and items of a list that are `unwanted`, and gives their text.
    pub fn leave_out(&mut self, unwanted: impl Fn(&str) -> bool) -> Vec<String> {
        let is_unwanted = |passage: &mut Passage| {
            matches!(passage.role, Role::Body | Role::Bullet) && unwanted(&passage.parts.join(" "))
        };
        let mut gone = Vec::new();
        for passage in &mut self.passages {
            if is_unwanted(passage)
                && let [list] = &mut passage.parts[..]
            {
                gone.extend(lists::take_items(list, &unwanted));
            }
        }
        gone.extend(
            self.passages.extract_if(.., is_unwanted).map(|passage| passage.parts.join(" ")),
        );
        gone
    }
}

impl Edition {
    pub fn reword(&mut self, old: &str, new: &str) {
        let mut parts = self.passages.iter_mut().flat_map(|passage| &mut passage.parts);
        if let Some(part) = parts.find(|part| *part == old) {
            new.clone_into(part);
        }
    }

    /// In place of the lines of the `old` one, or else above the first heading.
    pub fn set_summary(&mut self, old: Option<&str>, new: &str) {
        let is_old = |passage: &Passage| {
            let is_prose = matches!(passage.role, Role::Body | Role::Bullet);
            is_prose && old.is_some_and(|old| old.contains(&passage.parts.join(" | ")))
        };
        let heading = self.passages.iter().position(|passage| passage.role == Role::Heading);
        let start =
            self.passages.iter().position(is_old).or(heading).unwrap_or(self.passages.len());
        let length = self.passages[start..].iter().take_while(|it| is_old(it)).count();
        let summary = Passage { role: Role::Body, parts: vec![new.to_owned()], aside: None };
        self.passages.splice(start..start + length, [summary]);
    }
}
