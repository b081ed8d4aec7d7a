//! Turns text into classes of words, so that rules speak of "a negation" or "a job title" and the
//! words of each language stay in data files.
//!
//! In a word list, `[class]` at the start of a line opens a class, and `#` a comment. Phrases are parted by `, ` or a
//! line break. `stem*` matches any ending and `*stem` any beginning. Where phrases overlap the
//! longest wins, which lets an idiom such as `not only` shadow its parts, and then the first listed.

use std::cmp::Reverse;
use std::ops::Range;

use daachorse::{DoubleArrayAhoCorasick, DoubleArrayAhoCorasickBuilder};
use serde::de::value::Error;
use serde::de::{DeserializeOwned, IntoDeserializer};

use crate::{fold, spaced};

/// Marks that say "no" in a list of what a job comes with.
pub const CROSSES: [char; 7] = ['☐', '❌', '🚫', '⛔', '✖', '✗', '✘'];

/// What counts when a text is compared with a list.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// Its words, without case or accents.
    Words,
    /// Those, and as words of their own the marks that part clauses.
    WordsAndMarks,
    /// Every character, for signs that touch a figure, as in `90k€`.
    Literal,
    /// Every character, and anywhere in a word. [`Lexicon::hits`] takes ASCII in lower case.
    Fragments,
}

pub struct Lexicon<Class> {
    spelling: Spelling,
    /// Small enough to stay in the processor's cache, as a table of all transitions is not.
    finder: DoubleArrayAhoCorasick<u32>,
    /// In bytes.
    longest: usize,
    phrases: Vec<Phrase<Class>>,
}

struct Phrase<Class> {
    class: Class,
    starts_a_word: bool,
    ends_a_word: bool,
}

/// A listed phrase with its class, or one word without any.
pub struct Tag<Class> {
    pub class: Option<Class>,
    pub words: Range<usize>,
}

impl<Class: Copy + PartialEq> Lexicon<Class> {
    pub fn parse(spelling: Spelling, file: &str) -> Self
    where
        Class: DeserializeOwned,
    {
        Self::new(spelling, entries(file).map(|(name, phrase)| (class_named(name), phrase)))
    }

