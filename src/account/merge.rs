//! Signing in, which moves all that an anonymous visitor has into the account, or none of it.

use jobwire_protocol::ActivityKind;

use super::tables::{Merge, OWNED};
use crate::activity::Change;
use crate::auth::{keys, sessions};
use crate::catalog::owners;
use crate::clock::Millis;
use crate::context::{App, Call, Caller};
use crate::error::Result;
use crate::profile;
use crate::store::{Tx, sql};
use crate::tracker::joining;

/// Starts a session for someone who has proved, by `means`, that the account is theirs. `previous`
/// is the secret in their browser's cookie. Gives the secret that replaces it.
pub async fn sign_in(
    app: &App,
    account_id: &str,
    means: &str,
    previous: Option<&str>,
) -> Result<String> {
    let ended = match previous {
        Some(secret) => sessions::find(app, secret).await?,
        None => None,
    };
    let signing_in = |call: Call| async move {
        let mut tx = call.begin().await?;
        let mut summary = format!("Signed in with {means}");
        if let Some(visitor) = ended.map(|session| session.account_id)
            && lock_if_anonymous(&mut tx, &visitor).await?
        {
            tx = merge(tx, &visitor, account_id, app.now()).await?;
            summary.push_str(", and brought in what this browser had saved");
        }
        if let Some(secret) = previous {
            sessions::end(&mut tx, secret).await?;
        }
        let secret = sessions::start(&mut tx, account_id, app.now()).await?;
        call.commit(tx, Change::new(ActivityKind::Account, summary)).await?;
        Ok(secret)
    };
    Call::record(app, &Caller::person(account_id), "sign_in", None, signing_in).await
}

/// False too if a sign-in in another tab has just moved it.
async fn lock_if_anonymous(tx: &mut Tx, account_id: &str) -> Result<bool> {
    let text = "UPDATE account SET revision = revision + 1 WHERE id = $1 AND is_anonymous";
    Ok(sql!(text, account_id).execute(tx).await? == 1)
}

async fn merge(mut tx: Tx, from: &str, to: &str, now: Millis) -> Result<Tx> {
    keys::revoke_idle(&mut tx, from, now).await?;
    profile::join(&mut tx, from, to).await?;
    joining::join(&mut tx, from, to, now).await?;
    let mut tx = owners::transfer(tx, from, to, now).await?;
    for table in OWNED {
        let name = table.name;
        for settle in table.before_merge {
            sql!(*settle, from, to).execute(&mut tx).await?;
        }
        let only = match table.merge {
            Merge::Drop => continue,
            Merge::Move => String::new(),
            Merge::MoveUnlessHeld(key) => {
                let same = key.iter().map(|column| format!(" AND held.{column} = {name}.{column}"));
                let same: String = same.collect();
                format!("AND NOT EXISTS (SELECT 1 FROM {name} held WHERE account_id = $2{same})")
            }
        };
        let text = format!("UPDATE {name} SET account_id = $2 WHERE account_id = $1 {only}");
        sql!(text, from, to).execute(&mut tx).await?;
    }
    sql!("DELETE FROM account WHERE id = $1", from).execute(&mut tx).await?;
    Ok(tx)
}
