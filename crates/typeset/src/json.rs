//! JSON Resume (jsonresume.org).

use jobwire_protocol::ResumeFacts;
use jobwire_resume::{Edition, PRESENT, Passage, Role, SectionKind, details, section_named};
use jobwire_text::words;
use serde_json::{Value, json};

/// The standard's sections that the facts lack: the start of a word of their heading, their name, and
/// the field that holds an entry's first line.
const FURTHER_SECTIONS: [(&[&str], &str, &str); 5] = [
    (&["volunt"], "volunteer", "organization"),
    (&["award", "honor", "honour"], "awards", "title"),
    (&["publication"], "publications", "name"),
    (&["interest", "hobb"], "interests", "name"),
    (&["refere"], "references", "reference"),
];

/// The facts in the standard's fields. As those hold only what was understood, `meta.sections` has
/// every line under its own heading.
pub fn json_resume(facts: &ResumeFacts, edition: &Edition) -> Vec<u8> {
    let mut sections = vec![json!({ "lines": [] })];
    let mut text = String::new();
    for passage in &edition.passages {
        let line = line_of(passage);
        text.extend([&line, "\n"]);
        if passage.role == Role::Heading {
            sections.push(json!({ "heading": line, "lines": [] }));
        } else if let Some(Value::Array(lines)) = sections.last_mut().map(|it| &mut it["lines"]) {
            lines.push(line.into());
        }
    }
    let details = details(facts, &text);
    let end = |end: &Option<String>| end.clone().filter(|end| end != PRESENT);
    let work = facts.experience.iter().map(|job| {
        json!({
            "name": job.employer, "position": job.title, "location": job.location,
            "startDate": job.start, "endDate": end(&job.end), "highlights": job.bullets,
        })
    });
    let education = facts.education.iter().zip(&details.degrees).map(|(study, degree)| {
        json!({
            "institution": study.school, "studyType": study.degree, "score": degree.gpa,
            "startDate": study.start, "endDate": end(&study.end),
        })
    });
    let skills = facts.skills.iter().map(|name| {
        let stated = details.skill_levels.iter().find(|it| it.name == *name);
        json!({ "name": name, "level": stated.map(|it| &it.level) })
    });
    let languages = facts.languages.iter().map(|written| match written.split_once(" (") {
        Some((name, level)) => json!({ "language": name, "fluency": level.trim_end_matches(')') }),
        None => json!({ "language": written }),
    });
    let place = facts.location.as_ref().map(|place| match place.split_once(", ") {
        Some((city, region)) => json!({ "city": city, "region": region }),
        None => json!({ "city": place }),
    });
    let mut resume = json!({
        "basics": {
            "name": facts.name, "label": facts.headline, "email": facts.contact.email,
            "phone": facts.contact.phone, "url": facts.portfolio, "summary": facts.summary,
            "location": place,
            "profiles": Value::from_iter(facts.links.iter().map(|url| json!({ "url": url }))),
        },
        "work": Value::from_iter(work),
        "education": Value::from_iter(education),
        "skills": Value::from_iter(skills),
        "languages": Value::from_iter(languages),
        "certificates": Value::from_iter(facts.certifications.iter().map(|name| json!({ "name": name }))),
        "projects": Value::from_iter(facts.projects.iter().map(|project| {
            json!({ "name": project.name, "url": project.url, "highlights": project.bullets })
        })),
        "meta": { "sections": sections },
    });
    for section in edition.passages.chunk_by(|_, next| next.role != Role::Heading) {
        if let Some((name, field)) = further_section(&section[0]) {
            let earlier = resume[name].as_array().cloned().unwrap_or_default();
            resume[name] = earlier.into_iter().chain(entries(&section[1..], name, field)).collect();
        }
    }
    drop_nulls(&mut resume);
    format!("{resume:#}\n").into_bytes()
}

fn line_of(passage: &Passage) -> String {
    Vec::from_iter(passage.parts.iter().chain(&passage.aside).cloned()).join(" | ")
}

fn further_section(heading: &Passage) -> Option<(&'static str, &'static str)> {
    let line = line_of(heading);
    let has_no_facts =
        matches!(section_named(&line)?, SectionKind::Other | SectionKind::References);
    let words = words(&line);
    let is_named = |start: &&str| words.iter().any(|word| word.starts_with(start));
    let (_, name, field) = FURTHER_SECTIONS.iter().find(|it| it.0.iter().any(is_named))?;
    (heading.role == Role::Heading && has_no_facts).then_some((name, field))
}

/// The lines under an entry's first belong to it. Any other line is an entry itself.
fn entries(passages: &[Passage], section: &str, field: &str) -> Vec<Value> {
    let entry = |lines: &[Passage]| {
        let (first, rest) = (line_of(&lines[0]), Vec::from_iter(lines[1..].iter().map(line_of)));
        match section {
            _ if rest.is_empty() => json!({ field: first }),
            "volunteer" => json!({ field: first, "highlights": rest }),
            "interests" => json!({ field: first, "keywords": rest }),
            "references" => json!({ "name": first, field: rest.join("\n") }),
            _ => json!({ field: first, "summary": rest.join("\n") }),
        }
    };
    let groups = passages.chunk_by(|_, next| next.role != Role::Entry);
    let size = |group: &[Passage]| if group[0].role == Role::Entry { group.len() } else { 1 };
    groups.flat_map(|group| group.chunks(size(group))).map(entry).collect()
}

/// The standard's schema allows none.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}
