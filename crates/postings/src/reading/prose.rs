//! A description as sentences, each a slice of its tidy text that knows the section it stands in.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use jobwire_text::layout::{self, Block, Kind};
use jobwire_text::lexicon::{CROSSES, Lexicon, Spelling};
use jobwire_text::{clip, sentences};
use serde::Deserialize;

const LONGEST_HEADING: usize = 70;
/// Longer text without a full stop is not a sentence, and is judged only around its cue.
const LONGEST_SENTENCE: usize = 1200;

static HEADINGS: LazyLock<Lexicon<Section>> =
    LazyLock::new(|| Lexicon::parse(Spelling::WordsAndMarks, include_str!("sections.txt")));

/// What a heading announces. Where it names several, the earliest variant wins: "Preferred
/// qualifications" are wishes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Section {
    Exclusions,
    Mixed,
    Wishes,
    Requirements,
    Benefits,
    Duties,
    Company,
    Other,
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
        let (mut spans, mut section) = (Vec::new(), Section::Other);
        let blocks = layout::blocks(&text);
        for (at, block) in blocks.iter().enumerate() {
            let opens_list = blocks.get(at + 1).is_some_and(|next| next.kind == Kind::Item);
            section = announced(block, opens_list).unwrap_or(section);
            for sentence in sentences(block.text) {
                let sentence = sentence.trim_start_matches(|c| !opens_sentence(c));
                let start = sentence.as_ptr().addr() - text.as_ptr().addr();
                let is_item = block.kind == Kind::Item;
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

/// The section that `block` opens, if it is a heading.
fn announced(block: &Block, opens_list: bool) -> Option<Section> {
    let Block { text, kind } = *block;
    // A heading may stand in a list, or begin with a pictogram that looks like a bullet.
    let is_item =
        kind == Kind::Item && text.starts_with(char::is_alphanumeric) && !text.ends_with(':');
    let is_marked = kind == Kind::Heading || text.ends_with(':');
    let is_plain_label =
        || text.split(' ').count() <= 5 && !text.contains(|c: char| c.is_ascii_digit() || c == ':');
    let longest = LONGEST_HEADING * (1 + usize::from(is_marked));
    if is_item
        || text.len() > longest
        || text.ends_with('.')
        || !(is_marked || opens_list || is_plain_label())
    {
        return None;
    }
    let named = HEADINGS.known(text).into_iter().min();
    named.or((kind != Kind::Item && (is_marked || opens_list)).then_some(Section::Other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_names_the_section_until_the_next_one() {
        let prose = Prose::new("**Preferred qualifications**\n- Go\n\nOur kitchen:\n- Soup");
        let sections: Vec<_> = prose.sentences().map(|sentence| sentence.section).collect();
        assert_eq!(sections, [Section::Wishes, Section::Wishes, Section::Other, Section::Other]);
    }
}
