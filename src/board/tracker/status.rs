//! The words that people use for a stage.

use crate::board::matches::rubric::spaced;
use crate::protocol::Stage;

/// The first line with a phrase of the status wins, so "rejected after interview" is a rejection.
/// Only "queued" is the queue, as an agent applies to whatever is there.
const PHRASES: [(Stage, &str); 14] = [
    (
        Stage::Interview,
        "no offer yet, waiting for offer, awaiting offer, interview offered, offered interview, \
        offered an interview",
    ),
    (
        Stage::Withdrawn,
        "withdrawn, withdrew, withdraw, i declined, declined offer, offer declined, \
        declined the offer, turned down offer, rejected offer, offer rejected, dropped out",
    ),
    (
        Stage::Rejected,
        "rejected, rejection, reject, declined, denied, unsuccessful, not selected, \
        no offer, not moving forward, turned down, position filled, rescinded, not hired, \
        not accepted, failed interview, failed oa, failed screen, didn t get, did not get",
    ),
    (
        Stage::Skipped,
        "skipped, skip, not interested, not applying, did not apply, didn t apply, expired",
    ),
    (
        Stage::Saved,
        "not applied, not yet applied, haven t applied, not submitted, not sent, not started, \
        to apply, will apply, applying, to do, todo, draft, drafting",
    ),
    (Stage::Queued, "queued"),
    (
        Stage::Applied,
        "no interview, no response, no reply, no answer, never heard, not heard, haven t heard, \
        application accepted",
    ),
    (Stage::Offer, "offer, offered, hired, negotiating, negotiation"),
    (
        Stage::Screening,
        "screening, screen, recruiter call, hr call, phone call, intro call, \
        assessment, oa, take home, coding challenge, coding test, technical test, online test",
    ),
    (
        Stage::Interview,
        "interview, interviews, interviewing, interviewed, onsite, on site, round, \
        superday, panel",
    ),
    (Stage::Offer, "accepted"),
    (
        Stage::Applied,
        "applied, submitted, sent, pending, waiting, awaiting, ghosted, under review, \
        in review, followed up, application viewed, application received",
    ),
    (
        Stage::Saved,
        "saved, wishlist, wish list, bookmarked, interested, shortlist, shortlisted, \
        considering, researching, prospect, lead, preparing",
    ),
    (Stage::Failed, "failed"),
];

const NEGATIONS: [&str; 5] = [" no", " not", " never", " t", " not yet"];

pub fn stage(status: &str) -> Option<Stage> {
    let status = spaced(status);
    let is_denied = |before: &str| NEGATIONS.iter().any(|negation| before.ends_with(negation));
    let has = |phrase: &str| {
        status.find(&format!(" {phrase} ")).is_some_and(|at| !is_denied(&status[..at]))
    };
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
            ("Didn't get offer", Stage::Rejected),
            ("No offer yet", Stage::Interview),
            ("Accepted for interview", Stage::Interview),
            ("Applied - no rejection yet", Stage::Applied),
            ("Haven't applied", Stage::Saved),
            ("Applying", Stage::Saved),
        ] {
            assert_eq!(stage(status), Some(expected), "{status}");
        }
        assert_eq!(stage("Closed"), None);
        assert_eq!(stage("Not yet interviewed"), None);
    }
}
