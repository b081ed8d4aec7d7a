//! Runs saved searches: for everyone after postings arrive, and for one seeker before they look.
//!
//! A run reads only the postings that arrived or changed since the last. When the searches, the
//! rubric or the profile change, it starts again from the newest postings.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use jobwire_protocol::{Preferences, SavedSearch};
use jobwire_text::fingerprint;

use super::scoring::{Postings, Scored};
use super::searches;
use super::settings::{self, MatchSettings};
use crate::catalog;
use crate::catalog::search::{Filter, Page, sort_keys};
use crate::clock::Millis;
use crate::context::App;
use crate::error::Result;
use crate::profile::{self, StoredProfile};
use crate::store::{Bind, Json, Query, Tx, sql};
use crate::tracker::advice::{self, Kind};
use crate::tracker::filters;
use crate::worker::{Handler, Next};

/// In one run, a search scores this many of its newest postings, and adds the best of them.
pub const MOST_SCORED: i64 = 2_000;
pub const MOST_ADDED: usize = 100;
const ROWS_AT_ONCE: usize = 100;

/// A posting to score.
#[derive(Default)]
struct Lead {
    /// Positions among the saved searches.
    searches: Vec<usize>,
    is_kept: bool,
}

#[derive(sqlx::FromRow)]
struct Kept {
    job_id: String,
    sort_key: i64,
    is_closed: bool,
    searches: Json<Vec<String>>,
}

pub fn handler(app: &App) -> Handler {
    let app = app.clone();
    Handler::new(catalog::CHANGED, move |_| match_everyone(app.clone()))
}

async fn match_everyone(app: App) -> Result<Next> {
    let text = "SELECT DISTINCT account_id FROM saved_search ORDER BY account_id";
    let mut postings = Postings::default();
    for account_id in sql!(text).column::<String>(&app.db).await? {
        // One account's fault must not hold up the rest. Its next look tries again.
        let matching = async {
            run(&app, &account_id, &profile::load(&app, &account_id).await?, &mut postings).await
        };
        if let Err(error) = matching.await {
            tracing::error!(account_id, "cannot run the saved searches: {error}");
        }
    }
    Ok(Next::Done)
}

/// Brings one seeker's matches up to date.
pub async fn catch_up(app: &App, account_id: &str, profile: &StoredProfile) -> Result<()> {
    run(app, account_id, profile, &mut Postings::default()).await
}

async fn run(
    app: &App,
    account_id: &str,
    profile: &StoredProfile,
    postings: &mut Postings,
) -> Result<()> {
    let before = settings::load(&app.db, account_id).await?;
    let saved = searches::all(&app.db, account_id).await?;
    let (counter,): (i64,) = sql!("SELECT last FROM job_counter").one(&app.db).await?;
    let Preferences { hide_no_sponsor, home, move_to, min_pay, currency, .. } =
        &profile.seeker.preferences;
    let defaults = (hide_no_sponsor, home, move_to, min_pay, currency);
    let seeker = advice::seeker_stamp(Kind::Fit, profile);
    let rules = catalog::reread::oldest_rules(&app.db).await?;
    let stamp = fingerprint(&(seeker, defaults, &saved, &before.rubric.0, rules));
    let is_afresh = stamp != before.stamp;
    let never_searched = saved.is_empty() && before.stamp.is_empty();
    if never_searched || (!is_afresh && counter == before.matched_through) {
        return Ok(());
    }
    let after = if is_afresh { 0 } else { before.matched_through };
    let mut leads = leads(app, account_id, profile, &saved, after).await?;
    let outdated = outdated(app, account_id, is_afresh).await?;
    for kept in outdated.iter().filter(|kept| !kept.is_closed) {
        if !is_afresh {
            let searches = (0..saved.len()).filter(|&at| kept.searches.0.contains(&saved[at].name));
            leads.insert(kept.sort_key, Lead { searches: searches.collect(), is_kept: true });
        } else if let Some(lead) = leads.get_mut(&kept.sort_key) {
            lead.is_kept = true;
        }
    }
    let keys: Vec<i64> = leads.keys().copied().collect();
    let best =
        best(postings.score(&app.db, profile, &before.rubric.0, &keys).await?, &leads, &saved);

    let mut tx = app.db.begin_for(account_id).await?;
    let MatchSettings { last_run_at, .. } = settings::load(&mut tx, account_id).await?;
    if last_run_at != before.last_run_at {
        // Another run came first, perhaps on older facts.
        drop(tx);
        return Box::pin(run(app, account_id, profile, postings)).await;
    }
    let found_at = app.now().max(last_run_at + 1);
    let staying: HashSet<&String> = best.iter().map(|(job, _)| &job.job_id).collect();
    let is_gone = |id: &&String| !staying.contains(id);
    let gone: Vec<&String> = outdated.iter().map(|kept| &kept.job_id).filter(is_gone).collect();
    let text = "DELETE FROM job_match WHERE account_id = $1 AND job_id IN (SELECT value FROM json_each($2))";
    sql!(text, account_id, Json(gone)).execute(&mut tx).await?;
    store(&mut tx, account_id, &best, found_at).await?;
    let text = "INSERT INTO match_setting (account_id, stamp, matched_through, last_run_at)
        VALUES ($1, $2, $3, $4) ON CONFLICT (account_id)
        DO UPDATE SET stamp = $2, matched_through = $3, last_run_at = $4";
    sql!(text, account_id, stamp, counter, found_at).execute(&mut tx).await?;
    tx.commit().await
}

