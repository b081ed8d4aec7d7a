//! Every tool as `POST /api/v1/{tool}`: arguments in, structured result out.

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use jobwire_protocol::{ErrorCode, Operation};
use serde_json::{Map, Value};

use super::oauth::discovery::challenge;
use super::request;
use crate::auth::{self, Carrier};
use crate::call;
use crate::context::App;
use crate::error::{Error, Result};
use crate::mcp::{HIRING_PATH, MAX_MESSAGE_BYTES};

const OPENAPI: &str = include_str!(concat!(env!("OUT_DIR"), "/openapi.json"));

pub fn routes() -> Router<App> {
    Router::new()
        .route(
            "/api/v1/openapi.json",
            get(async || ([(CONTENT_TYPE, "application/json")], OPENAPI)),
        )
        .route("/api/v1/{tool}", post(serve))
}

async fn serve(
    State(app): State<App>,
    Path(name): Path<String>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response> {
    request::check_origin(&app, &headers)?;
    let bytes = axum::body::to_bytes(body, MAX_MESSAGE_BYTES).await.map_err(|_| {
        let message = format!("A request has {} MB at most.", MAX_MESSAGE_BYTES >> 20);
        Error::new(ErrorCode::TooLarge, message)
    })?;
    let tool = Operation::tool(&name).ok_or_else(|| {
        Error::new(ErrorCode::UnknownTool, "There is no such tool. See /api/v1/openapi.json.")
    })?;
    if !bytes.is_empty() && !request::is_json(&headers) {
        let error = Error::invalid("Send Content-Type: application/json.");
        return Ok((StatusCode::UNSUPPORTED_MEDIA_TYPE, error).into_response());
    }
    let secret = request::bearer(&headers);
    let error = match run(&app, secret, tool, &bytes).await {
        Ok(output) => return Ok(([(CACHE_CONTROL, "no-store")], Json(output)).into_response()),
        Err(error) => error,
    };
    let fault = match error.code() {
        ErrorCode::Unauthorized => secret.map(|_| "invalid_token"),
        ErrorCode::InsufficientScope => Some("insufficient_scope"),
        _ => return Err(error),
    };
    let resource = if tool.is_hiring() { HIRING_PATH } else { "" };
    Ok((challenge(&app, &headers, resource, fault), error).into_response())
}

async fn run(
    app: &App,
    secret: Option<&str>,
    tool: &'static Operation,
    body: &[u8],
) -> Result<Value> {
    let caller = auth::authenticate(app, secret.unwrap_or_default(), Carrier::Header).await?;
    // A credential serves a seeker or an organisation, never both.
    let caller = caller.filter(|caller| caller.member.is_some() == tool.is_hiring());
    let caller = caller.ok_or_else(|| {
        let message = "Send a valid key or token for this tool, as Authorization: Bearer.";
        Error::new(ErrorCode::Unauthorized, message)
    })?;
    let admitted = call::admit(app, &caller).await?;
    match serde_json::from_slice::<Map<String, Value>>(if body.is_empty() { b"{}" } else { body }) {
        Ok(arguments) => admitted.run(tool, arguments.into()).await,
        Err(fault) => {
            let error = Error::invalid(format!("The body must be a JSON object: {fault}."));
            admitted.record(&tool.name, None, |_| async { Err(error) }).await
        }
    }
}
