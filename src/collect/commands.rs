//! Runs a command once, however often it is sent.
//!
//! It claims its key, is checked without the lock, and then commits together with its receipt.
//! Copies may all get as far as the last step, where the first wins and the others replay it.

use const_format::formatcp;
use jobwire_protocol::tool::{COLLECT_ESTIMATE, COLLECT_GET_COMMAND};
use jobwire_protocol::{CommandKind, CommandReply, ErrorCode};
use jobwire_text::fingerprint;
use serde::Serialize;

use super::key::Key;
use super::receipts::{self, Receipt, State};
use super::view;
use crate::activity::Change;
use crate::context::Call;
use crate::error::{Error, Result};
use crate::store::Tx;

/// What a command does to a task.
pub trait Effect {
    /// Gives the task's id, and the change if there was one. A refusal must come before any write
    /// of its own, because the transaction is committed with the rejection.
    async fn apply(self, call: &Call, tx: &mut Tx) -> Result<(String, Option<Change>)>;
}

pub struct Command<'a> {
    call: &'a Call,
    key: Key,
    input_hash: String,
}

impl<'a> Command<'a> {
    pub fn new(
        call: &'a Call,
        kind: CommandKind,
        key: &str,
        input: &impl Serialize,
    ) -> Result<Self> {
        let key = Key::read(kind, key, call.app.now(), "commandKey")?;
        Ok(Self { call, key, input_hash: fingerprint(input) })
    }

    /// `checking` is not run for a replay, so a replay is the same whatever has changed since.
    pub async fn perform<E: Effect>(
        self,
        checking: impl Future<Output = Result<E>>,
    ) -> Result<CommandReply> {
        let call = self.call;
        let mut tx = call.begin().await?;
        if let Some(task_id) = self.accepted_before(&mut tx).await? {
            drop(tx);
            return self.reply(task_id, true).await;
        }
        self.note(&mut tx, State::Processing).await?;
        tx.commit().await?;

        let checked = checking.await;

        let mut tx = call.begin().await?;
        if let Some(task_id) = self.accepted_before(&mut tx).await? {
            drop(tx);
            return self.reply(task_id, true).await;
        }
        let applied = match checked {
            Ok(effect) => effect.apply(call, &mut tx).await,
            Err(error) => Err(error),
        };
        let (task_id, change) = match applied {
            Ok(applied) => applied,
            // Our fault is no verdict on the command, which may be sent again.
            Err(error) if error.code() == ErrorCode::Internal => return Err(error),
            Err(error) => {
                let failure = error.into_failure();
                self.note(&mut tx, State::Rejected(failure.clone())).await?;
                tx.commit().await?;
                return Err(failure.into());
            }
        };
        self.note(&mut tx, State::Accepted { task_id: task_id.clone() }).await?;
        match change {
            Some(change) => call.commit(tx, change.on(&task_id)).await?,
            None => tx.commit().await?,
        }
        call.app.worker.wake();
        self.reply(task_id, false).await
    }

    /// The task that this command already has. An error if it can never have one.
    async fn accepted_before(&self, tx: &mut Tx) -> Result<Option<String>> {
        let refuse = |code, message| Err(Error::new(code, message).with_field("commandKey"));
        let Some(receipt) = receipts::find(self.call, tx, &self.key).await? else {
            if self.key.is_acceptable(self.call.app.now()) {
                return Ok(None);
            }
            return refuse(
                ErrorCode::CommandKeyExpired,
                formatcp!(
                    "This key is over 15 minutes old, so this call did nothing. If it was sent before, \
                 ask {COLLECT_GET_COMMAND} about it. Otherwise take a new one from {COLLECT_ESTIMATE}."
                ),
            );
        };
        match receipt.state {
            State::Sealed => refuse(
                ErrorCode::CommandSealed,
                formatcp!(
                    "This key was sealed, so its command never runs. Take a new one from {COLLECT_ESTIMATE}."
                ),
            ),
            _ if receipt.input_hash.as_ref() != Some(&self.input_hash) => refuse(
                ErrorCode::CommandKeyReused,
                formatcp!(
                    "This key was used with other arguments; {COLLECT_GET_COMMAND} says how that ended. \
                 For new work, take a new key from {COLLECT_ESTIMATE}."
                ),
            ),
            State::Processing => Ok(None),
            State::Accepted { task_id } => Ok(Some(task_id)),
            State::Rejected(failure) => Err(failure.into()),
        }
    }

    async fn note(&self, tx: &mut Tx, state: State) -> Result<()> {
        let receipt = Receipt { input_hash: Some(self.input_hash.clone()), state };
        receipts::write(self.call, tx, &self.key, receipt).await
    }

    async fn reply(&self, task_id: String, replayed: bool) -> Result<CommandReply> {
        let (app, account_id) = (&self.call.app, self.call.account_id());
        Ok(CommandReply {
            base: view::report(app, account_id, &task_id, None, None).await?,
            command: Some(State::Accepted { task_id }.into_wire(&self.key)),
            replayed: Some(replayed),
        })
    }
}
