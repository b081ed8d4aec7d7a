//! Backups, upgrades, logs, metrics, slow clients and shutdown.

use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use crate::harness::{Agent, Database, Site, http, posting};

const PING: &str = r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#;

/// A request for `agent` that still lacks its body.
async fn begin_request(url: &str, agent: &Agent) -> TcpStream {
    let mut socket = TcpStream::connect(url.trim_start_matches("http://")).await.unwrap();
    let head = format!(
        "POST /api/mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}\r\n\
         Expect: 100-continue\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n",
        agent.secret.as_ref().unwrap(),
        PING.len(),
    );
    socket.write_all(head.as_bytes()).await.unwrap();
    socket.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).await.unwrap();
    socket
}

async fn rest_of(mut socket: TcpStream) -> String {
    let mut text = String::new();
    socket.read_to_string(&mut text).await.unwrap();
    text
}

#[tokio::test]
async fn a_backup_moves_an_installation_between_the_databases() {
    let old = Site::start().await;
    assert!(old.try_run(&["backup", "none.db"]).await.stderr.contains("is empty"));
    old.import(&[posting("1", json!({})), posting("2", json!({}))]).await;
    let agent = old.seeker().await;
    let job = json!({ "jobId": agent.call("search_jobs", json!({})).await["results"][0]["id"] });
    for tool in ["add_to_queue", "check_fit"] {
        agent.call(tool, job.clone()).await;
    }
    let (first, second) = (old.path("first.db"), old.path("second.db"));
    let (first, second) = (first.to_str().unwrap(), second.to_str().unwrap());
    old.run(&["backup", first]).await;
    assert!(old.try_run(&["backup", first]).await.stderr.contains("exists"));
    assert!(old.try_run(&["restore", first]).await.stderr.contains("--replace"));

    // This one is on SQLite, whatever the others are on.
    let between = Site::stopped(json!({})).await;
    between.file("settings.toml", "data_dir = \"data\"");
    let restored = between.try_run(&["restore", first]).await;
    assert!(restored.success && restored.stderr.contains("JOBWIRE_SECRET_KEY"));
    assert!(restored.stderr.contains("revoke it again"));
    between.run(&["backup", second]).await;
    let new = Site::start().await;
    new.run(&["restore", second]).await;

    let moved = Agent::new(new.url("/api/mcp"), agent.secret.clone());
    for (tool, arguments) in [
        ("search_jobs", json!({ "q": "python" })),
        ("get_resume_file", json!({})),
        ("check_fit", job),
        ("get_activity", json!({ "changesOnly": true })),
    ] {
        assert_eq!(moved.call(tool, arguments.clone()).await, agent.call(tool, arguments).await);
    }
}

#[tokio::test]
async fn a_restore_waits_for_the_server_and_gives_back_no_access() {
    let mut site = Site::start().await;
    let (kept, revoked) = (site.agent(&[]).await, site.agent(&["--name", "Lost"]).await);
    let browser = site.signed_in(&[]).await;
    site.oauth_client("/api/mcp").await.connect(&browser, &[]).await;
    site.run(&["backup", "before.db"]).await;
    let lost = site.database.texts("SELECT id FROM credential WHERE name = 'Lost'").await;
    site.run(&["key", "revoke", &lost[0]]).await;
    site.database.execute("DELETE FROM oauth_grant").await;
    site.database.execute("DELETE FROM session").await;

    let restore = ["restore", "before.db", "--replace"];
    let refusal = site.try_run(&restore).await;
    assert!(!refusal.success && refusal.stderr.contains("in use"), "{}", refusal.stderr);
    site.stop().await;
    let said = site.try_run(&restore).await.stderr;
    assert!(said.contains("1 key revoked") && said.contains("1 agent disconnected"), "{said}");

    site.restart().await;
    for (agent, status) in [(kept, 200), (revoked, 401)] {
        let ping = Agent::new(site.url("/api/mcp"), agent.secret).post().body(PING);
        let reply = ping.header("Content-Type", "application/json").send().await.unwrap();
        assert_eq!(reply.status(), status);
    }
    let passes = "SELECT id FROM oauth_grant UNION SELECT hash FROM session";
    assert!(site.database.texts(passes).await.is_empty());
}

#[tokio::test]
async fn only_a_whole_backup_replaces_an_installation() {
    let site = Site::stopped(json!({})).await;
    site.run(&["profile", "set", "--right", "US:opt"]).await;
    let profile = site.run(&["profile", "show"]).await;
    site.run(&["backup", "whole.db"]).await;
    let whole = std::fs::read(site.path("whole.db")).unwrap();
    site.file("live.db-wal", "changes");
    for (name, content, cause) in [
        ("empty.db", &b""[..], "not a backup"),
        ("text.db", b"not a database, though long enough to seem one", "not a database"),
        ("byte.db", &whole[..whole.len() - 1], "cut short"),
        ("sector.db", &whole[..whole.len() - 512], "cut short"),
        ("half.db", &whole[..whole.len() / 2], "malformed"),
        ("live.db", &whole, "-wal"),
    ] {
        site.file(name, content);
        let refusal = site.try_run(&["restore", name, "--replace"]).await.stderr;
        assert!(refusal.contains(name) && refusal.contains(cause), "{refusal}");
    }
    assert_eq!(site.run(&["profile", "show"]).await, profile);
}

