//! An interview as its candidate takes it: consent, then one written question at a time.
//!
//! Each step is one transaction that also opens the next question or ends the interview. A step can
//! be sent twice, so a candidate whose connection dropped simply opens their link again.

mod clauses;
mod findings;
mod follow_up;
mod integrity;
mod questions;
mod state;

use serde::Deserialize;

pub use self::follow_up::MOST_FOLLOW_UPS;
pub use self::questions::MOST_QUESTIONS;
pub use self::state::{Sitting, Stage, Turn};
use super::{candidates, jobs, reports};
use crate::activity::Change;
use crate::auth::throttle::Limit;
use crate::clock::{HOUR, Millis};
use crate::context::{App, Call, Caller};
use crate::error::{Error, Result};
use crate::models::{self, Availability};
use crate::protocol::{ActivityKind, Actor, ErrorCode, Requirement};
use crate::store::{Json, Tx, sql};
use crate::{credits, fit};

/// In characters.
pub const LONGEST_ANSWER: usize = 5000;
const STEPS: Limit = Limit { of: "requests for this interview", most: 60, window: HOUR };

#[derive(Deserialize)]
pub struct Answer {
    /// Of the question that the candidate saw.
    position: i64,
    #[serde(default)]
    answer: String,
    #[serde(default)]
    skips: bool,
    #[serde(default)]
    pasted: u32,
    #[serde(default)]
    absences: u32,
}

pub async fn has_model(app: &App, sitting: &Sitting) -> Result<bool> {
    Ok(models::availability(app, &sitting.org_id).await? != Availability::NoModel)
}

/// Fixes the questions and opens the first. No model sees an answer unless `allows_model`.
pub async fn consent(app: &App, token: &str, allows_model: bool) -> Result<()> {
    step(app, token, "start interview", |call, sitting| async move {
        let plan = questions::plan(&sitting.title, &requirements(app, &sitting).await?);
        let (mut tx, sitting, now) = begin(&call, token).await?;
        if sitting.consented_at.is_some() {
            return Ok(());
        }
        let text =
            "UPDATE interview SET consented_at = $2, plan = $3, allows_model = $4 WHERE id = $1";
        sql!(text, &sitting.id, now, Json(&plan), allows_model).execute(&mut tx).await?;
        open_turn(&mut tx, &sitting, 1, (&plan[0].text, false), now).await?;
        call.commit(tx, change("Consented to an interview", &sitting)).await
    })
    .await
}

pub async fn answer(app: &App, token: &str, given: Answer) -> Result<()> {
    let words = given.words()?;
    let given = &given;
    step(app, token, "answer question", |call, sitting| async move {
        let arrived_at = app.now();
        sitting.check_unexpired(arrived_at)?;
        let turns = sitting.turns(&app.db).await?;
        let Some(turn) = open_turn_at(&turns, given.position, words)? else { return Ok(()) };
        let followed = turns.iter().filter(|turn| turn.is_follow_up).count();
        let may_follow = sitting.allows_model && !turn.is_follow_up && followed < MOST_FOLLOW_UPS;
        let follow_up = match may_follow && !words.is_empty() {
            true => follow_up::ask(&call, &sitting.title, &turn.question, words).await,
            false => None,
        };

        let (mut tx, sitting, now) = begin(&call, token).await?;
        // Another tab may have answered while the model was thinking.
        if open_turn_at(&sitting.turns(&mut tx).await?, given.position, words)?.is_none() {
            return Ok(());
        }
        sql!(
            "UPDATE interview_turn SET answer = $3, answered_at = $4, pasted = $5, absences = $6
             WHERE interview_id = $1 AND position = $2",
            &sitting.id,
            given.position,
            words,
            arrived_at,
            i64::from(given.pasted),
            i64::from(given.absences),
        )
        .execute(&mut tx)
        .await?;
        if !words.is_empty() {
            credits::settle(app, &mut tx, &sitting.org_id, &sitting.id, sitting.cost).await?;
        }
        let planned = sitting.plan().get(turns.len() - followed).map(|next| (&*next.text, false));
        match follow_up.as_deref().map(|question| (question, true)).or(planned) {
            Some(next) => {
                open_turn(&mut tx, &sitting, given.position + 1, next, now).await?;
                call.commit(tx, change("Answered an interview question", &sitting)).await
            }
            None => {
                let result = findings::result(sitting.plan(), &sitting.turns(&mut tx).await?);
                let text = "UPDATE interview SET completed_at = $2, result = $3 WHERE id = $1";
                sql!(text, &sitting.id, now, Json(result)).execute(&mut tx).await?;
                call.commit(tx, change("Completed an interview", &sitting)).await
            }
        }
    })
    .await
}

