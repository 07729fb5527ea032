//! The constants and their groups, for `src/abi`.

use std::ops::RangeFrom;

use heck::ToUpperCamelCase;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{ident, lines};
use crate::model::{Api, Constant, Group, Kind, PROMOTION_OFFSETS};

fn constant((kind, constant): (&Kind, &Constant)) -> TokenStream {
    let (name, value) = (ident(&constant.name), Literal::i64_unsuffixed(constant.value));
    match kind {
        Kind::Handle(handle) => {
            let handle = ident(handle);
            quote!(pub const #name: #handle = #handle(#value);)
        }
        Kind::Offset => quote!(pub const #name: i64 = #value;),
        _ => quote!(pub const #name: i32 = #value;),
    }
}

fn group(group: &Group, indices: &mut RangeFrom<usize>) -> TokenStream {
    let name = ident(&group.name.to_upper_camel_case());
    let members = group.constants.iter().zip(indices).map(|(Constant { name, value, text, .. }, index)| {
        let text = text.as_deref().unwrap_or_default();
        quote!(Constant { name: #name, value: #value, index: #index, text: #text })
    });
    quote! {
        pub struct #name;
        impl Named for #name { const MEMBERS: &'static [Constant] = &[#(#members),*]; }
    }
}

pub fn source(api: &Api) -> String {
    let (mut indices, count) = (0.., api.constants().count());
    let groups = api.groups.iter().map(|each| group(each, &mut indices));
    let names = api.groups.iter().map(|group| ident(&group.name.to_upper_camel_case()));
    let offsets = PROMOTION_OFFSETS.map(Literal::i64_unsuffixed);
    lines(api.constants().map(constant).chain([
        quote!(pub const PROMOTION_OFFSETS: [usize; 3] = [#(#offsets),*];),
        quote!(pub const CONSTANTS: usize = #count;),
        quote!(pub const GROUPS: &[&[Constant]] = &[#(groups::#names::MEMBERS),*];),
        quote!(pub mod groups { use super::{Constant, Named}; #(#groups)* }),
    ]))
}
