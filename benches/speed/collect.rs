//! One task over 50 boards on three hosts, each of which takes 200 ms, at the real pacing.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::extract::Path;
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::generate;
use crate::installation::{Agent, Installation};
use crate::measure::{report, scaled};

const LATENCY: Duration = Duration::from_millis(200);
/// Each system's board address, its number of boards, and its API host.
const SYSTEMS: [(&str, usize, &str); 3] = [
    ("job-boards.greenhouse.io", 17, "boards-api.greenhouse.io"),
    ("jobs.lever.co", 17, "api.lever.co"),
    ("jobs.eu.lever.co", 16, "api.eu.lever.co"),
];

type Arrivals = Arc<Mutex<BTreeMap<String, Vec<Instant>>>>;

pub async fn run() {
    let arrivals = Arrivals::default();
    let address = serve_boards(arrivals.clone()).await;
    let urls = ["io", "co"].map(|domain| format!("{domain}=http://{address}/{{host}}")).join(",");
    let site = Installation::new(&[("JOBWIRE_BOARD_URLS", &urls)]).await;
    let server = site.serve().await;
    let agent = site.agent(&server, &[]).await;
    for round in ["first", "second", "third"] {
        let boards = SYSTEMS.iter().flat_map(|(host, count, _)| {
            (0..*count).map(move |number| format!("https://{host}/{round}-{number}"))
        });
        let started = Instant::now();
        let task = collect(&agent, boards.collect()).await;
        assert_eq!(task["status"], "succeeded");
        let what = format!("50 boards, {round} task ({} results)", task["resultCount"]);
        report(what, format!("{:.2} s", started.elapsed().as_secs_f64()));
    }
    for (_, _, host) in SYSTEMS {
        let times = &arrivals.lock().unwrap()[host];
        let within_a_second = |first: &Instant| {
            times
                .iter()
                .filter(|time| (*first..*first + Duration::from_secs(1)).contains(time))
                .count()
        };
        let most = times.iter().map(within_a_second).max().unwrap();
        report(
            format!("the busiest second of {host}"),
            format!("{most} requests, paced at 100 ms"),
        );
    }
}

async fn collect(agent: &Agent, boards: Vec<String>) -> Value {
    let mut order =
        json!({ "productId": "job-search", "input": { "boards": boards, "maxResults": 200 } });
    let estimate = agent.call("collect_estimate", order.clone()).await;
    order["commandKey"] = estimate["commandKey"].clone();
    order["expectedPricingVersion"] = estimate["pricingVersion"].clone();
    let mut task = agent.call("collect_search_jobs", order).await["task"].take();
    while task["status"] == "queued" || task["status"] == "running" {
        tokio::time::sleep(Duration::from_millis(25)).await;
        let which = json!({ "taskId": task["taskId"], "limit": 1 });
        task = agent.call("collect_get_task", which).await["task"].take();
    }
    task
}

/// Every board has 40 postings of real size, in the fields of both systems.
async fn serve_boards(arrivals: Arrivals) -> std::net::SocketAddr {
    let postings: Arc<Vec<Value>> = Arc::new((0..scaled(40)).map(generate::posting).collect());
    let answer = async move |Path((host, path)): Path<(String, String)>| {
        arrivals.lock().unwrap().entry(host.clone()).or_default().push(Instant::now());
        tokio::time::sleep(LATENCY).await;
        let name = path.split('/').nth(2).ok_or(StatusCode::NOT_FOUND)?;
        let job = |posting: &Value| {
            let id = format!("{host}-{name}-{}", posting["id"].as_str().unwrap());
            let url = format!("https://jobs.example.com/{id}");
            // Its own title and text, so that no posting repeats another board's.
            let title = format!("{} {id}", posting["title"].as_str().unwrap());
            let text = format!("{title}. {}", posting["description"].as_str().unwrap());
            match host.contains("lever") {
                true => json!({ "id": id, "text": title, "hostedUrl": url, "description": text }),
                false => json!({ "id": id, "title": title, "absolute_url": url, "content": text }),
            }
        };
        let jobs: Vec<Value> = postings.iter().map(job).collect();
        Ok::<_, StatusCode>(Json(if host.contains("lever") {
            json!(jobs)
        } else {
            json!({ "jobs": jobs })
        }))
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(
        axum::serve(listener, Router::new().route("/{host}/{*path}", get(answer))).into_future(),
    );
    address
}
