//! What the server does with a form that comes twice, or from a page that is out of date, and how
//! it words a refusal for a person. `e2e/` does the same in a browser, on every page.

use regex::Regex;
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Browser, Site, assert_includes, posting};

/// A page that stays open.
struct Tab<'a> {
    browser: &'a Browser,
    drawn: Value,
}

impl<'a> Tab<'a> {
    async fn open(browser: &'a Browser, number: u8) -> Self {
        let page = browser.page("/cart").await;
        let data = |name| {
            Regex::new(&format!(r#"data-{name}="(.*?)""#)).unwrap().captures(&page).unwrap()[1]
                .to_owned()
        };
        let revision: i64 = data("revision").parse().unwrap();
        let drawn = json!({
            "viewer": data("viewer"), "account": data("account"), "revision": revision, "tab": number,
        });
        Self { browser, drawn }
    }

    /// `ok`, or the code of the refusal.
    async fn send(&self, form: u8, path: &str, body: &Value) -> String {
        let mut sent = self.drawn.clone();
        sent["id"] = form.into();
        let request = self.browser.request(Method::POST, path).json(body);
        let reply = request.header("Jobwire-Form", sent.to_string()).send().await.unwrap();
        let reply: Value = reply.json().await.unwrap();
        reply["code"].as_str().unwrap_or("ok").to_owned()
    }
}

#[tokio::test]
async fn a_form_that_is_sent_many_times_at_once_acts_once() {
    let site = Site::start().await;
    let browser = site.signed_in(&[]).await;
    let (tab, key) = (Tab::open(&browser, 1).await, json!({ "scopes": ["read"] }));
    let sending = (0..4).map(|_| tab.send(1, "/api/keys", &key));
    let mut outcomes = futures_util::future::join_all(sending).await;
    outcomes.sort();
    assert_eq!(outcomes, ["ok", "repeated", "repeated", "repeated"]);
    assert_eq!(tab.send(2, "/api/keys", &key).await, "ok");
    assert_eq!(browser.export().await["credential"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn a_stale_page_cannot_undo_what_it_never_showed() {
    let site = Site::start().await;
    site.import(&[posting("1", json!({})), posting("2", json!({}))]).await;
    let (agent, browser) = (site.seeker().await, site.signed_in(&[]).await);
    let found = agent.call("search_jobs", json!({})).await;
    let [first, second] = [0, 1].map(|at| found["results"][at]["id"].clone());
    let to_saved = |job| json!({ "jobId": job, "stage": "saved", "confirm": true });
    let stale = Tab::open(&browser, 1).await;
    agent.call("report_application", json!({ "jobId": first, "status": "applied" })).await;

    assert_eq!(stale.send(1, "/api/tools/track_job", &to_saved(&first)).await, "stale");
    let board = agent.call("get_board", json!({ "jobId": first })).await;
    assert!(board.to_string().contains(r#""stage":"applied""#), "{board}");
    assert_eq!(stale.send(2, "/api/tools/track_job", &to_saved(&second)).await, "ok");
    let fresh = Tab::open(&browser, 2).await;
    assert_eq!(fresh.send(1, "/api/tools/track_job", &to_saved(&first)).await, "ok");
}

#[tokio::test]
async fn a_form_never_changes_an_account_that_it_was_not_drawn_for() {
    let site = Site::with(json!({ "signup": "open" })).await;
    let browser = site.signed_in(&["--user", "noor@example.com"]).await;
    let (tab, key) = (Tab::open(&browser, 1).await, json!({ "scopes": ["read"] }));
    browser.submit("/sign-out", &[]).await;
    assert_eq!(tab.send(1, "/api/keys", &key).await, "unauthorized");
    browser.sign_in(&site, &[]).await;
    assert_eq!(tab.send(1, "/api/keys", &key).await, "stale");
}

#[tokio::test]
async fn what_a_visitor_brings_at_sign_in_makes_no_page_stale() {
    let site = Site::with(json!({ "signup": "open" })).await;
    let (browser, path) = (site.stranger(), "/api/tools/update_preferences");
    for limit in 1..9 {
        browser.post(path, json!({ "dailyLimit": limit })).await;
    }
    browser.sign_in(&site, &["--user", "noor@example.com"]).await;
    let tab = Tab::open(&browser, 1).await;
    assert_eq!(tab.send(1, path, &json!({ "dailyLimit": 3 })).await, "ok");
}

#[tokio::test]
async fn a_person_is_refused_in_plain_words_and_an_agent_in_exact_ones() {
    let site = Site::start().await;
    let (agent, browser) = (site.agent(&[]).await, site.signed_in(&[]).await);
    for (tool, arguments, plain, exact) in [
        ("save_search", json!({ "name": " " }), "`name` cannot be empty.", "matching"),
        ("collect_get_task", json!({ "taskId": "x" }), "No task has that id.", "collect_list"),
    ] {
        let reply = browser.post(&format!("/api/tools/{tool}"), arguments.clone()).await;
        assert_includes(&reply.json().await.unwrap(), &json!({ "message": plain }));
        assert!(agent.refusal(tool, arguments).await.to_string().contains(exact), "{tool}");
    }
}
