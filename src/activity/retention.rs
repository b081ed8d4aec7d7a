//! Removes old rows of the record, a few at a time.

use crate::clock::{Clock, DAY, HOUR, Millis};
use crate::error::Result;
use crate::store::{Db, sql};
use crate::worker::{self, Handler, Next};

const KIND: &str = "trim_activity";
const ROWS_AT_ONCE: i64 = 1000;

/// `days` of 0 keeps every row.
pub async fn handler(db: &Db, clock: &Clock, days: u32) -> Result<Handler> {
    worker::schedule(db, KIND, "", clock.now() + HOUR).await?;
    let (db, clock) = (db.clone(), clock.clone());
    Ok(Handler::new(KIND, move |_| {
        let (db, now) = (db.clone(), clock.now());
        async move {
            if days > 0 {
                trim(&db, now - i64::from(days) * DAY).await?;
            }
            Ok(Next::AgainAt(now + DAY))
        }
    }))
}

/// Walks the primary key from one account's oldest row to the next's, so it needs no index.
async fn trim(db: &Db, before: Millis) -> Result<()> {
    let mut account_id = String::new();
    let first =
        "SELECT account_id, at FROM activity WHERE account_id > $1 ORDER BY account_id, id LIMIT 1";
    let delete = "DELETE FROM activity WHERE account_id = $1 AND at < $2
        AND id IN (SELECT id FROM activity WHERE account_id = $1 ORDER BY id LIMIT $3)";
    while let Some((next, oldest)) =
        sql!(first, &account_id).optional::<(String, Millis)>(db).await?
    {
        account_id = next;
        while oldest < before
            && sql!(delete, &account_id, before, ROWS_AT_ONCE).execute(db).await? > 0
        {}
    }
    Ok(())
}
