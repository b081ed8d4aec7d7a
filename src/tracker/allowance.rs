//! The daily limit. It counts agents' applications as events, so nothing later refunds one, and
//! each claim as a place that is held. Recording history uses none of it.

use std::collections::HashSet;

use const_format::formatcp;
use jiff::civil::Date;
use jobwire_protocol::tool::{CLAIM_JOB, GET_APPLY_PACK};
use jobwire_protocol::{Allowance, ErrorCode, Stage};

use super::claims;
use super::entries::Sent;
use crate::clock::{self, DAY, Millis};
use crate::context::Call;
use crate::error::{Error, Result};
use crate::profile::preferences;
use crate::store::{Executor, Tx, sql};

const RECENT: Millis = 2 * DAY;

/// Tells history from an application that was just sent under an old date.
pub struct RecentWork {
    since: Date,
    /// The jobs that an agent has queued, claimed or taken a pack for since then.
    job_ids: HashSet<String>,
}

impl RecentWork {
    pub async fn load<'a>(on: impl Into<Executor<'a>>, call: &Call) -> Result<Self> {
        let since = call.app.now() - RECENT;
        let text = formatcp!("SELECT job_id FROM board_event
                WHERE account_id = $1 AND stage = 'queued' AND at > $2 AND by_agent
            UNION SELECT job.id FROM activity JOIN job ON job.id = target OR job.slug = target
                WHERE activity.account_id = $1 AND at > $2 AND actor = 'agent'
                    AND action IN ('{CLAIM_JOB}', '{GET_APPLY_PACK}') AND outcome IN ('ok', 'pending')");
        let job_ids = sql!(text, call.account_id(), since).column::<String>(on).await?;
        Ok(Self { since: clock::date(since), job_ids: job_ids.into_iter().collect() })
    }

    pub fn is_history(&self, job_id: &str, applied_on: Date) -> bool {
        applied_on < self.since && !self.job_ids.contains(job_id)
    }
}

/// An application of the last 24 hours, or a claim.
#[derive(sqlx::FromRow)]
struct Place {
    free_at: Millis,
    job_id: String,
    /// Of a claim.
    holder: Option<String>,
}

/// As the user sees it, with every claim taken off.
pub async fn of<'a>(
    on: impl Into<Executor<'a>>,
    account_id: &str,
    limit: Option<i64>,
    now: Millis,
) -> Result<Allowance> {
    Ok(measure(limit, &taken(on.into(), account_id, now).await?, ""))
}

/// As the caller sees it: the places of its own claims are still there to use.
pub async fn left_to<'a>(
    on: impl Into<Executor<'a>>,
    call: &Call,
    limit: Option<i64>,
) -> Result<Allowance> {
    let places = taken(on.into(), call.account_id(), call.app.now()).await?;
    Ok(measure(limit, &places, claims::holder(&call.caller)))
}

/// [`left_to`], as a change in progress leaves it.
pub async fn within(tx: &mut Tx, call: &Call) -> Result<Allowance> {
    let limit = preferences::load(&mut *tx, call.account_id()).await?.daily_limit;
    left_to(tx, call, limit).await
}

/// Whether recording this application uses a place, which must then be free.
pub async fn require_for(tx: &mut Tx, call: &Call, job_id: &str, sent: Sent) -> Result<bool> {
    if !call.caller.is_agent() {
        return Ok(false);
    }
    if let Sent::On(day) = sent
        && RecentWork::load(&mut *tx, call).await?.is_history(job_id, day)
    {
        return Ok(false);
    }
    require_place(tx, call, job_id).await?;
    Ok(true)
}

/// Refuses to apply to, or claim, a job for which there is no place. `tx` holds the account's
/// lock, so the count is still true when that is written.
pub async fn require_place(tx: &mut Tx, call: &Call, job_id: &str) -> Result<()> {
    let now = call.app.now();
    let limit = preferences::load(&mut *tx, call.account_id()).await?.daily_limit;
    if limit.is_none() {
        return Ok(());
    }
    let places = taken(tx.into(), call.account_id(), now).await?;
    let is_held = places.iter().any(|place| place.holder.is_some() && place.job_id == job_id);
    let blocking = limit.and_then(|limit| places.get(limit as usize - 1));
    let Some(blocking) = blocking.filter(|_| !is_held) else { return Ok(()) };
    let allowance = measure(limit, &places, "");
    let cause = if allowance.claimed.is_some() { "used up or held by claims" } else { "used up" };
    let message = format!(
        "The daily limit is {cause}, so this was not recorded. Stop applying, and tell the user if \
         the form was already sent."
    );
    Err(Error::new(ErrorCode::LimitExhausted, message)
        .retry_after(blocking.free_at - now)
        .with(|failure| failure.allowance = Some(allowance)))
}

/// The last to come free is first.
async fn taken(on: Executor<'_>, account_id: &str, now: Millis) -> Result<Vec<Place>> {
    let text = "SELECT at + $4 AS free_at, job_id, CAST(NULL AS TEXT) AS holder FROM board_event
            WHERE account_id = $1 AND stage = $2 AND at > $3 - $4 AND by_agent AND NOT is_history
        UNION ALL SELECT claim_ends_at, job_id, claim_holder FROM board_entry
            WHERE account_id = $1 AND claim_ends_at > $3
        ORDER BY 1 DESC";
    sql!(text, account_id, Stage::Applied, now, DAY).all(on).await
}

fn measure(limit: Option<i64>, places: &[Place], viewer: &str) -> Allowance {
    let holders = || places.iter().filter_map(|place| place.holder.as_deref());
    let claimed = holders().count() as i64;
    let own = holders().filter(|holder| *holder == viewer).count() as i64;
    let remaining = limit.map(|limit| (limit - places.len() as i64).max(0) + own);
    Allowance {
        limit,
        used: places.len() as i64 - claimed,
        claimed: (claimed > 0).then_some(claimed),
        remaining,
        exhausted: remaining == Some(0),
    }
}
