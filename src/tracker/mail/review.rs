//! Decides on filed messages: all of those named, or none.

use jobwire_mail::Tie;
use jobwire_protocol::{
    ActivityKind, MailAction, MailChange, MailState, OutsideJob, ReviewMailInput, ReviewMailOutput,
    Stage,
};
use jobwire_text::{abridge, clip, counted};
use sqlx::types::Text;

use super::filing;
use super::proposal::{self, NO_CHANGE};
use super::stored::{self, Decision, Mail, Selection};
use crate::activity::Change;
use crate::clock;
use crate::context::{Call, confirm};
use crate::error::{Error, Result};
use crate::store::{Json, Tx, sql};
use crate::tracker::entries::{self, Details, Entry, Sent};
use crate::tracker::outside::{self, Identified, Named};
use crate::tracker::{history, undo};

const MOST_TIED_AGAIN: i64 = 500;
const LONGEST_PREVIEW: usize = 1500;

pub async fn review(call: &Call, input: ReviewMailInput) -> Result<ReviewMailOutput> {
    let (app, account_id) = (&call.app, call.account_id());
    let is_corrected = input.job_id.is_some() || input.change.is_some() || input.title.is_some();
    if is_corrected && (input.action != MailAction::Accept || input.ids.len() > 1) {
        return Err(Error::invalid("A job, a change or a title goes with accepting one message."));
    }
    let jobs = match input.action {
        MailAction::Accept => jobs_for(call, &input).await?,
        _ => Vec::new(),
    };
    let mut tx = call.begin().await?;
    let mut mail = named(&mut tx, account_id, &input.ids).await?;
    if input.action == MailAction::Undo {
        mail.sort_by_key(|it| {
            std::cmp::Reverse((it.decision.as_ref().map(|it| it.0.at), it.sent_at, it.id.clone()))
        });
    }
    let mut changed = Vec::new();
    for one in &mut mail {
        let job_id = jobs.iter().find(|(id, _)| *id == one.id).map(|(_, job_id)| job_id);
        match (input.action, one.state.0, job_id) {
            (MailAction::Accept, state, Some(job_id)) if state != MailState::Accepted => {
                accept(&mut tx, call, one, job_id, input.change).await?;
            }
            (MailAction::Dismiss, MailState::Accepted, _) => {
                return Err(refusal(one, "was accepted. Undo that first."));
            }
            (MailAction::Dismiss, MailState::Waiting | MailState::Filed, _) => {
                one.state = Text(MailState::Dismissed)
            }
            (MailAction::Undo, MailState::Accepted | MailState::Dismissed, _) => {
                take_back(&mut tx, call, one).await?
            }
            (MailAction::Delete, ..) => {}
            _ => continue,
        }
        changed.push(one.clone());
    }
    stored::store(&mut tx, account_id, &changed).await?;
    let mut shown = proposal::describe(&mut tx, account_id, mail).await?;
    shown.iter_mut().for_each(|it| it.text = None);
    if changed.is_empty() {
        drop(tx);
    } else {
        let (count, action) = (counted(changed.len(), "message"), input.action);
        let each = shown.iter().filter(|_| action == MailAction::Accept);
        let each = each.filter_map(|it| {
            it.job
                .as_ref()
                .map(|job| format!("; {} at {}: {}", job.title, job.company, it.proposal))
        });
        let each = abridge(&each.collect::<String>(), LONGEST_PREVIEW);
        confirm::require(input.confirm, &format!("{action} {count}{each}"), 0)?;
        let verb = match action {
            MailAction::Accept => {
                tie_again(&mut tx, account_id).await?;
                "Accepted"
            }
            MailAction::Dismiss => "Dismissed",
            MailAction::Undo => "Undid the decision on",
            MailAction::Delete => {
                let text = "DELETE FROM employer_mail WHERE account_id = $1 AND id IN (SELECT value FROM json_each($2))";
                sql!(text, account_id, Json(&input.ids)).execute(&mut tx).await?;
                shown.clear();
                "Deleted"
            }
        };
        call.commit(tx, Change::new(ActivityKind::Board, format!("{verb} {count}"))).await?;
    }
    Ok(ReviewMailOutput {
        mail: shown,
        waiting: stored::needing_attention(&app.db, account_id).await?.0,
    })
}

