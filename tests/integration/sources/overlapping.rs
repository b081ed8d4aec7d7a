//! Two reads of one board at the same time.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::{Json, Router};
use serde_json::json;
use tokio::sync::Notify;

use super::Scene;
use super::systems::*;

/// A board whose first answer is made when it is asked for, and sent when it is let go.
#[derive(Default)]
struct SlowBoard {
    ids: Mutex<Vec<u32>>,
    requests: AtomicUsize,
    was_asked: Notify,
    let_go: Notify,
}

async fn following_a_slow_board(ids: &[u32]) -> (Scene, Arc<SlowBoard>) {
    let board = Arc::new(SlowBoard { ids: Mutex::new(ids.to_vec()), ..SlowBoard::default() });
    let served = board.clone();
    let answer = async move || {
        let reply = greenhouse_board(&served.ids.lock().unwrap());
        if served.requests.fetch_add(1, Ordering::SeqCst) == 0 {
            served.was_asked.notify_one();
            served.let_go.notified().await;
        }
        Json(reply)
    };
    let routes = Router::new().route("/v1/boards/norvale/jobs", axum::routing::get(answer));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let here = format!("greenhouse.io=http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, routes).into_future());
    let scene = Scene::new(json!({"board_urls": [here]})).await;
    scene.site.run(&["source", "add", GREENHOUSE.board]).await;
    (scene, board)
}

#[tokio::test]
async fn a_command_waits_for_the_read_that_the_server_has_begun() {
    let (mut scene, board) = following_a_slow_board(&[1, 2]).await;
    scene.site.restart().await;
    board.was_asked.notified().await;
    *board.ids.lock().unwrap() = vec![2, 3];
    let let_go = async {
        // A command that did not wait would ask meanwhile.
        tokio::time::sleep(Duration::from_secs(2)).await;
        assert_eq!(board.requests.load(Ordering::SeqCst), 1);
        board.let_go.notify_one();
    };
    assert_eq!(tokio::join!(scene.sync(), let_go).0, "ok 2");
    assert_eq!(scene.open().await, ["Analyst 2", "Analyst 3"]);
}

#[tokio::test]
async fn a_read_that_outlives_its_lease_undoes_no_later_one() {
    let (scene, board) = following_a_slow_board(&[1]).await;
    let later = async {
        board.was_asked.notified().await;
        *board.ids.lock().unwrap() = vec![1, 2];
        scene.site.database.execute("UPDATE work SET lease_ends_at = 0").await;
        assert_eq!(scene.sync().await, "ok 2");
        board.let_go.notify_one();
    };
    assert_eq!(tokio::join!(scene.sync(), later).0, "ok 2");
    assert_eq!(scene.open().await, ["Analyst 1", "Analyst 2"]);
}

#[tokio::test]
async fn a_read_does_not_close_what_a_file_showed_after_it_began() {
    let (scene, board) = following_a_slow_board(&[1]).await;
    let import = async {
        board.was_asked.notified().await;
        // A file's time can lag the clock by a tick.
        tokio::time::sleep(Duration::from_millis(50)).await;
        scene.site.file("saved.json", greenhouse_board(&[1, 2]).to_string());
        scene.site.run(&["import", "jobs", "saved.json"]).await;
        board.let_go.notify_one();
    };
    tokio::join!(scene.sync(), import);
    assert_eq!(scene.open().await, ["Analyst 1", "Analyst 2"]);
}
