//! An interview's credits. They are held while it has a link that works, and charged only with the
//! candidate's first answer: an invitation that fails or goes unused costs nothing.

use jobwire_protocol::{CreditPurpose, ErrorCode};

use crate::clock::{MINUTE, Millis};
use crate::context::{App, Call};
use crate::credits::{self, Cost};
use crate::error::Result;
use crate::store::{Json, Tx, sql};
use crate::worker::{self, Handler, Next};

/// Work that frees the credits of an invitation that never went out, or was never used.
const RELEASE: &str = "release_invitation";
const LONGEST_SENDING: Millis = MINUTE;

pub async fn reserve(call: &Call, tx: &mut Tx, interview_id: &str, credits: i64) -> Result<()> {
    let (app, org_id, purpose) = (&call.app, call.account_id(), CreditPurpose::Interview);
    let cost = Cost { account_id: org_id, purpose, reference: interview_id, credits };
    credits::reserve(app, tx, &call.caller, cost).await?;
    let subject = format!("{org_id} {interview_id}");
    worker::schedule(tx, RELEASE, &subject, app.now() + LONGEST_SENDING).await
}

/// Charges all that is held, which is nothing the second time.
pub async fn charge(app: &App, tx: &mut Tx, org_id: &str, interview_id: &str) -> Result<()> {
    credits::settle(app, tx, org_id, interview_id, i64::MAX).await.map(drop)
}

/// Frees what is held for candidates who are about to be erased.
pub async fn release_for(call: &Call, tx: &mut Tx, candidate_ids: &[String]) -> Result<()> {
    let text = "SELECT i.id FROM interview i JOIN report r ON r.id = report_id
        WHERE candidate_id IN (SELECT value FROM json_each($1))
        UNION SELECT interview_id FROM pending_invitation
        WHERE candidate_id IN (SELECT value FROM json_each($1))";
    for id in sql!(text, Json(candidate_ids)).column::<String>(&mut *tx).await? {
        credits::settle(&call.app, tx, call.account_id(), &id, 0).await?;
    }
    Ok(())
}

/// Frees what is held, unless a link works or one is on its way. Gives until when that is so.
pub async fn release_unless_needed(
    app: &App,
    tx: &mut Tx,
    org_id: &str,
    interview_id: &str,
) -> Result<Option<Millis>> {
    let now = app.now();
    // Its sender has died.
    let text = "DELETE FROM pending_invitation WHERE interview_id = $1 AND began_at <= $2";
    sql!(text, interview_id, now - LONGEST_SENDING).execute(&mut *tx).await?;
    let text = "SELECT expires_at FROM interview WHERE id = $1 AND expires_at > $2
        UNION ALL SELECT began_at + $3 FROM pending_invitation WHERE interview_id = $1";
    let ends = sql!(text, interview_id, now, LONGEST_SENDING).column::<Millis>(&mut *tx).await?;
    if ends.is_empty() {
        credits::settle(app, tx, org_id, interview_id, 0).await?;
    }
    Ok(ends.into_iter().min())
}

pub fn handler(app: &App) -> Handler {
    let app = app.clone();
    Handler::new(RELEASE, move |subject| review(app.clone(), subject))
}

async fn review(app: App, subject: String) -> Result<Next> {
    let (org_id, interview_id) = subject.split_once(' ').unwrap_or_default();
    let mut tx = match app.db.begin_for(org_id).await {
        Err(gone) if gone.code() == ErrorCode::NotFound => return Ok(Next::Done),
        tx => tx?,
    };
    let needed_until = release_unless_needed(&app, &mut tx, org_id, interview_id).await?;
    tx.commit().await?;
    Ok(needed_until.map_or(Next::Done, Next::AgainAt))
}
