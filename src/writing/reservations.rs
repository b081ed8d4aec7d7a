//! The words with which a resume holds a claim back: "expected 2027", "no degree", "expired".
//!
//! A degree or a licence that is passed on without them would claim more than the user did.

use std::sync::LazyLock;

use regex::Regex;

use super::prose::word_count;
use crate::protocol::{Education, ResumeFacts};
use crate::text::{clip, pattern, words};

/// "Expected graduation date: May 2027" has no more.
const LONGEST_NOTE: usize = 5;

static UNFINISHED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi) \b(?:
            (?:expected | anticipated | voraussichtlich\w* | conclusão\ (?:esperada|prevista))\b [^,|()·;]*
          | in\ progress | incomplete | unfinished | not\ completed | no\ degree | coursework\ only
          | did\ not\ (?:complete|finish|graduate) | withdrew | dropped\ out | (?-i:ABD) | candidate
          | pursuing | ohne\ abschluss | abgebrochen | en\ curso | en\ cours )\b",
    )
});

/// What the resume says, beside a degree, of its not having been awarded.
pub(super) fn on_study<'a>(study: &'a Education, resume_text: &'a str) -> Option<&'a str> {
    let found_in = |text: &'a str| UNFINISHED.find(text).map(|found| found.as_str());
    let degree = study.degree.as_deref()?;
    if UNFINISHED.is_match(degree) || !UNFINISHED.is_match(resume_text) {
        return found_in(degree);
    }
    let lines: Vec<&str> = resume_text.lines().filter(|line| !line.trim().is_empty()).collect();
    let names = |line: &str, name: &str| {
        let own = words(line);
        words(name).iter().all(|word| own.contains(word))
    };
    // Two studies may share a school or a line, and then their years tell them apart.
    let year = study.end.as_deref().filter(|end| *end != "present").map_or("", |end| clip(end, 4));
    (0..lines.len()).filter(|&at| names(lines[at], degree)).find_map(|at| {
        let near = &lines[at.saturating_sub(1)..lines.len().min(at + 2)];
        let headings: Vec<&str> =
            near.iter().copied().filter(|line| names(line, &study.school)).collect();
        if headings.is_empty() {
            return None;
        }
        let own = found_in(lines[at]).filter(|found| {
            found.contains(year) || !found.contains(char::is_numeric) || !lines[at].contains(year)
        });
        let beside = headings.into_iter().filter(|line| *line != lines[at] && line.contains(year));
        let below = lines.get(at + 1).copied().filter(|line| {
            let opens = ["Expected", "Anticipated"].iter().any(|word| line.starts_with(word));
            opens && !line.contains('|') && word_count(line) <= LONGEST_NOTE
        });
        own.or_else(|| beside.chain(below).find_map(found_in))
    })
}

/// Writes each study's reservation into its degree, for a resume that is set afresh.
pub fn spell_out(facts: &mut ResumeFacts, resume_text: &str) {
    for study in &mut facts.education {
        let reservation = on_study(study, resume_text).map(str::to_owned);
        if let (Some(degree), Some(reservation)) = (&mut study.degree, reservation)
            && !degree.contains(&reservation)
        {
            *degree += &format!(" ({reservation})");
        }
    }
}

/// Whether an item of a list, such as a licence, is not held today.
pub fn is_not_held(item: &str) -> bool {
    static LAPSED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)\b(?:expired|lapsed|inactive|pending|studying for)\b|\((?:planned|scheduled)")
    });
    UNFINISHED.is_match(item) || LAPSED.is_match(item)
}

/// Whether a line names what the user has not done.
pub fn is_denial(line: &str) -> bool {
    static DENIAL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?xi) \bno\ (?:\w+\ )?experience\ (?:with|in|of)\b | \bnever\ (?:used|worked)\b
            | \b(?:want|eager|keen|plan|planning|hope)\ to\ learn\b | \bcurrently\ learning\b",
        )
    });
    DENIAL.is_match(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_degree_keeps_its_own_reservation_and_takes_no_other() {
        for (text, expected) in [
            ("Corvin College\nBS (coursework only, no degree), 2024", "BS (coursework only)"),
            ("Corvin College | Expected: June 2024\nBS", "BS (Expected: June 2024)"),
            ("Corvin College\nBS\nExpected May 2024.", "BS (Expected May 2024)"),
            ("PhD\nCorvin College | expected 2028\nBS\nCorvin College | 2024", "BS"),
            ("Corvin College, BS 2024, MS expected 2027", "BS"),
            ("Corvin College, BS, 2024\nWork\nOrrery\nHired a BS candidate", "BS"),
        ] {
            let study = Education {
                school: "Corvin College".into(),
                degree: Some("BS".into()),
                start: None,
                end: Some("2024".into()),
            };
            let mut facts = ResumeFacts { education: vec![study], ..ResumeFacts::default() };
            spell_out(&mut facts, text);
            spell_out(&mut facts, text);
            assert_eq!(facts.education[0].degree.as_deref(), Some(expected), "{text}");
        }
    }
}
