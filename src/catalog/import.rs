//! Streams one saved file into the shared catalog.

use std::io::Read;
use std::ops::ControlFlow;

use jobwire_postings::formats::{self, BadRecord, FileError, FileReport};
use tokio::sync::mpsc;

use super::compaction;
use super::save::{BATCH, Saved, save};
use crate::clock::Millis;
use crate::context::App;
use crate::error::Result;

/// After so many postings, the index is compacted now and not at its daily turn.
const LARGE: u64 = 20_000;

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

pub async fn import(
    app: &App,
    file: SavedFile<impl Read + Send + 'static>,
    mut tell: impl FnMut(Progress),
) -> Result<Imported> {
    let SavedFile { content, name, company, saved_at } = file;
    let saved_at = saved_at.clamp(0, app.now());
    let (sender, mut records) = mpsc::channel(2 * BATCH);
    let reading = tokio::task::spawn_blocking(move || {
        formats::read_from(content, &name, company.as_deref(), &mut |record| {
            sender.blocking_send(record).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        })
    });
    let mut saved = Saved::default();
    loop {
        let mut batch = Vec::new();
        while batch.len() < BATCH
            && let Some(record) = records.recv().await
        {
            match record {
                Ok(posting) => batch.push(posting),
                Err(bad) => tell(Progress::Refused(bad)),
            }
        }
        let count = batch.len();
        if count == 0 {
            if saved.added + saved.updated >= LARGE {
                compaction::compact(&app.db).await?;
            }
            return Ok(Imported { saved, report: reading.await? });
        }
        saved += save(app, None, batch, saved_at).await?;
        tell(Progress::Stored(count));
    }
}
