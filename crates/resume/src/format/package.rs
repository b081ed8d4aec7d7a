//! The zip archive of XML parts that DOCX and ODT share, opened within limits.

use std::io::{Cursor, Read};

use jobwire_text::decode;
use zip::ZipArchive;
use zip::result::ZipError;

use super::Format;
use crate::{MAX_UNPACKED_BYTES, ReadError};

/// Parsing and reading both recurse. A text box in a table in a table is about 30 deep.
const MAX_DEPTH: usize = 100;
const MAX_NODES: u32 = 1_000_000;

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// Bytes that may still be unpacked. The sizes that an archive declares are not trusted.
    allowance: usize,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, ReadError> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| ReadError::Corrupt)?;
        Ok(Self { archive, allowance: MAX_UNPACKED_BYTES })
    }

    pub fn format(&mut self) -> Result<Format, ReadError> {
        if !self.names("word/document").is_empty() {
            Ok(Format::Docx)
        } else if self.part("mimetype")?.is_some_and(|mime| mime.starts_with(Format::Odt.mime())) {
            Ok(Format::Odt)
        } else {
            Err(ReadError::UnknownFormat)
        }
    }

    /// The names of the parts that start with `prefix`, in order.
    pub fn names(&self, prefix: &str) -> Vec<String> {
        let names = self.archive.file_names().flatten().filter(|name| name.starts_with(prefix));
        // Some programs list their folders too.
        let names = names.filter(|name| !name.ends_with('/'));
        let mut names: Vec<String> = names.map(String::from).collect();
        names.sort();
        names
    }

    pub fn part(&mut self, name: &str) -> Result<Option<String>, ReadError> {
        let file = match self.archive.by_name(name) {
            Ok(file) => file,
            Err(ZipError::FileNotFound) => return Ok(None),
            Err(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) => {
                return Err(ReadError::Encrypted);
            }
            Err(_) => return Err(ReadError::Corrupt),
        };
        let mut bytes = Vec::new();
        file.take(self.allowance as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(|_| ReadError::Corrupt)?;
        self.allowance = self.allowance.checked_sub(bytes.len()).ok_or(ReadError::ZipBomb)?;
        Ok(Some(decode(&bytes).into_owned()))
    }
}

pub fn parse(xml: &str) -> Result<roxmltree::Document<'_>, ReadError> {
    check_depth(xml).ok_or(ReadError::Corrupt)?;
    let options = roxmltree::ParsingOptions { nodes_limit: MAX_NODES, ..Default::default() };
    roxmltree::Document::parse_with_options(xml, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => ReadError::TooLong,
        _ => ReadError::Corrupt,
    })
}

/// The parser has no limit on depth, and a stack overflow cannot be caught.
fn check_depth(mut xml: &str) -> Option<()> {
    let mut depth = 0_usize;
    while let Some((_, tag)) = xml.split_once('<') {
        let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        if let Some((open, close)) = skipped.iter().find(|(open, _)| tag.starts_with(open)) {
            xml = tag[open.len()..].split_once(close)?.1;
            continue;
        }
        let mut quote = None;
        let end = tag.find(|letter| {
            match quote {
                Some(open) if open == letter => quote = None,
                None if matches!(letter, '"' | '\'') => quote = Some(letter),
                _ => {}
            }
            quote.is_none() && letter == '>'
        })?;
        if tag.starts_with('/') {
            depth = depth.checked_sub(1)?;
        } else if !tag[..end].ends_with('/') {
            depth = Some(depth + 1).filter(|depth| *depth <= MAX_DEPTH)?;
        }
        xml = &tag[end..];
    }
    Some(())
}

/// Finds elements and attributes by local name, since namespaces vary between programs.
pub trait Element<'a>: Sized {
    fn name(self) -> &'a str;
    fn child(self, name: &str) -> Option<Self>;
    fn value(self, name: &str) -> Option<&'a str>;
}

impl<'a> Element<'a> for roxmltree::Node<'a, 'a> {
    fn name(self) -> &'a str {
        self.tag_name().name()
    }

    fn child(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.name() == name)
    }

    fn value(self, name: &str) -> Option<&'a str> {
        self.attributes().find(|attribute| attribute.name() == name).map(|found| found.value())
    }
}
