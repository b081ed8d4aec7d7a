//! A streaming reader for CSV as people really save it.
//!
//! It takes any common encoding; commas, semicolons or tabs; title rows above the header; blank
//! rows; and column names in any case or spacing. A row that cannot be read is reported with its
//! number, and the rows after it still come.

mod cells;

use std::cmp::Reverse;
use std::io::{self, Chain, Cursor, Read, Take};

use csv::{ByteRecord, ReaderBuilder, StringRecord, Terminator};

pub use self::cells::{CellError, DayOrder, parse_amount, parse_count, parse_date};
use crate::{Decoding, clip, fold, join_and};

const MAX_ROW_BYTES: u64 = 2 << 20;
/// The header must be among this many rows.
const MAX_TITLE_ROWS: usize = 50;
/// How much of the file is studied for its header and its way of writing dates.
const OPENING_BYTES: u64 = 1 << 20;
/// Follows the file as a row of its own. The csv crate lets an unclosed quote swallow the rest of
/// a file in silence; finding this inside a cell gives it away.
const END_ROW: &str = "\n\u{4}\n";

/// The names that one column goes by. Messages use the first.
pub type Names<'a> = &'a [&'a str];

#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("this is a workbook or an archive, not CSV; save the sheet as CSV UTF-8")]
    Workbook,
    #[error("no header row has a column for {missing}; the nearest row reads \"{nearest}\"")]
    MissingColumns { missing: String, nearest: String },
    #[error("row {row} is over {} MB; look there for a quote that is never closed", MAX_ROW_BYTES >> 20)]
    RowTooLong { row: u64 },
    #[error("row {row}: {fault}")]
    BadRow { row: u64, fault: RowFault },
}

/// What is wrong with one row. Unlike other errors, it does not end the table.
#[derive(Debug, thiserror::Error)]
pub enum RowFault {
    #[error(
        "it has {cells} cells and the header has {columns}; put quotes around a cell that holds the separator"
    )]
    TooWide { cells: usize, columns: usize },
    #[error("a quote opens here and is never closed, so nothing after it can be read")]
    UnclosedQuote,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Column(pub usize);

#[derive(Debug)]
pub struct Row {
    number: u64,
    cells: StringRecord,
}

impl Row {
    /// The number that a spreadsheet shows beside this row.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The trimmed cell; empty if the table or the row lacks that column.
    pub fn get(&self, column: impl Into<Option<Column>>) -> &str {
        column.into().and_then(|Column(index)| self.cells.get(index)).map_or("", str::trim)
    }
}

/// A reader, behind what was already read from it.
type Rewound<R> = Chain<Cursor<Vec<u8>>, R>;
type Text<R> = Chain<Rewound<Decoding<Rewound<R>>>, &'static [u8]>;

/// The rows below the header, as an iterator.
pub struct Table<R> {
    reader: csv::Reader<Take<Text<R>>>,
    header: Header,
    opening: Vec<u8>,
    row: u64,
    breaks_in_cells: u64,
    ended: bool,
}

impl<R: Read> Table<R> {
    /// Finds the first row that names every `required` column, and stops below it.
    pub fn open(reader: R, required: &[Names]) -> Result<Self, TableError> {
        Self::open_by(reader, |opening| Header::naming(opening, required))
    }

    /// For a table that somebody keeps for themselves: its header is the first of the opening rows
    /// whose cells `rank` highest.
    pub fn open_best<K: Ord>(reader: R, rank: impl Fn(&[String]) -> K) -> Result<Self, TableError> {
        Self::open_by(reader, |opening| {
            let best = Header::candidates(opening).min_by_key(|row| Reverse(rank(&row.names)));
            best.ok_or(TableError::Empty)
        })
    }

    fn open_by(
        mut reader: R,
        find_header: impl FnOnce(&[u8]) -> Result<Header, TableError>,
    ) -> Result<Self, TableError> {
        let mut signature = Vec::new();
        reader.by_ref().take(4).read_to_end(&mut signature)?;
        if matches!(&signature[..], b"PK\x03\x04" | b"\xD0\xCF\x11\xE0") {
            return Err(TableError::Workbook);
        }
        let mut text = Decoding::new(Cursor::new(signature).chain(reader));
        let mut opening = Vec::new();
        text.by_ref().take(OPENING_BYTES).read_to_end(&mut opening)?;
        let header = find_header(&opening)?;
        let whole = Cursor::new(opening.clone()).chain(text).chain(END_ROW.as_bytes());
        let mut reader = dialect(&opening, header.separator).from_reader(whole.take(u64::MAX));
        for _ in 0..=header.index {
            reader.read_byte_record(&mut ByteRecord::new()).map_err(io::Error::from)?;
        }
        let row = header.index as u64 + 1;
        Ok(Self { reader, header, opening, row, breaks_in_cells: 0, ended: false })
    }

