//! A job's interviews. Each round keeps its number for good, as calendars know it by that. Pure.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jobwire_protocol::{InterviewRound, InvitationId, MailInvitation, RoundChange};
use jobwire_text::{clip, squeeze};

use super::edits::set_text;
use crate::clock::{self, MINUTE, Millis};
use crate::error::{Error, Result};

const MOST_ROUNDS: usize = 30;
/// Only to tell when a round of unknown length is over.
const USUAL_MINUTES: i64 = 60;

pub fn start(round: &InterviewRound) -> Option<Millis> {
    clock::parse(round.starts_at.as_deref()?).filter(|_| round.is_cancelled.is_none())
}

pub fn end(round: &InterviewRound) -> Option<Millis> {
    Some(start(round)? + round.minutes.unwrap_or(USUAL_MINUTES) * MINUTE)
}

/// The first that is not over. One without a time is to come until it has notes.
pub fn next(rounds: &[InterviewRound], now: Millis) -> Option<&InterviewRound> {
    let timed = rounds.iter().filter(|it| end(it) > Some(now)).min_by_key(|it| start(it));
    timed.or_else(|| rounds.iter().find(|it| is_unscheduled(it)))
}

fn is_unscheduled(round: &InterviewRound) -> bool {
    round.starts_at.is_none() && round.notes.is_none() && round.is_cancelled.is_none()
}

/// `Tue 9 Mar 2027, 14:30 (America/Chicago)`.
pub fn readable(starts_at: Option<&str>, zone: Option<&str>) -> Option<String> {
    let zone = zone.unwrap_or("UTC");
    let local = TimeZone::get(zone).ok()?.to_datetime(starts_at?.parse().ok()?);
    Some(format!("{} ({zone})", local.strftime("%a %-d %b %Y, %H:%M")))
}

pub fn when(round: &InterviewRound) -> Option<String> {
    readable(round.starts_at.as_deref(), round.zone.as_deref())
}

/// Says what changed, in words that name nobody.
pub fn change(rounds: &mut Vec<InterviewRound>, given: &RoundChange) -> Result<Option<String>> {
    let numbered = given.round.map(|number| {
        rounds.iter().position(|it| it.round == number).ok_or_else(|| {
            Error::not_found(format!("This job has no interview round {number}."))
                .with_field("interview.round")
        })
    });
    let numbered = numbered.transpose()?;
    if given.remove == Some(true) {
        let missing = || Error::invalid("Say which round to remove.").with_field("interview.round");
        let removed = rounds.remove(numbered.ok_or_else(missing)?);
        return Ok(Some(format!("remove interview round {}", removed.round)));
    }
    let time = time_of(given, numbered.map(|at| &rounds[at]))?;
    let starts_at = time.as_ref().map(|(moment, _)| format!("{moment:.0}"));
    // So that a retry adds no second round.
    let is_same = |it: &InterviewRound| {
        it.starts_at == starts_at && (time.is_some() || it.kind == given.kind)
    };
    let known = numbered.or_else(|| rounds.iter().position(is_same));
    let round = found_or_added(rounds, known)?;
    let old = round.clone();
    if let Some((moment, zone)) = time {
        set_time(round, moment, &zone);
        round.is_cancelled.take_if(|_| old.starts_at != round.starts_at || numbered.is_none());
    }
    round.kind = given.kind.or(round.kind);
    round.minutes = given.minutes.or(round.minutes);
    if let Some(people) = &given.people {
        round.people = people.iter().map(|it| squeeze(it)).filter(|it| !it.is_empty()).collect();
    }
    set_text(&mut round.link, given.link.as_deref());
    set_text(&mut round.notes, given.notes.as_deref());
    if known.is_some() && *round == old {
        return Ok(None);
    }
    round.revision += i64::from(known.is_some());
    let verb = if known.is_some() { "change" } else { "add" };
    Ok(Some(format!("{verb} interview round {}", round.round)))
}

