//! An answer to each question of a form, with where it came from.

mod from_resume;
mod meaning;

use std::sync::LazyLock;

use const_format::formatcp;
use jobwire_fit::{Seeker, rights};
use jobwire_protocol::tool::GET_RESUME_FILE;
use jobwire_protocol::{Answer, AnswerSource, FieldType, FormQuestion, Job, QuestionGroup};
use jobwire_text as text;
use jobwire_text::lexicon::{Lexicon, Spelling};
use serde::Deserialize;

pub use self::meaning::is_among;
use self::meaning::{Meaning, Subject};
use super::eligibility::{Eligibility, is_about_work_rights, place_name};
use super::prose::{leading_yes_or_no, yes_or_no};
use super::{ASK_THE_USER, names};

static SENSITIVE: LazyLock<Lexicon<Sensitivity>> =
    LazyLock::new(|| Lexicon::parse(Spelling::Words, include_str!("sensitive.txt")));

/// The classes of `sensitive.txt`.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Sensitivity {
    Personal,
    Consent,
}

/// What the answers are drawn from.
pub struct Sources<'a> {
    seeker: &'a Seeker,
    employer: String,
    eligibility: Eligibility<'a>,
    saved: Vec<(Meaning, &'a str)>,
    cover_letter: &'a str,
    why: Option<&'a str>,
}

impl<'a> Sources<'a> {
    pub fn new(seeker: &'a Seeker, job: &'a Job, letter: &'a str, why: Option<&'a str>) -> Self {
        let employer = names::employer(job);
        let saved = seeker.preferences.standard_answers.iter();
        let saved = saved
            .map(|(question, answer)| (Meaning::of(question, &employer), answer.trim()))
            .filter(|(_, answer)| !answer.is_empty() && *answer != ASK_THE_USER)
            .collect();
        let eligibility = Eligibility::new(&seeker.rights, job);
        Self { seeker, employer, eligibility, saved, cover_letter: letter, why }
    }

    pub fn answer(&self, field: &FormQuestion) -> Answer {
        let (answer, source) =
            self.find(field).unwrap_or((ASK_THE_USER.to_owned(), AnswerSource::AskUser));
        Answer {
            question: field.question.clone(),
            answer,
            source,
            field_type: Some(field.field_type),
            required: Some(field.required),
            options: field.options.clone().filter(|options| !options.is_empty()),
        }
    }

    fn find(&self, field: &FormQuestion) -> Option<(String, AnswerSource)> {
        let sensitive = SENSITIVE.known(&field.question);
        let is_consent =
            field.group == QuestionGroup::Consent || sensitive.contains(&Sensitivity::Consent);
        if concerns_work_rights(field) {
            let may_answer = field.group == QuestionGroup::General && !is_consent;
            let answer = self.eligibility.answer(field).filter(|_| may_answer)?;
            return Some((answer, AnswerSource::WorkRights));
        }
        let meaning = Meaning::of(&field.question, &self.employer);
        if let Some(answer) = self.saved_answer(field, &meaning, is_consent) {
            return Some((answer, AnswerSource::SavedAnswer));
        }
        if field.group != QuestionGroup::General || !sensitive.is_empty() {
            return None;
        }
        let (answer, source) = match meaning.field()? {
            Subject::Resume if field.field_type == FieldType::File => {
                let advice = formatcp!("Upload the file from {GET_RESUME_FILE}.");
                return Some((advice.to_owned(), AnswerSource::ResumeFile));
            }
            Subject::CoverLetter if field.field_type == FieldType::File => {
                let advice = "Upload this pack's coverLetter as a text file.";
                return Some((advice.to_owned(), AnswerSource::Pack));
            }
            Subject::Resume => (self.seeker.resume_text.clone(), AnswerSource::Resume),
            Subject::CoverLetter => (self.cover_letter.to_owned(), AnswerSource::Pack),
            Subject::Why => (self.why?.to_owned(), AnswerSource::Pack),
            other => (from_resume::field(other, &self.seeker.facts)?, AnswerSource::Resume),
        };
        Some((fitted(&answer, field)?, source))
    }

