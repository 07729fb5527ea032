//! The core's one function for each call: it stores the results, and hands an error to its handler.

use proc_macro2::TokenStream;
use quote::quote;

use super::shape::{self, Shape};
use super::{function, ident, lines, quick};
use crate::model::{Api, Body, Call, Mark};

/// The call of the function that does the work.
fn work(call: &Call) -> TokenStream {
    let target: TokenStream = match &call.body {
        Body::Core(path) => path.replace('<', "::<").parse().expect("the table names a Rust path"),
        _ => format!("forward::{}", function(call)).parse().expect("a call's name is an identifier"),
    };
    let large = call.is(Mark::Sized).then(|| quote!(large));
    let arguments = shape::split(call).0.into_iter().map(|param| ident(&param.name));
    quote!(#target(#(#arguments,)* #large))
}

fn attempt(call: &Call) -> TokenStream {
    if call.body == Body::Unsupported {
        return quote!(Err(Error::unsupported()));
    }
    if let Body::Fails(error) = &call.body {
        let session = call.params.iter().find(|param| param.name == "pe_session");
        let (error, session) = (ident(error), session.map_or(quote!(None), |_| quote!(Some(pe_session))));
        return quote!(tools::fail(#session, abi::#error));
    }
    let checks = call.arguments().filter(|p| matches!(Shape::of(p), Shape::Output | Shape::Place)).map(|param| {
        let (name, label) = (ident(&param.name), &param.name);
        quote!(#name.check().at(#label)?;)
    });
    let outputs = shape::split(call).1;
    let value = |name: &str| ident(&format!("{name}_value"));
    let stores = outputs.iter().map(|param| {
        let (name, value) = (ident(&param.name), value(&param.name));
        if param.is_optional() {
            quote!(if let Some(value) = #value { #name.set(value) })
        } else {
            quote!(#name.set(#value);)
        }
    });
    let values = shape::tuple(outputs.iter().map(|param| value(&param.name)).map(|value| quote!(#value)));
    let work = work(call);
    quote!(#(#checks)* let #values = #work?; #(#stores)* Ok(()))
}

fn emit(call: &Call) -> TokenStream {
    let (name, inlining, result) = (function(call), shape::inlining(call), shape::result_type(call));
    let large = call.is(Mark::Sized).then(|| quote!(large));
    let params = call.arguments().map(shape::declaration).chain(large.iter().map(|large| quote!(#large: bool)));
    let params = quote!(#(#params),*);
    if call.returns.is_some() {
        let work = work(call);
        return quote!(#[inline(always)] pub fn #name(#params) -> #result { #work });
    }
    let (attempt, owner, label) = (attempt(call), shape::owner(call), &call.name);
    let arguments = call.arguments().map(|param| ident(&param.name));
    let unused = matches!(call.body, Body::Unsupported | Body::Fails(_)).then(|| quote!(#[allow(unused_variables)]));
    if call.is(Mark::Tool) {
        return quote!(#unused pub fn #name(#params) -> #result { tools::code(|| { #attempt }) });
    }
    let arguments = quote!(#(#arguments,)* #large);
    let general = quote! {
        #[inline(always)] #unused
        fn attempt(#params) -> Result<()> { #attempt }
        let owner = #owner;
        match attempt(#arguments) {
            Ok(()) => abi::SUCCESS,
            Err(error) => handlers::raise(error, owner, #label),
        }
    };
    let types = call.arguments().map(shape::core_type);
    // As one argument in memory, they leave the quick path's registers and stack alone.
    let body = match quick::path(call) {
        None => general,
        Some(quick) => quote! {
            #[inline(never)]
            fn general(&(#arguments): &(#(#types,)*)) -> #result { #general }
            match #quick(#arguments) {
                Some(code) => code,
                None => { std::hint::cold_path(); general(&(#arguments)) }
            }
        },
    };
    quote!(#inlining pub fn #name(#params) -> #result { #body })
}

pub fn source(api: &Api) -> String {
    lines(api.calls().map(emit))
}