    /// The column with the first of `names` that the header has.
    pub fn column(&self, names: Names) -> Option<Column> {
        self.header.column(names)
    }

    /// The columns' names, as the file spells them.
    pub fn names(&self) -> &[String] {
        &self.header.names
    }

    /// Whether `column` puts the day or the month first, if its opening rows prove it.
    pub fn day_order(&self, column: impl Into<Option<Column>>) -> Option<DayOrder> {
        let Column(index) = column.into()?;
        let reader = dialect(&self.opening, self.header.separator).from_reader(&*self.opening);
        let rows = reader.into_records().skip(self.header.index + 1).flatten();
        DayOrder::proved_by(rows.filter_map(|row| row.get(index).map(str::to_owned)))
    }

    fn next_row(&mut self) -> Result<Option<Row>, TableError> {
        loop {
            let mut record = ByteRecord::new();
            self.reader.get_mut().set_limit(MAX_ROW_BYTES);
            if !self.reader.read_byte_record(&mut record).map_err(io::Error::from)? {
                return Ok(None);
            }
            if self.reader.get_ref().limit() == 0 {
                return Err(TableError::RowTooLong { row: self.row + 1 });
            }
            let row = self.count_row(&record);
            let bad = |fault| TableError::BadRow { row, fault };
            if record.as_slice().ends_with(END_ROW.as_bytes()) {
                return Err(bad(RowFault::UnclosedQuote));
            }
            let cells = StringRecord::from_byte_record_lossy(record);
            if cells.iter().all(is_blank) || self.header.is_repeated_by(&cells) {
                continue;
            }
            let columns = self.header.keys.len();
            if !cells.iter().skip(columns).all(is_blank) {
                return Err(bad(RowFault::TooWide { cells: cells.len(), columns }));
            }
            return Ok(Some(Row { number: row, cells }));
        }
    }

    /// The csv crate skips empty lines, which a spreadsheet counts, so rows are counted from lines.
    fn count_row(&mut self, record: &ByteRecord) -> u64 {
        let breaks = record.as_slice().iter().filter(|&&byte| byte == b'\n').count();
        self.breaks_in_cells += breaks as u64;
        let by_lines = self.reader.position().line().saturating_sub(self.breaks_in_cells + 1);
        self.row = by_lines.max(self.row + 1);
        self.row
    }
}

impl<R: Read> Iterator for Table<R> {
    type Item = Result<Row, TableError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let next = self.next_row().transpose();
        self.ended = !matches!(next, Some(Ok(_) | Err(TableError::BadRow { .. })));
        next
    }
}

struct Header {
    separator: u8,
    /// How many records come before it.
    index: usize,
    names: Vec<String>,
    keys: Vec<String>,
}

impl Header {
    /// Each opening row that is not blank, as each separator splits it.
    fn candidates(opening: &[u8]) -> impl Iterator<Item = Self> {
        b",;\t".iter().flat_map(move |&separator| {
            let records = dialect(opening, separator).from_reader(opening).into_byte_records();
            records.flatten().take(MAX_TITLE_ROWS).enumerate().filter_map(move |(index, record)| {
                let cells = StringRecord::from_byte_record_lossy(record);
                let names = cells.iter().map(|cell| cell.trim().to_owned()).collect();
                let header =
                    Self { separator, index, names, keys: cells.iter().map(key).collect() };
                (!cells.iter().all(is_blank)).then_some(header)
            })
        })
    }

    fn naming(opening: &[u8], required: &[Names]) -> Result<Self, TableError> {
        let mut nearest: Option<(Vec<&str>, String)> = None;
        for header in Self::candidates(opening) {
            let absent = required.iter().filter(|names| header.column(names).is_none());
            let missing: Vec<&str> = absent.filter_map(|names| names.first().copied()).collect();
            if missing.is_empty() {
                return Ok(header);
            }
            if nearest.as_ref().is_none_or(|(fewest, _)| missing.len() < fewest.len()) {
                nearest = Some((missing, header.names.join(", ").replace(char::is_control, "")));
            }
        }
        let (missing, row) = nearest.ok_or(TableError::Empty)?;
        let nearest = clip(&row, 200).to_owned();
        Err(TableError::MissingColumns { missing: join_and(&missing), nearest })
    }

