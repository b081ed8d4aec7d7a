//! Codes and tokens. A code or a refresh token works once: a second use means that two parties hold
//! it, and ends the connection for both. The operator may give refresh tokens a grace period.

use jobwire_protocol::ErrorCode;
use serde::Serialize;
use serde_json::{Value, json};

use super::grants::{self, Grant};
use super::{Parameters, Refusal, Resource, Scopes, authorization, clients};
use crate::clock::{DAY, MINUTE, Millis, SECOND};
use crate::context::{App, Call, Caller};
use crate::error::Result;
use crate::store::{Json, Tx, sql};
use crate::{crypto, orgs};

pub const ACCESS: &str = "jbly_oat_";
pub(super) const CODE: &str = "jbly_oac_";
const REFRESH: &str = "jbly_ort_";
const REFRESH_LIFETIME: Millis = 30 * DAY;
/// How the activity record names an exchange.
pub(super) const EXCHANGE: &str = "oauth/token";

#[derive(Serialize)]
pub struct Issued {
    access_token: String,
    token_type: &'static str,
    expires_in: i64,
    /// Even without `offline_access`, which some clients need and do not ask for.
    refresh_token: String,
    scope: String,
}

#[derive(sqlx::FromRow)]
struct Token {
    hash: String,
    narrowed_to: Option<Json<Scopes>>,
    #[sqlx(flatten)]
    grant: Grant,
}

/// The token endpoint, for a client that has been authenticated.
pub async fn exchange(app: &App, client_id: &str, given: &Parameters) -> Result<Issued, Refusal> {
    let (kind, secret) = match given.required("grant_type")? {
        "authorization_code" => (CODE, given.required("code")?),
        "refresh_token" => (REFRESH, given.required("refresh_token")?),
        _ => {
            let message = format!("The grant types are: {}.", clients::GRANT_TYPES.join(", "));
            return Err(Refusal::new("unsupported_grant_type", message));
        }
    };
    let token = find(app, kind, secret).await?.filter(|token| token.grant.client_id == client_id);
    let token = token.ok_or_else(|| invalid_grant("It is unknown, expired or revoked."))?;
    let grant = &token.grant;
    if Resource::indicated(app, given)?.is_some_and(|resource| resource != grant.resource()) {
        return Err(Refusal::new("invalid_target", "This grant is for another resource."));
    }
    let mut narrowed = None;
    if kind == CODE {
        check_proof(grant, given)?;
    } else if let Some(asked) = given.optional("scope")?
        && let Some(wanted) = grant.resource().scopes_up_to(&Scopes::parse(asked).tools())
    {
        // Not an error to ask for more: clients repeat their first request, whatever was unticked.
        narrowed = Some(authorization::narrow(&grant.scopes.0, wanted));
    }
    if has_left(app, grant).await? {
        return Err(invalid_grant("The person is no longer in the organisation."));
    }
    let (agent, target) = (grant.agent(), Some(grant.id.clone()));
    let grace = Millis::from(app.settings.refresh_grace) * SECOND;
    let grace = (kind == REFRESH && grace > 0).then_some(grace);
    let issued =
        Call::record(app, &agent, EXCHANGE, target, |call| rotate(call, token, narrowed, grace));
    issued.await?.ok_or_else(|| invalid_grant("It was used before, so the connection has ended."))
}

fn check_proof(grant: &Grant, given: &Parameters) -> Result<(), Refusal> {
    if crypto::pkce_challenge(given.required("code_verifier")?) != grant.code_challenge {
        return Err(invalid_grant("`code_verifier` does not match the challenge."));
    }
    if given.optional("redirect_uri")?.is_some_and(|uri| uri != grant.redirect_uri) {
        return Err(invalid_grant("`redirect_uri` differs from that of the authorization."));
    }
    Ok(())
}

/// While assistants are only switched off, tokens still rotate, so that the connection survives.
async fn has_left(app: &App, grant: &Grant) -> Result<bool> {
    let Some(org_id) = &grant.org_id else { return Ok(false) };
    let bound = orgs::bind(app, &grant.agent(), org_id).await;
    Ok(bound.is_err_and(|error| error.code() == ErrorCode::Unauthorized))
}

