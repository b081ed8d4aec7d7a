//! One requirement of a posting, parsed into what a resume would have to show.

use std::sync::LazyLock;

use jobwire_protocol::{Importance, RequirementKind};
use jobwire_text::{pattern, spaced};
use regex::Regex;

use super::credential;
use super::cues::{Cue, Cues};
use super::degree::{Degree, Level};
use super::keys::Key;
use super::language::Language;
use super::need::{Need, needs_of, subject_of};
use super::skills::{self, Kind, Skill};

/// So many words at its start say what a requirement is mainly about.
const OPENING_WORDS: usize = 7;

const NUMBERS: [&str; 10] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

static YEARS: LazyLock<Regex> = LazyLock::new(|| {
    let number = format!("[0-9]{{1,2}}|{}", NUMBERS.join("|"));
    let unit = "years?|yrs?|jahren?|ans|anos|anni|ani|jaar";
    pattern(&format!(
        " ({number}) (?:(?:to |a |bis )?(?:{number}) )?(?:or more |plus )?(?:{unit}) "
    ))
});

static FIGURE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[$€£] ?[0-9]|\b[0-9]+\+? ?(?:%|wpm|words|people|reports|[kKM]\b)"));

/// Opens a wish inside a requirement: "SQL, ideally PostgreSQL".
static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
    let opener = "ideally|preferably|idealerweise|idéalement|idealmente";
    let closer = "preferred|a plus|a bonus|desirable";
    pattern(&format!(r"(?i)[,;( ]\s*(?:{opener})\b[^)]*|[;(][^;()]*\b(?:{closer})\b[^;()]*\)?"))
});

/// Something that a posting asks of a candidate.
#[derive(Debug, Clone)]
pub struct Demand {
    /// The posting's words.
    pub text: String,
    pub importance: Importance,
    pub kind: RequirementKind,
    /// How many times the employer counts it.
    pub(super) times: f64,
    pub(super) needs: Vec<Need>,
    pub(super) depth: Depth,
    /// For a licence, where it must be valid. Any one will do.
    pub(super) places: Vec<Key>,
    /// Work will do in place of the degree.
    pub(super) allows_experience: bool,
    pub(super) years: Option<f64>,
    pub(super) degree: Option<Degree>,
    /// It sets a mark, such as 90 words a minute, which words in common do not reach.
    pub(super) has_figure: bool,
    /// A related subject will do for the degree.
    pub(super) allows_related: bool,
}

/// How well a skill must be known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Depth {
    Passing,
    Working,
    Expert,
}

impl Demand {
    /// `asked` is `text` without the employer's name.
    pub(super) fn parse(
        text: &str,
        asked: &str,
        importance: Importance,
        language: &Language,
    ) -> Self {
        let core = ASIDE.replace_all(without_label(asked), "");
        let words = spaced(&core);
        let cues = Cues::of_spaced(&words);
        let opening = Some(opening_of(&core)).filter(|it| *it != core).map_or(cues, Cues::of);
        let years = years_asked(&words);
        // In "a high school diploma and three years of welding", the years are what counts.
        let degree =
            Degree::asked(cues).filter(|it| it.level >= Level::Bachelor || years.is_none());
        let mut needs = match degree {
            Some(Degree { level: Level::School, .. }) => Vec::new(),
            Some(_) => subject_of(&core, language, cues.has(Cue::OrTheLike)).into_iter().collect(),
            None => needs_of(&core, language),
        };
        // The wish makes a vague requirement plain: "programming, ideally in Go".
        if core.len() < asked.len()
            && !needs.iter().any(|need| need.is_vital)
            && let Some(last) = needs.last_mut()
        {
            last.keys.extend(skills::find(asked).into_iter().map(Key::of_skill));
        }
        let years = years.filter(|_| degree.is_none() && !cues.has(Cue::AtMost));
        let kind = if degree.is_some() {
            RequirementKind::Degree
        } else if years.is_some() {
            RequirementKind::Years
        } else {
            kind_of(&core, cues, opening, &needs)
        };
        let is_licence = kind == RequirementKind::Credential;
        Self {
            text: text.to_owned(),
            importance: if cues.has(Cue::NiceToHave) { Importance::NiceToHave } else { importance },
            kind,
            times: 1.0,
            needs,
            depth: match (opening.has(Cue::Expert), opening.has(Cue::Passing)) {
                (true, _) => Depth::Expert,
                (_, true) => Depth::Passing,
                _ => Depth::Working,
            },
            places: if is_licence { credential::places(&core) } else { Vec::new() },
            allows_experience: cues.has(Cue::OrExperience),
            years,
            degree,
            has_figure: FIGURE.is_match(&core),
            allows_related: cues.has(Cue::OrTheLike),
        }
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
        match self.kind {
            RequirementKind::Trait => 0.0,
            _ if self.is_specific() => importance * self.times,
            _ => 0.4 * importance * self.times,
        }
    }
}

fn kind_of(text: &str, cues: Cues, opening: Cues, needs: &[Need]) -> RequirementKind {
    let vital = || needs.iter().filter(|need| need.is_vital);
    let opens_with = |kind| vital().next().is_some_and(|need| need.is_only(kind));
    let names_experience = || spaced(text).contains(" experience");
    if opens_with(Kind::Credential) || cues.has(Cue::Certificate) && !names_experience() {
        RequirementKind::Credential
    } else if opens_with(Kind::Language) && vital().all(|need| need.is_only(Kind::Language)) {
        RequirementKind::Language
    } else if needs.is_empty() || is_trait(cues, opening, needs) {
        RequirementKind::Trait
    } else {
        RequirementKind::Skill
    }
}

/// No resume shows a passion or an eye for detail, so none is marked down for lacking them.
fn is_trait(cues: Cues, opening: Cues, needs: &[Need]) -> bool {
    let is_mainly_trait = opening.has(Cue::Trait);
    let mut skills = needs.iter().filter(|need| need.is_vital).flat_map(|need| &need.skills);
    cues.has(Cue::Trait) && !skills.any(|skill| skill.is_concrete() || !is_mainly_trait)
}

/// In "Sales acumen: mastery of negotiation", the label only sums up.
fn without_label(text: &str) -> &str {
    let is_summary = |(label, rest): &(&str, &str)| {
        label.split(' ').count() <= 4
            && rest.split(' ').count() > 6
            && !skills::find(rest).is_empty()
            && skills::find(label).iter().all(|skill| !skill.is_concrete())
    };
    text.split_once(": ").filter(is_summary).map_or(text, |(_, rest)| rest)
}

fn opening_of(text: &str) -> &str {
    text.match_indices(' ').nth(OPENING_WORDS - 1).map_or(text, |(end, _)| &text[..end])
}

fn years_asked(spaced: &str) -> Option<f64> {
    let number = YEARS.captures(spaced)?.get(1)?.as_str();
    let spelled = NUMBERS.iter().zip(1..).find(|(word, _)| **word == number);
    spelled.map(|(_, value)| f64::from(value)).or_else(|| number.parse().ok())
}
