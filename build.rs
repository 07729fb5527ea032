//! Generates the library's Rust from the API table, and compiles its C files.

#[cfg(feature = "linked")]
#[path = "src/backend/linked/build.rs"]
mod linked;

use std::error::Error;
use std::path::PathBuf;

use morphmpi_codegen::{Api, rust, write};

const KINDS: &str = "src/ffi/fortran/kinds.c";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=api");
    println!("cargo::rerun-if-changed={KINDS}");
    let (api, folder) = (Api::load("api".as_ref())?, PathBuf::from(std::env::var("OUT_DIR")?));
    write(&folder, rust::files(&api))?;
    #[cfg(feature = "linked")]
    linked::probe(&api, &folder)?;
    // Nothing refers to its constructor, so the linker must be told to keep it.
    cc::Build::new().file(KINDS).link_lib_modifier("+whole-archive").compile("kinds");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libmorphmpi.so.1");
    // The backend keeps pointers into this library, so a plugin's dlclose must not unmap it.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    Ok(())
}
