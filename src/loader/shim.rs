//! Finds the shim in a process that was built for another MPI, and refuses what a shim cannot serve.

use std::ffi::CStr;
use std::path::Path;

use crate::Error;
use crate::library::Handle;
use crate::native::{FACADE, is_facade, is_native_library};
use crate::objects::{self, Object};

const SHIM_SONAMES: [&str; 2] = ["libmorphmpi_mpich.so.1", "libmorphmpi_openmpi.so.1"];

/// How the symbols of an MPI's interface begin, in any letter case. The last three are for Fortran's modules and C++.
const SYMBOL_PREFIXES: [&str; 12] = [
    "mpi",
    "pmpi",
    "ompi_mpi_",
    "ompi_request_null",
    "ompi_message_",
    "ompi_c_mpi_",
    "ompi_f08_",
    "ompi_affinity_",
    "ompi_op_set_cxx_",
    "__mpi_",
    "_ZN3MPI",
    "_ZNK3MPI",
];

fn is_shim(object: &Object) -> bool {
    SHIM_SONAMES.contains(&object.name.as_str())
}

/// Returns the shim that is loaded, if any.
pub(crate) fn find_shim() -> Option<Object> {
    objects::loaded().into_iter().find(is_shim)
}

/// Whether a shim might define `symbol`.
pub(crate) fn is_interface_symbol(symbol: &CStr) -> bool {
    let has_prefix =
        |prefix: &[u8]| symbol.to_bytes().get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    SYMBOL_PREFIXES.map(str::as_bytes).into_iter().any(has_prefix)
}

/// Returns the sonames of the MPI libraries that `object` was linked with.
fn list_mpi_dependencies(object: &Object) -> impl Iterator<Item = &str> {
    object.needed.iter().map(String::as_str).filter(|soname| is_native_library(soname) || *soname == FACADE)
}

/// Refuses a process in which two libraries define the standard's names with different ABIs.
pub fn check_single_abi() -> Result<(), Error> {
    let loaded = objects::loaded();
    if loaded.iter().filter(|object| is_shim(object) || is_facade(object)).count() < 2 {
        return Ok(());
    }
    let describe_user = |object: &Object| {
        let sonames: Vec<_> = list_mpi_dependencies(object).collect();
        (!sonames.is_empty()).then(|| format!("{} needs {}", object.get_file_path().display(), sonames.join(" and ")))
    };
    let users: Vec<_> = loaded.iter().filter_map(describe_user).collect();
    Err(Error::MixedAbis { users: users.join("; ") })
}

/// Refuses a program that imports a function of its MPI that the shim lacks. The dynamic linker would notice only at
/// the first call, or would bind it to a backend of the same family.
pub(crate) fn check_imports() -> Result<(), Error> {
    for object in objects::loaded() {
        let Some(soname) = list_mpi_dependencies(&object).next() else { continue };
        let scopes = [&object.path, Path::new("")].map(|path| Handle::open(path, libc::RTLD_LAZY | libc::RTLD_NOLOAD));
        let is_defined = |symbol| scopes.iter().flatten().any(|scope| scope.symbol(symbol).is_some());
        // SAFETY: the first of the scopes keeps the object loaded.
        let mut imports = unsafe { object.slots() }.filter(|slot| slot.is_required_import).map(|slot| slot.symbol);
        if let Some(symbol) = imports.find(|symbol| is_interface_symbol(symbol) && !is_defined(symbol)) {
            let (user, symbol) = (object.get_file_path(), symbol.to_string_lossy().into());
            return Err(Error::MissingSymbol { user, soname: soname.into(), symbol });
        }
    }
    Ok(())
}
