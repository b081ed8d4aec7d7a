//! Whether a clause that nothing negates is an offer to sponsor.
//!
//! An offer needs positive evidence: the employer promises it, or lists it as a perk. Handling
//! visas as part of the job, or as the employer's product, is not an offer.

use super::super::classes::Classes;
use super::super::prose::{Section, Sentence};
use super::Stance;
use super::clause::{Clause, REACH};
use super::terms::Term::*;

pub fn stance(clause: &Clause, sentence: &Sentence) -> Option<Stance> {
    let is_about_hiring = clause.names_immigration() || can_only_mean_visas(clause);
    if !is_about_hiring || describes_work(clause, sentence) {
        None
    } else if is_in_doubt(clause) {
        (clause.is_explicit() && !clause.near().contains(&Ask)).then_some(Stance::InDoubt)
    } else if clause.near().contains(&Unreal) {
        Some(Stance::WouldLike)
    } else if is_promised(clause) {
        // "For our other roles".
        let is_for_others =
            clause.terms.ends_with(&[Link, Elsewhere]) && sentence.text.contains(" other ");
        Some(if is_for_others { Stance::RefusesSome } else { extent(clause) })
    } else {
        is_listed_perk(clause, sentence).then_some(Stance::Lists)
    }
}

/// A negation that the rules could not attach to anything may still govern the topic.
fn is_in_doubt(clause: &Clause) -> bool {
    let has_own_verb = clause.after().head(3).contains(&Offer);
    let has_stray_negation = clause.before().contains(&Not) && !clause.before().contains(&If);
    clause.near().has_any(&[Not, Reject, Ask])
        || clause.terms.ends_with(&[Not])
        || (has_stray_negation && !has_own_verb)
}

fn extent(clause: &Clause) -> Stance {
    let terms = clause.terms;
    let adds_transfers = terms.windows(2).any(|pair| matches!(pair, [And | Or, Transfer]));
    let goes_beyond_transfers = terms.contains(&New) || (adds_transfers && !terms.contains(&Only));
    if terms.ends_with(&[Elsewhere, Link, This, Role]) || terms.ends_with(&[Elsewhere, This, Role])
    {
        Stance::RefusesThisRole
    } else if terms.contains(&Transfer) && !goes_beyond_transfers {
        Stance::TransfersOnly
    } else if terms.contains(&Elsewhere) && terms.contains(&Only) {
        Stance::RefusesSome
    } else if clause.sentence.has_any(&[Hedge, Consider, Only, Elsewhere, Always]) {
        Stance::MayOffer
    } else {
        Stance::Offers
    }
}

fn describes_work(clause: &Clause, sentence: &Sentence) -> bool {
    let (before, after) = (clause.before(), clause.after());
    let has_duty = if clause.is_explicit() {
        let doer = before.last_of(&[Duty, We]).map(|at| before[at]);
        before.tail(3).contains(&Duty)
            || after.head(1) == [Duty]
            || (doer == Some(Duty) && before.head(3).contains(&Duty))
    } else {
        clause.terms.contains(&Duty)
    };
    let is_listed_task = matches!(sentence.section, Section::Duties | Section::Wishes)
        && sentence.is_item
        && !before.has_any(&[We, Consider])
        && !after.contains(&Offer);
    // "Support relocation and visas" is an order; "Support with visas" is a perk.
    let is_an_order = matches!(clause.sentence, [Help, next, ..] if !matches!(next, Link | And | Applicant))
        && sentence.section != Section::Benefits
        && !after.contains(&Offer);
    has_duty || is_listed_task || is_an_order
}

/// Without a word for visas, "sponsorship" counts only in a short clause with no other object.
fn can_only_mean_visas(clause: &Clause) -> bool {
    let (before, after) = (clause.before(), clause.after());
    let has_relocation = clause.terms.contains(&Relocation);
    // "CFA sponsorship", "looking for a sponsor", "mentoring, coaching and sponsorship".
    let is_of_another_kind =
        matches!(
            (before, clause.head()),
            ([.., Other], Sponsorship) | ([.., Other, Link] | [.., Help | Offer], Sponsor)
        ) || (before.contains(&Comma) && !has_relocation && !after.contains(&Offer));
    let object =
        after.iter().find(|term| !matches!(term, Link | Offer | Hedge | Able | Comma | Consider));
    let is_for_a_hire = match object {
        None | Some(This | Role | Relocation | Us | Nation | Foreigner | If) => true,
        Some(Applicant) => after.count_of(Other) <= 1 && !after.ends_with(&[Applicant, Other]),
        Some(And | Or) => has_relocation,
        Some(_) => after.has_any(&[Role, Applicant]) && after.head(3).has_any(&[Offer, Consider]),
    };
    is_for_a_hire && !is_of_another_kind && clause.terms.count_of(Other) <= 3
}

/// The employer says that it does, can or may.
fn is_promised(clause: &Clause) -> bool {
    let (before, after) = (clause.before(), clause.after());
    // A field whose value is unknown promises nothing, whatever its label says.
    if matches!(after, [.., Colon] | [.., Colon, Other] | [.., Colon, Other, Other]) {
        return false;
    }
    let is_ours = before.contains(&We);
    // "You must provide proof of sponsorship."
    if before.contains(&Must) && !is_ours && !after.contains(&Offer) {
        return false;
    }
    let has_subject = match before {
        // French puts the object first: "nous vous accompagnons".
        [.., We, Applicant] => true,
        [.., Applicant] | [.., Applicant, _] => false,
        [.., Hedge] => true,
        // The employer by name: "Tarnwick sponsors visas".
        [Other] | [Other, Other] => {
            clause.head() == Sponsor && after.head(1).has_any(&[Visa, Us, Nation])
        }
        _ => before.tail(3).has_any(&[We, Able]),
    };
    let is_the_verb = matches!(clause.head(), Sponsor | Help) && has_subject;
    let is_the_object = before.tail(REACH).contains(&Offer)
        || before.tail(3).contains(&Consider)
        || (is_ours && (before.contains(&Offer) || before.tail(REACH).contains(&Help)));
    let is_the_subject = (after.head(REACH).has_any(&[Offer, Consider])
        && after.head(1) != [Colon])
        || matches!(after, [Able | Help, We, ..]);
    is_the_verb || is_the_object || is_the_subject
}

/// A phrase with no verb, among perks: "Visa sponsorship and relocation support".
fn is_listed_perk(clause: &Clause, sentence: &Sentence) -> bool {
    let (terms, after) = (clause.terms, clause.after());
    let is_in_benefits = sentence.section == Section::Benefits;
    let is_among_perks = is_in_benefits || terms.contains(&Relocation);
    let stands_alone = clause.is_explicit()
        && sentence.section != Section::Requirements
        && terms.count_of(Other) <= 2;
    let is_heading = (!sentence.is_item && !is_in_benefits && clause.sentence.len() <= 2)
        || terms.last() == Some(&Colon)
        || (after.contains(&Colon) && !(is_among_perks && terms.contains(&Help)));
    // "Visa sponsorship varies" says something of it that these rules do not know.
    let has_unknown_verb = after.head(1) == [Other];
    let has_unknown_value = after == [Comma, Other] && !is_among_perks;
    let is_qualified = clause.sentence.has_any(&[Not, Must, Transfer])
        || after.head(2).contains(&Need)
        || clause.before().has_any(&[Need, Hold]);
    clause.names_immigration()
        && (is_among_perks || stands_alone)
        && !(is_heading || has_unknown_verb || has_unknown_value || is_qualified)
}
