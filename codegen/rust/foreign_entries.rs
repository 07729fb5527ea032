//! The entry points for the ABIs of other MPIs, for `src/ffi/foreign`.
//!
//! Each shadows its parameters with converted ones, calls the core, and converts the results.

use std::collections::BTreeMap;

use heck::ToUpperCamelCase;
use proc_macro2::TokenStream;
use quote::quote;

use super::shape::{self, Shape};
use super::{c_entries, fortran_entries, ident, lines};
use crate::foreign::shim::{MAX_SENTINEL_ADDRESSES, list_entries};
use crate::foreign::{Abi, Entry, Interface, SENTINELS};
use crate::model::{Api, Body, Call, Direction, Kind, Length, Mark, PREFIXED, Param};

/// The statements around the call.
#[derive(Default)]
struct Conversion {
    /// Reads the other arguments, before any is shadowed.
    inspect: TokenStream,
    before: TokenStream,
    after: TokenStream,
}

/// The type that converts values of `kind`, unless they are the same in every ABI.
fn select_converter(kind: &Kind) -> Option<TokenStream> {
    let get_group = |name: &str| ident(&name.to_upper_camel_case());
    Some(match kind {
        Kind::Handle(_) | Kind::Reduction => shape::value_type(kind),
        Kind::Rank => quote!(convert::Rank),
        Kind::Tag => quote!(convert::Tag),
        Kind::Choice(name) if name == "class" => quote!(convert::ErrorCode),
        Kind::Choice(name) if name == "keyval" => quote!(convert::AttributeKey),
        Kind::Choice(name) if name == "distribution_argument" => quote!(convert::DistributionArgument),
        Kind::Choice(name) => {
            let group = get_group(name);
            quote!(convert::Choice<groups::#group>)
        }
        Kind::Flags(name) => {
            let group = get_group(name);
            quote!(convert::Flags<groups::#group>)
        }
        _ => return None,
    })
}

/// The parameters whose values differ between ABIs for a reason that their kind does not show.
fn select_param_converter(call: &Call, param: &Param) -> Option<TokenStream> {
    match (call.name.as_str(), param.name.as_str()) {
        ("File_set_view", "disp") => Some(quote!(convert::Displacement)),
        ("Get_version", "version") => Some(quote!(convert::Version<0>)),
        ("Get_version", _) => Some(quote!(convert::Version<1>)),
        _ if matches!(call.body, Body::Fails(_)) && !param.is_input() => None,
        _ => select_converter(&param.kind),
    }
}

/// The value of the scalar input `name`, as the program has passed it.
fn read_value(entry: Entry, name: &str) -> TokenStream {
    let param = entry.form.call.params.iter().find(|param| param.name == name).expect("the call has the parameter");
    let name = ident(name);
    match entry.interface {
        Interface::C => quote!(#name as i64),
        _ if param.kind.is_address_sized(entry.form.large) => quote!(#name.cast::<i64>().read_unaligned()),
        _ => quote!(#name.cast::<i32>().read_unaligned() as i64),
    }
}

fn read_comm(entry: Entry) -> TokenStream {
    let comm = read_value(entry, "comm");
    quote!(Comm(Comm::to_core(binding, #comm) as usize))
}

fn test_root(entry: Entry) -> TokenStream {
    let (comm, root) = (read_comm(entry), read_value(entry, "root"));
    quote!(role::is_root(#comm, #root).unwrap_or(false))
}

/// The number of entries of the array `param` that may be read or written.
fn compute_length(entry: Entry, param: &Param) -> TokenStream {
    let has_param = |name| entry.form.call.params.iter().any(|param| param.name == name);
    let read_count = || read_value(entry, if has_param("incount") { "incount" } else { "count" });
    match &param.length {
        Some(Length::Param(name)) => read_value(entry, name),
        Some(Length::Computed(function, _)) => {
            let (function, comm) = (ident(function), read_comm(entry));
            let length = quote!(length::#function(#comm).unwrap_or(0));
            match param.conditions.is_empty() {
                true => length,
                false => quote!(if sendbuf as usize == Buffer::IN_PLACE.0 as usize { 0 } else { #length }),
            }
        }
        _ if has_param("root") => {
            let (is_root, count) = (test_root(entry), read_count());
            quote!(if #is_root { #count } else { 0 })
        }
        _ => read_count(),
    }
}

/// The sentinels that `param` may be.
fn list_sentinels(call: &Call, param: &Param) -> Vec<&'static str> {
    match &param.kind {
        Kind::Buffer if matches!(&call.body, Body::Core(path) if path.ends_with("::attach")) => {
            vec!["BUFFER_AUTOMATIC"]
        }
        Kind::Buffer if param.in_place => vec!["BOTTOM", "IN_PLACE"],
        Kind::Buffer => vec!["BOTTOM"],
        Kind::Weight => vec!["UNWEIGHTED", "WEIGHTS_EMPTY"],
        Kind::Strings | Kind::StringLists => vec!["ARGV_NULL"],
        Kind::Tool(name) if name == "T_pvar_handle" && param.is_input() => vec!["T_PVAR_ALL_HANDLES"],
        _ if param.name == "array_of_errcodes" => vec!["ERRCODES_IGNORE"],
        _ => Vec::new(),
    }
}

/// Replaces each sentinel by its value in MorphMPI's C binding.
fn convert_sentinels(entry: Entry, param: &Param) -> Option<TokenStream> {
    let (name, call) = (ident(&param.name), entry.form.call);
    let sentinels = list_sentinels(call, param).into_iter().map(|name| ident(&name.to_upper_camel_case()));
    let sentinels: Vec<_> = sentinels.map(|sentinel| quote!(Sentinel::#sentinel)).collect();
    let (sentinels, has_sentinels) = (quote!([#(#sentinels),*]), !sentinels.is_empty());
    has_sentinels.then(|| match (&param.kind, entry.interface) {
        (Kind::Buffer, Interface::Descriptors) => {
            let (descriptor, call_name) = (ident(&format!("{name}_descriptor")), &call.name);
            let base =
                if accepts_sections(call) { quote!(get_base()) } else { quote!(get_contiguous_base(#call_name)) };
            quote!(let mut #descriptor = CDescriptor::new(binding, #name, #sentinels); let #name = #descriptor.#base;)
        }
        (Kind::Buffer, _) => quote!(let #name = binding.convert_buffer(#name as usize, #sentinels) as *mut c_void;),
        (Kind::Tool(_), _) => quote!(let #name = binding.convert_address(#name as usize, #sentinels) as i64;),
        _ => quote!(let #name = #name.with_addr(binding.convert_address(#name as usize, #sentinels));),
    })
}

fn select_status_binding(param: &Param) -> TokenStream {
    if param.kind == Kind::Status { quote!(binding) } else { quote!(binding.to_fortran()) }
}

fn convert_status_array(entry: Entry, param: &Param) -> Conversion {
    let (name, count) = (ident(&param.name), compute_length(entry, param));
    Conversion {
        inspect: quote!(let status_count = #count;),
        before: quote! {
            let mut status_buffer = status::StatusBuffer::new();
            let mut statuses = status::StatusArray::new(binding, #name as usize, status_count, &mut status_buffer);
            let #name = arguments::cast_like(#name, statuses.get_address());
        },
        after: quote!(statuses.store(binding, code == SUCCESS);),
    }
}

/// The conversion of a status that is not `MPI_STATUS_IGNORE`.
fn convert_status(call: &Call, param: &Param) -> Conversion {
    let (name, copy) = (ident(&param.name), ident(&format!("{}_copy", param.name)));
    // The field is usually not initialized, and a conversion there and back would not preserve it.
    let reads_error =
        matches!(&call.body, Body::Core(path) if path == "status::copy") || call.name == "Status_get_error";
    let constructor = match param.direction {
        Direction::Out => quote!(for_output(#name as usize)),
        _ => quote!(for_input(binding, #name as usize, #reads_error)),
    };
    let contents = match call.body {
        _ if !call.is(Mark::Hot) => quote!(Anything),
        Body::Forward if !param.is_optional() => quote!(Message),
        _ => quote!(Completion),
    };
    let store = quote!(#copy.store(binding, if code == SUCCESS { Contents::#contents } else { Contents::Anything }););
    Conversion {
        before: quote! {
            let mut #copy = status::StatusCopy::#constructor;
            let #name = arguments::cast_like(#name, #copy.get_address());
        },
        after: if param.is_input() { quote!() } else { store },
        ..Conversion::default()
    }
}

/// Requests are converted in the program's own variables, since only the null one differs.
fn convert_requests(entry: Entry, param: &Param) -> Conversion {
    let (name, call) = (ident(&param.name), entry.form.call);
    let count = if param.is_array() { compute_length(entry, param) } else { quote!(1) };
    let to_core = (param.direction == Direction::InOut).then(|| quote!(requests.convert_to_core();));
    let to_foreign = quote!(requests.convert_to_foreign(););
    let is_created = param.direction == Direction::Out && call.is(Mark::Hot);
    Conversion {
        inspect: quote!(let requests = arguments::Requests::new(binding, #name as usize, #count);),
        before: quote!(#to_core),
        after: if is_created { quote!(if code != SUCCESS { #to_foreign }) } else { to_foreign },
    }
}

fn is_converted_in_place(param: &Param) -> bool {
    param.kind == Kind::Handle("Request") && !param.is_input()
}

fn convert_param(entry: Entry, param: &Param) -> Conversion {
    let (name, copy) = (ident(&param.name), ident(&format!("{}_copy", param.name)));
    if let Kind::Function(function_type) = &param.kind {
        let adapter = select_adapter(entry, function_type);
        let before = quote!(let #name = callbacks::adapt_function(binding, #name as usize, #adapter) as *mut c_void;);
        return Conversion { before, ..Conversion::default() };
    }
    if param.kind.is_status() {
        return if param.is_array() { convert_status_array(entry, param) } else { Conversion::default() };
    }
    if is_converted_in_place(param) {
        return convert_requests(entry, param);
    }
    let Some(converter) = select_param_converter(entry.form.call, param) else { return Conversion::default() };
    let (is_input, bind_copy) =
        (param.direction != Direction::Out, quote!(let #name = arguments::cast_like(#name, #copy.get_address());));
    let after = if param.is_input() { quote!() } else { quote!(#copy.store(binding);) };
    if param.is_array() {
        let (length, count) = (ident(&format!("{name}_count")), compute_length(entry, param));
        let before = quote!(let mut #copy = arguments::ArrayCopy::<#converter>::new(binding, #name as usize, #length, #is_input););
        return Conversion { inspect: quote!(let #length = #count;), before: quote!(#before #bind_copy), after };
    }
    if param.direction != Direction::In {
        let before =
            quote!(let mut #copy = arguments::VariableCopy::<#converter>::new(binding, #name as usize, #is_input););
        return Conversion { before: quote!(#before #bind_copy), after, ..Conversion::default() };
    }
    let value = read_value(entry, &param.name);
    let before = match entry.interface {
        Interface::C if matches!(param.kind, Kind::Handle(_) | Kind::Reduction | Kind::Offset) => {
            quote!(let #name = <#converter>::to_core(binding, #value);)
        }
        Interface::C => quote!(let #name = <#converter>::to_core(binding, #value) as c_int;),
        _ => {
            quote!(let mut #copy = <#converter>::to_core(binding, #value); let #name = (&raw mut #copy).cast::<c_void>();)
        }
    };
    Conversion { before, ..Conversion::default() }
}

fn select_adapter(entry: Entry, function_type: &str) -> TokenStream {
    let name = match function_type.trim_end_matches("_c") {
        "User_function" if entry.interface == Interface::F08 => {
            return quote!(callbacks::select_f08_op_adapter(binding));
        }
        "Copy_function" => "Comm_copy_attr_function",
        "Delete_function" => "Comm_delete_attr_function",
        "Handler_function" => "Comm_errhandler_function",
        name if name.starts_with("T_") || name == "Datarep_conversion_function" => "Unused",
        name => name,
    };
    let name = ident(&name.trim_end_matches("_function").to_upper_camel_case());
    quote!(Adapter::#name)
}

/// The conversion of the constants that a call returns inside other data.
fn convert_embedded_values(entry: Entry) -> Conversion {
    let call = entry.form.call;
    let find_param = |test: fn(&Param) -> bool| call.params.iter().find(|param| test(param));
    let attribute = find_param(|param| param.name == "attribute_val" && param.direction == Direction::Out);
    if let Some((attribute, keyval)) = attribute.zip(find_param(|param| param.name.ends_with("keyval"))) {
        let (keyval, is_wide) = (read_value(entry, &keyval.name), attribute.kind == Kind::Attribute);
        return Conversion {
            inspect: quote!(let foreign_keyval = #keyval;),
            after: quote!(if code == SUCCESS {
                embedded::convert_attribute(binding, foreign_keyval, attribute_val as usize, #is_wide, flag as usize)
            }),
            ..Conversion::default()
        };
    }
    if find_param(|param| param.name == "array_of_integers").is_some() {
        let datatype = read_value(entry, "datatype");
        return Conversion {
            inspect: quote!(let decoded_type = Datatype(Datatype::to_core(binding, #datatype) as usize);),
            after: quote!(if code == SUCCESS {
                embedded::convert_contents(binding, decoded_type, array_of_integers.cast())
            }),
            ..Conversion::default()
        };
    }
    if find_param(|param| param.name == "array_of_errcodes").is_some() {
        let total = match find_param(|param| param.name == "maxprocs") {
            Some(_) => read_value(entry, "maxprocs"),
            None => {
                let count = read_value(entry, "count");
                quote!(length::sum(Array::c(array_of_maxprocs.cast::<i32>()), #count).unwrap_or(0))
            }
        };
        let is_root = test_root(entry);
        return Conversion {
            inspect: quote!(let process_count = if #is_root { #total } else { 0 };),
            after: quote!(embedded::convert_error_codes(binding, array_of_errcodes.cast(), process_count);),
            ..Conversion::default()
        };
    }
    Conversion::default()
}

/// The core's view of a converted argument.
fn create_view(entry: Entry, param: &Param) -> TokenStream {
    let name = ident(&param.name);
    match (Shape::of(param), &param.length) {
        (Shape::Array, _) if is_converted_in_place(param) => quote!(requests.get_array()),
        _ if is_converted_in_place(param) => quote!(requests.get_variable()),
        _ if entry.interface != Interface::C => create_fortran_view(entry, param),
        (Shape::Text, Some(Length::Constant(limit))) => quote!(Text::c(#name, convert::get_limit(binding, #limit))),
        _ => c_entries::argument(param),
    }
}

fn create_fortran_view(entry: Entry, param: &Param) -> TokenStream {
    let (name, length) = (ident(&param.name), ident(&format!("{}_length", param.name)));
    let integer = if param.kind.is_address_sized(entry.form.large) { quote!(i64) } else { quote!(i32) };
    let address = quote!(#name.cast::<#integer>());
    match (Shape::of(param), &param.kind) {
        (_, Kind::Buffer) => quote!(Buffer(#name)),
        (_, Kind::Function(_)) => quote!(Callback::new(#name as usize, Form::fortran::<i32>())),
        (_, Kind::SharedState) => quote!(#name as i64),
        // Only `mpi_f08` has a variable for the address of a detached buffer.
        (_, Kind::Detached) if entry.interface == Interface::Fortran => quote!(Place::fortran(&mut 0_i64 as *mut i64)),
        (Shape::Value, _) if select_param_converter(entry.form.call, param).is_some() => {
            quote!(Value::load(#name.cast::<i64>().read(), Form::fortran::<i32>()))
        }
        (Shape::Value, _) => quote!(Place::fortran(#address).get()),
        (Shape::Output | Shape::Place, _) => quote!(Place::fortran(#address)),
        (Shape::Array, _) => quote!(Array::fortran(#address)),
        (Shape::Status, _) => quote!(Status::fortran(#address)),
        (Shape::Str, _) => quote!(Str::fortran(#name.cast(), #length)),
        (Shape::Text, _) => quote!(Text::fortran(#name.cast(), #length)),
        (Shape::Strings, _) => quote!(Strings::fortran(#name.cast(), #length)),
    }
}

/// The call of the core, with the converted arguments.
fn call_core(entry: Entry) -> TokenStream {
    let (form, call) = (entry.form, entry.form.call);
    match entry.interface {
        // The core's function would be inlined once more.
        Interface::C if form.large && call.is(Mark::Hot) && call.new_request().is_none() => {
            let name = ident(&format!("{PREFIXED}{}", form.name()));
            let arguments = call.params.iter().map(|param| ident(&param.name));
            quote!(crate::ffi::c::#name(#(#arguments),*))
        }
        Interface::Descriptors if accepts_sections(call) => call_module_entry(entry),
        _ => c_entries::core_call(form, call.arguments().map(|param| create_view(entry, param))),
    }
}

/// Whether MorphMPI's modules have an entry point for the call that takes C descriptors.
fn accepts_sections(call: &Call) -> bool {
    !call.params.iter().any(|param| param.kind.is_text() || param.kind == Kind::Logical)
}

/// The call of that entry point, which stages array sections.
fn call_module_entry(entry: Entry) -> TokenStream {
    let (call, name) = (entry.form.call, ident(&format!("morphmpi_{}_i4", entry.form.name().to_lowercase())));
    let arguments =
        call.arguments().map(|param| match (ident(&param.name), ident(&format!("{}_descriptor", param.name))) {
            (_, descriptor) if param.kind == Kind::Buffer => quote!(#descriptor.get_address()),
            (name, _) => quote!(#name),
        });
    let arguments: Vec<_> = arguments.chain(call.has_ierror().then(|| quote!((&raw mut code).cast()))).collect();
    let params = arguments.iter().map(|_| quote!(_: *mut c_void));
    quote! {{
        unsafe extern "C" { fn #name(#(#params),*); }
        let mut code = SUCCESS;
        #name(#(#arguments),*);
        code
    }}
}

/// The body of `MPI_Comm_c2f` and its like, which only convert a handle.
fn convert_between_languages(call: &Call) -> TokenStream {
    let (param, c, fortran) = (&call.params[0], quote!(binding), quote!(binding.to_fortran()));
    let (kind, source, target) = match (&param.kind, &call.returns) {
        (_, Some(kind @ Kind::Handle(_))) => (kind, fortran, c),
        (kind, _) => (kind, c, fortran),
    };
    let (name, handle) = (ident(&param.name), shape::value_type(kind));
    quote!(#handle::to_foreign(#target, #handle::to_core(#source, #name as i64)) as _)
}

fn generate_body(entry: Entry) -> TokenStream {
    let call = entry.form.call;
    if matches!(&call.body, Body::Core(path) if path.starts_with("cast::")) {
        return convert_between_languages(call);
    }
    let sentinels = call.arguments().filter_map(|param| convert_sentinels(entry, param));
    let mut conversions: Vec<_> = call.arguments().map(|param| convert_param(entry, param)).collect();
    conversions.push(convert_embedded_values(entry));
    if call.returns.is_some() {
        return call_core(entry);
    }
    let (inspect, before) = (conversions.iter().map(|each| &each.inspect), conversions.iter().map(|each| &each.before));
    let after: TokenStream = conversions.iter().map(|each| each.after.clone()).collect();
    let statuses: Vec<_> = call.arguments().filter(|param| param.kind.is_status() && !param.is_array()).collect();
    let rest = branch_on_statuses(entry, &statuses, after);
    quote!(#(#sentinels)* #(#inspect)* #(#before)* #rest)
}

/// The call with a copy of each of `statuses`, or with null for one that is ignored. `after` follows the call.
fn branch_on_statuses(entry: Entry, statuses: &[&Param], after: TokenStream) -> TokenStream {
    let Some((param, others)) = statuses.split_first() else { return call_and_return(entry, after) };
    let (name, binding) = (ident(&param.name), select_status_binding(param));
    let Conversion { before, after: store, .. } = convert_status(entry.form.call, param);
    let (ignored, copied) =
        (branch_on_statuses(entry, others, after.clone()), branch_on_statuses(entry, others, quote!(#after #store)));
    quote! {
        if status::is_status_ignored(#binding, #name as usize) {
            let #name = arguments::cast_like(#name, std::ptr::null_mut());
            #ignored
        } else {
            #before #copied
        }
    }
}

fn call_and_return(entry: Entry, after: TokenStream) -> TokenStream {
    let (call, core_call) = (entry.form.call, call_core(entry));
    let epilogue = match entry.interface {
        Interface::C => quote!(#after convert::convert_result(binding, code)),
        _ if call.has_ierror() => quote!(#after convert::store_result(binding, code, ierror.cast())),
        _ => after,
    };
    if !call.is(Mark::Hot) {
        return quote!(let code = #core_call; #epilogue);
    }
    // One test of the code then serves every conversion.
    quote! {
        let code = #core_call;
        if code == SUCCESS { let code = SUCCESS; #epilogue } else { std::hint::cold_path(); #epilogue }
    }
}

fn define_entry(entry: Entry, abi: &Abi) -> TokenStream {
    let (form, symbol, is_fortran) = (entry.form, entry.get_symbol(abi), entry.interface != Interface::C);
    let family = match ident(&abi.name.to_upper_camel_case()) {
        family if entry.is_specialized() => quote!(Family::#family),
        _ => quote!(table::get_family()),
    };
    let body = generate_body(entry);
    let body = quote!(let binding = Binding { family: #family, is_fortran: #is_fortran }; #body);
    if !is_fortran {
        return c_entries::define_function(form, &symbol, body);
    }
    let (name, (addresses, lengths)) = (ident(&symbol), fortran_entries::names(form));
    let ierror = form.call.has_ierror().then(|| quote!(ierror: *mut c_void,));
    let result = form.call.returns.as_ref().map_or(quote!(()), shape::value_type);
    quote! {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn #name(#(#addresses: *mut c_void,)* #ierror #(#lengths: usize),*) -> #result { unsafe { #body } }
    }
}

pub fn generate_entries(api: &Api) -> String {
    let entries =
        api.abis.iter().flat_map(|abi| list_entries(api, abi).into_iter().map(move |(entry, _)| (entry, abi)));
    let entries: BTreeMap<_, _> = entries.map(|(entry, abi)| (entry.get_symbol(abi), (entry, abi))).collect();
    lines(entries.into_values().map(|(entry, abi)| define_entry(entry, abi)))
}

/// The enumerations that index a shim's table.
pub fn generate_table_types(api: &Api) -> String {
    let families = api.abis.iter().map(|abi| ident(&abi.name.to_upper_camel_case()));
    let (sentinels, count) = (SENTINELS.map(|name| ident(&name.to_upper_camel_case())), SENTINELS.len());
    lines([
        quote!(#[derive(Clone, Copy, PartialEq)] #[repr(usize)] #[allow(dead_code)] pub enum Family { #(#families),* }),
        quote!(#[derive(Clone, Copy, PartialEq)] pub enum Sentinel { #(#sentinels),* }),
        quote!(const SENTINEL_COUNT: usize = #count;),
        quote!(const MAX_SENTINEL_ADDRESSES: usize = #MAX_SENTINEL_ADDRESSES;),
    ])
}
