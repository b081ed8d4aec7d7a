//! The states and provinces that a location lies in.

use super::gazetteer::Meaning;
use super::mentions::mentions;
use super::push_new;
use super::resolve::resolve;
use crate::text::clip;

/// Only for these does the table of cities say which state each is in.
const COUNTRIES: [&str; 3] = ["US", "CA", "AU"];
const MAX_CHARS: usize = 20_000;

/// A country's code, and the state's postal code.
pub type State = (&'static str, &'static str);

/// Those that `text` names, and those of the cities that it names.
pub fn states(text: &str) -> Vec<State> {
    let mut states = Vec::new();
    for meaning in resolve(&mentions(clip(text, MAX_CHARS))).into_iter().flatten() {
        let (country, code) = match meaning {
            Meaning::Division(division) => (division.country, division.code),
            Meaning::City(city) => (city.country, city.division),
            _ => continue,
        };
        if COUNTRIES.contains(&country) && !code.is_empty() {
            push_new(&mut states, (country, code));
        }
    }
    states
}
