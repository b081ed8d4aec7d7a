//! Runs every worked example of `schema/`, in listing order, against `jobwire demo`.

use std::collections::HashMap;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};

use crate::harness::{Agent, Database, Site, assert_includes, includes};

/// Of a read-only tool, whose example may show work that is still running.
const MOST_TRIES: usize = 100;

/// Replaces each `"$tool.path"` with that part of the tool's latest reply.
fn resolved(input: &Value, replies: &HashMap<String, Value>) -> Value {
    match input {
        Value::Array(items) => items.iter().map(|item| resolved(item, replies)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(name, one)| (name, resolved(one, replies))).collect()
        }
        _ => {
            let reference = input.as_str().and_then(|text| text.strip_prefix('$')?.split_once('.'));
            let part = reference.and_then(|(tool, path)| {
                let reply = replies.get(tool)?;
                Some(reply.pointer(&format!("/{}", path.replace('.', "/"))).expect(path))
            });
            part.unwrap_or(input).clone()
        }
    }
}

#[tokio::test]
async fn every_example_holds_on_the_demo_and_no_log_line_has_a_key() {
    let site = Site::stopped(json!({})).await;
    let mut command = site.command(&["demo"]);
    command.env("JOBWIRE_LOG", "trace").env("TMPDIR", site.path(""));
    let mut demo = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stderr = demo.stderr.take().unwrap();
    let log = tokio::spawn(async move {
        let mut log = String::new();
        stderr.read_to_string(&mut log).await.map(|_| log)
    });

    let contract: Value =
        serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/contract.json"))).unwrap();
    let tools: Vec<Value> =
        serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/examples.json"))).unwrap();
    let connect =
        regex::Regex::new(r#"(http://[^/]+(/\S+)) --header "Authorization: Bearer (\w+)""#)
            .unwrap();
    let mut printed = BufReader::new(demo.stdout.take().unwrap()).lines();
    let (mut agents, mut replies) = (HashMap::new(), HashMap::new());
    for tool in &tools {
        let (name, toolset) = (tool["name"].as_str().unwrap(), tool["toolset"].as_str().unwrap());
        while !agents.contains_key(toolset) {
            let line = printed.next_line().await.unwrap().expect("a command for each endpoint");
            let Some(parts) = connect.captures(&line) else { continue };
            for toolset in contract["endpoints"][&parts[2]].as_array().unwrap() {
                let agent = Agent::new(parts[1].to_owned(), Some(parts[3].to_owned()));
                agents.insert(toolset.as_str().unwrap(), agent);
            }
        }
        let mut operations = contract["operations"].as_array().unwrap().iter();
        let only_reads =
            operations.any(|one| one["name"] == name && one["annotations"]["readOnlyHint"] == true);
        for example in tool["examples"].as_array().unwrap() {
            let input = resolved(&example["input"], &replies);
            let mut reply = agents[toolset].call(name, input.clone()).await;
            for _ in 1..MOST_TRIES {
                if !only_reads || includes(&reply, &example["output"]) {
                    break;
                }
                tokio::time::sleep(Duration::from_millis(200)).await;
                reply = agents[toolset].call(name, input.clone()).await;
            }
            assert_includes(&reply, &resolved(&example["output"], &replies));
            replies.insert(name.to_owned(), reply);
        }
    }

    let Agent { endpoint, secret, .. } = &agents["apply"];
    let secret = secret.as_ref().unwrap();
    Agent::new(format!("{endpoint}/k/{secret}"), None).call("get_profile", json!({})).await;
    demo.kill().await.unwrap();
    if let Ok(target) = std::env::var("JOBWIRE_TEST_SAVE_DATABASE") {
        let folders = std::fs::read_dir(site.path("")).unwrap().map(|one| one.unwrap().path());
        let database = folders.map(|folder| folder.join("jobwire.db")).find(|file| file.exists());
        let database = Database::Sqlite(database.unwrap().display().to_string());
        database.execute(&format!("VACUUM INTO '{target}'")).await;
    }
    let log = log.await.unwrap().unwrap();
    assert!(!log.contains(&secret[12..]) && !log.contains("Castellan"));
}
