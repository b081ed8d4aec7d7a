//! One row of a tracker as an application. Pure.
//!
//! A cell or a link that has no place on the board, or cannot be read, goes into the job's note.

use std::sync::LazyLock;

use jiff::ToSpan;
use jiff::civil::Date;
use jobwire_protocol::{JobContact, OutsideJob, Stage, TrackerField as Field};
use jobwire_text::table::{CellError, Column, DayOrder, Row, parse_date};
use jobwire_text::{clip, fold, pattern, squeeze};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::columns::Columns;
use super::export::{CONTACT_DETAILS, contact_line, contacts_in, unguarded};
use super::reader::{Choices, status_key};
use super::status;
use super::workbook::{Links, address_in};
use crate::clock::Millis;
use crate::tracker::contacts::{self, MOST_CONTACTS};
use crate::tracker::edits::{is_in_future, source_named};
use crate::tracker::outside::{Named, is_web_address};

const LONGEST_NAME: usize = 300;
const LONGEST_SOURCE: usize = 60;
const LONGEST_STATUS: usize = 200;
const LONGEST_URL: usize = 2_000;
const NO_TITLE: &str = "Title not given";
const YES: [&str; 12] = ["yes", "y", "x", "true", "1", "done", "ja", "oui", "si", "✓", "✔", "✅"];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Application {
    #[serde(flatten)]
    pub named: Named,
    /// A status gave the stage. Otherwise it is only the least that the row implies.
    pub is_stage_stated: bool,
    /// The step that an application had come to when it ended.
    pub last_step: Option<Stage>,
    pub replied_on: Option<Date>,
    pub follow_up_on: Option<Date>,
    pub source: Option<String>,
    pub contacts: Vec<JobContact>,
    #[serde(skip)]
    pub note: String,
}

/// What the rows of one sheet share.
pub struct Sheet<'a> {
    pub columns: Columns,
    pub links: &'a Links,
    pub choices: &'a Choices,
    pub order: Option<DayOrder>,
    pub now: Millis,
}

/// A row, and which of its cells have found their place.
pub struct Cells<'a> {
    sheet: &'a Sheet<'a>,
    row: &'a Row,
    used: Vec<Column>,
    pub faults: Vec<String>,
    /// Its words, and their stage if they are known.
    pub status: Option<(String, Option<Stage>)>,
    pub ambiguous_date: Option<String>,
}

impl Application {
    /// Takes in another row about the same application.
    pub fn absorb(&mut self, other: Self) {
        let mut stages = [self.named.stage, other.named.stage];
        stages.sort_by_key(|stage| stage.progress());
        self.named.stage = stages[1];
        self.is_stage_stated |= other.is_stage_stated;
        self.last_step = furthest_step([self.last_step, other.last_step, Some(stages[0])]);
        self.replied_on = self.replied_on.into_iter().chain(other.replied_on).min();
        self.follow_up_on = self.follow_up_on.max(other.follow_up_on);
        self.source = self.source.take().or(other.source);
        for contact in &other.contacts {
            match self.contacts.len() < MOST_CONTACTS {
                true => contacts::keep_both(&mut self.contacts, contact),
                false => self.note += &format!("\n{}", contact_line(contact)),
            }
        }
        self.note += &format!("\n{}", other.note);
    }
}

fn furthest_step(stages: impl IntoIterator<Item = Option<Stage>>) -> Option<Stage> {
    let steps =
        stages.into_iter().flatten().filter(|stage| stage.is_past_applied() && !stage.has_ended());
    steps.max_by_key(|step| step.progress())
}

/// Completes `5 Oct` or `11/2`.
pub fn with_year(date: &str, year: Option<i64>) -> String {
    match year.filter(|_| lacks_year(date)) {
        Some(year) => format!("{date} {year}"),
        None => date.to_owned(),
    }
}

fn lacks_year(date: &str) -> bool {
    static DAY_AND_MONTH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?:[0-9]{1,2}\p{L}{0,2}[-/. ]+(?:de )?(?:[0-9]{1,2}|\p{L}{3,10})|\p{L}{3,10}[-/. ]+[0-9]{1,2}\p{L}{0,2})\.?$",
        )
    });
    DAY_AND_MONTH.is_match(date)
}

fn has_time_of_day(date: &str) -> bool {
    static TIME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"([0-9]{1,2}:[0-9]{2})|(?i)[0-9] ?[ap]m"));
    TIME.find(date).is_some_and(|time| !["0:00", "00:00"].contains(&time.as_str()))
}

