//! The countries of a location that are only a guess: `Cambridge`, `Georgia` or `CA`, with nothing
//! beside it to say which.

use jobwire_text::clip;

use super::gazetteer::{Meaning, Weight, is_large_market};
use super::mentions::{Joint, Mention, mentions};
use super::push_new;
use super::resolve::resolve;

const MAX_CHARS: usize = 20_000;
/// About a sixth of the people: Birmingham in Alabama beside that in England.
const EVEN: Weight = 8;
/// A hundredth of the people.
const UNLIKELY: Weight = 20;
/// A posting that says just `Barcelona` seldom comes from Venezuela.
const SMALL_MARKET: Weight = 10;
const LONGEST_ADDRESS: usize = 60;
const MOST_ADDRESSES: usize = 20;

/// How likely a place is beside the best-known one of its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Odds {
    Even,
    Unlikely,
    Slight,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Guess<'a> {
    /// The first word of the name, as it was written.
    word: &'a str,
    /// What [`locate`](super::locate) gives.
    pub country: &'static str,
    /// Likeliest first.
    pub rivals: Vec<(&'static str, Odds)>,
}

pub fn guesses(location: &str) -> Vec<Guess<'_>> {
    let mentions = mentions(clip(location, MAX_CHARS));
    let meanings = resolve(&mentions);
    let mut guesses: Vec<Guess> = Vec::new();
    for (index, (mention, meaning)) in mentions.iter().zip(&meanings).enumerate() {
        let Some((meaning, country)) = meaning.and_then(|it| Some((it, it.country()?))) else {
            continue;
        };
        let is_qualified = index > 0 && qualifies(mention, meaning, meanings[index - 1]);
        let rivals = if is_qualified { Vec::new() } else { rivals(mention, meaning) };
        match guesses.iter_mut().find(|guess| guess.country == country) {
            // A country stays a guess only if all its places could be in one other.
            Some(guess) => guess.rivals.retain_mut(|(rival, odds)| {
                let shared = rivals.iter().find(|(other, _)| other == rival);
                shared.inspect(|(_, other)| *odds = (*odds).max(*other)).is_some()
            }),
            None => guesses.push(Guess { word: mention.text, country, rivals }),
        }
    }
    guesses.retain(|guess| !guess.rivals.is_empty());
    guesses
}

impl Guess<'_> {
    /// The countries in which `text` puts this place, as `Cambridge, MA` does.
    pub fn addresses_in(&self, text: &str) -> Vec<&'static str> {
        let mut countries = Vec::new();
        for (at, _) in text.match_indices(self.word).take(MOST_ADDRESSES) {
            let mentions = mentions(clip(&text[at..], LONGEST_ADDRESS));
            if let Some(pair @ [_, container]) = mentions.get(..2)
                && container.joint == Joint::Comma
                && let [Some(town), Some(outer @ (Meaning::Division(_) | Meaning::Country(_)))] =
                    resolve(pair)[..]
                && let Some(country) = outer.country().filter(|_| town.country() == outer.country())
            {
                push_new(&mut countries, country);
            }
        }
        countries
    }
}

/// Whether it forms an address with the place before it, or with a town that the table lacks.
fn qualifies(mention: &Mention, meaning: Meaning, previous: Option<Meaning>) -> bool {
    let is_city = |place| matches!(place, Meaning::City(_));
    match previous {
        Some(place) => {
            mention.joint != Joint::Break
                && place.country() == meaning.country()
                && !(is_city(place) && is_city(meaning))
        }
        None => mention.joint == Joint::Comma && !is_city(meaning),
    }
}

fn rivals(mention: &Mention, meaning: Meaning) -> Vec<(&'static str, Odds)> {
    let senses = || mention.senses.iter().filter(|sense| sense.weight > 0);
    let Some(chosen) = senses().find(|sense| sense.meaning == meaning) else { return Vec::new() };
    let is_large = |place: Meaning| place.country().is_some_and(is_large_market);
    let mut rivals: Vec<(&str, Odds)> = Vec::new();
    for sense in senses().filter(|sense| sense.is_code == chosen.is_code) {
        let is_smaller = is_large(meaning) && !is_large(sense.meaning) && !sense.is_code;
        let odds = match chosen.weight - sense.weight + if is_smaller { SMALL_MARKET } else { 0 } {
            ..=EVEN => Odds::Even,
            // `Mexico` is never the town in Missouri.
            _ if !matches!(meaning, Meaning::City(_)) => continue,
            gap if gap <= UNLIKELY => Odds::Unlikely,
            _ => Odds::Slight,
        };
        let is_new = |code: &&str| {
            Some(*code) != meaning.country() && rivals.iter().all(|(known, _)| known != code)
        };
        if let Some(country) = sense.meaning.country().filter(is_new) {
            rivals.push((country, odds));
        }
    }
    rivals
}
