//! A resume for one role, made by selecting and ordering the user's own lines.
//!
//! Jobs, titles, dates and the summary never change. A line changes only through [`Tailored::reword`].

mod wishes;

use std::cmp::Reverse;
use std::collections::HashSet;

use jobwire_fit::skills::{self, Skill};
use jobwire_fit::{Candidate, Role, Seeker, addresses_a_model};
use jobwire_protocol::{DraftChange, DraftChangeKind, Experience, Project, ResumeFacts};
use jobwire_text::{join_and, squeeze, words};
use serde::{Deserialize, Serialize};

pub use self::wishes::Wishes;
use super::{gate, reservations};

const MOST_PROJECTS: usize = 4;
const MOST_NOT_ADDED: usize = 12;
const MOST_NOT_CARRIED: usize = 20;
/// Lines within one step of relevance keep the order that the user gave them.
const RELEVANCE_STEP: f64 = 0.1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Tailored {
    pub facts: ResumeFacts,
    pub changes: Vec<DraftChange>,
    pub not_added: Vec<String>,
}

struct Tailor<'a> {
    role: &'a Role,
    wishes: &'a Wishes,
    changes: Vec<DraftChange>,
}

pub fn tailor(seeker: &Seeker, role: &Role, wishes: &Wishes) -> Tailored {
    let mut tailor = Tailor { role, wishes, changes: Vec::new() };
    let mut facts = seeker.facts.clone();
    reservations::spell_out(&mut facts, &seeker.resume_text);
    for job in &mut facts.experience {
        tailor.bullets(&place_of(job), &mut job.bullets);
    }
    let rank = |tailor: &Tailor, project: &Project| {
        project.bullets.iter().chain([&project.name]).map(|line| tailor.rank(line)).max()
    };
    tailor.select("Projects", &mut facts.projects, MOST_PROJECTS, |it| &it.name, rank);
    for project in &mut facts.projects {
        tailor.bullets(&project.name, &mut project.bullets);
    }
    let is_wanted = |tailor: &Tailor, skill: &String| {
        (wishes.emphasizes(skill), !tailor.asked_in(skill).is_empty())
    };
    tailor.select("Skills", &mut facts.skills, usize::MAX, |it| it, is_wanted);

    let candidate = Candidate::new(&seeker.facts, &seeker.resume_text);
    let lacking =
        role.skills().iter().filter(|skill| skill.is_concrete() && !candidate.has(**skill));
    let not_added = lacking.take(MOST_NOT_ADDED).map(|skill| skill.name().to_owned()).collect();
    Tailored { facts, changes: tailor.changes, not_added }
}

/// `Nurse, Harlow Clinic`.
pub(super) fn place_of(job: &Experience) -> String {
    let names: Vec<&str> =
        [&job.title, &job.employer].into_iter().flatten().map(|it| &**it).collect();
    names.join(", ")
}

impl Tailor<'_> {
    fn asked_in(&self, line: &str) -> Vec<&'static str> {
        let shown: Vec<Skill> = (skills::find(line).into_iter().chain(skills::named(line)))
            .flat_map(Skill::with_broader)
            .collect();
        self.role.skills().iter().filter(|it| shown.contains(it)).map(|it| it.name()).collect()
    }

    fn rank(&self, line: &str) -> (bool, usize) {
        let steps = (self.role.relevance(line) / RELEVANCE_STEP) as usize;
        (self.wishes.emphasizes(line), steps + self.asked_in(line).len())
    }

    fn bullets(&mut self, place: &str, bullets: &mut Vec<String>) {
        // Under a line such as "Clients:", the order is part of the meaning.
        let is_nested = bullets.iter().any(|line| line.ends_with(':'));
        let most = if is_nested { usize::MAX } else { self.wishes.most_bullets };
        let rank = |tailor: &Self, line: &String| (!is_nested).then(|| tailor.rank(line));
        self.select(place, bullets, most, |it| it, rank);
    }

    /// Keeps the best `most` of `items`, best first, and notes what moved and what went.
    fn select<T, R: Ord>(
        &mut self,
        place: &str,
        items: &mut Vec<T>,
        most: usize,
        text: impl Fn(&T) -> &String,
        rank: impl Fn(&Self, &T) -> R,
    ) {
        let mut ranked = Vec::new();
        for item in items.drain(..) {
            let reason = match text(&item) {
                line if self.wishes.omits(line) => "It was to be omitted.",
                line if addresses_a_model(line) => "It speaks to a screening program.",
                _ => {
                    ranked.push((ranked.len(), item));
                    continue;
                }
            };
            self.changes.push(change(DraftChangeKind::LeftOut, place, text(&item), reason));
        }
        ranked.sort_by_cached_key(|(_, item)| Reverse(rank(self, item)));
        for (at, (was_at, item)) in ranked.into_iter().enumerate() {
            let line = text(&item);
            if at >= most {
                let reason = format!("The {most} that stay are at least as close to the role.");
                self.changes.push(change(DraftChangeKind::LeftOut, place, line, &reason));
                continue;
            }
            if at < was_at {
                self.changes.push(change(DraftChangeKind::MovedUp, place, line, &self.merit(line)));
            }
            items.push(item);
        }
    }

    fn merit(&self, line: &str) -> String {
        match &self.asked_in(line)[..] {
            _ if self.wishes.emphasizes(line) => "It was to be emphasized.".to_owned(),
            [] => "It is closer to the role.".to_owned(),
            asked => format!("The posting asks for {}.", join_and(asked)),
        }
    }
}

