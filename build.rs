//! Generates the protocol's types, dispatch and documents from `schema/`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=schema");
    println!("cargo::rerun-if-changed=migrations");
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    match jobwire_codegen::generate(Path::new("schema")) {
        Ok(files) => files.iter().try_for_each(|(name, text)| fs::write(out_dir.join(name), text)),
        Err(error) => {
            println!("cargo::error={error}");
            Ok(())
        }
    }
}
