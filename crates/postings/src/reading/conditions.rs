//! What a posting demands of whoever takes it, beside a right to work: export control, a clearance,
//! where a remote hire must live, and languages. Each comes with its sentence.

use std::sync::LazyLock;

use jobwire_geo as geo;
use jobwire_protocol::{BarKind, Condition};
use jobwire_text::lexicon::{Lexicon, Spelling, class_named, entries};
use jobwire_text::{abridge, pattern, squeeze, words_of};
use regex::Regex;
use serde::Deserialize;

use self::Term::*;
use super::classes::Classes;
use super::place::{Places, offers_an_office_too};
use super::prose::{Prose, Section, Sentence, Subject};
use crate::posting::Posting;

const LONGEST_QUOTE: usize = 400;
/// Of one kind.
const MOST: usize = 3;

static TERMS: LazyLock<Lexicon<Term>> = LazyLock::new(|| {
    let class = |name: &'static str| {
        name.strip_prefix("hours: ").map_or_else(|| class_named(name), Offsets)
    };
    let listed =
        entries(include_str!("conditions.txt")).map(|(name, phrase)| (class(name), phrase));
    Lexicon::new(Spelling::Words, listed)
});
static OFFSET: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:GMT|UTC) ?([+-][0-9]{1,2})"));
static LEEWAY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:±|\+/?-|-/\+|within) ?([1-9]) ?h"));

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Term {
    Export,
    Residence,
    Firm,
    /// Both of those at once.
    Local,
    /// A part of a country that has no borders.
    Area,
    Not,
    /// Makes it a wish, a matter of pay or law, or a fact about the employer.
    Soft,
    /// When the work is done, which is not where one lives.
    Hours,
    Zone,
    Everywhere,
    /// Everywhere, as a location. In a sentence it may be anywhere in one country.
    Anywhere,
    /// Only an employer of people in the US offers or writes it.
    American,
    EVerify,
    #[serde(skip)]
    Offsets(FromUtc),
    Other,
}

/// A zone's hours from UTC, with spaces between.
type FromUtc = &'static str;

pub fn condition(kind: BarKind, quote: &str) -> Condition {
    Condition {
        kind,
        quote: abridge(&squeeze(quote), LONGEST_QUOTE),
        allowed: None,
        excluded: None,
        is_implied: None,
    }
}

pub fn read(
    posting: &Posting,
    prose: &Prose,
    places: &Places,
    languages: &[String],
) -> Vec<Condition> {
    let sentences: Vec<(Sentence, Vec<Term>)> = prose
        .on(Subject::Conditions)
        .map(|sentence| (sentence, terms_of(without_wish(sentence.text))))
        .collect();
    let is_export_rule = |(sentence, terms): &&(Sentence, Vec<Term>)| {
        sentence.section != Section::Duties
            && terms.contains(&Export)
            && terms.contains(&Firm)
            && !terms.contains(&Soft)
    };
    let export = sentences.iter().find(is_export_rule);
    let mut found =
        Vec::from_iter(export.map(|(it, _)| condition(BarKind::ExportControl, it.text)));
    if !places.is_remote || !offers_an_office_too(&posting.location) {
        found.extend(in_countries(posting, places).filter(|_| places.is_remote));
        found.extend(in_location(&posting.location).filter(|_| places.is_remote));
        let rules = sentences
            .iter()
            .filter(|(_, terms)| terms.contains(&Residence) && !terms.contains(&Soft));
        let read = |(it, terms): &(Sentence, Vec<Term>)| {
            let named = in_zones(it.text, terms).or_else(|| in_states(it, terms, prose));
            named.or_else(|| in_cities_or_regions(it.text, terms, places))
        };
        found.extend(rules.filter_map(read).take(MOST));
        let is_open_to_all = TERMS.known(&posting.location).has_any(&[Everywhere, Anywhere])
            || sentences.iter().any(|(_, terms)| terms.contains(&Everywhere));
        let is_limited = found.iter().any(|it| it.kind == BarKind::Residence);
        if places.is_remote && !is_open_to_all && !is_limited {
            let is_american =
                sentences.iter().any(|(_, terms)| terms.has_any(&[American, EVerify]));
            let own = Some(places.countries.clone()).filter(|codes| !codes.is_empty());
            found.push(Condition {
                allowed: own.or_else(|| is_american.then(|| vec!["US".to_owned()])),
                is_implied: Some(true),
                ..condition(BarKind::Residence, &posting.location)
            });
        }
    }
    found.extend(languages.iter().map(|language| {
        let mut naming =
            prose.on(Subject::Languages).filter(|it| it.text.contains(language.as_str()));
        let quote = naming
            .next()
            .or_else(|| prose.on(Subject::Languages).next())
            .map_or(&*posting.title, |it| it.text);
        Condition { allowed: Some(vec![language.clone()]), ..condition(BarKind::Language, quote) }
    }));
    found
}

