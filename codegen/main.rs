//! `morphmpi-codegen DIR` writes the generated C and Fortran sources that the CMake build installs.

use std::error::Error;
use std::path::PathBuf;

use morphmpi_codegen::{Api, c, foreign, fortran, write};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: morphmpi-codegen DIR")?);
    let api = Api::load("api".as_ref())?;
    write(&folder, [("facade.c".into(), c::facade::source(&api))])?;
    write(&folder, foreign::shim::generate_files(&api))?;
    Ok(write(&folder, fortran::include::generate_files(&api))?)
}
