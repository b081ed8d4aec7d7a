//! JSON-RPC 2.0, as MCP narrows it.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use jobwire_protocol::ErrorCode;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::error::Error;

pub const PARSE_ERROR: i64 = -32700;
pub const INVALID_REQUEST: i64 = -32600;
pub const UNKNOWN_METHOD: i64 = -32601;
pub const INVALID_PARAMS: i64 = -32602;
pub const INTERNAL_ERROR: i64 = -32603;
pub const UNKNOWN_RESOURCE: i64 = -32002;
pub const HEADER_MISMATCH: i64 = -32020;
pub const UNSUPPORTED_VERSION: i64 = -32022;
/// Ours, and so outside the reserved range.
const TOO_MANY_REQUESTS: i64 = 429;

pub struct Request {
    pub id: Value,
    pub method: String,
    /// An object, or null.
    pub params: Value,
}

impl Request {
    /// None for a message that needs no answer: a notification, or a response.
    pub fn read(message: Value) -> Result<Option<Self>, Box<Response>> {
        let invalid =
            |id, why| Err(Response::new(id, Err(Fault::bad_request(INVALID_REQUEST, why))));
        let Value::Object(mut message) = message else {
            return invalid(None, "A message must be a JSON object.");
        };
        let id = message.remove("id");
        if id.as_ref().is_some_and(|id| !(id.is_string() || id.is_i64() || id.is_u64())) {
            return invalid(None, "`id` must be a string or an integer.");
        }
        if message.get("jsonrpc").is_none_or(|version| version != "2.0") {
            return invalid(id, "`jsonrpc` must be \"2.0\".");
        }
        let params = message.remove("params").unwrap_or_default();
        match message.remove("method") {
            Some(Value::String(method)) if params.is_object() || params.is_null() => {
                Ok(id.map(|id| Self { id, method, params }))
            }
            Some(Value::String(_)) => invalid(id, "`params` must be an object."),
            None if message.contains_key("result") || message.contains_key("error") => Ok(None),
            _ => invalid(id, "`method` must be a string."),
        }
    }
}

/// The fields of a result. Each is already JSON text, so a long list is copied and not rebuilt.
#[derive(Default, Serialize)]
pub struct Reply(BTreeMap<&'static str, Field>);

#[derive(Serialize)]
#[serde(untagged)]
enum Field {
    Own(Box<RawValue>),
    List(Vec<&'static RawValue>),
}

impl Reply {
    pub fn of(name: &'static str, value: impl Serialize) -> Self {
        Self::default().with(name, value)
    }

    pub fn of_list(name: &'static str, items: Vec<&'static RawValue>) -> Self {
        Self([(name, Field::List(items))].into())
    }

    pub fn with(mut self, name: &'static str, value: impl Serialize) -> Self {
        self.0.insert(name, Field::Own(to_raw_value(&value).expect("plain data serialises")));
        self
    }

    /// Sets a field unless it is set.
    pub fn or(self, name: &'static str, value: impl Serialize) -> Self {
        if self.0.contains_key(name) { self } else { self.with(name, value) }
    }
}

#[derive(Serialize)]
pub struct Fault {
    pub code: i64,
    pub message: String,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub data: Value,
    #[serde(skip)]
    pub status: StatusCode,
}

impl Fault {
    pub fn new(code: i64, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: Value::Null, status: StatusCode::OK }
    }

    pub fn bad_request(code: i64, message: impl Into<String>) -> Self {
        Self { status: StatusCode::BAD_REQUEST, ..Self::new(code, message) }
    }

    pub fn throttled(refusal: Error) -> Self {
        match refusal.code() {
            ErrorCode::RateLimited => Self {
                code: TOO_MANY_REQUESTS,
                status: StatusCode::TOO_MANY_REQUESTS,
                ..refusal.into()
            },
            _ => refusal.into(),
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let code =
            if error.code() == ErrorCode::Internal { INTERNAL_ERROR } else { INVALID_PARAMS };
        let failure = error.into_failure();
        Self { data: json!(failure), ..Self::new(code, failure.message) }
    }
}

#[derive(Serialize)]
pub struct Response {
    jsonrpc: &'static str,
    /// Left out when it could not be read: the newest versions do not allow null.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Reply>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Fault>,
}

impl Response {
    pub fn new(id: Option<Value>, outcome: Result<Reply, Fault>) -> Box<Self> {
        let (result, error) = match outcome {
            Ok(reply) => (Some(reply), None),
            Err(fault) => (None, Some(fault)),
        };
        Box::new(Self { jsonrpc: "2.0", id, result, error })
    }
}

/// What goes back for one message.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Nothing,
    One(Box<Response>),
    Batch(Vec<Response>),
}

impl From<Fault> for Answer {
    fn from(fault: Fault) -> Self {
        Self::One(Response::new(None, Err(fault)))
    }
}

pub fn parse(bytes: &[u8]) -> Result<Value, Fault> {
    serde_json::from_slice(bytes).map_err(|error| {
        Fault::bad_request(PARSE_ERROR, format!("The message is not valid JSON: {error}."))
    })
}

pub fn too_large() -> Fault {
    let message = format!(
        "A message must arrive whole, and have {} MB at most.",
        super::MAX_MESSAGE_BYTES >> 20
    );
    Fault { status: StatusCode::PAYLOAD_TOO_LARGE, ..Fault::new(INVALID_REQUEST, message) }
}
