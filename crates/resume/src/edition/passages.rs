//! Says how each line is to be set in one column. It adds no word.

use jobwire_protocol::ResumeFacts;

use super::{Part, Passage, Role, Row};
use crate::dates;
use crate::parse::{Kind, contact, headings, places, wording};
use crate::vocabulary::List;

/// A sidebar lists such items one under another, where one column has room for a row of them.
const LONGEST_LISTED: usize = 4;
const LONGEST_CONTACT: usize = 8;

pub fn of(mut parts: Vec<Part>, facts: &ResumeFacts) -> Vec<Passage> {
    let is_contact =
        |part: &mut Part| part.kind == Kind::Contact && part.rows.iter().all(is_contact_row);
    let details: Vec<Row> = parts.extract_if(1.., is_contact).flat_map(|part| part.rows).collect();
    parts[0].rows.extend(details);
    let mut passages = letterhead(&mut parts, facts);
    for part in parts {
        let mut body = Vec::new();
        let is_list = matches!(part.kind, Kind::Skills | Kind::Languages)
            || part.rows.len() > 3 && part.rows.iter().all(|row| is_listed(row) && !row.is_bold);
        for row in if is_list { run_in(part.rows) } else { part.rows } {
            add(&mut body, &row);
        }
        if !part.heading.is_empty() {
            passages.push(Passage { role: Role::Heading, parts: vec![part.heading], aside: None });
        }
        passages.extend(body);
    }
    passages
}

/// What only labels the page: its title, and the heading over details that go into the letterhead.
pub fn is_furniture(line: &str) -> bool {
    List::DocumentTitles.is(line) || headings::kind(line) == Some(Kind::Contact)
}

fn is_contact_row(row: &Row) -> bool {
    row.role.is_none()
        && (contact::has_details(&row.text) && !wording::is_prose(&row.text)
            || wording::parts(&row.text)
                .iter()
                .all(|part| wording::word_count(part) <= LONGEST_CONTACT))
}

/// Takes the name and the headline from wherever they stand, and the details that open the resume.
fn letterhead(parts: &mut [Part], facts: &ResumeFacts) -> Vec<Passage> {
    let mut passages = Vec::new();
    for (role, fact) in [(Role::Name, &facts.name), (Role::Headline, &facts.headline)] {
        let taken = fact.as_deref().and_then(|fact| take(parts, fact)).map(without_document_title);
        passages.extend(taken.map(|text| Passage { role, parts: vec![text], aside: None }));
    }
    // Without a heading, jobs may follow the details directly.
    let rows = &mut parts[0].rows;
    let first_entry =
        rows.iter().position(|row| row.role == Some(Role::Entry)).unwrap_or(rows.len());
    let details: Vec<Row> = rows.extract_if(..first_entry, |row| is_contact_row(row)).collect();
    let details = details.iter().flat_map(|row| wording::parts(&row.text));
    let details = details.map(|text| text.trim_matches([',', ' ', '-', '–']));
    let parts: Vec<String> =
        details.filter(|text| !text.is_empty() && !is_furniture(text)).map(From::from).collect();
    passages.extend((!parts.is_empty()).then_some(Passage {
        role: Role::Contact,
        parts,
        aside: None,
    }));
    passages
}

/// `Resume: Ada Marsh`.
fn without_document_title(text: String) -> String {
    let titled = wording::labelled(&text).filter(|(label, _)| List::DocumentTitles.is(label));
    titled.map_or(&*text, |(_, name)| name).to_owned()
}

/// Removes the cell that holds `fact`, or the two lines that it is broken over, and gives its text.
fn take(parts: &mut [Part], fact: &str) -> Option<String> {
    parts.iter_mut().find_map(|Part { rows, .. }| {
        if let Some(row) = rows.iter_mut().find(|row| row.role.is_none() && row.text.contains(fact))
        {
            let mut cells = wording::parts(&row.text);
            let own = cells.iter().position(|cell| cell.contains(fact));
            let own =
                own.filter(|&at| !contact::has_details(cells[at]) && !wording::is_prose(cells[at]));
            let (taken, rest) = match own {
                Some(at) => (cells.remove(at).to_owned(), cells.join(" | ")),
                None if row.text.starts_with(fact) => {
                    (fact.to_owned(), row.text[fact.len()..].to_owned())
                }
                None => return None,
            };
            row.text = rest;
            return Some(taken);
        }
        let at = rows
            .windows(2)
            .position(|pair| format!("{} {}", pair[0].text, pair[1].text) == fact)?;
        rows.drain(at..at + 2);
        Some(fact.to_owned())
    })
}