impl Tailored {
    /// Every bullet, with its place.
    fn bullets_mut(facts: &mut ResumeFacts) -> impl Iterator<Item = (String, &mut String)> {
        let jobs = facts.experience.iter_mut().map(|job| (place_of(job), &mut job.bullets));
        let projects = facts.projects.iter_mut().map(|it| (it.name.clone(), &mut it.bullets));
        jobs.chain(projects)
            .flat_map(|(place, lines)| lines.iter_mut().map(move |line| (place.clone(), line)))
    }

    pub fn bullets(&self) -> Vec<&str> {
        let jobs = self.facts.experience.iter().flat_map(|job| &job.bullets);
        jobs.chain(self.facts.projects.iter().flat_map(|it| &it.bullets)).map(|it| &**it).collect()
    }

    /// Offers new words for the line at `index` of [`Self::bullets`]. The fact gate decides.
    pub fn reword(&mut self, index: usize, rewording: &str) {
        let rewording = squeeze(rewording);
        let Some((place, line)) = Self::bullets_mut(&mut self.facts).nth(index) else { return };
        if rewording == *line {
            return;
        }
        let verdict = match gate::check_line(&rewording, line) {
            Ok(()) if addresses_a_model(&rewording) => {
                Err("It speaks to a screening program.".to_owned())
            }
            verdict => verdict.map_err(|rejection| rejection.to_string()),
        };
        self.changes.push(match verdict {
            Ok(()) => {
                let own = std::mem::replace(line, rewording.clone());
                let done =
                    change(DraftChangeKind::Reworded, &place, &own, "It passed the fact check.");
                DraftChange { rewording: Some(rewording), ..done }
            }
            // The false words are not passed on, lest someone use them.
            Err(reason) => change(DraftChangeKind::RewordingRefused, &place, line, &reason),
        });
    }

    /// Notes the lines of the uploaded file that `whole`, the resume as we would set it, lacks.
    pub fn note_losses(&mut self, file_text: &str, whole: &str) {
        let reason =
            "Its place in the resume was not recognised. Add it to the DOCX if it matters.";
        let lost = lost_lines(file_text, whole).take(MOST_NOT_CARRIED);
        self.changes
            .extend(lost.map(|line| change(DraftChangeKind::NotCarried, "The file", line, reason)));
    }
}

/// The lines of which `whole` lacks half the words.
pub fn lost_lines<'a>(file_text: &'a str, whole: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let kept: HashSet<String> = words(whole).into_iter().collect();
    file_text.lines().filter(move |line| {
        let own = words(line);
        let lost = own.iter().filter(|word| !kept.contains(*word) && word.len() > 2).count();
        lost >= 2 && 2 * lost >= own.len()
    })
}

fn change(kind: DraftChangeKind, place: &str, line: &str, reason: &str) -> DraftChange {
    let (place, line, reason) = (place.to_owned(), line.to_owned(), reason.to_owned());
    DraftChange { kind, place, line, rewording: None, reason }
}
