//! Sets a resume or a letter as a PDF or a DOCX. Pure.
//!
//! Both formats draw one [`Sheet`]: a single column of real text, which an employer's parser reads
//! in the same order as a person does.
//!
//! It touches no database, network or clock, and changes no word.

mod docx;
mod flow;
mod pdf;
mod sheets;
#[cfg(test)]
mod tests;

use jobwire_protocol::{DocumentFormat, Paper};
use jobwire_text::squeeze;
use unicode_normalization::UnicodeNormalization;

pub use self::sheets::{letter, resume};

/// In points, as all lengths are.
const MARGIN: f32 = 54.0;
const BULLET_INDENT: f32 = 13.0;
const LINE_HEIGHT: f32 = 1.3;
const SEPARATOR: &str = "  ·  ";

type Colour = [u8; 3];
const INK: Colour = [0x1a, 0x1c, 0x22];
const MUTED: Colour = [0x4c, 0x51, 0x5c];
const ACCENT: Colour = [0x1f, 0x3a, 0x68];
const RULE: Colour = [0xb9, 0xc0, 0xcc];

pub struct Sheet {
    title: String,
    author: String,
    blocks: Vec<Block>,
}

struct Block {
    style: Style,
    /// Set side by side, with [`SEPARATOR`] between them.
    pieces: Vec<Piece>,
    /// Set against the right margin of the first line.
    aside: Option<Piece>,
}

#[derive(Clone)]
struct Piece {
    text: String,
    link: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Style {
    Name,
    Headline,
    Contact,
    Heading,
    Entry,
    Detail,
    Body,
    Bullet,
    LetterDate,
    LetterParagraph,
    LetterLine,
}

struct Look {
    size: f32,
    is_bold: bool,
    colour: Colour,
    space_above: f32,
}

#[derive(Debug, thiserror::Error)]
pub enum TypesetError {
    #[error(
        "The PDF's font covers Latin, Greek and Cyrillic, and cannot show \"{0}\". Export a DOCX, \
         which can."
    )]
    Uncovered(String),
    #[error("the file could not be written: {0}")]
    Unwritable(String),
}

impl Sheet {
    pub fn set(&self, format: DocumentFormat, paper: Paper) -> Result<Vec<u8>, TypesetError> {
        let size = match paper {
            Paper::A4 => (595.3, 841.9),
            Paper::UsLetter => (612.0, 792.0),
        };
        match format {
            DocumentFormat::Pdf => pdf::write(self, size),
            DocumentFormat::Docx => docx::write(self, size),
        }
    }

    /// As plain text.
    pub fn text(&self) -> String {
        let line = |block: &Block| {
            let pieces: Vec<&str> =
                block.pieces.iter().chain(&block.aside).map(|it| &*it.text).collect();
            let lead = match block.style {
                Style::Heading => "\n",
                Style::Bullet => "• ",
                _ => "",
            };
            format!("{lead}{}", pieces.join(" · "))
        };
        self.blocks.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

impl Piece {
    fn new(text: &str) -> Self {
        let is_unseen =
            |c: &char| matches!(c, '\u{ad}' | '\u{200b}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        let text: String = text.nfc().filter(|c| !is_unseen(c)).collect();
        Self { text: squeeze(&text.replace(char::is_control, " ")), link: None }
    }
}

impl Style {
    fn look(self) -> Look {
        let (size, is_bold, colour, space_above) = match self {
            Self::Name => (22.0, true, ACCENT, 0.0),
            Self::Headline => (11.5, false, INK, 0.0),
            Self::Contact => (9.5, false, MUTED, 3.0),
            Self::Heading => (12.0, true, ACCENT, 13.0),
            Self::Entry => (10.5, true, INK, 7.0),
            Self::Detail => (10.0, false, INK, 0.0),
            Self::Body => (10.0, false, INK, 4.0),
            Self::Bullet => (10.0, false, INK, 2.0),
            Self::LetterDate => (11.0, false, INK, 34.0),
            Self::LetterParagraph => (11.0, false, INK, 12.0),
            Self::LetterLine => (11.0, false, INK, 2.0),
        };
        Look { size, is_bold, colour, space_above }
    }

    /// It may not be the last on a page.
    fn leads(self) -> bool {
        matches!(self, Self::Heading | Self::Entry | Self::Detail)
    }
}
