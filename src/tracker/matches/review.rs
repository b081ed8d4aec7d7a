//! Deciding on matches. The short list is the board's `saved` stage.

use jobwire_protocol::{ActivityKind, ReviewMatchesInput, ReviewMatchesOutput, Stage};
use jobwire_text::{counted, join_and};

use crate::activity::Change;
use crate::context::{Call, confirm};
use crate::error::{Error, Result};
use crate::store::{Tx, sql};
use crate::tracker::entries::{self, Details};
use crate::tracker::lists::find_all;

pub async fn review(call: &Call, input: ReviewMatchesInput) -> Result<ReviewMatchesOutput> {
    let account_id = call.account_id();
    let shortlist = find_all(call, &input.shortlist).await?;
    let (dismiss, restore) =
        (find_all(call, &input.dismiss).await?, find_all(call, &input.restore).await?);
    if shortlist.is_empty() && dismiss.is_empty() && restore.is_empty() {
        return Err(Error::invalid("Give job ids in `shortlist`, `dismiss` or `restore`."));
    }
    if let Some(job) = shortlist.iter().find(|job| dismiss.iter().any(|other| other.id == job.id)) {
        return Err(Error::invalid(format!("{} is in both `shortlist` and `dismiss`.", job.slug)));
    }
    let mut tx = call.begin().await?;
    let mut done = ReviewMatchesOutput::default();
    for job in &restore {
        let was_dismissed = undismiss(&mut tx, account_id, &job.id).await?;
        let stage = entries::stage_of(&mut tx, account_id, &job.id).await?;
        if was_dismissed && stage == Some(Stage::Skipped) {
            entries::move_to(&mut tx, call, &job.id, Stage::Saved, Details::default()).await?;
        }
        let was_saved = stage == Some(Stage::Saved) && unsave(&mut tx, call, &job.id).await?;
        done.restored += i64::from(was_saved || was_dismissed);
    }
    for job in &shortlist {
        // A job that is further along stays where it is.
        let stage = entries::stage_of(&mut tx, account_id, &job.id).await?;
        let was_dismissed = matches!(stage, None | Some(Stage::Skipped))
            && undismiss(&mut tx, account_id, &job.id).await?;
        if stage.is_none() || was_dismissed {
            entries::move_to(&mut tx, call, &job.id, Stage::Saved, Details::default()).await?;
            done.shortlisted += 1;
        }
    }
    for job in &dismiss {
        let text = "INSERT INTO dismissal VALUES ($1, $2) ON CONFLICT DO NOTHING";
        let is_new = sql!(text, account_id, &job.id).execute(&mut tx).await? > 0;
        let is_saved = entries::stage_of(&mut tx, account_id, &job.id).await? == Some(Stage::Saved);
        if is_saved && !unsave(&mut tx, call, &job.id).await? {
            entries::move_to(&mut tx, call, &job.id, Stage::Skipped, Details::default()).await?;
        }
        done.dismissed += i64::from(is_saved || is_new);
    }
    let counts =
        [("short-list", done.shortlisted), ("dismiss", done.dismissed), ("restore", done.restored)];
    let effects = counts.into_iter().filter(|(_, count)| *count > 0);
    let effects: Vec<String> =
        effects.map(|(verb, count)| format!("{verb} {}", counted(count, "job"))).collect();
    if !effects.is_empty() {
        let effects = join_and(&effects);
        confirm::require(input.confirm, &effects, 0)?;
        call.commit(tx, Change::new(ActivityKind::Matches, format!("Reviewed matches: {effects}")))
            .await?;
    }
    Ok(done)
}

async fn undismiss(tx: &mut Tx, account_id: &str, job_id: &str) -> Result<bool> {
    let text = "DELETE FROM dismissal WHERE account_id = $1
        AND job_id IN (SELECT id FROM job WHERE role_key = (SELECT role_key FROM job WHERE id = $2))";
    Ok(sql!(text, account_id, job_id).execute(tx).await? > 0)
}

/// Takes a short-listed job off the board, unless something was written about it.
async fn unsave(tx: &mut Tx, call: &Call, job_id: &str) -> Result<bool> {
    let is_bare = !entries::has_records(tx, call.account_id(), job_id).await?;
    if is_bare {
        entries::remove(tx, call, job_id).await?;
    }
    Ok(is_bare)
}
