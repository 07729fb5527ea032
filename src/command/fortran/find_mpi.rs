//! Serves the queries of CMake's FindMPI, which neither shows the wrapper the project's flags nor keeps all of its options.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::parent_id;
use std::{env, fs};

use crate::compiler::split;
use crate::install::joined;

/// FindMPI keeps only the options that start with `-f`, and stores them in a CMake list, where a semicolon separates two
/// options. `-fident` is gfortran's default.
pub const OPTION_PREFIX: &str = "-fident;";

/// The `cmake` process that is running the query.
pub struct FindMpi {
    command_line: Vec<u8>,
}

impl FindMpi {
    /// FindMPI sets `MPICH_FC` while it queries a wrapper.
    pub fn detect() -> Option<Self> {
        env::var_os("MPICH_FC")?;
        fs::read_to_string(format!("/proc/{}/comm", parent_id())).ok().filter(|name| name.contains("cmake"))?;
        Some(Self { command_line: fs::read(format!("/proc/{}/cmdline", parent_id())).ok()? })
    }

    /// `CMAKE_Fortran_FLAGS` as the command line gives it, or else `FFLAGS`, from which CMake initialises it.
    pub fn list_project_flags(&self) -> Vec<OsString> {
        let find_value = |arg: &[u8]| {
            let rest = arg.strip_prefix(b"-D").unwrap_or(arg).strip_prefix(b"CMAKE_Fortran_FLAGS")?;
            split(rest.strip_prefix(b"=").or_else(|| rest.strip_prefix(b":STRING="))?)
        };
        let from_command_line = self.command_line.rsplit(|byte| *byte == 0).find_map(find_value);
        from_command_line.or_else(|| split(env::var_os("FFLAGS")?.as_bytes())).unwrap_or_default()
    }
}

/// gfortran's `option` in a form that FindMPI keeps. There is none if it would be cut, or would need quotes.
pub fn format_option(option: &OsStr) -> Option<OsString> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-./=@_".contains(byte) || !byte.is_ascii();
    option.as_bytes().iter().all(is_plain).then(|| joined(OPTION_PREFIX, option))
}
