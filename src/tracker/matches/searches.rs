//! Saved searches. A filter that one leaves out follows the preferences, as they are at each run.

use const_format::formatcp;
use jobwire_protocol::tool::GET_MATCHES;
use jobwire_protocol::{
    ActivityKind, SaveSearchInput, SaveSearchOutput, SavedSearch, SearchFilters,
};
use jobwire_text::{is_same_name, squeeze};

use super::{count_new, run, settings, viewer};
use crate::activity::Change;
use crate::catalog::search::Filter;
use crate::context::{Call, confirm};
use crate::error::{Error, Result};
use crate::profile;
use crate::store::{Executor, Json, sql};
use crate::tracker::{filters, name_in_use};

const MOST_SEARCHES: usize = 20;

pub async fn all<'a>(on: impl Into<Executor<'a>>, account_id: &str) -> Result<Vec<SavedSearch>> {
    let text = "SELECT name, filters FROM saved_search WHERE account_id = $1 ORDER BY name";
    let rows: Vec<(String, Json<SearchFilters>)> = sql!(text, account_id).all(on).await?;
    Ok(rows.into_iter().map(|(name, Json(filters))| SavedSearch { name, filters }).collect())
}

pub async fn save(call: &Call, input: SaveSearchInput) -> Result<SaveSearchOutput> {
    let (app, account_id) = (&call.app, call.account_id());
    let profile = profile::load(app, account_id).await?;
    filters::resolve(&input, Filter::Words, &profile.seeker, app.now())?;
    let mut tx = settings::begin(call).await?;
    let saved = all(&mut tx, account_id).await?;
    let old = saved.iter().find(|saved| is_same_name(&saved.name, &input.name));
    let (verb, summary) = match (old, input.remove) {
        (None, true) => return Err(no_such_search()),
        (None, false) if saved.len() >= MOST_SEARCHES => {
            return Err(Error::forbidden(format!(
                "There are {MOST_SEARCHES} saved searches. Remove one first."
            )));
        }
        (None, false) => ("save", "Saved a search"),
        (Some(old), false) if !input.replace && old.filters != input.base => {
            return Err(name_in_use("search", &old.name));
        }
        (Some(_), false) => ("replace", "Changed a saved search"),
        (Some(_), true) => ("delete", "Deleted a saved search"),
    };
    let name = squeeze(&input.name);
    confirm::require(input.confirm, &format!("{verb} the search \"{name}\""), 0)?;
    let text = "DELETE FROM saved_search WHERE account_id = $1 AND name = $2";
    sql!(text, account_id, old.map(|old| &old.name)).execute(&mut tx).await?;
    if !input.remove {
        let text = "INSERT INTO saved_search VALUES ($1, $2, $3)";
        sql!(text, account_id, name, Json(&input.base)).execute(&mut tx).await?;
    }
    call.commit(tx, Change::new(ActivityKind::Matches, summary)).await?;
    run::catch_up(app, account_id, &profile).await?;
    Ok(SaveSearchOutput {
        searches: all(&app.db, account_id).await?,
        new_matches: count_new(app, account_id, viewer(&call.caller)).await?,
    })
}

pub(super) fn no_such_search() -> Error {
    Error::not_found("No saved search has that name.")
        .advising_agents(formatcp!("{GET_MATCHES} names them all."))
}
