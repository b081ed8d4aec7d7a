//! An application form: the fields that a job's questions become, and what was sent in them.

use serde::{Deserialize, Serialize};

use crate::crypto;
use crate::error::{Error, Result};
use crate::protocol::FormQuestion;

/// In characters.
pub const LONGEST_ANSWER: usize = 10_000;

/// One of the job's own questions.
pub struct Field<'a> {
    /// Follows the wording, so that an answer never lands under a question that was edited meanwhile.
    pub name: String,
    pub question: &'a FormQuestion,
    /// Empty where any text will do.
    pub choices: &'a [String],
}

/// What an applicant sent, before any of it is checked.
#[derive(Default)]
pub struct Form {
    pub values: Vec<(String, String)>,
    /// The resume's name and content.
    pub file: Option<(String, Vec<u8>)>,
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub question: String,
    pub answer: String,
}

pub fn fields(questions: &[FormQuestion]) -> impl Iterator<Item = Field<'_>> {
    questions.iter().map(|question| Field {
        name: format!("answer_{}", &crypto::sha256(&question.question)[..8]),
        question,
        choices: question.options.as_deref().unwrap_or_default(),
    })
}

impl Field<'_> {
    pub fn label(&self) -> String {
        let FormQuestion { question, required, .. } = self.question;
        if *required { question.clone() } else { format!("{question} (optional)") }
    }

    fn read(&self, form: &Form) -> Result<String> {
        let given = form.text(&self.name);
        let is_offered =
            self.choices.is_empty() || self.choices.iter().any(|one| one.trim() == given);
        let advice = match given {
            "" if self.question.required => "needs an answer".to_owned(),
            _ if given.is_empty() || is_offered => return Ok(given.to_owned()),
            _ => format!("takes one of: {}", self.choices.join(", ")),
        };
        Err(Error::invalid(format!("“{}” {advice}.", self.question.question)))
    }
}

impl Form {
    /// Empty if the field was.
    pub fn text(&self, name: &str) -> &str {
        let field = self.values.iter().find(|(field, _)| field == name);
        field.map_or("", |(_, value)| value.trim())
    }

    /// The cover letter and the answers to `questions`, without those left empty.
    pub(super) fn answers(&self, questions: &[FormQuestion]) -> Result<Vec<Answer>> {
        let letter = self.text("cover_letter").to_owned();
        let mut answers = vec![Answer { question: "Cover letter".to_owned(), answer: letter }];
        for field in fields(questions) {
            let question = field.question.question.clone();
            answers.push(Answer { question, answer: field.read(self)? });
        }
        answers.retain(|one| !one.answer.is_empty());
        match answers.iter().find(|one| one.answer.chars().count() > LONGEST_ANSWER) {
            None => Ok(answers),
            Some(Answer { question, .. }) => Err(Error::invalid(format!(
                "“{question}” takes up to {LONGEST_ANSWER} characters."
            ))),
        }
    }
}
