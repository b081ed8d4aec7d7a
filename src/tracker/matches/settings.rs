//! The rubric and the daily mail. Only the user sets or reads them.

use jobwire_protocol::{ActivityKind, Wish, WishSubject};

use super::{mail, rubric};
use crate::activity::Change;
use crate::clock::Millis;
use crate::context::Call;
use crate::error::{Error, Result};
use crate::profile::preferences;
use crate::store::{Executor, Json, Tx, sql};
use crate::worker;

#[derive(Default, sqlx::FromRow)]
pub struct MatchSettings {
    pub rubric: Json<Vec<Wish>>,
    pub daily_mail: bool,
    pub(super) stamp: String,
    pub(super) matched_through: i64,
    pub(super) last_run_at: Millis,
}

pub async fn load<'a>(on: impl Into<Executor<'a>>, account_id: &str) -> Result<MatchSettings> {
    let row = sql!("SELECT * FROM match_setting WHERE account_id = $1", account_id).optional(on);
    Ok(row.await?.unwrap_or_default())
}

/// Begins a change to the caller's settings, whose row then exists.
pub(super) async fn begin(call: &Call) -> Result<Tx> {
    let mut tx = call.begin().await?;
    let text = "INSERT INTO match_setting (account_id) VALUES ($1) ON CONFLICT DO NOTHING";
    sql!(text, call.account_id()).execute(&mut tx).await?;
    Ok(tx)
}

pub async fn add_wish(call: &Call, mut wish: Wish) -> Result<()> {
    if wish.subject == WishSubject::Pay {
        let countries = preferences::of(&call.app, call.account_id()).await?.countries;
        let spell = move || rubric::with_currency(wish.value, countries);
        wish.value = tokio::task::spawn_blocking(spell).await?;
    }
    edit_rubric(call, |wishes| rubric::add(wishes, wish).map_err(Error::invalid)).await
}

pub async fn remove_wish(call: &Call, wish: &Wish) -> Result<()> {
    edit_rubric(call, |wishes| {
        wishes.retain(|other| other != wish);
        Ok(())
    })
    .await
}

/// Gives the account a visitor's wishes too. Without settings of its own, it takes the visitor's.
pub async fn join(tx: &mut Tx, from: &str, to: &str) -> Result<()> {
    let Json(mut wishes) = load(&mut *tx, to).await?.rubric;
    let Json(mut brought) = load(&mut *tx, from).await?.rubric;
    brought.retain(|wish| !wishes.contains(wish));
    wishes.extend(brought);
    let text = "UPDATE match_setting SET rubric = $2 WHERE account_id = $1";
    sql!(text, to, Json(wishes)).execute(tx).await.map(drop)
}

/// The record says only that it changed, as agents read the record.
async fn edit_rubric(call: &Call, edit: impl FnOnce(&mut Vec<Wish>) -> Result<()>) -> Result<()> {
    let mut tx = begin(call).await?;
    let Json(mut wishes) = load(&mut tx, call.account_id()).await?.rubric;
    edit(&mut wishes)?;
    let text = "UPDATE match_setting SET rubric = $2 WHERE account_id = $1";
    sql!(text, call.account_id(), Json(wishes)).execute(&mut tx).await?;
    call.commit(tx, Change::new(ActivityKind::Matches, "Changed the rubric")).await
}

pub async fn set_daily_mail(call: &Call, is_wanted: bool) -> Result<()> {
    let (app, account_id) = (&call.app, call.account_id());
    if is_wanted && mail::address(app, account_id).await?.is_none() {
        return Err(Error::forbidden("This account has no email address. Sign in with one first."));
    }
    let mut tx = begin(call).await?;
    let text = "UPDATE match_setting SET daily_mail = $2 WHERE account_id = $1";
    sql!(text, account_id, is_wanted).execute(&mut tx).await?;
    worker::schedule(&mut tx, mail::WORK, account_id, app.now()).await?;
    let summary = format!("Turned the daily mail {}", if is_wanted { "on" } else { "off" });
    call.commit(tx, Change::new(ActivityKind::Matches, summary)).await
}
