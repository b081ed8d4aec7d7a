//! Every name that a location may hold, with all that it can mean and how likely each meaning is.

use std::sync::LazyLock;

use compact_str::CompactString;
use foldhash::{HashMap, HashMapExt};

use super::countries::{COUNTRIES, REGIONS, Region, is_member};
use super::mentions::key;
use super::{Point, rows};

/// How likely a meaning is with no other evidence. A city weighs ten times the logarithm of its
/// population, so 50 is a town of 100,000; the other weights are set on that scale.
pub(super) type Weight = i16;

const COUNTRY_NAME: Weight = 80;
pub(super) const STATE_NAME: Weight = 79;
const DIVISION_NAME: Weight = 60;
/// A city this large is what a state or country of the same name usually stands for.
pub(super) const METROPOLIS: Weight = 60;
const SURE_CODE: Weight = 41;
const COUNTRY_CODE: Weight = 40;
const SHARED_CODE: Weight = 35;
/// Loses to meaning nothing, unless a neighbour bears it out.
pub(super) const ONLY_BESIDE: Weight = -1;
/// Most postings come from a few markets: Santa Clara is in California before it is in Cuba.
const LARGE_MARKET: Weight = 5;

/// Country codes that postings use more often for a time zone or a department.
const MISLEADING_CODES: [&str; 10] = ["AI", "AM", "AND", "ET", "EST", "ML", "NA", "PM", "ST", "TV"];

#[derive(Debug, PartialEq)]
pub(super) struct City {
    pub name: &'static str,
    pub country: &'static str,
    /// The postal code of its state or province, where the table has one.
    pub division: &'static str,
    pub thousands: u32,
    pub point: Point,
    /// Standard time, from UTC.
    pub hours: i8,
    weight: Weight,
    other_names: &'static str,
}

#[derive(Debug, PartialEq)]
pub(super) struct Division {
    pub country: &'static str,
    pub code: &'static str,
    code_weight: Weight,
    names: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Country(&'static str),
    Division(&'static Division),
    City(&'static City),
    Region(&'static Region),
    Remote,
    Filler,
    Street,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Sense {
    pub meaning: Meaning,
    pub weight: Weight,
    /// An abbreviation, which is another word when it is not in capitals.
    pub is_code: bool,
}

impl Meaning {
    pub fn country(self) -> Option<&'static str> {
        match self {
            Self::Country(code) => Some(code),
            Self::Division(division) => Some(division.country),
            Self::City(city) => Some(city.country),
            _ => None,
        }
    }
}

pub(super) fn is_large_market(country: &str) -> bool {
    matches!(country, "US" | "GB" | "CA" | "AU" | "CH" | "IL") || is_member("EU", country)
}

impl Division {
    pub fn name(&self) -> &'static str {
        self.names.split('|').next().unwrap_or_default()
    }
}

pub(super) static CITIES: LazyLock<Vec<City>> = LazyLock::new(|| {
    rows(include_str!("data/cities.tsv"))
        .map(|[name, country, division, thousands, position, other_names]| {
            let thousands: u32 = thousands.parse().unwrap_or_default();
            let people = thousands.max(1) as f32 * 1000.0;
            let mut figures = position.split(' ').map(|figure| figure.parse().unwrap_or_default());
            let [north, east, hours] = std::array::from_fn(|_| figures.next().unwrap_or_default());
            let (point, hours) = (Point { north, east }, hours as i8);
            let bonus = if is_large_market(country) { LARGE_MARKET } else { 0 };
            let weight = (people.log10() * 10.0).round() as Weight + bonus;
            City { name, country, division, thousands, point, hours, weight, other_names }
        })
        .collect()
});

static DIVISIONS: LazyLock<Vec<Division>> = LazyLock::new(|| {
    rows(include_str!("data/divisions.tsv"))
        .map(|[country, code, standing, names]| {
            let code_weight = match standing {
                "sure" => SURE_CODE,
                "shared" => SHARED_CODE,
                _ => ONLY_BESIDE,
            };
            Division { country, code, code_weight, names }
        })
        .collect()
});

/// The first words of a longer name are a key too, with a space after them and no sense.
struct Index(HashMap<CompactString, Vec<Sense>>);

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index(HashMap::with_capacity(2 * CITIES.len()));
    index.add_countries();
    index.add_divisions();
    index.add_cities();
    index.add_aliases();
    index.add_words();
    index
});

impl Index {
    fn add(&mut self, names: &str, meaning: Meaning, weight: Weight, is_code: bool) {
        let sense = Sense { meaning, weight, is_code };
        for key in names.split('|').filter(|name| !name.is_empty()).map(key) {
            for (space, _) in key.match_indices(' ') {
                self.0.entry(key[..=space].into()).or_default();
            }
            let senses = self.0.entry(key.into()).or_insert_with(|| Vec::with_capacity(1));
            senses.insert(senses.partition_point(|other| other.weight >= weight), sense);
        }
    }

