//! What can be checked in a language that the gate cannot read: figures and names.

use jobwire_fit::skills;
use jobwire_text::Word;

use super::clause::Sentence;
use super::evidence::Evidence;
use super::quantity::quantities;
use super::{Rejection, Verdict};

/// Before an employer's name.
const AT: [&str; 5] = ["bei", "chez", "bij", "presso", "hos"];

pub fn check(sentence: &Sentence, evidence: &Evidence) -> Verdict {
    let stated = evidence
        .lines
        .iter()
        .flat_map(|line| &line.quantities)
        .chain(evidence.posting.quantities());
    // "8 Millionen" is read as 8, and "8M" as eight million.
    let is_stated = |value: f64| {
        stated.clone().any(|it| [1.0, 1e3, 1e6, 1e9].iter().any(|scale| it.value == value * scale))
    };
    let years = evidence.seeker.and_then(|it| it.facts.years).unwrap_or_default();
    for said in quantities(sentence.text) {
        let written = &sentence.text[said.span.clone()];
        let may_be_years = said.unit.is_empty() && said.value <= years.ceil();
        if written.contains(char::is_numeric) && !is_stated(said.value) && !may_be_years {
            return Err(Rejection::Figure(written.to_owned()));
        }
    }
    let is_known = |word: &Word| {
        evidence.words.contains(&*word.folded) || evidence.posting.words.contains(&*word.folded)
    };
    let is_new = |at: usize| {
        sentence
            .words
            .get(at)
            .is_some_and(|it| !is_known(it) && sentence.written(it).starts_with(char::is_uppercase))
    };
    for at in (1..sentence.words.len()).filter(|at| is_new(*at)) {
        let written = sentence.written(&sentence.words[at]);
        let is_a_tool =
            skills::named(written).is_some_and(|it| it.is_tool() && !evidence.skills.contains(&it));
        if is_a_tool || AT.contains(&&*sentence.words[at - 1].folded) && is_new(at + 1) {
            return Err(Rejection::Name(written.to_owned()));
        }
    }
    Err(Rejection::Foreign)
}