    fn column(&self, names: Names) -> Option<Column> {
        let position = |wanted: String| self.keys.iter().position(|key| *key == wanted);
        names.iter().map(|name| key(name)).find_map(position).map(Column)
    }

    /// Files joined end to end repeat their header.
    fn is_repeated_by(&self, cells: &StringRecord) -> bool {
        cells.len() == self.keys.len()
            && cells.iter().zip(&self.names).all(|(cell, name)| key(cell) == key(name))
    }
}

fn dialect(opening: &[u8], separator: u8) -> ReaderBuilder {
    let first_break = opening.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
    let ends_rows_with_cr = first_break.is_some_and(|at| {
        opening[at] == b'\r' && !matches!(opening.get(at + 1), Some(b'\n' | b'\r'))
    });
    // Ending a row at its line feed keeps the reader's line count exact; cells are trimmed anyway.
    let terminator = if ends_rows_with_cr { Terminator::CRLF } else { Terminator::Any(b'\n') };
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).terminator(terminator);
    builder
}

/// A column's name without case, accents, spacing or punctuation.
pub fn key(name: &str) -> String {
    fold(name).chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn is_blank(cell: &str) -> bool {
    cell.chars().all(|letter| letter.is_whitespace() || letter.is_control())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAME: Names = &["name", "employer name"];
    const CITY: Names = &["city"];

    fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
        let table = match Table::open(bytes.as_ref(), &[NAME, CITY]) {
            Ok(table) => table,
            Err(error) => return vec![error.to_string()],
        };
        let (name, city) = (table.column(NAME), table.column(CITY));
        let show = |row: Row| format!("{} {}/{}", row.number(), row.get(name), row.get(city));
        table.map(|row| row.map_or_else(|error| error.to_string(), show)).collect()
    }

    #[test]
    fn every_way_of_saving_reads_alike() {
        let utf16 = "\u{feff}Name\tCity\r\nZoë, Inc\tKöln\r\n".encode_utf16();
        for saved in [
            "name,city\n\"Zoë, Inc\",Köln".into(),
            "\u{feff}\"EMPLOYER_NAME \";\"City\"\r\n Zoë, Inc ;\"Köln\"\r\n;\r\n".into(),
            "name;city\rZoë, Inc;Köln\r".into(),
            "City;Name\nKöln;Zoë, Inc;;\nCity;Name\n".into(),
            b"name;city\r\nZo\xEB, Inc;K\xF6ln\r\n".into(),
            utf16.flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
        ] {
            assert_eq!(read(saved), ["2 Zoë, Inc/Köln"]);
        }
    }

    #[test]
    fn rows_are_numbered_as_a_spreadsheet_shows_them() {
        let saved = "Our list\n\nname,city\n\"Two\nlines\",Oslo\n\n,\nArden\n";
        assert_eq!(read(saved), ["4 Two\nlines/Oslo", "7 Arden/"]);
        assert_eq!(read(saved.replace('\n', "\r\n"))[1], "7 Arden/");
    }

    #[test]
    fn a_bad_row_is_named_and_the_rest_is_kept() {
        let rows =
            read(b"name,city\nZoe,Oslo\nArden, Inc,Oslo\nBrill,Rome\n\"Cole,Bern\nDunn,Graz\n");
        assert_eq!(rows[0], "2 Zoe/Oslo");
        assert!(rows[1].starts_with("row 3: it has 3 cells"), "{rows:?}");
        assert_eq!(rows[2], "4 Brill/Rome");
        assert!(rows[3].starts_with("row 5: a quote opens"), "{rows:?}");
    }

    #[test]
    fn a_file_that_is_no_such_table_says_why() {
        assert_eq!(read(" \n"), ["the file is empty"]);
        assert_eq!(
            read("Title\nname;town\n"),
            ["no header row has a column for city; the nearest row reads \"name, town\""]
        );
        assert!(read(b"PK\x03\x04")[0].contains("workbook"));
        let endless = format!("name,city\n\"{}", "x".repeat(3 << 20));
        assert!(read(endless)[0].starts_with("row 2 is over 2 MB"));
    }

    #[test]
    fn one_plain_date_settles_the_order_of_its_column() {
        let table = Table::open(&b"name,day\nA,03/04/2026\nB,25/04/2026\n"[..], &[NAME]).unwrap();
        assert_eq!(table.day_order(table.column(&["day"])), Some(DayOrder::DayFirst));
    }
}
