//! What a message would say to whom, which is what its quote shows and its token is bound to.

use jobwire_protocol::{
    CandidateLetter, CandidateLink, Decision, HiringMessageCandidatesInput, PipelineStage,
};
use jobwire_text::{counted, join_and};
use serde::Serialize;

use super::templates;
use crate::clock::{self, Millis};
use crate::error::{Error, Result};
use crate::hiring::calls::Times;
use crate::hiring::intake::UNNAMED;
use crate::hiring::jobs::Job;
use crate::hiring::org_view::OrgView;
use crate::hiring::pipeline::Step;
use crate::hiring::reports::{self, Report};
use crate::hiring::stages;
use crate::store::{Executor, Json, sql};

/// Stands in a quote and in the record for the candidate's own link, which only their mail holds.
pub const LINK_MARK: &str = "(their own link)";

#[derive(Serialize)]
pub struct Draft {
    pub letters: Vec<Letter>,
    pub step: Step,
    pub times: Option<Times>,
    pub is_by_hand: bool,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Letter {
    #[serde(skip)]
    candidate: CandidateLink,
    pub report_id: String,
    pub to: Option<String>,
    pub subject: String,
    pub text: String,
}

impl Draft {
    pub async fn of(
        org: OrgView<'_>,
        job: &Job,
        input: &HiringMessageCandidatesInput,
    ) -> Result<Self> {
        let (name, subject, text) = (&input.template, &input.subject, &input.text);
        let wording =
            templates::wording(org, name.as_deref(), subject.as_deref(), text.as_deref()).await?;
        let (step, times) = (Step::new(input.stage, input.decision)?, Times::of(input)?);
        let closing = match &times {
            Some(times) => {
                format!("\n\nPick a time for a call of {} minutes:\n{LINK_MARK}", times.minutes)
            }
            None if wording.name == "call" && text.is_none() => {
                return Err(
                    Error::invalid("Offer at least one time for the call.").with_field("slots")
                );
            }
            None => String::new(),
        };
        let mut reports = reports::of(org, job, &input.candidate_ids).await?;
        reports.sort_by(|one, other| {
            (&one.candidate.name, &one.candidate.id)
                .cmp(&(&other.candidate.name, &other.candidate.id))
        });
        step.check_hires(&reports)?;
        let gives_hope = ["call", "offer", "update"].contains(&&*wording.name) || times.is_some();
        let (mut letters, mut warnings) = (Vec::new(), Vec::new());
        for report in &reports {
            let (name, to) = (&report.candidate.name, &report.candidate.email);
            let obstacle = match &report.report_id {
                None => "is not on this job",
                _ if to.is_none() && !input.by_hand => "has no email address",
                _ if name == UNNAMED => "has no name to be addressed by",
                _ if gives_hope
                    && step.decision.is_none()
                    && report.is(Decision::NotProgressing) =>
                {
                    "is not progressing"
                }
                _ if wording.name == "update" && report.is(Decision::Hired) => "is hired",
                Some(report_id) => {
                    letters.push(Letter {
                        candidate: report.link(org, job),
                        report_id: report_id.clone(),
                        to: to.clone(),
                        subject: templates::fill(&wording.subject, job, name),
                        text: templates::fill(&wording.text, job, name) + &closing,
                    });
                    continue;
                }
            };
            warnings.push(format!("{name} {obstacle}, and is left out."));
        }
        if letters.is_empty() {
            let message = format!("There is nobody to write to. {}", warnings.join(" "));
            return Err(Error::invalid(message).with_field("candidate_ids"));
        }
        warnings.extend(consequences(job, &reports, step, &wording.name));
        warnings.extend(times.iter().map(Times::describe));
        warnings.extend(booked_calls(org, &letters).await?);
        Ok(Self { letters, step, times, is_by_hand: input.by_hand, warnings })
    }

    /// When the very same was last written to each of those who have had it.
    pub async fn repeats<'a>(&self, on: impl Into<Executor<'a>>) -> Result<Vec<Millis>> {
        let ids = Vec::from_iter(self.letters.iter().map(|letter| &letter.report_id));
        let text = "SELECT report_id, text, max(written_at) FROM candidate_message
            WHERE report_id IN (SELECT value FROM json_each($1)) AND delivery <> 'failed'
            GROUP BY report_id, text";
        let earlier: Vec<(String, String, Millis)> = sql!(text, Json(ids)).all(on).await?;
        let is_repeated = |(id, text, _): &&(String, String, Millis)| {
            self.letters.iter().any(|letter| letter.report_id == *id && letter.text == *text)
        };
        Ok(earlier.iter().filter(is_repeated).map(|(.., at)| *at).collect())
    }
}

impl From<Letter> for CandidateLetter {
    fn from(Letter { candidate, to, subject, text, .. }: Letter) -> Self {
        Self { base: candidate, to, subject: Some(subject), text: Some(text), delivery: None }
    }
}

/// No message moves or cancels one.
async fn booked_calls(org: OrgView<'_>, letters: &[Letter]) -> Result<Vec<String>> {
    let ids = Vec::from_iter(letters.iter().map(|letter| &letter.report_id));
    let text =
        "SELECT c.name, starts_at FROM call_offer JOIN candidate_message m ON m.id = message_id
        JOIN report r ON r.id = report_id JOIN candidate c ON c.id = r.candidate_id
        WHERE report_id IN (SELECT value FROM json_each($1)) AND starts_at > $2 ORDER BY 1, 2";
    let booked: Vec<(String, Millis)> =
        sql!(text, Json(ids), org.app.now()).all(&org.app.db).await?;
    let warning = |(name, start)| {
        format!("{name} has a call on {}, which this does not cancel.", clock::readable(start))
    };
    Ok(booked.into_iter().map(warning).collect())
}

/// What a person would want to know before these people hear from them.
fn consequences(job: &Job, reports: &[Report], step: Step, template: &str) -> Vec<String> {
    let decided = |decision| {
        Vec::from_iter(
            reports.iter().filter(|it| it.is(decision)).map(|report| &report.candidate.name),
        )
    };
    let (rejected, hired) = (decided(Decision::NotProgressing), decided(Decision::Hired));
    let rejects = template == "rejection" || step.decision == Some(Decision::NotProgressing);
    let invites = step.stage > Some(PipelineStage::Applied);
    let is_ahead =
        |it: &&Report| step.stage.is_some() && it.stage.as_ref().map(|it| it.0) > step.stage;
    let ahead = Vec::from_iter(reports.iter().filter(is_ahead).map(|it| &it.candidate.name));
    let undecided = reports.len() - rejected.len();
    let all = [
        step.stage.map(|stage| {
            format!("Each moves to “{}” once their message has gone.", stages::name(job, stage))
        }),
        (!ahead.is_empty()).then(|| format!("That is a step back for {}.", join_and(&ahead))),
        step.decision.map(|decision| {
            format!("The decision {decision} is recorded for each once their message has gone.")
        }),
        (rejects && step.decision.is_none() && undecided > 0).then(|| {
            format!(
                "This records no decision, and {} would stay in the running.",
                counted(undecided, "candidate")
            )
        }),
        (rejects && !hired.is_empty()).then(|| format!("Recorded as hired: {}.", join_and(&hired))),
        (invites && !rejected.is_empty())
            .then(|| format!("Recorded as not progressing: {}.", join_and(&rejected))),
    ];
    all.into_iter().flatten().collect()
}
