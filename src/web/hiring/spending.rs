//! Spending credits from a page, which takes a quote and its token just as a tool does.

use askama::Template;
use axum::Json;
use axum::extract::Path;
use jobwire_protocol::{
    HiringAnalyzeResumesInput, HiringAnalyzeResumesOutput, HiringInviteToInterviewInput, OrgRole,
    ReportRef, ResponseFormat, Spending, WorkProgress, WorkStatus,
};

use super::obstacle;
use super::seat::{Author, Seat};
use crate::error::{Error, Result};
use crate::hiring::{analyses, invitations, tasks};
use crate::web::api::Body;
use crate::web::labels::Label;
use crate::web::page::{Frame, Page, Params, render};

/// More than a tool takes, as a page has no reply to keep short.
const MOST_ANALYSED: usize = 200;

#[derive(Template)]
#[template(path = "hiring/quote.html")]
struct Quote {
    frame: Frame,
    seat: Seat,
    quote: Spending,
    is_interview: bool,
}

/// For the candidates who were ticked, or else for all who await an analysis.
pub async fn quote_analysis(
    frame: Frame,
    seat: Seat,
    Path((_, job_id)): Path<(String, String)>,
    Params(query): Params<Vec<(String, String)>>,
) -> Page {
    seat.require(OrgRole::Member)?;
    let mut candidate_ids = super::chosen(&query);
    if candidate_ids.is_empty() {
        candidate_ids = analyses::awaited(seat.desk(), &job_id, MOST_ANALYSED as i64).await?;
    }
    let back = format!("/jobs/{job_id}");
    let input = HiringAnalyzeResumesInput { job_id, candidate_ids, confirmation_token: None };
    match request(&seat, input).await {
        Ok(quoted) => render(Quote { frame, seat, quote: quoted.base, is_interview: false }),
        Err(error) => obstacle::explain(frame, seat, "Analyse resumes", &back, error),
    }
}

pub async fn analyse(
    Author(seat): Author,
    Body(input): Body<HiringAnalyzeResumesInput>,
) -> Result<Json<HiringAnalyzeResumesOutput>> {
    request(&seat, input).await.map(Json)
}

async fn request(
    seat: &Seat,
    input: HiringAnalyzeResumesInput,
) -> Result<HiringAnalyzeResumesOutput> {
    match input.candidate_ids.len() {
        0 => Err(Error::invalid("No resume on this job awaits an analysis.")),
        1..=MOST_ANALYSED => {
            seat.record("analyse", |call| async move { analyses::request(&call, input).await })
                .await
        }
        _ => Err(Error::invalid(format!("Analyse up to {MOST_ANALYSED} resumes at once."))),
    }
}

pub async fn quote_interview(
    frame: Frame,
    seat: Seat,
    Path((_, job, candidate)): Path<(String, String, String)>,
) -> Page {
    let back = format!("/jobs/{job}/candidates/{candidate}");
    let base = ReportRef { report_id: None, job_id: Some(job), candidate_id: Some(candidate) };
    let input = HiringInviteToInterviewInput { base, confirmation_token: None, cancel: false };
    let quoting = |call| async move { invitations::invite(&call, input).await };
    match seat.record("quote interview", quoting).await {
        Ok(quoted) => render(Quote { frame, seat, quote: quoted.base, is_interview: true }),
        Err(error) => obstacle::explain(frame, seat, "Invite to an interview", &back, error),
    }
}

#[derive(Template)]
#[template(path = "hiring/work.html")]
struct Work {
    frame: Frame,
    seat: Seat,
    work: WorkProgress,
}

pub async fn progress(frame: Frame, seat: Seat, Path((_, handle)): Path<(String, String)>) -> Page {
    let most = MOST_ANALYSED as i64;
    let work = tasks::check(seat.desk(), &handle, most, ResponseFormat::Concise).await?;
    render(Work { frame, seat, work })
}
