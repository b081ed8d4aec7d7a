//! Clients, which either register (RFC 7591) or are named by the URL of a metadata document.

use jobwire_text as text;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{Refusal, documents, redirects};
use crate::clock::{DAY, HOUR, Millis, SECOND};
use crate::context::App;
use crate::crypto;
use crate::error::Result;
use crate::store::{Json, Tx, sql};
use crate::throttle::Limit;

pub const AUTH_METHODS: [&str; 3] = ["none", "client_secret_post", "client_secret_basic"];
pub const GRANT_TYPES: [&str; 2] = ["authorization_code", "refresh_token"];
const LONGEST_NAME: usize = 80;
const MOST_REDIRECTS: usize = 20;
const KEPT_UNUSED: Millis = 30 * DAY;
const KEPT_AFTER_USE: Millis = 365 * DAY;
const REGISTRATIONS: Limit =
    Limit { of: "registrations from this network", most: 100, window: HOUR };

#[derive(sqlx::FromRow)]
pub struct Client {
    pub id: String,
    /// Its own claim.
    pub name: String,
    pub redirect_uris: Json<Vec<String>>,
    secret_hash: Option<String>,
    /// When its metadata document is to be fetched again.
    pub(super) stale_at: Option<Millis>,
}

/// What a client says of itself, in either way.
#[derive(Deserialize)]
pub(super) struct Metadata {
    pub client_id: Option<String>,
    pub client_name: Option<String>,
    #[serde(default)]
    pub redirect_uris: Vec<String>,
    token_endpoint_auth_method: Option<String>,
}

impl Client {
    pub(super) fn new(id: String, metadata: Metadata) -> Result<Self, Refusal> {
        let uris = metadata.redirect_uris;
        if !(1..=MOST_REDIRECTS).contains(&uris.len())
            || uris.iter().any(|uri| redirects::parse(uri).is_none())
        {
            let message = format!(
                "`redirect_uris` must list 1 to {MOST_REDIRECTS} URIs without a fragment: https, \
                 http on loopback, or an app's own scheme."
            );
            return Err(Refusal::new("invalid_redirect_uri", message));
        }
        let mut name = text::squeeze(&metadata.client_name.unwrap_or_default());
        // Marks that turn the direction of text could rearrange the consent page around the name.
        name.retain(|c| {
            !c.is_control() && !matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        });
        let name = if name.is_empty() { "Unnamed agent" } else { text::clip(&name, LONGEST_NAME) };
        let (name, redirect_uris) = (name.to_owned(), Json(uris));
        Ok(Self { id, name, redirect_uris, secret_hash: None, stale_at: None })
    }

    pub(super) async fn save(&self, app: &App) -> Result<()> {
        sql!(
            "INSERT INTO oauth_client VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id)
             DO UPDATE SET name = $2, redirect_uris = $3, expires_at = $5, stale_at = $6",
            &self.id,
            &self.name,
            Json(&self.redirect_uris.0),
            self.secret_hash.as_ref(),
            app.now() + KEPT_UNUSED,
            self.stale_at,
        )
        .execute(&app.db)
        .await
        .map(drop)
    }
}

/// The host that serves a client's metadata document, which is all that is verified of any client.
pub fn verified_domain(client_id: &str) -> Option<String> {
    Url::parse(client_id).ok()?.host_str().map(str::to_owned)
}

/// Gives the response of RFC 7591.
pub async fn register(app: &App, body: &[u8], network: &str) -> Result<Value, Refusal> {
    let metadata: Metadata = serde_json::from_slice(body).map_err(|_| {
        Refusal::new("invalid_client_metadata", "Send a JSON object with `redirect_uris`.")
    })?;
    // A method that we lack is replaced, as the RFC allows: PKCE protects the code either way.
    let asked = metadata.token_endpoint_auth_method.as_deref();
    let method = AUTH_METHODS.into_iter().find(|method| Some(*method) == asked).unwrap_or("none");
    let secret = (method != "none").then(crypto::random_secret);
    let client = Client::new(crypto::random_secret(), metadata)?;
    let client = Client { secret_hash: secret.as_ref().map(crypto::sha256), ..client };
    REGISTRATIONS.spend(app, network).await?;
    client.save(app).await?;
    let mut response = json!({
        "client_id": client.id,
        "client_id_issued_at": app.now() / SECOND,
        "client_name": client.name,
        "redirect_uris": client.redirect_uris.0,
        "token_endpoint_auth_method": method,
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
    });
    if let Some(secret) = secret {
        response["client_secret"] = secret.into();
        response["client_secret_expires_at"] = 0.into();
    }
    Ok(response)
}

pub(super) async fn find(app: &App, id: &str, network: &str) -> Result<Client, Refusal> {
    let is_fresh = |client: &Client| client.stale_at.is_none_or(|at| at > app.now());
    match (stored(app, id).await?, Url::parse(id)) {
        (Some(client), _) if is_fresh(&client) => Ok(client),
        (last_good, Ok(url)) => documents::fetch(app, id, url, network, last_good).await,
        (_, Err(_)) => Err(unknown()),
    }
}

/// A client with a document is public, so there is nothing of it to check or to fetch.
pub async fn authenticate(app: &App, id: &str, secret: Option<&str>) -> Result<(), Refusal> {
    if verified_domain(id).is_some() {
        return Ok(());
    }
    match stored(app, id).await?.ok_or_else(unknown)?.secret_hash {
        Some(hash) if secret.map(crypto::sha256).as_ref() != Some(&hash) => {
            Err(Refusal::new("invalid_client", "The client's secret is wrong or missing."))
        }
        _ => Ok(()),
    }
}

/// Keeps a registration that is in use from expiring.
pub(super) async fn note_use(tx: &mut Tx, id: &str, now: Millis) -> Result<()> {
    if verified_domain(id).is_none() {
        let text = "UPDATE oauth_client SET expires_at = $2 WHERE id = $1";
        sql!(text, id, now + KEPT_AFTER_USE).execute(tx).await?;
    }
    Ok(())
}

async fn stored(app: &App, id: &str) -> Result<Option<Client>> {
    let text = "SELECT * FROM oauth_client WHERE id = $1 AND expires_at > $2";
    sql!(text, id, app.now()).optional(&app.db).await
}

fn unknown() -> Refusal {
    let message = "This agent is not registered here. Remove the server from it, and add it again.";
    Refusal::new("invalid_client", message)
}
