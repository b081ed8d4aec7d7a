//! A backup is a SQLite database, whichever kind it was taken from and whichever it goes back to.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, ensure};
use tempfile::TempDir;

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

/// Fills the installation from a backup of this release or an earlier one, in one transaction.
pub async fn restore(app: &App, source: &Path, replace: bool) -> anyhow::Result<u64> {
    ensure!(
        replace || is_unused(&app.db).await?,
        "this installation has data; pass --replace to discard it, or restore into a new one"
    );
    // A copy, because opening it migrates it.
    let scratch = TempDir::new_in(&app.data_dir)?;
    let mut copied = File::create(scratch.path().join(SQLITE_FILE))?;
    let named = || source.display().to_string();
    std::io::copy(&mut File::open(source).with_context(named)?, &mut copied)?;
    let db = Db::open_sqlite(scratch.path()).await.with_context(named)?;
    let local = sql!("SELECT id FROM account WHERE id = $1", LOCAL_ACCOUNT).column::<String>(&db);
    ensure!(!local.await?.is_empty(), "{} is not a backup of Jobwire", source.display());

    let tables = copy::tables(&db).await?;
    let mut tx = app.db.begin().await?;
    let rows = copy::copy(&tables, &db, &mut tx).await?;
    catalog::reread::forget_index(&mut tx).await?;
    tx.commit().await?;
    db.close().await;
    catalog::reread::reread(app.clone()).await?;
    Ok(rows)
}

async fn is_unused(db: &Db) -> anyhow::Result<bool> {
    let text = "SELECT EXISTS (SELECT 1 FROM job) OR EXISTS (SELECT 1 FROM activity)
        OR EXISTS (SELECT 1 FROM source) OR EXISTS (SELECT 1 FROM sponsor_name)
        OR EXISTS (SELECT 1 FROM resume) OR EXISTS (SELECT 1 FROM credential)
        OR EXISTS (SELECT 1 FROM account WHERE id <> $1)";
    let (has_data,): (bool,) = sql!(text, LOCAL_ACCOUNT).one(db).await?;
    Ok(!has_data)
}
