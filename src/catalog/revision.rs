//! One transaction on the catalog. It ends with duplicates regrouped and the search index in step,
//! so that the index holds exactly the open jobs that repeat no other.

use std::collections::{HashMap, HashSet};

use jobwire_protocol::{Reading, Salary};

use super::entry::{Entry, RULES_VERSION, slug};
use super::index::{self, Addition, Document};
use super::packed::{Packed, in_filling_order};
use super::{duplicates, sponsors};
use crate::clock::{MINUTE, Millis};
use crate::context::App;
use crate::error::Result;
use crate::store::{Bind, Json, Query, Tx, sql};

/// The columns that follow from the posting alone.
const DERIVED: [&str; 20] = [
    "sort_key",
    "company_slug",
    "company_name",
    "title",
    "location",
    "url",
    "apply_url",
    "posted_at",
    "reading",
    "sponsor_status",
    "top_yearly_pay",
    "rules_version",
    "posting_hash",
    "stamp",
    "link_key",
    "role_key",
    "body_key",
    "sketch",
    "pay_in_euros",
    "revision",
];

pub struct Revision {
    pub(super) tx: Tx,
    now: Millis,
    /// The jobs that were stored or withdrawn, which must be grouped again.
    changed: HashSet<String>,
    /// The jobs that those were copies of.
    firsts: HashSet<String>,
    /// The jobs that are out of the index for now, and what to put back.
    documents: HashMap<String, Document>,
}

/// Newest first is the highest key first.
pub fn sort_key(posted_at: Millis, number: i64) -> i64 {
    ((posted_at.max(0) / MINUTE) << 32) | number
}

impl Revision {
    /// Writers take turns, across replicas too.
    pub async fn begin(app: &App) -> Result<Self> {
        Self::within(app.db.begin().await?, app.now()).await
    }

    pub async fn within(mut tx: Tx, now: Millis) -> Result<Self> {
        sql!("UPDATE job_counter SET last = last").execute(&mut tx).await?;
        let (changed, firsts, documents) = Default::default();
        Ok(Self { tx, now, changed, firsts, documents })
    }

    pub async fn see(&mut self, ids: &[String], listed_at: Millis) -> Result<()> {
        let text = "UPDATE job SET last_seen_at = $2
            WHERE id IN (SELECT value FROM json_each($1)) AND last_seen_at < $2";
        sql!(text, Json(ids), listed_at).execute(&mut self.tx).await?;
        Ok(())
    }

    /// Stores postings as their source gave them at `listed_at`. That reopens those that it has not
    /// closed, unless they closed later.
    pub async fn put(
        &mut self,
        owner: Option<&str>,
        entries: Vec<Entry>,
        listed_at: Millis,
    ) -> Result<()> {
        let reopens = "excluded.closed_at IS NULL AND job.closed_at <= excluded.last_seen_at";
        let reopen = format!(
            "duplicate_of = NULL, closed_at = CASE WHEN {reopens} THEN NULL
                 ELSE coalesce(job.closed_at, excluded.closed_at) END,
             reopenings = job.reopenings + CASE WHEN {reopens} THEN 1 ELSE 0 END"
        );
        self.upsert(owner, entries, listed_at, &reopen).await
    }

    /// Replaces what was derived from jobs that are stored, and nothing else.
    pub async fn rederive(&mut self, entries: Vec<Entry>) -> Result<()> {
        let stay_unlisted = "duplicate_of = CASE WHEN job.duplicate_of = job.id THEN job.id END";
        self.upsert(None, entries, self.now, stay_unlisted).await
    }

    pub async fn close(&mut self, ids: &[String]) -> Result<()> {
        self.withdraw(ids).await?;
        let text = "UPDATE job SET closed_at = coalesce(closed_at, $2), duplicate_of = NULL
            WHERE id IN (SELECT value FROM json_each($1))";
        sql!(text, Json(ids), self.now).execute(&mut self.tx).await?;
        Ok(())
    }

    /// Takes open jobs out of search until a source lists them again. They are not known to have
    /// closed, so each stays as a copy of itself.
    pub async fn unlist(&mut self, ids: &[String]) -> Result<()> {
        self.withdraw(ids).await?;
        let text = "UPDATE job SET duplicate_of = id
            WHERE id IN (SELECT value FROM json_each($1)) AND closed_at IS NULL";
        sql!(text, Json(ids)).execute(&mut self.tx).await.map(drop)
    }

    pub async fn delete(&mut self, ids: &[String]) -> Result<()> {
        self.withdraw(ids).await?;
        let text = "DELETE FROM job WHERE id IN (SELECT value FROM json_each($1))";
        sql!(text, Json(ids)).execute(&mut self.tx).await.map(drop)
    }

    pub async fn commit(self) -> Result<()> {
        self.finish().await?.commit().await
    }

    pub async fn finish(mut self) -> Result<Tx> {
        if !self.changed.is_empty() {
            let mut moved = duplicates::regroup(&mut self.tx, &self.changed, &self.firsts).await?;
            moved.retain(|id| !self.documents.contains_key(id));
            index::remove(&mut self.tx, &moved).await?;
            self.load_documents(&moved).await?;
            self.restore_index().await?;
        }
        Ok(self.tx)
    }

    async fn upsert(
        &mut self,
        owner: Option<&str>,
        entries: Vec<Entry>,
        listed_at: Millis,
        also: &str,
    ) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let ids: Vec<String> = entries.iter().map(|entry| entry.id.clone()).collect();
        let arrivals = self.withdraw(&ids).await?;
        self.add_companies(&entries).await?;
        let count = entries.len() as i64;
        let take = sql!("UPDATE job_counter SET last = last + $1 RETURNING last", count);
        let (last,): (i64,) = take.one(&mut self.tx).await?;

