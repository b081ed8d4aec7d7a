//! Reads a saved file: unpacks it, tells its format and hands over its postings in order.
//!
//! JSON Lines and CSV stream. Replies, feeds and pages are held whole, up to a limit.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::ops::ControlFlow;
use std::path::Path;

use flate2::read::MultiGzDecoder;
use jobwire_text::table::{Table, TableError};
use jobwire_text::{Decoding, clip, counted, decode};
use serde_json::Value;

use super::fields::web_url;
use super::html::Document;
use super::{
    BadRecord, Board, Context, Fault, Fields, FileError, FileReport, Format, MAX_DOCUMENT_BYTES,
    MAX_RECORD_BYTES, Reading, job_posting, jobspy, json, merge_repeats, personio, record, rss,
    successfactors,
};
use crate::posting::Posting;

type Each<'a> = &'a mut dyn FnMut(Result<Posting, BadRecord>) -> ControlFlow<()>;

/// Gives each record of the file to `each`, until that breaks. It blocks.
///
/// `company` is the employer's name, or the address of its board.
pub fn read_file(path: &Path, company: Option<&str>, each: Each) -> Result<FileReport, FileError> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    read_from(File::open(path)?, &name, company, each)
}

/// As [`read_file`], for bytes that are not on disk.
pub fn read_from(
    reader: impl Read,
    file_name: &str,
    company: Option<&str>,
    each: Each,
) -> Result<FileReport, FileError> {
    // An address may come without its scheme, but "Norvale.AI" is a name.
    let address = company.and_then(|it| web_url(it).or_else(|| web_url(&format!("https://{it}"))));
    let board = address.and_then(|url| Board::at(&url)).filter(|board| board.slug().is_some());
    let name = company.filter(|company| board.is_none() && web_url(company).is_none());
    let mut context = Context::new(board, name);
    context.file_stem = file_name.split('.').next().map(str::to_owned);

    let (magic, bytes) = peek(reader, 2)?;
    let bytes: Box<dyn Read> =
        if magic == [0x1f, 0x8b] { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
    let (opening, bytes) = peek(bytes, 2 * MAX_RECORD_BYTES)?;
    let host = company.and_then(web_url).and_then(|url| url.host_str().map(str::to_owned));
    let mut output = Output { each, context, host, given: 0, unlisted: 0, remark: None };
    let format = match Layout::of(decode(&opening).as_bytes(), file_name) {
        Layout::Lines => output.lines(BufReader::new(Decoding::new(bytes)))?,
        Layout::Json => output.reply(&json::parse(decode(&whole(bytes)?).as_bytes())?)?,
        Layout::Markup => output.markup(&decode(&whole(bytes)?))?,
        Layout::Table => output.table(bytes)?,
    };
    Ok(FileReport { format, note: output.note() })
}

/// The first `length` bytes, and a reader that still starts with them.
fn peek(mut reader: impl Read, length: u64) -> io::Result<(Vec<u8>, impl Read)> {
    let mut opening = Vec::new();
    reader.by_ref().take(length).read_to_end(&mut opening)?;
    Ok((opening.clone(), Cursor::new(opening).chain(reader)))
}

fn whole(file: impl Read) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    if file.take(MAX_DOCUMENT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_DOCUMENT_BYTES {
        return Err(FileError::TooLarge);
    }
    Ok(bytes)
}

enum Layout {
    Lines,
    Json,
    Markup,
    Table,
}

impl Layout {
    fn of(opening: &[u8], file_name: &str) -> Self {
        let name = file_name.to_lowercase();
        let extension = name.trim_end_matches(".gz").rsplit('.').next().unwrap_or_default();
        let lines = opening.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
        let mut lines = lines.filter(|line| !line.is_empty());
        match (lines.next().map(<[u8]>::trim_ascii_start), lines.next(), extension) {
            (None, ..) | (.., "csv" | "tsv") => Self::Table,
            // A first line that opens something is the start of one indented document.
            (Some([b'[', ..] | [b'{'] | [b'{', .., b'[' | b',']), ..) => Self::Json,
            (Some([b'<', ..]), ..) => Self::Markup,
            (.., "jsonl" | "ndjson") | (_, Some([b'{', _, ..]), _) => Self::Lines,
            (Some([b'{', ..]), ..) | (.., "json") => Self::Json,
            _ => Self::Table,
        }
    }
}

struct Output<'a> {
    each: Each<'a>,
    context: Context,
    /// Of the address that was given with the file.
    host: Option<String>,
    given: u64,
    unlisted: u64,
    remark: Option<String>,
}

