//! The table of a backend's entry points, for `src/backend`.

use proc_macro2::TokenStream;
use quote::quote;

use super::forward;
use super::shape::Shape;
use super::{function, ident, lines};
use crate::model::{Api, Kind, Mark, Param};

fn native_type(param: &Param) -> TokenStream {
    let value = match &param.kind {
        Kind::Handle(_) if param.is_array() => quote!(c_void),
        Kind::Handle(_) | Kind::Reduction => quote!(Word),
        Kind::Buffer | Kind::Status | Kind::Argc | Kind::Argv | Kind::Strings | Kind::StringLists => {
            return quote!(*mut c_void);
        }
        Kind::Function(_) | Kind::State | Kind::SharedState | Kind::Attribute => quote!(usize),
        Kind::String => quote!(c_char),
        kind if kind.is_address_sized(false) => quote!(i64),
        _ => quote!(c_int),
    };
    match Shape::of(param) {
        Shape::Value => value,
        Shape::Str => quote!(*const #value),
        _ => quote!(*mut #value),
    }
}

pub fn source(api: &Api) -> String {
    let calls: Vec<_> = forward::calls(api).chain(api.calls().filter(|call| call.is(Mark::Raw)).cloned()).collect();
    let entries = calls.iter().map(|call| {
        let (name, symbol) = (function(call), format!("PMPI_{}", call.name));
        let (names, types) = (call.params.iter().map(|param| ident(&param.name)), call.params.iter().map(native_type));
        quote!(#name #symbol (#(#names: #types),*);)
    });
    format!("table! {{\n{}}}\n", lines(entries))
}
