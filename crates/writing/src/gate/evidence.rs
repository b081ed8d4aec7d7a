//! What the user said, prepared for tracing a clause back to its line.

use std::collections::HashSet;
use std::sync::OnceLock;

use jobwire_fit::skills::{self, Skill};
use jobwire_fit::{Seeker, addresses_a_model};
use jobwire_protocol::{Experience, FactKind, Job, WritingKind};
use jobwire_text as text;
use jobwire_text::sentences;

use super::clause::{Clause, Sentence};
use super::quantity::{Quantity, quantities};
use super::terms::{MARKS, Mark, Terms, shared, terms_of};
use super::{Grounds, Recorded};
use crate::names;

pub struct Evidence<'a> {
    /// Absent when one line is all there is.
    pub seeker: Option<&'a Seeker>,
    pub lines: Vec<Line<'a>>,
    pub terms: Terms,
    /// Every folded word.
    pub words: HashSet<String>,
    pub skills: HashSet<Skill>,
    pub posting: Posting,
    pub record: &'a [Recorded],
    /// The job that a bullet is for.
    pub within: Option<usize>,
    /// Then every word of the text is a claim.
    pub is_for_a_resume: bool,
    levels: OnceLock<Vec<(String, Option<String>)>>,
}

pub struct Line<'a> {
    pub sentence: Sentence<'a>,
    /// The job that it describes.
    pub job: Option<usize>,
    pub terms: Terms,
    stems: Terms,
    pub skills: Vec<Skill>,
    pub quantities: Vec<Quantity>,
}

/// What a letter may say of the new job. None of it supports a claim about the writer.
#[derive(Default)]
pub struct Posting {
    pub employer: String,
    titles: Vec<String>,
    pub text: String,
    quantities: OnceLock<Vec<Quantity>>,
    sentences: OnceLock<Vec<(String, Terms)>>,
    pub words: HashSet<String>,
    skills: OnceLock<Vec<Skill>>,
}

impl<'a> Evidence<'a> {
    pub fn of_line(source: &'a str) -> Self {
        Self::new(None, [(source, None)].into_iter(), Posting::default())
    }

    pub fn of(grounds: &Grounds<'a>) -> Self {
        let seeker = grounds.seeker;
        let facts = &seeker.facts;
        let jobs = facts.experience.iter().enumerate().flat_map(|(at, job)| {
            let fields = [&job.title, &job.employer, &job.location].into_iter().flatten();
            job.bullets.iter().chain(fields).map(move |line| (line.as_str(), Some(at)))
        });
        let projects = facts.projects.iter().flat_map(|it| it.bullets.iter().chain([&it.name]));
        let studies = facts.education.iter().flat_map(|it| it.degree.iter().chain([&it.school]));
        let others = [&facts.name, &facts.location, &facts.headline, &facts.summary];
        let lists = [&facts.skills, &facts.languages, &facts.certifications];
        let fields = projects.chain(studies).chain(others.into_iter().flatten());
        let fields = fields.chain(lists.into_iter().flatten()).map(|line| (line.as_str(), None));
        let parsed: Vec<(&str, Option<usize>)> = jobs.chain(fields).collect();
        // A bullet must count once, under its job.
        let known: HashSet<String> =
            parsed.iter().map(|(line, _)| text::words(line).join(" ")).collect();
        let told =
            seeker.own_facts.iter().filter(|it| it.is_confirmed && it.kind != FactKind::Tone);
        let others = grounds.other_resumes.iter().flat_map(|text| text.lines());
        let lines = seeker.resume_text.lines().chain(others).chain(told.map(|it| it.text.as_str()));
        let unparsed = lines.filter(|line| {
            let words = text::words(line).join(" ");
            !known.contains(&words) && !known.iter().any(|known| known.contains(&words))
        });
        let unparsed: Vec<_> = unparsed.map(|line| (line, None)).collect();
        let replaced = grounds.cited.first().filter(|_| grounds.kind == WritingKind::Bullet);
        let within = facts
            .experience
            .iter()
            .position(|job| replaced.is_some_and(|line| job.bullets.contains(line)));
        let posting = grounds.job.map(Posting::new).unwrap_or_default();
        let is_for_a_resume = matches!(grounds.kind, WritingKind::Bullet | WritingKind::Summary);
        Self {
            within,
            record: grounds.record,
            is_for_a_resume,
            ..Self::new(Some(seeker), parsed.into_iter().chain(unparsed), posting)
        }
    }

