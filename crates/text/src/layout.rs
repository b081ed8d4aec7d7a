//! Prepares a text once, however it was saved, into headings, list items and paragraphs.
//!
//! [`tidy`] gives the form that is stored and quoted: no Markdown marks, no line broken in the
//! middle of a sentence, `- ` before an item, and a heading set close above what it heads.
//! [`blocks`] cuts that form into slices, so a quote is always a piece of the stored text.

use std::borrow::Cow;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::finder;
use crate::sentence::{ends_sentence, opens_sentences};

const BULLETS: [char; 14] = ['-', '*', '+', '•', '·', '●', '▪', '◦', '‣', '–', '—', '✓', '✔', '・'];
/// In characters, as are the widths below. With a colon, twice as many.
const LONGEST_HEADING: usize = 70;
/// A text with a longer line was not wrapped as a whole.
const WIDEST_WRAPPING: usize = 120;
/// A shorter line that lacks a full stop is a heading or an item, unless the whole text is wrapped.
const SHORTEST_WRAPPED_LINE: usize = 40;
/// No sentence ends on one of these.
const DANGLING: [&str; 16] = [
    "not", "no", "to", "cannot", "without", "the", "a", "an", "of", "and", "or", "for", "in",
    "with", "is", "are",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It is set apart, or ends in a colon. Other headings can be told only by their words.
    Heading,
    Item,
    Paragraph,
}

#[derive(Debug, Clone, Copy)]
pub struct Block<'a> {
    /// Without its bullet or number.
    pub text: &'a str,
    pub kind: Kind,
}

pub fn tidy(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    let (mut is_apart, mut follows_heading, mut is_bullet_due) = (false, false, false);
    for line in unwrapped(text) {
        let marked = line.trim_start_matches('#');
        let is_title = marked.len() < line.len() && marked.starts_with(' ');
        let item = after_bullet(line.trim_start_matches('\\'));
        let body = if is_title { marked } else { item.unwrap_or(&line) }.trim();
        let unframed = without_frame(body);
        let words = without_marks(&unframed);
        if !words.contains(|c| !matches!(c, ' ' | '*' | '_' | '=' | '-' | '#' | '|' | ':')) {
            is_apart |= item.is_none();
            is_bullet_due |= item == Some("");
            continue;
        }
        let is_item = std::mem::take(&mut is_bullet_due) || item.is_some();
        let is_bold = body.starts_with("**") && body.trim_end_matches(':').ends_with("**");
        let is_heading = !is_item && (is_title || is_bold) && may_be_heading(&words);
        if !tidy.is_empty() {
            tidy += if is_heading || is_apart && !follows_heading { "\n\n" } else { "\n" };
        }
        tidy.extend([if is_item { "- " } else { "" }, words.trim()]);
        (is_apart, follows_heading) = (false, is_heading);
    }
    tidy
}

/// The blocks of a text that is [`tidy`]. A list that was run together gives its items.
pub fn blocks(tidy: &str) -> Vec<Block<'_>> {
    let lines: Vec<&str> = tidy.lines().collect();
    let mut blocks = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let item = after_marker(line).or_else(|| line.starts_with(is_pictogram).then_some(line));
        let pieces = run_together(item.unwrap_or(line), item.is_some());
        let is_set_apart = at > 0
            && lines[at - 1].is_empty()
            && lines.get(at + 1).is_some_and(|next| !next.is_empty());
        for (place, text) in pieces.iter().map(|piece| piece.trim()).enumerate() {
            let kind = match item {
                _ if text.ends_with(':') && may_be_heading(text) && item.is_none() => Kind::Heading,
                None if is_set_apart
                    && pieces.len() == 1
                    && may_be_heading(text)
                    && !text.contains(": ") =>
                {
                    Kind::Heading
                }
                None if place == 0 => Kind::Paragraph,
                _ => Kind::Item,
            };
            blocks.extend(text.contains(char::is_alphanumeric).then_some(Block { text, kind }));
        }
    }
    blocks
}

