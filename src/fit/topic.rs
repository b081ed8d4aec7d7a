//! What a whole resume or posting is about, as two vectors: its wording and its lines of work.

use std::cmp::Ordering;

use super::fields;
use super::passage::{Key, Passage, weight_of};

/// Below this share of terms with a known field, the text is in a language or a trade that the
/// table hardly covers.
const USUAL_FIELD_SHARE: f32 = 0.08;

#[derive(Debug, Clone)]
pub struct Topic {
    /// Sorted by key, and of length 1.
    wording: Vec<(Key, f32)>,
    fields: [f32; fields::COUNT],
    /// How far `fields` can be trusted, from 0 to 1.
    pub field_confidence: f64,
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
            let skills =
                passage.proven_skills().map(|skill| (Key::of_skill(skill), weight_of(skill) * 0.75));
            uses.extend(terms.chain(pairs).chain(skills).map(|(key, weight)| (key, weight, times)));
            for &field in &passage.fields {
                fields[field] += times;
            }
            term_count += passage.terms.len() as f32 * times;
        }
        let field_share = fields.iter().sum::<f32>() / term_count.max(1.0);

        uses.sort_by_key(|&(key, ..)| key);
        let mut wording: Vec<(Key, f32)> = (uses.chunk_by(|a, b| a.0 == b.0))
            .map(|same| (same[0].0, same[0].1 * damped(same.iter().map(|used| used.2).sum())))
            .collect();
        normalise(wording.iter_mut().map(|(_, weight)| weight).collect());
        fields = fields.map(|count| count.powf(0.8));
        normalise(fields.iter_mut().collect());
        let field_confidence = (field_share / USUAL_FIELD_SHARE).min(1.0).powi(2).into();
        Self { wording, fields, field_confidence }
    }

    /// The cosine of the two wordings.
    pub fn shared_wording(&self, other: &Self) -> f64 {
        let (mut ours, mut theirs, mut sum) = (0, 0, 0.0);
        while let (Some(a), Some(b)) = (self.wording.get(ours), other.wording.get(theirs)) {
            let order = a.0.cmp(&b.0);
            if order == Ordering::Equal {
                sum += a.1 * b.1;
            }
            ours += usize::from(order.is_le());
            theirs += usize::from(order.is_ge());
        }
        sum.into()
    }

    /// The cosine of the two mixes of fields.
    pub fn shared_field(&self, other: &Self) -> f64 {
        self.fields.iter().zip(&other.fields).map(|(a, b)| a * b).sum::<f32>().into()
    }
}

/// Saying a thing again adds less each time, so stuffing a resume with a keyword gains little.
fn damped(count: f32) -> f32 {
    if count > 1.0 { 1.0 + count.ln() } else { count }
}

fn normalise(vector: Vec<&mut f32>) {
    let length = vector.iter().map(|value| value.powi(2)).sum::<f32>().sqrt();
    for value in vector {
        *value /= length.max(f32::MIN_POSITIVE);
    }
}
