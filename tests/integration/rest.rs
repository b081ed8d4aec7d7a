//! The REST door. `e2e/test_openapi.py` holds it to its document.

use serde_json::{Value, json};

use crate::harness::{Site, http, posting};

#[tokio::test]
async fn a_tool_answers_as_it_does_over_mcp_and_is_recorded() {
    let site = Site::start().await;
    site.import(&[posting("1", json!({}))]).await;
    let agent = site.agent(&[]).await;
    let request =
        http().post(site.url("/api/v1/search_jobs")).bearer_auth(agent.secret.as_ref().unwrap());
    let reply: Value = request.send().await.unwrap().json().await.unwrap();
    assert!(agent.call("get_activity", json!({})).await.to_string().contains("search_jobs"));
    assert_eq!(reply, agent.call("search_jobs", json!({})).await);
}

#[tokio::test]
async fn each_refusal_has_its_status_and_code() {
    let site = Site::with(json!({ "rate_limit": 4 })).await;
    let key = site.agent(&[]).await.secret.unwrap();
    for (tool, media_type, body, status, code) in [
        ("no_such_tool", "application/json", "{}", 404, "unknown_tool"),
        ("get_job", "text/plain", "{}", 415, "invalid_arguments"),
        ("get_job", "application/json", "[", 400, "invalid_arguments"),
        ("get_job", "application/json", r#"{"slag":"a"}"#, 400, "invalid_arguments"),
        ("get_job", "application/json", r#"{"slug":"a"}"#, 404, "not_found"),
        ("get_resume_text", "application/json", "{}", 409, "no_resume"),
        ("get_profile", "application/json", "{}", 429, "rate_limited"),
    ] {
        let request = http().post(site.url(&format!("/api/v1/{tool}"))).bearer_auth(&key);
        let response = request.header("content-type", media_type).body(body).send().await.unwrap();
        assert_eq!(response.status(), status, "{tool} {body}");
        assert_eq!(response.headers().contains_key("retry-after"), status == 429);
        assert_eq!(response.json::<Value>().await.unwrap()["code"], code);
    }
}
