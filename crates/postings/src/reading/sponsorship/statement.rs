//! What one sentence says of sponsoring a visa: an offer, a refusal, or nothing.
//!
//! Each clause is judged by its topic, by whether a negation governs that topic, and by who
//! speaks. Anything unclear says nothing.

use super::super::classes::Classes;
use super::super::prose::{Section, Sentence};
use super::clause::{Clause, REACH, SPONSORING};
use super::terms::Term::{self, *};
use super::terms::clauses;
use super::{Stance, offer};

pub fn stances(terms: &[Term], sentence: &Sentence) -> Vec<Stance> {
    if terms.contains(&Indifferent) {
        return Vec::new();
    }
    if let Some(stance) = answered_field(own_field(terms)) {
        return vec![stance];
    }
    let (mut stances, mut has_stray_negation) = (Vec::new(), false);
    for clause in clauses(terms) {
        let stance = match Clause::new(clause, terms) {
            Some(clause) => stance(&clause, sentence),
            None => stances.last().and_then(|earlier| afterthought(clause, *earlier)),
        };
        let is_negative = stance.is_some_and(|stance| !stance.is_offer());
        has_stray_negation |= !is_negative && has_unexplained_negation(clause);
        stances.extend(stance);
    }
    let doubted = |stance: Stance| {
        if has_stray_negation && stance.is_offer() { Stance::InDoubt } else { stance }
    };
    stances.into_iter().map(doubted).collect()
}

/// A negation is explained if it is supposed, or has an object that is plainly not the offer.
pub fn has_unexplained_negation(clause: &[Term]) -> bool {
    const MATTERS: [Term; 4] = [Relocation, OtherMatter, Always, Need];
    // An applicant may lack these. A role that lacks them cannot be sponsored.
    const RIGHTS: [Term; 5] = [Citizen, Hold, Visa, WorkRight, Settled];
    (0..clause.len()).filter(|at| clause[*at] == Not).any(|at| {
        let own = clause.around(at, &[Comma, And]);
        !own.contains(&If)
            && !own.has_any(&MATTERS)
            && (own.contains(&This) || !own.has_any(&RIGHTS))
    })
}

/// The field on sponsorship in a row of fields: "Remote: No | Visa sponsorship: Yes | Travel: No".
fn own_field(terms: &[Term]) -> &[Term] {
    let Some(topic) = terms.first_of(&SPONSORING) else { return terms };
    let mut colons = (topic..terms.len()).filter(|at| terms[*at] == Colon);
    let Some(own) = colons.next() else { return terms };
    let comma_between =
        |from: usize, to: usize| terms[..to].last_of(&[Comma]).filter(|at| *at > from);
    let start = terms[..topic].last_of(&[Colon]).and_then(|colon| comma_between(colon, topic));
    let end = colons.next().and_then(|next| comma_between(own, next)).filter(|at| {
        let rest = &terms[*at..];
        !rest.has_any(&SPONSORING) && !rest.has_any(&[This, Visa, Transfer])
    });
    &terms[start.map_or(0, |at| at + 1)..end.unwrap_or(terms.len())]
}

/// "Visa sponsorship available: No", and the same as a question with its answer.
fn answered_field(terms: &[Term]) -> Option<Stance> {
    let split = terms
        .last_of(&[Colon, Question])
        .or_else(|| terms.first_of(&[Comma]).filter(|at| *at <= 2))?;
    let (label, answer) = (&terms[..split], &terms[split + 1..]);
    let is_field = Clause::new(label, label)?.is_about_sponsoring()
        && !label.has_any(&[Need, Without, Not, OffTopic])
        && !answer.has_any(&SPONSORING);
    let opening = answer.split(|term| matches!(term, Comma | Break)).next()?;
    if !is_field || opening.count_of(Other) > 1 || opening.has_any(&[Need, Must, Relocation, Ask]) {
        return None;
    }
    match (opening.contains(&Not), opening.has_any(&[Yes, Offer, Hedge])) {
        (true, _) if answer.contains(&Yes) => None,
        (true, _) if opening.contains(&Always) => Some(Stance::Caveat),
        (true, _) => Some(Stance::Refuses),
        (false, true) if answer.contains(&Transfer) => Some(Stance::TransfersOnly),
        (false, true) if answer.has_any(&[Hedge, Only, If, Not]) => Some(Stance::MayOffer),
        (false, true) => Some(Stance::Offers),
        (false, false) => None,
    }
}

