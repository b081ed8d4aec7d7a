//! What was written for a job, in all its versions.
//!
//! Only the words and the user's approvals are stored. They are checked again at each use, so a text
//! that the profile has come to contradict is not sent.

mod checking;
mod record;

use std::collections::HashSet;
use std::sync::Arc;

use jobwire_protocol::{
    ActivityKind, CheckedSentence, SaveWritingInput, SaveWritingOutput, SavedWriting,
    SentenceStatus, Writing, WritingCheck, WritingKind, WritingState, WritingVerdict,
};
use jobwire_text::{clip, squeeze};
use jobwire_writing::{Written, WrittenAnswer, is_about_work_rights};
use tokio::task::spawn_blocking;

pub use self::checking::{Checker, check};
use crate::activity::Change;
use crate::catalog::FullJob;
use crate::clock::{self, Millis};
use crate::context::{App, Call, confirm};
use crate::crypto::new_id;
use crate::error::{Error, Result};
use crate::store::{Executor, Json, sql};

/// Of all kinds together, for one job.
const MOST_VERSIONS: usize = 300;

#[derive(sqlx::FromRow)]
struct Row {
    id: String,
    kind: String,
    about: String,
    version: i64,
    text: String,
    cited: Json<Vec<String>>,
    approved: Json<Vec<String>>,
    author: String,
    saved_at: Millis,
}

/// The latest first.
async fn rows(on: Executor<'_>, account_id: &str, job_id: &str) -> Result<Vec<Row>> {
    let text = "SELECT * FROM writing WHERE account_id = $1 AND job_id = $2 ORDER BY saved_at DESC, version DESC";
    sql!(text, account_id, job_id).all(on).await
}

fn unverified(checked: &WritingCheck) -> impl Iterator<Item = &CheckedSentence> {
    checked.sentences.iter().filter(|it| it.status == SentenceStatus::Unverified)
}

pub async fn save(call: &Call, input: SaveWritingInput) -> Result<SaveWritingOutput> {
    let job = checking::job_named(call, &input.job_id).await?;
    let (job_id, page) = (job.id.clone(), format!("{}#writing", job.page_url));
    let checker = Checker::load(&call.app, call.account_id(), Some(job)).await?;
    let (kind, mut cited) = (input.kind, checker.cited(&input.line_ids, "lineIds")?);
    let about = subject(&checker, kind, input.about)?;
    if kind == WritingKind::Bullet {
        cited.insert(0, about.clone());
    }
    let text = match kind {
        WritingKind::Bullet | WritingKind::Summary => squeeze(&input.text),
        _ => input.text.trim().replace("\r\n", "\n"),
    };
    let (own_text, own_cited) = (text.clone(), cited.clone());
    let checked = spawn_blocking(move || checker.check(kind, &own_text, &own_cited)).await?;
    if let Some(false_one) =
        checked.sentences.iter().find(|it| it.status == SentenceStatus::Contradicted)
    {
        if !call.caller.is_agent() {
            return Err(Error::invalid(format!(
                "“{}” {}",
                clip(&false_one.text, 200),
                false_one.reason
            ))
            .with_field("text"));
        }
        let next =
            "Nothing was kept. Mend each contradicted sentence from its sources, and save again."
                .to_owned();
        return Ok(SaveWritingOutput { base: checked, saved: None, next });
    }
    confirm::require(input.confirm, &format!("keep this {kind} for the job"), 0)?;

    let mut tx = call.begin().await?;
    let all = rows((&mut tx).into(), call.account_id(), &job_id).await?;
    let latest = all.iter().find(|row| row.kind == kind.as_str() && row.about == about);
    // What the user vouched for stays so in the next version, and they vouch for what they write.
    let is_approved = |text: &String| {
        !call.caller.is_agent() || latest.is_some_and(|row| row.approved.0.contains(text))
    };
    let approved =
        Vec::from_iter(unverified(&checked).map(|it| it.text.clone()).filter(is_approved));
    let is_in_use = approved.len() == unverified(&checked).count();
    let saved = match latest.filter(|row| {
        row.text == text && row.cited.0 == cited && row.approved.0.len() >= approved.len()
    }) {
        Some(same) => SavedWriting { id: same.id.clone(), version: same.version, is_in_use },
        None if all.len() >= MOST_VERSIONS => {
            return Err(Error::invalid(format!(
                "A job keeps {MOST_VERSIONS} texts at most. The user can remove some at {page}."
            )));
        }
        None => {
            let (id, version) = (new_id(), latest.map_or(1, |row| row.version + 1));
            if let Some(replaced) = latest {
                sql!("UPDATE writing SET waits = FALSE WHERE id = $1", &replaced.id)
                    .execute(&mut tx)
                    .await?;
            }
            let insert = sql!(
                "INSERT INTO writing VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
                &id,
                call.account_id(),
                &job_id,
                kind.as_str(),
                about,
                version,
                text,
                Json(cited),
                Json(approved),
                &call.caller.name,
                call.app.now(),
                !is_in_use,
            );
            insert.execute(&mut tx).await?;
            call.commit(
                tx,
                Change::new(ActivityKind::Document, format!("Saved the {kind} for a job"))
                    .on(&job_id),
            )
            .await?;
            SavedWriting { id, version, is_in_use }
        }
    };
    let next = match is_in_use {
        true => IN_USE.to_owned(),
        false => format!(
            "Do not send it yet. Reword the unverified sentences, or ask the user to approve them at {page}."
        ),
    };
    Ok(SaveWritingOutput { base: checked, saved: Some(saved), next })
}

