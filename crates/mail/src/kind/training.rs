//! Learns `weights.tsv` from `examples.txt`. After a change to those, to the cues or to the
//! features, write it anew with `EXPECTORATE=overwrite cargo test -p jobwire-mail training`.

use std::collections::BTreeMap;
use std::fmt::Write;

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::{KINDS, Kind, MARGIN, Wording};

const FEWEST_SIGHTINGS: usize = 3;
const PASSES: usize = 30;
/// Features are hidden at random, so that no message is known by one phrase alone.
const HIDDEN: f64 = 0.4;
const STEP: f64 = 0.02;

type Row = [f64; KINDS.len()];

fn label(kind: Kind) -> &'static str {
    match kind {
        Kind::Unrelated => "none",
        Kind::NoNews => "update",
        Kind::Change(change) => change.as_str(),
    }
}

/// A perceptron with a margin, averaged over its passes. It only adds and multiplies, so every
/// machine learns the same weights.
fn learn(mut examples: Vec<(usize, Vec<usize>)>, features: usize) -> Vec<Row> {
    let (mut weights, mut mean) = (vec![Row::default(); features], vec![Row::default(); features]);
    let mut random = StdRng::seed_from_u64(1);
    for _ in 0..PASSES {
        examples.shuffle(&mut random);
        for (right, all) in &examples {
            let shown = Vec::from_iter(all.iter().filter(|_| !random.random_bool(HIDDEN)));
            let score = |kind: usize| shown.iter().map(|it| weights[**it][kind]).sum::<f64>();
            let scores: Row = std::array::from_fn(score);
            for rival in
                (0..KINDS.len()).filter(|it| it != right && scores[*it] + 1.0 > scores[*right])
            {
                for feature in &shown {
                    weights[**feature][*right] += STEP;
                    weights[**feature][rival] -= STEP;
                }
            }
        }
        for (mean, weight) in mean.as_flattened_mut().iter_mut().zip(weights.as_flattened()) {
            *mean += weight / PASSES as f64;
        }
    }
    mean
}

#[test]
fn the_weights_are_those_that_the_examples_teach() {
    let file = include_str!("examples.txt").lines().filter(|line| !line.starts_with('#'));
    let example = |line: &str| {
        let [kind, subject, text] = line.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let text = text.replace("\\n", "\n");
        let features =
            Vec::from_iter(Wording::of(subject, &text).features().into_iter().map(str::to_owned));
        (KINDS.iter().position(|it| label(*it) == kind).unwrap(), features)
    };
    let examples = Vec::from_iter(file.map(example));
    let mut sightings = BTreeMap::<&String, usize>::new();
    examples
        .iter()
        .flat_map(|(_, features)| features)
        .for_each(|it| *sightings.entry(it).or_default() += 1);
    sightings.retain(|_, count| *count >= FEWEST_SIGHTINGS);
    let names = Vec::from_iter(sightings.into_keys());
    let numbered = examples.iter().map(|(kind, features)| {
        (*kind, features.iter().filter_map(|it| names.binary_search(&it).ok()).collect())
    });
    let mut table = format!("# Learnt by training.rs: {}\n", KINDS.map(label).join(" "));
    for (name, row) in names.iter().zip(learn(numbered.collect(), names.len())) {
        let row = row.map(|weight| (weight * f64::from(MARGIN)).round() as i32);
        if row.iter().any(|weight| weight.abs() > 2) {
            writeln!(table, "{name}\t{}", row.map(|it| it.to_string()).join(" ")).unwrap();
        }
    }
    expectorate::assert_contents("src/kind/weights.tsv", &table);
}
