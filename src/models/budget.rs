//! How many model calls one user may make in any hour, and all users together in a day.

use jobwire_protocol::ErrorCode;

use crate::clock::DAY;
use crate::context::{App, Call};
use crate::error::{Error, Result};
use crate::store::sql;
use crate::throttle::HourlyBudget;

/// Of every kind. Fit checks and letters have lower budgets of their own.
const CALLS: HourlyBudget = HourlyBudget { kind: "model call", most: 100 };

pub async fn has_shared_room(app: &App) -> Result<bool> {
    let today = sql!("SELECT calls FROM model_day WHERE day = $1", app.now() / DAY);
    let calls: Option<(i64,)> = today.optional(&app.db).await?;
    Ok(calls.is_none_or(|(calls,)| calls < shared_limit(app)))
}

/// Counts one call. Only calls to the operator's model are shared.
pub async fn spend(call: &Call, is_shared: bool) -> Result<()> {
    let used_up = |message| Err(Error::new(ErrorCode::RateLimited, message));
    let mut tx = call.begin().await?;
    if CALLS.wait((&mut tx).into(), call).await?.is_some() {
        return used_up("This hour's model calls are used up.");
    }
    CALLS.spend(&mut tx, call).await?;
    let shared = sql!(
        "INSERT INTO model_day (day, calls) VALUES ($1, 1)
         ON CONFLICT (day) DO UPDATE SET calls = model_day.calls + 1 WHERE model_day.calls < $2",
        call.app.now() / DAY,
        shared_limit(&call.app),
    );
    if is_shared && shared.execute(&mut tx).await? == 0 {
        return used_up("Today's shared budget of model calls is used up.");
    }
    tx.commit().await
}

fn shared_limit(app: &App) -> i64 {
    match app.settings.model_daily_budget {
        0 => i64::MAX,
        calls => calls.into(),
    }
}
