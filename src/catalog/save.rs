//! Stores postings.

use std::collections::{BTreeMap, HashMap};
use std::ops::AddAssign;

use super::JobIds;
use super::entry::Entry;
use super::posting::Posting;
use super::revision::Revision;
use crate::clock::{Millis, SECOND};
use crate::context::App;
use crate::crypto::fingerprint;
use crate::error::Result;
use crate::store::{Db, Json, sql};
use crate::worker;

/// Postings a transaction. Short ones let seekers' writes in between.
pub const BATCH: usize = 48;

/// The kind of background work that is asked for when postings arrive or change.
pub const CHANGED: &str = "catalog_changed";
/// Lets the batches of one sync gather.
const SETTLING: Millis = 2 * SECOND;

#[derive(Debug, Default)]
pub struct Saved {
    pub added: u64,
    pub updated: u64,
    pub unchanged: u64,
}

impl AddAssign for Saved {
    fn add_assign(&mut self, other: Self) {
        self.added += other.added;
        self.updated += other.updated;
        self.unchanged += other.unchanged;
    }
}

#[derive(sqlx::FromRow)]
struct Known {
    id: String,
    posting_hash: String,
    closed_at: Option<Millis>,
}

/// Adds or updates postings of `owner`, or of the shared catalog. `listed_at` is when their source
/// listed them: now for a live read, earlier for a saved file.
pub async fn save(
    app: &App,
    owner: Option<&str>,
    postings: Vec<Posting>,
    listed_at: Millis,
) -> Result<Saved> {
    let mut saved = Saved::default();
    let mut postings = postings.into_iter().peekable();
    while postings.peek().is_some() {
        saved += save_batch(app, owner, postings.by_ref().take(BATCH).collect(), listed_at).await?;
    }
    Ok(saved)
}

async fn save_batch(
    app: &App,
    owner: Option<&str>,
    postings: Vec<Posting>,
    listed_at: Millis,
) -> Result<Saved> {
    let _turn = app.catalog_turn.lock().await;
    let given = postings.len() as u64;
    let job_ids = JobIds::load(&app.db, owner).await?;
    let identify = |posting: Posting| (job_ids.of(&posting), posting);
    let postings: BTreeMap<String, Posting> = postings.into_iter().map(identify).collect();
    let ids: Vec<String> = postings.keys().cloned().collect();
    let text = "SELECT id, posting_hash, closed_at FROM job
        WHERE id IN (SELECT value FROM json_each($1))";
    let known: Vec<Known> = sql!(text, Json(&ids)).all(&app.db).await?;
    let known: HashMap<&str, &Known> = known.iter().map(|job| (job.id.as_str(), job)).collect();

    let mut saved = Saved::default();
    let mut changed = Vec::new();
    for (id, mut posting) in postings {
        match known.get(id.as_str()) {
            None => saved.added += 1,
            Some(job) if differs(&app.db, job, &mut posting, listed_at).await? => {
                saved.updated += 1
            }
            Some(_) => continue,
        }
        changed.push((id, posting));
    }
    saved.unchanged = given - saved.added - saved.updated;
    let derive = move || changed.into_iter().map(|(id, posting)| Entry::new(id, posting)).collect();
    let entries: Vec<Entry> = tokio::task::spawn_blocking(derive).await?;

    let mut revision = Revision::begin(app).await?;
    revision.see(&ids, listed_at).await?;
    if !entries.is_empty() {
        worker::schedule(&mut revision.tx, CHANGED, "", app.now() + SETTLING).await?;
    }
    revision.put(owner, entries).await?;
    revision.commit().await?;
    Ok(saved)
}

/// Whether a posting changes its stored job. A list that gives no text or form keeps the stored one.
async fn differs(db: &Db, job: &Known, posting: &mut Posting, listed_at: Millis) -> Result<bool> {
    if fingerprint(posting) != job.posting_hash {
        let query = sql!("SELECT posting FROM job_posting WHERE job_id = $1", &job.id);
        if let Some((Json(stored),)) = query.optional::<(Json<Posting>,)>(db).await? {
            if posting.description.is_empty() && !stored.description.is_empty() {
                *posting = Posting { closed: posting.closed, ..stored };
            } else if posting.questions.is_empty() {
                posting.questions = stored.questions;
            }
        }
    }
    // A file saved before the job closed does not reopen it.
    let reopens = !posting.closed && job.closed_at.is_some_and(|closed_at| closed_at <= listed_at);
    Ok(reopens || fingerprint(posting) != job.posting_hash)
}
