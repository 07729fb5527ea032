//! Runs a Fortran compiler, and inspects the files that it writes where the source or the flags call for that.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use super::family::{Family, has_wide_integers};
use super::{Toolchain, assumed_size, is_fortran_source, succeed, wide_integers};
use crate::compiler::{Compiler, expand_response_files};
use crate::install::Install;

/// What the build says of the integers that the program passes to MPI.
#[derive(Clone, Copy, PartialEq)]
pub enum IntegerSetting {
    Unset,
    Native,
    Promoted,
}

/// The symbols of a file, with the letters that `nm` gives their types.
pub struct Symbols(HashMap<String, char>);

impl Symbols {
    /// Returns nothing for a file that `nm` cannot read, such as assembly or LLVM bitcode.
    fn read(file: &Path) -> Option<Self> {
        let listing = succeed(Command::new("nm").args(["--portability", "--"]).arg(file)).ok()?;
        let parse =
            |line: &str| line.split_once(' ').and_then(|(name, rest)| Some((name.into(), rest.chars().next()?)));
        Some(Self(String::from_utf8_lossy(&listing.stdout).lines().filter_map(parse).collect()))
    }

    pub fn is_imported(&self, name: &str) -> bool {
        self.0.get(name) == Some(&'U')
    }

    pub fn defines_prefix(&self, prefix: &str) -> bool {
        self.0.iter().any(|(name, letter)| name.starts_with(prefix) && !matches!(letter, 'U' | 'w'))
    }
}

/// The files that a command with `args` writes, if it compiles or links.
fn list_outputs(args: &[OsString]) -> Vec<PathBuf> {
    let separate = args.windows(2).rfind(|pair| pair[0] == "-o").map(|pair| pair[1].as_os_str());
    let attached = || args.iter().filter_map(|arg| arg.as_bytes().strip_prefix(b"-o")).map(OsStr::from_bytes);
    let get_object = |source: &OsString| Some(Path::new(Path::new(source).file_name()?).with_extension("o"));
    match separate.or_else(|| attached().rfind(|path| Path::new(path).is_file())) {
        Some(path) => vec![path.into()],
        None if args.iter().any(|arg| arg == "-c") => {
            args.iter().filter(|arg| is_fortran_source(arg)).filter_map(get_object).collect()
        }
        None => vec!["a.out".into()],
    }
}

/// Runs `compiler` with `args`. With nothing to inspect, this process becomes the compiler.
pub fn run_compiler(
    install: &Install,
    compiler: &Compiler,
    args: &[OsString],
    integer_setting: IntegerSetting,
) -> Result<ExitCode> {
    let expanded = expand_response_files(args);
    let has_option = |options: &[&str]| expanded.iter().any(|arg| options.iter().any(|option| arg == option));
    let sources = expanded.iter().filter(|arg| is_fortran_source(arg));
    let mut candidates: Vec<_> = sources.clone().flat_map(|path| assumed_size::scan_source(path.as_ref())).collect();
    if !candidates.is_empty() && !Toolchain::identify(compiler).is_ok_and(|toolchain| toolchain.family == Family::Intel)
    {
        candidates.clear();
    }
    let is_wide = has_wide_integers(&expanded) && integer_setting != IntegerSetting::Native;
    let has_output = !has_option(&["-E", "-S", "-M", "-MM", "-fsyntax-only", "-syntax-only"]);
    if !has_output || !is_wide && candidates.is_empty() {
        return Err(compiler.exec(args));
    }

    let status = compiler.command().args(args).status();
    let status = status.with_context(|| format!("cannot run {}", compiler.program.display()))?;
    let lacks_setting = is_wide && integer_setting == IntegerSetting::Unset;
    if !status.success() {
        if lacks_setting && sources.count() > 0 {
            wide_integers::explain_failed_compile();
        }
        return Ok(ExitCode::from(status.code().unwrap_or(1) as u8));
    }
    for output in list_outputs(&expanded).into_iter().filter(|output| output.is_file()) {
        let Some(symbols) = Symbols::read(&output) else { continue };
        let api = install.load_api()?;
        if let Err(error) = assumed_size::check_candidates(&api, &candidates, &symbols) {
            // Otherwise `make` would take the file for up to date.
            fs::remove_file(output)?;
            return Err(error);
        }
        if is_wide && wide_integers::has_implicit_calls(&api, &symbols) {
            if has_option(&["-c"]) {
                wide_integers::add_marker(&output)?;
            } else if lacks_setting {
                wide_integers::warn_of_missing_setting(&output);
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}
