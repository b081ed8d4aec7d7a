//! The shared catalog's sources and imports, which only the operator may change.

use std::io::Cursor;

use axum::extract::{FromRequestParts, Path, State};
use axum::http::request::Parts;
use axum::routing::{delete, post};
use axum::{Json, Router};
use jiff::civil::Date;
use jobwire_protocol::ActivityKind;
use jobwire_text::counted;
use serde::{Deserialize, Serialize};

use super::{Body, Upload, change};
use crate::activity::Change;
use crate::catalog::import::{Imported, Progress, SavedFile, import};
use crate::catalog::sources::Owner::Shared;
use crate::catalog::sources::{self, NewSource};
use crate::catalog::sponsors;
use crate::context::{App, Call, Caller, LOCAL_ACCOUNT};
use crate::error::{Error, Result};
use crate::web::session::SignedIn;

/// A larger file goes through the command, which streams it.
const LARGEST_FILE: usize = 50 << 20;
const MOST_FAULTS_NAMED: usize = 10;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/operator/sources", post(follow))
        .route("/api/operator/starter-sources", post(follow_starter))
        .route("/api/operator/sources/{id}", delete(unfollow))
        .route("/api/operator/postings", post(import_postings).layer(Upload::limit(LARGEST_FILE)))
        .route("/api/operator/registers", post(import_register).layer(Upload::limit(LARGEST_FILE)))
}

struct Operator(Caller);

impl FromRequestParts<App> for Operator {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        match SignedIn::from_request_parts(parts, app).await?.caller {
            caller if caller.account_id == LOCAL_ACCOUNT => Ok(Self(caller)),
            _ => Err(Error::forbidden("Only the operator can do this.")),
        }
    }
}

#[derive(Deserialize)]
struct Board {
    url: String,
    company: Option<String>,
}

/// Following a board again has it read now.
async fn follow(
    State(app): State<App>,
    Operator(caller): Operator,
    Body(Board { url, company }): Body<Board>,
) -> Result<Json<Vec<String>>> {
    let new = vec![NewSource { url, company, token: None }];
    let add = async move |call: Call| sources::add(&call, Shared, new).await;
    change(&app, &caller, "add_source", add).await
}

async fn follow_starter(
    State(app): State<App>,
    Operator(caller): Operator,
) -> Result<Json<Vec<String>>> {
    let add = async |call: Call| sources::add(&call, Shared, sources::starter()).await;
    change(&app, &caller, "add_source", add).await
}

async fn unfollow(
    State(app): State<App>,
    Path(id): Path<String>,
    Operator(caller): Operator,
) -> Result<Json<String>> {
    let remove = async move |call: Call| sources::remove(&call, Shared, &id).await;
    change(&app, &caller, "remove_source", remove).await
}

#[derive(Deserialize)]
struct Import {
    file: Upload,
    /// For postings: the employer, where the file does not say.
    company: Option<String>,
    /// For a register: the last day that it covers.
    through: Option<Date>,
}

#[derive(Serialize)]
struct Report {
    summary: String,
    faults: String,
}

async fn import_postings(
    State(app): State<App>,
    Operator(caller): Operator,
    Body(Import { file, company, .. }): Body<Import>,
) -> Result<Json<Report>> {
    let (name, saved_at) = (file.file_name.clone(), file.saved_at.unwrap_or(app.now()));
    let content = Cursor::new(tokio::task::spawn_blocking(move || file.bytes()).await??);
    let file = SavedFile { content, name, company, saved_at };
    let run = async move |call: Call| {
        let mut faults = Vec::new();
        let note_fault = |progress| {
            if let Progress::Refused(record) = progress {
                faults.push(record.to_string());
            }
        };
        let Imported { saved, report } = import(&call.app, file, note_fault).await?;
        let stopped = |error| Error::invalid(format!("Stopped after {saved}: {error}"));
        let note = report.map_err(stopped)?.note.map(|note| format!("; {note}"));
        let summary = format!("Imported postings: {saved}{}", note.unwrap_or_default());
        conclude(&call, summary, &faults).await
    };
    change(&app, &caller, "import_postings", run).await
}

async fn import_register(
    State(app): State<App>,
    Operator(caller): Operator,
    Body(Import { file, through, .. }): Body<Import>,
) -> Result<Json<Report>> {
    let content = Cursor::new(file.bytes()?);
    let run = async move |call: Call| {
        let file = tokio::task::spawn_blocking(|| sponsors::read(content)).await?;
        let file = file.map_err(|error| Error::invalid(format!("Not a register: {error}.")))?;
        let db = &call.app.db;
        let stored = sponsors::store(db, &file.register, call.app.clock.today(), through).await?;
        sponsors::match_all_companies(db).await?;
        let parts: Vec<String> = stored.iter().map(ToString::to_string).collect();
        conclude(&call, format!("Imported {}", parts.join("; ")), &file.faults).await
    };
    change(&app, &caller, "import_register", run).await
}

async fn conclude(call: &Call, mut summary: String, faults: &[String]) -> Result<Report> {
    if !faults.is_empty() {
        summary += &format!("; {} left out", counted(faults.len(), "row"));
    }
    call.commit(call.begin().await?, Change::new(ActivityKind::Settings, &summary)).await?;
    Ok(Report { summary, faults: faults[..faults.len().min(MOST_FAULTS_NAMED)].join("\n") })
}
