//! A connection's budgets. No token reaches this, so an agent cannot raise its own.

use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::Deserialize;

use super::Body;
use crate::call;
use crate::context::App;
use crate::credits::budget;
use crate::error::Result;
use crate::web::session::Owner;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Budgets {
    per_task: u32,
    daily: u32,
}

pub async fn set(
    State(app): State<App>,
    Path(id): Path<String>,
    owner: Owner,
    Body(Budgets { per_task, daily }): Body<Budgets>,
) -> Result<StatusCode> {
    let setting = |call| async move { budget::set(&call, &id, per_task, daily).await };
    call::admit(&app, &owner.caller).await?.record("set budgets", None, setting).await?;
    Ok(StatusCode::NO_CONTENT)
}
