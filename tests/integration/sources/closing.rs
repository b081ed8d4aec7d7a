//! When a posting closes, and when it must not.

use axum::http::StatusCode;
use axum::response::Html;

use super::systems::*;
use super::{Scene, assert_starts};

#[tokio::test]
async fn a_suddenly_empty_board_gets_a_second_look_and_its_jobs_return_as_they_were() {
    let scene = Scene::holding(&ASHBY, &[1, 2]).await;
    let names = async || scene.site.database.texts("SELECT id || slug FROM job ORDER BY id").await;
    let before = names().await;
    for (ids, outcome) in [
        (&[][..], "empty 2 it suddenly lists nothing"),
        (&[1, 2], "ok 2"),
        (&[], "empty 2 it suddenly lists nothing"),
        (&[], "empty 0"),
        (&[1, 2], "ok 2"),
    ] {
        (ASHBY.serve)(&scene.boards, ids);
        assert_starts(scene.sync().await, outcome);
        assert_eq!(scene.open().await.is_empty(), outcome == "empty 0");
    }
    assert_eq!(names().await, before);
}

#[tokio::test]
async fn a_lever_posting_stays_open_while_its_page_takes_applications() {
    let scene = Scene::holding(&LEVER, &[1, 2, 3, 4]).await;
    (LEVER.serve)(&scene.boards, &[1]);
    scene.boards.on("jobs.eu.lever.co/norvale/2", |_| Html("<a>Apply for this job</a>"));
    scene.boards.on("jobs.eu.lever.co/norvale/3", |_| StatusCode::BAD_GATEWAY);
    scene.sync().await;
    assert_eq!(scene.open().await, ["Analyst 1", "Analyst 2", "Analyst 3"]);
    scene.boards.on("jobs.eu.lever.co/norvale/", |_| StatusCode::NOT_FOUND);
    scene.sync().await;
    assert_eq!(scene.open().await, ["Analyst 1"]);
}

#[tokio::test]
async fn a_closure_banner_closes_a_page_at_once() {
    let scene = Scene::following("example.com/jobs/1").await;
    scene.boards.on("jobs/1", |_| posting_page(1));
    assert_eq!(scene.sync().await, "ok 1");
    scene.boards.on("jobs/1", |_| Html("<h1>THIS VACANCY HAS CLOSED</h1>"));
    assert_eq!(scene.sync().await, "empty 0 the page says that the posting has closed");
    assert!(scene.open().await.is_empty());
}

#[tokio::test]
async fn a_posting_that_leaves_a_careers_page_stays_open_while_its_own_page_does() {
    let scene = Scene::holding(&PAGE, &[1, 2]).await;
    scene.boards.on(PAGE.list, |_| Html("<a href='/jobs/2'>Newest</a>"));
    assert_eq!(scene.sync().await, "ok 2");
}

#[tokio::test]
async fn postings_that_share_a_page_close_one_by_one() {
    let scene = Scene::following("example.com/jobs").await;
    scene.boards.on("com/jobs", |_| Html(posting_page(1).0 + &posting_page(2).0));
    assert_eq!(scene.sync().await, "ok 2");
    scene.boards.on("com/jobs", |_| posting_page(2));
    scene.sync().await;
    assert_eq!(scene.open().await, ["Analyst 2"]);
}

#[tokio::test]
async fn a_workday_requisition_is_one_job_until_every_site_drops_it() {
    let scene = Scene::following("a.wd5.myworkdayjobs.com/One").await;
    for other in ["a.wd5.myworkdayjobs.com/Two", "b.wd5.myworkdayjobs.com/One"] {
        scene.site.run(&["source", "add", other]).await;
    }
    workday_site(&scene.boards, "b", "One", &[7710]);
    let both = &[1, 7710][..];
    for (one, two, open) in [(both, both, 2), (&[1], both, 2), (&[1], &[1], 1)] {
        workday_site(&scene.boards, "a", "One", one);
        workday_site(&scene.boards, "a", "Two", two);
        scene.sync().await;
        assert_eq!(scene.open().await[1..], vec!["Analyst 7710"; open]);
    }
}

#[tokio::test]
async fn a_requisition_that_two_sites_drop_at_once_closes() {
    let scene = Scene::following("a.wd5.myworkdayjobs.com/One").await;
    scene.site.run(&["source", "add", "a.wd5.myworkdayjobs.com/Two"]).await;
    for ids in [&[1, 2][..], &[1]] {
        workday_site(&scene.boards, "a", "One", ids);
        workday_site(&scene.boards, "a", "Two", ids);
        scene.sync().await;
        assert_eq!(scene.open().await.len(), ids.len());
    }
}

#[tokio::test]
async fn a_live_read_updates_and_closes_what_was_imported() {
    let scene = Scene::following(GREENHOUSE.board).await;
    scene.site.file("saved.json", greenhouse_board(&[1, 2]).to_string());
    scene.site.run(&["import", "jobs", "saved.json"]).await;
    (GREENHOUSE.serve)(&scene.boards, &[1]);
    scene.sync().await;
    assert_eq!(scene.open().await, ["Analyst 1"]);
}

#[tokio::test]
async fn a_board_that_is_not_found_for_a_week_has_moved() {
    let scene = Scene::holding(&GREENHOUSE, &[1, 2]).await;
    let four_days_pass = "UPDATE source SET gone_since = gone_since - 4 * 86400000";
    for (status, open) in [(404, 2), (404, 2), (502, 2), (404, 2), (404, 2), (404, 0)] {
        scene.boards.on(GREENHOUSE.list, move |_| StatusCode::from_u16(status).unwrap());
        assert_starts(scene.sync().await, &format!("failed {open} it answered {status}"));
        assert_eq!(scene.open().await.len(), open);
        scene.site.database.execute(four_days_pass).await;
    }
    (GREENHOUSE.serve)(&scene.boards, &[1]);
    assert_eq!(scene.sync().await, "ok 1");
}

#[tokio::test]
async fn an_old_file_does_not_reopen_what_a_read_closed() {
    let scene = Scene::holding(&GREENHOUSE, &[1, 2]).await;
    let edited = greenhouse_board(&[1, 2]).to_string().replace("Analyst", "Trainee");
    scene.site.file("saved.json", edited);
    (GREENHOUSE.serve)(&scene.boards, &[1]);
    scene.sync().await;
    let report = scene.site.run(&["import", "jobs", "saved.json"]).await;
    assert!(report.contains("0 updated, 0 unchanged, 2 skipped as older"), "{report}");
    assert_eq!(scene.open().await, ["Analyst 1"]);
}
