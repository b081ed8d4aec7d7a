//! MCP's framing, versions and transports.

use std::process::Stdio;

use reqwest::{RequestBuilder, StatusCode};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;

use crate::harness::{Agent, RESUME, Site, assert_includes, http};

const MODERN: &str = "2026-07-28";

fn request(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": params })
}

fn modern_body(method: &str, mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": MODERN,
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    request(method, params)
}

fn modern(agent: &Agent, method: &str, params: Value) -> RequestBuilder {
    let post = agent.post().header("MCP-Protocol-Version", MODERN).header("Mcp-Method", method);
    post.json(&modern_body(method, params))
}

fn legacy(agent: &Agent, version: &str, body: &Value) -> RequestBuilder {
    agent.post().header("MCP-Protocol-Version", version).json(body)
}

async fn send(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap_or_default())
}

async fn fault(request: RequestBuilder) -> (u16, i64) {
    let (status, body) = send(request).await;
    (status, body["error"]["code"].as_i64().unwrap_or_else(|| panic!("{body}")))
}

#[tokio::test]
async fn the_handshake_echoes_a_version_that_has_one() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    for (asked, agreed) in [
        ("2024-11-05", "2024-11-05"),
        ("2025-03-26", "2025-03-26"),
        ("2025-06-18", "2025-06-18"),
        (MODERN, "2025-11-25"),
        ("1999-01-01", "2025-11-25"),
    ] {
        let body = request("initialize", json!({ "protocolVersion": asked }));
        let (_, reply) = send(agent.post().json(&body)).await;
        let expected = json!({ "protocolVersion": agreed, "serverInfo": { "name": "jobwire" } });
        assert_includes(&reply, &json!({ "id": 7, "result": expected }));
    }
    let notification = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    assert_eq!(send(agent.post().json(&notification)).await, (202, Value::Null));
    assert_eq!(agent.rpc("ping", json!({})).await["result"], json!({}));
    assert_eq!(fault(legacy(&agent, "1999-01-01", &request("ping", json!({})))).await.0, 400);
}

#[tokio::test]
async fn each_version_gets_only_what_it_knows() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let bad_call =
        request("tools/call", json!({ "name": "list_queue", "arguments": { "limit": 0 } }));
    for (version, annotations, schemas, shows_errors) in [
        ("2024-11-05", false, false, false),
        ("2025-03-26", true, false, false),
        ("2025-06-18", true, true, false),
        ("2025-11-25", true, true, true),
    ] {
        let (_, reply) = send(legacy(&agent, version, &request("tools/list", json!({})))).await;
        let tool = &reply["result"]["tools"][0];
        assert_eq!(tool.get("annotations").is_some(), annotations, "{version}");
        assert_eq!(tool.get("outputSchema").is_some(), schemas, "{version}");
        assert_eq!(reply["result"].get("ttlMs"), None);
        let (_, reply) = send(legacy(&agent, version, &bad_call)).await;
        assert_eq!(reply["result"]["isError"] == true, shows_errors, "{version}");
        assert_eq!(reply["error"]["code"] == -32602, !shows_errors, "{version}");
    }
    let missing = request("resources/read", json!({ "uri": "imba://nothing" }));
    assert_eq!(fault(agent.post().json(&missing)).await, (200, -32002));
    assert_eq!(fault(agent.post().json(&request("nothing", json!({})))).await, (200, -32601));
}

#[tokio::test]
async fn a_modern_request_stands_alone_and_agrees_with_its_headers() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let (_, reply) = send(modern(&agent, "server/discover", json!({}))).await;
    let expected = json!({
        "resultType": "complete",
        "supportedVersions": [MODERN, "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"],
        "cacheScope": "private",
        "_meta": { "io.modelcontextprotocol/serverInfo": { "name": "jobwire" } },
    });
    assert_includes(&reply["result"], &expected);

    let call = || modern(&agent, "tools/call", json!({ "name": "get_preferences" }));
    let (_, reply) = send(call().header("Mcp-Name", "=?base64?Z2V0X3ByZWZlcmVuY2Vz?=")).await;
    assert_eq!(reply["result"]["structuredContent"]["remoteOk"], true);
    assert_eq!(fault(call()).await, (400, -32020));
    assert_eq!(fault(call().header("Mcp-Name", "get_profile")).await, (400, -32020));
    assert_eq!(fault(modern(&agent, "ping", json!({}))).await, (404, -32601));
    assert_eq!(
        fault(legacy(&agent, MODERN, &request("tools/list", json!({})))).await,
        (400, -32602)
    );
    let read = modern(&agent, "resources/read", json!({ "uri": "imba://x" }));
    assert_eq!(fault(read.header("Mcp-Name", "imba://x")).await, (200, -32602));
    let mut future = modern_body("tools/list", json!({}));
    future["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"] = json!("2099-01-01");
    assert_eq!(fault(legacy(&agent, "2099-01-01", &future)).await, (400, -32022));
}

