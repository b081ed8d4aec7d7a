//! Limits on how often something may be done. They are counted in the database, so all replicas share
//! them and a restart forgives nothing.

use jobwire_protocol::ErrorCode;

use crate::clock::{HOUR, Millis};
use crate::context::{App, Call};
use crate::error::{Error, Result};
use crate::store::{Executor, Tx, sql};

pub struct Limit {
    /// What is counted, as in "Too many sign-in codes".
    pub of: &'static str,
    pub most: i64,
    pub window: Millis,
}

impl Limit {
    /// Counts one use by `who`, and refuses it if that is one too many.
    pub async fn spend(&self, app: &App, who: &str) -> Result<()> {
        let Some(wait) = self.count(&app.db, app, who).await? else { return Ok(()) };
        let message = format!("Too many {}. Try again later.", self.of);
        Err(Error::new(ErrorCode::RateLimited, message).retry_after(wait))
    }

    /// Counts one use by `who`. If that is one too many, gives the time until the window ends.
    pub async fn count<'a>(
        &self,
        on: impl Into<Executor<'a>>,
        app: &App,
        who: &str,
    ) -> Result<Option<Millis>> {
        let now = app.now();
        let (uses, expires_at): (i64, Millis) = sql!(
            "INSERT INTO throttle VALUES ($1, 1, $3) ON CONFLICT (key) DO UPDATE SET
                 uses = CASE WHEN throttle.expires_at > $2 THEN throttle.uses + 1 ELSE 1 END,
                 expires_at = CASE WHEN throttle.expires_at > $2 THEN throttle.expires_at ELSE $3 END
             RETURNING uses, expires_at",
            // Signed, so that the table is no list of addresses.
            app.secret_key.sign(self.of, who),
            now,
            now + self.window,
        )
        .one(on)
        .await?;
        Ok((uses > self.most).then_some(expires_at - now))
    }
}

/// As a [`Limit`], but on one account in any hour, and not in one that starts with the first use.
pub struct HourlyBudget {
    pub kind: &'static str,
    pub most: i64,
}

impl HourlyBudget {
    /// The time until there is room, if there is none now.
    pub async fn wait(&self, on: Executor<'_>, call: &Call) -> Result<Option<Millis>> {
        let now = call.app.now();
        let text = "SELECT at FROM budget_use WHERE account_id = $1 AND kind = $2 AND at > $3
            ORDER BY at DESC LIMIT 1 OFFSET $4";
        let blocking = sql!(text, call.account_id(), self.kind, now - HOUR, self.most - 1);
        Ok(blocking.optional::<(Millis,)>(on).await?.map(|(at,)| at + HOUR - now))
    }

    /// `tx` holds the account's lock, and has seen that there is room.
    pub async fn spend(&self, tx: &mut Tx, call: &Call) -> Result<()> {
        let (account_id, now) = (call.account_id(), call.app.now());
        let text = "DELETE FROM budget_use WHERE account_id = $1 AND kind = $2 AND at <= $3";
        sql!(text, account_id, self.kind, now - HOUR).execute(&mut *tx).await?;
        let text = "INSERT INTO budget_use VALUES ($1, $2, $3)";
        sql!(text, account_id, self.kind, now).execute(tx).await.map(drop)
    }
}
