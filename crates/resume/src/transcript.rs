//! A model's reading of a resume, and the check that keeps only what the resume says.
//!
//! The model copies and never composes. Each piece must stand in the text as a whole field or a
//! whole sentence, so "Assistant Manager" cannot yield "Manager", and a job's pieces must stand
//! together, so a title or a bullet cannot move to another employer.

use std::ops::Range;

use jiff::civil::Date;
use jobwire_protocol::{CopiedJob, CopiedStudy, Education, Experience, ResumeFacts};
use jobwire_text::{fold, squeeze};
use schemars::JsonSchema;
use serde::Deserialize;

use super::dates::{self, years_of_experience};
use super::vocabulary::List;

/// The most lines that an entry's heading spreads over.
const HEADING_LINES: usize = 4;
const NAME_LINES: usize = 12;
const LONGEST_FIELD: usize = 150;
const SECTIONS: [List; 8] = [
    List::Experience,
    List::Education,
    List::Skills,
    List::Languages,
    List::Summary,
    List::Projects,
    List::Certifications,
    List::Other,
];

/// A resume's parts, each copied exactly. What the resume does not give is empty.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Transcript {
    name: String,
    /// Paid or voluntary positions, in the resume's order.
    jobs: Vec<Job>,
    education: Vec<Study>,
    skills: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Job {
    employer: String,
    title: String,
    /// Start and end, as written.
    dates: String,
    /// Whole lines that describe the work.
    bullets: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Study {
    school: String,
    degree: String,
    /// As written.
    dates: String,
}

impl Transcript {
    /// `facts` with what this adds to them, or `None` if it bears out nothing at all.
    pub fn merge(&self, facts: &ResumeFacts, text: &str, today: Date) -> Option<ResumeFacts> {
        let page = Page::of(text);
        let jobs = page.jobs(&self.jobs);
        let education = page.education(&self.education);
        let skills: Vec<_> = self.skills.iter().filter_map(|skill| page.skill(skill)).collect();
        if jobs.is_empty() && education.is_empty() && skills.is_empty() {
            return None;
        }
        let mut facts = facts.clone();
        facts.name = facts.name.or_else(|| page.field(&self.name, 0..NAME_LINES));
        if jobs.len() >= facts.experience.len() && detail(&jobs) > detail(&facts.experience) {
            facts.years = years_of_experience(&jobs, today);
            facts.experience = jobs;
        }
        if education.len() > facts.education.len() {
            facts.education = education;
        }
        for skill in skills {
            if !facts.skills.iter().any(|known| fold(known) == fold(&skill)) {
                facts.skills.push(skill);
            }
        }
        Some(facts)
    }
}

/// An agent's own sorting of the jobs. All of it must stand in `text`, or the first piece that does
/// not is the error.
pub fn checked_jobs(claimed: Vec<CopiedJob>, text: &str) -> Result<Vec<Experience>, String> {
    let job =
        |CopiedJob { employer, title, dates, bullets }| Job { employer, title, dates, bullets };
    let claimed: Vec<Job> = claimed.into_iter().map(job).collect();
    let found = Page::of(text).jobs(&claimed);
    for (at, job) in claimed.iter().enumerate() {
        let is_it = |it: &&Experience| {
            it.title == Some(squeeze(&job.title))
                && it.employer.as_deref().unwrap_or_default() == squeeze(&job.employer)
        };
        let heading = || format!("{}, {}, {}", job.title, job.employer, job.dates);
        let own = found.get(at).filter(is_it).ok_or_else(heading)?;
        let is_kept =
            |it: &&String| own.bullets.iter().any(|line| bare(line) == bare(&squeeze(it)));
        if let Some(stray) = job.bullets.iter().find(|bullet| !is_kept(bullet)) {
            return Err(stray.clone());
        }
    }
    Ok(found)
}

/// As [`checked_jobs`], for studies.
pub fn checked_studies(claimed: Vec<CopiedStudy>, text: &str) -> Result<Vec<Education>, String> {
    let study = |CopiedStudy { school, degree, dates }| Study { school, degree, dates };
    let claimed: Vec<Study> = claimed.into_iter().map(study).collect();
    let found = Page::of(text).education(&claimed);
    let is_lost = |(at, study): &(usize, &Study)| {
        found.get(*at).is_none_or(|own| own.school != squeeze(&study.school))
    };
    match claimed.iter().enumerate().find(is_lost) {
        Some((_, Study { school, degree, dates })) => Err(format!("{school}, {degree}, {dates}")),
        None => Ok(found),
    }
}

/// How much a reading found. On a tie the rules' reading stands.
fn detail(jobs: &[Experience]) -> usize {
    let fields = |job: &Experience| {
        [&job.employer, &job.title, &job.start, &job.end].into_iter().flatten().count()
    };
    jobs.iter().map(|job| fields(job) + usize::from(!job.bullets.is_empty())).sum()
}

struct Page {
    lines: Vec<String>,
}

impl Page {
    fn of(text: &str) -> Self {
        Self { lines: text.lines().map(squeeze).collect() }
    }

    /// The kind of the nearest section heading above a line, if the rules know one.
    fn section_of(&self, line: usize) -> Option<List> {
        let kind = |heading: &String| SECTIONS.into_iter().find(|kind| kind.is(heading));
        self.lines[..line].iter().rev().find_map(kind)
    }

    fn numbered(&self, within: Range<usize>) -> impl Iterator<Item = (usize, &String)> {
        self.lines.iter().enumerate().take(within.end).skip(within.start)
    }

    fn line_of(&self, field: &str, within: Range<usize>) -> Option<usize> {
        let field = squeeze(field);
        self.numbered(within).find(|(_, line)| has_field(line, &field)).map(|(number, _)| number)
    }

    fn field(&self, field: &str, within: Range<usize>) -> Option<String> {
        self.line_of(field, within).map(|_| squeeze(field))
    }

    /// The first lines from `from` on that hold every one of the fields that are given.
    fn heading(&self, fields: [&str; 3], from: usize) -> Option<Range<usize>> {
        let given: Vec<_> = fields.into_iter().filter(|field| !field.is_empty()).collect();
        (from..self.lines.len()).find_map(|first| {
            let lines = given.iter().map(|field| self.line_of(field, first..first + HEADING_LINES));
            let lines: Vec<usize> = lines.collect::<Option<_>>()?;
            let heading = *lines.iter().min()?..lines.iter().max()? + 1;
            // A bullet or a second date inside means that it straddles two entries.
            let is_dated = |(_, line): &(usize, &String)| dates::find(line).is_some();
            let is_one_entry = self.numbered(heading.clone()).filter(is_dated).count() <= 1
                && !self.numbered(heading.clone()).skip(1).any(|(_, line)| is_prose(line));
            is_one_entry.then_some(heading)
        })
    }

    /// Each entry with its heading. They follow one another, so that none is counted twice.
    fn place<'e, E>(
        &self,
        entries: impl Iterator<Item = &'e E>,
        fields: fn(&E) -> [&str; 3],
    ) -> Vec<(&'e E, Range<usize>)> {
        let mut placed: Vec<(&E, Range<usize>)> = Vec::new();
        for entry in entries.filter(|entry| fields(entry)[0] != fields(entry)[1]) {
            let from = placed.last().map_or(0, |(_, heading)| heading.end);
            placed.extend(self.heading(fields(entry), from).map(|heading| (entry, heading)));
        }
        placed
    }

    fn jobs(&self, claimed: &[Job]) -> Vec<Experience> {
        let is_title = |text: &str| List::Titles.occurs_in(text);
        let is_swapped = |job: &Job| is_title(&job.employer) && !is_title(&job.title);
        let claimed = claimed.iter().filter(|job| !job.title.is_empty() && !is_swapped(job));
        let mut placed = self.place(claimed, |job| [&job.employer, &job.title, &job.dates]);
        // Studies or projects taken for jobs would add years of experience.
        placed.retain(|(_, heading)| {
            !matches!(
                self.section_of(heading.start),
                Some(List::Education | List::Projects | List::Certifications)
            )
        });
        let experience = |(job, heading): &(&Job, Range<usize>)| {
            let period = dates::find(&job.dates)?;
            // The entry ends where the next begins, whether or not the model reported that one.
            let body = self.numbered(heading.end..self.lines.len()).map(|(_, line)| line);
            let body = body.take_while(|line| is_prose(line) || dates::find(line).is_none());
            let is_claimed =
                |line: &&str| job.bullets.iter().any(|it| bare(&squeeze(it)) == bare(line));
            let bullets = body.map(|line| unmarked(line)).filter(is_claimed);
            Some(Experience {
                employer: self.field(&job.employer, heading.clone()),
                title: self.field(&job.title, heading.clone()),
                location: None,
                start: Some(period.start),
                end: period.end,
                bullets: bullets.filter(|line| !line.is_empty()).map(str::to_owned).collect(),
            })
        };
        placed.iter().filter_map(experience).collect()
    }

    fn education(&self, claimed: &[Study]) -> Vec<Education> {
        let claimed = claimed.iter().filter(|study| {
            List::Schools.occurs_in(&study.school) || List::Degrees.occurs_in(&study.degree)
        });
        let placed = self.place(claimed, |study| [&study.school, &study.degree, &study.dates]);
        let education = |(study, heading): (&Study, Range<usize>)| {
            // A lone date is when the studies ended.
            let (start, end) = match dates::find(&study.dates) {
                Some(period) if period.end.is_some() => (Some(period.start), period.end),
                period => (None, period.map(|period| period.start)),
            };
            let school = self.field(&study.school, heading.clone())?;
            Some(Education { school, degree: self.field(&study.degree, heading), start, end })
        };
        placed.into_iter().filter_map(education).collect()
    }

    /// One item, in a section of skills or after a label.
    fn skill(&self, skill: &str) -> Option<String> {
        let skill = squeeze(skill);
        let is_listed = |(number, line): (usize, &String)| match line.split_once(": ") {
            Some((_, items)) => has_field(items, &skill),
            None => has_field(line, &skill) && self.section_of(number + 1) == Some(List::Skills),
        };
        let is_one = !skill.contains([',', ';', '|']) && !List::Skills.is(&skill);
        (is_one && self.lines.iter().enumerate().any(is_listed)).then_some(skill)
    }
}