pub const IN_USE: &str = "It is kept, and may be sent.";

fn subject(checker: &Checker, kind: WritingKind, about: Option<String>) -> Result<String> {
    let refuse = |message: &str| Err(Error::invalid(message).with_field("about"));
    match (kind, about.map(|about| squeeze(&about))) {
        (WritingKind::Answer, Some(question)) if is_about_work_rights(&question) => {
            refuse("Questions on work rights are answered from the user's stated rights alone.")
        }
        (WritingKind::Answer, Some(question)) => Ok(question),
        (WritingKind::Answer, None) => refuse("Give the form's question as `about`."),
        (WritingKind::Bullet, Some(line)) if checker.is_a_bullet(&line) => Ok(line),
        (WritingKind::Bullet, id) => match checker.cited(&Vec::from_iter(id), "about")?.pop() {
            Some(line) if checker.is_a_bullet(&line) => Ok(line),
            _ => refuse("Give the id of the bullet that it replaces as `about`."),
        },
        (WritingKind::Message, about) => Ok(about.unwrap_or_default()),
        (WritingKind::Letter | WritingKind::Summary, _) => Ok(String::new()),
    }
}

/// The person vouches for what is unverified in this version.
pub async fn approve(call: &Call, id: &str) -> Result<()> {
    let (job_id, ..) = find(call, id).await?;
    let job = checking::job_named(call, &job_id).await?;
    let checker = Checker::load(&call.app, call.account_id(), Some(job)).await?;
    let all =
        judged(rows((&call.app.db).into(), call.account_id(), &job_id).await?, checker).await?;
    let Some(writing) = all.iter().find(|it| it.id == id && it.state != WritingState::Replaced)
    else {
        return Err(Error::invalid("A newer version has replaced this one. Read that first."));
    };
    let approved = Vec::from_iter(unverified(writing).map(|it| &it.text));
    let mut tx = call.begin().await?;
    sql!("UPDATE writing SET approved = $2, waits = FALSE WHERE id = $1", id, Json(approved))
        .execute(&mut tx)
        .await?;
    call.commit(
        tx,
        Change::new(ActivityKind::Document, format!("Approved the {} for a job", writing.kind))
            .on(&job_id),
    )
    .await
}

