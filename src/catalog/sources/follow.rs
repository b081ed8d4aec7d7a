//! The boards that are followed.

use jobwire_protocol::{ActivityKind, SourceOutcome};
use jobwire_text::{clip, counted, squeeze};
use sqlx::types::Text;

use super::address::{BadAddress, board_in, recognise};
use super::directory;
use super::read::Validators;
use super::sync::WORK;
use crate::activity::Change;
use crate::catalog::entry::company_slug;
use crate::catalog::retention;
use crate::clock::Millis;
use crate::context::{App, Call, LOCAL_ACCOUNT};
use crate::error::{Error, Result};
use crate::store::{Db, Json, sql};
use crate::{crypto, worker};

const MOST_PRIVATE: i64 = 300;
const LONGEST_COMPANY: usize = 200;
const LONGEST_TOKEN: usize = 500;
const TOKEN_PURPOSE: &str = "source token";

const SELECT: &str = "
    SELECT source.*, (
        SELECT count(*) FROM source_job JOIN job ON job.id = job_id
        WHERE source_id = source.id AND closed_at IS NULL
    ) AS open_jobs FROM source";

/// Whose catalog a source fills.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// Everyone's. Only the operator may change these.
    Shared,
    Caller,
}

impl Owner {
    pub(super) fn account_id(self, call: &Call) -> Result<Option<&str>> {
        match self {
            Self::Caller => Ok(Some(call.account_id())),
            Self::Shared if call.account_id() == LOCAL_ACCOUNT => Ok(None),
            Self::Shared => Err(Error::forbidden("Only the operator can change shared sources.")),
        }
    }
}

#[derive(Default)]
pub struct NewSource {
    /// As it was pasted, or an employer's name in the directory.
    pub url: String,
    pub company: Option<String>,
    pub token: Option<String>,
}

#[derive(sqlx::FromRow)]
pub struct Source {
    pub id: String,
    pub account_id: Option<String>,
    pub address: String,
    pub company: Option<String>,
    pub due_at: Millis,
    pub synced_at: Option<Millis>,
    outcome: Option<Text<SourceOutcome>>,
    pub reason: Option<String>,
    pub open_jobs: i64,
    token: Option<String>,
    pub(super) failures: i64,
    pub(super) changed_at: Option<Millis>,
    pub(super) kept_by: String,
    pub(super) looked_empty: bool,
    pub(super) gone_since: Option<Millis>,
    pub(super) validators: Json<Validators>,
}

impl Source {
    pub fn token(&self, app: &App) -> Option<String> {
        app.secret_key.open(TOKEN_PURPOSE, self.token.as_ref()?)
    }

    /// `None` until its first read.
    pub fn outcome(&self) -> Option<SourceOutcome> {
        self.outcome.as_ref().map(|outcome| outcome.0)
    }
}

/// Boards of well-known employers, to begin with.
pub fn starter() -> Vec<NewSource> {
    let rows = include_str!("starter.tsv").lines().filter_map(|line| line.split_once('\t'));
    let source = |(company, url): (&str, &str)| NewSource {
        url: url.to_owned(),
        company: Some(company.to_owned()),
        token: None,
    };
    rows.map(source).collect()
}

/// Follows all of `sources` or none, and gives their addresses. Each is read soon after. Adding a
/// board again only updates the name or token given with it.
pub async fn add(call: &Call, owner: Owner, sources: Vec<NewSource>) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for source in sources {
        found.push(source.located(&call.app.db).await?);
    }
    store(call, owner, found).await
}

