//! The styled lines that every format is turned into, and the writer that builds them.

use std::mem::take;

use jobwire_text::{squeeze, words};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::dates;

/// The type size, in points, of text whose format states none.
pub const BODY_SIZE: f32 = 10.0;
/// Type smaller than this cannot be read on paper.
pub const SMALLEST_LEGIBLE_SIZE: f32 = 3.0;
/// From this size on, a change of weight is decoration, as between a first name and a surname.
pub const SMALLEST_DISPLAY_SIZE: f32 = 14.0;

/// A resume in the person's own words and order. Facts are read from it, and exports are set from it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub(crate) lines: Vec<Line>,
    #[serde(skip)]
    pub(crate) hidden: Vec<String>,
    /// The targets of hyperlinks, which the text may not spell out.
    pub(crate) links: Vec<String>,
    /// The person has changed its lines, so its file can no longer stand for it.
    pub is_edited: bool,
}

/// A heading, a bullet, a paragraph or a row of a table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub cells: Vec<Cell>,
    pub bullet: bool,
    /// Whether extra space lies above it.
    pub spaced: bool,
}

/// Text that a tab, a table or a wide gap sets apart, in the style of its first word.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub text: String,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Style {
    pub size: f32,
    pub bold: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { size: BODY_SIZE, bold: false }
    }
}

impl Document {
    pub fn text(&self) -> String {
        self.lines.iter().map(Line::text).collect::<Vec<_>>().join("\n")
    }

    /// The hidden passages that say something new: shadows and spill from the next page do not.
    pub(crate) fn hidden_passages(&self, visible: &str) -> Vec<String> {
        let visible = words(visible).concat();
        let is_new = |passage: &String| {
            let letters = words(passage).concat();
            letters.len() > 2 && !visible.contains(&letters)
        };
        self.hidden.iter().map(|passage| clean(passage)).filter(is_new).collect()
    }
}

impl Line {
    pub fn text(&self) -> String {
        let mut text = String::new();
        for cell in &self.cells {
            if !text.is_empty() {
                text.push_str(if text.ends_with(':') { " " } else { " | " });
            }
            text.push_str(&cell.text);
        }
        text
    }

    pub fn style(&self) -> Style {
        self.cells.first().map(|cell| cell.style).unwrap_or_default()
    }
}

/// Builds lines from formats in which text flows: DOCX, ODT and Markdown.
#[derive(Default)]
pub struct Writer {
    document: Document,
    line: Line,
    hidden: String,
    last_style: Style,
}

impl Writer {
    pub fn write(&mut self, text: &str, style: Style) {
        let may_part = self.last_style.bold && !self.line.bullet;
        let goes_on = |cell: &Cell, part: &str| {
            let has_gap = cell.text.ends_with(' ') || part.starts_with(' ');
            !(cell.text.trim().is_empty()
                || may_part && has_gap && parts_names(&cell.text, cell.style, part, style))
        };
        for (index, part) in text.split('\t').enumerate() {
            match self.line.cells.last_mut() {
                Some(cell) if index == 0 && goes_on(cell, part) => cell.text += part,
                _ => self.line.cells.push(Cell { text: part.to_owned(), style }),
            }
        }
        if !text.trim().is_empty() {
            self.last_style = style;
        }
    }

    pub fn hide(&mut self, text: &str) {
        self.hidden.push_str(text);
    }

    pub fn link(&mut self, target: &str) {
        self.document.links.push(target.to_owned());
    }

    pub fn mark_bullet(&mut self) {
        self.line.bullet = true;
    }

    pub fn mark_space(&mut self) {
        self.line.spaced = true;
    }

    /// Ends the line. An empty one becomes space above the next.
    pub fn end_line(&mut self) {
        if !self.hidden.is_empty() {
            self.document.hidden.push(take(&mut self.hidden));
        }
        let mut line = take(&mut self.line);
        let mut cells = Vec::new();
        for cell in &line.cells {
            for mut part in cell.text.split("   ") {
                if let Some(rest) = after_bullet(part).filter(|_| cells.is_empty()) {
                    (part, line.bullet) = (rest, true);
                }
                let text = clean(part);
                if text.contains(char::is_alphanumeric) {
                    cells.push(Cell { text, style: cell.style });
                }
            }
        }
        if cells.is_empty() {
            self.mark_space();
        } else {
            self.document.lines.push(Line { cells, ..line });
        }
    }

