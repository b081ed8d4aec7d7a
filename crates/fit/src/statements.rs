//! The statements of a posting's outline that say what it asks or what the work is.

use jobwire_postings::outline::{self, Outline, Section};
use jobwire_text::layout::Kind;
use jobwire_text::{pieces, sentences, squeeze};

use super::cues::{Cue, Cues};
use super::screen::is_for_a_model;
use super::skills;

const LONGEST_ITEM_WORDS: usize = 25;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Must,
    NiceToHave,
    Duties,
    Other,
}

impl Part {
    /// None for what says nothing of the work.
    fn of(section: Section) -> Option<Self> {
        match section {
            Section::Requirements | Section::Mixed => Some(Self::Must),
            Section::Wishes => Some(Self::NiceToHave),
            Section::Duties => Some(Self::Duties),
            Section::Other => Some(Self::Other),
            Section::Exclusions | Section::Formalities | Section::Benefits | Section::Company => {
                None
            }
        }
    }
}

/// A bullet or a sentence.
pub struct Statement {
    pub text: String,
    pub part: Part,
    pub is_bullet: bool,
    pub cues: Cues,
}

pub fn statements(outline: &Outline) -> Vec<Statement> {
    let mut statements = Vec::new();
    let (mut in_list, mut is_list_over) = (false, false);
    for outline::Part { text, kind, section } in outline.parts() {
        if kind == Kind::Heading {
            (in_list, is_list_over) = (false, false);
            continue;
        }
        let (line, is_bullet) = (squeeze(text), kind == Kind::Item);
        is_list_over |= in_list && !is_bullet && section.is_asking() && closes_list(&line);
        in_list |= is_bullet;
        let section = if is_list_over { Section::Other } else { section };
        let (section, body) = split_label(&line).unwrap_or((section, &line));
        let Some(part) = Part::of(section) else { continue };
        let cued = Vec::from_iter(sentences(body).map(|text| (text, Cues::of(text))));
        if is_for_a_model(body, cued.iter().map(|(_, cues)| *cues).collect()) {
            continue;
        }
        for (text, cues) in cued {
            if !cues.has(Cue::Boilerplate) && !cues.has(Cue::WorkRights) {
                statements.push(Statement { text: text.to_owned(), part, is_bullet, cues });
            }
        }
    }
    statements
}

/// What follows a list of requirements and asks nothing is the posting's closing words.
fn closes_list(line: &str) -> bool {
    let goes_on = line.starts_with(char::is_lowercase)
        || Cues::of(line).has(Cue::Asks)
        || !skills::find(line).is_empty();
    pieces(line) > LONGEST_ITEM_WORDS || !goes_on
}

/// Splits `Nice to have: Terraform` into the section that it names and the rest.
fn split_label(line: &str) -> Option<(Section, &str)> {
    let (label, body) = line.split_once(": ")?;
    let is_short = pieces(label) <= 3 && skills::find(label).is_empty();
    Some((Section::named_by(label).filter(|_| is_short)?, body))
}
