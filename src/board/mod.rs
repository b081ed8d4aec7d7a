//! A seeker's jobs: finding them, judging them, and where each one stands.
//!
//! The queue is a view of the board's rows.

pub mod advice;
pub mod allowance;
pub mod browse;
mod cards;
pub mod claims;
mod contacts;
pub mod detail;
mod edits;
pub mod entries;
mod filters;
pub mod history;
pub mod joining;
pub mod lists;
pub mod matches;
pub mod outside;
pub mod overview;
pub mod questions;
pub mod queue;
mod repeats;
pub mod tracker;
pub mod tracking;
mod undo;
pub mod view;

use crate::error::Error;
use crate::protocol::{QueueStatus, Stage};

/// Nothing that has a name is replaced unasked.
pub fn name_in_use(kind: &str, name: &str) -> Error {
    let message = format!(
        "There is a {kind} named \"{name}\" already. Take another name, or choose to replace it."
    );
    Error::invalid(message).with_field("name")
}

impl Stage {
    /// How the queue shows it, if at all.
    pub fn in_queue(self) -> Option<QueueStatus> {
        match self {
            Self::Saved => None,
            Self::Queued => Some(QueueStatus::Queued),
            Self::Skipped => Some(QueueStatus::Skipped),
            Self::Failed => Some(QueueStatus::Failed),
            _ => Some(QueueStatus::Applied),
        }
    }

    /// An application went out.
    pub fn is_applied(self) -> bool {
        self.in_queue() == Some(QueueStatus::Applied)
    }

    pub fn is_past_applied(self) -> bool {
        self.is_applied() && self != Self::Applied
    }

    /// The application is over.
    fn has_ended(self) -> bool {
        matches!(self, Self::Rejected | Self::Withdrawn)
    }

    /// Of two accounts of one job, the one with more progress is the later.
    fn progress(self) -> u8 {
        match self {
            Self::Saved => 0,
            Self::Queued => 1,
            Self::Skipped | Self::Failed => 2,
            Self::Applied => 3,
            Self::Screening => 4,
            Self::Interview => 5,
            Self::Offer => 6,
            Self::Rejected | Self::Withdrawn => 7,
        }
    }

    /// Only the employer can bring it about.
    pub fn is_reply(self) -> bool {
        self.is_past_applied() && self != Self::Withdrawn
    }
}
