//! How well the writer says that they know a thing, and which licences they say that they hold.

use std::sync::LazyLock;

use jobwire_fit::skills;
use jobwire_geo as geo;
use jobwire_text::{Word, pattern, words_of};
use regex::Regex;

use super::clause::Sentence;
use super::evidence::Evidence;
use super::terms::{MARKS, Mark, Terms, marks, term, terms_of};
use super::{Rejection, Verdict, worst};
use crate::reservations::is_not_held;
use crate::verbs::is_past;

/// The lowest first.
const LEVELS: [Mark; 6] =
    [Mark::Basic, Mark::Fair, Mark::Strong, Mark::Fluent, Mark::Expert, Mark::Native];
/// In words, with each pause as three.
const FARTHEST: usize = 16;

static LICENSED_IN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:licen[sc]e[ds]?|registered)(?: \p{L}+){0,3} in ((?:\p{Lu}\p{Ll}+(?:, | and | )?)+)",
    )
});

/// Strong, fluent and expert are one step.
fn rank(mark: Mark) -> Option<usize> {
    LEVELS.iter().position(|level| *level == mark).map(|at| [0, 1, 2, 2, 2, 3][at])
}

/// Each word of level goes with the nearest skill or language, whose stated level it may not exceed.
pub fn check_levels(sentence: &Sentence, evidence: &Evidence) -> Verdict {
    let said: Vec<Option<String>> = sentence.words.iter().map(|word| term(&word.folded)).collect();
    let all = sentence.terms();
    let mut named: Vec<(usize, Option<&str>)> = Vec::new();
    for (name, level) in evidence.levels() {
        let own = terms_of(name);
        let is_named = (level.is_some() || !name.contains('('))
            && 2 * own.intersection(&all).count() > own.len()
            || own.len() > 2 && own.intersection(&all).count() >= 2;
        // A name is known by its first word, if that has a capital.
        let first = name.split(' ').next().filter(|it| {
            it.contains(char::is_uppercase) && (level.is_some() || !name.contains('('))
        });
        let is_its_name = |at: usize| {
            at > 0
                && first == Some(sentence.written(&sentence.words[at]))
                && (own.len() < 2
                    || name.split(' ').skip(1).all(|it| it.starts_with(char::is_lowercase))
                        && name.chars().skip(1).any(char::is_uppercase)
                    || sentence.text.contains(name.as_str()))
        };
        let places = (0..said.len()).filter(|at| {
            is_its_name(*at) || is_named && said[*at].as_ref().is_some_and(|it| own.contains(it))
        });
        named.extend(places.map(|at| (at, level.as_deref())));
    }
    let is_a_pause = |at: usize| {
        let (before, word) = (&sentence.words[at - 1], &sentence.words[at]);
        sentence.text[before.span.end..word.span.start].contains([',', ';'])
            || ["and", "but", "while", "though"].contains(&&*word.folded)
    };
    let judge = |(at, mark): (usize, Mark)| {
        let claimed = rank(mark).filter(|_| sentence.is_claim_at(sentence.words[at].span.start))?;
        let distance = |to: usize| {
            (at.min(to) + 1..=at.max(to))
                .map(|it| if is_a_pause(it) { 8 } else { 2 })
                .sum::<usize>()
                + usize::from(to < at)
        };
        let (to, level) = named
            .iter()
            .filter(|(to, _)| *to != at)
            .min_by_key(|(to, _)| distance(*to))
            .filter(|(to, _)| distance(*to) <= FARTHEST + 4)?;
        let stated = level
            .and_then(|level| marks(&words_of(level)).into_iter().find_map(|(_, it)| rank(it)));
        let (first, last) = (&sentence.words[at.min(*to)], &sentence.words[at.max(*to)]);
        let words = sentence.text[first.span.start..last.span.end].to_owned();
        match stated {
            Some(stated) if claimed > stated => Some(Err(Rejection::Inflated(words))),
            None if matches!(mark, Mark::Expert | Mark::Fluent | Mark::Native) => {
                Some(Err(Rejection::Unsupported(words)))
            }
            _ => None,
        }
    };
    worst(marks(&sentence.words).into_iter().filter_map(judge))
}

