//! The Fortran include files and the sources of the modules. Their hand-written parts are the templates in `fortran/`.

mod declarations;
pub mod dialect;
pub mod include;
mod interface;
mod kinds;
pub mod modules;
pub mod procedure;
mod sentinels;

use crate::model::STANDARD;

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../fortran/", $name))
    };
}
use template;

/// Puts each part where the template has its name in braces.
fn fill(template: &str, parts: &[(&str, &str)]) -> String {
    let put =
        |text: String, (name, part): &(&str, &str)| text.replace(&format!("{{{name}}}"), part.trim_end_matches('\n'));
    parts.iter().fold(template.into(), put)
}

/// Writes out `@`, which stands for the prefix of names, and `~`, which stands for that of labels.
fn spell(text: &str, prefix: &str) -> String {
    text.replace('@', prefix).replace('~', if prefix == STANDARD { "morphmpi_std_" } else { "morphmpi_own_" })
}

/// The letters that a spelling's routines start with: the standard's also have a `PMPI_` name.
fn list_name_prefixes(prefix: &str) -> &'static [&'static str] {
    if prefix == STANDARD { &["", "P"] } else { &[""] }
}

/// The symbols that compilers and their options make of the name of an external procedure, the usual one first.
pub fn manglings(name: String) -> [String; 5] {
    [format!("{name}_"), format!("{name}__"), name.to_uppercase(), name.to_uppercase() + "_", name]
}