/// What the searches find among the jobs that arrived `after` a number, by sort key.
async fn leads(
    app: &App,
    account_id: &str,
    profile: &StoredProfile,
    saved: &[SavedSearch],
    after: i64,
) -> Result<BTreeMap<i64, Lead>> {
    let mut leads: BTreeMap<i64, Lead> = BTreeMap::new();
    let (arrived, page) =
        (Filter::ArrivedAfter(after), Page { limit: MOST_SCORED, ..Page::default() });
    for (position, search) in saved.iter().enumerate() {
        let named =
            filters::resolve(&search.filters, Filter::Words, &profile.seeker, app.now())?.named;
        let filters: Vec<&Filter> =
            named.iter().map(|(_, filter)| filter).chain([&arrived]).collect();
        for key in sort_keys(&app.db, account_id, &filters, page).await? {
            leads.entry(key).or_default().searches.push(position);
        }
    }
    Ok(leads)
}

/// The stored matches whose posting has closed or changed; or all of them.
async fn outdated(app: &App, account_id: &str, all: bool) -> Result<Vec<Kept>> {
    let text = "SELECT job_id, sort_key, closed_at IS NOT NULL AS is_closed, searches
        FROM job_match JOIN job ON id = job_id
        WHERE job_match.account_id = $1 AND ($2 OR closed_at IS NOT NULL OR job_stamp <> stamp)";
    sql!(text, account_id, all).all(&app.db).await
}

/// The earlier matches, and each search's best new ones, with the names of their searches.
fn best<'a>(
    mut scored: Vec<Scored>,
    leads: &BTreeMap<i64, Lead>,
    saved: &'a [SavedSearch],
) -> Vec<(Scored, Vec<&'a str>)> {
    scored.sort_unstable_by_key(|job| Reverse(job.ranking));
    let mut taken = vec![0; saved.len()];
    let chosen = scored.into_iter().filter_map(|job| {
        let Lead { searches, is_kept } = leads.get(&job.sort_key)?;
        let has_room = searches.iter().any(|&search| taken[search] < MOST_ADDED);
        searches.iter().for_each(|&search| taken[search] += 1);
        let names = searches.iter().map(|&search| saved[search].name.as_str());
        (*is_kept || has_room).then(|| (job, names.collect()))
    });
    chosen.collect()
}

/// A match that is already stored keeps its `found_at`.
async fn store(
    tx: &mut Tx,
    account_id: &str,
    matches: &[(Scored, Vec<&str>)],
    found_at: Millis,
) -> Result<()> {
    for some in matches.chunks(ROWS_AT_ONCE) {
        let mut insert = Query::default();
        let rows = insert.rows(some.iter().map(|(job, searches)| {
            [
                account_id.into_param(),
                (&job.job_id).into_param(),
                found_at.into_param(),
                (&job.job_stamp).into_param(),
                job.fit_score.into_param(),
                job.ranking.into_param(),
                Json(searches).into_param(),
                Json(&job.wishes_met).into_param(),
            ]
        }));
        let updates = ["job_stamp", "fit_score", "ranking", "searches", "wishes_met"]
            .map(|column| format!("{column} = excluded.{column}"))
            .join(", ");
        let text = format!(
            "INSERT INTO job_match VALUES {rows} ON CONFLICT (account_id, job_id) DO UPDATE SET {updates}"
        );
        insert.with_text(text).execute(&mut *tx).await?;
    }
    Ok(())
}
