//! The lists of tools, prompts and resources, in the form that each version knows.

use std::sync::OnceLock;

use jobwire_protocol::{Operation, OperationKind};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::Connection;
use super::rpc::Reply;
use super::version::Version;

/// llama.cpp unrolls a length into a grammar, and older builds refuse one as long as this.
const LONGEST_LISTED_LENGTH: u64 = 1999;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    description: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_schema: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<&'a RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    annotations: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uri: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uri_template: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mime_type: Option<&'a str>,
    #[serde(rename = "_meta", skip_serializing_if = "Option::is_none")]
    meta: Option<&'a Value>,
}

pub fn tools(connection: &Connection, version: Version) -> Reply {
    list("tools", connection.offered(OperationKind::Tool), version)
}

pub fn prompts(connection: &Connection, version: Version) -> Reply {
    list("prompts", connection.offered(OperationKind::Prompt), version)
}

pub fn resources(connection: &Connection, version: Version) -> Reply {
    let fixed = connection.offered(OperationKind::Resource).filter(|one| !is_template(one));
    list("resources", fixed, version)
}

pub fn templates(connection: &Connection, version: Version) -> Reply {
    let templates = connection.offered(OperationKind::Resource).filter(|one| is_template(one));
    list("resourceTemplates", templates, version)
}

fn list(
    field: &'static str,
    operations: impl Iterator<Item = &'static Operation>,
    version: Version,
) -> Reply {
    static ENTRIES: [OnceLock<Vec<Box<RawValue>>>; Version::ALL.len()] =
        [const { OnceLock::new() }; Version::ALL.len()];
    let entries = ENTRIES[version as usize].get_or_init(|| {
        let written = |operation| to_raw_value(&entry(operation, version));
        Operation::all().iter().map(|one| written(one).expect("plain data serialises")).collect()
    });
    Reply::of_list(field, operations.map(|one| &*entries[one.id as usize]).collect())
}

fn entry(operation: &Operation, version: Version) -> Entry<'_> {
    let is_rich = version.has_output_schemas();
    let common = Entry {
        name: &operation.name,
        title: is_rich.then_some(&operation.title),
        description: &operation.description,
        mime_type: operation.mime_type.as_deref(),
        meta: operation.meta.as_ref().filter(|_| is_rich),
        ..Entry::default()
    };
    match operation.kind {
        OperationKind::Tool => Entry {
            input_schema: Some(listed(&operation.input_schema)),
            output_schema: is_rich.then_some(&operation.output_schema),
            annotations: version.has_annotations().then_some(&operation.annotations),
            ..common
        },
        OperationKind::Prompt => Entry { arguments: Some(arguments(operation)), ..common },
        _ if is_template(operation) => Entry { uri_template: operation.uri.as_deref(), ..common },
        _ => Entry { uri: operation.uri.as_deref(), ..common },
    }
}

/// A schema without the bounds for which llama.cpp refuses a whole request. They are enforced
/// all the same.
fn listed(schema: &Value) -> Value {
    let is_listed = |(keyword, value): &(&String, &Value)| match (keyword.as_str(), value) {
        ("pattern", Value::String(text)) => text.starts_with('^') && text.ends_with('$'),
        ("maxLength", Value::Number(most)) => most.as_u64() <= Some(LONGEST_LISTED_LENGTH),
        _ => true,
    };
    match schema {
        Value::Object(keywords) => {
            keywords.iter().filter(is_listed).map(|(name, it)| (name.clone(), listed(it))).collect()
        }
        Value::Array(schemas) => schemas.iter().map(listed).collect(),
        other => other.clone(),
    }
}

fn arguments(prompt: &Operation) -> Vec<Value> {
    let required = prompt.input_schema["required"].as_array();
    let properties = prompt.input_schema["properties"].as_object().into_iter().flatten();
    let argument = |(name, schema): (&String, &Value)| {
        json!({
            "name": name,
            "description": schema["description"].as_str().unwrap_or_default(),
            "required": required.is_some_and(|names| names.iter().any(|other| other == name)),
        })
    };
    properties.map(argument).collect()
}

fn is_template(resource: &Operation) -> bool {
    resource.uri.as_ref().is_some_and(|uri| uri.contains('{'))
}
