//! Signing in, by link, code or provider, and signing out. These forms work without a script.

use askama::Template;
use axum::extract::{Path, State};
use axum::http::header::SET_COOKIE;
use axum::http::{HeaderMap, Uri};
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Form, Router};
use jobwire_protocol::ErrorCode;
use serde::Deserialize;
use url::form_urlencoded;

use super::cookies::{ATTEMPT, DESTINATION, SESSION};
use super::keeper;
use super::network::Network;
use super::page::{Page, Params, render, render_leaving};
use super::request::is_own_path;
use super::session::{Visitor, check_own_page};
use crate::auth::providers::Provider;
use crate::auth::{codes, links, sessions};
use crate::context::App;
use crate::error::Error;
use crate::settings::Signup;
use crate::{account, crypto};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/sign-in", get(show).post(send_code))
        .route("/sign-in/code", post(by_code))
        .route("/sign-in/link/{secret}", get(by_link))
        .route("/sign-in/with/{provider}", get(leave_for_provider))
        .route("/sign-in/with/{provider}/callback", get(by_provider))
        .route("/sign-out", post(sign_out))
}

/// Asks the visitor to sign in, and then brings them back to `uri`.
pub fn and_return_to(uri: &Uri) -> Response {
    let here = uri.path_and_query().map_or("/", |here| here.as_str());
    let next: String = form_urlencoded::byte_serialize(here.as_bytes()).collect();
    Redirect::to(&format!("/sign-in?next={next}")).into_response()
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignIn<'a> {
    app: &'a App,
    email: &'a str,
    /// The second step, once a code was asked for.
    awaits_code: bool,
    error: Option<String>,
}

#[derive(Deserialize)]
struct Arrival {
    next: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    email: String,
    code: String,
    state: String,
}

impl SignIn<'_> {
    fn providers(&self) -> Vec<Provider<'_>> {
        Provider::all(self.app)
    }

    fn is_open(&self) -> bool {
        self.app.settings.signup == Signup::Open
    }

    fn has_mail(&self) -> bool {
        self.app.settings.smtp_url.is_some()
    }

    /// The same step again, with the error's text, status and headers.
    fn again(self, error: Error) -> Page {
        let failure = error.into_failure();
        let status = super::failure::status(&failure);
        let page = render_leaving(Self { error: Some(failure.message), ..self })?;
        let wait = failure.retry_after_seconds.map(|seconds| [("retry-after", seconds)]);
        Ok((status, wait, page).into_response())
    }
}

fn first_step<'a>(app: &'a App, email: &'a str) -> SignIn<'a> {
    SignIn { app, email, awaits_code: false, error: None }
}

/// The destination goes into a cookie, so that it also holds for a link from the terminal.
async fn show(State(app): State<App>, visitor: Visitor, Params(arrival): Params<Arrival>) -> Page {
    let cookie = match arrival.next.filter(|next| is_own_path(next)) {
        Some(next) if visitor.is_signed_in() => return Ok(Redirect::to(&next).into_response()),
        Some(next) => DESTINATION.set(&app, &next),
        None => DESTINATION.clear(&app),
    };
    Ok(([(SET_COOKIE, cookie)], render(first_step(&app, ""))?).into_response())
}

async fn send_code(
    State(app): State<App>,
    Network(network): Network,
    headers: HeaderMap,
    Form(Fields { email, .. }): Form<Fields>,
) -> Page {
    check_own_page(&app, &headers)?;
    let step = first_step(&app, email.trim());
    match codes::send(&app, &email, &network).await {
        Ok(()) => render_leaving(SignIn { awaits_code: true, ..step }),
        Err(error) => step.again(error),
    }
}

async fn by_code(
    State(app): State<App>,
    Network(network): Network,
    headers: HeaderMap,
    Form(Fields { email, code, .. }): Form<Fields>,
) -> Page {
    check_own_page(&app, &headers)?;
    match codes::redeem(&app, &email, &code, &network).await {
        Ok(account_id) => enter(&app, &headers, &account_id, "a code").await,
        Err(error) => SignIn { awaits_code: true, ..first_step(&app, &email) }.again(error),
    }
}

async fn by_link(State(app): State<App>, Path(secret): Path<String>, headers: HeaderMap) -> Page {
    match links::redeem(&app, &secret).await {
        Ok(account_id) => enter(&app, &headers, &account_id, "a link").await,
        Err(error) => first_step(&app, "").again(error),
    }
}

async fn leave_for_provider(State(app): State<App>, Path(key): Path<String>) -> Page {
    let attempt = crypto::random_secret();
    let url = Provider::find(&app, &key)?.begin(&attempt).await?;
    Ok(([(SET_COOKIE, ATTEMPT.set(&app, &attempt))], Redirect::to(url.as_str())).into_response())
}

async fn by_provider(
    State(app): State<App>,
    Path(key): Path<String>,
    headers: HeaderMap,
    Params(Fields { code, state, .. }): Params<Fields>,
) -> Page {
    let provider = Provider::find(&app, &key)?;
    let outcome = match ATTEMPT.read(&app, &headers).filter(|_| !code.is_empty()) {
        Some(attempt) => provider.finish(&attempt, &state, &code).await,
        None => Err(Error::new(ErrorCode::Unauthorized, "That sign-in did not finish. Try again.")),
    };
    match outcome {
        Ok(account_id) => enter(&app, &headers, &account_id, provider.name).await,
        Err(error) => first_step(&app, "").again(error),
    }
}

async fn enter(app: &App, headers: &HeaderMap, account_id: &str, means: &str) -> Page {
    let previous = Visitor::of(app, headers).await?;
    let secret = account::sign_in(app, account_id, means, previous.secret()).await?;
    let next = DESTINATION.read(app, headers).filter(|next| is_own_path(next));
    let entry = keeper::hand_over(app, headers, secret, next.unwrap_or_else(|| "/".to_owned()))?;
    let spent = [DESTINATION.clear(app), ATTEMPT.clear(app)].map(|cookie| (SET_COOKIE, cookie));
    Ok((AppendHeaders(spent), entry).into_response())
}

async fn sign_out(State(app): State<App>, visitor: Visitor, headers: HeaderMap) -> Page {
    check_own_page(&app, &headers)?;
    if let Some(secret) = visitor.secret() {
        sessions::end(&app.db, secret).await?;
    }
    Ok(([(SET_COOKIE, SESSION.clear(&app))], Redirect::to("/")).into_response())
}
