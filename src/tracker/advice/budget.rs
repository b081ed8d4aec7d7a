//! How many new results one seeker gets in any hour.

use jobwire_protocol::ErrorCode;

use super::Kind;
use crate::context::Call;
use crate::error::{Error, Result};
use crate::store::{Executor, Tx};
use crate::throttle::HourlyBudget;

fn budget(kind: Kind) -> (HourlyBudget, &'static str) {
    let (most, noun) = match kind {
        Kind::Fit => (40, "fit checks"),
        Kind::Letter => (20, "letters"),
    };
    (HourlyBudget { kind: kind.name(), most }, noun)
}

pub async fn check(on: Executor<'_>, call: &Call, kind: Kind) -> Result<()> {
    let (budget, noun) = budget(kind);
    let Some(wait) = budget.wait(on, call).await? else { return Ok(()) };
    let most = budget.most;
    let message =
        format!("This hour's {most} new {noun} are used up. Kept results are still served.");
    Err(Error::new(ErrorCode::RateLimited, message).retry_after(wait))
}

/// `tx` holds the account's lock.
pub async fn spend(tx: &mut Tx, call: &Call, kind: Kind) -> Result<()> {
    check((&mut *tx).into(), call, kind).await?;
    budget(kind).0.spend(tx, call).await
}
