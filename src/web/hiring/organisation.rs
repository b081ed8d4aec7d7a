//! The organisation itself: its members, credits, activity and settings.

use askama::Template;
use jobwire_protocol::{route};
use axum::extract::State;
use jobwire_protocol::{
    ActivityKind, CreditBalance, CreditEntry, CreditPurpose, GetActivityInput, GetActivityOutput,
    OrgRole,
};
use serde::Deserialize;

use super::seat::Seat;
use crate::context::App;
use crate::orgs::members::{self, Membership};
use crate::web::labels::Label;
use crate::web::page::{Frame, Page, Params, render};
use crate::{activity, credits, mcp};

const PAGE: i64 = 50;

#[derive(Template)]
#[template(path = "hiring/organisations.html")]
struct Organisations {
    frame: Frame,
    memberships: Vec<Membership>,
}

pub async fn list(State(app): State<App>, frame: Frame) -> Page {
    let memberships = members::of_person(&app, frame.account_id()).await?;
    render(Organisations { frame, memberships })
}

#[derive(Template)]
#[template(path = "hiring/members.html")]
struct Members {
    frame: Frame,
    seat: Seat,
    members: Vec<Membership>,
}

pub async fn members(frame: Frame, seat: Seat) -> Page {
    let members = members::of_organisation(&seat.app, seat.id()).await?;
    render(Members { frame, seat, members })
}

#[derive(Deserialize)]
pub struct Older {
    before: Option<String>,
    #[serde(default)]
    all: bool,
}

#[derive(Template)]
#[template(path = "hiring/credits.html")]
struct Credits {
    frame: Frame,
    seat: Seat,
    balance: CreditBalance,
    analysis_price: i64,
    interview_price: i64,
    entries: Vec<CreditEntry>,
    older: Option<String>,
}

pub async fn credits(frame: Frame, seat: Seat, Params(page): Params<Older>) -> Page {
    let app = &seat.app;
    let balance = credits::balance(app, seat.id()).await?;
    let entries = credits::entries(&app.db, seat.id(), page.before.as_deref(), PAGE).await?;
    let older = entries.get(PAGE as usize - 1).map(|last| last.id.clone());
    let analysis_price = credits::price(app, CreditPurpose::Analysis);
    let interview_price = credits::price(app, CreditPurpose::Interview);
    render(Credits { frame, seat, balance, analysis_price, interview_price, entries, older })
}

#[derive(Template)]
#[template(path = "hiring/activity.html")]
struct Activity {
    frame: Frame,
    seat: Seat,
    shows_all: bool,
    log: GetActivityOutput,
}

pub async fn activity(frame: Frame, seat: Seat, Params(page): Params<Older>) -> Page {
    seat.require(OrgRole::Admin)?;
    let slice = GetActivityInput { changes_only: !page.all, cursor: page.before, limit: PAGE };
    let log = activity::list(&seat.app.db, seat.id(), slice).await?;
    render(Activity { frame, seat, shows_all: page.all, log })
}

#[derive(Template)]
#[template(path = "hiring/settings.html")]
struct Settings {
    frame: Frame,
    seat: Seat,
    endpoint: String,
}

pub async fn settings(frame: Frame, seat: Seat) -> Page {
    let endpoint = seat.app.url(mcp::HIRING_PATH);
    render(Settings { frame, seat, endpoint })
}
