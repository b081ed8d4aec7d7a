//! All that a score needs of a resume, without its text.

use serde::{Deserialize, Serialize};

use super::VERSION;
use super::degree::Degree;
use super::keys::{Key, KeyList};
use super::skills::Skill;
use super::topic::Topic;

/// The number of one of a resume's sentences or bullets.
pub(super) type Line = u16;

/// A resume, prepared for [`merit`](super::merit). One that was stored under another [`VERSION`]
/// fails to load, and must be made again from the resume.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Digest {
    pub(super) version: Current,
    /// The language that the resume is written in.
    pub(super) written_in: Option<Key>,
    pub(super) topic: Topic,
    /// Each key with each line that holds it.
    pub(super) index: KeyList,
    /// The keys of every job title, sorted.
    pub(super) titles: Vec<Key>,
    pub(super) degrees: Vec<(Line, Degree)>,
    /// The lines that are sentences on work done, which are better evidence than bare lists. Sorted.
    pub(super) sentences: Vec<Line>,
    pub(super) stints: Vec<Stint>,
    pub(super) months: Option<u16>,
}

/// One job: how long it lasted and where the resume speaks of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Stint {
    pub months: u16,
    /// Its title's, then its bullets'.
    pub lines: Vec<Line>,
}

impl Digest {
    /// The lines at which `key` stands, in order.
    pub(super) fn lines_with(&self, key: Key) -> impl Iterator<Item = Line> {
        self.index.get(key)
    }

    pub(super) fn holds(&self, key: Key) -> bool {
        self.lines_with(key).next().is_some()
    }

    pub fn has(&self, skill: Skill) -> bool {
        self.holds(Key::of_skill(skill))
    }

    /// The resume names the language, or is written in it.
    pub(super) fn speaks(&self, language: Skill) -> bool {
        self.has(language) || self.written_in == Some(Key::of_skill(language))
    }

    pub(super) fn has_title_with(&self, key: Key) -> bool {
        self.titles.binary_search(&key).is_ok()
    }

    pub(super) fn is_sentence(&self, line: Line) -> bool {
        self.sentences.binary_search(&line).is_ok()
    }

    pub(super) fn years(&self) -> Option<f64> {
        self.months.map(|months| f64::from(months) / 12.0)
    }
}

/// Written as [`VERSION`], and read from nothing else.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(into = "i64", try_from = "i64")]
pub(super) struct Current;

impl From<Current> for i64 {
    fn from(_: Current) -> Self {
        VERSION
    }
}

impl TryFrom<i64> for Current {
    type Error = String;

    fn try_from(version: i64) -> Result<Self, String> {
        if version == VERSION {
            return Ok(Self);
        }
        Err(format!("the digest is of fit version {version}, not {VERSION}: make it again"))
    }
}
