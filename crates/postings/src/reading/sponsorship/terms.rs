//! The classes of words that the sponsorship rules reason with. `terms.txt` holds the words.

use std::sync::LazyLock;

use jobwire_text::lexicon::{Lexicon, Spelling};
use serde::Deserialize;

use super::super::classes::Classes;

static TERMS: LazyLock<Lexicon<Term>> =
    LazyLock::new(|| Lexicon::parse(Spelling::WordsAndMarks, include_str!("terms.txt")));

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
    /// `USC` or `GC`, which are a status only beside each other or "only".
    ShortStatus,
    /// Having lived somewhere, which a visa holder may have.
    Resident,
    Foreigner,
    Clearance,
    /// A clearance that may as well be medical, or for customs.
    AnyClearance,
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
    /// Indifferent to what follows it, which may be anything.
    Regardless,
    // Who.
    We,
    Applicant,
    /// Already employed there: with "only", that leaves an applicant out.
    Insider,
    /// Kept only where it points at the role.
    This,
    Role,
    /// Stands for the two above.
    ThisRole,
    /// Often refused in the same breath as a visa is offered.
    OtherMatter,
    // What is said of it.
    Offer,
    /// Offers what follows it, but says nothing of what came before.
    Including,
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
    let mut terms = TERMS.classify(&format!("^{text}"));
    terms.retain(|term| *term != Term::Filler);
    while let Some(at) = terms.first_of(&[Term::ThisRole]) {
        terms.splice(at..=at, [Term::This, Term::Role]);
    }
    (0..terms.len())
        .filter_map(|at| in_context(&terms[..at], terms[at], &terms[at + 1..]))
        .collect()
}

/// Settles the words whose meaning depends on their neighbours.
fn in_context(before: &[Term], term: Term, after: &[Term]) -> Option<Term> {
    use Term::*;
    const TOPICS: [Term; 6] = [Sponsor, Sponsorship, VisaHelp, Visa, WorkRight, Citizen];

    Some(match (before, term, after) {
        (_, This, [Role, ..] | [Other | OffTopic | Duty, Role, ..]) => This,
        // "This sales position" is a role, and no more about sales than any other.
        (_, This, _) | ([.., This], Other | OffTopic | Duty, [Role, ..]) => return None,
        (_, ShortStatus, _) if before.tail(2).contains(&ShortStatus) => Settled,
        (_, ShortStatus, _) if after.head(2).has_any(&[ShortStatus, Only]) => Settled,
        (_, ShortStatus, _) => Other,
        (_, Insider, _) if before.tail(4).contains(&Only) || after.head(1) == [Only] => Elsewhere,
        (_, Insider, _) => Applicant,
        (_, Including, _) if before.has_any(&TOPICS) => Link,
        (_, Including, _) => Offer,
        (_, Regardless, _) if after.around(0, &[Comma, Break]).has_any(&TOPICS) => Indifferent,
        (_, Regardless, _) => Other,
        ([.., Us | Hold] | [], AnyClearance, _) => Clearance,
        (_, AnyClearance, _) if before.has_any(&[UsClearance, OtherVetting]) => Clearance,
        (_, AnyClearance, _) => OffTopic,
        _ => term,
    })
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