/// What follows the bullet or the number that opens `line`, if one does.
pub fn after_marker(line: &str) -> Option<&str> {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    match line.len() - numbered.len() {
        0 => after_bullet(line),
        1 | 2 => numbered.strip_prefix(". ").or(numbered.strip_prefix(") ")),
        _ => None,
    }
}

fn after_bullet(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(BULLETS)?;
    // Emphasis, a rule, a sign before a number, or the dash of a range on a line of its own.
    let is_a_mark =
        line.starts_with(['*', '+']) && !rest.is_empty() && !rest.starts_with(char::is_whitespace)
            || rest.starts_with(|c: char| {
                BULLETS.contains(&c) || line.starts_with('-') && c.is_ascii_digit()
            })
            || matches!(line, "–" | "—");
    (!is_a_mark).then(|| rest.trim_start())
}

fn is_pictogram(letter: char) -> bool {
    letter >= '\u{2190}' && !letter.is_alphanumeric()
}

fn may_be_heading(text: &str) -> bool {
    let longest = LONGEST_HEADING * (1 + usize::from(text.ends_with(':')));
    !text.ends_with(['.', ',', ';']) && text.chars().count() <= longest
}

/// The lines of `text`, trimmed, with each that was broken inside a sentence made whole.
fn unwrapped(text: &str) -> Vec<Cow<'_, str>> {
    let lines: Vec<&str> = text.lines().collect();
    let width = wrapping_width(&lines);
    let mut whole: Vec<Cow<str>> = Vec::with_capacity(lines.len());
    for (at, line) in lines.iter().enumerate() {
        match whole.last_mut() {
            Some(open) if continues(lines[at - 1], line, width) => {
                open.to_mut().extend([
                    if line.trim_start().starts_with([',', '.']) { "" } else { " " },
                    line.trim(),
                ]);
            }
            _ => whole.push(line.trim().into()),
        }
    }
    whole
}

/// The column at which the whole text was wrapped, if it was.
fn wrapping_width(lines: &[&str]) -> Option<usize> {
    let breakable = lines.iter().filter(|line| line.trim().contains(' '));
    let width = breakable
        .map(|line| line.trim_end().chars().count())
        .try_fold(0, |most, one| (one <= WIDEST_WRAPPING).then_some(one.max(most)))?;
    let is_broken = |pair: &&[&str]| {
        is_full(pair[0], pair[1], width)
            && bare(pair[1]).starts_with(char::is_lowercase)
            && after_marker(pair[1].trim()).is_none()
    };
    (lines.windows(2).filter(is_broken).count() >= 2).then_some(width)
}

/// The first word of `next` would not have fitted on `line`.
fn is_full(line: &str, next: &str, width: usize) -> bool {
    let word = next.split_whitespace().next().unwrap_or_default();
    line.trim_end().chars().count() + 1 + word.chars().count() > width
}

fn continues(line: &str, next: &str, width: Option<usize>) -> bool {
    let (before, after) = (bare(line), bare(next));
    let opens_a_block = after_marker(next.trim().trim_start_matches('\\')).is_some()
        || next.starts_with('#')
        || after.starts_with(is_pictogram);
    if before.is_empty()
        || after.is_empty()
        || opens_a_block
        || line.starts_with("# ")
        || line.starts_with("##")
    {
        return false;
    }
    let is_closed = before.ends_with(['.', '!', '?', '。']) && ends_sentence(before, after);
    let goes_on = after.starts_with(|c: char| c.is_lowercase() || c == ',')
        || after == "."
        || after.starts_with(". ");
    let dangles = DANGLING.contains(&before.rsplit([' ', '*']).next().unwrap_or_default());
    if let Some(width) = width.filter(|width| is_full(line, next, *width)) {
        // A line may be full by chance. What follows an indented item's end is not indented.
        let is_label = after.ends_with(':')
            && !goes_on
            && !dangles
            && after.chars().count() < width * 3 / 4
            && !after.contains(". ");
        return next.starts_with(' ') || !is_closed && !is_label;
    }
    // Converters from HTML break a line on either side of a word in bold.
    let is_inline = next.starts_with(' ')
        || line.ends_with([' ', '*'])
        || !after.starts_with(char::is_alphabetic);
    !before.ends_with(['.', '!', '?', ':', ';'])
        && (goes_on && (is_inline || dangles || before.len() >= SHORTEST_WRAPPED_LINE)
            || dangles
                && (is_inline && next.contains("**") || before.len() >= SHORTEST_WRAPPED_LINE))
}

