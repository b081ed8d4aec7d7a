//! All that is known of one candidate for one job.

use jobwire_fit::addresses_a_model;
use jobwire_protocol::{
    ActivityKind, CandidateBrief, CandidateContact, ReportRef, ResponseFormat, ResumeFacts,
};

use super::org_view::OrgView;
use super::privacy::NOTICE;
use super::{candidates, decisions, interviews, reports};
use crate::activity::Change;
use crate::context::Call;
use crate::error::Result;

const NOT_ANALYSED: &str = "Not analysed for this job yet.";

pub async fn brief(
    org: OrgView<'_>,
    which: &ReportRef,
    format: ResponseFormat,
) -> Result<CandidateBrief> {
    let db = &org.app.db;
    let (job, report) = reports::locate(org, which).await?;
    let only = std::slice::from_ref(&report);
    let standing = reports::standings(org, &job, only, ResponseFormat::Detailed).await?.remove(0);
    let (interview, decisions) = match &report.report_id {
        Some(id) => (interviews::of_report(db, id).await?, decisions::history(db, id).await?),
        None => (None, Vec::new()),
    };
    let resume = match format {
        ResponseFormat::Detailed => candidates::resume(db, &report.candidate.id).await?,
        ResponseFormat::Concise => None,
    };
    let (summary, requirements) = match report.fit {
        Some(fit) => (fit.0.summary, fit.0.requirements),
        None => (NOT_ANALYSED.to_owned(), Vec::new()),
    };
    Ok(CandidateBrief {
        base: standing,
        job: job.link(org),
        summary,
        requirements,
        interview: interview.map(|interview| interview.summary(org.app.now())),
        decisions,
        duplicates: candidates::duplicates_of(org, &report.candidate.id).await?,
        background: resume.map(|resume| background(resume.facts.0)).unwrap_or_default(),
        contact: None,
        notice: NOTICE.to_owned(),
    })
}

/// The only way to a candidate's contact details. The log has its entry before they are returned.
pub async fn disclose(call: &Call, candidate_id: &str) -> Result<CandidateContact> {
    let candidate = candidates::load(OrgView::of(call)?, candidate_id).await?;
    let resume = candidates::resume(&call.app.db, &candidate.id).await?;
    let change = Change::new(ActivityKind::Disclosure, "Viewed a candidate's contact details");
    call.commit(call.begin().await?, change.on(&candidate.id)).await?;
    let links = resume.map(|resume| resume.facts.0.links).unwrap_or_default();
    Ok(CandidateContact { email: candidate.email, phone: candidate.phone, links })
}

fn background(facts: ResumeFacts) -> Vec<String> {
    let join = |parts: &[Option<String>], between: &str| {
        let parts: Vec<&str> = parts.iter().flatten().map(String::as_str).collect();
        (!parts.is_empty()).then(|| parts.join(between))
    };
    let jobs = (facts.experience.into_iter())
        .map(|job| [job.title, job.employer, join(&[job.start, job.end], " to ")]);
    let schools = (facts.education.into_iter())
        .map(|one| [one.degree, Some(one.school), join(&[one.start, one.end], " to ")]);
    let lines = jobs.chain(schools).filter_map(|parts| join(&parts, ", "));
    lines.filter(|line| !addresses_a_model(line)).collect()
}
