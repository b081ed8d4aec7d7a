//! Hands a source's postings to a task. Doing so again adds nothing, so a run can be resumed.

use std::collections::HashMap;

use jobwire_postings::posting::Posting;
use jobwire_protocol::SourceOutcome;

use super::tasks::{self, TaskRow};
use crate::catalog;
use crate::clock::Millis;
use crate::context::App;
use crate::error::Result;
use crate::store::{Json, Tx, sql};

/// A posting that matches.
pub struct Found {
    pub job_id: String,
    /// The words are in its title, and not only in its text.
    pub is_in_title: bool,
    /// `None` if it came from the catalog.
    pub fresh: Option<Posting>,
}

/// How the read of a source ended.
pub struct Ending {
    pub outcome: SourceOutcome,
    pub reason: Option<String>,
    pub matched: i64,
}

/// Delivers as much of `found` as the task has room for. Gives the room that is then left.
pub async fn deliver(
    app: &App,
    task: &TaskRow,
    source_number: i64,
    mut found: Vec<Found>,
    listed_at: Millis,
    ending: Option<Ending>,
) -> Result<usize> {
    // Only what is paid for enters the account's catalog.
    found.truncate(tasks::own(&app.db, &task.account_id, &task.id).await?.room());
    let fresh = found.iter_mut().filter_map(|found| found.fresh.take()).collect();
    catalog::save(app, Some(&task.account_id), fresh, listed_at).await?;

    let mut tx = app.db.begin_for(&task.account_id).await?;
    let task = tasks::own(&mut tx, &task.account_id, &task.id).await?;
    if !task.status.is_active() {
        return Ok(0);
    }
    let job_ids: Vec<String> = found.into_iter().take(task.room()).map(|one| one.job_id).collect();
    let added = add_results(&mut tx, &task, &job_ids).await?;
    let text =
        "UPDATE task_source SET delivered = delivered + $3 WHERE task_id = $1 AND number = $2";
    sql!(text, &task.id, source_number, added).execute(&mut tx).await?;
    if let Some(Ending { outcome, reason, matched }) = ending {
        // A second read, after a crash, must not disown what the first delivered.
        let text = "UPDATE task_source SET outcome = $3, reason = $4, matched = $5
            WHERE task_id = $1 AND number = $2 AND outcome IS NULL";
        sql!(text, &task.id, source_number, outcome, reason, matched).execute(&mut tx).await?;
    }
    sql!("UPDATE task SET updated_at = $2 WHERE id = $1", &task.id, app.now())
        .execute(&mut tx)
        .await?;
    tx.commit().await?;
    Ok(task.room() - added as usize)
}

/// A posting that repeats a known job word for word is delivered as that job, which the user may
/// have queued or applied to already. Gives the number that the task did not yet have.
async fn add_results(tx: &mut Tx, task: &TaskRow, job_ids: &[String]) -> Result<i64> {
    let text = "SELECT job.id, coalesce(twin.id, job.id) FROM job
        LEFT JOIN job AS twin ON twin.id = job.duplicate_of AND twin.stamp = job.stamp
        WHERE job.id IN (SELECT value FROM json_each($1))";
    let known_as: Vec<(String, String)> = sql!(text, Json(job_ids)).all(&mut *tx).await?;
    let known_as: HashMap<String, String> = known_as.into_iter().collect();
    let mut added = 0;
    for job_id in job_ids.iter().filter_map(|id| known_as.get(id)) {
        let text = "INSERT INTO task_result VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        let position = task.result_count + added + 1;
        added += sql!(text, &task.id, job_id, position).execute(&mut *tx).await? as i64;
    }
    Ok(added)
}
