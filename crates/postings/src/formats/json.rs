//! Parses a JSON reply, and finds the records in a JSON reply, and the system that wrote them.

use serde_json::Value;

use super::context::checked;
use super::{
    Context, Fault, Fields, Reading, ashby, greenhouse, job_posting, lever, record, recruitee,
    simplify, smartrecruiters, workable, workday,
};

/// A parsed value takes about 100 bytes, however short it was written. The largest boards have a
/// fifth of this many.
const MOST_VALUES: usize = 3_000_000;
/// An object or a list takes the room of this many values.
const VALUES_A_CONTAINER: usize = 5;

#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    #[error("is not valid JSON: {0}")]
    Invalid(#[from] serde_json::Error),
    #[error("has too many values for one JSON document; larger sets go in JSON Lines or CSV")]
    TooManyValues,
}

/// Parses a stranger's document, unless that would take much more memory than a board does.
pub fn parse(document: &[u8]) -> Result<Value, ParseError> {
    let (mut values, mut is_in_string) = (0, false);
    let mut bytes = document.iter();
    while let Some(byte) = bytes.next() {
        match (byte, is_in_string) {
            (b'"', _) => is_in_string = !is_in_string,
            (b'\\', true) => _ = bytes.next(),
            (b',', false) => values += 1,
            (b'[' | b'{', false) => values += VALUES_A_CONTAINER,
            _ => {}
        }
        if values > MOST_VALUES {
            return Err(ParseError::TooManyValues);
        }
    }
    Ok(serde_json::from_slice(document)?)
}

/// One system's JSON record.
pub struct Format {
    pub(super) name: &'static str,
    /// A record with any of these fields is this system's.
    pub(super) marks: &'static [&'static str],
    pub(super) posting: fn(&Value, &mut Context) -> Reading,
}

/// Our own record comes last, because the others have a `title` and a `url` too.
const FORMATS: [&Format; 10] = [
    &greenhouse::FORMAT,
    &lever::FORMAT,
    &ashby::FORMAT,
    &workable::FORMAT,
    &workday::FORMAT,
    &recruitee::FORMAT,
    &smartrecruiters::FORMAT,
    &simplify::FORMAT,
    &job_posting::FORMAT,
    &record::FORMAT,
];

/// Where replies keep their records.
const LISTS: [&str; 7] =
    ["jobs", "results", "content", "offers", "offer", "jobPostings", "postings"];

impl Format {
    pub(super) fn of(record: &Value) -> Option<&'static Self> {
        FORMATS.into_iter().find(|format| format.marks.iter().any(|mark| !record[mark].is_null()))
    }

    pub fn read(&self, record: &Value, context: &mut Context) -> Reading {
        if !record.is_object() {
            return Err(Fault::Malformed("it is not a JSON object".to_owned()));
        }
        checked((self.posting)(record, context)?)
    }
}

/// The records of a list reply, or the reply itself if it is one posting.
pub fn records(reply: &Value) -> Option<&[Value]> {
    let list = LISTS.iter().map(|key| &reply[key]).find(|list| list.is_array() || list.is_object());
    match list {
        _ if reply.is_array() || Format::of(reply).is_some() => Some(reply.items()),
        list => list.map(Fields::items),
    }
}

/// What a board's error reply says.
pub fn error_message(reply: &Value) -> Option<String> {
    ["error", "message", "errorCode"].iter().find_map(|key| reply[key].optional())
}
