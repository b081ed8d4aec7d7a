//! A form's question, read for what it is after.

use std::sync::LazyLock;

use jobwire_fit::skills::Skill;
use jobwire_protocol::{FieldType, FormQuestion};
use jobwire_text::lexicon::{Lexicon, Spelling};
use jobwire_text::{sentences, spaced, words, words_of};
use serde::Deserialize;

use crate::gate::{Terms, term};
use crate::prose::{leading_yes_or_no, skills_named};

pub static CUES: LazyLock<Lexicon<Cue>> =
    LazyLock::new(|| Lexicon::parse(Spelling::Words, include_str!("cues.txt")));

/// The classes of `cues.txt`.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cue {
    Elsewhere,
    Current,
    Latest,
    Earlier,
    First,
    Without,
    Internship,
    Ever,
    Or,
    FirstName,
    LastName,
    Name,
    Email,
    Phone,
    Street,
    Address,
    Postcode,
    City,
    State,
    Country,
    Lives,
    Linkedin,
    Github,
    Website,
    Work,
    Employer,
    Title,
    Job,
    Start,
    End,
    Date,
    Years,
    Overall,
    Leading,
    Done,
    Expert,
    Study,
    School,
    Subject,
    Grade,
    Graduation,
    Studying,
    HighSchool,
    Associate,
    Bachelor,
    Master,
    Doctorate,
    Particular,
    Credential,
    Expiry,
    Number,
    Issued,
    Compact,
    Speaks,
    None,
    Basic,
    Fair,
    Fluent,
    Native,
    Notice,
    Soon,
    Relocation,
    Assistance,
    Pay,
    Hope,
    Hourly,
    Monthly,
    OtherPay,
}

pub struct Asked<'a> {
    pub field: &'a FormQuestion,
    /// Without the employer's name.
    pub text: String,
    pub names_the_employer: bool,
    pub is_yes_or_no: bool,
    pub skills: Vec<Skill>,
    /// The words that no cue accounts for, outside hints in brackets.
    pub rest: Terms,
    cues: Vec<Cue>,
}

impl<'a> Asked<'a> {
    pub fn new(field: &'a FormQuestion, employer: &str) -> Self {
        let name = words(employer);
        let mut text = field.question.clone();
        let said = words_of(&text);
        let start = said.iter().position(|word| {
            name.first().is_some_and(|first| word.folded == first)
                && text[word.span.clone()].starts_with(char::is_uppercase)
        });
        if let Some(start) = start {
            let length = said[start..]
                .iter()
                .zip(&name)
                .take_while(|(word, own)| word.folded == **own)
                .count();
            text.replace_range(said[start].span.start..said[start + length - 1].span.end, "us");
        }
        let words = spaced(&text);
        let opening = spaced(sentences(&text).find(|it| it.contains('?')).unwrap_or(&text));
        let is_us = [
            " for us ",
            " with us ",
            " here ",
            " our company ",
            " this company ",
            " our organization ",
            " rehire ",
            " returning employee ",
        ];
        let options = field.options.as_deref().unwrap_or_default();
        let opens_so = [" do ", " are ", " have ", " is ", " did ", " does ", " were ", " will "]
            .iter()
            .any(|it| opening.starts_with(it));
        // An opening sentence only sets the scene.
        let asking = sentences(&text)
            .find(|it| it.contains('?'))
            .or(sentences(&text).last())
            .unwrap_or(&text);
        let bare =
            asking.split(['(', '[']).find(|part| !part.trim().is_empty()).unwrap_or_default();
        let is_anothers =
            [" referen", " referee", " emergency "].iter().any(|it| words.contains(it));
        let is_asking = |cue: &Cue| {
            !matches!(
                cue,
                Cue::Elsewhere | Cue::Assistance | Cue::Start | Cue::End | Cue::Credential
            ) || CUES.all(bare).contains(cue)
                || *cue == Cue::Elsewhere && is_anothers
        };
        let cues = CUES.all(&text).into_iter().filter(is_asking).collect();

        let folded = jobwire_text::words(bare);
        let others = CUES.tag(&folded).into_iter().filter(|tag| tag.class.is_none());
        Self {
            field,
            names_the_employer: start.is_some() || is_us.iter().any(|it| words.contains(it)),
            is_yes_or_no: match options {
                [] => field.field_type == FieldType::Boolean || opens_so,
                _ => options.iter().filter(|it| leading_yes_or_no(it).0.is_some()).count() >= 2,
            },
            skills: skills_named(&text),
            rest: others
                .filter_map(|tag| term(&folded[tag.words.start]))
                .filter(|it| !ASKING.contains(&it.as_str()))
                .collect(),
            cues,
            text,
        }
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.cues.contains(&cue)
    }

    pub fn has_any(&self, cues: &[Cue]) -> bool {
        cues.iter().any(|cue| self.has(*cue))
    }

    pub fn options(&self) -> &'a [String] {
        self.field.options.as_deref().unwrap_or_default()
    }
}

/// As terms: words of asking, which say nothing of the subject.
const ASKING: [&str; 29] = [
    "attain",
    "territori",
    "whole",
    "tick",
    "paste",
    "region",
    "length",
    "immedi",
    "applic",
    "candid",
    "highest",
    "name",
    "link",
    "url",
    "legal",
    "primari",
    "best",
    "roughli",
    "formal",
    "pleas",
    "enter",
    "indic",
    "choose",
    "list",
    "specifi",
    "industri",
    "pay",
    "type",
    "verify",
];
