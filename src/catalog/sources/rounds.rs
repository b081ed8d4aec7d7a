//! When each board is read: thousands at once, and then each by how often it changes.

use std::collections::{HashMap, HashSet};

use jobwire_postings::formats::Board;
use jobwire_protocol::ActivityKind;
use jobwire_text::counted;

use super::address::{board_in, recognise};
use super::directory;
use super::follow::{self, Owner};
use super::hosts;
use super::sync::WORK;
use crate::activity::Change;
use crate::catalog::employer_key;
use crate::clock::{DAY, HOUR, Millis};
use crate::context::{App, Call};
use crate::error::Result;
use crate::store::{Bind, Query, sql};
use crate::{crypto, worker};

/// Sources a transaction.
const AT_ONCE: usize = 500;
/// A board waits this part of the time for which it has not changed.
const PART_OF_QUIET: Millis = 4;
const LONGEST_QUIET_WAIT: Millis = 4 * DAY;

/// Follows every board of the directory that may be read. Gives the number of new ones.
pub async fn follow_all(call: &Call) -> Result<usize> {
    let app = &call.app;
    Owner::Shared.account_id(call)?;
    let held = sql!("SELECT address FROM source WHERE account_id IS NULL").column(&app.db).await?;
    let held: HashSet<String> = held.into_iter().collect();
    let mut entries = directory::all(&app.db).await?;
    entries.retain(|it| !held.contains(&it.address) && recognise(app, &it.address).is_ok());
    let is_likely = likely_employers(app).await?;
    entries.sort_by_cached_key(|entry| !is_likely.contains(&employer_key(&entry.name)));
    let mut turns = Turns::new(app);
    for some in entries.chunks(AT_ONCE) {
        let mut insert = Query::default();
        let rows = insert.rows(some.iter().map(|entry| {
            let (address, name) = (&entry.address, entry.employer());
            [
                crypto::new_id().into_param(),
                address.into_param(),
                name.into_param(),
                app.now().into_param(),
                turns.next(address).into_param(),
            ]
        }));
        let text = format!(
            "INSERT INTO source (id, address, company, created_at, due_at) VALUES {rows}
             ON CONFLICT DO NOTHING RETURNING id, due_at"
        );
        book(app, insert.with_text(text)).await?;
    }
    let summary = format!("Followed {} of the directory", counted(entries.len(), "more board"));
    call.commit(call.begin().await?, Change::new(ActivityKind::Settings, summary)).await?;
    Ok(entries.len())
}

/// Those that people here have met, and the well-known ones.
async fn likely_employers(app: &App) -> Result<HashSet<String>> {
    let met: Vec<String> = sql!("SELECT name FROM company").column(&app.db).await?;
    let known = follow::starter().into_iter().filter_map(|source| source.company);
    Ok(met.into_iter().chain(known).map(|name| employer_key(&name)).collect())
}

pub(super) async fn read_all_again(app: &App) -> Result<()> {
    let text = "SELECT id, address FROM source WHERE account_id IS NULL AND synced_at IS NOT NULL
        ORDER BY coalesce(changed_at, 0) DESC";
    let sources: Vec<(String, String)> = sql!(text).all(&app.db).await?;
    let mut turns = Turns::new(app);
    for some in sources.chunks(AT_ONCE) {
        let mut update = Query::default();
        let rows = update.rows(
            some.iter().map(|(id, address)| [id.into_param(), turns.next(address).into_param()]),
        );
        let text = format!(
            "UPDATE source SET due_at = turn.column2 FROM (VALUES {rows}) AS turn
             WHERE id = turn.column1 RETURNING id, due_at"
        );
        book(app, update.with_text(text)).await?;
    }
    Ok(())
}

/// Asks for a read of each source that `change` gives, at its time.
async fn book(app: &App, change: Query) -> Result<()> {
    let mut tx = app.db.begin().await?;
    let due: Vec<(String, Millis)> = change.all(&mut tx).await?;
    worker::schedule_all(&mut tx, WORK, &due).await?;
    tx.commit().await?;
    app.worker.wake();
    Ok(())
}

/// Spreads the boards of each system over the time that its pace needs. Otherwise those of the
/// slowest would soon fill every slot, only to wait.
struct Turns<'a> {
    app: &'a App,
    next: HashMap<&'static str, Millis>,
}

impl<'a> Turns<'a> {
    fn new(app: &'a App) -> Self {
        Self { app, next: HashMap::new() }
    }

    fn next(&mut self, address: &str) -> Millis {
        use Board::{Ashby, Greenhouse, Lever, Personio, Recruitee, Teamtailor, Workable};
        let Ok(board) = board_in(address) else { return self.app.now() };
        let requests = match board {
            Greenhouse { .. } | Lever { .. } | Ashby { .. } | Workable { .. } => 1,
            Recruitee { .. } | Personio { .. } | Teamtailor { .. } => 1,
            _ => 10,
        };
        let host = address.split('/').nth(2).unwrap_or_default();
        let next = self.next.entry(board.system()).or_insert(self.app.now());
        std::mem::replace(next, *next + requests * hosts::pace(self.app, host))
    }
}

/// The wait after a sound read of a board that last changed `quiet_for` ago.
pub(super) async fn wait(app: &App, source_id: &str, quiet_for: Millis) -> Result<Millis> {
    let usual = Millis::from(app.settings.sync_hours.get()) * HOUR;
    let longer = (quiet_for / PART_OF_QUIET).min(LONGEST_QUIET_WAIT);
    if longer <= usual {
        return Ok(usual);
    }
    let text = "SELECT job_id FROM source_job AS listed WHERE source_id = $1
        AND (EXISTS (SELECT 1 FROM job_match WHERE job_id = listed.job_id)
            OR EXISTS (SELECT 1 FROM board_entry WHERE job_id = listed.job_id)) LIMIT 1";
    let wanted: Vec<String> = sql!(text, source_id).column(&app.db).await?;
    Ok(if wanted.is_empty() { longer } else { usual })
}
