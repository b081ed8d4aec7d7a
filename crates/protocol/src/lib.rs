//! The wire contract, generated from `schema/`: types, operations and their validation.
//!
//! It touches no database, network or clock, and runs no handler.

mod arguments;
mod meanings;
mod operation;
mod size;
mod support;

pub use arguments::{BadArguments, forgive, typed};
pub use operation::{Operation, OperationKind, Route, toolsets_at};
pub use size::fitting;
pub use support::Patch;
pub use types::*;

// Every type gets the same helpers, whether or not anything calls them.
#[allow(dead_code, clippy::enum_variant_names)]
mod types {
    use super::support::{Patch, plain_number};

    include!(concat!(env!("OUT_DIR"), "/types.rs"));
}
