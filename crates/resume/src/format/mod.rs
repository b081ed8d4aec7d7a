//! Tells file formats apart and turns each into a [`Document`].

mod docx;
mod json_resume;
mod markdown;
mod odt;
mod package;
mod pdf;
mod plain;
mod rows;

use std::borrow::Cow;
use std::sync::LazyLock;

use jobwire_protocol::ResumeFacts;
use jobwire_text::pattern;
use regex::Regex;

use super::document::Document;
use super::{MAX_CHARACTERS, ReadError};

const OLE_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";
const PICTURE_SIGNATURES: [&[u8]; 5] = [b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*"];
/// RTF and HTML are text too, but would be read as gibberish.
const MARKUP_OPENINGS: [&str; 4] = ["{\\rtf", "<!doctype", "<html", "<?xml"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Pdf,
    Docx,
    Odt,
    JsonResume,
    Markdown,
    Text,
}

impl Format {
    pub fn of(bytes: &[u8], file_name: &str) -> Result<Self, ReadError> {
        let extension = file_name.rsplit_once('.').map(|(_, end)| end.to_ascii_lowercase());
        let extension = extension.as_deref().unwrap_or_default();
        if bytes.is_empty() {
            Err(ReadError::Empty)
        } else if bytes.starts_with(b"PK\x03\x04") {
            package::Package::open(bytes)?.format()
        } else if contains(&bytes[..bytes.len().min(1024)], b"%PDF-") {
            Ok(Self::Pdf)
        } else if bytes.starts_with(OLE_SIGNATURE) {
            // Word wraps a DOCX with a password in the container of the old format.
            let name: Vec<u8> = "EncryptedPackage".bytes().flat_map(|byte| [byte, 0]).collect();
            Err(if contains(bytes, &name) { ReadError::Encrypted } else { ReadError::OldWord })
        } else if PICTURE_SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
            Err(ReadError::Scanned)
        } else if matches!(extension, "pdf" | "docx" | "odt") {
            Err(ReadError::Corrupt)
        } else if matches!(extension, "txt" | "md" | "json") && decode(bytes).is_err() {
            Err(ReadError::NotUnicode)
        } else {
            Self::of_text(decode(bytes)?.trim_start(), extension)
        }
    }

    fn of_text(text: &str, extension: &str) -> Result<Self, ReadError> {
        let opens_with = |opening: &&str| {
            text.get(..opening.len()).is_some_and(|start| start.eq_ignore_ascii_case(opening))
        };
        if MARKUP_OPENINGS.iter().any(opens_with) {
            Err(ReadError::UnknownFormat)
        } else if extension == "json" || text.starts_with('{') {
            Ok(Self::JsonResume)
        } else if matches!(extension, "md" | "markdown") {
            Ok(Self::Markdown)
        } else {
            Ok(Self::Text)
        }
    }

    pub fn mime(self) -> &'static str {
        match self {
            Self::Pdf => "application/pdf",
            Self::Docx => "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
            Self::Odt => "application/vnd.oasis.opendocument.text",
            Self::JsonResume => "application/json",
            Self::Markdown => "text/markdown",
            Self::Text => "text/plain",
        }
    }

    /// The document, with its facts if the format states them outright.
    pub fn read(self, bytes: &[u8]) -> Result<(Document, Option<ResumeFacts>), ReadError> {
        let document = match self {
            Self::Pdf => pdf::read(bytes)?,
            Self::Docx => docx::read(bytes)?,
            Self::Odt => odt::read(bytes)?,
            Self::Markdown | Self::Text => {
                let text = decode(bytes)?;
                if text.chars().count() > MAX_CHARACTERS {
                    return Err(ReadError::TooLong);
                }
                read_text(&text)
            }
            Self::JsonResume => {
                let (document, facts) = json_resume::read(&decode(bytes)?)?;
                return Ok((document, Some(facts)));
            }
        };
        Ok((document, None))
    }
}

/// Reads text as Markdown if it uses Markdown's headings or bold type, whatever its file is called.
pub fn read_text(text: &str) -> Document {
    static COLOUR_CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[0-9;]*[mK]"));
    let text = COLOUR_CODE
        .replace_all(text, "")
        .replace("\r\n", "\n")
        .replace(['\r', '\u{c}', '\u{2028}'], "\n")
        .replace('\u{a0}', " ");
    let is_marked_up = |line: &str| {
        let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        is_heading || line.contains("](") || line.matches("**").count() == 2
    };
    if text.lines().any(is_marked_up) { markdown::read(&text) } else { plain::read(&text) }
}

fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    Some(jobwire_text::decode(bytes))
        .filter(|text| !text.contains('\0'))
        .ok_or(ReadError::UnknownFormat)
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

/// Red, green and blue, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Colour([f32; 3]);

impl Colour {
    const BLACK: Self = Self([0.0; 3]);
    const WHITE: Self = Self([1.0; 3]);

    fn from_hex(hex: &str) -> Option<Self> {
        let [_, rgb @ ..] =
            u32::from_str_radix(hex.trim_start_matches('#'), 16).ok()?.to_be_bytes();
        Some(Self(rgb.map(|channel| f32::from(channel) / 255.0)))
    }

    /// Whether text in this colour would vanish against `other`.
    fn blends_into(self, other: Self) -> bool {
        self.0.iter().zip(other.0).all(|(own, other)| (own - other).abs() < 0.08)
    }
}
