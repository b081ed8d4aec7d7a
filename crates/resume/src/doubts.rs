//! The facts that may have been misread, by their shape.

use jobwire_protocol::{Doubt, Experience, ResumeFacts};
use jobwire_text::{clip, fingerprint, words};

use crate::parse::{is_heading, wording};
use crate::vocabulary::List;

const LONGEST_NAME: usize = 9;
const LONGEST_BULLET: usize = 70;
const ID_LENGTH: usize = 12;

pub fn doubts(facts: &ResumeFacts) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    let mut note = |path: String, value: &str, reason: Option<&str>| {
        let id = clip(&fingerprint(&(value, reason)), ID_LENGTH).to_owned();
        doubts.extend(reason.map(|why| Doubt {
            id,
            path,
            value: value.into(),
            reason: why.into(),
        }));
    };
    for (at, job) in facts.experience.iter().enumerate() {
        for (field, value) in [("title", &job.title), ("employer", &job.employer)] {
            let Some(value) = value else { continue };
            note(format!("experience.{at}.{field}"), value, of_name(value).or(of_pair(job)));
        }
        for (number, bullet) in job.bullets.iter().enumerate() {
            let is_fused = wording::word_count(bullet) > LONGEST_BULLET && !bullet.contains(". ");
            let reason = is_fused.then_some("This may be several points run together.");
            note(format!("experience.{at}.bullets.{number}"), bullet, reason);
        }
    }
    for (at, study) in facts.education.iter().enumerate() {
        let is_bare = words(&study.school).len() == 1
            && List::Schools.is(&study.school)
            && study.school.contains(char::is_lowercase);
        let is_bare =
            is_bare || crate::dates::find(&study.school).is_some_and(|it| it.end.is_some());
        let reason =
            of_name(&study.school).or(is_bare.then_some("This is not a school's whole name."));
        note(format!("education.{at}.school"), &study.school, reason);
    }
    doubts
}

fn of_name(name: &str) -> Option<&'static str> {
    if List::EntryDetails.is(name) || is_heading(name) && !List::Titles.occurs_in(name) {
        Some("This reads like a label, not a name.")
    } else if wording::word_count(name) > LONGEST_NAME || wording::is_description(name) {
        Some("This reads like a sentence, not a name.")
    } else {
        None
    }
}

fn of_pair(job: &Experience) -> Option<&'static str> {
    let (title, employer) = job.title.as_ref().zip(job.employer.as_ref())?;
    let is_told = List::Titles.occurs_in(title)
        || [List::Organisations, List::LegalForms, List::Schools]
            .iter()
            .any(|it| it.occurs_in(employer));
    (!is_told).then_some("No word shows which is the title and which the employer.")
}
