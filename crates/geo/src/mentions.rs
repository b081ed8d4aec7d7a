//! Cuts text into the longest runs of words that the gazetteer knows.
//!
//! Matching whole words keeps India out of Indianola, and matching the longest run keeps Mexico out
//! of New Mexico.

use jobwire_text::fold;

use super::gazetteer::{Meaning, Sense, senses, starts_a_name};

/// What stands between two words.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Joint {
    Space,
    Hyphen,
    /// A dash or colon with space around it.
    Dash,
    /// A comma or a bracket.
    Comma,
    /// What follows is another place: `;`, `/`, `|`, or the start of the text.
    Break,
}

struct Word<'a> {
    text: &'a str,
    joint: Joint,
    /// Nothing at all stands before it, as in Chinese and Japanese.
    is_attached: bool,
}

impl Word<'_> {
    fn push_key(&self, key: &mut String) {
        let start = key.len();
        if self.text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            key.push_str(self.text);
            key[start..].make_ascii_lowercase();
        } else {
            key.extend(fold(self.text).split('.'));
        }
        match &key[start..] {
            "saint" | "sankt" => key.replace_range(start.., "st"),
            "ft" => key.replace_range(start.., "fort"),
            _ => {}
        }
    }
}

#[derive(Debug)]
pub(super) struct Mention<'a> {
    /// The first word, as it was written.
    pub text: &'a str,
    pub key: String,
    /// What comes before it.
    pub joint: Joint,
    /// Likeliest first; empty for a word that is not known.
    pub senses: Vec<Sense>,
}

impl Mention<'_> {
    pub fn can_mean(&self, meaning: Meaning) -> bool {
        self.senses.iter().any(|sense| sense.meaning == meaning)
    }

    pub fn is_in_capitals(&self) -> bool {
        !self.text.contains(char::is_lowercase)
    }
}

/// The form in which names are compared.
pub(super) fn key(name: &str) -> String {
    let mut key = String::with_capacity(name.len());
    for word in words(name) {
        if !key.is_empty() {
            key.push(' ');
        }
        word.push_key(&mut key);
    }
    key
}

pub(super) fn mentions(text: &str) -> Vec<Mention<'_>> {
    let words: Vec<Word> = words(text).collect();
    let mut found = Vec::new();
    let mut rest = words.as_slice();
    // An address without spaces stays in its province's country: the 中山 of 千葉県市川市中山.
    let mut country = None;
    while let Some(first) = rest.first() {
        let (length, key) = longest_name(rest).unwrap_or_else(|| (1, key(first.text)));
        let mut senses: Vec<Sense> = senses(&key).collect();
        country = country.filter(|_| first.is_attached);
        if let Some(country) = country {
            senses.retain(|sense| sense.meaning.country().is_none_or(|its| its == country));
        }
        country = country.or(senses.iter().find_map(|sense| match sense.meaning {
            Meaning::Division(division) => Some(division.country),
            _ => None,
        }));
        found.push(Mention { text: first.text, key, joint: first.joint, senses });
        rest = &rest[length..];
    }
    found
}

fn longest_name(words: &[Word]) -> Option<(usize, String)> {
    let mut longest = None;
    let mut key = String::new();
    for (index, word) in words.iter().enumerate() {
        if index > 0 && (word.joint > Joint::Hyphen || !starts_a_name(&key)) {
            break;
        }
        word.push_key(&mut key);
        if senses(&key).next().is_some() {
            longest = Some((index + 1, key.clone()));
        }
        key.push(' ');
    }
    longest
}

fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let is_first = rest.len() == text.len();
        let (gap, from) = rest.split_at(rest.find(char::is_alphanumeric)?);
        let (word, after) = from.split_at(word_length(from));
        rest = after;
        let joint = if is_first { Joint::Break } else { joint(gap) };
        Some(Word { text: word, joint, is_attached: gap.is_empty() })
    })
}

fn word_length(text: &str) -> usize {
    let is_unspaced = |c| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}');
    let is_accent = |c| matches!(c, '\u{300}'..='\u{36f}');
    if let Some(first) = text.chars().next().filter(|&c| is_unspaced(c)) {
        return first.len_utf8();
    }
    let run = |text: &str| {
        text.find(|c: char| !(c.is_alphanumeric() || is_accent(c)) || is_unspaced(c))
            .unwrap_or(text.len())
    };
    // Initials such as `U.S.A` are one word.
    let mut length = run(text);
    if length == 1 {
        while text[length..].strip_prefix('.').is_some_and(|after| run(after) == 1) {
            length += 2;
        }
    }
    length
}

fn joint(gap: &str) -> Joint {
    if gap.contains([';', '|', '/', '\n', '•', '·', '+', '；']) {
        Joint::Break
    } else if gap.contains([',', '(', ')', '[', ']', '、', '，', '（', '）']) {
        Joint::Comma
    } else if gap == "-" || gap == "_" {
        Joint::Hyphen
    } else if gap.contains(['-', '–', '—', ':', '>']) {
        Joint::Dash
    } else if gap.contains('&') {
        Joint::Break
    } else {
        Joint::Space
    }
}
