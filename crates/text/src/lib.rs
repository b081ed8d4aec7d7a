//! One way to compare and cut text, for search, fit and the fact gate alike.
//!
//! It touches no database, network or clock, and knows nothing of jobs or people.

pub mod contacts;
mod decoding;
pub mod layout;
pub mod lexicon;
mod sentence;
pub mod table;
mod words;

use std::borrow::Borrow;

use aho_corasick::{AhoCorasick, MatchKind};
use regex::Regex;
use serde::Serialize;
use sha2::{Digest, Sha256};

pub use self::decoding::{Decoding, decode};
pub use self::sentence::sentences;
pub use self::words::{Word, fold, replace_beyond_ascii, spaced, split_words, words, words_of};

/// At most `limit` characters of `text`.
pub fn clip(text: &str, limit: usize) -> &str {
    if text.len() <= limit {
        return text;
    }
    text.char_indices().nth(limit).map_or(text, |(end, _)| &text[..end])
}

/// `text` in about `limit` bytes, cut between words where it has any.
pub fn abridge(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let head = &text[..text.floor_char_boundary(limit)];
    let whole_words = head.rsplit_once(' ').map_or(head, |(words, _)| words);
    format!("{}…", whole_words.trim_end_matches([',', ';', ':']))
}

/// `text` on one line, with single spaces.
pub fn squeeze(text: &str) -> String {
    let is_odd = |letter: char| letter != ' ' && letter.is_whitespace();
    let text = text.trim();
    // Most lines are so already.
    match text.contains("  ") || text.contains(is_odd) {
        true => text.split_whitespace().collect::<Vec<_>>().join(" "),
        false => text.to_owned(),
    }
}

/// How many pieces its spaces cut `text` into.
pub fn pieces(text: &str) -> usize {
    text.bytes().filter(|byte| *byte == b' ').count() + 1
}

/// Two names that a user gave differ only in case, accents or spacing.
pub fn is_same_name(one: &str, other: &str) -> bool {
    fold(one).split_whitespace().eq(fold(other).split_whitespace())
}

/// `a`, `a and b`, `a, b and c`.
pub fn join_and(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    }
}

/// `1 job`, `2 jobs`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or_default() {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// `12,345`.
pub fn grouped(number: impl Borrow<i64>) -> String {
    match *number.borrow() {
        small @ -999..=999 => small.to_string(),
        large => format!("{},{:03}", grouped(large / 1000), (large % 1000).abs()),
    }
}

/// A short digest that changes whenever `value` does.
pub fn fingerprint(value: &impl Serialize) -> String {
    digest(&to_json(value))
}

/// The two steps of a [`fingerprint`], for a caller who has another use for the JSON.
pub fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("plain data serialises")
}

pub fn digest(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..16])
}

/// Finds any of a few marks, many bytes at a step.
fn finder<const N: usize>(marks: [&str; N]) -> AhoCorasick {
    let mut finder = AhoCorasick::builder();
    finder.match_kind(MatchKind::LeftmostFirst).build(marks).expect("they are few")
}

/// Compiles a regular expression that is written in this crate.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a built-in pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clipping_counts_characters() {
        assert_eq!(clip("Zoë W", 3), "Zoë");
        assert_eq!(clip("Zoë", 9), "Zoë");
    }
}
