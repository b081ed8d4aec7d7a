//! The pages, and the rules of the web API.

use std::time::Duration;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use reqwest::{Method, Response};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::harness::{Behaviour, Browser, FakeModel, RESUME, Site, assert_includes, posting};

const PAGES: [&str; 8] = [
    "/",
    "/jobs",
    "/cart",
    "/profile",
    "/agent",
    "/agent/activity",
    "/agent/protocol",
    "/settings",
];
const ANA: [&str; 2] = ["--user", "ana@example.com"];

async fn reply(response: Response) -> Value {
    let (status, body) = (response.status(), response.json().await.unwrap());
    assert_eq!(status, 200, "{body}");
    body
}

async fn send(browser: &Browser, method: Method, path: &str, body: Value) -> Response {
    browser.send(browser.request(method, path).json(&body)).await
}

async fn tool(browser: &Browser, name: &str, arguments: Value) -> Value {
    reply(browser.post(&format!("/api/tools/{name}"), arguments).await).await
}

fn file(name: &str, text: &str) -> Value {
    json!({ "file": { "fileName": name, "base64": BASE64_STANDARD.encode(text) } })
}

/// The operator's browser, with a resume, and the slugs of `count` jobs.
async fn seeker(site: &Site, count: usize) -> (Browser, Vec<Value>) {
    let postings: Vec<Value> = (0..count).map(|id| posting(&id.to_string(), json!({}))).collect();
    site.import(&postings).await;
    let browser = site.signed_in(&[]).await;
    reply(browser.post("/api/profile/resume", file("resume.md", RESUME)).await).await;
    let found = tool(&browser, "search_jobs", json!({ "limit": 50 })).await;
    let slugs = found["results"].as_array().unwrap().iter().map(|job| job["slug"].clone());
    (browser, slugs.collect())
}

#[tokio::test]
async fn reading_and_refused_requests_make_no_owner() {
    let site = Site::with(json!({ "signup": "open" })).await;
    let browser = site.stranger();
    for path in PAGES {
        let response = browser.get(path).await;
        assert_eq!(response.status(), 200, "{path}");
        let policy = response.headers()["content-security-policy"].to_str().unwrap();
        assert!(policy.contains("frame-ancestors 'none'") && !policy.contains("unsafe"), "{path}");
    }
    assert_eq!(reply(browser.get("/api/pow?for=fit").await).await, json!({ "required": false }));
    for (method, path) in [
        (Method::POST, "/api/tools/log_note"),
        (Method::PATCH, "/api/profile/rights"),
        (Method::DELETE, "/api/keys/any"),
    ] {
        let request = || browser.request(method.clone(), path);
        assert_eq!(browser.send(request().body("{}")).await.status(), 415, "{path}");
        for (name, value) in [("sec-fetch-site", "cross-site"), ("origin", "https://example.com")] {
            let crossing = request().header(name, value).json(&json!({}));
            assert_eq!(browser.send(crossing).await.status(), 403, "{path}");
        }
    }
    assert_eq!(site.database.texts("SELECT id FROM account").await, ["local"]);
    tool(&browser, "log_note", json!({ "message": "<b>Hello</b>" })).await;
    let page = browser.page("/agent").await;
    assert!(page.contains("Hello") && !page.contains("<b>Hello"));
}

#[tokio::test]
async fn a_used_up_budget_says_when_to_return() {
    let site = Site::start().await;
    let (browser, slugs) = seeker(&site, 21).await;
    for slug in &slugs[1..] {
        tool(&browser, "get_apply_pack", json!({ "slug": slug })).await;
    }
    let refused = browser.post("/api/tools/get_apply_pack", json!({ "slug": slugs[0] })).await;
    assert_eq!(refused.status(), 429);
    let wait: u32 = refused.headers()["retry-after"].to_str().unwrap().parse().unwrap();
    assert!((3000..=3600).contains(&wait));
    assert_eq!(refused.json::<Value>().await.unwrap()["code"], "rate_limited");
}

