//! A posting, prepared once to be scored against any number of candidates.

use std::cmp::Reverse;

use jobwire_protocol::{Importance, JobType, Reading};
use jobwire_text::{clip, spaced};

use super::cues::{Cue, Cues};
use super::demand::Demand;
use super::keys::Key;
use super::language::Language;
use super::passage::Passage;
use super::screen::addresses_a_model;
use super::skills::{self, Kind, Skill};
use super::statements::{Part, Statement, statements};
use super::topic::Topic;

/// Several times the longest real posting. What follows is not read.
const MOST_CHARACTERS: usize = 40_000;
/// A longer statement is prose that nobody could tick off.
const LONGEST_REQUIREMENT: usize = 600;
/// Keeps an explanation short enough for an agent to read many.
const MOST_REQUIREMENTS: usize = 14;
const TITLE_COUNTS_TIMES: f32 = 4.0;

#[derive(Clone)]
pub struct Role {
    pub(super) language: &'static Language,
    pub(super) topic: Topic,
    /// The words of the title that name the work, with their weights.
    pub(super) title: Vec<(Key, f32)>,
    /// The licences and tools that the job is named after. Any one will do.
    pub(super) title_skills: Vec<Skill>,
    demands: Vec<Demand>,
    skills: Vec<Skill>,
    /// The years that the title implies, for a posting that states none.
    pub(super) implied_years: Option<f64>,
    pub(super) languages: Vec<Skill>,
    pub(super) reading: Reading,
    /// All of the posting, as `spaced` gives it.
    words: String,
}

impl Role {
    pub fn new(title: &str, description: &str, reading: &Reading) -> Self {
        let (title, description) = (clip(title, 300), clip(description, MOST_CHARACTERS));
        let language = Language::of(description);
        let statements = statements(description);
        let demands = demands(&statements, language);
        let heading = Passage::read(title, language);
        let passages: Vec<(Passage, f32)> = (statements.iter())
            .map(|statement| (Passage::read(&statement.text, language), counts_times(statement)))
            .collect();
        let body = passages.iter().map(|(passage, times)| (passage, *times));

        let asked = |importance| {
            demands.iter().filter(move |d| d.importance == importance).flat_map(Demand::skills)
        };
        let in_duties = (statements.iter().zip(&passages))
            .filter(|(statement, _)| statement.part == Part::Duties)
            .flat_map(|(_, (passage, _))| &passage.mentions);
        let mut skills = Vec::new();
        for skill in (heading.mentions.iter().map(|mention| mention.skill))
            .chain(asked(Importance::Must))
            .chain(asked(Importance::NiceToHave))
            .chain(in_duties.map(|mention| mention.skill).filter(|skill| skill.is_concrete()))
        {
            if skill.kind() != Kind::Soft && !skills.contains(&skill) {
                skills.push(skill);
            }
        }

        Self {
            language,
            topic: Topic::of([(&heading, TITLE_COUNTS_TIMES)].into_iter().chain(body)),
            title: title_terms(title, &heading),
            title_skills: title_skills(title, &heading),
            demands,
            skills,
            implied_years: implied_years(title, reading),
            languages: reading.languages.iter().flatten().flat_map(|l| skills::find(l)).collect(),
            reading: reading.clone(),
            words: spaced(&format!("{title}\n{description}")),
        }
    }

    /// What the posting asks, in its own order.
    pub fn requirements(&self) -> &[Demand] {
        &self.demands
    }

    /// The skills that the posting names, most important first, without soft skills.
    pub fn skills(&self) -> &[Skill] {
        &self.skills
    }

    /// How much one line of a resume speaks to the role, from 0 to 1.
    pub fn relevance(&self, line: &str) -> f64 {
        if addresses_a_model(line) {
            return 0.0;
        }
        let passage = Passage::read(line, self.language);
        let topic = Topic::of([(&passage, 1.0)]);
        // A cosine alone would put a two-word line above a full account of the same work.
        let substance = (passage.terms.len() as f64 / 10.0).min(1.0).sqrt();
        let wording = 1.0 - (-4.0 * self.topic.shared_wording(&topic)).exp();
        substance * (0.9 * wording + 0.1 * self.topic.shared_field(&topic)).min(1.0)
    }

    pub(super) fn names(&self, skill: Skill) -> bool {
        self.skills.contains(&skill)
    }

