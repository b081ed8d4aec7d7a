//! PDF: the text that a reader would see, with its positions, put into reading order.

mod columns;
mod geometry;
mod markers;
mod visibility;

use std::collections::BTreeMap;
use std::panic::catch_unwind;
use std::sync::LazyLock;

use jobwire_text::{fold, pattern};
use lopdf::{DecompressError, LoadOptions, Object};
use pdf_inspector::extractor::{
    ItemType, PositionFrame, PositionOptions, extract_text_with_positions_mem_with_options,
};
use pdf_inspector::{PdfError, TextItem};
use regex::Regex;

use self::visibility::Survey;
use super::rows::{self, Span};
use crate::document::{Document, Style, after_bullet};
use crate::{MAX_CHARACTERS, MAX_PAGES, MAX_UNPACKED_BYTES, ReadError};

/// A scan may carry a little real text, such as the scanner's stamp or a page number.
const MOST_LETTERS_ON_A_SCAN: usize = 40;
/// Fonts whose letters are pictures.
const ICON_FONTS: [&str; 5] = ["awesome", "marvosym", "icon", "phosphor", "academicons"];
/// Their letters are signs, but their other marks are what they seem.
const SIGN_FONTS: [&str; 4] = ["msam", "lasy", "cmsy", "symbol"];
const BULLET_FONTS: [&str; 3] = ["wingdings", "dingbats", "webdings"];

/// What TeX gives a screen reader in place of an icon or a link.
static ICON_NAMES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\\fa[A-Z]\w*(?: ?\*?\[\w+\])? ?:?|\b(?:mailto|tel):\b"));

pub fn read(bytes: &[u8]) -> Result<Document, ReadError> {
    catch_unwind(|| read_pages(bytes)).unwrap_or(Err(ReadError::Corrupt))
}

fn read_pages(bytes: &[u8]) -> Result<Document, ReadError> {
    let file = load(bytes)?;
    let survey = Survey::of(&file)?;
    let mut document = Document::default();
    let items = if survey.found_hidden_text() {
        let hidden = pages(extract(&survey.hidden_copy(&file)?)?, false);
        let hidden = hidden.into_values().flat_map(rows::rows);
        document.hidden = hidden.map(|row| row.text()).collect();
        extract(&survey.visible_copy(&file)?)?
    } else {
        extract(bytes)?
    };
    for item in &items {
        if let ItemType::Link(target) = &item.item_type {
            document.links.push(target.clone());
        }
    }
    let mut pages = pages(items, is_printed_by_chromium(&file));
    let letters: usize = pages.values().flatten().map(|span| span.text.chars().count()).sum();
    if letters > MAX_CHARACTERS {
        return Err(ReadError::TooLong);
    }
    if letters <= MOST_LETTERS_ON_A_SCAN && survey.found_artwork() {
        return Err(ReadError::Scanned);
    }
    for (number, dots) in (1..).zip(&survey.dots) {
        pages.entry(number).and_modify(|spans| markers::restore(spans, dots));
    }
    document.lines = columns::reading_order(pages.into_values().collect());
    Ok(document)
}

/// It marks each run of text apart, so that rows with one mark have wrapped. A word processor gives
/// one mark to rows that the writer broke, too.
fn is_printed_by_chromium(file: &lopdf::Document) -> bool {
    let info = file.trailer.get_deref(b"Info", file).and_then(Object::as_dict);
    let producer = info.and_then(|info| info.get(b"Producer")).and_then(Object::as_str);
    producer.is_ok_and(|name| name.starts_with(b"Skia/PDF") && !name.ends_with(b"Renderer"))
}

fn load(bytes: &[u8]) -> Result<lopdf::Document, ReadError> {
    let options =
        LoadOptions { max_decompressed_size: Some(MAX_UNPACKED_BYTES), ..LoadOptions::default() };
    let file = lopdf::Document::load_mem_with_options(bytes, options).map_err(refusal)?;
    // Loading removes this entry from a file that opens without a password.
    if file.trailer.has(b"Encrypt") {
        return Err(ReadError::Encrypted);
    }
    match file.get_pages().len() {
        0 => return Err(ReadError::Corrupt),
        1..=MAX_PAGES => {}
        _ => return Err(ReadError::TooLong),
    }
    // The extractor unpacks everything except pictures, so measure that first.
    let mut allowance = MAX_UNPACKED_BYTES;
    for stream in file.objects.values().filter_map(|object| object.as_stream().ok()) {
        if !stream.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Image")
        {
            match stream.get_plain_content_with_limit(allowance).map_err(refusal) {
                Ok(content) => allowance = allowance.saturating_sub(content.len()),
                Err(ReadError::ZipBomb) => return Err(ReadError::ZipBomb),
                Err(_) => {}
            }
        }
    }
    Ok(file)
}

