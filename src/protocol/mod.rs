//! The wire contract, generated from `schema/`: types, handler traits and the list of operations.

mod arguments;
mod operation;
mod size;
mod support;

pub use arguments::forgive;
pub use handlers::*;
pub use operation::{Operation, OperationKind, toolsets_at};
pub use size::fitting;
pub use support::{Keyword, Patch};
pub use types::*;

// Every type gets the same helpers, whether or not anything calls them.
#[allow(dead_code, clippy::enum_variant_names)]
mod types {
    use super::support::{Keyword, Patch, plain_number};

    include!(concat!(env!("OUT_DIR"), "/types.rs"));
}

mod handlers {
    use serde_json::Value;

    use super::arguments::typed;
    use super::types::*;
    use crate::error::Error;

    type Reply<'a> = futures_util::future::BoxFuture<'a, Result<Value, Error>>;

    include!(concat!(env!("OUT_DIR"), "/handlers.rs"));
}
