//! Words and skills as small numbers, and the sorted lists in which they are compared and stored.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::skills::Skill;

/// Stands for a stem, a pair of stems or a skill.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(u32);

impl Key {
    pub fn of_stem(stem: &str) -> Self {
        Self::hash(stem.bytes())
    }

    pub fn of_skill(skill: Skill) -> Self {
        Self::hash([0].into_iter().chain(skill.name().bytes()))
    }

    /// Where a licence is valid, by a state's code.
    pub fn of_place(code: &str) -> Self {
        Self::hash([1].into_iter().chain(code.bytes()))
    }

    /// The same in either order: "data analysis" is "analysis of data".
    pub fn of_pair(a: Key, b: Key) -> Self {
        Self::hash([a.min(b), a.max(b)].into_iter().flat_map(|key| key.0.to_le_bytes()))
    }

    pub fn number(self) -> u32 {
        self.0
    }

    pub fn low_bits(self) -> u16 {
        (self.0 ^ self.0 >> 16) as u16
    }

    /// FNV-1a. Keys are stored, so they must not change with the compiler.
    fn hash(bytes: impl Iterator<Item = u8>) -> Self {
        let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        Self(bytes.fold(0x811c_9dc5, step))
    }
}

/// Keys with a small number each, sorted. Stored as one Base64 string, which is smaller and far
/// quicker to load than a list of numbers.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct KeyList(Vec<(Key, u16)>);

impl KeyList {
    pub fn iter(&self) -> impl Iterator<Item = (Key, u16)> {
        self.0.iter().copied()
    }

    /// The numbers that go with `key`, lowest first.
    pub fn get(&self, key: Key) -> impl Iterator<Item = u16> {
        let first = self.0.partition_point(|entry| entry.0 < key);
        self.0[first..].iter().take_while(move |entry| entry.0 == key).map(|entry| entry.1)
    }

    /// The dot product of two lists that hold each key once. In integers, so it is exact.
    pub fn dot(&self, other: &Self) -> u64 {
        let (mut ours, mut theirs, mut sum) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.0.get(ours), other.0.get(theirs)) {
            if a.0 == b.0 {
                sum += u64::from(a.1) * u64::from(b.1);
            }
            ours += usize::from(a.0 <= b.0);
            theirs += usize::from(a.0 >= b.0);
        }
        sum
    }
}

impl FromIterator<(Key, u16)> for KeyList {
    fn from_iter<I: IntoIterator<Item = (Key, u16)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_unstable();
        entries.dedup();
        Self(entries)
    }
}

impl From<KeyList> for String {
    fn from(list: KeyList) -> Self {
        let bytes = (list.0.into_iter())
            .flat_map(|(key, number)| key.0.to_le_bytes().into_iter().chain(number.to_le_bytes()));
        BASE64_STANDARD.encode(bytes.collect::<Vec<u8>>())
    }
}

impl TryFrom<String> for KeyList {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let bytes = BASE64_STANDARD.decode(text)?;
        let entries = bytes.as_chunks().0.iter().map(|&[a, b, c, d, low, high]| {
            (Key(u32::from_le_bytes([a, b, c, d])), u16::from_le_bytes([low, high]))
        });
        Ok(Self(entries.collect()))
    }
}
