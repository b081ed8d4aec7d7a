//! Phrases that show what a piece of text is, from `tables/cues.txt`.

use std::sync::LazyLock;

use jobwire_text::lexicon::{Lexicon, Spelling, class_named, entries};
use serde::Deserialize;

const TABLE: &str = include_str!("tables/cues.txt");

static CUES: LazyLock<Lexicon<Cue>> = LazyLock::new(|| Lexicon::parse(Spelling::Words, TABLE));

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cue {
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
    PersonalLabel,
    Filler,
    FillerInOtherLanguages,
}

/// The cues that one piece of text holds.
#[derive(Debug, Clone, Copy)]
pub struct Cues(u32);

impl Cues {
    pub fn of(text: &str) -> Self {
        Self(CUES.all(text).into_iter().fold(0, |bits, cue| bits | 1 << cue as u32))
    }

    pub fn has(self, cue: Cue) -> bool {
        self.0 & 1 << cue as u32 != 0
    }
}

pub fn phrases(cue: Cue) -> impl Iterator<Item = &'static str> {
    entries(TABLE)
        .filter(move |(name, _)| class_named::<Cue>(name) == cue)
        .map(|(_, phrase)| phrase)
}
