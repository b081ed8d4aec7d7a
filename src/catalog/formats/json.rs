//! Finds the records in a JSON reply, and the system that wrote them.

use serde_json::Value;

use super::context::checked;
use super::{
    Context, Fault, Fields, Reading, ashby, greenhouse, job_posting, lever, record, recruitee,
    simplify, smartrecruiters, workable, workday,
};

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
