//! Files messages with their applications. One that is about none is counted and forgotten.

use std::collections::HashMap;
use std::io::{self, Read};

use const_format::formatcp;
use jobwire_mail::mbox::Messages;
use jobwire_mail::{Applications, Message, Parts, Tie, Unreadable};
use jobwire_protocol::tool::{REVIEW_MAIL, TRACK_JOB};
use jobwire_protocol::{
    ActivityKind, JobRef, MailChange, MailOutcome, MailReport, MailState, RecordMailInput,
    RecordMailOutput, Stage,
};
use jobwire_text::{counted, fingerprint};
use sqlx::types::Text;
use tokio::task::spawn_blocking;

use super::proposal;
use super::stored::{self, Content, Mail, Selection};
use crate::activity::Change;
use crate::clock::{DAY, Millis};
use crate::context::{App, Call, confirm};
use crate::crypto::new_id;
use crate::error::{Error, Result};
use crate::store::{Json, Tx, sql};
use crate::tracker::entries::NamedEntry;
use crate::{catalog, profile};

const MOST_STORED: i64 = 25_000;
/// Of those that are kept, in one transaction.
const BATCH: usize = 500;
const MOST_FAULTS_NAMED: usize = 20;

/// Reads and ties messages, with no database at hand.
struct Sorter {
    applications: Applications,
    /// The user's addresses, and their name.
    own_names: Vec<String>,
    now: Millis,
    report: MailReport,
    faults: Vec<String>,
}

/// One run over any number of files or fetched messages.
pub struct Filing {
    /// Away while a blocking thread has it.
    sorter: Option<Sorter>,
}

impl Sorter {
    async fn load(app: &App, account_id: &str) -> Result<Self> {
        let text = "SELECT email FROM account WHERE id = $1 AND email IS NOT NULL";
        let mut own_names: Vec<String> = sql!(text, account_id).column(&app.db).await?;
        let facts = profile::load(app, account_id).await?.seeker.facts;
        own_names.extend(facts.contact.email.into_iter().chain(facts.name));
        let applications = stored::applications(&app.db, account_id).await?;
        Ok(Self {
            applications,
            own_names,
            now: app.now(),
            report: MailReport::default(),
            faults: Vec::new(),
        })
    }

    /// `None` if it is about no application. `job_id` is known from elsewhere.
    fn sort(&mut self, mut message: Message, job_id: Option<String>) -> Option<Mail> {
        let subject = message.subject.to_lowercase();
        let is_own = self.own_names.iter().any(|it| it.eq_ignore_ascii_case(&message.sender));
        if is_own && !subject.starts_with("fw") {
            return None;
        }
        message.leave_out(&self.own_names);
        let mut reading = jobwire_mail::read(&message);
        let named = job_id.map(|job_id| Tie::To { job_id, by: "whoever handed it in".to_owned() });
        let (job_id, tied_by) =
            match named.unwrap_or_else(|| self.applications.tie(&message, &reading)) {
                Tie::Unrelated => return None,
                Tie::To { job_id, by } => {
                    self.applications.add_thread(message.thread(), &job_id);
                    (Some(job_id), Some(by))
                }
                Tie::Unknown { company } => {
                    reading.company = Some(company);
                    (None, None)
                }
            };
        Some(Mail {
            id: new_id(),
            key: message.key(),
            job_id,
            sent_at: message.sent_at.map_or(self.now, |at| at.as_millisecond().clamp(0, self.now)),
            state: Text(MailState::Waiting),
            content: Json(Content { message, reading, tied_by }),
            decision: None,
        })
    }

    /// Until a batch is full or the messages end. Each comes with its name.
    fn fill(
        &mut self,
        source: &mut impl Iterator<Item = (String, io::Result<Vec<u8>>)>,
    ) -> Vec<Mail> {
        let mut batch = Vec::new();
        while batch.len() < BATCH {
            let Some((name, raw)) = source.next() else { break };
            self.report.read += 1;
            let parsed = raw.map_err(|fault| fault.to_string()).and_then(|raw| {
                Message::parse(&raw).map_err(|fault| match Message::subject_of(&raw) {
                    Some(subject) => format!("{fault} (“{subject}”)"),
                    None => fault.to_string(),
                })
            });
            match parsed.map(|message| self.sort(message, None)) {
                Ok(Some(mail)) => batch.push(mail),
                Ok(None) => self.report.unrelated += 1,
                Err(fault) => self.skip(&name, &fault),
            }
        }
        batch
    }

    fn skip(&mut self, name: &str, fault: &str) {
        self.report.unreadable += 1;
        if self.faults.len() < MOST_FAULTS_NAMED {
            self.faults.push(format!("{name}: {fault}"));
        }
    }
}

impl Filing {
    pub async fn begin(app: &App, account_id: &str) -> Result<Self> {
        Ok(Self { sorter: Some(Sorter::load(app, account_id).await?) })
    }

