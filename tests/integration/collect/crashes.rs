//! `kill -9`, at seeded moments, of a server that is taking and running tasks.

use std::process::Stdio;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tokio::io::{AsyncBufReadExt, BufReader};

use super::*;

const KILLS: usize = 8;
const NAMES: [&str; 3] = ["quick", "slow", "slower"];

#[tokio::test(flavor = "multi_thread")]
async fn every_accepted_task_outlives_its_server_and_is_charged_once() {
    let boards = boards().await;
    serve(&boards, "slow", 6, Duration::from_millis(60));
    serve(&boards, "slower", 6, Duration::from_millis(180));
    let mut site = Site::stopped(settings(&boards, json!({}))).await;
    let secret = site.run(&["key", "create"]).await;
    let mut random = StdRng::seed_from_u64(6);
    let (mut orders, mut acknowledged) = (Vec::new(), Vec::new());
    for _ in 0..KILLS {
        let mut server = site.command(&["serve"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut printed = BufReader::new(server.stdout.take().unwrap()).lines();
        let greeting = printed.next_line().await.unwrap().unwrap();
        let url = greeting[greeting.find("http").unwrap()..].trim();
        let agent = Agent::new(format!("{url}/api/mcp"), Some(secret.clone()));
        let mut sendings = Vec::new();
        for order in
            [order(&agent, input(&NAMES, 13)).await, order(&agent, input(&NAMES, 13)).await]
        {
            let params = json!({ "name": "collect_search_jobs", "arguments": order });
            let body =
                json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
            let request = agent.post().json(&body);
            sendings.push(tokio::spawn(async { request.send().await?.json::<Value>().await }));
            orders.push(order);
        }
        // As many kills fall within a create's few milliseconds as within a run.
        let wait = 400_f64.powf(random.random());
        tokio::time::sleep(Duration::from_secs_f64(wait / 1000.0)).await;
        server.kill().await.unwrap();
        for sending in sendings {
            let reply = sending.await.unwrap().ok();
            acknowledged.push(
                reply.map(|reply| reply["result"]["structuredContent"]["task"]["taskId"].clone()),
            );
        }
        // In place of waiting for the dead server's leases to run out.
        site.database.execute("UPDATE work SET lease_ends_at = 0").await;
    }
    let cut_short =
        site.database.texts("SELECT id FROM task WHERE runs > 1 OR status = 'running'").await;
    assert!(!cut_short.is_empty(), "no kill fell within a run");

    site.restart().await;
    let scene = Scene { agent: Agent::new(site.url("/api/mcp"), Some(secret)), site, boards };
    for (order, acknowledged) in orders.iter().zip(acknowledged) {
        let id = &scene.agent.call("collect_search_jobs", order.clone()).await["task"]["taskId"];
        assert!(acknowledged.is_none_or(|first| first == *id));
        let report = ended(&scene.agent, id).await;
        assert_eq!(report["task"]["status"], "succeeded", "{report}");
        assert_eq!(report["results"].as_array().unwrap().len(), 13);
    }
    assert_eq!(scene.count("task").await, orders.len());
    assert_eq!(scene.count("credit_entry WHERE kind = 'charge'").await, orders.len());
    assert_eq!(scene.balance().await, (10_000 - 13 * orders.len() as i64, 0));
}
