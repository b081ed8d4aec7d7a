//! The sentences of a letter that come from the resume's fields: job, skills and studies.

use super::super::names::{is_current, latest_role, with_article};
use super::super::prose::word_count;
use crate::fit::Role;
use crate::fit::skills::{self, Skill};
use crate::profile::Seeker;
use crate::protocol::{Education, ResumeFacts};
use crate::text::{self, join_and};

/// The role's skills that the resume names itself, the most important first.
pub fn shared_skills(seeker: &Seeker, role: &Role) -> Vec<Skill> {
    let facts = &seeker.facts;
    let jobs = facts.experience.iter().flat_map(|job| &job.bullets);
    let projects = facts.projects.iter().flat_map(|project| &project.bullets);
    let lines = facts.skills.iter().chain(&facts.certifications).chain(jobs).chain(projects);
    let named: Vec<Skill> = lines.flat_map(|line| skills::find(line)).collect();
    role.skills().iter().copied().filter(|skill| named.contains(skill)).collect()
}

/// A skill's name inside a sentence: "Python", but "data analysis".
pub fn in_a_sentence(skill: Skill) -> String {
    let name = skill.name();
    let is_common_noun = !skill.is_concrete() && !name.chars().skip(1).any(char::is_uppercase);
    let is_proper = ["Agile", "Scrum", "Kanban", "Lean", "Bayesian"].iter().any(|it| name.starts_with(it));
    if is_common_noun && !is_proper { name.to_lowercase() } else { name.to_owned() }
}

pub fn listed(skills: &[Skill]) -> String {
    join_and(&skills.iter().map(|&skill| in_a_sentence(skill)).collect::<Vec<_>>())
}

pub fn present_position(facts: &ResumeFacts) -> Option<String> {
    let job = latest_role(facts)?;
    let (title, employer) = (job.title.as_deref()?, job.employer.as_deref()?);
    let position = format!("{} {}", as_title(title), at_employer(employer));
    let years = facts.years.map(f64::floor).filter(|&years| years >= 2.0);
    let sentence = match (years, is_current(job)) {
        (Some(years), true) => {
            format!("I have {years} years of work experience and currently work {position}")
        }
        (Some(years), false) => {
            format!("I have {years} years of work experience, most recently {position}")
        }
        (None, true) => format!("I currently work {position}"),
        (None, false) => format!("I most recently worked {position}"),
    };
    Some(sentence)
}

/// An office that one person holds takes no article.
pub fn as_title(title: &str) -> String {
    const OFFICES: [&str; 11] =
        ["head", "chief", "president", "vp", "founder", "ceo", "cto", "cfo", "coo", "owner", "director"];
    let is_office = text::words(title).iter().any(|word| OFFICES.contains(&word.as_str()));
    format!("as {}", if is_office { title.to_owned() } else { with_article(title) })
}

pub fn at_employer(employer: &str) -> String {
    match text::words(employer).concat().as_str() {
        "freelance" | "freelancer" | "selfemployed" | "independent" => "on a freelance basis".into(),
        _ => format!("at {}", institution(employer)),
    }
}

fn institution(name: &str) -> String {
    let takes_article = ["University of ", "College of ", "Institute of ", "Department of "];
    let article = if takes_article.iter().any(|it| name.starts_with(it)) { "the " } else { "" };
    format!("{article}{name}")
}

/// Says "studied for", since a resume's dates do not show that a degree was awarded.
pub fn studies(seeker: &Seeker) -> Option<String> {
    let latest = seeker.facts.education.iter().rev().max_by_key(|studies| &studies.end)?;
    let school = institution(Some(&latest.school).filter(|school| !school.is_empty())?);
    let degree = latest.degree.as_deref().filter(|degree| word_count(degree) <= 12);
    Some(match (degree, is_under_way(latest, seeker)) {
        (Some(degree), true) => format!("I am studying at {school} ({degree})"),
        (Some(degree), false) => format!("I studied at {school} ({degree})"),
        (None, true) => format!("I am studying at {school}"),
        (None, false) => format!("I studied at {school}"),
    })
}

pub fn is_under_way(studies: &Education, seeker: &Seeker) -> bool {
    studies.end.as_ref().is_some_and(|end| *end > seeker.rights.today.to_string())
}

/// The certificates that name a skill of the role.
pub fn certificates(facts: &ResumeFacts, role: &Role) -> Option<String> {
    let is_asked = |name: &&String| {
        word_count(name) <= 8 && skills::find(name).iter().any(|skill| role.skills().contains(skill))
    };
    let asked: Vec<&String> = facts.certifications.iter().filter(is_asked).take(2).collect();
    (!asked.is_empty()).then(|| format!("My qualifications include {}", join_and(&asked)))
}