fn terms_of(text: &str) -> Vec<Term> {
    let mut terms = TERMS.known(text);
    if terms.contains(&Local) {
        terms.extend([Residence, Firm]);
    }
    terms
}

fn state_codes(states: Vec<(&str, &str)>) -> Option<Vec<String>> {
    let codes = states.into_iter().map(|(country, code)| format!("{country}-{code}"));
    Some(Vec::from_iter(codes)).filter(|codes| !codes.is_empty())
}

/// "Remote - Texas" is a rule of some employers, and only the office's state of others.
fn in_location(location: &str) -> Option<Condition> {
    let names_a_state =
        |part| !geo::states_named(part).is_empty() && geo::locate(part).cities.is_empty();
    let allowed = state_codes(geo::states_named(location))
        .filter(|_| location.split([';', '|']).all(names_a_state))?;
    Some(Condition {
        allowed: Some(allowed),
        is_implied: Some(true),
        ..condition(BarKind::Residence, location)
    })
}

/// In "lives in the Central time zone, TX preferred", only the end is a wish.
fn without_wish(text: &str) -> &str {
    let is_a_wish =
        |(_, end): &(&str, &str)| end.split(' ').count() <= 3 && end.contains("preferred");
    text.rsplit_once(", ").filter(is_a_wish).map_or(text, |(rule, _)| rule)
}

/// STEM OPT needs an employer that takes part.
pub fn names_e_verify(prose: &Prose) -> bool {
    let says_so = |terms: Vec<Term>| terms.contains(&EVerify) && !terms.contains(&Not);
    prose.on(Subject::Conditions).any(|sentence| says_so(TERMS.known(sentence.text)))
}

fn in_countries(posting: &Posting, places: &Places) -> Option<Condition> {
    let allowed = Some(places.remote_countries.clone()).filter(|codes| !codes.is_empty())?;
    let names_one = |text: &&str| {
        let located = geo::locate(text);
        located
            .countries
            .iter()
            .chain(&located.region_countries)
            .any(|code| allowed.iter().any(|it| it == code))
    };
    let rules = posting.description.lines().filter(|line| line.len() < LONGEST_QUOTE);
    let rules =
        rules.filter(|line| TERMS.known(line).contains(&Residence) || line.contains("emote"));
    let candidates = [posting.location.as_str(), &posting.title].into_iter().chain(rules);
    let naming = Vec::from_iter(candidates.filter(names_one));
    // "Toronto - Remote" says where the office is.
    let says_so = |text: &&&str| {
        let located = geo::locate(text);
        located.cities.is_empty() && located.remote || TERMS.known(text).contains(&Firm)
    };
    let firm = naming.iter().find(says_so);
    let quote = firm.or(naming.first()).copied();
    Some(Condition {
        is_implied: firm.is_none().then_some(true),
        allowed: Some(allowed),
        ..condition(BarKind::Residence, quote.unwrap_or(&posting.location))
    })
}

/// The states before a negation are allowed, and those after it excluded.
fn in_states(sentence: &Sentence, terms: &[Term], prose: &Prose) -> Option<Condition> {
    let with_list = prose.following(sentence).filter(|_| sentence.text.ends_with(':'));
    let text = with_list.map_or(sentence.text, |(_, both)| both);
    let words = words_of(text);
    let folded: Vec<&str> = words.iter().map(|word| word.folded.as_str()).collect();
    let negation = TERMS.tag(&folded).into_iter().find(|tag| tag.class == Some(Not));
    let (before, after) = text
        .split_at(negation.as_ref().map_or(text.len(), |tag| words[tag.words.start].span.start));
    let codes = |text| state_codes(geo::states_named(text));
    let (allowed, excluded) = match (codes(before), codes(after)) {
        // "Residents of Hawaii are not eligible."
        (Some(named), None) if negation.is_some() && !terms_of(before).contains(&Firm) => {
            (None, Some(named))
        }
        (allowed, excluded) => {
            (allowed.filter(|_| terms.contains(&Firm) || text.contains("states:")), excluded)
        }
    };
    // The states are then only a part of the list.
    let is_implied =
        allowed.is_some() && (terms.has_any(&[Area, Local]) || before.contains("Coast"));
    (allowed.is_some() || excluded.is_some()).then(|| Condition {
        is_implied: is_implied.then_some(true),
        allowed,
        excluded,
        ..condition(BarKind::Residence, text)
    })
}

