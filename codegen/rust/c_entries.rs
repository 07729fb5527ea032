//! The C entry points, for `src/ffi` and for cbindgen.

use proc_macro2::TokenStream;
use quote::quote;

use super::shape::{self, Shape};
use super::{function, ident, lines};
use crate::c::headers::{declared_names, is_type};
use crate::c::types::{Base, Type};
use crate::model::{Api, Form, HANDLES, Kind, Length, Mark, PREFIXED, Param};

fn rust_type(c: Type) -> TokenStream {
    let base = match c.base {
        Base::Int => quote!(c_int),
        Base::Char => quote!(c_char),
        Base::Void => quote!(c_void),
        Base::Double => quote!(f64),
        Base::Triple => quote!([c_int; 3]),
        Base::Named(name) => {
            let name = ident(&format!("{PREFIXED}{name}"));
            quote!(#name)
        }
    };
    (0..c.pointers).fold(base, |inner, _| if c.constant { quote!(*const #inner) } else { quote!(*mut #inner) })
}

/// The header's type names in Rust. cbindgen does not see them, and so leaves their definitions to the prelude.
pub fn aliases() -> String {
    lines(declared_names().into_iter().filter(|name| is_type(name)).map(|name| {
        let meaning = match name {
            "Fint" | "Status" | "F08_status" | "T_cb_safety" | "T_source_order" => quote!(i32),
            _ if name.starts_with("T_") && !name.ends_with("_function") => quote!(i64),
            _ if HANDLES.contains(&name) || ["Aint", "Offset", "Count"].contains(&name) => quote!(i64),
            _ => quote!(c_void),
        };
        let name = ident(&format!("{PREFIXED}{name}"));
        quote!(#[allow(dead_code)] pub type #name = #meaning;)
    }))
}

/// The most characters that an output string may get, with its terminator.
pub fn capacity(param: &Param) -> TokenStream {
    match &param.length {
        Some(Length::Constant(name)) => {
            let name = ident(name);
            quote!(abi::#name as usize)
        }
        _ => quote!(usize::MAX),
    }
}

pub fn argument(param: &Param) -> TokenStream {
    let (name, value) = (ident(&param.name), shape::value_type(&param.kind));
    let untyped = matches!(Type::of(&param.kind, false).base, Base::Void);
    match (Shape::of(param), &param.kind) {
        (_, Kind::Buffer) => quote!(Buffer(#name as *mut c_void)),
        (_, Kind::Function(_)) => quote!(Callback::new(#name as usize, Form::C)),
        (_, Kind::Range) => quote!(Array::c(#name.cast::<c_int>())),
        (_, Kind::FintStatus | Kind::F08Status) => quote!(Status::c(sentinels::statuses(#name as *mut i32))),
        (Shape::Value, _) => quote!(<#value as Value>::load(#name as i64, Form::C)),
        (Shape::Output, _) if untyped => quote!(Place::c(#name.cast::<i64>())),
        (Shape::Output | Shape::Place, _) => quote!(Place::c(#name)),
        (Shape::Array, _) => quote!(Array::c(#name)),
        (Shape::Status, _) => quote!(Status::c(#name)),
        (Shape::Str, _) => quote!(Str::c(#name)),
        (Shape::Text, _) => {
            let capacity = capacity(param);
            quote!(Text::c(#name, #capacity))
        }
        (Shape::Strings, _) => quote!(Strings::c(#name.cast())),
    }
}

/// The call of the core's function for `form`, its result as a plain number.
pub fn core_call(form: Form, arguments: impl Iterator<Item = TokenStream>) -> TokenStream {
    let (target, large) = (function(form.call), form.call.is(Mark::Sized).then_some(form.large));
    let large = large.map(|large| quote!(#large));
    let call = quote!(crate::core::calls::#target(#(#arguments,)* #large));
    match form.call.returns {
        None | Some(Kind::Double) => call,
        Some(_) => quote!(#call.store(Form::c::<i64>()) as _),
    }
}

/// Defines `symbol` as a function with the C signature of `form`.
pub fn define_function(form: Form, symbol: &str, body: TokenStream) -> TokenStream {
    let (name, result) = (ident(symbol), rust_type(Type::of_result(form)));
    let params = form.call.params.iter().map(|param| {
        let (name, of_type) = (ident(&param.name), rust_type(Type::of_param(param, form.large)));
        quote!(#name: #of_type)
    });
    let rest = form.call.is(Mark::Variadic).then(|| quote!(, _: ...));
    quote!(#[unsafe(no_mangle)] pub unsafe extern "C" fn #name(#(#params),* #rest) -> #result { unsafe { #body } })
}

fn emit(form: Form) -> TokenStream {
    define_function(form, &format!("{PREFIXED}{}", form.name()), core_call(form, form.call.arguments().map(argument)))
}

pub fn source(api: &Api) -> String {
    lines(api.forms().filter(|form| form.call.in_c()).map(emit))
}
