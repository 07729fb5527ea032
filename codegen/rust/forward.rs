//! Calls that go to the backend, each argument translated by its kind in `src/core/convert`.

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::corrections::{checks, remote};
use super::shape::{self, Shape};
use super::{function, ident, large, lines};
use crate::model::{Api, Body, Call, Condition, Direction, Kind, Length, Mark, Param};

/// The type that translates values of `kind`.
pub fn converter(kind: &Kind, call: &Call) -> TokenStream {
    let group = |name: &str| ident(&name.to_upper_camel_case());
    match kind {
        Kind::Handle(_) => shape::value_type(kind),
        Kind::Choice(name) => {
            let group = group(name);
            quote!(kind::Choice<abi::groups::#group>)
        }
        Kind::Flags(name) => {
            let group = group(name);
            quote!(kind::Flags<abi::groups::#group>)
        }
        Kind::Buffer if call.params.iter().any(|param| param.in_place) => quote!(kind::CollectiveBuffer),
        Kind::Buffer => quote!(Buffer),
        Kind::String => quote!(Str),
        Kind::Logical => quote!(bool),
        Kind::Count | Kind::Displacement => quote!(kind::Count),
        Kind::Int | Kind::Range | Kind::Weight => quote!(kind::Int),
        Kind::Aint | Kind::Offset | Kind::Large | Kind::Span | Kind::Pointer | Kind::Detached => quote!(i64),
        Kind::Rank => quote!(kind::Rank),
        Kind::Tag => quote!(kind::Tag),
        _ => panic!("{}: a {kind:?} cannot be forwarded", call.name),
    }
}

pub fn native(param: &Param) -> Ident {
    ident(&format!("{}_native", param.name))
}

/// When the parameter is significant, unless it always is.
pub fn significance(param: &Param, call: &Call) -> Option<TokenStream> {
    let tests = param.conditions.iter().filter_map(|condition| match condition {
        Condition::AtRoot => Some(quote!(at_root)),
        Condition::AtLeaf => Some(quote!(role::is_leaf(root))),
        Condition::AtMember => Some(quote!(role::is_member(root))),
        Condition::AtLeader => Some(quote!(role::is_leader(local_comm, local_leader)?)),
        Condition::UnlessNoOp => Some(quote!(op != abi::NO_OP)),
        Condition::UnlessInPlace => {
            let buffer = call.params.iter().find(|param| param.in_place).map(|param| ident(&param.name));
            Some(quote!(#buffer != Buffer::IN_PLACE))
        }
        Condition::WhenFlag | Condition::EvenOnError => None,
    });
    tests.reduce(|left, right| quote!(#left && #right))
}

pub fn length(param: &Param, call: &Call) -> TokenStream {
    match &param.length {
        Some(Length::Param(name)) => {
            let name = ident(name);
            quote!(#name)
        }
        _ => {
            let length = computed_length(param, call);
            quote!(#length?)
        }
    }
}

/// The `Result` of a length that is no parameter.
pub fn computed_length(param: &Param, call: &Call) -> TokenStream {
    let Some(Length::Computed(function, arguments)) = &param.length else {
        panic!("{}: {} needs a length to be forwarded", call.name, param.name)
    };
    let (function, arguments) = (ident(function), arguments.iter().map(|name| ident(name)));
    quote!(length::#function(#(#arguments),*))
}

/// The three moments of a parameter: before the backend's call, as its argument, and after it.
#[derive(Default)]
struct Steps {
    before: TokenStream,
    argument: TokenStream,
    after: TokenStream,
}

fn steps(param: &Param, call: &Call) -> Steps {
    let (name, native, label) = (ident(&param.name), native(param), &param.name);
    if param.kind == Kind::Reduction || param.name == "datatype" && reduction(call).is_some() {
        return Steps { argument: quote!(#native), ..Steps::default() };
    }
    if Shape::of(param) == Shape::Status {
        let before = quote!(let mut #native = Frame::new(););
        return Steps { before, argument: quote!(#native.raw()), ..Steps::default() };
    }
    let converter = converter(&param.kind, call);
    let read =
        |value: TokenStream, ignored: TokenStream| match significance(param, call).filter(|_| param.beside.is_none()) {
            Some(test) => quote!(let mut #native = if #test { #value.at(#label)? } else { #ignored };),
            None => quote!(let mut #native = #value.at(#label)?;),
        };
    let to_native = quote!(<#converter as ToNative>);
    let from_native = quote!(<#converter as FromNative>::from_native(#native, owner)?);
    match Shape::of(param) {
        Shape::Value | Shape::Str => Steps {
            before: read(quote!(#to_native::to_native(#name)), ignored(param, &to_native)),
            argument: quote!(#native.raw()),
            after: quote!(),
        },
        Shape::Output => Steps {
            before: quote!(let mut #native = Default::default();),
            argument: quote!(&mut #native),
            after: match param.is_optional() {
                true => quote!(let #name = if flag_native != 0 { Some(#from_native) } else { None };),
                false => quote!(let #name = #from_native;),
            },
        },
        Shape::Place => Steps {
            before: read(quote!(#to_native::to_native(#name.get())), quote!()),
            argument: quote!(&mut #native),
            after: match param.kind {
                Kind::Handle(_) => quote!(convert::consume(#name);),
                _ => quote!(#name.set(#from_native);),
            },
        },
        Shape::Array => {
            let length = length(param, call);
            let make = match (&param.beside, param.direction) {
                _ if param.kind == Kind::Weight => {
                    let output = !param.is_input();
                    quote!(NativeArray::weights(#name, #length, #output))
                }
                (Some(counts), _) => {
                    let (counts, significant) = (ident(counts), significance(param, call).unwrap_or(quote!(true)));
                    quote!(NativeArray::types(#name, #counts, #length, #significant))
                }
                (None, Direction::Out) => quote!(NativeArray::blank::<#converter>(#name, #length)),
                (None, _) => quote!(NativeArray::read::<#converter>(#name, #length)),
            };
            let after = match (param.direction, call.new_request()) {
                (Direction::Out, _) => quote!(#native.write::<#converter>(#name)?;),
                (_, Some(_)) => quote!(#native.outlive(request);),
                _ => quote!(),
            };
            Steps { before: read(make, quote!(NativeArray::ignored())), argument: quote!(#native.raw()), after }
        }
        _ => panic!("{}: {label} cannot be forwarded", call.name),
    }
}

/// What the backend gets for a value that is not significant.
///
/// Across an intercommunicator, Open MPI skips a collective on a rank that passes a count of 0, even an ignored one.
/// MPICH's ch3 device does the same to `MPI_Rget_accumulate` with `MPI_NO_OP`.
pub fn ignored(param: &Param, to_native: &TokenStream) -> TokenStream {
    let name = ident(&param.name);
    match param.kind {
        Kind::Count | Kind::Large if param.conditions.contains(&Condition::AtRoot) => quote!(1),
        Kind::Count if param.conditions.contains(&Condition::UnlessNoOp) => quote!(1),
        Kind::Count if param.conditions.contains(&Condition::AtMember) => quote!(i32::from(#name != 0)),
        _ => quote!(#to_native::ignored()),
    }
}

pub fn reduction(call: &Call) -> Option<&Param> {
    call.params.iter().find(|param| param.kind == Kind::Reduction)
}

fn emit(call: &Call) -> TokenStream {
    let (name, owner) = (function(call), shape::owner(call));
    let (inputs, outputs) = shape::split(call);
    let params = inputs.iter().map(|param| shape::declaration(param));
    let result = shape::tuple(outputs.iter().map(|param| {
        let value = shape::value_type(&param.kind);
        if param.is_optional() { quote!(Option<#value>) } else { value }
    }));
    let values = shape::tuple(outputs.iter().map(|param| ident(&param.name)).map(|name| quote!(#name)));

    // The owner is checked first, since lengths and roles come from it; outputs exist before arrays are tied to them.
    let is_owner = |param: &Param| call.owner().is_some_and(|owner| owner.name == param.name);
    let mut order: Vec<_> = call.arguments().collect();
    order.sort_by_key(|param| (!is_owner(param), param.is_array()));
    let (declared, prepared): (Vec<_>, Vec<_>) =
        order.iter().partition(|param| matches!(Shape::of(param), Shape::Output | Shape::Status));
    let before = |params: Vec<&&Param>| params.into_iter().map(|p| steps(p, call).before).collect::<TokenStream>();
    let (declared, prepared) = (before(declared), before(prepared));
    let after = order.iter().map(|param| steps(param, call).after);
    let arguments = call.arguments().map(|param| steps(param, call).argument);

    let (root, checks, remote, supplied) = (root(call), checks(call), remote(call), supplied(call));
    // A status is also written when the call fails: a truncated receive has one.
    let status = call.params.iter().find(|param| param.kind == Kind::Status).map(|param| match param.is_optional() {
        true => quote!(if flag_native != 0 {
            status.fill(&status_native)
        }),
        false => quote!(status.fill(&status_native);),
    });
    let persistent = call.is_persistent().then(|| quote!(request::make_persistent(request);));
    let workarounds = supplied.is_some().then(|| quote!(persistent::protect_native_request(request, comm)?;));
    let run = quote! {
        #declared
        let code = unsafe { (backend::calls().#name)(#(#arguments),*) };
        #status
        error::check(code)?;
        #(#after)*
        #persistent
        #workarounds
        Ok(#values)
    };
    let body = quote!(let owner = #owner; #root #prepared #checks #remote #supplied #run);
    let (params, result) = (quote!(#(#params),*), quote!(Result<#result>));
    let names = inputs.iter().map(|param| ident(&param.name));
    let body = match reduction(call) {
        Some(op) => reducing(call, body, significance(op, call), [params.clone(), quote!(#(#names),*), result.clone()]),
        None => body,
    };
    let detour = large::detour(call, &params, &result);
    quote!(pub fn #name(#params) -> #result { #detour #body })
}

/// Sets `at_root`, if the call needs it.
pub fn root(call: &Call) -> Option<TokenStream> {
    let needs_root = call.params.iter().any(|param| param.conditions.contains(&Condition::AtRoot));
    needs_root.then(|| quote!(let at_root = role::is_root(comm, root).at("comm")?;))
}

/// Serves a persistent collective by its non-blocking form, over a backend that lacks it or gets it wrong.
fn supplied(call: &Call) -> Option<TokenStream> {
    let has = |name: &str| call.params.iter().any(|param| param.name == name);
    if !call.is_persistent() || !has("info") || has("partitions") {
        return None;
    }
    let (name, starting) = (function(call), ident(&format!("i{}", call.name.to_lowercase().replace("_init", ""))));
    let arguments = call.arguments().filter(|param| !matches!(&*param.name, "comm" | "info" | "request"));
    let types = arguments.clone().filter(|param| param.kind == Kind::Handle("Datatype")).map(|param| {
        let (name, significant) = (ident(&param.name), significance(param, call).unwrap_or(quote!(true)));
        let length = param.is_array().then(|| length(param, call));
        length.map_or(quote!(.one(#name)), |length| quote!(.each(#name, #length, #significant)?))
    });
    let arguments = arguments.map(|param| steps(param, call).argument);
    Some(quote! {
        if persistent::is_emulated(backend::calls().#name as _, comm)? {
            let start = move |comm, request| unsafe { (backend::calls().#starting)(#(#arguments,)* comm, request) };
            return persistent::collective(comm, persistent::Types::default() #(#types)*, start);
        }
    })
}

/// Runs `body` with the operation and datatype resolved. The rare case is a function of its own, taking the call's
/// arguments, since a closure's captures would be stored on the common path too.
fn reducing(
    call: &Call,
    body: TokenStream,
    significant: Option<TokenStream>,
    [params, names, result]: [TokenStream; 3],
) -> TokenStream {
    let significant = significant.unwrap_or(quote!(true));
    let pair = quote!(reduction::pair(op, datatype, #significant));
    let (name, is_persistent) = (call.name.to_lowercase(), call.is_persistent());
    let (resolve, operands) = match name.trim_start_matches('i').trim_end_matches("_init") {
        "reduce" | "allreduce" => (
            quote!(with_operands),
            Some(quote!(reduction::Operands { sendbuf, recvbuf, count, comm }, #is_persistent,)),
        ),
        _ => (quote!(with), None),
    };
    quote! {
        #[inline(always)]
        fn run(#params, (op_native, datatype_native): (usize, usize)) -> #result { #body }
        #[cold]
        #[inline(never)]
        fn unusual(#params) -> #result { reduction::#resolve(#pair, #operands |natives| run(#names, natives)) }
        match reduction::trusted(#pair) { Some(natives) => run(#names, natives), None => unusual(#names) }
    }
}

/// The calls that have a translated form, with the backend's own large forms.
pub fn calls(api: &Api) -> impl Iterator<Item = Call> {
    let calls = api.calls().filter(|call| call.body == Body::Forward || call.is(Mark::Forward));
    calls.flat_map(|call| [call.clone()].into_iter().chain(large::twin(call)))
}

pub fn source(api: &Api) -> String {
    lines(calls(api).map(|call| emit(&call)))
}
