//! Fills an empty installation with a fictional seeker, organisation and postings, through the same
//! code that real ones take.

mod organisation;
mod postings;
mod register;

use std::io::Cursor;

use jobwire_protocol::{Actor, Patch, RightKind, Scope, Track, UpdatePreferencesInput, WorkRight};

use crate::auth::keys::{self, NewKey};
use crate::catalog::sponsors;
use crate::clock::{self, DAY};
use crate::context::{App, Call, Caller, LOCAL_ACCOUNT};
use crate::error::Result;
use crate::profile::{self, preferences, resumes};

/// The secrets of the keys for the demo's two agents.
pub struct Keys {
    pub seeker: String,
    pub recruiter: String,
}

pub async fn fill(app: &App) -> anyhow::Result<Keys> {
    let today = app.clock.today();
    let filings = sponsors::read(Cursor::new(register::csv(today)))?;
    sponsors::store(&app.db, &filings.register, today, Some(today)).await?;

    let caller = Caller::owner(LOCAL_ACCOUNT, Actor::Command, "jobwire");
    postings::fill(app, &caller).await?;
    Call::record(app, &caller, "demo", None, upload_resume).await?;
    Call::record(app, &caller, "demo", None, state_rights).await?;
    Call::record(app, &caller, "demo", None, choose_preferences).await?;
    let seeker = Call::record(app, &caller, "demo", None, make_key).await?;
    Ok(Keys { seeker, recruiter: organisation::fill(app, &caller).await? })
}

async fn upload_resume(call: Call) -> Result<()> {
    let resume = include_bytes!("imani-castellan.md").to_vec();
    resumes::upload(&call, "imani-castellan.md", resume).await.map(drop)
}

async fn state_rights(call: Call) -> Result<()> {
    let until = Some(clock::date(call.app.now() + 500 * DAY).to_string());
    let stating = profile::set_rights(&call, |rights| {
        rights.needs_sponsorship = Some(true);
        rights.stated = vec![
            WorkRight { country: "US".to_owned(), kind: RightKind::StemOpt, until },
            WorkRight { country: "PT".to_owned(), kind: RightKind::Citizen, until: None },
        ];
    });
    stating.await
}

async fn choose_preferences(call: Call) -> Result<()> {
    let answers =
        [("Are you willing to relocate?", "Yes"), ("When can you start?", "In four weeks")];
    let input = UpdatePreferencesInput {
        tracks: Some(vec![Track::Software, Track::DataAi]),
        countries: Some(vec!["US".to_owned(), "EU".to_owned()]),
        daily_limit: Patch::Set(5),
        min_fit_score: Patch::Set(50),
        standard_answers: Some(answers.map(|(q, a)| (q.to_owned(), a.to_owned())).into()),
        ..UpdatePreferencesInput::default()
    };
    preferences::update(&call, input).await.map(drop)
}

async fn make_key(call: Call) -> Result<String> {
    let name = Some("Demo agent".to_owned());
    let scopes = vec![Scope::Write];
    keys::create(&call, NewKey { name, is_url: false, scopes, lifetime: None, org_id: None }).await
}
