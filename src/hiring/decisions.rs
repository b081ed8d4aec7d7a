//! A person's decisions on candidates. Nothing else ever makes one, and none is overwritten.

use jobwire_protocol::{
    ActivityKind, Decision, DecisionRecord, HiringRecordDecisionInput, HiringRecordDecisionOutput,
    OrgRole, ReportLink,
};
use sqlx::types::Text;

use super::org_view::OrgView;
use super::reports;
use crate::activity::Change;
use crate::clock::{self, Millis};
use crate::context::Call;
use crate::crypto;
use crate::error::Result;
use crate::orgs::{self, members};
use crate::store::{Executor, sql};

pub async fn record(
    call: &Call,
    input: HiringRecordDecisionInput,
) -> Result<HiringRecordDecisionOutput> {
    let member = orgs::require(call, OrgRole::Member)?;
    let (org, now, decision) = (OrgView::of(call)?, call.app.now(), input.decision);
    let (job, report) = reports::locate(org, &input).await?;
    let note = input.note.map(|note| note.trim().to_owned()).filter(|note| !note.is_empty());
    let mut tx = call.begin().await?;
    let report_id = reports::open(&mut tx, org.org_id, &job.id, &report.candidate.id, now).await?;
    let latest = history(&mut tx, &report_id).await?.into_iter().next();
    let is_repeat =
        latest.as_ref().is_some_and(|last| last.decision == decision && last.note == note);
    if !is_repeat {
        let text = "INSERT INTO decision (id, report_id, decision, note, decided_by, decided_at)
            VALUES ($1, $2, $3, $4, $5, $6)";
        let insert =
            sql!(text, crypto::new_id(), &report_id, decision, note, &member.account_id, now);
        insert.execute(&mut tx).await?;
        let text = "UPDATE report SET decision = $2 WHERE id = $1";
        sql!(text, &report_id, standing(decision)).execute(&mut tx).await?;
        let change = Change::new(ActivityKind::Hiring, format!("Recorded the decision {decision}"));
        call.commit(tx, change.on(&report_id)).await?;
    }
    Ok(HiringRecordDecisionOutput {
        report: ReportLink {
            base: report.link(org, &job),
            report_id,
            job: job.link(org),
            score: report.fit.map(|fit| fit.0.score),
        },
        decision,
        previous: latest.and_then(|last| standing(last.decision)),
    })
}

/// Newest first.
pub async fn history<'a>(
    on: impl Into<Executor<'a>>,
    report_id: &str,
) -> Result<Vec<DecisionRecord>> {
    #[derive(sqlx::FromRow)]
    struct Row {
        decision: Text<Decision>,
        note: Option<String>,
        decided_by: Option<String>,
        email: Option<String>,
        decided_at: Millis,
    }
    let text = "SELECT d.*, email FROM decision d LEFT JOIN account ON account.id = decided_by
        WHERE report_id = $1 ORDER BY decided_at DESC, d.id DESC";
    let record = |row: Row| DecisionRecord {
        decision: row.decision.0,
        note: row.note,
        // Without its domain, since no reply holds an address.
        decided_by: (row.decided_by)
            .and_then(|_| members::label(row.email).split('@').next().map(str::to_owned)),
        decided_at: clock::iso(row.decided_at),
    };
    Ok(sql!(text, report_id).all(on).await?.into_iter().map(record).collect())
}

/// The decision that stands after this one.
pub fn standing(decision: Decision) -> Option<Decision> {
    (decision != Decision::Clear).then_some(decision)
}
