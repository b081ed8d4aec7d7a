//! An agent's corrections to the profile.
//!
//! Letters and tailored resumes trust the profile, so a correction must not be a way to plant a
//! claim in it: skills and history are taken only in words that the user has already written.

use jobwire_protocol::tool::GET_PROFILE;
use jobwire_protocol::{
    CorrectProfileInput, CorrectProfileOutput, Doubt, Experience, ListedCorrection, Patch,
    ResumeFacts,
};
use jobwire_resume::{checked_jobs, checked_studies, typed_date};
use jobwire_text::{clip, join_and, spaced};
use serde_json::{Value, to_value};

use super::support::first_unsupported;
use crate::context::{Call, confirm};
use crate::error::{Error, Result};
use crate::profile::{self, StoredProfile, corrections, lines};

/// Each field of the tool, and where it stands in the facts.
const FIELDS: [(&str, &str); 12] = [
    ("name", "name"),
    ("email", "contact.email"),
    ("phone", "contact.phone"),
    ("location", "location"),
    ("links", "links"),
    ("portfolio", "portfolio"),
    ("headline", "headline"),
    ("skills", "skills"),
    ("languages", "languages"),
    ("certifications", "certifications"),
    ("experience", "experience"),
    ("education", "education"),
];

pub async fn correct(call: &Call, input: CorrectProfileInput) -> Result<CorrectProfileOutput> {
    let profile = profile::load(&call.app, call.account_id()).await?;
    let (mut changed, mut edits) = (Vec::new(), Vec::new());
    for id in input.reset.iter().filter(|name| FIELDS.iter().all(|(field, _)| field != name)) {
        let is_named = |it: &&ListedCorrection| it.id == *id || it.path.as_ref() == Some(id);
        let Some(correction) = profile.corrections.iter().find(is_named) else {
            let fields = FIELDS.map(|(field, _)| field).join(", ");
            let message = format!("`{id}` is no correction's id, nor one of: {fields}.");
            return Err(Error::invalid(message).with_field("reset"));
        };
        changed.push(correction.path.clone().unwrap_or_else(|| "corrections".to_owned()));
        edits.push((correction.id.clone(), Patch::Clear));
    }
    let sorted = sorted_anew(&profile, &input).await?;
    let wanted = corrected(&sorted, &input)?;
    let (before, after) = (to_value(&profile.seeker.facts)?, to_value(&wanted)?);
    // What the agent read just as the rules did is no longer in doubt.
    let is_read_again = |doubt: &Doubt| {
        input.jobs.is_some() && doubt.path.starts_with("experience")
            || input.studies.is_some() && doubt.path.starts_with("education")
    };
    let settled = jobwire_resume::doubts(&wanted).into_iter().filter(is_read_again).map(|it| it.id);
    let settled: Vec<String> =
        settled.filter(|id| profile.seeker.doubts.iter().any(|it| it.id == *id)).collect();
    let checking = tokio::task::spawn_blocking(move || {
        first_unsupported(&sorted, &wanted, &profile.file_text).map(str::to_owned)
    });
    if let Some(claim) = checking.await? {
        return Err(Error::forbidden(format!(
            "The resume does not say \"{}\" there, so nothing was changed. The user can add it at {}.",
            clip(&claim, 80),
            call.app.url("/profile"),
        )));
    }
    for (field, path) in FIELDS {
        let edit = match fact(&after, path) {
            _ if input.reset.iter().any(|name| name == field) => Patch::Clear,
            value if value != fact(&before, path) => Patch::Set(value.clone()),
            _ => continue,
        };
        changed.push(field.to_owned());
        edits.push((path.to_owned(), edit));
    }
    if !edits.is_empty() {
        confirm::require(
            input.confirm,
            &format!("change the profile's {}", join_and(&changed)),
            0,
        )?;
        corrections::correct(call, edits).await?;
    }
    if !settled.is_empty() {
        confirm::require(input.confirm, "confirm the facts that were in doubt", 0)?;
        lines::confirm(call, settled).await?;
    }
    let facts = profile::load(&call.app, call.account_id()).await?.seeker.facts;
    Ok(CorrectProfileOutput { changed, facts })
}

