//! The word lists in `words/`, matched without regard to case, accents or punctuation.
//!
//! A list starts with `[name]` and holds phrases separated by commas or lines. `*leiter` matches
//! any word that ends so, for compounds, and `ingenier*` any that starts so, for inflections.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use jobwire_text::words;

const FILES: [&str; 6] = [
    include_str!("words/dates.txt"),
    include_str!("words/headings.txt"),
    include_str!("words/places.txt"),
    include_str!("words/prose.txt"),
    include_str!("words/study.txt"),
    include_str!("words/work.txt"),
];

static LISTS: LazyLock<HashMap<&str, List>> = LazyLock::new(|| {
    let mut lists: HashMap<&str, List> = HashMap::new();
    let mut name = "";
    for line in FILES.iter().flat_map(|file| file.lines()).filter(|line| !line.starts_with('#')) {
        match line.strip_prefix('[') {
            Some(header) => name = header.trim_end_matches(']'),
            None => line.split(',').for_each(|entry| lists.entry(name).or_default().add(entry)),
        }
    }
    lists
});

/// The list called `name`.
///
/// # Panics
/// If no file in `words/` has such a list.
pub fn list(name: &str) -> &'static List {
    &LISTS[name]
}

#[derive(Default)]
pub struct List {
    phrases: HashSet<Vec<String>>,
    beginnings: Vec<String>,
    endings: Vec<String>,
    longest: usize,
}

impl List {
    fn add(&mut self, entry: &str) {
        let phrase = words(entry);
        self.longest = self.longest.max(phrase.len());
        if entry.trim_start().starts_with('*') {
            self.endings.extend(phrase);
        } else if entry.trim_end().ends_with('*') {
            self.beginnings.extend(phrase);
        } else if !phrase.is_empty() {
            self.phrases.insert(phrase);
        }
    }

    /// Whether all of `text` is one entry.
    pub fn is(&self, text: &str) -> bool {
        self.holds(&words(text))
    }

    /// Whether an entry occurs in `text`.
    pub fn occurs_in(&self, text: &str) -> bool {
        let words = words(text);
        (0..words.len()).any(|start| self.leading(&words[start..]) > 0)
    }

    /// Whether `text` consists of entries, and of words that join them.
    pub fn covers(&self, text: &str) -> bool {
        let words = words(text);
        let (mut rest, mut found) = (&words[..], false);
        while !rest.is_empty() {
            let own = self.leading(rest);
            let length = own.max(list("joiners").leading(rest));
            if length == 0 {
                return false;
            }
            found |= own > 0;
            rest = &rest[length..];
        }
        found
    }

    /// The length of the longest entry that the folded `words` start with, or 0.
    pub fn leading(&self, words: &[String]) -> usize {
        let longest = self.longest.min(words.len());
        (1..=longest).rev().find(|&length| self.holds(&words[..length])).unwrap_or(0)
    }

    pub fn holds(&self, words: &[String]) -> bool {
        self.phrases.contains(words)
            || matches!(words, [word] if self.endings.iter().any(|ending| word.ends_with(ending))
                || self.beginnings.iter().any(|beginning| word.starts_with(beginning)))
    }
}
