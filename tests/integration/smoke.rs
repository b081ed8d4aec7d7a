use serde_json::json;

use crate::harness::{Site, posting};

#[tokio::test]
async fn an_agent_goes_from_briefing_to_report() {
    let site = Site::start().await;
    site.import(&[posting("1", json!({}))]).await;
    let agent = site.seeker().await;
    let slug = &agent.call("search_jobs", json!({ "q": "python" })).await["results"][0]["slug"];
    for tool in ["get_job", "add_to_queue", "check_fit", "get_apply_pack"] {
        agent.call(tool, json!({ "slug": slug })).await;
    }
    let briefing = agent.call("agent_briefing", json!({})).await;
    assert_eq!(briefing["queue"]["next"][0]["slug"], *slug);
    assert!(briefing["queue"]["next"][0]["fitScore"].is_i64());
    let report = agent.call("report_application", json!({ "slug": slug, "status": "applied" })).await;
    assert_eq!(report["queueCounts"]["applied"], 1);
}
