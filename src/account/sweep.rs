//! Deletes what has expired, and anonymous owners whom nobody can reach any more. No rule waits for
//! this: each checks the time itself.

use super::erase;
use crate::auth::sessions::LONGEST_IDLE;
use crate::clock::HOUR;
use crate::context::App;
use crate::error::Result;
use crate::store::sql;
use crate::worker::{self, Handler, Next};

const KIND: &str = "sweep_accounts";
const EXPIRING: [&str; 9] = [
    "board_undo",
    "session",
    "sign_in_link",
    "sign_in_code",
    "throttle",
    "outbox",
    "oauth_token",
    "oauth_grant",
    "oauth_client",
];

pub async fn handler(app: &App) -> Result<Handler> {
    worker::schedule(&app.db, KIND, "", app.now() + HOUR).await?;
    let app = app.clone();
    Ok(Handler::new(KIND, move |_| sweep(app.clone())))
}

async fn sweep(app: App) -> Result<Next> {
    let now = app.now();
    for table in EXPIRING {
        sql!(format!("DELETE FROM {table} WHERE expires_at <= $1"), now).execute(&app.db).await?;
    }
    crate::tracker::mail::forget_removed(&app.db).await?;
    let abandoned = sql!(
        "SELECT id FROM account WHERE is_anonymous
             AND NOT EXISTS (SELECT 1 FROM session WHERE account_id = account.id)
             AND NOT EXISTS (SELECT 1 FROM credential WHERE account_id = account.id
                 AND coalesce(last_used_at, credential.created_at) > $1)",
        now - LONGEST_IDLE,
    );
    for account_id in abandoned.column::<String>(&app.db).await? {
        erase(&app, &account_id).await?;
    }
    // Whatever else was deleted this hour, such as a note, leaves the files too.
    app.db.empty_log().await?;
    Ok(Next::AgainAt(now + HOUR))
}
