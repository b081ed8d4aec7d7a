//! Finds countries in a sentence, where most words are not places and codes cannot be trusted.

use super::gazetteer::{Meaning, STATE_NAME};
use super::mentions::{Mention, mentions};
use super::{push_new, rows};

/// The countries that a sentence names, directly or by a state or a nationality. A name with two
/// readings, such as Georgia, gives neither.
pub fn countries_named(sentence: &str) -> Vec<&'static str> {
    let mentions = mentions(sentence);
    let is_shouted = !sentence.contains(char::is_lowercase);
    let key_at = |index: Option<usize>| {
        index.and_then(|index| mentions.get(index)).map_or("", |mention| mention.key.as_str())
    };
    let mut countries = Vec::new();
    for (index, mention) in mentions.iter().enumerate() {
        let (before, after) = (key_at(index.checked_sub(1)), key_at(Some(index + 1)));
        let is_pronoun = mention.key == "us"
            && !mention.text.contains('.')
            && (is_shouted || !mention.is_in_capitals())
            && !matches!(before, "the" | "in" | "a" | "")
            && !after.starts_with("citizen");
        let country = named(mention).filter(|_| !is_pronoun);
        if let Some(code) = country.or_else(|| nationality(mention, before, after)) {
            push_new(&mut countries, code);
        }
    }
    countries
}

fn named(mention: &Mention) -> Option<&'static str> {
    let names = mention.senses.iter().filter(|sense| !sense.is_code);
    let mut countries = names.filter_map(|sense| match sense.meaning {
        Meaning::Country(code) => Some(code),
        Meaning::Division(division) if sense.weight == STATE_NAME || is_nation(&mention.key) => {
            Some(division.country)
        }
        _ => None,
    });
    let first = countries.next()?;
    countries.all(|other| other == first).then_some(first)
}

fn is_nation(key: &str) -> bool {
    matches!(key, "england" | "scotland" | "wales" | "northern ireland")
}

/// `Canadian citizen` names a country; `fluent German` and `Latin American citizen` do not.
fn nationality(mention: &Mention, before: &str, after: &str) -> Option<&'static str> {
    if !is_about_status(after) || matches!(before, "latin" | "north" | "south" | "central") {
        return None;
    }
    rows(include_str!("data/peoples.tsv"))
        .find_map(|[code, adjective]| (adjective == mention.key).then_some(code))
}

fn is_about_status(word: &str) -> bool {
    word == "work"
        || ["citizen", "national", "passport", "permanent", "residen", "visa"]
            .iter()
            .any(|stem| word.starts_with(stem))
}
