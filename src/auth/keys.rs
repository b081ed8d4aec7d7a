//! Header keys and connector URLs. Only a hash and a prefix are kept, and every request looks its
//! key up, so a revocation bites at once on every replica.

use std::sync::LazyLock;

use jobwire_protocol::{ActivityKind, Actor, Scope};
use jobwire_text as text;

use super::sessions::LONGEST_IDLE;
use crate::activity::Change;
use crate::clock::{DAY, MINUTE, Millis};
use crate::context::{App, Call, Caller};
use crate::error::{Error, Result};
use crate::store::{Db, Executor, Json, Tx, sql};
use crate::{crypto, orgs};

pub const HEADER_PREFIX: &str = "fh_live_";
pub const URL_PREFIX: &str = "fh_url_";
const SHOWN_CHARACTERS: usize = 12;
const MOST_ACTIVE: usize = 10;
const LONGEST_NAME: usize = 80;
/// A token in a URL ends up in logs along the way, so it always expires.
const URL_LIFETIME: Millis = 90 * DAY;
const LONGEST_URL_LIFETIME: Millis = 365 * DAY;
/// How exact "last used" is. Finer would add a write to every request.
const USE_RESOLUTION: Millis = MINUTE;
const SELECT: &str = "SELECT credential.*,
        CASE WHEN is_anonymous THEN coalesce(last_used_at, credential.created_at) END AS idle_since,
        hash
    FROM credential JOIN account ON account.id = account_id";

pub struct NewKey {
    pub name: Option<String>,
    pub is_url: bool,
    pub scopes: Vec<Scope>,
    pub lifetime: Option<Millis>,
    /// Binds it to an organisation of its owner's, for the hiring tools alone.
    pub org_id: Option<String>,
}

#[derive(sqlx::FromRow)]
pub struct Key {
    pub id: String,
    account_id: String,
    pub prefix: String,
    pub name: String,
    pub scopes: Json<Vec<Scope>>,
    pub expires_at: Option<Millis>,
    pub last_used_at: Option<Millis>,
    pub revoked_at: Option<Millis>,
    used_in_url: bool,
    /// When an anonymous owner's key was last used, or else made. They may have lost their cookie,
    /// and with it any way to revoke the key.
    idle_since: Option<Millis>,
    pub org_id: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Active,
    Expired,
    Revoked,
}

impl Key {
    pub fn status(&self, now: Millis) -> Status {
        match (self.revoked_at, self.expires_at) {
            (Some(_), _) => Status::Revoked,
            (_, Some(end)) if end <= now => Status::Expired,
            _ if self.idle_since.is_some_and(|since| since + LONGEST_IDLE <= now) => {
                Status::Revoked
            }
            _ => Status::Active,
        }
    }

    pub fn is_url(&self) -> bool {
        self.prefix.starts_with(URL_PREFIX)
    }

    /// A header key that has travelled in a URL, and should give way to a connector URL.
    pub fn is_legacy_url(&self) -> bool {
        self.used_in_url && !self.is_url()
    }
}

/// Gives the secret, which can never be read again.
pub async fn create(call: &Call, key: NewKey) -> Result<String> {
    let (kind, prefix, lifetime) = match key.is_url {
        true => ("Connector URL", URL_PREFIX, key.lifetime.or(Some(URL_LIFETIME))),
        false => ("Agent key", HEADER_PREFIX, key.lifetime),
    };
    if key.is_url && lifetime > Some(LONGEST_URL_LIFETIME) {
        return Err(Error::invalid("A connector URL lasts 365 days at most."));
    }
    let name = key.name.as_deref().map(text::squeeze).filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| kind.to_owned());
    if name.chars().count() > LONGEST_NAME {
        return Err(Error::invalid(format!("A key's name has {LONGEST_NAME} characters at most.")));
    }
    if key.scopes.iter().any(|scope| scope.is_hiring() != key.org_id.is_some()) {
        return Err(Error::invalid(
            "The hiring scopes are for an organisation's keys, and no other.",
        ));
    }
    if let Some(org_id) = &key.org_id {
        orgs::bind(&call.app, &call.caller, org_id).await?;
    }
    let now = call.app.now();
    let mut tx = call.begin().await?;
    let keys = list(&mut tx, call.account_id()).await?;
    if keys.iter().filter(|key| key.status(now) == Status::Active).count() >= MOST_ACTIVE {
        return Err(Error::forbidden(format!(
            "There are already {MOST_ACTIVE} active keys and connector URLs. Revoke one first."
        )));
    }
    let (id, secret) = (crypto::new_id(), format!("{prefix}{}", crypto::random_secret()));
    sql!(
        "INSERT INTO credential (id, account_id, hash, prefix, name, scopes, created_at, expires_at,
             org_id)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
        &id,
        call.account_id(),
        crypto::sha256(&secret),
        &secret[..SHOWN_CHARACTERS],
        &name,
        Json(with_implied(key.scopes)),
        now,
        lifetime.map(|span| now.saturating_add(span)),
        key.org_id,
    )
    .execute(&mut tx)
    .await?;
    let change = Change::new(ActivityKind::Key, format!("Created the key \"{name}\""));
    call.commit(tx, change.on(&id)).await?;
    Ok(secret)
}

