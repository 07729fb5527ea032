//! Keeps a backend's calls to its own `MPI_*` and `PMPI_*` functions inside it.
//!
//! The dynamic linker would send them to the facade or to a profiler, which come first in the program, with handles
//! that mean nothing there. `RTLD_DEEPBIND` would prevent that, but it also bypasses sanitizers and preloaded
//! allocators. So only the slots for those names are rewritten. A shim also defines the variables of a backend of its
//! own family, so beside one the slots for those are rewritten too.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::io;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::library::{Handle, exempt_from_audit};
use crate::native::{CORE, FACADE};
use crate::objects::{self, Object, Slot};
use crate::shim;

/// The Open MPI whose plugins are being opened. Its lock also keeps two threads from unsealing one page.
static PLUGIN_HOST: Mutex<Option<Handle>> = Mutex::new(None);

/// The shim, once it is visible to the whole program.
static SHIM: OnceLock<Handle> = OnceLock::new();

/// Makes the shim, if there is one, visible to the whole program, and returns whether there is one. A library that is
/// loaded later would otherwise bind to a backend with the soname that it needs.
pub(crate) fn publish_shim() -> Result<bool, String> {
    let Some(object) = shim::find_shim() else { return Ok(false) };
    let handle = Handle::open(&object.path, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_GLOBAL)?;
    SHIM.get_or_init(|| handle);
    Ok(true)
}

fn plugin_host() -> MutexGuard<'static, Option<Handle>> {
    PLUGIN_HOST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether a symbol is one of MPI's, in C or in any Fortran mangling.
fn is_mpi_name(symbol: &CStr) -> bool {
    let starts_with =
        |start: &[u8]| symbol.to_bytes().get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    [&b"mpi_"[..], b"pmpi_", b"mpix_", b"pmpix_"].into_iter().any(starts_with)
}

fn failure(error: io::Error) -> String {
    format!("its calls to itself cannot be redirected ({error})")
}

/// The files of the backend, which are bound once.
static BACKEND_FILES: OnceLock<Vec<PathBuf>> = OnceLock::new();

/// Binds the MPI names in `user` and in all that it depends on, apart from `bound_files`, to the definitions
/// in `backend`.
fn bind_to(backend: Handle, user: Handle, bound_files: &[PathBuf]) -> io::Result<()> {
    let is_in_shim = |symbol: &CStr| {
        SHIM.get().is_some_and(|handle| shim::is_interface_symbol(symbol) && handle.symbol(symbol).is_some())
    };
    let is_interposed = |slot: &Slot| !slot.is_variable && is_mpi_name(slot.symbol) || is_in_shim(slot.symbol);
    for object in objects::behind(user).into_iter().filter(|object| !bound_files.contains(&object.path)) {
        // SAFETY: `user` is open and keeps the object loaded.
        for slot in unsafe { object.slots() }.filter(is_interposed) {
            if let Some(definition) = backend.symbol(slot.symbol) {
                // SAFETY: this is the definition that the object was built against.
                unsafe { slot.bind(definition.as_ptr() as usize) }?;
            }
        }
    }
    Ok(())
}

pub(crate) fn own_calls(backend: Handle) -> Result<(), String> {
    let _guard = plugin_host();
    bind_to(backend, backend, &[]).map_err(failure)
}

/// Prepares for the plugins that Open MPI opens, during `MPI_Init` and later.
pub(crate) fn serve_plugins(backend: Handle, path: &Path, was_loaded: bool) -> Result<(), String> {
    // Some plugins use the library without naming it, so it must be visible to all; Open MPI 4 ends up making it so by
    // itself. The facade goes first, or code that is loaded privately or later would bind `MPI_Send` to Open MPI.
    // In a program that brought Open MPI along, those names are meant for it.
    if !was_loaded && SHIM.get().is_none() {
        publish_facade()?;
    }
    Handle::open(&exempt_from_audit(path), libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_GLOBAL)?;

    let mut host = plugin_host();
    *host = Some(backend);
    let opens_plugins = |object: &Object| object.name.starts_with("libopen-pal") || object.name.starts_with("libltdl");
    for object in objects::behind(backend).into_iter().filter(opens_plugins) {
        // SAFETY: the backend is never closed and keeps the object loaded.
        for slot in unsafe { object.slots() }.filter(|slot| slot.symbol == c"dlopen") {
            // SAFETY: `open_plugin` has the signature of `dlopen`.
            unsafe { slot.bind(open_plugin as *const () as usize) }.map_err(failure)?;
        }
    }
    Ok(())
}

/// Makes the facade visible to the whole program: the one that is loaded, else the one beside `libmorphmpi`.
fn publish_facade() -> Result<(), String> {
    let loaded = objects::loaded();
    let path_of = |start| loaded.iter().find(|object| object.name.starts_with(start)).map(|object| &object.path);
    let beside_core = || path_of(CORE).map(|core| core.with_file_name(FACADE)).filter(|path| path.exists());
    match path_of(FACADE).cloned().or_else(beside_core) {
        Some(facade) => Handle::open(&facade, libc::RTLD_LAZY | libc::RTLD_GLOBAL).map(drop),
        None => Ok(()),
    }
}

/// Stands in for `dlopen` in Open MPI.
unsafe extern "C" fn open_plugin(path: *const c_char, flags: c_int) -> *mut c_void {
    // SAFETY: these are the arguments that Open MPI meant for `dlopen`.
    let opened = unsafe { libc::dlopen(path, flags) };
    // A null path stands for the program, whose calls must go on reaching the facade.
    let Some(plugin) = NonNull::new(opened).filter(|_| !path.is_null()) else { return opened };
    let list_files = |backend| objects::behind(backend).into_iter().map(|object| object.path).collect();
    let bind_plugin = |backend| bind_to(backend, Handle(plugin), BACKEND_FILES.get_or_init(|| list_files(backend)));
    if plugin_host().is_some_and(|backend| bind_plugin(backend).is_err()) {
        // Open MPI does without a plugin that fails to open, which is better than one that calls the facade.
        // SAFETY: nothing else has the handle yet.
        unsafe { libc::dlclose(opened) };
        return std::ptr::null_mut();
    }
    opened
}
