//! A clause that mentions sponsoring or a visa: what its topic is, and what governs that topic.

use std::ops::Range;

use super::super::classes::Classes;
use super::terms::Term::{self, *};

pub const SPONSORING: [Term; 3] = [VisaHelp, Sponsorship, Sponsor];
/// How many terms may lie between two words that belong together.
pub const REACH: usize = 6;
/// The verbs through which a negation reaches the topic: "not *offer* relocation or sponsorship".
const CARRIERS: [Term; 7] = [Offer, Help, Consider, Need, Sponsor, Transfer, Able];

pub struct Clause<'a> {
    pub terms: &'a [Term],
    /// The whole sentence that holds the clause.
    pub sentence: &'a [Term],
    pub topic: Range<usize>,
}

impl<'a> Clause<'a> {
    pub fn new(terms: &'a [Term], sentence: &'a [Term]) -> Option<Self> {
        // In "Visa sponsorship: we do not sponsor", the statement follows the label.
        let topics: &[Term] = if terms.has_any(&SPONSORING) { &SPONSORING } else { &[Visa] };
        let repeats_topic =
            |at: &usize| terms[..*at].has_any(topics) && terms[*at..].has_any(topics);
        let terms =
            terms.last_of(&[Colon]).filter(repeats_topic).map_or(terms, |at| &terms[at + 1..]);
        let single = |at: usize| at..at + 1;
        let topic = terms
            .first_of(&SPONSORING)
            .map(single)
            .or_else(|| help_with_visa(terms))
            .or_else(|| terms.first_of(&[Visa]).map(single))?;
        Some(Self { terms, sentence, topic })
    }

    pub fn before(&self) -> &'a [Term] {
        &self.terms[..self.topic.start]
    }

    pub fn after(&self) -> &'a [Term] {
        &self.terms[self.topic.end..]
    }

    /// The first term of the topic.
    pub fn head(&self) -> Term {
        self.terms[self.topic.start]
    }

    /// The stretch around the topic, between commas.
    pub fn near(&self) -> &'a [Term] {
        self.terms.around(self.topic.start, &[Comma])
    }

    /// False for a visa that is merely mentioned.
    pub fn is_about_sponsoring(&self) -> bool {
        self.terms[self.topic.clone()] != [Visa]
    }

    pub fn names_immigration(&self) -> bool {
        self.terms.has_any(&[VisaHelp, Visa, WorkRight])
    }

    /// It has a word for sponsoring and a word for visas, so that nothing else can be meant.
    pub fn is_explicit(&self) -> bool {
        self.terms.has_any(&SPONSORING) && self.names_immigration()
    }

    /// Something else is sponsored: a club, a course, a clearance, an export licence.
    pub fn is_off_topic(&self) -> bool {
        if self.is_explicit() {
            // Visa is a brand too: "a sponsor of the Visa Open conference".
            let is_brand = matches!(
                self.after(),
                [Link, Visa, OffTopic, ..] | [Link, Visa, Other, OffTopic, ..]
            );
            return is_brand
                || self.terms.contains(&ExportLicence) && !self.terms.has_any(&[Visa, VisaHelp]);
        }
        let has_other_object = self.head() == Sponsor
            && matches!(self.after(), [Other, ..] | [Us | Nation, Other, ..]);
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

    pub fn is_negated(&self) -> bool {
        self.is_negated_before() || self.is_negated_after()
    }

    /// "We do *not* offer sponsorship", "*ineligible* for sponsorship".
    fn is_negated_before(&self) -> bool {
        let Some(not) = self.terms[..self.topic.end].last_of(&[Not, Reject]) else { return false };
        let between = self.before().get(not + 1..).unwrap_or_default();
        let lists_alternatives = self.terms[not..].contains(&Or);
        // "If you do not have a visa, we sponsor."
        let is_supposed =
            self.terms.around(not, &[Comma]).contains(&If) && between.contains(&Comma);
        // "Not remote, and sponsorship is available."
        let has_own_verb = between.has_any(&[Comma, And, Colon])
            && !lists_alternatives
            && between.head(1) != [Comma]
            && (self.after().head(3).contains(&Offer) || between.tail(3).starts_with(&[And]));
        let is_close =
            between.len() <= 4 && (lists_alternatives || !between.has_any(&[Comma, Colon]));
        // "We are not, for now, in a position to offer".
        let spans_an_aside = matches!(between, [Comma, rest @ ..] if rest.tail(3).contains(&Comma)
            || rest.windows(2).any(|pair| pair[0] == Comma && CARRIERS.contains(&pair[1])));
        let negates_the_verb = self.head() == Sponsor && between.len() <= REACH;
        (between.head(REACH).has_any(&CARRIERS) || is_close || spans_an_aside || negates_the_verb)
            && !is_supposed
            && !has_own_verb
    }

    /// "Sponsorship is *not* available", but not "sponsorship for those who are not citizens".
    fn is_negated_after(&self) -> bool {
        let Some(not) = self.after().first_of(&[Not]) else { return false };
        let (subject, rest) = (&self.after()[..not], &self.after()[not + 1..]);
        if subject.has_any(&[Offer, If]) {
            return false;
        }
        let is_predicate =
            rest.head(4).has_any(&[Offer, Help, Consider, Always, Able]) || !rest.contains(&Other);
        rest.first() == Some(&Offer)
            || (is_predicate
                && !subject.contains(&Applicant)
                && !rest.head(2).has_any(&[Need, Relocation]))
    }

    /// "Authorised to work *without* the need for sponsorship".
    pub fn is_done_without(&self) -> bool {
        let Some(without) = self.before().last_of(&[Without]) else { return false };
        let between = &self.before()[without + 1..];
        let reaches_topic = match between {
            [Visa] | [Visa, Or | And, ..] => true,
            // "Candidates without a visa get sponsorship."
            [Visa, ..] => false,
            _ => between.len() <= 2 * REACH && !between.has_any(&[We, Offer, WorkRight]),
        };
        reaches_topic && self.is_about_sponsoring()
    }

    /// Where the clause speaks of someone's need: "candidates who *require* sponsorship".
    pub fn need(&self) -> Option<usize> {
        let reaches_topic = |need: &usize| match &self.before()[need + 1..] {
            [Comma, .., Comma] | [Hold, Or, ..] | [Link, Hold, Or, ..] => true,
            [.., Comma] => false,
            between => {
                between.len() <= REACH && !between.has_any(&[We, Offer, Able, Not, Colon, Hold])
            }
        };
        // German and Dutch put the verb last: "die ein Visum benötigen".
        let comes_last = self.after().first() == Some(&Need) && self.before().contains(&Applicant);
        self.before()
            .last_of(&[Need])
            .filter(reaches_topic)
            .or(comes_last.then_some(self.topic.start))
    }
}

/// "Visa support", "help with your work permit".
fn help_with_visa(terms: &[Term]) -> Option<Range<usize>> {
    let visa = terms.first_of(&[Visa])?;
    let later = terms[visa..].head(4).first_of(&[Help]).map(|help| visa..visa + help + 1);
    let reaches_visa = |help: &usize| {
        let between = &terms[*help..visa];
        // "Relocation support for those with a valid permit."
        let is_for_holders = terms[..*help].ends_with(&[Relocation]) && between.contains(&Hold);
        between.len() <= REACH && !between.contains(&If) && !is_for_holders
    };
    let earlier = terms[..visa].last_of(&[Help]).filter(reaches_visa).map(|help| help..visa + 1);
    later.or(earlier)
}
