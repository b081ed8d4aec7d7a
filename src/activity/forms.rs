//! Refuses a form that was sent twice, or from a page that a later change has made stale.
//!
//! A page names the revision of the account that it shows, and each change records the revision
//! that it made. So the record itself says what the page could not have known.

use serde::Deserialize;
use sqlx::types::Text;

use super::{Change, RecordId};
use crate::error::{Error, Result};
use crate::protocol::{ActivityKind, ErrorCode};
use crate::store::{Tx, sql};

/// What a page was drawn from.
#[derive(Debug, Clone, Default, serde::Serialize, Deserialize)]
pub struct Basis {
    /// The person's own, or an organisation's.
    pub account: String,
    pub revision: i64,
}

#[derive(Debug, Clone, Deserialize)]
pub struct SentForm {
    /// The person for whom the page was drawn. Empty if they owned nothing yet.
    pub viewer: String,
    pub basis: Basis,
    /// Random names that the browser gave to the document and to the form.
    pub tab: String,
    pub id: String,
}

#[derive(sqlx::FromRow)]
struct Later {
    kind: Text<ActivityKind>,
    target: Option<String>,
    tab: Option<String>,
    form: Option<String>,
}

impl SentForm {
    /// `tx` holds the account's lock.
    pub(super) async fn check(
        &self,
        tx: &mut Tx,
        record: &RecordId,
        change: &Change,
    ) -> Result<()> {
        if self.basis.account != record.account_id {
            return Ok(());
        }
        let text = "SELECT DISTINCT kind, target, tab, form FROM activity
            WHERE account_id = $1 AND revision > $2 AND id <> $3";
        let later: Vec<Later> =
            sql!(text, &record.account_id, self.basis.revision, &record.id).all(tx).await?;
        let (own, unseen): (Vec<_>, Vec<_>) =
            later.iter().partition(|it| it.tab.as_ref() == Some(&self.tab));
        if own.iter().any(|it| it.form.as_ref() == Some(&self.id)) {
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

pub fn stale() -> Error {
    let message = "This page was out of date, so nothing was changed. It now shows how things \
        stand: check it, then try again.";
    Error::new(ErrorCode::Stale, message)
}