    /// An .eml or mbox file, of any size.
    pub async fn add_file(
        &mut self,
        call: &Call,
        name: &str,
        content: impl Read + Send + 'static,
    ) -> Result<()> {
        let name = name.to_owned();
        let messages: Box<dyn Iterator<Item = _> + Send> =
            match spawn_blocking(|| Messages::new(content)).await? {
                Ok(messages) => Box::new(messages),
                Err(fault) => Box::new(std::iter::once(Err(fault))),
            };
        let mut messages = messages.enumerate();
        let mut is_empty = true;
        let named = std::iter::from_fn(move || {
            let next =
                messages.next().map(|(at, raw)| (format!("{name}, message {}", at + 1), raw));
            let nothing = || (name.clone(), Err(io::Error::other("it is empty")));
            let was_empty = std::mem::take(&mut is_empty);
            next.or_else(|| was_empty.then(nothing))
        });
        self.add(call, named).await
    }

    /// Each message comes with its name, for the report.
    pub async fn add(
        &mut self,
        call: &Call,
        mut source: impl Iterator<Item = (String, io::Result<Vec<u8>>)> + Send + 'static,
    ) -> Result<()> {
        // A batch that has gone in would make the form of the next one look like a repeat.
        let mut call = call.clone();
        call.caller.form = None;
        while let Some(mut sorter) = self.sorter.take() {
            let batch;
            (batch, sorter, source) =
                spawn_blocking(|| (sorter.fill(&mut source), sorter, source)).await?;
            let (report, found) = (&mut self.sorter.insert(sorter).report, batch.len());
            if found > 0 {
                let mut tx = call.begin().await?;
                let kept = keep(&mut tx, call.account_id(), batch).await?;
                report.repeated += (found - kept.len()) as i64;
                report.stored += kept.len() as i64;
                report.waiting +=
                    kept.iter().filter(|it| it.state.0 == MailState::Waiting).count() as i64;
                if !kept.is_empty() {
                    let summary = format!("Filed {}", counted(report.stored, "message"));
                    call.commit(tx, Change::new(ActivityKind::Board, summary)).await?;
                }
            }
            if found < BATCH {
                break;
            }
        }
        Ok(())
    }

    pub fn report(self) -> MailReport {
        let Some(Sorter { report, faults, .. }) = self.sorter else { return MailReport::default() };
        let MailReport { read, stored, waiting, repeated, unrelated, unreadable, .. } = report;
        let summary = format!(
            "Read {}: {stored} filed, {waiting} of them to review; {repeated} filed before; \
             {unrelated} about no application, and not kept; {unreadable} unreadable.",
            counted(read, "message"),
        );
        MailReport { summary, faults: faults.join("\n"), ..report }
    }
}

/// Two applications to one employer can be rejected in the same words on one day. Only their ids
/// tell those apart, so the second is kept under a key with its id.
async fn drop_repeats(tx: &mut Tx, account_id: &str, batch: &mut Vec<Mail>) -> Result<()> {
    let with_id = |mail: &Mail| fingerprint(&(&mail.key, &mail.content.0.message.id));
    let keys = Vec::from_iter(batch.iter().flat_map(|it| [it.key.clone(), with_id(it)]));
    let text = "SELECT key, thread FROM employer_mail
        WHERE account_id = $1 AND key IN (SELECT value FROM json_each($2))";
    let rows: Vec<(String, Json<Vec<String>>)> = sql!(text, account_id, Json(keys)).all(tx).await?;
    let mut known = HashMap::<_, _>::from_iter(rows.into_iter().map(|(key, ids)| (key, ids.0)));
    batch.retain_mut(|mail| {
        let message = &mail.content.0.message;
        if let Some((id, ids)) = message.id.as_ref().zip(known.get(&mail.key))
            && mail.change() == Some(MailChange::Rejected)
            && !ids.is_empty()
            && !ids.contains(id)
        {
            mail.key = with_id(mail);
        }
        let is_new = !known.contains_key(&mail.key);
        known.entry(mail.key.clone()).or_insert_with(|| message.thread());
        is_new
    });
    Ok(())
}

/// Stores those that are new, and gives them back.
async fn keep(tx: &mut Tx, account_id: &str, mut batch: Vec<Mail>) -> Result<Vec<Mail>> {
    drop_repeats(tx, account_id, &mut batch).await?;
    let text = "SELECT count(*) FROM employer_mail WHERE account_id = $1";
    if sql!(text, account_id).one::<(i64,)>(&mut *tx).await?.0 + batch.len() as i64 > MOST_STORED {
        let message =
            format!("An account keeps {MOST_STORED} messages at most. Delete some first.");
        return Err(Error::forbidden(message));
    }
    let jobs = proposal::entries_of(&mut *tx, account_id, &batch).await?;
    for mail in &mut batch {
        let job = mail.job_id.as_ref().and_then(|id| jobs.get(id));
        // It may have left the board since the run began.
        mail.job_id.take_if(|_| job.is_none());
        // An invitation may undo one that still waits, so it waits too.
        let is_invitation = mail.change() == Some(MailChange::Interview)
            && mail.content.0.message.invitation.is_some();
        let is_idle = |NamedEntry { entry, .. }: &NamedEntry| {
            // The stage may have been typed in after this was sent.
            let is_news = mail.sent_at > entry.moved_at - DAY || entry.stage == Stage::Rejected;
            proposal::effect(mail, entry).is_none() && !(is_news && proposal::asks_for_action(mail))
        };
        if !is_invitation && job.is_some_and(is_idle) {
            mail.state = Text(MailState::Filed);
        }
    }
    stored::store(tx, account_id, &batch).await?;
    Ok(batch)
}