fn name(text: &str) -> Option<String> {
    (text.chars().count() <= LONGEST_NAME).then(|| squeeze(text))
}

impl<'a> Cells<'a> {
    pub fn new(sheet: &'a Sheet, row: &'a Row) -> Self {
        Self {
            sheet,
            row,
            used: Vec::new(),
            faults: Vec::new(),
            status: None,
            ambiguous_date: None,
        }
    }

    pub fn application(&mut self) -> Option<Application> {
        let job = self.job()?;
        let was_sent = self.was_sent();
        let stated = self.stated_stage(was_sent);
        let implied = if was_sent { Stage::Applied } else { Stage::Saved };
        let first = stated.unwrap_or(implied);
        let outcome = self
            .stage_in(Field::Outcome, true)
            .filter(|outcome| outcome.is_past_applied() && outcome.progress() > first.progress());
        let stage = outcome.unwrap_or(first);
        let furthest = self.take(Field::FurthestStage, |text| status::stage(text, true));
        let [in_status, in_outcome] = [Field::Status, Field::Outcome]
            .map(|field| status::last_step(clip(&self.text(field), LONGEST_STATUS)));
        let (mut applied_on, mut replied_on) = (None, None);
        if stage.is_applied() {
            let mut fields = [Field::AppliedOn, Field::Applied, Field::Date].into_iter();
            applied_on = fields.find_map(|field| self.past_date(field, None));
            replied_on = self.past_date(Field::RepliedOn, applied_on);
        }
        let is_short = |text: &&str| text.chars().count() <= LONGEST_SOURCE;
        Some(Application {
            is_stage_stated: stated.or(outcome).is_some(),
            last_step: furthest_step([furthest, in_status, in_outcome, Some(first)]),
            replied_on,
            follow_up_on: self.date(Field::FollowUpOn, Some),
            source: self
                .take(Field::Source, |text| Some(text).filter(is_short).and_then(source_named)),
            contacts: self.contacts(),
            note: self.note(job.url.as_deref()),
            named: Named { job, stage, applied_on },
        })
    }

    fn job(&mut self) -> Option<OutsideJob> {
        let (company, title) = (self.take(Field::Company, name), self.take(Field::Title, name));
        // A company alone may be a heading or a total.
        let is_tracked = [Field::Status, Field::AppliedOn, Field::Applied, Field::Date, Field::Url]
            .into_iter()
            .any(|field| !self.text(field).is_empty());
        let Some((company, title)) = company.zip(title.or(is_tracked.then(|| NO_TITLE.to_owned())))
        else {
            self.faults.push(format!(
                "left out, as it needs a company and a title of {LONGEST_NAME} characters at most"
            ));
            return None;
        };
        let address = |text: &str| {
            (text.len() <= LONGEST_URL && is_web_address(text)).then(|| text.to_owned())
        };
        let behind = [Field::Url, Field::Title]
            .into_iter()
            .find_map(|field| address(self.link(self.sheet.columns.of(field)?)?));
        let url = self.take(Field::Url, address).or(behind);
        Some(OutsideJob { company, title, url, location: self.take(Field::Location, name) })
    }

    /// A column that is only called "Date" may say when the job was found, so it proves nothing.
    fn was_sent(&self) -> bool {
        [Field::AppliedOn, Field::Applied].into_iter().any(|field| {
            let text = with_year(&self.text(field), Some(2000));
            match parse_date(&text, self.sheet.order) {
                Ok(day) => !is_in_future(day, self.sheet.now),
                Err(_) if YES.contains(&fold(&text).trim_end_matches('\u{fe0f}')) => true,
                Err(_) if text.len() > 1 && text.contains(char::is_numeric) => true,
                Err(_) => {
                    status::stage(clip(&text, LONGEST_STATUS), false).is_some_and(Stage::is_applied)
                }
            }
        })
    }

    fn stated_stage(&mut self, was_sent: bool) -> Option<Stage> {
        let field = if self.sheet.columns.of(Field::Status).is_some() {
            Field::Status
        } else {
            Field::Outcome
        };
        let text = self.text(field);
        if text.is_empty() {
            return None;
        }
        let stage = self.stage_in(field, was_sent);
        // "Ghosted" says more than `applied` does, so it stays for the note.
        self.take(field, |text| stage.filter(|stage| stage.as_str() == fold(text)));
        self.status = Some((squeeze(clip(&text, LONGEST_STATUS)), stage));
        stage
    }

