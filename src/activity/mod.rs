//! The activity record: who asked for what, written before it runs, and how it ended.
//!
//! A record holds ids, never resume or contact text.

pub mod forms;
mod recorder;
pub mod retention;

pub use forms::SentForm;
use jobwire_protocol::{Activity, ActivityKind, Actor, GetActivityInput, GetActivityOutput};
pub use recorder::{Entry, Recorder};
use sqlx::types::Text;

use crate::clock::{self, Millis};
use crate::error::Result;
use crate::store::{Db, Tx, sql};

const OK: &str = "ok";
const PENDING: &str = "pending";

/// Names one row of the record.
#[derive(Debug, Clone)]
pub struct RecordId {
    account_id: String,
    id: String,
}

/// A change to an account, as its owner will read it.
pub struct Change {
    kind: ActivityKind,
    summary: String,
    target: Option<String>,
}

impl Change {
    pub fn new(kind: ActivityKind, summary: impl Into<String>) -> Self {
        Self { kind, summary: summary.into(), target: None }
    }

    pub fn on(self, target: &str) -> Self {
        Self { target: Some(target.to_owned()), ..self }
    }

    /// Written in the transaction that makes the change, so neither exists without the other.
    pub async fn write(
        self,
        tx: &mut Tx,
        record: &RecordId,
        form: Option<&SentForm>,
    ) -> Result<()> {
        if let Some(form) = form {
            form.check(tx, record, &self).await?;
        }
        sql!(
            "UPDATE activity SET outcome = $3, kind = $4, summary = $5, target = coalesce($6, target),
                 revision = (SELECT revision FROM account WHERE id = $1), tab = $7, form = $8
             WHERE account_id = $1 AND id = $2",
            &record.account_id,
            &record.id,
            OK,
            self.kind,
            self.summary,
            self.target,
            form.map(|form| form.tab),
            form.map(|form| form.id),
        )
        .execute(tx)
        .await?;
        Ok(())
    }
}

#[derive(sqlx::FromRow)]
struct Row {
    id: String,
    at: Millis,
    actor: Text<Actor>,
    actor_name: String,
    action: String,
    target: Option<String>,
    outcome: String,
    kind: Text<ActivityKind>,
    summary: Option<String>,
}

pub async fn list(db: &Db, account_id: &str, page: GetActivityInput) -> Result<GetActivityOutput> {
    let changes = if page.changes_only { "AND kind <> 'request'" } else { "" };
    let text = format!(
        "SELECT * FROM activity WHERE account_id = $1 AND id < $2 {changes} ORDER BY id DESC LIMIT $3"
    );
    let after_every_id = || "g".to_owned();
    let query = sql!(text, account_id, page.cursor.unwrap_or_else(after_every_id), page.limit + 1);
    let mut rows: Vec<Row> = query.all(db).await?;
    let has_more = rows.len() as i64 > page.limit;
    rows.truncate(page.limit as usize);
    let next_cursor = rows.last().filter(|_| has_more).map(|row| row.id.clone());
    let items = rows.into_iter().map(|row| Activity {
        id: row.id,
        at: clock::iso(row.at),
        actor: row.actor.0,
        actor_name: row.actor_name,
        action: row.action,
        target: row.target,
        outcome: row.outcome,
        kind: row.kind.0,
        summary: row.summary,
    });
    Ok(GetActivityOutput { items: items.collect(), next_cursor })
}
