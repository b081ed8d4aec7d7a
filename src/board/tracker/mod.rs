//! A job tracker spreadsheet, into the board and out of it.

pub mod export;
pub mod rows;
mod status;
mod workbook;

use std::collections::{BTreeMap, HashMap, HashSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use self::rows::{Application, Reader};
use super::allowance;
use super::entries::{self, Details};
use super::outside::{self, Identified};
use crate::activity::Change;
use crate::context::{Call, confirm};
use crate::error::{Error, Result};
use crate::profile::preferences;
use crate::protocol::{ActivityKind, ErrorCode, ImportTrackerInput, ImportTrackerOutput};
use crate::store::sql;
use crate::text::{counted, join_and};

pub const LARGEST_FILE: usize = 5 << 20;
const PROBLEMS_IN_SUMMARY: usize = 10;
const MOST_PROBLEMS: usize = 100;

/// Adds every row that can be read, in one step, and names those that cannot.
pub async fn import(call: &Call, input: ImportTrackerInput) -> Result<ImportTrackerOutput> {
    let (reader, confirmed) = (Reader::new(input.date_order, call.app.now()), input.confirm);
    let bytes = content(input)?;
    let (applications, mut problems) =
        tokio::task::spawn_blocking(move || reader.read(&bytes)).await??;
    let jobs: Vec<_> = applications.iter().map(|application| &application.job).collect();
    let identified = outside::identify(call, &jobs).await?;
    let text = "SELECT job_id FROM board_entry WHERE account_id = $1";
    let on_board: HashSet<String> =
        sql!(text, call.account_id()).column(&call.app.db).await?.into_iter().collect();

    let (mut new, mut postings, mut already_on_board) = (Vec::new(), Vec::new(), 0);
    let mut places: HashMap<String, String> = HashMap::new();
    let mut stages: BTreeMap<String, i64> = BTreeMap::new();
    for (application, Identified { job_id, posting }) in applications.into_iter().zip(identified) {
        if on_board.contains(&job_id) {
            already_on_board += 1;
        } else if let Some(first) = places.get(&job_id) {
            problems.push(format!(
                "{}: left out, as it names the same job as {first}",
                application.place
            ));
        } else {
            places.insert(job_id.clone(), application.place.clone());
            *stages.entry(application.stage.to_string()).or_default() += 1;
            postings.extend(posting);
            new.push((job_id, application));
        }
    }
    let (added, outcome) = (new.len() as i64, describe(&stages, already_on_board, &problems));
    if added > 0 {
        let cost = require_allowance(call, &new).await?;
        confirm::require(confirmed, &format!("add {outcome}{cost}"), 0)?;
        outside::store(call, postings).await?;
        add(call, new).await?;
    }
    if problems.len() > MOST_PROBLEMS {
        let more = problems.split_off(MOST_PROBLEMS).len();
        problems.push(format!("and {more} more"));
    }
    Ok(ImportTrackerOutput {
        added,
        stages,
        already_on_board,
        problems,
        summary: format!("Added {outcome}."),
    })
}

fn content(input: ImportTrackerInput) -> Result<Vec<u8>> {
    let bytes = match (input.csv, input.file) {
        (Some(text), None) => text.into_bytes(),
        (None, Some(file)) => BASE64_STANDARD
            .decode(file.base64.replace(char::is_whitespace, ""))
            .map_err(|_| Error::invalid("`file.base64` is not base64.").with_field("file"))?,
        _ => {
            return Err(
                Error::invalid("Give one tracker, as `csv` or as `file`.").with_field("file")
            );
        }
    };
    if bytes.len() > LARGEST_FILE {
        return Err(Error::new(
            ErrorCode::TooLarge,
            format!("A tracker has {} MB at most.", LARGEST_FILE >> 20),
        ));
    }
    Ok(bytes)
}

/// A date in a file proves nothing, so an agent's import counts like its other applications.
/// Gives the words for what it uses.
async fn require_allowance(call: &Call, new: &[(String, Application)]) -> Result<String> {
    let count = new.iter().filter(|(_, application)| application.stage.is_applied()).count() as i64;
    if count == 0 || !call.caller.is_agent() {
        return Ok(String::new());
    }
    let app = &call.app;
    let limit = preferences::of(app, call.account_id()).await?.daily_limit;
    let allowance = allowance::of(&app.db, call.account_id(), limit, app.now()).await?;
    if allowance.remaining.is_some_and(|remaining| remaining < count) {
        let message = format!(
            "This has {}, more than is left of the daily limit, so nothing was imported. The user \
             can import it at {}, where no limit applies.",
            counted(count, "application"),
            app.url("/board"),
        );
        return Err(
            Error::new(ErrorCode::LimitExhausted, message).with(|f| f.allowance = Some(allowance))
        );
    }
    Ok(format!(", use {count} of the daily allowance"))
}

async fn add(call: &Call, new: Vec<(String, Application)>) -> Result<()> {
    let summary = format!("Imported {} from a tracker", counted(new.len(), "job"));
    let mut tx = call.begin().await?;
    for (job_id, application) in new {
        // The same import may be running twice.
        if entries::stage_of(&mut tx, call.account_id(), &job_id).await?.is_none() {
            entries::move_to(&mut tx, call, &job_id, application.stage, Details::default()).await?;
            application.edits.apply(&mut tx, call, &job_id).await?;
        }
    }
    call.commit(tx, Change::new(ActivityKind::Board, summary)).await
}

fn describe(stages: &BTreeMap<String, i64>, already_on_board: i64, problems: &[String]) -> String {
    let mut text = counted(stages.values().sum::<i64>(), "job");
    if !stages.is_empty() {
        let counts: Vec<String> =
            stages.iter().map(|(stage, count)| format!("{count} {stage}")).collect();
        text += &format!(" ({})", join_and(&counts));
    }
    if already_on_board > 0 {
        text += &format!(", leaving {already_on_board} that the board already has");
    }
    if !problems.is_empty() {
        let first = problems[..problems.len().min(PROBLEMS_IN_SUMMARY)].join("; ");
        text += &format!(", with {} ({first})", counted(problems.len(), "problem"));
    }
    text
}
