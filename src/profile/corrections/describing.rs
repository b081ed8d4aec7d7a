//! Says what a correction does, for the person who may want to undo it.

use std::collections::HashSet;

use jobwire_protocol::ListedCorrection;
use jobwire_text::{clip, counted, join_and};
use serde_json::Value;

use super::applying::Outcome;
use super::entries::Mark;
use super::{Edit, items};

const LONGEST_QUOTE: usize = 80;
const MOST_QUOTED: usize = 4;

pub fn listed(Outcome { correction, path, .. }: &Outcome) -> ListedCorrection {
    let fact = label(&correction.fact);
    let description = match &correction.edit {
        Edit::Fact { read, value } => format!("{fact}: {}", change(read, value)),
        Edit::Field { entry, field, read, value } => {
            let [place, role] = &entry.identity.names;
            let name = place.as_ref().or(role.as_ref()).unwrap_or(&fact);
            format!(
                "{}, {}: {}",
                clip(name, LONGEST_QUOTE),
                label(field).to_lowercase(),
                change(read, value)
            )
        }
        Edit::Removal { entry } => format!("{fact}: removed {}", name(entry)),
        Edit::Addition { entry, .. } => format!("{fact}: added {}", name(entry)),
    };
    ListedCorrection { id: correction.id(), path: path.clone(), description }
}

fn label(path: &str) -> String {
    let name = match path.trim_start_matches("contact.") {
        "experience" => "work",
        "years" => "years of experience",
        "workAuthorization" => "words on work rights",
        "bullets" => "what you did",
        "url" => "address",
        name => name,
    };
    name[..1].to_uppercase() + &name[1..]
}

fn name(entry: &Mark) -> String {
    let names = Vec::from_iter(entry.identity.names.iter().rev().filter_map(Option::as_deref));
    if names.is_empty() { "an entry".to_owned() } else { quoted(&names.join(", ")) }
}

fn change(read: &Value, value: &Value) -> String {
    match (read, value) {
        (_, Value::Array(_)) => {
            let parts = [("added", only_in(value, read)), ("removed", only_in(read, value))];
            let parts =
                parts.into_iter().filter_map(|(verb, list)| Some(format!("{verb} {}", list?)));
            let parts = Vec::from_iter(parts);
            if parts.is_empty() { "put in another order".to_owned() } else { parts.join("; ") }
        }
        (Value::String(read), Value::String(value)) => {
            format!("{} in place of {}", quoted(value), quoted(read))
        }
        (Value::String(read), _) => format!("removed {}", quoted(read)),
        (_, Value::String(value)) => quoted(value),
        (_, Value::Null) => "left empty".to_owned(),
        (_, number) => number.to_string(),
    }
}

fn only_in(list: &Value, other: &Value) -> Option<String> {
    let others: HashSet<&Value> = items(other).iter().collect();
    let own = items(list).iter().filter(|item| !others.contains(item)).filter_map(Value::as_str);
    let mut own: Vec<String> = own.map(quoted).collect();
    if own.len() > MOST_QUOTED {
        let rest = own.split_off(MOST_QUOTED - 1);
        own.push(counted(rest.len(), "other"));
    }
    (!own.is_empty()).then(|| join_and(&own))
}

fn quoted(text: &str) -> String {
    let shown = clip(text, LONGEST_QUOTE);
    format!("“{shown}{}”", if shown.len() < text.len() { "…" } else { "" })
}
