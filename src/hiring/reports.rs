//! One candidate for one job: their analysis, the decision on them, and how far the interview is.

use std::collections::{HashMap, HashSet};

use jobwire_protocol::{
    CandidateLink, Decision, Fit, InterviewStatus, JobLink, ReportLink, ReportRef, ResponseFormat,
    Standing,
};
use sqlx::types::Text;

use super::candidates::{self, Candidate};
use super::flags;
use super::interviews::Progress;
use super::jobs::{self, Job};
use super::org_view::{OrgView, missing};
use crate::clock::Millis;
use crate::crypto;
use crate::error::{Error, Result};
use crate::store::{Json, Query, Tx, sql};

/// Of strengths, and of gaps.
const CONCISE_POINTS: usize = 2;

#[derive(sqlx::FromRow)]
pub struct Report {
    #[sqlx(flatten)]
    pub candidate: Candidate,
    /// None for a candidate of the pool who was never put on this job.
    pub report_id: Option<String>,
    pub decision: Option<Text<Decision>>,
    pub fit: Option<Json<Fit>>,
    pub merit: Option<f64>,
    /// Neither the job nor the resume has changed since the analysis.
    pub is_current: bool,
    #[sqlx(flatten)]
    interview: Progress,
}

impl Report {
    pub fn link(&self, org: OrgView, job: &Job) -> CandidateLink {
        let url = org.report_url(&job.id, &self.candidate.id);
        CandidateLink { url, ..self.candidate.link(org) }
    }

    pub fn interview_status(&self, now: Millis) -> Option<InterviewStatus> {
        self.interview.status(now)
    }
}

/// In the order of `candidate_ids`, each once. Any that is not the organisation's is an error.
pub async fn of(org: OrgView<'_>, job: &Job, candidate_ids: &[String]) -> Result<Vec<Report>> {
    let found = present(org, job, candidate_ids).await?;
    let asked: HashSet<&String> = candidate_ids.iter().collect();
    if found.len() == asked.len() { Ok(found) } else { Err(missing("candidate")) }
}

/// As [`of`], leaving out anyone who has been erased.
pub async fn present(org: OrgView<'_>, job: &Job, candidate_ids: &[String]) -> Result<Vec<Report>> {
    let mut found: Vec<Report> = sql!(
        "SELECT c.*, r.id AS report_id, r.decision, r.fit, r.merit,
             coalesce(r.job_stamp = $3 AND r.resume_hash = c.resume_hash, FALSE) AS is_current,
             i.expires_at, i.consented_at, i.completed_at, i.is_withdrawn, i.is_cancelled
         FROM (SELECT DISTINCT value FROM json_each($4)) AS given CROSS JOIN candidate c
         LEFT JOIN report r ON r.candidate_id = c.id AND r.job_id = $2
         LEFT JOIN interview i ON i.report_id = r.id
         WHERE c.id = given.value AND c.org_id = $1",
        org.org_id,
        &job.id,
        job.basis(),
        Json(candidate_ids),
    )
    .all(&org.app.db)
    .await?;
    let places: HashMap<_, _> = candidate_ids.iter().enumerate().map(|(at, id)| (id, at)).collect();
    found.sort_by_key(|report| places.get(&report.candidate.id).copied());
    Ok(found)
}

pub async fn locate(org: OrgView<'_>, which: &ReportRef) -> Result<(Job, Report)> {
    let db = &org.app.db;
    let (job_id, candidate_id): (String, String) = match which.clone() {
        ReportRef { report_id: Some(id), job_id, candidate_id } => {
            let text = "SELECT job_id, candidate_id FROM report WHERE org_id = $1 AND id = $2
                AND job_id = coalesce($3, job_id) AND candidate_id = coalesce($4, candidate_id)";
            let found = sql!(text, org.org_id, id, job_id, candidate_id).optional(db).await?;
            found.ok_or_else(|| missing("report"))?
        }
        ReportRef { job_id: Some(job), candidate_id: Some(candidate), .. } => (job, candidate),
        ReportRef { candidate_id: Some(id), .. } => (only_job_of(org, &id).await?, id),
        _ => return Err(Error::invalid("Give `report_id`, or `candidate_id` and `job_id`.")),
    };
    let job = jobs::load(org, &job_id).await?;
    let report = present(org, &job, &[candidate_id]).await?.pop();
    Ok((job, report.ok_or_else(|| missing("candidate"))?))
}

