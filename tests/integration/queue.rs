//! The queue, its flags and the daily limit.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::{Agent, Site, assert_includes, posting};

/// An agent, and references to `count` jobs.
async fn with_jobs(site: &Site, count: usize) -> (Agent, Vec<Value>) {
    site.import(&(0..count).map(|n| posting(&n.to_string(), json!({}))).collect::<Vec<_>>()).await;
    let ids = site.database.texts("SELECT id FROM job ORDER BY id").await;
    (site.seeker().await, ids.iter().map(|id| json!({ "jobId": id })).collect())
}

async fn report(agent: &Agent, job: &Value, status: &str) -> Result<Value, Value> {
    agent.try_call("report_application", json!({ "jobId": job["jobId"], "status": status })).await
}

#[tokio::test]
async fn an_agent_goes_from_briefing_to_report() {
    let site = Site::start().await;
    let (agent, jobs) = with_jobs(&site, 2).await;
    for job in jobs.iter().rev() {
        assert_eq!(agent.call("add_to_queue", job.clone()).await["status"], "queued");
    }
    assert_eq!(agent.call("add_to_queue", jobs[1].clone()).await["status"], "exists");
    let score = agent.call("check_fit", jobs[1].clone()).await["score"].clone();
    let next = json!([{ "id": jobs[1]["jobId"], "fitScore": score }, { "fitScore": null }]);
    let expected = json!({ "user": { "name": "Imani Castellan" }, "queue": { "next": next } });
    assert_includes(&agent.call("agent_briefing", json!({})).await, &expected);

    let pack = agent.call("get_apply_pack", jobs[1].clone()).await;
    assert!(pack["coverLetter"].as_str().unwrap().contains("Larkspur Pay"));
    let skip = json!({ "jobId": jobs[0]["jobId"], "status": "skipped", "notes": "Too senior" });
    agent.call("report_application", skip).await;
    let reported = report(&agent, &jobs[1], "applied").await.unwrap();
    assert_includes(&reported["queueCounts"], &json!({ "queued": 0, "applied": 1, "skipped": 1 }));
    let skipped = agent.call("list_queue", json!({ "status": "skipped" })).await;
    assert_includes(&skipped["items"], &json!([{ "note": "Too senior", "appliedAt": null }, null]));
    let job = agent.call("get_job", jobs[1].clone()).await;
    assert_includes(&job, &json!({ "inQueue": true, "queueStatus": "applied" }));
}

#[tokio::test(flavor = "multi_thread")]
async fn of_64_parallel_reports_exactly_the_limit_is_accepted() {
    let site = Site::start().await;
    let (agent, jobs) = with_jobs(&site, 64).await;
    site.run(&["profile", "set", "--daily-limit", "5"]).await;
    let outcomes = join_all(jobs.iter().map(|job| report(&agent, job, "applied"))).await;
    assert_eq!(outcomes.iter().flatten().count(), 5);
    let mut refusals = outcomes.iter().filter_map(|outcome| outcome.as_ref().err());
    assert!(refusals.all(|refusal| refusal["code"] == "limit_exhausted"));
    assert_eq!(agent.call("list_queue", json!({})).await["counts"]["total"], 5);
    let record = site.database.texts("SELECT id FROM activity WHERE kind = 'applied'").await;
    assert_eq!(record.len(), 5);
}

#[tokio::test(flavor = "multi_thread")]
async fn one_application_counts_once_however_often_it_is_reported() {
    let site = Site::start().await;
    let (agent, jobs) = with_jobs(&site, 1).await;
    site.run(&["profile", "set", "--daily-limit", "1"]).await;
    let outcomes = join_all((0..16).map(|_| report(&agent, &jobs[0], "applied"))).await;
    let outcomes: Vec<Value> = outcomes.into_iter().map(Result::unwrap).collect();
    assert_eq!(outcomes.iter().filter(|outcome| outcome["alreadyReported"] == false).count(), 1);
    assert!(outcomes.iter().all(|outcome| outcome["allowance"]["used"] == 1));
}

