//! Every tool as `POST /api/v1/{tool}`, in OpenAPI 3.1.

use serde_json::{Map, Value, json};

use crate::model::{Model, Operation};
use crate::publish::{self, Form};

pub fn emit(model: &Model) -> Value {
    let paths: Map<String, Value> = (model.tools())
        .map(|tool| (format!("/api/v1/{}", tool.name), json!({ "post": operation(model, tool) })))
        .collect();
    let is_input = |name: &str| {
        let is_whole = |tool: &Operation| model.types[name].at == tool.input.at;
        model.operations.iter().any(is_whole)
    };
    let schemas: Map<String, Value> = (model.types.keys())
        .filter(|name| !is_input(name))
        .map(|name| (name.clone(), publish::named(model, name, Form::Linked)))
        .collect();
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Jobwire",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Every MCP tool over HTTP: arguments in, structured result out.",
        },
        "security": [{ "bearer": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": { "bearer": { "type": "http", "scheme": "bearer" } },
            "schemas": schemas,
        },
    })
}

fn operation(model: &Model, tool: &Operation) -> Value {
    let mut input = publish::root(model, &tool.input, Form::Input);
    for field in model.fields(&tool.input).into_iter().filter(|field| field.is_patch()) {
        let schema = &mut input["properties"][&field.name];
        *schema = json!({ "anyOf": [schema.take(), { "type": "null" }] });
    }
    let examples: Map<String, Value> = (tool.header.examples.iter().zip(1..))
        .map(|(example, number)| (format!("example{number}"), json!({ "value": example.input })))
        .collect();
    let reply = |description: &str, schema: Value| json!({ "description": description, "content": { "application/json": { "schema": schema } } });
    json!({
        "operationId": tool.name,
        "summary": tool.header.title,
        "description": tool.header.description,
        "tags": [tool.toolset],
        "x-annotations": tool.header.annotations,
        "security": [{ "bearer": [tool.header.scope] }],
        "requestBody": {
            "content": { "application/json": { "schema": input, "examples": examples } },
        },
        "responses": {
            "200": reply("The result.", publish::root(model, &tool.output, Form::Linked)),
            "4XX": reply("Why the call was refused, and what to do.", publish::link("Failure")),
        },
    })
}
