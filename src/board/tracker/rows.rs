//! Reads a tracker as people keep one. Pure.
//!
//! A cell that has no place on the board, or cannot be read, goes into the job's note.

use jiff::civil::Date;

use super::export::unguarded;
use super::{status, workbook};
use crate::board::outside::is_web_address;
use crate::board::tracking::{Edits, is_in_future};
use crate::clock::Millis;
use crate::error::{Error, Result};
use crate::protocol::{DateOrder, ErrorCode, JobContact, OutsideJob, Stage};
use crate::table::{CellError, Column, DayOrder, Names, Row, Table, TableError, parse_date};
use crate::text::{clip, fold, squeeze};

pub const MOST_ROWS: usize = 5_000;
const LONGEST_NAME: usize = 300;
const LONGEST_SOURCE: usize = 60;
/// Of a status and an outcome, the one that is further along here holds.
const LATER_STAGES: [Stage; 5] =
    [Stage::Screening, Stage::Interview, Stage::Offer, Stage::Rejected, Stage::Withdrawn];

const COMPANY: Names = &[
    "company",
    "company name",
    "employer",
    "employer name",
    "organization",
    "organisation",
    "firm",
];
const TITLE: Names = &[
    "title",
    "job title",
    "position",
    "position title",
    "role",
    "role title",
    "job",
    "job role",
    "job position",
    "position applied for",
    "vacancy",
];
const STATUS: Names = &[
    "status",
    "application status",
    "current status",
    "stage",
    "progress",
    "outcome",
    "result",
    "list",
];
/// Many trackers keep these beside the status.
const OUTCOME: Names = &["outcome", "final outcome", "result", "decision", "response"];
const SENT: Names = &["applied", "submitted"];
const URL: Names = &[
    "url",
    "link",
    "job url",
    "job link",
    "posting",
    "posting url",
    "posting link",
    "job posting",
    "job posting link",
    "link to posting",
    "link to job",
    "application link",
];
const LOCATION: Names = &["location", "job location", "city", "place"];
const SOURCE: Names =
    &["source", "job board", "platform", "channel", "found on", "found via", "applied via", "via"];
const APPLIED: Names = &[
    "applied on",
    "date applied",
    "applied date",
    "application date",
    "date of application",
    "date submitted",
    "submitted",
    "applied",
    "date",
];
const REPLIED: Names =
    &["replied on", "response date", "reply date", "date of response", "heard back on"];
const FOLLOW_UP: Names = &[
    "follow up on",
    "follow up",
    "follow up date",
    "next follow up",
    "next action date",
    "reminder",
];
const CONTACT: Names =
    &["contact", "contact name", "contact person", "recruiter", "recruiter name", "hiring manager"];
const EMAIL: Names = &["contact email", "recruiter email", "email"];
const NOTES: Names = &["notes", "note", "comments", "comment", "remarks"];

/// One row.
pub struct Application {
    /// Such as `row 7`.
    pub place: String,
    pub job: OutsideJob,
    pub stage: Stage,
    pub edits: Edits,
}

pub struct Reader {
    order: Option<DayOrder>,
    now: Millis,
    applications: Vec<Application>,
    problems: Vec<String>,
}

type Sheet<'a> = Table<&'a [u8]>;

impl Reader {
    pub fn new(order: Option<DateOrder>, now: Millis) -> Self {
        let order = order.map(|order| match order {
            DateOrder::DayFirst => DayOrder::DayFirst,
            DateOrder::MonthFirst => DayOrder::MonthFirst,
        });
        Self { order, now, applications: Vec::new(), problems: Vec::new() }
    }

    /// The rows of a CSV file or of each sheet of a workbook, and what was wrong with any.
    pub fn read(mut self, file: &[u8]) -> Result<(Vec<Application>, Vec<String>)> {
        match Table::open_informal(file, &[COMPANY, TITLE]) {
            Err(TableError::Workbook) => self.read_workbook(file)?,
            table => self.read_sheet(table.map_err(unreadable)?, "")?,
        }
        Ok((self.applications, self.problems))
    }

