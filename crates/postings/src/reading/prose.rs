//! A description as sentences, each a slice of its tidy text that knows the section it stands in.

use std::ops::Range;
use std::sync::LazyLock;

use jobwire_text::layout::Kind;
use jobwire_text::lexicon::{CROSSES, Lexicon, Spelling};
use jobwire_text::{clip, sentences};
use serde::Deserialize;

pub use crate::outline::Section;
use crate::outline::{Outline, Part};

/// Longer text without a full stop is not a sentence, and is judged only around its cue.
const LONGEST_SENTENCE: usize = 1200;

static CUES: LazyLock<Lexicon<Subject>> =
    LazyLock::new(|| Lexicon::parse(Spelling::Fragments, include_str!("cues.txt")));

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subject {
    Sponsorship,
    Languages,
    Years,
    Level,
    Remote,
    Conditions,
}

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
    cues: Vec<(Subject, Range<usize>)>,
}

struct Span {
    bytes: Range<usize>,
    section: Section,
    is_item: bool,
}

impl Subject {
    /// At most `limit` characters of `text`, starting early enough to keep what it says of this.
    pub fn excerpt(self, text: &str, limit: usize) -> &str {
        if clip(text, limit).len() == text.len() {
            return text;
        }
        let cue =
            cues_in(text).iter().find(|(its, _)| *its == self).map_or(0, |(_, cue)| cue.start);
        let earliest = text.ceil_char_boundary(cue.saturating_sub(limit / 2));
        let space = text[earliest..cue].find(' ').filter(|_| earliest > 0);
        clip(&text[space.map_or(earliest, |space| earliest + space + 1)..], limit)
    }
}

impl Prose {
    pub fn new(description: &str) -> Self {
        Self::of(&Outline::of(description))
    }

    pub fn of(outline: &Outline) -> Self {
        let (text, mut spans) = (&outline.tidy, Vec::new());
        for Part { text: part, kind, section } in outline.parts() {
            for sentence in sentences(part) {
                let sentence = sentence.trim_start_matches(|c| !opens_sentence(c));
                let start = sentence.as_ptr().addr() - text.as_ptr().addr();
                let is_item = kind == Kind::Item;
                spans.push(Span { bytes: start..start + sentence.len(), section, is_item });
            }
        }
        Self { cues: cues_in(text), text: text.clone(), spans }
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

    /// The sentences that may speak of `subject`, in order.
    pub fn on(&self, subject: Subject) -> impl Iterator<Item = Sentence<'_>> {
        let mut last = None;
        self.cues.iter().filter(move |(its, _)| *its == subject).filter_map(move |(_, cue)| {
            let index = self.begun_by(cue.start).checked_sub(1)?;
            let sentence = self.sentence(&self.spans[index]);
            (last.replace(index) != Some(index)).then(|| Sentence {
                text: subject.excerpt(sentence.text, LONGEST_SENTENCE),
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

fn cues_in(text: &str) -> Vec<(Subject, Range<usize>)> {
    CUES.hits(&text.to_ascii_lowercase()).collect()
}

fn opens_sentence(letter: char) -> bool {
    letter.is_alphanumeric() || "($£€\"“#".contains(letter) || CROSSES.contains(&letter)
}
