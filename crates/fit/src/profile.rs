//! Everything known of one seeker, as fit and writing take it.

use jobwire_protocol::{Preferences, ResumeFacts};

use super::rights::WorkRights;

#[derive(Debug, Clone, Default)]
pub struct Seeker {
    /// The resume's facts, with the user's corrections applied.
    pub facts: ResumeFacts,
    /// The resume's visible text, a line for each heading, bullet or paragraph, less what the user
    /// has corrected away.
    pub resume_text: String,
    pub rights: WorkRights,
    pub preferences: Preferences,
}
