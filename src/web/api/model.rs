//! The user's own model.

use axum::extract::State;
use axum::routing::post;
use axum::{Json, Router};
use serde::Deserialize;

use super::{Body, change};
use crate::context::{App, Call};
use crate::error::{Error, Result};
use crate::models;
use crate::models::own::{self, OwnModel};
use crate::web::session::Owner;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/model", post(set).delete(remove))
        .route("/api/model/check", post(check))
}

#[derive(Deserialize)]
struct Choice {
    #[serde(flatten)]
    model: OwnModel,
    key: Option<String>,
}

async fn set(State(app): State<App>, owner: Owner, Body(choice): Body<Choice>) -> Result<Json<()>> {
    let set = async move |call: Call| own::set(&call, choice.model, choice.key.as_deref()).await;
    change(&app, &owner.caller, "set_model", set).await
}

async fn remove(State(app): State<App>, owner: Owner) -> Result<Json<()>> {
    change(&app, &owner.caller, "remove_model", async |call: Call| own::remove(&call).await).await
}

/// It takes no proof of work, so it never reaches the operator's model.
async fn check(State(app): State<App>, owner: Owner) -> Result<Json<Vec<String>>> {
    let check = async |call: Call| match own::describe(&call.app, call.account_id()).await? {
        Some(_) => models::check(&call).await,
        None => Err(Error::not_found("Save a model of your own first.")),
    };
    change(&app, &owner.caller, "check_model", check).await
}
