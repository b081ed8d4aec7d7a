//! Sign-in with Google or Microsoft, by OpenID Connect.
//!
//! An attempt is one random secret, kept in the browser's cookie. Its state, nonce and PKCE verifier
//! are all derived from that, so a sign-in can end only in the browser that began it.

use anyhow::{Context, ensure};
use jobwire_protocol::ErrorCode;
use openidconnect::core::{
    CoreGenderClaim, CoreIdTokenVerifier, CoreJweContentEncryptionAlgorithm,
    CoreJwsSigningAlgorithm,
};
use openidconnect::{AdditionalClaims, ClientId, IdToken, IssuerUrl, Nonce};
use reqwest::Method;
use reqwest::header::CONTENT_TYPE;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::{Url, form_urlencoded};

use crate::context::App;
use crate::crypto;
use crate::error::{Error, Result};
use crate::outbound::Request;
use crate::users::{self, Identity};

pub struct Provider<'a> {
    /// As in its routes.
    pub key: &'static str,
    pub name: &'static str,
    app: &'a App,
    issuer: &'a str,
    client_id: &'a str,
    client_secret: &'a str,
}

#[derive(Deserialize)]
struct Discovery {
    issuer: String,
    authorization_endpoint: Url,
    token_endpoint: Url,
    jwks_uri: Url,
}

#[derive(Deserialize)]
struct Tokens {
    id_token: IdToken<
        MicrosoftClaims,
        CoreGenderClaim,
        CoreJweContentEncryptionAlgorithm,
        CoreJwsSigningAlgorithm,
    >,
}

#[derive(Debug, Serialize, Deserialize)]
struct MicrosoftClaims {
    /// The tenant.
    tid: Option<String>,
    /// Whether the tenant owns the address's domain. Without it, `email` is whatever an admin typed.
    xms_edov: Option<Value>,
}

impl AdditionalClaims for MicrosoftClaims {}

impl<'a> Provider<'a> {
    /// Those that the operator has set up.
    pub fn all(app: &'a App) -> Vec<Self> {
        let provider = |key, name, issuer: &'a str, id: &'a Option<_>, secret: &'a Option<_>| {
            let (client_id, client_secret): (&String, &String) = (id.as_ref()?, secret.as_ref()?);
            Some(Self { key, name, app, issuer, client_id, client_secret })
        };
        let set = &app.settings;
        let google = (&set.google_client_id, &set.google_client_secret);
        let microsoft = (&set.microsoft_client_id, &set.microsoft_client_secret);
        let providers = [
            provider("google", "Google", &set.google_issuer, google.0, google.1),
            provider("microsoft", "Microsoft", &set.microsoft_issuer, microsoft.0, microsoft.1),
        ];
        providers.into_iter().flatten().collect()
    }

    pub fn find(app: &'a App, key: &str) -> Result<Self> {
        let found = Self::all(app).into_iter().find(|provider| provider.key == key);
        found.ok_or_else(|| Error::not_found("This server has no such way to sign in."))
    }

    /// Where to send the browser.
    pub async fn begin(&self, attempt: &str) -> Result<Url> {
        let discovery = self.discover().await.map_err(|cause| self.failure(&cause))?;
        let mut url = discovery.authorization_endpoint;
        url.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", self.client_id),
            ("redirect_uri", &self.redirect_uri()),
            ("scope", "openid email"),
            ("prompt", "select_account"),
            ("state", &self.derive("state", attempt)),
            ("nonce", &self.derive("nonce", attempt)),
            ("code_challenge", &crypto::pkce_challenge(&self.derive("verifier", attempt))),
            ("code_challenge_method", "S256"),
        ]);
        Ok(url)
    }

    /// Gives the id of the account of the person who came back with `code`.
    pub async fn finish(&self, attempt: &str, state: &str, code: &str) -> Result<String> {
        if !self.app.secret_key.verify(&self.purpose("state"), attempt, state) {
            let message = "This sign-in began in another browser, or too long ago. Start again.";
            return Err(Error::new(ErrorCode::Unauthorized, message));
        }
        let identity = self.identify(attempt, code).await.map_err(|cause| self.failure(&cause))?;
        users::admit_identity(self.app, identity).await
    }

    async fn identify(&self, attempt: &str, code: &str) -> anyhow::Result<Identity> {
        let discovery = self.discover().await?;
        let Tokens { id_token } = self.exchange(discovery.token_endpoint, attempt, code).await?;
        let verifier = CoreIdTokenVerifier::new_public_client(
            ClientId::new(self.client_id.to_owned()),
            IssuerUrl::new(self.issuer.to_owned())?,
            self.fetch(Request::get(discovery.jwks_uri)).await?,
        );
        // The issuer is checked below: Microsoft's is a template, which each tenant fills in.
        let verifier = verifier.require_issuer_match(false);
        let claims = id_token.into_claims(&verifier, &Nonce::new(self.derive("nonce", attempt)))?;
        let MicrosoftClaims { tid, xms_edov } = claims.additional_claims();
        let issuer = discovery.issuer.replace("{tenantid}", tid.as_deref().unwrap_or_default());
        ensure!(claims.issuer().as_str() == issuer, "the ID token is from another issuer");
        let is_verified = claims.email_verified() == Some(true)
            || xms_edov.as_ref().is_some_and(|flag| flag == true || flag == "1");
        let verified_email = claims.email().filter(|_| is_verified).map(|email| email.to_string());
        Ok(Identity { issuer, subject: claims.subject().to_string(), verified_email })
    }

    async fn discover(&self) -> anyhow::Result<Discovery> {
        let url = format!("{}/.well-known/openid-configuration", self.issuer.trim_end_matches('/'));
        self.fetch(Request::get(url.parse()?)).await
    }

    async fn exchange(&self, endpoint: Url, attempt: &str, code: &str) -> anyhow::Result<Tokens> {
        let form = form_urlencoded::Serializer::new(String::new())
            .append_pair("grant_type", "authorization_code")
            .append_pair("code", code)
            .append_pair("code_verifier", &self.derive("verifier", attempt))
            .append_pair("redirect_uri", &self.redirect_uri())
            .append_pair("client_id", self.client_id)
            .append_pair("client_secret", self.client_secret)
            .finish();
        let post = Request { method: Method::POST, body: form.into(), ..Request::get(endpoint) };
        let post = Request { most_redirects: 0, ..post };
        self.fetch(post.header(CONTENT_TYPE, "application/x-www-form-urlencoded")).await
    }

    async fn fetch<T: DeserializeOwned>(&self, request: Request) -> anyhow::Result<T> {
        let reply = self.app.http.fetch_configured(request).await?;
        ensure!(reply.status.is_success(), "{} answered {}", reply.url, reply.status);
        serde_json::from_slice(&reply.body).with_context(|| format!("the reply of {}", reply.url))
    }

    fn redirect_uri(&self) -> String {
        self.app.url(&format!("/sign-in/with/{}/callback", self.key))
    }

    fn derive(&self, part: &str, attempt: &str) -> String {
        self.app.secret_key.sign(&self.purpose(part), attempt)
    }

    fn purpose(&self, part: &str) -> String {
        format!("{} {part}", self.key)
    }

    fn failure(&self, cause: &anyhow::Error) -> Error {
        tracing::warn!("a sign-in with {} failed: {cause:#}", self.name);
        let message = format!("Signing in with {} failed. Try again, or use a code.", self.name);
        Error::new(ErrorCode::Unauthorized, message)
    }
}
