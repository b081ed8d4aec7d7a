//! Whether another program has the database open. The database itself knows, so this sees servers
//! of any release, on any machine, and none that has crashed.

use std::path::Path;
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqliteLockingMode};
use sqlx::{ConnectOptions, Connection, PgConnection};

use super::{SQLITE_FILE, writer};
use crate::settings::Settings;

/// A program that has just ended may take a moment to let go.
const TRIES: u32 = 20;
const PAUSE: Duration = Duration::from_millis(100);

/// Ask before opening it. A database that cannot be opened is not in use: opening it says why.
pub async fn is_in_use(settings: &Settings) -> anyhow::Result<bool> {
    for _ in 0..TRIES {
        let is_open = match &settings.database_url {
            Some(url) => has_other_clients(url).await.unwrap_or(false),
            None => is_locked(&settings.data_dir()?.join(SQLITE_FILE)).await,
        };
        if !is_open {
            return Ok(false);
        }
        tokio::time::sleep(PAUSE).await;
    }
    Ok(true)
}

/// Every connection to a database with a log holds a shared lock on it.
async fn is_locked(path: &Path) -> bool {
    let options = SqliteConnectOptions::new().filename(path).busy_timeout(Duration::ZERO);
    let probe = async {
        let mut alone = options.locking_mode(SqliteLockingMode::Exclusive).connect().await?;
        let outcome = sqlx::query("BEGIN EXCLUSIVE; ROLLBACK").execute(&mut alone).await;
        alone.close().await.and(outcome)
    };
    probe.await.is_err_and(|error| writer::is_busy(&error))
}

async fn has_other_clients(url: &str) -> sqlx::Result<bool> {
    let mut connection = PgConnection::connect(url).await?;
    let text = "SELECT EXISTS (SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
        AND usename = current_user AND backend_type = 'client backend' AND pid <> pg_backend_pid())";
    let has_others = sqlx::query_scalar(text).fetch_one(&mut connection).await?;
    connection.close().await.map(|()| has_others)
}
