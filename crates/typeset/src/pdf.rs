//! Draws a sheet's pages as a PDF, with its font embedded.

use krilla::action::{Action, LinkAction};
use krilla::annotation::{Annotation, LinkAnnotation, Target};
use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Rect};
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla::paint::Fill;
use krilla::surface::Surface;
use krilla::text::{Font, TextDirection};

use super::flow::{self, FONTS, Line, Run};
use super::{Colour, Format, RULE, Sheet, TypesetError};

const MOST_QUOTED: usize = 8;

pub fn write(sheet: &Sheet, format: Format) -> Result<Vec<u8>, TypesetError> {
    let text = sheet.text();
    let uncovered = text.chars().filter(|letter| *letter != '\n' && !flow::is_covered(*letter));
    let uncovered: String = uncovered.take(MOST_QUOTED).collect();
    if !uncovered.is_empty() {
        return Err(TypesetError::Uncovered(uncovered));
    }
    let fonts = FONTS.map(|font| Font::new(font.into(), 0).expect("the font is sound"));
    let paper = PageSettings::from_wh(format.size.0, format.size.1).expect("paper has an area");
    let mut document = krilla::Document::new();
    document.set_metadata(
        Metadata::new().title(sheet.title.clone()).authors(vec![sheet.author.clone()]),
    );
    for lines in flow::pages(sheet, format) {
        let mut page = document.start_page_with(paper.clone());
        let mut surface = page.surface();
        lines.iter().for_each(|line| draw(&mut surface, line, &fonts, format));
        surface.finish();
        for line in &lines {
            let links = line.runs.iter().filter_map(|run| link(run, line.baseline));
            links.for_each(|link| page.add_annotation(link));
        }
    }
    document.finish().map_err(|error| TypesetError::Unwritable(format!("{error:?}")))
}

fn draw(surface: &mut Surface, line: &Line, fonts: &[Font; 2], format: Format) {
    let (margin, width) = (format.margin(), format.size.0);
    for Run { piece, pen, x } in &line.runs {
        let (start, font) =
            (Point::from_xy(*x, line.baseline), fonts[usize::from(pen.is_bold)].clone());
        surface.set_fill(fill(pen.colour));
        surface.draw_text(start, font, pen.size, &piece.text, false, TextDirection::LeftToRight);
    }
    if line.is_underlined
        && let Some(rule) = Rect::from_xywh(margin, line.baseline + 4.0, width - 2.0 * margin, 0.6)
    {
        let mut path = PathBuilder::new();
        path.push_rect(rule);
        surface.set_fill(fill(RULE));
        path.finish().iter().for_each(|path| surface.draw_path(path));
    }
}

fn fill([red, green, blue]: Colour) -> Option<Fill> {
    Some(Fill { paint: rgb::Color::new(red, green, blue).into(), ..Fill::default() })
}

fn link(Run { piece, pen, x }: &Run, baseline: f32) -> Option<Annotation> {
    let target = Target::Action(Action::Link(LinkAction::new(piece.link.clone()?)));
    let area = Rect::from_xywh(*x, baseline - pen.size, pen.width(&piece.text), pen.size * 1.25)?;
    Some(Annotation::new_link(LinkAnnotation::new(area, target), None))
}