/// A clause that leaves its topic out: "…, but not for this role", "…; we do take transfers".
fn afterthought(clause: &[Term], earlier: Stance) -> Option<Stance> {
    let is_negated = clause.has_any(&[Not, Reject]);
    let is_bare =
        clause.count_of(Other) <= 1 && !clause.has_any(&[Always, Relocation, Need, Applicant]);
    match earlier {
        Stance::Refuses | Stance::RefusesThisRole if clause.contains(&Transfer) && !is_negated => {
            Some(Stance::TransfersOnly)
        }
        Stance::Offers | Stance::MayOffer | Stance::WouldLike if is_negated && is_bare => {
            Some(refusal(clause))
        }
        _ => None,
    }
}

fn stance(clause: &Clause, sentence: &Sentence) -> Option<Stance> {
    let is_asked = clause.sentence.last() == Some(&Question) || clause.before().contains(&Ask);
    if clause.is_off_topic() || (is_asked && !clause.before().contains(&We)) {
        None
    } else if clause.is_done_without() {
        demand(clause)
    } else if let Some(need) = clause.need() {
        verdict_on_need(clause, need)
    } else if !clause.is_about_sponsoring() {
        verdict_on_visa(clause, sentence)
    } else if clause.is_negated() || sentence.section == Section::Exclusions {
        let describes_work = clause.terms.contains(&Duty) && !clause.terms.has_any(&SPONSORING);
        (!describes_work).then(|| refusal(clause.terms))
    } else if is_asked {
        None
    } else {
        offer::stance(clause, sentence)
    }
}

/// How far a refusal reaches.
fn refusal(clause: &[Term]) -> Stance {
    let names_this_role = clause.contains(&This);
    let is_partial = clause.contains(&Elsewhere) && !clause.ends_with(&[This, Role]);
    if clause.contains(&Always) && !clause.contains(&Reject) {
        Stance::Caveat
    } else if is_partial || clause.windows(2).any(|pair| pair == [Not, Hedge]) {
        Stance::RefusesSome
    } else if names_this_role {
        Stance::RefusesThisRole
    } else {
        Stance::Refuses
    }
}

/// The applicant is to manage without sponsorship: a refusal, unless it is a wish or a supposition.
fn demand(clause: &Clause) -> Option<Stance> {
    let (before, sentence) = (clause.before(), clause.sentence);
    let is_wish = clause.near().contains(&Prefer) || before.head(2).contains(&Prefer);
    // "Do not apply if you cannot work without sponsorship" negates more than the need.
    let negations = sentence.count_of(Not) + usize::from(before.contains(&Without));
    let is_supposed = before.around(before.len(), &[Comma]).contains(&If)
        && !sentence.has_any(&[Only, Must])
        && negations < 2;
    let stance = if before.contains(&Elsewhere) { Stance::RefusesSome } else { Stance::Refuses };
    (!is_wish && !is_supposed).then_some(stance)
}

/// What becomes of those who need sponsorship.
fn verdict_on_need(clause: &Clause, need: usize) -> Option<Stance> {
    let (lead, sentence) = (&clause.terms[..need], clause.sentence);
    let is_denied = lead.last_of(&[Not]).is_some_and(|not| {
        lead.len() - not <= REACH && !lead[not..].has_any(&[Consider, Help, Offer, Applicant])
    });
    if is_denied {
        // "You do not need a visa" reassures; "you must not need a visa" refuses.
        return demand(clause).filter(|_| clause.is_about_sponsoring() || lead.contains(&Must));
    }
    let mut negated = sentence.split(|term| *term == Not).skip(1);
    let is_turned_away = sentence.contains(&Reject)
        || negated.any(|rest| {
            rest.head(4).has_any(&[Consider, Offer, Help]) || rest.head(1) == [Applicant]
        })
        || sentence.ends_with(&[Not, Able]);
    if is_turned_away {
        let is_about_applicants = clause.is_about_sponsoring() || lead.has_any(&[Applicant, If]);
        return is_about_applicants.then(|| refusal(clause.terms));
    }
    let is_helped = sentence.last_of(&[We]).map(|we| &sentence[we..]).is_some_and(|promise| {
        promise.head(4).has_any(&[Help, Offer])
            && !promise.has_any(&[OffTopic, Ask])
            && promise.count_of(Other) <= 2
    });
    let is_welcome = clause.is_about_sponsoring()
        && sentence.has_any(&[Welcome, Consider])
        && !sentence.contains(&Ask);
    ((is_helped || is_welcome) && !sentence.has_any(&[Not, Must, Duty, Only]))
        .then_some(Stance::MayOffer)
}

