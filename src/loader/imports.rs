//! The functions that the program and the backend import through the dynamic linker.

use std::ffi::CStr;

use crate::native::is_native_library;
use crate::{Library, objects};

/// Whether the program or a loaded library imports a function whose name, in lower case, contains one of `patterns`.
pub fn program_imports(patterns: &[&str]) -> bool {
    let is_match = |symbol: &CStr| {
        let symbol = symbol.to_string_lossy().to_ascii_lowercase();
        patterns.iter().any(|pattern| symbol.contains(pattern))
    };
    let mut objects = objects::loaded();
    // An MPI's own libraries refer to every function.
    objects.retain(|object| !object.name.starts_with("libmorphmpi") && !is_native_library(&object.name));
    // SAFETY: this runs while MPI starts, when the program must not unload libraries concurrently.
    objects.iter().any(|object| unsafe { object.slots() }.any(|slot| is_match(slot.symbol)))
}

impl Library {
    /// Redirects the calls of `symbol` in the MPI's own libraries to `function`.
    ///
    /// # Safety
    /// `function` must have the signature of `symbol`, and the MPI must not be initialised yet.
    pub unsafe fn redirect_import(&self, symbol: &CStr, function: usize) -> std::io::Result<()> {
        let objects = self.handle.map_or_default(objects::behind);
        for object in objects.iter().filter(|object| is_native_library(&object.name)) {
            // SAFETY: the backend is never closed and keeps the object loaded. The caller guarantees the signature.
            unsafe { object.slots().filter(|slot| slot.symbol == symbol).try_for_each(|slot| slot.bind(function)) }?;
        }
        Ok(())
    }
}
