//! Who is at the browser. A session's secret is the only proof: no token, and no loopback address,
//! is one.

use std::sync::{Arc, OnceLock};

use axum::extract::{FromRequestParts, Request, State};
use axum::http::HeaderMap;
use axum::http::header::SET_COOKIE;
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::{AppendHeaders, IntoResponse, Response};
use jobwire_protocol::ErrorCode;

use super::cookies::SESSION;
use super::network::Network;
use super::{keeper, request};
use crate::activity::{SentForm, forms};
use crate::auth::sessions::{self, Session};
use crate::context::{App, Caller, LOCAL_ACCOUNT};
use crate::error::{Error, Result};

/// Says which form sent a change, and what its page showed.
const FORM_HEADER: &str = "jobwire-form";

/// Whoever asks for a page. Extracting one creates nothing.
#[derive(Clone)]
pub struct Visitor {
    session: Option<Session>,
    secret: Option<String>,
    /// They are signed in by a cookie that other local servers get too.
    pub is_exposed: bool,
}

/// [`signed_in`] as an extractor.
pub struct SignedIn(pub Caller);

/// Where [`owner`] leaves the secret of a new session for [`set_cookie`].
#[derive(Clone, Default)]
struct NewSession(Arc<OnceLock<String>>);

impl Visitor {
    pub async fn of(app: &App, headers: &HeaderMap) -> Result<Self> {
        let (kept, cookie) = (keeper::secret(headers), SESSION.read(app, headers));
        for (secret, is_exposed) in [(kept, false), (cookie, keeper::is_needed(app, headers))] {
            if let Some(given) = &secret
                && let Some(session) = sessions::find(app, given).await?
            {
                let is_exposed = is_exposed && !session.is_anonymous;
                return Ok(Self { session: Some(session), secret, is_exposed });
            }
        }
        Ok(Self { session: None, secret: None, is_exposed: false })
    }

    pub fn secret(&self) -> Option<&str> {
        self.secret.as_deref()
    }

    pub fn revision(&self) -> i64 {
        self.session.as_ref().map_or(0, |session| session.revision)
    }

    /// The form behind their request. One that was drawn for someone else is refused.
    fn form(&self, headers: &HeaderMap) -> Result<Option<SentForm>> {
        let Some(given) = request::header(headers, FORM_HEADER) else { return Ok(None) };
        let form: SentForm = serde_json::from_str(given).map_err(|_| forms::stale())?;
        if form.viewer.is_empty() || form.viewer == self.account_id() {
            return Ok(Some(form));
        }
        let signed_out = "You are signed out, so nothing was changed. Sign in in another tab, \
            then send this again.";
        Err(match self.session {
            Some(_) => forms::stale(),
            None => Error::new(ErrorCode::Unauthorized, signed_out),
        })
    }

    /// Empty without an owner, so that every query finds nothing.
    pub fn account_id(&self) -> &str {
        self.session.as_ref().map_or("", |session| &session.account_id)
    }

    pub fn email(&self) -> Option<&str> {
        self.session.as_ref()?.email.as_deref()
    }

    pub fn is_signed_in(&self) -> bool {
        self.session.as_ref().is_some_and(|session| !session.is_anonymous)
    }

    pub fn is_operator(&self) -> bool {
        self.account_id() == LOCAL_ACCOUNT
    }
}

impl FromRequestParts<App> for Visitor {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        if let Some(known) = parts.extensions.get::<Self>() {
            return Ok(known.clone());
        }
        let visitor = Self::of(app, &parts.headers).await?;
        parts.extensions.insert(visitor.clone());
        Ok(visitor)
    }
}

impl FromRequestParts<App> for SignedIn {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        signed_in(app, parts).await.map(Self)
    }
}

/// The author of a change, who becomes an anonymous owner if they are new and sign-up is open.
pub async fn owner(app: &App, parts: &mut Parts) -> Result<Caller> {
    check_own_page(app, &parts.headers)?;
    let visitor = Visitor::from_request_parts(parts, app).await?;
    let form = visitor.form(&parts.headers)?;
    if let Some(session) = visitor.session {
        return Ok(Caller { form, ..Caller::person(&session.account_id) });
    }
    if parts.method.is_safe() {
        return Err(sessions::sign_in_first());
    }
    let Network(network) = Network::of(app, parts);
    let (account_id, secret) = sessions::start_anonymous(app, &network).await?;
    if let Some(NewSession(slot)) = parts.extensions.get() {
        _ = slot.set(secret);
    }
    Ok(Caller::person(&account_id))
}

/// The author of a change that only a signed-in person may make.
pub async fn signed_in(app: &App, parts: &mut Parts) -> Result<Caller> {
    check_own_page(app, &parts.headers)?;
    let visitor = Visitor::from_request_parts(parts, app).await?;
    let form = visitor.form(&parts.headers)?;
    let person = || Caller { form, ..Caller::person(visitor.account_id()) };
    visitor.is_signed_in().then(person).ok_or_else(sessions::sign_in_first)
}

/// Refuses what an agent sent, and what another site made a browser send.
pub fn check_own_page(app: &App, headers: &HeaderMap) -> Result<()> {
    request::refuse_token(headers)?;
    // `same-site` is refused too: it covers other ports and sibling domains.
    match request::header(headers, "sec-fetch-site") {
        None | Some("same-origin" | "none") => request::check_origin(app, headers),
        Some(_) => Err(Error::forbidden("Requests from another site's pages are refused.")),
    }
}

/// Hands a new anonymous owner their cookie, however their request ended.
pub async fn set_cookie(State(app): State<App>, mut request: Request, next: Next) -> Response {
    let new = NewSession::default();
    request.extensions_mut().insert(new.clone());
    let response = next.run(request).await;
    let cookie = new.0.get().map(|secret| (SET_COOKIE, SESSION.set(&app, secret)));
    (AppendHeaders(cookie), response).into_response()
}
