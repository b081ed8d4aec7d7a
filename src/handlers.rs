//! The trait that each toolset implements, and the dispatch to them, generated from `schema/`.

use jobwire_protocol::*;
use serde_json::Value;

use crate::error::Error;

type Reply<'a> = futures_util::future::BoxFuture<'a, Result<Value, Error>>;

include!(concat!(env!("OUT_DIR"), "/handlers.rs"));
