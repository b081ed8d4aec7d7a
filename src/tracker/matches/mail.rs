//! The daily mail: new matches and due follow-ups. A day with neither has no mail.

use jobwire_protocol::{JobCard, MatchView, SponsorStatus};
use jobwire_text::squeeze;

use super::{list, run, seen, settings};
use crate::clock::DAY;
use crate::context::App;
use crate::error::Result;
use crate::outbound::mail::Mail;
use crate::profile;
use crate::store::sql;
use crate::tracker::overview::{self, Selection};
use crate::worker::{Handler, Next};

pub(super) const WORK: &str = "daily_mail";
const VIEWER: &str = "mail";
const JOBS_SHOWN: i64 = 10;

pub fn handler(app: &App) -> Handler {
    let app = app.clone();
    Handler::new(WORK, move |account_id| send(app.clone(), account_id))
}

pub(super) async fn address(app: &App, account_id: &str) -> Result<Option<String>> {
    let text = "SELECT email FROM account WHERE id = $1 AND email IS NOT NULL";
    Ok(sql!(text, account_id).column(&app.db).await?.pop())
}

async fn send(app: App, account_id: String) -> Result<Next> {
    let (app, account_id) = (&app, account_id.as_str());
    let is_wanted = settings::load(&app.db, account_id).await?.daily_mail;
    let Some(to) = address(app, account_id).await?.filter(|_| is_wanted) else {
        return Ok(Next::Done);
    };
    let profile = profile::load(app, account_id).await?;
    run::catch_up(app, account_id, &profile).await?;
    let unseen = super::Selection::new(account_id, VIEWER, MatchView::New);
    // The mail counts them all, though it lists only the best.
    let counted: Vec<String> = unseen.query("job.id").column(&app.db).await?;
    let new = list(app, &profile, unseen, None, JOBS_SHOWN).await?;
    let due = Selection { due_only: true, limit: JOBS_SHOWN, ..Selection::default() };
    let (due_count, due) = overview::select(app, account_id, &profile, &due).await?;
    let (mut headings, mut text) = (Vec::new(), String::new());
    let mut section = |heading: String, lines: Vec<String>| {
        if !lines.is_empty() {
            text += &format!("{heading}\n\n{}\n", lines.join("\n"));
            headings.push(heading);
        }
    };
    let matches = new.matches.iter().map(|(job, _)| entry(app, job, "jobs"));
    section(format!("New matches: {}", new.total), matches.collect());
    section(
        format!("Follow-ups due: {due_count}"),
        due.iter().map(|job| entry(app, job, "board")).collect(),
    );
    if !headings.is_empty() {
        text += &format!("See everything, or turn this mail off: {}\n", app.url("/matches"));
        app.send_mail(Mail { to, subject: headings.join(". "), text }).await?;
        seen::mark(&app.db, account_id, VIEWER, &[counted, new.job_ids()].concat()).await?;
    }
    Ok(Next::AgainAt(app.now() + DAY))
}

fn entry(app: &App, job: &JobCard, section: &str) -> String {
    let sponsorship = match (job.sponsor_status, job.sponsor_detail) {
        (SponsorStatus::Unconfirmed, None) => None,
        (status, None) => Some(status.to_string()),
        (status, Some(detail)) => Some(format!("{status} ({detail})")),
    };
    let facts = [
        Some(squeeze(&job.location)).filter(|place| !place.is_empty()),
        job.fit_score.map(|score| format!("fit {score}")),
        sponsorship.map(|stance| format!("visa: {}", stance.replace('_', " "))),
    ];
    let facts: String = facts.into_iter().flatten().map(|fact| format!("; {fact}")).collect();
    let link = app.url(&format!("/{section}/{}", job.slug));
    format!("{} at {}{facts}\n{link}\n", squeeze(&job.title), squeeze(&job.company))
}