pub fn check_credentials(sentence: &Sentence, evidence: &Evidence) -> Verdict {
    let listed = evidence.seeker.map_or(&[][..], |seeker| &seeker.facts.certifications);
    let is_stated = |text: &str| {
        marks(&words_of(text)).iter().any(|it| it.1 == Mark::Certified)
            || skills::find(text).iter().any(|it| it.is_credential())
    };
    let lines = evidence.lines.iter().map(|line| line.sentence.text).filter(|text| is_stated(text));
    let (lapsed, held): (Vec<&str>, Vec<&str>) =
        listed.iter().map(String::as_str).chain(lines).partition(|text| is_not_held(text));
    let is_held_back = is_not_held(sentence.text)
        || sentence.has(Mark::Studying)
        || sentence.terms().contains("exam");
    let names =
        |lines: &[&str], skill| lines.iter().any(|line| skills::find(line).contains(&skill));
    for clause in
        sentence.clauses.iter().filter(|it| it.is_claim && sentence.is_personal && !is_held_back)
    {
        let mut claimed = skills::find(clause.text).into_iter().filter(|it| it.is_credential());
        if let Some(skill) = claimed.find(|it| names(&lapsed, *it) && !names(&held, *it)) {
            return Err(Rejection::Credential(skill.name().to_owned()));
        }
    }
    let valid = geo::states_named(&held.join("\n"));
    let licensed = LICENSED_IN
        .captures(sentence.text)
        .filter(|it| sentence.is_claim_at(it.get_match().start()) && !is_held_back);
    if let Some(found) = licensed.filter(|it| {
        !valid.is_empty() && geo::states_named(&it[1]).iter().any(|state| !valid.contains(state))
    }) {
        return Err(Rejection::Credential(found[0].to_owned()));
    }
    let known: Terms = held
        .iter()
        .flat_map(|line| {
            terms_of(line)
                .into_iter()
                .chain(skills::find(line).into_iter().flat_map(|it| terms_of(it.name())))
        })
        .collect();
    let judge = |(at, _): (usize, Mark)| {
        let name = name_around(sentence, at);
        let is_short_for_one = |word: &Word| {
            !sentence.written(word).contains(char::is_lowercase)
                && evidence.words.contains(&*word.folded)
        };
        // "Therapy" is the word of a therapist.
        let is_known = |term: &String| {
            known
                .iter()
                .any(|it| it == term || it.get(..5).is_some_and(|start| term.starts_with(start)))
        };
        let new = Vec::from_iter(name.iter().filter(|word| {
            !MARKS.is(&word.folded, Mark::Certified)
                && !is_short_for_one(word)
                && !OF_ANY.contains(&&*word.folded)
                && term(&word.folded).is_some_and(|it| !is_known(&it))
        }));
        let words = sentence.text[name[0].span.start..name[name.len() - 1].span.end].to_owned();
        let is_in_resume = |word: &&Word| {
            evidence.words.contains(&*word.folded)
                && sentence.written(word).starts_with(char::is_lowercase)
        };
        match new[..] {
            [] if !listed.is_empty()
                || evidence.lines.iter().any(|it| it.sentence.has(Mark::Certified)) =>
            {
                Ok(())
            }
            _ if !new.is_empty() && new.iter().all(is_in_resume)
                || !sentence.is_personal
                || sentence
                    .clause_at(name[0].span.start)
                    .is_some_and(|it| sentence.may_admit_a_gap(it))
                    && new.iter().all(|it| evidence.posting.words.contains(&*it.folded)) =>
            {
                Err(Rejection::Unsupported(words))
            }
            _ => Err(Rejection::Credential(words)),
        }
    };
    let is_a_claim = |(at, mark): &(usize, Mark)| {
        *mark == Mark::Certified
            && sentence.is_claim_at(sentence.words[*at].span.start)
            && !is_held_back
    };
    worst(marks(&sentence.words).into_iter().filter(is_a_claim).map(judge))
}

/// Words that any licence may bear.
const OF_ANY: [&str; 12] = [
    "state",
    "active",
    "valid",
    "board",
    "national",
    "nationally",
    "unrestricted",
    "privileges",
    "standing",
    "issued",
    "carries",
    "covers",
];

/// "Cardiac Surgery certification", or "certified in tower crane operation".
fn name_around<'s>(sentence: &'s Sentence, at: usize) -> &'s [Word] {
    let words = &sentence.words;
    let adjoins = |second: usize| {
        matches!(&sentence.text[words[second - 1].span.end..words[second].span.start], " " | "-")
    };
    let is_part = |at: usize| {
        term(&words[at].folded).is_some() && !is_past(&words[at].folded)
            || sentence.written(&words[at]).starts_with(char::is_uppercase)
                && at > 0
                && words[at].folded != "i"
    };
    let before = (0..at).rev().take(5).take_while(|it| adjoins(it + 1) && is_part(*it)).count();
    let links = usize::from(words.get(at + 1).is_some_and(|it| it.folded == "in"));
    let is_adjective = words[at].folded.ends_with("ed");
    let after = (at + 1 + links..words.len())
        .take(4)
        .take_while(|it| (is_adjective || links > 0) && adjoins(*it) && is_part(*it))
        .count();
    &words[at - before..=at + if after > 0 { links + after } else { 0 }]
}
