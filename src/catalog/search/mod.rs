//! Searches the open jobs, newest first, with an exact total.

mod expression;

use jobwire_geo::{self as geo, Place};
use jobwire_protocol::{JobType, Level, SponsorFilter, SponsorStatus, Track};
use jobwire_text as text;

pub use self::expression::phrase_words;
use self::expression::{Expression, in_a_name, phrases};
use super::entry::RULES_VERSION;
use super::index::{PAY_BAND, Tag, pay_band};
use super::reread::oldest_rules;
use super::revision::sort_key;
use super::view::{JobRow, SELECT_JOB};
use crate::clock::Millis;
use crate::error::Result;
use crate::store::{Db, Dialect, Json, Query, sql};

/// In a list of places, stands for every remote job.
pub const REMOTE: &str = "REMOTE";
/// In a list of places, stands for the remote jobs that do not say where a hire must live. Those
/// that say are found under their countries.
pub const REMOTE_ANYWHERE: &str = "REMOTE_ANYWHERE";

/// A job must pass every filter of a search.
#[derive(Clone)]
pub enum Filter {
    Words(String),
    /// Words of the title or of the employer's name, in any order.
    Names(String),
    /// Any of these ISO codes, `EU` for postings that say only "Europe", [`REMOTE`] or
    /// [`REMOTE_ANYWHERE`].
    Places(Vec<String>),
    Types(Vec<JobType>),
    Tracks(Vec<Track>),
    /// A posting that asks for none passes.
    MostYears(i64),
    PostedSince(Millis),
    /// With the places that are searched, in one of which an offer must hold.
    Sponsor(SponsorFilter, Vec<String>),
    /// Within so many kilometres of any of the cities, or in any of the states and countries.
    Near(Vec<Place>, f64),
    Level(Level),
    Remote(bool),
    /// Not remote, or with an office to choose instead.
    OnSite,
    LeastPay {
        yearly: f64,
        currency: String,
        keeps_unstated: bool,
    },
    /// It states no pay that can be compared.
    Unpaid,
    /// None of these job ids.
    Except(Vec<String>),
    /// Jobs with a higher number than this.
    ArrivedAfter(i64),
}

#[derive(Clone, Copy, Default)]
pub struct Page {
    pub limit: i64,
    pub offset: i64,
    /// The sort key that the page before ended with.
    pub after: Option<i64>,
}

pub struct Hits {
    pub total: i64,
    pub jobs: Vec<JobRow>,
    pub has_more: bool,
}

/// Searches the shared catalog and the account's own postings.
pub async fn search(db: &Db, account_id: &str, filters: &[&Filter], page: Page) -> Result<Hits> {
    let and_one_more = Page { limit: page.limit + 1, ..page };
    let found = async |mut keys: Vec<i64>| {
        let has_more = keys.len() as i64 > page.limit;
        keys.truncate(page.limit as usize);
        Ok((rows(db, &keys).await?, has_more))
    };
    let (total, (jobs, has_more)) = match db.dialect() {
        // FTS5 has the page at once, so its rows are read while the hits are counted.
        Dialect::Sqlite => {
            let paging =
                async { found(sort_keys(db, account_id, filters, and_one_more).await?).await };
            tokio::try_join!(count(db, account_id, filters), paging)?
        }
        // It must find every hit for the page, and so counts them in the same query.
        Dialect::Postgres => {
            let query = Plan::quickest(db, filters).await?.finish(
                account_id,
                db.dialect(),
                |query, total| {
                    format!("SELECT (SELECT {}), ({})", total(query), keys_of(query, and_one_more))
                },
            );
            let (total, keys): (i64, String) = query.one(db).await?;
            (total, found(newest_first(&keys)).await?)
        }
    };
    // A write may have come between the count and the page.
    let total = total.max((jobs.len() + usize::from(has_more)) as i64);
    Ok(Hits { total, jobs, has_more })
}

