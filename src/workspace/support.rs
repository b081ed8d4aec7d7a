//! Whether the resume bears out a correction. Pure.
//!
//! That a word is somewhere in it is not enough: "reports for the CTO" gives nobody that title. A
//! title, a degree or a licence must stand as a whole field, and an entry's parts together.

use std::sync::LazyLock;

use jobwire_protocol::ResumeFacts;
use jobwire_text::{clip, fold, is_same_name, pattern, squeeze, words};
use jobwire_writing::reservations::{is_denial, is_not_held};
use regex::Regex;

/// The most lines that an entry's names and dates spread over.
const HEADING_LINES: usize = 3;
const ONGOING: [&str; 9] =
    ["present", "current", "ongoing", "since", "heute", "seit", "presente", "actualidad", "depuis"];
const TITLES: [&str; 6] = ["dr", "dra", "doctor", "prof", "professor", "ing"];

/// A job or a study.
struct Entry<'a> {
    names: [Option<&'a str>; 2],
    dates: [Option<&'a str>; 2],
}

/// The first thing that `after` claims, and neither `before` nor the resume's text does.
pub fn first_unsupported<'a>(
    before: &ResumeFacts,
    after: &'a ResumeFacts,
    resume_text: &str,
) -> Option<&'a str> {
    let lines = resume_text.lines().filter(|line| !line.trim().is_empty() && !is_denial(line));
    let lines: Vec<String> = lines.map(|line| squeeze(&fold(line))).collect();
    let is_written = |skill: &str| {
        let skill = words(skill);
        skill.is_empty()
            || lines.iter().any(|line| words(line).windows(skill.len()).any(|run| run == skill))
    };
    let is_whole = |item: &str| lines.iter().any(|line| has_field(line, item));
    let is_held = |item: &str| {
        lines.iter().any(|line| has_field(line, item) && (is_not_held(item) || !is_not_held(line)))
    };
    let headline = after.headline.as_deref().filter(|_| after.headline != before.headline);
    let skills = added(&before.skills, &after.skills).filter(|skill| !is_written(skill));
    // A name may change, but a title or a degree in it is a claim.
    let name = after.name.as_deref().filter(|_| after.name != before.name);
    let name = name.filter(|name| {
        let is_titled = words(name).first().is_some_and(|word| TITLES.contains(&word.as_str()));
        (is_titled || name.contains([',', '('])) && !is_written(name)
    });
    let fields = added(&before.languages, &after.languages).chain(headline);
    let licences = added(&before.certifications, &after.certifications);
    let parts = entries(before).zip(entries(after));
    (skills.chain(fields.filter(|item| !is_whole(item))))
        .chain(name)
        .chain(licences.filter(|item| !is_held(item)))
        .chain(parts.filter_map(|(old, new)| new.unsupported(&old, &lines)))
        .next()
}

fn added<'a>(before: &[String], after: &'a [String]) -> impl Iterator<Item = &'a str> {
    after.iter().map(String::as_str).filter(|new| !before.iter().any(|old| is_same_name(old, new)))
}

fn entries(facts: &ResumeFacts) -> impl Iterator<Item = Entry<'_>> {
    let jobs = facts.experience.iter().map(|job| Entry {
        names: [job.title.as_deref(), job.employer.as_deref()],
        dates: [job.start.as_deref(), job.end.as_deref()],
    });
    jobs.chain(facts.education.iter().map(|study| Entry {
        names: [study.degree.as_deref(), Some(study.school.as_str())],
        dates: [study.start.as_deref(), study.end.as_deref()],
    }))
}

