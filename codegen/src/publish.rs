//! Writes shapes back out as JSON Schema, in the forms that clients take.

use serde_json::{Map, Value, json};

use crate::model::{Body, ContactDetails, Kind, Model, Operation, OperationKind, Shape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Inlined and closed, and never null: several clients refuse a list of types.
    Input,
    /// As `Input`, but null where the schema allows it: only pages and scripts call a route.
    RouteInput,
    /// Inlined and open, so that a client with a cached list takes a field added later.
    Output,
    /// As `Output`, but with references to OpenAPI's components.
    Linked,
}

pub fn input(model: &Model, operation: &Operation) -> Value {
    let is_route = operation.kind == OperationKind::Route;
    root(model, &operation.input, if is_route { Form::RouteInput } else { Form::Input })
}

/// Where contact details are removed, in the outline of the reply: true for a text, an object for
/// the fields that hold any, with `*` for every item. Null if nowhere.
pub fn redacted(model: &Model, shape: &Shape, inherited: ContactDetails) -> Value {
    let mark = shape.contact_details.unwrap_or(inherited);
    let parts = match &shape.kind {
        Kind::String if mark == ContactDetails::Remove => return true.into(),
        Kind::Array(item) | Kind::Map(item) => vec![("*", &**item)],
        _ => model.fields(shape).iter().map(|field| (field.name.as_str(), &field.shape)).collect(),
    };
    let parts = parts.into_iter().map(|(name, part)| (name.into(), redacted(model, part, mark)));
    let parts: Map<String, Value> = parts.filter(|(_, part)| !part.is_null()).collect();
    if parts.is_empty() { Value::Null } else { parts.into() }
}

/// The schema of a whole input or output. Its operation describes it.
pub fn root(model: &Model, shape: &Shape, form: Form) -> Value {
    let mut schema = inner(model, shape, form);
    schema.as_object_mut().map(|schema| schema.shift_remove("description"));
    schema
}

pub fn named(model: &Model, name: &str, form: Form) -> Value {
    if let Body::Enum(values) = &model.types[name].body {
        return json!({ "type": "string", "enum": values });
    }
    let fields = model.fields_of(name);
    let properties: Map<String, Value> =
        fields.iter().map(|field| (field.name.clone(), inner(model, &field.shape, form))).collect();
    let required =
        fields.iter().filter(|f| f.required && !(form == Form::Input && f.shape.nullable));
    let required: Vec<&str> = required.map(|field| field.name.as_str()).collect();
    let mut schema = json!({ "type": "object", "properties": properties });
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    if matches!(form, Form::Input | Form::RouteInput) {
        schema["additionalProperties"] = false.into();
    }
    schema
}

pub fn link(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}

fn inner(model: &Model, shape: &Shape, form: Form) -> Value {
    let mut schema = match &shape.kind {
        Kind::String => json!({ "type": "string" }),
        Kind::Integer => json!({ "type": "integer" }),
        Kind::Number => json!({ "type": "number" }),
        Kind::Boolean => json!({ "type": "boolean" }),
        Kind::Array(item) => json!({ "type": "array", "items": inner(model, item, form) }),
        Kind::Map(value) => json!({
            "type": "object",
            "properties": {},
            "additionalProperties": inner(model, value, form),
        }),
        Kind::Named(name) if form == Form::Linked => link(name),
        Kind::Named(name) => named(model, name, form),
    };
    if shape.nullable && form != Form::Input {
        schema = or_null(schema);
    }
    if let Some(description) = model.describe(shape) {
        schema["description"] = description.into();
    }
    for (keyword, bound) in &shape.bounds {
        schema[keyword] = bound.clone();
    }
    if let Some(default) = &shape.default {
        schema["default"] = default.clone();
    }
    schema
}

fn or_null(mut schema: Value) -> Value {
    let Some(only) = schema.get_mut("type") else {
        return json!({ "anyOf": [schema, { "type": "null" }] });
    };
    *only = json!([only.take(), "null"]);
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.push(Value::Null);
    }
    schema
}
