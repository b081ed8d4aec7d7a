//! What only the user may set, the rubric, the daily mail and what they have seen; and a tracker
//! too large for a tool.

use axum::extract::State;
use axum::routing::post;
use axum::{Json, Router};
use jobwire_protocol::{ImportTrackerInput, ImportTrackerOutput};
use serde::Deserialize;

use super::{Body, Upload, change};
use crate::board::matches::rubric::Wish;
use crate::board::matches::{seen, settings};
use crate::board::tracker;
use crate::context::App;
use crate::error::Result;
use crate::web::session::Owner;

#[derive(Deserialize)]
struct Switch {
    on: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Matches {
    job_ids: Vec<String>,
}

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/rubric", post(add_wish).delete(remove_wish))
        .route("/api/matches/seen", post(mark_seen).delete(mark_new))
        .route("/api/daily-mail", post(set_daily_mail))
        .route("/api/tracker", post(import).layer(Upload::limit(tracker::LARGEST_FILE)))
}

async fn add_wish(
    State(app): State<App>,
    owner: Owner,
    Body(wish): Body<Wish>,
) -> Result<Json<()>> {
    change(&app, &owner.caller, "edit_rubric", |call| async move {
        settings::add_wish(&call, wish).await
    })
    .await
}

async fn remove_wish(
    State(app): State<App>,
    owner: Owner,
    Body(wish): Body<Wish>,
) -> Result<Json<()>> {
    change(&app, &owner.caller, "edit_rubric", |call| async move {
        settings::remove_wish(&call, &wish).await
    })
    .await
}

async fn mark_seen(
    State(app): State<App>,
    owner: Owner,
    Body(shown): Body<Matches>,
) -> Result<Json<()>> {
    change(&app, &owner.caller, "mark_matches", |call| async move {
        seen::set(&call, &shown.job_ids, true).await
    })
    .await
}

async fn mark_new(
    State(app): State<App>,
    owner: Owner,
    Body(shown): Body<Matches>,
) -> Result<Json<()>> {
    change(&app, &owner.caller, "mark_matches", |call| async move {
        seen::set(&call, &shown.job_ids, false).await
    })
    .await
}

async fn set_daily_mail(
    State(app): State<App>,
    owner: Owner,
    Body(Switch { on }): Body<Switch>,
) -> Result<Json<()>> {
    change(&app, &owner.caller, "set_daily_mail", move |call| async move {
        settings::set_daily_mail(&call, on).await
    })
    .await
}

async fn import(
    State(app): State<App>,
    owner: Owner,
    Body(input): Body<ImportTrackerInput>,
) -> Result<Json<ImportTrackerOutput>> {
    change(&app, &owner.caller, "import_tracker", |call| async move {
        tracker::import(&call, input).await
    })
    .await
}