impl Output<'_> {
    fn lines(&mut self, mut text: impl BufRead) -> Result<&'static str, FileError> {
        let mut line = Vec::new();
        for number in 1.. {
            line.clear();
            let length = text.by_ref().take(MAX_RECORD_BYTES + 1).read_until(b'\n', &mut line)?;
            if length == 0 {
                break;
            }
            let reading = if length as u64 > MAX_RECORD_BYTES && !line.ends_with(b"\n") {
                text.skip_until(b'\n')?;
                Err(Fault::Malformed(format!("it is over {} MB", MAX_RECORD_BYTES >> 20)))
            } else if line.trim_ascii().is_empty() {
                continue;
            } else {
                parse_line(&line).and_then(|record| {
                    Format::of(&record).unwrap_or(&record::FORMAT).read(&record, &mut self.context)
                })
            };
            if self.give(numbered("line", number, reading)).is_break() {
                break;
            }
        }
        Ok("JSON Lines")
    }

    fn reply(&mut self, reply: &Value) -> Result<&'static str, FileError> {
        let records = json::records(reply).or(reply["@graph"].as_array().map(Vec::as_slice));
        let Some(records) = records else {
            let message = json::error_message(reply).ok_or(FileError::UnknownJson)?;
            self.remark = Some(format!("it is an error reply: {}", clip(&message, 200)));
            return Ok("JSON");
        };
        if records.is_empty() {
            return Ok("JSON");
        }
        let format = records.iter().find_map(Format::of).ok_or(FileError::UnknownJson)?;
        if reply["jobs"].is_array() && self.context.company.is_none() {
            // Workable names the employer once, around the list.
            self.context.company = reply["name"].optional();
        }
        self.give_all(records, |record, context| format.read(record, context));
        Ok(format.name)
    }

    fn markup(&mut self, text: &str) -> Result<&'static str, FileError> {
        if self.context.board.is_none() && successfactors::is_its_page(text) {
            // Its sites are on employers' own hosts, so only the page shows the system.
            self.context.board = self.host.take().map(|host| Board::SuccessFactors { host });
        }
        if let Some(reply) = json::in_page(text) {
            return self.reply(&reply);
        }
        let (format, readings) = if rss::is_feed(text) {
            ("RSS", rss::read(text, &mut self.context)?)
        } else if personio::is_feed(text) {
            ("Personio", personio::read(text, &mut self.context)?)
        } else {
            let readings = job_posting::read(&Document::parse(text), None, &mut self.context);
            if readings.is_empty() {
                self.remark = Some("the page has no schema.org JobPosting markup".to_owned());
            }
            (job_posting::FORMAT.name, readings)
        };
        self.give_all(readings, |reading, _| reading);
        Ok(format)
    }

    fn table(&mut self, bytes: impl Read) -> Result<&'static str, FileError> {
        let table = Table::open(bytes, jobspy::REQUIRED)?;
        let columns = jobspy::Columns::of(&table);
        for row in table {
            let (number, reading) = match row {
                Ok(row) => (row.number(), columns.read(&row, &mut self.context)),
                Err(TableError::BadRow { row, fault }) => {
                    (row, Err(Fault::Malformed(fault.to_string())))
                }
                Err(error) => return Err(error.into()),
            };
            if self.give(numbered("row", number, reading)).is_break() {
                break;
            }
        }
        Ok(columns.format())
    }

    /// A board's postings wait until their repeats are known. Nothing else is held.
    fn give_all<T>(
        &mut self,
        records: impl IntoIterator<Item = T>,
        read: impl Fn(T, &mut Context) -> Reading,
    ) {
        let mut held = Vec::new();
        for (number, record) in (1..).zip(records) {
            match numbered("posting", number, read(record, &mut self.context)) {
                Ok(posting) if !record::is_from_a_list(&posting) => held.push(posting),
                record => {
                    if self.give(record).is_break() {
                        return;
                    }
                }
            }
        }
        _ = merge_repeats(held).into_iter().try_for_each(|posting| self.give(Ok(posting)));
    }

    fn give(&mut self, record: Result<Posting, BadRecord>) -> ControlFlow<()> {
        if let Err(BadRecord { fault: Fault::Unlisted, .. }) = record {
            self.unlisted += 1;
            return ControlFlow::Continue(());
        }
        self.given += 1;
        (self.each)(record)
    }

    fn note(self) -> Option<String> {
        let none = (self.given == 0).then(|| "it holds no postings".to_owned());
        let unlisted = (self.unlisted > 0)
            .then(|| format!("left out {}", counted(self.unlisted, "unlisted posting")));
        let notes = [none, self.remark, unlisted].into_iter().flatten().chain(self.context.notes());
        notes.reduce(|all, note| format!("{all}; {note}"))
    }
}

fn numbered(unit: &'static str, number: u64, reading: Reading) -> Result<Posting, BadRecord> {
    reading.map_err(|fault| BadRecord { unit, number, fault })
}

fn parse_line(line: &[u8]) -> Result<Value, Fault> {
    let text = String::from_utf8_lossy(line);
    // Files joined end to end carry a byte order mark at each seam.
    serde_json::from_str(text.trim_start_matches('\u{feff}').trim_end()).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 column", " at column");
        Fault::Malformed(format!("it is not valid JSON: {cause}"))
    })
}
