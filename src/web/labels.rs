//! How the protocol's keywords read on a page.

use std::borrow::Borrow;
use std::sync::LazyLock;

use jobwire_geo as geo;
use jobwire_protocol::tool::{CHECK_FIT, GET_APPLY_PACK, GET_JOB};
use jobwire_protocol::{
    Activity, ActivityKind, BarKind, Coverage, EligibilityVerdict, JobFlag, JobType, Level,
    QueueStatus, RightKind, Salary, SourceOutcome, SponsorDetail, SponsorStatus, Track, Verdict,
};
use jobwire_text as text;

use crate::auth::keys::Status;

/// What a search takes in place of a country.
pub const REGIONS: [(&str, &str); 8] = [
    ("ALL", "Anywhere"),
    ("REMOTE", "Remote"),
    ("EU", "European Union"),
    ("EUR", "Europe"),
    ("AMER", "The Americas"),
    ("ASIA", "Asia"),
    ("OCE", "Oceania"),
    ("MEA", "Middle East and Africa"),
];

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

labels!(jobwire_protocol::Stage {
    Saved => "Short list" plain,
    Queued => "Queued" info,
    Skipped => "Skipped" plain,
    Failed => "Failed" bad,
    Applied => "Applied" info,
    Screening => "Screening" warn,
    Interview => "Interview" warn,
    Offer => "Offer" good,
    Rejected => "Rejected" bad,
    Withdrawn => "Withdrawn" plain,
});

labels!(jobwire_protocol::WritingKind {
    Letter => "Cover letter" plain,
    Answer => "Answer" plain,
    Bullet => "Resume bullet" plain,
    Summary => "Resume summary" plain,
    Message => "Message" plain,
});

labels!(jobwire_protocol::WritingState {
    InUse => "In use" good,
    Waiting => "Waits for you" warn,
    Outdated => "No longer true" bad,
    Replaced => "Replaced" plain,
});

labels!(jobwire_protocol::SentenceStatus {
    Supported => "Supported" good,
    Unverified => "Unverified" warn,
    Contradicted => "Contradicted" bad,
});

labels!(jobwire_protocol::WritingSourceKind {
    Resume => "Resume" plain,
    Fact => "Your fact" plain,
    WorkRights => "Work rights" plain,
    Posting => "Posting" plain,
    Board => "Your board" plain,
});

