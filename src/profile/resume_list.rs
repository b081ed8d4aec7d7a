//! An account's several resumes. While it has any, exactly one is the default, which the profile,
//! fit and packs read.

use const_format::formatcp;
use jobwire_protocol::tool::GET_DOCUMENTS;
use jobwire_protocol::{ActivityKind, ListedResume, ResumeFacts, ResumeInfo};
use jobwire_resume::{Document, Edition};

use super::corrections::Corrections;
use super::downloads::File;
use super::lines;
use super::resumes::{COLUMNS, StoredResume};
use super::stored::{self, StoredProfile};
use crate::activity::Change;
use crate::context::{App, Call};
use crate::error::{Error, Result};
use crate::store::{Db, Json, Tx, sql};

const MOST_RESUMES: i64 = 10;

/// One resume, and the profile that it gives.
pub struct Chosen {
    pub id: String,
    pub profile: StoredProfile,
    pub document: Document,
    /// Its facts without the user's corrections.
    pub read: ResumeFacts,
}

impl Chosen {
    /// The whole resume with the user's corrections, and the words of its text that this lacks.
    pub async fn whole(&self) -> Result<(Edition, Vec<String>)> {
        let (document, read, seeker) =
            (self.document.clone(), self.read.clone(), self.profile.seeker.clone());
        let composing = tokio::task::spawn_blocking(move || {
            let edition = document.edition(&read, &seeker.facts);
            let missing =
                edition.missing_words(&seeker.resume_text).into_iter().map(From::from).collect();
            (edition, missing)
        });
        Ok(composing.await?)
    }
}

#[derive(sqlx::FromRow)]
struct Row {
    id: String,
    is_default: bool,
    corrections: Option<Json<Corrections>>,
    #[sqlx(flatten)]
    resume: StoredResume,
}

fn select() -> String {
    format!("SELECT id, is_default, corrections, {COLUMNS} FROM resume WHERE account_id = $1")
}

/// The default comes first.
pub async fn list(db: &Db, account_id: &str) -> Result<Vec<ListedResume>> {
    let text = format!("{} ORDER BY is_default DESC, uploaded_at DESC, id", select());
    let listed = |Row { id, is_default, resume, .. }| {
        let ResumeInfo { file_name, uploaded_at, warnings, .. } = resume.info();
        let facts = resume.facts.0;
        let headline = facts.headline.or(facts.experience.into_iter().find_map(|job| job.title));
        ListedResume { id, is_default, file_name, uploaded_at, headline, warnings }
    };
    Ok(sql!(text, account_id).all(db).await?.into_iter().map(listed).collect())
}

/// The resume of that id, or without one the default.
pub async fn choose(app: &App, account_id: &str, id: Option<&str>) -> Result<Chosen> {
    let chosen = find(app, account_id, id).await?;
    chosen.ok_or_else(|| id.map_or_else(|| stored::no_resume(app), |_| unknown()))
}

pub async fn find(app: &App, account_id: &str, id: Option<&str>) -> Result<Option<Chosen>> {
    let text = format!("{} AND coalesce(id = $2, is_default)", select());
    let Some(row) = sql!(text, account_id, id).optional::<Row>(&app.db).await? else {
        return Ok(None);
    };
    let (document, read) =
        (lines::document(app, account_id, &row.id).await?, row.resume.facts.0.clone());
    let own = (!row.is_default).then(|| row.corrections.unwrap_or_default().0);
    let profile = stored::load_around(app, account_id, row.resume, own).await?;
    Ok(Some(Chosen { id: row.id, profile, document, read }))
}

/// As it was uploaded.
pub async fn file(db: &Db, account_id: &str, id: &str) -> Result<File> {
    let text = "SELECT file_name, mime, bytes FROM resume WHERE account_id = $1 AND id = $2";
    sql!(text, account_id, id).optional(db).await?.ok_or_else(unknown)
}

pub async fn make_default(call: &Call, id: &str) -> Result<()> {
    let mut tx = stored::begin(call).await?;
    promote(&mut tx, call.account_id(), id).await?;
    call.commit(tx, Change::new(ActivityKind::Profile, "Chose the default resume").on(id)).await
}

/// When the default goes, the newest of the others takes its place.
pub async fn remove(call: &Call, id: &str) -> Result<()> {
    let account_id = call.account_id();
    let mut tx = stored::begin(call).await?;
    let text = "SELECT id FROM resume WHERE account_id = $1 AND id <> $2
        ORDER BY is_default DESC, uploaded_at DESC, id LIMIT 1";
    if let Some((heir,)) = sql!(text, account_id, id).optional::<(String,)>(&mut tx).await? {
        promote(&mut tx, account_id, &heir).await?;
    }
    let text = "DELETE FROM resume WHERE account_id = $1 AND id = $2";
    if sql!(text, account_id, id).execute(&mut tx).await? == 0 {
        return Err(unknown());
    }
    call.commit(tx, Change::new(ActivityKind::Profile, "Deleted a resume").on(id)).await?;
    call.app.db.empty_log().await.map(drop)
}

/// Before a resume is stored. Gives whether it is to be the default.
pub(super) async fn make_room(tx: &mut Tx, account_id: &str, replaces: bool) -> Result<bool> {
    if replaces {
        let text = "DELETE FROM resume WHERE account_id = $1 AND is_default";
        sql!(text, account_id).execute(tx).await?;
        return Ok(true);
    }
    let text = "SELECT count(*) FROM resume WHERE account_id = $1";
    match sql!(text, account_id).one::<(i64,)>(tx).await? {
        (MOST_RESUMES..,) => Err(Error::forbidden(format!(
            "There are already {MOST_RESUMES} resumes. Delete one first."
        ))),
        (count,) => Ok(count == 0),
    }
}

/// Corrections of a resume's history go with it, so that they never land on another's jobs.
async fn promote(tx: &mut Tx, account_id: &str, id: &str) -> Result<()> {
    type Stored = Option<Json<Corrections>>;
    let text = "SELECT is_default, resume.corrections, profile.corrections
        FROM resume JOIN profile USING (account_id) WHERE account_id = $1 AND id = $2";
    let found: Option<(bool, Stored, Stored)> =
        sql!(text, account_id, id).optional(&mut *tx).await?;
    let (false, incoming, current) = found.ok_or_else(unknown)? else { return Ok(()) };
    let mut current = current.unwrap_or_default().0;
    let outgoing = current.exchange(incoming.unwrap_or_default().0);
    let text = "UPDATE resume SET is_default = FALSE, corrections = $2
        WHERE account_id = $1 AND is_default";
    sql!(text, account_id, Json(outgoing)).execute(&mut *tx).await?;
    let text = "UPDATE resume SET is_default = TRUE, corrections = NULL WHERE id = $1";
    sql!(text, id).execute(&mut *tx).await?;
    let text = "UPDATE profile SET corrections = $2 WHERE account_id = $1";
    sql!(text, account_id, Json(current)).execute(tx).await.map(drop)
}

pub(super) fn unknown() -> Error {
    Error::not_found("No resume has that id.")
        .advising_agents(formatcp!("Take one from {GET_DOCUMENTS}."))
        .with_field("resumeId")
}
