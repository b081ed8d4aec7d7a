//! The protocol's versions, and what each can carry.

use serde::{Serialize, Serializer};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    V2024_11_05,
    V2025_03_26,
    V2025_06_18,
    V2025_11_25,
    V2026_07_28,
}

impl Version {
    /// Newest first.
    pub const ALL: [Self; 5] = [
        Self::V2026_07_28,
        Self::V2025_11_25,
        Self::V2025_06_18,
        Self::V2025_03_26,
        Self::V2024_11_05,
    ];
    /// What a request means when it names none.
    pub const UNSTATED: Self = Self::V2025_03_26;
    pub const FIRST_MODERN: Self = Self::V2026_07_28;

    pub fn as_str(self) -> &'static str {
        match self {
            Self::V2024_11_05 => "2024-11-05",
            Self::V2025_03_26 => "2025-03-26",
            Self::V2025_06_18 => "2025-06-18",
            Self::V2025_11_25 => "2025-11-25",
            Self::V2026_07_28 => "2026-07-28",
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|version| version.as_str() == text)
    }

    /// The answer to `initialize`: the version asked for, else the newest that has a handshake.
    pub fn negotiate(asked: Option<&str>) -> Self {
        asked.and_then(Self::parse).filter(|asked| !asked.is_modern()).unwrap_or(Self::V2025_11_25)
    }

    /// No handshake: each request describes itself.
    pub fn is_modern(self) -> bool {
        self >= Self::FIRST_MODERN
    }

    pub fn has_batches(self) -> bool {
        self <= Self::V2025_03_26
    }

    pub fn has_annotations(self) -> bool {
        self >= Self::V2025_03_26
    }

    /// Titles, output schemas and `_meta` on list entries.
    pub fn has_output_schemas(self) -> bool {
        self >= Self::V2025_06_18
    }

    /// Before this, invalid arguments are a protocol error, which the model may never see.
    pub fn shows_invalid_arguments(self) -> bool {
        self >= Self::V2025_11_25
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