    pub fn new<'a>(spelling: Spelling, listed: impl IntoIterator<Item = (Class, &'a str)>) -> Self {
        let compile = |(class, written): (Class, &str)| {
            let (starts_a_word, ends_a_word) = (!written.starts_with('*'), !written.ends_with('*'));
            let mut pattern = spelling.key(written.trim_matches('*'));
            pattern.truncate(if ends_a_word { pattern.len() } else { pattern.trim_end().len() });
            let pattern = if starts_a_word { pattern } else { pattern.trim_start().to_owned() };
            (!pattern.trim().is_empty())
                .then_some((pattern, Phrase { class, starts_a_word, ends_a_word }))
        };
        let (patterns, phrases): (Vec<_>, _) = listed.into_iter().filter_map(compile).unzip();
        let longest = patterns.iter().map(String::len).max().unwrap_or_default();
        // Nearly every byte can open a phrase, so looking ahead for one only costs.
        let finder = DoubleArrayAhoCorasickBuilder::new().use_prefilter(false).build(patterns);
        Self { spelling, finder: finder.expect("word lists are small"), longest, phrases }
    }

    /// The class of every listed phrase in `text`, even of one within another.
    pub fn all(&self, text: &str) -> Vec<Class> {
        self.hits(&self.spelling.key(text)).map(|(class, _)| class).collect()
    }

    /// The classes of the listed phrases in `text`, in order.
    pub fn known(&self, text: &str) -> Vec<Class> {
        self.within(&self.spelling.key(text)).into_iter().map(|(class, _)| class).collect()
    }

    /// As [`Self::known`], with the default class for each unknown word, so that distance counts.
    pub fn classify(&self, text: &str) -> Vec<Class>
    where
        Class: Default,
    {
        let tags = self.tags(&self.spelling.key(text)).into_iter();
        tags.map(|tag| tag.class.unwrap_or_default()).collect()
    }

    /// Covers `words`, which are folded, from first to last.
    pub fn tag(&self, words: &[impl AsRef<str>]) -> Vec<Tag<Class>> {
        self.tags(&joined(words))
    }

    /// How many of the folded `words` the longest phrase of `class` that opens them has.
    pub fn leading(&self, words: &[impl AsRef<str>], class: Class) -> usize {
        let key = joined(&words[..words.len().min(self.longest / 2)]);
        let opening = self
            .hits(&key)
            .filter(|(its, span)| *its == class && !key[1..span.start].contains(' '));
        opening.map(|(_, span)| key[span].split(' ').count()).max().unwrap_or(0)
    }

    /// Whether one folded word is listed under `class`. A word may be under several.
    pub fn is(&self, word: &str, class: Class) -> bool {
        self.leading(&[word], class) == 1
    }

    /// The listed phrases of a literal text, in order, and where they stand.
    pub fn within(&self, key: &str) -> Vec<(Class, Range<usize>)> {
        let mut found: Vec<_> = self.numbered_hits(key).collect();
        found.sort_by_key(|(at, span)| {
            (span.start, Reverse(span.end), !self.phrases[*at].ends_a_word, *at)
        });
        found.dedup_by(|(_, later), (_, earlier)| later.start < earlier.end);
        found.into_iter().map(|(at, span)| (self.phrases[at].class, span)).collect()
    }

    /// The phrase that opens a literal text, and what follows it.
    pub fn opening<'a>(&self, text: &'a str) -> Option<(Class, &'a str)> {
        let text = text.trim_start_matches(' ');
        let head = &text[..text.ceil_char_boundary(self.longest + 1)];
        let opening = self.hits(head).filter(|(_, span)| span.start == 0);
        opening
            .min_by_key(|(_, span)| Reverse(span.end))
            .map(|(class, span)| (class, &text[span.end..]))
    }

    /// The phrase that closes a literal text, and what comes before it.
    pub fn closing<'a>(&self, text: &'a str) -> Option<(Class, &'a str)> {
        let text = text.trim_end_matches(' ');
        let tail = &text[text.floor_char_boundary(text.len().saturating_sub(self.longest + 1))..];
        let (class, span) = self
            .hits(tail)
            .filter(|(_, span)| span.end == tail.len())
            .min_by_key(|(_, span)| span.start)?;
        Some((class, &text[..text.len() - span.len()]))
    }

    fn tags(&self, key: &str) -> Vec<Tag<Class>> {
        let spaces = |text: &str| text.bytes().filter(|byte| *byte == b' ').count();
        let unknown = |word| Tag { class: None, words: word..word + 1 };
        let (mut tags, mut tagged, mut word, mut byte) = (Vec::new(), 0, 0, 1);
        for (class, span) in self.within(key) {
            (word, byte) = (word + spaces(&key[byte..span.start]), span.start);
            tags.extend((tagged..word).map(unknown));
            tagged = word + 1 + spaces(&key[span]);
            tags.push(Tag { class: Some(class), words: word..tagged });
        }
        tags.extend((tagged..spaces(key) - 1).map(unknown));
        tags
    }

    /// As [`Self::within`], with those that overlap.
    pub fn hits(&self, key: &str) -> impl Iterator<Item = (Class, Range<usize>)> {
        self.numbered_hits(key).map(|(at, span)| (self.phrases[at].class, span))
    }

    fn numbered_hits(&self, key: &str) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.finder.find_overlapping_iter(key).filter_map(move |hit| {
            let (at, start, end) = (hit.value() as usize, hit.start(), hit.end());
            let Phrase { starts_a_word, ends_a_word, .. } = self.phrases[at];
            // Scripts without case mostly have no spaces between words either.
            let cuts_a_word = |at| {
                key[..at].ends_with(char::is_lowercase) && key[at..].starts_with(char::is_lowercase)
            };
            match self.spelling {
                Spelling::Literal if starts_a_word && cuts_a_word(start) => None,
                Spelling::Literal if ends_a_word && cuts_a_word(end) => None,
                Spelling::Literal | Spelling::Fragments => Some((at, start..end)),
                // The spaces around a pattern have held it to whole words.
                _ => Some((at, start + usize::from(starts_a_word)..end - usize::from(ends_a_word))),
            }
        })
    }
}

