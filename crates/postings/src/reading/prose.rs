//! A description as sentences, each a verbatim slice that knows the section it stands in.
//!
//! Descriptions arrive as Markdown, as text wrapped at a fixed width, and with whole bullet lists
//! run together on one line. All of them split into the same sentences.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use jobwire_text::clip;
use jobwire_text::lexicon::{CROSSES, Lexicon, Spelling};
use serde::Deserialize;

const LONGEST_HEADING: usize = 70;
/// Longer text without a full stop is not a sentence, and is judged only around its cue.
const LONGEST_SENTENCE: usize = 1200;
/// A shorter line that lacks a full stop is a heading or a list item, not a wrapped sentence.
const SHORTEST_WRAPPED_LINE: usize = 40;
const ABBREVIATIONS: [&str; 14] = [
    "inc", "ltd", "corp", "co", "vs", "min", "mind", "ca", "approx", "incl", "inkl", "bzw", "sr",
    "jr",
];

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

pub struct Prose<'a> {
    text: &'a str,
    sentences: Vec<Sentence<'a>>,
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

impl<'a> Prose<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut sentences, mut section) = (Vec::new(), Section::Other);
        let lines = unwrapped_lines(text);
        for (index, line) in lines.iter().enumerate() {
            let whole = &text[line.clone()];
            let opens_list =
                lines.get(index + 1).is_some_and(|next| has_bullet(&text[next.clone()]));
            let (pieces, is_list) = split(whole);
            let is_item = is_list || has_bullet(whole);
            for (place, piece) in pieces.into_iter().enumerate() {
                let raw = &whole[piece.clone()];
                if place == 0 {
                    section = announced(raw, opens_list || is_list).unwrap_or(section);
                }
                let from_first_word = raw.trim_start_matches(|c| !opens_sentence(c));
                let start = line.start + piece.end - from_first_word.len();
                let text = from_first_word
                    .trim_end_matches(|c: char| c.is_whitespace() || "*_\\".contains(c));
                if !text.is_empty() {
                    sentences.push(Sentence { text, section, is_item, start });
                }
            }
        }
        Self { text, sentences }
    }

    pub fn sentences(&self) -> &[Sentence<'a>] {
        &self.sentences
    }

    /// The sentences that hold one of `cues`, in order.
    pub fn with(&self, cues: &Cues) -> impl Iterator<Item = Sentence<'a>> {
        let mut last = None;
        cues.0.find_iter(self.text).filter_map(move |hit| {
            let index = self
                .sentences
                .partition_point(|sentence| sentence.start <= hit.start())
                .checked_sub(1)?;
            let sentence = self.sentences[index];
            (last.replace(index) != Some(index)).then(|| Sentence {
                text: cues.excerpt(sentence.text, LONGEST_SENTENCE),
                ..sentence
            })
        })
    }

    /// The sentence after `sentence`, and the text of the two together.
    pub fn following(&self, sentence: &Sentence) -> Option<(&'a str, &'a str)> {
        let next = self
            .sentences
            .get(self.sentences.partition_point(|other| other.start <= sentence.start))?;
        Some((next.text, &self.text[sentence.start..next.start + next.text.len()]))
    }
}

fn opens_sentence(letter: char) -> bool {
    letter.is_alphanumeric() || "($£€\"“".contains(letter) || CROSSES.contains(&letter)
}

fn unwrapped_lines(text: &str) -> Vec<Range<usize>> {
    let mut lines: Vec<Range<usize>> = Vec::new();
    let (mut start, mut is_open) = (0, false);
    for line in text.split_inclusive('\n') {
        let (end, content) = (start + line.len(), line.trim());
        match lines.last_mut() {
            _ if content.is_empty() => {}
            Some(last) if is_open && content.starts_with(char::is_lowercase) => last.end = end,
            _ => lines.push(start..end),
        }
        is_open = content.len() >= SHORTEST_WRAPPED_LINE
            && !content.ends_with(['.', '!', '?', ':', ';'])
            || ["not", "no", "to", "cannot", "without"]
                .contains(&content.rsplit(' ').next().unwrap_or_default());
        start = end;
    }
    lines
}

fn has_bullet(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches('\\');
    line.starts_with("* ")
        || line.starts_with(|c: char| {
            matches!(c, '-' | '+' | '·' | '–' | '•') || (c >= '\u{2190}' && !c.is_alphanumeric())
        })
}

