//! What a posting asks for: the first step to a role, and all that its facts need.

use jobwire_postings::outline::Outline;
use jobwire_postings::posting::Posting;
use jobwire_postings::reading::{self, condition};
use jobwire_protocol::{BarKind, Condition, Importance, JobRequirement, Reading, RequirementKind};
use jobwire_text::{clip, spaced};

use super::demand::Demand;
use super::employer::Employer;
use super::language::Language;
use super::need::Need;
use super::passage::Passage;
use super::requirements;
use super::skills::{Kind, Skill};
use super::statements::{Statement, statements};

/// Several times the longest real posting. What follows is not read.
const MOST_CHARACTERS: usize = 40_000;
const LONGEST_TITLE: usize = 300;
const MOST_LICENCES: usize = 5;

pub struct Asked<'a> {
    pub title: &'a str,
    pub employer: Employer,
    pub description: &'a str,
    /// All of the description, as `spaced` gives it.
    pub words: String,
    pub language: &'static Language,
    pub heading: Passage,
    pub statements: Vec<Statement>,
    pub demands: Vec<Demand>,
}

impl<'a> Asked<'a> {
    /// With a `list`, the requirements come from that and not from the description.
    pub fn of(
        [title, employer, description]: [&'a str; 3],
        list: Option<&[JobRequirement]>,
    ) -> Self {
        let outline = Outline::of(clip(description, MOST_CHARACTERS));
        Self::outlined([title, employer, description], &outline, list)
    }

    /// With every fact of the posting, both from one outline.
    pub fn with_facts(posting: &'a Posting) -> (Self, Reading) {
        let texts = [&posting.title, &posting.company, &posting.description].map(String::as_str);
        let outline = Outline::of(&posting.description);
        let asked = match posting.description.len() <= MOST_CHARACTERS {
            true => Self::outlined(texts, &outline, None),
            false => Self::of(texts, None),
        };
        let mut reading = reading::read_outlined(posting, &outline);
        for condition in asked.conditions(posting, &reading) {
            reading.conditions.get_or_insert_default().push(condition);
        }
        (asked, reading)
    }

    fn outlined(
        [title, employer, description]: [&'a str; 3],
        outline: &Outline,
        list: Option<&[JobRequirement]>,
    ) -> Self {
        let (title, words) = (clip(title, LONGEST_TITLE), spaced(description));
        let description = clip(description, MOST_CHARACTERS);
        let language = Language::of_folded(clip(&words, MOST_CHARACTERS));
        let (statements, employer) = (statements(outline), Employer::named(employer));
        let demands = match list {
            Some(list) => requirements::listed(list, &employer, language),
            None => requirements::of(&statements, &employer, language),
        };
        let heading = Passage::read(title, language);
        Self { title, employer, description, words, language, heading, statements, demands }
    }

    /// The licences that it requires, by its requirements or else its title, and its own language.
    fn conditions(&self, posting: &Posting, reading: &Reading) -> Vec<Condition> {
        let is_licence = |it: &&Demand| {
            let words = spaced(&it.text);
            let names_one = it.skills().any(|skill| skill.kind() == Kind::Credential)
                || [" licen", " certification as ", " certified as "]
                    .iter()
                    .any(|it| words.contains(it));
            let is_held =
                [" licensure ", " active ", " valid "].iter().any(|it| words.contains(it));
            (it.kind == RequirementKind::Credential || is_held)
                && it.importance == Importance::Must
                && names_one
        };
        let mut quotes: Vec<&str> =
            self.demands.iter().filter(is_licence).map(|it| &*it.text).collect();
        if quotes.is_empty()
            && self.title_skills().iter().any(|skill| skill.kind() == Kind::Credential)
        {
            quotes.push(&posting.title);
        }
        let is_new = |name: &&str| {
            *name != "English" && !reading.languages.iter().flatten().any(|it| it == name)
        };
        let written_in = self.language.name.filter(is_new).map(|name| Condition {
            allowed: Some(vec![name.to_owned()]),
            ..condition(BarKind::Language, clip(&posting.description, 80))
        });
        // A state's licence that names no state is one of where the job is.
        let licence = |quote: &str| {
            let words = spaced(quote);
            let is_of_here = !reading.is_remote
                && words.contains(" licen")
                && !words.contains(" driv")
                && crate::credential::places(quote).is_empty();
            let states = jobwire_geo::states(&posting.location)
                .into_iter()
                .map(|(country, code)| format!("{country}-{code}"));
            let allowed = Some(Vec::from_iter(states)).filter(|it| is_of_here && !it.is_empty());
            Condition { allowed, ..condition(BarKind::Licence, quote) }
        };
        let licences = quotes.into_iter().take(MOST_LICENCES).map(licence);
        // The reading lists the languages that are each required. "Dutch or German" is neither.
        let musts = self.demands.iter().filter(|it| it.importance == Importance::Must);
        let choices = musts.filter_map(|demand| {
            let is_choice = |need: &&Need| need.is_only(Kind::Language) && need.skills.len() > 1;
            let names =
                demand.needs.iter().find(is_choice)?.skills.iter().map(|it| it.name().to_owned());
            Some(Condition {
                allowed: Some(names.collect()),
                ..condition(BarKind::Language, &demand.text)
            })
        });
        licences.chain(choices).chain(written_in).collect()
    }

    /// "Registered Dietitian" and "Go Developer" name one; "Account Executive, Shopify" only a team.
    pub fn title_skills(&self) -> Vec<Skill> {
        let Self { title, heading, .. } = self;
        let end = [",", " - ", " – ", "|"].iter().filter_map(|mark| title.find(mark)).min();
        (heading.mentions.iter())
            .filter(|mention| end.is_none_or(|end| mention.span.start < end))
            .map(|mention| mention.skill)
            .filter(|skill| matches!(skill.kind(), Kind::Credential | Kind::Tool))
            .collect()
    }
}
