//! Jobs that the user names by company and title. Each becomes a posting of theirs alone, unless
//! its address is one that the catalog has.

use std::collections::HashMap;

use crate::catalog::posting::Posting;
use crate::catalog::{self, JobIds};
use crate::context::Call;
use crate::crypto::fingerprint;
use crate::error::Result;
use crate::protocol::OutsideJob;
use crate::store::{Json, sql};
use crate::text::{fold, squeeze};

const ORIGIN: &str = "elsewhere";

pub struct Identified {
    pub job_id: String,
    /// To be [`store`]d before the job can go on the board.
    pub posting: Option<Posting>,
}

/// Changes nothing. The same job always gets the same id, so naming it twice adds it once.
pub async fn identify(call: &Call, jobs: &[&OutsideJob]) -> Result<Vec<Identified>> {
    let (db, account_id) = (&call.app.db, call.account_id());
    let urls: Vec<&str> = jobs.iter().map(|job| url(job)).filter(|url| !url.is_empty()).collect();
    let mut by_url = HashMap::new();
    if !urls.is_empty() {
        let text = "SELECT id, url, apply_url FROM job
            WHERE coalesce(account_id, $1) = $1 AND origin <> $3
                AND (url IN (SELECT value FROM json_each($2))
                    OR apply_url IN (SELECT value FROM json_each($2)))
            ORDER BY number";
        let listed: Vec<(String, String, String)> =
            sql!(text, account_id, Json(urls), ORIGIN).all(db).await?;
        for (id, url, apply_url) in listed {
            by_url.extend([(url, id.clone()), (apply_url, id)]);
        }
    }
    // A board spells places its own way, so only those that the user gave tell jobs apart.
    let text = "SELECT id, company_name, title, apply_url,
            CASE WHEN origin = $2 THEN location ELSE '' END
        FROM board_entry JOIN job ON id = job_id WHERE board_entry.account_id = $1";
    let mut on_board: HashMap<_, Vec<(String, String, String)>> = HashMap::new();
    for (id, company, title, url, place) in
        sql!(text, account_id, ORIGIN).all::<(String, String, String, String, String)>(db).await?
    {
        on_board.entry(role(&company, &title)).or_default().push((id, url, fold(&place)));
    }
    let ids = JobIds::load(db, Some(account_id)).await?;
    let identified = jobs.iter().map(|job| {
        let (role, url) = (role(&job.company, &job.title), url(job));
        let mut namesakes = on_board.get(&role).into_iter().flatten();
        let location = squeeze(job.location.as_deref().unwrap_or_default());
        let place = fold(&location);
        let held = namesakes.find(|(_, known_url, known_place)| {
            if url.is_empty() || known_url.is_empty() {
                place.contains(known_place.as_str()) || known_place.contains(place.as_str())
            } else {
                known_url == url
            }
        });
        let listed = by_url.get(url).filter(|_| !url.is_empty());
        if let Some(id) = held.map(|(id, ..)| id).or(listed) {
            return Identified { job_id: id.clone(), posting: None };
        }
        let posting = Posting {
            origin: ORIGIN.to_owned(),
            external_id: fingerprint(&(role, url, place)),
            company: squeeze(&job.company),
            title: squeeze(&job.title),
            url: url.to_owned(),
            location,
            ..Posting::default()
        };
        Identified { job_id: ids.of(&posting), posting: Some(posting) }
    });
    Ok(identified.collect())
}

pub async fn store(call: &Call, postings: Vec<Posting>) -> Result<()> {
    catalog::save(&call.app, Some(call.account_id()), postings, call.app.now()).await.map(drop)
}

pub fn is_web_address(text: &str) -> bool {
    url::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

fn url(job: &OutsideJob) -> &str {
    job.url.as_deref().unwrap_or_default().trim()
}

fn role(company: &str, title: &str) -> [String; 2] {
    [company, title].map(|name| fold(&squeeze(name)))
}
