//! What a forwarded call does about a backend's faults, once its arguments are translated.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::ident;
use crate::model::{Call, Kind};

fn has(call: &Call, name: &str) -> bool {
    call.params.iter().any(|param| param.name == name)
}

fn target_type(call: &Call) -> Ident {
    ident(if has(call, "datatype") { "datatype" } else { "target_datatype" })
}

fn is_trusted(call: &Call) -> TokenStream {
    let (target, one) = (target_type(call), has(call, "datatype"));
    quote!(window::is_trusted(op, #target, #one))
}

/// What stands for [`checks`] and [`remote`] in a quick call, which it leaves if more is needed.
pub fn quick(call: &Call) -> TokenStream {
    let trusted = (has(call, "win") && has(call, "op")).then(|| is_trusted(call));
    let has_no_test = has(call, "result_count") || trusted.is_none() && checks(call).is_some();
    assert!(!has_no_test, "{} cannot be hot, as its corrections always need a call", call.name);
    let trusted = trusted.map(|test| quote!(expect(#test)?;));
    let addressed = has(call, "target_disp")
        .then(|| quote!(let target_disp = window::glance_at_displacement(win, target_rank, target_disp)?;));
    quote!(#trusted #addressed)
}

/// Refuses the datatypes on which a window or a file of the backend's would compute wrong values.
pub fn checks(call: &Call) -> Option<TokenStream> {
    let has = |name| has(call, name);
    let single = has("datatype").then(|| quote!(window::check_atomic(datatype)?;));
    let converts = call.new_request().is_none() && !call.name.contains("read_ordered");
    match call.owner()?.kind {
        Kind::Handle("File") if has("buf") && has("datatype") => {
            Some(quote!(representation::check_access(fh, datatype, #converts)?;))
        }
        Kind::Handle("Win") if has("op") => {
            let (target, trusted) = (target_type(call), is_trusted(call));
            Some(quote!(if !#trusted { #single window::check_accumulate(op, #target)?; }))
        }
        Kind::Handle("Win") => single,
        _ => None,
    }
}

/// Corrects a one-sided call's displacement. A fetch that the core makes itself leaves the backend an empty call.
pub fn remote(call: &Call) -> Option<TokenStream> {
    let has_request = call.new_request().is_some();
    let fetch = has(call, "result_count").then(|| {
        quote! {
            let fetch = window::Fetch {
                origin: (origin_addr.0 as i64, origin_count, origin_datatype),
                result: (result_addr.0 as i64, result_count, result_datatype),
                target: (target_disp_native, target_count, target_datatype),
                rank: target_rank_native, op, window: win, has_request: #has_request,
            };
            if fetch.corrected()? { (origin_count_native, result_count_native, target_count_native) = (0, 0, 0); }
        }
    });
    has(call, "target_disp")
        .then(|| quote!(target_disp_native = window::displacement(win, target_rank, target_disp_native)?; #fetch))
}
