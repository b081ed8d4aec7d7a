//! The fact gate: text written for the user may say only what the user said.
//!
//! Text is cut into clauses, and each clause is traced to the resume lines that share most of its
//! words. Its numbers, names, skills and share of the credit must then agree with those lines. What
//! conflicts with them is contradicted, and all doubt is unverified.

mod actions;
mod circumstances;
mod clause;
mod evidence;
mod figures;
mod foreign;
mod mentions;
mod qualities;
mod quantity;
mod record;
mod sources;
mod standing;
mod terms;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use jobwire_fit::{Seeker, is_english};
use jobwire_protocol::{
    CheckedSentence, Job, SentenceStatus, WritingCheck, WritingKind, WritingSource,
    WritingSourceKind, WritingVerdict,
};
use jobwire_text::{self as text, pattern, sentences};
use regex::Regex;

use self::clause::{Clause, Sentence};
use self::evidence::Evidence;
use self::record::Remainder;
pub use self::record::{Event, Recorded};
use self::terms::Mark;
pub(crate) use self::terms::{Terms, term, terms_of};
use super::eligibility::{Eligibility, is_about_work_rights};
use super::letter::{FEWEST_WORDS, MOST_WORDS, letter, states_rights};
use super::prose::{leading_yes_or_no, word_count};

/// The words by which a letter may miss its length.
const SLACK: usize = 15;

/// Fewer words do not show their language.
const FEWEST_TELLING_WORDS: usize = 6;

/// What a text is checked against.
pub struct Grounds<'a> {
    pub seeker: &'a Seeker,
    pub job: Option<&'a Job>,
    pub kind: WritingKind,
    /// The texts of the user's other resumes.
    pub other_resumes: &'a [String],
    /// If there are any, a claim must rest on one of these lines. A bullet replaces the first.
    pub cited: &'a [String],
    pub record: &'a [Recorded],
}

impl<'a> Grounds<'a> {
    pub fn new(seeker: &'a Seeker, job: &'a Job) -> Self {
        let kind = WritingKind::Letter;
        Self { seeker, job: Some(job), kind, other_resumes: &[], cited: &[], record: &[] }
    }
}

/// Why a sentence is not supported. It displays as a sentence for the user, or for a model's next try.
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
    #[error("The resume does not show \"{0}\" as held.")]
    Credential(String),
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
    #[error("The user's stated work rights do not settle this.")]
    UnknownRights,
    #[error("The posting does not say \"{0}\".")]
    NotInPosting(String),
    #[error("Neither the board nor the posting has \"{0}\" for this application.")]
    NotOnBoard(String),
    #[error("It rests on none of the lines that were cited.")]
    NotCited,
    #[error("Only its figures and names were checked, as it is not in English.")]
    Foreign,
    #[error("What it says depends on the question, so only the user can vouch for it.")]
    Bare,
}

impl Rejection {
    fn status(&self) -> SentenceStatus {
        use Rejection::{
            Bare, Foreign, NotCited, NotInPosting, NotOnBoard, UnknownRights, Unsupported,
        };
        match self {
            Unsupported(_) | UnknownRights | NotInPosting(_) | NotOnBoard(_) | NotCited
            | Foreign | Bare => SentenceStatus::Unverified,
            _ => SentenceStatus::Contradicted,
        }
    }
}

type Verdict = Result<(), Rejection>;

/// Judges each sentence of any text written in the user's name.
pub fn check(text: &str, grounds: &Grounds) -> WritingCheck {
    let (evidence, eligibility) = (Evidence::of(grounds), eligibility(grounds));
    let mut sentences = Vec::new();
    judge_each(text, &evidence, &eligibility, |written, parts, recorded, verdict| {
        let on_the_board = recorded.iter().map(|it| WritingSource {
            kind: WritingSourceKind::Board,
            text: it.line.clone(),
            id: None,
        });
        let elsewhere =
            parts.iter().flat_map(|it| sources::of(it, &evidence, &eligibility, grounds.seeker));
        let sources = Vec::from_iter(on_the_board.chain(elsewhere));
        let verdict = verdict.and_then(|()| sources::check_cited(&sources, grounds.cited));
        let is_bare =
            leading_yes_or_no(written).0.is_some() || word_count(text) < FEWEST_TELLING_WORDS;
        let is_bare = is_bare && grounds.kind == WritingKind::Answer;
        let (status, reason) =
            match verdict.and(if is_bare { Err(Rejection::Bare) } else { Ok(()) }) {
                Err(fault) => (fault.status(), fault.to_string()),
                Ok(()) if sources.is_empty() => {
                    (SentenceStatus::Supported, "It claims nothing.".to_owned())
                }
                Ok(()) => (SentenceStatus::Supported, "Its sources bear it out.".to_owned()),
            };
        sentences.push(CheckedSentence { text: written.to_owned(), status, reason, sources });
    });
    let has = |status| sentences.iter().any(|it| it.status == status);
    let verdict = match (has(SentenceStatus::Contradicted), has(SentenceStatus::Unverified)) {
        (true, _) => WritingVerdict::Refused,
        (_, true) => WritingVerdict::Review,
        _ => WritingVerdict::Supported,
    };
    WritingCheck { verdict, sentences }
}

