//! Splits text into words and sentences that remember where they stood.

use std::ops::Range;

use jobwire_text::{fold, split_words};

const BULLETS: [char; 13] = ['-', '*', '•', '·', '●', '▪', '◦', '‣', '–', '—', '✓', '✔', '・'];

pub struct Word {
    /// Folded. An ampersand is `and`.
    pub key: String,
    pub span: Range<usize>,
    /// No comma, full stop or line break parts it from the word before.
    pub joined: bool,
}

pub fn words_of(text: &str) -> Vec<Word> {
    // Lowering ASCII alone keeps every byte where it was.
    let lowered = text.to_ascii_lowercase();
    let mut words = Vec::new();
    let mut end = 0;
    for word in split_words(&lowered) {
        let start = word.as_ptr().addr() - lowered.as_ptr().addr();
        let gap = &text[end.min(start)..start];
        let mark = gap.trim_matches([' ', '\u{a0}']);
        if mark == "&" {
            words.push(Word { key: "and".to_owned(), span: end..start, joined: true });
        }
        let joined = matches!(mark, "" | "&") || matches!(gap, "-" | "‑" | "/" | "." | "'" | "’");
        end = start + word.len();
        words.push(Word { key: fold(word), span: start..end, joined });
    }
    words
}

/// What follows the bullet or number that opens `line`, if one does.
pub fn after_bullet(line: &str) -> Option<&str> {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match line.len() - numbered.len() {
        0 => line.strip_prefix(BULLETS)?,
        1 | 2 => numbered.strip_prefix(['.', ')']).filter(|rest| rest.starts_with(' '))?,
        _ => return None,
    };
    (!rest.starts_with(BULLETS)).then(|| rest.trim_start())
}

/// The sentences of `line`. A full stop after a short word (e.g., B.S., Sr.) ends none.
pub fn sentences(line: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, mark) in line.match_indices(['.', '!', '?', '。']) {
        let (before, after) = (&line[..at], &line[at + mark.len()..]);
        let last_word = before.rsplit([' ', '.', '(']).next().unwrap_or_default();
        let is_abbreviation = last_word.len() < 3 || matches!(last_word, "Inc" | "Ltd" | "incl");
        let opens_next =
            after.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_uppercase));
        if mark == "。" || (opens_next && !is_abbreviation) {
            sentences.push(line[start..at + mark.len()].trim());
            start = at + mark.len();
        }
    }
    sentences.push(line[start..].trim());
    sentences.retain(|sentence| sentence.contains(char::is_alphanumeric));
    sentences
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