/// In the order of their sort `keys`.
pub async fn rows(db: &Db, keys: &[i64]) -> Result<Vec<JobRow>> {
    let text =
        format!("{SELECT_JOB} WHERE sort_key IN (SELECT CAST(value AS BIGINT) FROM json_each($1))");
    let mut jobs: Vec<JobRow> =
        if keys.is_empty() { Vec::new() } else { sql!(text, Json(keys)).all(db).await? };
    jobs.sort_by_key(|job| keys.iter().position(|key| *key == job.sort_key));
    Ok(jobs)
}

pub async fn count(db: &Db, account_id: &str, filters: &[&Filter]) -> Result<i64> {
    let query =
        Plan::quickest(db, filters)
            .await?
            .finish(account_id, db.dialect(), |query, total| format!("SELECT {}", total(query)));
    Ok(query.one::<(i64,)>(db).await?.0)
}

/// The one word that stands for a filter on one type and one on one country, and the other filters.
fn type_in<'a>(filters: &[&'a Filter]) -> Option<(Tag<'a>, Vec<&'a Filter>)> {
    let (mut job_type, mut country, mut others) = (None, None, Vec::new());
    for &filter in filters {
        match filter {
            Filter::Types(types) if types.len() == 1 && job_type.is_none() => {
                job_type = Some(types[0])
            }
            Filter::Places(places) if places.len() == 1 && country.is_none() => {
                country = Some(&places[0])
            }
            _ => others.push(filter),
        }
    }
    let country = country.filter(|place| ![REMOTE, REMOTE_ANYWHERE].contains(&place.as_str()))?;
    Some((Tag::TypeIn(job_type?, country), others))
}

/// The sort keys of the jobs of the page, newest first.
pub async fn sort_keys(
    db: &Db,
    account_id: &str,
    filters: &[&Filter],
    page: Page,
) -> Result<Vec<i64>> {
    let query = Plan::quickest(db, filters)
        .await?
        .finish(account_id, db.dialect(), |query, _| keys_of(query, page));
    Ok(newest_first(&query.one::<(String,)>(db).await?.0))
}

/// They come as one text, since for a long page a row for each would cost more than the search.
fn keys_of(query: &mut Query, page: Page) -> String {
    let after = query.param(page.after.unwrap_or(i64::MAX));
    let (limit, offset) = (query.param(page.limit), query.param(page.offset));
    // Without `+ 0`, SQLite plans the statement anew each time that its limit is bound.
    format!(
        "SELECT coalesce(string_agg(CAST(key AS TEXT), ' '), '') FROM (
             SELECT key FROM hit WHERE key < {after}
             ORDER BY key DESC LIMIT {limit} + 0 OFFSET {offset}) AS page"
    )
}

fn newest_first(keys: &str) -> Vec<i64> {
    let mut keys: Vec<i64> = keys.split(' ').filter_map(|key| key.parse().ok()).collect();
    keys.sort_unstable_by(|a, b| b.cmp(a));
    keys
}

/// Most filters are words of the index. The few that cannot be are conditions on what it finds.
#[derive(Default)]
struct Plan {
    wanted: Vec<Expression>,
    unwanted: Vec<Expression>,
    /// Unwanted too, but seldom there.
    exceptions: Vec<Expression>,
    conditions: Vec<String>,
    /// No hit has a lower sort key. PostgreSQL, if told, drops the others before their costly steps.
    floor: i64,
    /// Conditions on the job's row, which cost one look-up together.
    of_job: Vec<String>,
    query: Query,
}

impl Plan {
    fn of(filters: &[&Filter]) -> Self {
        let mut plan = Self::default();
        filters.iter().for_each(|filter| plan.add(filter));
        plan
    }

    /// With the index's short cuts, unless a posting that older rules indexed may lack them.
    async fn quickest(db: &Db, filters: &[&Filter]) -> Result<Self> {
        let (shorter, has_pairs) = (type_in(filters), db.dialect() == Dialect::Postgres);
        let has_words = filters.iter().any(|filter| matches!(filter, Filter::Words(_)));
        let could_gain = shorter.is_some() || has_pairs && has_words;
        if !could_gain || oldest_rules(db).await? < RULES_VERSION {
            return Ok(Self::of(filters));
        }
        let mut plan = Self::of(shorter.as_ref().map_or(filters, |(_, others)| others));
        plan.wanted.splice(..0, shorter.map(|(tag, _)| tag.into()));
        if has_pairs {
            plan.wanted = plan.wanted.into_iter().map(Expression::with_pairs).collect();
        }
        Ok(plan)
    }