/// No word of sponsoring or help: "we do not provide work permits", "H-1B transfers welcome".
fn verdict_on_visa(clause: &Clause, sentence: &Sentence) -> Option<Stance> {
    let (terms, before) = (clause.terms, clause.before());
    if terms.has_any(&[Duty, Without, Must, If]) {
        return None;
    }
    if matches!(clause.sentence, [Visa, And, Relocation] | [Relocation, And, Visa]) {
        return (sentence.section == Section::Benefits).then_some(Stance::Lists);
    }
    // "No agencies, no H-1B", but not "No visa, no problem".
    let lists_visas = matches!(clause.terms, [Not, Visa, rest @ ..] | [Colon, Not, Visa, rest @ ..]
        if rest.iter().all(|term| matches!(term, Visa | Comma | Or | And)))
        && clause.terms == clause.sentence;
    if lists_visas || clause.near() == [Not, Visa] && clause.sentence.count_of(Not) > 1 {
        let reassures = clause.sentence.has_any(&[Welcome, We, Help, Offer, Need, Question]);
        let is_heading = lists_visas && !sentence.text.ends_with('.') && clause.terms.len() == 2;
        return (!reassures && !is_heading).then_some(Stance::Refuses);
    }
    if turns_holders_away(clause) {
        return Some(refusal(terms));
    }
    if terms.contains(&Transfer) && !terms.contains(&Not) {
        let is_taken = terms.has_any(&[Welcome, Consider, Offer, Only, Able]);
        return is_taken.then_some(Stance::TransfersOnly);
    }
    if !matches!(before, [.., Offer] | [.., Offer, Us | Nation | Applicant | New]) {
        None
    } else if terms.contains(&Not) {
        (clause.is_negated() && !before.contains(&Applicant)).then(|| refusal(terms))
    } else {
        (before.tail(4).contains(&We) && !terms.has_any(&[Unreal, Hold])).then_some(Stance::Offers)
    }
}

/// "No OPT candidates", "those on an H-1B are not eligible", "we cannot hire people on a visa".
fn turns_holders_away(clause: &Clause) -> bool {
    let (terms, before) = (clause.terms, clause.before());
    let kinds = clause.after().iter().take_while(|term| matches!(term, Visa | Or | And | Comma));
    let rest = &clause.after()[kinds.count()..];
    let has_holder = before.tail(3).contains(&Applicant) || rest.head(1) == [Applicant];
    let is_refused = match (before, rest) {
        ([.., Not], [Applicant] | [Applicant, Comma | Link, ..]) => true,
        (
            _,
            [Not, Consider | Offer, ..]
            | [Able, Not, Consider, ..]
            | [Applicant, Not, Consider | Offer, ..]
            | [Reject, ..]
            | [Applicant, Reject, ..],
        ) => true,
        _ => before.last_of(&[Not]).is_some_and(|not| {
            let from_not = &before[not..];
            // "Hire" reads as the person hired.
            (from_not.head(4).contains(&Consider) || from_not.head(4).count_of(Applicant) > 1)
                && from_not.len() <= 2 * REACH
                && !rest.head(2).contains(&Other)
        }),
    };
    let negations = terms.count_of(Not) + terms.count_of(Reject);
    has_holder && is_refused && negations == 1 && !terms.has_any(&[Transfer, Need, WorkRight])
}
