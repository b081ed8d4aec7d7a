//! A description as sentences, each a slice of its tidy text that knows the section it stands in.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use jobwire_text::layout::{self, Kind};
use jobwire_text::lexicon::CROSSES;
use jobwire_text::{clip, sentences};

pub use crate::outline::Section;
use crate::outline::{Part, outline};

/// Longer text without a full stop is not a sentence, and is judged only around its cue.
const LONGEST_SENTENCE: usize = 1200;

#[derive(Debug, Clone, Copy)]
pub struct Sentence<'a> {
    pub text: &'a str,
    pub section: Section,
    /// It stands in a bullet list.
    pub is_item: bool,
    start: usize,
}

pub struct Prose {
    text: String,
    spans: Vec<Span>,
}

struct Span {
    bytes: Range<usize>,
    section: Section,
    is_item: bool,
}

/// Parts of words that mark the few sentences worth a closer look.
pub struct Cues(AhoCorasick);

impl Cues {
    pub fn new(list: &str) -> Self {
        let cues = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(list.lines().flat_map(|line| line.trim().split(", ")));
        Self(cues.expect("the bundled cues are few"))
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    /// At most `limit` characters of `text`, starting early enough to keep what is said of its
    /// first cue.
    pub fn excerpt<'a>(&self, text: &'a str, limit: usize) -> &'a str {
        if clip(text, limit).len() == text.len() {
            return text;
        }
        let cue = self.0.find(text).map_or(0, |hit| hit.start());
        let earliest = text.ceil_char_boundary(cue.saturating_sub(limit / 2));
        let space = text[earliest..cue].find(' ').filter(|_| earliest > 0);
        clip(&text[space.map_or(earliest, |space| earliest + space + 1)..], limit)
    }
}

impl Prose {
    pub fn new(description: &str) -> Self {
        let text = layout::tidy(description);
        let mut spans = Vec::new();
        for Part { text: part, kind, section } in outline(&text) {
            for sentence in sentences(part) {
                let sentence = sentence.trim_start_matches(|c| !opens_sentence(c));
                let start = sentence.as_ptr().addr() - text.as_ptr().addr();
                let is_item = kind == Kind::Item;
                spans.push(Span { bytes: start..start + sentence.len(), section, is_item });
            }
        }
        Self { text, spans }
    }

    pub fn sentences(&self) -> impl Iterator<Item = Sentence<'_>> {
        self.spans.iter().map(|span| self.sentence(span))
    }

    /// The whole text with a line for each sentence, for rules that look on either side of a hit.
    pub fn by_lines(&self) -> String {
        let (mut lines, mut copied) = (String::with_capacity(self.text.len() + 64), 0);
        for Span { bytes, .. } in &self.spans {
            let piece = &self.text[copied..bytes.end];
            lines.extend([
                if copied == 0 || piece.starts_with('\n') { "" } else { "\n" },
                piece.trim_start_matches(' '),
            ]);
            copied = bytes.end;
        }
        lines + &self.text[copied..]
    }

    /// The sentences that hold one of `cues`, in order.
    pub fn with(&self, cues: &Cues) -> impl Iterator<Item = Sentence<'_>> {
        let mut last = None;
        cues.0.find_iter(&self.text).filter_map(move |hit| {
            let index = self.begun_by(hit.start()).checked_sub(1)?;
            let sentence = self.sentence(&self.spans[index]);
            (last.replace(index) != Some(index)).then(|| Sentence {
                text: cues.excerpt(sentence.text, LONGEST_SENTENCE),
                ..sentence
            })
        })
    }

    /// The sentence after `sentence`, and the text of the two together.
    pub fn following(&self, sentence: &Sentence) -> Option<(&str, &str)> {
        let next = &self.spans.get(self.begun_by(sentence.start))?.bytes;
        Some((&self.text[next.clone()], &self.text[sentence.start..next.end]))
    }

    /// The sentence before `sentence`, and the text of the two together.
    pub fn preceding(&self, sentence: &Sentence) -> Option<(&str, &str)> {
        let own = self.begun_by(sentence.start).checked_sub(1)?;
        let earlier = &self.spans[own.checked_sub(1)?].bytes;
        Some((&self.text[earlier.clone()], &self.text[earlier.start..self.spans[own].bytes.end]))
    }

    /// How many sentences start at or before a byte.
    fn begun_by(&self, byte: usize) -> usize {
        self.spans.partition_point(|span| span.bytes.start <= byte)
    }

    fn sentence(&self, span: &Span) -> Sentence<'_> {
        let Span { ref bytes, section, is_item } = *span;
        Sentence { text: &self.text[bytes.clone()], section, is_item, start: bytes.start }
    }
}

fn opens_sentence(letter: char) -> bool {
    letter.is_alphanumeric() || "($£€\"“#".contains(letter) || CROSSES.contains(&letter)
}
