//! Skills and proper names must come from the resume.

use jobwire_fit::skills::{self, Skill};
use jobwire_geo as geo;
use jobwire_text as text;

use super::clause::{Clause, Sentence};
use super::evidence::Evidence;
use super::terms::{MARKS, Mark, term, terms_of};
use super::{Rejection, Verdict, worst};
use crate::prose::skills_named;
use crate::verbs::form;

pub fn check_skills(clause: &Clause, sentence: &Sentence, evidence: &Evidence) -> Verdict {
    let judge = |skill: Skill| {
        // The resume may have the same word where it did not read as a skill.
        let is_written = || {
            !skill.name().contains(['+', '#'])
                && evidence.lines.iter().any(|line| {
                    text::spaced(line.sentence.text).contains(&text::spaced(skill.name()))
                })
        };
        let is_held = evidence.skills.contains(&skill)
            || is_written()
            || clause.terms.is_subset(&evidence.terms) && !skill.is_concrete();
        let is_asked = evidence.posting.skills().contains(&skill);
        let doubt = Err(Rejection::Unsupported(skill.name().to_owned()));
        match (clause.is_claim && (sentence.is_personal || !is_asked), skill.is_concrete()) {
            (true, true) if is_held => {
                if was_used_there(skill, clause, sentence, evidence) {
                    Ok(())
                } else {
                    doubt
                }
            }
            _ if is_held => Ok(()),
            (true, true) if is_asked && sentence.may_admit_a_gap(clause) && !clause.is_action => {
                doubt
            }
            (true, true) => Err(Rejection::Skill(skill.name())),
            // A practice has many names. One that the posting asks for is the likeliest to be made up.
            (true, false)
                if evidence.is_for_a_resume
                    && !terms_of(skill.name()).is_subset(&evidence.terms) =>
            {
                doubt
            }
            (true, false)
                if (is_asked || clause.is_action)
                    && terms_of(skill.name()).is_disjoint(&evidence.terms) =>
            {
                doubt
            }
            (false, true) if !is_asked && !sentence.has(Mark::Lacks) => doubt,
            _ => Ok(()),
        }
    };
    worst(skills_named(clause.text).into_iter().map(judge))
}

/// A tool from the list of skills may not be written into a job that does not name it.
fn was_used_there(skill: Skill, clause: &Clause, sentence: &Sentence, evidence: &Evidence) -> bool {
    let mut lines =
        evidence.lines.iter().filter(|it| it.job.is_some_and(|job| sentence.jobs.contains(&job)));
    !clause.is_action
        || sentence.jobs.is_empty()
        || lines.any(|line| {
            line.skills.contains(&skill)
                || line.sentence.text.contains(skill.name())
                || clause.terms.is_subset(&line.terms)
        })
}

pub fn check_names(clause: &Clause, sentence: &Sentence, evidence: &Evidence) -> Verdict {
    let (employer, mut doubt) = (text::words(&evidence.posting.employer), Ok(()));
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
        let is_a_place = is_name
            && (!geo::countries_named(written).is_empty()
                || written.contains(char::is_lowercase)
                    && !geo::locate(written).countries.is_empty());
        let is_known = evidence.words.contains(&*word.folded)
            || written.strip_suffix('s').is_some_and(|one| evidence.words.contains(&one.to_lowercase()))
            || sentence.is_on_rights && (!is_a_workplace || is_a_place)
            || term(&word.folded).map_or(!is_a_workplace || written.starts_with(char::is_numeric), |it| {
                !is_a_workplace && evidence.terms.contains(&it) && (it != "build" || evidence.has_stem(&word.folded))
            })
            || skills::named(written).is_some_and(|skill| evidence.skills.contains(&skill))
            || !is_a_workplace && spells_out_a_skill(at, clause, sentence, evidence)
            // Degrees and titles have checks of their own.
            || [Mark::Bachelor, Mark::Master, Mark::Doctor].into_iter().any(|class| {
                MARKS.is(&word.folded, class) || before == "of" && clause.has(class) && matches!(written, "Science" | "Arts")
            });
        let is_in_posting = evidence.posting.words.contains(&*word.folded);
        let is_the_postings = match clause.is_claim && (sentence.is_personal || clause.is_action) {
            true => {
                employer.iter().any(|own| word.folded == own)
                    && (!is_a_workplace || clause.has(Mark::Offer) || sentence.has(Mark::Hope))
                    || is_in_posting && is_a_place && !clause.is_action
            }
            false => {
                is_in_posting
                    || term(&word.folded).is_none()
                    || is_a_place
                    || sentence.has(Mark::Lacks)
            }
        };
        let is_an_institution = is_a_workplace || before == "of";
        match is_name && !is_known && !is_the_postings {
            false => {}
            true if sentence.text[word.span.end..].starts_with(", where I ") && !is_a_place => {
                return Err(Rejection::Name(written.to_owned()));
            }
            true if !clause.is_claim => doubt = Err(Rejection::NotInPosting(written.to_owned())),
            true if is_in_posting && sentence.may_admit_a_gap(clause) && !clause.is_action
                || is_a_place && !is_an_institution
                || !clause.is_action && written.ends_with("day")
                || !sentence.is_personal && evidence.seeker.is_some() =>
            {
                doubt = Err(Rejection::Unsupported(written.to_owned()))
            }
            true => return Err(Rejection::Name(written.to_owned())),
        }
    }
    doubt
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
