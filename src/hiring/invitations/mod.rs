//! Invites a candidate to an interview, and calls an invitation off.
//!
//! A report has one interview, and an invitation only gives it a new link. So inviting again loses
//! no answer and pays for nothing twice, and an invitation that fails changes nothing.

mod hold;
mod sending;

use const_format::formatcp;
use jobwire_protocol::tool::HIRING_ADD_CANDIDATE;
use jobwire_protocol::{
    ActivityKind, CreditPurpose, Decision, HiringInviteToInterviewInput,
    HiringInviteToInterviewOutput, HiringJobStatus, InterviewStatus,
    InvitationDelivery as Delivery, OrgRole, ReportRef, SpendStatus, Spending,
};

pub use self::hold::{charge, handler, release_for};
use self::sending::Invitation;
pub use self::sending::link;
use super::confirmation::{Order, Ticket};
use super::interviews::{self, Interview};
use super::jobs::Job;
use super::org_view::OrgView;
use super::reports::{self, Report};
use crate::activity::Change;
use crate::context::{App, Call};
use crate::error::{Error, Result};
use crate::store::sql;
use crate::{clock, credits, orgs};

const HELD: &str = "The credits are held, and return if the candidate never answers.";

pub async fn invite(
    call: &Call,
    input: HiringInviteToInterviewInput,
) -> Result<HiringInviteToInterviewOutput> {
    orgs::require(call, OrgRole::Member)?;
    let (org, app) = (OrgView::of(call)?, &call.app);
    let (job, report) = reports::locate(org, &input).await?;
    let Some(email) = &report.candidate.email else {
        let message = "This candidate has no email address. Add one to their details first.";
        return Err(
            Error::invalid(message).advising_agents(formatcp!("{HIRING_ADD_CANDIDATE} does that."))
        );
    };
    let subject = ("invite", &job.id, &report.candidate.id, email);
    let order = Order {
        job: job.link(org),
        candidates: vec![report.link(org, &job)],
        cost: price(org, &report).await?,
        warnings: warnings(app, &job, &report),
    };
    let Some(token) = &input.confirmation_token else {
        check_may_follow(report.interview_status(app.now()))?;
        return Ok(without_link(order.quote(call, &subject).await?));
    };
    let ticket = Ticket::read(call, token, &subject)?;
    if let Some(invitation) = Invitation::begin(call, &ticket, &order, &report).await? {
        invitation.send(call, &job, email).await?;
    }
    let interview = sending::outcome(app, &ticket.work_id, org.org_id).await?;
    if interview.status(app.now()) == InterviewStatus::Cancelled {
        return Err(Error::invalid("This invitation has since been cancelled. Make a new one."));
    }
    let Interview { invitation_id, cost, expires_at, .. } = interview;
    let delivery = interview.delivery.0;
    let held = if cost > 0 { HELD } else { "This cost nothing." };
    let order = Order { cost, warnings: Vec::new(), ..order };
    Ok(HiringInviteToInterviewOutput {
        base: order.confirmed(format!("{} {held}", explain(delivery))),
        delivery: Some(delivery),
        interview_url: (delivery != Delivery::Sent).then(|| link(app, &invitation_id)),
        link_expires_at: Some(clock::iso(expires_at)),
    })
}

/// Closes the link, and frees the credits unless an answer has earned them. Answers are kept.
pub async fn cancel(call: &Call, which: &ReportRef) -> Result<HiringInviteToInterviewOutput> {
    orgs::require(call, OrgRole::Member)?;
    let (org, now) = (OrgView::of(call)?, call.app.now());
    let (job, report) = reports::locate(org, which).await?;
    let report_id = report.report_id.as_deref().unwrap_or_default();
    let mut tx = call.begin().await?;
    sending::check_idle(&mut tx, &job.id, &report.candidate.id).await?;
    let interview = interviews::of_report(&mut tx, report_id).await?;
    let message = match interview.map(|interview| (interview.status(now), interview.id)) {
        Some((status, id)) if may_cancel(status) => {
            let text = "UPDATE interview SET is_cancelled = TRUE, expires_at = $2 WHERE id = $1";
            sql!(text, &id, now).execute(&mut tx).await?;
            credits::settle(&call.app, &mut tx, org.org_id, &id, 0).await?;
            let cost = match credits::is_taken(&mut tx, org.org_id, &id).await? {
                true => "They had begun, so their answers are kept and the charge stands.",
                false => "It cost nothing.",
            };
            let change = Change::new(ActivityKind::Hiring, "Cancelled an invitation to interview");
            call.commit(tx, change.on(report_id)).await?;
            format!("The invitation is cancelled: its link says so, and no mail was sent. {cost}")
        }
        Some((InterviewStatus::Cancelled, _)) => "The invitation was cancelled already.".to_owned(),
        _ => return Err(Error::invalid("This candidate has no open invitation for this job.")),
    };
    let candidates = vec![report.link(org, &job)];
    let order = Order { job: job.link(org), candidates, cost: 0, warnings: Vec::new() };
    Ok(without_link(Spending { status: SpendStatus::Cancelled, ..order.confirmed(message) }))
}

