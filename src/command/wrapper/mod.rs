//! `mpicc`, `mpicxx` and `mpifort`: run the user's compiler with the flags that MorphMPI needs.

mod names;
mod request;
mod show;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};

use crate::compiler::{Compiler, read_flag_variables};
use crate::fortran::find_mpi::{self, FindMpi};
use crate::fortran::{IntegerSetting, ModuleOptions, Toolchain, run_compiler};
use crate::install::{Install, joined};
use crate::print;
pub use names::{Language, Wrapper};
pub use request::read_setting;
use request::{Query, Request};

/// Meson reads the first version number, compares it with a project's requirement, and prefers the wrapper on `PATH` with
/// the highest one. So the version of the MPI standard comes before MorphMPI's own.
const VERSION_LINE: &str = concat!("MPI 5.0.0 (MorphMPI ", env!("CARGO_PKG_VERSION"), ")");

pub fn run(wrapper: Wrapper, args: Vec<OsString>) -> Result<ExitCode> {
    let language = wrapper.language;
    match args.as_slice() {
        [only] if only == "--help" => return print_help(),
        [only] if only == "--version" => return version(wrapper),
        _ => {}
    }
    let environment_flags = read_flag_variables(wrapper.flag_variables)?;
    let request = Request::parse(language, [environment_flags.clone(), args].concat())?;
    match request.query {
        Some(Query::Help) => return print_help(),
        Some(Query::Version) => return print::answer([VERSION_LINE]),
        _ => {}
    }
    let install = Install::locate()?;
    let compiler = Compiler::select(wrapper, request.compiler.as_deref())?;

    // Options precede the user's, which can then override them. Include directories follow the user's.
    let mut options = Vec::new();
    let headers = if request.with_facade { install.include() } else { install.prefixed_include() };
    let mut include_flags = vec![joined("-I", headers)];
    if language == Language::Fortran && request.compiles_fortran() {
        add_fortran_flags(&install, &compiler, &request, &mut options, &mut include_flags)?;
    }
    let libraries = if request.links() { link_flags(&install, &request)? } else { Vec::new() };
    if request.with_facade && request.links() && request.has_inputs() {
        // As the first directory, it resolves `-lmpi` even if the command line names a directory of another MPI.
        options.push(joined("-L", install.get_stub_library_directory()));
    }

    let integer_setting = request.get_integer_setting();
    let command = |options, include_flags, libraries| [options, request.args, include_flags, libraries].concat();
    match request.query {
        None if language == Language::Fortran => {
            run_compiler(&install, &compiler, &command(options, include_flags, libraries), integer_setting)
        }
        None => Err(compiler.exec(&command(options, include_flags, libraries))),
        Some(Query::Command) => {
            show::print(&[compiler.get_display_command(), command(options, include_flags, libraries)].concat())
        }
        Some(Query::Compiler) => show::print(&compiler.get_display_command()),
        Some(Query::CompileFlags) => show::print(&[options, environment_flags, include_flags].concat()),
        Some(Query::LinkFlags) => show::print(&libraries),
        Some(Query::IncludeDirectories) => show::print_option_values("-I", &include_flags),
        Some(Query::LibraryDirectories) => show::print_option_values("-L", &libraries),
        Some(Query::Libraries) => show::print_option_values("-l", &libraries),
        Some(Query::Help | Query::Version) => unreachable!("these queries have returned above"),
    }
}

fn add_fortran_flags(
    install: &Install,
    compiler: &Compiler,
    request: &Request,
    options: &mut Vec<OsString>,
    include_flags: &mut Vec<OsString>,
) -> Result<()> {
    let toolchain = Toolchain::identify(compiler)?;
    let (native_integers, sees_flags) =
        (request.get_integer_setting() == IntegerSetting::Native, request.query.is_none());
    let caller = if sees_flags { None } else { FindMpi::detect() };
    let args = [caller.as_ref().map_or_default(FindMpi::list_project_flags), request.expanded.clone()].concat();
    options.extend(toolchain.flags().iter().map(OsString::from));
    if !sees_flags && let Some(specs) = toolchain.create_specs_option(native_integers)? {
        options.extend(if caller.is_some() { find_mpi::format_option(&specs) } else { Some(specs) });
    }
    if request.with_facade {
        include_flags.insert(0, joined("-I", toolchain.get_header_directory(install, &args)));
    }
    if request.with_modules {
        let modules = toolchain.modules(install, &args, ModuleOptions { native_integers, sees_flags })?;
        include_flags.push(joined("-I", modules));
    }
    Ok(())
}

fn print_help() -> Result<ExitCode> {
    print::answer([include_str!("help.txt").trim_end()])
}

/// The compiler's text comes first and unchanged, because builds recognise the compiler by it.
fn version(wrapper: Wrapper) -> Result<ExitCode> {
    let ask = || -> Result<_> { Ok(Compiler::select(wrapper, None)?.command().arg("--version").status()?) };
    let status = ask();
    print::lines([concat!("MorphMPI ", env!("CARGO_PKG_VERSION"))])?;
    Ok(if status?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn link_flags(install: &Install, request: &Request) -> Result<Vec<OsString>> {
    let lib = install.lib().into_os_string();
    let (libraries, run_path, last): (&[_], _, _) = match (request.is_static, request.with_facade) {
        (true, true) => (&["morphmpi_static"], Vec::new(), install.static_flags()?),
        (true, false) => bail!("a static MorphMPI hides its MPI, so no native library can share it. Link dynamically."),
        (false, true) => (&["morphmpi_std", "morphmpi"], run_path(&lib)?, Vec::new()),
        (false, false) => (&["morphmpi"], run_path(&lib)?, Vec::new()),
    };
    let run_path = if request.with_run_path { run_path } else { Vec::new() };
    let directory = if request.with_facade { install.lib() } else { install.get_prefixed_library_directory() };
    // The kinds objects call into libmorphmpi, so under --as-needed they have to come before it.
    let libraries = request.kind_libraries.iter().chain(&["morphmpi_kinds"]).chain(libraries);
    Ok([vec![joined("-L", directory)], run_path, libraries.map(|name| joined("-l", name)).collect(), last].concat())
}

fn run_path(folder: &OsStr) -> Result<Vec<OsString>> {
    ensure!(
        !folder.as_bytes().contains(&b':'),
        "a program could not find its libraries in {}, as a colon separates the directories of a run path. \
         Move MorphMPI to a path without one.",
        folder.display()
    );
    Ok(if folder.as_bytes().contains(&b',') {
        vec!["-Xlinker".into(), "-rpath".into(), "-Xlinker".into(), folder.into()]
    } else {
        vec![joined("-Wl,-rpath,", folder)]
    })
}