/// Whether `field` stands in `line` with punctuation, a date or a joining word on each side.
fn has_field(line: &str, field: &str) -> bool {
    const JOINING_WORDS: [&str; 8] = ["at", "and", "from", "bei", "chez", "en", "na", "em"];
    let is_edge = |gap: Option<char>, word: Option<&str>, near: Option<char>| {
        let is_apart = gap.is_none_or(|gap| !gap.is_alphanumeric() && !"+#-'’".contains(gap));
        is_apart
            && (near.is_none_or(|letter| !letter.is_alphabetic())
                || dates::is_date(field)
                || word.is_some_and(|word| JOINING_WORDS.contains(&word) || dates::is_date(word)))
    };
    field.len() <= LONGEST_FIELD
        && field.contains(char::is_alphanumeric)
        && line.match_indices(field).any(|(at, _)| {
            let (before, after) = (&line[..at], &line[at + field.len()..]);
            let (lead, tail) = (before.trim_end(), after.trim_start());
            is_edge(before.chars().next_back(), lead.rsplit(' ').next(), lead.chars().next_back())
                && is_edge(after.chars().next(), tail.split(' ').next(), tail.chars().next())
        })
}

fn is_prose(line: &str) -> bool {
    unmarked(line).len() < line.len() || line.split(' ').filter(|word| is_lower(word)).count() >= 6
}

