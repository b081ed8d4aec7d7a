//! What the words of a heading mean.

use jobwire_text::words;

use super::wording::word_count;
use crate::vocabulary::List;

const LONGEST_HEADING: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// What stands above the first heading.
    Opening,
    Experience,
    Education,
    Skills,
    Languages,
    Summary,
    Projects,
    Certifications,
    Contact,
    References,
    /// Known to hold none of the facts that are read.
    Other,
    /// Set like a heading, in words that are not known.
    Unknown,
}

const LISTS: [(Kind, List); 10] = [
    (Kind::Experience, List::Experience),
    (Kind::Education, List::Education),
    (Kind::Skills, List::Skills),
    (Kind::Languages, List::Languages),
    (Kind::Summary, List::Summary),
    (Kind::Projects, List::Projects),
    (Kind::Certifications, List::Certifications),
    (Kind::Contact, List::Contact),
    (Kind::References, List::References),
    (Kind::Other, List::Other),
];

#[derive(Clone, Copy)]
pub struct Meaning {
    pub kind: Kind,
    /// Whether every word is one that headings use. If not, only its type can make it a heading.
    pub is_certain: bool,
}

pub fn is_heading(text: &str) -> bool {
    kind(text).is_some()
}

/// The kind of section that `text` certainly names.
pub fn kind(text: &str) -> Option<Kind> {
    meaning(text).filter(|meaning| meaning.is_certain).map(|meaning| meaning.kind)
}

/// `None` if `text` has not the shape of a heading.
pub fn meaning(text: &str) -> Option<Meaning> {
    let text =
        text.trim_start_matches(|letter: char| !letter.is_alphabetic() && !letter.is_ascii_digit());
    let unnumbered = text.split_once(['.', ' ']).filter(|(number, _)| number.parse::<u8>().is_ok());
    let text = unnumbered.map_or(text, |(_, rest)| rest).trim_end_matches([':', ' ']);
    if word_count(text) > LONGEST_HEADING
        || text.contains(|letter: char| letter.is_ascii_digit() || ":@|".contains(letter))
    {
        return None;
    }
    let words = with_gaps_restored(words(text));
    let (mut rest, mut kinds, mut is_certain) = (&words[..], Vec::new(), !text.ends_with('.'));
    while !rest.is_empty() {
        let matches = LISTS.iter().map(|(kind, name)| (name.leading(rest), *kind));
        // Of equally long matches the last wins: `Sprachkenntnisse` over `*kenntnisse`.
        let (length, kind) = matches.max_by_key(|(length, _)| *length)?;
        if length > 0 {
            kinds.push(kind);
        } else {
            is_certain &= List::Qualifiers.leading(rest) > 0 || List::Joiners.leading(rest) > 0;
        }
        rest = &rest[length.max(1)..];
    }
    let is_pair = text.contains(['&', '/', ',']) || List::Conjunctions.occurs_in(text);
    // `Técnico en Informática` is a degree.
    is_certain &= is_pair || List::Degrees.leading(&words) == 0 || !List::Joiners.occurs_in(text);
    let kind = match kinds[..] {
        [] if List::LinesOfWork.is(text) => {
            return Some(Meaning { kind: Kind::Experience, is_certain: false });
        }
        [] => return Some(Meaning { kind: Kind::Unknown, is_certain: false }),
        [Kind::Experience, Kind::Other] if !is_pair => Kind::Other,
        [Kind::Other, Kind::Experience] if is_pair => Kind::Experience,
        [
            Kind::Languages | Kind::Other | Kind::Certifications | Kind::Summary,
            ..,
            Kind::Skills,
        ] => Kind::Skills,
        [Kind::Languages, Kind::Skills, ..] => Kind::Skills,
        [Kind::Skills | Kind::Summary | Kind::Contact, Kind::Experience] if !is_pair => {
            Kind::Experience
        }
        [Kind::Certifications, Kind::Education] => Kind::Education,
        [first, ..] => first,
    };
    Some(Meaning { kind, is_certain })
}

/// Widely spaced capitals can lose the gap between their words: `WORKEXPERIENCE`.
fn with_gaps_restored(words: Vec<String>) -> Vec<String> {
    let [word] = &words[..] else { return words };
    let is_noun = |half: &str| LISTS.iter().any(|(_, name)| name.is(half));
    let is_heading_word = |half: &str| is_noun(half) || List::Qualifiers.is(half);
    let mut halves = (4..word.len().min(16)).filter_map(|at| word.split_at_checked(at));
    let found = halves.find(|(first, second)| {
        second.len() > 4 && is_heading_word(first) && is_heading_word(second)
    });
    match found.filter(|_| !is_noun(word)) {
        Some((first, second)) => vec![first.to_owned(), second.to_owned()],
        None => words,
    }
}
