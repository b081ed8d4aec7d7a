//! Which postings an order asks for. Pure.

use std::cmp::Reverse;

use jobwire_geo as geo;
use jobwire_postings::posting::Posting;
use jobwire_postings::reading;
use jobwire_protocol::{ErrorCode, Reading, TaskInput};
use jobwire_text::words;

use crate::catalog::search::phrase_words;
use crate::error::{Error, Result};

/// The country of a posting that says only "Europe".
const EUROPE: &str = "EU";

#[derive(Clone)]
pub struct Matcher {
    phrases: Vec<Vec<String>>,
    places: Vec<Place>,
}

/// A posting is in it if it meets every part that is given.
#[derive(Clone, Default)]
struct Place {
    remote: bool,
    countries: Vec<&'static str>,
    states: Vec<geo::State>,
    cities: Vec<String>,
}

impl Matcher {
    pub fn new(input: &TaskInput) -> Result<Self> {
        let q = input.q.as_deref().unwrap_or_default();
        let phrases = phrase_words(q);
        if phrases.is_empty() && !q.trim().is_empty() {
            let message = "`q` has no word in it. Give words, or leave it out for every posting.";
            return Err(Error::invalid(message).with_field("input.q"));
        }
        let places = input.places.iter().map(|name| Place::named(name));
        Ok(Self { phrases, places: places.collect::<Result<_>>()? })
    }

    /// Whether a list's entry, which has no text and often no exact place, is worth fetching.
    pub fn may_want(&self, listed: &Posting) -> bool {
        let is_vague = || geo::locate(&listed.location).countries.is_empty();
        self.has_words(&[&listed.title, &listed.company])
            && (is_vague() || self.is_in_place(listed))
    }

    /// Those that match, best first: with the words in their title, then the newest.
    pub fn select<T>(&self, mut items: Vec<T>, posting: impl Fn(&T) -> &Posting) -> Vec<T> {
        items.retain(|item| {
            let posting = posting(item);
            !posting.closed
                && self.has_words(&[&posting.title, &posting.company, &posting.description])
                && self.is_in_place(posting)
        });
        items.sort_by_cached_key(|item| {
            let posting = posting(item);
            Reverse((self.is_in_title(posting), posting.posted_at))
        });
        items
    }

    pub fn is_in_title(&self, posting: &Posting) -> bool {
        self.has_words(&[&posting.title])
    }

    fn has_words(&self, fields: &[&str]) -> bool {
        if self.phrases.is_empty() {
            return true;
        }
        let fields: Vec<Vec<String>> = fields.iter().map(|field| words(field)).collect();
        self.phrases.iter().all(|phrase| {
            fields.iter().any(|field| field.windows(phrase.len()).any(|run| run == phrase))
        })
    }

    fn is_in_place(&self, posting: &Posting) -> bool {
        if self.places.is_empty() {
            return true;
        }
        // Reading a posting is the slow part, so it waits until a place needs it.
        let reading = std::cell::LazyCell::new(|| reading::read(posting));
        let cities = geo::locate(&posting.location).cities;
        let states = geo::states(&posting.location);
        self.places.iter().any(|place| {
            meets(&place.cities, &cities) && meets(&place.states, &states) && place.admits(&reading)
        })
    }
}

fn meets<T: PartialEq>(wanted: &[T], found: &[T]) -> bool {
    wanted.is_empty() || wanted.iter().any(|one| found.contains(one))
}

impl Place {
    fn named(name: &str) -> Result<Self> {
        let mut place = Self::default();
        let mut is_european = ["EU", "EUR"].iter().any(|id| id.eq_ignore_ascii_case(name.trim()));
        if let Some(countries) = geo::region(name).or_else(|| Some(vec![geo::country_code(name)?]))
        {
            place.countries = countries;
        } else {
            let located = geo::locate(name);
            // A bare `Portland` is any of them, and `Portland, ME` only one.
            let is_bare_city = !located.cities.is_empty() && !name.contains(',');
            let states = if is_bare_city { Vec::new() } else { geo::states(name) };
            let is_narrow = !located.cities.is_empty() || !states.is_empty();
            // `Bavaria` would widen to its whole country, and be charged for as such.
            if !is_narrow && located.region_countries.is_empty() && !located.remote {
                let message = format!(
                    "\"{name}\" is no place that can be searched. Name a city, a country, a state of \
                     the US, Canada or Australia, EU or REMOTE."
                );
                return Err(Error::new(ErrorCode::UnknownPlace, message).with_field("input.places"));
            }
            is_european = located.europe && located.cities.is_empty();
            let countries = [located.countries, located.region_countries].concat();
            place = Self { remote: located.remote, countries, states, cities: located.cities };
        }
        place.countries.extend(is_european.then_some(EUROPE));
        Ok(place)
    }

