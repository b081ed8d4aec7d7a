//! What a tracker's rows do to the board. Pure.
//!
//! A row changes a job only where the file has changed since it was last imported. What happened on
//! the board in between stays, and an empty cell clears nothing.

use std::collections::{HashMap, HashSet};

use jobwire_postings::posting::Posting;
use jobwire_protocol::{JobContact, OutsideJob, Stage, TrackerAction, TrackerRow};

use super::row::Application;
use crate::clock::{self, Millis};
use crate::error::Result;
use crate::tracker::allowance::RecentWork;
use crate::tracker::contacts;
use crate::tracker::detail::source;
use crate::tracker::entries::{Entry, Sent, moment_on};
use crate::tracker::history::Event;
use crate::tracker::outside::{self, Identified};

/// The board before the import.
pub struct Board {
    pub entries: Vec<Entry>,
    /// Each with its job's id.
    pub notes: Vec<(String, String)>,
    /// Of the jobs that the rows name, by id.
    pub postings: HashMap<String, KnownPosting>,
    /// The jobs that other agents hold.
    pub claimed: HashSet<String>,
    /// `None` for the user, to whom no limit applies.
    pub recent_work: Option<RecentWork>,
    pub now: Millis,
}

#[derive(sqlx::FromRow)]
pub struct KnownPosting {
    pub id: String,
    origin: String,
    apply_url: String,
    location: String,
    is_closed: bool,
}

#[derive(Default)]
pub struct Plan {
    pub rows: Vec<TrackerRow>,
    pub problems: Vec<String>,
    pub new_postings: Vec<Posting>,
    /// New names, links and places for postings that the user named, by id.
    pub corrections: HashMap<String, OutsideJob>,
    pub entries: Vec<Entry>,
    /// Steps beyond these stages were misread or misstated.
    pub retractions: Vec<(String, Stage)>,
    pub events: Vec<Event>,
    /// Each with its job's id.
    pub notes: Vec<(String, String)>,
}

/// One row, beside what the file said of its job last time.
struct Update<'a> {
    row: &'a Application,
    last: Option<&'a Application>,
    /// The facts that both the file and the board have changed.
    clashes: Vec<&'static str>,
}

pub fn plan(board: &Board, rows: Vec<((String, Application), Identified)>) -> Result<Plan> {
    let held: HashMap<&str, &Entry> =
        board.entries.iter().map(|entry| (entry.job_id.as_str(), entry)).collect();
    let mut noted: HashSet<(&str, &str)> = HashSet::new();
    for (job_id, note) in &board.notes {
        noted.extend(note.lines().map(|line| (job_id.as_str(), line.trim())));
    }
    let last_position = board.entries.last().map_or(0, |entry| entry.position);
    let mut plan = Plan::default();
    for (position, ((place, row), Identified { job_id, posting })) in
        (last_position + 1..).zip(rows)
    {
        let before = held.get(job_id.as_str()).copied();
        let mut entry = before.cloned().unwrap_or_else(|| Entry::new(&job_id, position, board.now));
        let last = entry.imported.as_deref().map(serde_json::from_str).transpose()?;
        let mut update = Update { row: &row, last: last.as_ref(), clashes: Vec::new() };
        let known = board.postings.get(&job_id);

        let mut stage = update.stage(entry.stage);
        if stage != entry.stage && stage == Stage::Queued && known.is_some_and(|job| job.is_closed)
        {
            plan.problems.push(format!("{place}: not queued, as its posting has closed"));
            stage = entry.stage;
        }
        if stage != entry.stage && !stage.is_applied() && board.claimed.contains(&job_id) {
            plan.problems.push(format!("{place}: not moved, as an agent is applying to it"));
            stage = entry.stage;
        }
        if before.is_none() || stage != entry.stage {
            plan.add_move(board, &mut entry, stage, &row);
        }
        update.facts(&mut entry, known.map_or("", |job| &job.origin));
        let correction = known.and_then(|job| update.correction(job));
        let note = unwritten(&row.note, |line| noted.contains(&(job_id.as_str(), line)));
        let action = match before {
            None => TrackerAction::Add,
            Some(before) if *before == entry && correction.is_none() && note.is_empty() => {
                TrackerAction::Keep
            }
            Some(_) => TrackerAction::Update,
        };
        plan.problems.extend(update.clashes.iter().map(|fact| {
            format!("{place}: its {fact} was changed on the board too, and stays as it is there")
        }));
        plan.rows.push(TrackerRow {
            place,
            company: row.named.job.company.clone(),
            title: row.named.job.title.clone(),
            stage: entry.stage,
            applied_on: entry
                .applied_at
                .filter(|_| stage.is_applied())
                .map(|at| clock::date(at).to_string()),
            action,
        });
        if action != TrackerAction::Keep {
            entry.imported = Some(serde_json::to_string(&row)?);
            plan.notes.extend((!note.is_empty()).then(|| (job_id.clone(), note)));
            plan.corrections.extend(correction.map(|job| (job_id, job)));
            plan.new_postings.extend(posting);
            plan.entries.push(entry);
        }
    }
    Ok(plan)
}

