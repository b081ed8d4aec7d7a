//! The forms of the English verbs that resumes use.

use std::sync::LazyLock;

use super::lexicon::Lexicon;

pub static WORDS: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::new(include_str!("verbs.txt")));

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
        _ if WORDS.is(word, "not_a_verb") => None,
        _ if WORDS.is(word, "passive") => Some(Form::Passive),
        _ if is_regular_past || WORDS.is(word, "past") => Some(Form::Past),
        _ if WORDS.is(word, "base") => Some(Form::Base),
        _ => word.strip_suffix("ing").filter(|stem| is_stem(stem)).map(|_| Form::Gerund),
    }
}

pub fn is_past(word: &str) -> bool {
    matches!(form(word), Some(Form::Past | Form::Passive))
}

/// What is left of "building", "managing" or "running".
fn is_stem(stem: &str) -> bool {
    let undoubled = stem.char_indices().last().map_or("", |(at, _)| &stem[..at]);
    [stem, &format!("{stem}e"), undoubled].iter().any(|base| WORDS.is(base, "base"))
}
