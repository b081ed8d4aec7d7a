//! One emitter for each output.

mod contract;
mod handlers;
mod openapi;
mod reference;
mod types;

use std::collections::BTreeMap;

use proc_macro2::TokenStream;

use crate::model::Model;

pub fn all(model: &Model) -> BTreeMap<String, String> {
    let whole = [
        (
            "types.rs",
            rust([types::emit(model), handlers::operation_ids(model)].into_iter().collect()),
        ),
        ("handlers.rs", rust(handlers::emit(model))),
        ("contract.json", contract::emit(model).to_string()),
        ("examples.json", contract::examples(model).to_string()),
        ("openapi.json", openapi::emit(model).to_string()),
        ("reference.md", reference::emit(model)),
    ];
    let tables = model.toolsets().into_iter();
    let tables = tables.map(|set| (format!("{set}-tools.md"), reference::tool_table(model, set)));
    whole.into_iter().map(|(name, content)| (name.to_owned(), content)).chain(tables).collect()
}

fn rust(tokens: TokenStream) -> String {
    let file = syn::parse2(tokens).expect("the emitters write valid Rust");
    format!("// Generated from schema/ by build.rs.\n\n{}", prettyplease::unparse(&file))
}
