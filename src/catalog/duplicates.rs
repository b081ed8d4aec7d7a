//! Decides which open jobs repeat another. Only the first of a group is searchable.
//!
//! A job that changed is placed by comparing it with a few firsts that an index finds, so the cost
//! does not grow with its group. While it waits to be placed, it is marked as a copy of itself,
//! as is for good a job that no source lists any longer.

use std::cmp::Reverse;
use std::collections::{HashSet, VecDeque};
use std::sync::LazyLock;

use jobwire_protocol::{Reading, SponsorStatus};

use crate::error::Result;
use crate::store::{Json, Tx, sql};

/// Of each kind of likeness. A role with more openings is told apart by links and texts alone.
const MOST_RIVALS: usize = 16;
const COLUMNS: &str =
    "id, account_id, origin, number, company_slug, reading, link_key, role_key, body_key";

#[derive(sqlx::FromRow)]
struct Job {
    id: String,
    account_id: Option<String>,
    origin: String,
    number: i64,
    company_slug: String,
    reading: Json<Reading>,
    link_key: Option<String>,
    role_key: String,
    body_key: Option<String>,
}

/// The first of a group, which is like the job being placed.
#[derive(sqlx::FromRow)]
struct Rival {
    #[sqlx(flatten)]
    job: Job,
    has_copy_from_jobs_origin: bool,
    job_has_copy_from_its_origin: bool,
}

/// Why two jobs are one, the best reason first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Link,
    Text,
    Role,
}

enum Placed {
    Copy,
    /// With the ids of the firsts that have become its copies.
    First {
        displacing: Vec<String>,
    },
}

/// Places the `changed` jobs anew, with their copies, and the `firsts` that lost a copy. Gives the
/// ids of the jobs whose standing may have changed.
pub async fn regroup(
    tx: &mut Tx,
    changed: &HashSet<String>,
    firsts: &HashSet<String>,
) -> Result<Vec<String>> {
    let orphans = orphan_copies(tx, changed.iter().collect()).await?;
    // Materialised, or a planner without statistics may test every job before it looks at the ids.
    let text = format!(
        "WITH batch AS MATERIALIZED (
             SELECT id, closed_at, duplicate_of, link_key, role_key, body_key FROM job
             WHERE id IN (SELECT value FROM json_each($1)))
         UPDATE job SET duplicate_of = id
         WHERE id IN (SELECT id FROM batch AS job WHERE closed_at IS NULL AND CASE
             WHEN duplicate_of IS NOT NULL THEN duplicate_of <> id
             ELSE {} END)
         RETURNING {COLUMNS}",
        ["link_key", "role_key", "body_key"].map(is_shared).join(" OR "),
    );
    let ids: Vec<&String> = changed.union(firsts).collect();
    let mut jobs: Vec<Job> = sql!(text, Json(ids)).all(&mut *tx).await?;
    jobs.sort_by_key(|job| (job.precedence(), !firsts.contains(&job.id), job.number));
    let mut waiting: VecDeque<Job> = jobs.into_iter().chain(orphans).collect();
    let mut moved = Vec::new();
    while let Some(job) = waiting.pop_front() {
        let mut displaced = Vec::new();
        match place(tx, &job).await? {
            Placed::First { displacing } => displaced = displacing,
            Placed::Copy => displaced.extend(firsts.get(&job.id).cloned()),
        }
        waiting.extend(orphan_copies(tx, displaced.iter().collect()).await?);
        moved.extend(displaced.into_iter().chain([job.id]));
    }
    Ok(moved)
}

/// In the index's order, so that the search ends at the first other job.
fn is_shared(key: &str) -> String {
    format!(
        "(SELECT 1 FROM job AS other WHERE other.{key} = job.{key} AND other.id <> job.id
             ORDER BY other.duplicate_of, other.closed_at LIMIT 1) IS NOT NULL"
    )
}

/// Takes the copies of these jobs out of their groups, and gives them in the order to place them.
async fn orphan_copies(tx: &mut Tx, firsts: Vec<&String>) -> Result<Vec<Job>> {
    if firsts.is_empty() {
        return Ok(Vec::new());
    }
    let text = format!(
        "UPDATE job SET duplicate_of = id
         WHERE duplicate_of IN (SELECT value FROM json_each($1)) AND duplicate_of <> id
         RETURNING {COLUMNS}"
    );
    let mut copies: Vec<Job> = sql!(text, Json(firsts)).all(tx).await?;
    // Jobs are edited and closed by rising number or id. If the next in line became the first, it
    // would be the next to go, and a large group would be placed again with every batch.
    copies.sort_by_cached_key(|job| (job.precedence(), Reverse(job.id.clone())));
    Ok(copies)
}

