//! Adds, replaces, chooses and deletes resumes, and hands out their files. Only the person may.

use axum::extract::{Path, State};
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use jobwire_protocol::{ExportDocumentInput, ResumeInfo};
use jobwire_resume as resume;
use serde::Deserialize;

use super::{Body, Upload, change, proof};
use crate::context::{App, Call, Caller};
use crate::error::Result;
use crate::profile::downloads::File;
use crate::profile::{resumes, shelf};
use crate::web::page::{ErrorPage, Params};
use crate::web::session::Owner;
use crate::workspace::documents;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/profile/resume", post(replace).layer(Upload::limit(resume::MAX_BYTES)))
        .route("/api/resumes", post(add).layer(Upload::limit(resume::MAX_BYTES)))
        .route("/api/resumes/{id}", get(original).delete(remove))
        .route("/api/resumes/{id}/default", post(make_default))
        .route("/api/documents", get(export))
        .route("/api/documents/{job_id}", delete(remove_documents))
}

#[derive(Deserialize)]
struct NewResume {
    file: Upload,
    pow: Option<String>,
}

async fn replace(
    State(app): State<App>,
    owner: Owner,
    Body(given): Body<NewResume>,
) -> Result<Json<ResumeInfo>> {
    let upload = async |call, name: String, bytes| resumes::upload(&call, &name, bytes).await;
    receive(&app, owner, given, "upload_resume", upload).await
}

async fn add(
    State(app): State<App>,
    owner: Owner,
    Body(given): Body<NewResume>,
) -> Result<Json<ResumeInfo>> {
    let add = async |call, name: String, bytes| resumes::add(&call, &name, bytes).await;
    receive(&app, owner, given, "add_resume", add).await
}

/// A model reads the file only if the page has proved its work.
async fn receive<F: Future<Output = Result<ResumeInfo>> + Send + 'static>(
    app: &App,
    Owner { caller }: Owner,
    NewResume { file, pow }: NewResume,
    action: &'static str,
    store: impl FnOnce(Call, String, Vec<u8>) -> F + Send + 'static,
) -> Result<Json<ResumeInfo>> {
    let bytes = file.bytes()?;
    let may_ask_model = proof::pays_for_resume(app, &caller.account_id, pow.as_deref()).await?;
    let caller = Caller { may_ask_model, ..caller };
    change(app, &caller, action, move |call| store(call, file.file_name, bytes)).await
}

async fn make_default(
    State(app): State<App>,
    Path(id): Path<String>,
    owner: Owner,
) -> Result<Json<()>> {
    let choose = async move |call: Call| shelf::make_default(&call, &id).await;
    change(&app, &owner.caller, "choose_resume", choose).await
}

async fn remove(State(app): State<App>, Path(id): Path<String>, owner: Owner) -> Result<Json<()>> {
    let remove = async move |call: Call| shelf::remove(&call, &id).await;
    change(&app, &owner.caller, "delete_resume", remove).await
}

async fn remove_documents(
    State(app): State<App>,
    Path(job_id): Path<String>,
    owner: Owner,
) -> Result<Json<()>> {
    let remove = async move |call: Call| documents::remove(&call, &job_id).await;
    change(&app, &owner.caller, "delete_documents", remove).await
}

async fn original(
    State(app): State<App>,
    Path(id): Path<String>,
    owner: Owner,
) -> Result<File, ErrorPage> {
    Ok(shelf::file(&app.db, &owner.caller.account_id, &id).await?)
}

/// A link leads here, so a refusal is a page.
async fn export(
    State(app): State<App>,
    owner: Owner,
    Params(wanted): Params<ExportDocumentInput>,
) -> Result<File, ErrorPage> {
    let export = async move |call: Call| documents::file(&call, wanted).await;
    let Json((file, _)) = change(&app, &owner.caller, "export_document", export).await?;
    Ok(file)
}
