//! The web API, which the pages call with the visitor's session: each route of the schema, and each
//! tool as the person and not as their agent.

use std::collections::HashMap;

use axum::extract::{FromRequestParts, Path, Query, Request, State};
use axum::http::header::{ACCEPT, CACHE_CONTROL, CONTENT_TYPE, SET_COOKIE, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, get, on, post};
use axum::{Json, Router};
use jobwire_protocol::{Download, ErrorCode, Operation, OperationId, Route, RouteAccess};
use jobwire_text::clip;
use serde_json::{Map, Value};
use tokio::task::spawn_blocking;

use super::cookies::SESSION;
use super::hiring::SignedInMember;
use super::page::ErrorPage;
use super::request;
use super::session::{self, Visitor};
use crate::auth::keys;
use crate::call;
use crate::context::{App, Caller, LOCAL_ACCOUNT};
use crate::error::{Error, Result};
use crate::mcp::MAX_MESSAGE_BYTES;
use crate::profile::downloads::File;
use crate::site::{Visit, proof};

const OPENAPI: &str = include_str!(concat!(env!("OUT_DIR"), "/site-openapi.json"));
/// Beside any file.
const LARGEST_BODY: usize = 2 << 20;

type Arguments = Map<String, Value>;

pub fn routes() -> Router<App> {
    let mut router = Router::new()
        .route("/api/openapi.json", get(async || ([(CONTENT_TYPE, "application/json")], OPENAPI)))
        .route("/api/tools/{name}", post(serve_seekers_tool))
        .route("/api/hiring/{slug}/tools/{name}", post(serve_hiring_tool));
    for operation in Operation::all() {
        let Some(route) = &operation.route else { continue };
        let method = route.method.parse::<Method>().ok().and_then(|it| it.try_into().ok());
        let method: MethodFilter = method.expect("the meta-schema lists the methods");
        let serve = async move |State(app), request| serve(app, operation, route, request).await;
        router = router.route(&route.path, on(method, serve));
    }
    router
}

/// Another site's form cannot send JSON, so requiring it stops forgery even in an old browser.
pub async fn require_json(request: Request, next: Next) -> Response {
    if request.method().is_safe() || request::is_json(request.headers()) {
        return next.run(request).await;
    }
    let error = Error::invalid("Send this with Content-Type: application/json.");
    (StatusCode::UNSUPPORTED_MEDIA_TYPE, error).into_response()
}

async fn serve(
    app: App,
    operation: &'static Operation,
    route: &'static Route,
    request: Request,
) -> Response {
    let wants_json = request.headers().get(ACCEPT).is_some_and(|kinds| kinds == "application/json");
    match run(&app, operation, route, request).await {
        Ok(reply) if operation.id == OperationId::DeleteAccount => {
            ([(SET_COOKIE, SESSION.clear(&app))], reply).into_response()
        }
        Ok(reply) => reply,
        // A link leads here.
        Err(error) if route.is_download && !wants_json => ErrorPage::from(error).into_response(),
        Err(error)
            if route.access == RouteAccess::Key && error.code() == ErrorCode::Unauthorized =>
        {
            ([(WWW_AUTHENTICATE, "Bearer")], error).into_response()
        }
        Err(error) => error.into_response(),
    }
}

async fn run(
    app: &App,
    operation: &'static Operation,
    route: &Route,
    request: Request,
) -> Result<Response> {
    let (mut parts, body) = request.into_parts();
    let caller = authenticate(app, &mut parts, route.access).await?;
    let Path(mut variables) = Path::<HashMap<String, String>>::from_request_parts(&mut parts, app)
        .await
        .map_err(|refusal| Error::invalid(refusal.body_text()))?;
    if route.access.role().is_some() {
        variables.remove("slug");
    }
    let query = read_query(&parts)?;
    if let Some(name) = query.keys().next().filter(|_| !parts.method.is_safe()) {
        let name = clip(name, 64);
        return Err(Error::invalid(format!("`{name}` is in the address. Send it in the body.")));
    }
    let mut arguments = match parts.method.is_safe() {
        true => query,
        false => read_body(body, route.file_mb.map_or(0, as_base64) + LARGEST_BODY).await?,
    };
    arguments.extend(variables.into_iter().map(|(name, value)| (name, value.into())));
    let output = match caller {
        Some(caller) => call::admit(app, &caller).await?.run(operation, arguments.into()).await?,
        None => {
            let account_id = Visitor::of(app, &parts.headers).await?.account_id().to_owned();
            let visit = Visit { app: app.clone(), account_id };
            call::run_open(visit, operation, arguments.into()).await?
        }
    };
    if route.is_download {
        let download: Download = serde_json::from_value(output)?;
        return Ok(spawn_blocking(|| File::try_from(download)).await??.into_response());
    }
    Ok(([(CACHE_CONTROL, "no-store")], Json(output)).into_response())
}

