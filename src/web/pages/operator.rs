//! `/operator`: sources and their health, registers and imports.

use askama::Template;
use axum::extract::{Query, State};
use jobwire_protocol::{SourceOutcome, SponsorRegister, Track, route};
use serde::Deserialize;
use url::form_urlencoded::Serializer;

use crate::catalog::search::{self, Page as Slice};
use crate::catalog::sources::progress::Progress;
use crate::catalog::sources::{self, Keep, Selection, Source};
use crate::catalog::sponsors::{self, downloads};
use crate::context::App;
use crate::error::Error;
use crate::outbound::mail::{self, Unsent};
use crate::profile;
use crate::web::labels::Label;
use crate::web::page::{Frame, Page, render};

const SOURCES_A_PAGE: i64 = 50;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Chosen {
    q: String,
    health: String,
    from: u32,
}

#[derive(Template)]
#[template(path = "operator.html")]
struct Operator {
    frame: Frame,
    open_jobs: i64,
    progress: Progress,
    keep: Keep,
    /// The countries that the operator looks for work in.
    own_countries: Vec<String>,
    chosen: Chosen,
    sources: Vec<Source>,
    found: i64,
    registers: Vec<(String, i64)>,
    fetches: Vec<downloads::Fetch>,
    outbox: Vec<Unsent>,
}

pub async fn show(State(app): State<App>, frame: Frame, Query(chosen): Query<Chosen>) -> Page {
    if !frame.visitor.is_operator() {
        let message = "It is the operator's. On the server, `jobwire login` prints their link.";
        return Err(Error::forbidden(message).into());
    }
    let (text, health, offset) = (&*chosen.q, &*chosen.health, chosen.from.into());
    let (sources, found) =
        sources::select(&app.db, Selection { text, health, limit: SOURCES_A_PAGE, offset }).await?;
    let mut own_countries =
        profile::load(&app, frame.account_id()).await?.seeker.preferences.countries;
    own_countries.retain(|code| code.len() == 2);
    render(Operator {
        frame,
        open_jobs: search::search(&app.db, "", &[], Slice::default()).await?.total,
        progress: Progress::load(&app).await?,
        keep: Keep::load(&app.db).await?,
        own_countries,
        chosen,
        sources,
        found,
        registers: sponsors::imported(&app.db).await?,
        fetches: downloads::latest(&app.db).await?,
        outbox: mail::outbox(&app.db).await?,
    })
}

impl Operator {
    /// The address of the page so many pages on, if there is one.
    fn turned(&self, pages: i64) -> Option<String> {
        let Chosen { q, health, from } = &self.chosen;
        let from = i64::from(*from).min(self.found) + pages * SOURCES_A_PAGE;
        let pairs = [("q", q), ("health", health), ("from", &from.to_string())];
        let query = Serializer::new(String::new()).extend_pairs(pairs).finish();
        (0..self.found).contains(&from).then(|| format!("/operator?{query}#sources"))
    }

    fn countries_kept(&self) -> String {
        let kept = &self.keep.0.countries;
        if kept.is_empty() { &self.own_countries } else { kept }.join(", ")
    }
}

fn name(register: &SponsorRegister) -> &'static str {
    match register {
        SponsorRegister::H1b => "H-1B",
        SponsorRegister::Uk => "UK",
        SponsorRegister::Nl => "Netherlands",
    }
}
