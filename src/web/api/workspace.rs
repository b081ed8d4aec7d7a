//! What only the user may set, the rubric and the daily mail; and a tracker too large for a tool.

use axum::extract::State;
use axum::routing::post;
use axum::{Json, Router};
use serde::Deserialize;

use super::{Body, Upload, change};
use crate::board::matches::rubric::Wish;
use crate::board::matches::settings;
use crate::board::tracker;
use crate::context::App;
use crate::error::Result;
use crate::protocol::{ImportTrackerInput, ImportTrackerOutput};
use crate::web::session::Owner;

#[derive(Deserialize)]
struct Switch {
    on: bool,
}

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/rubric", post(add_wish).delete(remove_wish))
        .route("/api/daily-mail", post(set_daily_mail))
        .route("/api/tracker", post(import).layer(Upload::limit(tracker::LARGEST_FILE)))
}

/// It replaces a wish about the same thing.
async fn add_wish(
    State(app): State<App>,
    owner: Owner,
    Body(wish): Body<Wish>,
) -> Result<Json<()>> {
    let add = move |wishes: &mut Vec<Wish>| {
        wishes.retain(|other| (other.subject, &other.value) != (wish.subject, &wish.value));
        wishes.push(wish);
    };
    change(&app, &owner.caller, "edit_rubric", |call| async move {
        settings::edit_rubric(&call, add).await
    })
    .await
}

async fn remove_wish(
    State(app): State<App>,
    owner: Owner,
    Body(wish): Body<Wish>,
) -> Result<Json<()>> {
    let remove = move |wishes: &mut Vec<Wish>| wishes.retain(|other| *other != wish);
    change(&app, &owner.caller, "edit_rubric", |call| async move {
        settings::edit_rubric(&call, remove).await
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
