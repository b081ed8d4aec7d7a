//! What is stored of the boards, how often they are read, and what is deleted.

use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use serde_json::{Value, json};

use super::systems::*;
use super::{Scene, assert_starts};
use crate::harness::{Agent, eventually};

const DAY: Duration = Duration::from_hours(24);

fn serve_mixed(scene: &Scene) {
    let job = |id: u32, title, place, published| {
        json!({"id": id, "title": title, "location": {"name": place}, "content": TEXT,
            "first_published": published, "absolute_url": format!("https://example.com/{id}")})
    };
    let jobs = [
        job(1, "Registered Nurse", "Toronto, Canada", Value::Null),
        job(2, "Accountant", "Toronto, Canada", Value::Null),
        job(3, "Staff Nurse", "Leeds, UK", Value::Null),
        job(4, "Triage Nurse", "Remote", Value::Null),
        job(5, "School Nurse", "Ottawa, Canada", json!("2020-01-01T00:00:00Z")),
    ];
    always(&scene.boards, GREENHOUSE.list, json!({ "jobs": jobs }));
}

async fn queue(agent: &Agent, words: &str) -> Value {
    let found = agent.call("search_jobs", json!({"q": words, "country": "ALL"})).await;
    let job = json!({"jobId": found["results"][0]["id"]});
    agent.call("add_to_queue", job.clone()).await;
    job
}

async fn stored(scene: &Scene) -> Vec<String> {
    scene.site.database.texts("SELECT title FROM job ORDER BY title").await
}

#[tokio::test]
async fn only_the_choice_is_stored_and_a_changed_one_reads_the_same_reply_again() {
    let mut scene = Scene::following(GREENHOUSE.board).await;
    serve_mixed(&scene);
    let narrow =
        ["source", "keep", "--countries", "Canada", "--tracks", "healthcare", "--days", "60"];
    assert_eq!(
        scene.site.run(&narrow).await,
        "Keeping postings in CA; of healthcare; up to 60 days old"
    );
    assert_eq!(scene.sync().await, "ok 2");
    assert_eq!(stored(&scene).await, ["Registered Nurse", "Triage Nurse"]);

    scene.site.run(&["source", "keep", "--everything"]).await;
    assert_eq!(scene.sync().await, "ok 5");
    scene.site.restart().await;
    queue(&scene.site.agent(&[]).await, "accountant").await;
    scene.site.stop().await;
    scene.site.run(&narrow).await;
    assert_eq!(scene.sync().await, "ok 3");
    assert_eq!(scene.open().await, ["Accountant", "Registered Nurse", "Triage Nurse"]);
    assert_eq!(stored(&scene).await.len(), 3);

    let refused = scene.site.try_run(&["source", "keep", "--countries", "Narnia"]).await;
    assert!(refused.stderr.contains("\"Narnia\" is no country"), "{}", refused.stderr);
}

#[tokio::test]
async fn a_text_that_was_not_kept_is_not_fetched_again() {
    let scene = Scene::following(WORKDAY.board).await;
    (WORKDAY.serve)(&scene.boards, &[1]);
    let old = json!({"title": "Analyst 1", "externalUrl": "https://example.com/1", "jobDescription": TEXT, "startDate": "2020-01-01"});
    scene.boards.on("/Jobs/job/", move |_| Json(json!({ "jobPostingInfo": old })));
    scene.site.run(&["source", "keep", "--days", "30"]).await;
    assert_eq!([scene.sync().await, scene.sync().await, scene.sync().await], ["ok 0"; 3]);
    assert_eq!(scene.boards.asked("/Jobs/job/").len(), 1);
    scene.site.run(&["source", "keep", "--days", "0"]).await;
    assert_eq!(scene.sync().await, "ok 1");
}

#[tokio::test]
async fn a_quiet_board_is_read_less_often_unless_someone_wants_its_jobs() {
    let mut scene = Scene::holding(&GREENHOUSE, &[1]).await;
    let hours_to_wait = async |scene: &Scene| {
        let quiet = "UPDATE source SET changed_at = synced_at - 8 * 86400000";
        scene.site.database.execute(quiet).await;
        scene.sync().await;
        let wait = "SELECT CAST((due_at - synced_at + 60000) / 3600000 AS TEXT) FROM source";
        scene.site.database.texts(wait).await.concat()
    };
    assert_eq!(hours_to_wait(&scene).await, "48");
    (GREENHOUSE.serve)(&scene.boards, &[1, 2]);
    assert_eq!(hours_to_wait(&scene).await, "6");
    scene.site.restart().await;
    queue(&scene.site.agent(&[]).await, "analyst").await;
    assert_eq!(hours_to_wait(&scene).await, "6");
}

#[tokio::test]
async fn closed_and_removed_postings_go_unless_someone_saved_them() {
    let mut scene = Scene::holding(&GREENHOUSE, &[1, 2, 3, 4]).await;
    scene.site.restart().await;
    let agent = scene.site.agent(&[]).await;
    let saved = [queue(&agent, "\"analyst 1\"").await, queue(&agent, "\"analyst 3\"").await];
    (GREENHOUSE.serve)(&scene.boards, &[3, 4]);
    assert_eq!(scene.sync().await, "ok 2");
    let employer = scene.site.database.texts("SELECT name FROM company").await.remove(0);
    scene.site.run(&["source", "remove", &employer]).await;
    assert_eq!(stored(&scene).await, ["Analyst 1", "Analyst 2", "Analyst 3"]);
    let other = scene.site.agent(&["--user", "other@example.com"]).await;
    let found = async || {
        other.call("search_jobs", json!({ "q": "analyst", "country": "ALL", "type": "all" })).await
            ["total"]
            .take()
    };
    assert_eq!(found().await, 0);
    scene.site.run(&["source", "add", GREENHOUSE.board]).await;
    assert_eq!((scene.sync().await.as_str(), found().await), ("ok 2", json!(2)));
    scene.site.run(&["source", "remove", "--all"]).await;
    assert_eq!(found().await, 0);

    scene.site.advance(91 * DAY);
    eventually(async || stored(&scene).await == ["Analyst 1", "Analyst 3"]).await;
    for job in saved {
        assert!(scene.site.agent(&[]).await.call("get_job", job).await.to_string().contains(TEXT));
    }
}

#[tokio::test]
async fn a_board_that_is_followed_again_closes_the_saved_jobs_that_it_has_dropped() {
    for system in [&GREENHOUSE, &WORKABLE, &WORKDAY] {
        let mut scene = Scene::holding(system, &[1, 2]).await;
        scene.site.restart().await;
        queue(&scene.site.agent(&[]).await, "\"analyst 1\"").await;
        scene.site.run(&["source", "remove", system.board]).await;
        assert_eq!(scene.open().await, ["Analyst 1"]);
        (system.serve)(&scene.boards, &[2]);
        scene.site.run(&["source", "add", system.board]).await;
        assert_eq!(scene.sync().await, "ok 1");
        assert_eq!(scene.open().await, ["Analyst 2"], "{}", system.board);
    }
}

#[tokio::test]
async fn texts_that_are_not_found_close_nothing_that_the_list_shows() {
    let scene = Scene::holding(&WORKDAY, &[1, 2, 3]).await;
    scene.site.database.execute("UPDATE source_job SET read_at = 0").await;
    scene.boards.on("/Jobs/job/", |_| StatusCode::NOT_FOUND);
    assert_starts(scene.sync().await, "partial 3 its postings' own replies are missing");
}
