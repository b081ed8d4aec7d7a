//! The rows of filed mail.

use jobwire_mail::{Application, Applications, Message, Reading};
use jobwire_protocol::{MailChange, MailState};
use serde::{Deserialize, Serialize};
use sqlx::types::Text;

use crate::clock::{self, Millis};
use crate::error::Result;
use crate::store::{Bind, Db, Executor, Json, Query, Tx, sql};
use crate::tracker::entries::{self, Entry};

const ROWS_AT_ONCE: usize = 100;

#[derive(Clone, sqlx::FromRow)]
pub struct Mail {
    pub id: String,
    pub key: String,
    pub job_id: Option<String>,
    pub sent_at: Millis,
    pub state: Text<MailState>,
    pub content: Json<Content>,
    pub decision: Option<Json<Decision>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Content {
    pub message: Message,
    pub reading: Reading,
    pub tied_by: Option<String>,
}

/// An acceptance, with all that it takes to undo it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Decision {
    pub by: String,
    pub at: Millis,
    pub change: MailChange,
    pub effect: String,
    pub before: Option<Entry>,
    pub after: Entry,
    pub event_ids: Vec<String>,
    /// The job that it was filed with before.
    pub was_tied_to: Option<String>,
}

impl Mail {
    /// As accepted, else as the rules read it.
    pub fn change(&self) -> Option<MailChange> {
        self.decision.as_ref().map(|it| it.0.change).or(self.content.0.reading.change)
    }
}

pub enum Selection<'a> {
    In(&'a [MailState]),
    OfJob(&'a str),
    Among(&'a [String]),
    Untied,
}

/// The latest first.
pub async fn list<'a>(
    on: impl Into<Executor<'a>>,
    account_id: &str,
    selection: Selection<'_>,
    limit: i64,
    offset: i64,
) -> Result<Vec<Mail>> {
    let (condition, value) = match selection {
        Selection::In(states) => {
            ("state IN (SELECT value FROM json_each($2))", Json(states).into_param())
        }
        Selection::OfJob(job_id) => ("job_id = $2", job_id.into_param()),
        Selection::Among(ids) => {
            ("id IN (SELECT value FROM json_each($2))", Json(ids).into_param())
        }
        Selection::Untied => ("state = $2 AND job_id IS NULL", MailState::Waiting.into_param()),
    };
    let text = format!(
        "SELECT * FROM employer_mail WHERE account_id = $1 AND {condition}
         ORDER BY sent_at DESC, id DESC LIMIT $3 OFFSET $4"
    );
    Query::new(text, vec![account_id.into_param(), value, limit.into_param(), offset.into_param()])
        .all(on)
        .await
}

/// Adds or replaces them.
pub async fn store(tx: &mut Tx, account_id: &str, all: &[Mail]) -> Result<()> {
    for some in all.chunks(ROWS_AT_ONCE) {
        let mut insert = Query::default();
        let rows = insert.rows(some.iter().map(|mail| {
            [
                (&mail.id).into_param(),
                account_id.into_param(),
                (&mail.key).into_param(),
                mail.job_id.as_ref().into_param(),
                mail.sent_at.into_param(),
                mail.state.0.into_param(),
                mail.change().into_param(),
                Json(mail.content.0.message.thread()).into_param(),
                Json(&mail.content.0).into_param(),
                mail.decision.as_ref().map(|it| Json(&it.0)).into_param(),
            ]
        }));
        let text = format!(
            "INSERT INTO employer_mail VALUES {rows} ON CONFLICT (id) DO UPDATE SET
                 job_id = excluded.job_id, state = excluded.state, change = excluded.change,
                 content = excluded.content, decision = excluded.decision"
        );
        insert.with_text(text).execute(&mut *tx).await?;
    }
    Ok(())
}

/// The board, as mail is tied to it. A dismissed message may have been tied wrongly.
pub async fn applications<'a>(
    on: impl Into<Executor<'a>>,
    account_id: &str,
) -> Result<Applications> {
    let mut on = on.into();
    let board = entries::named(on.reborrow(), sql!("entry.account_id = $1", account_id)).await?;
    let text = "SELECT job_id, thread FROM employer_mail
        WHERE account_id = $1 AND job_id IS NOT NULL AND state <> 'dismissed' ORDER BY sent_at";
    let threads: Vec<(String, Json<Vec<String>>)> = sql!(text, account_id).all(on).await?;
    let board = board.into_iter().map(|job| Application {
        is_sent: job.entry.stage.is_applied(),
        has_ended: job.entry.stage.has_ended(),
        sent_at: job.entry.applied_at.map(clock::timestamp),
        contacts: job.entry.contacts.into_iter().filter_map(|it| it.email).collect(),
        job_id: job.entry.job_id,
        company: job.company_name,
        title: job.title,
    });
    let mut applications = Applications::new(board.collect());
    threads.into_iter().for_each(|(job_id, ids)| applications.add_thread(ids.0, &job_id));
    Ok(applications)
}

/// Deletes the mail of jobs that were taken off the board, once that can no longer be undone.
pub async fn forget_removed(db: &Db) -> Result<()> {
    let lacks = |table| {
        format!(
            "NOT EXISTS (SELECT 1 FROM {table} WHERE (account_id, job_id) = (mail.account_id, mail.job_id))"
        )
    };
    let [entry, undo] = ["board_entry", "board_undo"].map(lacks);
    let text = format!(
        "DELETE FROM employer_mail AS mail WHERE job_id IS NOT NULL AND {entry} AND {undo}"
    );
    sql!(text).execute(db).await.map(drop)
}

/// How many messages wait, and why the mailbox cannot be read.
pub async fn needing_attention(db: &Db, account_id: &str) -> Result<(i64, Option<String>)> {
    let text = "SELECT (SELECT count(*) FROM employer_mail WHERE account_id = $1 AND state = $2),
        (SELECT fault FROM mailbox WHERE account_id = $1)";
    sql!(text, account_id, MailState::Waiting).one(db).await
}

/// Each job's id with a reason that a rejection gave, oldest first.
pub async fn rejection_reasons(
    db: &Db,
    account_id: &str,
    job_ids: &[&str],
) -> Result<Vec<(String, String)>> {
    let text = "SELECT job_id, content FROM employer_mail
        WHERE account_id = $1 AND job_id IN (SELECT value FROM json_each($2))
            AND change = 'rejected' AND state <> 'dismissed' ORDER BY sent_at";
    let rows: Vec<(String, Json<Content>)> = sql!(text, account_id, Json(job_ids)).all(db).await?;
    Ok(rows.into_iter().filter_map(|(id, content)| Some((id, content.0.reading.reason?))).collect())
}
