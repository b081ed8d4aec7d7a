//! Requests a minute, for each person and each organisation. They are counted in the database, so
//! the limits hold across replicas.

use jobwire_protocol::ErrorCode;

use crate::clock::{MINUTE, Millis};
use crate::context::{App, Caller};
use crate::error::{Error, Result};
use crate::store::sql;

/// Counts one request of a bound caller. A refused one counts against nobody.
pub async fn count_request(app: &App, caller: &Caller) -> Result<()> {
    let now = app.now();
    let limits = [
        (caller.person_id(), app.settings.member_rate_limit, "one person"),
        (caller.account_id.as_str(), app.settings.org_rate_limit, "one organisation"),
    ];
    let mut tx = app.db.begin().await?;
    for (holder, limit, whom) in limits {
        if limit == 0 {
            continue;
        }
        let (requests, ends_at): (i64, Millis) = sql!(
            "INSERT INTO request_window AS running (holder, ends_at, requests) VALUES ($1, $3, 1)
             ON CONFLICT (holder) DO UPDATE SET
                 requests = CASE WHEN running.ends_at > $2 THEN running.requests + 1 ELSE 1 END,
                 ends_at = CASE WHEN running.ends_at > $2 THEN running.ends_at ELSE $3 END
             RETURNING requests, ends_at",
            holder,
            now,
            now + MINUTE,
        )
        .one(&mut tx)
        .await?;
        if requests > i64::from(limit) {
            let message = format!("Over {limit} requests a minute for {whom}. Wait, then go on.");
            return Err(Error::new(ErrorCode::RateLimited, message).retry_after(ends_at - now));
        }
    }
    tx.commit().await
}
