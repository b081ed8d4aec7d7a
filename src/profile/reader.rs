//! Reads a resume file where it can do no harm. A PDF is a small program, so it runs in a process
//! of its own, which is ended if it takes too long.

use std::io::{self, Read};
use std::process::Stdio;
use std::time::Duration;

use jiff::civil::Date;
use jobwire_protocol::ErrorCode;
use jobwire_resume::{self as resume, ReadError, Resume};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::Semaphore;

use crate::error::{Error, Result};
use crate::settings::Settings;

/// The hidden command that runs [`read_standard_input`].
pub const CHILD_COMMAND: &str = "read-pdf";
const TIME_LIMIT: Duration = Duration::from_secs(15);

static READERS: Semaphore = Semaphore::const_new(4);

pub async fn read(
    settings: &Settings,
    bytes: &[u8],
    file_name: &str,
    today: Date,
) -> Result<Resume> {
    let _turn = READERS.acquire().await.map_err(Error::internal)?;
    let (file, file_name) = (bytes.to_vec(), file_name.to_owned());
    let reading = tokio::task::spawn_blocking(move || {
        let is_pdf = resume::mime(&file, &file_name) == "application/pdf";
        (!is_pdf).then(|| resume::read(&file, &file_name, today))
    });
    let outcome = match reading.await.unwrap_or(Some(Err(ReadError::Corrupt))) {
        Some(outcome) => outcome,
        None => read_in_child(settings, bytes, today).await?,
    };
    outcome.map_err(|refusal| match refusal {
        ReadError::Oversized => Error::new(ErrorCode::TooLarge, refusal.to_string()),
        _ => Error::invalid(refusal.to_string()),
    })
}

async fn read_in_child(
    settings: &Settings,
    bytes: &[u8],
    today: Date,
) -> Result<Result<Resume, ReadError>> {
    let program = settings.program.clone().map_or_else(std::env::current_exe, Ok)?;
    let mut child = Command::new(program)
        .args([CHILD_COMMAND, &today.to_string()])
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()?;
    let exchange = async {
        if let Some(mut input) = child.stdin.take() {
            // A child that stops reading says why in its output, or by having none.
            _ = input.write_all(bytes).await;
        }
        child.wait_with_output().await
    };
    let Ok(output) = tokio::time::timeout(TIME_LIMIT, exchange).await else {
        return Err(Error::invalid(
            "The PDF takes too long to read. Export it again, or upload a DOCX or its text.",
        ));
    };
    Ok(serde_json::from_slice(&output?.stdout).unwrap_or(Err(ReadError::Corrupt)))
}

/// The child's side.
pub fn read_standard_input(today: Date) -> io::Result<()> {
    let mut bytes = Vec::new();
    io::stdin().take(resume::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(serde_json::to_writer(io::stdout().lock(), &resume::read(&bytes, "resume.pdf", today))?)
}
