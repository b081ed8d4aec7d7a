//! Applies the operator's choice of what to keep to one read of one board.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use jobwire_postings::posting::Posting;
use jobwire_text::fingerprint;

use super::follow::Source;
use super::keep::Keep;
use super::read::BoardRead;
use crate::catalog::{JobIds, Packed, retention};
use crate::clock::Millis;
use crate::context::App;
use crate::error::Result;
use crate::store::{Json, sql};

pub struct Sieve {
    keep: Keep,
    now: Millis,
    /// Marks the list's entries that earlier reads passed over, under the same choice. An entry whose
    /// title or place changes gets another mark.
    skipped: HashSet<String>,
    /// Of the entries of this read, by external id.
    marks: Mutex<HashMap<String, String>>,
}

impl Sieve {
    /// All of a person's own source is kept.
    pub async fn load(app: &App, source: &Source) -> Result<Self> {
        let keep =
            if source.account_id.is_none() { Keep::load(&app.db).await? } else { Keep::default() };
        let mut sieve =
            Self { keep, now: app.now(), skipped: HashSet::new(), marks: Mutex::default() };
        if !source.kept_by.is_empty() && source.kept_by == sieve.stamp() {
            let skipped =
                sql!("SELECT external_ids FROM source_skip WHERE source_id = $1", &source.id);
            sieve.skipped =
                skipped.optional(&app.db).await?.map(|(Json(ids),)| ids).unwrap_or_default();
        }
        Ok(sieve)
    }

    pub fn stamp(&self) -> String {
        self.keep.stamp()
    }

    /// Whether the text of a list's entry is worth a request.
    pub fn may_want(&self, listed: &Posting) -> bool {
        let mark = fingerprint(&(&listed.external_id, &listed.title, &listed.location));
        let is_skipped = self.skipped.contains(&mark);
        self.marks.lock().expect("nothing panics with it").insert(listed.external_id.clone(), mark);
        !is_skipped && self.keep.wants(listed, self.now)
    }

    /// Into the wanted and the others.
    async fn part(&self, postings: Vec<Posting>) -> Result<(Vec<Posting>, Vec<Posting>)> {
        let (keep, now) = (self.keep.clone(), self.now);
        let part = move || postings.into_iter().partition(|posting| keep.wants(posting, now));
        Ok(tokio::task::spawn_blocking(part).await?)
    }

    /// Takes what is not wanted out of `read` and out of the catalog. A job that must stay in the
    /// catalog, since someone's records name it, is kept up to date as ever.
    pub async fn sift(self, app: &App, source: &Source, read: &mut BoardRead) -> Result<()> {
        if self.stamp().is_empty() || read.unchanged {
            return Ok(());
        }
        let (wanted, unwanted) = self.part(std::mem::take(&mut read.postings)).await?;
        read.postings = wanted;
        // A list's entry may not tell, so a new choice is applied to what is stored.
        let mut stored = Vec::new();
        if self.stamp() != source.kept_by {
            let text = "SELECT posting FROM source_job JOIN job_posting USING (job_id) WHERE source_id = $1";
            stored = sql!(text, &source.id).column(&app.db).await?;
        }
        let (_, outgrown) = self.part(stored.into_iter().map(|Packed(it)| it).collect()).await?;
        let (mut skipped, marks) =
            (self.skipped, self.marks.into_inner().expect("nothing panics with it"));

        let job_ids = JobIds::load(&app.db, None).await?;
        let its_own = "SELECT job_id FROM source_job
            WHERE source_id = $1 AND job_id IN (SELECT value FROM json_each($2))";
        let ids = Json(Vec::from_iter(unwanted.iter().chain(&outgrown).map(|it| job_ids.of(it))));
        let held = || sql!(its_own, &source.id, ids.clone()).column::<String>(&app.db);
        retention::drop_from_source(app, &source.id, &held().await?).await?;
        let staying: HashSet<String> = held().await?.into_iter().collect();
        if read.is_list_whole {
            let listed: HashSet<&String> = marks.values().collect();
            skipped.retain(|mark| listed.contains(mark));
        }

        for posting in unwanted {
            if staying.contains(&job_ids.of(&posting)) {
                read.postings.push(posting);
            } else {
                skipped.extend(marks.get(&posting.external_id).cloned());
                read.listed.push(posting);
            }
        }
        let text = "INSERT INTO source_skip VALUES ($1, $2)
            ON CONFLICT (source_id) DO UPDATE SET external_ids = $2";
        sql!(text, &source.id, Json(skipped)).execute(&app.db).await.map(drop)
    }
}
