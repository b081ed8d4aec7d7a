//! A seeker's jobs: finding them, judging them, and where each one stands.
//!
//! The queue is a view of the board's rows.

pub mod advice;
pub mod allowance;
pub mod browse;
mod cards;
pub mod claims;
pub mod detail;
pub mod entries;
mod filters;
pub mod lists;
pub mod matches;
mod outside;
pub mod overview;
pub mod questions;
pub mod queue;
pub mod tracker;
pub mod tracking;
pub mod view;

use crate::protocol::{QueueStatus, Stage};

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

    /// Only the employer can bring it about.
    pub fn is_reply(self) -> bool {
        self.is_past_applied() && self != Self::Withdrawn
    }
}
