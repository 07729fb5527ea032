//! The shim of an ABI: a library with that ABI's symbols, each function a jump to its entry point in `libmorphmpi`.

use std::collections::BTreeMap;

use super::pattern::expand_symbols;
use super::{Abi, Entry, Interface, SENTINELS};
use crate::File;
use crate::fortran::manglings;
use crate::model::{Api, Constant, Form, Kind, Mark};

/// How many addresses a sentinel may have in one language.
pub const MAX_SENTINEL_ADDRESSES: usize = 6;

/// The source of each shim, and the list of sonames for the audit library.
pub fn generate_files(api: &Api) -> Vec<File> {
    let shims = api.abis.iter().map(|abi| (format!("foreign/{}_symbols.h", abi.name), generate_shim(api, abi)));
    let sonames = api.abis.iter().flat_map(|abi| {
        abi.get_rows("sonames").map(|(soname, _)| format!("{{\"{soname}\", \"libmorphmpi_{}.so.1\"}},\n", abi.name))
    });
    shims.chain([("foreign/sonames.h".into(), sonames.collect())]).collect()
}

/// Returns each entry point that the ABI uses, with the symbols that jump to it.
pub fn list_entries<'a>(api: &'a Api, abi: &Abi) -> Vec<(Entry<'a>, Vec<String>)> {
    let mut entries = BTreeMap::<String, (Entry, Vec<String>)>::new();
    let mut add_symbols = |entry: Entry<'a>, symbols: Vec<String>| {
        entries.entry(entry.get_symbol(abi)).or_insert((entry, Vec::new())).1.extend(symbols);
    };
    for form in api.forms() {
        let name = form.name();
        if form.call.in_c() {
            add_symbols(Entry { form, interface: Interface::C }, vec![format!("PMPI_{name}"), format!("MPI_{name}")]);
        }
        if form.in_mpif() {
            let has_c_ptr = form.call.params.iter().any(|param| param.kind == Kind::Pointer);
            let pattern = format!("{{p|}}mpi_{}{}", name.to_lowercase(), if has_c_ptr { "{|_cptr}" } else { "" });
            let symbols = expand_symbols(&pattern).into_iter().rev().flat_map(manglings).collect();
            add_symbols(Entry { form, interface: Interface::Fortran }, symbols);
        }
        for (pattern, class) in abi.get_rows("f08_procedures") {
            if let Some((entry, name)) = select_f08_entry(form, class) {
                add_symbols(entry, expand_symbols(&pattern.replace("{NAME}", &name.to_lowercase())));
            }
        }
    }
    entries.into_values().collect()
}

/// Returns the entry point of `form` and its name in the pattern, if it is in this `class` of procedures.
fn select_f08_entry<'a>(form: Form<'a>, class: &str) -> Option<(Entry<'a>, &'a str)> {
    let call = form.call;
    let has_buffer = call.params.iter().any(|param| param.kind == Kind::Buffer);
    let base_name = call.name.trim_end_matches("_c");
    let descriptors = Entry { form, interface: Interface::Descriptors };
    match class {
        _ if !call.in_fortran() || call.is(Mark::Legacy) => None,
        "predefined" => call.is(Mark::Predefined).then_some((Entry::for_f08(form), &*call.name)),
        _ if call.is(Mark::Predefined) => None,
        "plain" => (!form.large).then_some((Entry::for_f08(form), base_name)),
        "large" => (form.large && !has_buffer).then_some((Entry::for_f08(form), base_name)),
        "descriptors" => (!form.large && has_buffer).then_some((descriptors, base_name)),
        "large_descriptors" => (form.large && has_buffer).then_some((descriptors, base_name)),
        _ => panic!("{class} is not a class of mpi_f08 procedures"),
    }
}

fn define_aliases(target: &str, symbols: &[String]) -> String {
    symbols.iter().map(|symbol| format!("ALIAS({symbol}, {target});\n")).collect()
}

/// Every argument is passed as one word, whatever its type.
fn define_jump(entry: Entry, target: &str, symbols: &[String]) -> String {
    let call = entry.form.call;
    let word_count = match entry.interface {
        Interface::C => call.params.len(),
        _ => {
            call.arguments().map(|param| 1 + usize::from(param.kind.is_text())).sum::<usize>()
                + usize::from(call.has_ierror())
        }
    };
    let arguments: Vec<_> = (0..word_count).map(|index| format!("a{index}")).collect();
    let params = if word_count == 0 { "void".into() } else { format!("word {}", arguments.join(", word ")) };
    let result = if call.returns == Some(Kind::Double) { "double" } else { "word" };
    let (symbol, arguments) = (&symbols[0], arguments.join(", "));
    format!("{result} {target}({params});\n{result} {symbol}({params}) {{ return {target}({arguments}); }}\n")
        + &define_aliases(symbol, &symbols[1..])
}

