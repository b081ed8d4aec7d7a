//! Deleting a row leaves its text in SQLite's files: in the log, and in the search index until that
//! is merged. This removes both after an erasure.

use std::time::Duration;

use crate::catalog::compaction;
use crate::clock::MINUTE;
use crate::context::App;
use crate::error::Result;
use crate::store::{Json, Tx, sql};
use crate::worker::{self, Handler, Next};

const KIND: &str = "wipe_traces";
/// The subject of the work when the index held erased jobs.
const INDEX: &str = "index";
/// How long the person waits. In a large catalog the rest is done in the background.
const PATIENCE: Duration = Duration::from_secs(10);

/// Work that is stored with the erasure, so that a crash only puts it off.
pub struct Traces(&'static str);

impl Traces {
    /// Before the account's rows are deleted.
    pub async fn note(app: &App, tx: &mut Tx, account_ids: &[String]) -> Result<Self> {
        let text = "SELECT EXISTS
            (SELECT 1 FROM job WHERE account_id IN (SELECT value FROM json_each($1)))";
        let (has_jobs,): (bool,) = sql!(text, Json(account_ids)).one(&mut *tx).await?;
        let subject = if has_jobs { INDEX } else { "" };
        worker::schedule(tx, KIND, subject, app.now() + MINUTE).await?;
        Ok(Self(subject))
    }

    /// After the commit. The erasure stands, whatever becomes of this.
    pub async fn wipe(self, app: &App) {
        if let Ok(Err(error)) = tokio::time::timeout(PATIENCE, wipe(app, self.0)).await {
            tracing::warn!("erased text stays in the database's files for now: {error}");
        }
    }
}

pub fn handler(app: &App) -> Handler {
    let app = app.clone();
    Handler::new(KIND, move |subject| {
        let app = app.clone();
        async move { wipe(&app, &subject).await }
    })
}

async fn wipe(app: &App, subject: &str) -> Result<Next> {
    if subject == INDEX {
        compaction::compact(&app.db).await?;
    }
    Ok(if app.db.empty_log().await? { Next::Done } else { Next::AgainAt(app.now() + MINUTE) })
}
