//! Connects, and brings the database up to this release.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use sqlx::migrate::MigrateError;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions};
use sqlx::{ConnectOptions, Connection};

use super::{Db, Readers, writer};
use crate::settings::Settings;

pub const SQLITE_FILE: &str = "jobwire.db";
pub const DAMAGED: &str = "The database is damaged. Stop the server, move jobwire.db and its -wal and \
    -shm files out of the data folder, leave secret.key there, and run `jobwire restore`.";
/// SQLITE_CORRUPT and SQLITE_NOTADB.
const DAMAGE_CODES: [&str; 2] = ["11", "26"];
const SQLITE_READERS: u32 = 5;
const POSTGRES_CONNECTIONS: u32 = 16;
const CACHED_STATEMENTS: usize = 256;
pub(super) const PATIENCE: Duration = Duration::from_secs(30);

impl Db {
    /// The installation's database, if there is one yet.
    pub async fn open_existing(settings: &Settings) -> anyhow::Result<Option<Self>> {
        Ok(match (&settings.database_url, settings.data_dir()) {
            (Some(url), _) => Some(Self::open_postgres(url).await?),
            (None, Ok(dir)) if dir.join(SQLITE_FILE).exists() => {
                Some(Self::open_sqlite(&dir).await?)
            }
            (None, _) => None,
        })
    }

    pub async fn open_sqlite(data_dir: &Path) -> anyhow::Result<Self> {
        // SQLite's migrator takes no lock, and a command may start while the server does.
        let migrating = File::create(data_dir.join("migration.lock"))?;
        migrating.lock()?;
        let path = data_dir.join(SQLITE_FILE);
        let options = SqliteConnectOptions::new()
            .filename(&path)
            .busy_timeout(PATIENCE)
            .statement_cache_capacity(CACHED_STATEMENTS)
            .disable_statement_logging();
        let writing = options.clone().create_if_missing(true).journal_mode(SqliteJournalMode::Wal);
        // An erased resume must not linger in free pages.
        let writing = writing.pragma("secure_delete", "ON");
        let unopened = || format!("cannot open {}", path.display());
        let mut first = writing.connect().await.with_context(unopened)?;
        sqlx::migrate!("migrations/sqlite").run(&mut first).await.map_err(explain)?;
        let writer = writer::connect(writing).await.with_context(unopened)?;
        first.close().await?;
        let readers = SqlitePoolOptions::new().max_connections(SQLITE_READERS);
        let readers = readers
            .test_before_acquire(false)
            .connect_lazy_with(options.pragma("query_only", "ON"));
        Ok(Self::Sqlite { readers: Readers::new(readers), writer })
    }

    pub async fn open_postgres(url: &str) -> anyhow::Result<Self> {
        let options = url.parse::<PgConnectOptions>().context("DATABASE_URL is malformed")?;
        let options =
            options.statement_cache_capacity(CACHED_STATEMENTS).disable_statement_logging();
        // A pool would retry for its whole timeout, and then hide why it failed.
        let mut first = options.connect().await.context("cannot connect to DATABASE_URL")?;
        let encoding: String =
            sqlx::query_scalar("SHOW server_encoding").fetch_one(&mut first).await?;
        ensure!(
            encoding == "UTF8",
            "DATABASE_URL names a database in {encoding}; create one with ENCODING 'UTF8'"
        );
        sqlx::migrate!("migrations/postgres").run(&mut first).await.map_err(explain)?;
        let pool = PgPoolOptions::new().max_connections(POSTGRES_CONNECTIONS);
        Ok(Self::Postgres(pool.acquire_timeout(PATIENCE).connect_lazy_with(options)))
    }
}

/// Tells the way out, if `error` comes of a damaged SQLite file.
pub fn advise_on_damage(error: anyhow::Error) -> anyhow::Error {
    let cause = error.chain().find_map(|cause| cause.downcast_ref::<sqlx::Error>());
    let code = cause.and_then(|cause| cause.as_database_error()?.code());
    if code.is_some_and(|code| DAMAGE_CODES.contains(&&*code)) {
        return anyhow!("{DAMAGED} SQLite says: {}", error.root_cause());
    }
    error
}

fn explain(error: MigrateError) -> anyhow::Error {
    match error {
        MigrateError::VersionMissing(_) => {
            anyhow!("a newer release of Jobwire wrote this database; upgrade to open it")
        }
        other => anyhow!(other).context("cannot migrate the database"),
    }
}