/// Mail gets lost and addresses are mistyped, so only an interview under way or done is final.
pub fn may_follow(earlier: Option<InterviewStatus>) -> bool {
    !matches!(earlier, Some(InterviewStatus::Started | InterviewStatus::Completed))
}

pub fn may_cancel(status: InterviewStatus) -> bool {
    matches!(status, InterviewStatus::Invited | InterviewStatus::Started)
}

fn check_may_follow(earlier: Option<InterviewStatus>) -> Result<()> {
    match earlier {
        Some(status) if !may_follow(earlier) => Err(Error::invalid(format!(
            "This candidate has already {status} their interview for this job."
        ))),
        _ => Ok(()),
    }
}

/// Nothing for an interview whose credits are held or charged already.
async fn price(org: OrgView<'_>, report: &Report) -> Result<i64> {
    let (db, report_id) = (&org.app.db, report.report_id.as_deref().unwrap_or_default());
    let is_paid = match interviews::of_report(db, report_id).await? {
        Some(interview) => {
            // The worker may not yet have freed an expired link's credits, which would look paid.
            if interview.expires_at <= org.app.now() {
                let mut tx = db.begin_for(org.org_id).await?;
                hold::release_unless_needed(org.app, &mut tx, org.org_id, &interview.id).await?;
                tx.commit().await?;
            }
            credits::is_taken(db, org.org_id, &interview.id).await?
        }
        None => false,
    };
    Ok(if is_paid { 0 } else { credits::price(org.app, CreditPurpose::Interview) })
}

fn without_link(base: Spending) -> HiringInviteToInterviewOutput {
    HiringInviteToInterviewOutput {
        base,
        delivery: None,
        interview_url: None,
        link_expires_at: None,
    }
}

/// What a person would want to know before an outsider is mailed.
fn warnings(app: &App, job: &Job, report: &Report) -> Vec<String> {
    let earlier = match report.interview_status(app.now()) {
        Some(InterviewStatus::Invited) => {
            Some("They are invited already. The new link replaces that one.")
        }
        Some(InterviewStatus::Expired | InterviewStatus::Cancelled) => {
            Some("Their last link has closed. The new one goes on from any answers that they gave.")
        }
        Some(InterviewStatus::Withdrawn) => Some("They withdrew from their last interview."),
        _ => None,
    };
    let decided = match report.decision.as_ref().map(|decision| decision.0) {
        Some(Decision::NotProgressing) => Some("They are recorded as not progressing."),
        Some(Decision::Hired) => Some("They are recorded as hired."),
        _ => None,
    };
    let closed = (job.status.0 == HiringJobStatus::Closed).then_some("The job is closed.");
    let all = [sending::obstacle(app).map(explain), earlier, decided, closed];
    all.into_iter().flatten().map(str::to_owned).collect()
}

fn explain(delivery: Delivery) -> &'static str {
    match delivery {
        Delivery::Pending | Delivery::Sent => "The invitation was mailed.",
        Delivery::NoMailServer => {
            "No mail server is set, so nothing is mailed. Pass the link to the candidate yourself."
        }
        Delivery::NoPublicUrl => {
            "This server has no public URL, so a candidate cannot reach the link, and nothing is \
             mailed. Its operator can set JOBWIRE_PUBLIC_URL."
        }
    }
}