fn refusal(error: lopdf::Error) -> ReadError {
    match error {
        lopdf::Error::Decompress(DecompressError::MemoryLimitExceeded { .. }) => ReadError::ZipBomb,
        other => extraction_refusal(other.into()),
    }
}

fn extraction_refusal(error: PdfError) -> ReadError {
    if matches!(error, PdfError::Encrypted) { ReadError::Encrypted } else { ReadError::Corrupt }
}

fn extract(bytes: &[u8]) -> Result<Vec<TextItem>, ReadError> {
    let options = PositionOptions::new().frame(PositionFrame::Display).bold_from_weight(true);
    extract_text_with_positions_mem_with_options(bytes, None, options).map_err(extraction_refusal)
}

fn pages(items: Vec<TextItem>, marks_runs: bool) -> BTreeMap<u32, Vec<Span>> {
    let mut pages: BTreeMap<u32, Vec<Span>> = BTreeMap::new();
    for mut item in items {
        item.mcid.take_if(|_| !marks_runs);
        pages.entry(item.page).or_default().extend(span(item));
    }
    pages
}

/// The item as a span, unless it is a picture, an icon or a slanted watermark.
fn span(item: TextItem) -> Option<Span> {
    let is_text = matches!(item.item_type, ItemType::Text | ItemType::FormField);
    let is_upright = !(10.0..350.0).contains(&item.rotation);
    let font = fold(&item.font);
    let is_in = |fonts: &[&str]| fonts.iter().any(|name| font.contains(name));
    let mut text = without_overprint(without_tracking(&ICON_NAMES.replace_all(&item.text, "")));
    // A merged item has the font of its first letter, so only that letter can be the picture.
    let (first, rest) = item.text.trim_start().split_once(' ').unwrap_or((item.text.trim(), ""));
    if first.chars().count() == 1 {
        let is_a_sign =
            is_in(&SIGN_FONTS) && first.starts_with(|it: char| it.is_ascii_alphabetic());
        if is_in(&BULLET_FONTS) || is_a_sign || first == "{" {
            text = format!("• {rest}");
        } else if is_in(&ICON_FONTS) || item.legacy_symbol_rewrite && first != "•" {
            // A browser embeds an icon font with no name, and the extractor takes its codes for letters.
            text = format!(" {rest}");
        }
    }
    let names_an_icon = is_in(&ICON_FONTS) && rest.is_empty() && first.ends_with(':');
    (is_text && is_upright && !names_an_icon && !text.trim().is_empty()).then(|| Span {
        text,
        left: item.x,
        right: item.x + item.width,
        baseline: -item.line_y(),
        style: Style { size: item.font_size.abs(), bold: item.is_bold },
        runs: item.mcid.map(|run| (run, run)),
    })
}

/// Closes up `S K I L L S`, and `C O N TA C T`, where kerning has kept a pair together. A double
/// space stays as the gap between words.
fn without_tracking(text: &str) -> String {
    let lengths: Vec<usize> = text.split_whitespace().map(|run| run.chars().count()).collect();
    let singles = lengths.iter().filter(|length| **length == 1).count();
    let is_kerned = 3 * singles >= 2 * lengths.len()
        && lengths.iter().all(|length| *length <= 3)
        && (singles > 3 || !text.contains(char::is_lowercase));
    if singles < 2 || singles < lengths.len() && !is_kerned || after_bullet(text).is_some() {
        return text.to_owned();
    }
    text.split("  ").map(|word| word.replace(' ', "")).collect::<Vec<_>>().join(" ")
}

/// TeX makes a Chinese font bold by printing each letter three times.
fn without_overprint(text: String) -> String {
    let (bold, rest) =
        text.split_at(text.find(|letter: char| letter.is_ascii()).unwrap_or(text.len()));
    let letters: Vec<char> = bold.chars().collect();
    let is_tripled =
        |run: &[char]| matches!(run, [a, b, c] if a == b && b == c && a.is_alphabetic());
    if letters.chunks(3).all(is_tripled) {
        letters.into_iter().step_by(3).chain(rest.chars()).collect()
    } else {
        text
    }
}