fn define_integers(pattern: &str, value: &str) -> String {
    expand_symbols(pattern).iter().map(|symbol| format!("int {symbol} = {value};\n")).collect()
}

/// The objects of predefined handles, the common blocks, and the variables of `mpi_f08`.
fn define_variables(api: &Api, abi: &Abi) -> String {
    let mut source = String::new();
    for (kind, constant) in api.constants() {
        let (Kind::Handle(handle), Some(value)) = (kind, abi.find_value(&constant.name, true)) else { continue };
        if let Some((symbol, size)) =
            abi.find_text("objects", &constant.name).zip(abi.find_text("object_sizes", handle))
        {
            source += &format!("VARIABLE({symbol}, {size});\n");
        }
        for (pattern, _) in abi.get_rows("handle_variables").filter(|row| row.1.is_empty()) {
            source += &define_integers(&pattern.replace("{NAME}", &constant.name.to_lowercase()), &value.to_string());
        }
    }
    let other_handles = abi.get_rows("handle_variables").filter(|row| !row.1.is_empty());
    source.extend(other_handles.map(|(pattern, value)| define_integers(pattern, value)));
    for (pattern, size) in abi.get_rows("variables") {
        source.extend(expand_symbols(pattern).iter().map(|symbol| format!("VARIABLE({symbol}, {size});\n")));
    }
    source
}

fn format_value(abi: &Abi, constant: &Constant, is_fortran: bool) -> String {
    match (abi.find_text("objects", &constant.name), abi.find_value(&constant.name, is_fortran)) {
        (Some(symbol), _) if !is_fortran => format!("(word){symbol},\n"),
        (_, Some(value)) => format!("{value},\n"),
        (_, None) => "ABSENT,\n".into(),
    }
}

/// The addresses of one sentinel, the first repeated to fill the row.
fn format_addresses(abi: &Abi, section: &str, sentinel: &str) -> String {
    let patterns = abi.get_rows(section).filter(|row| row.0 == sentinel);
    let mut addresses: Vec<_> =
        patterns.flat_map(|row| expand_symbols(row.1)).map(|address| format!("(word){address}")).collect();
    assert!(addresses.len() <= MAX_SENTINEL_ADDRESSES, "{}.abi: {sentinel} has too many addresses", abi.name);
    addresses.resize(MAX_SENTINEL_ADDRESSES, addresses.first().cloned().unwrap_or("ABSENT".into()));
    format!("{{{}}},\n", addresses.join(", "))
}

/// The `AbiTable` of `src/ffi/foreign/table.rs`.
fn define_table(api: &Api, abi: &Abi) -> String {
    let values = [false, true].map(|is_fortran| {
        api.constants().map(|(_, constant)| format_value(abi, constant, is_fortran)).collect::<String>()
    });
    let sentinels = ["c_sentinels", "fortran_sentinels"]
        .map(|section| SENTINELS.map(|sentinel| format_addresses(abi, section, sentinel)).concat());
    let (family, constant_count) =
        (api.abis.iter().take_while(|other| other.name != abi.name).count(), api.constants().count());
    format!(
        "static const struct {{ word family, values[2][{constant_count}], sentinels[2][{}][{MAX_SENTINEL_ADDRESSES}]; }}\n\
         abi_table = {{{family}, {{{{{}}}}}, {{{{{}}}}}}};\nATTACH(abi_table)\n",
        SENTINELS.len(),
        values.join("}, {"),
        sentinels.join("}, {"),
    )
}

fn generate_shim(api: &Api, abi: &Abi) -> String {
    let mut source = define_variables(api, abi);
    for (entry, symbols) in list_entries(api, abi) {
        source += &define_jump(entry, &entry.get_symbol(abi), &symbols);
    }
    source.extend(abi.get_rows("aliases").map(|(pattern, target)| define_aliases(target, &expand_symbols(pattern))));
    for (pattern, outcome) in abi.get_rows("unsupported") {
        source.extend(
            expand_symbols(pattern).iter().map(|symbol| format!("UNSUPPORTED({symbol}, {})\n", outcome == "fatal")),
        );
    }
    source + &define_table(api, abi)
}