impl<'a> Entry<'a> {
    /// Its first change, if no heading of the resume has all of them.
    fn unsupported(&self, old: &Entry, lines: &[String]) -> Option<&'a str> {
        let (names, dates) = (changed(old.names, self.names), changed(old.dates, self.dates));
        let first = *names.iter().chain(&dates).next()?;
        let is_its_heading = |heading: &[String]| {
            let own = words(&heading.join(" "));
            let has_word = |word: &str| own.iter().any(|it| it == word);
            let has_date = |date: &str| match date {
                "present" => ONGOING.into_iter().any(has_word),
                _ => has_word(clip(date, 4)),
            };
            // A second line with a year belongs to another entry.
            heading.iter().filter(|line| words(line).iter().any(|it| is_year(it))).count() <= 1
                && self.names.into_iter().flatten().flat_map(words).all(|word| has_word(&word))
                && names.iter().all(|name| heading.iter().any(|line| has_field(line, name)))
                && dates.iter().copied().all(has_date)
        };
        let mut headings = (1..=HEADING_LINES).flat_map(|size| lines.windows(size));
        (!headings.any(is_its_heading)).then_some(first)
    }
}

/// To remove a fact claims nothing.
fn changed<'a>(old: [Option<&str>; 2], new: [Option<&'a str>; 2]) -> Vec<&'a str> {
    let changes = old.into_iter().zip(new).filter(|(old, new)| old != new);
    changes.filter_map(|(_, new)| new).filter(|new| !new.is_empty()).collect()
}

fn is_year(word: &str) -> bool {
    matches!(word.parse::<u16>(), Ok(1950..=2099))
}

/// Whether `field` stands in a folded line with punctuation, a date or "at" on each side. A bracket
/// after it, as in "Analyst (Contract)", is part of it.
fn has_field(line: &str, field: &str) -> bool {
    static EDGES: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"(?:^|[^\p{L}\s-]|(?:^|\s)-|\b(?:at|bei|chez)\s)\s*$",
            r"(?x) ^\s*(?:$|[,|;:.·•–—)]) | ^\s(?:-|@|at|bei|chez)\s
            | ^\s\(?(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?\s)?\d",
        ]
        .map(pattern)
    });
    let (field, [opens, closes]) = (squeeze(&fold(field)), &*EDGES);
    line.match_indices(field.as_str())
        .any(|(at, _)| opens.is_match(&line[..at]) && closes.is_match(&line[at + field.len()..]))
}

#[cfg(test)]
mod tests {
    use jobwire_protocol::Experience;

    use super::*;

    const TEXT: &str = "Corvin College, 2016 - 2018\nExperience\n\
        Data Engineer Intern at Orrery Labs (Jun 2024 - Aug 2024)\n\
        Built reports in SQL for the CTO\nNo experience with Kubernetes\n\
        BLS, ACLS\nPMP, expired 2021\nSpanish (basic)";

    fn is_taken(correct: impl FnOnce(&mut ResumeFacts)) -> bool {
        let job = Experience {
            title: None,
            employer: Some("Orrery Labs".into()),
            location: None,
            start: None,
            end: None,
            bullets: Vec::new(),
        };
        let before = ResumeFacts { experience: vec![job], ..ResumeFacts::default() };
        let mut after = before.clone();
        correct(&mut after);
        first_unsupported(&before, &after, TEXT).is_none()
    }

    #[test]
    fn a_job_takes_only_what_its_own_heading_says() {
        let title = |title: &str| is_taken(|it| it.experience[0].title = Some(title.into()));
        let end = |end: &str| is_taken(|it| it.experience[0].end = Some(end.into()));
        assert!(title("Data Engineer Intern") && end("2024-08"));
        assert!(!title("Data Engineer") && !title("CTO") && !end("2018") && !end("present"));
    }

    #[test]
    fn a_name_gains_no_title() {
        let name = |name: &str| is_taken(|it| it.name = Some(name.into()));
        assert!(name("Mira Okonkwo") && !name("Dr. Mira Okonkwo") && !name("Mira Okonkwo, PhD"));
    }

    #[test]
    fn an_item_keeps_its_reservation() {
        let skill = |item: &str| is_taken(|it| it.skills.push(item.into()));
        let licence = |item: &str| is_taken(|it| it.certifications.push(item.into()));
        let language = |item: &str| is_taken(|it| it.languages.push(item.into()));
        assert!(skill("SQL") && licence("ACLS") && language("Spanish (basic)"));
        assert!(!skill("Kubernetes") && !licence("PMP") && !language("Spanish"));
    }
}
