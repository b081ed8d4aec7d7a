//! What a resume has beside its facts, so that it can be set anew with nothing lost: its own
//! headings, the notes on its studies, and sections such as awards and publications.

use jobwire_protocol::{Education, ResumeFacts};
use jobwire_text::words;
use serde::{Deserialize, Serialize};

use super::headings::{self, Kind};
use super::sections::Sections;
use super::{places, wording};
use crate::dates::{self, PRESENT};
use crate::document::{Document, Line};
use crate::vocabulary::List;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outline {
    pub headings: Headings,
    /// How it dates a job that goes on, with `{}` for the start: `seit {}`, `{} – heute`.
    pub ongoing: Option<String>,
    /// Grades, theses and the like, for each entry of the facts' `education`.
    pub studies: Vec<StudyNotes>,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Headings {
    pub summary: Option<String>,
    pub experience: Option<String>,
    pub projects: Option<String>,
    pub education: Option<String>,
    pub skills: Option<String>,
    pub certifications: Option<String>,
    pub languages: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StudyNotes {
    pub school: String,
    /// Where it stands beside the school, and the degree is a bare `PhD`.
    pub subject: Option<String>,
    pub lines: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub heading: String,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub text: String,
    pub dates: Option<String>,
    pub is_bold: bool,
    pub is_bullet: bool,
}

impl Outline {
    pub(crate) fn of(document: &Document, facts: &ResumeFacts) -> Self {
        let sections = Sections::of(&document.lines);
        // Only a heading that is whole, and that names all the sections of its kind, can stand.
        let heading = |kind| {
            let mut own = sections.headed().filter(|section| section.0 == kind);
            let whole = own.find(|(_, heading, _)| headings::kind(heading) == Some(kind))?;
            let is_narrow = sections.each(kind).count() > 1 && wording::word_count(whole.1) > 1;
            (!is_narrow).then(|| wording::trim(whole.1).to_owned())
        };
        let others =
            sections.headed().filter(|(kind, ..)| matches!(kind, Kind::Other | Kind::Unknown));
        Self {
            headings: Headings {
                summary: heading(Kind::Summary),
                experience: heading(Kind::Experience),
                projects: heading(Kind::Projects),
                education: heading(Kind::Education),
                skills: heading(Kind::Skills),
                certifications: heading(Kind::Certifications),
                languages: heading(Kind::Languages),
            },
            ongoing: sections.each(Kind::Experience).flatten().find_map(ongoing),
            studies: study_notes(&sections, facts),
            sections: others
                .filter_map(|(_, heading, lines)| section(heading, lines, facts))
                .collect(),
        }
    }
}

fn ongoing(line: &Line) -> Option<String> {
    let text = line.text();
    let period = dates::find(&text).filter(|period| period.end.as_deref() == Some(PRESENT))?;
    let written = &text[period.at];
    match (written.split(' ').next(), written.rsplit([' ', '-', '–', '—']).next()) {
        (Some(first), _) if List::Since.is(first) => Some(format!("{first} {{}}")),
        (_, Some(last)) if List::Present.is(last) => Some(format!("{{}} – {last}")),
        _ => None,
    }
}

/// Nothing, if the facts took their jobs from it.
fn section(heading: &str, lines: &[Line], facts: &ResumeFacts) -> Option<Section> {
    let bullets = || facts.experience.iter().flat_map(|job| &job.bullets);
    let is_taken = lines.iter().map(Line::text).any(|text| bullets().any(|line| *line == text));
    let heading = wording::trim(heading).to_owned();
    (!is_taken).then(|| Section { heading, rows: rows(lines) })
}

/// Dates on a line of their own join the title above them.
fn rows(lines: &[Line]) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for row in lines.iter().map(row) {
        match rows.last_mut() {
            Some(title) if title.is_bold && title.dates.is_none() && dates::is_date(&row.text) => {
                title.dates = Some(row.text);
            }
            _ => rows.push(row),
        }
    }
    rows
}

fn row(line: &Line) -> Row {
    let whole = line.text();
    let mut parts: Vec<&str> = whole.split(" | ").collect();
    let dated = parts.iter().position(|part| dates::is_date(part)).filter(|_| parts.len() > 1);
    let dates = dated.map(|at| parts.remove(at).to_owned());
    let text = parts.join(", ");
    let is_title = !wording::is_prose(&text) && wording::labelled(&text).is_none();
    let is_bold =
        if dates.is_some() { is_title || line.style().bold } else { is_title && line.style().bold };
    Row { text, dates, is_bold, is_bullet: line.bullet }
}

/// A line that names no study belongs to the one that was named last.
fn study_notes(sections: &Sections, facts: &ResumeFacts) -> Vec<StudyNotes> {
    let names: Vec<[Vec<String>; 2]> = (facts.education.iter())
        .map(|study| [words(&study.school), words(study.degree.as_deref().unwrap_or_default())])
        .collect();
    let mut notes: Vec<Vec<String>> = vec![Vec::new(); names.len()];
    // The study in hand, and whether its school and its degree have been seen.
    let (mut current, mut seen) = (0, [false; 2]);
    for line in sections.each(Kind::Education).flatten() {
        let text = line.text();
        let own = words(&text);
        let named = |study: usize| {
            let is_there =
                |name: &Vec<String>| !name.is_empty() && name.iter().all(|it| own.contains(it));
            names.get(study).map_or([false; 2], |names| names.each_ref().map(is_there))
        };
        let is_news = (0..2).any(|part| named(current)[part] && !seen[part]);
        if !is_news && named(current + 1).contains(&true) {
            (current, seen) = (current + 1, [false; 2]);
        }
        let here = named(current);
        seen = [seen[0] || here[0], seen[1] || here[1]];
        let Some(notes) = notes.get_mut(current).filter(|_| seen.contains(&true)) else { continue };
        let is_note = |text: &&str| {
            let is_named = |word: &String| names[current].iter().any(|name| name.contains(word));
            !dates::is_date(text) && !places::is_place(text) && !words(text).iter().all(is_named)
        };
        if here.contains(&true) {
            let is_grade =
                |part: &&str| part.contains(char::is_numeric) && dates::find(part).is_none();
            let parts = wording::parts(&text).into_iter().flat_map(|part| part.split(" - "));
            notes.extend(parts.filter(is_note).filter(is_grade).map(str::to_owned));
        } else {
            let note = text.split(" | ").filter(is_note).collect::<Vec<_>>().join(", ");
            notes.extend(wording::parts(&note).iter().any(is_note).then_some(note));
        }
    }
    let study = |(study, lines): (&Education, _)| StudyNotes {
        school: study.school.clone(),
        subject: subject(sections, study),
        lines,
    };
    facts.education.iter().zip(notes).map(study).collect()
}

fn subject(sections: &Sections, study: &Education) -> Option<String> {
    let degree = study.degree.as_ref().filter(|degree| wording::word_count(degree) == 1)?;
    let line = sections.each(Kind::Education).flatten().find(|line| {
        line.text().contains(&study.school) && line.cells.iter().any(|cell| cell.text == *degree)
    })?;
    let rest = line.cells.iter().find_map(|cell| cell.text.strip_prefix(&study.school))?;
    let subject = rest.strip_prefix(", ")?;
    (!places::is_place(subject) && dates::find(subject).is_none()).then(|| subject.to_owned())
}
