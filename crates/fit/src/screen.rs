//! Keeps from a score all that must not move it: who the person is, where they may work, and
//! whatever a resume says to a model that might be reading.

use std::collections::HashSet;
use std::sync::LazyLock;

use jobwire_protocol::ResumeFacts;
use jobwire_resume::section_named;
use jobwire_text::layout::after_marker;
use jobwire_text::{pattern, sentences, spaced, squeeze, words_of};
use regex::Regex;

use super::cues::{Cue, Cues, phrases};
use super::{fields, skills};

/// A resume's letterhead is at most so many lines.
const LETTERHEAD_LINES: usize = 8;

static CONTACT: LazyLock<Regex> = LazyLock::new(|| {
    let email_or_link = r"\S+@\S+\.\S+|(?i:https?://|www\.)\S+|\S+\.(?:com|org|io|dev|me)/\S+";
    let phone = r"\+[0-9][0-9 ().-]{7,}[0-9]|\(?[0-9]{3}\)?[ .-][0-9]{3}[ .-][0-9]{4}";
    pattern(&format!("{email_or_link}|{phone}"))
});

static PERSONAL_LABELS: LazyLock<HashSet<String>> =
    LazyLock::new(|| phrases(Cue::PersonalLabel).map(spaced).collect());

/// Whether `line` speaks to an AI or a screening system, rather than of the person's work.
pub fn addresses_a_model(line: &str) -> bool {
    is_for_a_model(line, Cues::of(line))
}

pub(super) fn is_for_a_model(line: &str, cues: Cues) -> bool {
    cues.has(Cue::CommandToModel)
        || (cues.has(Cue::PraiseOnDemand) && cues.has(Cue::TheApplicant))
        || (cues.has(Cue::AModel)
            && cues.has(Cue::SpeaksToReader)
            && speaks_of_screening(line, cues))
}

/// A posting's "you must know LLMs" speaks to a person.
fn speaks_of_screening(line: &str, cues: Cues) -> bool {
    cues.has(Cue::TheApplicant) || spaced(line).contains("ing this ")
}

/// The resume's sentences and bullets that may count.
pub fn resume_lines(facts: &ResumeFacts, text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut in_letterhead = true;
    let filled = text.lines().map(squeeze).filter(|line| line.contains(char::is_alphanumeric));
    for (number, line) in filled.enumerate() {
        if number == 0 && may_be_name(facts, &line) {
            continue;
        }
        let is_body =
            after_marker(&line).is_some() || is_prose(&line) || section_named(&line).is_some();
        in_letterhead &= number < LETTERHEAD_LINES && !is_body;
        if in_letterhead {
            let parts = line.split(['|', '·', '•']).flat_map(|part| screened(facts, part));
            lines.extend(parts.filter(|part| is_about_work(facts, part)));
        } else {
            lines.extend(screened(facts, &line));
        }
    }
    lines
}

/// Ruby Baker reads like a job title and may not have been recognised. To lose a headline costs
/// less than to score a name.
fn may_be_name(facts: &ResumeFacts, line: &str) -> bool {
    line.split(' ').count() <= 4
        && line.split(' ').all(|word| word.starts_with(char::is_uppercase))
        && facts.experience.iter().all(|job| job.title.as_deref() != Some(line))
}

fn is_prose(line: &str) -> bool {
    line.split(' ').filter(|word| word.chars().all(char::is_lowercase)).count() >= 6
}

/// In the letterhead, tells a headline from a name or an address that nobody recognised.
fn is_about_work(facts: &ResumeFacts, part: &str) -> bool {
    let is_stated = |fact: &Option<String>| fact.as_deref().is_some_and(|fact| part.contains(fact));
    if is_stated(&facts.headline) || facts.experience.iter().any(|job| is_stated(&job.title)) {
        return true;
    }
    let is_address = part.starts_with(|c: char| c.is_ascii_digit()) || is_stated(&facts.location);
    let names_work = words_of(part).iter().any(|word| fields::of_word(&word.folded).is_some());
    !is_address && (names_work || !skills::find(part).is_empty())
}

/// The sentences of one line, less all that is personal.
pub fn screened(facts: &ResumeFacts, line: &str) -> Vec<String> {
    if addresses_a_model(line) {
        return Vec::new();
    }
    let line = line.trim();
    let line = CONTACT.replace_all(after_marker(line).unwrap_or(line), "");
    let line = without_name(&line, facts.name.as_deref().unwrap_or_default());
    sentences(&line)
        .map(without_personal_clauses)
        .filter(|sentence| sentence.contains(char::is_alphabetic))
        .collect()
}

/// Drops the whole name, and a part of it that is a sentence's subject or follows a title. A lone
/// part stays elsewhere: Ruby Baker may well write Ruby or be a baker.
fn without_name(line: &str, name: &str) -> String {
    let name: Vec<_> = words_of(name).into_iter().map(|word| word.folded).collect();
    let words = words_of(line);
    let key = |at: usize| words.get(at).map_or("", |word| word.folded.as_str());
    let (mut kept, mut from, mut at) = (String::new(), 0, 0);
    while at < words.len() {
        let run = words[at..].iter().take_while(|word| name.contains(&word.folded)).count();
        let is_person = run >= name.len().min(2)
            || matches!(key(at + run), "is" | "has" | "was" | "brings")
            || matches!(key(at.wrapping_sub(1)), "mr" | "mrs" | "ms" | "dr" | "am");
        if run > 0 && is_person {
            kept.push_str(&line[from..words[at].span.start.max(from)]);
            from = words[at + run - 1].span.end;
        }
        at += run.max(1);
    }
    squeeze(&(kept + &line[from..]))
}

fn without_personal_clauses(sentence: &str) -> String {
    let is_personal = |text: &str| {
        let cues = Cues::of(text);
        cues.has(Cue::Personal) || cues.has(Cue::WorkRights)
    };
    // A label rules all that follows it: "Nationality: German, French".
    let is_labelled = |part: &str| {
        part.split_once(':').is_some_and(|(label, rest)| {
            let is_skill_group = spaced(label) == " mobile " && !skills::find(rest).is_empty();
            is_personal(label) || (PERSONAL_LABELS.contains(&spaced(label)) && !is_skill_group)
        })
    };
    let kept: String = (sentence.split_inclusive(['|', ';', '·', '•']))
        .filter(|part| !is_labelled(part))
        .flat_map(|part| part.split_inclusive(','))
        .filter(|clause| !is_personal(clause))
        .collect();
    kept.trim_matches([' ', ',', ';', '|', '·', '•']).to_owned()
}
