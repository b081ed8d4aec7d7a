//! Stores postings. Each comes with the time at which its source listed it, and an older reading
//! never beats a newer one.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::ops::AddAssign;
use std::pin::pin;
use std::sync::Arc;

use futures_util::{Stream, StreamExt, stream};
use jobwire_postings::posting::Posting;
use jobwire_text::fingerprint;
use rayon::prelude::*;
use tokio::sync::Mutex;
use tokio::time::{Duration, Instant, sleep_until};

use super::Packed;
use super::entry::Entry;
use super::revision::Revision;
use super::{JobIds, list_ids};
use crate::clock::{Millis, SECOND};
use crate::context::App;
use crate::error::Result;
use crate::store::{Json, sql};
use crate::worker;

/// Postings a transaction. Short ones let seekers' writes in between.
pub const BATCH: usize = 48;
/// Between two, long enough for a writer in another process to see that the database is free.
const PAUSE: Duration = Duration::from_millis(4);

/// The kind of background work that is asked for when postings arrive or change.
pub const CHANGED: &str = "catalog_changed";
/// Lets the batches of one sync gather.
const SETTLING: Millis = 2 * SECOND;

const VERSION: &str =
    "SELECT id, posting_hash, last_seen_at, closed_at, (duplicate_of = id) IS TRUE AS is_unlisted";
const CHOSEN: &str = "WHERE id IN (SELECT value FROM json_each($1)) ORDER BY id";

#[derive(Debug, Default)]
pub struct Saved {
    pub added: u64,
    pub updated: u64,
    pub unchanged: u64,
    /// Those that differ from a later reading, which was kept.
    pub outdated: u64,
}

impl AddAssign for Saved {
    fn add_assign(&mut self, other: Self) {
        self.added += other.added;
        self.updated += other.updated;
        self.unchanged += other.unchanged;
        self.outdated += other.outdated;
    }
}

impl fmt::Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { added, updated, unchanged, outdated } = self;
        write!(f, "{added} added, {updated} updated, {unchanged} unchanged")?;
        match outdated {
            0 => Ok(()),
            _ => write!(f, ", {outdated} skipped as older than the catalog's"),
        }
    }
}

/// A stored job, as far as it decides what a posting does to it.
#[derive(Clone, PartialEq, sqlx::FromRow)]
struct Version {
    id: String,
    posting_hash: String,
    last_seen_at: Millis,
    closed_at: Option<Millis>,
    is_unlisted: bool,
}

#[derive(sqlx::FromRow)]
struct Stored {
    #[sqlx(flatten)]
    version: Version,
    posting: Packed,
}

/// A posting, with each job id and external id that it could be stored under.
struct Arrival {
    posting: Posting,
    names: Vec<(String, String)>,
}

#[derive(Default)]
struct Plan {
    saved: Saved,
    seen: Vec<String>,
    entries: Vec<Entry>,
}

/// Adds or updates postings of `owner`, or of the shared catalog. `listed_at` is when their source
/// listed them: the start of a live read, or when a file was saved.
pub async fn save(
    app: &App,
    owner: Option<&str>,
    postings: Vec<Posting>,
    listed_at: Millis,
) -> Result<Saved> {
    let mut postings = postings.into_iter().peekable();
    let batches = std::iter::from_fn(move || {
        postings.peek().is_some().then(|| postings.by_ref().take(BATCH).collect())
    });
    save_batches(app, owner, stream::iter(batches), listed_at, drop).await
}

/// In their order. Each is read while the one before is written; `on_saved` is told its size.
pub async fn save_batches(
    app: &App,
    owner: Option<&str>,
    batches: impl Stream<Item = Vec<Posting>>,
    listed_at: Millis,
    mut on_saved: impl FnMut(usize),
) -> Result<Saved> {
    let job_ids = JobIds::load(&app.db, owner).await?;
    let arrival = |posting: Posting| {
        let names = list_ids::candidates(&posting).into_iter();
        let names = names.map(|name| (job_ids.named(&posting.origin, &name), name)).collect();
        Arrival { posting, names }
    };
    let start = |batch: Vec<Posting>| {
        let arrivals = batch.into_iter().map(arrival).collect();
        tokio::spawn(Batch::prepare(app.clone(), arrivals, listed_at))
    };
    let mut prepared = pin!(batches.map(start).buffered(3));
    let mut saved = Saved::default();
    let mut free_at = Instant::now();
    while let Some(batch) = prepared.next().await {
        let batch = batch??;
        sleep_until(free_at).await;
        let size = batch.arrivals.len();
        saved += batch.write(app, owner).await?;
        free_at = Instant::now() + PAUSE;
        on_saved(size);
    }
    Ok(saved)
}

/// Postings that were read before the catalog is locked.
struct Batch {
    arrivals: Arc<[Arrival]>,
    listed_at: Millis,
    planned_on: Vec<Version>,
    plan: Plan,
}

/// One batch takes every core, so a second would only hold up seekers' calls.
#[derive(Default)]
struct ReadingTurn(Mutex<()>);