/// Erases the answers and the result, and closes the link. It works after the link has expired too.
pub async fn withdraw(app: &App, token: &str) -> Result<()> {
    step(app, token, "withdraw from interview", |call, sitting| async move {
        let mut tx = call.begin().await?;
        sql!("DELETE FROM interview_turn WHERE interview_id = $1", &sitting.id)
            .execute(&mut tx)
            .await?;
        let text = "UPDATE interview SET consented_at = NULL, completed_at = NULL, plan = NULL,
            result = NULL, is_withdrawn = TRUE, expires_at = $2 WHERE id = $1";
        sql!(text, &sitting.id, sitting.expires_at.min(app.now())).execute(&mut tx).await?;
        credits::settle(app, &mut tx, &sitting.org_id, &sitting.id, 0).await?;
        call.commit(tx, change("Withdrew from an interview, and erased the answers", &sitting))
            .await
    })
    .await
}

impl Answer {
    /// Empty for a skip.
    fn words(&self) -> Result<&str> {
        let refusal = match self.answer.trim() {
            _ if self.skips => return Ok(""),
            "" => Error::invalid("Write an answer, or skip the question."),
            words if words.chars().count() <= LONGEST_ANSWER => return Ok(words),
            _ => Error::new(
                ErrorCode::TooLarge,
                format!("An answer has up to {LONGEST_ANSWER} characters. Shorten it."),
            ),
        };
        Err(refusal.with_field("answer"))
    }
}

/// Runs a candidate's request on the organisation's record.
async fn step<F: Future<Output = Result<()>>>(
    app: &App,
    token: &str,
    action: &str,
    run: impl FnOnce(Call, Sitting) -> F,
) -> Result<()> {
    let sitting = Sitting::find(&app.db, token).await?;
    STEPS.spend(app, &sitting.id).await?;
    let candidate = Caller::owner(&sitting.org_id, Actor::User, "A candidate");
    Call::record(app, &candidate, action, None, |call| run(call, sitting)).await
}

/// The interview as it stands under the lock. Taking part restarts the retention period.
async fn begin(call: &Call, token: &str) -> Result<(Tx, Sitting, Millis)> {
    let mut tx = call.begin().await?;
    let (sitting, now) = (Sitting::find(&mut tx, token).await?, call.app.now());
    sitting.check_unexpired(now)?;
    reports::open(&mut tx, &sitting.org_id, &sitting.job_id, &sitting.candidate_id, now).await?;
    Ok((tx, sitting, now))
}

/// None if these very words are its answer already.
fn open_turn_at<'a>(turns: &'a [Turn], position: i64, words: &str) -> Result<Option<&'a Turn>> {
    let turn = turns.iter().find(|turn| turn.position == position);
    match turn.map(|turn| turn.answer.as_deref()) {
        Some(None) => Ok(turn),
        Some(Some(answer)) if answer == words => Ok(None),
        _ => Err(Error::invalid(
            "That question is not open. Reload the page to see the one that is.",
        )),
    }
}

async fn open_turn(
    tx: &mut Tx,
    sitting: &Sitting,
    position: i64,
    (question, is_follow_up): (&str, bool),
    now: Millis,
) -> Result<()> {
    let text =
        "INSERT INTO interview_turn (interview_id, position, question, is_follow_up, asked_at)
        VALUES ($1, $2, $3, $4, $5)";
    sql!(text, &sitting.id, position, question, is_follow_up, now).execute(tx).await.map(drop)
}

/// The job's requirements in full, with how the resume meets each.
async fn requirements(app: &App, sitting: &Sitting) -> Result<Vec<Requirement>> {
    let job = jobs::load_on(&app.db, &sitting.org_id, &sitting.job_id).await?;
    let resume = candidates::resume(&app.db, &sitting.candidate_id).await?;
    let (facts, text) = resume.map(|resume| (resume.facts.0, resume.text)).unwrap_or_default();
    let scoring = tokio::task::spawn_blocking(move || {
        let role = job.role();
        let met = fit::explain(&fit::Candidate::new(&facts, &text), &role).requirements;
        let pairs = met.into_iter().zip(role.requirements());
        pairs.map(|(met, asked)| Requirement { text: asked.text.clone(), ..met }).collect()
    });
    Ok(scoring.await?)
}

fn change(summary: &str, sitting: &Sitting) -> Change {
    Change::new(ActivityKind::Hiring, summary).on(&sitting.candidate_id)
}
