//! One installation: a server in this process, and the real program for commands.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jobwire::Server;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use super::database::Database;
use super::{Agent, RESUME};

const PROGRAM: &str = env!("CARGO_BIN_EXE_jobwire");

pub struct Site {
    pub database: Database,
    server: Option<Server>,
    folder: TempDir,
}

pub struct Outcome {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Site {
    pub async fn start() -> Self {
        Self::with(json!({})).await
    }

    /// `settings` are keys of the TOML file.
    pub async fn with(settings: Value) -> Self {
        let mut site = Self::stopped(settings).await;
        site.restart().await;
        site
    }

    /// For a test that runs only commands, or the server as a process.
    pub async fn stopped(settings: Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let data_dir = folder.path().join("data");
        let database = Database::create(&data_dir).await;
        let mut all = json!({ "data_dir": data_dir, "listen": "127.0.0.1:0", "rate_limit": 0 });
        if let Database::Postgres(url) = &database {
            all["database_url"] = json!(url);
            all["secret_key"] = json!("a key for tests, which is long enough");
        }
        all.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
        let site = Self { database, server: None, folder };
        site.file("settings.toml", toml::to_string(&all).unwrap());
        site
    }

    /// Stopped, on a gzipped SQLite database of an earlier version, which stays as `released.db`.
    pub async fn restored(packed: &[u8]) -> Self {
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(packed).read_to_end(&mut bytes).unwrap();
        let site = Self::stopped(json!({ "activity_days": 0 })).await;
        site.file("released.db", &bytes);
        if let Database::Sqlite(path) = &site.database {
            fs::create_dir(site.path("data")).unwrap();
            fs::write(path, &bytes).unwrap();
            site.run(&["key", "list"]).await;
        } else {
            site.run(&["restore", "released.db"]).await;
        }
        site
    }

    pub async fn stop(&mut self) {
        if let Some(server) = self.server.take() {
            server.stop().await.unwrap();
        }
    }

    /// Starts the server anew, on another port.
    pub async fn restart(&mut self) {
        self.stop().await;
        let settings = self.path("settings.toml");
        self.server = Some(Server::start(&settings, Path::new(PROGRAM)).await.unwrap());
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.server.as_ref().unwrap().address())
    }

    /// The path of every route, as the router has it.
    pub fn routes(&self) -> Vec<String> {
        let routes = self.server.as_ref().unwrap().routes();
        assert!(routes.len() > 100 && routes.contains(&"/hiring/{slug}/jobs".to_owned()));
        routes
    }

    /// Moves the server's clock. Commands keep the real time.
    pub fn advance(&self, span: Duration) {
        self.server.as_ref().unwrap().advance_clock(span);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file into the folder that commands run in.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(arguments).env_clear().env("JOBWIRE_CONFIG", self.path("settings.toml"));
        command.current_dir(self.folder.path()).kill_on_drop(true);
        command
    }

    pub async fn try_run(&self, arguments: &[&str]) -> Outcome {
        let output = self.command(arguments).output().await.unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap().trim().to_owned();
        Outcome {
            success: output.status.success(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The standard output of a command that must succeed.
    pub async fn run(&self, arguments: &[&str]) -> String {
        let outcome = self.try_run(arguments).await;
        assert!(outcome.success, "{arguments:?}: {}", outcome.stderr);
        outcome.stdout
    }

    /// Imports records made by [`super::posting`].
    pub async fn import(&self, records: &[Value]) -> String {
        self.file("jobs.jsonl", records.iter().map(|one| format!("{one}\n")).collect::<String>());
        self.run(&["import", "jobs", "jobs.jsonl"]).await
    }

    /// A job that is private to a browser's owner, and as yet in no index.
    pub async fn give_private_job(&self, owner: &super::Browser, title: &str) {
        self.import(&[super::posting("private", json!({ "title": title }))]).await;
        let (id, job) = (&owner.export().await["account"][0]["id"], format!("title = '{title}'"));
        let give = format!("UPDATE job SET account_id = '{}' WHERE {job}", id.as_str().unwrap());
        self.database.execute(&give).await;
        let hide =
            format!("DELETE FROM job_search WHERE rowid IN (SELECT sort_key FROM job WHERE {job})");
        self.database.execute(&hide).await;
    }

    /// An agent with a new key, made with these flags of `key create`.
    pub async fn agent(&self, flags: &[&str]) -> Agent {
        let secret = self.run(&[&["key", "create"], flags].concat()).await;
        match flags.contains(&"--url") {
            true => Agent::new(secret, None),
            false => Agent::new(self.url("/api/mcp"), Some(secret)),
        }
    }

    /// The local user's agent, once they have uploaded [`RESUME`].
    pub async fn seeker(&self) -> Agent {
        self.file("resume.md", RESUME);
        self.run(&["import", "resume", "resume.md"]).await;
        self.agent(&[]).await
    }
}
