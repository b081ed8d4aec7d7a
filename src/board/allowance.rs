//! The daily limit. It counts agents' applications as events, so nothing later refunds one.

use crate::clock::{DAY, Millis};
use crate::context::Call;
use crate::error::{Error, Result};
use crate::profile::preferences;
use crate::protocol::{Allowance, ErrorCode, Stage};
use crate::store::{Executor, Tx, sql};

pub async fn of<'a>(
    on: impl Into<Executor<'a>>,
    account_id: &str,
    limit: Option<i64>,
    now: Millis,
) -> Result<Allowance> {
    Ok(measure(limit, &recent(on.into(), account_id, now).await?))
}

/// Refuses an agent's application over the limit. `tx` holds the account's lock, so the count is
/// still true when the application is written.
pub async fn require_one(tx: &mut Tx, call: &Call) -> Result<()> {
    let now = call.app.now();
    let limit = preferences::load(&mut *tx, call.account_id()).await?.daily_limit;
    let applications = recent(tx.into(), call.account_id(), now).await?;
    let Some(blocking) = limit.and_then(|limit| applications.get(limit as usize - 1)) else {
        return Ok(());
    };
    let message = "The daily limit is used up, so this was not recorded. Stop applying, and tell \
                   the user if the form was already sent.";
    Err(Error::new(ErrorCode::LimitExhausted, message)
        .retry_after(blocking + DAY - now)
        .with(|failure| failure.allowance = Some(measure(limit, &applications))))
}

/// When each application of the last 24 hours was made, newest first.
async fn recent(on: Executor<'_>, account_id: &str, now: Millis) -> Result<Vec<Millis>> {
    let text = "SELECT at FROM board_event
        WHERE account_id = $1 AND stage = $2 AND at > $3 AND by_agent ORDER BY at DESC";
    sql!(text, account_id, Stage::Applied, now - DAY).column(on).await
}

fn measure(limit: Option<i64>, applications: &[Millis]) -> Allowance {
    let used = applications.len() as i64;
    let remaining = limit.map(|limit| (limit - used).max(0));
    Allowance { limit, used, remaining, exhausted: remaining == Some(0) }
}
