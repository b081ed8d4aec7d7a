//! SQLite or PostgreSQL behind one small interface. Each query is written once, with `$N`, beside
//! the rule that it serves.

pub mod copy;
mod lookups;
pub mod occupancy;
mod open;
mod query;
mod readers;
mod record;
mod values;
mod writer;

use std::time::Duration;

pub use lookups::Lookups;
pub use open::{DAMAGED, SQLITE_FILE, advise_on_damage};
pub(crate) use query::sql;
pub use query::{Executor, Query};
pub use record::Record;
use sqlx::{PgPool, Postgres, Sqlite, SqlitePool, Transaction};
pub use values::{Bind, Json, Param};

use self::readers::Readers;
use self::writer::until_unlocked;
use crate::error::{Error, Result};

#[derive(Clone)]
pub enum Db {
    /// SQLite has one writer at a time. Queueing for a single connection is fairer and faster than
    /// contending for the file's lock.
    Sqlite {
        readers: Readers,
        writer: SqlitePool,
    },
    Postgres(PgPool),
}

/// Rolls back unless committed. While holding one, make no network call and run every query on it:
/// a write on the [`Db`] would wait for this transaction to end.
pub enum Tx {
    Sqlite(Transaction<'static, Sqlite>),
    Postgres(Transaction<'static, Postgres>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Sqlite,
    Postgres,
}

impl Db {
    pub async fn begin(&self) -> Result<Tx> {
        Ok(match self {
            Self::Sqlite { writer, .. } => {
                Tx::Sqlite(until_unlocked(|| writer.begin_with("BEGIN IMMEDIATE")).await?)
            }
            Self::Postgres(pool) => Tx::Postgres(pool.begin().await?),
        })
    }

    /// Begins with the account's row locked, so that a check and the write that depends on it are
    /// one step, across replicas too.
    pub async fn begin_for(&self, account_id: &str) -> Result<Tx> {
        let mut tx = self.begin().await?;
        let lock = sql!("UPDATE account SET revision = revision + 1 WHERE id = $1", account_id);
        match lock.execute(&mut tx).await? {
            0 => Err(Error::not_found("This account no longer exists.")),
            _ => Ok(tx),
        }
    }

    /// A transaction that reads one moment, and holds up no writer.
    async fn snapshot(&self) -> Result<Tx> {
        let repeatable = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
        Ok(match self {
            Self::Sqlite { readers, .. } => Tx::Sqlite(readers.pool().begin().await?),
            Self::Postgres(pool) => Tx::Postgres(pool.begin_with(repeatable).await?),
        })
    }

    pub fn dialect(&self) -> Dialect {
        match self {
            Self::Sqlite { .. } => Dialect::Sqlite,
            Self::Postgres(_) => Dialect::Postgres,
        }
    }

    pub async fn answers(&self) -> bool {
        let probe = sql!("SELECT name FROM installation LIMIT 1").column::<String>(self);
        matches!(tokio::time::timeout(Duration::from_secs(2), probe).await, Ok(Ok(_)))
    }

    /// SQLite's log keeps old pages, and so deleted text, until they are written over. This moves
    /// the log into the database and empties it. False if a long read stood in the way.
    pub async fn empty_log(&self) -> Result<bool> {
        let Self::Sqlite { writer, .. } = self else { return Ok(true) };
        Ok(writer::checkpoint(writer).await?)
    }

    /// Waits for another process to commit a change. Only SQLite can tell.
    pub async fn until_another_process_writes(&self) -> Result<()> {
        let version = async || sql!("PRAGMA data_version").one::<(i64,)>(self).await;
        let first = version().await?;
        while version().await? == first {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        Ok(())
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite { readers, writer } => {
                readers.close().await;
                writer.close().await;
            }
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

impl Tx {
    pub fn dialect(&self) -> Dialect {
        match self {
            Self::Sqlite(_) => Dialect::Sqlite,
            Self::Postgres(_) => Dialect::Postgres,
        }
    }

    pub async fn commit(self) -> Result<()> {
        match self {
            Self::Sqlite(tx) => tx.commit().await?,
            Self::Postgres(tx) => tx.commit().await?,
        }
        Ok(())
    }
}
