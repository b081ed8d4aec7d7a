//! Claims due work, keeps its lease alive, and settles it.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use futures_util::FutureExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::{Handler, Next, Worker};
use crate::clock::{HOUR, Millis, SECOND};
use crate::crypto;
use crate::error::{Error, Result};
use crate::store::{Json, sql};

const POLL: Duration = Duration::from_secs(1);
const POLL_FOR_LEASE: Duration = Duration::from_millis(200);
const LEASE: Millis = 15 * SECOND;
const RENEWAL: Duration = Duration::from_secs(4);

#[derive(sqlx::FromRow)]
struct Claim {
    kind: String,
    subject: String,
    lease: String,
    requests: i64,
    failures: i64,
}

impl Worker {
    /// Works until the future is dropped. Runs that this cuts short resume when their leases end.
    pub async fn run(self, handlers: Vec<Handler>) {
        let with_slots = |handler: Handler| {
            let slots = Semaphore::new(handler.at_once);
            (Arc::new(handler), Arc::new(slots))
        };
        let handlers: Vec<(Arc<Handler>, Arc<Semaphore>)> =
            handlers.into_iter().map(with_slots).collect();
        let mut running = JoinSet::new();
        loop {
            loop {
                let mut free: Vec<(Arc<Handler>, OwnedSemaphorePermit)> = Vec::new();
                for (handler, slots) in &handlers {
                    let slot = slots.clone().try_acquire_owned().ok();
                    free.extend(slot.map(|slot| (handler.clone(), slot)));
                }
                let kinds: Vec<&str> = free.iter().map(|(handler, _)| handler.kind).collect();
                let claim = self.claim(&kinds).await;
                let claim =
                    claim.inspect_err(|error| tracing::error!("cannot claim work: {error}"));
                let Ok(Some(claim)) = claim else { break };
                let taken = free.into_iter().find(|(handler, _)| handler.kind == claim.kind);
                if let Some((handler, slot)) = taken {
                    running.spawn(self.clone().perform(handler, claim, slot));
                }
            }
            tokio::select! {
                () = self.alarm.notified() => {}
                () = sleep(POLL) => {}
                Some(_) = running.join_next() => {}
            }
        }
    }

    /// Does a piece of work here, due or not, as soon as no other process is doing it.
    pub async fn run_now<F>(&self, kind: &str, subject: &str, run: impl Fn() -> F) -> Result<()>
    where
        F: Future<Output = Result<Next>>,
    {
        loop {
            let now = self.clock.now();
            let claim = sql!(
                "INSERT INTO work (kind, subject, lease, lease_ends_at, due_at)
                 VALUES ($1, $2, $3, $4, $5) ON CONFLICT (kind, subject)
                 DO UPDATE SET lease = $3, lease_ends_at = $4 WHERE work.lease_ends_at <= $5
                 RETURNING kind, subject, lease, requests, failures",
                kind,
                subject,
                crypto::new_id(),
                now + LEASE,
                now,
            );
            if let Some(claim) = claim.optional(&self.db).await?
                && let Some(outcome) = self.while_leased(&claim, run()).await
            {
                self.settle(&claim, &outcome).await?;
                return outcome.map(drop);
            }
            sleep(POLL_FOR_LEASE).await;
        }
    }

    async fn claim(&self, kinds: &[&str]) -> Result<Option<Claim>> {
        let now = self.clock.now();
        // Looking first keeps an idle server from writing every second. The `|| ''` keeps the
        // planner on the index of times: by kind, it would sort every source for each claim.
        let due: Vec<(String, String)> = sql!(
            "SELECT kind, subject FROM work
             WHERE due_at <= $1 AND lease_ends_at <= $1
                 AND kind || '' IN (SELECT value FROM json_each($2))
             ORDER BY due_at LIMIT 8",
            now,
            Json(kinds),
        )
        .all(&self.db)
        .await?;
        for (kind, subject) in due {
            let claim = sql!(
                "UPDATE work SET lease = $3, lease_ends_at = $4
                 WHERE kind = $1 AND subject = $2 AND due_at <= $5 AND lease_ends_at <= $5
                 RETURNING kind, subject, lease, requests, failures",
                kind,
                subject,
                crypto::new_id(),
                now + LEASE,
                now,
            );
            if let Some(claim) = claim.optional(&self.db).await? {
                return Ok(Some(claim));
            }
        }
        Ok(None)
    }

