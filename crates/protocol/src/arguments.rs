//! Takes arguments as clients really send them, and explains those that it cannot take.

use jobwire_text::clip;
use jsonschema::error::ValidationErrorKind as Fault;
use jsonschema::{ValidationError, Validator};
use serde_json::{Map, Value};

const MOST_FAULTS_NAMED: usize = 3;

type Result<T> = std::result::Result<T, BadArguments>;

/// What is wrong with a call's arguments: in a schema's terms, and in a person's.
#[derive(Debug)]
pub struct BadArguments {
    /// The first at fault. Empty for the arguments as a whole.
    pub field: String,
    pub exact: String,
    pub plain: String,
}

pub fn accept(
    schema: &Value,
    validator: &Validator,
    clearable: &[String],
    given: Value,
) -> Result<Value> {
    let mut arguments = match given {
        Value::Null => Value::Object(Map::new()),
        other => unquoted(other),
    };
    let cleared: Vec<&String> =
        clearable.iter().filter(|name| arguments.get(name).is_some_and(spells_null)).collect();
    forgive(schema, &mut arguments);
    if !validator.is_valid(&arguments) {
        return Err(explain(schema, validator.iter_errors(&arguments)));
    }
    for name in cleared {
        arguments[name] = Value::Null;
    }
    Ok(arguments)
}

/// A schema without a maximum admits integers that no `i64` holds.
pub fn typed<T: serde::de::DeserializeOwned>(valid: Value) -> Result<T> {
    serde_json::from_value(valid).map_err(|fault| {
        let exact = format!("An argument is out of range: {fault}.");
        BadArguments { field: String::new(), plain: exact.clone(), exact }
    })
}

/// Mends what has only one meaning: JSON sent as a string, null or `""` for "not given", `5.0` for
/// `5`. Anything else is left for validation to name.
pub fn forgive(schema: &Value, value: &mut Value) {
    let expected = expected_type(schema);
    if expected != "string" {
        *value = unquoted(value.take());
    }
    match (expected, &mut *value) {
        // PostgreSQL cannot store this character, and no text needs it.
        ("string", Value::String(text)) if text.contains('\0') => *text = text.replace('\0', ""),
        ("integer", Value::Number(number)) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < 1e15) {
                *value = Value::from(whole as i64);
            }
        }
        ("array", Value::Array(items)) => {
            items.iter_mut().for_each(|item| forgive(&schema["items"], item));
        }
        ("object", Value::Object(fields)) => fields.retain(|name, field| {
            let declared = schema["properties"].get(name);
            let is_optional = declared.is_some() && !is_required(schema, name);
            if is_optional && means_absent(&schema["properties"][name], field) {
                return false;
            }
            let field_schema = declared.unwrap_or(&schema["additionalProperties"]);
            if field_schema.is_object() {
                forgive(field_schema, field);
            }
            true
        }),
        _ => {}
    }
}

fn expected_type(schema: &Value) -> &str {
    let declared = &schema["type"];
    declared.as_str().or(declared[0].as_str()).unwrap_or("string")
}

fn is_required(schema: &Value, name: &str) -> bool {
    schema["required"].as_array().is_some_and(|names| names.iter().any(|n| n == name))
}

fn unquoted(value: Value) -> Value {
    value.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(value)
}

fn spells_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => matches!(&items[..], [only] if only == "null"),
        other => other.is_null() || other == "null",
    }
}

fn means_absent(schema: &Value, value: &Value) -> bool {
    if value.is_null() && schema["type"][1] == "null" {
        return false;
    }
    // `"minLength": 0` declares that an empty text is a value, which clears the field.
    (value == "" && schema["minLength"] != 0)
        || (spells_null(value) && !(value.is_array() && is_list_of_text(schema)))
}

/// In a list of free text, `["null"]` may be meant as it stands.
fn is_list_of_text(schema: &Value) -> bool {
    schema["items"]["type"] == "string" && schema["items"].get("enum").is_none()
}

fn explain<'a>(schema: &Value, faults: impl Iterator<Item = ValidationError<'a>>) -> BadArguments {
    let faults = faults.take(MOST_FAULTS_NAMED).map(|fault| describe(schema, &fault));
    let all = faults.reduce(|first, next| BadArguments {
        field: first.field,
        exact: format!("{} {}", first.exact, next.exact),
        plain: format!("{} {}", first.plain, next.plain),
    });
    all.expect("invalid arguments have a fault")
}

