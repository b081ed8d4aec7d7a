//! Waiting for a user's slow work. Turns are held in the database, so every replica honours them.

use std::time::Duration;

use futures_util::future::BoxFuture;
use jobwire_protocol::ErrorCode;
use tokio::time::timeout_at;

use crate::clock::{MINUTE, Millis};
use crate::context::Call;
use crate::crypto::new_id;
use crate::error::{Error, Result};
use crate::store::sql;

const POLL: Duration = Duration::from_millis(100);

/// Runs `work`, which keeps its own result. If that outlasts the caller's deadline it goes on
/// alone, and the caller gets a second run, in which no model is asked.
pub async fn in_time<T: Send + 'static>(
    call: &Call,
    work: impl Fn(Call) -> BoxFuture<'static, Result<T>>,
) -> Result<T> {
    let mut unhurried = call.clone();
    let Some(deadline) = unhurried.caller.deadline.take() else { return work(unhurried).await };
    match timeout_at(deadline, tokio::spawn(work(unhurried))).await {
        Ok(finished) => finished?,
        Err(_) => work(call.clone()).await,
    }
}

/// Runs `work` once one of `subjects` is free for the caller, waiting at most `span` for that.
/// A turn whose holder dies ends by itself after `span`.
pub async fn in_turn<T>(
    call: &Call,
    subjects: &[&str],
    span: Millis,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let (id, deadline) = (new_id(), call.app.now() + span);
    while !claim(call, subjects, &id, span).await? {
        if call.app.now() > deadline || call.caller.is_overdue() {
            let message = "The model is still busy with earlier requests. Ask again shortly.";
            return Err(Error::new(ErrorCode::RateLimited, message).retry_after(MINUTE));
        }
        tokio::time::sleep(POLL).await;
    }
    let outcome = work.await;
    sql!("DELETE FROM model_turn WHERE id = $1", id).execute(&call.app.db).await?;
    outcome
}

async fn claim(call: &Call, subjects: &[&str], id: &str, span: Millis) -> Result<bool> {
    let (db, now) = (&call.app.db, call.app.now());
    // Reading first keeps those who wait away from the writer.
    let held = "SELECT subject FROM model_turn WHERE account_id = $1 AND ends_at > $2";
    let held: Vec<String> = sql!(held, call.account_id(), now).column(db).await?;
    for &subject in subjects {
        let claim = sql!(
            "INSERT INTO model_turn (account_id, subject, id, ends_at) VALUES ($1, $2, $3, $4)
             ON CONFLICT (account_id, subject) DO UPDATE SET id = $3, ends_at = $4
             WHERE model_turn.ends_at <= $5",
            call.account_id(),
            subject,
            id,
            now + span,
            now,
        );
        if !held.iter().any(|other| other == subject) && claim.execute(db).await? > 0 {
            return Ok(true);
        }
    }
    Ok(false)
}