labels!(jobwire_protocol::FactKind {
    Story => "A story" plain,
    Figure => "A figure" plain,
    Reason => "Why you are moving" plain,
    NoticePeriod => "Notice period" plain,
    Relocation => "Willing to relocate" plain,
    ExpectedPay => "Expected pay" plain,
    Tone => "Tone of your letters" plain,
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

labels!(JobType {
    Internship => "Internship" plain,
    NewGrad => "New graduate" plain,
    Experienced => "Experienced" plain,
});

labels!(Track {
    Software => "Software" plain,
    DataAi => "Data and AI" plain,
    Hardware => "Hardware" plain,
    Security => "Security" plain,
    It => "IT" plain,
    Product => "Product" plain,
    Design => "Design" plain,
    Engineering => "Engineering" plain,
    Science => "Science" plain,
    Sales => "Sales" plain,
    Marketing => "Marketing" plain,
    CustomerSuccess => "Customer success" plain,
    Finance => "Finance" plain,
    Legal => "Legal" plain,
    People => "People" plain,
    Operations => "Operations" plain,
    Healthcare => "Healthcare" plain,
    Education => "Education" plain,
    Trades => "Trades" plain,
    Hospitality => "Hospitality" plain,
    Other => "Other" plain,
});

labels!(RightKind {
    Citizen => "Citizen" plain,
    PermanentResident => "Permanent resident" plain,
    EuCitizen => "EU citizen" plain,
    Opt => "OPT" plain,
    StemOpt => "STEM OPT" plain,
    Cpt => "CPT" plain,
    H1b => "H-1B" plain,
    Tn => "TN" plain,
    E3 => "E-3" plain,
    H1b1 => "H-1B1" plain,
    UkGraduate => "UK Graduate visa" plain,
    BlueCard => "EU Blue Card" plain,
    EmployerVisa => "Visa tied to one employer" plain,
    OpenPermit => "Permit for any employer" plain,
    None => "No right to work" plain,
});

labels!(EligibilityVerdict {
    Eligible => "You can take it" good,
    Check => "Check" warn,
    Blocked => "Blocked" bad,
});

labels!(BarKind {
    Sponsorship => "sponsorship" plain,
    Citizenship => "citizenship" plain,
    ExportControl => "export control" plain,
    Clearance => "clearance" plain,
    Residence => "where you live" plain,
    Licence => "licence" plain,
    Language => "language" plain,
    VisaRoute => "visa route" plain,
});

labels!(Level {
    Entry => "Entry" plain,
    Mid => "Mid" plain,
    Senior => "Senior" plain,
    Executive => "Director and above" plain,
});

labels!(Coverage {
    Met => "Met" good,
    PartlyMet => "Partly met" warn,
    Missing => "Missing" bad,
});

labels!(SourceOutcome {
    Ok => "Healthy" good,
    Empty => "No postings" plain,
    Partial => "Read in part" warn,
    Blocked => "Blocked" bad,
    Failed => "Failed" bad,
});

labels!(Status {
    Active => "Active" good,
    Expired => "Expired" warn,
    Revoked => "Revoked" bad,
});

/// A status together with its detail, as neither may be shown alone.
pub struct Sponsorship(SponsorStatus, Option<SponsorDetail>);

impl Sponsorship {
    pub fn of(
        status: impl Borrow<SponsorStatus>,
        detail: impl Borrow<Option<SponsorDetail>>,
    ) -> Self {
        Self(*status.borrow(), *detail.borrow())
    }
}

impl Label for Sponsorship {
    fn label(&self) -> &'static str {
        match (self.0, self.1) {
            (SponsorStatus::Sponsors, Some(SponsorDetail::Conditional)) => {
                "Sponsors, with conditions"
            }
            (_, Some(SponsorDetail::Conditional)) => "May not sponsor this role",
            (_, Some(SponsorDetail::TransferOnly)) => "Visa transfers only",
            (_, Some(SponsorDetail::CitizensOnly)) => "Citizens only",
            (SponsorStatus::NoSponsor, Some(SponsorDetail::Clearance)) => "Needs a clearance",
            (_, Some(SponsorDetail::Clearance)) => "May need security vetting",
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

pub fn activity_tone(event: &Activity) -> &'static str {
    match (event.kind, event.outcome.as_str()) {
        (ActivityKind::Applied, _) => "good",
        (ActivityKind::Queue | ActivityKind::Note, _) => "info",
        (ActivityKind::Failed, _) => "bad",
        (_, "ok") => "plain",
        _ => "warn",
    }
}

/// Its target then has a page.
pub fn reads_a_job(event: &Activity) -> bool {
    event.outcome == "ok" && [GET_JOB, CHECK_FIT, GET_APPLY_PACK].contains(&&*event.action)
}

/// The name of a country or a region.
pub fn place(code: &str) -> &str {
    let region = REGIONS.iter().find(|(known, _)| *known == code).map(|(_, name)| *name);
    region.or_else(|| geo::country_name(code)).unwrap_or(code)
}

/// Every country's code and name, in order of name.
pub fn countries() -> &'static [(&'static str, &'static str)] {
    static SORTED: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        let mut countries: Vec<_> = geo::all_countries().map(|code| (code, place(code))).collect();
        countries.sort_by_cached_key(|(_, name)| text::fold(name));
        countries
    });
    &SORTED
}

/// `USD 135,000–165,000 a year`.
pub fn pay(salary: Option<&Salary>) -> Option<String> {
    salary?.written()
}

/// A reason that was written for an agent, as said to the person.
pub fn to_the_user(message: &str) -> String {
    let changes = [
        ("The user needs", "You need"),
        ("The user lives", "You live"),
        ("The user has", "You have"),
        ("The user must", "You must"),
        ("The user's", "Your"),
        ("the user does", "you do"),
        ("They would", "You would"),
        ("whether they", "whether you"),
        ("The resume", "Your resume"),
        ("the resume", "your resume"),
        ("`home` in the", "your home in your"),
    ];
    changes
        .iter()
        .fold(message.to_owned(), |message, (theirs, yours)| message.replace(theirs, yours))
}
