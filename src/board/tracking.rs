//! Changes to one job of the board: its stage, dates, notes and contacts.

use jiff::civil::Date;

use super::entries::{self, Details};
use super::{allowance, cards, detail, outside};
use crate::activity::Change;
use crate::catalog;
use crate::clock::{self, DAY, Millis};
use crate::context::{Call, confirm};
use crate::crypto;
use crate::error::{Error, Result};
use crate::profile;
use crate::protocol::{
    ActivityKind, JobContact, JobRef, Patch, Stage, TrackJobInput, TrackJobOutput,
};
use crate::store::{Tx, sql};
use crate::text::{is_same_name, join_and, squeeze};

const MOST_CONTACTS: usize = 30;
const MOST_NOTES: i64 = 200;

/// What the user keeps about a job, beside its stage.
#[derive(Default)]
pub struct Edits {
    pub applied_on: Patch<Date>,
    pub replied_on: Patch<Date>,
    pub follow_up_on: Patch<Date>,
    pub source: Option<String>,
    pub contacts: Vec<JobContact>,
    pub removed_contact: Option<String>,
    pub note: Option<String>,
}

#[derive(Clone, PartialEq, sqlx::FromRow)]
struct Kept {
    applied_at: Option<Millis>,
    replied_at: Option<Millis>,
    follow_up_on: Option<String>,
    source: Option<String>,
    contacts: String,
}

pub async fn track(call: &Call, input: TrackJobInput) -> Result<TrackJobOutput> {
    let (app, account_id) = (&call.app, call.account_id());
    let edits = Edits::of(&input, app.now())?;
    let job = catalog::find(&app.db, account_id, &named_job(call, &input).await?).await?;
    let mut tx = call.begin().await?;
    let before = entries::stage_of(&mut tx, account_id, &job.id).await?;
    let mut effects = Vec::new();
    if !input.remove {
        let stage = input.stage.or(before).unwrap_or_else(|| first_stage(&input));
        edits.require_applied(stage)?;
        if Some(stage) != before {
            entries::move_to(&mut tx, call, &job.id, stage, Details::default()).await?;
            effects.push(describe_move(call, before, stage));
        }
        effects.extend(edits.apply(&mut tx, call, &job.id).await?.into_iter().map(str::to_owned));
    } else if before.is_some() {
        entries::remove(&mut tx, call, &job.id).await?;
        effects.push("take it off the board, with its notes and contacts".to_owned());
    }
    let allowance = allowance::within(&mut tx, call).await?;
    if effects.is_empty() {
        drop(tx);
    } else {
        let what = format!("{} at {}: {}", job.title, job.company_name, join_and(&effects));
        confirm::require(input.confirm, &format!("update {what}"), 0)?;
        call.commit(tx, Change::new(ActivityKind::Board, format!("Updated {what}")).on(&job.id))
            .await?;
    }
    if input.remove {
        return Ok(TrackJobOutput { job: None, allowance });
    }
    let profile = profile::load(app, account_id).await?;
    Ok(TrackJobOutput {
        job: Some(detail::read(app, account_id, &profile, &job.id).await?),
        allowance,
    })
}

/// The job to change. One from elsewhere is stored first, once it is sure to be allowed.
async fn named_job(call: &Call, input: &TrackJobInput) -> Result<JobRef> {
    let Some(job) = &input.elsewhere else { return Ok(input.base.clone()) };
    if input.base != JobRef::default() || input.remove {
        let message = "`elsewhere` adds a job, so it goes without `jobId`, `slug` and `remove`.";
        return Err(Error::invalid(message).with_field("elsewhere"));
    }
    if job.url.as_ref().is_some_and(|url| !url.is_empty() && !outside::is_web_address(url)) {
        return Err(
            Error::invalid("The address must start with https://.").with_field("elsewhere.url")
        );
    }
    let outside::Identified { job_id, posting } = outside::identify(call, &[job]).await?.remove(0);
    if let Some(posting) = posting {
        let stage = input.stage.unwrap_or_else(|| first_stage(input));
        Edits::of(input, call.app.now())?.require_applied(stage)?;
        if stage.is_applied() && call.caller.is_agent() {
            allowance::require_place(&mut call.begin().await?, call, &job_id).await?;
        }
        let (title, company, effect) =
            (&posting.title, &posting.company, describe_move(call, None, stage));
        confirm::require(input.confirm, &format!("record {title} at {company}: {effect}"), 0)?;
        outside::store(call, vec![posting]).await?;
    }
    Ok(JobRef { job_id: Some(job_id), slug: None })
}

fn first_stage(input: &TrackJobInput) -> Stage {
    let is_dated = input.applied_on.as_ref().is_some_and(|day| !day.is_empty());
    if input.elsewhere.is_some() || is_dated { Stage::Applied } else { Stage::Saved }
}

fn describe_move(call: &Call, before: Option<Stage>, stage: Stage) -> String {
    let applies = stage.is_applied() && !before.is_some_and(Stage::is_applied);
    let cost = if applies && call.caller.is_agent() { " (one of the daily allowance)" } else { "" };
    format!("move it to {stage}{cost}")
}

/// Reads a tool's `YYYY-MM-DD`, where an empty text clears the date.
pub fn date_argument(given: Option<&str>, field: &str) -> Result<Patch<Date>> {
    match given {
        None => Ok(Patch::Keep),
        Some("") => Ok(Patch::Clear),
        Some(text) => (text
            .parse()
            .ok()
            .filter(|day: &Date| (1970..3000).contains(&day.year()))
            .map(Patch::Set))
        .ok_or_else(|| {
            Error::invalid(format!("`{field}`: there is no day {text}.")).with_field(field)
        }),
    }
}

