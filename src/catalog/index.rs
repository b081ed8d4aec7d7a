//! The search index. Each database's own full-text index holds the words that we split, and every
//! filter as one more word, so one index answers a whole search. Its row id is the job's sort key.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

use jobwire_fit::skills::{self, Skill};
use jobwire_geo::{self as geo, Point, State};
use jobwire_postings::posting::Posting;
use jobwire_postings::reading::offers_an_office_too;
use jobwire_protocol::{JobType, Level, Reading, SponsorStatus, Track};
use jobwire_text::{clip, fingerprint, spaced, split_words};
use rayon::prelude::*;
use tokio::task::spawn_blocking;

use crate::error::Result;
use crate::store::{Bind, Dialect, Json, Query, Tx, sql};

/// Raise this when the words or tags of a posting change.
pub const VERSION: i64 = 6;

pub const LONGEST_WORD: usize = 64;
pub const MOST_YEARS: i64 = 60;
/// Pay is indexed in bands of this many euros a year, up to the last.
pub const PAY_BAND: f64 = 5_000.0;
const LAST_PAY_BAND: f64 = 80.0;
/// PostgreSQL keeps no position beyond 16,383.
const MOST_WORDS: usize = 16_000;
/// Between two fields, so that no phrase runs from one into the next.
const GAP: &str = "_";

