//! Jobs that the user names by company and title. Each becomes a posting of theirs alone, unless
//! the board has the application or the catalog has its address.

mod pairing;

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;
use jobwire_postings::posting::Posting;
use jobwire_protocol::{OutsideJob, Stage};
use jobwire_text::{fingerprint, fold, squeeze};
use serde::{Deserialize, Serialize};
use sqlx::types::Text;

use self::pairing::{Description, pair};
use super::repeats::role;
use crate::catalog::{self, JobIds};
use crate::clock::{self, Millis};
use crate::context::Call;
use crate::error::Result;
use crate::store::{Json, sql};

pub const ORIGIN: &str = "elsewhere";

/// One application, or one job that the user has in mind.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Named {
    pub job: OutsideJob,
    pub stage: Stage,
    pub applied_on: Option<Date>,
}

pub struct Identified {
    pub job_id: String,
    /// To be [`store`]d before the job can go on the board.
    pub posting: Option<Posting>,
}

#[derive(sqlx::FromRow)]
struct Held {
    id: String,
    origin: String,
    company_name: String,
    title: String,
    apply_url: String,
    location: String,
    stage: Text<Stage>,
    added_at: Millis,
    applied_at: Option<Millis>,
    imported: Option<Json<Named>>,
}

/// Changes nothing. Each of `named` is a job of its own, and naming it again finds the same one.
pub async fn identify(call: &Call, named: Vec<Named>) -> Result<Vec<Identified>> {
    let (db, account_id) = (&call.app.db, call.account_id());
    let by_url = listed_at(call, &named).await?;
    let text = "SELECT id, origin, company_name, title, apply_url, location, stage, added_at,
            applied_at, imported
        FROM board_entry JOIN job ON id = job_id WHERE board_entry.account_id = $1
        ORDER BY coalesce(applied_at, 0) DESC, position";
    let held: Vec<Held> = sql!(text, account_id).all(db).await?;
    let mut taken: HashSet<String> = held.iter().map(|job| job.id.clone()).collect();
    let compare = move || {
        let described: Vec<_> = named.iter().map(|one| one.describe(&by_url)).collect();
        let paired = pair(&described, &held.iter().map(Held::describe).collect::<Vec<_>>());
        let paired = paired.into_iter().map(|at| at.map(|at| held[at].id.clone()));
        named.into_iter().zip(described).zip(paired).collect::<Vec<_>>()
    };
    let compared = tokio::task::spawn_blocking(compare).await?;
    let ids = JobIds::load(db, Some(account_id)).await?;
    let mut namesakes: HashMap<String, u32> = HashMap::new();
    let identified = compared.into_iter().map(|((named, described), paired)| {
        if let Some(job_id) = paired.or_else(|| described.id.filter(|id| taken.insert(id.clone())))
        {
            return Identified { job_id, posting: None };
        }
        let name = fingerprint(&(described.role, described.url, described.place));
        let mut posting =
            Posting { origin: ORIGIN.to_owned(), external_id: name.clone(), ..Posting::default() };
        fill(&mut posting, &named.job);
        let number = namesakes.entry(name.clone()).or_insert(1);
        while !taken.insert(ids.of(&posting)) {
            *number += 1;
            posting.external_id = format!("{name}-{number}");
        }
        Identified { job_id: ids.of(&posting), posting: Some(posting) }
    });
    Ok(identified.collect())
}

/// The ids of the postings that these jobs' addresses lead to.
async fn listed_at(call: &Call, named: &[Named]) -> Result<HashMap<String, String>> {
    let urls: Vec<&str> = named.iter().map(Named::url).filter(|url| !url.is_empty()).collect();
    if urls.is_empty() {
        return Ok(HashMap::new());
    }
    let text = "SELECT id, url, apply_url FROM job
        WHERE coalesce(account_id, $1) = $1 AND origin <> $3
            AND (url IN (SELECT value FROM json_each($2))
                OR apply_url IN (SELECT value FROM json_each($2)))
        ORDER BY number";
    let listed: Vec<(String, String, String)> =
        sql!(text, call.account_id(), Json(urls), ORIGIN).all(&call.app.db).await?;
    let pairs =
        listed.into_iter().flat_map(|(id, url, apply_url)| [(url, id.clone()), (apply_url, id)]);
    Ok(pairs.filter(|(url, _)| !url.is_empty()).collect())
}

/// What `job` leaves out stays as it is.
pub fn fill(posting: &mut Posting, job: &OutsideJob) {
    (posting.company, posting.title) = (squeeze(&job.company), squeeze(&job.title));
    if let Some(url) = &job.url {
        url.trim().clone_into(&mut posting.url);
    }
    if let Some(location) = &job.location {
        posting.location = squeeze(location);
    }
}

pub async fn store(call: &Call, postings: Vec<Posting>) -> Result<()> {
    catalog::save(&call.app, Some(call.account_id()), postings, call.app.now()).await.map(drop)
}

pub fn is_web_address(text: &str) -> bool {
    url::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

impl Named {
    fn url(&self) -> &str {
        self.job.url.as_deref().unwrap_or_default().trim()
    }

    fn describe(&self, by_url: &HashMap<String, String>) -> Description {
        Description {
            id: by_url.get(self.url()).cloned(),
            role: role(&self.job.company, &self.job.title),
            url: self.url().to_owned(),
            place: fold(&squeeze(self.job.location.as_deref().unwrap_or_default())),
            stage: self.stage,
            applied_on: self.applied_on,
            found_on: None,
            is_imported: false,
        }
    }
}

impl Held {
    fn describe(&self) -> Description {
        let is_named = self.origin == ORIGIN;
        let applied_on = self.applied_at.filter(|_| self.stage.0.is_applied()).map(clock::date);
        Description {
            id: Some(self.id.clone()),
            role: role(&self.company_name, &self.title),
            url: self.apply_url.clone(),
            // A board spells places its own way, so only those that the user gave tell jobs apart.
            place: if is_named { fold(&self.location) } else { String::new() },
            stage: self.stage.0,
            applied_on: self.imported.as_ref().and_then(|last| last.0.applied_on).or(applied_on),
            found_on: (!is_named && applied_on.is_none()).then(|| clock::date(self.added_at)),
            is_imported: self.imported.is_some(),
        }
    }
}
