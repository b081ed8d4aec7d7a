//! The site's routes, as the schema has them.

use jobwire_protocol::{Operation, RouteAccess};
use regex::Regex;
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Browser, RESUME, Site};

async fn refusal(browser: &Browser, route: &str, body: Value) -> Value {
    let (method, path) = route.split_once(' ').unwrap();
    let response = browser.send(browser.request(method.parse().unwrap(), path).json(&body)).await;
    assert_eq!(response.status(), 400, "{route}");
    response.json().await.unwrap()
}

#[tokio::test]
async fn every_route_refuses_a_field_that_it_does_not_know() {
    let site = Site::start().await;
    let operator = site.signed_in(&[]).await;
    operator.post("/api/hiring", json!({ "slug": "ours", "name": "Ours" })).await;
    let key = site.run(&["key", "create", "--scope", "ingest"]).await;
    let variable = Regex::new(r"\{\w+\}").unwrap();
    let routes: Vec<_> = Operation::all().iter().filter_map(|one| one.route.as_ref()).collect();
    assert!(routes.len() > 50);
    for route in routes {
        let query = if route.method == "GET" { "?untill=1" } else { "" };
        let path = format!("{}{query}", variable.replace_all(&route.path, "ours"));
        let mut request = operator.request(route.method.parse().unwrap(), &path);
        if route.access == RouteAccess::Key {
            request = request.bearer_auth(&key);
        }
        let response = request.json(&json!({ "untill": 1 })).send().await.unwrap();
        assert_eq!(response.status(), 400, "{path}");
        let text = response.text().await.unwrap();
        assert!(text.contains("untill") || text.contains("is required"), "{path}: {text}");
    }
    let right = json!({ "country": "US", "kind": "opt" });
    let misplaced = refusal(&operator, "POST /api/profile/rights?until=2027-06-30", right).await;
    assert!(misplaced["message"].as_str().unwrap().contains("`until` is in the address"));
}

#[tokio::test]
async fn a_misspelt_or_impossible_fact_is_refused_and_nothing_is_stored() {
    let site = Site::start().await;
    let browser = site.signed_in(&[]).await;
    browser.upload_resume("resume.md", RESUME).await;
    let agent = site.agent(&[]).await;
    let before = agent.call("get_profile", json!({})).await;

    let right = json!({ "country": "US", "kind": "opt", "untill": "2030-01-01" });
    let error = refusal(&browser, "POST /api/profile/rights", right).await;
    assert!(error["message"].as_str().unwrap().contains("Did you mean `until`?"), "{error}");
    for (route, body, field) in [
        ("PATCH /api/profile/facts", json!({ "years": -5 }), "years"),
        (
            "PATCH /api/profile/facts",
            json!({ "experience": [{ "titel": "Cook" }] }),
            "experience.0.titel",
        ),
        ("PATCH /api/profile/rights", json!({}), "needsSponsorship"),
    ] {
        assert_eq!(refusal(&browser, route, body).await["field"], field);
    }
    assert_eq!(agent.call("get_profile", json!({})).await, before);
}

#[tokio::test]
async fn null_removes_a_fact_at_any_depth_and_the_rest_stays() {
    let site = Site::start().await;
    let browser = site.signed_in(&[]).await;
    browser.upload_resume("resume.md", RESUME).await;
    let edits = json!({ "contact": { "email": null }, "location": "" });
    let request = browser.request(Method::PATCH, "/api/profile/facts").json(&edits);
    assert_eq!(browser.send(request).await.status(), 200);
    let profile = site.agent(&[]).await.call("get_profile", json!({})).await;
    assert_eq!([&profile["contact"]["email"], &profile["location"]], [&Value::Null; 2]);
    assert!(profile["contact"]["phone"].is_string() && profile["name"].is_string());
}

#[tokio::test]
async fn no_agent_can_reach_a_route_by_its_name() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let call = json!({ "name": "create_key", "arguments": { "scopes": ["read"] } });
    assert!(agent.rpc("tools/call", call).await["error"].is_object());
    let rest = crate::harness::http().post(site.url("/api/v1/create_key"));
    assert_eq!(rest.bearer_auth(agent.secret.unwrap()).send().await.unwrap().status(), 404);
}
