//! What one sentence says of sponsoring a visa: an offer, a refusal, or nothing.
//!
//! Each clause is judged by its topic, by whether a negation governs that topic, and by who
//! speaks. An offer needs positive evidence and no stray negation; anything unclear says nothing.

use std::ops::Range;

use super::super::lexicon::Classes;
use super::super::prose::{Section, Sentence};
use super::Stance;
use super::terms::Term::{self, *};
use super::terms::clauses;

const SPONSORING: [Term; 3] = [VisaHelp, Sponsorship, Sponsor];
const IMMIGRATION: [Term; 3] = [VisaHelp, Visa, WorkRight];
/// The verbs through which a negation reaches the topic: "not *offer* relocation or sponsorship".
const CARRIERS: [Term; 7] = [Offer, Help, Consider, Need, Sponsor, Transfer, Able];
/// How many terms may lie between two words that belong together.
const REACH: usize = 6;

pub fn stances(terms: &[Term], sentence: &Sentence) -> Vec<Stance> {
    if terms.contains(&Indifferent) {
        return Vec::new();
    }
    if let Some(stance) = answered_field(terms) {
        return vec![stance];
    }
    let mut stances = Vec::new();
    for clause in clauses(terms) {
        let stance = match Clause::new(clause, terms) {
            Some(clause) => clause.stance(sentence),
            None => afterthought(clause, stances.last().copied()),
        };
        stances.extend(stance);
    }
    stances
}