async fn solved(browser: &Browser, purpose: &str) -> Value {
    let mut challenge =
        reply(browser.get(&format!("/api/pow?for={purpose}")).await).await["challenge"].take();
    assert_includes(&challenge, &json!({ "v": 1, "algorithm": "SHA-256" }));
    let salt = challenge["salt"].as_str().unwrap();
    let wanted = hex::decode(challenge["challenge"].as_str().unwrap()).unwrap();
    let mut numbers = 0..=challenge["maxNumber"].as_u64().unwrap();
    let number = numbers.find(|number| Sha256::digest(format!("{salt}{number}"))[..] == wanted);
    challenge["number"] = number.unwrap().into();
    challenge
}

#[tokio::test]
async fn a_model_call_takes_a_proof_that_works_once() {
    let opinion =
        |material: &Value| json!({ "score": material["ruleScore"], "matches": [], "gaps": [] });
    let model = FakeModel::start(Behaviour::Answer(opinion)).await;
    let settings =
        json!({ "model_provider": "openai", "model_url": model.url(), "fast_model": "quick" });
    let site = Site::with(settings).await;
    let (browser, slugs) = seeker(&site, 3).await;
    assert_eq!(reply(site.stranger().get("/api/pow?for=fit").await).await["required"], false);
    let check = async |job: usize, solution: &Value| {
        let pow = BASE64_URL_SAFE_NO_PAD.encode(solution.to_string());
        tool(&browser, "check_fit", json!({ "slug": slugs[job], "pow": pow })).await["model"].take()
    };

    let (first, second) = (solved(&browser, "fit").await, solved(&browser, "fit").await);
    let altered = |field: &str, value: Value| {
        let mut solution = first.clone();
        solution[field] = value;
        solution
    };
    for worthless in [
        Value::Null,
        altered("number", json!(first["number"].as_u64().unwrap() + 1)),
        altered("expiresAt", json!("2100-01-01T00:00:00Z")),
        solved(&browser, "pack").await,
    ] {
        assert_eq!(check(0, &worthless).await, "heuristic:fallback");
    }
    assert!(model.questions().is_empty());

    assert_eq!(check(0, &first).await, "quick");
    assert_eq!(check(1, &first).await, "heuristic:fallback", "it was used");
    assert_eq!(check(0, &second).await, "quick");
    assert_eq!(check(1, &second).await, "quick", "the cached result left it unused");
    let late = solved(&browser, "fit").await;
    site.advance(Duration::from_secs(601));
    assert_eq!(check(2, &late).await, "heuristic:fallback");
    assert_eq!(model.questions().len(), 2);
}

#[tokio::test]
async fn only_the_facts_that_were_changed_outlive_a_new_resume() {
    let site = Site::start().await;
    let (browser, _) = seeker(&site, 1).await;
    let correct = async |form| send(&browser, Method::PATCH, "/api/profile/facts", form).await;
    let form =
        json!({ "name": "Imani Castellan", "location": " Porto ", "contact": { "phone": "" } });
    reply(correct(form).await).await;
    let refused = correct(json!({ "experience": [{ "title": "Cook", "start": "June" }] })).await;
    assert_eq!(refused.json::<Value>().await.unwrap()["field"], "experience.0.start");

    let renamed = RESUME.replace("Imani Castellan", "Imani Okonkwo");
    reply(browser.post("/api/profile/resume", file("new.md", &renamed)).await).await;
    let expected =
        json!({ "name": "Imani Okonkwo", "location": "Porto", "contact": { "phone": null } });
    assert_includes(&tool(&browser, "get_profile", json!({})).await, &expected);
    assert!(browser.page("/profile").await.contains("Location: “Porto” in place of"));
    reply(send(&browser, Method::DELETE, "/api/profile/facts", json!({})).await).await;
    assert_ne!(tool(&browser, "get_profile", json!({})).await["location"], "Porto");
}

#[tokio::test]
async fn the_search_box_reads_titles_and_employers_alone() {
    let site = Site::start().await;
    let changes = json!({ "title": "C++ Developer", "postedAt": jiff::Timestamp::now() });
    site.import(&[posting("1", changes), posting("2", json!({}))]).await;
    let browser = site.stranger();
    for (query, expected) in [
        ("q=c%2B%2B+larkspur&country=&tracks=all&maxYoe=3", ">1 job<"),
        ("q=Larkspur", ">2 jobs<"),
        ("window=1d", ">today<"),
        ("q=python", "No job matches"),
        ("country=DE", "selected>Germany<"),
        ("country=ALL", "selected>Anywhere<"),
    ] {
        assert!(browser.page(&format!("/jobs?{query}")).await.contains(expected), "{query}");
    }
    assert_eq!(browser.get("/jobs?country=Atlantis").await.status(), 400);
    assert_eq!(browser.get("/jobs/none").await.status(), 404);
}

