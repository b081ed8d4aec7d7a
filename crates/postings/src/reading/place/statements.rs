//! What a posting's title and text state about the place of this job.
//!
//! Only statements about the role count. "We are a remote-first company" and "our offices in Oslo"
//! describe the employer, and appear on office jobs too.

use std::sync::LazyLock;

use jobwire_geo::{self as geo, Located};
use jobwire_text::{clip, pattern};
use regex::Regex;

use crate::posting::Posting;

/// The longest stretch of a sentence that is searched for places, in characters.
const CLAUSE: usize = 160;
/// How many statements of one kind are read.
const MOST_STATEMENTS: usize = 50;

#[derive(Debug, Clone, Default)]
pub(super) struct Area {
    pub countries: Vec<&'static str>,
    pub region_countries: Vec<&'static str>,
    pub is_european: bool,
}

impl Area {
    pub fn add(&mut self, place: &Located) {
        self.countries.extend(&place.countries);
        self.region_countries.extend(&place.region_countries);
        self.is_european |= place.europe;
    }

    pub fn is_empty(&self) -> bool {
        self.countries.is_empty() && self.region_countries.is_empty()
    }

    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_empty() { other() } else { self }
    }

    /// Cities are left out: in prose, too many are ordinary words.
    fn in_prose(text: &str) -> Self {
        Self { countries: geo::countries_named(text), ..Self::from(&geo::locate(text)) }
    }
}

impl From<&Located> for Area {
    fn from(place: &Located) -> Self {
        let mut area = Self::default();
        area.add(place);
        area
    }
}

/// Ignores case, and keeps `\b` to ASCII so that accented text stays on the fast path.
fn caseless(source: &str) -> Regex {
    let source = source.replace(r"\b", r"(?-u:\b)").replace('\n', "");
    pattern(&format!("(?im){source}"))
}

static REMOTE_IN_TITLE: LazyLock<Regex> =
    LazyLock::new(|| caseless(r"\b(remote|remoto|télétravail|work from home|wfh)\b"));

static EXCEPTION: LazyLock<Regex> = LazyLock::new(|| {
    caseless(
        r"(?:\b(?:remote(?:ly)?|anywhere|based|reside|located|hir(?:e|ing) (?:across|in|from))\b[^\n]{0,80}
\b(?:except|excluding|excl\.|other than|apart from)
|\b(?:cannot|can['’]t|unable to|not able to) (?:hire|employ)(?: [a-z]+){0,3} in) ([^\n;)]*)",
    )
});

static LOCATION_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    caseless(
        r"(^[^a-z\n]{0,8}|\| )((job|work|office|primary) )?
(locations?|workplace|standort|arbeitsort|lieu|localisation|ubicación|locatie|standplaats)
\** ?:[ *\n]*",
    )
});

static RESIDENCE: LazyLock<Regex> = LazyLock::new(|| {
    caseless(
        r"\b(must|need to|required to|should) (currently |physically )*
(reside|live|be (currently |physically )?(based|located|living|resident)) (anywhere )?(in|within)\b
|\bopen (only )?to ([a-z]+ )?(candidates|applicants|people|residents|those)
( who are| who live| based| located| living| residing| anywhere)* (in|within|across|from|of)\b
|\bremote(ly)?( role| position| job| opportunity)?,?( based| from)?( anywhere)? (in|within|from)\b
|\b(work|based|located) (from )?anywhere (in|within|across)\b",
    )
});

static WORK_RIGHTS: LazyLock<Regex> = LazyLock::new(|| {
    caseless(
        r"\b(authori[sz](ed|ation)|eligib(le|ility)|rights?|entitled|permitted|able) to
( legally| lawfully| live and)? work( legally| lawfully)? (in|within)\b
|\bwork (authori[sz]ation|permit|visa)\b|\bmust be an? [a-z. ]{2,20} citizen",
    )
});

/// What employers say under every job, wherever it is.
static BOILERPLATE: LazyLock<Regex> =
    LazyLock::new(|| caseless(r"\b(if|e-?verify|i-9|for ([a-z.-]+ ){0,2}(roles|positions))\b"));

/// Where a list of allowed places ends.
static CLAUSE_END: LazyLock<Regex> = LazyLock::new(|| {
    caseless(r"[\n;|!]|\b(except|excluding|outside|but|not|with|for|where|while|to|up)\b")
});