    fn read_workbook(&mut self, file: &[u8]) -> Result<()> {
        let sheets = workbook::sheets(file).map_err(|cause| {
            Error::invalid(format!(
                "This workbook cannot be read ({cause}). Save it as xlsx or CSV UTF-8."
            ))
        })?;
        let mut passed_over = Vec::new();
        for (name, csv) in &sheets {
            match Table::open_informal(csv.as_slice(), &[COMPANY, TITLE]) {
                Ok(table) => self.read_sheet(table, &format!("sheet \"{name}\", "))?,
                Err(error) => passed_over.push(format!("sheet \"{name}\": {error}")),
            }
        }
        if passed_over.len() == sheets.len() {
            return Err(unreadable(
                passed_over.first().map_or("the workbook is empty", String::as_str),
            ));
        }
        self.problems.extend(passed_over);
        Ok(())
    }

    fn read_sheet(&mut self, mut sheet: Sheet, prefix: &str) -> Result<()> {
        let proved = [APPLIED, REPLIED, FOLLOW_UP]
            .into_iter()
            .find_map(|names| sheet.day_order(sheet.column(names)));
        let layout = Layout::of(&sheet, self.order.or(proved));
        for row in sheet.by_ref() {
            match row {
                Ok(row) => {
                    let place = format!("{prefix}row {}", row.number());
                    let mut cells =
                        Cells { row: &row, layout: &layout, used: Vec::new(), faults: Vec::new() };
                    self.applications.extend(cells.application(&place, self.now)?);
                    self.problems
                        .extend(cells.faults.iter().map(|fault| format!("{place}: {fault}")));
                }
                Err(error @ TableError::BadRow { .. }) => {
                    self.problems.push(format!("{prefix}{error}"))
                }
                Err(error) => return Err(unreadable(error)),
            }
            if self.applications.len() > MOST_ROWS || self.problems.len() > 4 * MOST_ROWS {
                let message = format!("A tracker has {MOST_ROWS} rows at most. Split it.");
                return Err(Error::new(ErrorCode::TooLarge, message));
            }
        }
        Ok(())
    }
}

fn unreadable(cause: impl ToString) -> Error {
    Error::invalid(format!("This tracker cannot be read: {}.", cause.to_string()))
}

struct Layout {
    /// By the first of a column's names.
    known: Vec<(&'static str, Column)>,
    all: Vec<(Column, String)>,
    order: Option<DayOrder>,
}

impl Layout {
    fn of(sheet: &Sheet, order: Option<DayOrder>) -> Self {
        let names = [
            COMPANY, TITLE, STATUS, URL, LOCATION, SOURCE, APPLIED, REPLIED, FOLLOW_UP, CONTACT,
            EMAIL, NOTES, OUTCOME, SENT,
        ];
        Self {
            known: names
                .into_iter()
                .filter_map(|names| Some((names[0], sheet.column(names)?)))
                .collect(),
            all: sheet.columns().map(|(column, name)| (column, squeeze(name))).collect(),
            order,
        }
    }

    fn column(&self, names: Names) -> Option<Column> {
        self.known.iter().find(|(name, _)| *name == names[0]).map(|(_, column)| *column)
    }
}

/// A row, and which of its cells have found their place.
struct Cells<'a> {
    row: &'a Row,
    layout: &'a Layout,
    used: Vec<Column>,
    faults: Vec<String>,
}

