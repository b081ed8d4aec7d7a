//! Reads where a job is, whether it is remote, and where a remote hire may live.
//!
//! The sources, best first: the board's own fields, the location, the title, the text.

mod namesakes;
mod remote;
mod statements;
#[cfg(test)]
mod tests;

use jobwire_geo::{self as geo, Located};

use self::statements::Area;
use super::prose::Prose;
use crate::posting::Posting;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Places {
    /// The first of `countries`, else `EU`, `REMOTE` or `XX`.
    pub country: String,
    pub countries: Vec<String>,
    /// Others that a name in the location could mean, where the text does not settle it.
    pub possible_countries: Vec<String>,
    pub is_remote: bool,
    /// Empty when the posting sets no limit, or does not say.
    pub remote_countries: Vec<String>,
}

pub fn read(posting: &Posting, prose: &Prose) -> Places {
    let located = geo::locate(&posting.location);
    let is_remote = remote::is_offered(posting, prose, &located);
    let mut allowed = if is_remote { remote_area(posting, &located) } else { Area::default() };
    let mut area = Area::from(&located);
    area.countries = countries(posting, &located);
    let mut area = area.or_else(|| allowed.clone()).or_else(|| statements::workplace(posting));
    let mut possible = Vec::new();
    for guess in guesses(posting, &located) {
        if area.countries.contains(&guess.country)
            && let [likeliest, others @ ..] = &namesakes::settle(&guess, posting)[..]
        {
            let codes = area.countries.iter_mut().chain(&mut allowed.countries);
            codes.filter(|code| **code == guess.country).for_each(|code| *code = likeliest);
            possible.extend(others);
        }
    }
    possible.retain(|code| !area.countries.contains(code));
    let country = match area.countries.first() {
        Some(code) => code,
        None if area.is_european => "EU",
        None if is_remote => "REMOTE",
        None => "XX",
    };
    Places {
        country: country.to_owned(),
        countries: distinct(area.countries),
        possible_countries: distinct(possible),
        is_remote,
        remote_countries: distinct([allowed.countries, allowed.region_countries].concat()),
    }
}

/// `Berlin or Remote` does. In `Remote, Berlin`, the city is only where the remote work is.
pub fn offers_an_office_too(location: &str) -> bool {
    let choices = location.split([';', '/', '|']).flat_map(|part| part.split(" or "));
    let (remote, others): (Vec<_>, Vec<_>) = choices.map(geo::locate).partition(|it| it.remote);
    !remote.is_empty() && others.iter().any(|place| !place.cities.is_empty())
}

/// Boards often state the country of the first place alone, so a list of places adds to theirs. A
/// single town does not: it is a guess, and the board knows which Cambridge it means.
fn countries(posting: &Posting, located: &Located) -> Vec<&'static str> {
    let stated = posting.stated.countries.iter().filter_map(|name| geo::country_code(name));
    let mut countries: Vec<_> = stated.collect();
    if countries.is_empty() || located.countries.len() > 1 {
        countries.extend(&located.countries);
    } else {
        let named = geo::countries_named(&posting.location);
        countries.extend(located.countries.iter().filter(|code| named.contains(code)));
    }
    countries
}

/// Those of the location, or of the line in the text that stands in for it.
fn guesses<'a>(posting: &'a Posting, located: &Located) -> Vec<geo::Guess<'a>> {
    if !located.countries.is_empty() {
        return geo::guesses(&posting.location);
    }
    let mut lines = statements::labelled_locations(&posting.description);
    lines.find(|line| !geo::locate(line).countries.is_empty()).map(geo::guesses).unwrap_or_default()
}

fn remote_area(posting: &Posting, located: &Located) -> Area {
    let mut area = remote_area_before_exceptions(posting, located);
    if !area.region_countries.is_empty() {
        let excepted = statements::excepted(posting);
        area.countries.retain(|code| !excepted.contains(code));
        area.region_countries.retain(|code| !excepted.contains(code));
    }
    area
}

fn remote_area_before_exceptions(posting: &Posting, located: &Located) -> Area {
    let mut stated = Area::default();
    for name in &posting.stated.remote_countries {
        match geo::country_code(name) {
            Some(code) => stated.countries.push(code),
            None => stated.add(&geo::locate(name)),
        }
    }
    if stated.is_empty() && statements::is_worldwide(&posting.location) {
        return stated;
    }
    stated
        .or_else(|| {
            let mut area = Area::default();
            let places = posting.location.split(';').map(geo::locate);
            places.filter(|place| place.remote).for_each(|place| area.add(&place));
            area
        })
        .or_else(|| statements::remote_limit(posting))
        // An office's city says nothing of where remote staff live; a bare country does.
        .or_else(|| if located.cities.is_empty() { Area::from(located) } else { Area::default() })
}

fn distinct(codes: Vec<&str>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    codes.into_iter().filter(|code| seen.insert(*code)).map(str::to_owned).collect()
}
