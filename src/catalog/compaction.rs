//! Merges SQLite's search index into one segment, which it reads about twice as fast. PostgreSQL's
//! autovacuum does the like.

use std::time::Duration;

use crate::clock::DAY;
use crate::context::App;
use crate::error::Result;
use crate::store::{Db, Dialect, sql};
use crate::worker::{self, Handler, Next};

const KIND: &str = "compact_index";
/// Few, and with a pause, which lets other processes write in between.
const PAGES_AT_ONCE: i64 = 200;
const PAUSE: Duration = Duration::from_millis(10);

pub async fn handler(app: &App) -> Result<Handler> {
    worker::schedule(&app.db, KIND, "", app.now() + DAY).await?;
    let app = app.clone();
    Ok(Handler::new(KIND, move |_| {
        let app = app.clone();
        async move { compact(&app.db).await.map(|()| Next::AgainAt(app.now() + DAY)) }
    }))
}

/// It rewrites the whole index, so it is not worth doing for a few postings.
pub async fn compact(db: &Db) -> Result<()> {
    // A negative number starts a merge of all segments, and a positive one carries it on.
    let mut pages = -PAGES_AT_ONCE;
    while db.dialect() == Dialect::Sqlite && merge(db, pages).await? {
        pages = PAGES_AT_ONCE;
        tokio::time::sleep(PAUSE).await;
    }
    Ok(())
}

/// Whether there was anything to merge.
async fn merge(db: &Db, pages: i64) -> Result<bool> {
    let mut tx = db.begin().await?;
    let (before,): (i64,) = sql!("SELECT total_changes()").one(&mut tx).await?;
    let text = "INSERT INTO job_search (job_search, rank) VALUES ('merge', $1)";
    sql!(text, pages).execute(&mut tx).await?;
    let (after,): (i64,) = sql!("SELECT total_changes()").one(&mut tx).await?;
    tx.commit().await?;
    Ok(after - before > 1)
}
