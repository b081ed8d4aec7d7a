//! Importing, duplicates and reading again.

mod files;
mod identity;

use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Agent, Site, assert_includes, posting};

fn long_text(subject: &str) -> String {
    format!("You will look after {subject} - day and night. ").repeat(8)
}

async fn found(agent: &Agent) -> Vec<Value> {
    agent.call("search_jobs", json!({})).await["results"].as_array().unwrap().clone()
}

#[tokio::test]
async fn importing_twice_changes_nothing_and_an_edit_keeps_the_links() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    assert!(
        site.import(&[posting("1", json!({}))]).await.contains("1 added, 0 updated, 0 unchanged")
    );
    let job = json!({ "slug": found(&agent).await[0]["slug"] });
    let before = agent.call("get_job", job.clone()).await;
    assert!(
        site.run(&["import", "jobs", "jobs.jsonl"])
            .await
            .contains("0 added, 0 updated, 1 unchanged")
    );
    assert_eq!(agent.call("get_job", job.clone()).await, before);

    assert!(
        site.import(&[posting("1", json!({ "description": "" }))]).await.contains("1 unchanged")
    );
    assert!(
        site.import(&[posting("1", json!({ "title": "Archivist" }))]).await.contains("1 updated")
    );
    assert_includes(
        &agent.call("get_job", job).await,
        &json!({ "id": before["id"], "title": "Archivist" }),
    );
    for (words, total) in [("archivist", 1), ("backend", 0)] {
        assert_eq!(agent.call("search_jobs", json!({ "q": words })).await["total"], total);
    }
}

#[tokio::test]
async fn an_import_names_what_it_cannot_read_and_keeps_the_rest() {
    let site = Site::start().await;
    let lines = [posting("1", json!({})), json!({ "id": "2", "company": "Larkspur Pay" })];
    site.file(
        "mixed.jsonl",
        format!("{}\n{}\n{{broken\n{}\n", lines[0], lines[1], posting("4", json!({}))),
    );
    let outcome = site.try_run(&["import", "jobs", "absent.json", "mixed.jsonl"]).await;
    assert!(
        !outcome.success
            && outcome.stdout.contains("2 added, 0 updated, 0 unchanged, 2 unreadable")
    );
    for named in ["absent.json: ", "mixed.jsonl: line 2: ", "mixed.jsonl: line 3: "] {
        assert!(outcome.stderr.contains(named), "{}", outcome.stderr);
    }
    assert_eq!(found(&site.agent(&[]).await).await.len(), 2);
}

#[tokio::test]
async fn inspect_shows_what_get_job_would_and_stores_nothing() {
    let site = Site::start().await;
    let text = format!(
        "<p>We sponsor H-1B visas.</p><script>alert(1)</script><p>{}</p>",
        "word ".repeat(3000)
    );
    site.file("one.jsonl", posting("1", json!({ "description": text })).to_string());
    let mut shown: Value =
        serde_json::from_str(&site.run(&["inspect", "jobs", "one.jsonl"]).await).unwrap();
    let agent = site.agent(&[]).await;
    assert!(found(&agent).await.is_empty());
    assert_includes(
        &shown,
        &json!({ "sponsorEvidence": "We sponsor H-1B visas.", "descriptionTruncated": true }),
    );
    let description = shown["descriptionText"].as_str().unwrap();
    assert!(description.len() == 12_000 && !description.contains(['<', '(']));

    site.run(&["import", "jobs", "one.jsonl"]).await;
    let varying = ["firstSeenAt", "lastSeenAt", "pageUrl"];
    shown.as_object_mut().unwrap().retain(|field, _| !varying.contains(&field.as_str()));
    assert_includes(&agent.call("get_job", json!({ "jobId": shown["slug"] })).await, &shown);
}

#[tokio::test]
async fn one_role_from_two_sources_is_one_result_and_two_cities_stay_two() {
    let site = Site::start().await;
    let role = |id: &str, company: &str, location: &str, text: String| {
        let changes = json!({ "company": company, "title": "Storage Engineer", "location": location, "description": text });
        posting(id, changes)
    };
    site.import(&[role("listed", "Larkspur Pay, Inc.", "Zürich", String::new())]).await;
    site.import(&[
        role("11", "Larkspur Pay", "Zurich, Switzerland", long_text("disks")),
        role("12", "Larkspur Pay", "Madrid, Spain", long_text("disks")),
        role("13", "Larkspur Pay", "Madrid, Spain", long_text("tapes")),
    ])
    .await;
    let agent = site.agent(&[]).await;
    assert_eq!(found(&agent).await.len(), 3);
    let swiss = agent.call("search_jobs", json!({ "country": "CH", "q": "disks" })).await;
    let job = agent.call("get_job", json!({ "jobId": swiss["results"][0]["id"] })).await;
    assert_eq!(job["otherUrls"], json!(["https://larkspur.example.com/jobs/listed"]));
}

#[tokio::test]
async fn agency_copies_take_one_place_until_they_differ() {
    let site = Site::start().await;
    let copy = |id: &str, agency: &str, text: String| {
        posting(id, json!({ "company": agency, "description": text }))
    };
    let respaced = long_text("pumps").replace(" - ", "  —  ");
    site.import(&[copy("a", "Apex Staffing", long_text("pumps"))]).await;
    site.import(&[copy("b", "Beacon Search", respaced)]).await;
    let agent = site.agent(&[]).await;
    let results = found(&agent).await;
    assert_includes(&json!(results), &json!([{ "company": { "name": "Apex Staffing" } }, null]));
    let job = agent.call("get_job", json!({ "jobId": results[0]["id"] })).await;
    assert_eq!(job["otherUrls"], json!(["https://larkspur.example.com/jobs/b"]));

    site.import(&[copy("a", "Apex Staffing", long_text("valves"))]).await;
    assert_eq!(found(&agent).await.len(), 2);
}

#[tokio::test]
async fn postings_are_read_again_when_the_rules_change() {
    let mut site = Site::start().await;
    site.import(&[posting("1", json!({ "description": "We do not sponsor visas." }))]).await;
    let outdated =
        "UPDATE job SET rules_version = 0, reading = replace(reading, 'no_sponsor', 'sponsors')";
    site.database.execute(outdated).await;
    site.restart().await;
    let agent = site.agent(&[]).await;
    for _ in 0..300 {
        if found(&agent).await[0]["sponsorStatus"] == "no_sponsor" {
            return;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("the posting was not read again");
}
