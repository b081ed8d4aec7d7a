//! Reads a posting's location field.

use super::gazetteer::{Meaning, Weight};
use super::mentions::{Joint, Mention, mentions};
use super::push_new;
use super::resolve::resolve;
use crate::text::clip;

/// Several hundred places fit; the rest of a longer text is not read.
const MAX_CHARS: usize = 20_000;
/// A city this large is what a state or country of the same name usually stands for.
const METROPOLIS: Weight = 60;

/// What a location says, each list in order of appearance.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Located {
    pub countries: Vec<&'static str>,
    /// It offers remote work. Hybrid work does not count.
    pub remote: bool,
    /// It names Europe, a part of it or EMEA.
    pub europe: bool,
    /// One spelling for each city: `München` and `Munich` are both `Munich`.
    pub cities: Vec<String>,
    /// The members of the regions that it names, such as `LatAm` or `DACH`.
    pub region_countries: Vec<&'static str>,
}

pub fn locate(text: &str) -> Located {
    let mentions = mentions(clip(text, MAX_CHARS));
    let meanings = resolve(&mentions);
    let mut located = Located::default();
    let mut previous = None;
    for (mention, &meaning) in mentions.iter().zip(&meanings) {
        match meaning {
            Some(Meaning::Remote) => located.remote = true,
            Some(Meaning::Region(region)) => {
                located.europe |= region.is_european();
                for &code in &region.members {
                    push_new(&mut located.region_countries, code);
                }
            }
            Some(place) => {
                if let Some(code) = place.country() {
                    push_new(&mut located.countries, code);
                }
                if let Some(city) = city(mention, place, previous) {
                    push_new(&mut located.cities, city.to_owned());
                }
            }
            None => {}
        }
        previous = meaning;
    }
    located
}

/// `New York` alone is the city, but not after `Albany`.
fn city(mention: &Mention, place: Meaning, previous: Option<Meaning>) -> Option<&'static str> {
    match (previous, place) {
        (_, Meaning::City(city)) => Some(city.name),
        (Some(Meaning::City(town)), Meaning::Division(division))
            if mention.joint != Joint::Break
                && town.country == division.country
                && (town.division == division.code || town.division.is_empty()) =>
        {
            None
        }
        _ => mention.senses.iter().find_map(|sense| match sense.meaning {
            Meaning::City(city) if !sense.is_code && sense.weight >= METROPOLIS => {
                (Some(city.country) == place.country()).then_some(city.name)
            }
            _ => None,
        }),
    }
}