async fn store(call: &Call, owner: Owner, found: Vec<Located>) -> Result<Vec<String>> {
    let (app, account_id) = (&call.app, owner.account_id(call)?);
    let mut tx = call.begin().await?;
    let mut addresses = Vec::new();
    for (source, listed_as) in found {
        let address = recognise(app, &source.url)?.address();
        let (company, token) = source.name_and_token()?;
        let (id,): (String,) = sql!(
            "INSERT INTO source (id, account_id, address, company, token, created_at, due_at)
             VALUES ($1, $2, $3, coalesce($4, $7), $5, $6, $6)
             ON CONFLICT (coalesce(account_id, ''), address) DO UPDATE SET due_at = $6,
                 company = coalesce($4, source.company, $7), token = coalesce($5, source.token)
             RETURNING id",
            crypto::new_id(),
            account_id,
            &address,
            company.as_ref(),
            token.map(|token| app.secret_key.seal(TOKEN_PURPOSE, token)),
            app.now(),
            listed_as,
        )
        .one(&mut tx)
        .await?;
        if company.is_some() {
            // A name reaches a posting only when that is read in full.
            sql!("UPDATE source_job SET read_at = 0 WHERE source_id = $1", &id)
                .execute(&mut tx)
                .await?;
        }
        // Ahead of any thousands that are overdue.
        worker::schedule(&mut tx, WORK, &id, 0).await?;
        addresses.push(address);
    }
    let private = sql!("SELECT count(*) FROM source WHERE account_id = $1", account_id);
    if private.one::<(i64,)>(&mut tx).await?.0 > MOST_PRIVATE {
        let message =
            format!("An account follows {MOST_PRIVATE} boards at most. Remove one first.");
        return Err(Error::forbidden(message));
    }
    let summary = match &addresses[..] {
        [address] => format!("Followed {address}"),
        many => format!("Followed {}", counted(many.len(), "board")),
    };
    call.commit(tx, Change::new(ActivityKind::Settings, summary)).await?;
    app.worker.wake();
    Ok(addresses)
}

/// Follows the employers that the directory has, by name, and any addresses. Gives the boards, and
/// why each of the others was left out.
pub async fn add_by_names(
    call: &Call,
    owner: Owner,
    names: Vec<String>,
) -> Result<(Vec<String>, Vec<String>)> {
    let (mut found, mut faults) = (Vec::new(), Vec::new());
    for name in names {
        let named = NewSource { url: name.clone(), ..NewSource::default() };
        let located = named.located(&call.app.db).await;
        match located.and_then(|it| Ok(recognise(&call.app, &it.0.url).map(|_| it)?)) {
            Ok(located) => found.push(located),
            Err(error) if error.to_string().contains(name.trim()) => faults.push(error.to_string()),
            Err(error) => faults.push(format!("{}: {error}", clip(&squeeze(&name), 80))),
        }
    }
    Ok((store(call, owner, found).await?, faults))
}

/// With the employer's name in the directory, if it was found there.
type Located = (NewSource, Option<String>);

impl NewSource {
    async fn located(self, db: &Db) -> Result<Located> {
        // "Norvale.AI" reads as an address too.
        let may_be_name = match board_in(&self.url) {
            Ok(board) => board.slug().is_none() && !self.url.contains('/'),
            Err(fault) => matches!(fault, BadAddress::NotUrl(_)),
        };
        let entry = if may_be_name { directory::only(db, &self.url).await? } else { None };
        Ok(match entry {
            Some(entry) => (Self { url: entry.address.clone(), ..self }, entry.employer()),
            None => (self, None),
        })
    }

    fn name_and_token(&self) -> Result<(Option<String>, Option<&str>)> {
        let company = self.company.as_deref().map(squeeze).filter(|name| !name.is_empty());
        if company.as_ref().is_some_and(|name| name.chars().count() > LONGEST_COMPANY) {
            let message = format!("An employer's name has {LONGEST_COMPANY} characters at most.");
            return Err(Error::invalid(message));
        }
        let token = self.token.as_deref().map(str::trim).filter(|token| !token.is_empty());
        let is_plain = |token: &str| token.bytes().all(|byte| byte.is_ascii_graphic());
        if token.is_some_and(|token| token.len() > LONGEST_TOKEN || !is_plain(token)) {
            return Err(Error::invalid("That is not a token. Paste it alone, without spaces."));
        }
        Ok((company, token))
    }
}

