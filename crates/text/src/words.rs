//! Folds text and cuts it into words. Every posting passes through here several times, so plain
//! ASCII is handled in bulk.

use std::ops::Range;

use compact_str::CompactString;
use encoding_rs::Encoding;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// Lower case without accents, so that `München` equals `munchen`.
pub fn fold(text: &str) -> String {
    let mut folded = replace_beyond_ascii(text, |letter, folded| match letter {
        '’' | '‘' => folded.push('\''),
        '–' | '—' | '•' | '“' | '”' => folded.push(letter),
        _ => decompose_compatible(letter, |part| push_folded(folded, part)),
    });
    folded.make_ascii_lowercase();
    folded
}

/// A copy of `text` in which `write` puts what stands for each character that is not ASCII.
pub fn replace_beyond_ascii(text: &str, mut write: impl FnMut(char, &mut String)) -> String {
    let (mut copy, mut rest) = (String::with_capacity(text.len()), text);
    loop {
        let (plain, others) = rest.split_at(Encoding::ascii_valid_up_to(rest.as_bytes()));
        copy.push_str(plain);
        let mut others = others.chars();
        let Some(letter) = others.next() else { return copy };
        write(letter, &mut copy);
        rest = others.as_str();
    }
}

fn push_folded(folded: &mut String, decomposed: char) {
    for letter in decomposed.to_lowercase() {
        match letter {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            mark if is_combining_mark(mark) => {}
            other => folded.push(other),
        }
    }
}

/// The folded words of `text`. `c++`, `c#` and `.net` keep their signs; other punctuation splits.
pub fn words(text: &str) -> Vec<String> {
    split_words(&fold(text)).map(str::to_owned).collect()
}

/// Folded words with a space on either side of each, so that `contains` finds whole phrases.
pub fn spaced(text: &str) -> String {
    let (folded, mut spaced) = (fold(text), String::with_capacity(text.len() + 2));
    spaced.push(' ');
    // Words with one space between are copied together.
    let mut stretch = 0..0;
    for word in Spans::of(&folded) {
        if stretch.is_empty() {
            stretch = word;
        } else if word.start == stretch.end + 1 && folded.as_bytes()[stretch.end] == b' ' {
            stretch.end = word.end;
        } else {
            spaced.extend([&folded[std::mem::replace(&mut stretch, word)], " "]);
        }
    }
    if !stretch.is_empty() {
        spaced.extend([&folded[stretch], " "]);
    }
    spaced
}

/// A word that remembers where it stood, so that it can be quoted as it was written.
#[derive(Debug, Clone)]
pub struct Word {
    /// An ampersand is `and`.
    pub folded: CompactString,
    pub span: Range<usize>,
    /// No comma, full stop or line break parts it from the word before.
    pub joined: bool,
}

pub fn words_of(text: &str) -> Vec<Word> {
    // Lowering ASCII alone keeps every byte where it was.
    let lowered = text.to_ascii_lowercase();
    let (mut words, mut end) = (Vec::with_capacity(text.len() / 5), 0);
    let is_plain = text.is_ascii();
    for span in Spans::of(&lowered) {
        let (gap, word) = (&text[end.min(span.start)..span.start], &lowered[span.clone()]);
        let mark = if gap == " " { "" } else { gap.trim_matches([' ', '\u{a0}']) };
        if mark == "&" {
            words.push(Word { folded: "and".into(), span: end..span.start, joined: true });
        }
        let joined = matches!(mark, "" | "&") || matches!(gap, "-" | "‑" | "/" | "." | "'" | "’");
        let folded = if is_plain || word.is_ascii() { word.into() } else { fold(word).into() };
        end = span.end;
        words.push(Word { folded, span, joined });
    }
    words
}

/// As [`words`], borrowing from text that is already folded.
#[inline]
pub fn split_words(folded: &str) -> impl Iterator<Item = &str> {
    Spans::of(folded).map(|span| &folded[span])
}

const BLOCK: usize = u64::BITS as usize;

/// Finds words by the bits of a block of bytes. A test of each byte would cost a mispredicted branch
/// at both ends of every word.
struct Spans<'a> {
    text: &'a str,
    /// Where the block starts. Bit `n` stands for the byte `n` places on.
    block: usize,
    /// Bytes that are in a word of ASCII, or may be in another. Those before `read` are cleared.
    letters: u64,
    beyond_ascii: u64,
    read: usize,
}

impl<'a> Spans<'a> {
    fn of(text: &'a str) -> Self {
        let mut spans = Self { text, block: 0, letters: 0, beyond_ascii: 0, read: 0 };
        spans.load(0);
        spans
    }

    fn load(&mut self, start: usize) {
        let (rest, mut padded) = (&self.text.as_bytes()[start..], [0; BLOCK]);
        let bytes = rest.first_chunk().unwrap_or_else(|| {
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        });
        self.block = start;
        self.beyond_ascii = bits(bytes, |byte| !byte.is_ascii());
        self.letters = self.beyond_ascii | bits(bytes, |byte| byte.is_ascii_alphanumeric());
    }

