//! Breaks a sheet into lines and pages, by the widths of the PDF's font.

use std::mem::take;
use std::sync::LazyLock;

use jobwire_protocol::Paper;
use rustybuzz::{Face, UnicodeBuffer};
use unicode_segmentation::UnicodeSegmentation;

use super::{
    BULLET_INDENT, Block, Colour, Design, Format, LINE_HEIGHT, MUTED, Piece, SEPARATOR, Sheet,
    Style,
};

/// Regular, then bold.
pub const FONTS: [&[u8]; 2] =
    [include_bytes!("fonts/regular.ttf"), include_bytes!("fonts/bold.ttf")];
/// Type shrinks by these steps, if that saves a page.
const SCALES: [f32; 3] = [1.0, 0.96, 0.92];
/// And by these too, where one page is asked for and they give it.
const TIGHT_SCALES: [f32; 2] = [0.89, 0.86];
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

pub fn best_format(sheet: &Sheet, design: Design) -> Format {
    let size = match design.paper {
        Paper::A4 => (595.3, 841.9),
        Paper::UsLetter => (612.0, 792.0),
    };
    let at = |scale| {
        let format = Format { style: design.style, size, scale };
        (format, pages(sheet, format).len())
    };
    let mut best = at(SCALES[0]);
    for scale in &SCALES[1..] {
        if (2..=3).contains(&best.1) {
            best = std::cmp::min_by_key(best, at(*scale), |(_, pages)| *pages);
        }
    }
    let tight = TIGHT_SCALES.into_iter().filter(|_| design.is_one_page && best.1 == 2);
    tight.map(at).find(|(_, pages)| *pages == 1).unwrap_or(best).0
}

pub fn pages(sheet: &Sheet, format: Format) -> Vec<Vec<Line>> {
    let lines = sheet.blocks.iter().flat_map(|block| lines(block, format));
    paginate(lines.collect(), format.margin(), format.size.1 - format.margin())
}

fn lines(block: &Block, format: Format) -> Vec<Line> {
    let (look, margin) = (block.style.look(format), format.margin());
    let pen = Pen { size: look.size, is_bold: look.is_bold, colour: look.colour };
    let left = margin + if block.style == Style::Bullet { BULLET_INDENT } else { 0.0 };
    let right = format.size.0 - margin;
    let plain = |text: &str, x| Run { piece: Piece { text: text.to_owned(), link: None }, pen, x };
    let light = Pen { size: Style::Detail.look(format).size, is_bold: false, colour: MUTED };
    let aside = block.aside.clone().map(|piece| Run {
        x: right - light.width(&piece.text),
        pen: light,
        piece,
    });
    // An aside that would crowd the text follows it instead.
    let (aside, crowded): (Vec<_>, Vec<_>) = aside.into_iter().partition(|run| run.x > right / 2.0);
    let edge = aside.first().map_or(right, |run| run.x - ASIDE_GAP);

    let (mut rows, mut row, mut x) = (Vec::new(), Vec::new(), left);
    row.extend((block.style == Style::Bullet).then(|| plain("•", margin + 2.0)));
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
    for row in rows.iter_mut().filter(|_| look.is_centred) {
        let end = row.last().map_or(right, |run| run.x + pen.width(&run.piece.text));
        row.iter_mut().for_each(|run| run.x += (right - end) / 2.0);
    }
    rows[0].extend(aside);

    let last = rows.len() - 1;
    let line = |(at, runs)| Line {
        runs,
        baseline: 0.0,
        is_underlined: block.style == Style::Heading && at == last,
        space_above: if at == 0 { look.space_above } else { 0.0 },
        height: pen.size * LINE_HEIGHT,
        keeps_with_next: block.style.leads() || at < last && (last < SHORT_BLOCK || at == 0),
    };
    rows.into_iter().enumerate().map(line).collect()
}

fn paginate(mut lines: Vec<Line>, top: f32, bottom: f32) -> Vec<Vec<Line>> {
    let mut pages = Vec::new();
    while !lines.is_empty() {
        let mut y = top - lines[0].space_above;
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