/// "Visa sponsorship available: No", and the same as a question with its answer.
fn answered_field(terms: &[Term]) -> Option<Stance> {
    let split = terms
        .last_of(&[Colon, Question])
        .or_else(|| terms.first_of(&[Comma]).filter(|at| *at <= 2))?;
    let (label, answer) = (&terms[..split], &terms[split + 1..]);
    let topic = Clause::new(label, label)?;
    if !topic.is_about_sponsoring()
        || label.has_any(&[Need, Without, Not, OffTopic])
        || answer.has_any(&SPONSORING)
    {
        return None;
    }
    let opening = answer.split(|term| matches!(term, Comma | Break)).next()?;
    if opening.count_of(Other) > 1 || opening.has_any(&[Need, Must, Relocation, Ask]) {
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
fn afterthought(clause: &[Term], earlier: Option<Stance>) -> Option<Stance> {
    let is_negated = clause.contains(&Not);
    match earlier? {
        Stance::Refuses if clause.contains(&Transfer) && !is_negated => Some(Stance::TransfersOnly),
        Stance::Offers | Stance::MayOffer
            if is_negated
                && !clause.has_any(&[Always, Relocation, Need, Applicant])
                && clause.count_of(Other) <= 1 =>
        {
            Some(Stance::Refuses)
        }
        _ => None,
    }
}

/// A clause that mentions sponsoring or a visa.
struct Clause<'a> {
    terms: &'a [Term],
    sentence: &'a [Term],
    topic: Range<usize>,
}

impl<'a> Clause<'a> {
    fn new(terms: &'a [Term], sentence: &'a [Term]) -> Option<Self> {
        // In "Visa sponsorship: it is not offered", the statement follows the label.
        let terms = match terms.last_of(&[Colon]) {
            Some(colon)
                if terms[..colon].has_any(&SPONSORING) && terms[colon..].has_any(&SPONSORING) =>
            {
                &terms[colon + 1..]
            }
            _ => terms,
        };
        let single = |at: usize| at..at + 1;
        let topic = terms
            .first_of(&SPONSORING)
            .map(single)
            .or_else(|| help_with_visa(terms))
            .or_else(|| terms.first_of(&[Visa]).map(single))?;
        Some(Self { terms, sentence, topic })
    }

    fn before(&self) -> &'a [Term] {
        &self.terms[..self.topic.start]
    }

    fn after(&self) -> &'a [Term] {
        &self.terms[self.topic.end..]
    }

    /// False for a visa that is merely mentioned.
    fn is_about_sponsoring(&self) -> bool {
        self.terms[self.topic.clone()] != [Visa]
    }

    fn names_immigration(&self) -> bool {
        self.terms.has_any(&IMMIGRATION)
    }

    fn stance(&self, sentence: &Sentence) -> Option<Stance> {
        if self.is_off_topic() {
            return None;
        }
        let is_asked = self.sentence.last() == Some(&Question) || self.before().contains(&Ask);
        if is_asked && !self.before().contains(&We) {
            return None;
        }
        if self.is_done_without() {
            return self.demand();
        }
        if let Some(need) = self.applicants_need() {
            return self.verdict_on_need(need);
        }
        if !self.is_about_sponsoring() {
            return self.verdict_on_visa();
        }
        if self.is_negated() || sentence.section == Section::Exclusions {
            return self.refusal();
        }
        if is_asked { None } else { self.offer(sentence) }
    }

    /// Something else is sponsored: a club, a course, a clearance, an export licence.
    fn is_off_topic(&self) -> bool {
        if self.terms.has_any(&[VisaHelp])
            || (self.names_immigration() && self.terms.has_any(&SPONSORING))
        {
            return self.terms.contains(&ExportLicence) && !self.terms.has_any(&[Visa, VisaHelp]);
        }
        let has_other_object =
            self.terms[self.topic.start] == Sponsor && self.after().first() == Some(&Other);
        has_other_object
            || self.terms.has_any(&[
                OffTopic,
                ExportLicence,
                Clearance,
                UsClearance,
                Travel,
                Equality,
            ])
    }

    /// "Authorised to work *without* the need for sponsorship".
    fn is_done_without(&self) -> bool {
        let before = self.before();
        self.is_about_sponsoring()
            && before.last_of(&[Without]).is_some_and(|at| {
                let between = &before[at + 1..];
                between.len() <= 2 * REACH
                    && !between.has_any(&[We, Offer, WorkRight])
                    && between.first() != Some(&Visa)
                    || between == [Visa]
            })
    }

    /// The applicant is to manage without sponsorship: a refusal, unless it is only a wish.
    fn demand(&self) -> Option<Stance> {
        let is_wish = self.terms.around(self.topic.start, &[Comma]).contains(&Prefer)
            || self.before().head(2).contains(&Prefer);
        let is_supposed = self.before().around(self.topic.start, &[Comma]).contains(&If)
            && !self.sentence.has_any(&[Only, Must])
            && self.sentence.count_of(Not) < 2 - usize::from(self.before().contains(&Without));
        (!is_wish && !is_supposed).then_some(Stance::Refuses)
    }

    /// Where the clause speaks of someone's need: "candidates who *require* sponsorship".
    fn applicants_need(&self) -> Option<usize> {
        let need = self.before().last_of(&[Need]).filter(|at| {
            let between = &self.before()[at + 1..];
            between.len() <= REACH
                && !between.has_any(&[We, Offer, Able, Not, Colon, Hold])
                && between.last() != Some(&Comma)
                || matches!(between, [Comma, .., Comma] | [Hold, Or, ..] | [Link, Hold, Or, ..])
        });
        // German and Dutch put the verb last: "die ein Visum benötigen".
        need.or_else(|| {
            (self.after().first() == Some(&Need) && self.before().contains(&Applicant))
                .then_some(self.topic.start)
        })
    }

    fn verdict_on_need(&self, need: usize) -> Option<Stance> {
        let lead = &self.terms[..need];
        let is_denied = lead.last_of(&[Not]).is_some_and(|not| {
            lead.len() - not <= REACH && !lead[not..].has_any(&[Consider, Help, Offer, Applicant])
        });
        if is_denied {
            // "You do not need a visa" reassures; "you must not need a visa" refuses.
            return if self.is_about_sponsoring() || lead.contains(&Must) {
                self.demand()
            } else {
                None
            };
        }
        let is_turned_away = self.sentence.contains(&Reject)
            || negations(self.sentence).any(|rest| rest.head(4).has_any(&[Consider, Offer, Help]))
            || self.sentence.ends_with(&[Not, Able]);
        if is_turned_away {
            let is_about_holders = !self.is_about_sponsoring() && !lead.has_any(&[Applicant, If]);
            return if is_about_holders { None } else { self.refusal() };
        }
        let is_helped = self.sentence.last_of(&[We]).is_some_and(|we| {
            let promise = &self.sentence[we..];
            promise.head(4).has_any(&[Help, Offer])
                && !promise.has_any(&[OffTopic, Ask])
                && promise.count_of(Other) <= 2
        });
        let is_welcome = self.is_about_sponsoring()
            && self.sentence.has_any(&[Welcome, Consider])
            && !self.sentence.contains(&Ask);
        ((is_helped || is_welcome) && !self.sentence.has_any(&[Not, Must, Duty, Only]))
            .then_some(Stance::MayOffer)
    }

    /// No word of sponsoring or help: "we do not provide work permits", "H-1B transfers welcome".
    fn verdict_on_visa(&self) -> Option<Stance> {
        if self.terms.has_any(&[Duty, Without, Must, Hold, If]) {
            return None;
        }
        let is_provided = self.before().tail(2).contains(&Offer);
        if self.terms.contains(&Not) {
            return if is_provided && self.is_negated() && !self.before().contains(&Applicant) {
                self.refusal()
            } else {
                None
            };
        }
        if self.terms.contains(&Transfer) {
            return self
                .terms
                .has_any(&[Welcome, Consider, Offer, Only])
                .then_some(Stance::TransfersOnly);
        }
        (is_provided && self.before().tail(4).contains(&We) && !self.terms.contains(&Unreal))
            .then_some(Stance::Offers)
    }

    fn is_negated(&self) -> bool {
        let lead = &self.terms[..self.topic.end];
        let from_before = lead.last_of(&[Not]).is_some_and(|not| {
            let between = &self.terms[(not + 1).min(self.topic.start)..self.topic.start];
            let is_supposed =
                self.terms.around(not, &[Comma]).contains(&If) && between.contains(&Comma);
            // "Not remote, and sponsorship is available" has a verb of its own.
            let stands_alone = between.has_any(&[Comma, And, Colon])
                && !self.terms[not..].has_any(&[Or])
                && (self.after().head(3).contains(&Offer) || between.tail(3).starts_with(&[And]));
            let is_reached = between.head(REACH).has_any(&CARRIERS)
                || (between.len() <= 4
                    && (!between.has_any(&[Comma, Colon]) || self.terms[not..].contains(&Or)))
                || matches!(between, [Comma, .., Comma] | [Comma, .., Comma, Offer]);
            is_reached && !is_supposed && !stands_alone
        });
        let after = self.after();
        let from_after = after.first_of(&[Not]).is_some_and(|not| {
            let rest = &after[not + 1..];
            let is_predicate = rest.head(4).has_any(&[Offer, Help, Consider, Always, Able])
                || rest.head(1) != [Other] && rest.count_of(Other) == 0;
            is_predicate
                && !after[..not].has_any(&[Offer, Applicant, If])
                && !rest.head(2).has_any(&[Need, Relocation])
                || after[..not].count_of(Offer) == 0
                    && rest.first() == Some(&Offer)
                    && !after[..not].contains(&If)
        });
        from_before || from_after
    }

    fn refusal(&self) -> Option<Stance> {
        let is_partial = self.terms.contains(&Elsewhere) && !self.terms.ends_with(&[Link, Role])
            || self.before().head(1) == [Elsewhere];
        if self.terms.contains(&Duty) && !self.terms.has_any(&SPONSORING) {
            None
        } else if self.terms.contains(&Always) {
            Some(Stance::Caveat)
        } else if is_partial || self.terms.windows(2).any(|pair| pair == [Not, Hedge]) {
            Some(Stance::RefusesSome)
        } else {
            Some(Stance::Refuses)
        }
    }

    fn offer(&self, sentence: &Sentence) -> Option<Stance> {
        let is_explicit = self.terms.has_any(&SPONSORING) && self.names_immigration();
        let near = self.terms.around(self.topic.start, &[Comma]);
        let is_work = if is_explicit {
            self.before().tail(3).contains(&Duty)
                || self.after().head(1) == [Duty]
                || self.terms.head(1) == [Duty]
        } else {
            self.terms.contains(&Duty)
        };
        let is_ours = self.before().contains(&We);
        let is_asked_of_applicant = matches!(sentence.section, Section::Duties | Section::Wishes)
            && sentence.is_item
            && !is_ours
            && !self.after().contains(&Offer);
        if is_work
            || is_asked_of_applicant
            || near.has_any(&[Not, Unreal, Reject, Ask])
            || self.before().contains(&Must) && !self.is_promised()
        {
            return None;
        }
        if !self.names_immigration() && !self.is_plainly_about_hiring() {
            return None;
        }
        if !self.is_promised() {
            return self.is_listed_benefit(sentence).then_some(Stance::Lists);
        }
        let offers_more_than_transfers = self.terms.contains(&New)
            || self.terms.windows(2).any(|pair| matches!(pair, [And | Or, Transfer]))
                && !self.terms.contains(&Only);
        Some(if self.terms.contains(&Transfer) && !offers_more_than_transfers {
            Stance::TransfersOnly
        } else if self.terms.contains(&Elsewhere) && self.terms.contains(&Only) {
            Stance::RefusesSome
        } else if self.sentence.has_any(&[Hedge, Consider, Only, Elsewhere, Always]) {
            Stance::MayOffer
        } else {
            Stance::Offers
        })
    }

    /// Without a word for visas, "sponsorship" counts only when nothing else can be meant.
    fn is_plainly_about_hiring(&self) -> bool {
        let object = self
            .after()
            .iter()
            .find(|term| !matches!(term, Link | Offer | Hedge | Able | Comma | Consider));
        let has_other_kind =
            self.terms[self.topic.start] == Sponsorship && self.before().last() == Some(&Other);
        let is_perk = self.before().contains(&Comma)
            && !self.terms.contains(&Relocation)
            && !self.after().contains(&Offer);
        !has_other_kind
            && !is_perk
            && self.terms.count_of(Other) <= 3
            && match object {
                None | Some(Role | Relocation | Us | Nation | Foreigner | If) => true,
                Some(Applicant) => {
                    self.after().count_of(Other) <= 1
                        && !self.after().ends_with(&[Applicant, Other])
                }
                Some(And | Or) => self.terms.contains(&Relocation),
                Some(_) => {
                    self.after().has_any(&[Role, Applicant])
                        && self.after().head(3).contains(&Offer)
                }
            }
    }

    /// The employer says that it does, can or may.
    fn is_promised(&self) -> bool {
        let (before, after) = (self.before(), self.after());
        let starts_with_verb = matches!(self.terms[self.topic.start], Sponsor | Help);
        let has_subject = before.tail(3).has_any(&[We, Able]) || before.tail(1) == [Hedge];
        let company_sponsors = matches!(
            (before, &self.terms[self.topic.start..]),
            ([Other] | [Other, Other], [Sponsor, Visa | Us | Nation, ..])
        );
        (starts_with_verb
            && (has_subject || company_sponsors)
            && !before.tail(2).contains(&Applicant))
            || before.has_any(&[Offer])
                && (before.contains(&We) || before.tail(REACH).contains(&Offer))
            || before.tail(3).contains(&Consider)
            || before.tail(REACH).contains(&Help) && before.contains(&We)
            || after.head(REACH).has_any(&[Offer, Consider]) && !after.head(1).contains(&Colon)
            || after.head(2) == [Able, We]
            || after.head(2) == [Help, We]
    }

    /// A phrase with no verb, among perks: "Visa sponsorship and relocation support".
    fn is_listed_benefit(&self, sentence: &Sentence) -> bool {
        let is_perk = self.terms.contains(&Relocation) || sentence.section == Section::Benefits;
        let is_explicit =
            self.terms.has_any(&SPONSORING) && sentence.section != Section::Requirements;
        let is_heading =
            !sentence.is_item && self.sentence.len() <= 2 && sentence.section != Section::Benefits;
        self.names_immigration()
            && (is_perk || is_explicit && self.terms.count_of(Other) <= 2)
            && !is_heading
            && !self.sentence.has_any(&[Not, Must, Transfer])
            && !self.terms.has_any(&[Need])
            && self.terms.last() != Some(&Colon)
            && (is_perk && self.terms.contains(&Help) || !self.after().contains(&Colon))
    }
}

/// "Visa support", "help with your work permit".
fn help_with_visa(terms: &[Term]) -> Option<Range<usize>> {
    let visa = terms.first_of(&[Visa])?;
    let later = terms[visa..].head(4).first_of(&[Help]).map(|help| visa..visa + help + 1);
    let earlier = terms[..visa]
        .last_of(&[Help])
        .filter(|help| visa - help <= REACH)
        .map(|help| help..visa + 1);
    later.or(earlier)
}

/// What follows each negation.
fn negations(terms: &[Term]) -> impl Iterator<Item = &[Term]> {
    terms.split(|term| *term == Not).skip(1)
}
