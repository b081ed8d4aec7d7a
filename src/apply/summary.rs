//! The profile as plain text, ready for a prompt.

use jobwire_protocol::{Education, Experience, WorkRight};

use crate::profile::{Seeker, StoredProfile, rights};

pub fn of(profile: &StoredProfile) -> String {
    let Seeker { facts, rights, preferences, .. } = &profile.seeker;
    let need = match rights.need_in_general() {
        Some(true) => "yes, wherever no right above settles it",
        Some(false) => "no, where a right is stated above",
        None => "not stated; ask the user",
    };
    let limit = |setting: Option<i64>| setting.map(|number| number.to_string());
    let lines = [
        ("Resume", profile.resume.is_none().then(|| "none on file".to_owned())),
        ("Name", facts.name.clone()),
        ("Email", facts.contact.email.clone()),
        ("Phone", facts.contact.phone.clone()),
        ("Location", facts.location.clone()),
        ("Links", joined(&facts.links)),
        ("Work rights", joined(rights.current().map(right)).or(Some("none stated".to_owned()))),
        ("Needs sponsorship", Some(need.to_owned())),
        ("Years of experience", facts.years.map(|years| years.to_string())),
        ("Skills", joined(&facts.skills)),
        ("Languages", joined(&facts.languages)),
        ("Certifications", joined(&facts.certifications)),
        ("Wanted job types", joined(&preferences.job_types)),
        ("Wanted tracks", joined(&preferences.tracks)),
        ("Wanted countries", joined(&preferences.countries)),
        ("Daily limit", limit(preferences.daily_limit)),
        ("Fit floor", limit(preferences.min_fit_score)),
    ];
    let lines = lines.into_iter().filter_map(|(label, value)| Some(format!("{label}: {}", value?)));
    let entries = facts.experience.iter().map(job).chain(facts.education.iter().map(school));
    lines.chain(entries).map(|line| line + "\n").collect()
}

fn right(right: &WorkRight) -> String {
    let until = right.until.as_ref().map(|day| format!(" until {day}")).unwrap_or_default();
    format!("{} ({}){until}", rights::label(right.kind), right.country)
}

fn job(job: &Experience) -> String {
    let heading = joined([&job.title, &job.employer].into_iter().flatten()).unwrap_or_default();
    let bullets: String = job.bullets.iter().map(|bullet| format!("\n- {bullet}")).collect();
    format!("\nExperience: {heading}{}{bullets}", period(&job.start, &job.end))
}

fn school(entry: &Education) -> String {
    let heading = joined(entry.degree.iter().chain([&entry.school])).unwrap_or_default();
    format!("\nEducation: {heading}{}", period(&entry.start, &entry.end))
}

fn period(start: &Option<String>, end: &Option<String>) -> String {
    let dates: Vec<&str> = [start, end].into_iter().flatten().map(String::as_str).collect();
    if dates.is_empty() { String::new() } else { format!(" ({})", dates.join(" to ")) }
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> Option<String> {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    (!items.is_empty()).then(|| items.join(", "))
}