pub async fn record(call: &Call, input: RecordMailInput) -> Result<RecordMailOutput> {
    let (app, account_id, confirmed) = (&call.app, call.account_id(), input.confirm);
    let job_id = match &input.job_id {
        Some(name) => Some(on_board(call, name).await?),
        None => None,
    };
    let (mut sorter, is_named) = (Sorter::load(app, account_id).await?, job_id.is_some());
    let sorting = spawn_blocking(move || Ok::<_, Error>(sorter.sort(message_of(&input)?, job_id)));
    let Some(mail) = sorting.await?? else {
        let next = "It is about no application, so it was not kept. If it is, give its jobId.";
        return Ok(RecordMailOutput {
            outcome: MailOutcome::Unrelated,
            mail: None,
            next: next.to_owned(),
        });
    };
    let (mut tx, key) = (call.begin().await?, mail.key.clone());
    if is_named {
        // Handing it in again with a job puts a wrong tie right.
        let text = "DELETE FROM employer_mail WHERE account_id = $1 AND key = $2
            AND decision IS NULL AND job_id IS DISTINCT FROM $3";
        sql!(text, account_id, &key, mail.job_id.as_ref()).execute(&mut tx).await?;
    }
    let mut kept = keep(&mut tx, account_id, vec![mail]).await?;
    let outcome = if kept.is_empty() { MailOutcome::Repeated } else { MailOutcome::Stored };
    if kept.is_empty() {
        let text = "SELECT id FROM employer_mail WHERE account_id = $1 AND key = $2";
        let ids = sql!(text, account_id, key).column(&mut tx).await?;
        kept = stored::list(&mut tx, account_id, Selection::Among(&ids), 1, 0).await?;
    }
    let mut mail = proposal::describe(&mut tx, account_id, kept).await?.remove(0);
    mail.text = None;
    if outcome == MailOutcome::Stored {
        let job = mail.job.as_ref().map(|job| format!(" with {} at {}", job.title, job.company));
        let what = format!("a message{}", job.unwrap_or_default());
        confirm::require(confirmed, &format!("file {what}, changing no job"), 0)?;
        call.commit(tx, Change::new(ActivityKind::Board, format!("Filed {what}"))).await?;
    }
    let next = match (mail.state, mail.change) {
        (MailState::Waiting, _) => formatcp!(
            "Check the proposal against the message, then decide with {REVIEW_MAIL}. Keep a time or \
             an offer's terms that it gives only in words with {TRACK_JOB}."
        ),
        (MailState::Filed, None) => formatcp!(
            "The rules found no change. If you see one, accept it as `change` with {REVIEW_MAIL}."
        ),
        _ => "Nothing is left to decide.",
    };
    Ok(RecordMailOutput { outcome, mail: Some(mail), next: next.to_owned() })
}

/// The id of the job that has this id or slug.
pub(super) async fn on_board(call: &Call, name: &str) -> Result<String> {
    let (db, which) = (&call.app.db, JobRef { job_id: Some(name.to_owned()), slug: None });
    let id = catalog::find(db, call.account_id(), &which).await?.id;
    let stage = crate::tracker::entries::stage_of(db, call.account_id(), &id).await?;
    stage
        .map(|_| id)
        .ok_or_else(|| Error::not_found("This job is not on the board.").with_field("jobId"))
}

fn message_of(input: &RecordMailInput) -> Result<Message> {
    let RecordMailInput { raw, from, subject, text, date, calendar, .. } = input;
    let (message, field) = match (raw, from) {
        (Some(raw), None) => (Message::parse(raw.trim_start().as_bytes()), "raw"),
        (None, Some(from)) if subject.is_some() || text.is_some() || calendar.is_some() => {
            let [subject, text] = [subject, text].map(|it| it.as_deref().unwrap_or_default());
            let (date, calendar) = (date.as_deref(), calendar.as_deref());
            (Message::from_parts(&Parts { from, subject, text, date, calendar }), "from")
        }
        _ => return Err(Error::invalid("Give either `raw`, or `from` with `subject` and `text`.")),
    };
    message.map_err(|fault| {
        let field = match fault {
            Unreadable::Date => "date",
            Unreadable::Calendar => "calendar",
            _ => field,
        };
        Error::invalid(format!("This message cannot be read: {fault}.")).with_field(field)
    })
}