/// Follows a message's invitations, and says what that changes. Some systems move an interview by
/// making new events: with `is_a_new_time`, those take the place of the one day that lies ahead.
pub fn follow_all(
    rounds: &mut Vec<InterviewRound>,
    sessions: &[&MailInvitation],
    sent_at: Millis,
    is_a_new_time: bool,
) -> Result<Vec<String>> {
    let is_known = |session: &&MailInvitation| {
        let is_its =
            |it: &InterviewRound| it.invitation.as_ref().is_some_and(|it| it.uid == session.uid);
        session.is_cancelled
            || rounds.iter().any(|it| is_its(it) || it.starts_at == session.starts_at)
    };
    let replaces = is_a_new_time && !sessions.is_empty() && !sessions.iter().any(is_known);
    let mut replaced =
        if replaces { only_day_ahead(rounds, sent_at) } else { Vec::new() }.into_iter();
    let mut effects = Vec::new();
    for session in sessions {
        effects.extend(follow(rounds, session, sent_at, replaced.next())?);
    }
    for at in replaced {
        (rounds[at].is_cancelled, rounds[at].revision) = (Some(true), rounds[at].revision + 1);
        effects.push(format!("mark interview round {} as cancelled", rounds[at].round));
    }
    Ok(effects)
}

/// The places of the rounds that lay ahead at `sent_at`, if they are all on one day.
fn only_day_ahead(rounds: &[InterviewRound], sent_at: Millis) -> Vec<usize> {
    let ahead = Vec::from_iter((0..rounds.len()).filter(|at| end(&rounds[*at]) > Some(sent_at)));
    let day = |at: usize| rounds[at].at.as_deref().and_then(|it| it.split('T').next());
    let was_set = |at: usize| {
        rounds[at].invitation.as_ref().is_none_or(|it| it.sent_at <= clock::iso(sent_at))
    };
    if ahead.iter().all(|at| was_set(*at) && day(*at) == day(ahead[0])) {
        ahead
    } else {
        Vec::new()
    }
}

/// An invitation that is older than the one which set its round changes nothing.
fn follow(
    rounds: &mut Vec<InterviewRound>,
    invitation: &MailInvitation,
    sent_at: Millis,
    replaced: Option<usize>,
) -> Result<Option<String>> {
    let MailInvitation { uid, sequence, starts_at, .. } = invitation;
    let id = InvitationId { uid: uid.clone(), sequence: *sequence, sent_at: clock::iso(sent_at) };
    let is_its = |it: &InterviewRound| it.invitation.as_ref().is_some_and(|it| it.uid == *uid);
    // A round at that time was typed in, or is the same meeting under another invitation.
    let is_then = |it: &InterviewRound| {
        starts_at.is_some()
            && it.starts_at == *starts_at
            && (it.invitation.is_none() || !invitation.is_cancelled)
    };
    let known = (rounds.iter().position(is_its))
        .or_else(|| rounds.iter().position(is_then))
        .or(replaced)
        .or_else(|| rounds.iter().position(|it| is_unscheduled(it) && it.invitation.is_none()));
    let round = found_or_added(rounds, known)?;
    let old = round.clone();
    let last = old.invitation.as_ref().filter(|last| last.uid == *uid);
    if last.is_some_and(|last| (last.sequence, &last.sent_at) > (id.sequence, &id.sent_at)) {
        return Ok(None);
    }
    let zone = invitation.zone.as_deref().and_then(|name| TimeZone::get(name).ok());
    match starts_at.as_deref().and_then(|it| it.parse().ok()).zip(zone) {
        Some((moment, zone)) if *starts_at != old.starts_at => set_time(round, moment, &zone),
        // It has moved to a time that cannot be read, so the old one is no longer true.
        None if !invitation.is_cancelled => (round.starts_at, round.at) = (None, None),
        _ => {}
    }
    round.minutes = invitation.minutes.or(round.minutes);
    round.link = invitation.link.clone().or(round.link.take());
    if round.people.is_empty() || last.is_some() && !invitation.people.is_empty() {
        round.people.clone_from(&invitation.people);
    }
    round.is_cancelled = invitation.is_cancelled.then_some(true);
    let has_changed = known.is_none() || *round != old;
    round.revision += i64::from(has_changed && known.is_some());
    round.invitation = Some(id);
    let (number, when) = (round.round, when(round));
    let when = when.unwrap_or_else(|| "a time that could not be read".to_owned());
    Ok(has_changed.then(|| match known {
        _ if invitation.is_cancelled => format!("mark interview round {number} as cancelled"),
        None => format!("add an interview on {when}"),
        Some(_) if old.starts_at != *starts_at => {
            format!("move interview round {number} to {when}")
        }
        Some(_) => format!("update interview round {number}"),
    }))
}

