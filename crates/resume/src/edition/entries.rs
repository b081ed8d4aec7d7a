//! Finds the lines of each job, project and study, and restates those whose facts have changed.

use std::cmp::Reverse;
use std::ops::Range;

use jobwire_protocol::{Education, Experience, Project};

use super::{Part, Role, Row, section_for};
use crate::dates;
use crate::parse::{Kind, places};

pub const KINDS: [Kind; 3] = [Kind::Experience, Kind::Projects, Kind::Education];
/// The most lines that name and date one entry.
const LONGEST_HEAD: usize = 4;

/// What the three kinds of entry have in common.
#[derive(PartialEq)]
pub struct Entry<'a> {
    /// The two that name it, then its place or address.
    names: [Option<&'a str>; 3],
    dates: [Option<&'a str>; 2],
    bullets: &'a [String],
}

impl<'a> From<&'a Experience> for Entry<'a> {
    fn from(job: &'a Experience) -> Self {
        let names = [&job.title, &job.employer, &job.location].map(Option::as_deref);
        Self { names, dates: [&job.start, &job.end].map(Option::as_deref), bullets: &job.bullets }
    }
}

impl<'a> From<&'a Project> for Entry<'a> {
    fn from(project: &'a Project) -> Self {
        let names = [Some(project.name.as_str()), None, project.url.as_deref()];
        Self { names, dates: [None; 2], bullets: &project.bullets }
    }
}

impl<'a> From<&'a Education> for Entry<'a> {
    fn from(study: &'a Education) -> Self {
        let names = [Some(study.school.as_str()), study.degree.as_deref(), None];
        Self { names, dates: [&study.start, &study.end].map(Option::as_deref), bullets: &[] }
    }
}

/// Where an entry stands: its section, and its rows there.
struct Place {
    part: usize,
    rows: Range<usize>,
}

pub fn restate<'a, T>(parts: &mut Vec<Part>, kind: Kind, read: &'a [T], wanted: &'a [T])
where
    &'a T: Into<Entry<'a>>,
{
    let [read, wanted]: [Vec<Entry>; 2] =
        [read, wanted].map(|all| all.iter().map(Into::into).collect());
    let places = locate(parts, kind, &read);
    // Each place is filled anew, in the order that is wanted. An entry stays in its own section.
    let mut filling: Vec<Vec<Row>> = parts.iter().map(|_| Vec::new()).collect();
    let (mut last_part, mut unplaced) =
        (places.iter().flatten().next().map(|it| it.part), Vec::new());
    for (new, origin) in wanted.iter().zip(origins(&read, &wanted)) {
        let rows = match origin.map(|at| (&read[at], &places[at])) {
            Some((old, Some(place))) => {
                last_part = Some(place.part);
                revised(&parts[place.part].rows[place.rows.clone()], old, new)
            }
            // Its lines were not found, and so still stand where they stood.
            Some((old, None)) if old == new => continue,
            _ => fresh(new),
        };
        last_part.map_or(&mut unplaced, |part| &mut filling[part]).extend(rows);
    }
    for (at, (part, rows)) in parts.iter_mut().zip(filling).enumerate() {
        if let Some(first) = places.iter().flatten().find(|place| place.part == at) {
            part.rows.splice(first.rows.start.., rows);
        }
    }
    if !unplaced.is_empty() {
        section_for(parts, kind).rows.extend(unplaced);
    }
}

/// Entries follow one another, and each reaches to the next or to the end of its section.
fn locate(parts: &[Part], kind: Kind, entries: &[Entry]) -> Vec<Option<Place>> {
    let has_own = parts.iter().any(|part| part.kind == kind);
    let mut from = (0, 0);
    let mut starts = Vec::new();
    for entry in entries {
        let searched =
            parts.iter().enumerate().skip(from.0).filter(|(_, it)| it.kind == kind || !has_own);
        let found = searched.into_iter().find_map(|(at, part)| {
            let floor = if at == from.0 { from.1 } else { 0 };
            Some((at, entry.span_in(&part.rows, floor)?))
        });
        from = found.as_ref().map_or(from, |(part, rows)| (*part, rows.end));
        starts.push(found.map(|(part, rows)| (part, rows.start)));
    }
    let place = |(at, start): (usize, &Option<(usize, usize)>)| {
        let (part, start) = (*start)?;
        let next = starts[at + 1..].iter().flatten().next().filter(|(other, _)| *other == part);
        Some(Place { part, rows: start..next.map_or(parts[part].rows.len(), |(_, row)| *row) })
    };
    starts.iter().enumerate().map(place).collect()
}

/// For each wanted entry, the one that was read and that it is a version of.
fn origins(read: &[Entry], wanted: &[Entry]) -> Vec<Option<usize>> {
    let pairs = (0..wanted.len()).flat_map(|new| (0..read.len()).map(move |old| (new, old)));
    let mut pairs: Vec<_> =
        pairs.map(|(new, old)| (wanted[new].likeness(&read[old]), new, old)).collect();
    pairs.sort_by_key(|&(likeness, new, old)| (Reverse(likeness), new.abs_diff(old)));
    let (mut origins, mut is_taken) = (vec![None; wanted.len()], vec![false; read.len()]);
    for (_, new, old) in pairs.into_iter().filter(|(likeness, ..)| *likeness > 1) {
        if origins[new].is_none() && !std::mem::replace(&mut is_taken[old], true) {
            origins[new] = Some(old);
        }
    }
    origins
}

