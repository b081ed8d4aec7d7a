//! How well a resume meets a posting. Pure: a score depends on the pair and on the tables alone.
//!
//! Prepare each side once, as a [`Role`] and a [`Candidate`], and then:
//!
//! | | The number | With reasons |
//! |---|---|---|
//! | The pair alone, for hiring | [`merit`] | [`explain`] |
//! | With preferences and work rights | [`score_for_seeker`] | [`for_seeker`] |
//!
//! To rank many stored people, keep each candidate's [`Digest`] as JSON: it is all that [`merit`]
//! reads. `docs/fit.md` states the method and its limits.
//!
//! It touches no database, network or clock, and asks no model.

mod asked;
mod candidate;
mod credential;
mod cues;
mod degree;
mod demand;
mod digest;
pub mod eligibility;
mod employer;
mod evidence;
mod explain;
mod fields;
mod keys;
#[cfg(test)]
mod labels;
mod language;
mod need;
mod occupation;
mod passage;
mod profile;
mod requirements;
pub mod review;
pub mod rights;
mod role;
mod score;
mod screen;
mod seeker;
mod sketch;
pub mod skills;
mod sources;
mod statements;
#[cfg(test)]
mod tests;
mod topic;

pub use candidate::Candidate;
pub use digest::Digest;
pub use explain::{explain, explain_reviewed, explain_with_merit, rescore};
pub use language::is_english;
pub use profile::Seeker;
pub use role::{Role, facts, level, read};
pub use score::{merit, verdict};
pub use screen::{addresses_a_model, resume_lines};
pub use seeker::{Assessment, for_seeker, score_for_seeker};
pub use sketch::{Guesser, Sketch};

/// Raise this when a rule or a table changes: stored scores and digests are then made again.
pub const VERSION: i64 = 6;
