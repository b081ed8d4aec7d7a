//! Importing and searching 100,000 postings, and a seeker's calls meanwhile.

use std::process::Stdio;
use std::time::Instant;

use serde_json::{Value, json};

use crate::database::Database;
use crate::generate::{self, word};
use crate::installation::{Agent, Installation, RESUME, peak_memory};
use crate::measure::{Timings, report, scaled};

pub async fn run() {
    let site = Installation::new(&[]).await;
    let count = scaled(100_000);
    generate::write_postings(&site.path("first.jsonl"), count..count + 50);
    generate::write_postings(&site.path("postings.jsonl"), 0..count);
    site.run(&["import", "jobs", "first.jsonl"]).await;
    site.run(&["import", "resume", RESUME]).await;
    let server = site.serve().await;
    let agent = site.agent(&server, &[]).await;
    import(&site, &agent, count).await;
    if let Database::Postgres(_) = site.database {
        site.database.execute("VACUUM ANALYZE").await;
    }

    let term = |rank: usize| move |round: usize| json!({ "q": word(rank + round % 5) });
    search(&agent, "a rare term", term(50_000)).await;
    search(&agent, "a term in a sixth of the postings", term(400)).await;
    search(&agent, "a common term", term(20)).await;
    search(
        &agent,
        "a phrase of common terms",
        |round| json!({ "q": format!("\"{} {}\"", word(20), word(21 + round % 5)) }),
    )
    .await;
    search(&agent, "no term", |_| json!({})).await;
    search(
        &agent,
        "a common term, pay and likely sponsors",
        |round| json!({ "q": word(20 + round % 5), "minPay": 130_000, "sponsor": "likely" }),
    )
    .await;
    report("the server's peak memory", format!("{} MB", peak_memory(&server.process).unwrap_or(0)));
    if let Ok(python) = std::env::var("JOBWIRE_BENCH_PYTHON") {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/bare_tantivy.py");
        let index = tempfile::tempdir().unwrap();
        let mut command = tokio::process::Command::new(python);
        command.arg(script).arg(site.path("postings.jsonl")).arg(index.path());
        let output =
            command.args((20..25).map(word)).stderr(Stdio::inherit()).output().await.unwrap();
        report("bare tantivy: a common term", String::from_utf8_lossy(&output.stdout).trim());
    }
}

async fn import(site: &Installation, agent: &Agent, count: usize) {
    let started = Instant::now();
    let mut command = site.command(&["import", "jobs", "postings.jsonl"]);
    let mut importing = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut memory = 0;
    let is_under_way = async || {
        memory = peak_memory(&importing).unwrap_or(memory);
        importing.try_wait().unwrap().inspect(|status| assert!(status.success())).is_none()
    };
    let calls = agent.work_while(is_under_way).await;
    let rate = count as f64 / started.elapsed().as_secs_f64();
    report(format!("import of {count} postings"), format!("{rate:.0} a second, in {memory} MB"));
    report("a seeker's calls during it", calls);
}

/// Every search filters on country, type and 30 days.
async fn search(agent: &Agent, name: &str, arguments: impl Fn(usize) -> Value) {
    let mut total = Value::Null;
    let timings = Timings::of(200, async |round| {
        let mut arguments = arguments(round);
        for (filter, value) in [("country", "US"), ("type", "experienced"), ("window", "30d")] {
            arguments[filter] = value.into();
        }
        total = agent.call("search_jobs", arguments).await["total"].take();
    });
    let timings = timings.await;
    report(format!("search: {name} ({total} hits)"), timings);
}
