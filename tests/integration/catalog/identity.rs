//! Which postings are one job.

use std::collections::HashSet;
use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::{found, long_text};
use crate::harness::{Site, assert_includes, posting};

const LEVER: &str = "https://jobs.lever.co/larkspur/5f2f7c1a";

fn clerk(id: &str, location: &str, text: &str) -> Value {
    posting(id, json!({ "title": "Clerk", "location": location, "description": long_text(text) }))
}

#[tokio::test]
async fn places_of_one_name_stay_apart_and_spellings_of_one_place_merge() {
    let site = Site::start().await;
    let places = [
        ["Portland, OR", "Portland, Oregon, USA"],
        ["Portland, ME", "Portland, Maine"],
        ["Remote, California", "California (Remote)"],
        ["Remote, Texas", "Texas (Remote)"],
        ["Remote - LatAm", "LATAM (Remote)"],
        ["Remote - APAC", "APAC (Remote)"],
    ];
    let records = places.as_flattened().iter().zip(0..);
    let records: Vec<_> =
        records.map(|(place, id)| clerk(&id.to_string(), place, "tills")).collect();
    site.import(&records).await;
    assert_eq!(found(&site.agent(&[]).await).await.len(), places.len());
}

#[tokio::test]
async fn a_posting_under_two_addresses_is_one_job_and_is_applied_to_once() {
    let site = Site::start().await;
    let form = json!({ "url": format!("{LEVER}/apply"), "location": "Remote - US" });
    site.import(&[posting("form", form)]).await;
    let agent = site.seeker().await;
    let form = json!({ "jobId": found(&agent).await[0]["id"], "status": "applied" });
    agent.call("report_application", form).await;

    site.import(&[posting("page", json!({ "url": LEVER, "description": long_text("tills") }))])
        .await;
    assert!(found(&agent).await.is_empty());
    let all = agent.call("search_jobs", json!({ "excludeQueued": false })).await;
    assert_includes(&all, &json!({ "total": 1, "results": [{ "url": LEVER }] }));
    let page = agent.call("get_job", json!({ "jobId": all["results"][0]["id"] })).await;
    assert_eq!(page["flags"], json!(["already_applied"]));
}

#[tokio::test]
async fn a_link_that_is_listed_for_each_country_hides_none() {
    let site = Site::start().await;
    let at =
        |place: &str| posting(&place.replace(' ', ""), json!({ "url": LEVER, "location": place }));
    site.import(&[at("Zurich"), at("Madrid")]).await;
    let agent = site.agent(&[]).await;
    assert_eq!(found(&agent).await.len(), 2);
    site.import(&[at("Madrid; Zurich")]).await;
    assert_includes(&json!(found(&agent).await), &json!([{ "location": "Madrid; Zurich" }, null]));
}

/// Groups here are far larger than what one job is compared with.
#[tokio::test]
async fn each_text_of_a_crowded_role_is_found_once_through_any_edits() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let (mut random, mut texts) = (StdRng::seed_from_u64(7), [0; 150]);
    for kinds in [2, 100, 5, 40] {
        texts.iter_mut().step_by(random.random_range(1..3)).for_each(|text| {
            *text = random.random_range(0..kinds);
        });
        let record = |(text, id): (_, u32)| clerk(&id.to_string(), "Graz", &format!("till {text}"));
        site.import(&texts.iter().zip(0..).map(record).collect::<Vec<_>>()).await;
        let total = agent.call("search_jobs", json!({})).await["total"].clone();
        assert_eq!(total, HashSet::from(texts).len());
        let misplaced = "SELECT copy.id FROM job AS copy JOIN job ON job.id = copy.duplicate_of
            WHERE job.duplicate_of IS NOT NULL OR job.body_key <> copy.body_key";
        assert_eq!(site.database.texts(misplaced).await, [""; 0]);
    }
}

/// Version 0.1.0 wrote this database. It took the clerks of Portland, OR and ME for one job, and
/// likewise those of Columbus, OH and GA, and a Lever posting and its form for two. Its user saved a
/// search, applied to the form with a note, queued Portland, ME and dismissed Columbus, OH. Its
/// one source has an ETag, and is never due.
#[tokio::test]
async fn a_released_catalog_is_regrouped_and_keeps_its_users_records() {
    let mut site = Site::restored(include_bytes!("../../fixtures/misgrouped.db.gz")).await;
    assert_eq!(site.database.texts("SELECT validators FROM source").await, ["{}"]);
    site.restart().await;
    let outdated = "SELECT id FROM job WHERE link_key IS NULL";
    while !site.database.texts(outdated).await.is_empty() {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    let agent = site.agent(&[]).await;
    let places = |jobs: &Value| {
        let jobs = jobs.as_array().unwrap().iter();
        let mut places: Vec<_> = jobs.map(|job| job["location"].as_str().unwrap()).collect();
        places.sort_unstable();
        places.join("; ")
    };
    let all = agent.call("search_jobs", json!({ "excludeQueued": false })).await;
    assert_eq!(all["total"], 5);
    let undecided = agent.call("search_jobs", json!({})).await;
    assert_eq!(places(&undecided["results"]), "Columbus, GA; Columbus, OH; Portland, OR");
    let matches = agent.call("get_matches", json!({ "view": "all" })).await;
    assert_eq!(places(&matches["matches"]), "Columbus, GA; Portland, OR");
    let queue = json!([{ "status": "applied", "note": "Sent in May" }, { "status": "queued" }]);
    assert_includes(&agent.call("list_queue", json!({})).await["items"], &queue);
}
