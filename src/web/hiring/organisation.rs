//! The organisation itself: making one, its members, credits, activity and settings.

use askama::Template;
use axum::Json;
use axum::extract::{Path, State};
use jobwire_protocol::{
    ActivityKind, CreditBalance, CreditEntry, CreditPurpose, GetActivityInput, GetActivityOutput,
    OrgRole,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::seat::{Author, Seat};
use crate::auth::throttle::Limit;
use crate::clock::DAY;
use crate::context::App;
use crate::error::Result;
use crate::orgs::members::{self, Membership};
use crate::orgs::{self, Policy};
use crate::web::api::Body;
use crate::web::labels::Label;
use crate::web::page::{Frame, Page, Params, render};
use crate::web::session::SignedIn;
use crate::{activity, call, credits, mcp};

const PAGE: i64 = 50;
/// For each person: where sign-up is open, anyone can be an admin and have mail sent.
const INVITATIONS: Limit = Limit { of: "invitations for one day", most: 100, window: DAY };
/// For each person, since every organisation has an allowance of credits.
const FOUNDINGS: Limit = Limit { of: "new organisations for one day", most: 10, window: DAY };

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

#[derive(Deserialize)]
pub struct Names {
    slug: String,
    name: String,
}

pub async fn create(
    State(app): State<App>,
    person: SignedIn,
    Body(Names { slug, name }): Body<Names>,
) -> Result<Json<Value>> {
    FOUNDINGS.spend(&app, person.caller.person_id()).await?;
    let creating = |call| async move { orgs::create(&call, &slug, &name).await };
    let admitted = call::admit(&app, &person.caller).await?;
    let created = admitted.record("create organisation", None, creating).await?;
    Ok(Json(json!({ "slug": created.slug })))
}

pub async fn join(
    State(app): State<App>,
    Path(slug): Path<String>,
    person: SignedIn,
) -> Result<()> {
    let organisation = orgs::by_slug(&app.db, &slug).await?;
    members::accept(&app, &person.caller, &organisation.id).await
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
pub struct Invitation {
    email: String,
    role: OrgRole,
}

pub async fn invite(
    Author(seat): Author,
    Body(Invitation { email, role }): Body<Invitation>,
) -> Result<Json<Value>> {
    INVITATIONS.spend(&seat.app, seat.caller.person_id()).await?;
    let inviting = |call| async move { members::invite(&call, &email, role).await };
    let is_mailed = seat.record("invite", inviting).await?;
    let link = seat.app.url("/hiring");
    let unsent = format!("They are invited, but no mail went out. Ask them to sign in at {link}.");
    let warnings = Vec::from_iter((!is_mailed).then_some(unsent));
    Ok(Json(json!({ "warnings": warnings })))
}

#[derive(Deserialize)]
pub struct Promotion {
    role: OrgRole,
}

pub async fn set_role(
    Author(seat): Author,
    Path((_, id)): Path<(String, String)>,
    Body(Promotion { role }): Body<Promotion>,
) -> Result<()> {
    seat.record("set role", |call| async move { members::set_role(&call, &id, role).await }).await
}

pub async fn remove(Author(seat): Author, Path((_, id)): Path<(String, String)>) -> Result<()> {
    seat.record("remove member", |call| async move { members::remove(&call, &id).await }).await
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

pub async fn set_policy(Author(seat): Author, Body(policy): Body<Policy>) -> Result<()> {
    seat.record("set policy", |call| async move { orgs::set_policy(&call, policy).await }).await
}
