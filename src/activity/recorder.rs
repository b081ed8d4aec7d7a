//! Group commit for the activity record. One task writes whatever is waiting in one transaction, so
//! many callers share a disk flush and a lone caller waits for no timer.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::anyhow;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use super::{OK, PENDING, RecordId};
use crate::clock::Millis;
use crate::crypto;
use crate::error::{Error, Result};
use crate::protocol::{ActivityKind, Actor, ErrorCode};
use crate::store::{Bind, Db, Json, Query, sql};

const LARGEST_GROUP: usize = 128;
const LINGER: Duration = Duration::from_millis(10);
/// So many callers in one group show that more are on their way.
const CROWD: usize = 3;
const GATHERING: Duration = Duration::from_millis(1);
const LONGEST_QUEUE: usize = 1024;

/// A request that is about to run.
pub struct Entry {
    pub account_id: String,
    pub at: Millis,
    pub actor: Actor,
    pub actor_name: String,
    pub connection_id: Option<String>,
    pub action: String,
    pub target: Option<String>,
}

#[derive(Default)]
struct Message {
    begun: Option<(String, Entry)>,
    ended: Option<(RecordId, &'static str)>,
    /// Told whether the group was written.
    waiter: Option<oneshot::Sender<bool>>,
}

#[derive(Clone)]
pub struct Recorder(mpsc::Sender<Message>);

impl Recorder {
    pub fn start(db: Db) -> Self {
        let (sender, mut receiver) = mpsc::channel(LONGEST_QUEUE);
        tokio::spawn(async move {
            let mut group: Vec<Message> = Vec::new();
            let mut is_busy = false;
            while receiver.recv_many(&mut group, LARGEST_GROUP).await > 0 {
                linger(&mut receiver, &mut group).await;
                if is_busy {
                    gather(&mut receiver, &mut group).await;
                }
                is_busy = group.iter().filter(|message| message.waiter.is_some()).count() >= CROWD;
                let written = write(&db, &group).await;
                let written =
                    written.inspect_err(|error| tracing::error!("cannot record: {error}"));
                for waiter in group.drain(..).filter_map(|message| message.waiter) {
                    _ = waiter.send(written.is_ok());
                }
            }
        });
        Self(sender)
    }

    /// Returns once the entry is durable. If it cannot be written, the request must not run.
    pub async fn begin(&self, entry: Entry) -> Result<RecordId> {
        let record = RecordId { account_id: entry.account_id.clone(), id: crypto::new_id() };
        self.wait_for(Message { begun: Some((record.id.clone(), entry)), ..Message::default() })
            .await?;
        Ok(record)
    }

    /// Does not wait: a change has already written its outcome, and any later request's entry
    /// queues behind this.
    pub async fn end(&self, record: RecordId, failure: Option<ErrorCode>) {
        let ended = Some((record, failure.map_or(OK, ErrorCode::as_str)));
        _ = self.0.send(Message { ended, ..Message::default() }).await;
    }

    /// Waits until everything sent so far is written.
    pub async fn flush(&self) -> Result<()> {
        self.wait_for(Message::default()).await
    }

    async fn wait_for(&self, message: Message) -> Result<()> {
        let (waiter, written) = oneshot::channel();
        _ = self.0.send(Message { waiter: Some(waiter), ..message }).await;
        match written.await {
            Ok(true) => Ok(()),
            _ => Err(Error::internal(anyhow!("the activity record could not be written"))),
        }
    }
}

/// Outcomes alone have nobody waiting, so they wait a moment to share the next request's flush.
async fn linger(receiver: &mut mpsc::Receiver<Message>, group: &mut Vec<Message>) {
    while group.len() < LARGEST_GROUP && group.iter().all(|message| message.waiter.is_none()) {
        if !matches!(timeout(LINGER, receiver.recv_many(group, LARGEST_GROUP)).await, Ok(1..)) {
            return;
        }
    }
}

/// A commit costs the same for one caller as for many, so a crowd is worth a short wait.
async fn gather(receiver: &mut mpsc::Receiver<Message>, group: &mut Vec<Message>) {
    if group.len() + receiver.len() < LARGEST_GROUP {
        tokio::time::sleep(GATHERING).await;
    }
    let room = LARGEST_GROUP.saturating_sub(group.len());
    group.extend(std::iter::from_fn(|| receiver.try_recv().ok()).take(room));
}

async fn write(db: &Db, group: &[Message]) -> Result<()> {
    let mut tx = db.begin().await?;
    let mut insert = Query::default();
    let rows = insert.rows(group.iter().filter_map(|m| m.begun.as_ref()).map(|(id, entry)| {
        [
            entry.account_id.as_str().into_param(),
            id.into_param(),
            entry.at.into_param(),
            entry.actor.into_param(),
            entry.actor_name.as_str().into_param(),
            entry.connection_id.as_ref().into_param(),
            entry.action.as_str().into_param(),
            entry.target.as_ref().into_param(),
            PENDING.into_param(),
            ActivityKind::Request.into_param(),
        ]
    }));
    if !rows.is_empty() {
        let text = format!(
            "INSERT INTO activity (account_id, id, at, actor, actor_name, connection_id, action,
                 target, outcome, kind) VALUES {rows}"
        );
        insert.with_text(text).execute(&mut tx).await?;
    }
    let mut endings: BTreeMap<(&str, &str), Vec<&str>> = BTreeMap::new();
    for (record, outcome) in group.iter().filter_map(|message| message.ended.as_ref()) {
        endings.entry((&record.account_id, outcome)).or_default().push(&record.id);
    }
    for ((account_id, outcome), ids) in endings {
        sql!(
            "UPDATE activity SET outcome = $2
             WHERE account_id = $1 AND id IN (SELECT value FROM json_each($3)) AND outcome = $4",
            account_id,
            outcome,
            Json(ids),
            PENDING,
        )
        .execute(&mut tx)
        .await?;
    }
    tx.commit().await
}