#[tokio::test]
async fn batches_work_where_the_version_has_them() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let (ping, note) = (request("ping", json!({})), json!({ "jsonrpc": "2.0", "method": "x" }));
    let (_, replies) = send(agent.post().json(&json!([ping, note, 5]))).await;
    assert_includes(&replies, &json!([{ "id": 7, "result": {} }, { "error": { "code": -32600 } }]));
    assert_eq!(send(agent.post().json(&json!([note]))).await.0, 202);
    for refused in [json!([]), json!([request("initialize", json!({}))]), json!(vec![&ping; 51])] {
        assert_eq!(fault(agent.post().json(&refused)).await, (400, -32600));
    }
    assert_eq!(fault(legacy(&agent, "2025-06-18", &json!([ping]))).await, (400, -32600));
}

#[tokio::test]
async fn bad_messages_get_a_specific_error() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let raw = |body: String| agent.post().header("Content-Type", "application/json").body(body);
    assert_eq!(fault(raw("{\"id\":".into())).await, (400, -32700));
    assert_eq!(fault(raw("[".repeat(100_000))).await, (400, -32700));
    assert_eq!(
        fault(raw(r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#.into())).await,
        (400, -32600)
    );
    assert_eq!(fault(raw(format!("\"{}\"", "x".repeat(9 << 20)))).await, (413, -32600));
    assert_eq!(fault(agent.post().body("{}")).await.0, 415);
    let unknown = agent.rpc("tools/call", json!({ "name": "apply_everywhere" })).await;
    assert_eq!(unknown["error"]["code"], -32602);
}

#[tokio::test]
async fn an_argument_error_names_the_field_and_the_nearest_name() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    for (arguments, field, words) in [
        (json!({ "contry": "US" }), "contry", "Did you mean `country`?"),
        (json!({ "tracks": ["sofware"] }), "tracks.0", "Did you mean `software`?"),
        (json!({ "limit": 51 }), "limit", "at most 50"),
        (json!({ "remote": "perhaps" }), "remote", "true or false"),
    ] {
        let refusal = agent.refusal("search_jobs", arguments).await;
        assert_includes(&refusal, &json!({ "code": "invalid_arguments", "field": field }));
        assert!(refusal["message"].as_str().unwrap().contains(words), "{refusal}");
    }
    let sloppy =
        json!({ "limit": "3", "tracks": "[\"design\"]", "q": "", "country": null, "maxYoe": 2.0 });
    let expected = json!({ "limit": 3, "appliedFilters": { "tracks": ["design"], "maxYoe": 2 } });
    assert_includes(&agent.call("search_jobs", sloppy).await, &expected);
}

#[tokio::test]
async fn other_sites_and_other_host_names_are_refused() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let ping = || agent.post().json(&request("ping", json!({})));
    assert_eq!(send(ping().header("Origin", site.url(""))).await.0, 200);
    assert_eq!(send(ping().header("Host", "localhost:3104")).await.0, 200);
    for (name, value) in
        [("Origin", "https://other.example"), ("Origin", "null"), ("Host", "other.example")]
    {
        assert_eq!(send(ping().header(name, value)).await.0, 403, "{name}: {value}");
    }
}

#[tokio::test]
async fn a_hosted_clients_origin_reaches_mcp_and_nothing_else() {
    let site = Site::start().await;
    let (agent, origin) = (site.agent(&[]).await, "https://claude.ai");
    let ping = agent.post().json(&request("ping", json!({})));
    let preflight = http().request(reqwest::Method::OPTIONS, &agent.endpoint);
    for sent in [ping, preflight.header("Access-Control-Request-Method", "POST")] {
        let reply = sent.header("Origin", origin).send().await.unwrap();
        assert_eq!(reply.status(), 200);
        assert_eq!(reply.headers()["access-control-allow-origin"], origin);
    }
    let person = site.signed_in(&[]).await;
    let change = person.request(reqwest::Method::POST, "/api/keys").header("Origin", origin);
    assert_eq!(send(change.json(&json!({ "scopes": ["read"] }))).await.0, 403);
}

