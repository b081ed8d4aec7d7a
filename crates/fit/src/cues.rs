//! Phrases that show what a piece of text is, from `tables/cues.txt`.

use std::sync::LazyLock;

use jobwire_text::lexicon::{Lexicon, Spelling, class_named, entries};
use jobwire_text::{spaced, words_of};
use serde::Deserialize;

const TABLE: &str = include_str!("tables/cues.txt");

static CUES: LazyLock<Lexicon<Cue>> = LazyLock::new(|| Lexicon::parse(Spelling::Words, TABLE));

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cue {
    NiceToHave,
    NotNeeded,
    Asks,
    AddressesApplicant,
    Employer,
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
    Wish,
    SecondHand,
    OtherPeople,
    Sideline,
    Lapsed,
    Pastime,
    Certificate,
    Compact,
    Expert,
    Passing,
    AtMost,
    OrExperience,
    Unfinished,
    Beginner,
    Bachelor,
    Master,
    Doctorate,
    AnyDegree,
    Associate,
    School,
    NoSubject,
    OrTheLike,
    ExecutiveTitle,
    SeniorTitle,
    JuniorTitle,
    PersonalLabel,
    Filler,
    FillerInOtherLanguages,
}

/// The cues that one piece of text holds.
#[derive(Debug, Clone, Copy)]
pub struct Cues(u64);

impl Cues {
    pub fn of(text: &str) -> Self {
        Self::of_spaced(&spaced(text))
    }

    pub fn of_spaced(words: &str) -> Self {
        Self(CUES.hits(words).fold(0, |bits, (cue, _)| bits | 1 << cue as u64))
    }

    pub fn has(self, cue: Cue) -> bool {
        self.0 & 1 << cue as u64 != 0
    }
}

impl FromIterator<Self> for Cues {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        Self(all.into_iter().fold(0, |bits, cues| bits | cues.0))
    }
}

/// The byte at which `cue` first stands in `text`.
pub fn position(cue: Cue, text: &str) -> Option<usize> {
    let words = words_of(text);
    let folded: Vec<&str> = words.iter().map(|word| word.folded.as_str()).collect();
    let first = (0..words.len()).find(|at| CUES.leading(&folded[*at..], cue) > 0)?;
    Some(words[first].span.start)
}

pub fn phrases(cue: Cue) -> impl Iterator<Item = &'static str> {
    entries(TABLE)
        .filter(move |(name, _)| class_named::<Cue>(name) == cue)
        .map(|(_, phrase)| phrase)
}
