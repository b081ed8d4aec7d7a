//! Keeps a result for as long as what it was made from stays the same.

use futures_util::future::BoxFuture;
use jobwire_protocol::ErrorCode;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Kind, budget, seeker_stamp};
use crate::catalog::FullJob;
use crate::clock::{MINUTE, Millis};
use crate::context::{App, Call};
use crate::error::Result;
use crate::models::{self, Availability, FALLBACK};
use crate::profile::StoredProfile;
use crate::profile::resumes::HEURISTIC;
use crate::store::{Executor, Json, Tx, sql};

/// `force` is ignored for this long after a computation.
const FORCE_PAUSE: Millis = MINUTE;
/// A model that failed is not asked the same again for this long.
const RETRY_PAUSE: Millis = 15 * MINUTE;

pub struct Fresh<T> {
    pub value: T,
    /// The model that refined it, if one did.
    pub model: Option<String>,
    /// Shown in the queue.
    pub score: Option<i64>,
}

pub struct Kept<T> {
    pub value: T,
    pub model: String,
    pub was_cached: bool,
}

/// Where one seeker's result for one job is kept.
pub struct Slot<'a> {
    app: &'a App,
    account_id: &'a str,
    kind: Kind,
    job_id: &'a str,
    stamp: String,
    force: bool,
}

#[derive(sqlx::FromRow)]
struct Row {
    value: String,
    model: String,
    computed_at: Millis,
}

impl<'a> Slot<'a> {
    pub fn new(
        app: &'a App,
        account_id: &'a str,
        kind: Kind,
        profile: &StoredProfile,
        job: &'a FullJob,
        force: bool,
    ) -> Self {
        let stamp = seeker_stamp(kind, profile) + &job.stamp;
        Self { app, account_id, kind, job_id: &job.job.id, stamp, force }
    }

    /// The kept result, else that of `compute`, which counts against the hourly budget.
    pub async fn get<T: Serialize + DeserializeOwned>(
        mut self,
        call: &Call,
        compute: BoxFuture<'_, Result<Fresh<T>>>,
    ) -> Result<Kept<T>> {
        let availability = models::availability(self.app, self.account_id).await?;
        if availability == Availability::NoModel {
            return self.by_rules(call, compute).await;
        }
        if call.caller.is_overdue() {
            // The run that still awaits the model has paid, and will keep its result.
            let (value, model) = (compute.await?.value, FALLBACK.to_owned());
            return Ok(Kept { value, model, was_cached: false });
        }
        let mut kept = if availability == Availability::Ready && call.caller.may_ask_model {
            self.with_model(call, compute).await?
        } else {
            // Forcing could only trade a model's result for a lesser one.
            self.force = false;
            self.by_rules(call, compute).await?
        };
        if kept.model == HEURISTIC {
            FALLBACK.clone_into(&mut kept.model);
        }
        Ok(kept)
    }

    pub async fn peek<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let row = self.read((&self.app.db).into()).await?;
        row.map(|row| Ok(row.into_kept()?.value)).transpose()
    }

    /// Whether [`Slot::get`] would ask a model, for a caller who may.
    pub async fn would_ask_model(&self) -> Result<bool> {
        let row = self.read((&self.app.db).into()).await?;
        Ok(row.is_none_or(|row| self.awaits_model(&row))
            && models::availability(self.app, self.account_id).await? == Availability::Ready)
    }

    /// Rules are quick, so requests that race each compute. One is counted, and all get its result.
    async fn by_rules<T: Serialize + DeserializeOwned>(
        &self,
        call: &Call,
        compute: BoxFuture<'_, Result<Fresh<T>>>,
    ) -> Result<Kept<T>> {
        if let Some(row) = self.read((&self.app.db).into()).await? {
            return row.into_kept();
        }
        budget::check((&self.app.db).into(), call, self.kind).await?;
        let fresh = compute.await?;
        let mut tx = call.begin().await?;
        if let Some(row) = self.read((&mut tx).into()).await? {
            return row.into_kept();
        }
        budget::spend(&mut tx, call, self.kind).await?;
        self.keep(tx, fresh, HEURISTIC).await
    }

    /// A model costs, so one request computes while the others wait, and it pays first.
    async fn with_model<T: Serialize + DeserializeOwned>(
        &self,
        call: &Call,
        compute: BoxFuture<'_, Result<Fresh<T>>>,
    ) -> Result<Kept<T>> {
        if let Some(row) = self.read((&self.app.db).into()).await?
            && !self.awaits_model(&row)
        {
            return row.into_kept();
        }
        let subject = format!("{} {}", self.kind.name(), self.job_id);
        let span = models::longest_ask(self.app);
        models::in_turn(call, &[&subject], span, Box::pin(self.pay_and_compute(call, compute)))
            .await
    }

    async fn pay_and_compute<T: Serialize + DeserializeOwned>(
        &self,
        call: &Call,
        compute: BoxFuture<'_, Result<Fresh<T>>>,
    ) -> Result<Kept<T>> {
        let stopgap = match self.read((&self.app.db).into()).await? {
            Some(row) if !self.awaits_model(&row) => return row.into_kept(),
            other => other,
        };
        let mut tx = call.begin().await?;
        match (budget::spend(&mut tx, call, self.kind).await, stopgap) {
            (Ok(()), _) => tx.commit().await?,
            (Err(error), Some(row)) if error.code() == ErrorCode::RateLimited => {
                return row.into_kept();
            }
            (Err(error), _) => return Err(error),
        }
        let fresh = compute.await?;
        self.keep(call.begin().await?, fresh, FALLBACK).await
    }

    /// Whether a model was never asked for this, or failed long enough ago.
    fn awaits_model(&self, row: &Row) -> bool {
        row.model == HEURISTIC
            || (row.model == FALLBACK && row.computed_at <= self.app.now() - RETRY_PAUSE)
    }

    async fn read(&self, on: Executor<'_>) -> Result<Option<Row>> {
        sql!(
            "SELECT value, model, computed_at FROM computed
             WHERE account_id = $1 AND job_id = $2 AND kind = $3 AND stamp = $4 AND computed_at > $5",
            self.account_id,
            self.job_id,
            self.kind.name(),
            &self.stamp,
            if self.force { self.app.now() - FORCE_PAUSE } else { 0 },
        )
        .optional(on)
        .await
    }

    async fn keep<T: Serialize>(
        &self,
        mut tx: Tx,
        fresh: Fresh<T>,
        unrefined: &str,
    ) -> Result<Kept<T>> {
        let model = fresh.model.unwrap_or_else(|| unrefined.to_owned());
        let write = sql!(
            "INSERT INTO computed (account_id, job_id, kind, stamp, model, computed_at, score, value)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
             ON CONFLICT (account_id, job_id, kind)
             DO UPDATE SET stamp = $4, model = $5, computed_at = $6, score = $7, value = $8",
            self.account_id,
            self.job_id,
            self.kind.name(),
            &self.stamp,
            &model,
            self.app.now(),
            fresh.score,
            Json(&fresh.value),
        );
        write.execute(&mut tx).await?;
        tx.commit().await?;
        Ok(Kept { value: fresh.value, model, was_cached: false })
    }
}

impl Row {
    fn into_kept<T: DeserializeOwned>(self) -> Result<Kept<T>> {
        Ok(Kept { value: serde_json::from_str(&self.value)?, model: self.model, was_cached: true })
    }
}
