//! A struct for each object and an enum for each list of values.

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use serde_json::Value;

use crate::model::{Body, Field, Kind, Model, Shape};

pub fn emit(model: &Model) -> TokenStream {
    let items = model.types.iter().map(|(name, named)| {
        let doc = doc(named.description.as_deref());
        let item = match &named.body {
            Body::Enum(values) => enumeration(name, values),
            Body::Object { base, fields } => structure(model, name, base.as_deref(), fields),
        };
        quote!(#doc #item)
    });
    quote!(#(#items)*)
}

/// Lets the server's own trait `Keyword` be bound to a query, whichever enum it is.
pub fn keywords(model: &Model) -> TokenStream {
    let enums = model.types.keys().filter(|name| model.values_of(name).is_some());
    let names = enums.map(|name| format_ident!("{name}"));
    quote! {
        #(impl Keyword for jobwire_protocol::#names {
            fn keyword(self) -> &'static str { self.as_str() }
        })*
    }
}

pub fn doc(text: Option<&str>) -> Option<TokenStream> {
    text.map(|text| format!(" {text}")).map(|text| quote!(#[doc = #text]))
}

/// The type of a value that is present and not null.
pub fn rust_type(shape: &Shape) -> TokenStream {
    let element = |shape: &Shape| {
        let inner = rust_type(shape);
        if shape.nullable { quote!(Option<#inner>) } else { inner }
    };
    match &shape.kind {
        Kind::String => quote!(String),
        Kind::Integer => quote!(i64),
        Kind::Number => quote!(f64),
        Kind::Boolean => quote!(bool),
        Kind::Array(item) => {
            let item = element(item);
            quote!(Vec<#item>)
        }
        Kind::Map(value) => {
            let value = element(value);
            quote!(std::collections::BTreeMap<String, #value>)
        }
        Kind::Named(name) => {
            let name = format_ident!("{name}");
            quote!(#name)
        }
    }
}

fn enumeration(name: &str, values: &[String]) -> TokenStream {
    let refusal = format!("is not one of: {}", values.join(", "));
    let name = format_ident!("{name}");
    let variants: Vec<Ident> = values.iter().map(|value| variant(value)).collect();
    let count = Literal::usize_unsuffixed(values.len());
    quote! {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum #name { #(#[serde(rename = #values)] #variants,)* }

        impl #name {
            pub const ALL: [Self; #count] = [#(Self::#variants),*];

            pub fn as_str(self) -> &'static str {
                match self { #(Self::#variants => #values,)* }
            }
        }

        impl std::fmt::Display for #name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for #name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let known = Self::ALL.into_iter().find(|value| value.as_str() == text);
                known.ok_or_else(|| format!("`{text}` {}", #refusal))
            }
        }
    }
}

fn structure(model: &Model, name: &str, base: Option<&str>, fields: &[Field]) -> TokenStream {
    let ident = format_ident!("{name}");
    let base = base.map(|base| format_ident!("{base}"));
    let base_field = base.iter().map(|base| quote!(#[serde(flatten)] pub base: #base,));
    let declarations = fields.iter().map(|field| declaration(name, field));
    let deref = base.iter().map(|base| {
        quote! {
            impl std::ops::Deref for #ident {
                type Target = #base;

                fn deref(&self) -> &#base { &self.base }
            }
        }
    });
    let defaults = fields.iter().filter_map(|field| {
        let (function, of_type) = (default_function(field), rust_type(&field.shape));
        let value = literal(&field.shape, field.shape.default.as_ref()?);
        Some(quote!(impl #ident { fn #function() -> #of_type { #value } }))
    });
    let (derived, written) = match has_default(model, name) {
        false => (None, None),
        true if fields.iter().all(|f| f.shape.default.is_none()) => (Some(quote!(Default,)), None),
        true => (None, Some(default_impl(&ident, base.is_some(), fields))),
    };
    quote! {
        #[derive(Debug, Clone, #derived PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct #ident { #(#base_field)* #(#declarations,)* }

        #(#deref)*
        #(#defaults)*
        #written
    }
}

fn declaration(owner: &str, field: &Field) -> TokenStream {
    let Field { name, required, shape } = field;
    let (ident, inner) = (member(name), rust_type(shape));
    let (of_type, presence) = if field.is_patch() {
        (quote!(Patch<#inner>), quote!(, default, skip_serializing_if = "Patch::is_keep"))
    } else if shape.nullable {
        (quote!(Option<#inner>), quote!(, default))
    } else if shape.default.is_some() {
        let function = format!("{owner}::{}", default_function(field));
        (inner, quote!(, default = #function))
    } else if *required {
        (inner, quote!())
    } else {
        (quote!(Option<#inner>), quote!(, default, skip_serializing_if = "Option::is_none"))
    };
    let is_number = matches!(shape.kind, Kind::Number) && !field.is_patch();
    let spelling = is_number.then(|| quote!(, serialize_with = "plain_number"));
    let doc = doc(shape.description.as_deref());
    quote!(#doc #[serde(rename = #name #presence #spelling)] pub #ident: #of_type)
}

/// An enum has no default: its first value is no safer a guess than any other.
fn has_default(model: &Model, name: &str) -> bool {
    let is_settled = |field: &&Field| {
        !field.required
            || field.shape.nullable
            || field.shape.name().is_none_or(|name| has_default(model, name))
    };
    model.values_of(name).is_none() && model.fields_of(name).iter().all(is_settled)
}

fn default_impl(ident: &Ident, has_base: bool, fields: &[Field]) -> TokenStream {
    let base = has_base.then(|| quote!(base: Default::default(),));
    let values = fields.iter().map(|field| {
        let (member, function) = (member(&field.name), default_function(field));
        match field.shape.default {
            Some(_) => quote!(#member: Self::#function()),
            None => quote!(#member: Default::default()),
        }
    });
    quote!(impl Default for #ident { fn default() -> Self { Self { #base #(#values,)* } } })
}

fn default_function(field: &Field) -> Ident {
    format_ident!("default_{}", field.name.to_snake_case())
}

fn literal(shape: &Shape, value: &Value) -> TokenStream {
    let (of_type, text) = (rust_type(shape), value.as_str().unwrap_or_default());
    let number = |literal: Option<Literal>| quote!(#literal);
    match shape.kind {
        Kind::String => quote!(#text.to_owned()),
        Kind::Integer => number(value.as_i64().map(Literal::i64_unsuffixed)),
        Kind::Number => number(value.as_f64().map(Literal::f64_unsuffixed)),
        Kind::Boolean if value == true => quote!(true),
        Kind::Named(_) => {
            let variant = variant(text);
            quote!(#of_type::#variant)
        }
        _ => quote!(Default::default()),
    }
}

fn variant(value: &str) -> Ident {
    identifier(&value.to_upper_camel_case())
}

fn member(name: &str) -> Ident {
    identifier(&name.to_snake_case())
}

/// `1d` becomes `_1d`, and `type` becomes `type_`.
fn identifier(name: &str) -> Ident {
    if name.starts_with(|first: char| first.is_ascii_digit()) {
        return format_ident!("_{name}");
    }
    syn::parse_str(name).unwrap_or_else(|_| format_ident!("{name}_"))
}