impl Spelling {
    fn key(self, text: &str) -> String {
        match self {
            Self::Words => spaced(text),
            Self::WordsAndMarks => spaced_with_marks(text),
            Self::Literal => text.to_owned(),
            Self::Fragments => text.to_ascii_lowercase(),
        }
    }
}

fn joined(words: &[impl AsRef<str>]) -> String {
    let letters =
        words.iter().flat_map(|word| word.as_ref().chars().filter(|c| *c != ' ').chain([' ']));
    [' '].into_iter().chain(letters).collect()
}

/// `No H-1B, sorry` becomes ` no h 1b , sorry `.
fn spaced_with_marks(text: &str) -> String {
    let (mut key, mut previous) = (String::with_capacity(text.len() + 8), ' ');
    key.push(' ');
    for letter in fold(text).chars().chain([' ']) {
        if !letter.is_alphanumeric() && previous.is_alphanumeric() {
            key.push(' ');
        }
        match letter {
            _ if letter.is_alphanumeric() => key.push(letter),
            ',' | ';' | ':' | '?' | '(' | ')' | '^' => key.extend([letter, ' ']),
            '&' => key.push_str("and "),
            '—' | '–' | '|' | '-' if letter != '-' || previous == ' ' => key.push_str("— "),
            _ if CROSSES.contains(&letter) => key.push_str("no "),
            _ => {}
        }
        previous = letter;
    }
    key
}

/// The name and the lines of each section of a table.
pub fn sections(file: &str) -> Vec<(&str, Vec<&str>)> {
    let mut sections: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some((name, first)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            sections.push((name, first.strip_prefix(' ').into_iter().collect()));
        } else if let Some((_, lines)) = sections.last_mut() {
            lines.push(line);
        }
    }
    sections
}

/// Each phrase of a word list, with the name of its class.
pub fn entries(file: &str) -> impl Iterator<Item = (&str, &str)> {
    sections(file).into_iter().flat_map(|(class, lines)| {
        lines.into_iter().flat_map(|line| line.split(", ")).map(move |phrase| (class, phrase))
    })
}

/// # Panics
/// If a bundled list names a class that its enum lacks.
pub fn class_named<Class: DeserializeOwned>(name: &str) -> Class {
    Class::deserialize(name.into_deserializer()).unwrap_or_else(|error: Error| panic!("{error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_match_whole_words_and_the_longest_wins() {
        let listed = [(1, "not"), (1, "can't"), (2, "not only"), (3, ",")];
        let lexicon = Lexicon::new(Spelling::WordsAndMarks, listed);
        assert_eq!(lexicon.classify("Not only knots, we CAN’T"), [2, 0, 3, 0, 1]);
        assert_eq!(lexicon.all("not only"), [1, 2]);
    }

    #[test]
    fn a_star_opens_one_end_of_a_word() {
        let lexicon = Lexicon::new(Spelling::Words, [(1, "unterstütz*"), (2, "*entwickler")]);
        assert_eq!(lexicon.classify("Unterstützung für Webentwickler hier"), [1, 0, 2, 0]);
        assert!(lexicon.is("webentwickler", 2) && !lexicon.is("entwicklerin", 2));
    }

    #[test]
    fn a_literal_sign_may_touch_a_figure_but_not_a_letter() {
        let lexicon = Lexicon::new(Spelling::Literal, [(1, "k"), (2, "$"), (3, "us$")]);
        assert_eq!(
            [lexicon.opening("k a year"), lexicon.opening("km")],
            [Some((1, " a year")), None]
        );
        assert_eq!(
            [lexicon.closing("to us$"), lexicon.closing("bonus$")],
            [Some((3, "to ")), Some((2, "bonus"))]
        );
    }
}
