//! Employers' mail: filing it with its application, and deciding on what it proposes.
//!
//! Filing never changes the board. Only [`review`] does, and it can take that back.

pub mod filing;
pub mod mailbox;
mod proposal;
pub mod review;
mod stored;

pub use self::stored::{forget_removed, needing_attention, rejection_reasons};
use jobwire_protocol::{FiledMail, MailState, NamedJob};

use self::stored::Selection;
use super::entries::{self, NamedEntry};
use crate::context::App;
use crate::error::Result;
use crate::store::sql;

const MOST_OF_A_JOB: i64 = 20;
const MOST_TO_CHOOSE_FROM: i64 = 200;

/// What waits for a decision, the latest first.
pub async fn waiting(
    app: &App,
    account_id: &str,
    limit: i64,
    offset: i64,
) -> Result<Vec<FiledMail>> {
    let selection = Selection::In(&[MailState::Waiting]);
    let mail = stored::list(&app.db, account_id, selection, limit, offset).await?;
    proposal::describe(&app.db, account_id, mail).await
}

/// All else, the latest first.
pub async fn settled(
    app: &App,
    account_id: &str,
    limit: i64,
    offset: i64,
) -> Result<Vec<FiledMail>> {
    let selection = Selection::In(&[MailState::Accepted, MailState::Dismissed, MailState::Filed]);
    let mail = stored::list(&app.db, account_id, selection, limit, offset).await?;
    proposal::describe(&app.db, account_id, mail).await
}

/// The latest first.
pub async fn of_job(app: &App, account_id: &str, job_id: &str) -> Result<Vec<FiledMail>> {
    let mail =
        stored::list(&app.db, account_id, Selection::OfJob(job_id), MOST_OF_A_JOB, 0).await?;
    proposal::describe(&app.db, account_id, mail).await
}

/// The latest applications that have not ended, by employer.
pub async fn open_applications(app: &App, account_id: &str) -> Result<Vec<NamedJob>> {
    let condition =
        "entry.account_id = $1 AND stage IN ('applied', 'screening', 'interview', 'offer')
        ORDER BY moved_at DESC LIMIT $2";
    let mut open =
        entries::named(&app.db, sql!(condition, account_id, MOST_TO_CHOOSE_FROM)).await?;
    open.sort_by_cached_key(|it| jobwire_text::fold(&it.company_name));
    Ok(open.iter().map(NamedEntry::name).collect())
}
