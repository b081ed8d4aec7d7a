//! The occupation that a job title names, by the U.S. Standard Occupational Classification.
//!
//! O*NET's titles are in `tables/onet_titles.txt`. `tables/titles.txt` overrules them where they
//! are out of date, and says what skill a title proves.

use std::collections::HashMap;
use std::sync::LazyLock;

use jobwire_text::lexicon::entries;
use jobwire_text::words;
use serde::{Deserialize, Serialize};

use super::skills::{self, Skill};

const LONGEST_TITLE: usize = 4;
const CONSULTANT: Occupation = Occupation(131_111);

/// Six digits, of which the first five name a group of like occupations and the first three a
/// wider one.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Occupation(u32);

#[derive(Default, Clone)]
pub struct Title {
    pub occupations: Vec<Occupation>,
    pub proves: Option<Skill>,
}

static TITLES: LazyLock<HashMap<&str, Title>> = LazyLock::new(|| {
    let read = |table| {
        let mut titles: HashMap<&str, Title> = HashMap::new();
        for (class, name) in entries(table) {
            let (code, skill) = class.split_once(' ').unzip();
            let title = titles.entry(name).or_default();
            title.occupations.extend(code.unwrap_or(class).parse().map(Occupation));
            title.proves = skill.map(|skill| skills::named(skill).expect("a skill of the table"));
        }
        titles
    };
    let mut titles = read(include_str!("tables/onet_titles.txt"));
    titles.extend(read(include_str!("tables/titles.txt")));
    titles
});

/// By the longest known title in `text`. Of equally long ones the last names the work, as in
/// `Assistant Controller`.
pub fn named_by(text: &str) -> Title {
    let words = words(text);
    let phrases = (1..=LONGEST_TITLE).rev().flat_map(|length| words.windows(length).rev());
    let titles = phrases.filter_map(|it| Some((it.len(), TITLES.get(it.join(" ").as_str())?)));
    // A bare "Consultant" says how one is engaged: a DevOps Consultant's work is DevOps.
    let title = titles.min_by_key(|(length, it)| *length == 1 && it.occupations == [CONSULTANT]);
    title.map(|(_, title)| title.clone()).unwrap_or_default()
}

/// From 0 for different work to 1 for the same.
pub fn likeness(ours: &[Occupation], theirs: &[Occupation]) -> f64 {
    let of_pair = |Occupation(a), Occupation(b)| match (a / 10 == b / 10, a / 1000 == b / 1000) {
        _ if a == b => 1.0,
        (true, _) => 0.7,
        (_, true) => 0.3,
        _ => 0.0,
    };
    ours.iter().flat_map(|a| theirs.iter().map(move |b| of_pair(*a, *b))).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_titles_of_one_occupation_are_alike() {
        let alike = |a, b| likeness(&named_by(a).occupations, &named_by(b).occupations);
        for (a, b) in [
            ("Senior Staff Nurse", "ICU Nurse"),
            ("Journeyman Wireman", "Maintenance Electrician"),
            ("Assistant Controller", "Senior Accountant"),
            ("Workplace Experience Lead", "Office Manager"),
            ("Principal Platform Engineer", "Site Reliability Engineer"),
            ("Senior DevOps Consultant", "Platform Engineer"),
            ("SRE Advisor", "Site Reliability Engineer"),
            ("Senior Consultant", "Management Consultant"),
        ] {
            assert!(alike(a, b) >= 0.7, "{a} {b}");
        }
        assert_eq!(alike("Cashier", "Senior Accountant"), 0.0);
    }
}
