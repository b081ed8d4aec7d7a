//! Invites a candidate to an interview. Its credits are held, and charged only with the candidate's
//! first answer: an invitation that fails or goes unused costs nothing.

use std::time::Duration;

use super::confirmation::{Order, Ticket};
use super::desk::Desk;
use super::interviews::{self, Interview};
use super::jobs::Job;
use super::reports::{self, Report};
use crate::activity::Change;
use crate::clock::{self, DAY, MINUTE, Millis};
use crate::context::{App, Call};
use crate::credits::{self, Cost};
use crate::error::{Error, Result};
use crate::outbound::mail::Mail;
use crate::protocol::{
    ActivityKind, CreditPurpose, Decision, ErrorCode, HiringInviteToInterviewInput,
    HiringInviteToInterviewOutput, HiringJobStatus, InterviewStatus,
    InvitationDelivery as Delivery, OrgRole,
};
use crate::store::sql;
use crate::worker::{self, Handler, Next};
use crate::{crypto, orgs};

const LIFETIME: Millis = 14 * DAY;
/// Work that frees the credits of an invitation that never went out, or was never used.
const RELEASE: &str = "release_invitation";
const LONGEST_SENDING: Millis = MINUTE;
const HELD: &str = "The credits are held, and return if the candidate never answers.";

pub async fn invite(
    call: &Call,
    input: HiringInviteToInterviewInput,
) -> Result<HiringInviteToInterviewOutput> {
    orgs::require(call, OrgRole::Member)?;
    let (desk, app) = (Desk::of(call)?, &call.app);
    let (job, report) = reports::locate(desk, &input).await?;
    let Some(email) = &report.candidate.email else {
        return Err(Error::invalid(
            "This candidate has no email address. Add one with hiring_add_candidate.",
        ));
    };
    let subject = ("invite", &job.id, &report.candidate.id, email);
    let order = Order {
        job: job.link(desk),
        candidates: vec![report.link(desk, &job)],
        cost: credits::price(app, CreditPurpose::Interview),
        warnings: warnings(app, &job, &report),
    };
    let Some(token) = &input.confirmation_token else {
        check_replaceable(report.interview_status(app.now()))?;
        let base = order.quote(call, &subject).await?;
        let (delivery, interview_url, link_expires_at) = (None, None, None);
        return Ok(HiringInviteToInterviewOutput {
            base,
            delivery,
            interview_url,
            link_expires_at,
        });
    };
    let ticket = Ticket::read(call, token, &subject)?;
    if begin(call, &ticket, &order, &report).await? {
        deliver(desk, &ticket.work_id, &job, email).await?;
    }
    let interview = delivered(app, &ticket.work_id).await?;
    let delivery = interview.delivery.0;
    let order = Order { cost: interview.cost, warnings: Vec::new(), ..order };
    Ok(HiringInviteToInterviewOutput {
        base: order.confirmed(format!("{} {HELD}", explain(delivery))),
        delivery: Some(delivery),
        interview_url: (delivery != Delivery::Sent).then(|| link(app, &interview.id)),
        link_expires_at: Some(clock::iso(interview.expires_at)),
    })
}

/// False if this ticket's invitation exists already.
async fn begin(call: &Call, ticket: &Ticket, order: &Order, report: &Report) -> Result<bool> {
    let (app, org_id, id, now) = (&call.app, call.account_id(), &ticket.work_id, call.app.now());
    let mut tx = call.begin().await?;
    let report_id =
        reports::open(&mut tx, org_id, &order.job.job_id, &report.candidate.id, now).await?;
    let earlier = interviews::of_report(&mut tx, &report_id).await?;
    if earlier.as_ref().is_some_and(|earlier| earlier.id == *id) {
        return Ok(false);
    }
    ticket.honour(order, now)?;
    if let Some(earlier) = earlier {
        check_replaceable(Some(earlier.status(now)))?;
        ticket.check_knows_of(earlier.invited_at)?;
        credits::settle(app, &mut tx, org_id, &earlier.id, 0).await?;
    }
    let purpose = CreditPurpose::Interview;
    let cost = Cost { account_id: org_id, purpose, reference: id, credits: order.cost };
    credits::reserve(app, &mut tx, &call.caller, cost).await?;
    sql!("DELETE FROM interview WHERE report_id = $1", &report_id).execute(&mut tx).await?;
    sql!(
        "INSERT INTO interview (id, org_id, report_id, token_hash, cost, delivery, invited_at,
             expires_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
        id,
        org_id,
        &report_id,
        crypto::sha256(token(app, id)),
        order.cost,
        Delivery::Pending,
        now,
        now + LIFETIME,
    )
    .execute(&mut tx)
    .await?;
    worker::schedule(&mut tx, RELEASE, &format!("{org_id} {id}"), now + LONGEST_SENDING).await?;
    let change = Change::new(ActivityKind::Hiring, "Invited a candidate to an interview");
    call.commit(tx, change.on(&report_id)).await?;
    Ok(true)
}

