//! A posting's application form, fetched when someone is about to apply.

use jobwire_postings::posting::Posting;
use jobwire_protocol::FormQuestion;

use super::adapters;
use super::address::board_in;
use super::fetcher::{Fetcher, Stop};
use crate::clock::{DAY, MINUTE, Millis, SECOND};
use crate::context::App;
use crate::error::Result;
use crate::store::{Json, sql};

/// An agent is waiting.
const TIME_ALLOWED: Millis = 8 * SECOND;
const LIFETIME: Millis = DAY;
const RETRY: Millis = 10 * MINUTE;

#[derive(sqlx::FromRow)]
struct Listed {
    source_id: String,
    job_id: String,
    board: String,
    form: Option<Json<Vec<FormQuestion>>>,
    form_expires_at: Millis,
}

/// The questions of the posting's form; none where they are unknown. The board is asked only if it
/// is followed, and its failure leaves what was known before.
pub async fn questions(app: &App, posting: &Posting) -> Result<Vec<FormQuestion>> {
    if !posting.questions.is_empty() {
        return Ok(posting.questions.clone());
    }
    let Some(listed) = listed(app, posting).await? else { return Ok(Vec::new()) };
    let known = listed.form.unwrap_or_default().0;
    if listed.form_expires_at > app.now() {
        return Ok(known);
    }
    let (board, mut fetcher) = (board_in(&listed.board)?, Fetcher::new(app, TIME_ALLOWED));
    let (form, lifetime) = match adapters::form(&mut fetcher, &board, &posting.external_id).await {
        Ok(form) => (form, LIFETIME),
        Err(Stop::Internal(error)) => return Err(error),
        Err(stop) => {
            tracing::info!(board = listed.board, "cannot read an application form: {stop}");
            (known, RETRY)
        }
    };
    sql!(
        "UPDATE source_job SET form = $3, form_expires_at = $4 WHERE source_id = $1 AND job_id = $2",
        listed.source_id,
        listed.job_id,
        Json(&form),
        app.now() + lifetime,
    )
    .execute(&app.db)
    .await?;
    Ok(form)
}

/// As [`questions`], from what is stored alone.
pub async fn known_questions(app: &App, posting: &Posting) -> Result<Vec<FormQuestion>> {
    if !posting.questions.is_empty() {
        return Ok(posting.questions.clone());
    }
    Ok(listed(app, posting).await?.and_then(|listed| listed.form).unwrap_or_default().0)
}

async fn listed(app: &App, posting: &Posting) -> Result<Option<Listed>> {
    let listed = sql!(
        "SELECT source_id, job_id, board, form, form_expires_at FROM source_job
         JOIN source ON source.id = source_id JOIN job ON job.id = job_id
         WHERE source_job.external_id = $1 AND origin = $2 AND board IS NOT NULL
         ORDER BY form_expires_at DESC LIMIT 1",
        &posting.external_id,
        &posting.origin,
    );
    listed.optional(&app.db).await
}
