//! What a message would do to its job, and the message as it is shown.

use std::collections::HashMap;

use jobwire_protocol::{FiledMail, MailChange, MailState, Stage};
use jobwire_text::{abridge, join_and};

use super::stored::{Content, Mail};
use crate::clock;
use crate::error::Result;
use crate::store::{Executor, Json, sql};
use crate::tracker::entries::{self, Entry, NamedEntry};
use crate::tracker::rounds;

const LONGEST_SHOWN: usize = 1500;
pub const NO_CHANGE: &str = "change nothing";

/// The stage that it leads to, unless the job is there or beyond.
pub fn next_stage(change: MailChange, from: Stage) -> Option<Stage> {
    let stage = match change {
        MailChange::Received => Stage::Applied,
        MailChange::Assessment => Stage::Screening,
        MailChange::Interview => Stage::Interview,
        MailChange::Offer => Stage::Offer,
        MailChange::Rejected => Stage::Rejected,
    };
    (stage.progress() > from.progress()).then_some(stage)
}

/// Mail moves a job back only when the employer comes back after a rejection.
pub fn next_stage_of(entry: &Entry, mail: &Mail, change: MailChange) -> Option<Stage> {
    let comes_back = entry.stage == Stage::Rejected
        && matches!(change, MailChange::Offer | MailChange::Interview)
        && mail.sent_at > entry.moved_at;
    next_stage(change, if comes_back { Stage::Applied } else { entry.stage })
}

/// Follows the message's invitations, if they are to an interview.
pub fn schedule(entry: &mut Entry, mail: &Mail, change: MailChange) -> Result<Option<String>> {
    let Content { message, reading, .. } = &mail.content.0;
    let sessions = Vec::from_iter(message.sessions().filter(|_| change == MailChange::Interview));
    let effects =
        rounds::follow_all(&mut entry.rounds, &sessions, mail.sent_at, reading.is_a_new_time)?;
    Ok((!effects.is_empty()).then(|| join_and(&effects)))
}

pub fn in_words(stage: Option<Stage>, scheduled: Option<String>) -> Option<String> {
    let effects = stage.map(|stage| format!("move it to {stage}")).into_iter().chain(scheduled);
    Some(join_and(&Vec::from_iter(effects))).filter(|words| !words.is_empty())
}

/// A further round, a test or new terms matter even where the stage stays.
pub fn asks_for_action(mail: &Mail) -> bool {
    matches!(
        mail.change(),
        Some(MailChange::Assessment | MailChange::Interview | MailChange::Offer)
    )
}

/// `None` if the board has it all.
pub fn effect(mail: &Mail, entry: &Entry) -> Option<String> {
    let change = mail.change()?;
    let scheduled = schedule(&mut entry.clone(), mail, change).ok().flatten();
    in_words(next_stage_of(entry, mail, change), scheduled)
}

/// The board's entries for these messages, by job.
pub async fn entries_of<'a>(
    on: impl Into<Executor<'a>>,
    account_id: &str,
    mail: &[Mail],
) -> Result<HashMap<String, NamedEntry>> {
    let ids = Vec::from_iter(mail.iter().filter_map(|it| it.job_id.as_ref()));
    let condition = "entry.account_id = $1 AND job_id IN (SELECT value FROM json_each($2))";
    let found = entries::named(on, sql!(condition, account_id, Json(ids))).await?;
    Ok(found.into_iter().map(|it| (it.entry.job_id.clone(), it)).collect())
}

pub async fn describe<'a>(
    on: impl Into<Executor<'a>>,
    account_id: &str,
    mail: Vec<Mail>,
) -> Result<Vec<FiledMail>> {
    let jobs = entries_of(on, account_id, &mail).await?;
    let job_of = |mail: &Mail| jobs.get(mail.job_id.as_ref()?);
    Ok(mail.iter().map(|mail| shown(mail, job_of(mail))).collect())
}

fn shown(mail: &Mail, job: Option<&NamedEntry>) -> FiledMail {
    let (content, decision) = (&mail.content.0, mail.decision.as_ref().map(|it| &it.0));
    let (message, reading) = (&content.message, &content.reading);
    let proposal = match (decision, job, reading.company.as_ref().zip(reading.title.as_ref())) {
        (Some(decision), ..) => decision.effect.clone(),
        _ if mail.state.0 == MailState::Dismissed => NO_CHANGE.to_owned(),
        (_, Some(job), _) => effect(mail, &job.entry).unwrap_or_else(|| match mail.state.0 {
            MailState::Waiting if asks_for_action(mail) => {
                format!("{NO_CHANGE}: enter any time or terms that it gives on the job")
            }
            _ => NO_CHANGE.to_owned(),
        }),
        (_, _, Some((company, title))) => {
            let stage = mail.change().and_then(|change| next_stage(change, Stage::Applied));
            let further = stage.map(|stage| format!(", at the {stage} stage")).unwrap_or_default();
            format!("record an application for {title} at {company}{further}")
        }
        _ => "change nothing until its application is named".to_owned(),
    };
    FiledMail {
        id: mail.id.clone(),
        state: mail.state.0,
        sent_at: clock::iso(mail.sent_at),
        from: message.author(),
        subject: message.subject.clone(),
        job: job.map(NamedEntry::name),
        tied_by: job.and(content.tied_by.clone()),
        company: reading.company.clone().filter(|_| job.is_none()),
        title: reading.title.clone().filter(|_| job.is_none()),
        change: mail.change(),
        quote: reading.quote.clone().filter(|_| mail.change() == reading.change),
        reason: reading.reason.clone(),
        invitation: message.invitation.clone(),
        proposal,
        decided_by: decision.map(|it| it.by.clone()),
        text: Some(abridge(&message.text, LONGEST_SHOWN)),
    }
}
