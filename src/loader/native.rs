//! Finds code in the program that was built for a native MPI.

use std::path::PathBuf;

use crate::installs::library_names;
use crate::library::OPENED;
use crate::objects::{self, Object};
use crate::{Error, shim};

pub(crate) const CORE: &str = "libmorphmpi.so.1";

/// The soname of the library that gives MorphMPI the standard's names.
pub(crate) const FACADE: &str = "libmorphmpi_std.so.1";
/// The soname that the standard gives to an MPI with its ABI. The facade is installed under it too.
pub(crate) const STANDARD_ABI: &str = "libmpi_abi.so.1";

/// How the sonames of MPIs' own libraries begin. Profilers such as `libmpiP` and users' `libmpi_helpers` do not fit.
const NATIVE: [&str; 13] = [
    "libmpi.so",
    "libmpich",
    "libmpifort",
    "libmpicxx",
    "libmpi_abi.so",
    "libmpi_cxx",
    "libmpi_mpifh",
    "libmpi_usempi",
    "libmpi_ilp64",
    "libmpi_cray",
    "libmpi_gnu",
    "libmpi_intel",
    "libmpi_ibm",
];

pub(crate) fn is_native_library(soname: &str) -> bool {
    NATIVE.iter().any(|prefix| soname.starts_with(prefix))
}

pub(crate) fn is_facade(object: &Object) -> bool {
    [FACADE, STANDARD_ABI].contains(&object.name.as_str()) && object.needed.iter().any(|name| name == CORE)
}

/// The MPI that a program without the facade has loaded for itself.
pub(crate) fn resident() -> Option<PathBuf> {
    let loaded = objects::loaded();
    let library = loaded.iter().find(|object| library_names().any(|name| name == object.name))?;
    library.path.canonicalize().ok().filter(|_| !loaded.iter().any(is_facade))
}

/// Refuses a program in which the facade and a native MPI compete for the standard's names, or that its shim cannot
/// serve.
pub fn refuse_native_links() -> Result<(), Error> {
    if shim::find_shim().is_some() {
        return shim::check_single_abi().and_then(|()| shim::check_imports());
    }
    let loaded = objects::loaded();
    let facades: Vec<_> = loaded.iter().filter(|object| is_facade(object)).map(|object| &object.name).collect();
    if facades.is_empty() {
        return Ok(());
    }
    let is_native = |name: &String| is_native_library(name) && !facades.contains(&name);
    // A backend that is linked, or already open, may consist of several libraries.
    let backend = objects::with_dependencies(|object| object.name == CORE || OPENED.get() == Some(&object.path));
    // Last first: a program often names the MPI only because one of its libraries does.
    let culprit = loaded
        .iter()
        .rev()
        .filter(|object| !is_native(&object.name) && backend.iter().all(|own| own.path != object.path))
        .find_map(|object| Some((object, object.needed.iter().find(|name| is_native(name))?)));
    let Some((object, native)) = culprit else { return Ok(()) };
    Err(Error::NativeLink { user: object.get_file_path(), native: native.clone() })
}
