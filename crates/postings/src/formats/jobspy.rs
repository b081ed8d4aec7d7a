//! JobSpy's CSV, and any other table with a title and a link in each row.

use std::io::Read;

use jobwire_text::table::{Column, DayOrder, Names, Row, Table, parse_amount};

use super::context::checked;
use super::fields::{job_type, non_empty, pay};
use super::record::{Essentials, typed_date};
use super::{Context, Reading};
use crate::posting::{Posting, Stated, StatedPay};

const TITLE: Names = &["title", "job title", "position", "role"];
const URL: Names = &["job_url", "url", "link", "job link", "posting url"];
pub const REQUIRED: &[Names] = &[TITLE, URL];
const UNDISCLOSED: &str = "Undisclosed employer";

pub struct Columns {
    id: Option<Column>,
    site: Option<Column>,
    title: Option<Column>,
    company: Option<Column>,
    location: Option<Column>,
    url: Option<Column>,
    apply_url: Option<Column>,
    date: Option<Column>,
    day_order: Option<DayOrder>,
    description: Option<Column>,
    job_type: Option<Column>,
    remote: Option<Column>,
    pay_source: Option<Column>,
    pay_ends: [Option<Column>; 2],
    currency: Option<Column>,
    interval: Option<Column>,
}

impl Columns {
    pub fn of(table: &Table<impl Read>) -> Self {
        let date = table.column(&["date_posted", "posted at", "posted", "date"]);
        Self {
            id: table.column(&["id", "job id"]),
            site: table.column(&["site"]),
            title: table.column(TITLE),
            company: table.column(&["company", "company name", "employer"]),
            location: table.column(&["location", "job location", "city"]),
            url: table.column(URL),
            apply_url: table.column(&["job_url_direct", "apply url"]),
            date,
            day_order: table.day_order(date),
            description: table.column(&["description", "job description"]),
            job_type: table.column(&["job_type"]),
            remote: table.column(&["is_remote", "remote"]),
            pay_source: table.column(&["salary_source"]),
            pay_ends: [table.column(&["min_amount"]), table.column(&["max_amount"])],
            currency: table.column(&["currency"]),
            interval: table.column(&["interval"]),
        }
    }

    pub fn format(&self) -> &'static str {
        if self.site.is_some() { "JobSpy CSV" } else { "CSV" }
    }

    pub fn read(&self, row: &Row, context: &mut Context) -> Reading {
        // A spreadsheet rounds a long id to `1.0093E+12`, which many rows then share.
        let id = Some(row.get(self.id)).filter(|id| !id.contains("E+"));
        let mut company = row.get(self.company);
        // Aggregators let an employer hide its name.
        if company.is_empty() && self.site.is_some() && context.company.is_none() {
            context.doubt("without an employer's name", format!("row {}", row.number()));
            company = UNDISCLOSED;
        }
        let essentials = Essentials {
            id: id.unwrap_or_default().to_owned(),
            company: company.to_owned(),
            title: row.get(self.title).to_owned(),
            url: row.get(self.url),
            description: row.get(self.description),
        };
        let posting = essentials.into_posting(context)?;
        let kinds = row.get(self.job_type);
        let remote = row.get(self.remote).to_lowercase();
        checked(Posting {
            location: row.get(self.location).to_owned(),
            apply_url: non_empty(row.get(self.apply_url).to_owned()),
            posted_at: typed_date(row.get(self.date), self.day_order, context),
            stated: Stated {
                // JobSpy writes false when it does not know, and several types when it guesses.
                remote: matches!(&*remote, "true" | "yes" | "1").then_some(true),
                job_type: job_type(&[kinds]).filter(|_| !kinds.contains(',')),
                pay: self.pay(row, context),
                ..Stated::default()
            },
            ..posting
        })
    }

    fn pay(&self, row: &Row, context: &mut Context) -> Option<StatedPay> {
        // Such a figure is JobSpy's own reading of the text, not the board's field.
        if row.get(self.pay_source) == "description" {
            return None;
        }
        let [min, max] = self.pay_ends.map(|end| {
            let cell = Some(row.get(end)).filter(|cell| !cell.is_empty())?;
            let doubt = |error: &_| context.doubt("kept without a pay figure", format!("{error}"));
            parse_amount(cell).inspect_err(doubt).ok()
        });
        pay(min, max, row.get(self.currency), row.get(self.interval))
    }
}
