//! An account's resume: the file, its text and its facts.

use jobwire_protocol::{ActivityKind, ResumeFacts, ResumeInfo};
use jobwire_resume as resume;
use jobwire_resume::{Document, Transcript};
use jobwire_text::clip;
use serde_json::json;

use super::downloads::File;
use super::{reader, resume_list, stored};
use crate::activity::Change;
use crate::clock::{self, Millis};
use crate::context::{App, Call};
use crate::crypto;
use crate::error::Result;
use crate::models::{self, Prompt, Tier};
use crate::settings::Settings;
use crate::store::{Db, Json, sql};

/// What `model` and `parsedBy` say when no model was used.
pub const HEURISTIC: &str = "heuristic";
/// What `parsedBy` says once the user has changed a resume's lines.
pub(super) const EDITED: &str = "edited";
const LONGEST_FILE_NAME: usize = 120;
/// A longer resume would not fit in a model's answer.
const LONGEST_FOR_MODEL: usize = 24_000;
/// Those of a [`StoredResume`].
pub(super) const COLUMNS: &str =
    "file_name, mime, size_bytes, hash, uploaded_at, parsed_by, facts, confirmed, warnings, text";

#[derive(sqlx::FromRow)]
pub struct StoredResume {
    file_name: String,
    mime: String,
    size_bytes: i64,
    hash: String,
    uploaded_at: Millis,
    parsed_by: String,
    pub facts: Json<ResumeFacts>,
    /// The ids of the doubts that the user has settled.
    pub(super) confirmed: Json<Vec<String>>,
    /// Only a resume that was just read has it: it is large, and few requests need it.
    #[sqlx(skip)]
    document: Document,
    warnings: Json<Vec<String>>,
    pub text: String,
}

impl StoredResume {
    /// Reads a file, and stores nothing.
    pub async fn read(settings: &Settings, name: &str, bytes: &[u8], now: Millis) -> Result<Self> {
        let resume = reader::read(settings, bytes, name, clock::date(now)).await?;
        let (file, file_name) = (bytes.to_vec(), name.to_owned());
        let identify = move || (resume::mime(&file, &file_name), crypto::sha256(&file));
        let (mime, hash) = tokio::task::spawn_blocking(identify).await?;
        Ok(Self {
            file_name: plain_file_name(name),
            mime: mime.to_owned(),
            size_bytes: bytes.len() as i64,
            hash,
            uploaded_at: now,
            parsed_by: HEURISTIC.to_owned(),
            facts: Json(resume.facts),
            confirmed: Json::default(),
            document: resume.document,
            warnings: Json(resume.warnings),
            text: resume.text,
        })
    }

    /// Adds what a model finds in the text and the rules missed. A JSON Resume states its own facts.
    async fn read_with_model(&mut self, call: &Call) {
        if self.mime == "application/json" || self.text.len() > LONGEST_FOR_MODEL {
            return;
        }
        let task = "Sort a resume's text into its parts. Copy exactly; never reword or add.";
        let prompt = || Prompt { task, material: json!({ "resume": self.text }) };
        let Some(answer) = models::ask::<Transcript>(call, Tier::Fast, prompt).await else {
            if models::is_set_up(call).await {
                models::FALLBACK.clone_into(&mut self.parsed_by);
            }
            return;
        };
        let (facts, text, today) =
            (self.facts.0.clone(), self.text.clone(), call.app.clock.today());
        let merging = tokio::task::spawn_blocking(move || answer.value.merge(&facts, &text, today));
        if let Ok(Some(facts)) = merging.await {
            (self.facts, self.parsed_by) = (Json(facts), answer.model);
        }
    }

    pub fn info(&self) -> ResumeInfo {
        ResumeInfo {
            file_name: self.file_name.clone(),
            mime: self.mime.clone(),
            size_bytes: self.size_bytes,
            hash: self.hash.clone(),
            uploaded_at: clock::iso(self.uploaded_at),
            parsed_by: self.parsed_by.clone(),
            warnings: self.warnings.0.clone(),
        }
    }
}

/// Replaces the default resume. A file that cannot be read leaves the earlier one.
pub async fn upload(call: &Call, file_name: &str, bytes: Vec<u8>) -> Result<ResumeInfo> {
    store(call, file_name, bytes, true).await
}

/// Keeps a resume beside the others. The first becomes the default.
pub async fn add(call: &Call, file_name: &str, bytes: Vec<u8>) -> Result<ResumeInfo> {
    store(call, file_name, bytes, false).await
}

async fn store(call: &Call, file_name: &str, bytes: Vec<u8>, replaces: bool) -> Result<ResumeInfo> {
    let mut resume =
        StoredResume::read(&call.app.settings, file_name, &bytes, call.app.now()).await?;
    resume.read_with_model(call).await;
    let (id, info) = (crypto::new_id(), resume.info());
    let mut tx = call.begin().await?;
    let is_default = resume_list::make_room(&mut tx, call.account_id(), replaces).await?;
    sql!(
        "INSERT INTO resume (id, account_id, is_default, file_name, mime, size_bytes, hash,
             uploaded_at, parsed_by, facts, warnings, text, bytes, document, reader_version)
         VALUES ($1, $2, $13, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $14, $15)",
        &id,
        call.account_id(),
        resume.file_name,
        resume.mime,
        resume.size_bytes,
        resume.hash,
        resume.uploaded_at,
        resume.parsed_by,
        resume.facts,
        resume.warnings,
        resume.text,
        bytes,
        is_default,
        Json(&resume.document),
        resume::VERSION,
    )
    .execute(&mut tx)
    .await?;
    call.commit(tx, Change::new(ActivityKind::Profile, "Uploaded a resume").on(&id)).await?;
    Ok(info)
}

pub(super) async fn default_of(db: &Db, account_id: &str) -> Result<Option<StoredResume>> {
    let text = format!("SELECT {COLUMNS} FROM resume WHERE account_id = $1 AND is_default");
    sql!(text, account_id).optional(db).await
}

pub async fn file(app: &App, account_id: &str) -> Result<File> {
    let text = "SELECT file_name, mime, bytes FROM resume WHERE account_id = $1 AND is_default";
    sql!(text, account_id).optional(&app.db).await?.ok_or_else(|| stored::no_resume(app))
}

/// A name that is safe as the last part of a path.
pub fn plain_file_name(given: &str) -> String {
    let name = given.rsplit(['/', '\\']).next().unwrap_or(given).replace(char::is_control, "");
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let stem = stem.trim_matches(['.', ' ']);
    let stem = &stem[..stem.floor_char_boundary(LONGEST_FILE_NAME)];
    format!("{}{}", if stem.is_empty() { "resume" } else { stem }, clip(extension, 10))
}
