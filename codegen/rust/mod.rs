//! The generated Rust, which `build.rs` writes and the layers of `src/` include.

pub mod c_entries;
mod constants;
mod core_calls;
mod corrections;
mod foreign_entries;
mod fortran_entries;
mod forward;
mod large;
mod module_entries;
mod native_table;
mod plans;
mod quick;
mod shape;

use proc_macro2::{Ident, Span, TokenStream};

use crate::model::Call;
use crate::{Api, File};

pub fn files(api: &Api) -> Vec<File> {
    let foreign_entries = foreign_entries::generate_entries(api);
    let api = &api.prefixed();
    let files = [
        ("foreign_table.rs", foreign_entries::generate_table_types(api)),
        ("foreign_entries.rs", foreign_entries),
        ("constants.rs", constants::source(api)),
        ("native_table.rs", native_table::source(api)),
        ("forward.rs", forward::source(api)),
        ("quick.rs", quick::source(api)),
        ("core_calls.rs", core_calls::source(api)),
        ("c_types.rs", c_entries::aliases()),
        ("c_entries.rs", c_entries::source(api)),
        ("fortran_calls.rs", fortran_entries::calls(api)),
        ("mpif_entries.rs", fortran_entries::mpif(api)),
        ("module_entries.rs", module_entries::source(api)),
    ];
    files.map(|(name, text)| (name.into(), text)).into()
}

/// An item to a line, so that a compiler's message points somewhere useful.
fn lines(items: impl IntoIterator<Item = TokenStream>) -> String {
    items.into_iter().map(|item| format!("{item}\n")).collect()
}

fn ident(name: &str) -> Ident {
    // The datatypes of pairs start with a digit.
    let name = name.strip_prefix('2').map_or(name.into(), |rest| format!("TWO_{rest}"));
    Ident::new(&name, Span::call_site())
}

/// The name of the call's function in each layer.
fn function(call: &Call) -> Ident {
    ident(&call.name.to_lowercase())
}
