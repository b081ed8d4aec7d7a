//! For the reads that nearly every request makes. Callers who ask while one query runs share the
//! next, which starts after all of them asked: nothing is cached, and no answer is stale.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::anyhow;
use tokio::sync::{mpsc, oneshot};

use super::query::{Row, Rows};
use super::{Db, Json, sql};
use crate::error::{Error, Result};

const LARGEST_GROUP: usize = 256;

/// A key, and who waits for the rows of its group. Those are locked, though sqlx calls them `Sync`,
/// because SQLite may move a value's text while it is read.
type Question = (String, oneshot::Sender<Arc<Mutex<Rows>>>);

pub struct Lookups {
    db: Db,
    /// By statement.
    queues: Mutex<HashMap<&'static str, mpsc::UnboundedSender<Question>>>,
}

impl Lookups {
    pub fn new(db: Db) -> Self {
        Self { db, queues: Mutex::default() }
    }

    /// `statement` takes a JSON list of keys as `$1`, and gives each row's key as its last column.
    pub async fn find<T: Row>(&self, statement: &'static str, key: &str) -> Result<Option<T>> {
        let (waiter, rows) = oneshot::channel();
        self.ask(statement, (key.to_owned(), waiter));
        let rows = rows.await.map_err(|_| Error::unavailable(anyhow!("a look-up failed")))?;
        rows.lock().unwrap_or_else(PoisonError::into_inner).ending_in(key)
    }

    fn ask(&self, statement: &'static str, question: Question) {
        let mut queues = self.queues.lock().unwrap_or_else(PoisonError::into_inner);
        let queue = queues.entry(statement).or_insert_with(|| {
            let (sender, receiver) = mpsc::unbounded_channel();
            tokio::spawn(answer(self.db.clone(), statement, receiver));
            sender
        });
        _ = queue.send(question);
    }
}

async fn answer(db: Db, statement: &'static str, mut queue: mpsc::UnboundedReceiver<Question>) {
    let mut group = Vec::new();
    while queue.recv_many(&mut group, LARGEST_GROUP).await > 0 {
        let keys: BTreeSet<&String> = group.iter().map(|(key, _)| key).collect();
        match sql!(statement, Json(keys)).fetch((&db).into()).await.map(Mutex::new).map(Arc::new) {
            Ok(rows) => group.drain(..).for_each(|(_, waiter)| _ = waiter.send(rows.clone())),
            Err(error) => tracing::error!("cannot look up: {error}"),
        }
        group.clear();
    }
}
