//! Deletes an account and all that it owns, in one step.

use jobwire_protocol::OrgRole;

use super::tables::OWNED;
use super::traces::Traces;
use crate::catalog::owners;
use crate::clock::Millis;
use crate::context::{App, LOCAL_ACCOUNT};
use crate::error::{Error, Result};
use crate::orgs;
use crate::store::{Tx, sql};

/// The activity record goes too, so this is the one change that leaves no entry. An organisation
/// goes with its last member.
pub async fn erase(app: &App, account_id: &str) -> Result<()> {
    app.recorder.flush().await?;
    let mut tx = app.db.begin_for(account_id).await?;
    let deserted = leave_organisations(&mut tx, account_id).await?;
    let traces =
        Traces::note(app, &mut tx, &[&deserted[..], &[account_id.to_owned()]].concat()).await?;
    for org_id in deserted {
        tx = delete(tx, &org_id, app.now()).await?;
        orgs::relist(&mut tx, &org_id, app.now()).await?;
    }
    delete(tx, account_id, app.now()).await?.commit().await?;
    traces.wipe(app).await;
    Ok(())
}

/// Takes the person's address out of their organisations' logs. Gives those that have nobody else.
async fn leave_organisations(tx: &mut Tx, account_id: &str) -> Result<Vec<String>> {
    const THEIRS: &str =
        "SELECT org_id FROM membership WHERE account_id = $1 AND invited_until IS NULL";
    let lock =
        format!("UPDATE account SET revision = revision + 1 WHERE id IN ({THEIRS}) RETURNING id");
    let mut deserted = Vec::new();
    for org_id in sql!(lock, account_id).column::<String>(&mut *tx).await? {
        let text = "SELECT role FROM membership
            WHERE org_id = $1 AND account_id <> $2 AND invited_until IS NULL";
        let others: Vec<String> = sql!(text, &org_id, account_id).column(&mut *tx).await?;
        if others.is_empty() {
            deserted.push(org_id);
        } else if !others.iter().any(|role| role == OrgRole::Admin.as_str()) {
            return Err(Error::forbidden(
                "You are the only admin of an organisation that has other members. Make one of \
                 them an admin first.",
            ));
        }
    }
    let unname = "UPDATE activity SET actor_name = 'a former member' || substr(actor_name, length(email) + 1)
        FROM account WHERE account.id = $1 AND activity.account_id IN (SELECT id FROM organisation)
            AND substr(actor_name || ' ', 1, length(email) + 1) = email || ' '";
    sql!(unname, account_id).execute(tx).await?;
    Ok(deserted)
}

async fn delete(tx: Tx, account_id: &str, now: Millis) -> Result<Tx> {
    let mut tx = owners::erase(tx, account_id, now).await?;
    let unnamed = "DELETE FROM company
        WHERE NOT EXISTS (SELECT 1 FROM job WHERE company_slug = company.slug)";
    sql!(unnamed).execute(&mut tx).await?;
    for table in OWNED {
        let text = format!("DELETE FROM {} WHERE account_id = $1", table.name);
        sql!(text, account_id).execute(&mut tx).await?;
    }
    for (table, column) in [("outbox", "recipient"), ("sign_in_code", "email")] {
        let text = format!(
            "DELETE FROM {table} WHERE {column} = (SELECT email FROM account WHERE id = $1)"
        );
        sql!(text, account_id).execute(&mut tx).await?;
    }
    // The local user stays, with nothing: commands act as them.
    if account_id != LOCAL_ACCOUNT {
        sql!("DELETE FROM account WHERE id = $1", account_id).execute(&mut tx).await?;
    }
    Ok(tx)
}
