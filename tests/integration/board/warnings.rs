//! The board says when a job is closed or already applied to, and its charts do not flatter.

use serde_json::json;

use super::{elsewhere, first_job, track};
use crate::harness::{Site, posting};

#[tokio::test]
async fn a_role_applied_to_elsewhere_is_flagged_and_cannot_be_claimed() {
    let site = Site::start().await;
    let agent = site.seeker().await;
    let place = |id, city| posting(id, json!({ "title": "Senior Nurse", "location": city }));
    site.import(&[place("a", "Chicago, IL"), place("b", "Denver, CO")]).await;
    let sent =
        json!({ "company": "Larkspur Pay, Inc.", "title": "Sr. Nurse", "location": "Chicago" });
    track(&agent, json!({ "elsewhere": sent })).await;

    let found = agent.call("search_jobs", json!({})).await["results"].take();
    assert_eq!(found.as_array().unwrap().len(), 2);
    for row in found.as_array().unwrap() {
        let (job, is_repeat) = (json!({ "jobId": row["id"] }), row["location"] == "Chicago, IL");
        let flags = if is_repeat { json!(["already_applied"]) } else { json!([]) };
        assert_eq!(row["alreadyApplied"] == true, is_repeat);
        assert_eq!(agent.call("get_job", job.clone()).await["flags"], flags);
        let cautions = agent.call("get_apply_pack", job.clone()).await["cautions"].to_string();
        assert_eq!(cautions.contains("already has an application"), is_repeat);
        assert_eq!(agent.call("add_to_queue", job).await["job"]["flags"], flags);
        let claim =
            agent.try_call("claim_job", json!({ "jobId": row["id"], "confirm": true })).await;
        assert_eq!(claim.is_err(), is_repeat);
    }
}

#[tokio::test]
async fn a_closed_posting_is_marked_and_cannot_be_queued() {
    let site = Site::start().await;
    let (agent, owner) = (site.seeker().await, site.signed_in(&[]).await);
    let job = first_job(&site, &agent).await;
    track(&agent, json!({ "jobId": job, "stage": "saved" })).await;
    site.database.execute("UPDATE job SET closed_at = 1").await;
    for page in ["/board", "/board?stage=saved"] {
        assert!(owner.page(page).await.contains(">Closed<"), "{page}");
    }
    assert_eq!(agent.refusal("add_to_queue", json!({ "jobId": job })).await["code"], "forbidden");
    let moved = json!({ "jobId": job, "stage": "queued", "confirm": true });
    assert_eq!(agent.refusal("track_job", moved).await["code"], "forbidden");
}

#[tokio::test]
async fn a_bar_of_percent_is_full_at_a_hundred() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    for (company, stage, source) in
        [("A", "offer", "fair"), ("B", "applied", "fair"), ("C", "applied", "web")]
    {
        track(&agent, json!({ "elsewhere": elsewhere(company), "stage": stage, "source": source }))
            .await;
    }
    let page = site.signed_in(&[]).await.page("/insights").await;
    let bar = page.split_once("fair (1 of 2)").unwrap().1.split_once("width=").unwrap().1;
    assert!(bar.starts_with("\"50%\""), "{}", &bar[..20]);
}