static DOUBT: LazyLock<Regex> = LazyLock::new(|| {
    caseless(r"\b(if|not|no|non|cannot|hybrid|partly|partially|days?|weeks|salary|pay)\b|n['’]t\b")
});

static WORKING_HOURS: LazyLock<Regex> = LazyLock::new(|| caseless(r"\b(time ?zones?|hours)\b"));

static WORLDWIDE: LazyLock<Regex> = LazyLock::new(|| {
    caseless(
        r"\b(worldwide|in the world|remote[^a-z;]+(global|international)|global[^a-z;]+remote)",
    )
});

pub(super) fn is_worldwide(location: &str) -> bool {
    WORLDWIDE.is_match(location)
}

/// The countries that the location or the text takes out of a region.
pub(super) fn excepted(posting: &Posting) -> Vec<&'static str> {
    let rules = [&posting.location, &posting.description].map(|text| EXCEPTION.captures_iter(text));
    let named = rules.into_iter().flatten().take(MOST_STATEMENTS);
    named.flat_map(|rule| geo::countries_named(&rule[1])).collect()
}

/// The place that the text or the title gives, for a posting whose location gives none.
pub(super) fn workplace(posting: &Posting) -> Area {
    labelled_area(labelled_locations(&posting.description)).or_else(|| title_area(&posting.title))
}

/// Where a remote hire must live.
pub(super) fn remote_limit(posting: &Posting) -> Area {
    let (title, text) = (&posting.title, &posting.description);
    // Without the word, a country in a title may be the market that the role serves.
    let titled = if REMOTE_IN_TITLE.is_match(title) { title_area(title) } else { Area::default() };
    // An office's city says nothing of where remote staff live.
    let without_cities =
        labelled_locations(text).filter(|line| geo::locate(line).cities.is_empty());
    titled.or_else(|| residence(text)).or_else(|| labelled_area(without_cities))
}

/// The countries in which a hire must live, or be allowed to work.
pub(super) fn work_rights(text: &str) -> Vec<&'static str> {
    let demands = WORK_RIGHTS.find_iter(text).take(MOST_STATEMENTS);
    let demands = demands.map(|hit| line_around(text, hit.start()));
    let named = demands.filter(|it| !BOILERPLATE.is_match(it)).flat_map(geo::countries_named);
    named.chain(residence(text).countries).collect()
}

fn residence(text: &str) -> Area {
    let rules = RESIDENCE.find_iter(text).take(MOST_STATEMENTS).filter_map(|hit| {
        let rest = clip(&text[hit.end()..], CLAUSE);
        let places = CLAUSE_END.splitn(rest, 2).next()?;
        let is_rule = !DOUBT.is_match(line_around(&text[..hit.end() + places.len()], hit.start()));
        (is_rule && !WORKING_HOURS.is_match(places)).then(|| Area::in_prose(places))
    });
    first_known(rules)
}

fn labelled_area<'a>(lines: impl Iterator<Item = &'a str>) -> Area {
    let lines = lines.filter(|line| !WORKING_HOURS.is_match(line));
    let places = lines.filter_map(|line| CLAUSE_END.splitn(line, 2).next());
    first_known(places.map(|places| {
        let is_prose = places.split_whitespace().count() > 8;
        if is_prose { Area::in_prose(places) } else { Area::from(&geo::locate(places)) }
    }))
}

fn first_known(mut areas: impl Iterator<Item = Area>) -> Area {
    areas.find(|area| !area.is_empty()).unwrap_or_default()
}

/// The places after the role's name, as in `Account Executive (Remote, Spain)`.
fn title_area(title: &str) -> Area {
    title
        .find([',', '(', '|', '-', '–'])
        .map_or_else(Area::default, |at| Area::in_prose(&title[at..]))
}

pub(super) fn labelled_locations(text: &str) -> impl Iterator<Item = &str> {
    let lines = LOCATION_LABEL.find_iter(text).map(|label| clip(&text[label.end()..], CLAUSE));
    lines.take(MOST_STATEMENTS).filter_map(|rest| rest.split(['\n', '|']).next())
}

/// The text has a line for each sentence. This goes only as far as a clause reaches on either side.
fn line_around(text: &str, at: usize) -> &str {
    let before = &text[text.floor_char_boundary(at.saturating_sub(CLAUSE))..at];
    let start = at - before.rsplit('\n').next().unwrap_or_default().len();
    &text[start..at + clip(&text[at..], CLAUSE).lines().next().unwrap_or_default().len()]
}
