//! The word lists in `words/`, matched without regard to case, accents or punctuation.

use std::sync::LazyLock;

use jobwire_text::lexicon::{Lexicon, Spelling};
use jobwire_text::words;
use serde::Deserialize;

static WORDS: LazyLock<Lexicon<List>> = LazyLock::new(|| {
    let files = concat!(
        include_str!("words/dates.txt"),
        include_str!("words/headings.txt"),
        include_str!("words/places.txt"),
        include_str!("words/prose.txt"),
        include_str!("words/study.txt"),
        include_str!("words/work.txt"),
    );
    Lexicon::parse(Spelling::Words, files)
});

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum List {
    Jan,
    Feb,
    Mar,
    Apr,
    May,
    Jun,
    Jul,
    Aug,
    Sep,
    Oct,
    Nov,
    Dec,
    Seasons,
    Present,
    Since,
    Until,
    DateFillers,
    Durations,
    Forecasts,
    Experience,
    Education,
    Skills,
    Languages,
    Summary,
    Projects,
    Certifications,
    Contact,
    References,
    Other,
    Qualifiers,
    LinesOfWork,
    DocumentTitles,
    Workplaces,
    Surroundings,
    Streets,
    PlaceLabels,
    Joiners,
    Conjunctions,
    Deeds,
    Attributes,
    CompoundHeads,
    CompoundTails,
    SkillLeadIns,
    SkillTails,
    Examples,
    SlashedSkills,
    Levels,
    Tongues,
    WorkRights,
    NameLabels,
    Honorifics,
    NameParticles,
    OtherNumbers,
    ProfileSites,
    SkillPrepositions,
    Pastimes,
    PhoneLabels,
    Origins,
    Schools,
    Degrees,
    StudyDetails,
    SchoolLevels,
    Faculties,
    Titles,
    AlsoNames,
    KindsOfATrade,
    Departments,
    LegalForms,
    Organisations,
    SelfEmployed,
    Contracts,
    TitleLabels,
    EmployerLabels,
    DateLabels,
    EntryDetails,
    Breaks,
    Narration,
    Articles,
    ColumnNames,
}

impl List {
    /// Whether all of `text` is one entry.
    pub fn is(self, text: &str) -> bool {
        self.holds(&words(text))
    }

    pub fn occurs_in(self, text: &str) -> bool {
        WORDS.all(text).contains(&self)
    }

    /// Whether `text` consists of entries, and of words that join them.
    pub fn covers(self, text: &str) -> bool {
        let words = words(text);
        let (mut rest, mut found) = (&words[..], false);
        while !rest.is_empty() {
            let own = self.leading(rest);
            let length = own.max(Self::Joiners.leading(rest));
            if length == 0 {
                return false;
            }
            found |= own > 0;
            rest = &rest[length..];
        }
        found
    }

    /// The length of the longest entry that the folded `words` start with, or 0.
    pub fn leading(self, words: &[String]) -> usize {
        WORDS.leading(words, self)
    }

    pub fn holds(self, words: &[String]) -> bool {
        !words.is_empty() && self.leading(words) == words.len()
    }
}