fn in_zones(text: &str, terms: &[Term]) -> Option<Condition> {
    let leeway: i8 = LEEWAY.captures(text).and_then(|hit| hit[1].parse().ok()).unwrap_or(0);
    if !terms.contains(&Zone) && !text.contains("Coast")
        || terms.contains(&Not)
        || terms.contains(&Hours) && leeway == 0
    {
        return None;
    }
    let written: Vec<i8> =
        OFFSET.captures_iter(text).filter_map(|hit| hit[1].parse().ok()).collect();
    let named =
        terms.iter().filter_map(|term| if let Offsets(hours) = term { Some(*hours) } else { None });
    // "US Eastern" is not all of the US.
    let (single, wide): (Vec<&str>, Vec<&str>) = named.partition(|hours| !hours.contains(' '));
    let named = if single.is_empty() { wide } else { single };
    let mut hours: Vec<i8> = match written.iter().min().zip(written.iter().max()) {
        Some((&least, &most)) => (least..=most).collect(),
        None => {
            named.iter().flat_map(|it| it.split(' ')).filter_map(|it| it.parse().ok()).collect()
        }
    };
    hours = hours.into_iter().flat_map(|own| own - leeway..=own + leeway).collect();
    hours.sort_unstable();
    hours.dedup();
    let allowed = Some(hours.iter().map(|hours| format!("UTC{hours:+}")).collect());
    let is_implied = (!terms.contains(&Firm) || !terms.contains(&Zone)).then_some(true);
    (!hours.is_empty()).then(|| Condition {
        allowed,
        is_implied,
        ..condition(BarKind::Residence, text)
    })
}

/// "Remote in the Bay Area only". A city's state is the nearest that a condition can name.
fn in_cities_or_regions(text: &str, terms: &[Term], places: &Places) -> Option<Condition> {
    let is_ruled_out = text.contains("xclud");
    let located = (is_ruled_out || terms.contains(&Firm) && !terms.contains(&Not))
        .then(|| geo::locate(text))?;
    let around = |place: geo::Place| match place.state {
        Some((country, state)) => format!("{country}-{state}"),
        None => place.country.to_owned(),
    };
    let cities = located.cities.iter().filter_map(|city| geo::certain_place(city)).map(around);
    let regions = located.region_countries.iter().filter(|_| places.remote_countries.is_empty());
    // "Remote, Europe", and then "you must live in Spain or Poland".
    let is_narrower = located.cities.is_empty()
        && located.region_countries.is_empty()
        && located.countries.len() < places.remote_countries.len();
    let wider =
        regions.chain(located.countries.iter().filter(|_| is_narrower)).filter(|_| !is_ruled_out);
    let named = Vec::from_iter(cities.chain(wider.map(|code| (*code).to_owned())));
    (!named.is_empty()).then(|| Condition {
        allowed: (!is_ruled_out).then(|| named.clone()),
        excluded: is_ruled_out.then_some(named),
        is_implied: Some(true),
        ..condition(BarKind::Residence, text)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(text: &str) -> String {
        let posting = Posting {
            location: "Remote, worldwide".into(),
            description: text.into(),
            ..Posting::default()
        };
        let conditions = super::super::read(&posting).conditions.unwrap_or_default();
        let written = |it: Condition| {
            let excluded = it.excluded.into_iter().flatten().map(|code| format!("not {code}"));
            [it.kind.to_string()]
                .into_iter()
                .chain(it.allowed.into_iter().flatten())
                .chain(excluded)
                .collect::<Vec<_>>()
                .join(" ")
        };
        conditions.into_iter().map(written).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn a_rule_is_read_and_a_wish_or_a_notice_is_not() {
        for (text, expected) in [
            ("We cannot hire residents of Oregon or Hawaii.", "residence not US-OR not US-HI"),
            ("Residents of Ohio are not eligible.", "residence not US-OH"),
            ("We hire in the following states:\nAL, TX and UT", "residence US-AL US-TX US-UT"),
            ("You must live in the US Eastern or Central time zone.", "residence UTC-6 UTC-5"),
            ("Be based in the CET time zone, +/- 1 hour.", "residence UTC+0 UTC+1 UTC+2"),
            ("Access to ITAR data is required.", "export_control"),
            ("Fluent Dutch is required.", "language Dutch"),
            ("This role is remote in the Bay Area only.", "residence US-CA"),
            ("If you reside in the Mountain time zone, you must work until eight.", ""),
            ("We run on PST, and candidates in any time zone are welcome.", ""),
            ("We prefer people based in Texas.", ""),
            ("Open to all states except CA and NY.", "residence not US-CA not US-NY"),
            ("Eligible states: AZ, CO.", "residence US-AZ US-CO"),
            ("You must live in Texas, as we cannot fund a move.", "residence US-TX"),
            ("You must live in the US (no Alaska or Hawaii).", "residence not US-AK not US-HI"),
            ("We cannot hire residents of Washington, D.C.", "residence not US-DC"),
            ("You must reside on the East Coast.", "residence UTC-5"),
            ("The role excludes the Seattle metro area.", "residence not US-WA"),
            ("You do not have to live in California.", ""),
            ("Ohio residents are not eligible for unlimited PTO.", ""),
            ("This role is not subject to ITAR.", ""),
            ("For residents of Colorado, the pay range is below.", ""),
            ("Wherever you are based, meetings are in the Pacific time zone.", ""),
            ("Experience with export control rules is required.", ""),
        ] {
            assert_eq!(limits(text), expected, "{text}");
        }
    }
}