    #[cold]
    fn next_by_characters(&self) -> Option<Range<usize>> {
        let start = self.read + self.text[self.read..].find(is_alphanumeric)?;
        let from = &self.text[start..];
        let ends = |c: char| !is_alphanumeric(c) && !is_combining_mark(c) || is_unspaced(c);
        let first = from.chars().next().map_or(0, char::len_utf8);
        Some(start..start + from.find(ends).unwrap_or(from.len()).max(first))
    }

    #[inline]
    fn skip_to(&mut self, end: usize) {
        self.read = end;
        match end - self.block {
            passed @ ..BLOCK => self.letters &= u64::MAX << passed,
            _ => self.load(end),
        }
    }
}

impl Iterator for Spans<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        let Range { start, end } = loop {
            let first = self.letters.trailing_zeros() as usize;
            // With every bit below the lowest set too, the word ends at the lowest that is clear.
            let after = (self.letters | self.letters.wrapping_sub(1)).trailing_ones() as usize;
            if after == BLOCK && first > 0 {
                // The word may begin or go on in the next block.
                if self.block + first >= self.text.len() {
                    return None;
                }
                self.load(self.block + first);
            } else if after == BLOCK
                || (self.letters & self.beyond_ascii).trailing_zeros() < after as u32
            {
                break self.next_by_characters()?;
            } else {
                break self.block + first..self.block + after;
            }
        };
        let bytes = self.text.as_bytes();
        let (lead, tail) = match &bytes[start..end] {
            b"net" if bytes[self.read..start].ends_with(b".") => (1, 0),
            b"c" | b"g" if bytes[end..].starts_with(b"++") => (0, 2),
            b"c" | b"f" | b"q" if bytes[end..].starts_with(b"#") => (0, 1),
            _ => (0, 0),
        };
        self.skip_to(end + tail);
        Some(start - lead..end + tail)
    }
}

/// A bit for each byte that passes `test`, the first byte's lowest.
fn bits(bytes: &[u8; BLOCK], test: impl Fn(u8) -> bool) -> u64 {
    // Multiplying by this moves the lowest bit of each of eight bytes into the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags: [u8; BLOCK] = std::array::from_fn(|at| u8::from(test(bytes[at])));
    let eights = flags.as_chunks().0.iter().map(|eight| u64::from_le_bytes(*eight));
    eights.rev().fold(0, |bits, eight| bits << 8 | eight.wrapping_mul(GATHER) >> 56)
}

/// As the standard library's, which searches a table even for a dash or a bullet.
#[inline]
pub(crate) fn is_alphanumeric(letter: char) -> bool {
    match letter {
        ..='\u{7f}' => letter.is_ascii_alphanumeric(),
        '\u{a0}' | '·' | '\u{2000}'..='\u{206f}' => false,
        'à'..='ö'
        | 'ø'..='ſ'
        | 'а'..='я'
        | 'א'..='ת'
        | 'ぁ'..='ゖ'
        | 'ァ'..='ヺ'
        | '가'..='힣'
        | '\u{4e00}'..='\u{9fff}' => true,
        _ => letter.is_alphanumeric(),
    }
}

/// Chinese and Japanese put no spaces between words, so each character stands as one.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn technical_names_keep_their_signs() {
        assert_eq!(
            words("C++, C#, C and ASP.NET in Java. Net pay"),
            ["c++", "c#", "c", "and", "asp", ".net", "in", "java", "net", "pay"]
        );
    }

    #[test]
    fn accents_and_case_do_not_count() {
        assert_eq!(words("MÜNCHEN Łódź Straße"), ["munchen", "lodz", "strasse"]);
    }

    #[test]
    fn unspaced_scripts_split_by_character() {
        assert_eq!(words("Rust開発"), ["rust", "開", "発"]);
    }

    #[test]
    fn words_are_the_same_wherever_a_block_ends() {
        let long = "x".repeat(150);
        let text = format!("C++ it’s — ASP.NET, врач{long} {long}·開発 Zoë C#");
        let expected = format!(" c++ it s asp .net врач{long} {long} 開 発 zoe c# ");
        for padding in (0..3 * BLOCK).flat_map(|count| [" ".repeat(count), "•".repeat(count)]) {
            let padded = [&padding, &text, &padding].map(String::as_str).concat();
            assert_eq!(spaced(&padded), expected);
            assert_eq!(words(&padded).join(" "), expected.trim());
        }
        assert_eq!(spaced(" - "), " ");
    }

    #[test]
    fn the_short_cut_for_letters_agrees_with_unicode() {
        assert!(('\0'..='\u{ffff}').all(|it| is_alphanumeric(it) == it.is_alphanumeric()));
    }
}