/// Somewhere it is already tomorrow.
pub fn is_in_future(day: Date, now: Millis) -> bool {
    day > clock::date(now + DAY)
}

impl Edits {
    fn of(input: &TrackJobInput, now: Millis) -> Result<Self> {
        let past = |given: &Option<String>, field| match date_argument(given.as_deref(), field)? {
            Patch::Set(day) if is_in_future(day, now) => {
                Err(Error::invalid(format!("`{field}` is in the future.")).with_field(field))
            }
            day => Ok(day),
        };
        Ok(Self {
            applied_on: past(&input.applied_on, "appliedOn")?,
            replied_on: past(&input.replied_on, "repliedOn")?,
            follow_up_on: date_argument(input.follow_up_on.as_deref(), "followUpOn")?,
            source: input.source.clone(),
            contacts: input.contact.iter().cloned().collect(),
            removed_contact: input.remove_contact.clone(),
            note: input.note.clone(),
        })
    }

    fn require_applied(&self, stage: Stage) -> Result<()> {
        let is_dated =
            [self.applied_on, self.replied_on].iter().any(|day| matches!(day, Patch::Set(_)));
        if is_dated && !stage.is_applied() {
            let message =
                format!("A job at `{stage}` has no date of application or reply. Move it too.");
            return Err(Error::invalid(message).with_field("stage"));
        }
        Ok(())
    }

    /// For a job that is on the board. Says what changed, in words that hold no contact's details.
    pub async fn apply(self, tx: &mut Tx, call: &Call, job_id: &str) -> Result<Vec<&'static str>> {
        let text = "SELECT applied_at, replied_at, follow_up_on, source, contacts FROM board_entry
            WHERE account_id = $1 AND job_id = $2";
        let old: Kept = sql!(text, call.account_id(), job_id).one(&mut *tx).await?;
        let new = self.applied_to(old.clone())?;
        let changes = [
            (new.applied_at != old.applied_at, "set the date of application"),
            (new.replied_at != old.replied_at, "set the date of reply"),
            (new.follow_up_on != old.follow_up_on, "set the follow-up date"),
            (new.source != old.source, "set the source"),
            (new.contacts != old.contacts, "change the contacts"),
            (
                add_note(tx, call, job_id, self.note.as_deref().unwrap_or_default()).await?,
                "add a note",
            ),
        ];
        if new != old {
            let set = sql!(
                "UPDATE board_entry SET applied_at = $3, replied_at = $4, follow_up_on = $5,
                     source = $6, contacts = $7 WHERE account_id = $1 AND job_id = $2",
                call.account_id(),
                job_id,
                new.applied_at,
                new.replied_at,
                new.follow_up_on,
                new.source,
                new.contacts,
            );
            set.execute(tx).await?;
        }
        Ok(changes
            .into_iter()
            .filter_map(|(happened, change)| happened.then_some(change))
            .collect())
    }

    fn applied_to(&self, old: Kept) -> Result<Kept> {
        // Naming the day that is already stored keeps its time.
        let moment = |day: Patch<Date>, old: Option<Millis>| match day {
            Patch::Set(day) if old.map(clock::date) != Some(day) => Some(clock::start_of(day)),
            Patch::Clear => None,
            _ => old,
        };
        let (applied_at, replied_at) =
            (moment(self.applied_on, old.applied_at), moment(self.replied_on, old.replied_at));
        if applied_at
            .zip(replied_at)
            .is_some_and(|(sent, back)| cards::day(back) < cards::day(sent))
        {
            return Err(Error::invalid("The reply would come before the application.")
                .with_field("repliedOn"));
        }
        let mut contacts: Vec<JobContact> = serde_json::from_str(&old.contacts)?;
        contacts.retain(|one| {
            !self.removed_contact.as_ref().is_some_and(|name| is_same_name(name, &one.name))
        });
        for contact in &self.contacts {
            match contacts.iter_mut().find(|one| is_same_name(&one.name, &contact.name)) {
                Some(known) => known.clone_from(contact),
                None => contacts.push(contact.clone()),
            }
        }
        if contacts.len() > MOST_CONTACTS {
            return Err(Error::forbidden(format!("A job has {MOST_CONTACTS} contacts at most.")));
        }
        let follow_up_on = match self.follow_up_on {
            Patch::Keep => old.follow_up_on,
            given => given.applied_to(None).map(|day| day.to_string()),
        };
        // In one case, so that insights group `LinkedIn` with `linkedin`.
        let source = self.source.as_ref().map(|source| squeeze(&source.to_lowercase()));
        Ok(Kept {
            applied_at,
            replied_at,
            follow_up_on,
            source: source.or(old.source).filter(|source| !source.is_empty()),
            contacts: serde_json::to_string(&contacts)?,
        })
    }
}

/// The latest note is not added again, so a retry is safe.
async fn add_note(tx: &mut Tx, call: &Call, job_id: &str, note: &str) -> Result<bool> {
    let note = note.trim();
    if note.is_empty() {
        return Ok(false);
    }
    let text = "SELECT note, count(*) OVER () FROM board_note WHERE account_id = $1 AND job_id = $2
        ORDER BY at DESC, id DESC LIMIT 1";
    match sql!(text, call.account_id(), job_id).optional::<(String, i64)>(&mut *tx).await? {
        Some((latest, _)) if latest == note => return Ok(false),
        Some((_, MOST_NOTES..)) => {
            return Err(Error::forbidden(format!("A job has {MOST_NOTES} notes at most.")));
        }
        _ => {}
    }
    let (id, by_agent) = (crypto::new_id(), call.caller.is_agent());
    let text = "INSERT INTO board_note VALUES ($1, $2, $3, $4, $5, $6)";
    sql!(text, id, call.account_id(), job_id, call.app.now(), by_agent, note).execute(tx).await?;
    Ok(true)
}
