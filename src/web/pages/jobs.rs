//! `/jobs`: the catalog. Its query string holds the arguments of `search_jobs`.

use std::collections::BTreeMap;

use askama::Template;
use axum::extract::State;
use jobwire_protocol::{JobType, Operation, OperationId, SearchJobsOutput, Track, tool};
use jobwire_text as text;
use serde_json::{Map, Value, json};
use url::form_urlencoded;

use crate::catalog::search::{self as catalog, Page as Slice};
use crate::context::App;
use crate::error::Result;
use crate::tracker::browse;
use crate::web::labels::{self, Label, REGIONS};
use crate::web::page::{Frame, Page, Params, render};

const PAGE: i64 = 25;
const FILTERS: [&str; 10] = [
    "q",
    "country",
    "tracks",
    "type",
    "sponsor",
    "maxYoe",
    "window",
    "remote",
    "onlyWhereAuthorized",
    "cursor",
];
const EVERYTHING: &str = "/jobs?country=ALL&tracks=all&type=all&sponsor=all";

type Choices = BTreeMap<String, String>;

#[derive(Template)]
#[template(path = "jobs.html")]
struct Jobs {
    frame: Frame,
    choices: Choices,
    found: SearchJobsOutput,
    is_catalog_empty: bool,
}

pub async fn show(
    State(app): State<App>,
    frame: Frame,
    Params(mut choices): Params<Choices>,
) -> Page {
    choices.retain(|name, value| FILTERS.contains(&name.as_str()) && !value.trim().is_empty());
    let arguments = choices.iter().map(|(name, value)| match (name.as_str(), value.as_str()) {
        ("tracks", "all") => (name.clone(), json!([])),
        ("tracks", track) => (name.clone(), json!([track])),
        _ => (name.clone(), json!(value)),
    });
    let arguments: Map<_, _> = arguments.chain([("limit".to_owned(), json!(PAGE))]).collect();
    let found = search(&app, frame.account_id(), arguments.into()).await?;
    let is_catalog_empty = found.total == 0
        && catalog::search(&app.db, frame.account_id(), &[], Slice::default()).await?.total == 0;
    render(Jobs { frame, choices, found, is_catalog_empty })
}

/// Queued jobs stay in the list, so that a row does not vanish under the pointer.
pub async fn search(app: &App, account_id: &str, mut arguments: Value) -> Result<SearchJobsOutput> {
    arguments["excludeQueued"] = false.into();
    let input = serde_json::from_value(Operation::of(OperationId::SearchJobs).accept(arguments)?)?;
    browse::search_titles(app, account_id, input).await
}

impl Jobs {
    fn chosen(&self, name: &str) -> &str {
        self.choices.get(name).map_or("", String::as_str)
    }

    fn is_chosen(&self, name: &str, value: impl ToString) -> bool {
        self.chosen(name) == value.to_string()
    }

    fn address_from(&self, cursor: &str) -> String {
        let filters = self.choices.iter().filter(|(name, _)| *name != "cursor");
        let mut query = form_urlencoded::Serializer::new(String::new());
        format!("/jobs?{}", query.extend_pairs(filters).append_pair("cursor", cursor).finish())
    }

    /// The filters in force that the preferences may have set.
    fn scope(&self) -> String {
        let applied = &self.found.applied_filters;
        let lists: [Vec<&str>; 3] = [
            applied.tracks.iter().map(Label::label).collect(),
            applied.job_types.iter().map(Label::label).collect(),
            applied.countries.iter().map(|code| labels::place(code)).collect(),
        ];
        let filled = lists.iter().filter(|list| !list.is_empty());
        filled.map(|list| list.join(", ")).collect::<Vec<_>>().join(" · ")
    }
}
