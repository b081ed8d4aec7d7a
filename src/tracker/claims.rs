//! Two agents, one job. A claim keeps other agents off a queued job, and holds its place in the
//! daily allowance, until the job moves or the time is up.
//!
//! A report of `applied` is taken from anyone: once a form is sent, the board must say so.

use std::sync::LazyLock;

use jobwire_protocol::{ActivityKind, ClaimJobInput, ClaimJobOutput, ErrorCode, JobClaim, Stage};
use jobwire_text::counted;
use sqlx::types::Text;

use super::{allowance, entries, queue, repeats};
use crate::catalog::{self, JobRow};
use crate::clock::{self, MINUTE, Millis};
use crate::context::{Call, Caller, confirm};
use crate::crypto;
use crate::error::{Error, Result};
use crate::store::{Executor, Tx, sql};

#[derive(sqlx::FromRow)]
pub struct ClaimColumns {
    claim_name: Option<String>,
    claim_ends_at: Option<Millis>,
}

impl ClaimColumns {
    pub fn current(&self, now: Millis) -> Option<JobClaim> {
        let ends_at = self.claim_ends_at.filter(|&ends_at| ends_at > now)?;
        Some(JobClaim { by: self.claim_name.clone()?, until: clock::iso(ends_at) })
    }
}

/// Tells connections apart. Over stdio there is no key, and each process is one connection.
pub fn holder(caller: &Caller) -> &str {
    static PROCESS: LazyLock<String> = LazyLock::new(crypto::new_id);
    caller.connection_id.as_ref().unwrap_or(&PROCESS)
}

pub async fn claim(call: &Call, input: ClaimJobInput) -> Result<ClaimJobOutput> {
    let job = catalog::find(&call.app.db, call.account_id(), &input).await?;
    let mut tx = call.begin().await?;
    require_free(&mut tx, call, &job.id).await?;
    let ends_at = (!input.release).then(|| call.app.now() + input.minutes * MINUTE);
    let (verb, effect) = if input.release {
        ("Released", "give up the claim".to_owned())
    } else {
        require_claimable(&mut tx, call, &job).await?;
        let time = counted(input.minutes, "minute");
        ("Claimed", format!("hold the job and one place in the daily allowance for {time}"))
    };
    confirm::require(input.confirm, &effect, 0)?;
    let set = sql!(
        "UPDATE board_entry SET claim_holder = $3, claim_name = $4, claim_ends_at = $5
         WHERE account_id = $1 AND job_id = $2",
        call.account_id(),
        &job.id,
        holder(&call.caller),
        &call.caller.name,
        ends_at,
    );
    set.execute(&mut tx).await?;
    let allowance = allowance::within(&mut tx, call).await?;
    call.commit(tx, queue::change(ActivityKind::Queue, verb, &job)).await?;
    let claim =
        ends_at.map(|end| JobClaim { by: call.caller.name.clone(), until: clock::iso(end) });
    Ok(ClaimJobOutput { claim, allowance })
}

async fn require_claimable(tx: &mut Tx, call: &Call, job: &JobRow) -> Result<()> {
    match entries::stage_of(&mut *tx, call.account_id(), &job.id).await? {
        Some(Stage::Queued) => {}
        Some(stage) => {
            let message = format!("This job is at `{stage}`, not queued. Go on to the next one.");
            return Err(Error::forbidden(message));
        }
        None => return Err(Error::forbidden("Only a queued job can be claimed. Queue it first.")),
    }
    let twins: Vec<(Text<Stage>, bool)> = sql!(
        "SELECT stage, coalesce(claim_ends_at, 0) > $3 FROM board_entry
         WHERE account_id = $1 AND job_id <> $2 AND job_id IN
             (SELECT id FROM job WHERE role_key = (SELECT role_key FROM job WHERE id = $2)
              UNION ALL SELECT id FROM job WHERE link_key = (SELECT link_key FROM job WHERE id = $2))",
        call.account_id(),
        &job.id,
        call.app.now(),
    )
    .all(&mut *tx)
    .await?;
    let text = format!("SELECT {} FROM job WHERE id = $1", repeats::COLUMNS);
    let opening = sql!(text, &job.id).all(&mut *tx).await?;
    let is_repeat = !repeats::among(&mut *tx, call.account_id(), opening).await?.is_empty();
    if is_repeat || twins.iter().any(|(stage, is_claimed)| stage.0.is_applied() || *is_claimed) {
        let message =
            "Another posting of this role is claimed or applied to. Go on to the next job.";
        return Err(Error::forbidden(message));
    }
    allowance::require_place(tx, call, &job.id).await
}

/// Refuses an agent a job that another has claimed. The user is never refused.
pub async fn require_free<'a>(
    on: impl Into<Executor<'a>>,
    call: &Call,
    job_id: &str,
) -> Result<()> {
    if !call.caller.is_agent() {
        return Ok(());
    }
    let now = call.app.now();
    let text = "SELECT claim_name, claim_ends_at FROM board_entry
        WHERE account_id = $1 AND job_id = $2 AND claim_ends_at > $3 AND claim_holder <> $4";
    let query = sql!(text, call.account_id(), job_id, now, holder(&call.caller));
    let Some((name, ends_at)) = query.optional::<(String, Millis)>(on).await? else {
        return Ok(());
    };
    let message =
        format!("\"{name}\" is applying to this job. Leave it, and go on to the next one.");
    Err(Error::new(ErrorCode::JobClaimed, message).retry_after(ends_at - now))
}

/// The ids of the jobs that other connections hold.
pub async fn of_others(call: &Call) -> Result<Vec<String>> {
    let text = "SELECT job_id FROM board_entry
        WHERE account_id = $1 AND claim_ends_at > $2 AND claim_holder <> $3";
    sql!(text, call.account_id(), call.app.now(), holder(&call.caller)).column(&call.app.db).await
}
