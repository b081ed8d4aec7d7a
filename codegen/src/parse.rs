//! Reads the declared subset of JSON Schema into the model.

use std::collections::BTreeMap;

use heck::ToUpperCamelCase;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{Place, Result};
use crate::load::{ENDPOINTS, Sources};
use crate::model::{Body, Field, Kind, Model, NamedType, Operation, OperationKind, Shape};

type Schema = Map<String, Value>;

const CONTACT_DETAILS: &str = "x-contact-details";
const BOUNDS: [&str; 9] = [
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "pattern",
    "format",
    "minItems",
    "maxItems",
    "maxProperties",
];

pub fn parse(sources: &Sources) -> Result<Model> {
    let mut parser = Parser { sources, types: BTreeMap::new(), entered: Vec::new() };
    let mut operations = Vec::new();
    for (file, json) in sources {
        let at = Place::root(file);
        match file.trim_end_matches(".json").split('/').collect::<Vec<_>>()[..] {
            ["types", _] => {
                for name in json["$defs"].as_object().into_iter().flat_map(Map::keys) {
                    parser.follow(&format!("#/$defs/{name}"), &at)?;
                }
            }
            [folder, toolset, name] => {
                operations.push(parser.operation(at, folder, toolset, name)?)
            }
            _ => {}
        }
    }
    operations.sort_by_key(|operation| operation.header.order);
    let at = Place::root(ENDPOINTS);
    let endpoints = typed(sources.get(ENDPOINTS).ok_or_else(|| at.error("is missing"))?, &at)?;
    Ok(Model { types: parser.types, operations, endpoints })
}

struct Parser<'a> {
    sources: &'a Sources,
    types: BTreeMap<String, NamedType>,
    /// The definitions being read, outermost first.
    entered: Vec<Place>,
}

