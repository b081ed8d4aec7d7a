//! A resume, prepared once to be scored against any number of roles.

use std::collections::BTreeSet;

use super::cues::{Cue, Cues, spaced};
use super::degree::Degree;
use super::language::Language;
use super::passage::{Key, Passage};
use super::screen::{resume_lines, screened};
use super::skills::{self, Kind, Skill};
use super::topic::Topic;
use crate::protocol::{Experience, ResumeFacts};
use crate::text::clip;

/// Some twenty pages. What follows is not read.
const MOST_CHARACTERS: usize = 60_000;

#[derive(Clone)]
pub struct Candidate {
    pub(super) language: &'static Language,
    pub(super) topic: Topic,
    pub(super) lines: Vec<Line>,
    /// Each key with each line that holds it, sorted.
    index: Vec<(Key, u32)>,
    /// The keys of the headline and of every job title, sorted.
    titles: Vec<Key>,
    pub(super) stints: Vec<Stint>,
    pub(super) years: Option<f64>,
}

#[derive(Clone)]
pub(super) struct Line {
    pub text: String,
    pub degree: Option<Degree>,
    /// A bare list of skills is weaker evidence than a sentence on work done.
    pub is_sentence: bool,
}

/// One job: how long it lasted and what it involved.
#[derive(Clone)]
pub(super) struct Stint {
    pub years: f64,
    /// The line that holds its title.
    pub line: Option<usize>,
    keys: Vec<Key>,
}

impl Candidate {
    pub fn new(facts: &ResumeFacts, resume_text: &str) -> Self {
        let resume_text = clip(resume_text, MOST_CHARACTERS);
        let mut texts = resume_lines(facts, resume_text);
        texts.extend(corrections(facts, resume_text).flat_map(|fact| screened(facts, fact)));
        let language = Language::of(&texts.join("\n"));
        let passages: Vec<Passage> = texts.iter().map(|text| claims(text, language)).collect();
        let keys_of = |texts: Vec<&String>| {
            let lines = texts.into_iter().flat_map(|text| screened(facts, text));
            sorted(lines.flat_map(|line| claims(&line, language).keys().collect::<Vec<_>>()))
        };
        let titles = facts.experience.iter().flat_map(|job| &job.title).chain(&facts.headline);
        let stints = facts.experience.iter().map(|job| Stint {
            years: duration(job, facts),
            line: job.title.as_ref().and_then(|title| texts.iter().position(|t| t.contains(title))),
            keys: keys_of(job.title.iter().chain(&job.bullets).collect()),
        });
        let index = (passages.iter().zip(0..))
            .flat_map(|(passage, line)| passage.keys().map(move |key| (key, line)));
        Self {
            language,
            topic: Topic::of(passages.iter().map(|passage| (passage, 1.0))),
            index: sorted(index),
            titles: keys_of(titles.collect()),
            stints: stints.collect(),
            years: facts.years.filter(|years| years.is_finite()).map(|years| years.max(0.0)),
            lines: texts.into_iter().map(|text| Line::new(text, facts)).collect(),
        }
    }

    /// The places in `lines` at which `key` stands, in order.
    pub(super) fn lines_with(&self, key: Key) -> impl Iterator<Item = usize> {
        let first = self.index.partition_point(|entry| entry.0 < key);
        self.index[first..].iter().take_while(move |entry| entry.0 == key).map(|e| e.1 as usize)
    }

    pub(super) fn has(&self, skill: Skill) -> bool {
        self.lines_with(Key::of_skill(skill)).next().is_some()
    }

    /// The resume names the language, or is written in it.
    pub(super) fn speaks(&self, language: Skill) -> bool {
        self.has(language) || self.language.name == Some(language.name())
    }

    pub(super) fn has_title_with(&self, key: Key) -> bool {
        self.titles.binary_search(&key).is_ok()
    }
}

