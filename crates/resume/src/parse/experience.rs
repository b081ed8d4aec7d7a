//! Decides which names in an entry's header are the title and the employer.

use std::ops::Range;

use jobwire_protocol::Experience;

use super::entries::{Entry, entries};
use super::header::{Piece, Role, rejoin};
use super::headings::Kind;
use super::places::is_region;
use super::sections::Sections;
use super::wording::{is_description, word_count};
use crate::document::Line;
use crate::vocabulary::List;

/// `Engineer, Data Platform` is one title. More words after it name a department.
const LONGEST_QUALIFIER: usize = 3;

pub fn jobs(sections: &Sections) -> Vec<Experience> {
    let listed: Vec<_> = sections.each(Kind::Experience).flat_map(jobs_in).collect();
    if !listed.is_empty() {
        return listed;
    }
    // With no heading to say so, a job needs a span of dates, and a known title or a list of duties.
    let unheaded = [Kind::Opening, Kind::Summary, Kind::Contact, Kind::Unknown]
        .into_iter()
        .flat_map(|kind| sections.each(kind));
    let is_job = |job: &Experience| {
        let has_duties = job.employer.is_some() && job.bullets.len() > 2;
        let is_role = |title: &String| {
            List::Titles.occurs_in(title) || has_duties && !List::Degrees.occurs_in(title)
        };
        job.start.is_some() && job.start != job.end && job.title.as_ref().is_some_and(is_role)
    };
    unheaded.flat_map(jobs_in).filter(is_job).collect()
}

fn jobs_in(lines: &[Line]) -> Vec<Experience> {
    let entries = entries(lines);
    let names: Vec<Names> = entries.iter().map(Names::of).collect();
    // Lone years with no title among them list works or events.
    if entries.iter().all(|entry| {
        !entry.when.is_span && entry.when.start.as_ref().is_some_and(|date| date.len() == 4)
    }) && names.iter().all(|names| names.known_title().is_none())
    {
        return Vec::new();
    }
    let votes: Vec<bool> = names.iter().filter_map(Names::is_title_first).collect();
    let title_first =
        (!votes.is_empty()).then(|| 2 * votes.iter().filter(|vote| **vote).count() >= votes.len());
    let mut jobs: Vec<Experience> = Vec::new();
    // Whether the last employer was named above its roles, so that more may follow.
    let mut heads_roles = false;
    for (entry, names) in entries.into_iter().zip(names) {
        let is_role = !entry.body.is_empty()
            && (jobs.last().is_some_and(|above| above.title.is_none()) && heads_roles
                || title_first == Some(true));
        let (title, employer) = names.assign(title_first, is_role);
        let mut job = names.job(title, employer, entry);
        let is_own_business =
            job.title.as_ref().is_some_and(|title| List::SelfEmployed.occurs_in(title));
        let is_team = |employer: usize| {
            title.is_some_and(|title| title < employer && names.cell(title) == names.cell(employer))
                && names.score(employer) >= 0
                && job.location.is_none()
        };
        let inherits =
            heads_roles && title.is_some() && !is_own_business && employer.is_none_or(is_team);
        match jobs.last().filter(|_| inherits) {
            Some(above) => {
                job.title = title.map(|title| names.title(title, None));
                job.employer.clone_from(&above.employer);
                job.location = job.location.or_else(|| above.location.clone());
                jobs.pop_if(|above| above.title.is_none());
            }
            None => {
                heads_roles = employer.is_some_and(|employer| {
                    title.is_none_or(|title| names.lines[employer] < names.lines[title])
                });
            }
        }
        let is_break = job.title.iter().chain(&job.employer).any(|name| List::Breaks.is(name));
        if !is_break && (job.title.is_some() || job.employer.is_some()) {
            jobs.push(job);
        }
    }
    jobs
}

/// The pieces of an entry's header, and the line of each.
struct Names {
    pieces: Vec<Piece>,
    lines: Vec<usize>,
}

impl Names {
    fn of(entry: &Entry) -> Self {
        let lines = entry.headers.iter().enumerate();
        let pieces = lines.flat_map(|(line, header)| {
            header.pieces.iter().map(move |piece| (piece.clone(), line))
        });
        let (pieces, lines) = pieces.unzip();
        Self { pieces, lines }
    }

    fn candidates(&self) -> impl Iterator<Item = usize> {
        (0..self.pieces.len()).filter(|&index| {
            self.pieces[index].is_name() && !is_description(&self.pieces[index].text)
        })
    }

    /// Above zero for a title and below it for an employer.
    fn score(&self, index: usize) -> i32 {
        let Piece { text, role, .. } = &self.pieces[index];
        let has = |name: List| i32::from(name.occurs_in(text));
        let ends_in =
            |name: List| i32::from(text.rsplit_once(' ').is_some_and(|(_, last)| name.is(last)));
        match role {
            Role::Title => 9,
            Role::Employer => -9,
            _ if List::SelfEmployed.is(text) && has(List::Titles) == 0 => -1,
            _ => {
                3 * has(List::Titles) + ends_in(List::Titles)
                    - has(List::Organisations).max(has(List::Schools))
                    - ends_in(List::Organisations)
                    - 4 * ends_in(List::LegalForms)
            }
        }
    }

    fn is_department(&self, index: usize) -> bool {
        let Piece { text, role, .. } = &self.pieces[index];
        *role == Role::Name && List::Departments.is(text)
    }

