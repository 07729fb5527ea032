//! A gfortran specs file, for builds that query the wrapper's flags and then run the compiler themselves.
//!
//! Such a build may add a kind flag that the query did not have, and gfortran accepts a module with other real kinds
//! without a diagnostic. The specs make the driver run each compile that has a kind flag under `morphmpi match-modules`.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;

use anyhow::Result;

use super::cache;
use super::family::{GNU_KIND_OPTIONS, GNU_WARNING_OPTION};
use crate::compiler::Compiler;
use crate::install::{joined, this_program};

/// Puts a backslash before each byte that could have a meaning in a spec.
fn escape_word(word: &OsStr) -> Vec<u8> {
    let escape_byte = |&byte: &u8| (!byte.is_ascii_alphanumeric()).then_some(b'\\').into_iter().chain([byte]);
    word.as_bytes().iter().flat_map(escape_byte).collect()
}

/// The `-specs` option for `compiler`. There is none if a path has a comma, at which the driver splits the command.
pub fn create_specs_option(compiler: &Compiler, native_integers: bool) -> Result<Option<OsString>> {
    let driver = [compiler.program.as_os_str()].into_iter().chain(compiler.leading.iter().map(OsString::as_os_str));
    let mut words = vec![this_program()?.into_os_string(), "match-modules".into()];
    words.extend(driver.map(|word| joined("--driver=", word)));
    words.extend(native_integers.then(|| "--native-integers".into()));
    if words.iter().any(|word| word.as_bytes().iter().any(|byte| b",\n{};".contains(byte))) {
        return Ok(None);
    }
    let command = words.iter().map(|word| escape_word(word)).collect::<Vec<_>>().join(&b',');
    let condition = GNU_KIND_OPTIONS.iter().map(|start| format!("{}*", &start[1..])).collect::<Vec<_>>().join("|");
    // FindMPI drops the wrapper's -W options, so the specs repeat that one for Fortran sources.
    let warnings = format!("%{{,f77|,f95|,f77-cpp-input|,f95-cpp-input:{GNU_WARNING_OPTION}}}");
    let start = format!("*cc1_options:\n+ {warnings}\n\n*self_spec:\n+ %{{{condition}:-wrapper ");
    let text = [start.as_bytes(), &command, b"}\n\n"].concat();
    let entry = cache::entry("specs", &text, |directory| Ok(fs::write(directory.join("specs"), &text)?))?;
    Ok(Some(joined("-specs=", entry.join("specs"))))
}
