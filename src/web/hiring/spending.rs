//! Spending credits from a page, which takes a quote and its token just as a tool does.

use askama::Template;
use axum::extract::Path;
use jobwire_protocol::{
    OperationId, OrgRole, ResponseFormat, Spending, WorkProgress, WorkStatus, route, tool,
};
use serde_json::json;

use super::member::SignedInMember;
use super::obstacle;
use crate::error::Error;
use crate::hiring::{analyses, tasks};
use crate::web::labels::Label;
use crate::web::page::{Frame, Page, Params, render};

/// As many as the route takes.
const MOST_ANALYSED: i64 = 200;

#[derive(Template)]
#[template(path = "hiring/quote.html")]
struct Quote {
    frame: Frame,
    member: SignedInMember,
    quote: Spending,
    is_interview: bool,
}

/// For the candidates who were ticked, or else for all who await an analysis.
pub async fn quote_analysis(
    frame: Frame,
    member: SignedInMember,
    Path((_, job_id)): Path<(String, String)>,
    Params(query): Params<Vec<(String, String)>>,
) -> Page {
    member.require(OrgRole::Member)?;
    let mut candidate_ids = super::chosen(&query);
    if candidate_ids.is_empty() {
        candidate_ids = analyses::awaited(member.org(), &job_id, MOST_ANALYSED).await?;
    }
    let back = format!("/jobs/{job_id}");
    let input = json!({ "job_id": job_id, "candidate_ids": candidate_ids });
    let quoted = match candidate_ids.is_empty() {
        true => Err(Error::invalid("No resume on this job awaits an analysis.")),
        false => member.run(OperationId::AnalyseResumes, input).await,
    };
    match quoted {
        Ok(quote) => render(Quote { frame, member, quote, is_interview: false }),
        Err(error) => obstacle::explain(frame, member, "Analyse resumes", &back, error),
    }
}

pub async fn quote_interview(
    frame: Frame,
    member: SignedInMember,
    Path((_, job, candidate)): Path<(String, String, String)>,
) -> Page {
    let back = format!("/jobs/{job}/candidates/{candidate}");
    member.require(OrgRole::Member)?;
    let input = json!({ "job_id": job, "candidate_id": candidate });
    match member.run(OperationId::HiringInviteToInterview, input).await {
        Ok(quote) => render(Quote { frame, member, quote, is_interview: true }),
        Err(error) => obstacle::explain(frame, member, "Invite to an interview", &back, error),
    }
}

#[derive(Template)]
#[template(path = "hiring/work.html")]
struct Work {
    frame: Frame,
    member: SignedInMember,
    work: WorkProgress,
}

pub async fn progress(
    frame: Frame,
    member: SignedInMember,
    Path((_, handle)): Path<(String, String)>,
) -> Page {
    let work = tasks::check(member.org(), &handle, MOST_ANALYSED, ResponseFormat::Concise).await?;
    render(Work { frame, member, work })
}
