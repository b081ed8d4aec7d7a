//! Streamable HTTP without state: one POST, one JSON reply.

use axum::body::{Body, Bytes};
use axum::extract::{Path, Query, Request, State};
use axum::http::header::{ACCEPT, ALLOW, CACHE_CONTROL, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::Value;

use super::envelope::Envelope;
use super::rpc::{self, Answer, Fault, INVALID_REQUEST};
use super::{Connection, MAX_MESSAGE_BYTES, SEEKER_PATH, describe};
use crate::auth::{self, Carrier};
use crate::context::{App, Caller};
use crate::error::{Error, Result};
use crate::protocol::{Actor, toolsets_at};
use crate::web::request;
use crate::{apply, call};

pub fn routes() -> Router<App> {
    Router::new().route(SEEKER_PATH, any(by_header)).route("/api/mcp/k/{token}", any(by_url))
}

async fn by_header(State(app): State<App>, request: Request) -> Result<Response> {
    let secret = request::bearer(request.headers()).map(str::to_owned);
    serve(app, secret.map(|secret| (secret, Carrier::Header)), request).await
}

async fn by_url(
    State(app): State<App>,
    Path(token): Path<String>,
    request: Request,
) -> Result<Response> {
    serve(app, Some((token, Carrier::Url)), request).await
}

async fn serve(app: App, secret: Option<(String, Carrier)>, request: Request) -> Result<Response> {
    let (head, body) = request.into_parts();
    request::check_origin(&app, &head.headers)?;
    let accept = request::header(&head.headers, ACCEPT).unwrap_or_default();
    let is_plain_get = head.method == Method::GET && !accept.contains("text/event-stream");
    let toolsets = chosen_toolsets(&head)?;
    let caller = match &secret {
        Some((secret, carrier)) => auth::authenticate(&app, secret, *carrier).await?,
        None if is_plain_get => {
            let stranger = Caller::owner("", Actor::Agent, "");
            let connection = Connection { app, caller: stranger, toolsets };
            return Ok(Json(describe::endpoint(&connection)).into_response());
        }
        None => None,
    };
    let Some(caller) = caller else { return Ok(challenge(&app, secret.is_some())) };
    let connection = Connection { app, caller, toolsets };
    match head.method {
        Method::POST => Ok(encode(match read(&head, body).await {
            Ok(message) => connection.answer(message, Envelope::Http(&head.headers)).await,
            Err(fault) => fault.into(),
        })),
        _ if is_plain_get => describe_to_agent(&connection).await,
        _ => Ok((StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "POST")]).into_response()),
    }
}

fn chosen_toolsets(head: &Parts) -> Result<Vec<&'static str>> {
    #[derive(Deserialize)]
    struct Choice {
        toolsets: Option<String>,
    }
    let served = toolsets_at(SEEKER_PATH);
    let unknown = || Error::invalid(format!("`toolsets` is a list of: {}.", served.join(", ")));
    let Query(choice) = Query::<Choice>::try_from_uri(&head.uri).map_err(|_| unknown())?;
    let Some(names) = choice.toolsets else { return Ok(served) };
    let known = |name: &str| served.iter().copied().find(|set| *set == name.trim());
    names.split(',').map(|name| known(name).ok_or_else(unknown)).collect()
}

async fn describe_to_agent(connection: &Connection) -> Result<Response> {
    let admitted = call::admit(&connection.app, &connection.caller).await?;
    admitted.record("describe", None, |_| async { Ok(()) }).await?;
    let mut description = describe::endpoint(connection);
    description["scope"] = apply::access(&connection.caller).scope.as_str().into();
    Ok(([(CACHE_CONTROL, "no-store")], Json(description)).into_response())
}

fn challenge(app: &App, was_sent: bool) -> Response {
    let challenge = if was_sent { "Bearer error=\"invalid_token\"" } else { "Bearer" };
    let body = Json(describe::unauthorized(app));
    (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, challenge)], body).into_response()
}

async fn read(head: &Parts, body: Body) -> Result<Value, Fault> {
    if !request::is_json(&head.headers) {
        let fault = Fault::new(INVALID_REQUEST, "Send Content-Type: application/json.");
        return Err(Fault { status: StatusCode::UNSUPPORTED_MEDIA_TYPE, ..fault });
    }
    let bytes: Result<Bytes, _> = axum::body::to_bytes(body, MAX_MESSAGE_BYTES).await;
    rpc::parse(&bytes.map_err(|_| rpc::too_large())?)
}

fn encode(answer: Answer) -> Response {
    let fault = match &answer {
        Answer::Nothing => return StatusCode::ACCEPTED.into_response(),
        Answer::One(response) => response.error.as_ref(),
        Answer::Batch(_) => None,
    };
    let status = fault.map_or(StatusCode::OK, |fault| fault.status);
    let wait = fault.and_then(|fault| fault.data["retryAfterSeconds"].as_i64());
    (status, wait.map(|seconds| [(RETRY_AFTER, seconds)]), Json(answer)).into_response()
}
