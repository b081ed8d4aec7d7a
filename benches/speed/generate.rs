//! Postings of real size, about 5.4 KB, that are the same on every run.
//!
//! Each has a role's real sentences, which the reader works on, and filler whose words follow
//! Zipf's law, which gives the index rare and common terms.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

const VOCABULARY: f64 = 60_000.0;
const FILLER_SENTENCES: usize = 64;
const EMPLOYERS: usize = 2_000;

static DEMO: LazyLock<Value> =
    LazyLock::new(|| toml::from_str(include_str!("../../src/demo/postings.toml")).unwrap());

/// The word of this rank. Rank 20 is in about 95% of postings, 400 in 17% and 50,000 in 0.15%.
pub fn word(rank: usize) -> String {
    const SYLLABLES: [&str; 20] = [
        "ba", "ke", "di", "fo", "gu", "ha", "je", "li", "mo", "nu", "pa", "re", "si", "to", "vu",
        "wa", "xe", "yi", "zo", "qu",
    ];
    let digits = std::iter::successors(Some(rank + 400), |rest| Some(rest / 20).filter(|&n| n > 0));
    digits.map(|rest| SYLLABLES[rest % 20]).collect()
}

pub fn posting(number: usize) -> Value {
    let mut random = StdRng::seed_from_u64(number as u64);
    let listed = DEMO["postings"].as_array().unwrap().choose(&mut random).unwrap();
    let part = |index: usize| listed[index].as_str().unwrap();
    let mut text = format!("{}\nAbout us\n", DEMO["roles"][part(1)].as_str().unwrap());
    for _ in 0..FILLER_SENTENCES {
        let mut draw = || word(VOCABULARY.powf(random.random()) as usize);
        let words: Vec<String> = (0..10).map(|_| draw()).collect();
        text += &format!("The {}. ", words.join(" "));
    }
    let age = SignedDuration::from_mins(random.random_range(0..90 * 24 * 60));
    json!({
        "id": number.to_string(),
        "company": format!("Employer {}", word(random.random_range(0..EMPLOYERS))),
        "title": part(2),
        "location": part(3),
        "url": format!("https://jobs.example.com/{number}"),
        "postedAt": Timestamp::now() - age,
        "description": format!("{text}\n\n{}\n\n{}", part(4), DEMO["terms"][part(5)].as_str().unwrap()),
    })
}

/// As JSON Lines.
pub fn write_postings(path: &Path, numbers: Range<usize>) {
    let mut file = BufWriter::new(File::create(path).unwrap());
    numbers.for_each(|number| writeln!(file, "{}", posting(number)).unwrap());
    file.flush().unwrap();
}
