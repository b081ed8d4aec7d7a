//! Requests a minute, for each person and each organisation. They are counted in the database, so
//! the limits hold across replicas.

use jobwire_protocol::ErrorCode;

use crate::clock::MINUTE;
use crate::context::{App, Caller};
use crate::error::{Error, Result};
use crate::throttle::Limit;

/// Counts one request of a bound caller. A refused one counts against nobody.
pub async fn count_request(app: &App, caller: &Caller) -> Result<()> {
    let limits = [
        (caller.person_id(), app.settings.member_rate_limit, "one person"),
        (caller.account_id.as_str(), app.settings.org_rate_limit, "one organisation"),
    ];
    let mut tx = app.db.begin().await?;
    for (holder, limit, whom) in limits {
        if limit == 0 {
            continue;
        }
        let requests = Limit { of: "hiring requests", most: limit.into(), window: MINUTE };
        if let Some(wait) = requests.count(&mut tx, app, holder).await? {
            let message = format!("Over {limit} requests a minute for {whom}. Wait, then go on.");
            return Err(Error::new(ErrorCode::RateLimited, message).retry_after(wait));
        }
    }
    tx.commit().await
}