/// Oldest first, as later news overtakes earlier.
async fn named<'a>(
    on: impl Into<crate::store::Executor<'a>>,
    account_id: &str,
    ids: &[String],
) -> Result<Vec<Mail>> {
    let mut mail = stored::list(on, account_id, Selection::Among(ids), ids.len() as i64, 0).await?;
    if let Some(id) = ids.iter().find(|id| mail.iter().all(|it| it.id != **id)) {
        return Err(Error::not_found(format!(
            "No message has the id \"{}\", so nothing was done.",
            clip(id, 60)
        ))
        .with_field("ids"));
    }
    mail.reverse();
    Ok(mail)
}

fn refusal(mail: &Mail, problem: &str) -> Error {
    Error::forbidden(format!(
        "The message “{}” {problem}",
        clip(&mail.content.0.message.subject, 80)
    ))
}

/// Each message's id with its job's. A posting is stored for an application that the board lacks.
async fn jobs_for(call: &Call, input: &ReviewMailInput) -> Result<Vec<(String, String)>> {
    let (mut jobs, mut postings) = (Vec::new(), Vec::new());
    for mail in named(&call.app.db, call.account_id(), &input.ids).await? {
        let reading = &mail.content.0.reading;
        let is_corrected =
            input.job_id.is_some() || input.change.is_some() || input.title.is_some();
        if mail.state.0 == MailState::Accepted && is_corrected {
            return Err(refusal(&mail, "was accepted. Undo that first."));
        }
        let job_id = match (&input.job_id, &mail.job_id) {
            (Some(name), _) => filing::on_board(call, name).await?,
            (None, Some(job_id)) if input.title.is_none() => job_id.clone(),
            _ => {
                let role =
                    reading.company.clone().zip(input.title.clone().or(reading.title.clone()));
                let (company, title) = role.filter(|(_, title)| !title.trim().is_empty()).ok_or_else(|| {
                    refusal(&mail, "does not say which application it is about. Choose one, or give the title of a new one.")
                })?;
                let job = OutsideJob { company, title, url: None, location: None };
                let new = Named { job, stage: Stage::Applied, applied_on: None };
                let Identified { job_id, posting } =
                    outside::identify(call, vec![new]).await?.remove(0);
                postings.extend(posting.filter(|_| jobs.iter().all(|(_, known)| *known != job_id)));
                job_id
            }
        };
        jobs.push((mail.id, job_id));
    }
    if !postings.is_empty() {
        let roles =
            Vec::from_iter(postings.iter().map(|it| format!("{} at {}", it.title, it.company)));
        let effect = format!(
            "accept {}, and record {}",
            counted(jobs.len(), "message"),
            jobwire_text::join_and(&roles)
        );
        confirm::require(input.confirm, &effect, 0)?;
        outside::store(call, postings).await?;
    }
    Ok(jobs)
}

