//! Seeded property tests that no parser of ours panics on a damaged input. Each test tries a few hundred cases, or
//! as many as `JOBWIRE_FUZZ_CASES` says. An input that it finds goes into `finds.jsonl`, which every
//! parser is then given on every run.

mod targets;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

const USUAL_CASES: u32 = 150;

/// Separated by bars: letters whose length changes with their case, figures at the edge of a type,
/// and the punctuation of each format.
const SPLINTERS: &str = "İ|ß|ẞ|ǅ|ﬁ|é|e\u{301}|年|万|٣|²|½|😀|’|“|–|…|\u{a0}|\u{200b}|\u{202e}|\u{feff}|\0|\
    0|00|-1|1e999|0.0|65536|4294967296|9223372036854775807|99999999999999999999999|9999|0000|13/13/|\
    $|€|%|k|+|#|@|.|,|;|:|?|/|-| - |(|)|[|]|{|}|<|>|&|&#|\"|'|\\|*|•|_|=| |\t|\n|\n\n|\r|null|\
    <li>|<table>|</|<![CDATA[|http://| not | and | or | to | years | per ";

/// Fails with the fewest edits to a sample that make `parse` panic.
pub fn run(samples: &[&str], parse: impl Fn(&str)) {
    for line in include_str!("finds.jsonl").lines() {
        parse(&serde_json::from_str::<String>(line).unwrap());
    }
    let cases = std::env::var("JOBWIRE_FUZZ_CASES").map_or(USUAL_CASES, |n| n.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&damaged(samples), |text| {
        parse(&text);
        Ok(())
    });
    outcome.unwrap();
}

/// A sample in which a few short stretches are replaced by splinters, or by words of any sample.
fn damaged(samples: &[&str]) -> impl Strategy<Value = String> {
    let owned = |texts: Vec<&str>| select(texts.into_iter().map(String::from).collect::<Vec<_>>());
    let splinter = owned(SPLINTERS.split('|').chain(["|", ""]).collect());
    let word = owned(samples.iter().flat_map(|sample| sample.split_inclusive(' ')).collect());
    let times = prop_oneof![9 => Just(1), 1 => 2..40_usize];
    let edit = (any::<Index>(), 0..7_usize, prop_oneof![2 => splinter, 1 => word], times);
    (owned(samples.to_vec()), prop::collection::vec(edit, 1..12)).prop_map(|(mut text, edits)| {
        for (place, length, piece, times) in edits {
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            text.replace_range(
                start..text.ceil_char_boundary(start + length),
                &piece.repeat(times),
            );
        }
        text
    })
}