/// A fact of a job as a word. Each starts with `_`, which no word of a text can.
#[derive(Clone, Copy)]
pub enum Tag<'a> {
    Every,
    Private,
    OwnedBy(&'a str),
    In(&'a str),
    Remote,
    /// Remote, and silent on where a hire must live.
    RemoteAnywhere,
    /// Remote, with no office to choose instead.
    RemoteOnly,
    Type(JobType),
    /// The two that nearly every search has, so that it walks one list for them.
    TypeIn(JobType, &'a str),
    Track(Track),
    Sponsor(SponsorStatus),
    /// Says nothing at all of sponsorship.
    Silent,
    MoreYearsThan(i64),
    PaidIn(&'a str),
    /// Its top pay reaches this band.
    PaysFrom(u8),
    /// It offers to sponsor in some of its countries alone.
    PartlySponsors,
    SponsorsIn(&'a str),
    At(Point),
    InCell(Point),
    InState(State),
    Level(Level),
    /// It names this tool, in any spelling.
    Uses(Skill),
    Undated,
    /// A word of its title or of its employer's name.
    Named(&'a str),
}

impl fmt::Display for Tag<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tag = |kind: &str, value: &dyn fmt::Display| {
            write!(f, "_{kind}_")?;
            write!(OneWord(&mut *f), "{value}")
        };
        match *self {
            Self::Every => tag("every", &""),
            Self::Private => tag("private", &""),
            Self::OwnedBy(account_id) => tag("owner", &fingerprint(&account_id)),
            Self::In(country) => tag("in", &country),
            Self::Remote => tag("remote", &""),
            Self::RemoteAnywhere => tag("remote", &"anywhere"),
            Self::RemoteOnly => tag("remote", &"only"),
            Self::Type(job_type) => tag("type", &job_type),
            Self::TypeIn(job_type, country) => tag("typein", &format_args!("{job_type}{country}")),
            Self::Track(track) => tag("track", &track),
            Self::Sponsor(status) => tag("sponsor", &status),
            Self::Silent => tag("silent", &""),
            Self::MoreYearsThan(years) => tag("over", &years),
            Self::PaidIn(currency) => tag("pay", &currency),
            Self::PaysFrom(band) => tag("from", &band),
            Self::PartlySponsors => tag("sponsor", &"partly"),
            Self::SponsorsIn(country) => tag("sponsorin", &country),
            Self::At(Point { north, east }) => tag("at", &format_args!("{north:04x}{east:04x}")),
            Self::InCell(Point { north, east }) => {
                tag("cell", &format_args!("{north:04x}{east:04x}"))
            }
            Self::InState((country, code)) => tag("state", &format_args!("{country}{code}")),
            Self::Level(level) => tag("level", &level),
            Self::Uses(skill) => tag("uses", &hex::encode(skill.name())),
            Self::Undated => tag("undated", &""),
            Self::Named(word) => tag("named", &hex::encode(clip(word, LONGEST_WORD))),
        }
    }
}

/// Passes on only letters and digits, in lower case.
struct OneWord<W>(W);

impl<W: Write> Write for OneWord<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut kept = text.chars().filter(char::is_ascii_alphanumeric);
        kept.try_for_each(|letter| self.0.write_char(letter.to_ascii_lowercase()))
    }
}

/// A posting's words and tags, separated by spaces.
pub struct Document(String);

impl Document {
    pub fn new(posting: &Posting, reading: &Reading) -> Self {
        Self::of_words(posting, reading, &spaced(&posting.description))
    }

    /// `body` is the description, as `spaced` gives it.
    pub fn of_words(posting: &Posting, reading: &Reading, body: &str) -> Self {
        let (title, company) = (spaced(&posting.title), spaced(&posting.company));
        let mut terms = String::with_capacity(body.len() + 1024);
        for tag in tags(posting, reading) {
            _ = write!(terms, "{tag} ");
        }
        for word in split_words(&title).chain(split_words(&company)) {
            _ = write!(terms, "{} ", Tag::Named(word));
        }
        for field in [&title, &company, body] {
            if needs_no_clipping(field) {
                terms.push_str(&field[1..]);
            } else {
                let words = split_words(field).take(MOST_WORDS);
                terms.extend(words.flat_map(|word| [clip(word, LONGEST_WORD), " "]));
            }
            terms.push_str(GAP);
            terms.push(' ');
        }
        Self(terms)
    }

    fn written(self, owner: Option<&str>, dialect: Dialect) -> String {
        let terms = match owner {
            Some(id) => format!("{} {} {}", Tag::Private, Tag::OwnedBy(id), self.0),
            None => self.0,
        };
        match dialect {
            Dialect::Sqlite => terms,
            Dialect::Postgres => tsvector(&terms),
        }
    }
}

/// A word takes two bytes with its space, and one too long would fill a stretch of half its length.
fn needs_no_clipping(spaced: &str) -> bool {
    let mut stretches = spaced.as_bytes().chunks(LONGEST_WORD / 2);
    spaced.len() < 2 * MOST_WORDS && stretches.all(|stretch| stretch.contains(&b' '))
}

fn tags<'a>(posting: &Posting, reading: &'a Reading) -> Vec<Tag<'a>> {
    let Reading { job_type, track, sponsor_status, .. } = *reading;
    let mut tags =
        vec![Tag::Every, Tag::Type(job_type), Tag::Track(track), Tag::Sponsor(sponsor_status)];
    let places = reading.countries.iter().chain(reading.remote_countries.iter().flatten());
    let places = places.chain([&reading.country]);
    tags.extend(places.flat_map(|place| [Tag::In(place), Tag::TypeIn(job_type, place)]));
    tags.extend((0..reading.yoe_min.unwrap_or(0).min(MOST_YEARS)).map(Tag::MoreYearsThan));
    tags.extend(reading.salary.iter().filter_map(|pay| pay.currency.as_deref()).map(Tag::PaidIn));
    let is_silent =
        sponsor_status == SponsorStatus::Unconfirmed && reading.sponsor_detail.is_none();
    tags.extend(is_silent.then_some(Tag::Silent));
    if reading.is_remote {
        tags.push(Tag::Remote);
        tags.extend(reading.remote_countries.is_none().then_some(Tag::RemoteAnywhere));
        tags.extend((!offers_an_office_too(&posting.location)).then_some(Tag::RemoteOnly));
    }
    tags.extend(posting.posted_at.is_none().then_some(Tag::Undated));
    tags.push(Tag::Level(jobwire_fit::level(&posting.title, reading)));
    tags.extend(
        pay_in_euros(reading).into_iter().flat_map(|pay| 0..=pay_band(pay)).map(Tag::PaysFrom),
    );
    tags.extend(reading.sponsor_countries.as_ref().map(|_| Tag::PartlySponsors));
    tags.extend(reading.sponsor_countries.iter().flatten().map(|code| Tag::SponsorsIn(code)));
    // The reader may have settled a town's name on another country than the likeliest.
    let is_own = |country: &str| reading.countries.iter().any(|own| own == country);
    if geo::locate(&posting.location).countries.into_iter().all(is_own) {
        let points = geo::points(&posting.location).into_iter();
        tags.extend(points.flat_map(|point| [Tag::At(point), Tag::InCell(point.cell())]));
        tags.extend(geo::states(&posting.location).into_iter().map(Tag::InState));
    }
    let named =
        [&posting.title, &posting.description].into_iter().flat_map(|text| skills::find(text));
    tags.extend(named.filter(|skill| skill.is_tool()).map(Tag::Uses));
    tags
}

