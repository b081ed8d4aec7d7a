//! The account as a whole, and the agents connected to it.

use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE, SET_COOKIE};
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get};
use axum::{Json, Router};

use super::change;
use crate::account;
use crate::auth::oauth::grants;
use crate::context::{App, Call};
use crate::error::Result;
use crate::web::cookies::SESSION;
use crate::web::session::{Owner, SignedIn};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/account", delete(erase))
        .route("/api/account/export", get(export))
        .route("/api/connections/{id}", delete(disconnect))
}

async fn export(State(app): State<App>, owner: Owner) -> Result<Response> {
    let export = async |call: Call| account::export(&call.app, call.account_id()).await;
    let headers = [
        (CONTENT_DISPOSITION, "attachment; filename=\"jobwire-export.json\""),
        (CONTENT_TYPE, "application/json"),
        (CACHE_CONTROL, "no-store"),
    ];
    let Json(file) = change(&app, &owner.caller, "export", export).await?;
    Ok((headers, file).into_response())
}

async fn erase(State(app): State<App>, owner: Owner) -> Result<Response> {
    let erase = async |call: Call| account::erase(&call.app, call.account_id()).await;
    let done = change(&app, &owner.caller, "delete_account", erase).await?;
    Ok(([(SET_COOKIE, SESSION.clear(&app))], done).into_response())
}

async fn disconnect(
    State(app): State<App>,
    Path(id): Path<String>,
    who: SignedIn,
) -> Result<Json<()>> {
    let disconnect = async move |call: Call| grants::disconnect(&call, &id).await;
    change(&app, &who.caller, "disconnect_agent", disconnect).await
}
