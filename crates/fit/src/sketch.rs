//! A posting in about a hundred bytes, from which its score can be guessed. A ranked search guesses
//! for every job that it finds, and scores the likeliest in full.

use std::cmp::Reverse;

use jobwire_protocol::{Importance, JobType};
use serde::{Deserialize, Serialize};

use super::digest::{Digest, Stint};
use super::keys::Key;
use super::occupation::{self, Occupation};
use super::role::Role;
use super::score::ramp;
use super::skills::Skill;
use super::sources::PROJECT;
use super::topic::Fields;

const MOST_WORDS: usize = 32;
const MOST_NEEDS: usize = 24;
const MOST_SKILLS: usize = 16;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sketch {
    fields: [u8; super::fields::COUNT],
    field_confidence: f32,
    title: Box<[Short]>,
    occupations: Box<[Occupation]>,
    /// The weightiest of its wording.
    words: Box<[Short]>,
    /// What its requirements name. One with its lowest bit set is an alternative to the one before.
    needs: Box<[Short]>,
    years: u8,
    is_for_starters: bool,
    /// The tools and credentials that it asks for.
    pub skills: Box<[Skill]>,
}

/// Fifteen bits of a [`Key`], and a spare one.
type Short = u16;

fn short(key: Key) -> Short {
    key.low_bits() & !1
}

impl Sketch {
    pub fn of(role: &Role) -> Self {
        let mut words: Vec<(Key, u16)> = role.topic.wording.iter().collect();
        let weightiest_first = |(key, weight): &(Key, u16)| (Reverse(*weight), *key);
        if words.len() > MOST_WORDS {
            words.select_nth_unstable_by_key(MOST_WORDS, weightiest_first);
            words.truncate(MOST_WORDS);
        }
        words.sort_unstable_by_key(weightiest_first);
        let musts = role
            .requirements()
            .iter()
            .filter(|it| it.importance == Importance::Must && it.weight() > 0.0);
        let vital = musts.flat_map(|demand| &demand.needs).filter(|need| need.is_vital);
        let needs = vital.flat_map(|need| {
            need.keys.iter().take(3).enumerate().map(|(at, key)| short(*key) | Short::from(at > 0))
        });
        Self {
            fields: role.topic.fields.coarse(),
            field_confidence: role.topic.field_confidence,
            title: role
                .title
                .iter()
                .filter(|(_, weight)| *weight > 0.4)
                .map(|(key, _)| short(*key))
                .take(4)
                .collect(),
            occupations: role.occupations.iter().copied().collect(),
            words: words.into_iter().map(|(key, _)| short(key)).collect(),
            needs: needs.take(MOST_NEEDS).collect(),
            years: role
                .reading
                .yoe_min
                .map(|years| years as f64)
                .or(role.implied_years)
                .unwrap_or(0.0) as u8,
            is_for_starters: role.reading.job_type != JobType::Experienced,
            skills: role
                .skills()
                .iter()
                .copied()
                .filter(|it| it.is_concrete())
                .take(MOST_SKILLS)
                .collect(),
        }
    }
}

/// A resume, prepared to guess its score against any number of sketches.
pub struct Guesser<'a> {
    candidate: &'a Digest,
    /// By short key: how strongly the resume shows it, from 0 to 100.
    shown: Vec<u8>,
    fields: [[u8; super::fields::COUNT]; 2],
    stints: Vec<(&'a Stint, Vec<Short>, [u8; super::fields::COUNT])>,
}

impl<'a> Guesser<'a> {
    pub fn new(candidate: &'a Digest) -> Self {
        let mut shown = vec![0; 1 << 15];
        let pairs = candidate.topic.wording.iter().map(|(key, _)| (key, PROJECT));
        for (key, strength) in
            candidate.index.iter().map(|(key, line)| (key, candidate.strength(line))).chain(pairs)
        {
            let slot = &mut shown[usize::from(short(key) >> 1)];
            *slot = strength.max(*slot);
        }
        let stint =
            |it: &'a Stint| (it, it.title.iter().copied().map(short).collect(), it.fields.coarse());
        let fields = [&candidate.topic, &candidate.work].map(|topic| topic.fields.coarse());
        Self { candidate, shown, fields, stints: candidate.stints.iter().map(stint).collect() }
    }

    /// It follows the true score roughly, and is good only for choosing what to score.
    pub fn guess(&self, role: &Sketch) -> f32 {
        let shown = |key: &Short| f32::from(self.shown[usize::from(key >> 1)]) / 100.0;
        let (mut title, mut months) = (0.0_f64, 0.0);
        for (stint, words, fields) in &self.stints {
            let shared = role.title.iter().filter(|key| words.contains(key)).count();
            let by_words = shared as f64 / role.title.len().max(1) as f64;
            let own =
                by_words.max(0.9 * occupation::likeness(&stint.occupations, &role.occupations));
            let related = ramp(own, 0.25, 0.7).max(ramp(
                Fields::shared_coarse(fields, &role.fields),
                0.45,
                0.8,
            ));
            (title, months) = (title.max(own), months + related * f64::from(stint.months));
        }
        let field = self
            .fields
            .iter()
            .map(|it| Fields::shared_coarse(it, &role.fields))
            .fold(0.0, f64::max) as f32;
        let wording = role.words.iter().map(shown).sum::<f32>() / MOST_WORDS as f32;
        let (mut met, mut asked) = (0.0, 0.0);
        for choice in role.needs.chunk_by(|_, next| next & 1 == 1) {
            (met, asked) = (met + choice.iter().map(shown).fold(0.0, f32::max), asked + 1.0);
        }
        // Where it names few skills, its requirements are judged by their words.
        let needs = 1.0 - (1.0 - (met + 2.0 * wording) / (asked + 2.0)).powf(1.5);
        let field_weight = 0.26 * role.field_confidence;
        let earned = 0.4 * needs
            + field_weight * field
            + 0.2 * (1.8 * wording).min(1.0)
            + 0.14 * title as f32;
        let years = (months / 12.0).min(self.candidate.years().unwrap_or_default()) as f32;
        let shortfall = (f32::from(role.years) - years).max(0.0) / f32::from(role.years.max(4));
        let level = if role.is_for_starters && years >= 3.0 { 0.8 } else { 1.0 };
        earned / (0.74 + field_weight) * (1.0 - 0.4 * shortfall) * level
    }
}
