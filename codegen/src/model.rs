//! What the schemas say, with references resolved and every object and enum named.

use std::collections::BTreeMap;

use heck::{ToSnakeCase, ToUpperCamelCase};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::Place;

pub struct Model {
    pub types: BTreeMap<String, NamedType>,
    /// In the order in which they are listed.
    pub operations: Vec<Operation>,
    /// The toolsets that each path serves.
    pub endpoints: BTreeMap<String, Vec<String>>,
}

pub struct NamedType {
    pub at: Place,
    pub description: Option<String>,
    pub body: Body,
}

pub enum Body {
    Enum(Vec<String>),
    /// Has the fields of `base`, then its own.
    Object {
        base: Option<String>,
        fields: Vec<Field>,
    },
}

pub struct Field {
    pub name: String,
    pub required: bool,
    pub shape: Shape,
}

#[derive(Clone)]
pub struct Shape {
    pub at: Place,
    pub kind: Kind,
    pub nullable: bool,
    pub description: Option<String>,
    pub default: Option<Value>,
    /// Keywords that only validation needs, such as `maxLength`.
    pub bounds: Map<String, Value>,
    /// It holds for all that is inside, unless that has a mark of its own.
    pub contact_details: Option<ContactDetails>,
}

/// What becomes of contact details in a reply's text.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ContactDetails {
    Remove,
    Keep,
}

#[derive(Clone)]
pub enum Kind {
    String,
    Integer,
    Number,
    Boolean,
    Array(Box<Shape>),
    Map(Box<Shape>),
    Named(String),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OperationKind {
    Tool,
    Prompt,
    Resource,
    /// Of the site's own API, which no agent is offered.
    Route,
}

pub struct Operation {
    pub at: Place,
    pub kind: OperationKind,
    pub toolset: String,
    pub name: String,
    pub header: Header,
    pub input: Shape,
    pub output: Shape,
}

/// The part of an operation's file that is not a schema.
#[derive(Deserialize)]
pub struct Header {
    pub title: String,
    pub description: String,
    #[serde(rename = "x-order")]
    pub order: u32,
    #[serde(rename = "x-scope")]
    pub scope: Option<String>,
    #[serde(flatten)]
    pub route: Option<Route>,
    #[serde(rename = "x-annotations", default)]
    pub annotations: Value,
    #[serde(rename = "x-errors", default)]
    pub errors: Vec<String>,
    #[serde(rename = "x-aliases", default)]
    pub aliases: Vec<String>,
    #[serde(rename = "x-meta")]
    pub meta: Option<Value>,
    #[serde(rename = "x-uri")]
    pub uri: Option<String>,
    #[serde(rename = "x-mime-type")]
    pub mime_type: Option<String>,
    #[serde(default)]
    pub examples: Vec<Example>,
}

#[derive(Deserialize)]
pub struct Route {
    /// A method and a path, such as `DELETE /api/keys/{id}`.
    #[serde(rename = "x-route")]
    pub address: String,
    #[serde(rename = "x-access")]
    pub access: String,
    #[serde(rename = "x-file-mb")]
    pub file_mb: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Example {
    pub input: Value,
    /// A part of the reply.
    pub output: Value,
}

impl Model {
    /// Every field of an object, its base's first. None for any other shape.
    pub fn fields(&self, shape: &Shape) -> Vec<&Field> {
        shape.name().map(|name| self.fields_of(name)).unwrap_or_default()
    }

    pub fn fields_of(&self, name: &str) -> Vec<&Field> {
        let Body::Object { base, fields } = &self.types[name].body else { return Vec::new() };
        base.iter().flat_map(|base| self.fields_of(base)).chain(fields).collect()
    }

    pub fn values_of(&self, name: &str) -> Option<&[String]> {
        match &self.types.get(name)?.body {
            Body::Enum(values) => Some(values),
            Body::Object { .. } => None,
        }
    }

    pub fn is_object(&self, shape: &Shape) -> bool {
        shape.name().is_some_and(|name| self.values_of(name).is_none())
    }

    /// A shape's own description, else that of its type.
    pub fn describe<'a>(&'a self, shape: &'a Shape) -> Option<&'a str> {
        shape.description.as_deref().or_else(|| self.types[shape.name()?].description.as_deref())
    }

    /// In the order of their first operations.
    pub fn toolsets(&self) -> Vec<&str> {
        let mut toolsets = Vec::new();
        for operation in &self.operations {
            if !toolsets.contains(&operation.toolset.as_str()) {
                toolsets.push(&operation.toolset);
            }
        }
        toolsets
    }

    pub fn operations_of(&self, toolset: &str) -> impl Iterator<Item = &Operation> {
        self.operations.iter().filter(move |operation| operation.toolset == toolset)
    }

    pub fn tools(&self) -> impl Iterator<Item = &Operation> {
        self.operations.iter().filter(|operation| operation.kind == OperationKind::Tool)
    }

    pub fn routes(&self) -> impl Iterator<Item = (&Operation, &Route)> {
        self.operations.iter().filter_map(|one| Some((one, one.header.route.as_ref()?)))
    }

    /// The types that `shape` is made of, however deep.
    pub fn types_in<'a>(&'a self, shape: &'a Shape) -> Vec<&'a str> {
        match &shape.kind {
            Kind::Array(inner) | Kind::Map(inner) => self.types_in(inner),
            Kind::Named(name) => {
                let inner = self.fields_of(name).into_iter().flat_map(|f| self.types_in(&f.shape));
                inner.chain([name.as_str()]).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Route {
    pub fn method(&self) -> &str {
        self.address.split(' ').next().unwrap_or_default()
    }

    pub fn path(&self) -> &str {
        self.address.rsplit(' ').next().unwrap_or_default()
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        variables(self.path())
    }

    /// Whether `{slug}` names the organisation that the caller acts in, and so is no argument.
    pub fn takes_a_role(&self) -> bool {
        ["viewer", "member", "admin"].contains(&self.access.as_str())
    }

    /// Nobody's account stands behind the call, so it has no record of its own.
    pub fn is_open(&self) -> bool {
        self.access == "anyone"
    }
}

/// The names in the braces of a path or a URI template.
pub fn variables(template: &str) -> impl Iterator<Item = &str> {
    template.split(['{', '}']).skip(1).step_by(2)
}

impl Field {
    /// Absent means "leave it", and null "remove it".
    pub fn is_patch(&self) -> bool {
        !self.required && self.shape.nullable
    }
}

impl Shape {
    /// The reply is a file's bytes, and not JSON.
    pub fn is_download(&self) -> bool {
        self.name() == Some("Download")
    }

    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            Kind::Named(name) => Some(name),
            _ => None,
        }
    }
}

impl OperationKind {
    /// The name of the handler method. A prompt or a resource may share a tool's name.
    pub fn method(self, name: &str) -> String {
        let name = name.to_snake_case();
        match self {
            Self::Tool | Self::Route => name,
            Self::Prompt => format!("{name}_prompt"),
            Self::Resource => format!("{name}_resource"),
        }
    }
}

impl Operation {
    pub fn method(&self) -> String {
        self.kind.method(&self.name)
    }

    /// Its variant of `OperationId`.
    pub fn id(&self) -> String {
        self.method().to_upper_camel_case()
    }
}