#[tokio::test]
async fn bounds_that_break_a_local_models_grammar_are_enforced_and_not_listed() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let listed = agent.rpc("tools/list", json!({})).await["result"]["tools"].take();
    let inputs = listed.as_array().unwrap().iter().map(|tool| tool["inputSchema"].to_string());
    let breaking = regex::Regex::new(r#""pattern":"[^^]|"maxLength":([2-9]\d{3}|\d{5})"#).unwrap();
    assert_eq!(inputs.filter(|input| breaking.is_match(input)).collect::<Vec<_>>(), [""; 0]);
    let refusal = agent.refusal("log_note", json!({ "message": "x".repeat(2001) })).await;
    assert_eq!(refusal["field"], "message");
}

#[tokio::test]
async fn a_plain_get_describes_the_server() {
    let site = Site::start().await;
    let (_, open) = send(http().get(site.url("/api/mcp?toolsets=apply"))).await;
    assert_eq!(open["tools"].as_array().unwrap().len(), 16);
    assert_includes(
        &open,
        &json!({ "resources": ["imba://profile", "imba://queue"], "scope": null }),
    );
    let reader = site.agent(&["--url", "--read-only"]).await;
    let (_, own) = send(http().get(format!("{}?toolsets=apply", reader.endpoint))).await;
    assert_eq!((own["scope"].as_str(), own["tools"].as_array().unwrap().len()), (Some("read"), 11));
    let stream =
        http().get(&reader.endpoint).header("Accept", "text/event-stream").send().await.unwrap();
    assert_eq!(stream.status(), StatusCode::METHOD_NOT_ALLOWED);
    assert_eq!(send(http().get(site.url("/api/mcp?toolsets=aply"))).await.0, 400);
}

#[tokio::test]
async fn a_plain_get_of_the_hiring_endpoint_speaks_of_hiring() {
    let site = Site::start().await;
    site.run(&["org", "create", "norvale", "--admin", "noor@example.com"]).await;
    let key = site.run(&["key", "create", "--org", "norvale", "--user", "noor@example.com"]).await;
    let get = || http().get(site.url("/api/mcp/hiring"));
    assert_eq!(send(get()).await.0, 401);
    let (_, own) = send(get().bearer_auth(key)).await;
    assert_eq!(own["scope"], "hiring:read hiring:write hiring:spend");
    assert!(own["howTo"]["headerForm"].as_str().unwrap().contains("/api/mcp/hiring "));
}

#[tokio::test]
async fn a_flood_gets_429_and_a_wait() {
    let site = Site::with(json!({ "rate_limit": 2 })).await;
    let agent = site.agent(&[]).await;
    let ping = async || agent.post().json(&request("ping", json!({}))).send().await.unwrap();
    assert!(ping().await.status().is_success() && ping().await.status().is_success());
    let refused = ping().await;
    assert_eq!(refused.status(), StatusCode::TOO_MANY_REQUESTS);
    assert!(refused.headers().contains_key("Retry-After"));
}

#[tokio::test]
async fn stdio_answers_each_line_and_ends_with_its_input() {
    let site = Site::stopped(json!({})).await;
    site.file("resume.md", RESUME);
    site.run(&["import", "resume", "resume.md"]).await;
    let file = json!({ "name": "get_resume_file", "arguments": { "delivery": "link" } });
    let requests = [
        request("initialize", json!({ "protocolVersion": "2024-11-05" })),
        request("tools/list", json!({})),
        modern_body("tools/call", file),
    ];
    let mut input = format!("not json\n\n{}\n", "x".repeat(9 << 20));
    for (id, mut message) in requests.into_iter().enumerate() {
        message["id"] = json!(id);
        input += &format!("{message}\r\n");
    }
    let mut command = site.command(&["stdio"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
    let output = child.wait_with_output().await.unwrap();
    assert!(output.status.success());

    let lines = str::from_utf8(&output.stdout).unwrap().lines();
    let mut replies: Vec<Value> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    replies.sort_by_key(|reply| reply["id"].as_i64());
    let expected = json!([
        { "error": { "code": -32700 } },
        { "error": { "code": -32600 } },
        { "result": { "protocolVersion": "2024-11-05" } },
        { "result": { "tools": [{ "name": "agent_briefing", "annotations": null }] } },
        { "result": { "resultType": "complete" } },
    ]);
    assert_includes(&json!(replies), &expected);
    let path = replies[4]["result"]["structuredContent"]["path"].as_str().unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap(), RESUME);
}
