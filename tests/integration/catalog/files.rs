//! Files that are old, or whose ids clash.

use std::fs::File;
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::found;
use crate::harness::{Site, assert_includes, posting};

async fn import_aged(site: &Site, days: u64, record: Value) -> String {
    site.file("old.jsonl", record.to_string());
    let saved_at = SystemTime::now() - Duration::from_hours(24 * days);
    File::open(site.path("old.jsonl")).unwrap().set_modified(saved_at).unwrap();
    site.run(&["import", "jobs", "old.jsonl"]).await
}

async fn import_csv(site: &Site, text: &str) -> String {
    site.file("list.csv", text);
    site.run(&["import", "jobs", "list.csv"]).await
}

async fn stored(site: &Site) -> Vec<String> {
    site.database.texts("SELECT title || ' ' || location || ' ' || id FROM job ORDER BY 1").await
}

#[tokio::test]
async fn an_old_file_is_as_old_as_it_is_and_never_beats_a_newer() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let version = |title: &str| posting("1", json!({ "title": title }));
    import_aged(&site, 90, version("First")).await;
    let job = json!({ "jobId": found(&agent).await[0]["id"] });
    assert_eq!(agent.call("get_job", job.clone()).await["flags"], json!(["posting_stale"]));

    assert!(import_aged(&site, 1, version("Third")).await.contains("1 updated"));
    let before = agent.call("get_job", job.clone()).await;
    assert_includes(&before, &json!({ "title": "Third", "flags": [] }));
    assert!(import_aged(&site, 30, version("Second")).await.contains("1 skipped as older"));
    assert_eq!(agent.call("get_job", job).await, before);
}

#[tokio::test]
async fn an_upload_is_dated_by_its_file_and_reports_its_doubts() {
    let site = Site::start().await;
    site.import(&[posting("1", json!({}))]).await;
    let record = posting("1", json!({ "title": "Earlier", "postedAt": "03/04/2026" }));
    let base64 = BASE64_STANDARD.encode(record.to_string());
    let file = json!({ "fileName": "a.jsonl", "savedAt": 1_700_000_000_000_u64, "base64": base64 });
    let operator = site.signed_in(&[]).await;
    let reply = operator.post("/api/operator/postings", json!({ "file": file })).await;
    let report = reply.text().await.unwrap();
    assert!(report.contains("1 skipped as older") && report.contains("without a date"), "{report}");
}

#[tokio::test]
async fn an_older_file_gives_the_text_that_a_newer_list_lacks() {
    let site = Site::start().await;
    site.import(&[posting("1", json!({ "description": "" }))]).await;
    import_aged(&site, 2, posting("1", json!({ "description": "We sponsor H-1B visas." }))).await;
    assert_eq!(found(&site.agent(&[]).await).await[0]["sponsorStatus"], "sponsors");
}

#[tokio::test]
async fn two_lists_that_share_an_id_keep_both_jobs_and_edit_their_own() {
    let site = Site::stopped(json!({})).await;
    let list = |title: &str, page: &str| {
        format!("id,title,company,url,description\n1,{title},Norvale,https://example.com/{page},Hi")
    };
    for (title, page, outcome) in [
        ("Baker", "bread", "1 added"),
        ("Driver", "vans", "1 added"),
        ("Baker", "bread", "1 unchanged"),
        ("Van Driver", "vans", "1 updated"),
        ("Baker", "bakery", "1 updated"),
    ] {
        let report = import_csv(&site, &list(title, page)).await;
        assert!(report.contains(outcome), "{title} at {page}: {report}");
    }
    let titles = site.database.texts("SELECT title FROM job ORDER BY title").await;
    assert_eq!(titles, ["Baker", "Van Driver"]);
}

#[tokio::test]
async fn rows_that_share_a_link_or_an_id_are_all_kept_in_any_order() {
    for id in ["", "7"] {
        let site = Site::stopped(json!({})).await;
        let rows = ["Baker,Graz", "Baker,Linz", "Baker,Wels", "Driver,Graz"];
        let mut rows = rows.map(|role| format!("{id},{role},Norvale,https://example.com/careers"));
        let list = |rows: &[String]| format!("id,title,city,company,url\n{}", rows.join("\n"));
        assert!(import_csv(&site, &list(&rows)).await.contains("4 added"));
        let before = stored(&site).await;
        rows.reverse();
        assert!(import_csv(&site, &list(&rows)).await.contains("4 unchanged"));
        assert_eq!(stored(&site).await, before);
    }
}
