//! A job's pipeline: moving candidates through it, many at once, and the board that shows it.

use std::collections::BTreeMap;

use jobwire_protocol::{
    ActivityKind, Decision, HiringUpdatePipelineInput, HiringUpdatePipelineOutput, OrgRole,
    PipelineStage, StageCount,
};
use jobwire_text::{clip, counted, squeeze};
use sqlx::types::Text;

use super::jobs::{self, Job};
use super::org_view::OrgView;
use super::reports::Report;
use super::{decisions, notes, reports, scorecards, stages};
use crate::activity::Change;
use crate::clock::Millis;
use crate::context::Call;
use crate::error::{Error, Result};
use crate::orgs;
use crate::store::{Json, Tx, sql};

/// What a person wants to become of a candidate.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Step {
    pub stage: Option<PipelineStage>,
    pub decision: Option<Decision>,
}

/// One stage on the board, with its best few.
pub struct Lane {
    pub count: StageCount,
    pub cards: Vec<Card>,
}

#[derive(sqlx::FromRow)]
pub struct Card {
    pub candidate_id: String,
    pub name: String,
    pub title: Option<String>,
    pub merit: Option<f64>,
    pub decision: Option<Text<Decision>>,
}

impl Step {
    pub fn new(stage: Option<PipelineStage>, decision: Option<Decision>) -> Result<Self> {
        match stage.zip(decision) {
            Some((stage, decision))
                if (stage == PipelineStage::Hired) != (decision == Decision::Hired) =>
            {
                let message = "The stage “hired” and the decision “hired” go only with each other.";
                Err(Error::invalid(message).with_field("decision"))
            }
            _ => Ok(Self { stage, decision }),
        }
    }

    /// A hire is undone only on purpose, and never as one of many.
    pub fn check_hires(self, reports: &[Report]) -> Result<()> {
        let undoes_a_hire = self.stage.is_some_and(|it| it != PipelineStage::Hired)
            || self.decision.is_some_and(|it| it != Decision::Hired);
        let hire = reports.iter().find(|it| it.is(Decision::Hired));
        let Some(hire) = hire.filter(|_| reports.len() > 1 && undoes_a_hire) else { return Ok(()) };
        let name = &hire.candidate.name;
        let message = format!("{name} is recorded as hired. Leave them out, or change them alone.");
        Err(Error::invalid(message).with_field("candidate_ids"))
    }

    /// False if it changed nothing.
    pub async fn take(
        self,
        tx: &mut Tx,
        report_id: &str,
        reason: Option<String>,
        by: Option<&str>,
        now: Millis,
    ) -> Result<bool> {
        let was_hired = stages::current(tx, report_id).await? == PipelineStage::Hired;
        let (has_moved, implied) = match self.stage {
            Some(stage) if stages::enter(tx, report_id, stage, now).await? => {
                let hires = (stage == PipelineStage::Hired).then_some(Decision::Hired);
                (true, hires.or(was_hired.then_some(Decision::Clear)))
            }
            _ => (false, None),
        };
        let Some(decision) = self.decision.or(implied) else { return Ok(has_moved) };
        Ok(decisions::write(tx, report_id, decision, reason, by, now).await?.is_new || has_moved)
    }
}

