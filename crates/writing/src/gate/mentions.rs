//! Skills and proper names must come from the resume.

use jobwire_fit::skills::{self, Skill};
use jobwire_text as text;
use jobwire_text::Word;

use super::clause::{Clause, Sentence};
use super::evidence::Evidence;
use super::terms::{MARKS, Mark, term, terms_of};
use super::{Rejection, Verdict};
use crate::verbs::form;

pub fn check_skills(clause: &Clause, sentence: &Sentence, evidence: &Evidence) -> Verdict {
    let is_known = |word: &Word| evidence.words.contains(&word.folded);
    let holds = |skill: &Skill| match skill {
        _ if !clause.is_claim && evidence.posting.title_skills.contains(skill) => true,
        _ if !evidence.skills.contains(skill) && skill.is_concrete() => {
            // The resume may have the same words where they did not read as a skill.
            clause.words.iter().all(is_known) && !skill.name().contains(['+', '#'])
        }
        _ if skill.is_concrete() => was_used_there(*skill, clause, sentence, evidence),
        // A practice has many names, so it is new only when its words are.
        _ => {
            !clause.is_claim
                || evidence.skills.contains(skill)
                || terms_of(skill.name()).is_subset(&evidence.terms)
                || clause.terms.is_subset(&evidence.terms)
        }
    };
    let missing = skills::find(clause.text).into_iter().find(|skill| !holds(skill));
    missing.map_or(Ok(()), |skill| Err(Rejection::Skill(skill.name())))
}

/// A tool from the list of skills may not be written into a job that does not name it.
fn was_used_there(skill: Skill, clause: &Clause, sentence: &Sentence, evidence: &Evidence) -> bool {
    let mut lines =
        evidence.lines.iter().filter(|it| it.job.is_some_and(|job| sentence.jobs.contains(&job)));
    !clause.is_action
        || sentence.jobs.is_empty()
        || lines.any(|line| line.skills.contains(&skill) || clause.terms.is_subset(&line.terms))
}

pub fn check_names(clause: &Clause, sentence: &Sentence, evidence: &Evidence) -> Verdict {
    let employer = text::words(&evidence.posting.employer);
    for (at, word) in clause.words.iter().enumerate() {
        let written = sentence.written(word);
        let opens = sentence.text[..word.span.start]
            .trim_end()
            .chars()
            .last()
            .is_none_or(|c| ":-•“\"".contains(c));
        // A sentence's first capital means nothing, unless it opens a run: "Senior Analyst".
        let opens_a_run = form(&word.folded).is_none()
            && clause.words.get(at + 1).is_some_and(|next| {
                next.folded != "i" && sentence.written(next).starts_with(char::is_uppercase)
            });
        let is_name =
            written.chars().skip(usize::from(opens && !opens_a_run)).any(char::is_uppercase)
                || written.contains(char::is_numeric);
        let before = at.checked_sub(1).map_or("", |before| clause.words[before].folded.as_str());
        let is_a_workplace = matches!(before, "at" | "joined")
            || matches!(before, "for" | "with") && clause.opening() == Some("worked");
        let is_known = evidence.words.contains(&word.folded)
            || term(&word.folded).map_or(!is_a_workplace || written.starts_with(char::is_numeric), |it| {
                !is_a_workplace && evidence.terms.contains(&it)
            })
            || skills::named(written).is_some_and(|skill| evidence.skills.contains(&skill))
            || !is_a_workplace && spells_out_a_skill(at, clause, sentence, evidence)
            // Degrees and titles have checks of their own.
            || [Mark::Bachelor, Mark::Master, Mark::Doctor].into_iter().any(|class| {
                MARKS.is(&word.folded, class) || before == "of" && clause.has(class) && matches!(written, "Science" | "Arts")
            });
        let is_the_postings = if clause.is_claim {
            employer.contains(&word.folded) && (!is_a_workplace || clause.has(Mark::Offer))
        } else {
            evidence.posting.words.contains(&word.folded) || term(&word.folded).is_none()
        };
        if is_name && !is_known && !is_the_postings {
            return Err(Rejection::Name(written.to_owned()));
        }
    }
    Ok(())
}

/// The word at `at` is part of "Amazon Web Services", where the resume has "AWS".
fn spells_out_a_skill(
    at: usize,
    clause: &Clause,
    sentence: &Sentence,
    evidence: &Evidence,
) -> bool {
    let word = &clause.words[at];
    word.span.len() > 1
        && sentence.written(word).starts_with(char::is_uppercase)
        && (2..=3).flat_map(|length| clause.words.windows(length)).any(|name| {
            let span = name[0].span.start..name[name.len() - 1].span.end;
            span.contains(&word.span.start)
                && skills::named(&sentence.text[span])
                    .is_some_and(|it| evidence.skills.contains(&it))
        })
}
