//! Turns the facts as the user's form holds them into corrections. A fact that they left alone
//! gets none, so it still follows the next resume.

use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::protocol::{Patch, ResumeFacts};

const DATED: [&str; 2] = ["experience", "education"];
/// Each list's entries, and the field without which one means nothing.
const NAMED_BY: [(&str, &str); 2] = [("education", "school"), ("projects", "name")];

/// `form` has any part of the shape of `facts`.
pub fn edits(facts: &ResumeFacts, form: Map<String, Value>) -> Result<Vec<(String, Patch<Value>)>> {
    let facts = serde_json::to_value(facts)?;
    let mut edits = Vec::new();
    for (name, value) in form {
        check_entries(&name, &value)?;
        match tidy(value) {
            Value::Object(parts) => {
                let changed =
                    parts.into_iter().filter(|(part, value)| facts[&name][part] != *value);
                edits.extend(changed.map(|(part, value)| (format!("{name}.{part}"), value)));
            }
            Value::Number(number) if facts[&name].as_f64() == number.as_f64() => {}
            value if facts[&name] == value => {}
            value => edits.push((name, value)),
        }
    }
    Ok(edits.into_iter().map(|(path, value)| (path, Patch::Set(value))).collect())
}

fn check_entries(list: &str, entries: &Value) -> Result<()> {
    for (index, entry) in entries.as_array().into_iter().flatten().enumerate() {
        let refuse = |field: &str, message: String| {
            Err(Error::invalid(message).with_field(&format!("{list}.{index}.{field}")))
        };
        for (_, field) in NAMED_BY.iter().filter(|(name, _)| *name == list) {
            if is_blank(&entry[field]) && !is_blank(entry) {
                return refuse(field, format!("Give this entry a {field}, or empty all of it."));
            }
        }
        for field in ["start", "end"].into_iter().filter(|_| DATED.contains(&list)) {
            if !is_blank(&entry[field]) && !entry[field].as_str().is_some_and(is_date) {
                return refuse(field, "Write a date as 2024-06, 2024 or present.".to_owned());
            }
        }
    }
    Ok(())
}

fn is_date(text: &str) -> bool {
    let day = match text.trim() {
        "present" => return true,
        year if year.len() == 4 => format!("{year}-01-01"),
        month => format!("{month}-01"),
    };
    day.parse::<jiff::civil::Date>().is_ok_and(|date| date.to_string() == day)
}

/// An empty field is null, and an empty entry is none.
fn tidy(value: Value) -> Value {
    match value {
        Value::String(text) if text.trim().is_empty() => Value::Null,
        Value::String(text) => text.trim().into(),
        Value::Array(items) => items.into_iter().filter(|item| !is_blank(item)).map(tidy).collect(),
        Value::Object(parts) => parts.into_iter().map(|(name, part)| (name, tidy(part))).collect(),
        other => other,
    }
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.iter().all(is_blank),
        Value::Object(parts) => parts.values().all(is_blank),
        _ => false,
    }
}
