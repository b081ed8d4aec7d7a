//! The monthly allowance. It is filled up when a month first needs it, and does not pile up.

use jiff::civil::Date;
use jobwire_protocol::CreditKind;

use super::ledger::{self, Entry};
use crate::context::{App, LOCAL_ACCOUNT};
use crate::error::Result;
use crate::store::{Executor, Tx, sql};

pub struct Allowance {
    pub monthly: i64,
    pub is_due: bool,
}

pub async fn of<'a>(app: &App, on: impl Into<Executor<'a>>, account_id: &str) -> Result<Allowance> {
    let query = sql!(
        "SELECT email IS NOT NULL OR id = $2, id IN (SELECT id FROM organisation),
             EXISTS (SELECT 1 FROM credit_entry WHERE account_id = $1 AND reference = $3)
         FROM account WHERE id = $1",
        account_id,
        LOCAL_ACCOUNT,
        month(app),
    );
    let (is_person, is_organisation, is_renewed): (bool, bool, bool) =
        query.optional(on).await?.unwrap_or_default();
    let monthly = match (is_person, is_organisation) {
        (true, _) => app.settings.monthly_credits.into(),
        (_, true) => app.settings.monthly_org_credits.into(),
        // Anyone can make any number of anonymous owners.
        _ => 0,
    };
    Ok(Allowance { monthly, is_due: monthly > 0 && !is_renewed })
}

pub async fn renew(app: &App, tx: &mut Tx, account_id: &str) -> Result<()> {
    let Allowance { monthly, is_due } = of(app, &mut *tx, account_id).await?;
    if !is_due {
        return Ok(());
    }
    let used = (monthly - ledger::totals(&mut *tx, account_id).await?.allowance).max(0);
    let month = month(app);
    let entry = Entry::new(app, account_id, CreditKind::Allowance, &month);
    Entry { available: used, allowance: used, ..entry }.append(tx).await
}

pub fn renews_on(app: &App) -> Date {
    app.clock.today().last_of_month().tomorrow().unwrap_or(Date::MAX)
}

fn month(app: &App) -> String {
    app.clock.today().strftime("%Y-%m").to_string()
}