impl Entry<'_> {
    fn likeness(&self, other: &Self) -> usize {
        let same = |own: &[Option<&str>], its: &[Option<&str>]| {
            own.iter().zip(its).filter(|(own, its)| own.is_some() && own == its).count()
        };
        let shares_a_bullet = self.bullets.iter().any(|bullet| other.bullets.contains(bullet));
        2 * same(&self.names[..2], &other.names[..2])
            + same(&self.dates, &other.dates)
            + 2 * usize::from(shares_a_bullet)
    }

    fn is_bullet(&self, row: &Row) -> bool {
        self.bullets.contains(&row.text)
    }

    fn is_named_in(&self, row: &Row) -> bool {
        let mut names = self.names[..2].iter().flatten();
        // A degree may be put together from parts of its line.
        !self.is_bullet(row) && names.any(|name| name.split(", ").all(|it| row.text.contains(it)))
    }

    fn is_dated_in(&self, row: &Row) -> bool {
        let period = dates::find(&row.text).filter(|_| !self.is_bullet(row));
        period.is_some_and(|period| self.dates.contains(&Some(&period.start)))
    }

    /// From its first line at or after `floor` to the last that is surely its own.
    fn span_in(&self, rows: &[Row], floor: usize) -> Option<Range<usize>> {
        let named = (floor..rows.len()).find(|&at| self.is_named_in(&rows[at]))?;
        let is_dated_above = named > floor && self.is_dated_in(&rows[named - 1]);
        let start = named - usize::from(is_dated_above);
        let mut end = start + self.head_length(&rows[start..]);
        for bullet in self.bullets {
            end += rows[end..].iter().position(|row| row.text == *bullet).map_or(0, |at| at + 1);
        }
        Some(start..end)
    }

    /// The rows that it takes to give each of its names and its dates once.
    fn head_length(&self, rows: &[Row]) -> usize {
        let length = rows.iter().take(LONGEST_HEAD).take_while(|row| !self.is_bullet(row)).count();
        let head = &rows[..length];
        let named = self.names.iter().flatten().filter_map(|name| {
            let at = head.iter().position(|row| row.text.contains(name))?;
            // The place may be the next entry's too.
            (Some(*name) != self.names[2] || places::is_place(&head[at].text)).then_some(at)
        });
        let dated = head.iter().position(|row| self.is_dated_in(row));
        named.chain(dated).max().map_or(1, |last| last + 1)
    }
}

fn revised(rows: &[Row], old: &Entry, new: &Entry) -> Vec<Row> {
    let (head, body) = rows.split_at(old.head_length(rows).min(rows.len()));
    let mut head = head.to_vec();
    if !rename(&mut head, old, new) {
        head = fresh(&Entry { bullets: &[], ..*new });
    }
    let first_named = head.iter().position(|row| !dates::is_date(&row.text)).unwrap_or(0);
    for (at, row) in head.iter_mut().enumerate() {
        row.role = Some(if at == first_named { Role::Entry } else { Role::Detail });
    }
    // A description that shares the head's line is already there.
    let is_in_head = |bullet: &&String| head.iter().any(|row| row.text.contains(*bullet));
    let marked = body.iter().filter(|row| row.is_bullet).count();
    let is_list = old.bullets.len() > (2 * marked).max(1);
    let role_of = |text: &String| match body.iter().find(|row| row.text == *text) {
        Some(row) if !row.is_bullet && !is_list => Role::Body,
        _ => Role::Bullet,
    };
    let mut bullets =
        new.bullets.iter().filter(|it| !is_in_head(it)).map(|it| Row::new(it, role_of(it)));
    let last = body.iter().rposition(|row| old.is_bullet(row));
    let mut revised = Vec::new();
    for (at, row) in body.iter().enumerate() {
        revised.extend(if old.is_bullet(row) { bullets.next() } else { Some(row.clone()) });
        revised.extend(bullets.by_ref().take(if Some(at) == last { usize::MAX } else { 0 }));
    }
    revised.extend(bullets);
    [head, revised].concat()
}

/// Puts the new names and dates where the old ones stand. False if one has no place to go.
fn rename(head: &mut [Row], old: &Entry, new: &Entry) -> bool {
    let changed = old.names.iter().zip(new.names).filter(|(old, new)| *old != new);
    for (old_name, name) in changed {
        // It was only sorted into the wrong field, and the line is right as it stands.
        let is_there = |name: &str| head.iter().any(|row| row.text.contains(name));
        let is_cut = old_name.zip(name).is_some_and(|(old, new)| old.contains(new));
        if name.is_some_and(is_there) && !is_cut {
            continue;
        }
        let Some(old_name) = old_name else { return false };
        let Some(row) = head.iter_mut().find(|row| row.text.contains(old_name)) else {
            return false;
        };
        row.text = row.text.replacen(old_name, name.unwrap_or_default(), 1);
    }
    if old.dates == new.dates {
        return true;
    }
    let dated = head.iter_mut().find_map(|row| Some((dates::find(&row.text)?.at, row)));
    dated.map(|(at, row)| row.text.replace_range(at, &dates::written(new.dates))).is_some()
}

/// For an entry that the person added.
fn fresh(entry: &Entry) -> Vec<Row> {
    let mut names = entry.names.into_iter().flatten();
    let first = [names.next().unwrap_or_default(), &dates::written(entry.dates)].join(" | ");
    let head =
        [Row::new(first, Role::Entry), Row::new(Vec::from_iter(names).join(" | "), Role::Detail)];
    head.into_iter().chain(entry.bullets.iter().map(|text| Row::new(text, Role::Bullet))).collect()
}
