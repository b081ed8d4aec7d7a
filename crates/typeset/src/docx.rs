//! Writes a sheet as a DOCX with real styles and lists, so that it is easy to edit.

use std::io::Cursor;

use docx_rs::{
    AbstractNumbering, AlignmentType, Docx, Hyperlink, HyperlinkType, IndentLevel, Level, LevelJc,
    LevelText, LineSpacing, NumberFormat, Numbering, NumberingId, PageMargin, Paragraph,
    ParagraphBorder, ParagraphBorderPosition, ParagraphBorders, Run, RunFonts, SpecialIndentType,
    Start, StyleType, Tab, TabValueType,
};

use super::{
    BULLET_INDENT, Block, Format, MUTED, Piece, RULE, SEPARATOR, Sheet, Style, TypesetError,
};

/// Word has it everywhere, and other programs have its twin. It runs smaller than the PDF's font.
const FONT: &str = "Calibri";
const ENLARGEMENT: f32 = 0.5;
/// The library keeps the first list for itself.
const BULLETS: usize = 2;

pub fn write(sheet: &Sheet, format: Format) -> Result<Vec<u8>, TypesetError> {
    let ((width, height), margin) = (format.size, twips(format.margin()));
    let mut docx = Docx::new()
        .page_size(twips(width) as u32, twips(height) as u32)
        .page_margin(PageMargin::new().top(margin).bottom(margin).left(margin).right(margin))
        .default_fonts(RunFonts::new().ascii(FONT).hi_ansi(FONT).cs(FONT))
        .add_abstract_numbering(bullets())
        .add_numbering(Numbering::new(BULLETS, BULLETS));
    let mut declared = Vec::new();
    for block in &sheet.blocks {
        if !declared.contains(&block.style) {
            declared.push(block.style);
            docx = docx.add_style(declaration(block.style, format));
        }
        docx = docx.add_paragraph(paragraph(block, format));
    }
    let mut file = Cursor::new(Vec::new());
    docx.build().pack(&mut file).map_err(|error| TypesetError::Unwritable(error.to_string()))?;
    Ok(file.into_inner())
}

fn bullets() -> AbstractNumbering {
    let (format, mark) = (NumberFormat::new("bullet"), LevelText::new("•"));
    let indent = twips(BULLET_INDENT);
    let level = Level::new(0, Start::new(1), format, mark, LevelJc::new("left"));
    let level = level.indent(Some(indent), Some(SpecialIndentType::Hanging(indent)), None, None);
    AbstractNumbering::new(BULLETS).add_level(level)
}

/// Word's own name, where it has one.
fn name(style: Style) -> &'static str {
    match style {
        Style::Name => "Title",
        Style::Headline => "Subtitle",
        Style::Contact => "Contact",
        Style::Heading => "Heading 1",
        Style::Entry => "Entry",
        Style::Detail => "Entry Detail",
        Style::Body => "Body Text",
        Style::Bullet => "List Bullet",
        Style::LetterDate => "Date",
        Style::LetterParagraph => "Letter Paragraph",
        Style::LetterLine => "Letter Line",
    }
}

fn id(style: Style) -> String {
    name(style).replace(' ', "")
}

fn declaration(style: Style, format: Format) -> docx_rs::Style {
    let look = style.look(format);
    let mut declared = docx_rs::Style::new(id(style), StyleType::Paragraph)
        .name(name(style))
        .based_on("Normal")
        .size(half_points(look.size))
        .color(hex::encode(look.colour))
        .line_spacing(LineSpacing::new().before(twips(look.space_above) as u32).after(0));
    if style == Style::Heading {
        let rule = ParagraphBorder::new(ParagraphBorderPosition::Bottom).size(4).space(1);
        let borders = ParagraphBorders::with_empty().set(rule.color(hex::encode(RULE)));
        declared.paragraph_property =
            declared.paragraph_property.set_borders(borders).outline_lvl(0);
    }
    if look.is_centred {
        declared = declared.align(AlignmentType::Center);
    }
    if look.is_bold { declared.bold() } else { declared }
}

fn paragraph(block: &Block, format: Format) -> Paragraph {
    let width = format.size.0 - 2.0 * format.margin();
    let mut paragraph = Paragraph::new().style(&id(block.style)).keep_next(block.style.leads());
    if block.style == Style::Bullet {
        paragraph = paragraph.numbering(NumberingId::new(BULLETS), IndentLevel::new(0));
    }
    for (at, piece) in block.pieces.iter().enumerate() {
        if at > 0 {
            paragraph = paragraph.add_run(Run::new().add_text(SEPARATOR));
        }
        paragraph = with_piece(paragraph, piece, Run::new());
    }
    let Some(aside) = &block.aside else { return paragraph };
    let stop = Tab::new().val(TabValueType::Right).pos(twips(width) as usize);
    let size = half_points(Style::Detail.look(format).size);
    let light = Run::new().disable_bold().size(size).color(hex::encode(MUTED));
    with_piece(paragraph.add_tab(stop).add_run(Run::new().add_tab()), aside, light)
}

fn with_piece(paragraph: Paragraph, piece: &Piece, run: Run) -> Paragraph {
    let run = run.add_text(&piece.text);
    match &piece.link {
        Some(link) => {
            paragraph.add_hyperlink(Hyperlink::new(link, HyperlinkType::External).add_run(run))
        }
        None => paragraph.add_run(run),
    }
}

fn twips(points: f32) -> i32 {
    (points * 20.0).round() as i32
}

fn half_points(size: f32) -> usize {
    ((size + ENLARGEMENT) * 2.0) as usize
}
