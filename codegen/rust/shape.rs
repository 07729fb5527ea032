//! How each parameter reaches the core: the types of `src/core/args`.

use proc_macro2::TokenStream;
use quote::quote;

use super::ident;
use crate::model::{Call, Condition, Direction, Kind, Mark, Param};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Value,
    /// A scalar that the core's function returns.
    Output,
    /// A scalar that the core's function reads or writes for itself.
    Place,
    Array,
    Status,
    Str,
    Text,
    Strings,
}

impl Shape {
    pub fn of(param: &Param) -> Self {
        match &param.kind {
            Kind::Buffer => Self::Value,
            Kind::Strings | Kind::StringLists => Self::Strings,
            Kind::String if param.is_input() => Self::Str,
            Kind::String => Self::Text,
            kind if kind.is_status() => Self::Status,
            _ if param.is_array() => Self::Array,
            _ if param.direction == Direction::In => Self::Value,
            _ if param.conditions.contains(&Condition::EvenOnError) => Self::Place,
            kind if param.direction == Direction::Out && *kind != Kind::ShortAint => Self::Output,
            _ => Self::Place,
        }
    }
}

/// The core's type for one value of `kind`.
pub fn value_type(kind: &Kind) -> TokenStream {
    match kind {
        Kind::Handle(name) => {
            let name = ident(name);
            quote!(#name)
        }
        Kind::Reduction => quote!(Op),
        Kind::Logical => quote!(bool),
        Kind::Index => quote!(Index),
        Kind::Double => quote!(f64),
        Kind::Buffer => quote!(Buffer),
        Kind::Function(_) => quote!(Callback),
        Kind::ShortAint => quote!(ShortAint),
        Kind::Attribute | Kind::ShortAttribute => quote!(Attribute),
        _ => quote!(i64),
    }
}

/// The type in which the core takes the parameter.
pub fn core_type(param: &Param) -> TokenStream {
    let value = value_type(&param.kind);
    match Shape::of(param) {
        Shape::Value => value,
        Shape::Output | Shape::Place => quote!(Place<#value>),
        Shape::Array => quote!(Array<#value>),
        Shape::Status => quote!(Status),
        Shape::Str => quote!(Str),
        Shape::Text => quote!(Text),
        Shape::Strings => quote!(Strings),
    }
}

pub fn declaration(param: &Param) -> TokenStream {
    let (name, of_type) = (ident(&param.name), core_type(param));
    quote!(#name: #of_type)
}

/// The parameters that a core function takes, and those that it returns.
pub fn split(call: &Call) -> (Vec<&Param>, Vec<&Param>) {
    call.arguments().partition(|param| Shape::of(param) != Shape::Output)
}

/// One item bare; none or several as a tuple.
pub fn tuple(items: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    match &items.into_iter().collect::<Vec<_>>()[..] {
        [one] => quote!(#one),
        items => quote!((#(#items),*)),
    }
}

/// What an entry point returns: the error code, or the value of a function.
pub fn result_type(call: &Call) -> TokenStream {
    call.returns.as_ref().map_or(quote!(i32), value_type)
}

pub fn inlining(call: &Call) -> TokenStream {
    if call.is(Mark::Hot) { quote!(#[inline(always)]) } else { quote!(#[inline(never)]) }
}

/// The expression for the object whose error handler serves the call.
pub fn owner(call: &Call) -> TokenStream {
    match call.owner() {
        _ if call.is(Mark::NullFile) => quote!(Owner::from(abi::FILE_NULL)),
        None => quote!(Owner::NONE),
        Some(param) => {
            let name = ident(&param.name);
            match (&param.kind, Shape::of(param)) {
                (Kind::Handle("Message"), _) => quote!(Owner::at(#name).of_message()),
                (_, Shape::Place) => quote!(Owner::at(#name)),
                _ => quote!(Owner::from(#name)),
            }
        }
    }
}
