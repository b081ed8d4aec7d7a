//! The sheets of an xlsx workbook as CSV, so that one reader serves both.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use anyhow::ensure;
use calamine::{DataRef, Reader, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::rows::MOST_ROWS;

const LARGEST_UNPACKED: u64 = 64 << 20;
const MOST_SHEETS: usize = 50;
const MOST_COLUMNS: u32 = 200;

type Cells = BTreeMap<u32, Vec<String>>;

/// Each visible sheet that has a cell, with its name.
pub fn sheets(file: &[u8]) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
    check_size(file)?;
    let mut workbook = Xlsx::new(Cursor::new(file))?;
    let visible = workbook.sheets_metadata().iter().filter(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == calamine::SheetType::WorkSheet
    });
    let names: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    ensure!(names.len() <= MOST_SHEETS, "it has over {MOST_SHEETS} sheets");
    let (mut sheets, mut room) = (Vec::new(), LARGEST_UNPACKED as usize);
    for name in names {
        let mut rows = cells(&mut workbook, &name, &mut room)?;
        // A link column often shows only a word, with the address behind it.
        for link in workbook.hyperlinks_by_sheet_name(&name)? {
            let (row, column) = link.range.start;
            let cell = rows.get_mut(&row).and_then(|cells| cells.get_mut(column as usize));
            if let Some((cell, target)) =
                cell.zip(link.target).filter(|(cell, _)| is_link_word(cell))
            {
                *cell = target;
            }
        }
        if !rows.is_empty() {
            sheets.push((name, csv(rows)?));
        }
    }
    Ok(sheets)
}

/// A part's stated size is only a claim, so each is unpacked to be measured.
fn check_size(file: &[u8]) -> anyhow::Result<()> {
    let (mut archive, mut size) = (ZipArchive::new(Cursor::new(file))?, 0);
    for index in 0..archive.len() {
        size +=
            io::copy(&mut archive.by_index(index)?.take(LARGEST_UNPACKED + 1), &mut io::sink())?;
        ensure!(size <= LARGEST_UNPACKED, "it unpacks to over {} MB", LARGEST_UNPACKED >> 20);
    }
    Ok(())
}

/// Cell by cell, as a range would be as large as its farthest cell.
fn cells(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    room: &mut usize,
) -> anyhow::Result<Cells> {
    let (mut reader, mut rows) = (workbook.worksheet_cells_reader(name)?, Cells::new());
    while let Some(cell) = reader.next_cell()? {
        let ((row, column), text) = (cell.get_position(), text(cell.get_value()));
        if text.is_empty() {
            continue;
        }
        ensure!(column < MOST_COLUMNS, "\"{name}\" has over {MOST_COLUMNS} columns");
        ensure!((row as usize) < 2 * MOST_ROWS, "\"{name}\" has over {MOST_ROWS} rows");
        ensure!(text.len() <= *room, "it holds over {} MB of text", LARGEST_UNPACKED >> 20);
        *room -= text.len();
        let cells = rows.entry(row).or_default();
        cells.resize(cells.len().max(column as usize + 1), String::new());
        cells[column as usize] = text;
    }
    Ok(rows)
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(is_true) => is_true.to_string(),
        DataRef::DateTime(moment) => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}")
        }
        DataRef::Error(_) | DataRef::Empty => String::new(),
    }
}

fn is_link_word(cell: &str) -> bool {
    let words =
        ["link", "url", "here", "click here", "posting", "job posting", "view", "open", "apply"];
    words.contains(&cell.trim().to_lowercase().as_str())
}

/// Blank rows stay, so that a problem's row number is the sheet's.
fn csv(mut rows: Cells) -> anyhow::Result<Vec<u8>> {
    let width = rows.values().map(Vec::len).fold(2, usize::max);
    let mut writer = csv::Writer::from_writer(Vec::new());
    for number in 0..=rows.keys().last().copied().unwrap_or_default() {
        let mut cells = rows.remove(&number).unwrap_or_default();
        cells.resize(width, String::new());
        writer.write_record(cells)?;
    }
    Ok(writer.into_inner()?)
}
