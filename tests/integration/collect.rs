//! Collection tasks and their credits, against loopback boards.

mod commands;
mod crashes;
mod credits;
mod extension;
mod model;
mod tasks;

use std::convert::Infallible;
use std::time::Duration;

use axum::body::Body;
use serde_json::{Value, json};

use crate::harness::{Agent, Boards, Site};

/// Longer than any test.
const NEVER: Duration = Duration::from_secs(3600);

struct Scene {
    site: Site,
    boards: Boards,
    agent: Agent,
}

impl Scene {
    /// Its board `quick` has three postings, and `stuck` never answers.
    async fn new(changes: Value) -> Self {
        let boards = boards().await;
        let site = Site::with(settings(&boards, changes)).await;
        Self { agent: site.agent(&[]).await, site, boards }
    }

    /// Restarts the server with another price for a result.
    async fn reprice(&mut self, price: i64) {
        let text = std::fs::read_to_string(self.site.path("settings.toml")).unwrap();
        let mut settings: toml::Table = toml::from_str(&text).unwrap();
        settings.insert("price_collection".to_owned(), price.into());
        self.site.file("settings.toml", toml::to_string(&settings).unwrap());
        self.site.restart().await;
        self.agent.endpoint = self.site.url("/api/mcp");
    }

    async fn balance(&self) -> (i64, i64) {
        let balance = &self.agent.call("collect_get_usage", json!({})).await["balance"];
        (balance["available"].as_i64().unwrap(), balance["reserved"].as_i64().unwrap())
    }

    async fn count(&self, rows: &str) -> usize {
        self.site.database.texts(&format!("SELECT 'row' FROM {rows}")).await.len()
    }
}

async fn boards() -> Boards {
    let boards = Boards::start().await;
    serve(&boards, "quick", 3, Duration::ZERO);
    serve(&boards, "stuck", 3, NEVER);
    boards
}

fn settings(boards: &Boards, changes: Value) -> Value {
    let mut settings = boards.settings();
    settings.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    settings
}

/// A Greenhouse board. Its even postings are in Berlin, and its odd ones in Austin.
fn serve(boards: &Boards, name: &str, postings: usize, delay: Duration) {
    let job = |id: usize| {
        json!({
            "id": id,
            "title": format!("Backend Engineer {id}"),
            "company_name": format!("{name} Works"),
            "location": { "name": (["Berlin, Germany", "Austin, TX"][id % 2]) },
            "absolute_url": format!("{}/jobs/{id}", board(name)),
            "content": "We count pumps.",
        })
    };
    let jobs: Vec<Value> = (0..postings).map(job).collect();
    let text = json!({ "jobs": jobs, "meta": { "total": postings } }).to_string();
    boards.on(&format!("/boards/{name}/jobs"), move |_| {
        let text = text.clone();
        Body::from_stream(futures_util::stream::once(async move {
            tokio::time::sleep(delay).await;
            Ok::<_, Infallible>(text)
        }))
    });
}

fn board(name: &str) -> String {
    format!("https://job-boards.greenhouse.io/{name}")
}

fn input(names: &[&str], most: i64) -> Value {
    json!({ "boards": names.iter().map(|name| board(name)).collect::<Vec<_>>(), "maxResults": most })
}

/// The arguments of `collect_search_jobs`, from a fresh estimate.
async fn order(agent: &Agent, input: Value) -> Value {
    let mut order = json!({ "productId": "job-search", "input": input });
    let estimate = agent.call("collect_estimate", order.clone()).await;
    order["commandKey"] = estimate["commandKey"].clone();
    order["expectedPricingVersion"] = estimate["pricingVersion"].clone();
    order
}

/// Gives the task's id.
async fn create(agent: &Agent, input: Value) -> Value {
    agent.call("collect_search_jobs", order(agent, input).await).await["task"]["taskId"].take()
}

async fn report_when(agent: &Agent, id: &Value, is_ready: impl Fn(&Value) -> bool) -> Value {
    for _ in 0..1200 {
        let report = agent.call("collect_get_task", json!({ "taskId": id, "limit": 100 })).await;
        if is_ready(&report["task"]) {
            return report;
        }
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
    panic!("task {id} never got there");
}

async fn ended(agent: &Agent, id: &Value) -> Value {
    report_when(agent, id, |task| task["status"] != "queued" && task["status"] != "running").await
}

async fn collect(agent: &Agent, input: Value) -> Value {
    ended(agent, &create(agent, input).await).await
}

/// A key dated so far from the real time.
fn key(ahead_millis: i64) -> String {
    format!("{}-{}", jiff::Timestamp::now().as_millisecond() + ahead_millis, uuid::Uuid::new_v4())
}

fn receipt_of(order: &Value) -> Value {
    json!({ "kind": "tasks.create", "key": order["commandKey"] })
}