/// The section that `line` opens, if it is a heading.
fn announced(line: &str, opens_list: bool) -> Option<Section> {
    let line = line.trim();
    let words = line.trim_matches(|c: char| c.is_whitespace() || "#*_\\".contains(c));
    let has_colon = words.ends_with(':');
    let is_item = line.starts_with(['-', '•']) || line.starts_with("* ");
    if words.len() > LONGEST_HEADING * (1 + usize::from(has_colon))
        || words.ends_with('.')
        || (is_item && !has_colon)
    {
        return None;
    }
    let is_marked =
        has_colon || line.starts_with('#') || (line.starts_with("**") && line.ends_with("**"));
    let is_plain_label =
        words.split(' ').count() <= 5 && !words.contains(|c: char| c.is_ascii_digit() || c == ':');
    if !(is_marked || opens_list || is_plain_label) {
        return None;
    }
    let named = HEADINGS.known(words).into_iter().min();
    named.or_else(|| (!has_bullet(line) && (is_marked || opens_list)).then_some(Section::Other))
}

/// The sentences of one line, and whether the line is a list run together.
fn split(line: &str) -> (Vec<Range<usize>>, bool) {
    let body = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    let dashes =
        body.matches(" - ").count() + body.matches(" \\- ").count() + body.matches(" * ").count();
    let (mut pieces, mut start, mut is_list) = (Vec::new(), 0, false);
    for (at, mark) in line.char_indices().skip_while(|(at, _)| *at < line.len() - body.len()) {
        if !matches!(mark, '.' | '!' | '?' | '。' | '•' | '●' | '▪' | '-' | '*') {
            continue;
        }
        let end = at + mark.len_utf8();
        let (before, after) = (&line[start..at], &line[end..]);
        let cut = match mark {
            '.' | '!' | '?' => ends_sentence(before, after).then_some(end),
            '。' => Some(end),
            '-' | '*' => is_inline_bullet(before, after, dashes).then_some(at),
            _ => Some(at),
        };
        if let Some(cut) = cut {
            is_list |= cut == at;
            pieces.push(start..cut);
            start = end;
        }
    }
    pieces.push(start..line.len());
    (pieces, is_list)
}

fn is_inline_bullet(before: &str, after: &str, dashes: usize) -> bool {
    let Some((before, after)) =
        before.trim_end_matches('\\').strip_suffix(' ').zip(after.strip_prefix(' '))
    else {
        return false;
    };
    let is_digit = |c: char| c.is_ascii_digit();
    let is_range = before.ends_with(is_digit)
        && after.trim_start_matches(['$', '£', '€']).starts_with(is_digit);
    dashes >= 2 && !is_range && !after.starts_with(char::is_lowercase)
}

fn ends_sentence(before: &str, after: &str) -> bool {
    let after = after.trim_start_matches(['*', '_', ')', '"', '”']);
    let word = before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let next = after.trim_start();
    if next.len() == after.len() {
        // Paragraphs that lost their break: "the team.We offer".
        let mut letters = next.chars();
        return word.len() > 3
            && letters.next().is_some_and(char::is_uppercase)
            && letters.next().is_some_and(char::is_lowercase);
    }
    if word.len() == 1 || ABBREVIATIONS.iter().any(|short| short.eq_ignore_ascii_case(word)) {
        // "in the U.S. We offer" ends; "a U.S. Citizen" does not.
        let openers = [
            "We ",
            "This ",
            "The ",
            "Our ",
            "You ",
            "No ",
            "Please ",
            "Applicants ",
            "Candidates ",
            "Visa ",
        ];
        return openers.iter().any(|opener| next.starts_with(opener));
    }
    !next.starts_with(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str) -> Vec<&str> {
        Prose::new(text).sentences.iter().map(|sentence| sentence.text).collect()
    }

    #[test]
    fn abbreviations_do_not_end_a_sentence() {
        assert_eq!(
            texts("Be a U.S. Citizen, e.g. by birth. Live in the U.S. We pay well.Apply now"),
            ["Be a U.S. Citizen, e.g. by birth.", "Live in the U.S.", "We pay well.", "Apply now"]
        );
    }

    #[test]
    fn a_list_on_one_line_splits_into_items_but_keeps_its_ranges() {
        assert_eq!(
            texts("- Lunch - 3 - 5 offsites \\- Bikes • Books"),
            ["Lunch", "3 - 5 offsites", "Bikes", "Books"]
        );
    }

    #[test]
    fn a_wrapped_line_is_one_sentence() {
        assert_eq!(
            texts("We are unable to\nsponsor visas.\nApply"),
            ["We are unable to\nsponsor visas.", "Apply"]
        );
    }

    #[test]
    fn a_heading_names_the_section_until_the_next_one() {
        let prose = Prose::new("**Preferred qualifications**\n- Go\n\nOur kitchen:\n- Soup");
        let sections: Vec<_> = prose.sentences.iter().map(|sentence| sentence.section).collect();
        assert_eq!(sections, [Section::Wishes, Section::Wishes, Section::Other, Section::Other]);
    }
}
