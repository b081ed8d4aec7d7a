//! What is due on one job. Pure. Days are days in UTC.

use jiff::civil::Date;
use jobwire_protocol::{DueKind, Reading, Stage, Waits};
use jobwire_text::{counted, join_and};

use crate::clock::{self, DAY, Millis};
use crate::profile::rights::WorkRights;
use crate::tracker::entries::Entry;
use crate::tracker::{offers, rounds};

/// Days for which a silence stays due. After that nobody follows up, and an imported tracker would
/// bury all else.
pub const LONGEST_SILENCE: i64 = 60;
const INTERVIEW_NOTICE: Millis = 2 * DAY;

pub struct Situation<'a> {
    pub entry: &'a Entry,
    pub closed_at: Option<Millis>,
    pub last_mail_at: Option<Millis>,
    pub reading: Option<&'a Reading>,
    pub rights: &'a WorkRights,
    pub waits: &'a Waits,
    pub now: Millis,
}

type Item = (DueKind, Date, String);

impl Situation<'_> {
    pub fn due(&self) -> Vec<Item> {
        let all = [
            self.work_right(),
            self.deadline(),
            self.interview(),
            self.thank_you(),
            self.follow_up(),
            self.silence(),
            self.unsent(),
        ];
        all.into_iter().flatten().collect()
    }

    fn days_since(&self, day: Date) -> i64 {
        (clock::start_of(clock::date(self.now)) - clock::start_of(day)) / DAY
    }

    fn work_right(&self) -> Option<Item> {
        let terms = &self.entry.offer.as_ref()?.0;
        let right = offers::lapsing(self.rights, self.reading?, terms)?;
        let start =
            terms.start_on.as_ref()?.parse().ok().filter(|day| self.days_since(*day) <= 0)?;
        Some((DueKind::WorkRight, start, offers::lapse_warning(right, terms)))
    }

    fn deadline(&self) -> Option<Item> {
        let day: Date = self.entry.offer.as_ref()?.0.deadline.as_ref()?.parse().ok()?;
        let message = match -self.days_since(day) {
            _ if self.waits.before_deadline == 0 => return None,
            // It is still that day somewhere.
            -1 => format!("The offer's deadline was {day}."),
            0 => format!("The offer's deadline is today, {day}."),
            left if (1..=self.waits.before_deadline).contains(&left) => {
                format!("The offer's deadline is {day}, in {}.", counted(left, "day"))
            }
            _ => return None,
        };
        Some((DueKind::Deadline, day, message))
    }

    fn interview(&self) -> Option<Item> {
        let ahead = self.entry.rounds.iter().filter(|it| rounds::end(it) > Some(self.now));
        let timed = ahead.filter_map(|it| rounds::start(it).zip(rounds::when(it)));
        let mut near = Vec::from_iter(timed.filter(|it| it.0 - self.now <= INTERVIEW_NOTICE));
        near.sort();
        let (starts, times): (Vec<_>, Vec<_>) = near.into_iter().unzip();
        let message = format!("Interview on {}.", times.join(", and on "));
        Some((DueKind::Interview, clock::date(*starts.first()?), message))
    }

    fn last_round(&self) -> Option<(Millis, &jobwire_protocol::InterviewRound)> {
        let ended = self.entry.rounds.iter().filter_map(|round| Some((rounds::end(round)?, round)));
        ended.filter(|(end, _)| *end <= self.now).max_by_key(|(end, _)| *end)
    }

    fn thank_you(&self) -> Option<Item> {
        let (end, round) = self.last_round().filter(|_| self.entry.stage != Stage::Offer)?;
        let whom =
            if round.people.is_empty() { "them".to_owned() } else { join_and(&round.people) };
        let message = format!("Thank {whom} for the interview, and note what was asked.");
        (self.now - end < self.waits.thank_you * DAY)
            .then(|| (DueKind::ThankYou, clock::date(end), message))
    }

    fn follow_up(&self) -> Option<Item> {
        let day = self
            .entry
            .follow_up_on
            .as_ref()?
            .parse()
            .ok()
            .filter(|day| self.days_since(*day) >= 0)?;
        Some((DueKind::FollowUp, day, format!("You meant to follow up on {day}.")))
    }

    /// A later follow-up date is the user's own plan, and a round to come is an answer.
    fn silence(&self) -> Option<Item> {
        let Entry { stage, rounds, applied_at, replied_at, moved_at, follow_up_on, .. } =
            self.entry;
        if rounds.iter().any(|it| rounds::end(it) > Some(self.now)) {
            return None;
        }
        let (wait, since) = match (stage, self.last_round()) {
            (Stage::Applied, _) => (self.waits.after_applying, ((*applied_at)?, "you applied")),
            (Stage::Screening | Stage::Interview, Some((end, _))) => {
                (self.waits.after_interview, (end, "the interview"))
            }
            (Stage::Screening | Stage::Interview, None) => {
                (self.waits.after_interview, (*moved_at, "it moved to this stage"))
            }
            _ => return None,
        };
        let heard = self.last_mail_at.max(*replied_at).filter(|at| *at > since.0);
        let (since, what) = heard.map_or(since, |at| (at, "they last wrote"));
        let (day, days) = (clock::date(since), self.days_since(clock::date(since)));
        if follow_up_on.as_ref().is_some_and(|planned| *planned > day.to_string()) {
            return None;
        }
        let message = format!("No word is recorded in the {} since {what}.", counted(days, "day"));
        (wait > 0 && (wait..=wait + LONGEST_SILENCE).contains(&days)).then_some((
            DueKind::Silence,
            day,
            message,
        ))
    }

    fn unsent(&self) -> Option<Item> {
        let stage =
            Some(self.entry.stage).filter(|it| matches!(it, Stage::Saved | Stage::Queued))?;
        if let Some(day) = self.closed_at.map(clock::date) {
            let message =
                format!("The posting was found closed on {day}, and you had not applied.");
            return Some((DueKind::Closed, day, message));
        }
        let day = clock::date(self.entry.moved_at);
        let (wait, days) = (self.waits.saved_job, self.days_since(day));
        let message = format!("It was {stage} {} ago. Apply, or let it go.", counted(days, "day"));
        (wait > 0 && (wait..=wait + LONGEST_SILENCE).contains(&days)).then_some((
            DueKind::Ageing,
            day,
            message,
        ))
    }
}
