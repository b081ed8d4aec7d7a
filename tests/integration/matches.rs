//! Saved searches, the rubric, the short list and the daily mail.

use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Agent, Site, assert_includes, posting};

async fn search_for(agent: &Agent, words: &str) {
    agent.call("save_search", json!({ "name": words, "q": words, "confirm": true })).await;
}

async fn titles(agent: &Agent, arguments: Value) -> Vec<String> {
    let found = agent.call("get_matches", arguments).await;
    let matches = found["matches"].as_array().unwrap().iter();
    matches.map(|job| job["title"].as_str().unwrap().to_owned()).collect()
}

async fn eventually(site: &Site, query: &str) -> Vec<String> {
    for _ in 0..600 {
        let rows = site.database.texts(query).await;
        if !rows.is_empty() {
            return rows;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("nothing came of {query}");
}

#[tokio::test]
async fn each_connection_is_told_of_a_match_once_and_a_one_off_search_leaves_none() {
    let site = Site::start().await;
    let (agent, reader) = (site.seeker().await, site.agent(&["--read-only"]).await);
    site.import(&[posting("a", json!({}))]).await;
    agent.call("search_jobs", json!({ "q": "python" })).await;
    assert_includes(
        &agent.call("get_matches", json!({})).await,
        &json!({ "total": 0, "searches": [] }),
    );

    search_for(&agent, "python").await;
    assert_eq!(titles(&agent, json!({})).await, ["Backend Engineer a"]);
    let weaker =
        json!({ "description": "Requirements\n- Python\n- Haskell\n- COBOL\n- FPGA design" });
    site.import(&[
        posting("b", json!({})),
        posting("c", weaker),
        posting("d", json!({ "description": "Nursing" })),
    ])
    .await;
    eventually(&site, "SELECT job_id FROM job_match LIMIT 1 OFFSET 2").await;
    assert_eq!(agent.call("agent_briefing", json!({})).await["newMatches"], 2);

    let first = agent.call("get_matches", json!({ "limit": 1 })).await;
    assert_includes(&first, &json!({ "total": 2, "matches": [{ "title": "Backend Engineer b" }] }));
    assert_eq!(
        titles(&agent, json!({ "cursor": first["nextCursor"] })).await,
        ["Backend Engineer c"]
    );
    assert!(titles(&agent, json!({})).await.is_empty());
    assert_eq!(titles(&reader, json!({ "search": "PYTHON" })).await.len(), 3);
    let fit = agent.call("check_fit", json!({ "jobId": first["matches"][0]["id"] })).await;
    assert_eq!(fit["score"], first["matches"][0]["fitScore"]);
}

#[tokio::test]
async fn a_dismissed_role_stays_away_when_it_is_posted_again() {
    let site = Site::start().await;
    let agent = site.seeker().await;
    site.import(&[posting("a", json!({})), posting("b", json!({}))]).await;
    search_for(&agent, "python").await;
    let found = agent.call("get_matches", json!({})).await["matches"].take();
    let (unwanted, wanted) = (&found[0], &found[1]);
    let review =
        json!({ "dismiss": [unwanted["id"]], "shortlist": [wanted["id"]], "confirm": true });
    agent.call("review_matches", review).await;

    let repost = json!({ "title": unwanted["title"], "description": "Python, once more" });
    site.import(&[posting("again", repost)]).await;
    assert!(titles(&agent, json!({ "view": "all" })).await.is_empty());
    assert_eq!(
        json!(titles(&agent, json!({ "view": "shortlist" })).await),
        json!([wanted["title"]])
    );
    assert_eq!(
        json!(titles(&agent, json!({ "view": "dismissed" })).await),
        json!([unwanted["title"]])
    );
    agent.call("review_matches", json!({ "restore": [unwanted["id"]], "confirm": true })).await;
    assert_eq!(json!(titles(&agent, json!({ "view": "all" })).await[0]), unwanted["title"]);
}

#[tokio::test]
async fn the_rubric_ranks_and_rules_out_and_no_agent_reads_it() {
    let site = Site::start().await;
    let (agent, owner) = (site.seeker().await, site.signed_in(&[]).await);
    let saying = |id, text| {
        posting(id, json!({ "description": format!("Requirements\n- Python\n\nAbout us\n{text}") }))
    };
    site.import(&[
        saying("a", "We allow sabbaticals."),
        saying("b", "We are kind."),
        saying("c", "We run casinos."),
    ])
    .await;
    search_for(&agent, "python").await;
    assert_eq!(titles(&agent, json!({})).await.len(), 3);

    for (stance, subject, value, status) in [
        ("prefer", "text", "sabbaticals", 200),
        ("exclude", "text", "betting, casinos", 200),
        ("require", "pay", "90,000 USD", 200),
        ("require", "location", "United States", 200),
        ("require", "pay", "plenty", 400),
    ] {
        let wish = json!({ "stance": stance, "subject": subject, "value": value, "weight": 5 });
        assert_eq!(owner.post("/api/rubric", wish).await.status(), status);
    }
    assert_eq!(
        titles(&agent, json!({ "view": "all" })).await,
        ["Backend Engineer a", "Backend Engineer b"]
    );
    assert!(titles(&agent, json!({})).await.is_empty(), "ranking again makes nothing new");
    assert_eq!(agent.call("search_jobs", json!({ "q": "python" })).await["total"], 3);
    assert!(owner.page("/matches").await.contains("sabbaticals"));
    for (tool, arguments) in [
        ("get_matches", json!({ "view": "all" })),
        ("get_activity", json!({})),
        ("get_preferences", json!({})),
        ("agent_briefing", json!({})),
    ] {
        assert!(!agent.call(tool, arguments).await.to_string().contains("sabbatical"), "{tool}");
    }
    let wish = json!({ "stance": "prefer", "subject": "remote", "weight": 1 });
    let by_token =
        crate::harness::http().post(site.url("/api/rubric")).bearer_auth(agent.secret.unwrap());
    assert_eq!(by_token.json(&wish).send().await.unwrap().status(), 403);
}

#[tokio::test]
async fn the_daily_mail_names_each_match_once() {
    let site = Site::start().await;
    let user = ["--user", "noor@example.com"];
    let (agent, owner) = (site.agent(&user).await, site.signed_in(&user).await);
    site.import(&[posting("a", json!({}))]).await;
    search_for(&agent, "python").await;
    assert_eq!(owner.post("/api/daily-mail", json!({ "on": true })).await.status(), 200);
    let booked = "SELECT subject FROM work WHERE kind = 'daily_mail' AND lease IS NULL";
    assert!(eventually(&site, "SELECT text FROM outbox").await[0].contains("Backend Engineer a"));
    eventually(&site, booked).await;

    site.import(&[posting("b", json!({}))]).await;
    site.advance(Duration::from_secs(25 * 3600));
    let second = eventually(&site, "SELECT text FROM outbox WHERE text LIKE '%Engineer b%'").await;
    assert!(!second[0].contains("Engineer a "), "{second:?}");
    assert_eq!(titles(&agent, json!({})).await.len(), 2);
}

#[tokio::test]
async fn only_what_was_shown_is_seen_and_no_wish_makes_it_new() {
    let site = Site::start().await;
    let (agent, owner) = (site.seeker().await, site.signed_in(&[]).await);
    site.import(&[posting("a", json!({})), posting("b", json!({}))]).await;
    search_for(&agent, "python").await;
    let shown = agent.call("get_matches", json!({ "limit": 1 })).await["matches"][0]["id"].take();
    assert_eq!(titles(&agent, json!({})).await.len(), 1);

    let new_on_site =
        async || owner.page("/matches?view=new").await.matches("name=\"jobIds[]\"").count();
    let take_back = async |path, body: &Value| {
        let request = owner.request(reqwest::Method::DELETE, path).json(body);
        assert_eq!(owner.send(request).await.status(), 200);
    };
    let shown = json!({ "jobIds": [shown] });
    owner.post("/api/matches/seen", shown.clone()).await;
    assert_eq!(new_on_site().await, 1);
    let wish = json!({ "stance": "exclude", "subject": "text", "value": "python", "weight": 1 });
    owner.post("/api/rubric", wish.clone()).await;
    assert_eq!(new_on_site().await, 0);
    take_back("/api/rubric", &wish).await;
    assert_eq!(new_on_site().await, 1);
    take_back("/api/matches/seen", &shown).await;
    assert_eq!(new_on_site().await, 2);
}

#[tokio::test]
async fn a_pay_wish_is_read_as_people_write_pay() {
    let site = Site::start().await;
    let owner = site.signed_in(&[]).await;
    for (pay, read) in [
        ("$150,000", "150,000 USD"),
        ("€85k", "85,000 EUR"),
        ("70.000 €", "70,000 EUR"),
        ("CAD 120000", "120,000 CAD"),
    ] {
        let wish = json!({ "stance": "prefer", "subject": "pay", "value": pay, "weight": 1 });
        assert_eq!(owner.post("/api/rubric", wish).await.status(), 200, "{pay}");
        assert!(owner.page("/matches").await.contains(&format!("Pays {read} or more")), "{pay}");
    }
}
