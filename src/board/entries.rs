//! The board's rows, and the one step that moves a job.

use sqlx::types::Text;

use super::{allowance, claims};
use crate::context::Call;
use crate::crypto;
use crate::error::{Error, Result};
use crate::protocol::{QueueCounts, QueueStatus, Stage};
use crate::store::{Executor, Json, Tx, sql};

const MOST_ENTRIES: i64 = 20_000;

/// What came with a move, for the job's history.
#[derive(Default)]
pub struct Details {
    pub note: Option<String>,
    pub confirmation: Option<String>,
    pub questions: Vec<String>,
}

pub async fn stage_of<'a>(
    on: impl Into<Executor<'a>>,
    account_id: &str,
    job_id: &str,
) -> Result<Option<Stage>> {
    let text = "SELECT stage FROM board_entry WHERE account_id = $1 AND job_id = $2";
    let stage: Option<(Text<Stage>,)> = sql!(text, account_id, job_id).optional(on).await?;
    Ok(stage.map(|(stage,)| stage.0))
}

/// Puts a job at a stage, on a transaction that holds the account's lock. Every move goes through
/// here, so none lets an agent apply beyond the daily limit.
pub async fn move_to(
    tx: &mut Tx,
    call: &Call,
    job_id: &str,
    stage: Stage,
    details: Details,
) -> Result<()> {
    let (account_id, now) = (call.account_id(), call.app.now());
    let before = stage_of(&mut *tx, account_id, job_id).await?;
    let applies = stage.is_applied() && !before.is_some_and(Stage::is_applied);
    if applies && call.caller.is_agent() {
        allowance::require_place(tx, call, job_id).await?;
    } else {
        claims::require_free(&mut *tx, call, job_id).await?;
    }
    let text = "SELECT count(*), coalesce(max(position), 0) FROM board_entry WHERE account_id = $1";
    let (count, last): (i64, i64) = sql!(text, account_id).one(&mut *tx).await?;
    if before.is_none() && count >= MOST_ENTRIES {
        return Err(Error::forbidden(format!(
            "A board holds {MOST_ENTRIES} jobs. Remove some first."
        )));
    }
    sql!(
        "INSERT INTO board_entry (account_id, job_id, stage, note, added_at, moved_at, position,
             applied_at) VALUES ($1, $2, $3, $4, $5, $5, $6, $7)
         ON CONFLICT (account_id, job_id) DO UPDATE SET stage = $3, moved_at = $5,
             note = coalesce($4, board_entry.note), applied_at = coalesce($7, board_entry.applied_at),
             replied_at = CASE WHEN $8 THEN coalesce(board_entry.replied_at, $9) END,
             claim_ends_at = NULL",
        account_id,
        job_id,
        stage,
        details.note.as_ref(),
        now,
        last + 1,
        applies.then_some(now),
        stage.is_past_applied(),
        (before == Some(Stage::Applied) && stage.is_reply()).then_some(now),
    )
    .execute(&mut *tx)
    .await?;
    if applies && stage != Stage::Applied {
        log(tx, call, job_id, Stage::Applied, Details::default()).await?;
    }
    // Back at applied from a later stage, it is the same application.
    if applies || stage != Stage::Applied {
        log(tx, call, job_id, stage, details).await?;
    }
    Ok(())
}

/// Takes a job off the board. Its events stay, as the daily limit counts them.
pub async fn remove(tx: &mut Tx, call: &Call, job_id: &str) -> Result<()> {
    claims::require_free(&mut *tx, call, job_id).await?;
    for table in ["board_entry", "board_note"] {
        let text = format!("DELETE FROM {table} WHERE account_id = $1 AND job_id = $2");
        sql!(text, call.account_id(), job_id).execute(&mut *tx).await?;
    }
    Ok(())
}

async fn log(tx: &mut Tx, call: &Call, job_id: &str, stage: Stage, details: Details) -> Result<()> {
    sql!(
        "INSERT INTO board_event (id, account_id, job_id, stage, at, by_agent, note, confirmation,
             questions) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
        crypto::new_id(),
        call.account_id(),
        job_id,
        stage,
        call.app.now(),
        call.caller.is_agent(),
        details.note,
        details.confirmation,
        Json(details.questions),
    )
    .execute(tx)
    .await?;
    Ok(())
}

pub async fn counts<'a>(on: impl Into<Executor<'a>>, account_id: &str) -> Result<QueueCounts> {
    let text = "SELECT stage, count(*) FROM board_entry WHERE account_id = $1 GROUP BY stage";
    let mut counts = QueueCounts::default();
    for (Text(stage), count) in sql!(text, account_id).all::<(Text<Stage>, i64)>(on).await? {
        *match stage.in_queue() {
            None => continue,
            Some(QueueStatus::Queued) => &mut counts.queued,
            Some(QueueStatus::Applied) => &mut counts.applied,
            Some(QueueStatus::Skipped) => &mut counts.skipped,
            Some(QueueStatus::Failed) => &mut counts.failed,
        } += count;
        counts.total += count;
    }
    Ok(counts)
}
