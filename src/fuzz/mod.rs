//! A seeded mutation fuzzer for the parsers that we wrote. Each test tries a few hundred cases, or
//! as many as `JOBWIRE_FUZZ_CASES` says. An input that it finds goes into `finds.jsonl`, which every
//! parser is then given on every run.

mod targets;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const USUAL_CASES: u64 = 150;

/// Separated by bars: letters whose length changes with their case, figures at the edge of a type,
/// and the punctuation of each format.
const SPLINTERS: &str = "İ|ß|ẞ|ǅ|ﬁ|é|e\u{301}|年|万|٣|²|½|😀|’|“|–|…|\u{a0}|\u{200b}|\u{202e}|\u{feff}|\0|\
    0|00|-1|1e999|0.0|65536|4294967296|9223372036854775807|99999999999999999999999|9999|0000|13/13/|\
    $|€|%|k|+|#|@|.|,|;|:|?|/|-| - |(|)|[|]|{|}|<|>|&|&#|\"|'|\\|*|•|_|=| |\t|\n|\n\n|\r|null|\
    <li>|<table>|</|<![CDATA[|http://| not | and | or | to | years | per ";

/// Fails with the shortest input for each way in which `parse` panicked.
pub fn run(seeds: &[&str], parse: impl Fn(&str)) {
    let cases = std::env::var("JOBWIRE_FUZZ_CASES").map_or(USUAL_CASES, |n| n.parse().unwrap());
    let kept = include_str!("finds.jsonl").lines().map(|line| serde_json::from_str(line).unwrap());
    let mutants = (0..cases).map(|case| mutant(seeds, &mut StdRng::seed_from_u64(case)));
    let fault = |input: &str| {
        let panic = catch_unwind(AssertUnwindSafe(|| parse(input))).err()?;
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Some(text.chars().filter(|c| !c.is_ascii_digit()).take(30).collect::<String>())
    };
    let mut finds = BTreeMap::new();
    for input in kept.chain(mutants) {
        if let Some(kind) = fault(&input) {
            finds.entry(kind).or_insert_with(|| shrunk(input, |less| fault(less).is_some()));
        }
    }
    assert!(finds.is_empty(), "{}", serde_json::to_string_pretty(&finds).unwrap());
}

fn mutant(seeds: &[&str], random: &mut StdRng) -> String {
    let splinters: Vec<&str> = SPLINTERS.split('|').chain(["|"]).collect();
    let mut text = (*seeds.choose(random).unwrap()).to_owned();
    for _ in 0..random.random_range(1..=3 + text.len() / 100) {
        let place = span(&text, 6, random);
        let donor = seeds.choose(random).unwrap();
        let piece = match random.random_range(0..10) {
            0 => String::new(),
            1 => text[place.clone()].repeat(random.random_range(2..40)),
            2 | 3 => donor[span(donor, 80, random)].to_owned(),
            _ => (*splinters.choose(random).unwrap()).to_owned(),
        };
        let end = if random.random() { place.end } else { place.start };
        text.replace_range(place.start..end, &piece);
    }
    text
}

fn span(text: &str, longest: usize, random: &mut StdRng) -> std::ops::Range<usize> {
    let start = text.floor_char_boundary(random.random_range(0..=text.len()));
    start..text.ceil_char_boundary(start + random.random_range(0..=longest))
}

fn shrunk(mut input: String, fails: impl Fn(&str) -> bool) -> String {
    for length in [512, 64, 8, 1] {
        let mut start = 0;
        while start < input.len() {
            let end = input.ceil_char_boundary(start + length);
            let less = [&input[..start], &input[end..]].concat();
            if fails(&less) {
                input = less;
            } else {
                start = end;
            }
        }
    }
    input
}
