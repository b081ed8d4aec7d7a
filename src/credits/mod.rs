//! Credits: one append-only ledger for people and organisations.
//!
//! Work [`reserve`]s its greatest cost before it starts, and ends with [`settle`]. Both take a
//! transaction that holds the paying account's lock, so a balance is never negative. Both can be
//! repeated: one reference is charged once at most.

mod allowance;
pub mod budget;
mod ledger;
mod prices;

use jobwire_protocol::{
    ActivityKind, CreditBalance, CreditBudget, CreditKind, CreditPurpose, ErrorCode,
};
use jobwire_text::counted;
use sqlx::types::Text;

use self::ledger::Entry;
pub use self::ledger::{charged_this_month, entries};
pub use self::prices::{price, pricing_version};
use crate::activity::Change;
use crate::context::{App, Call, Caller};
use crate::crypto;
use crate::error::{Error, Result};
use crate::store::{Executor, Tx, sql};

const LARGEST_GRANT: i64 = 1_000_000_000;

/// The most that one piece of work can cost.
pub struct Cost<'a> {
    /// Who pays: a person, or an organisation's own account.
    pub account_id: &'a str,
    pub purpose: CreditPurpose,
    /// Names the work, uniquely within the account. An id, never text of the user's.
    pub reference: &'a str,
    pub credits: i64,
}

/// The balance, with this month's allowance in it. Not for use while holding a transaction.
pub async fn balance(app: &App, account_id: &str) -> Result<CreditBalance> {
    let allowance = allowance::of(app, &app.db, account_id).await?;
    if allowance.is_due {
        let mut tx = app.db.begin_for(account_id).await?;
        allowance::renew(app, &mut tx, account_id).await?;
        tx.commit().await?;
    }
    let totals = ledger::totals(&app.db, account_id).await?;
    Ok(CreditBalance {
        available: totals.available,
        reserved: totals.reserved,
        monthly_allowance: allowance.monthly,
        renews_on: allowance::renews_on(app).to_string(),
    })
}

/// Holds `cost`, within the balance and `caller`'s budgets. Does nothing if its reference is held
/// or was charged; one that ended without a charge is held anew.
pub async fn reserve(app: &App, tx: &mut Tx, caller: &Caller, cost: Cost<'_>) -> Result<()> {
    if cost.credits <= 0 || is_taken(&mut *tx, cost.account_id, cost.reference).await? {
        return Ok(());
    }
    allowance::renew(app, tx, cost.account_id).await?;
    let available = ledger::totals(&mut *tx, cost.account_id).await?.available;
    let budget = budget::of_caller(app, &mut *tx, caller).await?;
    check(app, cost.credits, available, budget.as_ref())?;
    let entry = Entry {
        purpose: Some(cost.purpose),
        available: -cost.credits,
        reserved: cost.credits,
        connection_id: budget::connection_of(caller),
        ..Entry::new(app, cost.account_id, CreditKind::Reserve, cost.reference)
    };
    entry.append(tx).await
}

/// Whether `reference` is held or was charged.
pub async fn is_taken<'a>(
    on: impl Into<Executor<'a>>,
    account_id: &str,
    reference: &str,
) -> Result<bool> {
    let text = "SELECT count(*) FROM credit_entry WHERE account_id = $1 AND reference = $2
        HAVING sum(available) < 0";
    Ok(!sql!(text, account_id, reference).column::<i64>(on).await?.is_empty())
}

/// Why [`reserve`] would refuse `credits`, for an estimate.
pub fn check(app: &App, credits: i64, available: i64, budget: Option<&CreditBudget>) -> Result<()> {
    if credits > available {
        let message = format!(
            "This needs {} and the balance is {available}. Nothing was charged. The operator \
             can grant credits, and signed-in accounts get more on {}.",
            counted(credits, "credit"),
            allowance::renews_on(app),
        );
        let error = Error::new(ErrorCode::InsufficientCredits, message);
        return Err(error.advising_agents("Ask for less, or tell the user."));
    }
    budget.map_or(Ok(()), |budget| budget::check(app, budget, credits))
}

/// Ends a reservation: charges `credits` of it at most, and releases the rest. Work that failed
/// settles for 0. Gives what this call charged, which is 0 if nothing was held.
pub async fn settle(
    app: &App,
    tx: &mut Tx,
    account_id: &str,
    reference: &str,
    credits: i64,
) -> Result<i64> {
    let Some(held) = held(tx, account_id, reference).await? else { return Ok(0) };
    let charge = credits.clamp(0, held.reserved);
    let rest = held.reserved - charge;
    let entry = |kind| Entry {
        purpose: Some(held.purpose.0),
        connection_id: held.connection_id.as_deref(),
        budget_day: held.budget_day,
        ..Entry::new(app, account_id, kind, reference)
    };
    if charge > 0 {
        // The allowance goes first, as grants do not lapse.
        let allowance = -charge.min(ledger::totals(&mut *tx, account_id).await?.allowance);
        Entry { reserved: -charge, allowance, ..entry(CreditKind::Charge) }.append(tx).await?;
    }
    if rest > 0 {
        Entry { available: rest, reserved: -rest, ..entry(CreditKind::Release) }.append(tx).await?;
    }
    Ok(charge)
}

#[derive(sqlx::FromRow)]
struct Held {
    reserved: i64,
    purpose: Text<CreditPurpose>,
    connection_id: Option<String>,
    budget_day: i64,
}

/// The latest reservation of `reference`, unless it has ended.
async fn held(tx: &mut Tx, account_id: &str, reference: &str) -> Result<Option<Held>> {
    let query = sql!(
        "SELECT reserved, purpose, connection_id, budget_day FROM credit_entry
         WHERE account_id = $1 AND reference = $2 AND kind = $3 AND reserved =
             (SELECT sum(reserved) FROM credit_entry WHERE account_id = $1 AND reference = $2)
         ORDER BY id DESC LIMIT 1",
        account_id,
        reference,
        CreditKind::Reserve,
    );
    query.optional(tx).await
}

/// The operator's gift to the caller's account. It does not lapse.
pub async fn grant(call: &Call, credits: i64) -> Result<()> {
    if !(1..=LARGEST_GRANT).contains(&credits) {
        return Err(Error::invalid(format!("Grant 1 to {LARGEST_GRANT} credits.")));
    }
    let mut tx = call.begin().await?;
    let reference = crypto::new_id();
    let entry = Entry::new(&call.app, call.account_id(), CreditKind::Grant, &reference);
    Entry { available: credits, ..entry }.append(&mut tx).await?;
    let summary = format!("Was granted {}", counted(credits, "credit"));
    call.commit(tx, Change::new(ActivityKind::Credits, summary)).await
}