    fn add(&mut self, filter: &Filter) {
        match filter {
            Filter::Words(text) => match phrases(text) {
                none if none.is_empty() => self.want_any([]),
                phrases => self.wanted.extend(phrases),
            },
            Filter::Names(text) => match text::words(text) {
                none if none.is_empty() => self.want_any([]),
                words => {
                    self.wanted.extend(words.iter().map(|word| in_a_name(word)));
                }
            },
            Filter::Places(places) => self.want_any(places.iter().map(|place| match &**place {
                REMOTE => Tag::Remote,
                REMOTE_ANYWHERE => Tag::RemoteAnywhere,
                country => Tag::In(country),
            })),
            Filter::Types(types) => self.want_any(types.iter().copied().map(Tag::Type)),
            Filter::Tracks(tracks) => self.want_any(tracks.iter().copied().map(Tag::Track)),
            Filter::MostYears(years) => self.unwanted.push(Tag::MoreYearsThan(*years).into()),
            Filter::PostedSince(moment) => {
                self.exceptions.push(Tag::Undated.into());
                self.floor = self.floor.max(sort_key(*moment, 0));
                let lowest = self.query.param(self.floor);
                self.conditions.push(format!("found.rowid >= {lowest}"));
            }
            Filter::Sponsor(choice, places) => self.add_sponsor(*choice, places),
            Filter::Near(places, km) => self.want_any(places.iter().flat_map(|it| around(it, *km))),
            Filter::Level(level) => self.want_any([Tag::Level(*level)]),
            Filter::Remote(true) => self.want_any([Tag::Remote]),
            Filter::Remote(false) => self.unwanted.push(Tag::Remote.into()),
            Filter::OnSite => self.unwanted.push(Tag::RemoteOnly.into()),
            Filter::LeastPay { yearly, currency, keeps_unstated } => {
                self.add_pay(*yearly, currency, *keeps_unstated);
            }
            Filter::Unpaid => self.unwanted.push(Tag::PaysFrom(0).into()),
            Filter::ArrivedAfter(0) => {}
            Filter::ArrivedAfter(number) => {
                // A sort key ends in the job's number. The bound lets the index stop early, and
                // `+ 0` has it found through the new numbers and not through every key.
                let number = self.query.param(*number);
                self.conditions.push(format!(
                    "(found.rowid & 4294967295) > {number}
                     AND found.rowid >= (SELECT min(sort_key + 0) FROM job WHERE number > {number})"
                ));
            }
            Filter::Except(ids) if ids.is_empty() => {}
            Filter::Except(ids) => {
                let ids = self.query.param(Json(ids));
                self.conditions
                    .push(none_of(&format!("id IN (SELECT value FROM json_each({ids}))")));
            }
        }
    }

    fn add_pay(&mut self, yearly: f64, currency: &str, keeps_unstated: bool) {
        let Some(euros) = geo::convert(yearly, currency, "EUR") else {
            self.wanted.extend((!keeps_unstated).then(|| Tag::PaidIn(currency).into()));
            let (least, paid_in) =
                (self.query.param(yearly), self.query.param(format!("%\"{currency}\"%")));
            self.of_job.push(format!("(top_yearly_pay >= {least} OR reading NOT LIKE {paid_in})"));
            return;
        };
        let band = Tag::PaysFrom(pay_band(euros));
        if keeps_unstated {
            self.unwanted.push(Expression::from(Tag::PaysFrom(0)).without(band.into()));
        } else {
            self.wanted.push(band.into());
        }
        // Only the floor's own band needs a closer look.
        let start = self.query.param(f64::from(pay_band(euros)) * PAY_BAND);
        let least = self.query.param(euros);
        self.conditions
            .push(none_of(&format!("pay_in_euros >= {start} AND pay_in_euros < {least}")));
    }

