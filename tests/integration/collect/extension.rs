//! MCP's tasks extension.

use super::*;
use crate::harness::assert_includes;

const EXTENSION: &str = "io.modelcontextprotocol/tasks";

async fn send(agent: &Agent, declares: bool, method: &str, mut params: Value) -> Value {
    let extensions = if declares { json!({ EXTENSION: {} }) } else { json!({}) };
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": { "extensions": extensions },
    });
    let name = params["name"].as_str().or(params["taskId"].as_str()).unwrap_or_default();
    let request = agent.post().header("MCP-Protocol-Version", "2026-07-28");
    let request = request.header("Mcp-Method", method).header("Mcp-Name", name);
    let body = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    request.json(&body).send().await.unwrap().json().await.unwrap()
}

async fn start(agent: &Agent, declares: bool, name: &str) -> Value {
    let arguments = order(agent, input(&[name], 5)).await;
    let call = json!({ "name": "collect_search_jobs", "arguments": arguments });
    send(agent, declares, "tools/call", call).await["result"].take()
}

#[tokio::test]
async fn a_client_that_declares_the_extension_gets_a_task_and_then_its_result() {
    let scene = Scene::new(json!({})).await;
    let agent = &scene.agent;
    let discovery = send(agent, false, "server/discover", json!({})).await;
    assert_eq!(discovery["result"]["capabilities"]["extensions"][EXTENSION], json!({}));
    assert_eq!(start(agent, false, "quick").await["resultType"], "complete");

    let created = start(agent, true, "quick").await;
    assert_includes(&created, &json!({ "resultType": "task", "pollIntervalMs": 1000 }));
    assert_eq!(created["ttlMs"], 90 * 24 * 3_600_000_i64);
    let report = ended(agent, &created["taskId"]).await;
    let done = send(agent, true, "tasks/get", json!({ "taskId": created["taskId"] })).await;
    let result = json!({ "structuredContent": report });
    assert_includes(
        &done["result"],
        &json!({ "resultType": "complete", "status": "completed", "result": result }),
    );
}

#[tokio::test]
async fn its_methods_need_the_declaration_the_owner_and_the_scope() {
    let scene = Scene::new(json!({})).await;
    let agent = &scene.agent;
    let task = json!({ "taskId": start(agent, true, "stuck").await["taskId"] });
    let other = scene.site.agent(&["--user", "noor@example.com"]).await;
    for method in ["tasks/get", "tasks/update", "tasks/cancel"] {
        assert_eq!(send(agent, false, method, task.clone()).await["error"]["code"], -32021);
        assert_eq!(send(&other, true, method, task.clone()).await["error"]["code"], -32602);
    }
    let reader = scene.site.agent(&["--read-only"]).await;
    assert_eq!(send(&reader, true, "tasks/cancel", task.clone()).await["error"]["code"], -32602);
    for (method, status) in [("tasks/update", "working"), ("tasks/cancel", "cancelled")] {
        assert_eq!(
            send(agent, true, method, task.clone()).await["result"]["resultType"],
            "complete"
        );
        assert_eq!(send(agent, true, "tasks/get", task.clone()).await["result"]["status"], status);
    }
    assert_eq!(scene.balance().await, (10_000, 0));
}
