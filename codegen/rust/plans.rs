//! What the library must know of a call to serve an array section in it: a `Plan` of `src/ffi/fortran/modules`.
//!
//! The standard names a buffer's count and datatype after it, so the plan follows from the names in the table.

use proc_macro2::TokenStream;
use quote::quote;

use crate::fortran::procedure::list_planned_forms;
use crate::model::{Api, Call, Condition, Direction, Form, Kind, Param};

/// The position of the first of `names` that the call has.
fn position(call: &Call, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| call.arguments().position(|param| param.name == *name))
}

/// The position of `buffer`'s own `sendcount`, say, or else that of the call's `count`.
fn companion(call: &Call, buffer: &Param, endings: &[&str]) -> Option<usize> {
    let start = buffer.name.strip_suffix("buf").or(buffer.name.strip_suffix("addr")).unwrap_or_default();
    let own = endings.iter().find_map(|ending| position(call, &[&format!("{start}{ending}")]));
    own.or_else(|| position(call, endings))
}

/// The position of the one datatype of `buffer`.
pub fn datatype(call: &Call, buffer: &Param) -> Option<usize> {
    companion(call, buffer, &["type", "datatype"])
}

fn option(position: Option<usize>) -> TokenStream {
    position.map_or(quote!(None), |position| quote!(Some(#position)))
}

/// The ranks that each have a part of `buffer`.
fn group(name: &str, buffer: &Param) -> TokenStream {
    let sends = buffer.name == "sendbuf";
    match name.contains("alltoall") || name.contains(if sends { "scatter" } else { "gather" }) {
        false => quote!(Ranks::One),
        true if !name.contains("neighbor") => quote!(Ranks::Peers),
        true if sends => quote!(Ranks::Destinations),
        true => quote!(Ranks::Sources),
    }
}

fn contents(call: &Call, buffer: &Param) -> TokenStream {
    let name = call.name.to_lowercase();
    let (datatype, ranks) = (datatype(call, buffer), group(&name, buffer));
    let displacements = position(call, &["displs", if buffer.name == "sendbuf" { "sdispls" } else { "rdispls" }]);
    match (datatype, companion(call, buffer, &["counts"]), companion(call, buffer, &["types"])) {
        _ if buffer.name == "location" || name == "f_sync_reg" || name.ends_with("_end") => quote!(Contents::Address),
        _ if position(call, &["partitions"]).is_some() => quote!(Contents::Memory),
        (Some(datatype), ..) if name.contains("reduce_scatter") => {
            let (counts, equal) = (position(call, &["recvcounts", "recvcount"]), name.contains("block"));
            quote!(Contents::Shares { counts: #counts, equal: #equal, datatype: #datatype })
        }
        (Some(datatype), Some(counts), _) => {
            quote!(Contents::Placed { counts: #counts, displacements: #displacements, datatype: #datatype, ranks: #ranks })
        }
        (None, Some(counts), Some(datatypes)) => {
            let wide = name.contains("neighbor");
            quote!(Contents::Typed { counts: #counts, offsets: #displacements, wide: #wide, datatypes: #datatypes, ranks: #ranks })
        }
        (Some(datatype), ..) => match companion(call, buffer, &["size"]) {
            Some(size) => quote!(Contents::Bytes { size: #size }),
            None => {
                let count = option(companion(call, buffer, &["count"]));
                quote!(Contents::Blocks { count: #count, datatype: #datatype, ranks: #ranks })
            }
        },
        (None, ..) => quote!(Contents::Memory),
    }
}

fn choice(call: &Call, (at, buffer): (usize, &Param)) -> TokenStream {
    let (root, op) = (position(call, &["root"]), position(call, &["op"]));
    let read = match buffer.conditions.first() {
        Some(Condition::AtRoot) => quote!(Read::AtRoot(#root)),
        Some(Condition::AtLeaf) => quote!(Read::AtLeaf(#root)),
        Some(Condition::AtMember) => quote!(Read::AtMember(#root)),
        Some(Condition::UnlessNoOp) => quote!(Read::UnlessNoOp(#op)),
        _ => quote!(Read::Always),
    };
    let (name, written, contents) = (&buffer.name, !buffer.is_input(), contents(call, buffer));
    let count_is_capacity = buffer.direction == Direction::Out && call.name.to_lowercase().contains("recv");
    quote!(Choice { name: #name, at: #at, written: #written, count_is_capacity: #count_is_capacity, read: #read, contents: #contents })
}

fn plan(form: Form) -> TokenStream {
    let (call, name, large) = (form.call, &form.call.name, form.large);
    let owner = option(call.owner().and_then(|owner| position(call, &[&owner.name])));
    let request = position(call, &["request"]);
    let end = match request {
        _ if position(call, &["target_rank"]).is_some() || name.ends_with("_begin") => quote!(End::Unseen),
        Some(_) if call.is_persistent() => quote!(End::EachCompletion(#request)),
        Some(_) => quote!(End::Completion(#request)),
        None => quote!(End::Return),
    };
    let choices = call.arguments().enumerate().filter(|(_, param)| param.kind == Kind::Buffer);
    let choices = choices.map(|buffer| choice(call, buffer));
    let (choices, has_ierror) = (quote!(&[#(#choices),*]), call.has_ierror());
    quote!(Plan { name: #name, large: #large, has_ierror: #has_ierror, owner: #owner, end: #end, choices: #choices })
}

pub fn generate_table(api: &Api) -> TokenStream {
    let plans: Vec<_> = list_planned_forms(api).map(plan).collect();
    let plan_count = plans.len();
    quote!(pub static PLANS: [Plan; #plan_count] = [#(#plans),*];)
}
