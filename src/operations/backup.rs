//! A backup is a SQLite database, whichever kind it was taken from and whichever it goes back to.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use tempfile::TempDir;

use super::access::Access;
use super::doctor;
use crate::catalog;
use crate::context::{App, LOCAL_ACCOUNT};
use crate::store::{Db, SQLITE_FILE, copy, sql};

/// Writes one moment of the installation, which may be running. Gives the number of rows.
pub async fn backup(app: &App, target: &Path) -> anyhow::Result<u64> {
    ensure!(!target.exists(), "{} exists; name a new file", target.display());
    // Every command makes an installation where it finds none, as under a mistyped folder.
    ensure!(
        !is_unused(&app.db).await?,
        "this installation is empty; give the server's JOBWIRE_DATA_DIR or DATABASE_URL"
    );
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    // Beside the target, so that it appears whole or not at all.
    let draft = TempDir::new_in(folder.unwrap_or(Path::new(".")))
        .with_context(|| format!("cannot write {}", target.display()))?;
    let db = Db::open_sqlite(draft.path()).await?;
    let tables = copy::tables(&db).await?;
    let mut tx = db.begin().await?;
    let rows = copy::copy(&tables, &app.db, &mut tx).await?;
    tx.commit().await?;
    sql!("PRAGMA wal_checkpoint(TRUNCATE)").execute(&db).await?;
    db.close().await;

    let written = draft.path().join(SQLITE_FILE);
    #[cfg(unix)]
    fs::set_permissions(&written, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    File::open(&written)?.sync_all()?;
    fs::rename(written, target)?;
    Ok(rows)
}

pub struct Restored {
    pub rows: u64,
    /// On keys and accounts that were ended since the backup.
    pub warnings: Vec<String>,
}

/// Fills the installation from a backup of this release or an earlier one, in one transaction.
pub async fn restore(app: &App, source: &Path, replace: bool) -> anyhow::Result<Restored> {
    if let Some(damage) = doctor::damage(&app.db).await? {
        anyhow::bail!(damage);
    }
    ensure!(
        replace || is_unused(&app.db).await?,
        "this installation has data; pass --replace to discard it, or restore into a new one"
    );
    let scratch = TempDir::new_in(&app.data_dir)?;
    // The root alone, as the rest of the error speaks of the scratch copy.
    let db = open_copy(source, scratch.path())
        .await
        .map_err(|error| anyhow!("cannot restore {}: {}", source.display(), error.root_cause()))?;
    let tables = copy::tables(&db).await?;
    let mut tx = app.db.begin().await?;
    let access = Access::note(&mut tx).await?;
    let rows = copy::copy(&tables, &db, &mut tx).await?;
    let warnings = access.uphold(&mut tx, app.now()).await?;
    catalog::reread::forget_index(&mut tx).await?;
    tx.commit().await?;
    db.close().await;
    catalog::reread::reread(app.clone()).await?;
    Ok(Restored { rows, warnings })
}

/// A copy of the backup, because opening it migrates it.
async fn open_copy(source: &Path, scratch: &Path) -> anyhow::Result<Db> {
    let mut journal = source.as_os_str().to_owned();
    journal.push("-wal");
    ensure!(
        !fs::metadata(journal).is_ok_and(|journal| journal.len() > 0),
        "its latest changes are in the -wal file beside it; run `jobwire backup` on its \
         installation, and restore that"
    );
    let mut copied = File::create(scratch.join(SQLITE_FILE))?;
    let length = std::io::copy(&mut File::open(source)?, &mut copied)?;
    let db = Db::open_sqlite(scratch).await?;
    // SQLite notices missing pages, but reads the missing end of a page as zeros.
    let (page,): (i64,) = sql!("SELECT page_size FROM pragma_page_size").one(&db).await?;
    ensure!(length.is_multiple_of(page as u64), "it is cut short");
    ensure!(doctor::damage(&db).await?.is_none(), "it is damaged");
    let local = sql!("SELECT id FROM account WHERE id = $1", LOCAL_ACCOUNT).column::<String>(&db);
    ensure!(!local.await?.is_empty(), "it is not a backup of Jobwire");
    Ok(db)
}

async fn is_unused(db: &Db) -> anyhow::Result<bool> {
    let text = "SELECT EXISTS (SELECT 1 FROM job) OR EXISTS (SELECT 1 FROM activity)
        OR EXISTS (SELECT 1 FROM source) OR EXISTS (SELECT 1 FROM sponsor_name)
        OR EXISTS (SELECT 1 FROM resume) OR EXISTS (SELECT 1 FROM credential)
        OR EXISTS (SELECT 1 FROM account WHERE id <> $1)";
    let (has_data,): (bool,) = sql!(text, LOCAL_ACCOUNT).one(db).await?;
    Ok(!has_data)
}
