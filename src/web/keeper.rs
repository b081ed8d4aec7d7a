//! Keeps a session out of the cookies of `127.0.0.1` and `localhost`.
//!
//! A cookie belongs to a host, whatever the port, so every other local server would be sent it. A
//! service worker belongs to one port. `keeper.js` is one: it holds the secret, and adds it to the
//! site's requests as a header. Programs that are no browser keep their cookie.

use askama::Template;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, SET_COOKIE};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Form, Router};
use serde::Deserialize;
use url::Host;

use super::cookies::{self, SESSION};
use super::page::{Page, render};
use super::request;
use super::session::{Visitor, check_own_page};
use crate::auth::sessions;
use crate::context::App;
use crate::error::Result;

const WORKER: &str = include_str!("../../assets/js/keeper.js");

pub fn routes() -> Router<App> {
    // At the root, as a worker sees only the requests under its own folder.
    let headers = [(CONTENT_TYPE, "text/javascript; charset=utf-8"), (CACHE_CONTROL, "no-cache")];
    Router::new()
        .route("/keeper.js", get((headers, WORKER)))
        .route("/sign-in/without-cookie", post(give_up_cookie))
        .route("/sign-in/with-cookie", post(take_cookie))
}

pub fn secret(headers: &HeaderMap) -> Option<String> {
    request::header(headers, "jobwire-session").map(str::to_owned)
}

/// Whether a cookie for this request's host would reach other servers on the visitor's machine.
pub fn is_needed(app: &App, headers: &HeaderMap) -> bool {
    let is_local = match request::host(headers) {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    };
    is_local && !cookies::is_secure(app)
}

/// The page that hands a new session to the worker, and then goes on.
#[derive(Template, Deserialize)]
#[template(path = "entering.html")]
struct Entering {
    secret: String,
    next: String,
}

/// Gives a client its new session in the safest way that it can keep one, and sends it to `next`.
pub fn hand_over(app: &App, headers: &HeaderMap, secret: String, next: String) -> Page {
    if is_needed(app, headers) && request::wants_a_page(headers) {
        let page = render(Entering { secret, next })?;
        return Ok(([(SET_COOKIE, SESSION.clear(app))], page).into_response());
    }
    Ok(by_cookie(app, &secret, &next))
}

fn by_cookie(app: &App, secret: &str, next: &str) -> Response {
    ([(SET_COOKIE, SESSION.set(app, secret))], Redirect::to(next)).into_response()
}

/// The person's own choice, in a browser that runs no worker.
async fn take_cookie(State(app): State<App>, headers: HeaderMap, form: Form<Entering>) -> Page {
    check_own_page(&app, &headers)?;
    let next = if request::is_own_path(&form.next) { &form.next } else { "/" };
    Ok(by_cookie(&app, &form.secret, next))
}

/// Moves a session from its cookie to the worker that asks.
async fn give_up_cookie(
    State(app): State<App>,
    visitor: Visitor,
    headers: HeaderMap,
) -> Result<impl IntoResponse> {
    check_own_page(&app, &headers)?;
    let secret = visitor.secret().filter(|_| visitor.is_exposed);
    let secret = secret.ok_or_else(sessions::sign_in_first)?.to_owned();
    Ok(([(SET_COOKIE, SESSION.clear(&app))], secret))
}
