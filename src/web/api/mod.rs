//! The web API, which the pages call with the visitor's cookie. A change takes the same path as a
//! tool's: it is rate-limited, and recorded before it runs.

mod account;
mod budgets;
mod keys;
mod model;
mod operator;
mod profile;
mod proof;
mod resumes;
mod workspace;

use axum::extract::{DefaultBodyLimit, FromRequest, Path, Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jobwire_protocol::{self as protocol, ErrorCode, Operation, OperationKind};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::request;
use super::session::Owner;
use crate::call;
use crate::clock::Millis;
use crate::context::{App, Call, Caller};
use crate::error::{Error, Result};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/tools/{name}", post(run_tool))
        .route("/api/pow", get(proof::offer))
        .route("/api/budgets/{id}", post(budgets::set))
        .merge(profile::routes())
        .merge(resumes::routes())
        .merge(keys::routes())
        .merge(workspace::routes())
        .merge(model::routes())
        .merge(operator::routes())
        .merge(account::routes())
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

/// A file, as a form's file field sends it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Upload {
    pub file_name: String,
    /// When it was last modified, from a field with `data-dated`.
    pub saved_at: Option<Millis>,
    base64: String,
}

impl Upload {
    /// Lets a route take a file of `most_bytes`, with room for the other fields.
    pub fn limit(most_bytes: usize) -> DefaultBodyLimit {
        DefaultBodyLimit::max(most_bytes.div_ceil(3) * 4 + (64 << 10))
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        BASE64_STANDARD.decode(&self.base64).map_err(|_| Error::invalid("The file is not base64."))
    }
}

/// A change that is no tool. Like a tool's, it is finished even if the browser leaves.
pub async fn change<T: Send + 'static, F: Future<Output = Result<T>> + Send + 'static>(
    app: &App,
    caller: &Caller,
    action: &'static str,
    run: impl FnOnce(Call) -> F + Send + 'static,
) -> Result<Json<T>> {
    let admitted = call::admit(app, caller).await?;
    tokio::spawn(admitted.record(action, None, run)).await?.map(Json)
}

/// Any of a seeker's tools, as the person and not as their agent.
async fn run_tool(
    State(app): State<App>,
    Path(name): Path<String>,
    Owner { caller }: Owner,
    Body(mut arguments): Body<Value>,
) -> Result<Json<Value>> {
    let tool = tool(&name)?;
    let pow = arguments.as_object_mut().and_then(|arguments| arguments.remove("pow"));
    let solution = pow.as_ref().and_then(Value::as_str);
    let may_ask_model =
        proof::pays_for_tool(&app, &caller.account_id, tool, &arguments, solution).await?;
    let admitted = call::admit(&app, &Caller { may_ask_model, ..caller }).await?;
    admitted.run(tool, arguments).await.map(Json)
}

pub fn tool(name: &str) -> Result<&'static Operation> {
    let toolsets = protocol::toolsets_at("/api/mcp");
    let mut tools = Operation::all().iter().filter(|one| one.kind == OperationKind::Tool);
    let found = tools.find(|tool| tool.name == name && toolsets.contains(&tool.toolset.as_str()));
    found.ok_or_else(|| Error::new(ErrorCode::UnknownTool, "There is no tool of that name."))
}
