//! One candidate for one job: their analysis, the decision on them, and how far the interview is.

use std::collections::{HashMap, HashSet};

use const_format::formatcp;
use jobwire_protocol::tool::HIRING_READ_APPLICATION;
use jobwire_protocol::{
    CandidateLink, Decision, Fit, InterviewStatus, JobLink, PipelineStage, ReportLink, ReportRef,
    ResponseFormat, Standing,
};
use sqlx::types::Text;

use super::candidates::{self, Candidate};
use super::careers::Answer;
use super::interviews::Progress;
use super::jobs::{self, Job, REWORDED};
use super::org_view::{OrgView, missing};
use super::{flags, stages};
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
    /// Neither the job's requirements nor the resume have changed since the analysis.
    pub is_paid_for: bool,
    pub stage: Option<Text<PipelineStage>>,
    pub awaits_message: bool,
    interview_score: Option<i64>,
    #[sqlx(flatten)]
    interview: Progress,
}

impl Report {
    pub fn is(&self, decision: Decision) -> bool {
        self.decision.as_ref().is_some_and(|it| it.0 == decision)
    }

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
        "SELECT c.*, r.id AS report_id, r.decision, r.fit, r.merit, r.stage,
             coalesce(r.job_stamp IN ($3, $5) AND r.resume_hash = c.resume_hash, FALSE) AS is_paid_for,
             coalesce(r.awaits_message, FALSE) AS awaits_message, i.score AS interview_score,
             i.expires_at, i.consented_at, i.completed_at, i.is_withdrawn, i.is_cancelled
         FROM (SELECT DISTINCT value FROM json_each($4)) AS given CROSS JOIN candidate c
         LEFT JOIN report r ON r.candidate_id = c.id AND r.job_id = $2
         LEFT JOIN interview i ON i.report_id = r.id
         WHERE c.id = given.value AND c.org_id = $1",
        org.org_id,
        &job.id,
        job.basis(),
        Json(candidate_ids),
        REWORDED,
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
            .advising_agents(formatcp!("{HIRING_READ_APPLICATION} needs no job."))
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
    open_from(tx, org_id, job_id, candidate_id, None, now).await
}

/// As [`open`]. Without a `source`, a new report has the candidate's own.
pub async fn open_from(
    tx: &mut Tx,
    org_id: &str,
    job_id: &str,
    candidate_id: &str,
    source: Option<&str>,
    now: Millis,
) -> Result<String> {
    keep_active(tx, org_id, candidate_id, now).await?;
    let text = "INSERT INTO report (id, org_id, job_id, candidate_id, created_at, source)
        VALUES ($1, $2, $3, $4, $5, coalesce($6, (SELECT source FROM candidate WHERE id = $4)))
        ON CONFLICT (job_id, candidate_id) DO UPDATE SET org_id = $2 RETURNING id";
    let (id,) =
        sql!(text, crypto::new_id(), org_id, job_id, candidate_id, now, source).one(tx).await?;
    Ok(id)
}

/// Restarts a candidate's retention period.
pub async fn keep_active(tx: &mut Tx, org_id: &str, candidate_id: &str, now: Millis) -> Result<()> {
    let text = "UPDATE candidate SET active_at = $3 WHERE org_id = $1 AND id = $2";
    match sql!(text, org_id, candidate_id, now).execute(tx).await? {
        0 => Err(missing("candidate")),
        _ => Ok(()),
    }
}

pub async fn standings(
    org: OrgView<'_>,
    job: &Job,
    reports: &[Report],
    format: ResponseFormat,
) -> Result<Vec<Standing>> {
    let ids: Vec<&str> = reports.iter().map(|report| report.candidate.id.as_str()).collect();
    let duplicates = candidates::duplicates(org, &ids).await?;
    let answers = screening_answers(org, job, reports).await?;
    let most = if format == ResponseFormat::Concise { CONCISE_POINTS } else { usize::MAX };
    let standing = |report: &Report| {
        let fit = report.fit.as_ref().map(|fit| &fit.0);
        let alike = duplicates.get(&report.candidate.id).map_or(&[][..], Vec::as_slice);
        let mut flags = flags::of_candidate(&report.candidate, alike);
        flags.extend((fit.is_some() && !report.is_paid_for).then(flags::outdated));
        let given = report.report_id.as_ref().and_then(|id| answers.get(id));
        flags.extend(job.flagged_answers.0.iter().filter_map(|one| one.raised_by(given?)));
        let stage = report.stage.as_ref().map(|stage| stage.0);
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
            stage,
            stage_name: stage.map(|stage| stages::name(job, stage)),
            interview_score: report.interview_score,
        }
    };
    Ok(reports.iter().map(standing).collect())
}

/// By report: the answers of all its applications. Empty for a job that flags none.
async fn screening_answers(
    org: OrgView<'_>,
    job: &Job,
    reports: &[Report],
) -> Result<HashMap<String, Vec<Answer>>> {
    let mut answers: HashMap<String, Vec<Answer>> = HashMap::new();
    if !job.flagged_answers.0.is_empty() {
        let ids = Vec::from_iter(reports.iter().filter_map(|report| report.report_id.as_ref()));
        let text = "SELECT report_id, answers FROM job_application
            WHERE report_id IN (SELECT value FROM json_each($1))";
        let rows: Vec<(String, Json<Vec<Answer>>)> = sql!(text, Json(ids)).all(&org.app.db).await?;
        rows.into_iter().for_each(|(id, given)| answers.entry(id).or_default().extend(given.0));
    }
    Ok(answers)
}

/// Which reports [`links`] gives, and in what order.
#[derive(Clone, Copy)]
pub struct Page {
    pub order: &'static str,
    pub limit: i64,
    pub offset: i64,
}

impl Page {
    pub fn best(limit: i64) -> Self {
        Self { order: "r.merit DESC NULLS LAST", limit, offset: 0 }
    }
}

/// A page of the reports that meet `condition`, which speaks of the report `r`, the candidate `c`
/// and the job `j`, with its parameters in `query`. Also how many there are.
pub async fn links(
    org: OrgView<'_>,
    mut query: Query,
    condition: &str,
    Page { order, limit, offset }: Page,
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
    let org_id = query.param(org.org_id);
    let text = format!(
        "SELECT r.id, r.job_id, j.title AS job_title, r.candidate_id, c.name, c.title, r.merit,
             count(*) OVER () AS total
         FROM report r JOIN candidate c ON c.id = r.candidate_id JOIN hiring_job j ON j.id = r.job_id
         WHERE r.org_id = {org_id} AND {condition} ORDER BY {order}, r.id LIMIT {limit} OFFSET {offset}"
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
