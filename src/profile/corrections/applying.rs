//! Lays corrections over the facts of a resume, which may be later than they are.

use std::collections::HashSet;

use serde_json::Value;

use super::entries::{Index, naming_fields};
use super::{Correction, Edit, FACTS, at_mut, items};

pub struct Applied<'a> {
    pub facts: Value,
    /// One for each correction, in their order.
    pub outcomes: Vec<Outcome<'a>>,
}

pub struct Outcome<'a> {
    pub correction: &'a Correction,
    /// Where it stands in the corrected facts. None if this resume has left it behind.
    pub path: Option<String>,
    /// The place of the entry that it changes or removes, among those that were read.
    pub source: Option<usize>,
}

/// An entry, with the numbers of the outcomes that stand in it.
type Row = (Value, Vec<usize>);

impl<'a> Applied<'a> {
    pub fn new(read: &Value, corrections: &'a [Correction]) -> Self {
        let idle = |correction| Outcome { correction, path: None, source: None };
        let mut outcomes: Vec<Outcome> = corrections.iter().map(idle).collect();
        let mut facts = read.clone();
        for fact in FACTS {
            let own = outcomes.iter_mut().filter(|outcome| outcome.correction.fact == fact);
            let (mut own, current) = (Vec::from_iter(own), at_mut(&mut facts, fact));
            if let Some(fields) = naming_fields(fact) {
                let index = Index::new(fields, items(current));
                let mut rows = corrected_rows(items(current), &index, &mut own);
                add_rows(&mut rows, &index, &own);
                *current = settle(rows, &mut own);
            }
            for outcome in own {
                if let Edit::Fact { read, value } = &outcome.correction.edit {
                    *current = merged(read, value, current);
                    outcome.path = Some(fact.to_owned());
                }
            }
        }
        Self { facts, outcomes }
    }
}

fn corrected_rows(entries: &[Value], index: &Index, outcomes: &mut [&mut Outcome]) -> Vec<Row> {
    let mut rows: Vec<Option<Row>> = entries.iter().map(|it| Some((it.clone(), vec![]))).collect();
    for (number, outcome) in outcomes.iter_mut().enumerate() {
        let Correction { fact, edit } = outcome.correction;
        let (Edit::Field { entry, .. } | Edit::Removal { entry }) = edit else { continue };
        let Some(at) = index.find(&entry.identity, entry.followers) else { continue };
        match (edit, &mut rows[at]) {
            (Edit::Field { field, read, value, .. }, Some((row, standing))) => {
                // What a later file says in another way is newer than the correction.
                let current = &entries[at][field];
                if current == read || current.is_null() || current.is_array() {
                    row[field] = merged(read, value, current);
                    standing.push(number);
                    outcome.source = Some(at);
                }
            }
            // If one of two twins has gone from the file, the other is not the one to remove.
            (Edit::Removal { .. }, row)
                if index.lookalikes(&entry.identity) >= entry.lookalikes =>
            {
                *row = None;
                (outcome.path, outcome.source) = (Some(fact.clone()), Some(at));
            }
            (Edit::Field { .. }, None) => outcome.source = Some(at),
            _ => {}
        }
    }
    rows.into_iter().flatten().collect()
}

/// An entry that the file has gained since is not added twice.
fn add_rows(rows: &mut Vec<Row>, index: &Index, outcomes: &[&mut Outcome]) {
    let additions = outcomes.iter().enumerate().filter_map(|(number, outcome)| {
        let Edit::Addition { entry, value } = &outcome.correction.edit else { return None };
        let is_missing = index.lookalikes(&entry.identity) <= entry.lookalikes;
        is_missing.then_some((entry.followers, number, value))
    });
    let mut additions = Vec::from_iter(additions);
    additions.sort_by_key(|(followers, ..)| *followers);
    for (followers, number, value) in additions {
        rows.insert(rows.len().saturating_sub(followers), (value.clone(), vec![number]));
    }
}

/// The list, once each outcome knows its place in it.
fn settle(rows: Vec<Row>, outcomes: &mut [&mut Outcome]) -> Value {
    for (at, (_, standing)) in rows.iter().enumerate() {
        for &number in standing {
            let Correction { fact, edit } = outcomes[number].correction;
            outcomes[number].path = Some(match edit {
                Edit::Field { field, .. } => format!("{fact}.{at}.{field}"),
                _ => format!("{fact}.{at}"),
            });
        }
    }
    rows.into_iter().map(|(entry, _)| entry).collect()
}

/// The user's `value`. If it is a list, it gains and loses what the file has since it was `read`.
fn merged(read: &Value, value: &Value, current: &Value) -> Value {
    let Value::Array(own) = value else { return value.clone() };
    let [read, chosen, now] =
        [read, value, current].map(|list| items(list).iter().collect::<HashSet<_>>());
    let kept = own.iter().filter(|item| now.contains(item) || !read.contains(item));
    let gained = items(current).iter().filter(|it| !read.contains(it) && !chosen.contains(it));
    kept.chain(gained).cloned().collect()
}
