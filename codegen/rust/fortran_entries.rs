//! Fortran's calls, generic over the default integer, and the entry points of `mpif.h` that use them.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::c_entries::core_call;
use super::shape::{self, Shape};
use super::{ident, lines};
use crate::model::{Api, Body, Form, Kind, Mark, Param};

fn length(param: &Param) -> Ident {
    ident(&format!("{}_length", param.name))
}

fn argument(param: &Param, Form { call, large }: Form) -> TokenStream {
    let attaches = matches!(&call.body, Body::Core(path) if path.ends_with("::attach"));
    let (name, value, length) = (ident(&param.name), shape::value_type(&param.kind), length(param));
    let address =
        if param.kind.is_address_sized(large) { quote!(#name.cast::<i64>()) } else { quote!(#name.cast::<I>()) };
    match (Shape::of(param), &param.kind) {
        (_, Kind::Buffer) if attaches => quote!(sentinels::attached(#name)),
        (_, Kind::Buffer) => quote!(sentinels::buffer::<IN_PLACE>(#name)),
        (_, Kind::Function(_)) => quote!(Callback::new(sentinels::procedure(#name), Form::fortran::<I>())),
        (_, Kind::SharedState) => quote!(#name as i64),
        (_, Kind::Weight) => quote!(Array::fortran(sentinels::weights(#address))),
        _ if param.name == "array_of_errcodes" => quote!(Array::fortran(sentinels::error_codes(#address))),
        (Shape::Value, _) => quote!(Place::<#value>::fortran(#address).get()),
        (Shape::Output | Shape::Place, _) => quote!(Place::fortran(#address)),
        (Shape::Array, _) => quote!(Array::fortran(#address)),
        (Shape::Status, _) if param.is_array() => quote!(Status::fortran(sentinels::statuses(#address))),
        (Shape::Status, _) => quote!(Status::fortran(sentinels::status(#address))),
        (Shape::Str, _) => quote!(Str::fortran(#name.cast(), #length)),
        (Shape::Text, _) => quote!(Text::fortran(#name.cast(), #length)),
        (Shape::Strings, _) => quote!(Strings::fortran(sentinels::arguments(#name).cast(), #length)),
    }
}

/// The names of the arguments, and those of their hidden lengths.
pub fn names(form: Form) -> (Vec<Ident>, Vec<Ident>) {
    let arguments = form.call.arguments();
    let lengths = arguments.clone().filter(|param| param.kind.is_text()).map(length).collect();
    (arguments.map(|param| ident(&param.name)).collect(), lengths)
}

fn call(form: Form) -> TokenStream {
    let (name, result) = (ident(&form.name().to_lowercase()), shape::result_type(form.call));
    let (addresses, lengths) = names(form);
    let in_place = form.call.params.iter().any(|param| param.in_place);
    let call = core_call(form, form.call.arguments().map(|param| argument(param, form)));
    quote! {
        #[inline(always)]
        pub unsafe fn #name<I: Integer>(#(#addresses: *mut c_void,)* #(#lengths: usize),*) -> #result {
            const IN_PLACE: bool = #in_place;
            unsafe { #call }
        }
    }
}

pub fn calls(api: &Api) -> String {
    lines(api.forms().filter(|form| form.call.in_fortran()).map(call))
}

/// The addresses for `calls`. Only `mpi_f08` has a variable for the address of a detached buffer.
pub fn passed(form: Form<'_>, drops_address: bool) -> impl Iterator<Item = TokenStream> {
    form.call.arguments().map(move |param| {
        let name = ident(&param.name);
        if drops_address && param.kind == Kind::Detached {
            quote!((#name, &mut 0_i64 as *mut i64).1.cast())
        } else {
            quote!(#name)
        }
    })
}

fn mpif_entry(form: Form) -> TokenStream {
    let (name, (addresses, lengths)) = (ident(&form.name().to_lowercase()), names(form));
    let passed = passed(form, true);
    let call = quote!(calls::#name::<I>(#(#passed,)* #(#lengths),*));
    let ierror = form.call.has_ierror().then(|| quote!(ierror: *mut c_void,));
    let (result, body) = match &form.call.returns {
        Some(kind) => (shape::value_type(kind), call),
        None if form.call.has_ierror() => (quote!(()), quote!(ierror.cast::<I>().write_unaligned(I::from(#call)))),
        None => (quote!(()), quote!(#call;)),
    };
    let probe = form.call.arguments().filter(|_| form.call.is(Mark::Hot)).find_map(|param| {
        let name = ident(&param.name);
        match param.kind {
            Kind::Buffer => Some(quote!(where BUFFERS passes #name)),
            Kind::Status => Some(quote!(where STATUSES passes #name)),
            _ => None,
        }
    });
    quote!(
        entry_point! { #name<I>(#(#addresses: *mut c_void,)* #ierror #(#lengths: usize,)*) -> #result #probe { #body } }
    )
}

pub fn mpif(api: &Api) -> String {
    lines(api.forms().filter(Form::in_mpif).map(mpif_entry))
}
