//! `/profile`: the resume and its facts, work rights, preferences and answers.

use askama::Template;
use axum::extract::State;
use jobwire_geo as geo;
use jobwire_protocol::{
    Completeness, Credential, Doubt, JobType, ListedCorrection, Preferences, ResumeDetails,
    ResumeFacts, ResumeInfo, RightKind, Track, route, tool,
};
use jobwire_text as text;

use crate::context::App;
use crate::error::Error;
use crate::profile::resume_list::{self, Chosen};
use crate::profile::rights::WorkRights;
use crate::profile::suggestion::{self, Suggestion};
use crate::profile::{self, Seeker};
use crate::tracker::questions;
use crate::web::labels::{self, Label};
use crate::web::page::{Frame, Page, render};

const QUESTIONS_SHOWN: usize = 20;
const UNKNOWN: &str = "Not found";

#[derive(Template)]
#[template(path = "profile.html")]
struct Profile {
    frame: Frame,
    completeness: Completeness,
    resume: Option<ResumeInfo>,
    facts: ResumeFacts,
    details: ResumeDetails,
    doubts: Vec<Doubt>,
    /// The default resume's id, and its lines as text.
    lines: Option<(String, String)>,
    corrections: Vec<ListedCorrection>,
    rights: WorkRights,
    /// What the resume says of work rights, until the user has dealt with it.
    unconfirmed_line: Option<String>,
    suggestion: Option<Suggestion>,
    preferences: Preferences,
    own_facts: Vec<jobwire_protocol::OwnFact>,
    open_questions: Vec<(String, Vec<String>)>,
}

pub async fn show(State(app): State<App>, frame: Frame) -> Page {
    let profile = profile::load(&app, frame.account_id()).await?;
    let completeness = profile.completeness();
    let Seeker { facts, rights, preferences, doubts, resume_text, own_facts } = profile.seeker;
    let chosen = resume_list::find(&app, frame.account_id(), None).await?;
    let reading = tokio::task::spawn_blocking(move || {
        let lines = chosen.map(|Chosen { id, document, .. }| {
            (id, Vec::from_iter(document.listed_lines().into_iter().map(|it| it.text)).join("\n"))
        });
        (jobwire_resume::details(&facts, &resume_text), lines, facts)
    });
    let (details, lines, facts) = reading.await.map_err(Error::from)?;
    let open = questions::open(&app.db, frame.account_id(), &preferences, QUESTIONS_SHOWN).await?;
    let line = facts.work_authorization.clone();
    let suggestion = line.as_deref().and_then(|line| suggestion::from_resume(line, &rights));
    render(Profile {
        frame,
        completeness,
        resume: profile.resume,
        corrections: profile.corrections,
        unconfirmed_line: line.filter(|_| suggestion.is_some() || rights.stated.is_empty()),
        suggestion,
        details,
        doubts,
        lines,
        facts,
        rights,
        preferences,
        own_facts,
        open_questions: open,
    })
}

impl Profile {
    /// `value` is a country's code or a kind of right.
    fn suggests(&self, value: &str) -> bool {
        let right = self.suggestion.as_ref().map(|suggestion| &suggestion.right);
        right.is_some_and(|right| right.country == value || right.kind.as_str() == value)
    }

    fn suggested_end(&self) -> &str {
        self.suggestion.as_ref().map_or("", |suggestion| or_blank(&suggestion.right.until))
    }

    fn lacks_the_day(&self) -> bool {
        self.suggestion.as_ref().is_some_and(|suggestion| suggestion.lacks_the_day)
    }

    /// With its level, if the resume states one.
    fn skill(&self, name: &str) -> String {
        let stated = self.details.skill_levels.iter().find(|it| it.name == name);
        stated.map_or_else(|| name.to_owned(), |it| format!("{name} ({})", it.level))
    }

    fn lists(&self) -> [(&str, &str, &[String]); 4] {
        [
            ("skills", "Skills", &self.facts.skills),
            ("languages", "Languages", &self.facts.languages),
            ("certifications", "Certifications", &self.facts.certifications),
            ("links", "Links", &self.facts.links),
        ]
    }

    /// By name, unless the name would not be read back as the same country.
    fn countries(&self) -> String {
        let shown = self.preferences.countries.iter().map(|code| {
            let reads_back =
                |name: &&str| !name.contains(',') && geo::country_code(name) == Some(code);
            geo::country_name(code).filter(reads_back).unwrap_or(code)
        });
        shown.collect::<Vec<_>>().join(", ")
    }
}

/// `experience.0.title` as "Job 1, title".
fn field_of(path: &str) -> String {
    let mut steps = path.split('.');
    let entry = if steps.next() == Some("experience") { "Job" } else { "School" };
    let number = steps.next().and_then(|at| at.parse::<usize>().ok()).unwrap_or_default() + 1;
    format!("{entry} {number}, {}", steps.next().unwrap_or_default())
}

/// "Board of Nursing · Texas · expires 2028-05".
fn terms_of(credential: &Credential) -> String {
    let Credential { issuer, place, expires, .. } = credential.clone();
    let terms = [issuer, place, expires.map(|month| format!("expires {month}"))];
    Vec::from_iter(terms.into_iter().flatten()).join(" · ")
}

fn or_blank(text: &Option<String>) -> &str {
    text.as_deref().unwrap_or_default()
}

fn period(start: &Option<String>, end: &Option<String>) -> String {
    let ends: Vec<&str> = [start, end].into_iter().filter_map(Option::as_deref).collect();
    ends.join(" to ")
}

/// The entries, and an empty one for the user to fill in.
fn with_blank<T: Clone + Default>(entries: &[T]) -> Vec<T> {
    [entries, &[T::default()]].concat()
}
