//! Phrases that show what a piece of text is, from `tables/cues.txt`.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use jobwire_text::{fold, split_words};

use super::table::sections;

static MATCHER: LazyLock<(AhoCorasick, Vec<Cue>)> = LazyLock::new(|| {
    let (patterns, cues): (Vec<String>, Vec<Cue>) = (SECTIONS.iter())
        .flat_map(|&(cue, name)| phrases(name).map(move |phrase| (pattern(phrase), cue)))
        .unzip();
    (AhoCorasick::new(patterns).expect("the table is small"), cues)
});

#[derive(Debug, Clone, Copy)]
pub enum Cue {
    MustHeading,
    DutiesHeading,
    BoilerplateHeading,
    NiceToHave,
    Asks,
    Boilerplate,
    Trait,
    WorkRights,
    Personal,
    CommandToModel,
    PraiseOnDemand,
    TheApplicant,
    AModel,
    SpeaksToReader,
    Disclaimed,
    Unfinished,
    Beginner,
    Bachelor,
    Master,
    Doctorate,
    AnyDegree,
    LesserDegree,
    NoSubject,
    OrTheLike,
    ExecutiveTitle,
    SeniorTitle,
    JuniorTitle,
}

const SECTIONS: [(Cue, &str); 27] = [
    (Cue::MustHeading, "heading: must"),
    (Cue::DutiesHeading, "heading: duties"),
    (Cue::BoilerplateHeading, "heading: boilerplate"),
    (Cue::NiceToHave, "nice to have"),
    (Cue::Asks, "asks"),
    (Cue::Boilerplate, "boilerplate"),
    (Cue::Trait, "trait"),
    (Cue::WorkRights, "work rights"),
    (Cue::Personal, "personal"),
    (Cue::CommandToModel, "command to a model"),
    (Cue::PraiseOnDemand, "praise on demand"),
    (Cue::TheApplicant, "the applicant"),
    (Cue::AModel, "a model"),
    (Cue::SpeaksToReader, "speaks to a reader"),
    (Cue::Disclaimed, "disclaimed"),
    (Cue::Unfinished, "unfinished"),
    (Cue::Beginner, "beginner"),
    (Cue::Bachelor, "bachelor"),
    (Cue::Master, "master"),
    (Cue::Doctorate, "doctorate"),
    (Cue::AnyDegree, "any degree"),
    (Cue::LesserDegree, "lesser degree"),
    (Cue::NoSubject, "no subject"),
    (Cue::OrTheLike, "or the like"),
    (Cue::ExecutiveTitle, "executive title"),
    (Cue::SeniorTitle, "senior title"),
    (Cue::JuniorTitle, "junior title"),
];

/// The cues that one piece of text holds.
#[derive(Debug, Clone, Copy)]
pub struct Cues(u32);

impl Cues {
    pub fn of(text: &str) -> Self {
        let (matcher, cues) = &*MATCHER;
        let text = spaced(text);
        let found = matcher.find_overlapping_iter(&text).map(|found| cues[found.pattern()]);
        Self(found.fold(0, |bits, cue| bits | 1 << cue as u32))
    }

    pub fn has(self, cue: Cue) -> bool {
        self.0 & 1 << cue as u32 != 0
    }
}

/// The phrases of one section of the table.
pub fn phrases(section: &'static str) -> impl Iterator<Item = &'static str> {
    (sections(include_str!("tables/cues.txt")).into_iter())
        .filter(move |(name, _)| *name == section)
        .flat_map(|(_, lines)| lines)
        .flat_map(|line| line.split_terminator(','))
        .map(str::trim)
}

/// Folded words with a space on either side of each, so that `contains` finds whole phrases.
pub fn spaced(text: &str) -> String {
    split_words(&fold(text)).fold(" ".to_owned(), |spaced, word| spaced + word + " ")
}

fn pattern(phrase: &str) -> String {
    match phrase.strip_suffix('*') {
        Some(beginning) => spaced(beginning).trim_end().to_owned(),
        None => spaced(phrase),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cue_has_phrases_and_none_is_blank() {
        for (_, name) in SECTIONS {
            assert!(phrases(name).count() > 0, "{name}");
            assert!(phrases(name).all(|phrase| pattern(phrase).len() > 2), "{name}");
        }
    }
}
