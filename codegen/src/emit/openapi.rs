//! OpenAPI 3.1: one document with every tool as `POST /api/v1/{tool}`, and one with the site's routes.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::model::{Model, Operation, Route};
use crate::publish::{self, Form};

const FAILURE: &str = "Failure";

pub fn of_tools(model: &Model) -> Value {
    let paths = (model.tools()).map(|tool| {
        (format!("/api/v1/{}", tool.name), json!({ "post": describe_tool(model, tool) }))
    });
    let description = "Every MCP tool over HTTP: arguments in, structured result out.";
    let mut document = document(model, description, paths.collect(), model.tools());
    document["security"] = json!([{ "bearer": [] }]);
    document
}

pub fn of_routes(model: &Model) -> Value {
    let mut paths = Value::Object(Map::new());
    for (operation, route) in model.routes() {
        let method = route.method().to_lowercase();
        paths[route.path()][method] = describe_route(model, operation, route);
    }
    let description = "What the site's pages call. `x-access` says who may.";
    let mut document = document(model, description, paths, model.routes().map(|(one, _)| one));
    document["components"]["securitySchemes"]["session"] =
        json!({ "type": "apiKey", "in": "cookie", "name": "jobwire_session" });
    document
}

fn document<'a>(
    model: &'a Model,
    description: &str,
    paths: Value,
    operations: impl Iterator<Item = &'a Operation>,
) -> Value {
    let in_failure = model.types.get(FAILURE).map(|_| model.fields_of(FAILURE));
    let outputs = operations.map(|operation| &operation.output);
    let shapes = outputs.chain(in_failure.into_iter().flatten().map(|field| &field.shape));
    let mut linked: BTreeSet<&str> = shapes.flat_map(|shape| model.types_in(shape)).collect();
    linked.extend(model.types.contains_key(FAILURE).then_some(FAILURE));
    let schemas: Value =
        linked.into_iter().map(|name| (name, publish::named(model, name, Form::Linked))).collect();
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Jobwire", "version": env!("CARGO_PKG_VERSION"), "description": description },
        "paths": paths,
        "components": {
            "securitySchemes": { "bearer": { "type": "http", "scheme": "bearer" } },
            "schemas": schemas,
        },
    })
}

fn describe_route(model: &Model, operation: &Operation, route: &Route) -> Value {
    let mut input = publish::input(model, operation);
    let mut parameters = Vec::new();
    for name in route.variables() {
        let declared = input["properties"].as_object_mut().and_then(|all| all.shift_remove(name));
        let schema = declared.unwrap_or_else(|| json!({ "type": "string" }));
        parameters.push(json!({ "name": name, "in": "path", "required": true, "schema": schema }));
        if let Some(Value::Array(required)) = input.get_mut("required") {
            required.retain(|field| field != name);
        }
    }
    let security = match route.access.as_str() {
        "anyone" => json!([]),
        "key" => json!([{ "bearer": [] }]),
        _ => json!([{ "session": [] }]),
    };
    let mut described = json!({
        "operationId": operation.name,
        "summary": operation.header.title,
        "description": operation.header.description,
        "tags": [operation.toolset],
        "x-access": route.access,
        "security": security,
        "responses": responses(model, operation),
    });
    if route.method() == "GET" {
        for (name, schema) in input["properties"].as_object().into_iter().flatten() {
            let required =
                input["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
            parameters.push(
                json!({ "name": name, "in": "query", "required": required, "schema": schema }),
            );
        }
    } else {
        described["requestBody"] =
            json!({ "content": { "application/json": { "schema": input } } });
    }
    described["parameters"] = parameters.into();
    described
}

fn responses(model: &Model, operation: &Operation) -> Value {
    let json_of = |schema: Value| json!({ "application/json": { "schema": schema } });
    let result = match operation.output.is_download() {
        true => json!({ "*/*": {} }),
        false => json_of(publish::root(model, &operation.output, Form::Linked)),
    };
    json!({
        "200": { "description": "The result.", "content": result },
        "4XX": {
            "description": "Why the call was refused, and what to do.",
            "content": json_of(publish::link(FAILURE)),
        },
    })
}

fn describe_tool(model: &Model, tool: &Operation) -> Value {
    let mut input = publish::root(model, &tool.input, Form::Input);
    for field in model.fields(&tool.input).into_iter().filter(|field| field.is_patch()) {
        let schema = &mut input["properties"][&field.name];
        *schema = json!({ "anyOf": [schema.take(), { "type": "null" }] });
    }
    let examples: Map<String, Value> = (tool.header.examples.iter().zip(1..))
        .map(|(example, number)| (format!("example{number}"), json!({ "value": example.input })))
        .collect();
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
        "responses": responses(model, tool),
    })
}
