//! Word lists, kept as text files: `class: a phrase, another phrase`, continued on indented lines.
//!
//! Case, accents and punctuation do not count, and the longest phrase wins.

use std::collections::HashMap;
use std::ops::Range;

use jobwire_text as text;

pub struct Lexicon {
    /// By first word, longest first.
    phrases: HashMap<String, Vec<(Vec<String>, &'static str)>>,
}

/// A listed phrase with its class, or one word without any.
#[derive(Debug, Clone)]
pub struct Tag {
    pub class: Option<&'static str>,
    pub words: Range<usize>,
}

impl Lexicon {
    pub fn new(file: &'static str) -> Self {
        let mut phrases: HashMap<String, Vec<_>> = HashMap::new();
        for (class, phrase) in entries(file) {
            let words = text::words(phrase);
            if let Some(first) = words.first() {
                phrases.entry(first.clone()).or_default().push((words, class));
            }
        }
        for list in phrases.values_mut() {
            list.sort_by_key(|(words, _)| std::cmp::Reverse(words.len()));
        }
        Self { phrases }
    }

    /// Covers `words`, which are folded, from first to last.
    pub fn tag(&self, words: &[impl AsRef<str>]) -> Vec<Tag> {
        let mut tags = Vec::new();
        let mut start = 0;
        while let Some(first) = words.get(start) {
            let fits = |phrase: &[String]| {
                let found = words.get(start..start + phrase.len());
                found.is_some_and(|found| found.iter().map(AsRef::as_ref).eq(phrase))
            };
            let mut candidates = self.phrases.get(first.as_ref()).into_iter().flatten();
            let found = candidates.find(|(phrase, _)| fits(phrase));
            let end = start + found.map_or(1, |(phrase, _)| phrase.len());
            tags.push(Tag { class: found.map(|(_, class)| *class), words: start..end });
            start = end;
        }
        tags
    }

    /// The classes of the listed phrases in `text`, in order.
    pub fn classes(&self, text: &str) -> Vec<&'static str> {
        self.tag(&text::words(text)).into_iter().filter_map(|tag| tag.class).collect()
    }

    /// Whether one folded word is listed under `class`. A word may be under several.
    pub fn is(&self, word: &str, class: &str) -> bool {
        let mut listed = self.phrases.get(word).into_iter().flatten();
        listed.any(|(phrase, listed_as)| phrase.len() == 1 && *listed_as == class)
    }
}

/// Each phrase of a file, with its class.
pub fn entries(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut class = "";
    file.lines().filter(|line| !line.starts_with('#')).flat_map(move |line| {
        let phrases = match line.split_once(':') {
            Some((name, phrases)) if !line.starts_with(' ') => {
                class = name;
                phrases
            }
            _ => line,
        };
        let phrases = phrases.split(',').map(str::trim).filter(|phrase| !phrase.is_empty());
        phrases.map(move |phrase| (class, phrase))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_phrase_wins() {
        let lexicon = Lexicon::new("# Drinks\nhot: tea,\n  café\ncold: iced tea");
        assert_eq!(lexicon.classes("Iced tea, then CAFE or tea?"), ["cold", "hot", "hot"]);
    }
}
