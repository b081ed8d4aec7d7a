//! The work right that a resume seems to state. It only fills in a form: nothing counts until the
//! user confirms it.

use super::rights::{self, WorkRights};
use crate::geo;
use crate::protocol::{RightKind, WorkRight};
use crate::text::words;

/// The narrower wording comes first. Each has the country that it implies, if any.
const WORDINGS: [(&str, RightKind, Option<&str>); 12] = [
    ("stem opt", RightKind::StemOpt, Some("US")),
    ("opt", RightKind::Opt, Some("US")),
    ("cpt", RightKind::Cpt, Some("US")),
    ("h 1b", RightKind::H1b, Some("US")),
    ("h1b", RightKind::H1b, Some("US")),
    ("tn", RightKind::Tn, Some("US")),
    ("green card", RightKind::PermanentResident, Some("US")),
    ("eu citizen", RightKind::EuCitizen, Some("EU")),
    ("eu citizenship", RightKind::EuCitizen, Some("EU")),
    ("permanent resident", RightKind::PermanentResident, None),
    ("citizen", RightKind::Citizen, None),
    ("citizenship", RightKind::Citizen, None),
];

/// A clause with one of these speaks of a right that the person does not hold.
const NOT_HELD: &str = "not non no need needs require requires requiring required seeking eligible \
    pending applying applied future will sponsorship expired";

/// The first right in `line` for a country of which the user has stated nothing.
pub fn from_resume(line: &str, known: &WorkRights) -> Option<WorkRight> {
    let is_new = |right: &WorkRight| known.stated.iter().all(|one| one.country != right.country);
    line.split([',', ';', '(', ')', '|']).filter_map(right_in).find(is_new)
}

fn right_in(clause: &str) -> Option<WorkRight> {
    let spaced = format!(" {} ", words(clause).join(" "));
    let has = |phrase: &str| spaced.contains(&format!(" {phrase} "));
    let &(_, kind, implied) = WORDINGS.iter().find(|(phrase, ..)| has(phrase))?;
    let country = match (implied, &geo::countries_named(clause)[..]) {
        (Some(country), _) => country.to_owned(),
        (None, [only]) => only.to_string(),
        _ => return None,
    };
    let right = WorkRight { country, kind, until: None };
    (!NOT_HELD.split(' ').any(has) && rights::check(&right).is_ok()).then_some(right)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_right_that_is_held_is_suggested() {
        let cases = [
            ("US citizen, no sponsorship required", Some(("US", RightKind::Citizen))),
            ("F-1 STEM OPT; will need H-1B sponsorship", Some(("US", RightKind::StemOpt))),
            ("Permanent resident of Canada", Some(("CA", RightKind::PermanentResident))),
            ("Will require H-1B sponsorship", None),
            ("Not a US citizen", None),
            ("Citizen", None),
        ];
        for (line, expected) in cases {
            let right = from_resume(line, &WorkRights::default());
            assert_eq!(
                right.as_ref().map(|right| (&*right.country, right.kind)),
                expected,
                "{line}"
            );
        }
    }
}
