//! One trait for each toolset, and the dispatch that needs them all. A schema without a handler
//! therefore does not compile.

use std::collections::BTreeSet;

use heck::ToUpperCamelCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::types::{doc, rust_type};
use crate::model::{Model, Operation, Route};

pub fn emit(model: &Model) -> TokenStream {
    let trait_name = |toolset: &str| format_ident!("{}Toolset", toolset.to_upper_camel_case());
    let traits = model.toolsets().into_iter().map(|toolset| {
        let name = trait_name(toolset);
        let methods = model.operations_of(toolset).map(|operation| method(model, operation));
        quote!(pub trait #name { #(#methods)* })
    });
    let is_open = |one: &&Operation| one.header.route.as_ref().is_some_and(Route::is_open);
    let (open, recorded): (Vec<_>, Vec<_>) = model.operations.iter().partition(is_open);
    let dispatchers =
        [("dispatch", recorded), ("dispatch_open", open)].map(|(name, operations)| {
            let name = format_ident!("{name}");
            let toolsets: BTreeSet<&str> = operations.iter().map(|one| &*one.toolset).collect();
            let bounds = toolsets.into_iter().map(trait_name);
            let arms = operations.iter().map(|operation| arm(model, operation));
            quote! {
                /// Runs a handler on arguments that are already valid. None if it is the other's.
                pub fn #name<H: Sync #(+ #bounds)*>(
                    handler: &H,
                    id: OperationId,
                    arguments: Value,
                ) -> Option<Reply<'_>> {
                    Some(match id { #(#arms)* _ => return None })
                }
            }
        });
    quote!(#(#traits)* #(#dispatchers)*)
}

fn method(model: &Model, operation: &Operation) -> TokenStream {
    let name = format_ident!("{}", operation.method());
    let doc = doc(Some(&operation.header.description));
    let (input, output) = (rust_type(&operation.input), rust_type(&operation.output));
    let input = takes_input(model, operation).then(|| quote!(input: #input));
    quote!(#doc fn #name(&self, #input) -> impl Future<Output = Result<#output, Error>> + Send;)
}

fn arm(model: &Model, operation: &Operation) -> TokenStream {
    let (id, name) = (format_ident!("{}", operation.id()), format_ident!("{}", operation.method()));
    let input = takes_input(model, operation).then(|| quote!(typed(arguments)?));
    quote! {
        OperationId::#id => Box::pin(async move {
            Ok(serde_json::to_value(handler.#name(#input).await?)?)
        }),
    }
}

fn takes_input(model: &Model, operation: &Operation) -> bool {
    !model.fields(&operation.input).is_empty()
}
