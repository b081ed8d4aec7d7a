//! Breaks a sheet into lines and pages, by the widths of the PDF's font.

use std::mem::take;
use std::sync::LazyLock;

use rustybuzz::{Face, UnicodeBuffer};
use unicode_segmentation::UnicodeSegmentation;

use super::{
    BULLET_INDENT, Block, Colour, LINE_HEIGHT, MARGIN, MUTED, Piece, SEPARATOR, Sheet, Style,
};

/// Regular, then bold.
pub const FONTS: [&[u8]; 2] =
    [include_bytes!("fonts/regular.ttf"), include_bytes!("fonts/bold.ttf")];
/// Type shrinks by these steps, if that saves a page.
const SCALES: [f32; 3] = [1.0, 0.96, 0.92];
const ASIDE_GAP: f32 = 24.0;
/// A block of no more lines stays on one page.
const SHORT_BLOCK: usize = 5;

static FACES: LazyLock<[Face; 2]> =
    LazyLock::new(|| FONTS.map(|font| Face::from_slice(font, 0).expect("the font is sound")));

#[derive(Clone, Copy)]
pub struct Pen {
    pub size: f32,
    pub is_bold: bool,
    pub colour: Colour,
}

pub struct Run {
    pub piece: Piece,
    pub pen: Pen,
    pub x: f32,
}

pub struct Line {
    pub runs: Vec<Run>,
    pub baseline: f32,
    pub is_underlined: bool,
    space_above: f32,
    height: f32,
    keeps_with_next: bool,
}

impl Pen {
    pub fn width(self, text: &str) -> f32 {
        let face = &FACES[usize::from(self.is_bold)];
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        let shaped = rustybuzz::shape(face, &[], buffer);
        let units: i32 = shaped.glyph_positions().iter().map(|glyph| glyph.x_advance).sum();
        units as f32 * self.size / face.units_per_em() as f32
    }

    /// Only a word that is wider than a whole line is cut.
    fn wrap(self, text: &str, room: f32) -> Vec<String> {
        let (mut lines, mut line, mut used) = (Vec::new(), String::new(), 0.0);
        for word in text.split_inclusive(' ') {
            let is_long = self.width(word.trim_end()) > room;
            for part in if is_long { word.graphemes(true).collect() } else { vec![word] } {
                if used + self.width(part.trim_end()) > room && !line.is_empty() {
                    lines.push(take(&mut line).trim_end().to_owned());
                    used = 0.0;
                }
                line.push_str(part);
                used += self.width(part);
            }
        }
        lines.push(line);
        lines
    }
}

pub fn is_covered(letter: char) -> bool {
    FACES[0].glyph_index(letter).is_some()
}

pub fn pages(sheet: &Sheet, (width, height): (f32, f32)) -> Vec<Vec<Line>> {
    let at = |scale: f32| {
        let lines = sheet.blocks.iter().flat_map(|block| lines(block, scale, width - MARGIN));
        paginate(lines.collect(), height - MARGIN)
    };
    let mut best = at(SCALES[0]);
    for scale in &SCALES[1..] {
        if (2..=3).contains(&best.len()) {
            best = std::cmp::min_by_key(best, at(*scale), Vec::len);
        }
    }
    best
}

fn lines(block: &Block, scale: f32, right: f32) -> Vec<Line> {
    let look = block.style.look();
    let pen = Pen { size: look.size * scale, is_bold: look.is_bold, colour: look.colour };
    let left = MARGIN + if block.style == Style::Bullet { BULLET_INDENT } else { 0.0 };
    let plain = |text: &str, x| Run { piece: Piece { text: text.to_owned(), link: None }, pen, x };
    let light = Pen { size: Style::Detail.look().size * scale, is_bold: false, colour: MUTED };
    let aside = block.aside.clone().map(|piece| Run {
        x: right - light.width(&piece.text),
        pen: light,
        piece,
    });
    // An aside that would crowd the text follows it instead.
    let (aside, crowded): (Vec<_>, Vec<_>) = aside.into_iter().partition(|run| run.x > right / 2.0);
    let edge = aside.first().map_or(right, |run| run.x - ASIDE_GAP);

    let (mut rows, mut row, mut x) = (Vec::new(), Vec::new(), left);
    row.extend((block.style == Style::Bullet).then(|| plain("•", MARGIN + 2.0)));
    for piece in block.pieces.iter().chain(crowded.iter().map(|run| &run.piece)) {
        for (at, text) in pen.wrap(&piece.text, edge - left).into_iter().enumerate() {
            let (gap, width) = (pen.width(SEPARATOR), pen.width(&text));
            if at > 0 || x > left && x + gap + width > edge {
                rows.push(take(&mut row));
                x = left;
            } else if x > left {
                row.push(plain(SEPARATOR, x));
                x += gap;
            }
            row.push(Run { piece: Piece { text, link: piece.link.clone() }, pen, x });
            x += width;
        }
    }
    rows.push(row);
    rows[0].extend(aside);

    let last = rows.len() - 1;
    let line = |(at, runs)| Line {
        runs,
        baseline: 0.0,
        is_underlined: block.style == Style::Heading && at == last,
        // White space gives way sooner than type does.
        space_above: if at == 0 { look.space_above * scale.powi(4) } else { 0.0 },
        height: pen.size * LINE_HEIGHT,
        keeps_with_next: block.style.leads() || at < last && (last < SHORT_BLOCK || at == 0),
    };
    rows.into_iter().enumerate().map(line).collect()
}

fn paginate(mut lines: Vec<Line>, bottom: f32) -> Vec<Vec<Line>> {
    let mut pages = Vec::new();
    while !lines.is_empty() {
        let mut y = MARGIN - lines[0].space_above;
        let overflows = |line: &mut Line| {
            y += line.space_above + line.height;
            line.baseline = y - line.height / 4.0;
            y += if line.is_underlined { line.height / 6.0 } else { 0.0 };
            y > bottom
        };
        let end = lines.iter_mut().position(overflows).map_or(lines.len(), |end| {
            let free = lines[..end].iter().rposition(|line| !line.keeps_with_next);
            // A long run of headings has to be parted somewhere.
            free.filter(|free| end - free <= 2 * SHORT_BLOCK).map_or(end, |free| free + 1)
        });
        pages.push(lines.drain(..end).collect());
    }
    pages
}
