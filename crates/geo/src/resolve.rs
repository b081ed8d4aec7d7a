//! Chooses one meaning for each name in a location.
//!
//! `CA`, `Georgia` and `London` each mean several places. A reading of the whole text scores the
//! weight of every meaning, plus a bonus wherever a place stands beside one that contains it. The
//! best reading is found in one pass (Viterbi's algorithm).

use super::gazetteer::{METROPOLIS, Meaning, ONLY_BESIDE, Sense, Weight};
use super::mentions::{Joint, Mention};
use super::push_new;

const IN_DIVISION: Weight = 60;
/// Too little to turn the country in `Mexico, US` into the town in Missouri.
const CITY_IN_COUNTRY: Weight = 30;
/// `US, Dublin` is more often a list than an address.
const AFTER_ITS_CONTAINER: Weight = 10;
/// `London, KY` is a town that the table lacks, however famous its namesake.
const NAMESAKE_IN_DIVISION: Weight = 84;
/// `London, Singapore` is a list; only a modest city gives way to a country.
const NAMESAKE_IN_COUNTRY: Weight = 58;
const UNKNOWN_IN_DIVISION: Weight = 21;
const UNKNOWN_IN_COUNTRY: Weight = 12;
/// Among unknown words, codes and small towns are more likely chance.
const AMONG_UNKNOWN_WORDS: Weight = 55;
/// Settles near ties, and never outweighs a neighbour.
const NAMED_ELSEWHERE: Weight = 3;

/// A mention with the meanings that its spelling and its surroundings allow.
struct Step<'a> {
    mention: &'a Mention<'a>,
    senses: Vec<Sense>,
    /// The score of meaning no place at all.
    nothing: Weight,
    /// Its phrase offers remote work, so a country here is an option of its own, not an address.
    is_remote: bool,
    /// It continues an address that runs from large to small, such as `US, OH, Dublin`.
    descends: bool,
}

/// The meaning of each mention, if it has one.
pub(super) fn resolve(mentions: &[Mention]) -> Vec<Option<Meaning>> {
    let steps = steps(mentions);
    let context = clear_countries(&steps);
    // For each step and each choice there: the best score so far, and the choice before it.
    let mut best: Vec<Vec<(i32, usize)>> = Vec::with_capacity(steps.len());
    for (index, step) in steps.iter().enumerate() {
        let before = index.checked_sub(1).map(|previous| (&steps[previous], &best[previous]));
        let scores = step.choices().map(|choice| {
            let (score, from) = before.map_or((0, 0), |(previous, scores)| {
                let paths = previous.choices().zip(scores);
                highest(paths.map(|(earlier, (score, _))| {
                    score + i32::from(bonus(previous, earlier, step, choice))
                }))
            });
            (score + i32::from(step.weigh(choice, &context)), from)
        });
        let scores = scores.collect();
        best.push(scores);
    }
    let (_, mut choice) = highest(best.last().into_iter().flatten().map(|(score, _)| *score));
    let mut meanings = vec![None; steps.len()];
    for (index, step) in steps.iter().enumerate().rev() {
        meanings[index] = step.senses.get(choice).map(|sense| sense.meaning);
        choice = best[index][choice].1;
    }
    meanings
}

/// The highest score and the position of the first that reaches it.
fn highest(scores: impl Iterator<Item = i32>) -> (i32, usize) {
    scores.zip(0..).min_by_key(|(score, _)| -score).unwrap_or_default()
}

fn steps<'a>(mentions: &'a [Mention<'a>]) -> Vec<Step<'a>> {
    let mut steps: Vec<Step> = Vec::with_capacity(mentions.len());
    for phrase in mentions.chunk_by(|_, next| next.joint <= Joint::Hyphen) {
        let has_unknown_word = phrase.iter().any(is_unknown);
        let is_remote = phrase.iter().any(|mention| mention.can_mean(Meaning::Remote));
        for (index, mention) in phrase.iter().enumerate() {
            let is_street =
                phrase.get(index + 1).is_some_and(|next| next.can_mean(Meaning::Street));
            let senses = if is_street { Vec::new() } else { allowed(mention, phrase.len() == 1) };
            let descends = matches!(steps.as_slice(), [.., country, division]
                if country.mention.joint == Joint::Break
                    && country.has(|sense| matches!(sense.meaning, Meaning::Country(_)))
                    && division.has(|s| s.is_code && matches!(s.meaning, Meaning::Division(_))));
            let nothing = if has_unknown_word { AMONG_UNKNOWN_WORDS } else { 0 };
            steps.push(Step { mention, senses, nothing, is_remote, descends });
        }
    }
    steps
}

/// The senses that a mention's spelling leaves open.
fn allowed(mention: &Mention, stands_alone: bool) -> Vec<Sense> {
    let is_capitals = mention.is_in_capitals();
    // There are towns called Bra and Friendly, but `BRA` and `Remote-Friendly` do not mean them.
    let is_code = is_capitals && mention.senses.iter().any(|sense| sense.is_code);
    let is_no_town = is_code || mention.can_mean(Meaning::Filler);
    let senses = mention.senses.iter().filter_map(|&sense| match sense.meaning {
        Meaning::City(_) if is_no_town && !sense.is_code => None,
        // `IN` and `AT` on their own are not prepositions.
        Meaning::Filler if is_code && stands_alone => None,
        _ if is_capitals || !sense.is_code => Some(sense),
        _ => stands_alone.then_some(Sense { weight: ONLY_BESIDE, ..sense }),
    });
    senses.collect()
}

fn is_unknown(mention: &Mention) -> bool {
    mention.senses.is_empty()
        && !matches!(mention.key.as_str(), "or" | "and" | "oder" | "und" | "ou")
        && !mention.key.contains(|c: char| c.is_ascii_digit())
}

/// The countries that some name points to beyond doubt.
fn clear_countries(steps: &[Step]) -> Vec<&'static str> {
    let mut countries = Vec::new();
    for step in steps {
        let Some((first, others)) = step.senses.split_first() else { continue };
        let Some(country) = first.meaning.country() else { continue };
        let rivals = others.iter().filter(|other| other.meaning.country() != Some(country));
        let rival = rivals.map(|other| other.weight).fold(step.nothing, Weight::max);
        if first.weight > rival + NAMED_ELSEWHERE {
            push_new(&mut countries, country);
        }
    }
    countries
}

