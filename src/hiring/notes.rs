//! What colleagues write down about a candidate. Every member reads it, and it decides nothing.

use jobwire_protocol::CandidateNote;

use super::authors::{self, Author};
use crate::clock::{self, Millis};
use crate::context::Call;
use crate::crypto;
use crate::error::Result;
use crate::store::{Db, Tx, sql};

/// False if its author has written the same already.
pub async fn add(
    call: &Call,
    tx: &mut Tx,
    candidate_id: &str,
    job_id: Option<&str>,
    text: &str,
) -> Result<bool> {
    let insert = sql!(
        "INSERT INTO candidate_note (id, candidate_id, job_id, text, author_id, written_at)
         SELECT $1, $2, $3, $4, $5, $6 WHERE NOT EXISTS (SELECT 1 FROM candidate_note
             WHERE candidate_id = $2 AND (job_id IS NULL OR job_id = $3) AND text = $4 AND author_id = $5)",
        crypto::new_id(),
        candidate_id,
        job_id,
        text,
        call.caller.person_id(),
        call.app.now(),
    );
    Ok(insert.execute(tx).await? > 0)
}

/// Newest first: all of them, or those for one job with those for none.
pub async fn on(db: &Db, candidate_id: &str, job_id: Option<&str>) -> Result<Vec<CandidateNote>> {
    #[derive(sqlx::FromRow)]
    struct Row {
        text: String,
        #[sqlx(flatten)]
        author: Author,
        written_at: Millis,
    }
    let text = format!(
        "SELECT note.*, {} FROM candidate_note note {}
         WHERE candidate_id = $1 AND coalesce(job_id = $2, TRUE) ORDER BY written_at DESC, note.id DESC",
        authors::COLUMN,
        authors::JOIN,
    );
    let note = |row: Row| CandidateNote {
        text: row.text,
        written_by: row.author.name(),
        written_at: clock::iso(row.written_at),
    };
    Ok(sql!(text, candidate_id, job_id).all(db).await?.into_iter().map(note).collect())
}
