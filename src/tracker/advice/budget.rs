//! How many new results one seeker gets in any hour.

use jobwire_protocol::ErrorCode;

use super::Kind;
use crate::clock::{HOUR, Millis};
use crate::context::Call;
use crate::error::{Error, Result};
use crate::store::{Executor, Tx, sql};

pub async fn check(on: Executor<'_>, call: &Call, kind: Kind) -> Result<()> {
    let (most, noun): (i64, _) = match kind {
        Kind::Fit => (40, "fit checks"),
        Kind::Letter => (20, "letters"),
    };
    let now = call.app.now();
    let text = "SELECT at FROM budget_use WHERE account_id = $1 AND kind = $2 AND at > $3
        ORDER BY at DESC LIMIT 1 OFFSET $4";
    let blocking = sql!(text, call.account_id(), kind.name(), now - HOUR, most - 1);
    let Some((at,)) = blocking.optional::<(Millis,)>(on).await? else { return Ok(()) };
    let message =
        format!("This hour's {most} new {noun} are used up. Kept results are still served.");
    Err(Error::new(ErrorCode::RateLimited, message).retry_after(at + HOUR - now))
}

/// `tx` holds the account's lock.
pub async fn spend(tx: &mut Tx, call: &Call, kind: Kind) -> Result<()> {
    check((&mut *tx).into(), call, kind).await?;
    let (account_id, now) = (call.account_id(), call.app.now());
    let text = "DELETE FROM budget_use WHERE account_id = $1 AND kind = $2 AND at <= $3";
    sql!(text, account_id, kind.name(), now - HOUR).execute(&mut *tx).await?;
    sql!("INSERT INTO budget_use VALUES ($1, $2, $3)", account_id, kind.name(), now)
        .execute(tx)
        .await?;
    Ok(())
}
