//! Browser sessions, of people who signed in and of anonymous owners.

use jobwire_protocol::ErrorCode;

use crate::clock::{DAY, HOUR, Millis};
use crate::context::App;
use crate::crypto;
use crate::error::{Error, Result};
use crate::settings::Signup;
use crate::store::{Executor, sql};
use crate::throttle::Limit;

/// How long a session, or an anonymous owner's key, outlives its last use.
pub const LONGEST_IDLE: Millis = 90 * DAY;
const NEW_OWNERS: Limit = Limit { of: "new visitors from this network", most: 30, window: HOUR };

#[derive(Clone, sqlx::FromRow)]
pub struct Session {
    pub account_id: String,
    pub email: Option<String>,
    pub is_anonymous: bool,
    /// The account's.
    pub revision: i64,
    expires_at: Millis,
}

/// Gives the secret for the cookie.
pub async fn start<'a>(
    on: impl Into<Executor<'a>>,
    account_id: &str,
    now: Millis,
) -> Result<String> {
    let secret = crypto::random_secret();
    let text = "INSERT INTO session VALUES ($1, $2, $3)";
    sql!(text, crypto::sha256(&secret), account_id, now + LONGEST_IDLE).execute(on).await?;
    Ok(secret)
}

/// Makes an owner for a visitor from `network`. Gives its id, and the secret for the cookie.
pub async fn start_anonymous(app: &App, network: &str) -> Result<(String, String)> {
    if app.settings.signup == Signup::Closed {
        return Err(sign_in_first());
    }
    NEW_OWNERS.spend(app, network).await?;
    let (id, now) = (crypto::new_id(), app.now());
    let mut tx = app.db.begin().await?;
    let text = "INSERT INTO account (id, created_at, is_anonymous) VALUES ($1, $2, TRUE)";
    sql!(text, &id, now).execute(&mut tx).await?;
    let secret = start(&mut tx, &id, now).await?;
    tx.commit().await?;
    Ok((id, secret))
}

pub async fn find(app: &App, secret: &str) -> Result<Option<Session>> {
    let (hash, now) = (crypto::sha256(secret), app.now());
    let text = "SELECT account_id, email, is_anonymous, revision, expires_at
        FROM session JOIN account ON id = account_id WHERE hash = $1 AND expires_at > $2";
    let session: Option<Session> = sql!(text, &hash, now).optional(&app.db).await?;
    // Once a day, so that reading a page is seldom a write.
    if session.as_ref().is_some_and(|session| session.expires_at < now + LONGEST_IDLE - DAY) {
        let text = "UPDATE session SET expires_at = $2 WHERE hash = $1";
        sql!(text, &hash, now + LONGEST_IDLE).execute(&app.db).await?;
    }
    Ok(session)
}

pub async fn end<'a>(on: impl Into<Executor<'a>>, secret: &str) -> Result<()> {
    sql!("DELETE FROM session WHERE hash = $1", crypto::sha256(secret)).execute(on).await?;
    Ok(())
}

pub fn sign_in_first() -> Error {
    Error::new(ErrorCode::Unauthorized, "Sign in first.")
}
