//! What one connection may spend. Budgets bind agents; the person who sets them has none.

use jobwire_protocol::{ActivityKind, CreditBudget, ErrorCode, Scope};
use jobwire_text::counted;

use crate::activity::Change;
use crate::auth::keys::{self, Status};
use crate::auth::oauth::grants;
use crate::clock::DAY;
use crate::context::{App, Call, Caller, LOCAL_ACCOUNT};
use crate::error::{Error, Result};
use crate::store::{Executor, sql};

/// Stands for the local user's agent on standard input and output, which has no key.
const STDIO: &str = "stdio";

/// A connection that can spend.
pub struct Spender {
    pub id: String,
    pub name: String,
    pub budget: CreditBudget,
}

pub(super) fn connection_of(caller: &Caller) -> Option<&str> {
    caller.is_agent().then(|| caller.connection_id.as_deref().unwrap_or(STDIO))
}

pub async fn of_caller<'a>(
    app: &App,
    on: impl Into<Executor<'a>>,
    caller: &Caller,
) -> Result<Option<CreditBudget>> {
    match connection_of(caller) {
        Some(connection_id) => of(app, on, connection_id).await.map(Some),
        None => Ok(None),
    }
}

/// A person's live connections that can spend, whether their own credits or an organisation's.
pub async fn spenders(app: &App, account_id: &str) -> Result<Vec<Spender>> {
    let spends =
        |scopes: &[Scope]| scopes.contains(&Scope::Write) || scopes.contains(&Scope::HiringSpend);
    let mut keys = keys::list(&app.db, account_id).await?;
    keys.retain(|key| key.status(app.now()) == Status::Active && spends(&key.scopes.0));
    let keys = keys.into_iter().map(|key| (key.id, format!("{} ({}…)", key.name, key.prefix)));
    let mut grants = grants::list(app, account_id).await?;
    grants.retain(|grant| spends(&grant.scopes.0.tools()));
    let grants = grants.into_iter().map(|grant| (grant.id, grant.name));
    let stdio =
        (account_id == LOCAL_ACCOUNT).then(|| (STDIO.to_owned(), "jobwire stdio".to_owned()));
    let mut spenders = Vec::new();
    for (id, name) in keys.chain(grants).chain(stdio) {
        spenders.push(Spender { budget: of(app, &app.db, &id).await?, id, name });
    }
    Ok(spenders)
}

async fn of<'a>(
    app: &App,
    on: impl Into<Executor<'a>>,
    connection_id: &str,
) -> Result<CreditBudget> {
    let query = sql!(
        "SELECT (SELECT per_task FROM credit_budget WHERE connection_id = $1),
             (SELECT daily FROM credit_budget WHERE connection_id = $1),
             CAST(coalesce(-sum(available), 0) AS BIGINT)
         FROM credit_entry WHERE connection_id = $1 AND budget_day = $2",
        connection_id,
        app.now() / DAY,
    );
    let (per_task, daily, used_today): (Option<i64>, Option<i64>, i64) = query.one(on).await?;
    Ok(CreditBudget {
        per_task: per_task.unwrap_or(app.settings.task_budget.into()),
        daily: daily.unwrap_or(app.settings.daily_budget.into()),
        used_today,
    })
}

pub(super) fn check(app: &App, budget: &CreditBudget, credits: i64) -> Result<()> {
    let CreditBudget { per_task, daily, used_today } = *budget;
    let refuse = |code, limit: String| {
        let (needed, page) = (counted(credits, "credit"), app.url("/tasks"));
        let message = format!(
            "This needs {needed}, and this connection {limit}. Nothing was charged. Ask for less, \
             or tell the user, who alone can raise the budget, at {page}."
        );
        Error::new(code, message)
    };
    if credits > per_task {
        return Err(refuse(ErrorCode::TaskBudgetExceeded, format!("may spend {per_task} at once")));
    }
    if used_today + credits > daily {
        let limit = format!("has {} of today's {daily} left", (daily - used_today).max(0));
        return Err(
            refuse(ErrorCode::DailyBudgetExceeded, limit).retry_after(DAY - app.now() % DAY)
        );
    }
    Ok(())
}

pub async fn set(call: &Call, connection_id: &str, per_task: i64, daily: i64) -> Result<()> {
    if call.caller.is_agent() {
        return Err(Error::forbidden("Only the user can change a budget."));
    }
    if spenders(&call.app, call.account_id()).await?.iter().all(|own| own.id != connection_id) {
        return Err(Error::not_found("No connection of yours that can spend has that id."));
    }
    let mut tx = call.begin().await?;
    sql!(
        "INSERT INTO credit_budget (connection_id, account_id, per_task, daily)
         VALUES ($1, $2, $3, $4) ON CONFLICT (connection_id) DO UPDATE SET per_task = $3, daily = $4",
        connection_id,
        call.account_id(),
        per_task,
        daily,
    )
    .execute(&mut tx)
    .await?;
    let summary = format!("Set a connection's budgets to {per_task} a task and {daily} a day");
    call.commit(tx, Change::new(ActivityKind::Credits, summary).on(connection_id)).await
}
