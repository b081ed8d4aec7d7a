//! Where cities lie, which are near each other, and the one place that a person's words mean.

use std::collections::BTreeMap;

use jobwire_text::clip;

use super::gazetteer::{CITIES, City, Division, Meaning, STATE_NAME, senses};
use super::locate::metropolis;
use super::mentions::{key, mentions};
use super::resolve::resolve;
use super::states::{COUNTRIES, State};
use super::{country_name, push_new};

const KM_A_DEGREE: f64 = 111.2;
/// The side of a cell, in hundredths of a degree.
const CELL: i16 = 25;
/// A city with this many times the people of its namesakes is what its bare name means.
const DOMINANCE: u32 = 10;
const MOST_CANDIDATES: usize = 6;

/// In hundredths of a degree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub north: i16,
    pub east: i16,
}

impl Point {
    /// The corner of the square of the map that it lies in.
    pub fn cell(self) -> Self {
        Self { north: self.north.div_euclid(CELL), east: self.east.div_euclid(CELL) }
    }

    fn km_to(self, other: Self) -> f64 {
        let degrees = |hundredths: i16| f64::from(hundredths) / 100.0;
        let narrowing = degrees(self.north.midpoint(other.north)).to_radians().cos();
        let east = (degrees(self.east) - degrees(other.east) + 540.0) % 360.0 - 180.0;
        KM_A_DEGREE * (degrees(self.north) - degrees(other.north)).hypot(east * narrowing)
    }
}

/// A country, a state or a city.
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    /// Written so that [`place`] finds it again.
    pub name: String,
    pub country: &'static str,
    pub state: Option<State>,
    pub point: Option<Point>,
    /// Standard time, as hours from UTC. For a state or a country, that of its largest city.
    pub hours: Option<i8>,
}

/// The words mean no place, or several. Either way these are the likeliest.
#[derive(Debug, PartialEq)]
pub struct Unplaced {
    pub is_ambiguous: bool,
    pub candidates: Vec<String>,
}

/// The cities within reach of a point: whole cells where all of a cell's are, and else one by one.
#[derive(Debug, Clone, Default)]
pub struct Reach {
    pub cells: Vec<Point>,
    pub points: Vec<Point>,
}

pub fn reach(centre: Point, km: f64) -> Reach {
    let rows = (km / KM_A_DEGREE * 100.0) as i16 + 2 * CELL;
    let mut cells: BTreeMap<Point, Vec<Point>> = BTreeMap::new();
    let is_about =
        |it: &Point| (it.north - centre.north).abs() <= rows && it.km_to(centre) <= km + 50.0;
    for point in CITIES.iter().map(|city| city.point).filter(is_about) {
        cells.entry(point.cell()).or_default().push(point);
    }
    let mut reach = Reach::default();
    for (cell, points) in cells {
        let within = Vec::from_iter(points.iter().copied().filter(|it| it.km_to(centre) <= km));
        if within.len() == points.len() {
            reach.cells.push(cell)
        } else {
            reach.points.extend(within)
        }
    }
    reach
}

/// Those of the cities that a posting's location names.
pub fn points(location: &str) -> Vec<Point> {
    let mentions = mentions(clip(location, 20_000));
    let (meanings, mut points) = (resolve(&mentions), Vec::new());
    for (at, mention) in mentions.iter().enumerate() {
        let previous = at.checked_sub(1).and_then(|at| meanings[at]);
        if let Some(city) = meanings[at].and_then(|meaning| metropolis(mention, meaning, previous))
        {
            push_new(&mut points, city.point);
        }
    }
    points
}

/// The one place that someone typed, as `Dallas, TX`, `Ohio` or `Lyon, France`. It never guesses.
pub fn place(text: &str) -> Result<Place, Unplaced> {
    placed(text, spelt_like)
}

/// As [`place`], where nobody could choose among candidates. Finding them reads every city.
pub fn certain_place(text: &str) -> Option<Place> {
    placed(text, |_| Vec::new()).ok()
}

