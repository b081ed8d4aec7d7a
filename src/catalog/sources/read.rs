//! One read of one board. It stores no posting, so sync and collection can each do their own.

use jobwire_postings::formats::{Board, Context, Fault, Format, Reading, merge_repeats};
use jobwire_postings::posting::Posting;
use jobwire_protocol::SourceOutcome;
use reqwest::StatusCode;
use reqwest::header::{ETAG, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::adapters;
use super::fetcher::{Fetcher, Stop, ensure_success, for_data, off_thread, parse_json};
use crate::clock::Millis;
use crate::context::App;
use crate::error::Result;
use crate::outbound::{Reply, Request};

/// How to read a board.
pub struct Plan<'a> {
    /// The employer's name, which replaces the board's own.
    pub company: Option<&'a str>,
    /// Recruitee's careers-site token.
    pub token: Option<&'a str>,
    /// From an earlier read, which the caller still holds in full.
    pub validators: Validators,
    /// Some systems list postings without their text, which costs a request each. It is fetched
    /// for those that this accepts, up to `most_texts`.
    pub wants_text: &'a (dyn Fn(&Posting) -> bool + Sync),
    pub most_texts: usize,
    /// Of its list.
    pub most_pages: usize,
    pub time_allowed: Millis,
}

/// What lets a board answer that nothing has changed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Validators {
    etag: Option<String>,
    last_modified: Option<String>,
    /// Of the reply, for a board that sends it whole all the same.
    digest: Option<String>,
}

pub struct BoardRead {
    /// The board that was read: a careers page can lead to the one that it embeds.
    pub board: Board,
    pub outcome: SourceOutcome,
    /// What went wrong, or what is in doubt.
    pub reason: Option<String>,
    pub postings: Vec<Posting>,
    /// Also on the board, but known from its list alone: their text was not wanted or not read.
    pub listed: Vec<Posting>,
    /// Whatever else was missed, the board has no posting beyond `postings` and `listed`.
    pub is_list_whole: bool,
    /// Its host answers that there is no such board.
    pub is_gone: bool,
    /// The board is as it was when it gave the plan's validators, so it sent no postings.
    pub unchanged: bool,
    /// It is empty because it says that its posting has closed, which no outage would.
    pub withdrawn: bool,
    pub validators: Validators,
    /// The end of the pause that the host asked for.
    pub retry_at: Option<Millis>,
}

/// Reads `board` now. Whatever the board does is an outcome; an error is the database's.
pub async fn read_board(app: &App, board: &Board, plan: &Plan<'_>) -> Result<BoardRead> {
    let read = BoardRead {
        board: board.clone(),
        outcome: SourceOutcome::Ok,
        reason: None,
        postings: Vec::new(),
        listed: Vec::new(),
        is_list_whole: false,
        is_gone: false,
        unchanged: false,
        withdrawn: false,
        validators: Validators::default(),
        retry_at: None,
    };
    let mut run = Run { fetcher: Fetcher::new(app, plan.time_allowed), plan, read, gap: None };
    let end = Box::pin(adapters::read(&mut run)).await;
    run.finish(end).await
}

/// A read in progress, to which an adapter adds what it finds.
pub(super) struct Run<'a> {
    pub fetcher: Fetcher<'a>,
    pub plan: &'a Plan<'a>,
    pub read: BoardRead,
    /// The first sign that something on the board was missed.
    gap: Option<String>,
}

