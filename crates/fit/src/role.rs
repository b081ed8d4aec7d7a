//! A posting, prepared once to be scored against any number of candidates.

use jiff::civil::Date;
use jobwire_postings::posting::Posting;
use jobwire_postings::reading;
use jobwire_protocol::{Importance, Job, JobRequirement, JobType, Level, Reading};
use jobwire_text::spaced;

use super::asked::Asked;
use super::cues::{Cue, Cues};
use super::demand::Demand;
use super::keys::Key;
use super::language::Language;
use super::need::Need;
use super::occupation::{self, Occupation};
use super::passage::Passage;
use super::screen::addresses_a_model;
use super::skills::{self, Kind, Skill};
use super::statements::{Part, Statement};
use super::topic::Topic;

/// With fewer words than this, and next to no requirements, a posting says too little to go by.
const FEWEST_WORDS: usize = 60;
const TITLE_COUNTS_TIMES: f32 = 4.0;

#[derive(Clone)]
pub struct Role {
    pub(super) language: &'static Language,
    pub(super) topic: Topic,
    /// The words of the title that name the work, with their weights.
    pub(super) title: Vec<(Key, f32)>,
    /// The licences and tools that the job is named after. Any one will do.
    pub(super) title_skills: Vec<Skill>,
    pub(super) occupations: Vec<Occupation>,
    /// The skills that its title names or proves, and the broader ones.
    practices: Vec<Skill>,
    pub(super) says_little: bool,
    /// Without it, no licence has run out.
    pub(super) day: Option<Date>,
    demands: Vec<Demand>,
    skills: Vec<Skill>,
    /// The years that the title implies, for a posting that states none.
    pub(super) implied_years: Option<f64>,
    pub(super) languages: Vec<Skill>,
    pub(super) reading: Reading,
    /// The title and the description, as `spaced` gives them.
    words: [String; 2],
}

impl Role {
    pub fn new(posting: &Posting, reading: &Reading) -> Self {
        Self::of(Asked::of([&posting.title, &posting.company, &posting.description], None), reading)
    }

    /// A posting whose employer lists its requirements. The years and languages that are asked
    /// for come from that list too, and no longer from the description.
    pub fn requiring(posting: &Posting, list: &[JobRequirement]) -> Self {
        let musts = list.iter().filter(|one| one.importance == Importance::Must);
        let description =
            musts.fold("Requirements".to_owned(), |all, one| all + "\n- " + &one.text);
        let Reading { yoe_min, languages, .. } =
            reading::read(&Posting { description, ..Posting::default() });
        let reading = Reading { yoe_min, languages, ..reading::read(posting) };
        let texts = [&posting.title, &posting.company, &posting.description];
        Self::of(Asked::of(texts.map(String::as_str), Some(list)), &reading)
    }

    /// `description` is whole, where the job's own may be cut for a reply.
    pub fn of_job(job: &Job, description: &str) -> Self {
        Self::of(Asked::of([&job.title, &job.company.name, description], None), job)
    }

    /// A job that asks for this alone.
    pub(super) fn of_requirement(text: &str, reading: &Reading) -> Self {
        Self::of(Asked::of(["", "", &format!("Requirements\n- {text}")], None), reading)
    }

    /// To be applied for on this day, by which licences must be in date.
    pub fn on(self, today: Date) -> Self {
        Self { day: Some(today), ..self }
    }

    fn of(asked: Asked, reading: &Reading) -> Self {
        let title_skills = asked.title_skills();
        let Asked { title, employer, description, words, language, heading, statements, demands } =
            asked;
        let passages: Vec<(Passage, f32)> = (statements.iter())
            .map(|it| (Passage::read(&employer.left_out_of(&it.text), language), counts_times(it)))
            .collect();
        let body = passages.iter().map(|(passage, times)| (passage, *times));

        let asked = |importance| {
            demands.iter().filter(move |d| d.importance == importance).flat_map(Demand::skills)
        };
        let in_duties = (statements.iter().zip(&passages))
            .filter(|(statement, _)| statement.part == Part::Duties)
            .flat_map(|(_, (passage, _))| &passage.mentions);
        let named = occupation::named_by(occupation_in(title));
        let checkable = demands.iter().filter(|demand| demand.weight() > 0.0).count();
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
            title_skills,
            occupations: named.occupations,
            practices: heading
                .proven_skills()
                .chain(named.proves.into_iter().flat_map(Skill::with_broader))
                .collect(),
            says_little: checkable < 2 && description.split(' ').count() < FEWEST_WORDS,
            day: None,
            demands,
            skills,
            implied_years: implied_years(title, reading),
            languages: reading.languages.iter().flatten().flat_map(|l| skills::find(l)).collect(),
            reading: reading.clone(),
            words: [spaced(title), words],
        }
    }

    /// What the posting asks, in its own order.
    pub fn requirements(&self) -> &[Demand] {
        &self.demands
    }

    /// All of the description, as `spaced` gives it.
    pub fn description_words(&self) -> &str {
        &self.words[1]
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
        substance * (0.9 * wording + 0.1 * self.topic.fields.shared(&topic.fields)).min(1.0)
    }

    /// Whether `need` is what the job is named after: "office management" for an Office Manager.
    pub(super) fn names_in_title(&self, need: &Need) -> bool {
        let is_in_title = |key: &Key| self.title.iter().any(|(own, _)| own == key);
        need.keys.iter().any(is_in_title)
            || need.skills.iter().any(|it| self.practices.contains(it))
    }

    pub(super) fn names(&self, skill: Skill) -> bool {
        self.skills.contains(&skill)
    }

    /// Whether the posting holds a phrase, given as `spaced` makes it.
    pub(super) fn says(&self, phrase: &str) -> bool {
        self.words.iter().any(|words| words.contains(phrase))
    }
}

/// Every fact of a posting, with those that only its requirements show, and its role.
pub fn read(posting: &Posting) -> (Reading, Role) {
    let (asked, reading) = Asked::with_facts(posting);
    let role = Role::of(asked, &reading);
    (reading, role)
}

/// As [`read`], without the cost of the role.
pub fn facts(posting: &Posting) -> Reading {
    Asked::with_facts(posting).1
}

pub fn level(title: &str, reading: &Reading) -> Level {
    let cues = Cues::of(title);
    if reading.job_type != JobType::Experienced
        || cues.has(Cue::JuniorTitle) && !cues.has(Cue::SeniorTitle)
    {
        Level::Entry
    } else if cues.has(Cue::ExecutiveTitle) {
        Level::Executive
    } else if cues.has(Cue::SeniorTitle) || reading.yoe_min >= Some(6) {
        Level::Senior
    } else {
        Level::Mid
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

/// The occupation comes first in a title; a team or a place follows a comma, dash or bracket.
fn occupation_in(title: &str) -> &str {
    let marks = [",", "(", " - ", " – ", "|"];
    &title[..marks.iter().filter_map(|mark| title.find(mark)).min().unwrap_or(title.len())]
}

fn title_terms(title: &str, heading: &Passage) -> Vec<(Key, f32)> {
    let end = occupation_in(title).len();
    (heading.terms.iter())
        .filter(|term| {
            let cues = Cues::of(&title[term.span.clone()]);
            !cues.has(Cue::SeniorTitle) && !cues.has(Cue::JuniorTitle)
        })
        .map(|term| (term.key, term.weight * if term.span.start < end { 1.0 } else { 0.4 }))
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
