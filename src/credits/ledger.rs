//! The ledger's rows, and their sums.

use std::collections::BTreeMap;

use jobwire_protocol::{CreditEntry, CreditKind, CreditPurpose};
use sqlx::types::Text;

use crate::clock::{self, DAY, Millis};
use crate::context::App;
use crate::crypto;
use crate::error::Result;
use crate::store::{Db, Executor, Tx, sql};

/// A row to add. The table says what its three amounts mean.
pub struct Entry<'a> {
    pub account_id: &'a str,
    pub at: Millis,
    pub kind: CreditKind,
    pub purpose: Option<CreditPurpose>,
    pub reference: &'a str,
    pub available: i64,
    pub reserved: i64,
    pub allowance: i64,
    pub connection_id: Option<&'a str>,
    pub budget_day: i64,
}

impl<'a> Entry<'a> {
    pub fn new(app: &App, account_id: &'a str, kind: CreditKind, reference: &'a str) -> Self {
        let at = app.now();
        Self {
            account_id,
            at,
            kind,
            purpose: None,
            reference,
            available: 0,
            reserved: 0,
            allowance: 0,
            connection_id: None,
            budget_day: at / DAY,
        }
    }

    pub async fn append(self, tx: &mut Tx) -> Result<()> {
        let insert = sql!(
            "INSERT INTO credit_entry (id, account_id, at, kind, purpose, reference, available,
                 reserved, allowance, connection_id, budget_day)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
            crypto::new_id(),
            self.account_id,
            self.at,
            self.kind,
            self.purpose,
            self.reference,
            self.available,
            self.reserved,
            self.allowance,
            self.connection_id,
            self.budget_day,
        );
        insert.execute(tx).await.map(drop)
    }
}

#[derive(sqlx::FromRow)]
pub struct Totals {
    pub available: i64,
    pub reserved: i64,
    pub allowance: i64,
}

pub async fn totals<'a>(on: impl Into<Executor<'a>>, account_id: &str) -> Result<Totals> {
    let text = "SELECT CAST(coalesce(sum(available), 0) AS BIGINT) AS available,
            CAST(coalesce(sum(reserved), 0) AS BIGINT) AS reserved,
            CAST(coalesce(sum(allowance), 0) AS BIGINT) AS allowance
        FROM credit_entry WHERE account_id = $1";
    sql!(text, account_id).one(on).await
}

#[derive(sqlx::FromRow)]
struct Row {
    id: String,
    at: Millis,
    kind: Text<CreditKind>,
    purpose: Option<Text<CreditPurpose>>,
    reference: String,
    available: i64,
    reserved: i64,
}

/// Newest first. `before` is the id of the last entry of the page before.
pub async fn entries(
    db: &Db,
    account_id: &str,
    before: Option<&str>,
    limit: i64,
) -> Result<Vec<CreditEntry>> {
    let text = "SELECT * FROM credit_entry WHERE account_id = $1 AND id < coalesce($2, 'g')
        ORDER BY id DESC LIMIT $3";
    let rows: Vec<Row> = sql!(text, account_id, before, limit).all(db).await?;
    let entry = |row: Row| CreditEntry {
        id: row.id,
        at: clock::iso(row.at),
        kind: row.kind.0,
        credits: row.available.abs().max(row.reserved.abs()),
        purpose: row.purpose.map(|purpose| purpose.0),
        reference: row.reference,
    };
    Ok(rows.into_iter().map(entry).collect())
}

/// By the name of their purpose.
pub async fn charged_this_month(app: &App, account_id: &str) -> Result<BTreeMap<String, i64>> {
    let now = app.now();
    let since = (now / DAY - i64::from(clock::date(now).day() - 1)) * DAY;
    let text = "SELECT purpose, CAST(-sum(reserved) AS BIGINT) FROM credit_entry
        WHERE account_id = $1 AND kind = $2 AND at >= $3 GROUP BY purpose";
    let rows: Vec<(String, i64)> =
        sql!(text, account_id, CreditKind::Charge, since).all(&app.db).await?;
    Ok(rows.into_iter().collect())
}
