//! `/interview/{token}`: the candidate's page, and what it sends. The link is their only proof.

use askama::Template;
use axum::Router;
use axum::extract::{Path, State};
use axum::routing::{delete, get, post};
use serde::Deserialize;

use super::api::Body;
use super::page::{Page, render};
use crate::clock;
use crate::context::App;
use crate::error::{Error, Result};
use crate::hiring::sitting::{self, Answer, Sitting, Stage, Turn};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/interview/{token}", get(show))
        .route("/api/interview/{token}", delete(withdraw))
        .route("/api/interview/{token}/consent", post(consent))
        .route("/api/interview/{token}/decline", post(decline))
        .route("/api/interview/{token}/answers", post(answer))
}

#[derive(Template)]
#[template(path = "interview.html")]
struct Interview {
    sitting: Sitting,
    stage: Stage,
    answered: Vec<Turn>,
    has_model: bool,
    api: String,
}

/// It changes nothing, as mail scanners open links too.
async fn show(State(app): State<App>, Path(token): Path<String>) -> Page {
    let sitting = Sitting::find(&app.db, &token).await?;
    let mut answered = sitting.turns(&app.db).await?;
    let open = answered.pop_if(|turn| turn.answered_at.is_none());
    let stage = sitting.stage(open, app.now());
    // An old link, found in a mailbox, shows nothing that was said.
    if sitting.expires_at <= app.now() {
        answered.clear();
    }
    let has_model = sitting::has_model(&app, &sitting).await?;
    render(Interview {
        sitting,
        stage,
        answered,
        has_model,
        api: format!("/api/interview/{token}"),
    })
}

impl Interview {
    /// The number of the planned question that is open, or is being followed up.
    fn step(&self) -> usize {
        let is_planned = matches!(&self.stage, Stage::Asking(turn) if !turn.is_follow_up);
        self.answered.iter().filter(|turn| !turn.is_follow_up).count() + usize::from(is_planned)
    }

    fn deadline(&self) -> String {
        clock::readable(self.sitting.expires_at)
    }
}

#[derive(Deserialize)]
struct Consent {
    agrees: bool,
    /// The page said that a model reads the answers.
    #[serde(default)]
    to_model: bool,
}

async fn consent(
    State(app): State<App>,
    Path(token): Path<String>,
    Body(consent): Body<Consent>,
) -> Result<()> {
    if !consent.agrees {
        return Err(Error::invalid("The interview starts once you agree.").with_field("agrees"));
    }
    sitting::consent(&app, &token, consent.to_model).await
}

async fn answer(
    State(app): State<App>,
    Path(token): Path<String>,
    Body(answer): Body<Answer>,
) -> Result<()> {
    // A task of its own, so that a dropped connection cannot lose an answer that arrived.
    tokio::spawn(async move { sitting::answer(&app, &token, answer).await }).await?
}

async fn decline(State(app): State<App>, Path(token): Path<String>) -> Result<()> {
    sitting::decline(&app, &token).await
}

async fn withdraw(State(app): State<App>, Path(token): Path<String>) -> Result<()> {
    sitting::withdraw(&app, &token).await
}
