//! Turns the JSON Schemas of Jobwire's tools, prompts and resources into Rust and documents:
//! load → parse → lint → emit.
//!
//! It covers the subset that `docs/adding-a-tool.md` declares. Anything else is refused with its
//! file and JSON pointer, never guessed at.

mod compat;
mod emit;
mod error;
mod lint;
mod load;
mod model;
mod parse;
mod publish;

use std::collections::BTreeMap;
use std::path::Path;

pub use compat::breaking_changes;
pub use error::Error;

/// The content of each generated file, by name.
pub fn generate(schema_dir: &Path) -> Result<BTreeMap<String, String>, Error> {
    let sources = load::load(schema_dir)?;
    let model = parse::parse(&sources)?;
    lint::check(&model)?;
    Ok(emit::all(&model))
}