#[tokio::test]
async fn the_limit_rolls_and_nothing_refunds_it() {
    let site = Site::start().await;
    let (agent, jobs) = with_jobs(&site, 4).await;
    site.run(&["profile", "set", "--daily-limit", "2"]).await;
    report(&agent, &jobs[0], "applied").await.unwrap();
    site.advance(Duration::from_hours(10));
    report(&agent, &jobs[1], "applied").await.unwrap();
    report(&agent, &jobs[0], "skipped").await.unwrap();
    agent.call("remove_from_queue", jobs[1].clone()).await;
    let refusal = report(&agent, &jobs[2], "applied").await.unwrap_err();
    assert_includes(&refusal, &json!({ "allowance": { "used": 2, "exhausted": true } }));
    assert_eq!((refusal["retryAfterSeconds"].as_i64().unwrap() + 1800) / 3600, 14);
    report(&agent, &jobs[2], "failed").await.unwrap();

    site.advance(Duration::from_hours(14));
    assert_eq!(report(&agent, &jobs[2], "applied").await.unwrap()["allowance"]["remaining"], 0);
    assert!(report(&agent, &jobs[3], "applied").await.is_err());
}

#[tokio::test]
async fn a_job_past_applied_is_neither_removed_nor_demoted() {
    let site = Site::start().await;
    let (agent, jobs) = with_jobs(&site, 1).await;
    report(&agent, &jobs[0], "applied").await.unwrap();
    site.database.execute("UPDATE board_entry SET stage = 'interview'").await;
    assert_eq!(agent.refusal("remove_from_queue", jobs[0].clone()).await["code"], "forbidden");
    assert_eq!(report(&agent, &jobs[0], "skipped").await.unwrap()["status"], "applied");
    assert_eq!(agent.call("add_to_queue", jobs[0].clone()).await["status"], "exists");
    assert_eq!(site.database.texts("SELECT stage FROM board_entry").await, ["interview"]);
}

#[tokio::test]
async fn flags_say_why_to_skip_a_job() {
    let site = Site::start().await;
    let refuses = "Requirements\n- Python\n\nWe cannot sponsor work visas for this role.";
    site.import(&[
        posting("1", json!({ "title": "Twin", "description": refuses })),
        posting("2", json!({ "title": "Twin" })),
    ])
    .await;
    let agent = site.seeker().await;
    site.run(&["profile", "set", "--right", "US:opt", "--min-fit-score", "60"]).await;
    let ids = site.database.texts("SELECT id FROM job ORDER BY url").await;
    let job = json!({ "jobId": ids[0] });
    agent.call("add_to_queue", job.clone()).await;
    let fit = agent.call("check_fit", job).await;
    assert!(fit["score"].as_i64().unwrap() <= 35 && fit["belowMinFitScore"] == true);
    assert!(fit["gaps"][0].as_str().unwrap().contains("sponsor"));
    report(&agent, &json!({ "jobId": ids[1] }), "applied").await.unwrap();
    site.database.execute("UPDATE job SET last_seen_at = last_seen_at - 14 * 86400000").await;

    let briefing = agent.call("agent_briefing", json!({})).await;
    let flags = ["posting_wont_sponsor", "below_min_fit", "posting_stale", "already_applied"];
    assert_eq!(briefing["queue"]["next"][0]["flags"], json!(flags));
    assert!(flags.iter().all(|flag| briefing["warnings"].to_string().contains(flag)));
    site.database.execute("UPDATE job SET closed_at = 1").await;
    assert_eq!(agent.call("list_queue", json!({})).await["items"][0]["flags"][2], "posting_closed");
}

#[tokio::test]
async fn removing_a_job_does_not_hide_that_it_was_applied_to() {
    let site = Site::start().await;
    let (agent, jobs) = with_jobs(&site, 1).await;
    report(&agent, &jobs[0], "applied").await.unwrap();
    assert_eq!(agent.call("get_job", jobs[0].clone()).await["flags"], json!([]));
    agent.call("remove_from_queue", jobs[0].clone()).await;
    let queued = agent.call("add_to_queue", jobs[0].clone()).await;
    assert_eq!(queued["job"]["flags"], json!(["already_applied"]));
}
