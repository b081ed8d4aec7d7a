//! What the sentences on either side do to an offer. Alone, each of these would read as one:
//! the second line of "We cannot offer / H-1B sponsorship", and "We sponsor visas" before "This
//! role does not qualify".

use super::super::classes::Classes;
use super::super::prose::{Prose, Sentence};
use super::Stance;
use super::clause::REACH;
use super::statement::has_unexplained_negation;
use super::terms::Term::*;
use super::terms::{clauses, terms};

/// A longer neighbour is about something of its own, in bytes.
const LONGEST_NEIGHBOUR: usize = 200;

/// The stance that takes the place of an offer in `sentence`, with the text that shows it.
pub fn against_offer<'a>(prose: &'a Prose, sentence: &Sentence) -> Option<(Stance, &'a str)> {
    broken_off(prose, sentence).or_else(|| taken_back(prose, sentence))
}

/// The line above stops in the middle of a negation.
fn broken_off<'a>(prose: &'a Prose, sentence: &Sentence) -> Option<(Stance, &'a str)> {
    let (above, both) = prose.preceding(sentence).filter(|_| !sentence.is_item)?;
    if !above.ends_with(|last: char| last.is_alphanumeric() || last == ',') {
        return None;
    }
    let terms =
        terms(&above[above.floor_char_boundary(above.len().saturating_sub(LONGEST_NEIGHBOUR))..]);
    let clause = clauses(&terms).last()?;
    let not = clause.last_of(&[Not, Reject, Without])?;
    let (subject, rest) = (&clause[..not], &clause[not + 1..]);
    let lacks_object =
        subject.contains(&We) && rest.iter().all(|it| matches!(it, Able | Link | Offer | Help));
    let may_reach =
        rest.len() <= 2 * REACH && !matches!(rest, [OtherMatter, ..]) && !subject.is_empty();
    may_reach.then_some((if lacks_object { Stance::Refuses } else { Stance::InDoubt }, both))
}

/// The next sentence denies something of this role, and may not say what.
fn taken_back<'a>(prose: &'a Prose, sentence: &Sentence) -> Option<(Stance, &'a str)> {
    let (next, both) = prose.following(sentence)?;
    if next.len() > LONGEST_NEIGHBOUR || next.ends_with([':', '?']) {
        return None;
    }
    let terms = terms(next);
    let is_denial = terms.contains(&Reject) || has_unexplained_negation(&terms);
    let says_no_more = terms.iter().all(|term| {
        matches!(term, This | Role | Not | Reject | Consider | Offer | Able | Link | Comma | Break)
    });
    match (is_denial, terms.contains(&This), says_no_more) {
        (true, true, true) => Some((Stance::RefusesThisRole, both)),
        (true, true, false) | (true, false, true) => Some((Stance::InDoubt, both)),
        _ => None,
    }
}