impl Parser<'_> {
    fn operation(&mut self, at: Place, folder: &str, set: &str, name: &str) -> Result<Operation> {
        let json = &self.sources[&at.file];
        let kind = match folder {
            "tools" => OperationKind::Tool,
            "prompts" => OperationKind::Prompt,
            "resources" => OperationKind::Resource,
            _ => OperationKind::Route,
        };
        let mut part = |part: &str| {
            let type_name = format!("{} {part}", kind.method(name)).to_upper_camel_case();
            self.shape(&json["properties"][part], &at.child("properties").child(part), &type_name)
        };
        Ok(Operation {
            input: part("input")?,
            output: part("output")?,
            header: typed(json, &at)?,
            toolset: set.to_owned(),
            name: name.to_owned(),
            kind,
            at,
        })
    }

    /// `name` is what an object or an enum here is called, unless it has a `title`.
    fn shape(&mut self, json: &Value, at: &Place, name: &str) -> Result<Shape> {
        let schema = json.as_object().ok_or_else(|| at.error("a schema must be an object"))?;
        let mut shape = if schema.contains_key("anyOf") {
            self.nullable(schema, at, name)?
        } else if schema.contains_key("$ref") && !schema.contains_key("properties") {
            allow_only(schema, at, &["$ref"])?;
            self.follow(&keyword::<String>(schema, at, "$ref")?, &at.child("$ref"))?
        } else {
            self.typed_shape(schema, at, name)?
        };
        shape.at = at.clone();
        shape.description = keyword::<Option<_>>(schema, at, "description")?.or(shape.description);
        shape.default = schema.get("default").cloned().or(shape.default);
        let mark: Option<_> = keyword(schema, at, CONTACT_DETAILS)?;
        shape.contact_details = mark.or(shape.contact_details);
        Ok(shape)
    }

    fn nullable(&mut self, schema: &Schema, at: &Place, name: &str) -> Result<Shape> {
        allow_only(schema, at, &["anyOf"])?;
        let at = at.child("anyOf");
        match schema["anyOf"].as_array().map(Vec::as_slice) {
            Some([inner, null]) if null["type"] == "null" => {
                Ok(Shape { nullable: true, ..self.shape(inner, &at.child(0), name)? })
            }
            _ => Err(at.error("the only union allowed is a schema followed by null")),
        }
    }

    fn typed_shape(&mut self, schema: &Schema, at: &Place, name: &str) -> Result<Shape> {
        let (type_name, nullable) = match schema.get("type") {
            Some(Value::String(only)) => (only.as_str(), false),
            Some(Value::Array(pair)) if pair.len() == 2 && pair[1] == "null" => {
                (pair[0].as_str().unwrap_or_default(), true)
            }
            _ => {
                allow_only(schema, at, &["type"])?;
                return Err(at.error("needs a `type`, alone or followed by \"null\""));
            }
        };
        let title: Option<String> = keyword(schema, at, "title")?;
        let name = title.as_deref().unwrap_or(name);
        let mut inner = |keyword: &str| {
            let json = schema.get(keyword).ok_or_else(|| at.error(format!("needs `{keyword}`")))?;
            self.shape(json, &at.child(keyword), &format!("{name}Item")).map(Box::new)
        };
        let (kind, keywords): (Kind, &[&str]) = match type_name {
            "string" if schema.contains_key("enum") => {
                let body = Body::Enum(keyword(schema, at, "enum")?);
                (self.define(name, schema, at, body)?, &["enum", "title"])
            }
            "string" => (Kind::String, &["minLength", "maxLength", "pattern", "format"]),
            "integer" => (Kind::Integer, &["minimum", "maximum"]),
            "number" => (Kind::Number, &["minimum", "maximum"]),
            "boolean" => (Kind::Boolean, &[]),
            "array" => (Kind::Array(inner("items")?), &["items", "minItems", "maxItems"]),
            "object" if !schema.contains_key("properties") => (
                Kind::Map(inner("additionalProperties")?),
                &["additionalProperties", "maxProperties"],
            ),
            "object" => {
                let body = self.object(schema, at, name)?;
                (self.define(name, schema, at, body)?, &["properties", "required", "$ref", "title"])
            }
            other => return Err(at.child("type").error(format!("`{other}` is not a type"))),
        };
        allow_only(schema, at, &[keywords, &["type"]].concat())?;
        let mut bounds = schema.clone();
        bounds.retain(|keyword, _| BOUNDS.contains(&keyword.as_str()));
        let (description, default, contact_details) = (None, None, None);
        Ok(Shape { at: at.clone(), kind, nullable, description, default, bounds, contact_details })
    }

    fn object(&mut self, schema: &Schema, at: &Place, name: &str) -> Result<Body> {
        let properties: Schema = keyword(schema, at, "properties")?;
        let required = keyword::<Option<Vec<String>>>(schema, at, "required")?.unwrap_or_default();
        if let Some(stray) = required.iter().find(|name| !properties.contains_key(*name)) {
            return Err(at.child("required").error(format!("`{stray}` is not a property")));
        }
        let base = keyword::<Option<String>>(schema, at, "$ref")?;
        let base = base.map(|reference| self.base(&reference, &at.child("$ref"))).transpose()?;
        let fields = properties.iter().map(|(field, json)| {
            let type_name = format!("{name}{}", field.to_upper_camel_case());
            let shape = self.shape(json, &at.child("properties").child(field), &type_name)?;
            Ok(Field { name: field.clone(), required: required.contains(field), shape })
        });
        Ok(Body::Object { base, fields: fields.collect::<Result<_>>()? })
    }

    fn base(&mut self, reference: &str, at: &Place) -> Result<String> {
        match self.follow(reference, at)?.kind {
            Kind::Named(name) if matches!(self.types[&name].body, Body::Object { .. }) => Ok(name),
            _ => Err(at.error("only an object can be extended")),
        }
    }

    fn define(&mut self, name: &str, schema: &Schema, at: &Place, body: Body) -> Result<Kind> {
        if let Some(other) = self.types.get(name).filter(|other| other.at != *at) {
            let reason = format!("{} also has a type `{name}`; give one a title", other.at.file);
            return Err(at.error(reason));
        }
        let description = keyword(schema, at, "description")?;
        self.types.insert(name.to_owned(), NamedType { at: at.clone(), description, body });
        Ok(Kind::Named(name.to_owned()))
    }

    fn follow(&mut self, reference: &str, from: &Place) -> Result<Shape> {
        let dangling = || from.error(format!("`{reference}` names no definition under types/"));
        let (path, pointer) = reference.split_once("#/").ok_or_else(dangling)?;
        let (section, key) = pointer.split_once('/').ok_or_else(dangling)?;
        let at = Place::root(&resolve(&from.file, path)).child(section).child(key);
        let tool = at.file.strip_prefix("tools/").and_then(|file| file.rsplit(['/', '.']).nth(1));
        let name = &match (section, tool) {
            ("$defs", _) => key.to_owned(),
            // A route may take or give just what a tool does.
            ("properties", Some(tool)) => format!("{tool} {key}").to_upper_camel_case(),
            _ => return Err(dangling()),
        };
        let json = self.sources.get(&at.file).and_then(|file| file.pointer(&at.pointer));
        let json = json.ok_or_else(dangling)?;
        from.require(!self.entered.contains(&at), "clients cannot take a recursive schema")?;
        self.entered.push(at.clone());
        let mut shape = self.shape(json, &at, name)?;
        self.entered.pop();
        if shape.name().is_some() {
            // It stays with the type, and is not repeated at every use.
            shape.description = None;
        }
        Ok(shape)
    }
}

/// The file that `relative` names from within `file`.
fn resolve(file: &str, relative: &str) -> String {
    let mut steps: Vec<&str> = file.split('/').collect();
    if !relative.is_empty() {
        steps.pop();
        for step in relative.split('/') {
            match step {
                ".." => _ = steps.pop(),
                step => steps.push(step),
            }
        }
    }
    steps.join("/")
}

fn allow_only(schema: &Schema, at: &Place, keywords: &[&str]) -> Result<()> {
    let is_allowed = |key: &str| {
        keywords.contains(&key) || matches!(key, "description" | "default" | CONTACT_DETAILS)
    };
    match schema.keys().find(|key| !is_allowed(key)) {
        Some(key) => Err(at.child(key).error("the generator does not support this keyword here")),
        None => Ok(()),
    }
}

fn keyword<T: DeserializeOwned>(schema: &Schema, at: &Place, name: &str) -> Result<T> {
    typed(schema.get(name).unwrap_or(&Value::Null), &at.child(name))
}

fn typed<'a, T: Deserialize<'a>>(json: &'a Value, at: &Place) -> Result<T> {
    T::deserialize(json).map_err(|error| at.error(error))
}
