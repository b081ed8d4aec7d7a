//! The same calls before and after the postings, the users and the activity rows grow tenfold.

use std::ops::Range;

use serde_json::json;

use crate::generate;
use crate::installation::{Installation, RESUME};
use crate::measure::{Timings, report, scaled};

const POSTINGS_A_USER: usize = 3;
const RECORDS_A_USER: usize = 100;

pub async fn run() {
    let site = Installation::new(&[]).await;
    site.run(&["import", "resume", RESUME]).await;
    let users = scaled(1_000);
    for added in [0..users, users..10 * users] {
        let users = added.end;
        grow(&site, added).await;
        let server = site.serve().await;
        let agent = site.agent(&server, &[]).await;
        let found = agent.call("search_jobs", json!({ "excludeQueued": false })).await;
        let job = json!({ "jobId": found["results"][0]["id"] });
        agent.call("add_to_queue", job.clone()).await;
        let (postings, records) = (users * POSTINGS_A_USER, users * RECORDS_A_USER);
        println!("{users} users, {postings} postings, {records} activity rows");
        for (tool, arguments) in [
            ("agent_briefing", json!({})),
            ("get_profile", json!({})),
            ("get_activity", json!({})),
            ("list_queue", json!({})),
            ("get_job", job.clone()),
            ("check_fit", job.clone()),
            ("get_apply_pack", job.clone()),
            ("report_application", json!({ "jobId": job["jobId"], "status": "skipped" })),
        ] {
            let call = async |_| agent.call(tool, arguments.clone()).await;
            report(format!("  {tool}"), Timings::of(200, call).await);
        }
    }
}

/// Each user has a profile, a key and ten queued jobs. Half of the record is the measured user's.
async fn grow(site: &Installation, users: Range<usize>) {
    let postings = users.start * POSTINGS_A_USER..users.end * POSTINGS_A_USER;
    generate::write_postings(&site.path("postings.jsonl"), postings);
    site.run(&["import", "jobs", "postings.jsonl"]).await;
    let (first, last) = (users.start, users.end - 1);
    let numbers = format!(
        "WITH RECURSIVE added (n) AS (SELECT {first} UNION ALL SELECT n + 1 FROM added WHERE n < {last}),
         times (m) AS (SELECT 1 UNION ALL SELECT m + 1 FROM times WHERE m < {RECORDS_A_USER})"
    );
    for insert in [
        "account (id, created_at) SELECT 'user' || n, 0 FROM added",
        "profile (account_id) SELECT 'user' || n FROM added",
        "credential (id, account_id, hash, prefix, name, scopes, created_at)
         SELECT 'key' || n, 'user' || n, 'hash' || n, '', '', '[]', 0 FROM added",
        "board_entry (account_id, job_id, stage, added_at, position)
         SELECT 'user' || n, id, 'queued', 0, m FROM added, times, job WHERE m <= 10 AND number = n + m",
        "activity (account_id, id, at, actor, actor_name, action, outcome, kind)
         SELECT CASE WHEN m % 2 = 0 THEN 'local' ELSE 'user' || n END, '00-' || n || '-' || m,
             0, 'agent', '', 'ping', 'ok', 'request' FROM added, times",
    ] {
        site.database.execute(&format!("{numbers} INSERT INTO {insert}")).await;
    }
}