pub fn contradictions(
    text: &str,
    grounds: &Grounds,
) -> impl Iterator<Item = CheckedSentence> + use<> {
    check(text, grounds)
        .sentences
        .into_iter()
        .filter(|it| it.status == SentenceStatus::Contradicted)
}

fn eligibility<'a>(grounds: &Grounds<'a>) -> Eligibility<'a> {
    let rights = &grounds.seeker.rights;
    grounds.job.map_or_else(|| Eligibility::at_home(rights), |job| Eligibility::new(rights, job))
}

/// For a letter that nobody will review: it has the usual length, and every sentence is supported.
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
    let eligibility = Eligibility::new(&seeker.rights, job);
    check_against(text, &Evidence::of(&Grounds::new(seeker, job)), &eligibility)?;
    let states_the_need = text::fold(text).contains("sponsor") || text.contains("visa");
    if eligibility.needs_a_sponsor() && states_rights(seeker, job) && !states_the_need {
        return Err(Rejection::SponsorshipOmitted);
    }
    Ok(())
}

fn check_against(text: &str, evidence: &Evidence, eligibility: &Eligibility) -> Verdict {
    let mut verdicts = Vec::new();
    judge_each(text, evidence, eligibility, |_, _, _, verdict| verdicts.push(verdict));
    worst(verdicts)
}

fn judge_each(
    text: &str,
    evidence: &Evidence,
    eligibility: &Eligibility,
    mut judged: impl FnMut(&str, &[Sentence], &[&Recorded], Verdict),
) {
    let mut jobs = Vec::new();
    for paragraph in text.split("\n\n") {
        let is_foreign = |text: &str| word_count(text) >= FEWEST_TELLING_WORDS && !is_english(text);
        let is_foreign = is_foreign(paragraph)
            && (is_foreign(text) || word_count(paragraph) > 3 * FEWEST_TELLING_WORDS);
        for written in sentences(paragraph) {
            let plain = evidence.posting.without_title(evidence.without_signature(written));
            let (mut sentences, mut verdicts) = (Vec::new(), vec![check_placeholders(&plain)]);
            let rest = Remainder::of(plain, evidence.record);
            for part in evidence.by_job(&rest.text) {
                let (sentence, verdict) = judge(part, &mut jobs, is_foreign, evidence, eligibility);
                sentences.push(sentence);
                verdicts.push(rest.soften(verdict));
            }
            judged(written, &sentences, &rest.sources, worst(verdicts));
        }
    }
}

/// `jobs` are those that the text was speaking of, and then those that this speaks of.
fn judge<'t>(
    text: &'t str,
    jobs: &mut Vec<usize>,
    is_foreign: bool,
    evidence: &Evidence,
    eligibility: &Eligibility,
) -> (Sentence<'t>, Verdict) {
    let mut sentence = match evidence.is_for_a_resume {
        true => Sentence::of_resume(text),
        false => Sentence::of_letter(text, &evidence.posting),
    };
    let rights = standing::states_work_rights(text, evidence, eligibility);
    sentence.is_on_rights = rights != Ok(false);
    if sentence.is_on_rights {
        let tells_of_work = |it: &Clause| it.has(Mark::Made) || it.has(Mark::Led);
        sentence.clauses.retain(|it| tells_of_work(it) || !is_about_work_rights(it.text));
    }
    let named = evidence.within.map_or_else(|| evidence.jobs_named(text), |job| vec![job]);
    // "I also…" may go on with the same job, or turn to another.
    let is_placed_by_guess =
        named.is_empty() && !jobs.is_empty() && !sentence.refers_back() && sentence.has(Mark::Also);
    if !is_placed_by_guess && (!named.is_empty() || !sentence.refers_back()) {
        *jobs = named;
    }
    sentence.place_at(jobs, evidence.jobs());
    let mut facts = if is_foreign {
        foreign::check(&sentence, evidence)
    } else {
        check_sentence(&sentence, evidence)
    };
    if facts.is_err() && is_placed_by_guess && !is_foreign {
        sentence.jobs.clear();
        facts =
            check_sentence(&sentence, evidence).and(Err(Rejection::Unsupported(text.to_owned())));
    }
    (sentence, worst([rights.map(drop), facts]))
}

fn check_sentence(sentence: &Sentence, evidence: &Evidence) -> Verdict {
    let whole = [
        figures::check,
        standing::check_degrees,
        standing::check_titles,
        qualities::check_levels,
        qualities::check_credentials,
        circumstances::check,
    ];
    let by_clause = [mentions::check_skills, mentions::check_names, actions::check];
    let of_clauses = by_clause.into_iter().flat_map(|check| {
        sentence.clauses.iter().map(move |clause| check(clause, sentence, evidence))
    });
    worst(whole.into_iter().map(|check| check(sentence, evidence)).chain(of_clauses))
}

/// The first contradiction, or else the first doubt.
fn worst(verdicts: impl IntoIterator<Item = Verdict>) -> Verdict {
    let faults = verdicts.into_iter().filter_map(Result::err);
    faults.min_by_key(|fault| fault.status() != SentenceStatus::Contradicted).map_or(Ok(()), Err)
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
