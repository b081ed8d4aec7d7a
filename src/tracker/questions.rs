//! Form questions that had no answer. They are kept, so that the user, or their agent, answers each
//! once.

use jobwire_protocol::{Answer, AnswerSource, FieldType, Preferences};
use jobwire_text::{clip, fingerprint, squeeze, words};
use jobwire_writing as writing;

use crate::context::Call;
use crate::error::{Error, Result};
use crate::store::{Db, Json, sql};

const MOST_KEPT: i64 = 200;

/// Keeps those of a pack's questions that a saved answer could settle next time.
pub async fn keep(call: &Call, answers: &[Answer]) -> Result<()> {
    let text = "SELECT key FROM open_question WHERE account_id = $1";
    let kept: Vec<String> = sql!(text, call.account_id()).column(&call.app.db).await?;
    let unanswered = answers.iter().filter(|answer| {
        answer.source == AnswerSource::AskUser
            && answer.field_type != Some(FieldType::File)
            && !writing::is_about_work_rights(&answer.question)
    });
    let keyed = unanswered.map(|answer| (fingerprint(&words(&answer.question)), answer));
    let new: Vec<(String, &Answer)> = keyed.filter(|(key, _)| !kept.contains(key)).collect();
    if new.is_empty() {
        return Ok(());
    }
    let mut tx = call.begin().await?;
    for (key, answer) in new {
        sql!(
            "INSERT INTO open_question VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
            call.account_id(),
            key,
            &answer.question,
            Json(answer.options.as_deref().unwrap_or_default()),
            call.app.now(),
        )
        .execute(&mut tx)
        .await?;
    }
    let text = "DELETE FROM open_question WHERE account_id = $1 AND key NOT IN
        (SELECT key FROM open_question WHERE account_id = $1 ORDER BY asked_at DESC, key LIMIT $2)";
    sql!(text, call.account_id(), MOST_KEPT).execute(&mut tx).await?;
    tx.commit().await
}

/// Only the user states work rights, so an agent saves no answer that touches them.
pub fn refuse_work_rights<'a>(
    call: &Call,
    answers: impl Iterator<Item = (&'a String, &'a String)>,
) -> Result<()> {
    for (question, answer) in answers.filter(|_| call.caller.is_agent()) {
        if writing::is_about_work_rights(question) || writing::is_about_work_rights(answer) {
            let message = format!(
                "\"{}\" or its answer is about work rights, so an agent cannot save it. The user \
                 states them at {}. Nothing was changed.",
                clip(&squeeze(question), 120),
                call.app.url("/profile"),
            );
            return Err(Error::forbidden(message).with_field("standardAnswers"));
        }
    }
    Ok(())
}

/// The latest `limit` questions that no saved answer settles, each with its form's options.
pub async fn open(
    db: &Db,
    account_id: &str,
    preferences: &Preferences,
    limit: usize,
) -> Result<Vec<(String, Vec<String>)>> {
    let text = "SELECT question, options FROM open_question WHERE account_id = $1
        ORDER BY asked_at DESC, key";
    let kept: Vec<(String, Json<Vec<String>>)> = sql!(text, account_id).all(db).await?;
    let is_answered = writing::is_among(preferences.standard_answers.keys());
    let open = kept.into_iter().filter(|(question, _)| !is_answered(question));
    Ok(open.take(limit).map(|(question, options)| (question, options.0)).collect())
}
