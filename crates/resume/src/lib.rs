//! Reads a resume file into its visible text and the facts that it states.
//!
//! `format` turns each kind of file into the same styled lines, and `parse` finds sections, entries
//! and fields in them. An `edition` sets the same lines again. Every fact is a piece of the resume's own text: what is unclear stays empty.
//!
//! It touches no database, network or clock, and starts no process.

mod dates;
mod details;
mod document;
mod doubts;
mod editing;
mod edition;
mod format;
mod parse;
#[cfg(test)]
mod tests;
mod transcript;
mod vocabulary;

use jiff::civil::Date;
use jobwire_protocol::ResumeFacts;
use jobwire_text::counted;
use serde::{Deserialize, Serialize};

pub use self::dates::{PRESENT, find as find_period, is_month, typed_date, years_of_experience};
pub use self::details::{details, expiry};
pub use self::document::Document;
pub use self::doubts::doubts;
pub use self::edition::{Edition, Passage, ReleasedOutline, Role};
use self::format::Format;
pub use self::parse::headings::{Kind as SectionKind, kind as section_named};
pub use self::transcript::{Transcript, checked_jobs, checked_studies};

/// Raise this when a rule or a word list changes: stored resumes are then read again.
pub const VERSION: i64 = 3;
/// The largest file that is read.
pub const MAX_BYTES: usize = 10 * 1024 * 1024;
const MAX_PAGES: usize = 50;
pub const MAX_CHARACTERS: usize = 200_000;
const MAX_UNPACKED_BYTES: usize = 32 * 1024 * 1024;

/// What was read from a resume.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resume {
    pub facts: ResumeFacts,
    pub document: Document,
    /// The visible text in reading order, one line for each heading, bullet or paragraph.
    pub text: String,
    /// Passages that a reader would not see. They are in neither `text` nor `facts`.
    pub hidden_text: Vec<String>,
    /// What the user should check, as whole sentences.
    pub warnings: Vec<String>,
}

/// Why a file was refused. Each message says what to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum ReadError {
    #[error("The file has no visible text. Check that it is the right file and upload it again.")]
    Empty,
    #[error(
        "The file is larger than {} MB. Remove or shrink its pictures and upload it again.",
        MAX_BYTES >> 20
    )]
    Oversized,
    #[error(
        "The file has more than {MAX_PAGES} pages or {MAX_CHARACTERS} characters. \
         Upload the resume alone, without attachments."
    )]
    TooLong,
    #[error(
        "The file is a scan or a picture, with no text to read. Export a PDF or DOCX from the \
         program that you wrote the resume in, or upload its text."
    )]
    Scanned,
    #[error("The file is protected by a password. Save a copy without one and upload that.")]
    Encrypted,
    #[error("The file is damaged or incomplete. Save or export it again and upload the new copy.")]
    Corrupt,
    #[error("The file is in Word's old .doc format. Save it as DOCX or PDF and upload that.")]
    OldWord,
    #[error(
        "The file unpacks to more than {} MB, far more than a resume needs. \
         Export it again as a PDF and upload that.",
        MAX_UNPACKED_BYTES >> 20
    )]
    ZipBomb,
    #[error(
        "The JSON is not a JSON Resume. It needs a \"basics\" or \"work\" section, as \
         described at jsonresume.org."
    )]
    NotJsonResume,
    #[error(
        "The JSON has a syntax error on line {line}, such as a comment or a stray comma. \
         Correct it and upload the file again."
    )]
    InvalidJson { line: usize },
    #[error("The text is not UTF-8. Save it again with the encoding UTF-8 and upload that.")]
    NotUnicode,
    #[error(
        "This kind of file cannot be read. Upload a PDF, DOCX, ODT, text, Markdown or \
         JSON Resume file."
    )]
    UnknownFormat,
}

/// Reads a file. Its content decides the format; the name only tells kinds of text apart.
pub fn read(bytes: &[u8], file_name: &str, today: Date) -> Result<Resume, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(ReadError::Oversized);
    }
    let (document, stated) = Format::of(bytes, file_name)?.read(bytes)?;
    let text = document.text();
    if !text.contains(char::is_alphanumeric) {
        return Err(ReadError::Empty);
    }
    if text.chars().count() > MAX_CHARACTERS {
        return Err(ReadError::TooLong);
    }
    Ok(finish(document, stated, today))
}

/// Reads a resume that is already text or Markdown.
pub fn read_text(text: &str, today: Date) -> Resume {
    finish(format::read_text(text), None, today)
}

/// Reads the facts of lines that were read before, or edited.
pub fn read_document(document: Document, today: Date) -> Resume {
    finish(document, None, today)
}

/// The media type to serve a stored resume with.
pub fn mime(bytes: &[u8], file_name: &str) -> &'static str {
    Format::of(bytes, file_name).map_or("application/octet-stream", Format::mime)
}

fn finish(document: Document, stated: Option<ResumeFacts>, today: Date) -> Resume {
    let mut facts = stated.unwrap_or_else(|| parse::facts(&document));
    facts.years = years_of_experience(&facts.experience, today);
    let text = document.text();
    let hidden_text = document.hidden_passages(&text);
    let warnings = warnings(&facts, &text, &hidden_text);
    Resume { document, facts, text, hidden_text, warnings }
}

fn warnings(facts: &ResumeFacts, text: &str, hidden_text: &[String]) -> Vec<String> {
    let mut warnings = Vec::new();
    if !hidden_text.is_empty() {
        let words: usize = hidden_text.iter().map(|text| text.split_whitespace().count()).sum();
        warnings.push(format!(
            "The file holds {} of invisible text, which was left out. Employers may take such \
             text as deceit.",
            counted(words, "word")
        ));
    }
    let missing = [
        ("name", facts.name.is_none()),
        ("email address", facts.contact.email.is_none()),
        ("work experience", facts.experience.is_empty()),
    ];
    for (what, _) in missing.iter().filter(|(_, is_missing)| *is_missing) {
        warnings.push(format!("No {what} was found. Add it to the profile."));
    }
    if let Some(date) = text.lines().find_map(dates::ambiguous) {
        warnings.push(format!(
            "A date such as {date} does not show which number is the month, so only its year was \
             read. Correct it in the profile."
        ));
    }
    let undated = facts.experience.iter().filter(|job| job.start.is_none()).count();
    if undated > 0 {
        warnings.push(format!(
            "The years of experience leave out {} with no start date.",
            counted(undated, "job")
        ));
    }
    warnings
}

/// "Dr." and the like, which stand before a name.
pub fn is_honorific(word: &str) -> bool {
    vocabulary::List::Honorifics.covers(word)
}
