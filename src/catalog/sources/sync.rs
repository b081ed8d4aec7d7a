//! Keeps the catalog in step with a followed board. Every read holds the board's lease, and what it
//! finds is dated by its start, so that a read which outlives its lease undoes no later one.

use std::collections::HashMap;

use jobwire_postings::formats::Board;
use jobwire_postings::posting::Posting;
use jobwire_protocol::SourceOutcome;
use jobwire_text::clip;

use super::address::board_in;
use super::follow::{self, Source};
use super::read::{BoardRead, Plan, Validators, read_board};
use super::sieve::Sieve;
use super::{closing, directory, rounds};
use crate::catalog;
use crate::catalog::save::BATCH;
use crate::catalog::{JobIds, retention};
use crate::clock::{DAY, MINUTE, Millis};
use crate::context::App;
use crate::error::{Error, Result};
use crate::store::{Bind, Json, Query, sql};
use crate::worker::{Handler, Next};

pub(super) const WORK: &str = "sync_source";

/// Each holds its whole board in memory until its turn to save.
const BOARDS_AT_ONCE: usize = 8;
const TIME_ALLOWED: Millis = 30 * MINUTE;
const MOST_TEXTS: usize = 1_000;
/// After this long a text is fetched again, even from a board that reports no change.
const TEXT_LIFETIME: Millis = 7 * DAY;
const SECOND_LOOK: Millis = 30 * MINUTE;
const FIRST_RETRY: Millis = 15 * MINUTE;
const FOR_THE_DEAD: Millis = 30 * DAY;
const LONGEST_REASON: usize = 300;

pub fn handler(app: &App) -> Handler {
    let app = app.clone();
    let run = move |id: String| {
        let app = app.clone();
        // A command may have read it since this run was booked.
        async move { sync_if_due_by(&app, &id, app.now()).await }
    };
    Handler::new(WORK, run).at_once(BOARDS_AT_ONCE)
}

/// Reads the board once any read in progress has ended, and gives the source as it then stands.
pub async fn sync(app: &App, source: &Source) -> Result<Source> {
    let run = || sync_if_due_by(app, &source.id, Millis::MAX);
    app.worker.run_now(WORK, &source.id, run).await?;
    let source = follow::by_id(&app.db, &source.id).await?;
    source.ok_or_else(|| Error::not_found("The source was removed while it was being read."))
}

async fn sync_if_due_by(app: &App, id: &str, moment: Millis) -> Result<Next> {
    Ok(match follow::by_id(&app.db, id).await? {
        None => Next::Done,
        Some(source) if source.due_at > moment => Next::AgainAt(source.due_at),
        Some(source) => Next::AgainAt(read_and_apply(app, &source).await?),
    })
}

/// Reads the board, saves and closes what that shows, and gives the time of the next read.
async fn read_and_apply(app: &App, source: &Source) -> Result<Millis> {
    // After the last read, even if that was on a replica whose clock is ahead.
    let started_at = app.now().max(source.synced_at.map_or(0, |last| last + 1));
    let sieve = Sieve::load(app, source).await?;
    let mut read = read_changes(app, source, &sieve).await?;
    if !read.unchanged && follow::by_id(&app.db, &source.id).await?.is_none() {
        return Ok(started_at);
    }
    let kept_by = sieve.stamp();
    sieve.sift(app, source, &mut read).await?;
    let has_changed = save(app, source, &mut read, started_at).await?;
    let gone_since = read.is_gone.then(|| source.gone_since.unwrap_or(started_at));
    let closing = closing::close_missing(app, source, &read, started_at, gone_since).await?;

    if read.is_gone
        && let Some(elsewhere) = moved_to(app, source, &read.board).await?
    {
        read.reason =
            Some(format!("it is gone, and the directory has a board of its name at {elsewhere}"));
    }
    let is_complete = matches!(read.outcome, SourceOutcome::Ok | SourceOutcome::Empty);
    let changed_at =
        source.changed_at.filter(|_| !has_changed && !closing.closed_any).unwrap_or(started_at);
    let usual = rounds::wait(app, &source.id, started_at - changed_at).await?;
    // Himalayas asks to be read once a day.
    let usual = if read.board == Board::Himalayas { usual.max(DAY) } else { usual };
    let backoff = FIRST_RETRY << source.failures.min(10);
    let wait = match read.outcome {
        SourceOutcome::Empty if closing.looked_empty => {
            let doubt = "it suddenly lists nothing; its postings close if the next read agrees";
            read.reason = Some(doubt.to_owned());
            SECOND_LOOK
        }
        SourceOutcome::Ok | SourceOutcome::Empty => usual,
        SourceOutcome::Partial => backoff.min(usual),
        _ if gone_since.is_some_and(|since| started_at - since >= closing::GONE_FOR_GOOD) => {
            FOR_THE_DEAD
        }
        SourceOutcome::Blocked | SourceOutcome::Failed => backoff.min(DAY),
    };
    let due_at = (app.now() + wait).max(read.retry_at.unwrap_or(0));
    // "Unchanged" must mean that there is nothing left to do.
    let validators = (is_complete && closing.is_settled).then_some(read.validators);
    // A read that was asked for meanwhile stays due.
    sql!(
        "UPDATE source SET board = $2, synced_at = $3, outcome = $4, reason = $5, failures = $6,
             looked_empty = $7, validators = $8, gone_since = $9, changed_at = $13, kept_by = $14,
             first_read_at = coalesce(first_read_at, $3),
             due_at = CASE WHEN due_at = $10 THEN $11 ELSE due_at END
         WHERE id = $1 AND coalesce(synced_at, 0) < $12",
        &source.id,
        read.board.address(),
        app.now().max(started_at),
        read.outcome,
        read.reason.map(|reason| clip(&reason, LONGEST_REASON).replace(char::is_control, " ")),
        if is_complete { 0 } else { source.failures + 1 },
        closing.looked_empty,
        Json(validators.unwrap_or_default()),
        gone_since,
        source.due_at,
        due_at,
        started_at,
        changed_at,
        kept_by,
    )
    .execute(&app.db)
    .await?;
    Ok(due_at)
}

