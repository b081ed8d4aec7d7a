//! A resume, prepared once to be scored against any number of roles.

use std::collections::HashSet;
use std::ops::{Deref, Range};

use jobwire_protocol::{Experience, ResumeFacts};
use jobwire_resume::SectionKind;
use jobwire_text::{clip, spaced, words};
use serde::{Deserialize, Serialize};

use super::cues::{self, Cue, Cues};
use super::degree::Degree;
use super::digest::{Current, Digest, Line, Stint};
use super::keys::Key;
use super::language::Language;
use super::passage::Passage;
use super::screen::{resume_lines, screened};
use super::skills::{self, Kind, Mention};
use super::topic::Topic;
use super::{credential, fields, occupation, sources};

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
        lines.truncate(MOST_LINES);
        let mut sections = sources::sections(&lines);
        let language = Language::of(&lines.join("\n"));
        let mut passages: Vec<Passage> =
            sources::blank_pastimes(&lines).iter().map(|line| claims(line, language)).collect();
        for line in corrections(facts, resume_text).flat_map(|fact| screened(facts, fact)) {
            let is_certificate = facts.certifications.contains(&line);
            sections.push(is_certificate.then_some(SectionKind::Certifications));
            passages.push(claims(&line, language));
            lines.push(line);
        }
        let mut stints: Vec<Stint> = facts
            .experience
            .iter()
            .map(|job| stint(job, facts, &lines, &passages, language))
            .collect();
        prove_by_titles(facts, &stints, &mut passages);
        let in_jobs: HashSet<Line> = stints.iter().flat_map(|it| it.lines.clone()).collect();
        stints.iter_mut().for_each(|stint| keep_its_work(stint, &lines, &passages));
        let strengths = sources::strengths(&lines, &sections, facts, &stints);
        let numbered = || (0..Line::MAX).zip(&lines);
        let is_in_a_job = |line: &Line| in_jobs.contains(line);
        // "Mentored PhD students" states no degree.
        let degrees = numbered()
            .filter(|(line, _)| !is_in_a_job(line))
            .filter_map(|(line, text)| Some((line, Degree::stated(Cues::of(text))?)));
        let credentials: Vec<(Line, &String)> = numbered()
            .filter(|&(line, text)| {
                let at = usize::from(line);
                !is_in_a_job(&line) && credential::is_stated(text, &passages[at], sections[at])
            })
            .collect();
        // Whoever works as a registered nurse today is one, though where is not said.
        let practised = (facts.experience.iter().zip(&stints))
            .filter(|(job, _)| job.title.is_some() && job.end.as_deref() == Some("present"))
            .filter_map(|(_, stint)| stint.lines.first().copied())
            .filter(|&line| credential::named_in(&passages[usize::from(line)]) > 0);
        let keys = (passages.iter().zip(0..))
            .flat_map(|(passage, line)| passage.keys().map(move |key| (key, line)));
        let places = (credentials.iter()).flat_map(|&(line, text)| {
            credential::places(text).into_iter().map(move |key| (key, line))
        });
        let proving = passages.iter().zip(&strengths).filter(|(_, it)| **it >= sources::PROJECT);
        let digest = Digest {
            version: Current,
            written_in: language.name.and_then(skills::named).map(Key::of_skill),
            topic: Topic::of(passages.iter().map(|passage| (passage, 1.0))),
            work: Topic::of(proving.map(|(passage, it)| (passage, f32::from(*it) / 100.0))),
            index: keys.chain(places).collect(),
            basic: lines.iter().zip(&passages).flat_map(basic_skills).collect(),
            degrees: degrees.collect(),
            credentials: credentials
                .iter()
                .map(|&(line, text)| (line, credential::end(text)))
                .chain(practised.map(|line| (line, None)))
                .collect(),
            strengths,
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

/// A Platform Engineer does DevOps. A Production Engineer may make gears, so the rest of the resume
/// must have words of the skill's field, where it has one.
fn prove_by_titles(facts: &ResumeFacts, stints: &[Stint], passages: &mut [Passage]) {
    for (job, stint) in facts.experience.iter().zip(stints) {
        let Some((title, &line)) = job.title.as_ref().zip(stint.lines.first()) else { continue };
        let title = occupation::named_by(title);
        let Some(skill) = title.proves else { continue };
        let names = skill.with_broader().into_iter().flat_map(|skill| words(skill.name()));
        let own: Vec<_> = names.filter_map(|word| fields::of_word(&word)).collect();
        let is_borne_out =
            passages.iter().flat_map(|it| &it.fields).any(|it| own.first() == Some(it));
        if title.occupations.len() == 1 || is_borne_out {
            passages[usize::from(line)].mentions.push(Mention { skill, span: 0..0 });
        }
    }
}

/// Takes from a job what it did once, and any list of another trade's words.
fn keep_its_work(stint: &mut Stint, lines: &[String], passages: &[Passage]) {
    const AKIN: f64 = 0.3;
    let fields_of = |lines: &[Line]| {
        Topic::of(lines.iter().map(|&line| (&passages[usize::from(line)], 1.0))).fields
    };
    let text = |line: &Line| &lines[usize::from(*line)];
    let prose =
        Vec::from_iter(stint.lines.iter().copied().filter(|it| !sources::is_list(text(it))));
    let own = fields_of(&prose);
    stint.lines.retain(|line| {
        let has_field = !passages[usize::from(*line)].fields.is_empty();
        let is_foreign =
            !prose.contains(line) && has_field && own.shared(&fields_of(&[*line])) < AKIN;
        !is_foreign && !Cues::of(text(line)).has(Cue::Sideline)
    });
    stint.fields = fields_of(&stint.lines);
}

/// "C++ (basic)", "some Python" and "Familiar with: Go, Scala".
fn basic_skills((line, passage): (&String, &Passage)) -> Vec<Key> {
    let label =
        line.split_once(':').map(|(label, _)| label).filter(|it| it.split(' ').count() <= 3);
    let are_all = label.is_some_and(|label| Cues::of(label).has(Cue::Beginner));
    if !Cues::of(line).has(Cue::Beginner) {
        return Vec::new();
    }
    let is_basic = |span: &Range<usize>, longest_item| {
        let item = around(line, span.start, &[',', ';', '|'], &[',', ';', '|']);
        let item = item.replace(&line[span.clone()], "");
        item.split(' ').count() <= longest_item && Cues::of(&item).has(Cue::Beginner)
    };
    let skills = passage.mentions.iter().filter(|it| are_all || is_basic(&it.span, 6));
    // One word that no list knows: "ECMO (basic)".
    let words = passage.terms.iter().filter(|it| is_basic(&it.span, 3));
    skills.map(|it| Key::of_skill(it.skill)).chain(words.map(|it| it.key)).collect()
}

fn stint(
    job: &Experience,
    facts: &ResumeFacts,
    lines: &[String],
    passages: &[Passage],
    language: &Language,
) -> Stint {
    // The shortest line that holds it, because a summary may repeat a title.
    let line_of = |part: String| {
        let holding = (0..Line::MAX).zip(lines).filter(|(_, text)| text.contains(&part));
        holding.min_by_key(|(_, text)| text.len()).map(|(line, _)| line)
    };
    let parts = job.title.iter().chain(&job.bullets).flat_map(|text| screened(facts, text));
    let lines: Vec<Line> = parts.take(MOST_LINES).filter_map(line_of).collect();
    let title =
        job.title.iter().flat_map(|title| screened(facts, title)).collect::<Vec<_>>().join(" ");
    Stint {
        months: months(duration(job, facts)),
        title: claims(&title, language).keys().collect(),
        occupations: occupation::named_by(&title).occupations,
        fields: Topic::of(lines.iter().map(|&line| (&passages[usize::from(line)], 1.0))).fields,
        lines,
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
    let cues = Cues::of(line);
    // A wish, an interest or a plan rules the rest of its sentence.
    let wish = cues.has(Cue::Wish).then(|| cues::position(Cue::Wish, line)).flatten();
    let line = &line[..wish.unwrap_or(line.len())];
    let mut passage = Passage::read(line, language);
    if Degree::stated(cues).is_some() {
        // A Bachelor of Science has not studied every science.
        passage.terms.retain(|term| {
            let is_faculty = matches!(&line[term.span.clone()], "Science" | "Arts");
            !(is_faculty && line[..term.span.start].ends_with(" of "))
        });
    }
    if cues.has(Cue::SecondHand) || cues.has(Cue::OtherPeople) {
        passage.mentions.retain(|mention| !is_anothers(line, &mention.span));
        passage.terms.retain(|term| !is_anothers(line, &term.span));
    }
    let limits = [Cue::Disclaimed, Cue::Unfinished, Cue::Beginner, Cue::Lapsed];
    if !limits.into_iter().any(|cue| cues.has(cue)) {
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
                Kind::Credential => !item.has(Cue::Unfinished) && !item.has(Cue::Lapsed),
                _ => true,
            }
    });
    passage
}

/// "Report to a CPA" and "partnered with the iOS team" name what others have.
fn is_anothers(line: &str, span: &Range<usize>) -> bool {
    const NEAR_WORDS: usize = 5;
    let clause = line[..span.start].rsplit([';', ':']).next().unwrap_or_default();
    let mut before: Vec<&str> = clause.split_whitespace().rev().take(NEAR_WORDS).collect();
    before.reverse();
    let after = line[span.end..].split([' ', '-']).find(|word| !word.is_empty());
    let is_by_means = before.iter().any(|word| ["using", "in", "with", "on"].contains(word));
    Cues::of(&before.join(" ")).has(Cue::SecondHand) && !is_by_means
        || before.iter().any(|word| ["with", "to", "for"].contains(word))
            && after.is_some_and(|word| Cues::of(word).has(Cue::OtherPeople))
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
