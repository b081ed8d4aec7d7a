//! The sentences of a letter that come from the resume's fields: job, skills and studies.

use std::sync::LazyLock;

use jobwire_fit::skills::{self, Skill};
use jobwire_fit::{Role, Seeker};
use jobwire_protocol::{Education, ResumeFacts};
use jobwire_text::{self as text, join_and, pattern};
use regex::{Captures, Regex};

use crate::names::{is_current, latest_role, with_article};
use crate::prose::word_count;
use crate::reservations::{Reservations, is_denial, is_not_held};

/// The role's skills that the resume names itself, the most important first.
pub fn shared_skills(seeker: &Seeker, role: &Role) -> Vec<Skill> {
    let facts = &seeker.facts;
    let jobs = facts.experience.iter().flat_map(|job| &job.bullets);
    let projects = facts.projects.iter().flat_map(|project| &project.bullets);
    // "A sales dashboard" is no experience of sales, so a bullet must be more exact than that.
    let is_exact = |skill: &Skill| skill.is_concrete() || skill.name().contains(' ');
    let done = jobs.chain(projects).filter(|line| !is_denial(line));
    let used = done.flat_map(|line| skills::find(line)).filter(is_exact);
    let held = facts.skills.iter().chain(&facts.certifications).filter(|it| !is_not_held(it));
    let listed = held.flat_map(|it| skills::find(it));
    let named: Vec<Skill> = listed.chain(used).collect();
    role.skills().iter().copied().filter(|skill| named.contains(skill)).collect()
}

/// A skill's name inside a sentence: "Python", but "data analysis".
fn in_a_sentence(skill: Skill) -> String {
    let name = skill.name();
    let is_common_noun = !skill.is_concrete() && !name.chars().skip(1).any(char::is_uppercase);
    let is_proper =
        ["Agile", "Scrum", "Kanban", "Lean", "Bayesian"].iter().any(|it| name.starts_with(it));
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
    const OFFICES: [&str; 11] = [
        "head",
        "chief",
        "president",
        "vp",
        "founder",
        "ceo",
        "cto",
        "cfo",
        "coo",
        "owner",
        "director",
    ];
    let is_office = text::words(title).iter().any(|word| OFFICES.contains(&word.as_str()));
    format!("as {}", if is_office { title.to_owned() } else { with_article(title) })
}

pub fn at_employer(employer: &str) -> String {
    match text::words(employer).concat().as_str() {
        "freelance" | "freelancer" | "selfemployed" | "independent" => {
            "on a freelance basis".into()
        }
        _ => format!("at {}", institution(employer)),
    }
}

fn institution(name: &str) -> String {
    let takes_article = ["University of ", "College of ", "Institute of ", "Department of "];
    let article = if takes_article.iter().any(|it| name.starts_with(it)) { "the " } else { "" };
    format!("{article}{name}")
}

/// Like the resume, it lists a degree without saying that it was awarded.
pub fn studies(seeker: &Seeker) -> Option<String> {
    static DEGREE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?:Bachelor|Master|Associate|Doctor|Diploma|Ph\.?D|[BM]\.?(?:[A-Z]{1,3}|Sc|Eng|Tech)\b)",
        )
    });
    let reservations = Reservations::of(&seeker.resume_text);
    let can_be_named = |studies: &Education| {
        studies.degree.is_some()
            && (is_under_way(studies, seeker) || reservations.on_study(studies).is_none())
    };
    // An entry with no degree may be a course or a membership.
    let education = seeker.facts.education.iter().rev();
    let latest = education.max_by_key(|studies| (can_be_named(studies), &studies.end))?;
    let school = institution(Some(&latest.school).filter(|school| !school.is_empty())?);
    let degree = latest.degree.as_deref().filter(|it| word_count(it) <= 12 && DEGREE.is_match(it));
    let degree = degree.filter(|_| can_be_named(latest));
    let degree = degree.map(|it| in_full(&it.replace(" candidate", "").replace(" Candidate", "")));
    Some(match (degree, is_under_way(latest, seeker)) {
        (Some(degree), true) => format!("I am studying for {degree} at {school}"),
        (Some(degree), false) => format!("My education includes {degree} from {school}"),
        (None, true) => format!("I am studying at {school}"),
        (None, false) => format!("I studied at {school}"),
    })
}

/// "Bachelor, Biology" is "a bachelor's degree in Biology", and "B.S. Biology" "a B.S. in Biology".
fn in_full(degree: &str) -> String {
    static BARE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(Bachelor|Master)(?:['’]?s)?(?: [Dd]egree)?(,| in |$)"));
    static ABBREVIATED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^([BM][.A-Z]+c?\.?) (\p{Lu})"));
    let degree = BARE
        .replace(degree, |it: &Captures| format!("{}'s degree{}", it[1].to_lowercase(), &it[2]));
    let degree = ABBREVIATED.replace(&degree, "$1 in $2");
    with_article(&if degree.contains(" in ") {
        degree.into()
    } else {
        degree.replacen(", ", " in ", 1)
    })
}

pub fn is_under_way(studies: &Education, seeker: &Seeker) -> bool {
    studies.end.as_ref().is_some_and(|end| *end > seeker.rights.today.to_string())
}

/// The certificates that name a skill of the role.
pub fn certificates(facts: &ResumeFacts, role: &Role) -> Option<String> {
    let is_asked = |name: &&String| {
        word_count(name) <= 8
            && !name.contains(['|', ','])
            && !is_not_held(name)
            && skills::find(name).iter().any(|skill| role.skills().contains(skill))
    };
    let asked: Vec<&String> = facts.certifications.iter().filter(is_asked).take(2).collect();
    (!asked.is_empty()).then(|| format!("My certifications include {}", join_and(&asked)))
}