#[tokio::test]
async fn a_damaged_database_comes_with_the_way_out() {
    let site = Site::stopped(json!({})).await;
    site.file("settings.toml", "data_dir = \"data\"");
    site.run(&["key", "create", "--name", "Kept"]).await;
    site.run(&["backup", "whole.db"]).await;
    let whole = std::fs::read(site.path("whole.db")).unwrap();
    let mut overwritten = whole.clone();
    overwritten[whole.len() - 4096..].fill(0xA5);
    for damaged in [&whole[..whole.len() / 2], &overwritten] {
        site.file("data/jobwire.db", damaged);
        for command in [&["doctor"][..], &["restore", "whole.db", "--replace"]] {
            let outcome = site.try_run(command).await;
            let said = outcome.stdout + &outcome.stderr;
            assert!(!outcome.success && said.contains("move jobwire.db"), "{said}");
        }
    }
    std::fs::rename(site.path("data/jobwire.db"), site.path("damaged.db")).unwrap();
    site.run(&["restore", "whole.db"]).await;
    assert!(site.run(&["key", "list"]).await.contains("Kept"));
}

#[tokio::test]
async fn postgres_must_hold_utf_8() {
    let site = Site::stopped(json!({})).await;
    let Database::Postgres(url) = &site.database else { return };
    let name = format!("{}_latin", url.rsplit('/').next().unwrap());
    let create = format!("CREATE DATABASE {name} ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
    site.database.execute(&create).await;
    let refusal = site.try_run(&["doctor", "--database-url", &format!("{url}_latin")]).await;
    assert!(!refusal.success && refusal.stderr.contains("LATIN1"), "{}", refusal.stderr);
}

#[tokio::test]
async fn a_database_from_a_newer_release_is_refused_untouched() {
    let site = Site::stopped(json!({})).await;
    site.run(&["key", "list"]).await;
    site.database.execute("UPDATE _sqlx_migrations SET version = 9999 WHERE version = 5").await;
    let refusal = site.try_run(&["key", "create"]).await;
    assert!(!refusal.success && refusal.stderr.contains("newer release"), "{}", refusal.stderr);
    let touched = "SELECT description FROM _sqlx_migrations WHERE version = 5 UNION SELECT id FROM credential";
    assert!(site.database.texts(touched).await.is_empty());
}

#[tokio::test]
async fn the_doctor_names_what_is_misconfigured() {
    let site = Site::stopped(json!({})).await;
    let report = site.run(&["doctor"]).await;
    assert!(report.contains("hint: The catalog is empty") && !report.contains("fault"));
    for (flag, value, named) in [
        ("--listen", "0.0.0.0:3104", "JOBWIRE_PUBLIC_URL"),
        ("--public-url", "http://jobs.example.com", "not https"),
        ("--public-url", "https://jobs.example.com", "JOBWIRE_TRUSTED_PROXIES"),
        ("--trusted-proxies", "0.0.0.0/0", "every address"),
        ("--log", "verbose", "JOBWIRE_LOG"),
        ("--signup", "open", "JOBWIRE_SMTP_URL"),
        ("--smtp-url", "mail.example.com", "JOBWIRE_SMTP_URL"),
        ("--smtp-url", "smtps://mail.example.com", "JOBWIRE_MAIL_FROM"),
        ("--allow-hosts", "intranet", "JOBWIRE_ALLOW_HOSTS"),
        ("--ignore-robots", "https://jobs.example.com", "JOBWIRE_IGNORE_ROBOTS"),
        ("--secret-key", "another key, which is also long enough", "JOBWIRE_SECRET_KEY"),
    ] {
        let outcome = site.try_run(&["doctor", flag, value]).await;
        assert!(!outcome.success && outcome.stdout.contains(named), "{}", outcome.stdout);
    }
    let variables = ["JOBWIRE_SIGN_UP", "JOBWIRE_DATABASE_URL", "JOBWIRE_PORT"];
    let output = site.command(&["doctor"]).envs(variables.map(|name| (name, "x"))).output().await;
    let report = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(report.contains("mean JOBWIRE_SIGNUP?") && report.contains("mean DATABASE_URL?"));
    assert!(!report.contains("JOBWIRE_PORT"), "{report}");
    let other_key = ["doctor", "--secret-key", "another key, which is also long enough"];
    site.run(&[&other_key[..], &["--accept-secret-key"]].concat()).await;
    site.run(&other_key).await;
}

#[tokio::test]
async fn metrics_need_their_token_and_name_routes_by_pattern() {
    let closed = Site::start().await;
    assert_eq!(http().get(closed.url("/metrics")).send().await.unwrap().status(), 401);
    let site = Site::with(json!({ "metrics_token": "open sesame" })).await;
    site.agent(&["--url"]).await.call("get_preferences", json!({})).await;
    let get =
        async |path, token| http().get(site.url(path)).bearer_auth(token).send().await.unwrap();
    assert_eq!(get("/metrics", "a guess").await.status(), 401);
    let text = get("/metrics", "open sesame").await.text().await.unwrap();
    assert!(text.contains(r#"jobwire_calls_total{operation="get_preferences",outcome="ok"}"#));
    assert!(text.contains(r#"route="/api/mcp/k/{token}""#) && !text.contains("fh_url_"));
    assert_eq!(get("/readyz", "").await.status(), 200);
}

#[tokio::test]
async fn a_client_that_stalls_is_dropped() {
    let site = Site::with(json!({ "client_timeout": 1 })).await;
    let stalled = begin_request(&site.url(""), &site.agent(&[]).await).await;
    let silent = TcpStream::connect(stalled.peer_addr().unwrap()).await.unwrap();
    let answer = rest_of(stalled).await;
    assert!(answer.starts_with("HTTP/1.1 408") && answer.contains("too slowly"), "{answer}");
    assert_eq!(rest_of(silent).await, "");
}

#[tokio::test]
async fn old_activity_is_removed() {
    let site = Site::with(json!({ "activity_days": 30 })).await;
    let agent = site.agent(&[]).await;
    site.advance(Duration::from_hours(20 * 24));
    agent.call("log_note", json!({ "message": "Recent" })).await;
    site.advance(Duration::from_hours(20 * 24));
    for _ in 0..300 {
        if site.database.texts("SELECT action FROM activity").await == ["log_note"] {
            return;
        }
        site.advance(Duration::from_mins(10));
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("the record was not trimmed");
}

#[cfg(unix)]
#[tokio::test]
async fn shutdown_finishes_a_request_in_progress_and_the_log_has_its_id() {
    let site = Site::stopped(json!({ "log": "jobwire=debug", "log_format": "json" })).await;
    let agent = Agent::new(String::new(), Some(site.run(&["key", "create"]).await));
    let mut command = site.command(&["serve"]);
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut greeting = String::new();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut greeting).await.unwrap();
    let mut socket = begin_request(greeting[greeting.find("http").unwrap()..].trim(), &agent).await;

    let pid = server.id().unwrap().to_string();
    tokio::process::Command::new("sh").args(["-c", "kill $0", &pid]).status().await.unwrap();
    while TcpStream::connect(socket.peer_addr().unwrap()).await.is_ok() {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    socket.write_all(PING.as_bytes()).await.unwrap();
    let answer = rest_of(socket).await;
    assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");

    let output = server.wait_with_output().await.unwrap();
    assert!(output.status.success());
    let lines = str::from_utf8(&output.stderr).unwrap().lines();
    let mut lines = lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
    let line = lines.find(|line| line["span"]["route"] == "/api/mcp").unwrap();
    assert!(answer.contains(&format!("x-request-id: {}", line["span"]["id"].as_str().unwrap())));
}

#[tokio::test]
async fn a_flag_beats_a_variable_which_beats_the_file() {
    let site = Site::stopped(json!({ "public_url": "https://file.example" })).await;
    let host = async |variable: &str, flags: &[&str]| {
        let mut command = site.command(&[&["key", "create", "--url"], flags].concat());
        let output = command.env("JOBWIRE_PUBLIC_URL", variable).output().await.unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert!(host("", &[]).await.starts_with("https://file.example/api/mcp/k/"));
    assert!(host("https://variable.example", &[]).await.starts_with("https://variable.example/"));
    let flag = ["--public-url", "https://flag.example"];
    assert!(host("https://variable.example", &flag).await.starts_with("https://flag.example/"));
    assert!(host("nowhere", &[]).await.contains("JOBWIRE_PUBLIC_URL"));
    assert!(site.run(&["--help"]).await.contains("[default: 600]"));
}

#[tokio::test]
async fn completions_offer_what_the_help_does() {
    let script = Site::stopped(json!({})).await.run(&["completions", "bash"]).await;
    assert!(["--data-dir", "restore", "--replace"].iter().all(|word| script.contains(word)));
    assert!(!script.contains("read-pdf"));
}

#[tokio::test]
async fn a_server_that_cannot_start_says_why_in_the_form_of_its_log() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let site = Site::stopped(json!({ "log_format": "json" })).await;
    let serve = async |log| {
        let mut command = site.command(&["serve", "--listen", &address, "--log", log]);
        let output = command.output().await.unwrap();
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    let line: Value = serde_json::from_str(&serve("error").await).unwrap();
    assert!(line["message"].as_str().unwrap().starts_with("cannot listen on"), "{line}");
    assert!(serve("off").await.starts_with("error: cannot listen on"));
}

#[tokio::test]
async fn a_fault_in_the_settings_file_names_its_line_and_shows_no_secret() {
    let site = Site::stopped(json!({})).await;
    site.file("settings.toml", "data_dir = \"data\"\nsecret_key = \"open sesame\n");
    let refusal = site.try_run(&["doctor"]).await.stderr;
    assert!(
        refusal.contains("settings.toml: line 2: ") && !refusal.contains("sesame"),
        "{refusal}"
    );
}
