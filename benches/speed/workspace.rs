//! A board of 2,000 jobs, and matching 1,000 new postings for 1,000 seekers.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::generate;
use crate::installation::{Installation, RESUME, peak_memory};
use crate::measure::{Timings, report, scaled};

const STAGES: [&str; 6] = ["saved", "queued", "applied", "applied", "interview", "rejected"];
const RUBRIC: &str = r#"[{"stance":"prefer","subject":"text","value":"payments, open source","weight":3},
    {"stance":"prefer","subject":"pay","value":"120000 USD","weight":5},
    {"stance":"exclude","subject":"text","value":"gambling","weight":1}]"#;

pub async fn board() {
    let (site, count) = (Installation::new(&[]).await, scaled(2_000));
    generate::write_postings(&site.path("postings.jsonl"), 0..count);
    site.run(&["import", "jobs", "postings.jsonl"]).await;
    site.run(&["import", "resume", RESUME]).await;
    let server = site.serve().await;
    let agent = site.agent(&server, &[]).await;
    let row = |n: usize| {
        format!("Employer,Role,https://jobs.example.com/{n},{}\n", STAGES[n % STAGES.len()])
    };
    let csv = "company,title,url,status\n".to_owned() + &(0..count).map(row).collect::<String>();
    let started = Instant::now();
    assert_eq!(
        agent.call("import_tracker", json!({ "csv": csv, "confirm": true })).await["added"],
        count
    );
    report(format!("import of a tracker of {count} rows"), format!("{:.2?}", started.elapsed()));

    let read = async |arguments| agent.call("get_board", arguments).await;
    report("get_board, the first page", Timings::of(100, async |_| read(json!({})).await).await);
    let whole = Timings::of(30, async |_| read(json!({ "limit": 2_000 })).await).await;
    report(format!("get_board, all {count} jobs in one reply"), whole);

    let browser = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
    let browser = browser.build().unwrap();
    let signed_in = browser.get(site.run(&["login"]).await).send().await.unwrap();
    let cookie = signed_in.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    let load = async |_| {
        let page = browser.get(format!("{}/board", server.url)).header("cookie", cookie).send();
        assert!(page.await.unwrap().text().await.unwrap().contains("See all"));
    };
    report("the page /board", Timings::of(100, load).await);
}

/// The worst case: every seeker's search finds every posting, so each pair is scored.
pub async fn matching() {
    let (site, seekers, postings) = (Installation::new(&[]).await, scaled(1_000), scaled(1_000));
    let server = site.serve().await;
    for number in 0..seekers {
        let user = ["--user", &format!("seeker{number}@example.com")];
        site.run(&[&["import", "resume", RESUME], &user[..]].concat()).await;
        let agent = site.agent(&server, &user).await;
        agent
            .call("save_search", json!({ "name": "Everything", "country": "ALL", "confirm": true }))
            .await;
    }
    site.database.execute(&format!("UPDATE match_setting SET rubric = '{RUBRIC}'")).await;
    generate::write_postings(&site.path("postings.jsonl"), 0..postings);

    let started = Instant::now();
    site.run(&["import", "jobs", "postings.jsonl"]).await;
    let behind =
        "SELECT account_id FROM match_setting, job_counter WHERE matched_through < last LIMIT 1";
    while !site.database.texts(behind).await.is_empty() {
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    let elapsed = started.elapsed();
    let kept = site.database.texts("SELECT CAST(count(*) AS TEXT) FROM job_match").await.concat();
    report(
        format!("import and match {postings} postings for {seekers} seekers"),
        format!("{elapsed:.1?}, {kept} matches"),
    );
    report("the server's peak memory", format!("{} MB", peak_memory(&server.process).unwrap_or(0)));
}
