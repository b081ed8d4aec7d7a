//! The tools, prompts, resources and routes, as the generator published them.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use jsonschema::Validator;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{OperationId, RouteAccess, Scope, arguments};
use crate::BadArguments;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OperationKind {
    Tool,
    Prompt,
    Resource,
    Route,
}

/// Where the site serves an operation, and to whom.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    pub method: String,
    pub path: String,
    pub access: RouteAccess,
    /// The size of the largest file that it takes.
    pub file_mb: Option<usize>,
    pub is_download: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Operation {
    pub id: OperationId,
    pub kind: OperationKind,
    pub toolset: String,
    pub name: String,
    pub aliases: Vec<String>,
    pub title: String,
    pub description: String,
    /// None for a route, which goes by its `access`.
    pub scope: Option<Scope>,
    pub route: Option<Route>,
    /// The texts of a reply that lose their contact details: true for a text, and an object for
    /// the fields that hold any, with `*` for every item. Null if there are none.
    pub redacted: Value,
    pub annotations: Value,
    pub meta: Option<Value>,
    pub uri: Option<String>,
    pub mime_type: Option<String>,
    /// The arguments in which null means removal.
    clearable: Vec<String>,
    pub input_schema: Value,
    /// Only ever passed on, so it stays text.
    pub output_schema: Box<RawValue>,
    #[serde(skip)]
    validator: OnceLock<Validator>,
}

#[derive(Deserialize)]
struct Contract {
    endpoints: BTreeMap<String, Vec<String>>,
    operations: Vec<Operation>,
}

static CONTRACT: LazyLock<Contract> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/contract.json")))
        .expect("the generator wrote the contract")
});

/// The toolsets that an MCP endpoint serves.
pub fn toolsets_at(path: &str) -> Vec<&'static str> {
    CONTRACT.endpoints.get(path).into_iter().flatten().map(String::as_str).collect()
}

impl Operation {
    /// In the order in which they are listed.
    pub fn all() -> &'static [Self] {
        &CONTRACT.operations
    }

    pub fn of(id: OperationId) -> &'static Self {
        &CONTRACT.operations[id as usize]
    }

    /// By its name or an alias.
    pub fn tool(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|one| one.kind == OperationKind::Tool && one.is_called(name))
    }

    pub fn is_hiring(&self) -> bool {
        self.scope.is_some_and(Scope::is_hiring)
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.aliases.iter().any(|alias| alias == name)
    }

    /// For a resource whose URI or template `uri` matches, the value of each variable.
    pub fn match_uri(&self, uri: &str) -> Option<Map<String, Value>> {
        let (template, given) = (self.uri.as_ref()?.split('/'), uri.split('/'));
        if template.clone().count() != given.clone().count() {
            return None;
        }
        let mut variables = Map::new();
        for (expected, given) in template.zip(given) {
            match expected.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
                Some(name) => _ = variables.insert(name.to_owned(), given.into()),
                None if expected == given => {}
                None => return None,
            }
        }
        Some(variables)
    }

    /// Forgives what clients are known to send, then holds the rest to the published schema.
    pub fn accept(&self, given: Value) -> Result<Value, BadArguments> {
        let validator = self.validator.get_or_init(|| {
            jsonschema::options()
                .should_validate_formats(true)
                .build(&self.input_schema)
                .expect("the generator compiled this schema")
        });
        arguments::accept(&self.input_schema, validator, &self.clearable, given)
    }
}
