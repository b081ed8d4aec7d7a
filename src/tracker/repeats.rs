//! Finds the jobs that repeat an application made elsewhere.
//!
//! The catalog knows its own twins by employer, title and place. A job that the user named has its
//! own spelling of each, and often no place at all.

use std::collections::{HashMap, HashSet};

use jobwire_geo as geo;
use jobwire_text::{clip, words};

use crate::catalog::employer_key;
use crate::error::Result;
use crate::store::{Db, Executor, Json, sql};

/// Bounds the work for someone who has applied to one role in very many places.
const MOST_COMPARED: usize = 50;

#[derive(Clone, sqlx::FromRow)]
pub struct Opening {
    pub id: String,
    pub company_slug: String,
    pub company_name: String,
    pub title: String,
    pub location: String,
    pub is_private: bool,
}

/// Selects an [`Opening`] from `job`.
pub const COLUMNS: &str =
    "job.id, company_slug, company_name, title, location, job.account_id IS NOT NULL AS is_private";

/// The same for two spellings of one employer's role.
pub fn role(company: &str, title: &str) -> [String; 2] {
    let title = words(title);
    let spelt_out = title.iter().map(|word| match word.as_str() {
        "sr" | "snr" => "senior",
        "jr" => "junior",
        word => word,
    });
    let title = spelt_out.collect::<Vec<_>>().join(" ");
    let ungendered = [" m w d", " w m d", " m f d", " f m d", " h f", " f h"]
        .iter()
        .find_map(|mark| title.strip_suffix(mark));
    [employer_key(company), ungendered.unwrap_or(&title).to_owned()]
}

/// The ids of those of `jobs` whose role the account has applied to under another id.
pub async fn among<'a>(
    on: impl Into<Executor<'a>>,
    account_id: &str,
    jobs: Vec<Opening>,
) -> Result<HashSet<String>> {
    if jobs.is_empty() {
        return Ok(HashSet::new());
    }
    let applications = "board_event AS past
        WHERE past.account_id = $1 AND past.stage = 'applied' AND NOT is_undone";
    let chosen = match jobs.iter().any(|job| job.is_private) {
        true => format!("job.id IN (SELECT job_id FROM {applications})"),
        false => {
            format!(
                "job.account_id = $1 AND EXISTS (SELECT 1 FROM {applications} AND job_id = job.id)"
            )
        }
    };
    let text = format!(
        "SELECT {COLUMNS} FROM job
         WHERE {chosen} AND substr(company_slug, 1, 2) IN (SELECT value FROM json_each($2))"
    );
    let initials: HashSet<&str> = jobs.iter().map(|job| clip(&job.company_slug, 2)).collect();
    let applied: Vec<Opening> = sql!(text, account_id, Json(initials)).all(on).await?;
    if applied.is_empty() {
        return Ok(HashSet::new());
    }
    Ok(tokio::task::spawn_blocking(move || repeating(jobs, &applied)).await?)
}

/// As [`among`], for jobs that are not loaded.
pub async fn among_ids(db: &Db, account_id: &str, ids: &[&str]) -> Result<HashSet<String>> {
    let text = format!("SELECT {COLUMNS} FROM job WHERE id IN (SELECT value FROM json_each($1))");
    among(db, account_id, sql!(text, Json(ids)).all(db).await?).await
}

fn repeating(jobs: Vec<Opening>, applied: &[Opening]) -> HashSet<String> {
    let mut by_role: HashMap<_, Vec<&Opening>> = HashMap::new();
    for job in applied {
        by_role.entry(role(&job.company_name, &job.title)).or_default().push(job);
    }
    let repeats = |job: &Opening| {
        let namesakes = by_role.get(&role(&job.company_name, &job.title)).into_iter().flatten();
        namesakes.take(MOST_COMPARED).any(|other| {
            other.id != job.id
                && (other.is_private || job.is_private)
                && may_be_one_place(&other.location, &job.location)
        })
    };
    jobs.into_iter().filter(repeats).map(|job| job.id).collect()
}

fn may_be_one_place(one: &str, other: &str) -> bool {
    fn may_meet<T: PartialEq>(one: &[T], other: &[T]) -> bool {
        one.is_empty() || other.is_empty() || one.iter().any(|item| other.contains(item))
    }
    let (one, other) = (geo::locate(one), geo::locate(other));
    may_meet(&one.cities, &other.cities) && may_meet(&one.countries, &other.countries)
}
