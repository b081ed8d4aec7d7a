//! How hiring's keywords read on a page.

use jobwire_protocol::{CandidateFlagKind, Decision, InterviewStatus, OrgRole};

use crate::web::labels::labels;

labels!(OrgRole {
    Viewer => "Viewer" plain,
    Member => "Member" plain,
    Admin => "Admin" info,
});

labels!(Decision {
    Advance => "Advance" info,
    Hold => "Hold" warn,
    NotProgressing => "Not progressing" plain,
    Hired => "Hired" good,
    Clear => "Undecided" plain,
});

labels!(InterviewStatus {
    Invited => "Invited to interview" plain,
    Started => "Interview started" info,
    Completed => "Interviewed" good,
    Expired => "Interview expired" warn,
    Cancelled => "Invitation cancelled" plain,
    Withdrawn => "Withdrew from interview" warn,
});

labels!(CandidateFlagKind {
    HiddenText => "Hidden text" warn,
    AddressesAi => "Text addressed to an AI" warn,
    PossibleDuplicate => "Possible duplicate" plain,
    NoResume => "No resume" plain,
    Outdated => "Outdated analysis" warn,
});
