//! Sets a resume or a letter as a PDF or a DOCX. Pure.
//!
//! Both formats draw one [`Sheet`]: a single column of real text, which an employer's parser reads
//! in the same order as a person does.
//!
//! It touches no database, network or clock, and changes no word.

mod docx;
mod flow;
mod json;
mod pdf;
mod sheets;
#[cfg(test)]
mod tests;

use jobwire_protocol::{Paper, ResumeStyle};
use jobwire_text::squeeze;
use unicode_normalization::UnicodeNormalization;

pub use self::json::json_resume;
pub use self::sheets::{letter, resume};

/// In points, as all lengths are.
const BULLET_INDENT: f32 = 13.0;
const LINE_HEIGHT: f32 = 1.3;
const SEPARATOR: &str = "  ·  ";

type Colour = [u8; 3];
const INK: Colour = [0x1a, 0x1c, 0x22];
const MUTED: Colour = [0x4c, 0x51, 0x5c];
const NAVY: Colour = [0x1f, 0x3a, 0x68];
const RULE: Colour = [0xb9, 0xc0, 0xcc];

pub struct Sheet {
    title: String,
    author: String,
    blocks: Vec<Block>,
}

/// How a sheet is to look.
#[derive(Clone, Copy)]
pub struct Design {
    pub style: ResumeStyle,
    pub paper: Paper,
    /// Type and margins shrink to fit one page, as far as they can and stay readable.
    pub is_one_page: bool,
}

/// A design at one size.
#[derive(Clone, Copy)]
struct Format {
    style: ResumeStyle,
    size: (f32, f32),
    scale: f32,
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
    is_centred: bool,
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
    pub fn pdf(&self, design: Design) -> Result<Vec<u8>, TypesetError> {
        pdf::write(self, flow::best_format(self, design))
    }

    pub fn docx(&self, design: Design) -> Result<Vec<u8>, TypesetError> {
        docx::write(self, flow::best_format(self, design))
    }

    /// As a PDF.
    pub fn page_count(&self, design: Design) -> usize {
        flow::pages(self, flow::best_format(self, design)).len()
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

impl Format {
    fn margin(self) -> f32 {
        // White space gives way sooner than type does.
        let usual = if self.style == ResumeStyle::Compact { 44.0 } else { 54.0 };
        usual * self.scale.powi(2)
    }
}

impl Style {
    fn look(self, format: Format) -> Look {
        let (accent, type_size, spacing) = match format.style {
            ResumeStyle::Modern => (NAVY, 1.0, 1.0),
            ResumeStyle::Classic => (INK, 1.0, 1.0),
            ResumeStyle::Compact => (INK, 0.95, 0.6),
        };
        let (size, is_bold, colour, space_above) = match self {
            Self::Name => (22.0, true, accent, 0.0),
            Self::Headline => (11.5, false, INK, 0.0),
            Self::Contact => (9.5, false, MUTED, 3.0),
            Self::Heading => (12.0, true, accent, 13.0),
            Self::Entry => (10.5, true, INK, 7.0),
            Self::Detail => (10.0, false, INK, 0.0),
            Self::Body => (10.0, false, INK, 4.0),
            Self::Bullet => (10.0, false, INK, 2.0),
            Self::LetterDate => (11.0, false, INK, 34.0),
            Self::LetterParagraph => (11.0, false, INK, 12.0),
            Self::LetterLine => (11.0, false, INK, 2.0),
        };
        let is_letterhead = matches!(self, Self::Name | Self::Headline | Self::Contact);
        Look {
            size: size * type_size * format.scale,
            is_bold,
            colour,
            space_above: space_above * spacing * format.scale.powi(4),
            is_centred: is_letterhead && format.style == ResumeStyle::Classic,
        }
    }

    /// It may not be the last on a page.
    fn leads(self) -> bool {
        matches!(self, Self::Heading | Self::Entry | Self::Detail)
    }
}