fn describe(root: &Value, fault: &ValidationError) -> BadArguments {
    let pointer = fault.instance_path().to_string();
    let path = clip(pointer.trim_start_matches('/'), 80).replace('/', ".");
    let keyword = fault.schema_path().to_string();
    let schema = keyword.rsplit_once('/').and_then(|(at, _)| root.pointer(at)).unwrap_or(root);
    let inside = |name: &str| [path.as_str(), clip(name, 64)].join(".").trim_matches('.').into();
    let (field, complaint): (String, String) = match fault.kind() {
        Fault::Required { property } => {
            (inside(property.as_str().unwrap_or_default()), "is required.".to_owned())
        }
        Fault::AdditionalProperties { unexpected } => {
            let unknown = unexpected.first().map_or("", String::as_str);
            let known = schema["properties"].as_object().into_iter().flat_map(Map::keys);
            let known: Vec<&str> = known.map(String::as_str).collect();
            (inside(unknown), format!("is not an argument. {}", choices(unknown, &known)))
        }
        Fault::Enum { options } => {
            let allowed = options.as_array().into_iter().flatten().flat_map(Value::as_str);
            let given = fault.instance().as_str().unwrap_or_default();
            (
                path,
                format!("has an unknown value. {}", choices(given, &allowed.collect::<Vec<_>>())),
            )
        }
        _ => (path, format!("must be {}.", requirement(schema))),
    };
    let subject = if field.is_empty() { "The arguments".to_owned() } else { format!("`{field}`") };
    let plain = in_plain_words(schema, fault);
    let plain = format!("{subject} {}", plain.as_deref().unwrap_or(&complaint));
    BadArguments { field, exact: format!("{subject} {complaint}"), plain }
}

/// For the faults that filling in a form can cause.
fn in_plain_words(schema: &Value, fault: &ValidationError) -> Option<String> {
    let is_blank = fault.instance().as_str().is_some_and(|text| text.trim().is_empty());
    Some(match fault.kind() {
        Fault::MinLength { .. } | Fault::Pattern { .. } if is_blank => "cannot be empty.".into(),
        Fault::MinLength { limit } => format!("needs at least {limit} characters."),
        Fault::MaxLength { limit } => format!("takes {limit} characters at most."),
        Fault::MinItems { limit } => format!("needs at least {limit}."),
        Fault::MaxItems { limit } => format!("takes {limit} at most."),
        Fault::Minimum { limit } => format!("must be at least {limit}."),
        Fault::Maximum { limit } => format!("must be {limit} at most."),
        Fault::Type { .. } if expected_type(schema) == "integer" => {
            "must be a whole number.".into()
        }
        Fault::Pattern { .. } | Fault::Format { .. } => {
            format!("cannot be read as written: {}.", clip(&fault.instance().to_string(), 64))
        }
        _ => return None,
    })
}

fn choices(given: &str, allowed: &[&str]) -> String {
    let given = clip(given, 64).to_lowercase();
    let likeness = |name: &&str| strsim::jaro_winkler(&given, &name.to_lowercase());
    let nearest = allowed.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest {
        None => "None are taken.".to_owned(),
        Some(name) if likeness(&name) > 0.7 => {
            format!("Did you mean `{name}`? Allowed: {}.", allowed.join(", "))
        }
        Some(_) => format!("Allowed: {}.", allowed.join(", ")),
    }
}

/// What a schema asks for, in words: `an integer, at least 1, at most 50`.
fn requirement(schema: &Value) -> String {
    let noun = match expected_type(schema) {
        "boolean" => "true or false".to_owned(),
        noun @ ("array" | "integer" | "object") => format!("an {noun}"),
        noun => format!("a {noun}"),
    };
    let bounds = [
        ("minimum", "at least", ""),
        ("maximum", "at most", ""),
        ("minLength", "at least", " characters"),
        ("maxLength", "at most", " characters"),
        ("minItems", "at least", " items"),
        ("maxItems", "at most", " items"),
        ("maxProperties", "at most", " entries"),
        ("pattern", "matching", ""),
        ("format", "in the format", ""),
    ];
    let bounds = bounds.iter().filter_map(|(keyword, relation, unit)| {
        schema.get(keyword).map(|bound| format!("{relation} {bound}{unit}"))
    });
    [noun].into_iter().chain(bounds).collect::<Vec<_>>().join(", ")
}
