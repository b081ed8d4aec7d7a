//! Limits on what a stranger can set off. They are counted in the database, so all replicas share
//! them and a restart forgives nothing.

use jobwire_protocol::ErrorCode;

use crate::clock::Millis;
use crate::context::App;
use crate::error::{Error, Result};
use crate::store::sql;

pub struct Limit {
    /// What is counted, as in "Too many sign-in codes".
    pub of: &'static str,
    pub most: i64,
    pub window: Millis,
}

impl Limit {
    /// Counts one use by `who`, and refuses it if that is one too many.
    pub async fn spend(&self, app: &App, who: &str) -> Result<()> {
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
        .one(&app.db)
        .await?;
        if uses <= self.most {
            return Ok(());
        }
        let message = format!("Too many {}. Try again later.", self.of);
        Err(Error::new(ErrorCode::RateLimited, message).retry_after(expires_at - now))
    }
}
