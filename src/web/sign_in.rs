//! Signing in and out.

use axum::Router;
use axum::extract::{Path, State};
use axum::http::header::SET_COOKIE;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;

use super::cookies::SESSION;
use crate::auth::{links, sessions};
use crate::context::App;
use crate::error::Result;

pub fn routes() -> Router<App> {
    Router::new().route("/sign-in/link/{secret}", get(by_link))
}

async fn by_link(State(app): State<App>, Path(secret): Path<String>) -> Result<Response> {
    let account_id = links::redeem(&app, &secret).await?;
    let secret = sessions::start(&app.db, &account_id, app.now()).await?;
    Ok(([(SET_COOKIE, SESSION.set(&app, &secret))], Redirect::to("/")).into_response())
}
