//! SQLite's connections for reading.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sqlx::pool::PoolConnection;
use sqlx::query::Query;
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{Sqlite, SqlitePool};
use tokio::sync::Semaphore;

/// Keeps idle connections out of their pool, which would spawn a task and ping the connection's
/// thread after every query. That costs as much as a short query does.
#[derive(Clone)]
pub struct Readers(Arc<Shared>);

struct Shared {
    pool: SqlitePool,
    idle: Mutex<Vec<PoolConnection<Sqlite>>>,
    turns: Semaphore,
}

impl Readers {
    /// One of the pool's connections is left for [`Self::pool`].
    pub fn new(pool: SqlitePool) -> Self {
        let turns = Semaphore::new(pool.options().get_max_connections() as usize - 1);
        Self(Arc::new(Shared { pool, idle: Mutex::default(), turns }))
    }

    pub fn pool(&self) -> &SqlitePool {
        &self.0.pool
    }

    pub async fn fetch_all(
        &self,
        query: Query<'_, Sqlite, SqliteArguments>,
    ) -> sqlx::Result<Vec<SqliteRow>> {
        let _turn = self.0.turns.acquire().await.map_err(|_| sqlx::Error::PoolClosed)?;
        let idle = self.idle().pop();
        let mut connection = match idle {
            Some(connection) => connection,
            None => self.0.pool.acquire().await?,
        };
        let rows = query.fetch_all(&mut *connection).await?;
        let mut idle = self.idle();
        if !self.0.turns.is_closed() {
            idle.push(connection);
        }
        Ok(rows)
    }

    pub async fn close(&self) {
        self.0.turns.close();
        self.idle().clear();
        self.0.pool.close().await;
    }

    fn idle(&self) -> MutexGuard<'_, Vec<PoolConnection<Sqlite>>> {
        self.0.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Shared {
    /// Returning them to the pool would need a runtime, which may be gone.
    fn drop(&mut self) {
        let idle = self.idle.get_mut().unwrap_or_else(PoisonError::into_inner);
        idle.drain(..).for_each(|connection| drop(connection.detach()));
    }
}
