//! The line of work that a job belongs to.
//!
//! An occupation ("recruiter") outweighs a field ("sales"), so a sales recruiter is in `people`.
//! The title is asked first, then the department and team, and the text last.

use std::sync::LazyLock;

use jobwire_protocol::Track;
use jobwire_text::lexicon::{Lexicon, Spelling, class_named, entries};
use serde::Deserialize;

use super::prose::{Prose, Section, Sentence};
use crate::posting::Posting;

/// What a bare "engineer" can turn out to be.
const TECHNICAL: [Track; 6] = [
    Track::Software,
    Track::DataAi,
    Track::Hardware,
    Track::Security,
    Track::It,
    Track::Engineering,
];
/// Fewer mentions than this in the text are chance.
const FEWEST_VOTES: usize = 3;
const MOST_SENTENCES: usize = 40;

static WORDS: LazyLock<Lexicon<Word>> = LazyLock::new(|| {
    let class = |name: &str| match name.split_once(": ") {
        Some(("occupations", track)) => Word::Occupation(class_named(track)),
        Some(("fields", track)) => Word::Field(class_named(track)),
        _ => class_named(name),
    };
    let listed = entries(include_str!("tracks.txt")).map(|(name, phrase)| (class(name), phrase));
    Lexicon::new(Spelling::WordsAndMarks, listed)
});

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Word {
    Occupation(Track),
    Field(Track),
    Engineer,
    Break,
}

impl Word {
    fn track(self) -> Option<Track> {
        match self {
            Self::Occupation(track) | Self::Field(track) => Some(track),
            Self::Engineer | Self::Break => None,
        }
    }
}

pub fn read(posting: &Posting, prose: &Prose) -> Track {
    let names = [Some(&posting.title), posting.team.as_ref(), posting.department.as_ref()];
    let mut is_engineer = false;
    for name in names.into_iter().flatten() {
        // "Counsel, Product": the earliest part that names a track is the job, the rest its subject.
        for part in WORDS.known(name).split(|word| *word == Word::Break) {
            is_engineer |= part.contains(&Word::Engineer);
            if let Some(track) = named(part, is_engineer) {
                return track;
            }
        }
    }
    most_mentioned(prose, is_engineer).unwrap_or(if is_engineer {
        Track::Engineering
    } else {
        Track::Other
    })
}

/// English puts the head of a title last: a product marketing manager markets.
fn named(part: &[Word], is_engineer: bool) -> Option<Track> {
    let from_end = || part.iter().rev().copied();
    let occupation =
        from_end().find(|word| matches!(word, Word::Occupation(_))).and_then(Word::track);
    occupation.or_else(|| {
        from_end().filter_map(Word::track).find(|track| !is_engineer || TECHNICAL.contains(track))
    })
}

fn most_mentioned(prose: &Prose, is_engineer: bool) -> Option<Track> {
    let about_the_work = prose
        .sentences()
        .filter(|sentence| !matches!(sentence.section, Section::Company | Section::Benefits));
    let (items, others): (Vec<Sentence>, Vec<Sentence>) =
        about_the_work.partition(|sentence| sentence.is_item || sentence.section != Section::Other);
    let sentences = if items.is_empty() { others } else { items };
    let mentions: Vec<Track> = sentences
        .iter()
        .take(MOST_SENTENCES)
        .flat_map(|sentence| WORDS.known(sentence.text))
        .filter_map(Word::track)
        .collect();
    let candidates: &[Track] = if is_engineer { &TECHNICAL } else { &Track::ALL[..] };
    let votes = candidates
        .iter()
        .rev()
        .map(|track| (*track, mentions.iter().filter(|mention| *mention == track).count()));
    votes
        .max_by_key(|(_, count)| *count)
        .filter(|(_, count)| *count >= if is_engineer { 1 } else { FEWEST_VOTES })
        .map(|(track, _)| track)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn track(title: &str, department: Option<&str>, text: &str) -> &'static str {
        let posting = Posting {
            title: title.into(),
            department: department.map(Into::into),
            ..Posting::default()
        };
        read(&posting, &Prose::new(text)).as_str()
    }

    #[test]
    fn titles_name_their_track() {
        let cases = [
            ("Senior Backend Engineer, Payroll", "software"),
            ("Softwareentwicklerin (m/w/d)", "software"),
            ("Marketing Data Analyst", "data-ai"),
            ("FPGA Engineer", "hardware"),
            ("Application Security Engineer", "security"),
            ("IT Support Technician", "it"),
            ("Product Manager, Machine Learning", "product"),
            ("Product Designer", "design"),
            ("Ingénieur mécanique", "engineering"),
            ("Lab Chemist", "science"),
            ("Sales Engineer", "sales"),
            ("Product Marketing Manager", "marketing"),
            ("Customer Success Manager", "customer-success"),
            ("Contable", "finance"),
            ("Counsel, Product", "legal"),
            ("Sales Recruiter", "people"),
            ("Magazijnmedewerker", "operations"),
            ("Pflegefachkraft", "healthcare"),
            ("Maths Teacher", "education"),
            ("Electrician", "trades"),
            ("Sous Chef", "hospitality"),
            ("Chef de produit", "product"),
            ("Open application", "other"),
        ];
        for (title, expected) in cases {
            assert_eq!(track(title, None, ""), expected, "{title}");
        }
    }

    #[test]
    fn a_vague_title_falls_back_on_the_department_and_then_the_text() {
        assert_eq!(track("Associate", Some("Finance"), ""), "finance");
        assert_eq!(track("Staff Engineer", Some("Growth"), "Build APIs in Python."), "software");
        assert_eq!(track("Staff Engineer", None, "Size HVAC and piping."), "engineering");
    }
}
