//! Streams one saved file into the shared catalog.

use std::future::{pending, ready};
use std::io::Read;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use futures_util::{StreamExt, stream};
use jobwire_postings::formats::{self, BadRecord, FileError, FileReport};
use jobwire_postings::posting::Posting;
use tokio::sync::mpsc;

use super::compaction;
use super::save::{BATCH, Saved, save_batches};
use crate::clock::Millis;
use crate::context::App;
use crate::error::Result;
use crate::store::Dialect;

/// After so many postings, the index is compacted now and not at its daily turn.
const LARGE: u64 = 20_000;
/// While nobody else writes, batches grow to this. Large ones cost less, and leave a smaller index.
const LARGEST_BATCH: usize = 512;
const MOST_BYTES_A_BATCH: usize = 4 << 20;

pub struct SavedFile<R> {
    pub content: R,
    pub name: String,
    /// The employer, where the file does not say.
    pub company: Option<String>,
    /// When it was written, which is when its postings were last known to be listed.
    pub saved_at: Millis,
}

pub enum Progress {
    Stored(usize),
    Refused(BadRecord),
}

pub struct Imported {
    /// Kept even when the file breaks off.
    pub saved: Saved,
    pub report: Result<FileReport, FileError>,
}

/// Whether this process also answers people, whose writes must get in between.
#[derive(PartialEq)]
pub enum Process {
    Server,
    Command,
}

pub async fn import(
    app: &App,
    process: Process,
    file: SavedFile<impl Read + Send + 'static>,
    tell: impl FnMut(Progress),
) -> Result<Imported> {
    let SavedFile { content, name, company, saved_at } = file;
    let saved_at = saved_at.clamp(0, app.now());
    let may_be_alone = process == Process::Command && app.db.dialect() == Dialect::Sqlite;
    let is_alone = Arc::new(AtomicBool::new(may_be_alone));
    let (sender, mut receiver) = mpsc::channel(1);
    let mut batcher =
        Batcher { sender, is_alone: is_alone.clone(), records: Vec::new(), bytes: 0, sent: 0 };
    let reading = tokio::task::spawn_blocking(move || {
        let report = formats::read_from(content, &name, company.as_deref(), &mut |record| {
            batcher.add(record)
        });
        _ = batcher.send();
        report
    });
    let tell = Mutex::new(tell);
    let tell = |progress| tell.lock().expect("nothing else holds it")(progress);
    let batches = stream::poll_fn(|context| receiver.poll_recv(context)).filter_map(|records| {
        let sound = |record: Record| record.map_err(|bad| tell(Progress::Refused(bad))).ok();
        let postings = Vec::from_iter(records.into_iter().filter_map(sound));
        ready((!postings.is_empty()).then_some(postings))
    });
    let saving = save_batches(app, None, batches, saved_at, |size| tell(Progress::Stored(size)));
    let making_room = async {
        if may_be_alone {
            app.db.until_another_process_writes().await?;
            is_alone.store(false, Relaxed);
        }
        // Only an error of its own ends the import.
        pending::<Result<Saved>>().await
    };
    let saved = tokio::select! {
        saved = saving => saved?,
        failure = making_room => failure?,
    };
    if saved.added + saved.updated >= LARGE {
        compaction::compact(&app.db).await?;
    }
    Ok(Imported { saved, report: reading.await? })
}

type Record = Result<Posting, BadRecord>;

struct Batcher {
    sender: mpsc::Sender<Vec<Record>>,
    is_alone: Arc<AtomicBool>,
    records: Vec<Record>,
    bytes: usize,
    sent: usize,
}

impl Batcher {
    fn add(&mut self, record: Record) -> ControlFlow<()> {
        self.bytes += record.as_ref().map_or(0, |posting| posting.description.len());
        self.records.push(record);
        // They start small, so that writing soon runs beside reading.
        let largest = if self.is_alone.load(Relaxed) { LARGEST_BATCH } else { BATCH };
        let is_full = self.records.len() >= (self.sent / 2).clamp(BATCH, largest);
        if is_full || self.bytes >= MOST_BYTES_A_BATCH {
            self.send()
        } else {
            ControlFlow::Continue(())
        }
    }

    fn send(&mut self) -> ControlFlow<()> {
        (self.sent, self.bytes) = (self.sent + self.records.len(), 0);
        let sent = self.sender.blocking_send(std::mem::take(&mut self.records));
        sent.map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }
}