    fn admits(&self, reading: &Reading) -> bool {
        let remote = reading.remote_countries.iter().flatten();
        let mut countries = reading.countries.iter().chain(remote).chain([&reading.country]);
        (!self.remote || reading.is_remote)
            && (self.countries.is_empty()
                || countries.any(|one| self.countries.contains(&one.as_str())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const POSTINGS: [[&str; 3]; 10] = [
        ["Account Executive", "Berlin, Germany", "You sell our backend."],
        ["Backend Engineer", "München", "C++ and machine learning."],
        ["Backend Developer", "Berlin", "Learning about machine tools."],
        ["Backend Lead", "London, ON", "C"],
        ["Designer", "Remote - Europe", ""],
        ["Nurse", "Remote - US", ""],
        ["Welder", "Houston", ""],
        ["Driver", "Paris, TX", ""],
        ["Baker", "Portland, OR", ""],
        ["Sailor", "Portland, ME", ""],
    ];

    fn titles(q: &str, places: &[&str]) -> Result<Vec<&'static str>> {
        let places = places.iter().map(|place| (*place).to_owned()).collect();
        let input = TaskInput { boards: Vec::new(), q: Some(q.to_owned()), places, max_results: 9 };
        let postings = POSTINGS.map(|fields| {
            let [title, location, description] = fields.map(str::to_owned);
            (fields[0], Posting { title, location, description, ..Posting::default() })
        });
        let selected = Matcher::new(&input)?.select(postings.into(), |(_, posting)| posting);
        Ok(selected.into_iter().map(|(title, _)| title).collect())
    }

    #[test]
    fn words_match_as_in_search_and_titles_come_first() {
        assert_eq!(
            titles("backend", &["Berlin"]).unwrap(),
            ["Backend Developer", "Account Executive"]
        );
        assert_eq!(titles("\"machine learning\"", &[]).unwrap(), ["Backend Engineer"]);
        assert_eq!(titles("c", &[]).unwrap(), ["Backend Lead"]);
    }

    #[test]
    fn a_place_is_a_city_a_country_a_region_or_remote() {
        assert_eq!(
            titles("", &["Munich", "canada"]).unwrap(),
            ["Backend Engineer", "Backend Lead"]
        );
        assert_eq!(titles("", &["London"]).unwrap(), [""; 0]);
        assert_eq!(titles("", &["REMOTE"]).unwrap(), ["Designer", "Nurse"]);
        assert_eq!(titles("", &["Remote US"]).unwrap(), ["Nurse"]);
        assert_eq!(titles("", &["EU"]).unwrap().len(), 4);
        for vague in ["Bavaria", "Midwest", "Xyzzy", ""] {
            assert_eq!(
                titles("", &[vague]).unwrap_err().code(),
                ErrorCode::UnknownPlace,
                "{vague}"
            );
        }
    }

    #[test]
    fn a_state_takes_in_its_cities_and_tells_namesakes_apart() {
        assert_eq!(titles("", &["Texas"]).unwrap(), ["Welder", "Driver"]);
        assert_eq!(titles("", &["TX"]).unwrap(), ["Welder", "Driver"]);
        assert_eq!(titles("", &["Ontario"]).unwrap(), ["Backend Lead"]);
        assert_eq!(titles("", &["Portland"]).unwrap(), ["Baker", "Sailor"]);
        assert_eq!(titles("", &["Portland, Maine"]).unwrap(), ["Sailor"]);
    }
}
