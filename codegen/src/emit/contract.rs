//! What the server lists and validates against, and what a release is later held to.

use serde_json::{Value, json};

use crate::model::{ContactDetails, Model, Operation};
use crate::publish::{self, Form};

pub fn emit(model: &Model) -> Value {
    let operations: Vec<Value> = model.operations.iter().map(|one| describe(model, one)).collect();
    json!({ "endpoints": model.endpoints, "operations": operations })
}

/// Every worked example in listing order, for the test that runs them.
pub fn examples(model: &Model) -> Value {
    let of_tool = |tool: &Operation| json!({ "toolset": tool.toolset, "name": tool.name, "examples": tool.header.examples });
    model.tools().map(of_tool).collect()
}

fn describe(model: &Model, operation: &Operation) -> Value {
    let Operation { header, input, output, .. } = operation;
    let clearable = model.fields(input).into_iter().filter(|field| field.is_patch());
    let route = header.route.as_ref().map(|route| {
        json!({
            "method": route.method(),
            "path": route.path(),
            "access": route.access,
            "fileMb": route.file_mb,
            "isDownload": output.is_download(),
        })
    });
    json!({
        "id": operation.id(),
        "kind": operation.kind,
        "toolset": operation.toolset,
        "name": operation.name,
        "aliases": header.aliases,
        "title": header.title,
        "description": header.description,
        "scope": header.scope,
        "annotations": header.annotations,
        "meta": header.meta,
        "uri": header.uri,
        "mimeType": header.mime_type,
        "route": route,
        "redacted": publish::redacted(model, output, ContactDetails::Keep),
        "clearable": clearable.map(|field| field.name.as_str()).collect::<Vec<_>>(),
        "inputSchema": publish::input(model, operation),
        "outputSchema": publish::root(model, output, Form::Output),
    })
}