impl Batch {
    async fn prepare(app: App, arrivals: Arc<[Arrival]>, listed_at: Millis) -> Result<Self> {
        let text = format!("{VERSION}, posting FROM job JOIN job_posting ON job_id = id {CHOSEN}");
        let stored: Vec<Stored> = sql!(text, Json(ids(&arrivals))).all(&app.db).await?;
        let planned_on = stored.iter().map(|job| job.version.clone()).collect();
        let turn = app.cache::<ReadingTurn>();
        let _turn = turn.0.lock().await;
        let prepare = move || {
            let plan = plan(&arrivals, &stored, listed_at);
            Self { arrivals, listed_at, planned_on, plan }
        };
        Ok(tokio::task::spawn_blocking(prepare).await?)
    }

    /// Reads them again if another write to their jobs got in between.
    async fn write(mut self, app: &App, owner: Option<&str>) -> Result<Saved> {
        let _turn = app.catalog_turn.lock().await;
        loop {
            let Self { arrivals, listed_at, planned_on, plan: Plan { saved, seen, entries } } =
                self;
            let mut revision = Revision::begin(app).await?;
            let current = sql!(format!("{VERSION} FROM job {CHOSEN}"), Json(ids(&arrivals)));
            if current.all::<Version>(&mut revision.tx).await? != planned_on {
                drop(revision);
                self = Self::prepare(app.clone(), arrivals, listed_at).await?;
                continue;
            }
            revision.see(&seen, listed_at).await?;
            if !entries.is_empty() {
                worker::schedule(&mut revision.tx, CHANGED, "", app.now() + SETTLING).await?;
            }
            revision.put(owner, entries, listed_at).await?;
            revision.commit().await?;
            return Ok(saved);
        }
    }
}

fn ids(arrivals: &[Arrival]) -> Vec<&String> {
    arrivals.iter().flat_map(|arrival| &arrival.names).map(|(id, _)| id).collect()
}

fn plan(arrivals: &[Arrival], stored: &[Stored], listed_at: Millis) -> Plan {
    let stored: HashMap<&str, &Stored> = stored.iter().map(|job| (&*job.version.id, job)).collect();
    let mut plan = Plan::default();
    let mut named: BTreeMap<&str, Posting> = BTreeMap::new();
    for arrival in arrivals {
        let (id, external_id) = arrival.name(|id| match named.get(id) {
            Some(posting) => Some((posting, true)),
            None => {
                stored.get(id).map(|job| (&job.posting.0, job.version.last_seen_at == listed_at))
            }
        });
        let posting = Posting { external_id: external_id.clone(), ..arrival.posting.clone() };
        plan.saved.unchanged += u64::from(named.insert(id, posting).is_some());
    }
    let mut changes = Vec::new();
    for (id, posting) in named {
        plan.seen.push(id.to_owned());
        let changed = match stored.get(id) {
            Some(job) => job.revised(posting, listed_at, &mut plan.saved),
            None => {
                plan.saved.added += 1;
                Some(posting)
            }
        };
        changes.extend(changed.map(|posting| (id.to_owned(), posting)));
    }
    plan.entries = changes.into_par_iter().map(|(id, posting)| Entry::new(id, posting)).collect();
    plan
}

impl Arrival {
    /// The name under which this very job is held, else one that it is an edit of, else the first
    /// that is free. `holder` gives the posting with an id, and whether it is from the same file.
    fn name<'a>(&self, holder: impl Fn(&str) -> Option<(&'a Posting, bool)>) -> &(String, String) {
        let held_as = |may_be_edit: bool| {
            self.names.iter().rfind(|(id, _)| {
                holder(id).is_some_and(|(held, is_same_file)| {
                    list_ids::is_same_job(held, &self.posting, may_be_edit && !is_same_file)
                })
            })
        };
        let free = || self.names.iter().find(|(id, _)| holder(id).is_none());
        let fullest = &self.names[self.names.len() - 1];
        held_as(false).or_else(|| held_as(true)).or_else(free).unwrap_or(fullest)
    }
}

impl Stored {
    /// What to store in this job's place, if `posting` changes it. Counts the outcome.
    fn revised(&self, posting: Posting, listed_at: Millis, saved: &mut Saved) -> Option<Posting> {
        let (Version { posting_hash, last_seen_at, closed_at, is_unlisted, .. }, Packed(stored)) =
            (&self.version, &self.posting);
        let is_older = listed_at < *last_seen_at || closed_at.is_some_and(|at| listed_at < at);
        let would_reopen = (closed_at.is_some() || *is_unlisted) && !posting.closed;
        let posting = completed(posting, stored);
        if !would_reopen && fingerprint(&posting) == *posting_hash {
            saved.unchanged += 1;
            return None;
        }
        // An older reading can only give the text that the newer lacked.
        if is_older && (posting.description.is_empty() || !stored.description.is_empty()) {
            saved.outdated += 1;
            return None;
        }
        saved.updated += 1;
        Some(if is_older { Posting { closed: closed_at.is_some(), ..posting } } else { posting })
    }
}

/// A list that gives no text or form keeps the stored one.
fn completed(posting: Posting, stored: &Posting) -> Posting {
    if posting.description.is_empty() && !stored.description.is_empty() {
        Posting { closed: posting.closed, ..stored.clone() }
    } else if posting.questions.is_empty() {
        Posting { questions: stored.questions.clone(), ..posting }
    } else {
        posting
    }
}
