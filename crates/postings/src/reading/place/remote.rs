//! Whether this job can be done remotely.
//!
//! A few days at home are not remote work, and neither is a remote interview. What an employer says
//! of itself, or of remote work in passing, counts only for a job that names no town and no office.

use std::sync::LazyLock;

use jobwire_geo::Located;
use jobwire_text::clip;
use jobwire_text::lexicon::{Lexicon, Spelling};
use serde::Deserialize;

use self::Term::*;
use super::super::classes::Classes;
use super::super::prose::{Prose, Section, Subject};
use crate::posting::Posting;

const LONGEST_SENTENCE: usize = 600;

static TERMS: LazyLock<Lexicon<Term>> =
    LazyLock::new(|| Lexicon::parse(Spelling::WordsAndMarks, include_str!("remote.txt")));

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Term {
    Remote,
    /// For a job site's filter: "#LI-Remote".
    Tag,
    /// A whole phrase that offers it: "you will work remotely".
    PlainlyRemote,
    /// Said of hybrid work as often as of remote work.
    FromHome,
    /// "Work from anywhere", which is a few weeks' perk unless a place follows.
    Anywhere,
    RemoteEmployer,
    Office,
    Hybrid,
    ThisRole,
    This,
    Role,
    Label,
    Fully,
    /// "In a remote environment": the way of working, in a line on something else.
    RemoteSetting,
    /// Makes it an occasion, a part of the time or a possibility.
    Limit,
    /// A step of hiring, or a task of the job.
    Elsewhere,
    /// What the applicant has done before.
    Experience,
    Not,
    Or,
    In,
    Colon,
    Comma,
    Aside,
    With,
    Break,
    Filler,
    #[default]
    Other,
}

#[derive(PartialEq)]
enum Stance {
    Offers,
    /// A tag or a place name says so, as they also do on hybrid jobs.
    Labels,
    /// The employer works remotely, or speaks as if it did.
    Suggests,
    /// This job is at least partly in an office.
    NamesAnOffice,
    /// Every week. Where the location names towns too, that may hold for those alone.
    RequiresAnOffice,
    Denies,
}

/// A board's flag often describes the first place alone, so it cannot undo a remote location.
pub(super) fn is_offered(posting: &Posting, prose: &Prose, located: &Located) -> bool {
    let sentences = prose
        .on(Subject::Remote)
        .filter(|it| it.section != Section::Exclusions)
        .map(|sentence| sentence.text);
    let stances: Vec<Stance> = sentences.flat_map(stances).collect();
    let says = |stance| stances.contains(&stance);
    let is_denied =
        says(Stance::Denies) || says(Stance::RequiresAnOffice) && located.cities.is_empty();
    if is_denied && !says(Stance::Offers) {
        return false;
    }
    let title = terms(&posting.title);
    let is_in_title = title.has_any(&[Remote, FromHome]) && !title.has_any(&[Not, Hybrid, Limit]);
    let is_implied = (says(Stance::Labels) || says(Stance::Suggests) && located.cities.is_empty())
        && !says(Stance::NamesAnOffice);
    let is_stated = says(Stance::Offers) && !says(Stance::Denies);
    located.remote || posting.stated.remote.unwrap_or(is_in_title || is_stated || is_implied)
}

fn terms(text: &str) -> Vec<Term> {
    let mut terms = TERMS.classify(clip(text, LONGEST_SENTENCE));
    terms.retain(|term| *term != Filler);
    terms
}

fn stances(sentence: &str) -> Vec<Stance> {
    let terms = terms(sentence);
    let is_heading = sentence.ends_with([':', '?']);
    let is_label = terms.contains(&Tag) || opens_as_a_place(sentence, &terms);
    let mut stances = Vec::from_iter(is_label.then_some(Stance::Labels));
    let is_weekly = ["days a week", "days per week"].iter().any(|words| sentence.contains(words));
    let is_firm = terms.count_of(Limit) == 1 && !terms.has_any(&[Not, Or, Remote, FromHome]);
    let is_of_this_job = terms.contains(&ThisRole) || sentence.contains("ou must ");
    if is_weekly && is_firm && is_of_this_job && terms.contains(&Office) {
        stances.push(Stance::RequiresAnOffice);
    }
    for clause in terms.split(|term| *term == Break).filter(|_| !is_heading) {
        let is_mention = |at: &usize| {
            [Remote, PlainlyRemote, Anywhere, RemoteEmployer, RemoteSetting, FromHome]
                .contains(&clause[*at])
        };
        let mentions: Vec<usize> = (0..clause.len()).filter(is_mention).collect();
        stances.extend(on_office(clause).filter(|_| mentions.is_empty()));
        stances.extend(mentions.into_iter().filter_map(|at| on_remote(clause, at)));
    }
    stances
}

/// "Remote, United States" and "Remote (UK)", but not a list of perks: "Remote work, dental care".
fn opens_as_a_place(sentence: &str, terms: &[Term]) -> bool {
    let words = sentence.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    let rest = words.strip_prefix("Remote").unwrap_or_default().trim_start();
    rest.starts_with([',', '(']) && !terms.has_any(&[Not, Limit, Elsewhere, Hybrid])
}