async fn place(tx: &mut Tx, job: &Job) -> Result<Placed> {
    let mut rivals = rivals_of(tx, job).await?;
    let takers = rivals.iter().filter(|rival| rival.job.precedence() <= job.precedence());
    let taker = takers.filter_map(|Rival { job: first, has_copy_from_jobs_origin, .. }| {
        let likeness = first.takes(job, *has_copy_from_jobs_origin)?;
        Some((likeness, first.precedence(), first.number, &first.id))
    });
    if let Some((.., first)) = taker.min() {
        set_first(tx, &job.id, Some(first)).await?;
        return Ok(Placed::Copy);
    }
    set_first(tx, &job.id, None).await?;
    let mut displaced = Vec::new();
    while let Some(id) = rivals.iter().filter_map(|rival| job.displaces(rival)).min().map(|it| it.1)
    {
        set_first(tx, &id, Some(&job.id)).await?;
        displaced.push(id);
        rivals = rivals_of(tx, job).await?;
    }
    Ok(Placed::First { displacing: displaced })
}

async fn set_first(tx: &mut Tx, id: &str, first: Option<&str>) -> Result<()> {
    sql!("UPDATE job SET duplicate_of = $2 WHERE id = $1", id, first).execute(tx).await.map(drop)
}

/// Each part is one range of one index, in that index's order, so that no statistics can lead a
/// planner to read a whole group. Hence `<` and `>` for `<>`, and no `EXISTS`, which it may hash.
async fn rivals_of(tx: &mut Tx, job: &Job) -> Result<Vec<Rival>> {
    static TEXT: LazyLock<String> = LazyLock::new(|| {
        let ranges = [
            ("link_key = $4", "link_key"),
            ("body_key = $5 AND (company_slug, role_key) >= ($7, $6)", "company_slug, role_key"),
            ("body_key = $5 AND company_slug < $7", "company_slug"),
            ("body_key = $5 AND company_slug > $7", "company_slug"),
            ("role_key = $6 AND origin < $3", "origin"),
            ("role_key = $6 AND origin > $3", "origin"),
        ];
        let few_firsts = ranges.map(|(range, order)| {
            format!(
                "SELECT * FROM (SELECT {COLUMNS} FROM job
                     WHERE {range} AND duplicate_of IS NULL AND closed_at IS NULL
                         AND ($2 = '' OR coalesce(account_id, $2) = $2)
                     ORDER BY duplicate_of, closed_at, {order} LIMIT {MOST_RIVALS}) AS few"
            )
        });
        let has_copy = |first: &str, origin: &str, account: &str| {
            format!(
                "(SELECT 1 FROM job WHERE duplicate_of = {first} AND origin = {origin}
                     AND coalesce(account_id, '') = coalesce({account}, '') LIMIT 1) IS NOT NULL"
            )
        };
        format!(
            "SELECT *, {} AS has_copy_from_jobs_origin, {} AS job_has_copy_from_its_origin
             FROM ({}) AS rival
             WHERE id <> $1 AND (link_key = $4 OR role_key = $6 OR company_slug <> $7)",
            has_copy("rival.id", "$3", "$2"),
            has_copy("$1", "rival.origin", "rival.account_id"),
            few_firsts.join(" UNION ALL "),
        )
    });
    let rivals = sql!(
        TEXT.as_str(),
        &job.id,
        job.account_id.as_deref().unwrap_or_default(),
        &job.origin,
        job.link_key.as_ref(),
        job.body_key.as_ref(),
        &job.role_key,
        &job.company_slug,
    );
    rivals.all(tx).await
}

impl Job {
    /// Shared before private, then the fuller account. Among equals, a group keeps its first.
    fn precedence(&self) -> (bool, bool, bool) {
        let is_silent = self.reading.0.sponsor_status == SponsorStatus::Unconfirmed;
        (self.account_id.is_some(), self.body_key.is_none(), is_silent)
    }

    /// Why `copy` belongs in this job's group, if it does.
    fn takes(&self, copy: &Self, has_copy_from_its_origin: bool) -> Option<Likeness> {
        let (Json(ours), Json(its)) = (&self.reading, &copy.reading);
        let is_visible = self.account_id.is_none() || self.account_id == copy.account_id;
        // Merging must never hide what a copy says of sponsorship, or a country that it names.
        let agrees = [ours.sponsor_status, SponsorStatus::Unconfirmed]
            .contains(&its.sponsor_status)
            && its.countries.iter().all(|country| ours.countries.contains(country));
        let is_same_role = copy.role_key == self.role_key;
        let is_same_text = copy.body_key.is_some() && copy.body_key == self.body_key;
        if !is_visible || !agrees {
            None
        } else if copy.link_key.is_some() && copy.link_key == self.link_key {
            Some(Likeness::Link)
        } else if is_same_text {
            // An employer reuses one text for several levels; two agencies do for one role.
            (is_same_role || copy.company_slug != self.company_slug).then_some(Likeness::Text)
        } else {
            // One board's two postings with the same title and different texts are two openings.
            let is_from_elsewhere = copy.origin != self.origin && !has_copy_from_its_origin;
            (is_same_role && is_from_elsewhere).then_some(Likeness::Role)
        }
    }

    /// Why the rival should become this job's copy, and its id. An equal does only under one link,
    /// where it names fewer countries.
    fn displaces(&self, rival: &Rival) -> Option<(Likeness, String)> {
        let likeness = self.takes(&rival.job, rival.job_has_copy_from_its_origin)?;
        let (ours, its) = (self.precedence(), rival.job.precedence());
        (ours < its || ours == its && likeness == Likeness::Link)
            .then(|| (likeness, rival.job.id.clone()))
    }
}
