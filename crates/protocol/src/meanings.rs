//! What the schema's enums mean, where their values fall into groups.

use crate::{OrgRole, QueueStatus, RouteAccess, Scope, Stage, Stance, TaskStatus};

impl RouteAccess {
    /// The least role that it takes in an organisation, if it is about one.
    pub fn role(self) -> Option<OrgRole> {
        match self {
            Self::Viewer => Some(OrgRole::Viewer),
            Self::Member => Some(OrgRole::Member),
            Self::Admin => Some(OrgRole::Admin),
            Self::Anyone | Self::Key | Self::Owner | Self::SignedIn | Self::Operator => None,
        }
    }
}

impl Stance {
    pub fn is_deal_breaker(self) -> bool {
        matches!(self, Self::Require | Self::Exclude)
    }
}

impl Scope {
    pub const HIRING: [Self; 3] = [Self::HiringRead, Self::HiringWrite, Self::HiringSpend];

    pub fn is_hiring(self) -> bool {
        Self::HIRING.contains(&self)
    }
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
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Rejected | Self::Withdrawn)
    }

    /// Of two accounts of one job, the one with more progress is the later.
    pub fn progress(self) -> u8 {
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

impl TryFrom<String> for Stage {
    type Error = String;

    fn try_from(stored: String) -> Result<Self, String> {
        stored.parse()
    }
}

impl TaskStatus {
    pub fn is_active(self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }
}
