//! One-time sign-in links. Only commands make them, so having one shows access to the installation.

use jobwire_protocol::ErrorCode;

use crate::clock::{HOUR, Millis};
use crate::context::App;
use crate::crypto;
use crate::error::{Error, Result};
use crate::store::sql;

const LIFETIME: Millis = HOUR;

/// Gives the whole address.
pub async fn create(app: &App, account_id: &str) -> Result<String> {
    let secret = crypto::random_secret();
    let text = "INSERT INTO sign_in_link VALUES ($1, $2, $3)";
    sql!(text, crypto::sha256(&secret), account_id, app.now() + LIFETIME).execute(&app.db).await?;
    Ok(app.url(&format!("/sign-in/link/{secret}")))
}

/// Uses the link up, and gives its account's id.
pub async fn redeem(app: &App, secret: &str) -> Result<String> {
    let text = "DELETE FROM sign_in_link WHERE hash = $1 AND expires_at > $2 RETURNING account_id";
    let found = sql!(text, crypto::sha256(secret), app.now()).column(&app.db).await?.pop();
    let spent = "This link has been used or has expired. `jobwire login` prints a new one.";
    found.ok_or_else(|| Error::new(ErrorCode::Unauthorized, spent))
}
