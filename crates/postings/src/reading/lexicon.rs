//! Turns text into classes of words, so that rules speak of "a negation" or "a hedge" and the
//! words of each language stay in data files.
//!
//! A word list separates its phrases with `, ` or a line break. Case and accents do not count,
//! `stem*` matches any ending and `*stem` any beginning. The longest phrase wins, which lets an
//! idiom such as `not only` shadow its parts.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use jobwire_text::fold;
use serde::de::DeserializeOwned;

/// Marks that say "no" in a list of what a job comes with.
pub const CROSSES: [char; 6] = ['❌', '🚫', '⛔', '✖', '✗', '✘'];

pub struct Lexicon<Class> {
    phrases: AhoCorasick,
    classes: Vec<Class>,
}

impl<Class: Copy> Lexicon<Class> {
    pub fn new<'a>(lists: impl IntoIterator<Item = (Class, &'a str)>) -> Self {
        let (classes, patterns): (Vec<_>, Vec<_>) = lists
            .into_iter()
            .flat_map(|(class, list)| phrases(list).map(move |phrase| (class, pattern(phrase))))
            .unzip();
        let phrases = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .build(patterns)
            .expect("the bundled word lists are small");
        Self { phrases, classes }
    }

    /// From a bundled TOML file whose keys are the classes.
    pub fn from_toml(source: &str) -> Self
    where
        Class: DeserializeOwned + Ord,
    {
        let lists: BTreeMap<Class, String> = bundled(source);
        Self::new(lists.iter().map(|(class, list)| (*class, list.as_str())))
    }

    /// The classes of the known phrases of `text`, in order.
    pub fn known(&self, text: &str) -> Vec<Class> {
        self.phrases.find_iter(&bracketed(text)).map(|hit| self.classes[hit.pattern()]).collect()
    }

    /// As [`Self::known`], with the default class for each unknown word, so that distance counts.
    pub fn classify(&self, text: &str) -> Vec<Class>
    where
        Class: Default,
    {
        let words = bracketed(text);
        let unknown = |gap: &str| {
            let starts =
                gap.matches('<').count() - usize::from(!gap.ends_with('>') && gap.contains('<'));
            std::iter::repeat_n(Class::default(), starts)
        };
        let (mut classes, mut done) = (Vec::new(), 0);
        for hit in self.phrases.find_iter(&words) {
            classes.extend(unknown(&words[done..hit.start()]));
            classes.push(self.classes[hit.pattern()]);
            done = hit.end();
        }
        classes.extend(unknown(&words[done..]));
        classes
    }
}

/// Parses a TOML file that is compiled into the program.
pub fn bundled<T: DeserializeOwned>(source: &str) -> T {
    toml::from_str(source).expect("the bundled word lists are valid")
}

pub fn phrases(list: &str) -> impl Iterator<Item = &str> {
    list.lines()
        .flat_map(|line| line.split(", "))
        .map(str::trim)
        .filter(|phrase| !phrase.is_empty())
}

fn pattern(phrase: &str) -> String {
    let words = bracketed(phrase);
    let start = usize::from(phrase.starts_with('*'));
    let end = words.len() - usize::from(phrase.ends_with('*'));
    words[start..end].to_owned()
}

/// `No H-1B, sorry` becomes `<no><h><1b><,><sorry>`: a plain substring search then respects words.
fn bracketed(text: &str) -> String {
    let folded = fold(text);
    let mut words = String::with_capacity(folded.len() * 3 / 2);
    let (mut in_word, mut previous) = (false, ' ');
    for letter in folded.chars() {
        if letter.is_alphanumeric() != in_word {
            in_word = !in_word;
            words.push(if in_word { '<' } else { '>' });
        }
        match letter {
            _ if in_word => words.push(letter),
            ',' | ';' | ':' | '?' | '(' | ')' | '^' => words.extend(['<', letter, '>']),
            _ if CROSSES.contains(&letter) => words.push_str("<no>"),
            '&' => words.push_str("<and>"),
            '—' | '–' | '|' => words.push_str("<—>"),
            '-' if previous == ' ' => words.push_str("<—>"),
            _ => {}
        }
        if letter != '\\' {
            previous = letter;
        }
    }
    if in_word {
        words.push('>');
    }
    words
}

/// Questions about a run of classes.
pub trait Classes<Class> {
    fn has_any(&self, wanted: &[Class]) -> bool;
    fn first_of(&self, wanted: &[Class]) -> Option<usize>;
    fn last_of(&self, wanted: &[Class]) -> Option<usize>;
    fn count_of(&self, wanted: Class) -> usize;
    /// At most the first `count`.
    fn head(&self, count: usize) -> &[Class];
    /// At most the last `count`.
    fn tail(&self, count: usize) -> &[Class];
    /// The stretch around `index` that holds none of `bounds`.
    fn around(&self, index: usize, bounds: &[Class]) -> &[Class];
}

impl<Class: PartialEq> Classes<Class> for [Class] {
    fn has_any(&self, wanted: &[Class]) -> bool {
        self.first_of(wanted).is_some()
    }

    fn first_of(&self, wanted: &[Class]) -> Option<usize> {
        self.iter().position(|class| wanted.contains(class))
    }

    fn last_of(&self, wanted: &[Class]) -> Option<usize> {
        self.iter().rposition(|class| wanted.contains(class))
    }

    fn count_of(&self, wanted: Class) -> usize {
        self.iter().filter(|class| **class == wanted).count()
    }

    fn head(&self, count: usize) -> &[Class] {
        &self[..count.min(self.len())]
    }

    fn tail(&self, count: usize) -> &[Class] {
        &self[self.len().saturating_sub(count)..]
    }

    fn around(&self, index: usize, bounds: &[Class]) -> &[Class] {
        let start = self[..index].last_of(bounds).map_or(0, |bound| bound + 1);
        let end = self[index..].first_of(bounds).map_or(self.len(), |bound| index + bound);
        &self[start..end]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_match_whole_words_and_the_longest_wins() {
        let lexicon = Lexicon::new([(1, "not, can't"), (2, "not only"), (3, ",")]);
        assert_eq!(lexicon.classify("Not only knots, we CAN’T"), [2, 0, 3, 0, 1]);
    }

    #[test]
    fn a_star_opens_one_end_of_a_word() {
        let lexicon = Lexicon::new([(1, "unterstütz*"), (2, "*entwickler")]);
        assert_eq!(lexicon.classify("Unterstützung für Webentwickler hier"), [1, 0, 2, 0]);
    }
}
