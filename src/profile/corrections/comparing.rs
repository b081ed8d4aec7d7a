//! Finds the smallest corrections that turn what was read into what the user wants.

use serde_json::Value;

use super::entries::{Identity, Index, naming_fields};
use super::input::is_blank;
use super::{Edit, items};

pub fn edits(fact: &str, read: &Value, wanted: &Value) -> Vec<Edit> {
    match naming_fields(fact) {
        Some(fields) => of_entries(fields, items(read), items(wanted)),
        // The years are counted anew each day, so even the same figure is a correction.
        None if read == wanted && fact != "years" => Vec::new(),
        None => vec![Edit::Fact { read: read.clone(), value: wanted.clone() }],
    }
}

fn of_entries(fields: [&str; 2], read: &[Value], wanted: &[Value]) -> Vec<Edit> {
    let index = Index::new(fields, read);
    let mark = |list: &[Value], at: usize| {
        index.mark(Identity::of(fields, &list[at]), list.len() - 1 - at)
    };
    let sources = sources(fields, read, wanted);
    let removed = (0..read.len()).filter(|at| !sources.contains(&Some(*at)));
    let mut edits = Vec::from_iter(removed.map(|at| Edit::Removal { entry: mark(read, at) }));
    for (at, (entry, source)) in wanted.iter().zip(sources).enumerate() {
        let Some(source) = source else {
            edits.push(Edit::Addition { entry: mark(wanted, at), value: entry.clone() });
            continue;
        };
        let parts = entry.as_object().into_iter().flatten();
        let changed = parts.filter(|(field, value)| read[source][field] != **value);
        edits.extend(changed.map(|(field, value)| Edit::Field {
            entry: mark(read, source),
            field: field.clone(),
            read: read[source][field].clone(),
            value: value.clone(),
        }));
    }
    edits
}

/// For each wanted entry, the one that it was made from. Both lists keep their order, and the pairs
/// share as much as they can. Only the part between their equal ends needs that search.
fn sources(fields: [&str; 2], read: &[Value], wanted: &[Value]) -> Vec<Option<usize>> {
    let head = read.iter().zip(wanted).take_while(|(old, new)| old == new).count();
    let ends = read[head..].iter().rev().zip(wanted[head..].iter().rev());
    let tail = ends.take_while(|(old, new)| old == new).count();
    let (old, new) = (&read[head..read.len() - tail], &wanted[head..wanted.len() - tail]);
    // The most that the entries from each pair of places on can share.
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    for o in (0..old.len()).rev() {
        for n in (0..new.len()).rev() {
            let paired = shared(fields, &old[o], &new[n]) + best[o + 1][n + 1];
            best[o][n] = paired.max(best[o + 1][n]).max(best[o][n + 1]);
        }
    }
    let mut middle = vec![None; new.len()];
    let (mut o, mut n) = (0, 0);
    while o < old.len() && n < new.len() {
        if best[o][n] == best[o + 1][n] {
            o += 1;
        } else if best[o][n] == best[o][n + 1] {
            n += 1;
        } else {
            middle[n] = Some(head + o);
            (o, n) = (o + 1, n + 1);
        }
    }
    (0..head).map(Some).chain(middle).chain((read.len() - tail..read.len()).map(Some)).collect()
}

/// The fields that two entries have in common. A town or an end alone makes them no pair.
fn shared(fields: [&str; 2], old: &Value, new: &Value) -> usize {
    let agrees = |field: &str| old[field] == new[field] && !is_blank(&old[field]);
    let telling = fields.into_iter().chain(["start", "bullets"]).filter(|it| agrees(it)).count();
    if telling == 0 { 0 } else { 2 * telling + usize::from(agrees("end")) }
}
