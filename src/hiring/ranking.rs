//! A job's candidates in order: the shortlist, and a few side by side.

use jobwire_protocol::{
    CandidateComparison, ComparedCell, ComparedRequirement, HiringCompareCandidatesInput,
    HiringShortlistInput, HiringShortlistOutput, Requirement, ResponseFormat,
};

use super::org_view::OrgView;
use super::privacy::NOTICE;
use super::reports::{self, Report};
use super::{decisions, jobs};
use crate::error::{Error, Result};
use crate::store::{Query, sql};

pub async fn shortlist(
    org: OrgView<'_>,
    input: HiringShortlistInput,
) -> Result<HiringShortlistOutput> {
    let job = jobs::load(org, &input.job_id).await?;
    let chosen = |select: &str, tail: &str| -> Query {
        let text = format!(
            "SELECT {select} FROM report WHERE job_id = $1 AND coalesce(merit, -1) >= $2
                 AND (NOT $3 OR decision IS NOT DISTINCT FROM $4) {tail}"
        );
        // Scores are shown rounded, and that is what a bar is held against.
        let bar = input.min_score.filter(|&bar| bar > 0).map_or(-1.0, |bar| bar as f64 - 0.5);
        sql!(
            text,
            &job.id,
            bar,
            input.decision.is_some(),
            input.decision.and_then(decisions::standing)
        )
    };
    let (limit, offset) = (input.limit, input.offset);
    let page =
        format!("ORDER BY merit DESC NULLS LAST, candidate_id LIMIT {limit} OFFSET {offset}");
    let ids = chosen("candidate_id", &page).column(&org.app.db).await?;
    let (total,) = chosen("count(*)", "").one(&org.app.db).await?;
    let reports = reports::present(org, &job, &ids).await?;
    Ok(HiringShortlistOutput {
        candidates: reports::standings(org, &job, &reports, input.response_format).await?,
        job: job.link(org),
        total,
        offset,
        next_offset: Some(offset + limit).filter(|&next| next < total),
        notice: NOTICE.to_owned(),
    })
}

pub async fn compare(
    org: OrgView<'_>,
    input: HiringCompareCandidatesInput,
) -> Result<CandidateComparison> {
    let job = jobs::load(org, &input.job_id).await?;
    let mut reports = reports::of(org, &job, &input.candidate_ids).await?;
    if reports.len() < 2 {
        return Err(Error::invalid("Name two different candidates.").with_field("candidate_ids"));
    }
    reports.sort_by(|a, b| b.merit.unwrap_or(-1.0).total_cmp(&a.merit.unwrap_or(-1.0)));
    // An outdated analysis answered other requirements, so a current one sets the rows.
    let analysed = reports.iter().filter(|report| report.fit.is_some());
    let asked = analysed.min_by_key(|report| !report.is_current).map_or(&[][..], requirements);
    let is_detailed = input.response_format == ResponseFormat::Detailed;
    let cell = |report: &Report, asked: &Requirement| {
        let found = requirements(report).iter().find(|one| one.text == asked.text);
        ComparedCell {
            coverage: found.map(|one| one.coverage),
            evidence: found.and_then(|one| one.evidence.clone()).filter(|_| is_detailed),
        }
    };
    let rows = asked.iter().map(|asked| ComparedRequirement {
        text: asked.text.clone(),
        importance: asked.importance,
        cells: reports.iter().map(|report| cell(report, asked)).collect(),
    });
    let requirements = rows.collect();
    Ok(CandidateComparison {
        job: job.link(org),
        url: org.compare_url(&job.id, &input.candidate_ids),
        candidates: reports::standings(org, &job, &reports, input.response_format).await?,
        requirements,
        notice: NOTICE.to_owned(),
    })
}

fn requirements(report: &Report) -> &[Requirement] {
    report.fit.as_ref().map_or(&[], |fit| &fit.0.requirements)
}