fn placed(text: &str, spelt_like: fn(&str) -> Vec<Place>) -> Result<Place, Unplaced> {
    let parts: Vec<String> =
        clip(text, 200).split(',').map(key).filter(|it| !it.is_empty()).collect();
    let (name, qualifiers) = parts.split_first().map_or(("", &[][..]), |(name, rest)| (name, rest));
    let state = name.strip_suffix(" state").or(name.strip_prefix("state of "));
    let is_meant = |meaning: &Meaning| match meaning {
        Meaning::Division(division) => is_state(division),
        Meaning::City(_) | Meaning::Country(_) => state.is_none(),
        _ => false,
    };
    let mut all: Vec<Meaning> = Vec::new();
    for meaning in senses(state.unwrap_or(name)).map(|sense| sense.meaning).filter(is_meant) {
        push_new(&mut all, meaning);
    }
    let is_within = |meaning: &&Meaning| qualifiers.iter().all(|outer| lies_in(**meaning, outer));
    let mut meant: Vec<Meaning> = all.iter().filter(is_within).copied().collect();
    meant.sort_by_key(|meaning| std::cmp::Reverse(thousands(*meaning)));
    let mut places: Vec<(Place, u32)> = Vec::new();
    for meaning in meant {
        let place = described(meaning);
        if places.iter().all(|(earlier, _)| earlier.name != place.name) {
            places.push((place, thousands(meaning)));
        }
    }
    let names =
        |places: Vec<Place>| places.into_iter().take(MOST_CANDIDATES).map(|it| it.name).collect();
    match &places[..] {
        [] if all.is_empty() => {
            Err(Unplaced { is_ambiguous: false, candidates: names(spelt_like(name)) })
        }
        [] => Err(Unplaced {
            is_ambiguous: false,
            candidates: names(all.into_iter().map(described).collect()),
        }),
        [(only, _)] => Ok(only.clone()),
        // Singapore is one place, as a city and as a country.
        [(first, _), (second, _)]
            if first.state.is_none()
                && first.country == second.country
                && first.point.is_none() =>
        {
            Ok(first.clone())
        }
        [(first, most), (_, next), ..] if *most >= DOMINANCE * next.max(&1) => Ok(first.clone()),
        _ => Err(Unplaced {
            is_ambiguous: true,
            candidates: names(places.into_iter().map(|it| it.0).collect()),
        }),
    }
}

/// The states that a sentence names: by name, or by a code among others.
pub fn states_named(sentence: &str) -> Vec<State> {
    let capital = ["Washington, D.C", "Washington D.C", "Washington, DC", "Washington DC"];
    let sentence = capital
        .iter()
        .fold(sentence.to_owned(), |text, it| text.replace(it, "District of Columbia"));
    let mentions = mentions(&sentence);
    let state_of = |at: usize, by_code: bool| {
        let mention = mentions.get(at).filter(|it| !by_code || it.is_in_capitals())?;
        mention.senses.iter().filter(|sense| sense.is_code == by_code).find_map(|sense| match sense
            .meaning
        {
            Meaning::Division(division)
                if is_state(division) && (by_code || sense.weight == STATE_NAME) =>
            {
                Some((division.country, division.code))
            }
            _ => None,
        })
    };
    let has_codes = (0..mentions.len()).filter_map(|at| state_of(at, true)).count() > 1
        && sentence.contains(char::is_lowercase);
    let mut states = Vec::new();
    for at in 0..mentions.len() {
        if let Some(state) =
            state_of(at, false).or_else(|| state_of(at, true).filter(|_| has_codes))
        {
            push_new(&mut states, state);
        }
    }
    states
}

pub fn state_name(country: &str, code: &str) -> Option<&'static str> {
    senses(&key(code)).find_map(|sense| match sense.meaning {
        Meaning::Division(division) if (division.country, division.code) == (country, code) => {
            Some(division.name())
        }
        _ => None,
    })
}

fn is_state(division: &Division) -> bool {
    COUNTRIES.contains(&division.country) && !division.code.is_empty()
}

