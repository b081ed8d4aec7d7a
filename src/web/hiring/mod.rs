//! `/hiring`: an organisation's pages, and the web API that they call. Both use the functions behind
//! the hiring tools, so a page can do nothing that its visitor's role could not do through one.

mod candidates;
mod jobs;
mod labels;
mod obstacle;
mod organisation;
mod seat;
mod spending;

use axum::extract::{DefaultBodyLimit, Path};
use axum::routing::{delete, get, patch, post};
use axum::{Json, Router};
use jobwire_protocol::{ErrorCode, Operation, OperationKind};
use jobwire_resume as resume;
use serde_json::Value;

use self::seat::{Author, Seat};
use super::api::Body;
use crate::call;
use crate::context::App;
use crate::error::{Error, Result};

/// The largest resume in Base64, and room for its name.
const LARGEST_UPLOAD: usize = resume::MAX_BYTES / 3 * 4 + 4096;

pub fn routes() -> Router<App> {
    // Not nested, which would hide the start of its path from a page.
    let page = |rest: &str| format!("/hiring/{{slug}}{rest}");
    let api = |rest: &str| format!("/api/hiring/{{slug}}{rest}");
    Router::new()
        .route("/hiring", get(organisation::list))
        .route(&page(""), get(jobs::overview))
        .route(&page("/jobs"), get(jobs::list))
        .route(&page("/jobs/new"), get(jobs::draft))
        .route(&page("/jobs/{job}"), get(jobs::pipeline))
        .route(&page("/jobs/{job}/edit"), get(jobs::edit))
        .route(&page("/jobs/{job}/compare"), get(jobs::compare))
        .route(&page("/jobs/{job}/analyse"), get(spending::quote_analysis))
        .route(&page("/jobs/{job}/candidates/{candidate}"), get(candidates::report))
        .route(&page("/jobs/{job}/candidates/{candidate}/invite"), get(spending::quote_interview))
        .route(&page("/work/{handle}"), get(spending::progress))
        .route(&page("/candidates"), get(candidates::pool))
        .route(&page("/candidates/{candidate}"), get(candidates::show))
        .route(&page("/upload"), get(candidates::uploads))
        .route(&page("/members"), get(organisation::members))
        .route(&page("/credits"), get(organisation::credits))
        .route(&page("/activity"), get(organisation::activity))
        .route(&page("/settings"), get(organisation::settings))
        .route("/api/hiring", post(organisation::create))
        .route(&api(""), patch(organisation::set_policy))
        .route(&api("/join"), post(organisation::join))
        .route(&api("/members"), post(organisation::invite))
        .route(
            &api("/members/{account}"),
            patch(organisation::set_role).delete(organisation::remove),
        )
        .route(&api("/tools/{name}"), post(run_tool))
        .route(&api("/jobs"), post(jobs::save))
        .route(&api("/analyses"), post(spending::analyse))
        .route(
            &api("/resumes"),
            post(candidates::upload).layer(DefaultBodyLimit::max(LARGEST_UPLOAD)),
        )
        .route(&api("/candidates/{candidate}"), delete(candidates::erase))
        .route(&api("/candidates/{candidate}/contact"), post(candidates::contact))
        .route(&api("/candidates/{candidate}/resume"), get(candidates::resume))
        .route(&api("/candidates/{candidate}/export"), get(candidates::export))
}

async fn run_tool(
    Author(seat): Author,
    Path((_, name)): Path<(String, String)>,
    Body(arguments): Body<Value>,
) -> Result<Json<Value>> {
    run(&seat, &name, arguments).await
}

async fn run(seat: &Seat, name: &str, arguments: Value) -> Result<Json<Value>> {
    let mut tools = Operation::all().iter().filter(|one| one.kind == OperationKind::Tool);
    let tool = tools.find(|tool| tool.toolset == "hiring" && tool.name == name);
    let tool =
        tool.ok_or_else(|| Error::new(ErrorCode::UnknownTool, "There is no tool of that name."))?;
    call::admit(&seat.app, &seat.caller).await?.run(tool, arguments).await.map(Json)
}

/// The ids in a query's `candidates`: a tool's link joins them with commas, and a form repeats it.
fn chosen(query: &[(String, String)]) -> Vec<String> {
    let lists = query.iter().filter(|(name, _)| name == "candidates");
    lists.flat_map(|(_, ids)| ids.split(',')).map(str::to_owned).collect()
}
