//! One emitter for each output.

mod contract;
mod handlers;
mod names;
mod openapi;
mod reference;
mod types;

use std::collections::BTreeMap;

use proc_macro2::TokenStream;

use crate::model::Model;

pub fn all(model: &Model) -> BTreeMap<String, String> {
    let whole = [
        ("types.rs", rust([types::emit(model), names::emit(model)].into_iter().collect())),
        ("handlers.rs", rust(handlers::emit(model))),
        ("keywords.rs", rust(types::keywords(model))),
        ("contract.json", contract::emit(model).to_string()),
        ("examples.json", contract::examples(model).to_string()),
        ("openapi.json", openapi::of_tools(model).to_string()),
        ("site-openapi.json", openapi::of_routes(model).to_string()),
        ("reference.md", reference::of_tools(model)),
        ("site-reference.md", reference::of_routes(model)),
    ];
    let tables = model.endpoints.values().flatten();
    let tables = tables.map(|set| (format!("{set}-tools.md"), reference::tool_table(model, set)));
    whole.into_iter().map(|(name, content)| (name.to_owned(), content)).chain(tables).collect()
}

fn rust(tokens: TokenStream) -> String {
    let file = syn::parse2(tokens).expect("the emitters write valid Rust");
    format!("// Generated from schema/ by build.rs.\n\n{}", prettyplease::unparse(&file))
}