pub async fn update(
    call: &Call,
    input: HiringUpdatePipelineInput,
) -> Result<HiringUpdatePipelineOutput> {
    let member = orgs::require(call, OrgRole::Member)?;
    let (org, now) = (OrgView::of(call)?, call.app.now());
    let job = jobs::load(org, &input.job_id).await?;
    let reports = reports::of(org, &job, &input.candidate_ids).await?;
    let filled = |text: &Option<String>| {
        Some(text.as_deref()?.trim().to_owned()).filter(|it| !it.is_empty())
    };
    let (step, note) = (Step::new(input.stage, input.decision)?, filled(&input.note));
    check(&input, reports.len(), note.is_some())?;
    step.check_hires(&reports)?;
    let ratings = match input.ratings.is_empty() {
        true => Vec::new(),
        false => scorecards::checked(&job, &input.ratings).await?,
    };

    let mut tx = call.begin().await?;
    let mut job = jobs::load_on(&mut tx, org.org_id, &job.id).await?;
    let is_renamed = rename(&mut tx, &mut job, &input.stage_names.unwrap_or_default()).await?;
    let (mut changed, mut opened) = (0, 0);
    for report in &reports {
        let candidate_id = &report.candidate.id;
        let id = reports::open(&mut tx, org.org_id, &job.id, candidate_id, now).await?;
        let by = Some(member.account_id.as_str());
        let mut is_changed = step.take(&mut tx, &id, filled(&input.reason), by, now).await?;
        if let Some(note) = &note {
            is_changed |= notes::add(call, &mut tx, candidate_id, Some(&job.id), note).await?;
        }
        if let Some(card) = &input.scorecard {
            is_changed |= scorecards::give(call, &mut tx, &id, card, &ratings).await?;
        }
        opened += i64::from(report.report_id.is_none());
        changed += i64::from(is_changed || report.report_id.is_none());
    }
    let deeds = [
        step.stage.map(|stage| format!("moved to {stage}")),
        step.decision.map(|decision| format!("decided {decision}")),
        note.map(|_| "added a note".to_owned()),
        input.scorecard.map(|_| "gave a scorecard".to_owned()),
    ];
    let summary = match changed {
        0 => "Renamed a job's stages".to_owned(),
        _ => format!(
            "For {}: {}",
            counted(changed, "candidate"),
            Vec::from_iter(deeds.into_iter().flatten()).join(", ")
        ),
    };
    let only_report =
        reports.first().filter(|_| reports.len() == 1).and_then(|it| it.report_id.as_ref());
    match changed > 0 || is_renamed {
        true => {
            call.commit(
                tx,
                Change::new(ActivityKind::Hiring, summary).on(only_report.unwrap_or(&job.id)),
            )
            .await?
        }
        false => drop(tx),
    }

    let is_rejected = |it: &&reports::Report| {
        it.decision.as_ref().is_some_and(|it| it.0 == Decision::NotProgressing)
    };
    let stays_rejected =
        step.decision.is_none() && step.stage.is_some_and(|it| it != PipelineStage::Hired);
    let rejected = reports.iter().filter(is_rejected).filter(|_| stays_rejected).count();
    let warnings = [
        (rejected > 0).then(|| {
            format!(
                "Still not progressing, and so not on the board: {}.",
                counted(rejected, "candidate")
            )
        }),
        (opened > 0)
            .then(|| format!("Put on this job from the pool: {}.", counted(opened, "candidate"))),
    ];
    Ok(HiringUpdatePipelineOutput {
        job: job.link(org),
        changed,
        stages: stages::counts(&call.app.db, &job).await?,
        warnings: warnings.into_iter().flatten().collect(),
    })
}

fn check(input: &HiringUpdatePipelineInput, candidates: usize, has_note: bool) -> Result<()> {
    let scores = input.scorecard.is_some();
    let acts = input.stage.is_some() || input.decision.is_some() || has_note || scores;
    let (field, message) = match candidates {
        _ if !input.ratings.is_empty() && !scores => ("scorecard", "Ratings go with a scorecard."),
        _ if input.reason.is_some() && input.decision.is_none() => {
            ("decision", "A reason goes with a decision.")
        }
        0 if acts => ("candidate_ids", "Choose at least one candidate."),
        1.. if !acts => ("stage", "Give a stage, a decision, a note or a scorecard."),
        2.. if scores => ("candidate_ids", "A scorecard is on one candidate."),
        _ => return Ok(()),
    };
    Err(Error::invalid(message).with_field(field))
}

/// False if no name changed.
async fn rename(tx: &mut Tx, job: &mut Job, given: &BTreeMap<String, String>) -> Result<bool> {
    let refusal = |message: String| Error::invalid(message).with_field("stage_names");
    let before = job.stage_names.0.clone();
    for (stage, name) in given {
        let (stage, name) = (clip(stage, 40).parse().map_err(refusal)?, squeeze(name));
        match name.is_empty() || name == stages::usual_name(stage) {
            true => job.stage_names.0.remove(&stage),
            false => job.stage_names.0.insert(stage, name),
        };
    }
    let names = PipelineStage::ALL.map(|stage| stages::name(job, stage));
    if let Some((_, twice)) =
        names.iter().enumerate().find(|(at, name)| names[..*at].contains(name))
    {
        return Err(refusal(format!("Two stages would be called “{twice}”.")));
    }
    if job.stage_names.0 == before {
        return Ok(false);
    }
    let text = "UPDATE hiring_job SET stage_names = $2 WHERE id = $1";
    sql!(text, &job.id, Json(&job.stage_names.0)).execute(tx).await.map(|_| true)
}

/// Without those who are not progressing.
pub async fn board(org: OrgView<'_>, job: &Job, most_cards: i64) -> Result<Vec<Lane>> {
    let (db, mut lanes) = (&org.app.db, Vec::new());
    for count in stages::counts(db, job).await? {
        let best = sql!(
            "SELECT best.*, name, title FROM (
                 SELECT candidate_id, merit, decision FROM report
                 WHERE job_id = $1 AND stage = $2 AND decision IS DISTINCT FROM $3
                 ORDER BY merit DESC NULLS LAST, candidate_id LIMIT $4) AS best
             JOIN candidate ON id = candidate_id ORDER BY merit DESC NULLS LAST, candidate_id",
            &job.id,
            count.stage,
            Decision::NotProgressing,
            most_cards,
        );
        lanes.push(Lane { count, cards: best.all(db).await? });
    }
    Ok(lanes)
}
