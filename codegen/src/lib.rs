//! Turns the JSON Schemas of Jobwire's tools, prompts, resources and routes into Rust and documents:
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
use std::path::{Path, PathBuf};
use std::{env, fs, io};

pub use compat::breaking_changes;
pub use error::Error;

/// For a build script: writes each generated file to `OUT_DIR`, or fails the build.
pub fn build(schema_dir: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed={}", schema_dir.display());
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    match generate(schema_dir) {
        Ok(files) => files.iter().try_for_each(|(name, text)| fs::write(out_dir.join(name), text)),
        Err(error) => {
            println!("cargo::error={error}");
            Ok(())
        }
    }
}

/// The content of each generated file, by name.
pub fn generate(schema_dir: &Path) -> Result<BTreeMap<String, String>, Error> {
    let sources = load::load(schema_dir)?;
    let model = parse::parse(&sources)?;
    lint::check(&model)?;
    Ok(emit::all(&model))
}
