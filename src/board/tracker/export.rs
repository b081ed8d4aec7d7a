//! The board as CSV that a spreadsheet opens safely, and that imports again.

use std::collections::HashMap;
use std::sync::LazyLock;

use csv::{QuoteStyle, Terminator, WriterBuilder};
use regex::Regex;

use crate::board::cards::day;
use crate::board::detail::source;
use crate::clock::Millis;
use crate::context::App;
use crate::error::{Error, Result};
use crate::profile::downloads::File;
use crate::protocol::JobContact;
use crate::store::{Json, sql};
use crate::text::pattern;

const HEADER: [&str; 13] = [
    "Company",
    "Title",
    "Status",
    "URL",
    "Location",
    "Source",
    "Applied on",
    "Replied on",
    "Follow up on",
    "Contact",
    "Contact email",
    "Contact details",
    "Notes",
];
/// Without it, Excel reads UTF-8 as another encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Where a spreadsheet may start a cell: one that splits at semicolons ignores our quotes.
const CELL_START: &str = r"(^|[;\t\r\n])";
const FORMULA_START: &str = r#"('*[ "]*[=+\-@＝＋－＠])"#;

#[derive(sqlx::FromRow)]
struct Row {
    id: String,
    company_name: String,
    title: String,
    stage: String,
    apply_url: String,
    location: String,
    origin: String,
    source: Option<String>,
    applied_at: Option<Millis>,
    replied_at: Option<Millis>,
    follow_up_on: Option<String>,
    contacts: Json<Vec<JobContact>>,
}

pub async fn file(app: &App, account_id: &str) -> Result<File> {
    let text = "SELECT id, company_name, title, stage, apply_url, location, origin, source,
            applied_at, replied_at, follow_up_on, contacts
        FROM board_entry JOIN job ON id = job_id WHERE board_entry.account_id = $1 ORDER BY position";
    let rows: Vec<Row> = sql!(text, account_id).all(&app.db).await?;
    let text = "SELECT job_id, note, at, id FROM board_event WHERE account_id = $1 AND note IS NOT NULL
        UNION ALL SELECT job_id, note, at, id FROM board_note WHERE account_id = $1 ORDER BY at, id";
    let mut notes: HashMap<String, Vec<String>> = HashMap::new();
    for (job_id, note) in sql!(text, account_id).all::<(String, String)>(&app.db).await? {
        notes.entry(job_id).or_default().push(note);
    }
    let mut writer = WriterBuilder::new()
        .quote_style(QuoteStyle::Always)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(HEADER).map_err(Error::internal)?;
    for row in rows {
        let notes = notes.remove(&row.id).unwrap_or_default().join("\n");
        writer
            .write_record(row.cells(notes).map(|cell| guarded(&cell)))
            .map_err(Error::internal)?;
    }
    let bytes = writer.into_inner().map_err(|error| error.into_error())?;
    Ok(File {
        file_name: "board.csv".to_owned(),
        mime: "text/csv; charset=utf-8".to_owned(),
        bytes,
    })
}

impl Row {
    fn cells(self, notes: String) -> [String; HEADER.len()] {
        let contacts = self.contacts.0;
        let first = contacts.first();
        let has_more = contacts.len() > 1
            || first.is_some_and(|one| one.role.is_some() || one.phone.is_some());
        let details = contacts.iter().filter(|_| has_more).map(|one| {
            let parts =
                [Some(&one.name), one.role.as_ref(), one.email.as_ref(), one.phone.as_ref()];
            parts.into_iter().flatten().cloned().collect::<Vec<_>>().join(", ")
        });
        [
            self.company_name,
            self.title,
            self.stage,
            self.apply_url,
            self.location,
            source(self.source, &self.origin),
            self.applied_at.map(day).unwrap_or_default(),
            self.replied_at.map(day).unwrap_or_default(),
            self.follow_up_on.unwrap_or_default(),
            first.map(|one| one.name.clone()).unwrap_or_default(),
            first.and_then(|one| one.email.clone()).unwrap_or_default(),
            details.collect::<Vec<_>>().join("\n"),
            notes,
        ]
    }
}

/// An apostrophe makes text of what would be a formula.
fn guarded(cell: &str) -> String {
    static FORMULA: LazyLock<Regex> = LazyLock::new(|| formula_after(""));
    FORMULA.replace_all(cell, "$1'$2").into_owned()
}

/// Undoes [`guarded`].
pub(super) fn unguarded(cell: &str) -> String {
    static GUARDED: LazyLock<Regex> = LazyLock::new(|| formula_after("'"));
    GUARDED.replace_all(cell, "$1$2").into_owned()
}

fn formula_after(guard: &str) -> Regex {
    pattern(&format!("{CELL_START}{guard}{FORMULA_START}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_starts_a_formula_and_each_reads_back() {
        for (cell, safe) in [
            ("=1+1", "'=1+1"),
            (" @SUM(A1)", "' @SUM(A1)"),
            ("a;+1\n-2", "a;'+1\n'-2"),
            ("a;\n=1", "a;\n'=1"),
            ("'=1", "''=1"),
            ("C++ - a=b", "C++ - a=b"),
        ] {
            assert_eq!(guarded(cell), safe);
            assert_eq!(unguarded(safe), cell);
        }
    }
}
