//! Refuses a form that was sent twice, or from a page that a later change has made stale.
//!
//! A page names the revision of the account that it shows, and each change records the revision
//! that it made. So the record itself says what the page could not have known.

use jobwire_protocol::{ActivityKind, ErrorCode};
use serde::Deserialize;
use sqlx::types::Text;

use super::{Change, RecordId};
use crate::error::{Error, Result};
use crate::store::{Db, Tx, sql};

#[derive(Debug, Clone, Deserialize)]
pub struct SentForm {
    /// The person for whom the page was drawn. Empty if they owned nothing yet.
    pub viewer: String,
    /// What the page shows: the viewer's account or an organisation's, at this revision.
    account: String,
    revision: i64,
    /// Random numbers that the browser gave to the document and to the form.
    pub(super) tab: i64,
    pub(super) id: i64,
}

#[derive(sqlx::FromRow)]
struct Later {
    kind: Text<ActivityKind>,
    target: Option<String>,
    tab: Option<i64>,
    form: Option<i64>,
}

impl SentForm {
    /// `tx` holds the account's lock.
    pub(super) async fn check(
        &self,
        tx: &mut Tx,
        record: &RecordId,
        change: &Change,
    ) -> Result<()> {
        if self.account != record.account_id {
            return Ok(());
        }
        let text = "SELECT DISTINCT kind, target, tab, form FROM activity
            WHERE account_id = $1 AND revision > $2 AND id <> $3";
        let later: Vec<Later> =
            sql!(text, &record.account_id, self.revision, &record.id).all(tx).await?;
        let (own, unseen): (Vec<_>, Vec<_>) = later.iter().partition(|it| it.tab == Some(self.tab));
        if own.iter().any(|it| it.form == Some(self.id)) {
            return Err(Error::new(ErrorCode::Repeated, "That was already done."));
        }
        if unseen.iter().any(|it| it.clashes_with(change)) {
            return Err(stale());
        }
        Ok(())
    }
}

impl Later {
    /// A change that names no target may have touched anything of its subject.
    fn clashes_with(&self, change: &Change) -> bool {
        subject(change.kind).is_some_and(|it| Some(it) == subject(self.kind.0))
            && (self.target.is_none() || change.target.is_none() || self.target == change.target)
    }
}

/// What a kind of change is about. None for those that only add to the record.
fn subject(kind: ActivityKind) -> Option<ActivityKind> {
    use ActivityKind::*;
    match kind {
        Request | Disclosure | Note | Account => None,
        Queue | Applied | Skipped | Failed => Some(Board),
        other => Some(other),
    }
}

/// For a page that shows an account other than its viewer's. Read it before what the page shows.
pub async fn revision(db: &Db, account_id: &str) -> Result<i64> {
    let (revision,) =
        sql!("SELECT revision FROM account WHERE id = $1", account_id).one(db).await?;
    Ok(revision)
}

pub fn stale() -> Error {
    let message = "This page was out of date, so nothing was changed. It now shows how things \
        stand: check it, then try again.";
    Error::new(ErrorCode::Stale, message)
}