    /// The pieces that share a cell with the one at `index`.
    fn cell(&self, index: usize) -> Range<usize> {
        let opens_cell = |other: &usize| self.pieces[*other].joint.is_empty();
        (0..=index).rev().find(opens_cell).unwrap_or(0)
            ..(index + 1..self.pieces.len()).find(opens_cell).unwrap_or(self.pieces.len())
    }

    fn known_title(&self) -> Option<usize> {
        let best = self
            .candidates()
            .filter(|&index| self.score(index) > 0)
            .min_by_key(|&index| -self.score(index).min(3))?;
        Some(
            self.candidates().find(|&index| self.pieces[index].role == Role::Title).unwrap_or(best),
        )
    }

    fn is_title_first(&self) -> Option<bool> {
        let title = self.known_title()?;
        Some(title < self.employer_beside(Some(title))?)
    }

    /// The likeliest employer: a labelled one, else one outside the title's cell.
    fn employer_beside(&self, title: Option<usize>) -> Option<usize> {
        let in_title_cell =
            |index: usize| title.is_some_and(|title| self.cell(title).contains(&index));
        let others = self.candidates().filter(|&index| {
            Some(index) != title
                && !(in_title_cell(index) && (self.score(index) > 2 || self.is_department(index)))
        });
        // In `Acme – Architect | Elmfield`, the last cell is more likely a town.
        let is_paired = |index: usize| {
            in_title_cell(index)
                && (Some(index) < title || self.score(index) < 0)
                && self.candidates().all(|other| self.lines[other] == self.lines[index])
        };
        let rank = |&index: &usize| {
            (
                self.score(index) > -4,
                !is_paired(index),
                in_title_cell(index),
                !self.pieces[index].joint.is_empty() && !in_title_cell(index),
                self.score(index).signum(),
            )
        };
        let best = others.min_by_key(rank);
        let spare = self.employer_named_like_a_place();
        let may_be_team = best
            .is_some_and(|best| in_title_cell(best) && Some(best) > title && self.score(best) >= 0);
        spare.filter(|&spare| may_be_team && self.cell(spare).len() == 1).or(best).or(spare)
    }

    /// `Nokia, Espoo, Finland`, or `Acme, Germany`, where Acme was taken for a town.
    fn employer_named_like_a_place(&self) -> Option<usize> {
        let is_place = |index: &usize| matches!(self.pieces[*index].role, Role::Place | Role::Town);
        let is_named = |index: &usize| !List::Workplaces.is(&self.pieces[*index].text);
        let places: Vec<usize> = (0..self.pieces.len()).filter(is_place).filter(is_named).collect();
        let (&first, &last) = places.first().zip(places.last())?;
        let is_spare = places.len() > 2 && !is_region(&self.pieces[places[1]].text)
            || self.cell(first) != self.cell(last)
            || self.pieces[first].role == Role::Town && self.pieces[last].text.len() > 2;
        is_spare.then_some(first)
    }

    /// The title and the employer. Where their words do not tell, the other entries' order does.
    /// A lone name is an employer unless the entry `is_role`.
    fn assign(&self, title_first: Option<bool>, is_role: bool) -> (Option<usize>, Option<usize>) {
        if let Some(title) = self.known_title() {
            return (Some(title), self.employer_beside(Some(title)));
        }
        let Some(first) = self.candidates().next() else { return (None, None) };
        let Some(second) = self.employer_beside(Some(first)) else {
            let is_title = is_role && self.score(first) == 0 && self.location(None).is_none();
            return if is_title { (Some(first), None) } else { (None, Some(first)) };
        };
        let has_place = |index: usize| {
            self.pieces
                .get(index + 1)
                .is_some_and(|next| !next.is_name() && self.lines[index + 1] == self.lines[index])
        };
        let is_title_first = match self.score(first).cmp(&self.score(second)) {
            std::cmp::Ordering::Equal => {
                title_first.unwrap_or(!has_place(first) || has_place(second))
            }
            order => order.is_gt(),
        };
        if is_title_first { (Some(first), Some(second)) } else { (Some(second), Some(first)) }
    }

    fn title(&self, title: usize, employer: Option<usize>) -> String {
        let goes_on = |index: &usize| {
            Some(*index) != employer
                && matches!(self.pieces[*index].role, Role::Name | Role::Aside)
                && employer.is_none_or(|employer| {
                    employer > *index
                        || !self.cell(title).contains(&employer)
                        || self.pieces[*index].role == Role::Aside
                })
        };
        let end = (title + 1..self.cell(title).end).take_while(goes_on).last().unwrap_or(title);
        let added: usize =
            self.pieces[title + 1..=end].iter().map(|piece| word_count(&piece.text)).sum();
        rejoin(&self.pieces[title..=if added <= LONGEST_QUALIFIER { end } else { title }])
    }

    fn location(&self, employer: Option<usize>) -> Option<String> {
        let is_place = |index: &usize| {
            Some(*index) != employer && matches!(self.pieces[*index].role, Role::Place | Role::Town)
        };
        let first = (0..self.pieces.len()).find(is_place)?;
        let places = (first..self.cell(first).end).take_while(is_place);
        Some(places.map(|index| self.pieces[index].text.as_str()).collect::<Vec<_>>().join(", "))
    }

    fn job(&self, title: Option<usize>, employer: Option<usize>, entry: Entry) -> Experience {
        Experience {
            employer: employer.map(|employer| self.pieces[employer].text.clone()),
            title: title.map(|title| self.title(title, employer)),
            location: self.location(employer),
            start: entry.when.start,
            end: entry.when.end,
            bullets: entry.body,
        }
    }
}
