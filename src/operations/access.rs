//! Keeps a restore from giving back access that was taken away since the backup.

use jobwire_text::counted;

use crate::clock::Millis;
use crate::context::LOCAL_ACCOUNT;
use crate::error::Result;
use crate::store::{Json, Tx, sql};

const ABSENT: &str = "NOT IN (SELECT value FROM json_each($1))";

/// A kind of row that may have been ended since the backup.
struct Kind {
    table: &'static str,
    key: &'static str,
    /// The condition under which a row lets someone in.
    is_good: &'static str,
    remedy: Remedy,
    /// The noun to count, and what to tell the operator of them.
    note: Option<(&'static str, &'static str)>,
}

enum Remedy {
    Revoke,
    Delete,
    /// The operator may be restoring to get these back.
    Report,
}

const KINDS: [Kind; 7] = [
    Kind {
        is_good: "revoked_at IS NULL",
        remedy: Remedy::Revoke,
        note: Some(("key", "revoked since the backup, and kept so")),
        ..deleted("credential", "hash")
    },
    Kind {
        note: Some(("agent", "disconnected since the backup, and kept so")),
        ..deleted("oauth_grant", "id")
    },
    Kind { is_good: "NOT is_spent", ..deleted("oauth_token", "hash") },
    deleted("session", "hash"),
    deleted("sign_in_link", "hash"),
    Kind {
        remedy: Remedy::Report,
        note: Some(("account", "deleted since the backup, and now back")),
        ..deleted("account", "id")
    },
    Kind {
        remedy: Remedy::Report,
        note: Some(("member", "removed from an organisation since the backup, and now back")),
        ..deleted("membership", "org_id || account_id")
    },
];

const fn deleted(table: &'static str, key: &'static str) -> Kind {
    Kind { table, key, is_good: "TRUE", remedy: Remedy::Delete, note: None }
}

/// Who may get in, before the installation is replaced.
pub struct Access {
    founded_at: Millis,
    /// The keys of the good rows, for each of [`KINDS`].
    good: Vec<Vec<String>>,
}

impl Access {
    pub async fn note(tx: &mut Tx) -> Result<Self> {
        let mut good = Vec::new();
        for Kind { table, key, is_good, .. } in KINDS {
            let text = format!("SELECT {key} FROM {table} WHERE {is_good}");
            good.push(sql!(text).column(&mut *tx).await?);
        }
        Ok(Self { founded_at: founded_at(tx).await?, good })
    }

    /// Ends in the restored rows what had ended here. Gives what the operator should know.
    pub async fn uphold(self, tx: &mut Tx, now: Millis) -> Result<Vec<String>> {
        if founded_at(tx).await? != self.founded_at {
            return on_another_installation(tx).await;
        }
        let mut notes = Vec::new();
        for (Kind { table, key, is_good, remedy, note }, good) in KINDS.into_iter().zip(self.good) {
            let (ended, good) = (format!("{is_good} AND {key} {ABSENT}"), Json(&good));
            let counting =
                sql!(format!("SELECT count(*) FROM {table} WHERE {ended}"), good.clone());
            let (count,): (i64,) = counting.one(&mut *tx).await?;
            if let Some((noun, fate)) = note.filter(|_| count > 0) {
                notes.push(format!("{} {fate}.", counted(count, noun)));
            }
            let ending = match remedy {
                Remedy::Revoke => {
                    sql!(format!("UPDATE {table} SET revoked_at = $2 WHERE {ended}"), good, now)
                }
                Remedy::Delete => sql!(format!("DELETE FROM {table} WHERE {ended}"), good),
                Remedy::Report => continue,
            };
            ending.execute(&mut *tx).await?;
        }
        Ok(notes)
    }
}

/// Nothing here says what was revoked there.
async fn on_another_installation(tx: &mut Tx) -> Result<Vec<String>> {
    let text = "SELECT EXISTS (SELECT 1 FROM credential WHERE revoked_at IS NULL)
        OR EXISTS (SELECT 1 FROM oauth_grant)";
    let (has_agents,): (bool,) = sql!(text).one(tx).await?;
    let warning = "Keys and connected agents work as they did when the backup was taken. If one \
        was revoked since, revoke it again.";
    Ok(Vec::from_iter(has_agents.then(|| warning.to_owned())))
}

/// When the local user was made, which tells one installation from another.
async fn founded_at(tx: &mut Tx) -> Result<Millis> {
    let (at,) = sql!("SELECT created_at FROM account WHERE id = $1", LOCAL_ACCOUNT).one(tx).await?;
    Ok(at)
}
