//! The web API, which the pages call with the visitor's cookie. A change takes the same path as a
//! tool's: it is rate-limited, and recorded before it runs.

use axum::extract::{FromRequest, Path, Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::request;
use super::session::Owner;
use crate::call;
use crate::context::App;
use crate::error::{Error, Result};
use crate::protocol::{self, ErrorCode, Operation, OperationKind};

pub fn routes() -> Router<App> {
    Router::new().route("/api/tools/{name}", post(run_tool))
}

/// Another site's form cannot send JSON, so requiring it stops forgery even in an old browser.
pub async fn require_json(request: Request, next: Next) -> Response {
    if request.method().is_safe() || request::is_json(request.headers()) {
        return next.run(request).await;
    }
    let error = Error::invalid("Send this with Content-Type: application/json.");
    (StatusCode::UNSUPPORTED_MEDIA_TYPE, error).into_response()
}

/// A JSON body, whose refusal has the shape of every other error.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned> FromRequest<App> for Body<T> {
    type Rejection = Error;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        match Json::from_request(request, app).await {
            Ok(Json(body)) => Ok(Self(body)),
            Err(refusal) if refusal.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                Err(Error::new(ErrorCode::TooLarge, "This is too large to send."))
            }
            Err(refusal) => Err(Error::invalid(refusal.body_text())),
        }
    }
}

/// Any of a seeker's tools, as the person and not as their agent.
async fn run_tool(
    State(app): State<App>,
    Path(name): Path<String>,
    owner: Owner,
    Body(arguments): Body<Value>,
) -> Result<Json<Value>> {
    call::admit(&app, &owner.caller).await?.run(tool(&name)?, arguments).await.map(Json)
}

pub fn tool(name: &str) -> Result<&'static Operation> {
    let toolsets = protocol::toolsets_at("/api/mcp");
    let mut tools = Operation::all().iter().filter(|one| one.kind == OperationKind::Tool);
    let found = tools.find(|tool| tool.name == name && toolsets.contains(&tool.toolset.as_str()));
    found.ok_or_else(|| Error::new(ErrorCode::UnknownTool, "There is no tool of that name."))
}
