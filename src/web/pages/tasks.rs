//! `/tasks`: collection tasks, credits and budgets; and `/tasks/{id}`, one task's results.

use askama::Template;
use axum::extract::{Path, State};
use jobwire_protocol::{
    CollectListTasksInput, CreditBalance, CreditEntry, CreditKind, CreditPurpose, TaskReport,
    TaskStatus, route, tool,
};
use serde::Deserialize;

use crate::collect::{RETENTION, view};
use crate::context::App;
use crate::credits::budget::{self, Spender};
use crate::web::labels::{Label, labels};
use crate::web::page::{Frame, Page, Params, render};
use crate::{clock, credits};

const TASKS: i64 = 10;
const ENTRIES: usize = 20;
const RESULTS: i64 = 50;

labels!(TaskStatus {
    Queued => "Queued" info,
    Running => "Running" info,
    Succeeded => "Succeeded" good,
    Partial => "Partial" warn,
    Failed => "Failed" bad,
    Cancelled => "Cancelled" plain,
});

labels!(CreditKind {
    Allowance => "Monthly allowance" good,
    Grant => "Granted" good,
    Reserve => "Reserved" plain,
    Charge => "Charged" info,
    Release => "Released" plain,
});

labels!(CreditPurpose {
    Collection => "Collection" plain,
    Tailoring => "Tailored resume" plain,
    Prep => "Prep packet" plain,
    Analysis => "Analysis" plain,
    Interview => "Interview" plain,
});

#[derive(Deserialize)]
pub struct Cursors {
    cursor: Option<String>,
    ledger: Option<String>,
}

#[derive(Template)]
#[template(path = "tasks.html")]
struct Tasks {
    frame: Frame,
    balance: CreditBalance,
    charged: i64,
    price: i64,
    reports: Vec<TaskReport>,
    older_tasks: Option<String>,
    spenders: Vec<Spender>,
    entries: Vec<CreditEntry>,
    older_entries: Option<String>,
    /// The task of an older entry may be gone.
    kept_since: String,
}

#[derive(Template)]
#[template(path = "task.html")]
struct OneTask {
    frame: Frame,
    report: TaskReport,
}

pub async fn list(State(app): State<App>, frame: Frame, Params(from): Params<Cursors>) -> Page {
    let account_id = frame.account_id();
    let page = CollectListTasksInput { status: None, limit: TASKS, cursor: from.cursor };
    let listed = view::list(&app.db, account_id, page).await?;
    let mut reports = Vec::new();
    for task in listed.tasks {
        reports.push(view::report(&app, account_id, &task.task_id, None, Some(0)).await?);
    }
    // After the tasks, so that the last redraw of a live page shows what they cost.
    let balance = credits::balance(&app, account_id).await?;
    let before = from.ledger.as_deref();
    let mut entries = credits::entries(&app.db, account_id, before, ENTRIES as i64 + 1).await?;
    let older_entries = entries.get(ENTRIES).map(|_| entries[ENTRIES - 1].id.clone());
    entries.truncate(ENTRIES);
    render(Tasks {
        balance,
        charged: credits::charged_this_month(&app, account_id).await?.values().sum(),
        price: credits::price(&app, CreditPurpose::Collection),
        reports,
        older_tasks: listed.next_cursor,
        spenders: budget::spenders(&app, account_id).await?,
        entries,
        older_entries,
        kept_since: clock::iso(app.now() - RETENTION),
        frame,
    })
}

pub async fn show(
    State(app): State<App>,
    frame: Frame,
    Path(id): Path<String>,
    Params(from): Params<Cursors>,
) -> Page {
    let report =
        view::report(&app, frame.account_id(), &id, from.cursor.as_deref(), Some(RESULTS)).await?;
    render(OneTask { frame, report })
}
