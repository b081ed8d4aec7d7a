//! SQLite's one connection for writing, which takes turns with other processes.

use std::time::{Duration, Instant};

use sqlx::SqlitePool;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};

use super::open::PATIENCE;

const SQLITE_BUSY: i32 = 5;
const CHECKPOINT_TRIES: u32 = 100;
const CHECKPOINT_PAUSE: Duration = Duration::from_millis(20);

pub async fn connect(options: SqliteConnectOptions) -> sqlx::Result<SqlitePool> {
    let options = options
        // Anything less can lose an acknowledged write when the power fails.
        .synchronous(SqliteSynchronous::Full)
        // With less, an import writes each of its pages several times.
        .pragma("cache_size", "-32000")
        .pragma("temp_store", "MEMORY")
        .pragma("wal_autocheckpoint", "4000")
        // An import beside a busy server can grow the log past a gigabyte. This gives that back.
        .pragma("journal_size_limit", "67108864");
    let pool = SqlitePoolOptions::new().max_connections(1).test_before_acquire(false);
    let pool = pool.after_connect(|connection, _| {
        Box::pin(async {
            sqlx::query("PRAGMA busy_timeout = 3").execute(connection).await.map(drop)
        })
    });
    pool.connect_with(options).await
}

/// SQLite's own wait backs off to 100 ms, and so sleeps through the gaps between an import's
/// batches. This one looks every few milliseconds.
pub async fn until_unlocked<T, F>(attempt: impl Fn() -> F) -> sqlx::Result<T>
where
    F: Future<Output = sqlx::Result<T>>,
{
    let started = Instant::now();
    loop {
        match attempt().await {
            Err(error) if is_busy(&error) && started.elapsed() < PATIENCE => {}
            outcome => return outcome,
        }
    }
}

/// Whether the log was emptied. Between tries the connection is free for other writers.
pub async fn checkpoint(writer: &SqlitePool) -> sqlx::Result<bool> {
    for _ in 0..CHECKPOINT_TRIES {
        let emptying = sqlx::query_scalar::<_, bool>("PRAGMA wal_checkpoint(TRUNCATE)");
        let is_blocked = emptying.fetch_one(writer).await?;
        if !is_blocked {
            return Ok(true);
        }
        tokio::time::sleep(CHECKPOINT_PAUSE).await;
    }
    Ok(false)
}

pub fn is_busy(error: &sqlx::Error) -> bool {
    let code = error.as_database_error().and_then(|error| error.code()?.parse::<i32>().ok());
    // The low byte is the kind, and the rest its detail.
    code.is_some_and(|code| code & 0xff == SQLITE_BUSY)
}
