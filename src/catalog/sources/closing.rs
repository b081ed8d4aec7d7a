//! When a posting closes. Hiding an open job costs a seeker more than showing a closed one for a
//! few hours longer, so every doubt keeps it open.

use jobwire_postings::formats::Board;
use jobwire_protocol::SourceOutcome;

use super::adapters;
use super::fetcher::{Fetcher, Stop};
use super::follow::Source;
use super::read::BoardRead;
use crate::catalog::revision::Revision;
use crate::catalog::save::BATCH;
use crate::clock::{DAY, MINUTE, Millis};
use crate::context::App;
use crate::error::Result;
use crate::store::{Json, sql};

/// For asking the missing postings' own pages.
const TIME_ALLOWED: Millis = 5 * MINUTE;
/// A board that is not found for this long has moved, and is not having an outage.
pub const GONE_FOR_GOOD: Millis = 7 * DAY;

#[derive(Default)]
pub struct Closing {
    pub closed_any: bool,
    /// The board has read empty once, and its postings await a second look.
    pub looked_empty: bool,
    /// No open posting is missing from the board's list.
    pub is_settled: bool,
}

/// Closes what the read that began at `started_at` lacks, if it had the board's whole list.
pub async fn close_missing(
    app: &App,
    source: &Source,
    read: &BoardRead,
    started_at: Millis,
    gone_since: Option<Millis>,
) -> Result<Closing> {
    match read.outcome {
        SourceOutcome::Ok | SourceOutcome::Empty => {}
        SourceOutcome::Partial if read.is_list_whole => {}
        SourceOutcome::Partial => return Ok(Closing::default()),
        _ if gone_since.is_some_and(|since| started_at - since >= GONE_FOR_GOOD) => {}
        SourceOutcome::Blocked | SourceOutcome::Failed => {
            return Ok(Closing { looked_empty: source.looked_empty, ..Closing::default() });
        }
    }
    let missing = missing(app, source, &read.board, started_at).await?;
    if read.unchanged && missing.is_empty() {
        return Ok(Closing { is_settled: true, ..Closing::default() });
    }
    let is_sudden = read.outcome == SourceOutcome::Empty && !missing.is_empty();
    if is_sudden && !source.looked_empty && !read.withdrawn {
        return Ok(Closing { looked_empty: true, ..Closing::default() });
    }
    let mut fetcher = Fetcher::new(app, TIME_ALLOWED);
    let (mut closed, mut open) = (Vec::new(), Vec::new());
    let missing_count = missing.len();
    for (id, url, external_id) in missing {
        match adapters::is_still_open(&mut fetcher, &read.board, &url, &external_id).await {
            Ok(true) => open.push(id),
            // Where its page may never be read, the list has the last word.
            Ok(false) | Err(Stop::Disallowed(_)) => closed.push(id),
            Err(Stop::Internal(error)) => return Err(error),
            Err(_) => {}
        }
    }
    let mut released = 0;
    for some in closed.chunks(BATCH) {
        released += release(app, source, some, started_at).await?;
    }
    mark_seen(app, source, Some(&open), started_at).await?;
    let text = "DELETE FROM source_job WHERE source_id = $1 AND seen_at < $2
        AND EXISTS (SELECT 1 FROM job WHERE id = job_id AND closed_at IS NOT NULL)";
    sql!(text, &source.id, started_at).execute(&app.db).await?;
    Ok(Closing {
        closed_any: released > 0,
        looked_empty: false,
        is_settled: released == missing_count,
    })
}

/// Lets go of jobs, and closes those that no other source lists. In one transaction, so that of two
/// sources that drop a job at once, the second closes it. Gives the number let go.
async fn release(
    app: &App,
    source: &Source,
    job_ids: &[String],
    started_at: Millis,
) -> Result<usize> {
    let mut revision = Revision::begin(app).await?;
    // A job that only this source would close, and that was seen after its read began, must wait.
    // A source that was removed meanwhile closes nothing.
    let text = "SELECT id FROM job WHERE id IN (SELECT value FROM json_each($2))
        AND EXISTS (SELECT 1 FROM source WHERE id = $1) AND (last_seen_at < $3
            OR EXISTS (SELECT 1 FROM source_job WHERE job_id = job.id AND source_id <> $1))";
    let job_ids: &Vec<String> =
        &sql!(text, &source.id, Json(job_ids), started_at).column(&mut revision.tx).await?;
    let text = "DELETE FROM source_job
        WHERE source_id = $1 AND job_id IN (SELECT value FROM json_each($2))";
    sql!(text, &source.id, Json(job_ids)).execute(&mut revision.tx).await?;
    let text = "SELECT id FROM job WHERE id IN (SELECT value FROM json_each($1))
        AND NOT EXISTS (SELECT 1 FROM source_job WHERE job_id = job.id)";
    let unlisted: Vec<String> = sql!(text, Json(job_ids)).column(&mut revision.tx).await?;
    revision.close(&unlisted).await?;
    revision.commit().await?;
    Ok(job_ids.len())
}

/// The id, address and external id of each open job of this board that the read did not see.
async fn missing(
    app: &App,
    source: &Source,
    board: &Board,
    started_at: Millis,
) -> Result<Vec<(String, String, String)>> {
    sql!(
        "SELECT id, url, source_job.external_id FROM source_job JOIN job ON job.id = job_id
         WHERE source_id = $1 AND seen_at < $2 AND closed_at IS NULL
         UNION ALL SELECT id, url, '' FROM job
         WHERE (origin = $3 OR former_source = $5) AND coalesce(account_id, '') = $4
             AND last_seen_at < $2 AND closed_at IS NULL
             AND NOT EXISTS (SELECT 1 FROM source_job WHERE job_id = job.id)",
        &source.id,
        started_at,
        own_origin(board),
        source.account_id.as_deref().unwrap_or_default(),
        &source.address,
    )
    .all(&app.db)
    .await
}

/// The origin of this board's postings, where no other board shares it. By it a live read also
/// closes what was imported from a saved reply.
fn own_origin(board: &Board) -> Option<String> {
    match board {
        Board::Workable { .. }
        | Board::Personio { .. }
        | Board::Workday { .. }
        | Board::Oracle { .. }
        | Board::Ukg { .. }
        | Board::Dayforce { .. } => None,
        _ => Some(format!("{}:{}", board.system(), board.slug()?).to_lowercase()),
    }
}

/// Without `job_ids`, every job that the source holds.
pub async fn mark_seen(
    app: &App,
    source: &Source,
    job_ids: Option<&[String]>,
    at: Millis,
) -> Result<()> {
    if job_ids.is_some_and(<[String]>::is_empty) {
        return Ok(());
    }
    let mut revision = Revision::begin(app).await?;
    let text = "UPDATE source_job SET seen_at = $2 WHERE source_id = $1 AND seen_at < $2";
    match job_ids {
        Some(ids) => {
            revision.see(ids, at).await?;
            let text = format!("{text} AND job_id IN (SELECT value FROM json_each($3))");
            sql!(text, &source.id, at, Json(ids)).execute(&mut revision.tx).await?;
        }
        None => {
            let jobs = "UPDATE job SET last_seen_at = $2 WHERE last_seen_at < $2
                AND id IN (SELECT job_id FROM source_job WHERE source_id = $1)";
            for text in [jobs, text] {
                sql!(text, &source.id, at).execute(&mut revision.tx).await?;
            }
        }
    }
    revision.commit().await
}
