//! The names by which Rust and templates refer to operations, so that a stale one does not compile.

use heck::{ToShoutySnakeCase, ToSnakeCase};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::model::{Model, Operation, Route};

pub fn emit(model: &Model) -> TokenStream {
    let ids = model.operations.iter().map(|operation| format_ident!("{}", operation.id()));
    let tools = model.tools().map(|tool| {
        let (name, constant) = (&tool.name, format_ident!("{}", tool.name.to_shouty_snake_case()));
        quote!(pub const #constant: &str = #name;)
    });
    let routes = model.routes().map(|(operation, route)| address(operation, route));
    quote! {
        /// In the order of the contract's operations.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
        pub enum OperationId { #(#ids,)* }

        /// Each tool's name.
        pub mod tool { #(#tools)* }

        /// Each route's path, after its method unless that is the usual one of a link or a form.
        pub mod route { #(#routes)* }
    }
}

fn address(operation: &Operation, route: &Route) -> TokenStream {
    let name = format_ident!("{}", operation.method());
    let is_usual = matches!(route.method(), "GET" | "POST");
    let mut pattern = if is_usual { route.path() } else { &route.address }.to_owned();
    let mut parameters = Vec::new();
    for variable in route.variables() {
        let parameter = variable.to_snake_case();
        pattern = pattern.replace(&format!("{{{variable}}}"), &format!("{{{parameter}}}"));
        parameters.push(format_ident!("{parameter}"));
    }
    match parameters.is_empty() {
        true => quote!(pub fn #name() -> &'static str { #pattern }),
        false => quote! {
            pub fn #name(#(#parameters: impl std::fmt::Display),*) -> String { format!(#pattern) }
        },
    }
}
