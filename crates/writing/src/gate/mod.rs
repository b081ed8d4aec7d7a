//! The fact gate: text written for the user may say only what the user said.
//!
//! Text is cut into clauses, and each clause is traced to the resume lines that share most of its
//! words. Its numbers, names, skills and share of the credit must then agree with those lines. A
//! refusal costs only a fallback to the user's own words, so doubt refuses.

mod actions;
mod clause;
mod evidence;
mod figures;
mod mentions;
mod quantity;
mod standing;
mod terms;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use jobwire_fit::Seeker;
use jobwire_protocol::Job;
use jobwire_text::{self as text, pattern, sentences};
use regex::Regex;

use self::clause::{Clause, Sentence};
use self::evidence::Evidence;
use self::terms::Mark;
use super::eligibility::{Eligibility, is_about_work_rights};
use super::letter::{FEWEST_WORDS, MOST_WORDS, letter};
use super::prose::word_count;

/// The words by which a letter may miss its length.
const SLACK: usize = 15;

/// Why a text was refused. It displays as a sentence for the user, or for a model's next try.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error("It has {0} words, and should have {FEWEST_WORDS} to {MOST_WORDS}.")]
    Length(usize),
    #[error("It is empty.")]
    Empty,
    #[error("It holds the placeholder \"{0}\".")]
    Placeholder(String),
    #[error("The resume does not give the figure \"{0}\" for that.")]
    Figure(String),
    #[error("The resume does not show the skill {0} there.")]
    Skill(&'static str),
    #[error("The resume does not name \"{0}\".")]
    Name(String),
    #[error("The resume does not give the job title \"{0}\" there.")]
    Title(String),
    #[error("The resume does not show the degree in \"{0}\".")]
    Degree(String),
    #[error("The resume does not place \"{0}\" at that employer or time.")]
    Misplaced(String),
    #[error("\"{0}\" claims more than the resume does.")]
    Inflated(String),
    #[error("Nothing in the resume says \"{0}\".")]
    Unsupported(String),
    #[error("The user's stated work rights do not bear out \"{0}\".")]
    WorkRights(String),
    #[error("It leaves out that the user needs sponsorship.")]
    SponsorshipOmitted,
}

type Verdict = Result<(), Rejection>;

/// Checks a whole cover letter against the user's resume and work rights.
pub fn check_letter(text: &str, seeker: &Seeker, job: &Job) -> Result<(), Rejection> {
    let words = word_count(text);
    // A thin resume cannot fill a letter, so the template's length is always enough.
    let is_short = words + SLACK < FEWEST_WORDS
        && words + SLACK < word_count(&letter(seeker, job).cover_letter);
    if is_short || words > MOST_WORDS + SLACK {
        return Err(Rejection::Length(words));
    }
    check_facts(text, seeker, job)
}

/// Checks a reworded resume line against the line that it came from, and nothing else.
pub fn check_line(line: &str, source: &str) -> Result<(), Rejection> {
    if word_count(line) == 0 {
        return Err(Rejection::Empty);
    }
    check_placeholders(line)?;
    if is_about_work_rights(line) && !is_about_work_rights(source) {
        return Err(Rejection::WorkRights(line.to_owned()));
    }
    let evidence = Evidence::of_line(source);
    sentences(line).try_for_each(|line| check_sentence(&Sentence::of_resume(line), &evidence))
}

/// The part of [`check_line`] that concerns numbers.
pub(super) fn check_figures(text: &str, source: &str) -> Verdict {
    figures::check(&Sentence::of_resume(text), &Evidence::of_line(source))
}

/// All of [`check_letter`] but the length.
pub(super) fn check_facts(text: &str, seeker: &Seeker, job: &Job) -> Verdict {
    check_against(text, &Evidence::of_seeker(seeker, job), &Eligibility::new(&seeker.rights, job))
}

fn check_against(text: &str, evidence: &Evidence, eligibility: &Eligibility) -> Verdict {
    let text = evidence.posting.without_title(text);
    check_placeholders(&text)?;
    let mut states_the_need = false;
    for paragraph in text.split("\n\n") {
        let mut jobs = Vec::new();
        for written in sentences(paragraph) {
            let mut sentence = Sentence::of_letter(written, &evidence.posting);
            if standing::states_work_rights(written, evidence, eligibility)? {
                states_the_need |=
                    text::fold(written).contains("sponsor") || written.contains("visa");
                let tells_of_work = |it: &Clause| it.has(Mark::Made) || it.has(Mark::Led);
                sentence.clauses.retain(|it| tells_of_work(it) || !is_about_work_rights(it.text));
            }
            let named = evidence.jobs_named(written);
            if !named.is_empty() || !sentence.refers_back() {
                jobs = named;
            }
            sentence.place_at(&jobs, evidence.jobs());
            check_sentence(&sentence, evidence)?;
        }
    }
    if eligibility.needs_a_sponsor() && !states_the_need {
        return Err(Rejection::SponsorshipOmitted);
    }
    Ok(())
}

fn check_sentence(sentence: &Sentence, evidence: &Evidence) -> Verdict {
    figures::check(sentence, evidence)?;
    standing::check_degrees(sentence, evidence)?;
    standing::check_titles(sentence, evidence)?;
    let each = |check: fn(&Clause, &Sentence, &Evidence) -> Verdict| {
        sentence.clauses.iter().try_for_each(|clause| check(clause, sentence, evidence))
    };
    each(mentions::check_skills)?;
    each(mentions::check_names)?;
    each(actions::check)
}

pub(super) fn check_placeholders(text: &str) -> Verdict {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?x) \[[^\]]*\] | \{[^}]*\} | <\p{L}[^>]*> | _{3,} | \b(?:X{2,}|TBD|TODO|[XN]\ years)\b | \b[XYN]\ ?%
            | \$X | \b[A-Z]+_(?:NAME|TITLE)\b | ASK\ THE\ USER | YOUR\ NAME | \b(?:Your|Company|Candidate|Manager)\ Name\b
            | (?i:lorem\ ipsum | \binsert\ [a-z\ ]{1,30}\ here | as\ an\ ai\ (?:language\ )?model)",
        )
    });
    let found = PLACEHOLDER.find(text);
    found.map_or(Ok(()), |found| Err(Rejection::Placeholder(found.as_str().trim().to_owned())))
}
