//! Replaces this process with an outside MPI's launcher, in that launcher's own words.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use morphmpi_loader::{BACKEND_VARIABLE, Family, Library};

use super::audit;
use super::program;
use super::request::{Request, Variables};

/// Returns only if that fails.
pub fn exec(request: &Request, library: &Path) -> Result<ExitCode> {
    // Opening it here reports a bad library once, and not from every rank.
    let library = Library::open(library)?;
    let (launcher, family) = morphmpi_loader::launcher_of(&library)?;
    let mut command = Command::new(&launcher);
    let audit_variables = compute_audit_variables(request, family)?;
    command.args(arguments(request, family, library.path(), &audit_variables)?).env(BACKEND_VARIABLE, library.path());
    // Processes that the job spawns inherit the launcher's environment.
    command.envs(audit_variables);
    Err(command.exec()).with_context(|| format!("cannot run {}", launcher.display()))
}

/// Returns the variables that load the audit library, for the whole job if any of its programs needs them.
fn compute_audit_variables(request: &Request, family: Family) -> Result<Vec<(OsString, OsString)>> {
    let mut variables = Vec::new();
    for part in &request.parts {
        let directories = request.folder_of(part).into_iter().map(PathBuf::from).chain([".".into()]);
        // The program may exist only on the other hosts.
        let file =
            program::find(&part.command[0], &env::var_os("PATH").unwrap_or_default(), directories).unwrap_or_default();
        variables.extend(audit::compute_variables(&file, &part.command, Some(family), |name| request.variable(name))?);
    }
    Ok(variables)
}

fn arguments(
    request: &Request,
    family: Family,
    library: &Path,
    audit_variables: &[(OsString, OsString)],
) -> Result<Vec<OsString>> {
    // Open MPI carries to other hosts only the variables that it is told about.
    let settings = env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"MORPHMPI_"));
    let mut shared: Variables = settings.map(|(name, _)| (name, None)).collect();
    shared.extend(request.variables.clone());
    shared.insert(BACKEND_VARIABLE.into(), Some(library.into()));
    shared.extend(audit_variables.iter().map(|(name, value)| (name.clone(), Some(value.clone()))));

    let mut words = Vec::new();
    if family == Family::Mpich {
        words.extend(hydra_variables("-genv", &shared));
    }
    for (index, part) in request.parts.iter().enumerate() {
        if index > 0 {
            words.push(":".into());
        }
        let mut own = part.variables.clone();
        own.remove(OsStr::new(BACKEND_VARIABLE));
        match family {
            Family::Mpich => words.extend(hydra_variables("-env", &own)),
            Family::OpenMpi => words.extend(open_mpi_variables(shared.clone().into_iter().chain(own).collect())),
        }
        // Hydra would give the first program's folder to those that have none.
        if request.parts.iter().any(|part| request.folder_of(part).is_some()) {
            let folder = request.folder_of(part).map_or_else(env::current_dir, path::absolute)?;
            words.extend(["-wdir".into(), folder.into()]);
        }
        for given in &part.options {
            let spelling = match given.known {
                Some(known) => known.spelling(family).map(OsString::from),
                None => Some(given.word.clone()),
            };
            words.extend(spelling.into_iter().flat_map(|word| [word].into_iter().chain(given.values.clone())));
        }
        words.extend(part.command.iter().cloned());
    }
    Ok(words)
}

/// Hydra passes on its whole environment, so only new values need an option.
fn hydra_variables(option: &str, variables: &Variables) -> Vec<OsString> {
    variables.iter().filter_map(|(name, value)| Some([option.into(), name.clone(), value.clone()?])).flatten().collect()
}

fn open_mpi_variables(variables: Variables) -> impl Iterator<Item = OsString> {
    variables.into_iter().flat_map(|(mut word, value)| {
        word.extend(value.into_iter().flat_map(|value| ["=".into(), value]));
        ["-x".into(), word]
    })
}
