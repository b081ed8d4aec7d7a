//! Accounts by email address, and who may have one.

use crate::context::App;
use crate::crypto;
use crate::error::{Error, Result};
use crate::settings::Signup;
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

pub async fn find(app: &App, email: &str) -> Result<Option<String>> {
    let query = sql!("SELECT id FROM account WHERE email = $1", normal_email(email)?);
    Ok(query.column(&app.db).await?.pop())
}

/// The account of someone who has shown that `email` is theirs.
pub async fn admit(app: &App, email: &str) -> Result<String> {
    match app.settings.signup {
        Signup::Open => find_or_create(app, email).await,
        Signup::Closed => find(app, email).await?.ok_or_else(|| {
            Error::forbidden("This server takes no new accounts. Ask its operator to add you.")
        }),
    }
}

/// A person as a sign-in provider knows them.
pub struct Identity {
    pub issuer: String,
    pub subject: String,
    pub verified_email: Option<String>,
}

/// Only a verified address leads to an existing account. Without one, a person gets an account of
/// their own, which has no address.
pub async fn admit_identity(app: &App, identity: Identity) -> Result<String> {
    let Identity { issuer, subject, verified_email } = identity;
    let text = "SELECT account_id FROM identity WHERE issuer = $1 AND subject = $2";
    if let Some((known,)) = sql!(text, &issuer, &subject).optional(&app.db).await? {
        return Ok(known);
    }
    let account_id = match (verified_email, app.settings.signup) {
        (Some(email), _) => admit(app, &email).await?,
        (None, Signup::Open) => {
            let text = "INSERT INTO account (id, created_at) VALUES ($1, $2) RETURNING id";
            sql!(text, crypto::new_id(), app.now()).one::<(String,)>(&app.db).await?.0
        }
        (None, Signup::Closed) => {
            let message = "That provider has not verified your address. Sign in with a code.";
            return Err(Error::forbidden(message));
        }
    };
    let link = "INSERT INTO identity VALUES ($1, $2, $3)
        ON CONFLICT (issuer, subject) DO UPDATE SET subject = $2 RETURNING account_id";
    Ok(sql!(link, issuer, subject, account_id).one::<(String,)>(&app.db).await?.0)
}