async fn only_job_of(org: OrgView<'_>, candidate_id: &str) -> Result<String> {
    let candidate = candidates::load(org, candidate_id).await?;
    let query = sql!("SELECT job_id FROM report WHERE candidate_id = $1", candidate.id);
    let [job_id] = query.column::<String>(&org.app.db).await?.try_into().map_err(|_| {
        Error::invalid("Give `job_id`: this candidate is not on exactly one job.")
            .with_field("job_id")
    })?;
    Ok(job_id)
}

/// Puts a candidate on a job if they are not on it, and restarts their retention period. Gives the
/// report's id.
pub async fn open(
    tx: &mut Tx,
    org_id: &str,
    job_id: &str,
    candidate_id: &str,
    now: Millis,
) -> Result<String> {
    let text = "UPDATE candidate SET active_at = $3 WHERE org_id = $1 AND id = $2";
    if sql!(text, org_id, candidate_id, now).execute(&mut *tx).await? == 0 {
        return Err(missing("candidate"));
    }
    let text = "INSERT INTO report (id, org_id, job_id, candidate_id, created_at)
        VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (job_id, candidate_id) DO UPDATE SET org_id = $2 RETURNING id";
    let (id,) = sql!(text, crypto::new_id(), org_id, job_id, candidate_id, now).one(tx).await?;
    Ok(id)
}

pub async fn standings(
    org: OrgView<'_>,
    job: &Job,
    reports: &[Report],
    format: ResponseFormat,
) -> Result<Vec<Standing>> {
    let ids: Vec<&str> = reports.iter().map(|report| report.candidate.id.as_str()).collect();
    let duplicates = candidates::duplicates(org, &ids).await?;
    let most = if format == ResponseFormat::Concise { CONCISE_POINTS } else { usize::MAX };
    let standing = |report: &Report| {
        let fit = report.fit.as_ref().map(|fit| &fit.0);
        let alike = duplicates.get(&report.candidate.id).map_or(&[][..], Vec::as_slice);
        let mut flags = flags::of_candidate(&report.candidate, alike);
        flags.extend((fit.is_some() && !report.is_current).then(flags::outdated));
        Standing {
            base: report.link(org, job),
            report_id: report.report_id.clone(),
            score: fit.map(|fit| fit.score),
            verdict: fit.map(|fit| fit.verdict),
            decision: report.decision.as_ref().map(|decision| decision.0),
            interview_status: report.interview_status(org.app.now()),
            strengths: fit.iter().flat_map(|fit| &fit.strengths).take(most).cloned().collect(),
            gaps: fit.iter().flat_map(|fit| &fit.gaps).take(most).cloned().collect(),
            flags,
        }
    };
    Ok(reports.iter().map(standing).collect())
}

/// The best of the reports that meet `condition`, which speaks of the report `r`, the candidate `c`
/// and the job `j`, with its parameters in `query`. Also how many there are.
pub async fn links(
    org: OrgView<'_>,
    mut query: Query,
    condition: &str,
    limit: i64,
) -> Result<(Vec<ReportLink>, i64)> {
    #[derive(sqlx::FromRow)]
    struct Row {
        id: String,
        job_id: String,
        job_title: String,
        candidate_id: String,
        name: String,
        title: Option<String>,
        merit: Option<f64>,
        total: i64,
    }
    let (org_id, limit) = (query.param(org.org_id), query.param(limit));
    let text = format!(
        "SELECT r.id, r.job_id, j.title AS job_title, r.candidate_id, c.name, c.title, r.merit,
             count(*) OVER () AS total
         FROM report r JOIN candidate c ON c.id = r.candidate_id JOIN hiring_job j ON j.id = r.job_id
         WHERE r.org_id = {org_id} AND {condition} ORDER BY r.merit DESC NULLS LAST, r.id LIMIT {limit}"
    );
    let rows: Vec<Row> = query.with_text(text).all(&org.app.db).await?;
    let total = rows.first().map_or(0, |row| row.total);
    let link = |row: Row| ReportLink {
        base: CandidateLink {
            url: org.report_url(&row.job_id, &row.candidate_id),
            candidate_id: row.candidate_id,
            name: row.name,
            title: row.title,
        },
        report_id: row.id,
        job: JobLink { url: org.job_url(&row.job_id), job_id: row.job_id, title: row.job_title },
        score: row.merit.map(|merit| merit.round() as i64),
    };
    Ok((rows.into_iter().map(link).collect(), total))
}