async fn deliver(desk: Desk<'_>, id: &str, job: &Job, to: &str) -> Result<()> {
    let (app, org_id) = (desk.app, desk.org_id);
    let obstacle = obstacle(app);
    if obstacle.is_none()
        && let Err(error) = app.send_mail(letter(app, id, job, to)).await
    {
        tracing::error!("cannot mail an invitation: {error:#}");
        release(app, org_id, id).await?;
        return Err(Error::new(
            ErrorCode::MailFailed,
            "The mail could not be sent, so nobody is invited and nothing was charged. Check the \
             candidate's address and try again, or ask the operator to check the mail server.",
        ));
    }
    let text = "UPDATE interview SET delivery = $2 WHERE id = $1";
    sql!(text, id, obstacle.unwrap_or(Delivery::Sent)).execute(&app.db).await.map(drop)
}

/// Waits if this is a retry that has overtaken the call that is sending the mail.
async fn delivered(app: &App, id: &str) -> Result<Interview> {
    loop {
        let query = sql!("SELECT * FROM interview WHERE id = $1", id);
        match query.optional::<Interview>(&app.db).await? {
            Some(interview) if interview.delivery.0 != Delivery::Pending => return Ok(interview),
            Some(_) => tokio::time::sleep(Duration::from_millis(200)).await,
            None => {
                return Err(Error::not_found("The invitation failed and was refunded. Try again."));
            }
        }
    }
}

/// Undoes an invitation that has not gone out. Frees what is still held, unless the link is live.
async fn release(app: &App, org_id: &str, id: &str) -> Result<Next> {
    let mut tx = match app.db.begin_for(org_id).await {
        Err(gone) if gone.code() == ErrorCode::NotFound => return Ok(Next::Done),
        tx => tx?,
    };
    let text = "DELETE FROM interview WHERE id = $1 AND delivery = $2";
    sql!(text, id, Delivery::Pending).execute(&mut tx).await?;
    let text = "SELECT expires_at FROM interview WHERE id = $1 AND expires_at > $2";
    let live_until = sql!(text, id, app.now()).column::<Millis>(&mut tx).await?.pop();
    if live_until.is_none() {
        credits::settle(app, &mut tx, org_id, id, 0).await?;
    }
    tx.commit().await?;
    Ok(live_until.map_or(Next::Done, Next::AgainAt))
}

pub fn handler(app: &App) -> Handler {
    let app = app.clone();
    Handler::new(RELEASE, move |subject| {
        let app = app.clone();
        async move {
            let (org_id, id) = subject.split_once(' ').unwrap_or_default();
            release(&app, org_id, id).await
        }
    })
}

/// Mail gets lost and addresses are mistyped, so only an interview under way or done is final.
pub fn may_follow(earlier: Option<InterviewStatus>) -> bool {
    !matches!(earlier, Some(InterviewStatus::Started | InterviewStatus::Completed))
}

fn check_replaceable(earlier: Option<InterviewStatus>) -> Result<()> {
    match earlier {
        Some(status) if !may_follow(earlier) => Err(Error::invalid(format!(
            "This candidate has an interview for this job already, which is `{status}`. See \
             hiring_candidate_brief."
        ))),
        _ => Ok(()),
    }
}

/// What a person would want to know before an outsider is mailed.
fn warnings(app: &App, job: &Job, report: &Report) -> Vec<String> {
    let earlier = match report.interview_status(app.now()) {
        Some(InterviewStatus::Invited) => {
            Some("They are invited already. This ends that link, and frees its credits.")
        }
        Some(InterviewStatus::Expired) => {
            Some("Their last link expired. This erases any answers that they gave through it.")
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
    let all = [obstacle(app).map(explain), earlier, decided, closed];
    all.into_iter().flatten().map(str::to_owned).collect()
}

/// Why no mail can be sent.
fn obstacle(app: &App) -> Option<Delivery> {
    match (&app.settings.public_url, &app.settings.smtp_url) {
        (None, _) => Some(Delivery::NoPublicUrl),
        (_, None) => Some(Delivery::NoMailServer),
        _ => None,
    }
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

/// Derived, so that a retry can give the same link although only its hash is stored.
fn token(app: &App, interview_id: &str) -> String {
    app.secret_key.sign("interview", interview_id)
}

pub fn link(app: &App, interview_id: &str) -> String {
    app.url(&format!("/interview/{}", token(app, interview_id)))
}

fn letter(app: &App, id: &str, job: &Job, to: &str) -> Mail {
    let Job { title, company, .. } = job;
    Mail {
        to: to.to_owned(),
        subject: format!("Your interview for {title} at {company}"),
        text: format!(
            "Hello,\n\n{company} invites you to a written interview for the role of {title}.\n\n\
             {}\n\n\
             The link is yours alone, and works until {}. Software asks the questions, and people \
             make the decision. Before you start, the page says what is recorded and asks for your \
             consent. You can stop and come back.\n",
            link(app, id),
            clock::date(app.now() + LIFETIME),
        ),
    }
}