/// The sources of one account, or with `None` the shared ones.
pub async fn list(db: &Db, account_id: Option<&str>) -> Result<Vec<Source>> {
    let text = format!("{SELECT} WHERE coalesce(account_id, '') = $1 ORDER BY address");
    sql!(text, account_id.unwrap_or_default()).all(db).await
}

/// A page of the shared sources.
pub struct Selection<'a> {
    /// Part of an address or of an employer's name.
    pub text: &'a str,
    /// An outcome, `waiting`, or nothing for all.
    pub health: &'a str,
    pub limit: i64,
    pub offset: i64,
}

/// Those in trouble first, and how many pass in all.
pub async fn select(db: &Db, which: Selection<'_>) -> Result<(Vec<Source>, i64)> {
    let Selection { text, health, limit, offset } = which;
    let chosen = "FROM source WHERE account_id IS NULL AND $2 IN ('', coalesce(outcome, 'waiting'))
        AND lower(address || ' ' || coalesce(company, '')) LIKE lower($1) ESCAPE '!'";
    let part =
        format!("%{}%", text.trim().replace('!', "!!").replace('%', "!%").replace('_', "!_"));
    let (total,) = sql!(format!("SELECT count(*) {chosen}"), &part, health).one(db).await?;
    let order = "ORDER BY failures = 0, address";
    let text =
        format!("{SELECT} WHERE id IN (SELECT id {chosen} {order} LIMIT $3 OFFSET $4) {order}");
    Ok((sql!(text, part, health, limit, offset).all(db).await?, total))
}

/// `which` is a source's id, any address on its board, or its employer's name.
pub async fn find(db: &Db, account_id: Option<&str>, which: &str) -> Result<Source> {
    let owned = format!("{SELECT} WHERE coalesce(account_id, '') = $1");
    let (owner, address) =
        (account_id.unwrap_or_default(), board_in(which).ok().map(|it| it.address()));
    let exact =
        sql!(format!("{owned} AND (id = $2 OR address IN ($2, $3))"), owner, which, address);
    let mut found = exact.all(db).await?;
    if found.is_empty() {
        let listed =
            Vec::from_iter(directory::named(db, which).await?.into_iter().map(|it| it.address));
        let text = format!(
            "{owned} AND (lower(company) = lower($2) OR address IN (SELECT value FROM json_each($3))
                 OR id IN (SELECT source_id FROM source_job JOIN job ON job.id = job_id WHERE company_slug = $4))"
        );
        found = sql!(text, owner, which, Json(listed), company_slug(which)).all(db).await?;
    }
    if found.len() > 1 {
        return Err(Error::invalid("Several boards have that name. Give the address of one."));
    }
    found
        .pop()
        .ok_or_else(|| Error::not_found("That board is not followed. List the sources to see."))
}

pub(super) async fn by_id(db: &Db, id: &str) -> Result<Option<Source>> {
    sql!(format!("{SELECT} WHERE id = $1"), id).optional(db).await
}

/// Gives its address. Its postings leave search, and are deleted unless someone's records name them.
pub async fn remove(call: &Call, owner: Owner, which: &str) -> Result<String> {
    let Source { id, address, .. } = find(&call.app.db, owner.account_id(call)?, which).await?;
    let mut tx = call.begin().await?;
    let listed =
        sql!("SELECT job_id FROM source_job WHERE source_id = $1", &id).column(&mut tx).await?;
    sql!("DELETE FROM source WHERE id = $1", &id).execute(&mut tx).await?;
    let change = Change::new(ActivityKind::Settings, format!("Stopped following {address}"));
    call.commit(tx, change.on(&id)).await?;
    retention::drop_with_source(&call.app, &id, &address, &listed).await?;
    Ok(address)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_starter_list_names_over_100_different_boards() {
        let mut addresses = HashSet::new();
        for source in starter() {
            let board = board_in(&source.url).unwrap();
            assert!(board.slug().is_some() && addresses.insert(board.address()), "{}", source.url);
        }
        assert!(addresses.len() > 100);
    }
}