pub async fn remove(call: &Call, id: &str) -> Result<()> {
    let (job_id, kind, about, version) = find(call, id).await?;
    let mut tx = call.begin().await?;
    let text = "DELETE FROM writing WHERE account_id = $1 AND job_id = $2 AND kind = $3 AND about = $4 AND version <= $5";
    sql!(text, call.account_id(), &job_id, &kind, about, version).execute(&mut tx).await?;
    call.commit(
        tx,
        Change::new(ActivityKind::Document, format!("Removed the {kind} for a job")).on(&job_id),
    )
    .await
}

async fn find(call: &Call, id: &str) -> Result<(String, String, String, i64)> {
    let text = "SELECT job_id, kind, about, version FROM writing WHERE account_id = $1 AND id = $2";
    let found = sql!(text, call.account_id(), id).optional(&call.app.db).await?;
    found.ok_or_else(|| Error::not_found("That text has been removed."))
}

/// The slug and title of the first jobs that have a text for the user to approve.
pub async fn waiting(app: &App, account_id: &str) -> Result<Vec<(String, String)>> {
    let text = "SELECT slug, title FROM job WHERE id IN (SELECT job_id FROM writing WHERE account_id = $1 AND waits) ORDER BY title LIMIT 10";
    sql!(text, account_id).all(&app.db).await
}

/// Every version, the latest first. One that was replaced is not checked again.
pub async fn of_job(app: &App, account_id: &str, job: &FullJob) -> Result<Vec<Writing>> {
    let rows = rows((&app.db).into(), account_id, &job.job.id).await?;
    let has_resume = sql!("SELECT id FROM resume WHERE account_id = $1 AND is_default", account_id);
    if rows.is_empty() || has_resume.optional::<(String,)>(&app.db).await?.is_none() {
        return Ok(Vec::new());
    }
    let job = jobwire_protocol::Job {
        description_text: job.posting.description.clone(),
        ..job.job.clone()
    };
    judged(rows, Checker::load(app, account_id, Some(job)).await?).await
}

async fn judged(rows: Vec<Row>, checker: Arc<Checker>) -> Result<Vec<Writing>> {
    let mut seen = HashSet::new();
    let judge = move |row: Row| {
        let kind: WritingKind = serde_json::from_value(row.kind.clone().into())?;
        let is_latest = seen.insert((row.kind, row.about.clone()));
        let checked = match is_latest {
            true => checker.check(kind, &row.text, &row.cited.0),
            false => WritingCheck { verdict: WritingVerdict::Review, sentences: Vec::new() },
        };
        let state = match checked.verdict {
            _ if !is_latest => WritingState::Replaced,
            WritingVerdict::Refused => WritingState::Outdated,
            _ if unverified(&checked).all(|it| row.approved.0.contains(&it.text)) => {
                WritingState::InUse
            }
            _ => WritingState::Waiting,
        };
        let Row { id, version, text, author, .. } = row;
        let about = Some(row.about).filter(|about| !about.is_empty());
        Ok(Writing {
            base: checked,
            id,
            kind,
            about,
            version,
            text,
            author,
            saved_at: clock::iso(row.saved_at),
            state,
        })
    };
    spawn_blocking(|| rows.into_iter().map(judge).collect()).await?
}

/// What a pack may take from `writings`, and what it must say of the rest.
pub fn for_a_pack(writings: &[Writing], page_url: &str) -> Written {
    let mut written = Written::default();
    for Writing { kind, about, text, state, .. } in
        writings.iter().filter(|it| it.state != WritingState::Replaced)
    {
        let usable = (*state == WritingState::InUse).then(|| text.clone());
        match (kind, about) {
            (WritingKind::Letter, _) => written.letter = usable,
            (WritingKind::Answer, Some(question)) => {
                written.answers.push(WrittenAnswer { question: question.clone(), text: usable })
            }
            (WritingKind::Message, _) => continue,
            _ => {}
        }
        written.cautions.extend(match state {
            WritingState::Waiting => Some(format!("The saved {kind} is not used yet. ASK THE USER to approve it at {page_url}#writing.")),
            WritingState::Outdated => Some(format!("The profile now contradicts the saved {kind}, so it is not used. Write it again.")),
            _ => None,
        });
    }
    written.cautions.dedup();
    written
}
