//! Interviews, offers and the calendar.

use reqwest::Method;
use serde_json::json;

use super::Search;
use crate::harness::{assert_includes, http};

#[tokio::test]
async fn a_round_is_added_once_changed_in_part_and_undone() {
    let search = Search::start(json!({})).await;
    let round =
        json!({ "at": "2031-03-07T09:00", "zone": "America/Chicago", "people": ["Priya Raman"] });
    search.track(0, json!({ "interview": round })).await;
    let job = search.track(0, json!({ "interview": round })).await;
    assert_includes(
        &job,
        &json!({ "stage": "interview", "interviews": [{ "startsAt": "2031-03-07T15:00:00Z" }] }),
    );
    assert_eq!(job["interviews"].as_array().unwrap().len(), 1);
    let moved =
        search.track(0, json!({ "interview": { "round": 1, "at": "2031-03-10T09:00" } })).await;
    let expected =
        json!([{ "startsAt": "2031-03-10T14:00:00Z", "people": ["Priya Raman"], "revision": 1 }]);
    assert_includes(&moved["interviews"], &expected);
    assert_eq!(search.track(0, json!({ "undo": true })).await["interviews"], job["interviews"]);
    assert_eq!(
        search.track(0, json!({ "interview": { "round": 1, "remove": true } })).await["interviews"],
        json!([])
    );
}

#[tokio::test]
async fn a_time_or_an_amount_that_could_mean_two_things_is_refused() {
    let search = Search::start(json!({})).await;
    for (mut change, field) in [
        (json!({ "interview": { "at": "2031-03-07T09:00" } }), "interview.zone"),
        (json!({ "interview": { "at": "2031-03-07T09:00", "zone": "Central" } }), "interview.zone"),
        (json!({ "interview": { "at": "2031-03-07", "zone": "UTC" } }), "interview.at"),
        (
            json!({ "interview": { "at": "2031-03-09T02:30", "zone": "America/Chicago" } }),
            "interview.at",
        ),
        (json!({ "interview": { "round": 4, "notes": "x" } }), "interview.round"),
        (json!({ "offer": { "base": 90000 } }), "offer.currency"),
        (json!({ "offer": { "deadline": "2031-02-30" } }), "offer.deadline"),
        (json!({ "offer": {}, "stage": "saved" }), "stage"),
        (json!({ "snoozeDays": 3 }), "snoozeDays"),
    ] {
        (change["jobId"], change["confirm"]) = (json!(search.jobs[0]), json!(true));
        assert_eq!(
            search.agent.refusal("track_job", change.clone()).await["field"],
            field,
            "{change}"
        );
    }
    assert_eq!(search.agent.call("get_board", json!({})).await["total"], 0);
}

#[tokio::test]
async fn offers_stand_side_by_side_against_the_posting_the_catalog_and_work_rights() {
    let search = Search::start(json!({})).await;
    let like = |n: i64| {
        let description =
            format!("Team {n}. The salary is ${},000 - ${},000 a year.", 90 + n, 100 + 20 * n);
        crate::harness::posting(
            &format!("x{n}"),
            json!({ "title": "Backend Engineer", "company": format!("Firm {n}"), "description": description }),
        )
    };
    search.site.import(&[0, 1, 2, 3].map(like)).await;
    search
        .post(
            "/api/profile/rights",
            json!({ "country": "US", "kind": "opt", "until": search.day(30) }),
        )
        .await;
    search
        .track(
            0,
            json!({ "offer": { "base": 130000, "currency": "usd", "equity": "2,000 options" } }),
        )
        .await;
    let hourly = json!({ "jobId": search.jobs[0], "offer": { "base": 65 }, "confirm": true });
    assert_eq!(search.agent.refusal("track_job", hourly).await["field"], "offer.per");
    search.track(0, json!({ "offer": { "bonus": 10000, "startOn": search.day(31) } })).await;
    search.track(2, json!({ "offer": { "base": 50, "per": "hour", "currency": "EUR", "startOn": search.day(30), "sponsorship": "H-1B" } })).await;
    let offers = search.show("offers").await;
    let first = json!({
        "yearly": 140000,
        "terms": { "equity": "2,000 options", "currency": "USD" },
        "againstPosting": "Within the posted range, 20,000 a year under its top",
    });
    assert_includes(
        &offers,
        &json!([first, { "yearly": 104000, "cautions": [], "againstPosting": null }]),
    );
    assert!(offers[0]["againstMarket"].as_str().unwrap().ends_with("3 go higher."), "{offers:#}");
    assert!(offers[1]["converted"].as_str().unwrap().starts_with("About USD"));
    assert_eq!(offers[0]["cautions"].as_array().unwrap().len(), 2);
    assert_eq!(search.due().await, ["work_right Backend Engineer"]);
    search.track(0, json!({ "followUpOn": search.day(0), "snoozeDays": 365 })).await;
    assert_eq!(search.due().await, ["work_right Backend Engineer"]);
    assert!(search.browser.page("/offers").await.contains("USD 140,000"));
}

#[tokio::test]
async fn a_feed_holds_no_notes_and_stops_when_it_is_replaced_or_revoked() {
    let search = Search::start(json!({})).await;
    search
        .track(0, json!({ "interview": { "at": "2031-03-07T15:00:00Z", "notes": "Zyzzyva" } }))
        .await;
    let make = async || {
        search.post("/api/calendar/feed", json!({})).await["url"].as_str().unwrap().to_owned()
    };
    let get = async |url: &str| http().get(url).send().await.unwrap();
    let (old, new) = (make().await, make().await);
    assert_eq!(get(&old).await.status(), 404);
    let feed = get(&new).await.text().await.unwrap();
    assert!(feed.contains("DTSTART:20310307T150000Z\r\n") && !feed.contains("Zyzzyva"), "{feed}");
    let export =
        search.agent.call("get_board", json!({ "show": "calendar", "export": true })).await;
    assert!(
        get(export["export"]["url"].as_str().unwrap())
            .await
            .text()
            .await
            .unwrap()
            .contains("20310307T150000Z")
    );
    let browser = &search.browser;
    browser.send(browser.request(Method::DELETE, "/api/calendar/feed").json(&json!({}))).await;
    assert_eq!(get(&new).await.status(), 404);
}
