//! Generates the handler traits, dispatch and documents from `schema/`.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=migrations");
    jobwire_codegen::build("schema".as_ref())
}