/// None if the token had been spent, longer ago than `grace`.
async fn rotate(
    call: Call,
    token: Token,
    narrowed: Option<Scopes>,
    grace: Option<Millis>,
) -> Result<Option<Issued>> {
    let (grant, now) = (token.grant, call.app.now());
    let (lifetime, end) = (grant.resource().access_lifetime(), now + REFRESH_LIFETIME);
    let mut tx = call.begin().await?;
    let spend = sql!(
        "UPDATE oauth_token SET is_spent = TRUE, spent_at = coalesce(spent_at, $3), expires_at = $2
         WHERE hash = $1 AND (NOT is_spent OR spent_at > $4)",
        token.hash,
        end,
        now,
        grace.map(|grace| now - grace),
    );
    if spend.execute(&mut tx).await? == 0 {
        return match grants::end(&call, tx, &grant.id, ": a code or token was used twice").await {
            Err(error) if error.code() != ErrorCode::NotFound => Err(error),
            _ => Ok(None),
        };
    }
    let renew = "UPDATE oauth_grant SET last_used_at = $2, expires_at = $3 WHERE id = $1";
    sql!(renew, &grant.id, now, end).execute(&mut tx).await?;
    clients::note_use(&mut tx, &grant.client_id, now).await?;
    let issued = Issued {
        access_token: mint(&mut tx, ACCESS, &grant.id, narrowed.as_ref(), now + lifetime).await?,
        token_type: "Bearer",
        expires_in: lifetime / SECOND,
        refresh_token: mint(&mut tx, REFRESH, &grant.id, None, end).await?,
        scope: narrowed.unwrap_or(grant.scopes.0).to_string(),
    };
    tx.commit().await?;
    Ok(Some(issued))
}

/// Ends the connection that a token of either kind belongs to. An unknown one is no error (RFC 7009).
pub async fn revoke(app: &App, client_id: &str, secret: &str) -> Result<()> {
    let token = find(app, "", secret).await?.filter(|token| token.grant.client_id == client_id);
    let Some(Token { grant, .. }) = token else { return Ok(()) };
    let (agent, id) = (grant.agent(), grant.id);
    let ending = |call| async move { grants::disconnect(&call, &id).await };
    Call::record(app, &agent, "oauth/revoke", None, ending).await
}

/// The agent behind an access token, unless that is unknown, expired or revoked.
pub async fn authenticate(app: &App, secret: &str) -> Result<Option<Caller>> {
    let Some(Token { grant, narrowed_to, .. }) = find(app, ACCESS, secret).await? else {
        return Ok(None);
    };
    let now = app.now();
    if grant.last_used_at < Some(now - MINUTE) {
        let text = "UPDATE oauth_grant SET last_used_at = $2 WHERE id = $1";
        sql!(text, &grant.id, now).execute(&app.db).await?;
    }
    let scopes = narrowed_to.as_ref().unwrap_or(&grant.scopes).0.tools();
    let agent = Caller { scopes, ..grant.agent() };
    match &grant.org_id {
        Some(org_id) => orgs::bind(app, &agent, org_id).await.map(Some),
        None => Ok(Some(agent)),
    }
}

/// Who approved an access token, as far as its identity scopes say.
pub async fn user_info(app: &App, secret: &str) -> Result<Option<Value>> {
    let (Some(agent), Some(token)) =
        (authenticate(app, secret).await?, find(app, ACCESS, secret).await?)
    else {
        return Ok(None);
    };
    let Grant { account_id, scopes: Json(scopes), .. } = token.grant;
    let reading = |_| async {
        let text = "SELECT email FROM account WHERE id = $1";
        let (email,): (Option<String>,) = sql!(text, &account_id).one(&app.db).await?;
        let mut claims = json!({ "sub": account_id });
        if let Some(email) = email.filter(|_| scopes.has("email")) {
            (claims["email"], claims["email_verified"]) = (email.into(), true.into());
        }
        if let Some(member) = agent.member.as_ref().filter(|_| scopes.has("profile")) {
            claims["organisation"] = member.slug.as_str().into();
            claims["role"] = member.role.as_str().into();
        }
        Ok(Some(claims))
    };
    Call::record(app, &agent, "oauth/userinfo", None, reading).await
}

pub(super) async fn mint(
    tx: &mut Tx,
    kind: &str,
    grant_id: &str,
    narrowed_to: Option<&Scopes>,
    expires_at: Millis,
) -> Result<String> {
    let secret = format!("{kind}{}", crypto::random_secret());
    let text =
        "INSERT INTO oauth_token (hash, grant_id, narrowed_to, expires_at) VALUES ($1, $2, $3, $4)";
    sql!(text, crypto::sha256(&secret), grant_id, narrowed_to.map(Json), expires_at)
        .execute(tx)
        .await?;
    Ok(secret)
}

/// The prefix is hashed with the rest, so it tells a secret's kind for certain.
async fn find(app: &App, kind: &str, secret: &str) -> Result<Option<Token>> {
    if !secret.starts_with(kind) {
        return Ok(None);
    }
    let text = "SELECT hash, narrowed_to, oauth_grant.* FROM oauth_token
        JOIN oauth_grant ON id = grant_id WHERE hash = $1 AND oauth_token.expires_at > $2";
    sql!(text, crypto::sha256(secret), app.now()).optional(&app.db).await
}

fn invalid_grant(why: &str) -> Refusal {
    Refusal::new("invalid_grant", format!("The code or token is refused. {why}"))
}
