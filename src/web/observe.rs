//! Gives each request an id, a log line and a count, and serves the counts.

use std::time::{Duration, Instant};

use axum::extract::{MatchedPath, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use jobwire_protocol::ErrorCode;
use tracing::Instrument;

use super::request;
use crate::context::App;
use crate::crypto::sha256;
use crate::error::{Error, Result};
use crate::metrics;

/// Names a request by its route's pattern. Its path and query can hold a secret.
pub async fn observe(request: Request, next: Next) -> Response {
    let started = Instant::now();
    let id = format!("{:016x}", rand::random::<u64>());
    let (method, matched) =
        (request.method().clone(), request.extensions().get::<MatchedPath>().cloned());
    let route = matched.as_ref().map_or("unknown", MatchedPath::as_str);
    let span = tracing::error_span!("request", id, route);
    let mut response = next.run(request).instrument(span.clone()).await;
    let (status, took) = (response.status(), started.elapsed());
    tracing::debug!(parent: &span, %method, status = status.as_u16(), ms = took.as_millis() as u64, "answered");
    metrics::count_request(route, status.as_str(), took);
    if let Ok(id) = HeaderValue::try_from(id) {
        response.headers_mut().insert("x-request-id", id);
    }
    response
}

pub async fn serve_metrics(State(app): State<App>, headers: HeaderMap) -> Result<Response> {
    // Digests, so that the time of the comparison says nothing of the token.
    let expected = app.settings.metrics_token.as_ref().map(sha256);
    if expected.is_none() || request::bearer(&headers).map(sha256) != expected {
        let message = "Send the value of JOBWIRE_METRICS_TOKEN as a bearer token.";
        return Err(Error::new(ErrorCode::Unauthorized, message));
    }
    // The counts matter most while the database is away.
    if let Ok(Ok(due)) = tokio::time::timeout(Duration::from_secs(2), app.worker.due()).await {
        metrics::set_work_due(due);
    }
    let text = metrics::text().map_err(Error::internal)?;
    Ok(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
        .into_response())
}