fn is_listed(row: &Row) -> bool {
    row.role.is_none()
        && !row.text.contains(':')
        && dates::find(&row.text).is_none()
        && wording::parts(&row.text).iter().all(|part| wording::word_count(part) <= LONGEST_LISTED)
}

/// Joins a run of short items into one paragraph, after the name of their group.
fn run_in(rows: Vec<Row>) -> Vec<Row> {
    let is_mixed = rows.iter().any(|row| row.is_bold) && rows.iter().any(|row| !row.is_bold);
    let (mut joined, mut joint): (Vec<Row>, Option<&str>) = (Vec::new(), None);
    for row in rows {
        let is_label = is_mixed && row.is_bold && is_listed(&row) && !row.text.contains([',', '|']);
        let is_item = is_listed(&row) && !row.text.contains(',') && !(is_mixed && row.is_bold);
        let text = match row.text.split_once(" | ") {
            Some((name, level)) if List::Levels.covers(level) => format!("{name} ({level})"),
            Some((label, list))
                if list.contains(',') && !label.contains([',', ':']) || is_mixed && row.is_bold =>
            {
                format!("{label}: {}", list.replace(" | ", ", "))
            }
            _ => row.text.replace(" | ", ", "),
        };
        match (joined.last_mut(), joint) {
            (Some(last), Some(_)) if List::Levels.covers(&text) => {
                last.text += &format!(" ({text})");
                continue;
            }
            (Some(last), Some(joint)) if is_item || joint == ": " && !row.is_bold => {
                last.text.extend([joint, text.as_str()]);
            }
            _ => {
                let role = if row.is_bullet && !is_item { Role::Bullet } else { Role::Body };
                joined.push(Row::new(text, role));
            }
        }
        joint = if is_label { Some(": ") } else { is_item.then_some(", ") };
    }
    joined
}

fn add(body: &mut Vec<Passage>, row: &Row) {
    let is_title = !wording::is_prose(&row.text) && wording::labelled(&row.text).is_none();
    let is_plain =
        matches!(row.role, Some(Role::Body | Role::Bullet)) || row.role.is_none() && row.is_bullet;
    let (mut parts, dates) = match is_plain {
        true => (vec![row.text.replace(" | ", " · ")], None),
        false => without_dates(&row.text),
    };
    parts.retain(|part| part.contains(char::is_alphanumeric));
    let last = body.last().map(|passage| passage.role);
    let role = row.role.unwrap_or(match last {
        _ if row.is_bullet => Role::Bullet,
        _ if is_title && !parts.is_empty() && (row.is_bold || dates.is_some()) => Role::Entry,
        Some(Role::Entry | Role::Detail) => Role::Detail,
        _ => Role::Body,
    });
    // Dates on a line of their own go beside the title, whether that is above them or below.
    let title =
        body.iter_mut().rev().take_while(|it| matches!(it.role, Role::Entry | Role::Detail));
    let title = title.into_iter().find(|it| it.role == Role::Entry).filter(|it| it.aside.is_none());
    let mut aside = match (title, dates) {
        (Some(title), Some(dates)) if role == Role::Detail => title.aside.replace(dates),
        (_, dates) => dates,
    };
    if role == Role::Entry && aside.is_none() {
        aside = body.pop_if(|last| last.parts.is_empty()).and_then(|last| last.aside);
    }
    if role == Role::Detail && aside.is_none() && parts.len() > 1 {
        aside = parts.pop_if(|last| places::is_place(last.split(',').next().unwrap_or_default()));
    }
    if !parts.is_empty() || aside.is_some() {
        body.push(Passage { role, parts, aside });
    }
}

/// A line's cells, and the dates that are one of them or that open or end one.
fn without_dates(text: &str) -> (Vec<String>, Option<String>) {
    let mut parts: Vec<String> = wording::parts(text).into_iter().map(From::from).collect();
    if let Some(at) =
        parts.iter().position(|part| dates::is_date(part) && dates::find(part).is_some())
    {
        let dates = parts.remove(at);
        return (parts, Some(dates));
    }
    let dates = parts.iter_mut().find_map(|part| {
        let at = dates::find(part).filter(|period| period.end.is_some())?.at;
        let (before, after) = (&part[..at.start], &part[at.end..]);
        let rest = match (before.trim_end_matches('('), after.trim_start_matches(')')) {
            (rest, "") | ("", rest) => rest.trim_matches([' ', ',', ':', '-', '–', '—']).to_owned(),
            _ => return None,
        };
        Some(std::mem::replace(part, rest)[at].to_owned())
    });
    (parts, dates)
}