impl Line {
    fn new(text: String, facts: &ResumeFacts) -> Self {
        let words = text.split(' ').count();
        let is_sentence = words >= 6 && text.matches(',').count() * 3 < words;
        // "Mentored PhD students" states no degree.
        let in_job = facts.experience.iter().flat_map(|job| &job.bullets).any(|b| b.contains(&text));
        let degree = (!in_job).then(|| Degree::stated(Cues::of(&text))).flatten();
        Self { text, degree, is_sentence }
    }
}

impl Stint {
    pub fn involves(&self, key: Key) -> bool {
        self.keys.binary_search(&key).is_ok()
    }
}

/// The facts that the text does not hold: the user added or corrected them.
fn corrections<'a>(facts: &'a ResumeFacts, text: &str) -> impl Iterator<Item = &'a String> {
    let (written, named) = (spaced(text), skills::find(text));
    let jobs = facts.experience.iter().flat_map(|job| job.title.iter().chain(&job.bullets));
    let degrees = facts.education.iter().flat_map(|education| &education.degree);
    let prose = jobs.chain(degrees).chain(&facts.headline).chain(&facts.summary);
    // A skill that the text names under another spelling is no correction, and may come from a
    // line that must not count.
    let listed = (facts.skills.iter().chain(&facts.languages).chain(&facts.certifications))
        .filter(move |fact| {
            let skills = skills::find(fact);
            skills.is_empty() || skills.iter().any(|skill| !named.contains(skill))
        });
    prose.chain(listed).filter(move |fact| !written.contains(&spaced(fact)))
}

/// Reads a line, less what it names without having: "no experience with Go", "French (basic)".
fn claims(line: &str, language: &Language) -> Passage {
    let mut passage = Passage::read(line, language);
    let cues = Cues::of(line);
    if ![Cue::Disclaimed, Cue::Unfinished, Cue::Beginner].into_iter().any(|cue| cues.has(cue)) {
        return passage;
    }
    // A disclaimer rules the rest of its list; a level or a state only its own item.
    let is_disclaimed = |at| Cues::of(around(line, at, &[';', '|'], &[',', ';', '|'])).has(Cue::Disclaimed);
    passage.terms.retain(|term| !is_disclaimed(term.span.start));
    passage.mentions.retain(|mention| {
        let item = Cues::of(around(line, mention.span.start, &[',', ';', '|'], &[',', ';', '|']));
        !is_disclaimed(mention.span.start)
            && match mention.skill.kind() {
                Kind::Language => !item.has(Cue::Beginner),
                Kind::Credential => !item.has(Cue::Unfinished),
                _ => true,
            }
    });
    passage
}

/// The stretch of `line` around byte `at`, from the last mark that `opens` to the next that `closes`.
fn around<'a>(line: &'a str, at: usize, opens: &[char], closes: &[char]) -> &'a str {
    const REACH: usize = 200;
    let first = line.floor_char_boundary(at.saturating_sub(REACH));
    let last = line.floor_char_boundary(at + REACH);
    let start = line[first..at].rfind(opens).map_or(first, |mark| first + mark);
    &line[start..line[at..last].find(closes).map_or(last, |mark| at + mark)]
}

/// A job that still goes on gets the years that the ended ones leave, so no clock is needed.
fn duration(job: &Experience, facts: &ResumeFacts) -> f64 {
    let ended = |job: &Experience| Some((year(job.end.as_ref()?)? - year(job.start.as_ref()?)?).max(0.0));
    if job.end.as_deref() == Some("present") {
        let others: f64 = facts.experience.iter().filter_map(ended).sum();
        return (facts.years.unwrap_or_default() - others).max(0.0);
    }
    ended(job).unwrap_or_default()
}

fn year(date: &str) -> Option<f64> {
    let (year, month) = date.split_once('-').unwrap_or((date, "6"));
    Some(f64::from(year.parse::<u16>().ok()?) + f64::from(month.parse::<u8>().ok()?) / 12.0)
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<BTreeSet<_>>().into_iter().collect()
}
