//! What a whole resume or posting is about, as two vectors: its wording and its lines of work.

use serde::{Deserialize, Serialize};

use super::fields;
use super::keys::{Key, KeyList};
use super::passage::{Passage, weight_of};

/// Below this share of terms with a known field, the text is in a language or a trade that the
/// table hardly covers.
const USUAL_FIELD_SHARE: f32 = 0.08;

/// The length of a vector. Whole numbers are stored and multiplied without any loss.
const UNIT: f32 = u16::MAX as f32;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Topic {
    pub wording: KeyList,
    pub fields: Fields,
    /// How far `fields` can be trusted, from 0 to 1.
    pub field_confidence: f32,
}

/// A text's mix of lines of work.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fields(Vec<u16>);

impl Fields {
    pub fn coarse(&self) -> [u8; fields::COUNT] {
        std::array::from_fn(|at| self.0[at].to_be_bytes()[0])
    }

    pub fn shared_coarse(ours: &[u8; fields::COUNT], theirs: &[u8; fields::COUNT]) -> f64 {
        let sum: u32 = ours.iter().zip(theirs).map(|(&a, &b)| u32::from(a) * u32::from(b)).sum();
        f64::from(sum) / f64::from(UNIT)
    }

    /// The cosine of the two mixes.
    pub fn shared(&self, other: &Self) -> f64 {
        let pairs = self.0.iter().zip(&other.0);
        pairs.map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>() / f64::from(UNIT).powi(2)
    }
}

impl Topic {
    /// Each passage comes with how many times it counts.
    pub fn of<'a>(passages: impl IntoIterator<Item = (&'a Passage, f32)>) -> Self {
        let mut uses: Vec<(Key, f32, f32)> = Vec::new();
        let mut fields = [0.0; fields::COUNT];
        let mut term_count = 0.0;
        for (passage, times) in passages {
            let terms = passage.terms.iter().map(|term| (term.key, term.weight));
            let pairs = (passage.terms.array_windows())
                .filter(|[_, second]| second.follows)
                .map(|[a, b]| (Key::of_pair(a.key, b.key), a.weight.midpoint(b.weight)));
            let skills = passage
                .proven_skills()
                .map(|skill| (Key::of_skill(skill), weight_of(skill) * 0.75));
            uses.extend(terms.chain(pairs).chain(skills).map(|(key, weight)| (key, weight, times)));
            for &field in &passage.fields {
                fields[usize::from(field)] += times;
            }
            term_count += passage.terms.len() as f32 * times;
        }
        let field_share = fields.iter().sum::<f32>() / term_count.max(1.0);

        // Each key above its place, as one number: these sort several times as fast as the uses.
        let packed = |((key, ..), at): (&(Key, f32, f32), u64)| u64::from(key.number()) << 32 | at;
        let mut order = Vec::from_iter(uses.iter().zip(0..).map(packed));
        order.sort_unstable();
        let used = |place: &u64| uses[*place as u32 as usize];
        let (keys, weights): (Vec<Key>, Vec<f32>) = (order.chunk_by(|a, b| a >> 32 == b >> 32))
            .map(|same| {
                let (key, weight, _) = used(&same[0]);
                (key, weight * damped(same.iter().map(|place| used(place).2).sum()))
            })
            .unzip();
        Self {
            wording: keys.into_iter().zip(normalised(&weights)).collect(),
            fields: Fields(normalised(&fields.map(f32::sqrt)).collect()),
            field_confidence: (field_share / USUAL_FIELD_SHARE).min(1.0).powi(2),
        }
    }

    /// The cosine of the two wordings.
    pub fn shared_wording(&self, other: &Self) -> f64 {
        self.wording.dot(&other.wording) as f64 / f64::from(UNIT).powi(2)
    }
}

/// Saying a thing again adds less each time, so stuffing a resume with a keyword gains little.
fn damped(count: f32) -> f32 {
    if count > 1.0 { 1.0 + count.ln() } else { count }
}

fn normalised(vector: &[f32]) -> impl Iterator<Item = u16> {
    let length = vector.iter().map(|value| value.powi(2)).sum::<f32>().sqrt();
    vector.iter().map(move |value| (UNIT * value / length.max(f32::MIN_POSITIVE)) as u16)
}