/// That board may be a namesake's, so the operator decides whether to follow it.
async fn moved_to(app: &App, source: &Source, board: &Board) -> Result<Option<String>> {
    let name = source.company.as_deref().or(board.slug()).unwrap_or_default();
    let mut addresses =
        directory::named(&app.db, name).await?.into_iter().map(|entry| entry.address);
    Ok(addresses.find(|address| *address != board.address()))
}

#[derive(sqlx::FromRow)]
struct Held {
    external_id: String,
    title: String,
    read_at: Millis,
    closed_at: Option<Millis>,
}

impl Held {
    fn may_have_changed(&self, listed: &Posting, now: Millis) -> bool {
        // Some lists always word a title differently, and must not cost a request at every read.
        let lifetime = if listed.title == self.title { TEXT_LIFETIME } else { DAY };
        self.closed_at.is_some() || now - self.read_at > lifetime
    }
}

/// Reads the board, but not what the catalog already holds and has read lately.
async fn read_changes(app: &App, source: &Source, sieve: &Sieve) -> Result<BoardRead> {
    let held: Vec<Held> = sql!(
        "SELECT source_job.external_id, title, read_at, closed_at FROM source_job
         JOIN job ON job.id = job_id WHERE source_id = $1",
        &source.id,
    )
    .all(&app.db)
    .await?;
    let now = app.now();
    let any_stale = held.iter().any(|job| now - job.read_at > TEXT_LIFETIME);
    let held: HashMap<&String, &Held> = held.iter().map(|job| (&job.external_id, job)).collect();
    let is_choice_new = sieve.stamp() != source.kept_by;
    let token = source.token(app);
    let board = board_in(&source.address)?;
    // A page can come to embed another board, to which the old one's validators mean nothing.
    let is_direct = board.slug().is_some();
    let plan = Plan {
        company: source.company.as_deref(),
        token: token.as_deref().filter(|_| is_direct),
        validators: match is_direct && !any_stale && !is_choice_new {
            true => source.validators.0.clone(),
            false => Validators::default(),
        },
        wants_text: &|listed: &Posting| match held.get(&listed.external_id) {
            Some(job) => job.may_have_changed(listed, now),
            None => sieve.may_want(listed),
        },
        most_texts: MOST_TEXTS,
        most_pages: usize::MAX,
        time_allowed: TIME_ALLOWED,
    };
    read_board(app, &board, &plan).await
}

/// Saves the postings that were read, and notes every one that the board still lists. True if any
/// was new or changed.
async fn save(app: &App, source: &Source, read: &mut BoardRead, at: Millis) -> Result<bool> {
    let mut has_changed = false;
    let owner = source.account_id.as_deref();
    let job_ids = JobIds::load(&app.db, owner).await?;
    let id_of = |posting: &Posting| job_ids.of(posting);
    let mut postings = std::mem::take(&mut read.postings).into_iter().peekable();
    while postings.peek().is_some() {
        let batch: Vec<Posting> = postings.by_ref().take(BATCH).collect();
        let mut insert = Query::default();
        let rows = insert.rows(batch.iter().map(|posting| {
            let ids = [source.id.clone(), id_of(posting), posting.external_id.clone()];
            let [source_id, job_id, external_id] = ids.map(Bind::into_param);
            [source_id, job_id, external_id, at.into_param(), at.into_param()]
        }));
        let ids: Vec<String> = batch.iter().map(id_of).collect();
        let saved = catalog::save(app, owner, batch, at).await?;
        has_changed |= saved.added + saved.updated > 0;
        let text = format!(
            "INSERT INTO source_job (source_id, job_id, external_id, seen_at, read_at) VALUES {rows}
             ON CONFLICT (source_id, job_id)
             DO UPDATE SET seen_at = excluded.seen_at, read_at = excluded.read_at
             WHERE source_job.seen_at <= excluded.seen_at"
        );
        if let Err(error) = insert.with_text(text).execute(&app.db).await {
            if follow::by_id(&app.db, &source.id).await?.is_some() {
                return Err(error);
            }
            // The source was removed during this read.
            return retention::drop_from_source(app, &source.id, &ids).await.map(|()| false);
        }
    }
    let listed = Vec::from_iter(read.listed.iter().map(id_of));
    closing::mark_seen(app, source, (!read.unchanged).then_some(&listed), at).await?;
    Ok(has_changed)
}
