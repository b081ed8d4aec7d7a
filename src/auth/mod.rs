//! Who may call: accounts, and the credentials that stand for them.

pub mod codes;
pub mod keys;
pub mod links;
pub mod oauth;
pub mod proof;
pub mod providers;
pub mod sessions;

use crate::context::{App, Caller};
use crate::error::Result;

/// Where a request carried its secret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Carrier {
    Header,
    Url,
}

/// The agent behind a bearer secret, unless it is unknown, expired or revoked.
pub async fn authenticate(app: &App, secret: &str, carrier: Carrier) -> Result<Option<Caller>> {
    match carrier {
        // OAuth forbids a token in an address, so there it is just an unknown key.
        Carrier::Header if secret.starts_with(oauth::tokens::ACCESS) => {
            oauth::tokens::authenticate(app, secret).await
        }
        _ => keys::authenticate(app, secret, carrier == Carrier::Url).await,
    }
}

/// Whether an agent has used a credential of the account's that still works.
pub async fn has_agent(app: &App, account_id: &str) -> Result<bool> {
    let keys = keys::list(&app.db, account_id).await?;
    let mut used = keys.iter().filter(|key| key.last_used_at.is_some());
    Ok(used.any(|key| key.status(app.now()) == keys::Status::Active)
        || !oauth::grants::list(app, account_id).await?.is_empty())
}