fn lies_in(meaning: Meaning, outer: &str) -> bool {
    senses(outer).any(|sense| match (sense.meaning, meaning) {
        (Meaning::Country(code), Meaning::City(_) | Meaning::Division(_)) => {
            meaning.country() == Some(code)
        }
        (Meaning::Division(division), Meaning::City(city)) => {
            city.country == division.country
                && (city.division == division.code || city.division.is_empty())
        }
        _ => false,
    })
}

/// A state or a country weighs as a very large city does.
fn thousands(meaning: Meaning) -> u32 {
    if let Meaning::City(city) = meaning { city.thousands } else { 5_000 }
}

fn described(meaning: Meaning) -> Place {
    let country = meaning.country().unwrap_or_default();
    let nation = country_name(country).unwrap_or(country);
    let largest = |code: Option<&str>| {
        let within = CITIES
            .iter()
            .filter(|it| it.country == country && code.is_none_or(|code| it.division == code));
        within.max_by_key(|city| city.thousands).map(|city| city.hours)
    };
    match meaning {
        Meaning::City(&City { name, division, point, hours, .. }) => Place {
            name: [name, division, nation]
                .into_iter()
                .filter(|it| !it.is_empty())
                .collect::<Vec<_>>()
                .join(", "),
            country,
            state: (!division.is_empty()).then_some((country, division)),
            point: Some(point),
            hours: Some(hours),
        },
        Meaning::Division(division) => Place {
            name: format!("State of {}, {nation}", division.name()),
            country,
            state: Some((country, division.code)),
            point: None,
            hours: largest(Some(division.code)),
        },
        // One that has states spans several zones.
        _ => Place {
            name: nation.to_owned(),
            country,
            state: None,
            point: None,
            hours: largest(None).filter(|_| !COUNTRIES.contains(&country)),
        },
    }
}

fn spelt_like(name: &str) -> Vec<Place> {
    let likeness = |city: &&City| {
        let alike = strsim::jaro_winkler(name, &key(city.name));
        (alike * 1000.0 + 8.0 * f64::from(city.thousands).ln()) as i64
    };
    let mut cities: Vec<&City> = CITIES.iter().filter(|city| city.thousands >= 50).collect();
    cities.sort_by_cached_key(|city| -likeness(city));
    cities.into_iter().take(3).map(|city| described(Meaning::City(city))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_place_is_one_place_or_gives_candidates_that_are() {
        for (typed, name) in [
            ("dallas, tx", "Dallas, TX, United States"),
            ("London", "London, United Kingdom"),
            ("Ohio", "State of Ohio, United States"),
            ("Washington State", "State of Washington, United States"),
            ("München, Germany", "Munich, Germany"),
        ] {
            assert_eq!(place(typed).unwrap().name, name);
        }
        for (typed, is_ambiguous, among) in [
            ("Springfield", true, "Springfield, MO"),
            ("New York", true, "State of New York"),
            ("Dallas, France", false, "Dallas, TX"),
            ("Seatle", false, "Seattle"),
        ] {
            let unplaced = place(typed).unwrap_err();
            assert_eq!(unplaced.is_ambiguous, is_ambiguous, "{typed}");
            assert!(unplaced.candidates.iter().any(|it| it.starts_with(among)), "{unplaced:?}");
            assert!(unplaced.candidates.iter().all(|it| place(it).is_ok()), "{unplaced:?}");
        }
    }

    #[test]
    fn a_reach_holds_the_cities_within_it() {
        let reach = reach(place("Dallas, TX").unwrap().point.unwrap(), 50.0);
        let holds = |location| {
            points(location)
                .iter()
                .any(|it| reach.points.contains(it) || reach.cells.contains(&it.cell()))
        };
        assert_eq!(
            ["Plano, TX", "Houston, TX; Dallas", "Houston, TX", "Dallas, GA"].map(holds),
            [true, true, false, false]
        );
    }

    #[test]
    fn states_are_named_in_full_or_by_several_codes() {
        assert_eq!(
            states_named("Not in Washington State, New York or Hawaii."),
            [("US", "WA"), ("US", "NY"), ("US", "HI")]
        );
        assert_eq!(states_named("We do not hire in AK, RI"), [("US", "AK"), ("US", "RI")]);
        assert_eq!(states_named("It is OK to ask."), []);
    }
}
