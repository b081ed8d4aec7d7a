//! Pacing, robots.txt, conditional requests and backing off.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use axum::Json;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::json;

use super::systems::*;
use super::{Scene, assert_starts};

#[tokio::test]
async fn processes_share_one_pace_for_a_host() {
    let scene = Scene::new(json!({"board_pace_ms": 300})).await;
    let boards = ["jobs.lever.co/a", "jobs.lever.co/b", "jobs.lever.co/c"];
    for board in boards {
        scene.site.run(&["source", "add", board]).await;
    }
    let start = Instant::now();
    let sync = async |board| scene.site.try_run(&["source", "sync", board]).await;
    futures_util::future::join_all(boards.map(sync)).await;
    let requests = scene.boards.asked("api.lever.co");
    assert!(requests.len() > boards.len());
    for (turn, asked) in (0..).zip(requests) {
        assert!(asked.at - start >= turn * Duration::from_millis(300), "request {turn} was early");
    }
}

#[tokio::test]
async fn robots_txt_is_obeyed_and_read_once() {
    let scene = Scene::following(PAGE.board).await;
    (PAGE.serve)(&scene.boards, &[1]);
    scene.boards.on("robots.txt", |_| StatusCode::SERVICE_UNAVAILABLE);
    assert_starts(scene.sync().await, "failed 0 its robots.txt answered 503");
    scene
        .boards
        .on("robots.txt", |_| "User-agent: *\nAllow: /\n\nUser-agent: jobwire\nDisallow: /careers");
    for _ in 0..2 {
        assert_eq!(
            scene.sync().await,
            "blocked 0 the robots.txt of example.com forbids reading it"
        );
    }
    assert_eq!(
        (scene.boards.asked("robots.txt").len(), scene.boards.asked("careers").len()),
        (2, 0)
    );
}

#[tokio::test]
async fn a_redirect_obeys_the_robots_txt_of_its_target() {
    let scene = Scene::following(PAGE.board).await;
    scene.boards.on("robots.txt", |_| "User-agent: *\nDisallow: /private");
    scene
        .boards
        .on("careers", |_| (StatusCode::FOUND, [("location", "https://jobs.example.com/private")]));
    assert_eq!(
        scene.sync().await,
        "blocked 0 the robots.txt of jobs.example.com forbids reading it"
    );
    assert!(scene.boards.asked("private").is_empty());
}

#[tokio::test]
async fn a_crawl_delay_and_a_short_retry_after_are_waited_out() {
    let scene = Scene::following(GREENHOUSE.board).await;
    scene.boards.on("robots.txt", |_| "User-agent: *\nCrawl-delay: 0.5");
    let was_asked = AtomicBool::new(false);
    scene.boards.on(GREENHOUSE.list, move |_| match was_asked.swap(true, Ordering::Relaxed) {
        false => (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "1")]).into_response(),
        true => Json(greenhouse_board(&[1])).into_response(),
    });
    let start = Instant::now();
    assert_eq!(scene.sync().await, "ok 1");
    let asked = scene.boards.asked(GREENHOUSE.list);
    assert!(asked[0].at - start >= Duration::from_millis(500));
    assert!(asked[1].at - asked[0].at >= Duration::from_millis(990));
}

#[tokio::test]
async fn an_unchanged_board_sends_nothing_and_its_postings_count_as_seen() {
    let scene = Scene::following(GREENHOUSE.board).await;
    scene.boards.on(GREENHOUSE.list, |asked| match asked.headers.contains_key("if-none-match") {
        true => StatusCode::NOT_MODIFIED.into_response(),
        false => ([("etag", "\"v1\"")], Json(greenhouse_board(&[1]))).into_response(),
    });
    let mut last_seen = Vec::new();
    for _ in 0..3 {
        assert_eq!(scene.sync().await, "ok 1");
        last_seen
            .extend(scene.site.database.texts("SELECT CAST(last_seen_at AS TEXT) FROM job").await);
    }
    assert!(last_seen.is_sorted_by(|earlier, later| earlier < later), "{last_seen:?}");
    assert_eq!(scene.boards.asked(GREENHOUSE.list)[2].headers["if-none-match"], "\"v1\"");
}

#[tokio::test]
async fn failures_back_off_until_a_read_succeeds() {
    let scene = Scene::following(GREENHOUSE.board).await;
    let minutes = "SELECT CAST((due_at - synced_at + 30000) / 60000 AS TEXT) FROM source";
    for expected in ["15", "30", "60", "360"] {
        if expected == "360" {
            (GREENHOUSE.serve)(&scene.boards, &[1]);
        }
        scene.sync().await;
        assert_eq!(scene.site.database.texts(minutes).await, [expected]);
    }
}

#[tokio::test]
async fn workday_tenants_share_the_pause_of_their_pod() {
    let scene = Scene::following("a.wd1.myworkdayjobs.com/Jobs").await;
    scene.boards.on("cxs/a/", |_| (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "7200")]));
    assert_starts(scene.sync().await, "blocked 0 ");
    for (tenant, pod, outcome) in [("b", "wd1", "blocked"), ("c", "wd5", "ok")] {
        let board = format!("{tenant}.{pod}.myworkdayjobs.com/Jobs");
        workday_site(&scene.boards, tenant, "Jobs", &[1]);
        scene.site.run(&["source", "add", &board]).await;
        let synced = scene.site.try_run(&["source", "sync", &board]).await;
        assert_starts(super::outcomes(&synced.stdout), outcome);
    }
    assert!(scene.boards.asked("b.wd1").is_empty());
}