    /// Whether the posting holds a phrase, given as `spaced` makes it.
    pub(super) fn says(&self, phrase: &str) -> bool {
        self.words.contains(phrase)
    }
}

fn counts_times(statement: &Statement) -> f32 {
    match statement.part {
        Part::Must | Part::Duties => 1.0,
        Part::NiceToHave => 0.7,
        Part::Other if statement.is_bullet => 1.0,
        Part::Other => 0.5,
    }
}

/// What stands under a heading of requirements; failing that, what reads like one; failing that,
/// the bullets, which is all that there is to go by in a language without cues.
fn demands(statements: &[Statement], language: &Language) -> Vec<Demand> {
    let sources: [fn(&Statement) -> bool; 4] = [
        |statement| statement.part == Part::Must,
        |statement| statement.cues.has(Cue::Asks) && !speaks_of_employer(&statement.text),
        |statement| statement.is_bullet,
        |statement| skills::find(&statement.text).into_iter().any(Skill::is_concrete),
    ];
    let usable = || statements.iter().filter(|s| s.text.len() <= LONGEST_REQUIREMENT);
    let source = sources.into_iter().find(|source| {
        usable().any(|statement| statement.part != Part::NiceToHave && source(statement))
    });
    let mut demands: Vec<Demand> = Vec::new();
    for statement in usable().filter(|statement| !statement.text.ends_with([':', '?'])) {
        let importance = match statement.part {
            Part::NiceToHave => Importance::NiceToHave,
            _ if source.is_some_and(|source| source(statement)) => Importance::Must,
            _ => continue,
        };
        let is_aside = !statement.is_bullet
            && (statement.text.starts_with('(') || speaks_of_employer(&statement.text));
        if !is_aside && demands.iter().all(|earlier| earlier.text != statement.text) {
            demands.extend(Demand::parse(&statement.text, importance, language));
        }
    }
    let mut ranked: Vec<(usize, Demand)> = demands.into_iter().enumerate().collect();
    ranked.sort_by_key(|(_, d)| Reverse((d.is_specific(), d.importance == Importance::Must)));
    ranked.truncate(MOST_REQUIREMENTS);
    ranked.sort_by_key(|(place, _)| *place);
    ranked.into_iter().map(|(_, demand)| demand).collect()
}

/// "We have twenty years of experience" asks nothing; "we are looking for" does.
fn speaks_of_employer(text: &str) -> bool {
    let words = spaced(text);
    let asks =
        [" looking for ", " seeking ", " need ", " require "].iter().any(|v| words.contains(v));
    (words.contains(" we ") || words.starts_with(" our ")) && !asks
}

/// The occupation comes first in a title; a team or a place follows a comma, dash or bracket.
fn title_terms(title: &str, heading: &Passage) -> Vec<(Key, f32)> {
    let marks = [",", "(", " - ", " – ", "|"];
    let end = marks.iter().filter_map(|mark| title.find(mark)).min().unwrap_or(title.len());
    (heading.terms.iter())
        .filter(|term| {
            let cues = Cues::of(&title[term.span.clone()]);
            !cues.has(Cue::SeniorTitle) && !cues.has(Cue::JuniorTitle)
        })
        .map(|term| (term.key, term.weight * if term.span.start < end { 1.0 } else { 0.4 }))
        .collect()
}

/// "Registered Dietitian" and "Go Developer" name one; "Account Executive, Shopify" only a team.
fn title_skills(title: &str, heading: &Passage) -> Vec<Skill> {
    let end = [",", " - ", " – ", "|"].iter().filter_map(|mark| title.find(mark)).min();
    (heading.mentions.iter())
        .filter(|mention| end.is_none_or(|end| mention.span.start < end))
        .map(|mention| mention.skill)
        .filter(|skill| matches!(skill.kind(), Kind::Credential | Kind::Tool))
        .collect()
}

fn implied_years(title: &str, reading: &Reading) -> Option<f64> {
    let cues = Cues::of(title);
    if reading.job_type != JobType::Experienced || cues.has(Cue::JuniorTitle) {
        None
    } else if cues.has(Cue::ExecutiveTitle) {
        Some(8.0)
    } else {
        cues.has(Cue::SeniorTitle).then_some(5.0)
    }
}
