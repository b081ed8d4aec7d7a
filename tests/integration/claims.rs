//! Two agents, one job.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::{Agent, Site, assert_includes, posting};

/// A daily limit, and the arguments that claim each of `count` queued jobs.
async fn queue(site: &Site, agent: &Agent, limit: i64, count: usize) -> Vec<Value> {
    site.import(&(0..count).map(|id| posting(&id.to_string(), json!({}))).collect::<Vec<_>>())
        .await;
    agent.call("update_preferences", json!({ "dailyLimit": limit })).await;
    let mut claims = Vec::new();
    for job in
        agent.call("search_jobs", json!({ "limit": 50 })).await["results"].as_array().unwrap()
    {
        agent.call("add_to_queue", json!({ "jobId": job["id"] })).await;
        claims.push(json!({ "jobId": job["id"], "confirm": true }));
    }
    claims
}

fn report(claim: &Value, status: &str) -> Value {
    json!({ "jobId": claim["jobId"], "status": status })
}

#[tokio::test]
async fn racing_agents_get_each_job_once_and_no_more_places_than_the_limit() {
    let site = Site::start().await;
    let mut agents = Vec::new();
    for _ in 0..6 {
        agents.push(site.agent(&[]).await);
    }
    let jobs = queue(&site, &agents[0], 3, 5).await;
    let pairs: Vec<_> =
        jobs.iter().flat_map(|job| agents.iter().map(move |agent| (agent, job))).collect();
    let outcomes =
        join_all(pairs.iter().map(|(agent, job)| agent.try_call("claim_job", (*job).clone())))
            .await;
    for refusal in outcomes.iter().filter_map(|outcome| outcome.as_ref().err()) {
        assert!(
            ["job_claimed", "limit_exhausted"].contains(&refusal["code"].as_str().unwrap()),
            "{refusal}"
        );
    }
    let winners: Vec<_> =
        pairs.iter().zip(&outcomes).filter(|(_, outcome)| outcome.is_ok()).collect();
    assert_eq!(winners.len(), 3);
    for ((agent, job), _) in winners {
        assert_eq!(
            agent.call("report_application", report(job, "applied")).await["alreadyReported"],
            false
        );
    }
}

#[tokio::test]
async fn a_claim_holds_its_job_and_its_place_until_it_lapses() {
    let site = Site::start().await;
    let (holder, other) = (site.agent(&["--name", "Laptop"]).await, site.seeker().await);
    let jobs = queue(&site, &holder, 1, 2).await;
    let claimed = holder.call("claim_job", jobs[0].clone()).await;
    assert_includes(&claimed["allowance"], &json!({ "used": 0, "claimed": 1, "remaining": 1 }));

    let briefing = other.call("agent_briefing", json!({})).await;
    assert_includes(
        &briefing,
        &json!({ "limits": { "remaining": 0 }, "queue": { "next": [{ "id": jobs[1]["jobId"] }] } }),
    );
    assert_eq!(other.call("list_queue", json!({})).await["items"][0]["claim"]["by"], "Laptop");
    let job = json!({ "jobId": jobs[0]["jobId"] });
    for (tool, arguments) in [
        ("get_apply_pack", job.clone()),
        ("remove_from_queue", job),
        ("report_application", report(&jobs[0], "skipped")),
        ("claim_job", json!({ "jobId": jobs[0]["jobId"], "release": true, "confirm": true })),
    ] {
        assert_eq!(other.refusal(tool, arguments).await["code"], "job_claimed", "{tool}");
    }
    for agent in [&holder, &other] {
        assert_eq!(
            agent.refusal("report_application", report(&jobs[1], "applied")).await["code"],
            "limit_exhausted"
        );
    }

    site.advance(Duration::from_secs(31 * 60));
    other.call("claim_job", jobs[0].clone()).await;
    other.call("report_application", report(&jobs[0], "failed")).await;
    holder.call("report_application", report(&jobs[1], "applied")).await;
    assert_eq!(other.refusal("claim_job", jobs[1].clone()).await["code"], "forbidden");
}
