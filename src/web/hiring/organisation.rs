//! The organisation itself: its members, credits, activity and settings.

use askama::Template;
use axum::extract::State;
use jobwire_protocol::{
    ActivityKind, CreditBalance, CreditEntry, CreditPurpose, GetActivityInput, GetActivityOutput,
    OrgRole, route,
};
use serde::Deserialize;

use super::member::SignedInMember;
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
    member: SignedInMember,
    members: Vec<Membership>,
}

pub async fn members(frame: Frame, member: SignedInMember) -> Page {
    let members = members::of_organisation(&member.app, member.id()).await?;
    render(Members { frame, member, members })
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
    member: SignedInMember,
    balance: CreditBalance,
    analysis_price: i64,
    interview_price: i64,
    entries: Vec<CreditEntry>,
    older: Option<String>,
}

pub async fn credits(frame: Frame, member: SignedInMember, Params(page): Params<Older>) -> Page {
    let app = &member.app;
    let balance = credits::balance(app, member.id()).await?;
    let entries = credits::entries(&app.db, member.id(), page.before.as_deref(), PAGE).await?;
    let older = entries.get(PAGE as usize - 1).map(|last| last.id.clone());
    let analysis_price = credits::price(app, CreditPurpose::Analysis);
    let interview_price = credits::price(app, CreditPurpose::Interview);
    render(Credits { frame, member, balance, analysis_price, interview_price, entries, older })
}

#[derive(Template)]
#[template(path = "hiring/activity.html")]
struct Activity {
    frame: Frame,
    member: SignedInMember,
    shows_all: bool,
    log: GetActivityOutput,
}

pub async fn activity(frame: Frame, member: SignedInMember, Params(page): Params<Older>) -> Page {
    member.require(OrgRole::Admin)?;
    let slice = GetActivityInput { changes_only: !page.all, cursor: page.before, limit: PAGE };
    let log = activity::list(&member.app.db, member.id(), slice).await?;
    render(Activity { frame, member, shows_all: page.all, log })
}

#[derive(Template)]
#[template(path = "hiring/settings.html")]
struct Settings {
    frame: Frame,
    member: SignedInMember,
    endpoint: String,
}

pub async fn settings(frame: Frame, member: SignedInMember) -> Page {
    let endpoint = member.app.url(mcp::HIRING_PATH);
    render(Settings { frame, member, endpoint })
}
