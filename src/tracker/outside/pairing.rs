//! Pairs the applications that someone names with those of the board, one to one. Pure.
//!
//! The surest likeness is tried first. What is left unpaired is a new application, perhaps a second
//! one to the same role.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use jiff::civil::Date;
use jobwire_protocol::Stage;

use crate::clock::{self, DAY};

/// Dates further apart are those of two applications.
const MOST_DAYS_APART: i64 = 30;
/// Bounds the work where very many jobs are alike.
const MOST_COMPARED: usize = 50;

pub struct Description {
    /// Of the posting, if it is known.
    pub id: Option<String>,
    pub role: [String; 2],
    pub url: String,
    pub place: String,
    pub stage: Stage,
    pub applied_on: Option<Date>,
    /// When a posting that is not applied to came onto the board.
    pub found_on: Option<Date>,
    pub is_imported: bool,
}

struct Pairing<'a> {
    named: &'a [Description],
    held: &'a [Description],
    pairs: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

/// For each of `named`, its position in `held`.
pub fn pair(named: &[Description], held: &[Description]) -> Vec<Option<usize>> {
    let mut pairing =
        Pairing { named, held, pairs: vec![None; named.len()], is_taken: vec![false; held.len()] };
    pairing.by(|job| Some((&job.role, &job.url, &job.place, job.applied_on)), |_, _| true);
    pairing.by(|job| Some((job.id.as_ref()?, job.applied_on)), |_, _| true);
    pairing.by(|job| Some((&job.role, job.applied_on?)), is_same_opening);
    pairing.by(|job| job.id.as_ref(), is_same_application);
    pairing.by(|job| Some((&job.role, &job.url, &job.place)), is_same_application);
    pairing.by(
        |job| Some(&job.role),
        |named, held| {
            let is_earlier_opening = days_from(named.applied_on, held.found_on) > MOST_DAYS_APART;
            is_same_opening(named, held) && is_same_application(named, held) && !is_earlier_opening
        },
    );
    pairing.by(
        |job| (!job.url.is_empty()).then_some((&job.url, job.applied_on)),
        |named, held| held.is_imported && is_renamed(&named.role, &held.role),
    );
    // In a new version of an imported file, a row that went and a like row that came are one.
    if pairing.pairs.iter().flatten().any(|&at| held[at].is_imported) {
        pairing.by(
            |job| Some((&job.role, job.stage)),
            |named, held| held.is_imported && is_same_opening(named, held),
        );
        pairing.by(
            |job| job.applied_on,
            |named, held| held.is_imported && differs_by_a_typo(&named.role, &held.role, 5),
        );
    }
    pairing.pairs
}

impl<'a> Pairing<'a> {
    fn by<K: Eq + Hash>(
        &mut self,
        key: impl Fn(&'a Description) -> Option<K>,
        accepts: impl Fn(&Description, &Description) -> bool,
    ) {
        let mut free: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (at, held) in self.held.iter().enumerate().filter(|(at, _)| !self.is_taken[*at]) {
            if let Some(key) = key(held) {
                free.entry(key).or_default().push_back(at);
            }
        }
        for (named, pair) in self.named.iter().zip(&mut self.pairs).filter(|(_, at)| at.is_none()) {
            let Some(alike) = key(named).and_then(|key| free.get_mut(&key)) else { continue };
            let found =
                alike.iter().take(MOST_COMPARED).position(|&at| accepts(named, &self.held[at]));
            *pair = found.and_then(|found| alike.remove(found));
            if let Some(at) = *pair {
                self.is_taken[at] = true;
            }
        }
    }
}

fn is_same_opening(named: &Description, held: &Description) -> bool {
    if named.url.is_empty() || held.url.is_empty() {
        named.place.contains(&held.place) || held.place.contains(&named.place)
    } else {
        named.url == held.url
    }
}

fn is_same_application(named: &Description, held: &Description) -> bool {
    let Some((one, other)) = named.applied_on.zip(held.applied_on) else { return true };
    let days_later = days_from(held.applied_on, named.applied_on);
    let is_fresh_start = held.stage.has_ended() && !named.stage.has_ended() && days_later > 0;
    let is_reordered =
        (one.year(), one.month(), one.day()) == (other.year(), other.day(), other.month());
    let is_in_another_year = (one.month(), one.day()) == (other.month(), other.day());
    !is_fresh_start && (days_later.abs() <= MOST_DAYS_APART || is_reordered || is_in_another_year)
}

/// Zero unless both are known.
fn days_from(start: Option<Date>, end: Option<Date>) -> i64 {
    start.zip(end).map_or(0, |(start, end)| (clock::start_of(end) - clock::start_of(start)) / DAY)
}

/// For two rows with one link and day. The link may be a careers page, which has many titles.
fn is_renamed(one: &[String; 2], other: &[String; 2]) -> bool {
    one[1] == other[1] || differs_by_a_typo(one, other, 3)
}

/// By one letter of one long word at most: `Analyst I` and `Analyst II` are two roles.
fn differs_by_a_typo(one: &[String; 2], other: &[String; 2], shortest_word: usize) -> bool {
    let (one, other) = (one.join(" "), other.join(" "));
    let mut differing = one.split(' ').zip(other.split(' ')).filter(|(one, other)| one != other);
    let is_typo = |(one, other): (&str, &str)| {
        let is_long_word =
            |word: &str| word.len() >= shortest_word && word.chars().all(char::is_alphabetic);
        is_long_word(one) && is_long_word(other) && strsim::osa_distance(one, other) == 1
    };
    one.split(' ').count() == other.split(' ').count()
        && differing.next().is_none_or(is_typo)
        && differing.next().is_none()
}
