//! Tidies and checks the facts that a person or an agent gives. What they left as it was is not
//! judged, so a misreading in one entry never stands in the way of correcting another.

use jobwire_protocol::ResumeFacts;
use jobwire_resume::{PRESENT, typed_date};
use jobwire_text::clip;
use serde_json::Value;

use super::entries::naming_fields;
use super::{FACTS, at, at_mut, items};
use crate::error::{Error, Result};
use crate::users::normal_email;

const MOST_ENTRIES: usize = 200;
const MOST_YEARS: f64 = 80.0;

/// Of an object, such as `contact`, only the parts that are given change.
pub fn set(facts: &mut Value, path: &str, value: Value) -> Result<()> {
    match (facts.pointer_mut(&format!("/{}", path.replace('.', "/"))), value) {
        (Some(Value::Object(_)), Value::Object(parts)) => {
            parts.into_iter().try_for_each(|(name, it)| set(facts, &format!("{path}.{name}"), it))
        }
        (Some(fact), value) if !fact.is_object() => {
            *fact = value;
            Ok(())
        }
        _ => Err(Error::invalid(format!(
            "`{}` is not a fact of this profile. It has: {}.",
            clip(path, 60),
            FACTS.join(", ")
        ))),
    }
}

/// `wanted` in the form in which facts are stored.
pub fn accept(mut wanted: Value, shown: &Value) -> Result<Value> {
    for fact in FACTS {
        let (given, shown) = (at_mut(&mut wanted, fact), at(shown, fact));
        if given == shown {
            continue;
        }
        *given = match (fact, given.take()) {
            (_, Value::Array(entries)) if naming_fields(fact).is_some() => {
                accept_entries(fact, entries, items(shown))?
            }
            (_, value) => tidy(value),
        };
        if given != shown {
            check(fact, given).map_err(|error| error.with_field(fact))?;
        }
    }
    let facts: ResumeFacts = serde_json::from_value(wanted)
        .map_err(|error| Error::invalid(format!("Not a valid fact: {error}.")))?;
    Ok(serde_json::to_value(facts)?)
}

fn check(fact: &str, value: &Value) -> Result<()> {
    match (fact, value) {
        ("contact.email", Value::String(email)) => normal_email(email).map(drop),
        ("contact.phone", Value::String(phone)) if !phone.contains(char::is_numeric) => {
            Err(Error::invalid("Give a phone number, such as +1 555 0100."))
        }
        ("years", years) if years.as_f64().is_some_and(|it| !(0.0..=MOST_YEARS).contains(&it)) => {
            Err(Error::invalid(format!("Give the years of experience as 0 to {MOST_YEARS}.")))
        }
        _ => Ok(()),
    }
}

fn accept_entries(list: &str, entries: Vec<Value>, shown: &[Value]) -> Result<Value> {
    if entries.iter().filter(|entry| !is_blank(entry)).count() > MOST_ENTRIES {
        return Err(
            Error::invalid(format!("A list has {MOST_ENTRIES} entries at most.")).with_field(list)
        );
    }
    let tidied: Vec<Value> = shown.iter().cloned().map(tidy).collect();
    let filled = entries.into_iter().enumerate().filter(|(_, entry)| !is_blank(entry));
    let accepted = filled.map(|(index, entry)| {
        let entry = tidy(entry);
        if let Some(unchanged) = tidied.iter().position(|old| *old == entry) {
            return Ok(shown[unchanged].clone());
        }
        accept_entry(list, entry).map_err(|(field, message)| {
            Error::invalid(message).with_field(&format!("{list}.{index}.{field}"))
        })
    });
    accepted.collect()
}

/// A refusal names the field.
fn accept_entry(list: &str, mut entry: Value) -> Result<Value, (&'static str, String)> {
    let needed = naming_fields(list).filter(|_| list != "experience").map(|[place, _]| place);
    if let Some(field) = needed.filter(|field| entry[field].is_null()) {
        return Err((field, format!("Give this entry a {field}, or empty all of it.")));
    }
    for field in ["start", "end"] {
        let Some(typed) = entry[field].as_str() else { continue };
        let date = typed_date(typed).filter(|date| field == "end" || date != PRESENT);
        let or_present = if field == "end" { ", or Present" } else { "" };
        let advice =
            || (field, format!("Write this date as June 2024, 2024-06 or 2024{or_present}."));
        entry[field] = date.ok_or_else(advice)?.into();
    }
    match (entry["start"].as_str(), entry["end"].as_str()) {
        // A bare year may be any of its months.
        (Some(start), Some(end)) if end < clip(start, end.len()) => {
            Err(("end", format!("This ends in {end}, before it starts in {start}.")))
        }
        _ => Ok(entry),
    }
}

/// An empty field is null, and an empty item is none.
fn tidy(value: Value) -> Value {
    match value {
        Value::String(text) if text.trim().is_empty() => Value::Null,
        Value::String(text) => text.trim().into(),
        Value::Array(items) => items.into_iter().filter(|item| !is_blank(item)).map(tidy).collect(),
        Value::Object(parts) => parts.into_iter().map(|(name, part)| (name, tidy(part))).collect(),
        other => other,
    }
}

pub fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.iter().all(is_blank),
        Value::Object(parts) => parts.values().all(is_blank),
        _ => false,
    }
}
