//! The overview, and jobs: their list, their form, their pipeline and their finalists.

use askama::Template;
use jobwire_protocol::{route, tool};
use axum::extract::Path;
use jobwire_protocol::{
    CandidateComparison, Decision, FormQuestion, HiringCompareCandidatesInput, HiringJobStatus,
    HiringOverviewOutput, HiringPipeline, HiringShortlistInput, HiringShortlistOutput, Importance,
    JobRequirement, OrgRole, ResponseFormat,
};
use serde::Deserialize;

use super::obstacle;
use super::seat::Seat;
use crate::error::Error;
use crate::hiring::jobs::{self, Job, Review};
use crate::hiring::{overview, ranking};
use crate::web::labels::Label;
use crate::web::page::{Frame, Page, Params, render};

const PAGE: i64 = 50;
const MOST_COMPARED: usize = 5;
/// Empty rows that the form offers for new questions.
const SPARE_QUESTIONS: usize = 3;

#[derive(Template)]
#[template(path = "hiring/overview.html")]
struct Overview {
    frame: Frame,
    seat: Seat,
    overview: HiringOverviewOutput,
}

pub async fn overview(frame: Frame, seat: Seat) -> Page {
    let overview = overview::overview(seat.desk(), ResponseFormat::Concise).await?;
    render(Overview { frame, seat, overview })
}

#[derive(Template)]
#[template(path = "hiring/jobs.html")]
struct Jobs {
    frame: Frame,
    seat: Seat,
    jobs: Vec<(Job, HiringPipeline)>,
}

pub async fn list(frame: Frame, seat: Seat) -> Page {
    let mut jobs = Vec::new();
    for job in jobs::all(seat.desk()).await? {
        let pipeline = overview::pipeline(seat.desk(), &job.id).await?;
        jobs.push((job, pipeline));
    }
    jobs.sort_by_key(|(job, _)| job.status.0 == HiringJobStatus::Closed);
    render(Jobs { frame, seat, jobs })
}

#[derive(Template)]
#[template(path = "hiring/job_form.html")]
struct JobForm {
    frame: Frame,
    seat: Seat,
    job: Job,
    is_new: bool,
}

impl JobForm {
    fn question_rows(&self) -> Vec<Option<&FormQuestion>> {
        self.job.questions.0.iter().map(Some).chain([None; SPARE_QUESTIONS]).collect()
    }
}

pub async fn draft(frame: Frame, seat: Seat) -> Page {
    seat.require(OrgRole::Member)?;
    render(JobForm { frame, seat, job: jobs::blank(), is_new: true })
}

pub async fn edit(frame: Frame, seat: Seat, Path((_, id)): Path<(String, String)>) -> Page {
    seat.require(OrgRole::Member)?;
    let job = jobs::load(seat.desk(), &id).await?;
    render(JobForm { frame, seat, job, is_new: false })
}

#[derive(Deserialize)]
pub struct Slice {
    decision: Option<Decision>,
    #[serde(default)]
    offset: u32,
}

#[derive(Template)]
#[template(path = "hiring/pipeline.html")]
struct Pipeline {
    frame: Frame,
    seat: Seat,
    job: Job,
    decision: Option<Decision>,
    counts: HiringPipeline,
    shortlist: HiringShortlistOutput,
    requirements: Vec<JobRequirement>,
    advice: Vec<String>,
}

impl Pipeline {
    fn tabs(&self) -> [(Decision, i64); 5] {
        let HiringPipeline { undecided, advance, hold, not_progressing, hired, .. } = self.counts;
        [
            (Decision::Clear, undecided),
            (Decision::Advance, advance),
            (Decision::Hold, hold),
            (Decision::NotProgressing, not_progressing),
            (Decision::Hired, hired),
        ]
    }

    /// The query of the page before this one, or after it.
    fn turn(&self, pages: i64) -> String {
        let offset = (self.shortlist.offset + pages * PAGE).max(0);
        let tab = self.decision.map(|decision| format!("&decision={decision}"));
        format!("?offset={offset}{}", tab.unwrap_or_default())
    }
}

pub async fn pipeline(
    frame: Frame,
    seat: Seat,
    Path((_, job_id)): Path<(String, String)>,
    Params(Slice { decision, offset }): Params<Slice>,
) -> Page {
    let job = jobs::load(seat.desk(), &job_id).await?;
    let counts = overview::pipeline(seat.desk(), &job.id).await?;
    let slice = HiringShortlistInput {
        job_id,
        decision,
        min_score: None,
        limit: PAGE,
        offset: offset.into(),
        response_format: ResponseFormat::Concise,
    };
    let shortlist = ranking::shortlist(seat.desk(), slice).await?;
    let Review { requirements, advice } = job.review().await?;
    render(Pipeline { frame, seat, job, decision, counts, shortlist, requirements, advice })
}

#[derive(Template)]
#[template(path = "hiring/compare.html")]
struct Comparison {
    frame: Frame,
    seat: Seat,
    comparison: CandidateComparison,
}

pub async fn compare(
    frame: Frame,
    seat: Seat,
    Path((_, job_id)): Path<(String, String)>,
    Params(query): Params<Vec<(String, String)>>,
) -> Page {
    let candidate_ids = super::chosen(&query);
    if !(2..=MOST_COMPARED).contains(&candidate_ids.len()) {
        let error = Error::invalid(format!("Tick 2 to {MOST_COMPARED} candidates to compare."));
        return obstacle::explain(frame, seat, "Side by side", &format!("/jobs/{job_id}"), error);
    }
    let response_format = ResponseFormat::Detailed;
    let input = HiringCompareCandidatesInput { job_id, candidate_ids, response_format };
    let comparison = ranking::compare(seat.desk(), input).await?;
    render(Comparison { frame, seat, comparison })
}
