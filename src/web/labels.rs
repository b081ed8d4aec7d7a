//! How the protocol's keywords read on a page.

use std::borrow::Borrow;

use crate::protocol::{JobFlag, QueueStatus, SponsorDetail, SponsorStatus, Verdict};

pub trait Label {
    fn label(&self) -> &'static str;

    /// The class that colours it: `good`, `warn`, `bad`, `info` or `plain`.
    fn tone(&self) -> &'static str {
        "plain"
    }
}

/// Implements [`Label`] from a table of `Variant => "label" tone`.
macro_rules! labels {
    ($type:ty { $($variant:ident => $label:literal $tone:ident),* $(,)? }) => {
        impl $crate::web::labels::Label for $type {
            fn label(&self) -> &'static str {
                match self { $(Self::$variant => $label),* }
            }

            fn tone(&self) -> &'static str {
                match self { $(Self::$variant => stringify!($tone)),* }
            }
        }
    };
}
pub(super) use labels;

labels!(QueueStatus {
    Queued => "Queued" info,
    Applied => "Applied" good,
    Skipped => "Skipped" plain,
    Failed => "Failed" bad,
});

labels!(Verdict {
    Strong => "Strong fit" good,
    Good => "Good fit" info,
    Stretch => "A stretch" warn,
    Weak => "Weak fit" bad,
});

labels!(JobFlag {
    PostingWontSponsor => "You need a sponsor here" bad,
    BelowMinFit => "Under your fit floor" warn,
    PostingClosed => "Closed" bad,
    PostingStale => "Not seen for 14 days" warn,
    AlreadyApplied => "You applied before" warn,
});

/// A status together with its detail, as neither may be shown alone.
pub struct Sponsorship(SponsorStatus, Option<SponsorDetail>);

impl Sponsorship {
    pub fn of(status: impl Borrow<SponsorStatus>, detail: impl Borrow<Option<SponsorDetail>>) -> Self {
        Self(*status.borrow(), *detail.borrow())
    }
}

impl Label for Sponsorship {
    fn label(&self) -> &'static str {
        match (self.0, self.1) {
            (_, Some(SponsorDetail::Conditional)) => "Sponsors, with conditions",
            (_, Some(SponsorDetail::TransferOnly)) => "Visa transfers only",
            (_, Some(SponsorDetail::CitizensOnly)) => "Citizens only",
            (_, Some(SponsorDetail::Clearance)) => "Needs a clearance",
            (SponsorStatus::Sponsors, None) => "Sponsors visas",
            (SponsorStatus::NoSponsor, None) => "No sponsorship",
            (SponsorStatus::Unconfirmed, None) => "Sponsorship unconfirmed",
        }
    }

    fn tone(&self) -> &'static str {
        match (self.0, self.1) {
            (SponsorStatus::NoSponsor, _) => "bad",
            (_, Some(_)) => "warn",
            (SponsorStatus::Sponsors, None) => "good",
            (SponsorStatus::Unconfirmed, None) => "plain",
        }
    }
}
