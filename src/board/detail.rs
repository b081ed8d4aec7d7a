//! One job of the board, with its history, notes and contacts.

use sqlx::types::Text;

use super::cards::{self, CardRow, JOIN_MATCH};
use super::lists;
use crate::clock::{self, Millis};
use crate::context::App;
use crate::error::{Error, Result};
use crate::profile::StoredProfile;
use crate::protocol::{BoardDetail, BoardEvent, JobContact, Stage};
use crate::store::{Json, Query, sql};

const LONGEST_HISTORY: i64 = 500;

#[derive(sqlx::FromRow)]
struct Row {
    #[sqlx(flatten)]
    card: CardRow,
    origin: String,
    source: Option<String>,
    replied_at: Option<Millis>,
    contacts: Json<Vec<JobContact>>,
}

#[derive(sqlx::FromRow)]
struct Event {
    at: Millis,
    by_agent: bool,
    stage: Option<Text<Stage>>,
    note: Option<String>,
    confirmation: Option<String>,
}

pub async fn read(
    app: &App,
    account_id: &str,
    profile: &StoredProfile,
    job_id: &str,
) -> Result<BoardDetail> {
    let mut query = Query::default();
    let (columns, id) = (cards::columns(&mut query, account_id, profile), query.param(job_id));
    let text = format!(
        "SELECT {columns}, origin, source, replied_at, contacts FROM board_entry AS entry
         JOIN job ON job.id = entry.job_id {JOIN_MATCH} WHERE entry.account_id = $1 AND job.id = {id}"
    );
    let row: Option<Row> = query.with_text(text).optional(&app.db).await?;
    let row = row.ok_or_else(|| Error::not_found("This job is not on the board."))?;
    Ok(BoardDetail {
        base: row.card.into_board_job(profile, app.now()),
        source: source(row.source, &row.origin),
        replied_on: row.replied_at.map(cards::day),
        lists: lists::holding(&app.db, account_id, job_id).await?,
        contacts: row.contacts.0,
        history: history(app, account_id, job_id).await?,
    })
}

/// Where an application came from: what the user said, else the kind of board that listed it.
pub fn source(stated: Option<String>, origin: &str) -> String {
    stated.unwrap_or_else(|| origin.split(':').next().unwrap_or_default().to_owned())
}

async fn history(app: &App, account_id: &str, job_id: &str) -> Result<Vec<BoardEvent>> {
    let text = "SELECT id, at, by_agent, stage, note, confirmation FROM board_event
            WHERE account_id = $1 AND job_id = $2
        UNION ALL SELECT id, at, by_agent, NULL, note, NULL FROM board_note
            WHERE account_id = $1 AND job_id = $2
        ORDER BY at DESC, id DESC LIMIT $3";
    let events: Vec<Event> = sql!(text, account_id, job_id, LONGEST_HISTORY).all(&app.db).await?;
    let shown = events.into_iter().map(|event| BoardEvent {
        at: clock::iso(event.at),
        by_agent: event.by_agent,
        stage: event.stage.map(|stage| stage.0),
        note: event.note,
        confirmation: event.confirmation,
    });
    Ok(shown.collect())
}
