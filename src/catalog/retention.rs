//! Deletes the postings that are no longer wanted, unless someone's records name them.

use super::revision::Revision;
use super::save::BATCH;
use crate::clock::{DAY, Millis};
use crate::context::App;
use crate::error::Result;
use crate::store::{Bind, Dialect, Json, sql};
use crate::worker::{self, Handler, Next};

const KIND: &str = "delete_closed";
const AMONG: &str = "SELECT id FROM job WHERE id IN (SELECT value FROM json_each($1))";
const IS_ONLY_ITS: &str =
    "NOT EXISTS (SELECT 1 FROM source_job WHERE job_id = job.id AND source_id <> $2)";

/// What people made of a job. Matches and scores can be made again, and go with it.
const RECORDS: [&str; 10] = [
    "board_entry",
    "board_event",
    "board_note",
    "board_undo",
    "document",
    "employer_mail",
    "fit_review",
    "receipt",
    "task_result",
    "writing",
];

pub async fn handler(app: &App) -> Result<Handler> {
    worker::schedule(&app.db, KIND, "", app.now() + DAY).await?;
    let app = app.clone();
    Ok(Handler::new(KIND, move |_| delete_closed(app.clone())))
}

/// A private posting is itself its owner's record.
async fn delete_closed(app: App) -> Result<Next> {
    if let days @ 1.. = Millis::from(app.settings.closed_days) {
        let before = app.now() - days * DAY;
        let text = "SELECT id FROM job WHERE closed_at < $1 AND account_id IS NULL";
        let closed = sql!(text, before).column(&app.db).await?;
        delete_unnamed(&app, &closed, "closed_at < $2", before).await?;
    }
    Ok(Next::AgainAt(app.now() + DAY))
}

/// Deletes jobs of this source that no other lists.
pub(super) async fn drop_from_source(app: &App, source_id: &str, ids: &[String]) -> Result<()> {
    delete_unnamed(app, ids, IS_ONLY_ITS, source_id).await
}

/// The jobs of a source that is gone leave search, even those that must be kept.
pub(super) async fn drop_with_source(
    app: &App,
    source_id: &str,
    address: &str,
    ids: &[String],
) -> Result<()> {
    drop_from_source(app, source_id, ids).await?;
    let _turn = app.catalog_turn.lock().await;
    let mut revision = Revision::begin(app).await?;
    let text = format!("UPDATE job SET former_source = $3 WHERE id IN ({AMONG} AND {IS_ONLY_ITS})");
    sql!(text, Json(ids), source_id, address).execute(&mut revision.tx).await?;
    let kept =
        sql!(format!("{AMONG} AND {IS_ONLY_ITS} AND duplicate_of IS NULL"), Json(ids), source_id);
    let kept: Vec<String> = kept.column(&mut revision.tx).await?;
    let text = "SELECT duplicate_of, min(id) FROM job
        WHERE duplicate_of IN (SELECT value FROM json_each($1)) AND id NOT IN (SELECT value FROM json_each($1))
        GROUP BY duplicate_of";
    let heirs: Vec<(String, String)> = sql!(text, Json(&kept)).all(&mut revision.tx).await?;
    revision.unlist(&kept).await?;
    let mut tx = revision.finish().await?;
    // It stays tied to another source's copy, which would else be offered as a new job.
    for (id, heir) in heirs {
        let text = "UPDATE job SET duplicate_of = (SELECT coalesce(duplicate_of, id) FROM job WHERE id = $2)
            WHERE id = $1";
        sql!(text, id, heir).execute(&mut tx).await?;
    }
    tx.commit().await
}

/// `value` is the `$2` of `condition`.
async fn delete_unnamed(
    app: &App,
    ids: &[String],
    condition: &str,
    value: impl Bind + Copy,
) -> Result<()> {
    let unnamed =
        RECORDS.map(|table| format!("NOT EXISTS (SELECT 1 FROM {table} WHERE job_id = job.id)"));
    let text = format!("{AMONG} AND {condition} AND {}", unnamed.join(" AND "));
    for some in ids.chunks(BATCH) {
        let _turn = app.catalog_turn.lock().await;
        let mut revision = Revision::begin(app).await?;
        if revision.tx.dialect() == Dialect::Postgres {
            // Waits for a record of the job that is being written.
            sql!(format!("{AMONG} FOR UPDATE"), Json(some)).execute(&mut revision.tx).await?;
        }
        let unwanted = sql!(text.clone(), Json(some), value).column(&mut revision.tx).await?;
        revision.delete(&unwanted).await?;
        revision.commit().await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Db;

    #[tokio::test]
    async fn every_table_that_goes_with_a_job_is_a_record_or_can_be_made_again() {
        let folder = tempfile::tempdir().unwrap();
        let db = Db::open_sqlite(folder.path()).await.unwrap();
        let text = "SELECT own.name FROM sqlite_schema AS own, pragma_foreign_key_list(own.name)
            WHERE own.type = 'table' AND \"table\" = 'job' ORDER BY 1";
        let mut tables: Vec<String> = sql!(text).column(&db).await.unwrap();
        tables.retain(|table| !RECORDS.contains(&table.as_str()));
        assert_eq!(tables, ["computed", "job_match", "job_posting", "match_look", "source_job"]);
    }
}
