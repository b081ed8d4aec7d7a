//! Knows a job, a study or a project again in a later version of the resume.

use std::cmp::Reverse;

use jobwire_text::{clip, fold, squeeze};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Each list of entries, with the fields that name one: its place, and what was done there.
const LISTS: [(&str, [&str; 2]); 3] = [
    ("experience", ["employer", "title"]),
    ("education", ["school", "degree"]),
    ("projects", ["name", "url"]),
];

pub fn naming_fields(fact: &str) -> Option<[&'static str; 2]> {
    LISTS.into_iter().find_map(|(list, fields)| (list == fact).then_some(fields))
}

/// What an entry is known by.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub names: [Option<String>; 2],
    pub start: Option<String>,
}

/// An entry, as it stood among the others when it was corrected.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub identity: Identity,
    /// How many came after it. Resumes grow at the top, so this lasts.
    pub followers: usize,
    /// How many of the resume's entries could be taken for it.
    pub lookalikes: usize,
}

/// The entries of one list, ready to be compared.
pub struct Index(Vec<Identity>);

impl Identity {
    pub fn of(fields: [&str; 2], entry: &Value) -> Self {
        let text = |field: &str| entry[field].as_str().map(str::to_owned);
        Self { names: fields.map(text), start: text("start") }
    }

    fn folded(&self) -> Self {
        let names = self.names.each_ref().map(|name| name.as_deref().map(|it| squeeze(&fold(it))));
        Self { names, start: self.start.clone() }
    }

    pub fn year(&self) -> Option<&str> {
        self.start.as_deref().map(|start| clip(start, 4))
    }

    fn parts(&self) -> [Option<&str>; 3] {
        [self.names[0].as_deref(), self.names[1].as_deref(), self.start.as_deref()]
    }

    /// How well `other` agrees, if it can be the same entry: in two parts, or in all that this has.
    fn likeness(&self, other: &Self) -> Option<(usize, bool)> {
        let pairs = self.parts().into_iter().zip(other.parts());
        let shared = pairs.filter(|(own, its)| own.is_some() && own == its).count();
        let is_whole = shared > 0 && shared == self.parts().iter().flatten().count();
        let is_same_time = self.year().zip(other.year()).is_none_or(|(own, its)| own == its);
        (is_same_time && (shared >= 2 || is_whole || self == other))
            .then_some((shared, self == other))
    }
}

impl Index {
    pub fn new(fields: [&str; 2], entries: &[Value]) -> Self {
        Self(entries.iter().map(|entry| Identity::of(fields, entry).folded()).collect())
    }

    pub fn mark(&self, identity: Identity, followers: usize) -> Mark {
        Mark { lookalikes: self.lookalikes(&identity), identity, followers }
    }

    pub fn lookalikes(&self, identity: &Identity) -> usize {
        let identity = identity.folded();
        self.0.iter().filter_map(|other| identity.likeness(other)).count()
    }

    /// The likeliest entry; among equals, the nearest to where it stood.
    pub fn find(&self, identity: &Identity, followers: usize) -> Option<usize> {
        let identity = identity.folded();
        let ranked = self.0.iter().enumerate().filter_map(|(at, other)| {
            let distance = followers.abs_diff(self.0.len() - 1 - at);
            Some((identity.likeness(other)?, Reverse(distance), at))
        });
        ranked.max().map(|(.., at)| at)
    }
}