    /// Consent, and whatever is about the employer, holds only for the employer that it names.
    fn saved_answer(&self, field: &FormQuestion, asked: &Meaning, consent: bool) -> Option<String> {
        let must_name_employer = consent || asked.depends_on_the_employer();
        let matches = self.saved.iter().filter(|(saved, _)| {
            saved.is_same(asked) && (saved.names_the_employer || !must_name_employer)
        });
        // An answer for this employer beats a general one. Answers that disagree settle nothing.
        let (special, general): (Vec<_>, Vec<_>) =
            matches.partition(|(saved, _)| saved.names_the_employer);
        let best = if special.is_empty() { general } else { special };
        let mut answers = best.into_iter().filter_map(|(_, answer)| fitted(answer, field));
        answers.next().filter(|first| answers.all(|other| other == *first))
    }
}

/// A vague question, such as "Which fits you best?", shows its subject in its options.
pub fn concerns_work_rights(field: &FormQuestion) -> bool {
    let options = field.options.as_deref().unwrap_or_default();
    let on_rights = options.iter().filter(|option| is_about_work_rights(option)).count();
    is_about_work_rights(&field.question) || on_rights * 2 > options.len()
}

/// `answer` in a form that the field accepts.
fn fitted(answer: &str, field: &FormQuestion) -> Option<String> {
    let options = field.options.as_deref().unwrap_or_default();
    match field.field_type {
        _ if answer.is_empty() => None,
        FieldType::MultiSelect => option(answer, options).or_else(|| {
            let chosen = answer.split([';', ',']).map(|part| option(part, options));
            Some(chosen.collect::<Option<Vec<_>>>()?.join("; "))
        }),
        _ if !options.is_empty() => option(answer, options),
        FieldType::Text | FieldType::LongText => Some(answer.to_owned()),
        FieldType::Boolean => bare_yes_or_no(answer).map(yes_or_no),
        FieldType::Number => {
            answer.parse::<f64>().is_ok_and(f64::is_finite).then(|| answer.to_owned())
        }
        FieldType::Date => answer.parse::<jiff::civil::Date>().ok().map(|date| date.to_string()),
        FieldType::SingleSelect | FieldType::File => None,
    }
}

fn option(answer: &str, options: &[String]) -> Option<String> {
    let (words, said) = (text::words(answer), bare_yes_or_no(answer));
    let is_meant = |option: &&String| {
        text::words(option) == words || said.is_some() && bare_yes_or_no(option) == said
    };
    options.iter().find(is_meant).cloned()
}

/// "Yes, if it is paid for" is more than a yes.
fn bare_yes_or_no(answer: &str) -> Option<bool> {
    let (lead, rest) = leading_yes_or_no(answer);
    lead.filter(|_| !rest.contains(char::is_alphanumeric))
}

/// What most forms ask, for a board that does not publish its own.
pub fn usual_questions(job: &Job) -> Vec<FormQuestion> {
    let place = match rights::places(job)[..] {
        [country] => place_name(country),
        _ => "the country where this role is based".to_owned(),
    };
    let authorized = format!("Are you legally authorized to work in {place}?");
    let unsponsored = format!("Are you authorized to work in {place} without sponsorship?");
    let questions = [
        ("Full name", FieldType::Text),
        ("Email", FieldType::Text),
        ("Phone", FieldType::Text),
        ("Current location", FieldType::Text),
        ("LinkedIn profile", FieldType::Text),
        (&authorized, FieldType::Boolean),
        (&unsponsored, FieldType::Boolean),
        ("Will you now or in the future require visa sponsorship?", FieldType::Boolean),
        ("Years of experience", FieldType::Text),
        ("Salary expectations", FieldType::Text),
        ("Earliest start date", FieldType::Text),
        ("Are you willing to relocate?", FieldType::Text),
        ("How did you hear about this role?", FieldType::Text),
    ];
    let field = |(question, field_type): (&str, FieldType)| FormQuestion {
        question: question.to_owned(),
        field_type,
        required: false,
        options: None,
        group: QuestionGroup::General,
    };
    questions.map(field).into()
}

#[cfg(test)]
mod tests;
