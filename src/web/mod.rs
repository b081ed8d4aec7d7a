//! Every HTTP route. Handlers decode, call and encode; the rules live below them.

pub mod connections;
mod failure;
mod files;
mod health;
mod observe;
pub mod request;

use axum::Router;
use axum::middleware::from_fn_with_state;

use crate::context::App;
use crate::mcp;

pub fn router(app: &App) -> Router {
    Router::new()
        .merge(mcp::http::routes())
        .merge(files::routes())
        .layer(from_fn_with_state(app.clone(), request::check_host))
        // An orchestrator's probes come under any name.
        .merge(health::routes())
        .layer(axum::middleware::from_fn(observe::observe))
        .with_state(app.clone())
}
