//! Generates the protocol's types and contract from the schemas.

use std::path::Path;

fn main() -> std::io::Result<()> {
    // A package holds a copy of the folder. A checkout holds a link, which Windows may not follow.
    let own = Path::new("schema");
    jobwire_codegen::build(if own.is_dir() { own } else { Path::new("../../schema") })
}
