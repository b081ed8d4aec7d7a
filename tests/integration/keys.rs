//! Header keys, connector URLs and the activity record.

use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Agent, Site, assert_includes, http, posting};

async fn is_accepted(agent: &Agent) -> bool {
    agent.rpc("ping", json!({})).await.get("result").is_some()
}

#[tokio::test]
async fn a_stranger_is_told_how_to_connect() {
    let site = Site::start().await;
    for secret in [None, Some("fh_live_unknown".to_owned())] {
        let response = Agent::new(site.url("/api/mcp"), secret).post().send().await.unwrap();
        assert_eq!(response.status(), 401);
        assert!(response.headers()["WWW-Authenticate"].to_str().unwrap().starts_with("Bearer"));
        let body: Value = response.json().await.unwrap();
        assert_includes(
            &body,
            &json!({ "error": "unauthorized", "howTo": { "createKey": site.url("/agent") } }),
        );
        assert!(
            ["headerForm", "urlForm", "claudeCode"]
                .iter()
                .all(|form| body["howTo"][form].is_string())
        );
    }
}

#[tokio::test]
async fn only_a_hash_is_kept_and_revoking_bites_at_once() {
    let site = Site::start().await;
    let agent = site.agent(&["--name", "Laptop"]).await;
    let secret = agent.secret.clone().unwrap();
    assert!(secret.starts_with("fh_live_") && is_accepted(&agent).await);
    let stored =
        site.database.texts("SELECT prefix || ' ' || hash || ' ' || name FROM credential").await;
    assert!(
        stored[0].starts_with(&format!("{} ", &secret[..12])) && !stored[0].contains(&secret[12..])
    );
    site.run(&["key", "revoke", &secret[..12]]).await;
    assert!(!is_accepted(&agent).await);
    assert!(site.run(&["key", "list"]).await.contains("revoked"));
}

#[tokio::test]
async fn a_connector_url_expires_in_either_form() {
    let site = Site::start().await;
    let by_url = site.agent(&["--url", "--expires", "2d"]).await;
    let token = by_url.endpoint.rsplit('/').next().unwrap().to_owned();
    assert!(token.starts_with("fh_url_"));
    let by_header = Agent::new(site.url("/api/mcp"), Some(token));
    assert!(is_accepted(&by_url).await && is_accepted(&by_header).await);
    site.advance(Duration::from_hours(49));
    assert!(!is_accepted(&by_url).await && !is_accepted(&by_header).await);
}

#[tokio::test]
async fn a_header_key_in_a_url_works_and_is_marked() {
    let site = Site::start().await;
    let secret = site.run(&["key", "create"]).await;
    assert!(!site.run(&["key", "list"]).await.contains("legacy"));
    assert!(is_accepted(&Agent::new(site.url(&format!("/api/mcp/k/{secret}")), None)).await);
    assert!(site.run(&["key", "list"]).await.contains("legacy URL key"));
}

#[tokio::test]
async fn ten_credentials_are_active_at_most() {
    let site = Site::stopped(json!({})).await;
    site.run(&["key", "create", "--url", "--expires", "1ms"]).await;
    let mut last = String::new();
    for _ in 0..5 {
        site.run(&["key", "create"]).await;
        last = site.run(&["key", "create", "--url"]).await;
    }
    assert!(site.try_run(&["key", "create"]).await.stderr.contains("already 10"));
    site.run(&["key", "revoke", &last]).await;
    site.run(&["key", "create"]).await;
}

#[tokio::test]
async fn a_read_only_connection_does_not_have_the_writing_tools() {
    let site = Site::start().await;
    let reader = site.agent(&["--url", "--read-only"]).await;
    let writing = [
        "update_preferences",
        "add_to_queue",
        "remove_from_queue",
        "report_application",
        "log_note",
    ];
    let listed = reader.rpc("tools/list", json!({})).await["result"]["tools"].clone();
    for tool in writing {
        assert!(listed.as_array().unwrap().iter().all(|entry| entry["name"] != tool));
        let refusal = reader.rpc("tools/call", json!({ "name": tool })).await;
        assert!(refusal["error"]["message"].as_str().unwrap().starts_with("Unknown tool"));
    }
    let briefing = reader.call("agent_briefing", json!({})).await;
    assert_includes(&briefing["access"], &json!({ "scope": "read", "unavailableTools": writing }));
    let prompt = reader.rpc("prompts/get", json!({ "name": "apply_next" })).await;
    for text in [briefing["instructions"].to_string(), prompt.to_string()] {
        assert!(
            text.contains("tell the user what you submitted")
                && !text.contains("report_application")
        );
    }
    assert!(reader.rpc("initialize", json!({})).await.to_string().contains("read-only"));
}

#[tokio::test]
async fn the_record_has_every_request_and_no_ones_text() {
    let site = Site::start().await;
    site.import(&[posting("1", json!({}))]).await;
    site.seeker().await;
    let agent = site.agent(&["--name", "Scout"]).await;
    let id = agent.call("search_jobs", json!({ "q": "python" })).await["results"][0]["id"].clone();
    agent.call("add_to_queue", json!({ "jobId": id })).await;
    agent.refusal("get_job", json!({ "slug": "imani@example.com" })).await;
    agent.rpc("tools/list", json!({})).await;
    let record = agent.call("get_activity", json!({ "limit": 6 })).await;
    let expected = json!([
        { "action": "get_activity", "outcome": "pending" },
        { "action": "tools/list", "outcome": "ok", "actor": "agent", "actorName": "Scout" },
        { "action": "get_job", "outcome": "not_found", "target": null },
        { "action": "add_to_queue", "outcome": "ok", "kind": "queue", "target": id },
        { "action": "search_jobs", "kind": "request" },
        { "action": "key create", "actor": "command", "kind": "key" },
    ]);
    assert_includes(&record["items"], &expected);
    let older = agent.call("get_activity", json!({ "cursor": record["nextCursor"] })).await;
    assert_includes(
        &older["items"],
        &json!([{ "action": "key create" }, { "action": "import resume" }]),
    );
    assert!(!format!("{record}{older}").to_lowercase().contains("imani"));

    let other = site.agent(&["--user", "odile@example.com"]).await;
    assert_eq!(other.call("get_activity", json!({})).await["items"].as_array().unwrap().len(), 2);
    assert_eq!(other.call("list_queue", json!({})).await["counts"]["total"], 0);
}

#[tokio::test]
async fn no_change_is_made_when_the_record_cannot_be_written() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    site.database.execute("ALTER TABLE activity RENAME TO elsewhere").await;
    let change = json!({ "name": "update_preferences", "arguments": { "dailyLimit": 3 } });
    assert_eq!(agent.rpc("tools/call", change).await["error"]["code"], -32603);
    let rest =
        http().post(site.url("/api/v1/update_preferences")).json(&json!({ "dailyLimit": 3 }));
    let refused = rest.bearer_auth(agent.secret.as_ref().unwrap()).send().await.unwrap();
    assert_eq!(refused.status(), 503);
    assert_eq!(refused.headers()["retry-after"], "5");
    site.database.execute("ALTER TABLE elsewhere RENAME TO activity").await;
    assert_eq!(agent.call("get_preferences", json!({})).await["dailyLimit"], Value::Null);
}