/// The profile's facts, with the jobs and studies as the agent has sorted them from the text.
async fn sorted_anew(profile: &StoredProfile, input: &CorrectProfileInput) -> Result<ResumeFacts> {
    let (mut facts, text) = (profile.seeker.facts.clone(), profile.file_text.clone());
    let (jobs, studies) = (input.jobs.clone(), input.studies.clone());
    let refusal = |field, piece: String| {
        let message = format!(
            "The resume does not have \"{}\" word for word in that place, so nothing was changed.",
            clip(&piece, 120),
        );
        Error::forbidden(message).with_field(field)
    };
    let checking = tokio::task::spawn_blocking(move || {
        if let Some(jobs) = jobs {
            let mut sorted = checked_jobs(jobs, &text).map_err(|piece| refusal("jobs", piece))?;
            for job in &mut sorted {
                let known =
                    facts.experience.iter().find(|it| it.start == job.start && it.end == job.end);
                job.location = known.and_then(|known| known.location.clone());
            }
            facts.experience = with_unclaimed(sorted, &facts.experience);
        }
        if let Some(studies) = studies {
            facts.education =
                checked_studies(studies, &text).map_err(|it| refusal("studies", it))?;
        }
        Ok(facts)
    });
    checking.await?
}

/// Sorting deletes nothing: a bullet or a dated job of which the agent took no part stays.
fn with_unclaimed(mut sorted: Vec<Experience>, read: &[Experience]) -> Vec<Experience> {
    let pieces =
        sorted.iter().flat_map(|it| it.title.iter().chain(&it.employer).chain(&it.bullets));
    let pieces = Vec::from_iter(pieces.map(|it| spaced(it)).filter(|it| !it.trim().is_empty()));
    let bullets = Vec::from_iter(sorted.iter().flat_map(|it| &it.bullets).map(|it| spaced(it)));
    let is_claimed = |text: &String| {
        let text = spaced(text);
        pieces.iter().any(|it| it.contains(&text)) || bullets.iter().any(|it| text.contains(it))
    };
    for (at, job) in read.iter().enumerate().filter(|(_, job)| job.start.is_some()) {
        let bullets = Vec::from_iter(job.bullets.iter().filter(|it| !is_claimed(it)).cloned());
        match sorted.iter_mut().find(|it| it.start == job.start) {
            Some(own) => own.bullets.extend(bullets),
            None if job.title.iter().chain(&job.employer).all(is_claimed) => {}
            None => sorted.insert(at.min(sorted.len()), Experience { bullets, ..job.clone() }),
        }
    }
    sorted
}

fn fact<'a>(facts: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(facts, |within, name| &within[name])
}

fn corrected(facts: &ResumeFacts, input: &CorrectProfileInput) -> Result<ResumeFacts> {
    let mut facts = facts.clone();
    set_text(&mut facts.name, &input.name);
    set_text(&mut facts.contact.email, &input.email);
    set_text(&mut facts.contact.phone, &input.phone);
    set_text(&mut facts.location, &input.location);
    set_text(&mut facts.portfolio, &input.portfolio);
    set_text(&mut facts.headline, &input.headline);
    set(&mut facts.links, &input.links);
    set(&mut facts.skills, &input.skills);
    set(&mut facts.languages, &input.languages);
    set(&mut facts.certifications, &input.certifications);
    if let Some(given) = &input.experience {
        let job = entry(&mut facts.experience, given.index, "experience")?;
        set_text(&mut job.employer, &given.employer);
        set_text(&mut job.title, &given.title);
        set_date(&mut job.start, &given.start);
        set_date(&mut job.end, &given.end);
    }
    if let Some(given) = &input.education {
        let study = entry(&mut facts.education, given.index, "education")?;
        set(&mut study.school, &given.school);
        set_text(&mut study.degree, &given.degree);
        set_date(&mut study.start, &given.start);
        set_date(&mut study.end, &given.end);
    }
    Ok(facts)
}

fn set<T: Clone>(fact: &mut T, given: &Option<T>) {
    if let Some(given) = given {
        fact.clone_from(given);
    }
}

/// An empty text removes the fact.
fn set_text(fact: &mut Option<String>, given: &Option<String>) {
    if let Some(given) = given.as_deref().map(str::trim) {
        *fact = (!given.is_empty()).then(|| given.to_owned());
    }
}

/// What is no date stays as it was given, to be refused.
fn set_date(fact: &mut Option<String>, given: &Option<String>) {
    set_text(fact, &given.as_deref().and_then(typed_date).or_else(|| given.clone()));
}

fn entry<'a, T>(entries: &'a mut [T], index: i64, field: &str) -> Result<&'a mut T> {
    let message = format!("`{field}` has no entry {index}. Count from 0 in {GET_PROFILE}'s list.");
    entries.get_mut(index as usize).ok_or_else(|| Error::invalid(message).with_field(field))
}
