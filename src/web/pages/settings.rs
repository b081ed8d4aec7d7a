//! `/settings`: the account, the user's own model, and their data.

use askama::Template;
use axum::extract::State;
use jobwire_protocol::route;

use crate::context::App;
use crate::models::own::{self, OwnModel};
use crate::web::page::{Frame, Page, render};

#[derive(Template)]
#[template(path = "settings.html")]
struct Settings {
    frame: Frame,
    model: Option<OwnModel>,
    has_shared_model: bool,
}

pub async fn show(State(app): State<App>, frame: Frame) -> Page {
    let model = own::describe(&app, frame.account_id()).await?;
    render(Settings { frame, model, has_shared_model: app.settings.model_provider.is_some() })
}