fn is_lower(word: &str) -> bool {
    word.starts_with(char::is_lowercase)
}

fn unmarked(line: &str) -> &str {
    line.strip_prefix(['•', '-', '*', '–', '·'])
        .and_then(|rest| rest.strip_prefix(' '))
        .unwrap_or(line)
}

fn bare(line: &str) -> &str {
    unmarked(line).trim_end_matches('.')
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use serde_json::{Value, json};

    use super::*;

    const TEXT: &str = "Mira Okonkwo\n\
        Assistant Manager at Quillon Foods Mar 2021 – Present\n\
        • Assisted with the rewrite of billing for 3,200 customers.\n\
        Ormond Bank\nTeller\n2018 - 2020\n\
        • Balanced the tills.\n\
        Tools: C++, Excel, no Python yet\n\
        Education\nBSc Economics, Harlow University, 2017";

    fn merged(jobs: Value) -> ResumeFacts {
        let transcript = json!({
            "name": "Mira Okonkwo",
            "jobs": jobs,
            "education": [
                { "school": "Harlow University", "degree": "BSc Economics", "dates": "2017" },
                { "school": "Harlow University", "degree": "MBA", "dates": "" },
                { "school": "Harlow University", "degree": "BSc Economics", "dates": "2017" },
                { "school": "BSc Economics", "degree": "BSc Economics", "dates": "2017" },
            ],
            "skills": ["C", "C++", "Excel", "C++, Excel", "Python", "Kubernetes", "Ormond Bank"],
        });
        let transcript: Transcript = serde_json::from_value(transcript).unwrap();
        transcript.merge(&ResumeFacts::default(), TEXT, date(2026, 3, 1)).unwrap()
    }

    fn job(employer: &str, title: &str, dates: &str, bullets: &[&str]) -> Value {
        json!({ "employer": employer, "title": title, "dates": dates, "bullets": bullets })
    }

    #[test]
    fn what_was_copied_is_kept() {
        let facts = merged(json!([
            job("Quillon Foods", "Assistant Manager", "Mar 2021 – Present", &[]),
            job("Ormond Bank", "Teller", "2018 - 2020", &["Balanced the tills"]),
        ]));
        assert_eq!(facts.name.as_deref(), Some("Mira Okonkwo"));
        assert_eq!(facts.experience[0].start.as_deref(), Some("2021-03"));
        assert_eq!(facts.experience[1].bullets, ["Balanced the tills."]);
        assert_eq!(facts.education.len(), 1);
        assert_eq!(facts.skills, ["C++", "Excel"]);
    }

    #[test]
    fn a_job_that_was_invented_trimmed_or_mixed_up_is_dropped() {
        for lie in [
            job("Northwind", "Teller", "2018 - 2020", &[]),
            job("Quillon Foods", "Manager", "Mar 2021 – Present", &[]),
            job("Ormond Bank", "Assistant Manager", "Mar 2021 – Present", &[]),
            job("Ormond Bank", "Teller", "2015 - 2020", &[]),
            job("Teller", "Ormond Bank", "2018 - 2020", &[]),
            job("Harlow University", "BSc Economics", "2017", &[]),
        ] {
            assert_eq!(merged(json!([lie])).experience, [], "{lie}");
        }
    }

    #[test]
    fn a_bullet_that_was_changed_trimmed_or_moved_is_dropped() {
        let bullets = [
            "Assisted with the rewrite of billing for 32,000 customers.",
            "rewrite of billing for 3,200 customers.",
            "Balanced the tills.",
        ];
        let claimed = job("Quillon Foods", "Assistant Manager", "Mar 2021 – Present", &bullets);
        assert_eq!(merged(json!([claimed])).experience[0].bullets, [""; 0]);
    }
}
