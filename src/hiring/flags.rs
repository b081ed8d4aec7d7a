//! What a person should look at before they trust a score. A flag never repeats the text that
//! raised it, which would hand that text to the model that it was aimed at.

use jobwire_fit::addresses_a_model;
use jobwire_protocol::{CandidateFlag, CandidateFlagKind as Kind, DuplicateCandidate};
use jobwire_resume::Resume;
use jobwire_text::counted;

use super::candidates::Candidate;

pub fn of_resume(resume: &Resume) -> Vec<CandidateFlag> {
    let hidden = resume.hidden_text.iter().map(String::as_str);
    let hidden_words = hidden.clone().flat_map(str::split_whitespace).count();
    let addressed =
        resume.text.lines().chain(hidden).filter(|line| addresses_a_model(line)).count();
    let found = [
        (Kind::HiddenText, hidden_words, "word", "of invisible text"),
        (Kind::AddressesAi, addressed, "line", "addressed to an AI"),
    ];
    let flag = |(kind, count, unit, what)| CandidateFlag {
        kind,
        message: format!("The resume has {} {what}, which earned nothing.", counted(count, unit)),
    };
    found.into_iter().filter(|(_, count, ..)| *count > 0).map(flag).collect()
}

pub fn of_candidate(
    candidate: &Candidate,
    duplicates: &[DuplicateCandidate],
) -> Vec<CandidateFlag> {
    let no_resume = candidate.resume_hash.is_none().then(|| CandidateFlag {
        kind: Kind::NoResume,
        message: "There is no resume, so nothing can be analysed.".to_owned(),
    });
    let duplicate = duplicates.first().map(|other| CandidateFlag {
        kind: Kind::PossibleDuplicate,
        message: format!("Another candidate has {}.", other.reason),
    });
    candidate.flags.0.iter().cloned().chain(no_resume).chain(duplicate).collect()
}

pub fn outdated() -> CandidateFlag {
    let message = "The job, the resume or the scoring has changed since. Analyse again.".to_owned();
    CandidateFlag { kind: Kind::Outdated, message }
}
