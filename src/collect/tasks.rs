//! A task's rows, and its end, which settles its credits.

use const_format::formatcp;
use jobwire_protocol::tool::COLLECT_LIST_TASKS;
use jobwire_protocol::{ActivityKind, SourceOutcome, TaskInput, TaskStatus};
use jobwire_text::counted;
use sqlx::types::Text;

use super::commands::Effect;
use super::run;
use crate::activity::Change;
use crate::clock::{DAY, Millis};
use crate::context::{App, Call};
use crate::error::{Error, Result};
use crate::store::{Executor, Json, Tx, sql};
use crate::{credits, worker};

/// Of one account.
pub const MOST_ACTIVE: i64 = 20;
/// The rest wait, so that one account cannot take every worker.
const MOST_RUNNING: i64 = 4;
/// How long an ended task is kept at least. It outlasts the receipts that name it.
pub const RETENTION: Millis = 90 * DAY;

/// Selects a [`TaskRow`].
pub const SELECT_TASK: &str = "
    SELECT task.*,
        (SELECT count(*) FROM task_source WHERE task_id = id) AS source_count,
        (SELECT count(outcome) FROM task_source WHERE task_id = id) AS sources_done,
        (SELECT CAST(sum(delivered) AS BIGINT) FROM task_source WHERE task_id = id) AS result_count
    FROM task";

#[derive(sqlx::FromRow)]
pub struct TaskRow {
    pub id: String,
    pub account_id: String,
    pub status: Text<TaskStatus>,
    pub input: Json<TaskInput>,
    pub pricing_version: String,
    pub unit_price: i64,
    pub reserved: i64,
    pub charged: i64,
    /// How often a worker has taken it up.
    pub runs: i64,
    pub created_at: Millis,
    pub updated_at: Millis,
    pub source_count: i64,
    pub sources_done: i64,
    pub result_count: i64,
}

#[derive(sqlx::FromRow)]
pub struct SourceRow {
    pub number: i64,
    pub address: Option<String>,
    pub company: Option<String>,
    pub outcome: Option<Text<SourceOutcome>>,
    pub reason: Option<String>,
    pub matched: i64,
    pub delivered: i64,
}

impl TaskRow {
    /// How many more results it may take.
    pub fn room(&self) -> usize {
        let room =
            if self.status.is_active() { self.input.0.max_results - self.result_count } else { 0 };
        usize::try_from(room).unwrap_or(0)
    }
}

pub async fn by_id<'a>(on: impl Into<Executor<'a>>, id: &str) -> Result<Option<TaskRow>> {
    sql!(format!("{SELECT_TASK} WHERE id = $1"), id).optional(on).await
}

/// Another account's task does not exist.
pub async fn own<'a>(on: impl Into<Executor<'a>>, account_id: &str, id: &str) -> Result<TaskRow> {
    let task = by_id(on, id.trim()).await?.filter(|task| task.account_id == account_id);
    task.ok_or_else(|| {
        Error::not_found("No task has that id.")
            .advising_agents(formatcp!("Take one from {COLLECT_LIST_TASKS}."))
    })
}

pub async fn sources<'a>(on: impl Into<Executor<'a>>, task_id: &str) -> Result<Vec<SourceRow>> {
    sql!("SELECT * FROM task_source WHERE task_id = $1 ORDER BY number", task_id).all(on).await
}

pub async fn count_active<'a>(on: impl Into<Executor<'a>>, account_id: &str) -> Result<i64> {
    let text = "SELECT count(*) FROM task WHERE account_id = $1 AND status IN ($2, $3)";
    let (count,) = sql!(text, account_id, TaskStatus::Queued, TaskStatus::Running).one(on).await?;
    Ok(count)
}

/// Their jobs stay in the account's catalog, and their charges in its ledger.
pub async fn forget_old(app: &App, tx: &mut Tx, account_id: &str) -> Result<()> {
    let text =
        "DELETE FROM task WHERE account_id = $1 AND status NOT IN ($2, $3) AND updated_at < $4";
    let query =
        sql!(text, account_id, TaskStatus::Queued, TaskStatus::Running, app.now() - RETENTION);
    query.execute(tx).await.map(drop)
}

/// Hands the workers each queued task whose turn has come. `tx` holds the account's lock.
pub async fn start_next(app: &App, tx: &mut Tx, account_id: &str) -> Result<()> {
    let text = "SELECT id FROM (
            SELECT id, status FROM task WHERE account_id = $1 AND status IN ($2, $3)
            ORDER BY id LIMIT $4) AS oldest
        WHERE status = $2";
    let query = sql!(text, account_id, TaskStatus::Queued, TaskStatus::Running, MOST_RUNNING);
    let ids: Vec<String> = query.column(&mut *tx).await?;
    for id in ids {
        worker::schedule(&mut *tx, run::WORK, &id, app.now()).await?;
    }
    Ok(())
}

/// How a task ends that was not cancelled.
pub fn verdict(sources: &[SourceRow]) -> TaskStatus {
    use SourceOutcome::{Empty, Ok, Partial};
    let mut outcomes =
        sources.iter().map(|source| source.outcome.as_ref().map(|outcome| outcome.0));
    if outcomes.clone().all(|outcome| matches!(outcome, Some(Ok | Empty))) {
        TaskStatus::Succeeded
    } else if outcomes.any(|outcome| matches!(outcome, Some(Ok | Empty | Partial))) {
        TaskStatus::Partial
    } else {
        TaskStatus::Failed
    }
}

/// Ends an active task, charges for what its boards delivered, and gives the next its turn.
pub async fn end(app: &App, tx: &mut Tx, task: &TaskRow, status: TaskStatus) -> Result<Change> {
    let sources = sources(&mut *tx, &task.id).await?;
    let boards = sources.iter().filter(|source| source.address.is_some());
    let cost = boards.map(|board| board.delivered).sum::<i64>() * task.unit_price;
    let charged = credits::settle(app, tx, &task.account_id, &task.id, cost).await?;
    let text = "UPDATE task SET status = $2, charged = $3, updated_at = $4 WHERE id = $1";
    sql!(text, &task.id, status, charged, app.now()).execute(&mut *tx).await?;
    start_next(app, tx, &task.account_id).await?;
    let (results, credits) = (counted(task.result_count, "result"), counted(charged, "credit"));
    let summary = format!("A collection ended ({status}) with {results}, for {credits}");
    Ok(Change::new(ActivityKind::Task, summary).on(&task.id))
}

/// Takes effect at once: a read that is in flight finds the task ended, and delivers nothing.
pub struct Cancellation {
    pub task_id: String,
}

impl Effect for Cancellation {
    async fn apply(self, call: &Call, tx: &mut Tx) -> Result<(String, Option<Change>)> {
        let task = own(&mut *tx, call.account_id(), &self.task_id).await?;
        if !task.status.is_active() {
            return Ok((task.id, None));
        }
        let change = end(&call.app, tx, &task, TaskStatus::Cancelled).await?;
        Ok((task.id, Some(change)))
    }
}
