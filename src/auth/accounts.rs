//! Accounts by email address.

use crate::context::App;
use crate::crypto;
use crate::error::{Error, Result};
use crate::store::sql;

/// The id of the account with this address, which is created if it is new.
pub async fn find_or_create(app: &App, email: &str) -> Result<String> {
    let (id,) = sql!(
        "INSERT INTO account (id, email, created_at) VALUES ($1, $2, $3)
         ON CONFLICT (email) DO UPDATE SET email = $2 RETURNING id",
        crypto::new_id(),
        normal_email(email)?,
        app.now(),
    )
    .one(&app.db)
    .await?;
    Ok(id)
}

pub fn normal_email(given: &str) -> Result<String> {
    let email = given.trim().to_lowercase();
    match email.parse::<lettre::Address>() {
        Ok(_) => Ok(email),
        Err(_) => Err(Error::invalid("Give an email address, such as name@example.com.")),
    }
}