fn bare(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || c == '*' || c == '_')
}

/// A table's row without its outer bars, or a task with a box in place of its brackets.
fn without_frame(line: &str) -> Cow<'_, str> {
    match line.split_at_checked(4) {
        Some(("[ ] ", task)) => format!("☐ {task}").into(),
        Some(("[x] " | "[X] ", task)) => format!("☑ {task}").into(),
        _ => line.strip_prefix('|').and_then(|row| row.strip_suffix('|')).unwrap_or(line).into(),
    }
}

/// One line without emphasis, escapes, struck words or invisible characters. A link keeps its address.
fn without_marks(line: &str) -> Cow<'_, str> {
    static UNSEEN: LazyLock<AhoCorasick> =
        LazyLock::new(|| finder(["\u{200b}", "\u{feff}", "\u{ad}"]));
    static MARKS: LazyLock<AhoCorasick> =
        LazyLock::new(|| finder(["*", "_", "\\", "`", "[", "~~"]));
    let line: Cow<str> =
        if UNSEEN.is_match(line) { UNSEEN.replace_all(line, &[""; 3]).into() } else { line.into() };
    if !MARKS.is_match(&*line) {
        return line;
    }
    // After a word, nothing can be taken for the start of a list, a quotation or a table.
    let source = format!("a {line}");
    let (mut words, mut address) = (String::with_capacity(source.len()), None);
    let mut struck_until = 0;
    // A single tilde means "about".
    let options =
        if line.contains("~~") { Options::ENABLE_STRIKETHROUGH } else { Options::empty() };
    for (event, span) in Parser::new_ext(&source, options).into_offset_iter() {
        match event {
            Event::Start(Tag::Strikethrough) => struck_until = span.end,
            _ if span.end <= struck_until => {}
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => words += &text,
            // "Entwickler*in oder Designer*in" and "2*3*4" stress nothing.
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
                if source[..span.start].ends_with(char::is_alphanumeric) =>
            {
                words.push('*')
            }
            Event::Start(Tag::Link { dest_url, .. }) => address = Some(dest_url),
            Event::End(TagEnd::Link) => {
                let unsaid = address
                    .take()
                    .filter(|to| !to.ends_with(words.rsplit(' ').next().unwrap_or_default()));
                words.extend(unsaid.map(|to| format!(" ({to})")));
            }
            _ => {}
        }
    }
    // Converters leave marks that close nothing.
    words[1..].replace("**", "").trim().to_owned().into()
}

/// The items of one line: at bullets within it, or where the breaks between them were lost.
fn run_together(line: &str, is_item: bool) -> Vec<&str> {
    static BREAKS: LazyLock<AhoCorasick> = LazyLock::new(|| finder([" - ", " * ", "•", "●", "▪"]));
    let seams = seams(line);
    if seams.is_empty() && !BREAKS.is_match(line) {
        return vec![line];
    }
    let dashes = line.matches(" - ").count() + line.matches(" * ").count();
    let has_list = dashes >= 2 && (is_item || line.len() > 25 * dashes) || line.contains(". - ");
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, letter) in line.char_indices() {
        let skipped = match letter {
            '•' | '●' | '▪' => letter.len_utf8(),
            '-' | '*' if has_list && parts_items(&line[start..at], &line[at + 1..]) => 1,
            'A'..='Z' if seams.binary_search(&at).is_ok() => 0,
            _ => continue,
        };
        pieces.push(&line[start..at]);
        start = at + skipped;
    }
    pieces.push(&line[start..]);
    pieces
}

fn parts_items(before: &str, after: &str) -> bool {
    let Some((before, after)) = before.strip_suffix(' ').zip(after.strip_prefix(' ')) else {
        return false;
    };
    let is_range = opens_with_amount(before.rsplit(' ')) && opens_with_amount(after.split(' '));
    !is_range && !after.starts_with(char::is_lowercase)
}

