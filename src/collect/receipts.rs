//! What became of a command key.

use const_format::formatcp;
use jobwire_protocol::tool::{COLLECT_GET_TASK, COLLECT_LIST_TASKS, COLLECT_SEAL_COMMAND};
use jobwire_protocol::{ActivityKind, CommandOutcome, CommandReceipt, CommandRejection, Failure};
use sqlx::types::Text;

use super::key::Key;
use crate::activity::Change;
use crate::clock::{MINUTE, Millis};
use crate::context::Call;
use crate::error::Result;
use crate::store::{Executor, Json, Tx, sql};

/// A command takes milliseconds, so one that is still processing after this died with its server.
const ABANDONED_AFTER: Millis = MINUTE;

pub struct Receipt {
    pub input_hash: Option<String>,
    pub state: State,
}

#[derive(Clone)]
pub enum State {
    Processing,
    Accepted { task_id: String },
    Rejected(Failure),
    Sealed,
}

#[derive(sqlx::FromRow)]
struct Row {
    input_hash: Option<String>,
    outcome: Text<CommandOutcome>,
    task_id: Option<String>,
    failure: Option<Json<Failure>>,
}

pub async fn find<'a>(
    call: &Call,
    on: impl Into<Executor<'a>>,
    key: &Key,
) -> Result<Option<Receipt>> {
    let now = call.app.now();
    let query = sql!(
        "SELECT * FROM command_receipt WHERE account_id = $1 AND kind = $2 AND command_key = $3
             AND expires_at > $4 AND (outcome <> $5 OR updated_at > $6)",
        call.account_id(),
        key.kind,
        &key.text,
        now,
        CommandOutcome::Processing,
        now - ABANDONED_AFTER,
    );
    Ok(query.optional(on).await?.map(|row: Row| {
        let state = match (row.task_id, row.failure, row.outcome.0) {
            (Some(task_id), ..) => State::Accepted { task_id },
            (_, Some(Json(failure)), _) => State::Rejected(failure),
            (.., CommandOutcome::Processing) => State::Processing,
            _ => State::Sealed,
        };
        Receipt { input_hash: row.input_hash, state }
    }))
}

/// Also forgets the account's expired receipts.
pub async fn write(call: &Call, tx: &mut Tx, key: &Key, receipt: Receipt) -> Result<()> {
    let (account_id, now) = (call.account_id(), call.app.now());
    sql!("DELETE FROM command_receipt WHERE account_id = $1 AND expires_at <= $2", account_id, now)
        .execute(&mut *tx)
        .await?;
    let (outcome, task_id, failure) = receipt.state.into_parts();
    let upsert = sql!(
        "INSERT INTO command_receipt (account_id, kind, command_key, input_hash, outcome, task_id,
             failure, updated_at, expires_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
         ON CONFLICT (account_id, kind, command_key) DO UPDATE SET input_hash = $4, outcome = $5,
             task_id = $6, failure = $7, updated_at = $8",
        account_id,
        key.kind,
        &key.text,
        receipt.input_hash,
        outcome,
        task_id,
        failure.map(Json),
        now,
        key.receipt_expires_at(),
    );
    upsert.execute(tx).await.map(drop)
}

pub async fn look_up(call: &Call, key: &Key) -> Result<CommandReceipt> {
    // Read before the receipt: a key that was dead by then cannot gain one afterwards.
    let now = call.app.now();
    let outcome = match find(call, &call.app.db, key).await? {
        Some(receipt) => return Ok(receipt.state.into_wire(key)),
        None if call.app.now() >= key.receipt_expires_at() => CommandOutcome::ReceiptExpired,
        None if key.is_dead_everywhere(now) => CommandOutcome::NotAcceptedFinal,
        None => CommandOutcome::Unknown,
    };
    Ok(bare(key, outcome))
}

/// Takes the key, unless its command already has.
pub async fn seal(call: &Call, key: &Key) -> Result<CommandReceipt> {
    let mut tx = call.begin().await?;
    if let Some(receipt) = find(call, &mut tx, key).await? {
        return Ok(receipt.state.into_wire(key));
    }
    if call.app.now() >= key.receipt_expires_at() {
        return Ok(bare(key, CommandOutcome::ReceiptExpired));
    }
    write(call, &mut tx, key, Receipt { input_hash: None, state: State::Sealed }).await?;
    let change = Change::new(ActivityKind::Task, "Sealed a command that had not arrived");
    call.commit(tx, change.on(&key.text)).await?;
    Ok(State::Sealed.into_wire(key))
}

impl State {
    pub fn into_wire(self, key: &Key) -> CommandReceipt {
        let (outcome, task_id, failure) = self.into_parts();
        let error = failure.map(|Failure { code, message, .. }| CommandRejection {
            code: code.to_string(),
            message,
        });
        CommandReceipt { task_id, error, ..bare(key, outcome) }
    }

    fn into_parts(self) -> (CommandOutcome, Option<String>, Option<Failure>) {
        match self {
            Self::Processing => (CommandOutcome::Processing, None, None),
            Self::Accepted { task_id } => (CommandOutcome::Accepted, Some(task_id), None),
            Self::Rejected(failure) => (CommandOutcome::Rejected, None, Some(failure)),
            Self::Sealed => (CommandOutcome::NotAcceptedFinal, None, None),
        }
    }
}

fn bare(key: &Key, outcome: CommandOutcome) -> CommandReceipt {
    let hint = match outcome {
        CommandOutcome::Unknown => {
            formatcp!(
                "It has not arrived, but still may. Keep the key: send the same call again, or abandon \
             it with {COLLECT_SEAL_COMMAND} if the user agrees."
            )
        }
        CommandOutcome::Processing => "It has arrived. Keep the key, and ask again in a moment.",
        CommandOutcome::Accepted => formatcp!("Follow its task with {COLLECT_GET_TASK}."),
        CommandOutcome::Rejected => "Nothing was charged. Mend the cause, and use a new key.",
        CommandOutcome::NotAcceptedFinal => "It never ran and never will. A new key is safe.",
        CommandOutcome::ReceiptExpired => {
            formatcp!(
                "Receipts last 30 days, so it may or may not have run. Look in {COLLECT_LIST_TASKS}."
            )
        }
    };
    let (kind, key) = (key.kind, key.text.clone());
    CommandReceipt { kind, key, outcome, task_id: None, error: None, hint: hint.to_owned() }
}