    fn add_countries(&mut self) {
        for country in COUNTRIES.iter() {
            let meaning = Meaning::Country(country.code);
            self.add(country.name, meaning, COUNTRY_NAME, false);
            self.add(country.other_names, meaning, COUNTRY_NAME, false);
            for code in [country.code, country.alpha3] {
                let misleads = MISLEADING_CODES.contains(&code);
                self.add(code, meaning, if misleads { ONLY_BESIDE } else { COUNTRY_CODE }, true);
            }
        }
        for region in REGIONS.iter() {
            for name in region.names.split('|') {
                self.add(name, Meaning::Region(region), COUNTRY_NAME, name.len() == 2);
            }
        }
    }

    fn add_divisions(&mut self) {
        for division in DIVISIONS.iter() {
            let is_state = matches!(division.country, "US" | "CA") && !division.code.is_empty();
            let weight = if is_state { STATE_NAME } else { DIVISION_NAME };
            self.add(division.names, Meaning::Division(division), weight, false);
            self.add(division.code, Meaning::Division(division), division.code_weight, true);
        }
    }

    fn add_cities(&mut self) {
        for city in CITIES.iter() {
            self.add(city.name, Meaning::City(city), city.weight, false);
            self.add(city.other_names, Meaning::City(city), city.weight, false);
        }
    }

    fn add_aliases(&mut self) {
        for [country, name, aliases] in rows(include_str!("data/aliases.tsv")) {
            if name.is_empty() {
                self.add(aliases, Meaning::Country(country), COUNTRY_NAME, false);
                continue;
            }
            let namesakes = CITIES.iter().filter(|c| c.name == name && c.country == country);
            let Some(city) = namesakes.max_by_key(|city| city.weight) else { continue };
            for alias in aliases.split('|') {
                let is_code = !alias.contains(char::is_lowercase);
                self.add(alias, Meaning::City(city), city.weight + LARGE_MARKET, is_code);
            }
        }
    }

    fn add_words(&mut self) {
        for [kind, words] in rows(include_str!("data/words.tsv")) {
            let meaning = match kind {
                "remote" => Meaning::Remote,
                "street" => Meaning::Street,
                _ => Meaning::Filler,
            };
            self.add(words, meaning, DIVISION_NAME, false);
        }
    }
}

/// What `key` can mean, likeliest first.
pub(super) fn senses(key: &str) -> impl Iterator<Item = Sense> {
    INDEX.0.get(key).into_iter().flatten().copied()
}

/// `words` end in a space.
pub(super) fn starts_a_name(words: &str) -> bool {
    INDEX.0.contains_key(words)
}

/// The country that `text` is the code or the name of, in any case and the usual languages.
pub fn country_code(text: &str) -> Option<&'static str> {
    let key = key(text);
    senses(key.strip_prefix("the ").unwrap_or(&key)).find_map(|sense| match sense.meaning {
        Meaning::Country(code) => Some(code),
        _ => None,
    })
}
