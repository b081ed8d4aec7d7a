//! The words that people use for a stage.

use crate::board::matches::rubric::spaced;
use crate::protocol::Stage;

/// The first line with a phrase of the status wins, so "rejected after interview" is a rejection.
const PHRASES: [(Stage, &str); 12] = [
    (
        Stage::Withdrawn,
        "withdrawn, withdrew, withdraw, i declined, declined offer, offer declined, \
        declined the offer, turned down offer, rejected offer, offer rejected, dropped out",
    ),
    (
        Stage::Rejected,
        "rejected, rejection, reject, declined, denied, unsuccessful, not selected, \
        no offer, not moving forward, turned down, position filled, rescinded, not hired, \
        not accepted, failed interview, failed oa, failed screen",
    ),
    (
        Stage::Skipped,
        "skipped, skip, not interested, not applying, did not apply, didn t apply, expired",
    ),
    (Stage::Saved, "not applied, not yet applied, not submitted, not sent, not started"),
    (
        Stage::Queued,
        "queued, to apply, will apply, applying, to do, todo, draft, drafting, preparing",
    ),
    (Stage::Applied, "no interview, no response, no reply, no answer"),
    (Stage::Offer, "offer, offered, accepted, hired, negotiating, negotiation"),
    (
        Stage::Screening,
        "screening, screen, recruiter call, hr call, phone call, intro call, \
        assessment, oa, take home, coding challenge, coding test",
    ),
    (
        Stage::Interview,
        "interview, interviews, interviewing, interviewed, onsite, on site, round, \
        superday, panel",
    ),
    (
        Stage::Applied,
        "applied, submitted, sent, pending, waiting, awaiting, ghosted, under review, \
        in review, followed up",
    ),
    (
        Stage::Saved,
        "saved, wishlist, wish list, bookmarked, interested, shortlist, shortlisted, \
        considering, researching, prospect, lead",
    ),
    (Stage::Failed, "failed"),
];

pub fn stage(status: &str) -> Option<Stage> {
    let status = spaced(status);
    let has = |phrase: &str| status.contains(&format!(" {phrase} "));
    PHRASES.iter().find(|(_, phrases)| phrases.split(", ").any(has)).map(|(stage, _)| *stage)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stage_reads_as_itself() {
        for known in Stage::ALL {
            assert_eq!(stage(known.as_str()), Some(known));
        }
    }

    #[test]
    fn the_outcome_beats_the_step_that_led_to_it() {
        for (status, expected) in [
            ("Rejected after interview", Stage::Rejected),
            ("No offer", Stage::Rejected),
            ("Offer declined", Stage::Withdrawn),
            ("Not applied", Stage::Saved),
            ("Not interested", Stage::Skipped),
            ("Phone-screen ✅", Stage::Screening),
            ("2nd round", Stage::Interview),
        ] {
            assert_eq!(stage(status), Some(expected), "{status}");
        }
        assert_eq!(stage("Closed"), None);
    }
}
