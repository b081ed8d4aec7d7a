//! Picks a posting's requirements out of its statements.

use jobwire_protocol::{Importance, JobRequirement};
use jobwire_text::spaced;

use super::cues::{Cue, Cues};
use super::demand::Demand;
use super::employer::Employer;
use super::language::Language;
use super::skills::{self, Skill};
use super::statements::{Part, Statement};

/// A longer statement is prose that nobody could tick off, in bytes.
const LONGEST: usize = 700;
/// More than any real posting has.
const MOST: usize = 50;

/// What stands under a heading of requirements; failing that, what reads like one; failing that,
/// the bullets, which is all that there is to go by in a language without cues.
pub fn of(statements: &[Statement], employer: &Employer, language: &Language) -> Vec<Demand> {
    let sources: [fn(&Statement) -> bool; 4] = [
        |statement| statement.part == Part::Must,
        |statement| statement.part != Part::Duties && reads_as_one(statement),
        |statement| statement.is_bullet,
        |statement| skills::find(&statement.text).into_iter().any(Skill::is_concrete),
    ];
    let usable = Vec::from_iter(statements.iter().filter(|it| may_be_one(it, employer)));
    let usable = || usable.iter().copied();
    // A long list of wishes is all that such a posting asks.
    let is_all_wishes = usable().filter(|it| it.part == Part::NiceToHave).count() > 5;
    let source =
        sources.into_iter().take(if is_all_wishes { 1 } else { sources.len() }).find(|source| {
            usable().any(|statement| statement.part != Part::NiceToHave && source(statement))
        });
    let mut demands: Vec<Demand> = Vec::new();
    for statement in usable() {
        let importance = match statement.part {
            Part::NiceToHave => Importance::NiceToHave,
            _ if source.is_some_and(|source| source(statement)) => Importance::Must,
            _ if is_one_anywhere(statement) => Importance::Must,
            _ => continue,
        };
        if demands.len() < MOST && demands.iter().all(|earlier| earlier.text != statement.text) {
            let asked = employer.left_out_of(&statement.text);
            demands.push(Demand::parse(&statement.text, &asked, importance, language));
        }
    }
    demands
}

/// An employer's own list is taken as it is, whatever its wording suggests.
pub fn listed(list: &[JobRequirement], employer: &Employer, language: &Language) -> Vec<Demand> {
    let demand = |one: &JobRequirement| Demand {
        importance: one.importance,
        times: one.weight as f64,
        ..Demand::parse(&one.text, &employer.left_out_of(&one.text), one.importance, language)
    };
    list.iter().map(demand).collect()
}

fn may_be_one(statement: &Statement, employer: &Employer) -> bool {
    let Statement { text, cues, is_bullet, .. } = statement;
    let is_waived = cues.has(Cue::NotNeeded) && !cues.has(Cue::NiceToHave);
    let is_lead_in = text.ends_with('?') || text.ends_with(':') && skills::find(text).is_empty();
    let names_employer = || cues.has(Cue::Employer) || employer.left_out_of(text) != *text;
    let is_about_employer = !cues.has(Cue::AddressesApplicant)
        && (employer.opens(text) || !is_bullet && names_employer() && !opens_as_one(text));
    let is_aside = !is_bullet && text.starts_with('(');
    text.len() <= LONGEST && !(is_waived || is_lead_in || is_about_employer || is_aside)
}

fn reads_as_one(Statement { text, cues, is_bullet, .. }: &Statement) -> bool {
    cues.has(Cue::Asks) && (*is_bullet || cues.has(Cue::AddressesApplicant) || opens_as_one(text))
}

fn opens_as_one(text: &str) -> bool {
    Cues::of(&text.split(' ').take(5).collect::<Vec<_>>().join(" ")).has(Cue::Asks)
}

/// "The ideal candidate has five years in audit" is one even in an introduction.
fn is_one_anywhere(Statement { text, cues, .. }: &Statement) -> bool {
    let asks = |words: String| {
        [" years ", " experience in ", " experience with "].iter().any(|it| words.contains(it))
    };
    cues.has(Cue::AddressesApplicant) && asks(spaced(text))
}