impl Step<'_> {
    fn choices(&self) -> impl Iterator<Item = Option<Sense>> {
        self.senses.iter().copied().map(Some).chain([None])
    }

    fn has(&self, test: impl Fn(&Sense) -> bool) -> bool {
        self.senses.iter().any(test)
    }

    fn weigh(&self, choice: Option<Sense>, context: &[&str]) -> Weight {
        let Some(sense) = choice else { return self.nothing };
        let is_expected = match sense.meaning {
            // With nothing else to go by, a bare `Georgia` is the state.
            Meaning::Division(division) if context.is_empty() => division.country == "US",
            meaning => meaning.country().is_some_and(|code| context.contains(&code)),
        };
        sense.weight + if is_expected && sense.weight > 0 { NAMED_ELSEWHERE } else { 0 }
    }
}

/// How well two neighbouring choices bear each other out.
fn bonus(first: &Step, earlier: Option<Sense>, second: &Step, later: Option<Sense>) -> Weight {
    let joint = second.mention.joint;
    let Some(later) = later.filter(|_| joint != Joint::Break) else { return 0 };
    if second.is_remote && joint == Joint::Comma && matches!(later.meaning, Meaning::Country(_)) {
        return 0;
    }
    let Some(earlier) = earlier else { return unlisted_town(first, second, later) };
    let backward = containment(later.meaning, earlier.meaning);
    let may_be_list = joint == Joint::Comma && !second.descends;
    let backward = if may_be_list { backward.min(AFTER_ITS_CONTAINER) } else { backward };
    containment(earlier.meaning, later.meaning).max(backward)
}

fn containment(inner: Meaning, outer: Meaning) -> Weight {
    match (inner, outer) {
        _ if inner.country() != outer.country() => 0,
        (Meaning::City(city), Meaning::Division(division))
            if city.division == division.code || city.division.is_empty() =>
        {
            IN_DIVISION
        }
        (Meaning::Division(_), Meaning::Country(_)) => IN_DIVISION,
        (Meaning::City(_), Meaning::Country(_)) => CITY_IN_COUNTRY,
        _ => 0,
    }
}

/// The bonus for reading `town` as a place that the table lacks, inside `container`.
fn unlisted_town(town: &Step, next: &Step, container: Sense) -> Weight {
    let has_comma = next.mention.joint == Joint::Comma;
    if is_unknown(town.mention) {
        return match container.meaning {
            Meaning::Division(_) => UNKNOWN_IN_DIVISION,
            Meaning::Country(_) if has_comma => UNKNOWN_IN_COUNTRY,
            _ => 0,
        };
    }
    let Some(famous) = town.senses.first().filter(|sense| !sense.is_code) else { return 0 };
    let agrees = next.has(|it| {
        it.meaning.country() == famous.meaning.country()
            || town.has(|own| containment(own.meaning, it.meaning) > 0)
    });
    // `London, New York` lists two cities.
    let is_list = next.has(|it| matches!(it.meaning, Meaning::City(_)) && it.weight >= METROPOLIS);
    if !has_comma || agrees || is_list || container.weight <= ONLY_BESIDE {
        return 0;
    }
    match (famous.meaning, container.meaning) {
        (Meaning::City(_), Meaning::Division(_)) => NAMESAKE_IN_DIVISION,
        (Meaning::Country(_), Meaning::Division(_)) if container.is_code => NAMESAKE_IN_DIVISION,
        (Meaning::City(_), Meaning::Country(_)) => NAMESAKE_IN_COUNTRY,
        _ => 0,
    }
}
