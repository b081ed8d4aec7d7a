use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a schema was refused, and where.
#[derive(Debug, thiserror::Error)]
#[error("schema/{}#{}: {reason}", at.file, at.pointer)]
pub struct Error {
    at: Place,
    reason: String,
}

/// A file under `schema/`, and a JSON pointer into it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub pointer: String,
}

impl Place {
    pub fn root(file: &str) -> Self {
        Self { file: file.to_owned(), pointer: String::new() }
    }

    pub fn child(&self, step: impl Display) -> Self {
        Self { file: self.file.clone(), pointer: format!("{}/{step}", self.pointer) }
    }

    pub fn error(&self, reason: impl Display) -> Error {
        Error { at: self.clone(), reason: reason.to_string() }
    }

    pub fn require(&self, holds: bool, reason: impl Display) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(reason)) }
    }
}
