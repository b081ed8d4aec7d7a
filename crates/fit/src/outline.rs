//! Cuts a posting into statements, and tells what it asks from what it says of itself.

use jobwire_text::layout::{self, Block, Kind};
use jobwire_text::{sentences, squeeze};

use super::cues::{Cue, Cues};
use super::screen::addresses_a_model;
use super::skills;

const LONGEST_HEADING_WORDS: usize = 10;
const LONGEST_ITEM_WORDS: usize = 25;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Must,
    NiceToHave,
    Duties,
    /// Under no heading that we know: often the introduction.
    Other,
    Boilerplate,
}

impl Part {
    fn is_asking(self) -> bool {
        matches!(self, Self::Must | Self::NiceToHave)
    }
}

/// A bullet or a sentence.
pub struct Statement {
    pub text: String,
    pub part: Part,
    pub is_bullet: bool,
    pub cues: Cues,
}

/// The statements of `description`, without its headings and boilerplate.
pub fn outline(description: &str) -> Vec<Statement> {
    let mut statements: Vec<Statement> = Vec::new();
    let mut part = Part::Other;
    let mut in_list = false;
    let tidy = layout::tidy(description);
    let mut blocks =
        layout::blocks(&tidy).into_iter().filter(|it| !addresses_a_model(it.text)).peekable();
    while let Some(Block { text, kind }) = blocks.next() {
        let (line, is_bullet) = (
            squeeze(text),
            kind == Kind::Item && text.starts_with(|c| c < '\u{2190}' || char::is_alphanumeric(c)),
        );
        let is_marked = kind == Kind::Heading || line.ends_with(':');
        if let Some(next) = (!is_bullet).then(|| heading(&line, is_marked, part, in_list)).flatten()
        {
            (part, in_list) = (next, false);
            continue;
        }
        if in_list && !is_bullet && part.is_asking() && closes_list(&line) {
            part = Part::Other;
        }
        let opens_list = blocks.peek().is_some_and(|next| next.kind == Kind::Item);
        if !is_bullet && opens_list && part.is_asking() && is_group_name(&line) {
            continue;
        }
        in_list |= is_bullet;
        let (labelled, body) = split_label(&line);
        for text in sentences(body) {
            let (cues, part) = (Cues::of(text), labelled.unwrap_or(part));
            if part != Part::Boilerplate
                && !cues.has(Cue::Boilerplate)
                && !cues.has(Cue::WorkRights)
            {
                statements.push(Statement { text: text.to_owned(), part, is_bullet, cues });
            }
        }
    }
    statements
}

/// What follows a list of requirements and asks nothing is the posting's closing words, or a
/// heading that we do not know.
fn closes_list(line: &str) -> bool {
    let goes_on = line.starts_with(char::is_lowercase)
        || Cues::of(line).has(Cue::Asks)
        || !skills::find(line).is_empty();
    line.split(' ').count() > LONGEST_ITEM_WORDS || !goes_on
}

/// Such as "Backend Engineering", above its own few requirements.
fn is_group_name(line: &str) -> bool {
    line.split(' ').count() <= 4 && line.chars().all(|c| c.is_alphabetic() || " &/-".contains(c))
}

/// The part that `line` opens, if it is a heading.
fn heading(line: &str, is_marked: bool, current: Part, in_list: bool) -> Option<Part> {
    let words = line.split(' ').count();
    let is_asking = current.is_asking();
    if is_marked {
        let is_subheading = is_asking && !(in_list && words > 2 && closes_list(line));
        let unknown = if is_subheading || current == Part::Duties { current } else { Part::Other };
        return match part_named(line) {
            // "Experience" under "Preferred" is a subheading.
            Some(Part::Must) if current == Part::NiceToHave && !in_list => Some(current),
            named if words <= 2 * LONGEST_HEADING_WORDS => {
                named.or((words <= LONGEST_HEADING_WORDS).then_some(unknown))
            }
            _ => None,
        };
    }
    let is_statement = words > LONGEST_HEADING_WORDS
        || (line.ends_with('.') && !line.ends_with(".."))
        || line.contains(": ")
        || line.contains(|c: char| c.is_ascii_digit());
    // In a list that lost its bullets, "SQL experience" is an item and "Benefits" a heading.
    let is_item = is_asking && !in_list && (words > 5 || !skills::find(line).is_empty());
    if is_statement || is_item {
        return None;
    }
    let named = part_named(line).filter(|&part| part != Part::Must || !is_asking || in_list);
    named.or_else(|| part_named(line).filter(|_| words <= 3).map(|_| current))
}

fn part_named(heading: &str) -> Option<Part> {
    let cues = Cues::of(heading);
    let first_word = heading.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    [
        (cues.has(Cue::BoilerplateHeading), Part::Boilerplate),
        (cues.has(Cue::NiceToHave), Part::NiceToHave),
        (cues.has(Cue::MustHeading) && !is_about_duties(heading), Part::Must),
        (cues.has(Cue::DutiesHeading), Part::Duties),
        (first_word.is_some_and(|word| word.eq_ignore_ascii_case("about")), Part::Boilerplate),
    ]
    .into_iter()
    .find_map(|(applies, part)| applies.then_some(part))
}

/// "Essential duties" has a word of each kind.
fn is_about_duties(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    ["duties", "functions", "responsib"].iter().any(|word| heading.contains(word))
}

/// Splits `Nice to have: Terraform` into the part that it names and the rest.
fn split_label(line: &str) -> (Option<Part>, &str) {
    let labelled = line.split_once(": ").and_then(|(label, body)| {
        let is_short = label.split(' ').count() <= 3 && skills::find(label).is_empty();
        Some((part_named(label).filter(|_| is_short)?, body))
    });
    labelled.map_or((None, line), |(part, body)| (Some(part), body))
}
