//! Keeps a result for as long as what it was made from stays the same.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Kind, budget, seeker_stamp};
use crate::catalog::FullJob;
use crate::clock::{MINUTE, Millis};
use crate::context::Call;
use crate::error::Result;
use crate::profile::StoredProfile;
use crate::store::{Executor, Json, sql};

/// `force` is ignored for this long after a computation.
const FORCE_PAUSE: Millis = MINUTE;

pub struct Fresh<T> {
    pub value: T,
    pub model: String,
    /// Shown in the queue.
    pub score: Option<i64>,
}

pub struct Kept<T> {
    pub value: T,
    pub model: String,
    pub was_cached: bool,
}

struct Slot<'a> {
    call: &'a Call,
    kind: Kind,
    job_id: &'a str,
    stamp: String,
    /// An older result will not do.
    since: Millis,
}

/// The kept result, else that of `compute`, which counts against the hourly budget.
pub async fn get<T: Serialize + DeserializeOwned>(
    call: &Call,
    kind: Kind,
    profile: &StoredProfile,
    job: &FullJob,
    force: bool,
    compute: impl Future<Output = Result<Fresh<T>>>,
) -> Result<Kept<T>> {
    let slot = Slot {
        call,
        kind,
        job_id: &job.job.id,
        stamp: seeker_stamp(kind, profile) + &job.stamp,
        since: if force { call.app.now() - FORCE_PAUSE } else { 0 },
    };
    if let Some(kept) = slot.read((&call.app.db).into()).await? {
        return Ok(kept);
    }
    budget::check((&call.app.db).into(), call, kind).await?;
    let fresh = compute.await?;

    let mut tx = call.begin().await?;
    // Of several requests at once, one is counted and all get its result.
    if let Some(kept) = slot.read((&mut tx).into()).await? {
        return Ok(kept);
    }
    budget::spend(&mut tx, call, kind).await?;
    sql!(
        "INSERT INTO computed (account_id, job_id, kind, stamp, model, computed_at, score, value)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
         ON CONFLICT (account_id, job_id, kind)
         DO UPDATE SET stamp = $4, model = $5, computed_at = $6, score = $7, value = $8",
        call.account_id(),
        slot.job_id,
        kind.name(),
        slot.stamp,
        &fresh.model,
        call.app.now(),
        fresh.score,
        Json(&fresh.value),
    )
    .execute(&mut tx)
    .await?;
    tx.commit().await?;
    Ok(Kept { value: fresh.value, model: fresh.model, was_cached: false })
}

impl Slot<'_> {
    async fn read<T: DeserializeOwned>(&self, on: Executor<'_>) -> Result<Option<Kept<T>>> {
        let kept: Option<(Json<T>, String)> = sql!(
            "SELECT value, model FROM computed
             WHERE account_id = $1 AND job_id = $2 AND kind = $3 AND stamp = $4 AND computed_at > $5",
            self.call.account_id(),
            self.job_id,
            self.kind.name(),
            &self.stamp,
            self.since,
        )
        .optional(on)
        .await?;
        Ok(kept.map(|(Json(value), model)| Kept { value, model, was_cached: true }))
    }
}
