//! The matches that a viewer has seen. Each has its own, so an agent's look hides nothing from the
//! user.

use jobwire_protocol::ActivityKind;
use jobwire_text::counted;

use super::viewer;
use crate::activity::Change;
use crate::context::Call;
use crate::error::Result;
use crate::store::{Executor, Json, sql};

pub async fn mark<'a>(
    on: impl Into<Executor<'a>>,
    account_id: &str,
    viewer: &str,
    job_ids: &[String],
) -> Result<u64> {
    let text = "INSERT INTO match_look SELECT $1, $2, job_id FROM job_match
        WHERE account_id = $1 AND job_id IN (SELECT value FROM json_each($3)) ON CONFLICT DO NOTHING";
    sql!(text, account_id, viewer, Json(job_ids)).execute(on).await
}

pub async fn set(call: &Call, job_ids: &[String], is_seen: bool) -> Result<()> {
    let (account_id, viewer) = (call.account_id(), viewer(&call.caller));
    let mut tx = call.begin().await?;
    let (count, state) = if is_seen {
        (mark(&mut tx, account_id, viewer, job_ids).await?, "seen")
    } else {
        let text = "DELETE FROM match_look
            WHERE account_id = $1 AND viewer = $2 AND job_id IN (SELECT value FROM json_each($3))";
        (sql!(text, account_id, viewer, Json(job_ids)).execute(&mut tx).await?, "new")
    };
    let summary = format!("Marked {} as {state}", counted(count, "matching job"));
    call.commit(tx, Change::new(ActivityKind::Matches, summary)).await
}
