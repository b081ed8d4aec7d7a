//! Opens what each release stored. `scripts/release` saves a release's files, which never change.

use std::fs;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::harness::{Agent, Database, Site, assert_includes};

const RESUME_FILE: &str = "SELECT CAST(bytes AS TEXT) FROM resume WHERE is_default";

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn saved(file: &str) -> Vec<PathBuf> {
    let releases = fs::read_dir(in_project("tests/fixtures/releases")).unwrap();
    let files: Vec<_> = releases.map(|release| release.unwrap().path().join(file)).collect();
    assert!(!files.is_empty());
    files
}

async fn rows(database: &Database, table: &str) -> u64 {
    let count = database.texts(&format!("SELECT CAST(count(*) AS TEXT) FROM {table}")).await;
    count[0].parse().unwrap()
}

#[test]
fn no_released_migration_is_edited() {
    for sums in saved("migrations.sha256") {
        for line in fs::read_to_string(sums).unwrap().lines() {
            let (sum, path) = line.split_once("  ").unwrap();
            let now = hex::encode(Sha256::digest(fs::read(in_project(path)).unwrap()));
            assert_eq!(now, sum, "{path} is released: add a migration in place of the edit");
        }
    }
}

/// The database is the demo's, after every tool's examples have run.
#[tokio::test]
async fn each_released_database_opens_whole() {
    for packed in saved("jobwire.db.gz") {
        let mut site = Site::restored(&fs::read(packed).unwrap()).await;
        let released = Database::Sqlite(site.path("released.db").display().to_string());
        let tables = "SELECT name FROM pragma_table_list
            WHERE type = 'table' AND name NOT LIKE '%sqlite%' AND name NOT LIKE '%sqlx%'
                AND name <> 'request_window' -- It held one minute's counts.";
        for table in released.texts(tables).await {
            assert!(rows(&site.database, &table).await >= rows(&released, &table).await, "{table}");
        }

        site.restart().await;
        let agent = site.agent(&[]).await;
        let file = agent.call("get_resume_file", json!({})).await;
        assert_eq!(file["base64"], BASE64_STANDARD.encode(&released.texts(RESUME_FILE).await[0]));
        let search = json!({ "q": "\"payments platform\" python", "excludeQueued": false });
        for (tool, arguments, expected) in [
            ("get_profile", json!({}), json!({ "name": "Imani Castellan" })),
            ("search_jobs", search, json!({ "total": 1 })),
            ("get_board", json!({ "stages": ["interview"] }), json!({ "total": 1 })),
            ("get_insights", json!({}), json!({ "reports": [{ "name": "So far" }] })),
            ("collect_list_tasks", json!({}), json!({ "tasks": [{ "q": "backend" }] })),
        ] {
            assert_includes(&agent.call(tool, arguments).await, &expected);
        }
        let documents = agent.call("get_documents", json!({})).await;
        let job = json!({ "jobId": documents["jobs"][0]["jobId"] });
        let documents = agent.call("get_documents", job).await;
        assert!(documents["prep"].is_object());
        let draft = documents["draft"]["text"].as_str().unwrap();
        for own in
            ["Imani Castellan", "imani.castellan@example.com", "Tallowmere Freight", "EDUCATION"]
        {
            assert!(draft.contains(own), "{own}: {draft}");
        }

        let key = site.run(&["key", "create", "--org", "fernhill"]).await;
        let recruiter = Agent::new(site.url("/api/mcp/hiring"), Some(key));
        let overview = recruiter.call("hiring_overview", json!({})).await;
        let job = json!({ "job_id": released.texts("SELECT job_id FROM report").await[0] });
        assert_eq!(overview["organisation"], "Fernhill Freight");
        let best = json!({ "candidates": [{ "name": "Adaeze Okonkwo" }] });
        assert_includes(&recruiter.call("hiring_shortlist", job).await, &best);
    }
}

#[tokio::test]
async fn a_released_board_keeps_its_seen_matches_and_invents_no_date() {
    for packed in saved("jobwire.db.gz") {
        let mut site = Site::restored(&fs::read(packed).unwrap()).await;
        let released = Database::Sqlite(site.path("released.db").display().to_string());
        let seen = "job_match JOIN match_look USING (account_id) WHERE found_at <= seen_through";
        assert_eq!(rows(&site.database, "match_look").await, rows(&released, seen).await);

        site.restart().await;
        let agent = site.agent(&[]).await;
        let board = agent.call("get_board", json!({ "stages": ["interview"] })).await;
        let job = agent.call("get_board", json!({ "jobId": board["jobs"][0]["id"] })).await;
        let history = json!([{ "stage": "interview", "isUndated": true }, { "isUndated": null }]);
        assert_includes(&job["job"]["history"], &history);
    }
}