    fn stage_in(&self, field: Field, was_sent: bool) -> Option<Stage> {
        let text = self.text(field);
        let text = clip(&text, LONGEST_STATUS);
        let chosen = self.sheet.choices.statuses.get(&status_key(text)).copied();
        chosen.or_else(|| status::stage(text, was_sent))
    }

    fn past_date(&mut self, field: Field, earliest: Option<Date>) -> Option<Date> {
        let (now, is_completed) = (self.sheet.now, lacks_year(&self.text(field)));
        self.date(field, |day| {
            let is_last_years = is_completed && is_in_future(day, now);
            let day = if is_last_years { day.saturating_sub(1.year()) } else { day };
            (!is_in_future(day, now) && Some(day) >= earliest).then_some(day)
        })
    }

    fn date(&mut self, field: Field, possible: impl Fn(Date) -> Option<Date>) -> Option<Date> {
        let text = self.text(field);
        let fault = match parse_date(&with_year(&text, self.sheet.choices.year), self.sheet.order) {
            Ok(day) => match possible(day).filter(|day| (1970..3000).contains(&day.year())) {
                // The board keeps days, so a time of day stays for the note.
                Some(day) if has_time_of_day(&text) => return Some(day),
                Some(day) => return self.take(field, |_| Some(day)),
                None => format!("{day} cannot be its \"{}\" date", self.heading(field)),
            },
            Err(CellError::AmbiguousDate(_)) => {
                self.ambiguous_date = Some(clip(&text, 40).to_owned());
                return None;
            }
            // Such as "yes" or "soon", which was never meant as a date.
            Err(_) if text.len() < 2 || !text.contains(char::is_numeric) => return None,
            Err(_) if lacks_year(&text) => {
                format!("\"{text}\" has no year; choose one for the file")
            }
            Err(error) => error.to_string(),
        };
        self.faults.push(format!("{fault} (kept in the note)"));
        None
    }

    fn contacts(&mut self) -> Vec<JobContact> {
        let email =
            self.take(Field::ContactEmail, |text| name(text).filter(|text| text.contains('@')));
        let first = self.take(Field::Contact, name).or_else(|| email.clone());
        let mut all =
            Vec::from_iter(first.map(|name| JobContact { name, email, role: None, phone: None }));
        let column =
            self.sheet.columns.0.iter().position(|(name, _)| name == CONTACT_DETAILS).map(Column);
        if let Some(more) =
            contacts_in(&unguarded(self.row.get(column))).filter(|more| more.len() <= MOST_CONTACTS)
        {
            more.iter().for_each(|contact| contacts::keep_both(&mut all, contact));
            self.used.extend(column);
        }
        all
    }

    fn note(&self, url: Option<&str>) -> String {
        let (mut own, mut rest) = (Vec::new(), Vec::new());
        for (at, (name, field)) in self.sheet.columns.0.iter().enumerate() {
            let (column, text) = (Column(at), unguarded(self.row.get(Column(at))));
            let link = self.link(column).filter(|link| Some(*link) != url && *link != text);
            let is_link_label =
                *field == Field::Url && link.is_none() && self.link(column).is_some();
            let text = Some(text)
                .filter(|text| !text.is_empty() && !self.used.contains(&column) && !is_link_label);
            let parts: Vec<&str> = text.as_deref().into_iter().chain(link).collect();
            match field {
                _ if parts.is_empty() => {}
                Field::Ignore => {}
                Field::Notes => own.push(parts.join(" ")),
                _ => rest.push(format!("{name}: {}", parts.join(" "))),
            }
        }
        [own, rest].concat().join("\n")
    }

    /// What `read` makes of a cell that is not empty, which is then used.
    fn take<T>(&mut self, field: Field, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        let value =
            Some(self.text(field)).filter(|text| !text.is_empty()).and_then(|text| read(&text))?;
        self.used.extend(self.sheet.columns.of(field));
        Some(value)
    }

    fn text(&self, field: Field) -> String {
        let text = unguarded(self.row.get(self.sheet.columns.of(field)));
        let is_dash = text.len() <= 3 && ["-", "–", "—", "n/a"].contains(&fold(&text).as_str());
        if is_dash { String::new() } else { text }
    }

    fn link(&self, column: Column) -> Option<&str> {
        let behind = self.sheet.links.get(&(self.row.number(), column.0));
        behind.map(String::as_str).or_else(|| address_in(self.row.get(column)))
    }

    fn heading(&self, field: Field) -> &str {
        self.sheet.columns.of(field).map_or("", |column| &self.sheet.columns.0[column.0].0)
    }
}
