//! One seeker's calls, on a catalog of 3,500 postings or on the file that
//! `JOBWIRE_BENCH_POSTINGS` names.

use serde_json::json;

use crate::generate;
use crate::installation::{Installation, RESUME, peak_memory};
use crate::measure::{Timings, report, scaled};

const QUERIES: [&str; 5] = ["engineer", "python", "\"machine learning\"", "nurse", "sql aws"];

pub async fn run() {
    let site = Installation::new(&[]).await;
    let postings = std::env::var("JOBWIRE_BENCH_POSTINGS").unwrap_or_else(|_| {
        generate::write_postings(&site.path("postings.jsonl"), 0..scaled(3_500));
        "postings.jsonl".to_owned()
    });
    site.run(&["import", "jobs", &postings]).await;
    site.run(&["import", "resume", RESUME]).await;
    report("start-up, until it listens", Timings::of(10, async |_| site.serve().await).await);

    let server = site.serve().await;
    let agent = site.agent(&server, &[]).await;
    let found = agent.call("search_jobs", json!({ "limit": 50 })).await;
    let jobs: Vec<_> = found["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|job| json!({ "jobId": job["id"] }))
        .collect();
    for job in jobs.iter().take(12) {
        for tool in ["add_to_queue", "check_fit", "get_apply_pack"] {
            agent.call(tool, job.clone()).await;
        }
    }
    let get = async |round: usize| agent.call("get_job", jobs[round % jobs.len()].clone()).await;
    report("get_job", Timings::of(500, get).await);
    let search = async |round: usize| {
        let filters = json!({ "q": QUERIES[round % QUERIES.len()], "country": "US" });
        agent.call("search_jobs", filters).await
    };
    report("search_jobs", Timings::of(500, search).await);
    let brief = async |_| agent.call("agent_briefing", json!({})).await;
    report("agent_briefing", Timings::of(500, brief).await);
    report("the server's peak memory", format!("{} MB", peak_memory(&server.process).unwrap_or(0)));
}
