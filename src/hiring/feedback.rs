//! Advice on a job's text, from what the catalog's reader can and cannot find in it.

use std::sync::LazyLock;

use jobwire_fit::addresses_a_model;
use jobwire_postings::posting::Posting;
use jobwire_postings::reading;
use jobwire_protocol::{Importance, JobRequirement};
use jobwire_text::pattern;
use jobwire_writing::is_about_work_rights;
use regex::Regex;

use super::privacy;

const FEWEST_WORDS: usize = 80;
const MOST_MUSTS: usize = 8;

/// Wording that describes a kind of person, and not the work.
static EXCLUDING: LazyLock<Regex> = LazyLock::new(|| {
    let phrases = "young (?:and|team|person|professional|candidate)|digital natives?|\
        native(?: [a-z]+)? speakers?|able-bodied|(?:male|female|men|women) only|salesm[ae]n|\
        rock ?stars?|ninjas?|(?:under|over) [2-6][05] years old";
    pattern(&format!(r"(?i)\b(?:{phrases})\b"))
});

pub fn on(posting: &Posting, requirements: &[JobRequirement]) -> Vec<String> {
    let (read, text) = (reading::read(posting), &posting.description);
    let musts = requirements.iter().filter(|one| one.importance == Importance::Must).count();
    let mut items = text.lines().filter(|line| line.trim_start().starts_with(['-', '*', '•']));
    let demands_rights = items.any(is_about_work_rights);
    let asks_of_rights = posting.questions.iter().any(|one| is_about_work_rights(&one.question));
    let checks = [
        (
            requirements.is_empty(),
            "No requirement was found, so scores rest on wording alone. List them under a heading \
             \"Requirements\".",
        ),
        (
            musts > MOST_MUSTS,
            "Few people meet so many requirements. Move some to \"Nice to have\".",
        ),
        (
            text.split_whitespace().count() < FEWEST_WORDS,
            "The description is short. Say what the person will do, and with whom.",
        ),
        (read.salary.is_none(), "No pay is stated. Some places require a range."),
        (posting.location.is_empty(), "No location is given. Name the place, or say it is remote."),
        (read.sponsor_evidence.is_none(), "It does not say whether you sponsor visas."),
        (
            demands_rights && !asks_of_rights,
            "Work rights enter no score and no interview. To learn of them, add a question to the \
             application form.",
        ),
        (
            privacy::Kind::ALL.iter().any(|kind| text.contains(kind.mark())),
            "The text has a mark such as \"(link removed)\", copied from a reply. Put the real \
             detail back.",
        ),
        (text.lines().any(addresses_a_model), "A line speaks to an AI, and not to candidates."),
    ];
    let plain = checks.into_iter().filter(|(applies, _)| *applies).map(|(_, advice)| advice.into());
    let excluding = EXCLUDING.find_iter(text).take(3).map(|found| {
        format!("\"{}\" may exclude people unfairly. Describe the work instead.", found.as_str())
    });
    excluding.chain(plain).collect()
}
