//! Routes for a proxy, an orchestrator or a monitor.

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;

use super::observe::serve_metrics;
use crate::context::App;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(serve_metrics))
}

async fn ready(State(app): State<App>) -> (StatusCode, &'static str) {
    match app.db.answers().await {
        true => (StatusCode::OK, "ready\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "the database does not answer\n"),
    }
}
