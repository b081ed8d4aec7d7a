//! The operator's uploads to the shared catalog.

use std::io::Cursor;

use jiff::civil::Date;
use jobwire_protocol::{ActivityKind, ImportPostingsInput, ImportRegisterInput, ImportReport};
use jobwire_text::counted;

use super::files;
use crate::activity::Change;
use crate::catalog::import::{Imported, Process, Progress, SavedFile, import};
use crate::catalog::sponsors;
use crate::context::Call;
use crate::error::{Error, Result};

const MOST_FAULTS_NAMED: usize = 10;

pub async fn postings(call: &Call, input: ImportPostingsInput) -> Result<ImportReport> {
    let ImportPostingsInput { file, company } = input;
    let content = Cursor::new(files::decode(file.base64).await?);
    let saved_at = file.saved_at.unwrap_or(call.app.now());
    let file = SavedFile { content, name: file.file_name, company, saved_at };
    let mut faults = Vec::new();
    let note_fault = |progress| {
        if let Progress::Refused(record) = progress {
            faults.push(record.to_string());
        }
    };
    let Imported { saved, report } = import(&call.app, Process::Server, file, note_fault).await?;
    let stopped = |error| Error::invalid(format!("Stopped after {saved}: {error}"));
    let note = report.map_err(stopped)?.note.map(|note| format!("; {note}"));
    conclude(call, format!("Imported postings: {saved}{}", note.unwrap_or_default()), &faults).await
}

pub async fn register(call: &Call, input: ImportRegisterInput) -> Result<ImportReport> {
    let through = input.through.map(|day| day.parse::<Date>()).transpose();
    let through =
        through.map_err(|_| Error::invalid("There is no such day.").with_field("through"))?;
    let content = Cursor::new(files::decode(input.file.base64).await?);
    let file = tokio::task::spawn_blocking(|| sponsors::read(content)).await?;
    let file = file.map_err(|error| Error::invalid(format!("Not a register: {error}.")))?;
    let db = &call.app.db;
    let stored = sponsors::store(db, &file.register, call.app.clock.today(), through).await?;
    sponsors::match_all_companies(db).await?;
    let parts: Vec<String> = stored.iter().map(ToString::to_string).collect();
    conclude(call, format!("Imported {}", parts.join("; ")), &file.faults).await
}

async fn conclude(call: &Call, mut summary: String, faults: &[String]) -> Result<ImportReport> {
    if !faults.is_empty() {
        summary += &format!("; {} left out", counted(faults.len(), "row"));
    }
    call.commit(call.begin().await?, Change::new(ActivityKind::Settings, &summary)).await?;
    Ok(ImportReport { summary, faults: faults[..faults.len().min(MOST_FAULTS_NAMED)].join("\n") })
}
