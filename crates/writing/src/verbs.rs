//! The forms of the English verbs that resumes use.

use std::sync::LazyLock;

use jobwire_text::lexicon::{Lexicon, Spelling};
use serde::Deserialize;

pub static WORDS: LazyLock<Lexicon<WordKind>> =
    LazyLock::new(|| Lexicon::parse(Spelling::Words, include_str!("verbs.txt")));

/// The classes of `verbs.txt`.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WordKind {
    Past,
    Passive,
    NotAVerb,
    Base,
    Duty,
    OftenPassive,
    AfterAPassive,
    AlsoAnAdjective,
    AlsoANoun,
    Makes,
    Unique,
    Countable,
    EndsAPhrase,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// "Built".
    Past,
    /// "Promoted": it was done to the writer.
    Passive,
    /// "Build".
    Base,
    /// "Building".
    Gerund,
}

/// `word` is folded.
pub fn form(word: &str) -> Option<Form> {
    let is_regular_past = word.len() > 3 && word.ends_with("ed") && word.is_ascii();
    match word {
        _ if WORDS.is(word, WordKind::NotAVerb) => None,
        _ if WORDS.is(word, WordKind::Passive) => Some(Form::Passive),
        _ if is_regular_past || WORDS.is(word, WordKind::Past) => Some(Form::Past),
        _ if WORDS.is(word, WordKind::Base) => Some(Form::Base),
        _ => word.strip_suffix("ing").filter(|stem| is_stem(stem)).map(|_| Form::Gerund),
    }
}

pub fn is_past(word: &str) -> bool {
    matches!(form(word), Some(Form::Past | Form::Passive))
}

/// What is left of "building", "managing" or "running".
fn is_stem(stem: &str) -> bool {
    let undoubled = stem.char_indices().last().map_or("", |(at, _)| &stem[..at]);
    [stem, &format!("{stem}e"), undoubled].iter().any(|base| WORDS.is(base, WordKind::Base))
}
