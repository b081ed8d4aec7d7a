//! Connected agents: what a person has approved, and how they take it back.

use jobwire_protocol::{ActivityKind, Actor};

use super::authorization::{Authorization, Callback};
use super::tokens::{self, CODE};
use super::{Resource, Scopes, clients};
use crate::activity::Change;
use crate::clock::{DAY, MINUTE, Millis};
use crate::context::{App, Call, Caller};
use crate::crypto;
use crate::error::{Error, Result};
use crate::store::{Json, Tx, sql};

const CODE_LIFETIME: Millis = 10 * MINUTE;
const CUT_OFF_EXPLAINED_FOR: Millis = 7 * DAY;

#[derive(sqlx::FromRow)]
pub struct Grant {
    pub id: String,
    pub name: String,
    pub org_id: Option<String>,
    /// Only in a [`list`].
    #[sqlx(default)]
    pub org_name: Option<String>,
    pub scopes: Json<Scopes>,
    pub created_at: Millis,
    pub last_used_at: Option<Millis>,
    pub(super) account_id: String,
    pub(super) client_id: String,
    pub(super) redirect_uri: String,
    pub(super) code_challenge: String,
    offered: Option<Json<Scopes>>,
}

/// A person's answer.
pub struct Consent<'a> {
    pub org_id: Option<&'a str>,
    pub offered: Scopes,
    pub scopes: Scopes,
}

impl Grant {
    pub fn verified_domain(&self) -> Option<String> {
        clients::verified_domain(&self.client_id)
    }

    pub(super) fn resource(&self) -> Resource {
        if self.org_id.is_some() { Resource::Hiring } else { Resource::Seeker }
    }

    /// On the person's own account: it is not yet bound to an organisation.
    pub(super) fn agent(&self) -> Caller {
        Caller {
            connection_id: Some(self.id.clone()),
            scopes: self.scopes.0.tools(),
            // In an organisation the role may be what is lacking, which no consent can mend.
            can_step_up: self.org_id.is_none(),
            ..Caller::owner(&self.account_id, Actor::Agent, &self.name)
        }
    }
}

/// Gives the authorization code.
pub async fn approve(
    call: &Call,
    callback: &Callback,
    request: &Authorization,
    consent: Consent<'_>,
) -> Result<String> {
    let (id, now, client) = (crypto::new_id(), call.app.now(), &callback.client);
    let mut tx = call.begin().await?;
    sql!(
        "INSERT INTO oauth_grant (id, account_id, org_id, client_id, name, scopes, offered,
             redirect_uri, code_challenge, created_at, expires_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
        &id,
        call.account_id(),
        consent.org_id,
        &client.id,
        &client.name,
        Json(&consent.scopes),
        Json(&consent.offered),
        &callback.redirect_uri,
        &request.code_challenge,
        now,
        now + CODE_LIFETIME,
    )
    .execute(&mut tx)
    .await?;
    let code = tokens::mint(&mut tx, CODE, &id, None, now + CODE_LIFETIME).await?;
    let summary = format!("Connected \"{}\" with {}", client.name, consent.scopes);
    call.commit(tx, Change::new(ActivityKind::Key, summary).on(&id)).await?;
    Ok(code)
}

/// The person's last answer to this client for this organisation, if they were offered as much then.
pub async fn remembered(
    app: &App,
    account_id: &str,
    org_id: &str,
    client_id: &str,
    offer: &Scopes,
) -> Result<Option<Scopes>> {
    let is_same =
        |grant: &Grant| grant.client_id == client_id && grant.org_id.as_deref() == Some(org_id);
    let last = list(app, account_id).await?.into_iter().rfind(is_same);
    let last = last.filter(|grant| grant.offered.as_ref().is_some_and(|then| then.0.covers(offer)));
    Ok(last.map(|grant| grant.scopes.0))
}

/// Oldest first.
pub async fn list(app: &App, account_id: &str) -> Result<Vec<Grant>> {
    let text = "SELECT oauth_grant.*, organisation.name AS org_name
        FROM oauth_grant LEFT JOIN organisation ON organisation.id = org_id
        WHERE account_id = $1 AND last_used_at IS NOT NULL AND expires_at > $2
        ORDER BY oauth_grant.id";
    sql!(text, account_id, app.now()).all(&app.db).await
}

/// The agent that was last cut off for using a token twice, and when, if that was lately.
pub async fn last_cut_off(app: &App, account_id: &str) -> Result<Option<(String, Millis)>> {
    let text = "SELECT actor_name, at FROM activity
        WHERE account_id = $1 AND kind <> 'request' AND action = $2 AND at > $3
        ORDER BY id DESC LIMIT 1";
    let since = app.now() - CUT_OFF_EXPLAINED_FOR;
    sql!(text, account_id, tokens::EXCHANGE, since).optional(&app.db).await
}

/// Its tokens fail from the next request on.
pub async fn disconnect(call: &Call, id: &str) -> Result<()> {
    end(call, call.begin().await?, id, "").await
}

pub(super) async fn end(call: &Call, mut tx: Tx, id: &str, why: &str) -> Result<()> {
    let text =
        "DELETE FROM oauth_grant WHERE id = $1 AND account_id = $2 RETURNING name, client_id";
    let ended: Option<(String, String)> =
        sql!(text, id, call.account_id()).optional(&mut tx).await?;
    let (name, client_id) = ended.ok_or_else(|| Error::not_found("No such agent is connected."))?;
    // Or the client could come back unasked, on the strength of another of its connections.
    let forget = "UPDATE oauth_grant SET offered = NULL WHERE account_id = $1 AND client_id = $2";
    sql!(forget, call.account_id(), client_id).execute(&mut tx).await?;
    let change = Change::new(ActivityKind::Key, format!("Disconnected \"{name}\"{why}"));
    call.commit(tx, change.on(id)).await
}