    fn new(
        seeker: Option<&'a Seeker>,
        texts: impl Iterator<Item = (&'a str, Option<usize>)>,
        posting: Posting,
    ) -> Self {
        let lines: Vec<Line> = texts
            .filter(|(text, _)| !addresses_a_model(text))
            .flat_map(|(text, job)| sentences(text).map(move |text| Line::new(text, job)))
            .collect();
        let skills: HashSet<Skill> = lines.iter().flat_map(|line| line.skills.clone()).collect();
        let words =
            lines.iter().flat_map(|line| &line.sentence.words).map(|it| it.folded.to_string());
        let words = words.chain(skills.iter().flat_map(|it| text::words(it.name()))).collect();
        let terms = lines.iter().flat_map(|line| line.terms.iter().cloned()).collect();
        Self {
            seeker,
            lines,
            terms,
            words,
            skills,
            posting,
            record: &[],
            within: None,
            is_for_a_resume: true,
            levels: OnceLock::new(),
        }
    }

    /// Each skill and language, with the level that the resume gives it.
    pub fn levels(&self) -> &[(String, Option<String>)] {
        self.levels.get_or_init(|| {
            let Some(Seeker { facts, resume_text, .. }) = self.seeker else { return Vec::new() };
            let details = jobwire_resume::details(facts, resume_text);
            let stated = details.skill_levels.into_iter().chain(details.language_levels);
            let others =
                facts.skills.iter().chain(&facts.languages).map(|name| (name.clone(), None));
            stated.map(|it| (it.name, Some(it.level))).chain(others).collect()
        })
    }

    /// "Best, Maya" names no software.
    pub fn without_signature<'t>(&self, sentence: &'t str) -> &'t str {
        let (closing, signed) = sentence.rsplit_once([',', '\n']).unwrap_or(("", sentence));
        let name =
            text::words(self.seeker.and_then(|it| it.facts.name.as_deref()).unwrap_or_default());
        let is_own = text::words(signed).iter().all(|word| name.contains(word));
        if is_own && closing.split(' ').count() <= 2 { closing } else { sentence }
    }

    pub fn has_stem(&self, word: &str) -> bool {
        let stem = crate::prose::stem(word);
        self.lines.iter().any(|line| line.stems.contains(&stem))
    }

    pub fn jobs(&self) -> &'a [Experience] {
        self.seeker.map_or(&[], |seeker| &seeker.facts.experience)
    }

    /// The jobs whose employer a sentence names, in full or by its first words after "at".
    pub fn jobs_named(&self, sentence: &str) -> Vec<usize> {
        let said = format!(" {} ", text::words(sentence).join(" "));
        let length_named = |job: &Experience| {
            let name = text::words(job.employer.as_deref()?);
            (1..=name.len()).rev().find(|&length| {
                let short = name[..length].join(" ");
                let is_whole = length == name.len() && said.contains(&format!(" {short} "));
                // "Norvale" alone, where no other line has the word.
                let is_distinct = length == 1
                    && self.lines.iter().all(|line| {
                        line.sentence.text == job.employer.as_deref().unwrap_or_default()
                            || !line.sentence.words.iter().any(|it| it.folded == short)
                            || line
                                .sentence
                                .text
                                .contains(job.employer.as_deref().unwrap_or_default())
                    });
                let is_capital = job
                    .employer
                    .as_deref()
                    .and_then(|it| it.split(' ').next())
                    .is_some_and(|first| sentence.contains(first));
                is_whole
                    || !terms_of(&short).is_empty()
                        && (said.contains(&format!(" at {short} "))
                            || is_distinct
                                && is_capital
                                && short.len() > 4
                                && said.contains(&format!(" {short} ")))
            })
        };
        let jobs = self.jobs().iter().enumerate();
        jobs.filter(|(_, job)| length_named(job).is_some()).map(|(at, _)| at).collect()
    }

    /// A sentence that tells of one job and then of another, cut between the two.
    pub fn by_job<'t>(&self, sentence: &'t str) -> Vec<&'t str> {
        const MOST_TRIED: usize = 4;
        let joints = [", and ", "; ", ", but ", ", while ", ", then "]
            .into_iter()
            .flat_map(|joint| sentence.match_indices(joint));
        let turns_there = |at: &usize| {
            let (head, tail) =
                (self.jobs_named(&sentence[..*at]), self.jobs_named(&sentence[*at..]));
            let marks = MARKS.known(&sentence[*at..]);
            !head.is_empty()
                && head != tail
                && (!tail.is_empty()
                    || marks.contains(&Mark::MovesOn)
                    || marks.contains(&Mark::Currently))
        };
        let turn = joints.map(|(at, _)| at).take(MOST_TRIED).filter(turns_there).max();
        turn.map_or(vec![sentence], |at| vec![&sentence[..at], &sentence[at + 2..]])
    }

    /// The lines that share most with a clause; between equals, with the rest of its sentence.
    pub fn sources(&self, clause: &Clause, sentence: &Sentence) -> Vec<&Line<'a>> {
        let actions = sentence.clauses.iter().filter(|clause| clause.is_action);
        let around: Terms = actions.flat_map(|clause| clause.terms.iter().cloned()).collect();
        let score = |line: &Line| {
            let kept = shared(&clause.terms, &line.terms) + shared(&clause.stems, &line.stems);
            (kept, shared(&around, &line.terms))
        };
        let best = self.lines.iter().map(score).max().unwrap_or_default();
        let is_traced = best > (0, 0) || self.seeker.is_none();
        self.lines.iter().filter(|line| is_traced && score(line) == best).collect()
    }
}