/// The lines of `note` that the job does not have yet.
fn unwritten(note: &str, is_written: impl Fn(&str) -> bool) -> String {
    let lines: Vec<&str> = note.lines().filter(|line| !is_written(line.trim())).collect();
    lines.join("\n").trim().to_owned()
}

impl Plan {
    pub fn count(&self, action: TrackerAction) -> i64 {
        self.rows.iter().filter(|row| row.action == action).count() as i64
    }

    /// The places of the daily limit that it uses.
    pub fn cost(&self) -> i64 {
        self.events.iter().filter(|event| event.is_counted).count() as i64
    }

    fn add_move(&mut self, board: &Board, entry: &mut Entry, stage: Stage, row: &Application) {
        let (job_id, before, day) = (entry.job_id.clone(), entry.stage, row.named.applied_on);
        if before.is_applied() && stage.progress() < before.progress() {
            self.retractions.push((job_id.clone(), stage));
        } else if (before, stage) == (Stage::Offer, Stage::Rejected) {
            self.retractions.push((job_id.clone(), Stage::Applied));
        }
        if stage.is_applied() && !before.is_applied() {
            let is_history =
                |work: &RecentWork| day.is_some_and(|day| work.is_history(&job_id, day));
            let is_counted = board.recent_work.as_ref().is_some_and(|work| !is_history(work));
            self.events.push(Event { is_counted, ..Event::undated(&job_id, Stage::Applied) });
        }
        let last_step = row.last_step.filter(|step| stage.has_ended() && *step != before);
        let steps = last_step.into_iter().chain((stage != Stage::Applied).then_some(stage));
        let event =
            |step: Stage| Event { is_undated: step.is_applied(), ..Event::undated(&job_id, step) };
        self.events.extend(steps.map(event));
        entry.set_stage(stage, day.map_or(Sent::Undated, Sent::On), board.now);
    }
}

impl Update<'_> {
    /// A job goes back only where a status in the file was corrected.
    fn stage(&mut self, on_board: Stage) -> Stage {
        let (stage, last) = (self.row.named.stage, self.last.map(|last| last.named.stage));
        if last == Some(stage) {
            on_board
        } else if stage.progress() > on_board.progress()
            || (self.row.is_stage_stated && last == Some(on_board))
        {
            stage
        } else {
            if self.row.is_stage_stated && last.is_some() && stage != on_board {
                self.clashes.push("stage");
            }
            on_board
        }
    }

    fn facts(&mut self, entry: &mut Entry, origin: &str) {
        if entry.stage.is_applied() {
            let [sent, back] = [entry.applied_at, entry.replied_at].map(|at| at.map(clock::date));
            if let Some(day) = self.changed("date of application", sent, |row| row.named.applied_on)
            {
                entry.applied_at = Some(moment_on(day, entry.applied_at));
            }
            if let Some(day) = self.changed("date of reply", back, |row| row.replied_on) {
                entry.replied_at = Some(moment_on(day, entry.replied_at));
            }
        }
        let follow_up = |row: &Application| row.follow_up_on.map(|day| day.to_string());
        if let Some(day) = self.changed("follow-up date", entry.follow_up_on.clone(), follow_up) {
            entry.follow_up_on = Some(day);
        }
        let stated = self.changed("source", entry.source.clone(), |row| row.source.clone());
        if let Some(stated) =
            stated.filter(|stated| *stated != source(entry.source.clone(), origin))
        {
            entry.source = Some(stated);
        }
        let earlier: &[JobContact] = self.last.map_or(&[], |last| &last.contacts);
        for contact in self.row.contacts.iter().filter(|contact| !earlier.contains(contact)) {
            entry.contacts.retain(|known| known.name != contact.name || !earlier.contains(known));
            contacts::keep_both(&mut entry.contacts, contact);
        }
    }

    /// The file's value, if it is to replace the board's.
    fn changed<T: PartialEq>(
        &mut self,
        fact: &'static str,
        on_board: Option<T>,
        read: impl Fn(&Application) -> Option<T>,
    ) -> Option<T> {
        let (value, last) = (read(self.row)?, self.last.and_then(&read));
        if [&on_board, &last].into_iter().any(|known| known.as_ref() == Some(&value)) {
            return None;
        }
        if last.is_some() && on_board.is_some() && last != on_board {
            self.clashes.push(fact);
            return None;
        }
        Some(value)
    }

    fn correction(&self, known: &KnownPosting) -> Option<OutsideJob> {
        let job = &self.row.named.job;
        let adds = |given: &Option<String>, known: &str| given.is_some() && known.is_empty();
        let is_changed = match self.last {
            Some(last) => last.named.job != *job,
            None => adds(&job.url, &known.apply_url) || adds(&job.location, &known.location),
        };
        (is_changed && known.origin == outside::ORIGIN).then(|| job.clone())
    }
}