    fn add_sponsor(&mut self, choice: SponsorFilter, places: &[String]) {
        let sponsors = Tag::Sponsor(SponsorStatus::Sponsors);
        if matches!(choice, SponsorFilter::Sponsors | SponsorFilter::Likely) && !places.is_empty() {
            let here = Expression::any(places.iter().map(|place| Tag::SponsorsIn(place)));
            self.exceptions.push(Expression::from(Tag::PartlySponsors).without(here));
        }
        match choice {
            SponsorFilter::All => {}
            SponsorFilter::HideNoSponsor => {
                self.unwanted.push(Tag::Sponsor(SponsorStatus::NoSponsor).into());
            }
            SponsorFilter::Sponsors => self.want_any([sponsors]),
            SponsorFilter::Likely => {
                let silent_us = Expression::All(vec![Tag::Silent.into(), Tag::In("US").into()]);
                self.wanted.push(Expression::Any(vec![sponsors.into(), silent_us]));
                let likely = "(sponsor_status = 'sponsors'
                    OR company_slug IN (SELECT slug FROM company WHERE filer))";
                self.of_job.push(likely.to_owned());
            }
        }
    }

    fn want_any<'a>(&mut self, tags: impl IntoIterator<Item = Tag<'a>>) {
        self.wanted.push(Expression::any(tags));
    }

    /// `select` reads the sort keys in `hit`. It is given a way to select their total.
    fn finish(
        self,
        account_id: &str,
        dialect: Dialect,
        select: impl FnOnce(&mut Query, &dyn Fn(&mut Query) -> String) -> String,
    ) -> Query {
        let Self { mut wanted, unwanted, mut exceptions, mut conditions, floor, of_job, mut query } =
            self;
        if wanted.is_empty() {
            wanted.push(Tag::Every.into());
        }
        if !of_job.is_empty() {
            let of_job = of_job.join(" AND ");
            conditions.push(format!(
                "EXISTS (SELECT 1 FROM job WHERE sort_key = found.rowid AND {of_job})"
            ));
        }
        exceptions.push(Expression::from(Tag::Private).without(Tag::OwnedBy(account_id).into()));
        let broad = unwanted.into_iter().fold(Expression::All(wanted), Expression::without);
        let exceptions = Expression::Any(exceptions);

        let conditions: String = conditions.iter().map(|one| format!(" AND {one}")).collect();
        let found = |query: &mut Query, expression: Expression| {
            let mut arguments = query.param(expression.written(dialect));
            if dialect == Dialect::Postgres {
                arguments += &format!(", {}", query.param(floor));
            }
            format!("FROM job_search({arguments}) AS found WHERE TRUE{conditions}")
        };
        let hits = found(&mut query, broad.clone().without(exceptions.clone()));
        let total = |query: &mut Query| match dialect {
            // FTS5 gives the newest first and stops early. To count, it is quicker to subtract the
            // few exceptions than to test every hit.
            Dialect::Sqlite => {
                let excepted =
                    found(query, Expression::All(vec![broad.clone(), exceptions.clone()]));
                format!("count(*) - (SELECT count(*) {excepted}) {}", found(query, broad.clone()))
            }
            Dialect::Postgres => "count(*) FROM hit".to_owned(),
        };
        // PostgreSQL must find all for the page, so does it once.
        let reuse = if dialect == Dialect::Sqlite { "NOT MATERIALIZED" } else { "MATERIALIZED" };
        let select = select(&mut query, &total);
        query.with_text(format!("WITH hit AS {reuse} (SELECT found.rowid AS key {hits}) {select}"))
    }
}

/// Leaves out the jobs that meet `condition`. SQLite tests this form with a Bloom filter, as it does
/// not `NOT IN`.
fn none_of(condition: &str) -> String {
    format!(
        "CASE WHEN found.rowid IN (SELECT sort_key FROM job WHERE {condition}) THEN FALSE ELSE TRUE END"
    )
}

fn around(place: &Place, km: f64) -> Vec<Tag<'static>> {
    match (place.point, place.state) {
        (Some(centre), _) => {
            let geo::Reach { cells, points } = geo::reach(centre, km);
            cells.into_iter().map(Tag::InCell).chain(points.into_iter().map(Tag::At)).collect()
        }
        (None, Some(state)) => vec![Tag::InState(state)],
        (None, None) => vec![Tag::In(place.country)],
    }
}