impl<'a> Line<'a> {
    fn new(text: &'a str, job: Option<usize>) -> Self {
        let sentence = Sentence::of_resume(text);
        let skills: Vec<Skill> =
            skills::find(text).into_iter().flat_map(Skill::with_broader).collect();
        let said = sentence.clauses.iter().flat_map(|clause| clause.terms.iter().cloned());
        let terms = said.chain(skills.iter().flat_map(|skill| terms_of(skill.name()))).collect();
        let stems =
            sentence.clauses.iter().flat_map(|clause| clause.stems.iter().cloned()).collect();
        Self { quantities: quantities(text), sentence, job, terms, stems, skills }
    }

    /// Whether it could belong to one of `jobs`. No jobs means any.
    pub fn fits(&self, jobs: &[usize]) -> bool {
        jobs.is_empty() || self.job.is_none_or(|job| jobs.contains(&job))
    }
}

impl Posting {
    fn new(job: &Job) -> Self {
        let employer = names::employer(job);
        let text = [&employer, &job.title, &job.location, &job.description_text]
            .map(String::as_str)
            .join("\n");
        Self {
            titles: [job.title.clone()].into_iter().chain(names::role(job)).collect(),
            words: text::words(&text).into_iter().collect(),
            employer,
            text,
            ..Self::default()
        }
    }

    pub fn quantities(&self) -> &[Quantity] {
        self.quantities.get_or_init(|| quantities(&self.text))
    }

    pub fn skills(&self) -> &[Skill] {
        self.skills.get_or_init(|| skills::find(&self.text))
    }

    pub fn sentences(&self) -> &[(String, Terms)] {
        self.sentences
            .get_or_init(|| sentences(&self.text).map(|it| (it.to_owned(), terms_of(it))).collect())
    }

    pub fn is_named_in(&self, text: &str) -> bool {
        self.titles.iter().chain([&self.employer]).any(|name| text.contains(name))
    }

    /// "The Rust Lead role" becomes "the role", which claims neither Rust nor a lead.
    pub fn without_title(&self, letter: &str) -> String {
        let mut letter = letter.to_owned();
        for title in &self.titles {
            for (article, noun) in ["the", "The", "your"]
                .into_iter()
                .flat_map(|article| ["role", "position", "opening"].map(|noun| (article, noun)))
            {
                letter = letter
                    .replace(&format!("{article} {title} {noun}"), &format!("{article} {noun}"));
            }
        }
        let employer = &self.employer;
        if employer.is_empty() {
            return letter;
        }
        let letter = letter.replace(&format!("Dear {employer} "), "Dear ");
        letter.replace(&format!("the role at {employer}"), "the role at your company")
    }
}