impl Cells<'_> {
    fn application(&mut self, place: &str, now: Millis) -> Result<Option<Application>> {
        let name = |text: &str| (text.chars().count() <= LONGEST_NAME).then(|| squeeze(text));
        let (Some(company), Some(title)) = (self.take(COMPANY, name), self.take(TITLE, name))
        else {
            self.faults.push(format!(
                "left out, as it needs a company and a title of {LONGEST_NAME} characters at most"
            ));
            return Ok(None);
        };
        let Some(stage) = self.stage() else { return Ok(None) };
        let mut edits = Edits::default();
        if stage.is_applied() {
            let is_past = |day| !is_in_future(day, now);
            let applied_on = self.date(APPLIED, place, is_past)?;
            edits.replied_on =
                self.date(REPLIED, place, |day| is_past(day) && Some(day) >= applied_on)?.into();
            edits.applied_on = applied_on.into();
        }
        edits.follow_up_on = self.date(FOLLOW_UP, place, |_| true)?.into();
        edits.source = self
            .take(SOURCE, |text| (text.chars().count() <= LONGEST_SOURCE).then(|| text.to_owned()));
        let email = self.take(EMAIL, |text| name(text).filter(|text| text.contains('@')));
        let contact = self.take(CONTACT, name).or_else(|| email.clone());
        edits.contacts.extend(contact.map(|name| JobContact {
            name,
            email,
            role: None,
            phone: None,
        }));
        let url = self.take(URL, |text| is_web_address(text).then(|| text.to_owned()));
        let job = OutsideJob { company, title, url, location: self.take(LOCATION, name) };
        edits.note = Some(self.note());
        Ok(Some(Application { place: place.to_owned(), job, stage, edits }))
    }

    fn stage(&mut self) -> Option<Stage> {
        let stated = self.text(STATUS);
        let was_sent = [APPLIED, SENT].into_iter().any(|names| {
            let unsent = ["", "no", "n", "false", "0", "not yet", "tbd", "soon", "?"];
            !unsent.contains(&fold(&self.text(names)).as_str())
        });
        let stage = match fold(&stated).as_str() {
            "" if was_sent => Some(Stage::Applied),
            "" => Some(Stage::Saved),
            // After an application, it is the employer's short list.
            "shortlisted" if was_sent => Some(Stage::Screening),
            _ => status::stage(&stated),
        };
        match stage {
            // "Ghosted" says more than `applied` does, so it stays for the note.
            Some(stage) if stage.as_str() == fold(&stated) => self.used.extend(self.layout.column(STATUS)),
            Some(_) => {}
            None => self.faults.push(format!(
                "left out, as \"{}\" is no status that is known; use a stage such as saved, applied, \
                 interview or rejected",
                clip(&stated, 40),
            )),
        }
        let step = |stage: &Stage| LATER_STAGES.iter().position(|later| later == stage);
        let outcome = status::stage(&self.text(OUTCOME));
        stage.map(|stage| outcome.filter(|outcome| step(outcome) > step(&stage)).unwrap_or(stage))
    }

    /// A date with two meanings stops the import: a wrong guess could not be mended by another.
    fn date(
        &mut self,
        names: Names,
        place: &str,
        is_possible: impl Fn(Date) -> bool,
    ) -> Result<Option<Date>> {
        let text = self.text(names);
        let fault = match parse_date(&text, self.layout.order) {
            Ok(day) if day.year() >= 1970 && is_possible(day) => {
                return Ok(self.take(names, |_| Some(day)));
            }
            Ok(day) => format!("{day} cannot be the \"{}\" date", names[0]),
            Err(CellError::AmbiguousDate(text)) => {
                let message = format!(
                    "In {place}, \"{text}\" could have the day or the month first, so nothing was \
                     imported. Say which with `dateOrder`."
                );
                return Err(Error::invalid(message).with_field("dateOrder"));
            }
            // Such as "yes" or "soon", which was never meant as a date.
            Err(_) if !text.contains(|c: char| c.is_ascii_digit()) => return Ok(None),
            Err(error) => error.to_string(),
        };
        self.faults.push(format!("{fault} (kept in the note)"));
        Ok(None)
    }

    fn note(&mut self) -> String {
        let own = self.take(NOTES, |text| Some(text.to_owned()));
        let rest = self.layout.all.iter().filter(|(column, _)| !self.used.contains(column));
        let rest = rest.filter_map(|(column, name)| match unguarded(self.row.get(*column)) {
            text if text.is_empty() => None,
            text if name.is_empty() => Some(text),
            text => Some(format!("{name}: {text}")),
        });
        own.into_iter().chain(rest).collect::<Vec<_>>().join("\n")
    }

    /// What `read` makes of a cell that is not empty, which is then used.
    fn take<T>(&mut self, names: Names, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        let value =
            Some(self.text(names)).filter(|text| !text.is_empty()).and_then(|text| read(&text))?;
        self.used.extend(self.layout.column(names));
        Some(value)
    }

    fn text(&self, names: Names) -> String {
        let text = unguarded(self.row.get(self.layout.column(names)));
        if ["-", "–", "—", "n/a"].contains(&fold(&text).as_str()) {
            String::new()
        } else {
            text
        }
    }
}
