//! Reads the files, and holds each to the meta-schema of its folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use jsonschema::Validator;
use serde_json::Value;

use crate::error::{Place, Result};

pub const ENDPOINTS: &str = "endpoints.json";

/// Each file's JSON, by its path under `schema/`.
pub type Sources = BTreeMap<String, Value>;

pub fn load(root: &Path) -> Result<Sources> {
    let mut outlines = BTreeMap::new();
    let mut sources = Sources::new();
    for file in files_under(root, "")? {
        let at = Place::root(&file);
        let outline = match file.split('/').collect::<Vec<_>>()[..] {
            [ENDPOINTS] => "endpoints",
            ["types", _] => "types",
            [kind @ ("tools" | "prompts" | "resources" | "routes"), _toolset, _] => kind,
            _ => return Err(at.error("belongs in types/, or in a toolset's folder of its kind")),
        };
        let text = fs::read_to_string(root.join(&file)).map_err(|error| at.error(error))?;
        let json: Value = serde_json::from_str(&text).map_err(|error| at.error(error))?;
        let outline = outlines.entry(outline.to_owned()).or_insert_with(|| meta_schema(outline));
        outline.validate(&json).map_err(|fault| {
            Place { pointer: fault.instance_path().to_string(), ..at }.error(fault.masked())
        })?;
        sources.insert(file, json);
    }
    Ok(sources)
}

fn meta_schema(outline: &str) -> Validator {
    let mut schema: Value =
        serde_json::from_str(include_str!("../meta-schema.json")).expect("the meta-schema is JSON");
    schema["$ref"] = format!("#/$defs/{outline}").into();
    jsonschema::validator_for(&schema).expect("the meta-schema is a schema")
}

fn files_under(root: &Path, folder: &str) -> Result<Vec<String>> {
    let unreadable = |error| Place::root(folder).error(error);
    let mut files = Vec::new();
    for entry in fs::read_dir(root.join(folder)).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let path = format!("{folder}{}", entry.file_name().display());
        if entry.path().is_dir() {
            files.extend(files_under(root, &format!("{path}/"))?);
        } else if path.ends_with(".json") {
            files.push(path);
        }
    }
    Ok(files)
}
