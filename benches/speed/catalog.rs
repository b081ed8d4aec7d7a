//! Importing and searching 100,000 postings, and a seeker's calls meanwhile.

use std::collections::HashMap;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use jobwire_fit::{self as fit, Candidate, Seeker};
use jobwire_postings::posting::Posting;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::database::Database;
use crate::generate::{self, word};
use crate::installation::{Agent, Installation, RESUME, peak_memory};
use crate::measure::{Timings, report, scaled};

/// PostgreSQL is slow to import a million, so there the rest are copies of this many.
const MOST_IMPORTED_ON_POSTGRES: usize = 100_000;

pub async fn run() {
    let site = Installation::new(&[]).await;
    let is_postgres = matches!(site.database, Database::Postgres(_));
    let count = scaled(100_000);
    let imported = if is_postgres { count.min(MOST_IMPORTED_ON_POSTGRES) } else { count };
    generate::write_postings(&site.path("first.jsonl"), count..count + 50);
    generate::write_postings(&site.path("postings.jsonl"), 0..imported);
    site.run(&["import", "jobs", "first.jsonl"]).await;
    site.run(&["import", "resume", RESUME]).await;
    let server = site.serve().await;
    let agent = site.agent(&server, &[]).await;
    import(&site, &agent, imported).await;
    if is_postgres {
        site.database.execute("VACUUM ANALYZE").await;
    }
    searches(&agent).await;
    ranked(&agent, imported).await;

    let times = count / imported;
    if times > 1 {
        multiply_jobs(&site.database, times).await;
        report("the postings, copied", format!("{times} of each"));
        searches(&agent).await;
    }
    report("the server's peak memory", format!("{} MB", peak_memory(&server.process).unwrap_or(0)));
    if let Ok(python) = std::env::var("JOBWIRE_BENCH_PYTHON") {
        if times > 1 {
            generate::write_postings(&site.path("postings.jsonl"), 0..imported * times);
        }
        bare_tantivy(&python, &site.path("postings.jsonl")).await;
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

/// A sort key ends in its job's number, so a copy keeps the original's time of posting.
async fn multiply_jobs(postgres: &Database, times: usize) {
    let copies = format!(
        "(SELECT last * n AS shift FROM job_counter, generate_series(1, {times} - 1) AS n) AS copy"
    );
    let statements = [
        &format!(
            "INSERT INTO job SELECT new.* FROM {copies}, job, jsonb_populate_record(job,
                 jsonb_build_object('id', id || shift, 'slug', slug || shift,
                     'number', number + shift, 'sort_key', sort_key + shift)) AS new"
        ),
        &format!(
            "INSERT INTO job_posting SELECT job_id || shift, posting FROM {copies}, job_posting"
        ),
        "DROP INDEX job_search_terms",
        &format!("INSERT INTO job_search SELECT rowid + shift, terms FROM {copies}, job_search"),
        "CREATE INDEX job_search_terms ON job_search USING gin (terms)",
        &format!("UPDATE job_counter SET last = last * {times}"),
        "VACUUM ANALYZE",
        "CHECKPOINT",
    ];
    for statement in statements {
        postgres.execute(statement).await;
    }
}

async fn searches(agent: &Agent) {
    let term = |rank: usize| move |round: usize| json!({ "q": word(rank + round % 5) });
    search(agent, "a rare term", term(50_000)).await;
    search(agent, "a term in a sixth of the postings", term(400)).await;
    search(agent, "a common term", term(20)).await;
    search(
        agent,
        "a phrase of common terms",
        |round| json!({ "q": format!("\"{} {}\"", word(20), word(21 + round % 5)) }),
    )
    .await;
    search(agent, "no term", |_| json!({})).await;
    search(agent, "near a city", |_| json!({ "near": "San Francisco" })).await;
    search(agent, "a pay floor", |_| json!({ "minPay": 120_000, "currency": "EUR" })).await;
    search(agent, "by fit", |_| json!({ "sort": "fit", "eligibleOnly": true })).await;
    search(
        agent,
        "a common term, pay and likely sponsors",
        |round| json!({ "q": word(20 + round % 5), "minPay": 130_000, "sponsor": "likely" }),
    )
    .await;
}

/// With no filter at all, and against the scores of every posting.
async fn ranked(agent: &Agent, count: usize) {
    let arguments = json!({ "sort": "fit", "brief": true, "country": "ALL", "type": "all" });
    let started = Instant::now();
    let first = agent.call("search_jobs", arguments.clone()).await;
    report("search: all by fit, the first time", format!("{:.0?}", started.elapsed()));
    let again = async |_| drop(agent.call("search_jobs", arguments.clone()).await);
    report(format!("search: all by fit ({} roles)", first["total"]), Timings::of(100, again).await);

    let resume = jobwire_resume::read_text(
        &std::fs::read_to_string(RESUME).unwrap(),
        jiff::civil::date(2027, 1, 1),
    );
    let seeker = Seeker { facts: resume.facts, resume_text: resume.text, ..Seeker::default() };
    let candidate = Candidate::new(&seeker.facts, &seeker.resume_text);
    let score = |number| {
        let posting: Posting = serde_json::from_value(generate::posting(number)).unwrap();
        let score =
            fit::score_for_seeker(&candidate, &fit::read(&posting).1, &seeker).round() as i64;
        ((posting.company, posting.title), score)
    };
    let mut scores: Vec<_> = (0..count).into_par_iter().map(score).collect();
    scores.sort_by_key(|(_, score)| *score);
    let mut best: Vec<i64> = HashMap::<_, _>::from_iter(scores).into_values().collect();
    best.sort_unstable_by_key(|score| -score);
    let rows = first["rows"].as_array().unwrap().iter();
    let among_best = rows.filter(|row| row["fitScore"].as_i64() >= Some(best[19])).count();
    report("its top 20 that scoring them all would give", among_best);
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

async fn bare_tantivy(python: &str, postings: &Path) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/bare_tantivy.py");
    let index = tempfile::tempdir().unwrap();
    let mut command = tokio::process::Command::new(python);
    command.arg(script).arg(postings).arg(index.path()).args((20..25).map(word));
    let output = command.stderr(Stdio::inherit()).output().await.unwrap();
    report("bare tantivy: a common term", String::from_utf8_lossy(&output.stdout).trim());
}