        let mut insert = Query::default();
        let rows = insert.rows(entries.iter().zip(last - count + 1..).map(|(entry, next)| {
            let Entry { id, posting, reading, .. } = entry;
            let (number, first_seen_at) = arrivals.get(id).copied().unwrap_or((next, listed_at));
            let posted_at = posting.posted_at.map(|moment| moment.as_millisecond());
            [
                id.into_param(),
                slug(id, posting).into_param(),
                owner.into_param(),
                (&posting.origin).into_param(),
                number.into_param(),
                first_seen_at.into_param(),
                listed_at.into_param(),
                posting.closed.then_some(listed_at).into_param(),
                // A date in the future must not hold the top of every search.
                sort_key(posted_at.unwrap_or(first_seen_at).min(self.now), number).into_param(),
                (&entry.company_slug).into_param(),
                (&posting.company).into_param(),
                (&posting.title).into_param(),
                (&posting.location).into_param(),
                (&posting.url).into_param(),
                posting.apply_url.as_ref().unwrap_or(&posting.url).into_param(),
                posted_at.into_param(),
                Json(reading).into_param(),
                reading.sponsor_status.into_param(),
                reading.salary.as_ref().and_then(Salary::top_yearly).into_param(),
                RULES_VERSION.into_param(),
                (&entry.posting_hash).into_param(),
                (&entry.stamp).into_param(),
                entry.link_key.as_ref().into_param(),
                (&entry.role_key).into_param(),
                entry.body_key.as_ref().into_param(),
                entry.sketch.as_slice().into_param(),
                index::pay_in_euros(reading).into_param(),
                last.into_param(),
            ]
        }));
        let updates = DERIVED.map(|column| format!("{column} = excluded.{column}")).join(", ");
        let text = format!(
            "INSERT INTO job (id, slug, account_id, origin, number, first_seen_at, last_seen_at,
                 closed_at, {}) VALUES {rows}
             ON CONFLICT (id) DO UPDATE SET {updates}, {also}",
            DERIVED.join(", "),
        );
        insert.with_text(text).execute(&mut self.tx).await?;

        let mut insert = Query::default();
        let ordered = in_filling_order(entries.iter().collect(), |entry| &entry.packed);
        let row = |entry: &Entry| [(&entry.id).into_param(), entry.packed.as_slice().into_param()];
        let rows = insert.rows(ordered.into_iter().map(row));
        let text = format!(
            "INSERT INTO job_posting VALUES {rows}
             ON CONFLICT (job_id) DO UPDATE SET posting = excluded.posting"
        );
        insert.with_text(text).execute(&mut self.tx).await?;
        for entry in entries {
            self.changed.insert(entry.id.clone());
            self.documents.insert(entry.id, entry.document);
        }
        Ok(())
    }

    /// Takes stored jobs out of the index and their groups. Gives each one's number and arrival.
    pub async fn withdraw(&mut self, ids: &[String]) -> Result<HashMap<String, (i64, Millis)>> {
        let text = "SELECT id, number, first_seen_at, duplicate_of FROM job
            WHERE id IN (SELECT value FROM json_each($1))";
        let stored: Vec<(String, i64, Millis, Option<String>)> =
            sql!(text, Json(ids)).all(&mut self.tx).await?;
        let mut arrivals = HashMap::new();
        for (id, number, first_seen_at, first) in stored {
            self.changed.insert(id.clone());
            self.firsts.extend(first);
            arrivals.insert(id, (number, first_seen_at));
        }
        index::remove(&mut self.tx, &arrivals.keys().cloned().collect::<Vec<_>>()).await?;
        Ok(arrivals)
    }

    async fn add_companies(&mut self, entries: &[Entry]) -> Result<()> {
        let mut insert = Query::default();
        let row = |e: &Entry| [(&e.company_slug).into_param(), (&e.posting.company).into_param()];
        let rows = insert.rows(entries.iter().map(row));
        let text = format!(
            "INSERT INTO company (slug, name) VALUES {rows} ON CONFLICT DO NOTHING RETURNING slug"
        );
        let added: Vec<String> = insert.with_text(text).column(&mut self.tx).await?;
        if added.is_empty() {
            Ok(())
        } else {
            sponsors::match_companies(&mut self.tx, &added).await
        }
    }

    pub async fn load_documents(&mut self, ids: &[String]) -> Result<()> {
        let text = "SELECT id, posting, reading FROM job JOIN job_posting ON job_id = id
            WHERE id IN (SELECT value FROM json_each($1)) AND duplicate_of IS NULL";
        let jobs: Vec<(String, Packed, Json<Reading>)> =
            sql!(text, Json(ids)).all(&mut self.tx).await?;
        let write = |(id, Packed(posting), Json(reading))| (id, Document::new(&posting, &reading));
        let write_all = move || jobs.into_iter().map(write).collect::<Vec<_>>();
        self.documents.extend(tokio::task::spawn_blocking(write_all).await?);
        Ok(())
    }

    async fn restore_index(&mut self) -> Result<()> {
        // As one expression, which no index offers: until PostgreSQL has statistics, it takes
        // `IS NULL` for rare and would read a whole index for it.
        let text = "SELECT id, sort_key, account_id FROM job
            WHERE id IN (SELECT value FROM json_each($1))
                AND (closed_at IS NULL AND duplicate_of IS NULL) IS TRUE";
        let ids: Vec<&String> = self.documents.keys().collect();
        let searchable: Vec<(String, i64, Option<String>)> =
            sql!(text, Json(ids)).all(&mut self.tx).await?;
        let additions = searchable.into_iter().filter_map(|(id, sort_key, owner)| {
            Some(Addition { sort_key, owner, document: self.documents.remove(&id)? })
        });
        index::add(&mut self.tx, additions.collect()).await
    }
}