/// A figure, or a short unit such as `USD` and then one.
fn opens_with_amount<'a>(mut words: impl Iterator<Item = &'a str>) -> bool {
    let has_figure = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    let first = words.next().unwrap_or_default();
    let is_unit = first.len() <= 3 && !first.contains(char::is_lowercase);
    has_figure(first) || is_unit && words.next().is_some_and(has_figure)
}

/// Where one item's last word touches the next one's first, as in "a degreeWe offer". Names such
/// as JavaScript look alike, so it takes a word that opens sentences, or a line full of seams.
fn seams(line: &str) -> Vec<usize> {
    const NAME_ENDINGS: [&str; 14] = [
        "Script", "Hub", "Lab", "Point", "Flow", "Torch", "Ops", "Spot", "Suite", "Tech", "Books",
        "Chain", "Now", "In",
    ];
    let capitals = line.as_bytes().windows(3).enumerate().filter(|(_, three)| {
        three[2].is_ascii_uppercase() && three[..2].iter().all(u8::is_ascii_lowercase)
    });
    let seam = |(at, _)| {
        let (before, after) = line.split_at(at + 2);
        let last = before.rsplit(|c: char| !c.is_ascii_lowercase()).next()?;
        let first = after.split(|c: char| !c.is_alphabetic()).next()?;
        let is_plain =
            last.len() > 3 && !before[..before.len() - last.len()].ends_with(char::is_alphabetic);
        (!NAME_ENDINGS.contains(&first)).then_some((at + 2, is_plain, opens_sentences(first)))
    };
    let found: Vec<(usize, bool, bool)> = capitals.filter_map(seam).collect();
    let is_full_of_them = found.iter().filter(|(_, is_plain, _)| *is_plain).count() >= 2;
    found.into_iter().filter(|(_, _, opens)| *opens || is_full_of_them).map(|(at, ..)| at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(tidy: &str) -> Vec<&str> {
        blocks(tidy).iter().map(|block| block.text).collect()
    }

    #[test]
    fn marks_go_and_words_stay() {
        for (saved, tidied) in [
            ("Intro\n## **Perks**\n\n* 3\\+ *free* days", "Intro\n\nPerks\n- 3+ free days"),
            ("We sadly\n **cannot**\n help.", "We sadly cannot help."),
            ("**Pay: **high", "Pay: high"),
            ("~~Cake~~ Soup, ~5 a day or ~9", "Soup, ~5 a day or ~9"),
            ("- [ ] Cake\n- [x] Soup", "- ☐ Cake\n- ☑ Soup"),
            ("| Cake | No |\n|:--|---|\n| Soup | Yes |", "Cake | No\n\nSoup | Yes"),
            (
                "Koch*in oder Bäcker*in, List<String>, snake_case_name",
                "Koch*in oder Bäcker*in, List<String>, snake_case_name",
            ),
            ("See [our site](https://example.com).", "See our site (https://example.com)."),
            ("[Place]: Ghent\n---\n•\nSoup", "[Place]: Ghent\n\n- Soup"),
        ] {
            assert_eq!(tidy(saved), tidied);
            assert_eq!(tidy(tidied), tidied);
        }
    }

    #[test]
    fn a_wrapped_text_is_joined_even_before_a_capital() {
        let wrapped = "You must be allowed to live and work in\nCanada, since we cannot help anyone to\nget a permit, whatever their skills may\nbe.\nPerks\nSoup";
        assert_eq!(tidy(wrapped).lines().count(), 3);
        assert_eq!(tidy("Python\npandas\nSQL"), "Python\npandas\nSQL");
    }

    #[test]
    fn a_list_on_one_line_gives_its_items_and_keeps_its_ranges_and_names() {
        assert_eq!(
            texts("- Lunch - 3k EUR - 5k EUR - Bikes • Books"),
            ["Lunch", "3k EUR - 5k EUR", "Bikes", "Books"]
        );
        assert_eq!(
            texts("Three yearsSolid JavaScript skillsGood French"),
            ["Three years", "Solid JavaScript skills", "Good French"]
        );
        assert_eq!(texts("Berlin - Germany - Remote, at DeepHarbor").len(), 1);
    }
}
