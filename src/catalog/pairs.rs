//! Which words stand side by side in a text, as a Bloom filter.
//!
//! PostgreSQL's index holds no positions, and fetching a row's vector to test a phrase takes long.
//! This is small enough to lie in the row, and rules out most rows that only have the phrase's words.

use std::fmt;

/// A usual posting sets two fifths of the bits, which lets one absent pair in fifteen through.
const BYTES: usize = 384;
const BITS_A_PAIR: u32 = 3;

#[derive(Clone, Copy)]
pub struct Pairs([u8; BYTES]);

impl Pairs {
    pub const NONE: Self = Self([0; BYTES]);

    pub fn of<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let (mut pairs, mut previous) = (Self::NONE, None);
        for word in words.map(|word| crc32fast::hash(word.as_bytes())) {
            let Some(before) = previous.replace(word) else { continue };
            let mut hash = u64::from(before) << 32 | u64::from(word);
            for _ in 0..BITS_A_PAIR {
                // Stored, so it must not change with the compiler: a step of Fibonacci hashing.
                hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                let bit = (hash >> 32) as usize % (8 * BYTES);
                pairs.0[bit / 8] |= 1 << (bit % 8);
            }
        }
        pairs
    }

    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

/// As PostgreSQL reads a bit string.
impl fmt::Display for Pairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "x{}", hex::encode(self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_has_all_its_own_pairs_and_few_others() {
        let words = Vec::from_iter((0..550).map(|number| format!("w{number}")));
        let text = Pairs::of(words.iter().map(String::as_str));
        let has =
            |pair: [&String; 2]| text.and(Pairs::of(pair.into_iter().map(|it| &**it))).0 == text.0;
        assert!(words.array_windows().all(|[first, second]| has([first, second])));
        let reversed = words.array_windows().filter(|[first, second]| has([second, first]));
        assert!(reversed.count() < words.len() / 8);
    }

    #[test]
    fn the_bits_are_those_that_stored_rows_have() {
        let bits = Pairs::of(["night", "shift"].into_iter()).to_string();
        assert_eq!(jobwire_text::fingerprint(&bits), "b8be3b42f3867cfc0d682211f8a2a6c4");
    }
}
