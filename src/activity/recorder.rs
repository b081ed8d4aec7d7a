//! Group commit for the activity record. One task writes whatever is waiting in one statement, so
//! many callers share a disk flush and a lone caller waits for no timer.

use std::time::Duration;

use anyhow::anyhow;
use jobwire_protocol::{ActivityKind, Actor, ErrorCode};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use super::{OK, PENDING, RecordId};
use crate::clock::Millis;
use crate::crypto;
use crate::error::{Error, Result};
use crate::store::{Bind, Db, Param, Query};

const LARGEST_GROUP: usize = 64;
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
            _ => Err(Error::unavailable(anyhow!("the activity record could not be written"))),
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

/// In one statement. An outcome completes its row, if that is still there and still pending.
async fn write(db: &Db, group: &[Message]) -> Result<()> {
    let begun = group.iter().filter_map(|message| message.begun.as_ref());
    let begun = begun.map(|(id, entry)| row(&entry.account_id, id, PENDING, Some(entry)));
    let ended = group.iter().filter_map(|message| message.ended.as_ref());
    let ended = ended.map(|(record, outcome)| row(&record.account_id, &record.id, outcome, None));
    let mut upsert = Query::default();
    let rows = upsert.rows(begun.chain(ended));
    if rows.is_empty() {
        return Ok(());
    }
    let request = ActivityKind::Request;
    let text = format!(
        "INSERT INTO activity (account_id, id, outcome, at, actor, actor_name, connection_id, action,
             target, kind)
         SELECT *, '{request}' FROM (VALUES {rows}) AS given WHERE column3 = '{PENDING}'
             OR EXISTS (SELECT 1 FROM activity WHERE account_id = column1 AND id = column2)
         ON CONFLICT (account_id, id)
         DO UPDATE SET outcome = excluded.outcome WHERE activity.outcome = '{PENDING}'"
    );
    upsert.with_text(text).execute(db).await.map(drop)
}

fn row(account_id: &str, id: &str, outcome: &str, entry: Option<&Entry>) -> [Param; 9] {
    [
        account_id.into_param(),
        id.into_param(),
        outcome.into_param(),
        entry.map_or(0, |entry| entry.at).into_param(),
        entry.map_or(Actor::Agent, |entry| entry.actor).into_param(),
        entry.map_or("", |entry| &entry.actor_name).into_param(),
        entry.and_then(|entry| entry.connection_id.as_ref()).into_param(),
        entry.map_or("", |entry| &entry.action).into_param(),
        entry.and_then(|entry| entry.target.as_ref()).into_param(),
    ]
}
