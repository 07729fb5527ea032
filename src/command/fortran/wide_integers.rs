//! Handles the results of a compile or a link that has 8-byte default integers.
//!
//! A routine that is called with no interface cannot tell the width of its arguments. The library must know that a unit
//! with 8-byte integers makes such calls, and the unit's own label may be missing (Intel Fortran, after `use mpi, only:`)
//! or may say only that it uses a module. So the object gets a marker symbol, which `kinds.c` reports.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use morphmpi_codegen::Api;
use morphmpi_codegen::fortran::manglings;

use super::inspection::Symbols;
use super::succeed;

const MARKER: &str = "morphmpi_wide_implicit_calls";
const CHOICE: &str = "Give the wrapper -morphmpi-integer-kinds=native if the program passes INTEGER*4 to MPI, as a solver \
    from a native MPI does, or -morphmpi-integer-kinds=promoted if it passes default integers. MORPHMPI_INTEGER_KINDS in \
    the environment has the same effect.";

/// Whether a file with `symbols` calls a routine of `mpif.h`, and has no unit with 4-byte integers that may be the caller.
pub fn has_implicit_calls(api: &Api, symbols: &Symbols) -> bool {
    let api = api.prefixed();
    let routines = api.forms().filter(|form| form.in_mpif() && form.call.has_ierror());
    let names = routines.flat_map(|form| ["mpi_", "pmpi_", "morphmpi_"].map(|prefix| prefix.to_owned() + &form.name()));
    !["morphmpi_std_f4", "morphmpi_own_f4"].iter().any(|label| symbols.defines_prefix(label))
        && names.flat_map(|name| manglings(name.to_lowercase())).any(|name| symbols.is_imported(&name))
}

pub fn add_marker(object: &Path) -> Result<()> {
    succeed(Command::new("objcopy").arg(format!("--add-symbol={MARKER}=.text:0,weak")).arg("--").arg(object)).map(drop)
}

pub fn warn_of_missing_setting(program: &Path) {
    eprintln!(
        "morphmpi: warning: {} has 8-byte default integers and calls MPI with no interface, so it will stop at the first \
         such call. {CHOICE}",
        program.display()
    );
}

pub fn explain_failed_compile() {
    eprintln!("morphmpi: note: with 8-byte default integers, MPI's modules take 8-byte integers. {CHOICE}");
}