pub fn pay_in_euros(reading: &Reading) -> Option<f64> {
    let salary = reading.salary.as_ref()?;
    geo::convert(salary.top_yearly()?, salary.currency.as_deref()?, "EUR")
}

pub fn pay_band(euros: f64) -> u8 {
    (euros / PAY_BAND).min(LAST_PAY_BAND) as u8
}

/// PostgreSQL's index holds no positions, and fetching a row's vector to test a phrase takes long.
/// So a row also has a word for each pair of neighbours, which rules out most that lack the phrase.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair(u32);

impl Pair {
    /// A usual posting has one in fifteen. More would rule out more, and slow every import.
    const KINDS: u32 = 8192;

    pub fn of(first: &str, second: &str) -> Self {
        let mut sum = crc32fast::Hasher::new();
        [first, " ", second].iter().for_each(|part| sum.update(part.as_bytes()));
        Self(sum.finalize() % Self::KINDS)
    }
}

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "~{:x}", self.0)
    }
}

/// A literal, which bypasses PostgreSQL's own parser. No word holds a quote or a backslash.
fn tsvector(terms: &str) -> String {
    let mut positions: BTreeMap<&str, String> = BTreeMap::new();
    for (term, position) in terms.split_ascii_whitespace().zip(1..) {
        let list = positions.entry(term).or_default();
        _ = write!(list, "{}{position}", if list.is_empty() { ':' } else { ',' });
    }
    let words = Vec::from_iter(terms.split_ascii_whitespace().skip_while(|it| it.starts_with('_')));
    let pairs = BTreeSet::from_iter(words.array_windows().map(|[a, b]| Pair::of(a, b)));
    let mut literal = String::with_capacity(3 * terms.len());
    positions.iter().for_each(|(term, list)| _ = write!(literal, "'{term}'{list} "));
    pairs.iter().for_each(|pair| _ = write!(literal, "'{pair}' "));
    literal
}

pub struct Addition {
    pub sort_key: i64,
    pub owner: Option<String>,
    pub document: Document,
}

pub async fn add(tx: &mut Tx, mut additions: Vec<Addition>) -> Result<()> {
    const ROWS_AT_ONCE: usize = 200;
    let dialect = tx.dialect();
    // FTS5 writes a new segment whenever a row id is lower than the last.
    additions.sort_by_key(|addition| addition.sort_key);
    let write =
        move |one: Addition| (one.sort_key, one.document.written(one.owner.as_deref(), dialect));
    let written: Vec<(i64, String)> = match dialect {
        Dialect::Sqlite => additions.into_iter().map(write).collect(),
        Dialect::Postgres => {
            spawn_blocking(move || additions.into_par_iter().map(write).collect()).await?
        }
    };
    if dialect == Dialect::Postgres && !written.is_empty() {
        // New rows wait in a list, and moving them into the index costs much the same for few as for many.
        let text = "SELECT set_config('gin_pending_list_limit', '16MB', TRUE),
            set_config('work_mem', '64MB', TRUE)";
        sql!(text).execute(&mut *tx).await?;
    }
    for some in written.chunks(ROWS_AT_ONCE) {
        let mut insert = Query::default();
        let rows =
            insert.rows(some.iter().map(|(key, terms)| [key.into_param(), terms.into_param()]));
        let terms = if dialect == Dialect::Postgres { "column2::tsvector" } else { "column2" };
        let text = format!(
            "INSERT INTO job_search (rowid, terms) SELECT column1, {terms} FROM (VALUES {rows}) AS new"
        );
        insert.with_text(text).execute(&mut *tx).await?;
    }
    Ok(())
}

/// Takes jobs out under their present sort keys.
pub async fn remove(tx: &mut Tx, job_ids: &[String]) -> Result<()> {
    if !job_ids.is_empty() {
        let text = "DELETE FROM job_search WHERE rowid IN
            (SELECT sort_key FROM job WHERE id IN (SELECT value FROM json_each($1)))";
        sql!(text, Json(job_ids)).execute(tx).await?;
    }
    Ok(())
}
