//! A seeker's calls while the server reads 40 boards of 500 postings for the first time.

use std::time::Instant;

use serde_json::json;

use crate::boards::Boards;
use crate::generate;
use crate::installation::{Installation, RESUME, peak_memory};
use crate::measure::{report, scaled};

const BOARDS: usize = 40;
const FIRST: usize = 50;

pub async fn run() {
    let size = scaled(500);
    let boards = Boards::serve(size).await;
    let site = Installation::new(&[("JOBWIRE_BOARD_URLS", &boards.urls)]).await;
    generate::write_postings(&site.path("first.jsonl"), size..size + FIRST);
    site.run(&["import", "jobs", "first.jsonl"]).await;
    site.run(&["import", "resume", RESUME]).await;
    for number in 0..BOARDS {
        site.run(&["source", "add", &format!("https://job-boards.greenhouse.io/b{number}")]).await;
    }
    let (started, server) = (Instant::now(), site.serve().await);
    let agent = site.agent(&server, &[]).await;
    let is_under_way = async || {
        let found = agent.call("search_jobs", json!({ "limit": 1 })).await;
        found["total"].as_u64().unwrap() < (BOARDS * size) as u64
    };
    let calls = agent.work_while(is_under_way).await;
    let rate = (BOARDS * size) as f64 / started.elapsed().as_secs_f64();
    let memory = peak_memory(&server.process).unwrap_or(0);
    report(format!("sync of {BOARDS} boards"), format!("{rate:.0} a second, in {memory} MB"));
    report("a seeker's calls during it", calls);
}
