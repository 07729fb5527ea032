//! The subcommands of `morphmpi` that serve builds which run a Fortran compiler themselves.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::ArgMatches;

use super::{IntegerSetting, ModuleOptions, Toolchain, is_module_directory, run_compiler};
use crate::compiler::{Compiler, Language, expand_response_files};
use crate::install::{Install, joined};
use crate::print;
use crate::wrapper::read_setting;

pub fn run_subcommand(name: &str, matches: &ArgMatches) -> Result<ExitCode> {
    let mut args = matches.get_many::<OsString>("command").expect("the command is required").cloned();
    let compiler = Compiler::at(Language::Fortran, &args.next().expect("the command has a first word"))?;
    let args: Vec<_> = args.collect();
    let (install, expanded) = (Install::locate()?, expand_response_files(&args));
    if name == "fortran-headers" {
        return print::answer([Toolchain::identify(&compiler)?.get_header_directory(&install, &expanded)]);
    }
    let integer_setting = match &*read_setting("MORPHMPI_INTEGER_KINDS") {
        value if value == "native" || matches.get_flag("native-integers") => IntegerSetting::Native,
        "promoted" => IntegerSetting::Promoted,
        _ => IntegerSetting::Unset,
    };
    let native_integers = integer_setting == IntegerSetting::Native;
    match name {
        "modules" => {
            let options = ModuleOptions { native_integers, sees_flags: false };
            print::answer([Toolchain::identify(&compiler)?.modules(&install, &expanded, options)?])
        }
        "fortran-flags" => {
            let toolchain = Toolchain::identify(&compiler)?;
            let flags = toolchain.flags().iter().map(OsString::from);
            print::answer(flags.chain(toolchain.create_specs_option(native_integers)?).collect::<Vec<_>>())
        }
        _ => {
            let driver = matches.get_many::<OsString>("driver").map(|mut words| Compiler {
                program: words.next().expect("an option that is present has a value").into(),
                leading: words.cloned().collect(),
            });
            let options = ModuleOptions { native_integers, sees_flags: true };
            let directories = match_directories(&install, driver.as_ref().unwrap_or(&compiler), &expanded, options)?;
            run_compiler(&install, &compiler, &[directories, args].concat(), integer_setting)
        }
    }
}

/// For each of MorphMPI's directories that a compile with `args` searches, the `-I` option for the one that suits it.
///
/// CMake knows a file's final flags only when it builds, so its package installs this as a compiler launcher.
fn match_directories(
    install: &Install,
    driver: &Compiler,
    args: &[OsString],
    options: ModuleOptions,
) -> Result<Vec<OsString>> {
    let values = args.iter().map(|arg| arg.as_bytes().strip_prefix(b"-I").unwrap_or(arg.as_bytes()));
    let searched: Vec<_> = values.map(|value| Path::new(OsStr::from_bytes(value))).collect();
    let mut directories = Vec::new();
    if searched.iter().any(|directory| is_module_directory(directory)) {
        directories.push(Toolchain::identify(driver)?.modules(install, args, options)?);
    }
    let include = install.include();
    if searched.iter().any(|directory| directory.parent() == Some(&include) && directory.join("mpif.h").is_file()) {
        directories.push(Toolchain::identify(driver)?.get_header_directory(install, args));
    }
    directories.retain(|directory| !searched.contains(&directory.as_path()));
    Ok(directories.into_iter().map(|directory| joined("-I", directory)).collect())
}
