//! A resume, prepared once to be scored against any number of roles.

use std::collections::BTreeSet;
use std::ops::Deref;

use jobwire_protocol::{Experience, ResumeFacts};
use jobwire_text::{clip, spaced};
use serde::{Deserialize, Serialize};

use super::cues::{Cue, Cues};
use super::degree::Degree;
use super::digest::{Current, Digest, Line, Stint};
use super::keys::Key;
use super::language::Language;
use super::passage::Passage;
use super::screen::{resume_lines, screened};
use super::skills::{self, Kind};
use super::topic::Topic;

/// Some twenty pages. What follows is not read.
const MOST_CHARACTERS: usize = 60_000;
const MOST_LINES: usize = 3_000;

/// A [`Digest`], with the lines that an explanation quotes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Candidate {
    pub digest: Digest,
    pub(super) lines: Vec<String>,
}

impl Candidate {
    pub fn new(facts: &ResumeFacts, resume_text: &str) -> Self {
        let resume_text = clip(resume_text, MOST_CHARACTERS);
        let mut lines = resume_lines(facts, resume_text);
        lines.extend(corrections(facts, resume_text).flat_map(|fact| screened(facts, fact)));
        lines.truncate(MOST_LINES);
        let numbered = || (0..Line::MAX).zip(&lines);
        let language = Language::of(&lines.join("\n"));
        let passages: Vec<Passage> = lines.iter().map(|line| claims(line, language)).collect();
        let index = (passages.iter().zip(0..))
            .flat_map(|(passage, line)| passage.keys().map(move |key| (key, line)));
        let stints: Vec<Stint> =
            facts.experience.iter().map(|job| stint(job, facts, &lines)).collect();
        // "Mentored PhD students" states no degree.
        let degrees = numbered()
            .filter(|(line, _)| !stints.iter().any(|stint| stint.lines.contains(line)))
            .filter_map(|(line, text)| Some((line, Degree::stated(Cues::of(text))?)));
        let digest = Digest {
            version: Current,
            written_in: language.name.and_then(skills::named).map(Key::of_skill),
            topic: Topic::of(passages.iter().map(|passage| (passage, 1.0))),
            index: index.collect(),
            titles: title_keys(facts, language),
            degrees: degrees.collect(),
            sentences: numbered().filter(|(_, text)| is_sentence(text)).map(|(n, _)| n).collect(),
            stints,
            months: facts.years.map(months),
        };
        Self { digest, lines }
    }
}

impl Deref for Candidate {
    type Target = Digest;

    fn deref(&self) -> &Digest {
        &self.digest
    }
}

fn is_sentence(line: &str) -> bool {
    let words = line.split(' ').count();
    words >= 6 && line.matches(',').count() * 3 < words
}

fn title_keys(facts: &ResumeFacts, language: &Language) -> Vec<Key> {
    let titles = facts.experience.iter().flat_map(|job| &job.title);
    let mut keys = BTreeSet::new();
    for title in titles.flat_map(|title| screened(facts, title)) {
        keys.extend(claims(&title, language).keys());
    }
    keys.into_iter().collect()
}

fn stint(job: &Experience, facts: &ResumeFacts, lines: &[String]) -> Stint {
    // The shortest line that holds it, because a summary may repeat a title.
    let line_of = |part: String| {
        let holding = (0..Line::MAX).zip(lines).filter(|(_, text)| text.contains(&part));
        holding.min_by_key(|(_, text)| text.len()).map(|(line, _)| line)
    };
    let parts = job.title.iter().chain(&job.bullets).flat_map(|text| screened(facts, text));
    Stint {
        months: months(duration(job, facts)),
        lines: parts.take(MOST_LINES).filter_map(line_of).collect(),
    }
}

/// The facts that the text does not hold: the user added or corrected them.
fn corrections<'a>(facts: &'a ResumeFacts, text: &str) -> impl Iterator<Item = &'a String> {
    let (written, named) = (spaced(text), skills::find(text));
    let jobs = facts.experience.iter().flat_map(|job| job.title.iter().chain(&job.bullets));
    let degrees = facts.education.iter().flat_map(|education| &education.degree);
    let projects = facts.projects.iter().flat_map(|project| &project.bullets);
    let prose = jobs.chain(projects).chain(degrees).chain(&facts.headline).chain(&facts.summary);
    // A skill that the text names under another spelling is no correction, and may come from a
    // line that must not count.
    let listed = (facts.skills.iter().chain(&facts.languages).chain(&facts.certifications)).filter(
        move |fact| {
            let skills = skills::find(fact);
            skills.is_empty() || skills.iter().any(|skill| !named.contains(skill))
        },
    );
    prose.chain(listed).filter(move |fact| !written.contains(&spaced(fact)))
}

/// Reads a line, less what it names without having: "no experience with Go", "French (basic)".
fn claims(line: &str, language: &Language) -> Passage {
    let mut passage = Passage::read(line, language);
    let cues = Cues::of(line);
    if Degree::stated(cues).is_some() {
        // A Bachelor of Science has not studied every science.
        passage.terms.retain(|term| {
            let is_faculty = matches!(&line[term.span.clone()], "Science" | "Arts");
            !(is_faculty && line[..term.span.start].ends_with(" of "))
        });
    }
    if ![Cue::Disclaimed, Cue::Unfinished, Cue::Beginner].into_iter().any(|cue| cues.has(cue)) {
        return passage;
    }
    // A disclaimer rules the rest of its list; a level or a state only its own item.
    let is_disclaimed =
        |at| Cues::of(around(line, at, &[';', '|'], &[',', ';', '|'])).has(Cue::Disclaimed);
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
    let ended =
        |job: &Experience| Some((year(job.end.as_ref()?)? - year(job.start.as_ref()?)?).max(0.0));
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

fn months(years: f64) -> u16 {
    (years * 12.0).round() as u16
}