fn on_remote(clause: &[Term], at: usize) -> Option<Stance> {
    // "A remote role with some travel" is remote all the same.
    let rider = clause[at..].first_of(&[With]).filter(|_| clause[..at].contains(&ThisRole));
    let clause = &clause[..rider.map_or(clause.len(), |rider| at + rider)];
    let (before, after) = (&clause[..at], &clause[at + 1..]);
    // What limits the other choice does not limit this one.
    let is_first_choice = before.contains(&ThisRole) && !after.head(2).contains(&Limit);
    let near =
        clause.around(at, if is_first_choice { &[Comma, Aside, Or] } else { &[Comma, Aside] });
    let is_this_role = before.tail(2).contains(&This) && after.head(2).contains(&Role);
    let is_about_this_job =
        is_this_role || clause.contains(&ThisRole) || before.head(3).contains(&Label);
    if before.tail(3).contains(&Not) || after.head(3).contains(&Not) && near.contains(&Not) {
        // "Not open to remote work in Alaska" closes one place.
        let is_whole =
            !clause.contains(&Limit) && !after.head(2).contains(&In) && clause[at] == Remote;
        let is_plain = is_about_this_job || clause.count_of(Other) == 0;
        return (is_whole && is_plain).then_some(Stance::Denies);
    }
    let is_in_a_list = before == [Fully] || clause.count_of(Comma) > 1;
    let is_whole_item = is_in_a_list && near == [Fully, Remote] && !after.head(2).contains(&Limit);
    // A field in a row of fields, or in brackets after a label.
    let field = clause.around(at, &[Aside]);
    let is_in_a_row = before.ends_with(&[Aside]) && field == [Remote] && before.count_of(Aside) > 1;
    if is_whole_item || is_in_a_row && !clause.contains(&Hybrid) {
        return Some(Stance::Offers);
    }
    let is_a_choice = before.tail(2).contains(&Or)
        || after.head(2).contains(&Or)
        || matches!(
            after,
            [Comma, Hybrid | Office, Comma, Or, ..]
                | [Comma, Hybrid | Office, Or, ..]
                | [Comma, Or, ..]
        );
    let is_a_choice = is_a_choice
        || before.ends_with(&[Fully]) && after.windows(3).any(|w| matches!(w, [Or, _, Hybrid]));
    let is_said_of_the_role = before.contains(&ThisRole) && !before.contains(&Hybrid);
    if clause.contains(&Hybrid) && !is_a_choice && !is_said_of_the_role && before != [Fully] {
        return Some(Stance::NamesAnOffice);
    }
    // A long phrase says more by itself, so only what stands near it can take that back.
    let scope = if matches!(clause[at], Anywhere | PlainlyRemote) { near } else { clause };
    if near.contains(&Limit) || before.head(2).contains(&Limit) {
        return None;
    }
    if scope.has_any(&[Elsewhere, Experience]) || clause[at] == RemoteSetting {
        let is_in_passing = matches!(clause[at], RemoteSetting | RemoteEmployer);
        return (is_in_passing && !near.contains(&Experience)).then_some(Stance::Suggests);
    }
    let is_offer = match clause[at] {
        PlainlyRemote => !near.contains(&Office) || is_a_choice,
        Anywhere => after.head(1) == [In] || before.tail(4).contains(&ThisRole),
        FromHome if is_a_choice => after.head(5).contains(&Office) && !clause.contains(&Hybrid),
        Remote if is_about_this_job => {
            before.tail(8).has_any(&[ThisRole, Label])
                || is_this_role
                || after.head(4).contains(&ThisRole)
                || is_a_choice
        }
        Remote => {
            let is_bare = clause.count_of(Other) <= 1 + 3 * usize::from(before.ends_with(&[Fully]));
            let is_a_field = field.len() < clause.len()
                && (field == [Remote] || field.len() <= 4 && field.starts_with(&[Remote, Or]));
            !clause.contains(&Limit)
                && (is_bare
                    || before == [Fully]
                    || is_a_field
                    || is_a_choice && clause.has_any(&[Office, Hybrid])
                    || after.head(1) == [Role] && before.ends_with(&[Fully]))
        }
        _ => before.tail(4).has_any(&[ThisRole, Label]) && !clause.contains(&Office),
    };
    // An unknown word makes it something else that is remote.
    let suggests =
        clause[at] == RemoteEmployer || before.ends_with(&[Fully]) || after.head(1) != [Other];
    if is_offer { Some(Stance::Offers) } else { suggests.then_some(Stance::Suggests) }
}

fn on_office(clause: &[Term]) -> Option<Stance> {
    let at = clause.first_of(&[Office, Hybrid])?;
    let (before, is_plain) = (&clause[..at], !clause.has_any(&[Not, Or, Elsewhere]));
    if !is_plain || !(before.tail(5).has_any(&[ThisRole, Label]) || before.is_empty()) {
        None
    } else if before.contains(&ThisRole)
        && clause[at] == Office
        && before.ends_with(&[Fully])
        && !clause.contains(&Limit)
    {
        Some(Stance::Denies)
    } else {
        Some(Stance::NamesAnOffice)
    }
}
