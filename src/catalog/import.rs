//! Streams one saved file into the shared catalog.

use std::future::{pending, ready};
use std::io::Read;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use futures_util::{StreamExt, stream};
use jobwire_postings::formats::{self, BadRecord, FileError, FileReport};
use tokio::sync::mpsc;

use super::compaction;
use super::save::{BATCH, Saved, save_batches};
use crate::clock::Millis;
use crate::context::App;
use crate::error::Result;
use crate::store::Dialect;

/// After so many postings, the index is compacted now and not at its daily turn.
const LARGE: u64 = 20_000;
/// Postings a transaction while nobody else writes. It costs less, and leaves a smaller index.
const BATCH_WHEN_ALONE: usize = 256;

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
    let size = Arc::new(AtomicUsize::new(if may_be_alone { BATCH_WHEN_ALONE } else { BATCH }));
    let ((sender, mut receiver), wanted) = (mpsc::channel(1), size.clone());
    let reading = tokio::task::spawn_blocking(move || {
        let mut batch = Vec::new();
        let report = formats::read_from(content, &name, company.as_deref(), &mut |record| {
            batch.push(record);
            let is_full = batch.len() >= wanted.load(Relaxed);
            match is_full && sender.blocking_send(std::mem::take(&mut batch)).is_err() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        _ = sender.blocking_send(batch);
        report
    });
    let tell = Mutex::new(tell);
    let tell = |progress| tell.lock().expect("nothing else holds it")(progress);
    let batches = stream::poll_fn(|context| receiver.poll_recv(context)).filter_map(|records| {
        let sound = |record: Result<_, _>| record.map_err(|bad| tell(Progress::Refused(bad))).ok();
        let postings = Vec::from_iter(records.into_iter().filter_map(sound));
        ready((!postings.is_empty()).then_some(postings))
    });
    let saving = save_batches(app, None, batches, saved_at, |size| tell(Progress::Stored(size)));
    let making_room = async {
        if may_be_alone {
            app.db.until_another_process_writes().await?;
            size.store(BATCH, Relaxed);
        }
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
