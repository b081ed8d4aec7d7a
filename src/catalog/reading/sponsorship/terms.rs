//! The classes of words that the sponsorship rules reason with. `terms.toml` holds the words.

use std::sync::LazyLock;

use serde::Deserialize;

use super::super::lexicon::Lexicon;

static TERMS: LazyLock<Lexicon<Term>> =
    LazyLock::new(|| Lexicon::from_toml(include_str!("terms.toml")));

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Term {
    // What is spoken of.
    Sponsor,
    Sponsorship,
    /// A compound that is both topic and help, such as `Visumsunterstützung`.
    VisaHelp,
    Visa,
    WorkRight,
    Transfer,
    Relocation,
    Citizen,
    /// A status that needs no nation beside it, such as `green card holder`.
    Settled,
    Foreigner,
    Clearance,
    UsClearance,
    /// Vetting that is open to people who are not citizens, or is not the United States'.
    OtherVetting,
    Us,
    Nation,
    Permanent,
    // What shows that a sentence is about something else.
    OffTopic,
    Duty,
    Travel,
    Equality,
    ExportLicence,
    Indifferent,
    // Who.
    We,
    Applicant,
    Role,
    // What is said of it.
    Offer,
    Able,
    Help,
    Consider,
    Welcome,
    Reject,
    Need,
    Must,
    Hold,
    Only,
    Prefer,
    Yes,
    Not,
    Without,
    Hedge,
    /// Turns a negation into a caveat: not `every role`, not `guaranteed`.
    Always,
    /// Narrows a statement to other roles or places.
    Elsewhere,
    New,
    /// Wished for, past or planned, but not so today.
    Unreal,
    Ask,
    If,
    // Structure.
    And,
    Or,
    Comma,
    Colon,
    Question,
    Break,
    Link,
    /// Carries no meaning here, and is dropped.
    Filler,
    #[default]
    Other,
}

pub fn terms(text: &str) -> Vec<Term> {
    let mut terms = TERMS.classify(text);
    terms.retain(|term| *term != Term::Filler);
    terms
}

/// Splits at a contrast or a semicolon, and where `we` starts a new statement.
pub fn clauses(sentence: &[Term]) -> impl Iterator<Item = &[Term]> {
    sentence.chunk_by(|left, right| {
        !matches!(
            (left, right),
            (_, Term::Break) | (Term::Comma | Term::And | Term::Colon, Term::We)
        )
    })
}