/// None where anyone may call. The call path checks a member's role.
async fn authenticate(app: &App, parts: &mut Parts, access: RouteAccess) -> Result<Option<Caller>> {
    Ok(Some(match access {
        RouteAccess::Anyone => return Ok(None),
        RouteAccess::Key => key_holder(app, parts).await?,
        RouteAccess::Owner => session::owner(app, parts).await?,
        RouteAccess::SignedIn => session::signed_in(app, parts).await?,
        RouteAccess::Operator => match session::signed_in(app, parts).await? {
            caller if caller.account_id == LOCAL_ACCOUNT => caller,
            _ => return Err(Error::forbidden("Only the operator can do this.")),
        },
        RouteAccess::Viewer | RouteAccess::Member | RouteAccess::Admin => {
            member(app, parts).await?
        }
    }))
}

/// A cookie or an OAuth token will not do, so the request's origin is no matter.
async fn key_holder(app: &App, parts: &Parts) -> Result<Caller> {
    let secret = request::bearer(&parts.headers).unwrap_or_default();
    keys::authenticate(app, secret, false).await?.ok_or_else(|| {
        let page = app.url("/capture");
        let message = format!("The key is missing, expired or revoked. Make one at {page}.");
        Error::new(ErrorCode::Unauthorized, message)
    })
}

async fn member(app: &App, parts: &mut Parts) -> Result<Caller> {
    let person = session::signed_in(app, parts).await?;
    Ok(SignedInMember::of(app, parts, &person).await?.caller)
}

async fn serve_seekers_tool(
    State(app): State<App>,
    Path(name): Path<String>,
    request: Request,
) -> Result<Json<Value>> {
    let (mut parts, body) = request.into_parts();
    let caller = session::owner(&app, &mut parts).await?;
    let tool = Operation::tool(&name).filter(|tool| !tool.is_hiring());
    let tool = tool.ok_or_else(call::unknown_operation)?;
    let mut arguments = Value::from(read_body(body, MAX_MESSAGE_BYTES).await?);
    let may_ask_model =
        proof::pays_for_tool(&app, &caller.account_id, tool, &mut arguments).await?;
    let admitted = call::admit(&app, &Caller { may_ask_model, ..caller }).await?;
    admitted.run(tool, arguments).await.map(Json)
}

async fn serve_hiring_tool(
    State(app): State<App>,
    Path((_, name)): Path<(String, String)>,
    request: Request,
) -> Result<Json<Value>> {
    let (mut parts, body) = request.into_parts();
    let caller = member(&app, &mut parts).await?;
    let tool = Operation::tool(&name).filter(|tool| tool.is_hiring());
    let tool = tool.ok_or_else(call::unknown_operation)?;
    let arguments = read_body(body, MAX_MESSAGE_BYTES).await?;
    call::admit(&app, &caller).await?.run(tool, arguments.into()).await.map(Json)
}

fn as_base64(megabytes: usize) -> usize {
    (megabytes << 20).div_ceil(3) * 4
}

fn read_query(parts: &Parts) -> Result<Arguments> {
    let Query(pairs) = Query::<Vec<(String, String)>>::try_from_uri(&parts.uri)
        .map_err(|refusal| Error::invalid(refusal.body_text()))?;
    Ok(pairs.into_iter().map(|(name, value)| (name, value.into())).collect())
}

async fn read_body(body: axum::body::Body, most_bytes: usize) -> Result<Arguments> {
    let too_large = || Error::new(ErrorCode::TooLarge, "This is too large to send.");
    let bytes = axum::body::to_bytes(body, most_bytes).await.map_err(|_| too_large())?;
    let is_small = bytes.len() <= LARGEST_BODY;
    let parse = move || {
        // The room for a file is not for millions of values, which would take far more memory.
        if bytes.iter().filter(|byte| **byte == b',').count() > LARGEST_BODY / 2 {
            return Err(too_large());
        }
        serde_json::from_slice(if bytes.is_empty() { b"{}" } else { &bytes })
            .map_err(|fault| Error::invalid(format!("The body must be a JSON object: {fault}.")))
    };
    if is_small { parse() } else { spawn_blocking(parse).await? }
}
