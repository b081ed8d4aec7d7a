//! The routes of the OAuth server.

mod consent;
pub mod discovery;
mod endpoints;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};

use crate::context::App;

const LARGEST_BODY: usize = 64 << 10;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/.well-known/oauth-authorization-server", get(discovery::server))
        .route(discovery::RESOURCES, get(discovery::resource))
        .route("/.well-known/oauth-protected-resource/{*path}", get(discovery::resource))
        .route("/oauth/authorize", get(consent::ask).post(consent::answer))
        .route("/oauth/register", post(endpoints::register))
        .route("/oauth/token", post(endpoints::token))
        .route("/oauth/revoke", post(endpoints::revoke))
        .route("/oauth/userinfo", get(endpoints::user_info))
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
}
