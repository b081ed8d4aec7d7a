//! Stand-ins for Greenhouse and Lever, which have every board and take 200 ms to answer.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::routing::get;
use serde_json::{Value, json};

use crate::generate;

const LATENCY: Duration = Duration::from_millis(200);

pub struct Boards {
    /// For `JOBWIRE_BOARD_URLS`.
    pub urls: String,
    /// When each host was asked.
    pub arrivals: Arc<Mutex<BTreeMap<String, Vec<Instant>>>>,
}

impl Boards {
    /// Each board has `size` postings of real size.
    pub async fn serve(size: usize) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let urls = ["io", "co"].map(|domain| format!("{domain}=http://{address}/{{host}}"));
        let boards = Self { urls: urls.join(","), arrivals: Arc::default() };
        let arrivals = boards.arrivals.clone();
        let postings: Arc<Vec<Value>> = Arc::new((0..size).map(generate::posting).collect());
        let answer = async move |Path((host, path)): Path<(String, String)>| {
            arrivals.lock().unwrap().entry(host.clone()).or_default().push(Instant::now());
            tokio::time::sleep(LATENCY).await;
            let name = path.split('/').nth(2).ok_or(StatusCode::NOT_FOUND)?.to_owned();
            // Off this thread, which also times the calls.
            let reply = tokio::task::spawn_blocking(move || list(&host, &name, &postings));
            Ok::<_, StatusCode>(reply.await.unwrap())
        };
        let routes = Router::new().route("/{host}/{*path}", get(answer));
        tokio::spawn(axum::serve(listener, routes).into_future());
        boards
    }
}

fn list(host: &str, board: &str, postings: &[Value]) -> String {
    let is_lever = host.contains("lever");
    let job = |posting: &Value| {
        let id = format!("{host}-{board}-{}", posting["id"].as_str().unwrap());
        let url = format!("https://jobs.example.com/{id}");
        // Its own title and text, so that no posting repeats another board's.
        let title = format!("{} {id}", posting["title"].as_str().unwrap());
        let text = format!("{title}. {}", posting["description"].as_str().unwrap());
        match is_lever {
            true => json!({ "id": id, "text": title, "hostedUrl": url, "description": text }),
            false => json!({ "id": id, "title": title, "absolute_url": url, "content": text }),
        }
    };
    let jobs: Value = postings.iter().map(job).collect();
    if is_lever { jobs } else { json!({ "jobs": jobs }) }.to_string()
}
