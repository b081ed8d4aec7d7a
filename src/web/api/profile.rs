//! What only the person may change in their profile.

use axum::extract::{Path, State};
use axum::routing::{delete, patch, post};
use axum::{Json, Router};
use jobwire_protocol::{Patch, RightKind, WorkRight};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Body, change, tool};
use crate::call;
use crate::context::{App, Call};
use crate::error::Result;
use crate::profile::{self, corrections};
use crate::web::session::Owner;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/profile/facts", patch(correct).delete(drop_corrections))
        .route("/api/profile/corrections/{id}", delete(undo_correction))
        .route("/api/profile/rights", post(add_right).delete(remove_right).patch(state_need))
        .route("/api/profile/answers", post(save_answer))
}

async fn correct(
    State(app): State<App>,
    owner: Owner,
    Body(form): Body<Map<String, Value>>,
) -> Result<Json<()>> {
    let edits = form.into_iter().map(|(path, value)| (path, Patch::Set(value))).collect();
    let correct = async move |call: Call| corrections::correct(&call, edits).await;
    change(&app, &owner.caller, "correct_facts", correct).await
}

async fn undo_correction(
    State(app): State<App>,
    Path(id): Path<String>,
    owner: Owner,
) -> Result<Json<()>> {
    let undo = async move |call: Call| corrections::correct(&call, vec![(id, Patch::Clear)]).await;
    change(&app, &owner.caller, "undo_correction", undo).await
}

async fn drop_corrections(State(app): State<App>, owner: Owner) -> Result<Json<()>> {
    let clear = async |call: Call| corrections::clear(&call).await;
    change(&app, &owner.caller, "drop_corrections", clear).await
}

#[derive(Deserialize)]
struct Right {
    country: String,
    kind: RightKind,
    until: Option<String>,
}

async fn add_right(
    State(app): State<App>,
    owner: Owner,
    Body(right): Body<Right>,
) -> Result<Json<()>> {
    let Right { country, kind, until } = right;
    edit_rights(&app, owner, move |rights| {
        // "No right" and a right in the same country cannot both be meant.
        let clashes = |old: RightKind| old == kind || [old, kind].contains(&RightKind::None);
        rights.stated.retain(|old| old.country != country || !clashes(old.kind));
        rights.stated.push(WorkRight { country, kind, until });
    })
    .await
}

async fn remove_right(
    State(app): State<App>,
    owner: Owner,
    Body(right): Body<Right>,
) -> Result<Json<()>> {
    edit_rights(&app, owner, move |rights| {
        rights.stated.retain(|old| old.country != right.country || old.kind != right.kind);
    })
    .await
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Need {
    needs_sponsorship: Option<bool>,
}

async fn state_need(
    State(app): State<App>,
    owner: Owner,
    Body(need): Body<Need>,
) -> Result<Json<()>> {
    edit_rights(&app, owner, move |rights| rights.needs_sponsorship = need.needs_sponsorship).await
}

async fn edit_rights(
    app: &App,
    owner: Owner,
    edit: impl FnOnce(&mut profile::rights::WorkRights) + Send + 'static,
) -> Result<Json<()>> {
    let state = move |call: Call| async move { profile::set_rights(&call, edit).await };
    change(app, &owner.caller, "set_work_rights", state).await
}

#[derive(Deserialize)]
struct Answer {
    question: String,
    answer: String,
}

async fn save_answer(
    State(app): State<App>,
    owner: Owner,
    Body(Answer { question, answer }): Body<Answer>,
) -> Result<Json<Value>> {
    let arguments = json!({ "standardAnswers": { question: answer } });
    let admitted = call::admit(&app, &owner.caller).await?;
    admitted.run(tool("update_preferences")?, arguments).await.map(Json)
}
