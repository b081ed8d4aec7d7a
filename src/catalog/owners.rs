//! All of an account's private jobs at once, within a transaction on that account. Each function
//! hands the transaction back with the search index in step.

use super::revision::Revision;
use crate::clock::Millis;
use crate::error::Result;
use crate::store::{Tx, sql};

/// The jobs keep their ids, which an agent may be holding.
pub async fn transfer(tx: Tx, from: &str, to: &str, now: Millis) -> Result<Tx> {
    let mut revision = Revision::within(tx, now).await?;
    let ids = withdraw_all(&mut revision, from).await?;
    let text = "UPDATE job SET account_id = $2 WHERE account_id = $1";
    sql!(text, from, to).execute(&mut revision.tx).await?;
    revision.load_documents(&ids).await?;
    revision.finish().await
}

pub async fn erase(tx: Tx, owner: &str, now: Millis) -> Result<Tx> {
    let mut revision = Revision::within(tx, now).await?;
    withdraw_all(&mut revision, owner).await?;
    sql!("DELETE FROM job WHERE account_id = $1", owner).execute(&mut revision.tx).await?;
    revision.finish().await
}

async fn withdraw_all(revision: &mut Revision, owner: &str) -> Result<Vec<String>> {
    let owned = sql!("SELECT id FROM job WHERE account_id = $1", owner);
    let ids = owned.column(&mut revision.tx).await?;
    revision.withdraw(&ids).await?;
    Ok(ids)
}
