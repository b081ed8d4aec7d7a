//! Finds the changes between two contracts that would break a program written against the older.

use serde_json::Value;

/// Each with what it is when unset.
const FLOORS: [(&str, f64); 3] = [("minimum", f64::MIN), ("minLength", 0.0), ("minItems", 0.0)];
const CEILINGS: [&str; 4] = ["maximum", "maxLength", "maxItems", "maxProperties"];

/// Compares two generated `contract.json` files. Each change is a sentence.
pub fn breaking_changes(released: &Value, current: &Value) -> Vec<String> {
    let mut changes = Vec::new();
    for old in list(&released["operations"]) {
        for name in names(old) {
            let label = name.as_str().unwrap_or_default();
            let is_same =
                |new: &&Value| new["kind"] == old["kind"] && names(new).any(|n| n == name);
            let Some(new) = list(&current["operations"]).iter().find(is_same) else {
                changes.push(format!("{label} was removed"));
                continue;
            };
            for fixed in ["toolset", "scope", "uri"].into_iter().filter(|key| old[key] != new[key])
            {
                changes.push(format!("{label} changed its {fixed}"));
            }
            let (old_route, new_route) = (&old["route"], &new["route"]);
            for fixed in ["method", "path", "access"] {
                if old_route[fixed] != new_route[fixed] {
                    changes.push(format!("{label} changed its {fixed}"));
                }
            }
            if new_route["fileMb"].as_u64() < old_route["fileMb"].as_u64() {
                changes.push(format!("{label} takes smaller files"));
            }
            for field in lost(&old["clearable"], &new["clearable"]) {
                changes.push(format!("{label} no longer takes null for {field}"));
            }
            for (key, is_input) in [("inputSchema", true), ("outputSchema", false)] {
                compare(&format!("{label} {key}"), &old[key], &new[key], is_input, &mut changes);
            }
        }
    }
    changes
}

fn compare(path: &str, old: &Value, new: &Value, is_input: bool, changes: &mut Vec<String>) {
    if new.is_null() {
        return changes.push(format!("{path} was removed"));
    }
    let faults = if is_input { narrowings(old, new) } else { weakenings(old, new) };
    changes.extend(faults.into_iter().map(|fault| format!("{path} {fault}")));
    for (name, field) in old["properties"].as_object().into_iter().flatten() {
        compare(&format!("{path}.{name}"), field, &new["properties"][name], is_input, changes);
    }
    for key in ["items", "additionalProperties"].into_iter().filter(|key| old[key].is_object()) {
        compare(&format!("{path}[]"), &old[key], &new[key], is_input, changes);
    }
}

/// An input must go on taking all that it took, with the same meaning.
fn narrowings(old: &Value, new: &Value) -> Vec<String> {
    let mut faults = Vec::new();
    let bound = |schema: &Value, key: &str, unset: f64| schema[key].as_f64().unwrap_or(unset);
    let raised =
        FLOORS.iter().filter(|(key, unset)| bound(new, key, *unset) > bound(old, key, *unset));
    let raised = raised.map(|(key, _)| key);
    let cut = CEILINGS.iter().filter(|key| bound(new, key, f64::MAX) < bound(old, key, f64::MAX));
    let tightened = ["pattern", "format"].iter();
    let tightened = tightened.filter(|key| !new[key].is_null() && old[key] != new[key]);
    faults.extend(raised.chain(cut).chain(tightened).map(|key| format!("narrowed its {key}")));
    if !new["type"].is_null() && lost(&old["type"], &new["type"]).next().is_some() {
        faults.push("narrowed its type".to_owned());
    }
    if !old["default"].is_null() && old["default"] != new["default"] {
        faults.push("changed its default".to_owned());
    }
    match (&old["enum"], &new["enum"]) {
        (_, Value::Null) => {}
        (Value::Null, _) => faults.push("became an enum".to_owned()),
        (old, new) => faults.extend(lost(old, new).map(|value| format!("no longer takes {value}"))),
    }
    faults.extend(lost(&new["required"], &old["required"]).map(|f| format!("now requires {f}")));
    faults
}

/// An output must go on giving all that it promised.
fn weakenings(old: &Value, new: &Value) -> Vec<String> {
    let dropped = lost(&old["required"], &new["required"]).map(|f| format!("may now lack {f}"));
    let retyped = lost(&new["type"], &old["type"]).map(|kind| format!("may now be {kind}"));
    dropped.chain(retyped).collect()
}

fn names(operation: &Value) -> impl Iterator<Item = &Value> {
    list(&operation["name"]).iter().chain(list(&operation["aliases"]))
}

/// What `from` has and `to` lacks.
fn lost<'a>(from: &'a Value, to: &'a Value) -> impl Iterator<Item = &'a Value> {
    list(from).iter().filter(|value| !list(to).contains(value))
}

fn list(value: &Value) -> &[Value] {
    match value {
        Value::Array(values) => values,
        Value::Null => &[],
        only => std::slice::from_ref(only),
    }
}