    async fn perform(self, handler: Arc<Handler>, claim: Claim, _slot: OwnedSemaphorePermit) {
        let run = async { (handler.run)(claim.subject.clone()).await };
        let Some(outcome) = self.while_leased(&claim, run).await else { return };
        if let Err(error) = &outcome {
            tracing::error!(kind = claim.kind, "background work failed: {error}");
        }
        if let Err(error) = self.settle(&claim, &outcome).await {
            tracing::error!(kind = claim.kind, "cannot settle work: {error}");
        }
    }

    /// `None` if the lease was lost first. A panic is a failure like any other, and backs off.
    async fn while_leased(
        &self,
        claim: &Claim,
        run: impl Future<Output = Result<Next>>,
    ) -> Option<Result<Next>> {
        tokio::select! {
            outcome = AssertUnwindSafe(run).catch_unwind() => {
                Some(outcome.unwrap_or_else(|_| Err(Error::internal(anyhow!("it panicked")))))
            }
            () = self.hold(claim) => None,
        }
    }

    /// Renews the lease, and returns only if another replica has taken it.
    async fn hold(&self, claim: &Claim) {
        loop {
            sleep(RENEWAL).await;
            let renewal = sql!(
                "UPDATE work SET lease_ends_at = $4 WHERE kind = $1 AND subject = $2 AND lease = $3",
                &claim.kind,
                &claim.subject,
                &claim.lease,
                self.clock.now() + LEASE,
            );
            if let Ok(0) = renewal.execute(&self.db).await {
                return;
            }
        }
    }

    async fn settle(&self, claim: &Claim, outcome: &Result<Next>) -> Result<()> {
        let (due_at, failures) = match outcome {
            Ok(Next::Done) => (None, 0),
            Ok(Next::AgainAt(moment)) => (Some(*moment), 0),
            Err(_) => {
                let wait = (SECOND << claim.failures.min(12)).min(HOUR);
                (Some(self.clock.now() + wait), claim.failures + 1)
            }
        };
        let Claim { kind, subject, lease, requests, .. } = claim;
        let mine = "kind = $1 AND subject = $2 AND lease = $3";
        if due_at.is_none() {
            let text = format!("DELETE FROM work WHERE {mine} AND requests = $4");
            sql!(text, kind, subject, lease, *requests).execute(&self.db).await?;
        }
        // Work that was asked for again meanwhile stays due.
        let text = format!(
            "UPDATE work SET lease = NULL, lease_ends_at = 0, failures = $5,
                 due_at = CASE WHEN requests = $4 THEN coalesce($6, due_at) ELSE due_at END
             WHERE {mine}"
        );
        sql!(text, kind, subject, lease, *requests, failures, due_at).execute(&self.db).await?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clock::Clock;
    use crate::store::Db;
    use crate::worker::schedule;

    #[tokio::test]
    async fn work_that_panics_backs_off_like_any_failure() {
        let folder = tempfile::tempdir().unwrap();
        let (db, clock) = (Db::open_sqlite(folder.path()).await.unwrap(), Clock::default());
        let worker = Worker::new(db.clone(), clock.clone());
        let handler = Arc::new(Handler::new("broken", |_| async { panic!("on purpose") }));
        schedule(&db, "broken", "", clock.now()).await.unwrap();
        for failures in 1..=13 {
            clock.advance(HOUR);
            let claim = worker.claim(&["broken"]).await.unwrap().unwrap();
            assert_eq!(claim.failures, failures - 1);
            let slot = Arc::new(Semaphore::new(1)).acquire_owned().await.unwrap();
            worker.clone().perform(handler.clone(), claim, slot).await;
        }
        clock.advance(HOUR / 2);
        assert!(worker.claim(&["broken"]).await.unwrap().is_none());
    }
}