impl Run<'_> {
    pub fn context(&self) -> Context {
        Context::new(Some(self.read.board.clone()), self.plan.company)
    }

    pub fn missed(&mut self, reason: impl ToString) {
        self.gap.get_or_insert_with(|| reason.to_string());
    }

    /// The list has been read to its end, so what is missed from here on is only a text.
    pub fn end_list(&mut self) {
        self.read.is_list_whole = self.gap.is_none();
    }

    /// Fetches a document that holds the whole board, unless it is unchanged.
    pub async fn if_changed(&mut self, request: Request) -> Result<Reply, Stop> {
        let Validators { etag, last_modified, digest } = &self.plan.validators;
        let mut request = for_data(request);
        for (name, value) in [(IF_NONE_MATCH, etag), (IF_MODIFIED_SINCE, last_modified)] {
            if let Some(value) = value {
                request = request.header(name, value);
            }
        }
        let reply = self.fetcher.send(request).await?;
        if reply.status == StatusCode::NOT_MODIFIED && (etag.is_some() || last_modified.is_some()) {
            return Err(Stop::Unchanged);
        }
        ensure_success(&reply)?;
        let (earlier, digest) = (digest, Some(hex::encode(Sha256::digest(&reply.body))));
        if *earlier == digest {
            return Err(Stop::Unchanged);
        }
        let [etag, last_modified] = [ETAG, LAST_MODIFIED].map(|h| reply.header(h).map(Into::into));
        self.read.validators = Validators { etag, last_modified, digest };
        Ok(reply)
    }

    pub async fn json_if_changed(&mut self, request: Request) -> Result<Value, Stop> {
        parse_json(self.if_changed(request).await?).await
    }

    /// Adds the postings of `list`, which must be an array.
    pub async fn add_list(
        &mut self,
        format: &'static Format,
        list: Value,
        mut context: Context,
    ) -> Result<(), Stop> {
        let records = into_records(list)?;
        let read_all = move || {
            let readings = records.iter().map(|one| format.read(one, &mut context));
            let mut has_fault = false;
            // One fault tells as much as a million.
            let is_telling = |reading: &Reading| match reading {
                Ok(_) => true,
                Err(Fault::Unlisted) => false,
                Err(_) => !std::mem::replace(&mut has_fault, true),
            };
            readings.filter(is_telling).collect()
        };
        let readings: Vec<Reading> = off_thread(read_all).await?;
        self.add(readings);
        Ok(())
    }

    pub fn add(&mut self, readings: impl IntoIterator<Item = Reading>) {
        for reading in readings {
            let posting = self.accept(reading);
            self.read.postings.extend(posting);
        }
    }

    /// A record that cannot be read may be any of the board's postings, so it leaves a gap.
    pub fn accept(&mut self, reading: Reading) -> Option<Posting> {
        match reading {
            Ok(posting) => return Some(posting),
            Err(Fault::Unlisted) => {}
            Err(fault) => self.missed(format!("a posting could not be read: {fault}")),
        }
        None
    }

    async fn finish(self, end: Result<(), Stop>) -> Result<BoardRead> {
        let Self { mut read, gap, plan, .. } = self;
        if !read.postings.is_empty() {
            let postings = std::mem::take(&mut read.postings);
            read.postings = tokio::task::spawn_blocking(|| merge_repeats(postings)).await?;
        }
        let found_any = !read.postings.is_empty() || !read.listed.is_empty();
        if let Err(Stop::Paused { until, .. }) = end {
            read.retry_at = Some(until);
        }
        // Of two failures, the first tells the cause.
        let stop = match (end.err(), gap) {
            (None | Some(Stop::Failed(_)), Some(gap)) => Some(Stop::Failed(gap)),
            (stop, _) => stop,
        };
        match stop {
            None if found_any => {}
            None => read.outcome = SourceOutcome::Empty,
            Some(Stop::Unchanged) => {
                (read.unchanged, read.validators) = (true, plan.validators.clone());
            }
            Some(Stop::Internal(error)) => return Err(error),
            Some(stop) => {
                read.outcome = match stop {
                    _ if found_any => SourceOutcome::Partial,
                    Stop::Paused { .. } | Stop::Disallowed(_) | Stop::Forbidden(_) => {
                        SourceOutcome::Blocked
                    }
                    _ => SourceOutcome::Failed,
                };
                read.is_gone = !found_any && matches!(stop, Stop::NoBoard(_));
                read.reason = Some(stop.to_string());
            }
        }
        Ok(read)
    }
}

/// A reply without its list must not pass for an empty board.
pub(super) fn into_records(list: Value) -> Result<Vec<Value>, Stop> {
    match list {
        Value::Array(records) => Ok(records),
        _ => Err(Stop::failed("its reply has no list of postings")),
    }
}

/// Takes what a JSON pointer names out of a reply of any shape.
pub(super) fn take(reply: &mut Value, pointer: &str) -> Value {
    reply.pointer_mut(pointer).map(Value::take).unwrap_or_default()
}
