//! The vocabulary of pay, from `words.tsv`, and the ways to look for it around a figure.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::posting::PayPeriod;

/// Lower case, without Markdown's marks, and with plain spaces, apostrophes and digits.
pub(super) fn plain(text: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\\' | '*' | '\r' | '\u{200b}' | '\u{200e}' | '\u{200f}' => {}
            '\n' => plain.push('\n'),
            '’' => plain.push('\''),
            '￥' => plain.push('¥'),
            '！'..='～' => plain.extend(char::from_u32(u32::from(letter) - FULL_WIDTH_OFFSET)),
            _ if letter.is_whitespace() => plain.push(' '),
            _ if letter.is_ascii() => plain.push(letter.to_ascii_lowercase()),
            _ => plain.extend(letter.to_lowercase()),
        }
    }
    plain
}

/// Words or phrases, each with a value. Matches keep to word boundaries, and the longest wins.
pub(super) struct Words<T> {
    entries: Vec<Entry<T>>,
    finder: AhoCorasick,
}

struct Entry<T> {
    text: String,
    value: T,
    runs_back: bool,
    runs_on: bool,
}

/// Scripts without case mostly have no spaces between words either.
fn is_letter(letter: char) -> bool {
    letter.is_lowercase()
}

impl<T: Copy> Entry<T> {
    fn fits(&self, before: &str, after: &str) -> bool {
        (self.runs_back || !self.text.starts_with(is_letter) || !before.ends_with(is_letter))
            && (self.runs_on || !self.text.ends_with(is_letter) || !after.starts_with(is_letter))
    }
}

impl<T: Copy> Words<T> {
    pub fn new<S: AsRef<str>>(words: impl IntoIterator<Item = (S, T)>) -> Self {
        let entry = |(word, value): (S, T)| {
            let word = word.as_ref();
            let text = word.trim_matches('*').to_owned();
            Entry { text, value, runs_back: word.starts_with('*'), runs_on: word.ends_with('*') }
        };
        let mut entries: Vec<_> = words.into_iter().map(entry).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.text.len()));
        let finder = AhoCorasick::builder()
            .match_kind(MatchKind::Standard)
            .build(entries.iter().map(|entry| &entry.text))
            .expect("a few hundred short words fit an automaton");
        Self { entries, finder }
    }

    fn listed(kinds: &[(&str, T)]) -> Self {
        let rows = include_str!("words.tsv").lines().filter_map(|line| line.split_once('\t'));
        Self::new(rows.flat_map(|(kind, words)| {
            let values = kinds.iter().filter(move |(wanted, _)| *wanted == kind);
            values.flat_map(move |&(_, value)| words.split('|').map(move |word| (word, value)))
        }))
    }

    /// The word that opens `text`, and what follows it.
    pub fn opening<'a>(&self, text: &'a str) -> Option<(T, &'a str)> {
        let text = text.trim_start_matches(' ');
        self.entries.iter().find_map(|entry| {
            let after = text.strip_prefix(&entry.text)?;
            entry.fits("", after).then_some((entry.value, after))
        })
    }

    /// The word that closes `text`, and what comes before it.
    pub fn closing<'a>(&self, text: &'a str) -> Option<(T, &'a str)> {
        let text = text.trim_end_matches(' ');
        self.entries.iter().find_map(|entry| {
            let before = text.strip_suffix(&entry.text)?;
            entry.fits(before, "").then_some((entry.value, before))
        })
    }

    /// Every word in `text`, in order.
    pub fn within(&self, text: &str) -> Vec<(T, Range<usize>)> {
        let mut found: Vec<(T, Range<usize>)> = Vec::new();
        for hit in self.finder.find_overlapping_iter(text) {
            let entry = &self.entries[hit.pattern().as_usize()];
            if entry.fits(&text[..hit.start()], &text[hit.end()..]) {
                found.push((entry.value, hit.range()));
            }
        }
        found.sort_by_key(|(_, span)| (span.start, std::cmp::Reverse(span.end)));
        found.dedup_by(|(_, later), (_, earlier)| later.end <= earlier.end);
        found
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Topic {
    Pay,
    /// Money that is not base pay: a bonus, a benefit, funding, a deal.
    Other,
    Neutral,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Bound {
    Floor,
    Ceiling,
    Between,
}

type Lazy<T> = LazyLock<Words<T>>;

pub(super) static TOPICS: Lazy<Topic> = Lazy::new(|| {
    Words::listed(&[("pay", Topic::Pay), ("other", Topic::Other), ("neutral", Topic::Neutral)])
});
pub(super) static PERIODS: Lazy<PayPeriod> =
    Lazy::new(|| periods(["hour", "day", "week", "month", "year"]));
pub(super) static UNITS: Lazy<PayPeriod> =
    Lazy::new(|| periods(["hour unit", "day unit", "week unit", "month unit", "year unit"]));
pub(super) static BOUNDS: Lazy<Bound> = Lazy::new(|| {
    use Bound::{Between, Ceiling, Floor};
    Words::listed(&[("floor", Floor), ("ceiling", Ceiling), ("between", Between)])
});
pub(super) static PER: Lazy<()> = Lazy::new(|| Words::listed(&[("per", ())]));
pub(super) static ASIDES: Lazy<()> = Lazy::new(|| Words::listed(&[("aside", ())]));
pub(super) static TO: Lazy<()> = Lazy::new(|| Words::listed(&[("to", ())]));
pub(super) static AND: Lazy<()> = Lazy::new(|| Words::listed(&[("and", ())]));
pub(super) static ADDITIONS: Lazy<()> =
    Lazy::new(|| Words::listed(&[("addition", ()), ("exclusion", ())]));
pub(super) static EXCLUSIONS: Lazy<()> = Lazy::new(|| Words::listed(&[("exclusion", ())]));

fn periods(kinds: [&str; 5]) -> Words<PayPeriod> {
    use PayPeriod::{Day, Hour, Month, Week, Year};
    Words::listed(&kinds.into_iter().zip([Hour, Day, Week, Month, Year]).collect::<Vec<_>>())
}