#[tokio::test]
async fn a_posting_in_markdown_is_shown_without_its_marks() {
    let site = Site::start().await;
    let description =
        "**The role**\n\n------\n\nA **full\\-time** post.\n\n### Skills\n* C# and C\\+\\+";
    site.import(&[posting("1", json!({ "description": description }))]).await;
    let slugs = site.database.texts("SELECT slug FROM job").await;
    let page = site.stranger().page(&format!("/jobs/{}", slugs[0])).await;
    for shown in ["<h3>The role<", "<p>A full-time post.<", "<h3>Skills<", "<li>C# and C++<"] {
        assert!(page.contains(shown), "{shown}");
    }
    assert!(!page.contains("------"));
}

#[tokio::test]
async fn only_the_operator_sees_the_operators_page_or_fills_the_catalog() {
    let site = Site::start().await;
    let (operator, user) = (site.signed_in(&[]).await, site.signed_in(&ANA).await);
    let register = "Fiscal Year,Employer,Initial Approval,Continuing Approval\n\
        2017,LARKSPUR PAY INC,30,1200\n2018,LARKSPUR PAY INC,40,1300\n";
    for (path, body) in [
        ("/api/operator/postings", file("jobs.jsonl", &posting("1", json!({})).to_string())),
        ("/api/operator/registers", file("h1b.csv", register)),
    ] {
        assert_eq!(user.post(path, body.clone()).await.status(), 403);
        reply(operator.post(path, body).await).await;
    }
    assert_eq!(user.get("/operator").await.status(), 403);
    assert!(operator.page("/operator").await.contains("FY2018"));
    let found = tool(&user, "search_jobs", json!({})).await;
    let page = user.page(&format!("/jobs/{}", found["results"][0]["slug"].as_str().unwrap())).await;
    assert!(page.contains("1,230") && page.contains("1,340"));
}

#[tokio::test]
async fn the_record_shows_what_a_request_acted_on() {
    let site = Site::start().await;
    let (browser, slugs) = seeker(&site, 1).await;
    let agent = site.agent(&[]).await;
    agent.call("get_job", json!({ "slug": slugs[0] })).await;
    agent.refusal("get_job", json!({ "slug": "no-such-job" })).await;
    // An export waits for the outcomes to be written.
    browser.export().await;
    let page = browser.page("/agent/activity").await;
    assert!(page.contains(&format!("href=\"/jobs/{}\"", slugs[0].as_str().unwrap())));
    assert!(page.contains(">no-such-job<"));
}

#[tokio::test]
async fn a_key_has_its_scopes_and_only_its_owner_revokes_it() {
    let site = Site::start().await;
    let (owner, other) = (site.signed_in(&[]).await, site.signed_in(&ANA).await);
    let wanted = json!({ "name": "Reader", "isUrl": true, "scopes": ["read"], "days": 7 });
    let secret = reply(owner.post("/api/keys", wanted).await).await["secret"].take();
    let secret = secret.as_str().unwrap();
    let agent = crate::harness::Agent::new(site.url(&format!("/api/mcp/k/{secret}")), None);
    assert_eq!(agent.call("agent_briefing", json!({})).await["access"]["scope"], "read");
    let page = owner.page("/agent").await;
    assert!(page.contains("in 7 days") && !page.contains(secret));
    let path = format!("/api/keys/{}", site.database.texts("SELECT id FROM credential").await[0]);
    assert_eq!(send(&other, Method::DELETE, &path, json!({})).await.status(), 404);
    reply(send(&owner, Method::DELETE, &path, json!({})).await).await;
    assert!(owner.page("/agent").await.contains(">Revoked<"));
}

#[tokio::test]
async fn every_link_within_the_protocol_page_has_its_heading() {
    let site = Site::start().await;
    let page = site.stranger().page("/agent/protocol").await;
    let anchors: Vec<&str> =
        page.split("href=\"#").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert!(anchors.contains(&"agent_briefing") && page.contains(&site.url("/api/mcp")));
    for anchor in anchors {
        assert!(page.contains(&format!("id=\"{anchor}\"")), "{anchor}");
    }
}