/// Adds those of `others` that are not there, under new numbers.
pub fn keep_both(rounds: &mut Vec<InterviewRound>, others: Vec<InterviewRound>) {
    for other in others {
        if rounds.iter().all(|it| *it != InterviewRound { round: it.round, ..other.clone() }) {
            rounds.push(InterviewRound { round: next_number(rounds), ..other });
        }
    }
}

fn next_number(rounds: &[InterviewRound]) -> i64 {
    rounds.iter().map(|it| it.round).max().unwrap_or(0) + 1
}

fn found_or_added(
    rounds: &mut Vec<InterviewRound>,
    at: Option<usize>,
) -> Result<&mut InterviewRound> {
    let end = rounds.len();
    if at.is_none() {
        if end >= MOST_ROUNDS {
            return Err(Error::forbidden(format!("A job has {MOST_ROUNDS} interviews at most.")));
        }
        rounds.push(InterviewRound { round: next_number(rounds), ..InterviewRound::default() });
    }
    Ok(&mut rounds[at.unwrap_or(end)])
}

fn set_time(round: &mut InterviewRound, moment: Timestamp, zone: &TimeZone) {
    round.starts_at = Some(format!("{moment:.0}"));
    round.at = Some(zone.to_datetime(moment).strftime("%Y-%m-%dT%H:%M").to_string());
    round.zone = Some(zone.iana_name().unwrap_or("UTC").to_owned());
}

/// Another zone alone keeps the time on the clock, as it corrects a slip.
fn time_of(
    given: &RoundChange,
    known: Option<&InterviewRound>,
) -> Result<Option<(Timestamp, TimeZone)>> {
    let name = given.zone.as_deref().or(known.and_then(|it| it.zone.as_deref()));
    let zone = name.map(|name| {
        TimeZone::get(name.trim()).ok().filter(|zone| zone.iana_name().is_some()).ok_or_else(|| {
            let message = format!(
                "There is no time zone {}. Give one such as America/Chicago.",
                clip(name, 60)
            );
            Error::invalid(message).with_field("interview.zone")
        })
    });
    let (zone, kept) = (zone.transpose()?, known.and_then(|it| it.at.as_deref()));
    let Some(at) = given.at.as_deref().or(kept) else { return Ok(None) };
    if Some(at) == kept && name == known.and_then(|it| it.zone.as_deref()) {
        return Ok(None);
    }
    let invalid = |problem: &str| {
        Error::invalid(format!("{} {problem}", clip(at, 40))).with_field("interview.at")
    };
    let (moment, zone) = match (at.parse::<Timestamp>(), at.parse::<DateTime>(), zone) {
        (Ok(moment), _, zone) => (moment, zone.unwrap_or(TimeZone::UTC)),
        (_, Ok(local), Some(zone)) if at.contains(':') => {
            let moment = zone.to_ambiguous_timestamp(local).unambiguous().map_err(|_| {
                invalid("is skipped or comes twice there, as the clocks change. Add its offset.")
            })?;
            (moment, zone)
        }
        (_, Ok(_), None) if at.contains(':') => {
            let message = "Give the time zone of this time, such as America/Chicago.";
            return Err(Error::invalid(message).with_field("interview.zone"));
        }
        _ => return Err(invalid("is not a day and a time, such as 2027-03-09T14:30.")),
    };
    if !(1970..3000).contains(&zone.to_datetime(moment).year()) {
        return Err(invalid("is not in a year that an interview could be in."));
    }
    Ok(Some((moment, zone)))
}
