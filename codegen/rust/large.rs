//! The way around the backend's `int` in a forwarded call: `src/core/large` rewrites the arguments that do not fit.

use proc_macro2::TokenStream;
use quote::quote;

use super::forward::{length, root, significance};
use super::{function, ident, shape};
use crate::model::{Call, Kind, Param};

const DATATYPE: Kind = Kind::Handle("Datatype");

/// A count or an array of counts, with the parameters that go with it.
struct Part<'a> {
    buffer: Option<&'a Param>,
    counts: &'a Param,
    displacements: Option<&'a Param>,
    datatype: &'a Param,
}

fn parts(call: &Call) -> Vec<Part<'_>> {
    let part = |(at, counts): (usize, _)| {
        let (before, after) = (&call.params[..at], &call.params[at + 1..]);
        Some(Part {
            buffer: before.iter().rfind(|param| param.kind == Kind::Buffer),
            counts,
            displacements: after.first().filter(|param| matches!(param.kind, Kind::Displacement | Kind::Aint)),
            datatype: after.iter().find(|param| param.kind == DATATYPE)?,
        })
    };
    let is_count = |(_, param): &(usize, &Param)| param.kind == Kind::Count && param.name.contains("count");
    call.params.iter().enumerate().filter(is_count).filter_map(part).collect()
}

/// The backend's own large form of a `v` collective, whose blocks no one datatype can always describe.
pub fn twin(call: &Call) -> Option<Call> {
    parts(call).iter().find(|part| part.counts.is_array() && !part.datatype.is_array())?;
    let widen = |param: &Param| match param.kind {
        Kind::Count => Param { kind: Kind::Large, ..param.clone() },
        Kind::Displacement => Param { kind: Kind::Aint, ..param.clone() },
        _ => param.clone(),
    };
    Some(Call { name: format!("{}_c", call.name), params: call.params.iter().map(widen).collect(), ..call.clone() })
}

impl Part<'_> {
    fn significance(&self, call: &Call) -> TokenStream {
        significance(self.counts, call).unwrap_or(quote!(true))
    }

    fn exceeds(&self, call: &Call) -> TokenStream {
        let counts = ident(&self.counts.name);
        if !self.counts.is_array() {
            return quote!(large::exceeds(#counts));
        }
        let (root, significant, length) = (root(call), self.significance(call), length(self.counts, call));
        let length = quote!(|| { #root Ok(if #significant { #length } else { 0 }) });
        let narrowed = self.displacements.filter(|param| param.kind == Kind::Displacement);
        let arrays = [self.counts].into_iter().chain(narrowed).map(|param| ident(&param.name));
        quote!(#(large::any_exceeds(#arrays, #length))||*)
    }

    /// Checks a lone count against its buffer. That of a one-sided call's target describes another rank's memory.
    fn check(&self, call: &Call) -> Option<TokenStream> {
        let buffer = self.buffer.filter(|_| !self.counts.is_array() && !self.counts.name.starts_with("target"))?;
        let used = significance(buffer, call).or(significance(self.counts, call)).into_iter();
        let ([buffer, count, datatype], label) =
            ([buffer, self.counts, self.datatype].map(|param| ident(&param.name)), &self.counts.name);
        Some(
            quote!(if #(#used &&)* large::exceeds(#count) { large::check_reach(#buffer, #count, #datatype).at(#label)?; }),
        )
    }

    /// Rebinds the parameters to values that fit, which `kept` owns.
    fn rewrite(&self, call: &Call, kept: &proc_macro2::Ident) -> TokenStream {
        let [counts, datatype] = [self.counts, self.datatype].map(|param| ident(&param.name));
        let (significant, label) = (self.significance(call), &self.counts.name);
        if !self.counts.is_array() {
            return quote! {
                let #kept = large::Folded::new(#counts, #datatype, #significant).at(#label)?;
                let (#counts, #datatype) = (#kept.count, #kept.datatype);
            };
        }
        let (length, places) = (length(self.counts, call), self.displacements.map(|param| ident(&param.name)));
        let (make, types) = match &places {
            _ if self.datatype.is_array() => (quote!(retyped(#counts, #places, #datatype, #length)), quote!(datatypes)),
            Some(places) => (quote!(rescaled(#counts, Some(#places), #datatype, #length)), quote!(datatype)),
            None => (quote!(rescaled(#counts, None, #datatype, #length)), quote!(datatype)),
        };
        let (exceeds, buffer) = (self.exceeds(call), self.buffer.map(|param| ident(&param.name)));
        let places = places.map(|places| quote!(let #places = #kept.as_ref().map_or(#places, |b| b.displacements());));
        quote! {
            let #kept = if #exceeds { Some(large::Blocks::#make.at(#label)?) } else { None };
            let (#buffer, #counts, #datatype) =
                #kept.as_ref().map_or((#buffer, #counts, #datatype), |b| (b.buffer(#buffer), b.counts(), b.#types()));
            #places
        }
    }
}

/// What a call's function starts with. The rare case is a function of its own, which comes back with values that fit.
pub fn detour(call: &Call, params: &TokenStream, result: &TokenStream) -> Option<TokenStream> {
    let (parts, name) = (parts(call), function(call));
    parts.first()?;
    let names = shape::split(call).0.into_iter().map(|param| ident(&param.name));
    let names = quote!(#(#names),*);
    let native = twin(call).map(|twin| {
        // The core's callback takes an `int`, so a reduction that needs it must be rewritten.
        let reduces = call.params.iter().any(|param| param.kind == Kind::Reduction);
        let (twin, plainly) = (function(&twin), reduces.then(|| quote!(&&reduction::is_native(op, datatype)?)));
        quote!(if large::is_native() #plainly { return #twin(#names); })
    });
    let kept: Vec<_> = parts.iter().map(|part| ident(&format!("{}_kept", part.counts.name))).collect();
    let rewrites = parts.iter().zip(&kept).map(|(part, kept)| part.rewrite(call, kept));
    let keep =
        call.new_request().map(|_| quote!(.inspect(|&made| request::attach(made, Box::new(Keep((#(#kept,)*)))))));
    let checks = parts.iter().filter_map(|part| part.check(call));
    let (root, tests) = (root(call), parts.iter().map(|part| part.exceeds(call)));
    Some(quote! {
        #[cold]
        #[inline(never)]
        fn widened(#params) -> #result { #root #(#checks;)* #native #(#rewrites)* #name(#names) #keep }
        if #(#tests)||* { return widened(#names); }
    })
}