async fn accept(
    tx: &mut Tx,
    call: &Call,
    mail: &mut Mail,
    job_id: &str,
    change: Option<MailChange>,
) -> Result<()> {
    let account_id = call.account_id();
    let change = change
        .or(mail.change())
        .ok_or_else(|| refusal(mail, "proposes no change. Say which it is."))?;
    let before = entries::find(tx, account_id, job_id).await?;
    let earlier_events = history::event_ids(tx, account_id, job_id).await?;
    let stage = match &before {
        Some(entry) => proposal::next_stage_of(entry, mail, change),
        None => proposal::next_stage(change, Stage::Saved),
    };
    let day = clock::date(mail.sent_at);
    if let Some(stage) = stage {
        // Only a confirmation tells the day of the application.
        let sent = if change == MailChange::Received { Sent::On(day) } else { Sent::Undated };
        entries::move_to(tx, call, job_id, stage, Details { sent, ..Details::default() }).await?;
    }
    let mut after = entries::find(tx, account_id, job_id).await?.ok_or(sqlx::Error::RowNotFound)?;
    if change != MailChange::Received {
        let known = before.as_ref().and_then(|it| it.replied_at);
        let follows = after.applied_at.is_none_or(|applied| clock::date(applied) <= day);
        after.replied_at = known.into_iter().chain(follows.then_some(mail.sent_at)).min();
    }
    if stage == Some(Stage::Rejected) {
        // So that later news is known as later, whenever this was accepted.
        after.moved_at = mail.sent_at;
    }
    let scheduled = proposal::schedule(&mut after, mail, change)?;
    entries::store(tx, account_id, std::slice::from_ref(&after)).await?;
    undo::forget(tx, account_id, &[job_id]).await?;
    let mut event_ids = history::event_ids(tx, account_id, job_id).await?;
    event_ids.retain(|id| !earlier_events.contains(id));
    let was_tied_to = mail.job_id.replace(job_id.to_owned());
    let (by, at) = (call.caller.name.clone(), call.app.now());
    let effect = proposal::in_words(stage, scheduled).unwrap_or_else(|| NO_CHANGE.to_owned());
    mail.decision =
        Some(Json(Decision { by, at, change, effect, before, after, event_ids, was_tied_to }));
    mail.state = Text(MailState::Accepted);
    Ok(())
}

/// Puts back what the acceptance changed, and nothing that was written since.
async fn take_back(tx: &mut Tx, call: &Call, mail: &mut Mail) -> Result<()> {
    let account_id = call.account_id();
    mail.state = Text(MailState::Waiting);
    let Some(Json(Decision { before, after, event_ids, was_tied_to, .. })) = mail.decision.take()
    else {
        return Ok(());
    };
    let job_id = after.job_id.as_str();
    let is_as_left = |now: &Entry| now.stage == after.stage && now.rounds == after.rounds;
    let now = entries::find(tx, account_id, job_id).await?.filter(is_as_left).ok_or_else(|| {
        refusal(mail, "cannot be undone, as its job has changed since. Undo the later change first, or move the job yourself.")
    })?;
    let is_untouched = now == after && history::notes(tx, account_id, job_id).await?.is_empty();
    if before.is_none() && is_untouched {
        entries::remove(tx, call, job_id).await?;
    } else {
        let Entry { stage, moved_at, applied_at, replied_at, rounds: old, .. } =
            before.unwrap_or_else(|| Entry::new(job_id, now.position, call.app.now()));
        let mut entry = Entry { stage, moved_at, rounds: old, ..now };
        for (kept, set, old) in [
            (&mut entry.applied_at, after.applied_at, applied_at),
            (&mut entry.replied_at, after.replied_at, replied_at),
        ] {
            *kept = if *kept == set { old } else { *kept };
        }
        entries::store(tx, account_id, &[entry]).await?;
    }
    history::take_back(tx, account_id, &event_ids).await?;
    undo::forget(tx, account_id, &[job_id]).await?;
    let earlier = was_tied_to.as_deref().unwrap_or_default();
    mail.job_id = entries::stage_of(tx, account_id, earlier).await?.and(was_tied_to);
    Ok(())
}

/// An application that is new on the board may be the one that other messages were waiting for.
async fn tie_again(tx: &mut Tx, account_id: &str) -> Result<()> {
    let mut untied =
        stored::list(&mut *tx, account_id, Selection::Untied, MOST_TIED_AGAIN, 0).await?;
    if untied.is_empty() {
        return Ok(());
    }
    let applications = stored::applications(&mut *tx, account_id).await?;
    let tying = tokio::task::spawn_blocking(move || {
        untied.retain_mut(|mail| {
            let content = &mut mail.content.0;
            if let Tie::To { job_id, by } = applications.tie(&content.message, &content.reading) {
                (mail.job_id, content.tied_by) = (Some(job_id), Some(by));
            }
            mail.job_id.is_some()
        });
        untied
    });
    stored::store(tx, account_id, &tying.await?).await
}
