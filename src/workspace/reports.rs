//! Saved reports, which keep a period's insights as they were, and usage.

use const_format::formatcp;
use jobwire_protocol::tool::GET_INSIGHTS;
use jobwire_protocol::{
    ActivityKind, Actor, GetInsightsInput, GetInsightsOutput, Insights, ReportInfo,
    SaveReportInput, SaveReportOutput, Usage,
};
use jobwire_text::{is_same_name, squeeze};

use super::insights::{self, Period};
use crate::activity::Change;
use crate::clock::{self, DAY, Millis};
use crate::context::{App, Call, confirm};
use crate::error::{Error, Result};
use crate::profile::preferences;
use crate::store::{Executor, Json, sql};
use crate::tracker::{allowance, name_in_use};
use crate::{credits, crypto};

const MOST_REPORTS: usize = 200;
const USAGE_PERIOD: Millis = 30 * DAY;

pub async fn read(
    app: &App,
    account_id: &str,
    input: &GetInsightsInput,
) -> Result<GetInsightsOutput> {
    let insights = match &input.report_id {
        None => {
            insights::of(
                app,
                account_id,
                &Period::of(app, input.from.as_deref(), input.to.as_deref())?,
            )
            .await?
        }
        Some(id) => {
            let text = "SELECT insights FROM saved_report WHERE account_id = $1 AND id = $2";
            let saved = sql!(text, account_id, id).column::<Json<Insights>>(&app.db).await?;
            saved.into_iter().next().ok_or_else(no_such_report)?.0
        }
    };
    let reports = all((&app.db).into(), account_id).await?;
    Ok(GetInsightsOutput { insights, usage: usage(app, account_id).await?, reports })
}

pub async fn save(call: &Call, input: SaveReportInput) -> Result<SaveReportOutput> {
    let (app, account_id, name) = (&call.app, call.account_id(), squeeze(&input.name));
    let period = Period::of(app, input.from.as_deref(), input.to.as_deref())?;
    let insights =
        if input.remove { None } else { Some(insights::of(app, account_id, &period).await?) };
    let mut tx = call.begin().await?;
    let saved = all((&mut tx).into(), account_id).await?;
    let old = saved.iter().find(|report| is_same_name(&report.name, &name));
    let (verb, summary) = match (old, input.remove) {
        (None, true) => return Err(no_such_report()),
        (None, false) if saved.len() >= MOST_REPORTS => {
            return Err(Error::forbidden(format!(
                "There are {MOST_REPORTS} reports. Remove one first."
            )));
        }
        (None, false) => ("save", "Saved a report"),
        (Some(old), false) if !input.replace => {
            let text = "SELECT insights FROM saved_report WHERE id = $1";
            let (Json(kept),): (Json<Insights>,) = sql!(text, &old.id).one(&mut tx).await?;
            return match insights.as_ref() == Some(&kept) {
                true => Ok(SaveReportOutput { report: Some(old.clone()), insights }),
                false => Err(name_in_use("report", &old.name)),
            };
        }
        (Some(_), false) => ("replace", "Replaced a report"),
        (Some(_), true) => ("delete", "Deleted a report"),
    };
    confirm::require(input.confirm, &format!("{verb} the report \"{name}\""), 0)?;
    let (id, now) = (old.map_or_else(crypto::new_id, |old| old.id.clone()), app.now());
    sql!("DELETE FROM saved_report WHERE id = $1", &id).execute(&mut tx).await?;
    if let Some(insights) = &insights {
        let text = "INSERT INTO saved_report VALUES ($1, $2, $3, $4, $5)";
        sql!(text, &id, account_id, &name, now, Json(insights)).execute(&mut tx).await?;
    }
    call.commit(tx, Change::new(ActivityKind::Report, summary).on(&id)).await?;
    let report = insights.is_some().then(|| ReportInfo { id, name, saved_at: clock::iso(now) });
    Ok(SaveReportOutput { report, insights })
}

async fn all(on: Executor<'_>, account_id: &str) -> Result<Vec<ReportInfo>> {
    let text =
        "SELECT id, name, saved_at FROM saved_report WHERE account_id = $1 ORDER BY saved_at DESC";
    let rows: Vec<(String, String, Millis)> = sql!(text, account_id).all(on).await?;
    Ok(rows
        .into_iter()
        .map(|(id, name, at)| ReportInfo { id, name, saved_at: clock::iso(at) })
        .collect())
}

async fn usage(app: &App, account_id: &str) -> Result<Usage> {
    let limit = preferences::of(app, account_id).await?.daily_limit;
    let since = app.now() - USAGE_PERIOD;
    let text = "SELECT count(*) FROM activity WHERE account_id = $1 AND actor = $2 AND at >= $3";
    let (agent_requests,) = sql!(text, account_id, Actor::Agent, since).one(&app.db).await?;
    Ok(Usage {
        allowance: allowance::of(&app.db, account_id, limit, app.now()).await?,
        credits: credits::balance(app, account_id).await?,
        credits_spent: credits::charged_this_month(app, account_id).await?,
        agent_requests,
    })
}

fn no_such_report() -> Error {
    Error::not_found("There is no such report.")
        .advising_agents(formatcp!("{GET_INSIGHTS} lists them all."))
}
