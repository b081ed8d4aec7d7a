//! Release 0.1.0 stored a corrected list whole. Its migration put the resume's facts beside those
//! lists, from which follows what the user changed.

use jobwire_protocol::ResumeFacts;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::entries::Identity;
use super::{Correction, Corrections, Edit, input, items};
use crate::error::{Error, Result};

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Stored {
    Each(Vec<Correction>),
    Whole(Box<Whole>),
}

#[derive(Deserialize)]
pub(super) struct Whole {
    read: Option<ResumeFacts>,
    /// By path.
    values: Map<String, Value>,
    /// The resume was uploaded after its jobs were last corrected.
    is_file_newer: bool,
}

impl TryFrom<Stored> for Corrections {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self> {
        let Whole { read, values, is_file_newer } = match stored {
            Stored::Each(corrections) => return Ok(Self(corrections)),
            Stored::Whole(whole) => *whole,
        };
        let mut read = serde_json::to_value(read.unwrap_or_default())?;
        let mut wanted = read.clone();
        if values.contains_key("years") {
            // Unlike any that could be wanted, so that the user's figure always stays theirs.
            read["years"] = false.into();
        }
        for (path, value) in values {
            input::set(&mut wanted, &path, value)?;
        }
        let wanted = serde_json::to_value(serde_json::from_value::<ResumeFacts>(wanted)?)?;
        let mut corrections = Self::default();
        corrections.revise(&read, &read, &wanted);
        if is_file_newer {
            let latest =
                items(&wanted["experience"]).iter().filter_map(|job| job["start"].as_str());
            let latest = latest.max().unwrap_or_default();
            corrections.0.retain(|it| it.fact != "experience" || !hides_news(&it.edit, latest));
        }
        Ok(corrections)
    }
}

/// The stored list only predates a job that began since, and the end of the one before it.
fn hides_news(edit: &Edit, latest_start: &str) -> bool {
    let is_later = |job: &Identity| job.start.as_deref().is_some_and(|start| start > latest_start);
    match edit {
        Edit::Removal { entry } => is_later(&entry.identity),
        Edit::Field { field, read, value, .. } => {
            field == "end" && read.is_string() && value == jobwire_resume::PRESENT
        }
        _ => false,
    }
}
