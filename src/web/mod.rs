//! Every HTTP route. Handlers decode, call and encode; the rules live below them.

pub mod connections;
mod cookies;
mod failure;
mod files;
mod health;
pub mod network;
mod observe;
pub mod request;
pub mod session;
mod sign_in;

use axum::Router;
use axum::middleware::from_fn_with_state;

use crate::context::App;
use crate::mcp;

pub fn router(app: &App) -> Router {
    Router::new()
        .merge(mcp::http::routes())
        .merge(files::routes())
        .merge(sign_in::routes())
        .layer(from_fn_with_state(app.clone(), session::set_cookie))
        .layer(from_fn_with_state(app.clone(), request::check_host))
        // An orchestrator's probes come under any name.
        .merge(health::routes())
        .layer(axum::middleware::from_fn(observe::observe))
        .with_state(app.clone())
}
