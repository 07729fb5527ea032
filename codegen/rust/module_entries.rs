//! The entry points of the Fortran modules. Each has one integer width, and unwraps its descriptors for `calls`.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::fortran_entries::{names, passed};
use super::{ident, lines, plans, shape};
use crate::fortran::dialect::Convention;
use crate::fortran::manglings;
use crate::fortran::procedure::{Procedure, WIDTHS};
use crate::model::{Api, HANDLES, Kind, Mark, PROMOTION_OFFSETS};

fn integer(width: u32) -> Ident {
    ident(&format!("i{}", 8 * width))
}

/// Defines the external procedure `name` under each symbol that a compiler may give it.
fn external(
    name: String,
    params: &TokenStream,
    arguments: &[Ident],
    result: &TokenStream,
    body: TokenStream,
) -> TokenStream {
    let [usual, others @ ..] = manglings(name).map(|name| ident(&name));
    let definition = |name, body| quote!(#[unsafe(no_mangle)] #[inline(never)] unsafe extern "C" fn #name(#params) -> #result { unsafe { #body } });
    let others = others.map(|name| definition(name, quote!(#usual(#(#arguments),*))));
    [definition(usual, body)].into_iter().chain(others).collect()
}

/// The body of a call with descriptors, which ends in the entry point that takes addresses. It first tries contiguous
/// buffers, and a hot call those that take no loop before.
fn with_descriptors(
    api: &Api,
    procedure: Procedure,
    params: &TokenStream,
    words: &[Ident],
    finish: impl Fn(TokenStream) -> TokenStream,
) -> TokenStream {
    let (form, integer, addresses) = (procedure.form, integer(procedure.width), names(procedure.form).0);
    let (convention, plan_index) = (ident(&format!("{:?}", procedure.convention)), procedure.get_plan_index(api));
    let address_entry = ident(&Procedure { convention: Convention::Address, ..procedure }.entry());
    let general = quote! {
        serve::<#integer>(&PLANS[#plan_index], Convention::#convention, #address_entry as *const (), &mut [#(#words),*])
    };
    if form.large {
        return general;
    }
    let tier = |test: TokenStream, call: TokenStream, next: TokenStream| {
        let buffers = form.call.arguments().filter(|param| param.kind == Kind::Buffer).map(|buffer| {
            let (name, datatype) = (ident(&buffer.name), plans::datatype(form.call, buffer).map(|at| &addresses[at]));
            let (test, arguments) = (quote!(Descriptor::#test), quote!(Convention::#convention, #name));
            match datatype {
                Some(datatype) => quote!(let Some(#name) = plain(#test, #arguments, #datatype.cast::<#integer>())),
                None => quote!(let Some(#name) = #test(#arguments).map(Descriptor::base)),
            }
        });
        quote!(if #(#buffers)&&* { #call } else { #next(#(#words),*) })
    };
    let apart = |name, body| quote!(#[inline(never)] unsafe extern "C" fn #name(#params) { unsafe { #body } });
    let general = apart(quote!(general), &general);
    let contiguous = tier(quote!(contiguous), quote!(#address_entry(#(#words),*)), quote!(general));
    if !form.call.is(Mark::Hot) || procedure.convention == Convention::GnuClass {
        return quote!(#general #contiguous);
    }
    let name = ident(&form.name().to_lowercase());
    let simple = tier(quote!(simple), finish(quote!(calls::#name::<#integer>(#(#addresses),*))), quote!(contiguous));
    let contiguous = apart(quote!(contiguous), &contiguous);
    quote!(#general #contiguous #simple)
}

fn entry(api: &Api, procedure: Procedure) -> TokenStream {
    let (form, call, integer) = (procedure.form, procedure.form.call, integer(procedure.width));
    let (addresses, lengths) = names(form);
    let pointers: Vec<_> = addresses.iter().cloned().chain(call.has_ierror().then(|| ident("ierror"))).collect();
    let (params, words) =
        (quote!(#(#pointers: *mut c_void,)* #(#lengths: usize),*), [pointers, lengths.clone()].concat());
    let result = call.returns.as_ref().map_or(quote!(()), shape::value_type);
    let finish = |value| match call.returns {
        Some(_) => value,
        None if call.has_ierror() => quote!(report(ierror.cast::<#integer>(), #value)),
        None => quote!(#value;),
    };
    let body = if procedure.has_descriptors() {
        with_descriptors(api, procedure, &params, &words, finish)
    } else {
        let (name, passed) = (ident(&form.name().to_lowercase()), passed(form, procedure.drops_address()));
        finish(quote!(calls::#name::<#integer>(#(#passed,)* #(#lengths),*)))
    };
    if !procedure.has_entry_label() {
        return external(procedure.entry(), &params, &words, &result, body);
    }
    let name = ident(&procedure.entry());
    quote!(#[unsafe(no_mangle)] #[inline(never)] unsafe extern "C" fn #name(#params) -> #result { unsafe { #body } })
}

/// gfortran's `MPI_Sizeof`.
fn generate_gnu_sizeof(width: u32) -> TokenStream {
    let (integer, arguments) = (integer(width), ["x", "size", "ierror"].map(ident));
    let params = quote!(x: *mut c_void, size: *mut #integer, ierror: *mut #integer);
    let body = quote!(store_element_size(Convention::Gnu, x, size, ierror));
    external(format!("morphmpi_sizeof_gnu_i{width}"), &params, &arguments, &quote!(()), body)
}

/// `==` and `/=`, which need a specific procedure for each type of handle.
fn operators(width: u32) -> impl Iterator<Item = TokenStream> {
    let pairs = HANDLES.into_iter().flat_map(|handle| [(handle, "eq", true), (handle, "ne", false)]);
    pairs.map(move |(handle, operator, equal)| {
        let (name, integer) = (format!("morphmpi_{}_{operator}_i{width}", handle.to_lowercase()), integer(width));
        let params = quote!(left: *const #integer, right: *const #integer);
        external(name, &params, &["left", "right"].map(ident), &quote!(i64), quote!(compare(left, right, #equal)))
    })
}

/// The storage of the predefined handles, for Intel's compilers. Its low half serves the narrower width.
fn handles(api: &Api) -> impl Iterator<Item = TokenStream> {
    let numbers = api.constants().filter(|(kind, _)| matches!(kind, Kind::Handle(_))).flat_map(|(_, constant)| {
        let offsets = PROMOTION_OFFSETS.into_iter().filter(|_| constant.follows.is_some());
        offsets.chain([0]).map(|offset| constant.value + offset)
    });
    numbers.collect::<BTreeSet<_>>().into_iter().map(|number| {
        let name = ident(&format!("morphmpi_handle_{number}"));
        quote!(#[unsafe(no_mangle)] static #name: i64 = #number;)
    })
}

pub fn source(api: &Api) -> String {
    let procedures: BTreeMap<_, _> = Procedure::all(api).map(|procedure| (procedure.entry(), procedure)).collect();
    let entries = procedures.into_values().map(|procedure| entry(api, procedure));
    let by_width = WIDTHS.into_iter().flat_map(|width| operators(width).chain([generate_gnu_sizeof(width)]));
    lines(entries.chain(by_width).chain(handles(api)).chain([plans::generate_table(api)]))
}
