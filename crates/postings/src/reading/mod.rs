//! Reads the facts of a posting out of its fields and its text, without I/O.
//!
//! A board's structured field beats a guess from the text, and a text that settles nothing gives
//! an empty answer. `docs/reading.md` states the rules and their limits.

mod classes;
mod conditions;
mod job_type;
mod languages;
mod pay;
mod place;
mod prose;
#[cfg(test)]
mod resaving;
mod sponsorship;
#[cfg(test)]
mod tests;
mod track;
mod years;

pub use conditions::condition;
use jobwire_protocol::{BarKind, Reading};
pub use place::offers_an_office_too;
use prose::Prose;

use crate::outline::Outline;
use crate::posting::Posting;

/// Raise this when a rule or a word list changes: stored postings are then read again.
pub const VERSION: i64 = 6;

/// Every fact that `posting` states.
pub fn read(posting: &Posting) -> Reading {
    read_outlined(posting, &Outline::of(&posting.description))
}

/// As [`read`], with the outline of its description.
pub fn read_outlined(posting: &Posting, outline: &Outline) -> Reading {
    let prose = Prose::of(outline);
    // Places and pay are read from a line for each sentence.
    let posting = &Posting { description: prose.by_lines(), ..posting.clone() };
    let places = place::read(posting, &prose);
    let years = posting.stated.years.or_else(|| years::read(&prose));
    let sponsorship = sponsorship::read(posting, &prose, &places.countries);
    let languages = languages::read(&posting.title, &prose);
    let mut conditions = conditions::read(posting, &prose, &places, &languages);
    conditions.extend(sponsorship.clearance.map(|quote| condition(BarKind::Clearance, &quote)));
    Reading {
        conditions: (!conditions.is_empty()).then_some(conditions),
        e_verify: conditions::names_e_verify(&prose).then_some(true),
        sponsor_countries: sponsorship.countries,
        job_type: job_type::read(posting, &prose, years),
        track: track::read(posting, &prose),
        yoe_min: years,
        salary: pay::read(posting, &places.countries),
        languages: (!languages.is_empty()).then_some(languages),
        sponsor_status: sponsorship.status,
        sponsor_detail: sponsorship.detail,
        sponsor_evidence: sponsorship.evidence,
        country: places.country,
        countries: places.countries,
        possible_countries: Some(places.possible_countries).filter(|codes| !codes.is_empty()),
        is_remote: places.is_remote,
        remote_countries: (!places.remote_countries.is_empty()).then_some(places.remote_countries),
    }
}
