//! `/interview/{token}`: the candidate's page. The link is their only proof.

use askama::Template;
use jobwire_protocol::{route};
use axum::Router;
use axum::extract::{Path, State};
use axum::routing::get;

use super::page::{Page, render};
use crate::clock;
use crate::context::App;
use crate::hiring::sitting::{self, Sitting, Stage, Turn};

pub fn routes() -> Router<App> {
    Router::new().route("/interview/{token}", get(show))
}

#[derive(Template)]
#[template(path = "interview.html")]
struct Interview {
    sitting: Sitting,
    stage: Stage,
    answered: Vec<Turn>,
    has_model: bool,
    token: String,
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
        token,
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
