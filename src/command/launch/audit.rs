//! Sets `LD_AUDIT`, so that a program that was built for another MPI loads MorphMPI in its place.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail, ensure};
use morphmpi_loader::{Family, Linkage, inspect_linkage};

use super::program;
use crate::install::this_program;

const AUDIT_VARIABLE: &str = "LD_AUDIT";
const VALGRIND_VARIABLE: &str = "VALGRIND_OPTS";
const REDIRECT_VARIABLE: &str = "MORPHMPI_REDIRECT";
const AUDIT_LIBRARY: &str = "libmorphmpi_audit.so.1";

fn is_redirection_enabled(setting: &OsStr) -> Result<bool> {
    match setting.to_string_lossy().trim().to_lowercase().as_str() {
        "" | "1" | "on" | "yes" | "true" => Ok(true),
        "0" | "off" | "no" | "false" => Ok(false),
        _ => bail!("{REDIRECT_VARIABLE} is {setting:?}; set it to `on` or `off`"),
    }
}

/// Whether `command` has Valgrind run a program that is linked with MorphMPI.
fn is_morphmpi_under_valgrind(command: &[OsString]) -> bool {
    let program = command[1..].iter().find(|word| !word.as_encoded_bytes().starts_with(b"-"));
    Path::new(&command[0]).ends_with("valgrind")
        && program.is_some_and(|program| inspect_linkage(program.as_ref()) == Linkage::MorphMpi)
}

/// Returns the variables to set for `command`, whose file is `program`. `find_variable` gives the values that the
/// launcher's options set for it, and `launcher_family` the MPI whose launcher starts it.
pub fn compute_variables(
    program: &Path,
    command: &[OsString],
    launcher_family: Option<Family>,
    find_variable: impl Fn(&str) -> Option<OsString>,
) -> Result<Vec<(OsString, OsString)>> {
    let get_variable = |name| find_variable(name).or_else(|| env::var_os(name)).unwrap_or_default();
    if !is_redirection_enabled(&get_variable(REDIRECT_VARIABLE))? || is_morphmpi_under_valgrind(command) {
        return Ok(Vec::new());
    }
    let linkage = inspect_linkage(program);
    match linkage {
        Linkage::MorphMpi => return Ok(Vec::new()),
        Linkage::Static(family) if launcher_family != Some(family) => bail!(
            "{} is statically linked with {family}, which MorphMPI cannot replace, so each rank would run as a separate \
             job. Link it dynamically, or launch it with that MPI's own mpiexec.",
            program.display()
        ),
        _ => {}
    }
    let this_program = this_program()?;
    let library = this_program.ancestors().nth(2).unwrap_or(&this_program).join("lib").join(AUDIT_LIBRARY);
    // The variable is a list with colons, and has no way to quote one.
    if !library.is_file() || library.as_os_str().as_encoded_bytes().contains(&b':') {
        ensure!(
            linkage != Linkage::Dynamic,
            "{} was built for another MPI, and needs {}, which is missing or has a colon in its path. Install MorphMPI \
             completely, under a path without a colon.",
            program.display(),
            library.display()
        );
        return Ok(Vec::new());
    }
    let inherited = get_variable(AUDIT_VARIABLE);
    let is_other_library = |path: &std::path::PathBuf| !path.as_os_str().is_empty() && !path.ends_with(AUDIT_LIBRARY);
    let libraries = env::join_paths(env::split_paths(&inherited).filter(is_other_library).chain([library]))?;
    // Beside any audit library, the clean-up that Valgrind asks of glibc at exit makes two invalid frees.
    let mut valgrind_options = OsString::from("--run-libc-freeres=no ");
    valgrind_options.push(get_variable(VALGRIND_VARIABLE));
    Ok(vec![(AUDIT_VARIABLE.into(), libraries), (VALGRIND_VARIABLE.into(), valgrind_options)])
}

/// `morphmpi exec`: replaces this process with `command`. Returns only if that fails.
pub fn exec_command(command: &[OsString]) -> Result<ExitCode> {
    let program = program::find(&command[0], &env::var_os("PATH").unwrap_or_default(), [".".into()])?;
    let variables = compute_variables(&program, command, None, |_| None)?;
    let error = Command::new(&program).arg0(&command[0]).args(&command[1..]).envs(variables).exec();
    Err(error).with_context(|| format!("cannot run {}", program.display()))
}
