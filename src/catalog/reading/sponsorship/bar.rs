//! Demands that shut out anyone who needs a visa: citizenship, settled status, a clearance.

use super::super::lexicon::Classes;
use super::super::prose::{Section, Sentence};
use super::Stance;
use super::terms::Term::{self, *};
use super::terms::clauses;

pub fn stances(terms: &[Term], sentence: &Sentence, is_in_us: bool) -> Vec<Stance> {
    if terms.has_any(&[Equality, Indifferent]) || terms.last() == Some(&Question) {
        return Vec::new();
    }
    clauses(terms)
        .flat_map(|clause| {
            let citizenship =
                citizenship(clause, sentence).filter(|_| !terms.contains(&ExportLicence));
            [citizenship, clearance(clause, sentence, is_in_us), permanent_right(clause, sentence)]
        })
        .flatten()
        .collect()
}

fn citizenship(clause: &[Term], sentence: &Sentence) -> Option<Stance> {
    if let Some(foreigner) = clause.first_of(&[Foreigner]) {
        let is_turned_away =
            clause.contains(&Reject) || clause.windows(2).any(|pair| pair == [Not, Consider]);
        let is_about_status = clause[foreigner..].head(2).contains(&Citizen);
        return (is_turned_away && is_about_status).then_some(Stance::CitizensOnly);
    }
    let status = (0..clause.len()).find(|&at| match clause[at] {
        Settled => true,
        Citizen => {
            let (before, after) = (&clause[..at], &clause[at + 1..]);
            before.tail(2).has_any(&[Us, Nation])
                || after.head(2).has_any(&[Us, Nation])
                || after.head(1) == [Need]
        }
        _ => false,
    })?;
    // "An EU citizen or the holder of a work permit" asks only for the right to work.
    let rest = &clause[status..];
    let admits_visas = clause.first_of(&[Visa, WorkRight]).is_some_and(|other| {
        let between = &clause[other.min(status)..other.max(status)];
        between.contains(&Or)
            || between.len() == 1
            || rest.first_of(&[Visa]).is_some_and(|visa| !rest[..visa].contains(&Not))
    }) && !clause.has_any(&[Without, VisaHelp, Sponsorship]);
    let is_offered = clause[..status].has_any(&[Sponsor, Sponsorship, VisaHelp, Help])
        && !clause.contains(&Must);
    (!admits_visas && !is_offered && demand(clause, status, sentence) == Demand::Firm)
        .then_some(Stance::CitizensOnly)
}

fn clearance(clause: &[Term], sentence: &Sentence, is_in_us: bool) -> Option<Stance> {
    let at = clause.first_of(&[UsClearance, Clearance, OtherVetting])?;
    let is_graded = clause.contains(&UsClearance);
    let lower = sentence.text.to_lowercase();
    // Customs, medical and credit clearances are not vetting.
    let is_vetting = is_graded
        || lower.contains("security clearance")
        || (lower.contains("clear") || !clause.contains(&OtherVetting))
            && (clause.contains(&OtherVetting)
                || clause[..at].tail(1).has_any(&[Us, Hold])
                || !lower.contains("clearance"));
    if !is_vetting
        || clause.last() == Some(&Colon)
        || clause.iter().all(|term| matches!(term, Clearance | Need))
            && !sentence.is_item
            && clause.len() == 1
    {
        return None;
    }
    let is_american = !clause.contains(&Nation)
        && (clause.contains(&Us) || is_in_us || is_graded && lower.contains("sci"))
        && (is_graded || !clause.contains(&OtherVetting));
    match demand(clause, at, sentence) {
        Demand::Firm if is_american => Some(Stance::NeedsUsClearance),
        Demand::Firm | Demand::Possible => Some(Stance::NeedsVetting),
        Demand::None => None,
    }
}

/// "Permanent work authorisation", "the right to work here indefinitely".
fn permanent_right(clause: &[Term], sentence: &Sentence) -> Option<Stance> {
    let right = clause.first_of(&[WorkRight, Visa])?;
    let (before, after) = (&clause[..right], &clause[right + 1..]);
    let is_permanent = matches!(
        before,
        [.., Permanent]
            | [.., Permanent, Us | Nation]
            | [.., Permanent, And | Comma, Other]
            | [.., Permanent, Other]
    ) && !before.tail(2).contains(&Role)
        || clause[right] == WorkRight
            && after.head(6).first_of(&[Permanent]).is_some_and(|at| {
                !after[..at].has_any(&[Comma, Or, And, Colon])
                    && !after[at..].head(3).contains(&Role)
            });
    (is_permanent
        && !clause.has_any(&[Sponsor, Help])
        && !after.contains(&Visa)
        && demand(clause, right, sentence) == Demand::Firm)
        .then_some(Stance::Refuses)
}

#[derive(PartialEq)]
enum Demand {
    Firm,
    Possible,
    None,
}

/// How strongly `clause` asks for the thing at `index`.
fn demand(clause: &[Term], index: usize, sentence: &Sentence) -> Demand {
    let near = clause.around(index, &[Comma]);
    let is_demanded_here = near.has_any(&[Must, Need, Only]);
    let scope = if is_demanded_here { near } else { clause };
    let excludes_others = scope.has_any(&[Not, Without])
        && (clause.contains(&Reject)
            || clause.contains(&Consider) && clause.count_of(Not) + clause.count_of(Without) == 2);
    if excludes_others {
        return Demand::Firm;
    }
    let is_waived = clause.around(index, &[Comma, And]).contains(&Not)
        || clause.ends_with(&[Not, Need])
        || clause.ends_with(&[Colon, Not]);
    if is_waived
        || scope.contains(&Prefer)
        || (sentence.section == Section::Wishes && !is_demanded_here)
    {
        return Demand::None;
    }
    let is_listed = clause.count_of(Other) <= 2
        && !clause.has_any(&[Duty, We, Offer, Welcome])
        && sentence.section != Section::Duties
        || clause[..index].contains(&Hold)
            && !clause[..index].has_any(&[Duty, We])
            && clause[..index].count_of(Other) <= 3
        || sentence.section == Section::Requirements && index <= 1;
    let is_demanded = clause[..index].tail(12).has_any(&[Must, Need, Only])
        || clause[index..].head(8).has_any(&[Must, Need, Only]);
    if !(is_demanded || is_listed) {
        Demand::None
    } else if clause[..index].has_any(&[Hedge, If, Elsewhere]) && !near.contains(&Must)
        || near.has_any(&[Hedge, If]) && !near.contains(&Must)
        || clause[..index].contains(&Elsewhere)
    {
        Demand::Possible
    } else {
        Demand::Firm
    }
}