/// Writing implies reading: a tool that writes replies with what it found.
fn with_implied(mut scopes: Vec<Scope>) -> Vec<Scope> {
    if scopes.contains(&Scope::Write) {
        scopes.push(Scope::Read);
    }
    if scopes.iter().any(|scope| scope.is_hiring()) {
        scopes.push(Scope::HiringRead);
    }
    scopes.sort();
    scopes.dedup();
    scopes
}

pub async fn list<'a>(on: impl Into<Executor<'a>>, account_id: &str) -> Result<Vec<Key>> {
    let text = format!("{SELECT} WHERE account_id = $1 ORDER BY credential.id");
    sql!(text, account_id).all(on).await
}

/// `which` is a key's id or prefix, the secret itself, or a whole connector URL.
pub async fn revoke(call: &Call, which: &str) -> Result<()> {
    let which = which.rsplit('/').next().unwrap_or(which);
    let mut tx = call.begin().await?;
    let revoked: Vec<(String, String)> = sql!(
        "UPDATE credential SET revoked_at = coalesce(revoked_at, $4)
         WHERE account_id = $1 AND (id = $2 OR prefix = $2 OR hash = $3) RETURNING id, name",
        call.account_id(),
        which,
        crypto::sha256(which),
        call.app.now(),
    )
    .all(&mut tx)
    .await?;
    let change = match &revoked[..] {
        [(id, name)] => {
            Change::new(ActivityKind::Key, format!("Revoked the key \"{name}\"")).on(id)
        }
        [] => return Err(Error::not_found("No key of this account has that id or prefix.")),
        _ => return Err(Error::invalid("Several keys have that prefix. Name one by its id.")),
    };
    call.commit(tx, change).await
}

/// Makes the end of an anonymous owner's idle keys final, so that signing in revives none.
pub async fn revoke_idle(tx: &mut Tx, account_id: &str, now: Millis) -> Result<()> {
    let text = "UPDATE credential SET revoked_at = coalesce(revoked_at, $2)
        WHERE account_id = $1 AND coalesce(last_used_at, created_at) <= $3";
    sql!(text, account_id, now, now - LONGEST_IDLE).execute(tx).await.map(drop)
}

/// The agent behind a secret, unless the key is unknown, expired or revoked.
pub async fn authenticate(app: &App, secret: &str, in_url: bool) -> Result<Option<Caller>> {
    let now = app.now();
    static BY_HASH: LazyLock<String> =
        LazyLock::new(|| format!("{SELECT} WHERE hash IN (SELECT value FROM json_each($1))"));
    let key = app.lookups.find::<Key>(&BY_HASH, &crypto::sha256(secret)).await?;
    let Some(key) = key.filter(|key| key.status(now) == Status::Active) else { return Ok(None) };
    note_use(&app.db, &key, now, in_url).await?;
    let agent = Caller {
        connection_id: Some(key.id),
        scopes: key.scopes.0,
        ..Caller::owner(&key.account_id, Actor::Agent, &key.name)
    };
    match &key.org_id {
        Some(org_id) => orgs::bind(app, &agent, org_id).await.map(Some),
        None => Ok(Some(agent)),
    }
}

async fn note_use(db: &Db, key: &Key, now: Millis, in_url: bool) -> Result<()> {
    let is_recent = key.last_used_at.is_some_and(|last| now - last < USE_RESOLUTION);
    if !is_recent || (in_url && !key.used_in_url) {
        let text = "UPDATE credential SET last_used_at = $2, used_in_url = used_in_url OR $3 WHERE id = $1";
        sql!(text, &key.id, now, in_url).execute(db).await?;
    }
    Ok(())
}

/// The command that connects Claude Code with a header key.
pub fn claude_code_command(endpoint: &str, secret: &str) -> String {
    let header = format!("Authorization: Bearer {secret}");
    let name = if endpoint.ends_with("/hiring") { "jobwire-hiring" } else { "jobwire" };
    format!("claude mcp add --transport http {name} {endpoint} --header \"{header}\"")
}
