//! One way to compare and cut text, for search, fit and the fact gate alike.
//!
//! It touches no database, network or clock, and knows nothing of jobs or people.

pub mod contacts;
mod decoding;
pub mod layout;
pub mod lexicon;
mod sentence;
pub mod table;

use std::borrow::Borrow;
use std::ops::Range;

use regex::Regex;
use serde::Serialize;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub use self::decoding::{Decoding, decode};
pub use self::sentence::sentences;

/// Lower case without accents, so that `München` equals `munchen`.
pub fn fold(text: &str) -> String {
    let (mut folded, mut rest) = (String::with_capacity(text.len()), text);
    while !rest.is_ascii() {
        let (plain, others) = rest.split_at(rest.bytes().take_while(u8::is_ascii).count());
        let length = others.bytes().take_while(|byte| !byte.is_ascii()).count();
        folded.push_str(plain);
        fold_into(&mut folded, &others[..length]);
        rest = &others[length..];
    }
    folded.push_str(rest);
    folded.make_ascii_lowercase();
    folded
}

fn fold_into(folded: &mut String, text: &str) {
    for letter in text.nfkd().flat_map(char::to_lowercase) {
        match letter {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            '’' | '‘' => folded.push('\''),
            mark if is_combining_mark(mark) => {}
            other => folded.push(other),
        }
    }
}

/// The folded words of `text`. `c++`, `c#` and `.net` keep their signs; other punctuation splits.
pub fn words(text: &str) -> Vec<String> {
    split_words(&fold(text)).map(str::to_owned).collect()
}

/// Folded words with a space on either side of each, so that `contains` finds whole phrases.
pub fn spaced(text: &str) -> String {
    let start = String::with_capacity(text.len() + 2) + " ";
    split_words(&fold(text)).fold(start, |spaced, word| spaced + word + " ")
}

/// A word that remembers where it stood, so that it can be quoted as it was written.
#[derive(Debug, Clone)]
pub struct Word {
    /// An ampersand is `and`.
    pub folded: String,
    pub span: Range<usize>,
    /// No comma, full stop or line break parts it from the word before.
    pub joined: bool,
}

pub fn words_of(text: &str) -> Vec<Word> {
    // Lowering ASCII alone keeps every byte where it was.
    let lowered = text.to_ascii_lowercase();
    let (mut words, mut end) = (Vec::with_capacity(text.len() / 6), 0);
    for word in split_words(&lowered) {
        let start = word.as_ptr().addr() - lowered.as_ptr().addr();
        let gap = &text[end.min(start)..start];
        let mark = gap.trim_matches([' ', '\u{a0}']);
        if mark == "&" {
            words.push(Word { folded: "and".to_owned(), span: end..start, joined: true });
        }
        let joined = matches!(mark, "" | "&") || matches!(gap, "-" | "‑" | "/" | "." | "'" | "’");
        end = start + word.len();
        words.push(Word { folded: fold(word), span: start..end, joined });
    }
    words
}

/// As [`words`], borrowing from text that is already folded.
pub fn split_words(folded: &str) -> impl Iterator<Item = &str> {
    let mut rest = folded;
    std::iter::from_fn(move || {
        // Most text is ASCII, which is quicker to pass by the byte.
        let gap =
            rest.bytes().take_while(|it| it.is_ascii() && !it.is_ascii_alphanumeric()).count();
        let start = match rest.as_bytes().get(gap)?.is_ascii() {
            true => gap,
            false => gap + rest[gap..].find(char::is_alphanumeric)?,
        };
        let (before, from) = rest.split_at(start);
        let plain = from.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let is_plain = from.as_bytes().get(plain).is_none_or(u8::is_ascii);
        let length = if is_plain { plain } else { word_length(from) };
        let (word, after) = from.split_at(length);
        let (lead, tail) = match word {
            "net" if before.ends_with('.') => (1, 0),
            "c" | "g" if after.starts_with("++") => (0, 2),
            "c" | "f" | "q" if after.starts_with('#') => (0, 1),
            _ => (0, 0),
        };
        let whole = &rest[start - lead..start + length + tail];
        rest = &after[tail..];
        Some(whole)
    })
}

/// Of the word that opens `text`, in bytes.
fn word_length(text: &str) -> usize {
    let ends = |c: char| !c.is_alphanumeric() && !is_combining_mark(c) || is_unspaced(c);
    let first = text.chars().next().map_or(0, char::len_utf8);
    text.find(ends).unwrap_or(text.len()).max(first)
}

/// Chinese and Japanese put no spaces between words, so each character stands as one.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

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
    text.split_whitespace().collect::<Vec<_>>().join(" ")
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
    let json = serde_json::to_vec(value).expect("plain data serialises");
    hex::encode(&Sha256::digest(json)[..16])
}

/// Compiles a regular expression that is written in this crate.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a built-in pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn technical_names_keep_their_signs() {
        assert_eq!(
            words("C++, C#, C and ASP.NET in Java. Net pay"),
            ["c++", "c#", "c", "and", "asp", ".net", "in", "java", "net", "pay"]
        );
    }

    #[test]
    fn accents_and_case_do_not_count() {
        assert_eq!(words("MÜNCHEN Łódź Straße"), ["munchen", "lodz", "strasse"]);
    }

    #[test]
    fn unspaced_scripts_split_by_character() {
        assert_eq!(words("Rust開発"), ["rust", "開", "発"]);
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!(clip("Zoë W", 3), "Zoë");
        assert_eq!(clip("Zoë", 9), "Zoë");
    }
}