    /// Ends the line only if it has begun.
    pub fn flush(&mut self) {
        if !self.line.cells.is_empty() {
            self.end_line();
        }
    }

    /// Where the next line will go, to pass to [`Self::lines_since`].
    pub fn position(&self) -> usize {
        self.document.lines.len()
    }

    pub fn lines_since(&mut self, position: usize) -> Vec<Line> {
        self.flush();
        self.document.lines.split_off(position)
    }

    /// Adds a table row, given the lines of each of its columns. A row of data becomes one line,
    /// and dates beside an entry join its first line. Other columns are read one after another.
    pub fn table_row(&mut self, mut columns: Vec<Vec<Line>>) {
        columns.retain(|column| !column.is_empty());
        let is_data = columns.iter().all(|column| column.len() == 1);
        let is_margin = |column: &Vec<Line>| {
            column.len() <= 2 && column.iter().any(|line| dates::is_date(&line.text()))
        };
        if is_data || columns.iter().any(is_margin) {
            let mut first = Line { spaced: true, ..Line::default() };
            for column in &mut columns {
                let count = if is_margin(column) { column.len() } else { 1 };
                for line in column.drain(..count) {
                    first.bullet |= line.bullet;
                    first.cells.extend(line.cells);
                }
            }
            self.document.lines.extend((!first.cells.is_empty()).then_some(first));
        }
        self.document.lines.extend(columns.into_iter().flatten());
    }

    pub fn finish(mut self) -> Document {
        self.end_line();
        self.document
    }
}

/// Whether only the end of bold type parts two names, as in `**Tour Guide** Lisboa Walkers`.
pub fn parts_names(before: &str, style: Style, after: &str, next: Style) -> bool {
    let is_name =
        before.split_whitespace().count() > 1 && before.trim_end().ends_with(char::is_alphanumeric);
    style.bold
        && !next.bold
        && style.size < SMALLEST_DISPLAY_SIZE
        && is_name
        && after.trim_start().starts_with(char::is_uppercase)
}

/// The text after a list marker, if it starts with one.
pub fn after_bullet(text: &str) -> Option<&str> {
    let mut letters = text.trim_start().chars();
    let marker = letters.next()?;
    let rest = letters.as_str();
    let stands_alone = rest.chars().next().is_none_or(char::is_whitespace);
    let is_marker = match marker {
        '•' | '·' | '∙' | '‣' | '⁃' | '→' | '⇒' | '⋄' | '★' | '\u{25a0}'..='\u{25ff}' => {
            true
        }
        '✓' | '✔' | '✦' | '❖' | '\u{2794}'..='\u{27be}' => true,
        // Word's Symbol and Wingdings bullets.
        '\u{f0b7}' | '\u{f0a7}' | '\u{f0d8}' | '\u{f076}' | '\u{f0fc}' => true,
        '-' | '–' | '—' | '*' | '>' | '»' | '›' | '∗' | '°' => stands_alone,
        'o' => rest.starts_with('\t'),
        _ => false,
    };
    is_marker.then(|| rest.trim_start())
}

/// Text as it would be typed: no ligatures, icons, soft hyphens or runs of spaces.
pub fn clean(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    for letter in text.nfc() {
        match letter {
            '\u{fb00}'..='\u{fb06}' => cleaned.extend(letter.nfkc()),
            '\u{2010}' | '\u{2011}' if cleaned.ends_with('-') => {}
            '\u{2010}' | '\u{2011}' => cleaned.push('-'),
            '⋅' | '∙' | '‧' | '⋄' | '⦁' | '⬥' | '⬦' | '⟡' => cleaned.push('·'),
            '\u{ad}' | '\u{200b}' | '\u{200d}' | '\u{200e}' | '\u{200f}' | '\u{2060}'
            | '\u{feff}' => {}
            '\u{e000}'..='\u{f8ff}' | '\u{fffd}' | '\u{fe0f}' => cleaned.push(' '),
            '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}' | '\u{e0000}'.. => {
                cleaned.push(' ')
            }
            control if control.is_control() => cleaned.push(' '),
            other => cleaned.push(other),
        }
    }
    squeeze(&cleaned)
}
