//! One requirement of a posting, parsed into what a resume would have to show.

use std::sync::LazyLock;

use jobwire_protocol::Importance;
use jobwire_text::{pattern, spaced};
use regex::Regex;

use super::cues::{Cue, Cues};
use super::degree::Degree;
use super::keys::Key;
use super::language::Language;
use super::need::{Need, needs_of, subject_of};
use super::skills::{self, Skill};

/// So many words at its start say what a requirement is mainly about.
const OPENING_WORDS: usize = 7;
/// With more words than this and nothing checkable among them, a statement is only prose.
const MOST_PLAIN_WORDS: usize = 25;

const NUMBERS: [&str; 10] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

static YEARS: LazyLock<Regex> = LazyLock::new(|| {
    let number = format!("[0-9]{{1,2}}|{}", NUMBERS.join("|"));
    let unit = "years?|yrs?|jahren?|ans|anos|anni|ani|jaar";
    pattern(&format!(
        " ({number}) (?:(?:to |a |bis )?(?:{number}) )?(?:or more |plus )?(?:{unit}) "
    ))
});

/// Opens a wish inside a requirement: "SQL, ideally PostgreSQL".
static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
    let opener = "ideally|preferably|idealerweise|idéalement|idealmente";
    let closer = "preferred|a plus|a bonus|desirable";
    pattern(&format!(r"(?i)[,;( ]\s*(?:{opener})\b[^)]*|[;(][^;()]*\b(?:{closer})\b[^;()]*"))
});

/// Something that a posting asks of a candidate.
#[derive(Debug, Clone)]
pub struct Demand {
    /// The posting's words.
    pub text: String,
    pub importance: Importance,
    pub(super) needs: Vec<Need>,
    pub(super) years: Option<f64>,
    pub(super) degree: Option<Degree>,
    /// It asks for less than a bachelor's degree, so a university degree can meet it.
    pub(super) asks_lesser_degree: bool,
    /// A related subject will do for the degree.
    pub(super) allows_related: bool,
}

impl Demand {
    /// `None` when `text` asks nothing that a resume could show.
    pub(super) fn parse(text: &str, importance: Importance, language: &Language) -> Option<Self> {
        let core = ASIDE.replace_all(text, "");
        let cues = Cues::of(&core);
        let degree = Degree::asked(cues);
        let mut needs = match degree {
            Some(_) => subject_of(&core, language).into_iter().collect(),
            None => needs_of(&core, language),
        };
        // The wish makes a vague requirement plain: "programming, ideally in Go".
        if core.len() < text.len()
            && !needs.iter().any(|need| need.is_vital)
            && let Some(last) = needs.last_mut()
        {
            last.keys.extend(skills::find(text).into_iter().map(Key::of_skill));
        }
        let years = years_asked(&core).filter(|_| degree.is_none());
        (years.is_some() || degree.is_some() || is_showable(&core, &needs)).then(|| Self {
            text: text.to_owned(),
            importance: if cues.has(Cue::NiceToHave) { Importance::NiceToHave } else { importance },
            needs,
            years,
            degree,
            asks_lesser_degree: cues.has(Cue::LesserDegree) && years.is_none(),
            allows_related: cues.has(Cue::OrTheLike),
        })
    }

    /// The skills that it names, alternatives included.
    pub fn skills(&self) -> impl Iterator<Item = Skill> {
        self.needs.iter().flat_map(|need| &need.skills).copied()
    }

    /// It names something checkable, as against "has shipped products that people use".
    pub(super) fn is_specific(&self) -> bool {
        self.years.is_some() || self.degree.is_some() || self.needs.iter().any(|need| need.is_vital)
    }

    /// How much it counts among the role's requirements.
    pub(super) fn weight(&self) -> f64 {
        let importance = if self.importance == Importance::Must { 1.0 } else { 0.4 };
        importance * if self.is_specific() { 1.0 } else { 0.4 }
    }
}

/// No resume shows a passion or an eye for detail, so none is marked as lacking them.
fn is_showable(text: &str, needs: &[Need]) -> bool {
    let words: Vec<&str> = text.split(' ').collect();
    let mut vital = needs.iter().filter(|need| need.is_vital);
    if !Cues::of(text).has(Cue::Trait) {
        return vital.next().is_some() || (!needs.is_empty() && words.len() <= MOST_PLAIN_WORDS);
    }
    let opening = words[..words.len().min(OPENING_WORDS)].join(" ");
    let is_mainly_trait = Cues::of(&opening).has(Cue::Trait);
    vital.flat_map(|need| &need.skills).any(|skill| skill.is_concrete() || !is_mainly_trait)
}

fn years_asked(text: &str) -> Option<f64> {
    let text = spaced(text);
    let number = YEARS.captures(&text)?.get(1)?.as_str();
    let spelled = NUMBERS.iter().zip(1..).find(|(word, _)| **word == number);
    spelled.map(|(_, value)| f64::from(value)).or_else(|| number.parse().ok())
}
