//! `/agent/activity`: the whole activity record.

use askama::Template;
use axum::extract::State;
use jobwire_protocol::{Activity, GetActivityInput};
use serde::Deserialize;

use crate::activity;
use crate::context::App;
use crate::web::labels;
use crate::web::page::{Frame, Page, Params, render};

const PAGE: i64 = 50;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Choice {
    changes_only: bool,
    cursor: Option<String>,
}

#[derive(Template)]
#[template(path = "activity.html")]
struct Record {
    frame: Frame,
    changes_only: bool,
    activity: Vec<Activity>,
    next_cursor: Option<String>,
}

pub async fn show(State(app): State<App>, frame: Frame, Params(choice): Params<Choice>) -> Page {
    let Choice { changes_only, cursor } = choice;
    let wanted = GetActivityInput { changes_only, cursor, limit: PAGE };
    let found = activity::list(&app.db, frame.account_id(), wanted).await?;
    render(Record { frame, changes_only, activity: found.items, next_cursor: found.next_cursor })
}
