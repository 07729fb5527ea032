//! `mpiexec` and `mpirun`: start a job on the built-in engine, or hand it to the chosen MPI's launcher.

mod audit;
mod handover;
mod hosts;
mod lines;
mod options;
mod output;
mod program;
mod request;
mod signals;
mod spawn;
mod supervisor;
mod verdict;

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, bail};
use morphmpi_engine::job::ADOPT_OPTION;
use morphmpi_loader::{BACKEND_VARIABLE, Target};

pub use audit::exec_command;
use hosts::Placement;
use request::{Action, Request};

/// Runs the launcher with the arguments that follow its name. It forks, so no other thread may be running.
pub fn run(args: Vec<OsString>) -> Result<ExitCode> {
    if let [option, parent, descriptor, inode] = &args[..]
        && option == ADOPT_OPTION
    {
        let parent = parent.to_string_lossy().parse()?;
        return supervisor::adopt(parent, descriptor.to_string_lossy().parse()?, inode.to_string_lossy().parse()?);
    }
    let text = match request::parse(args)? {
        Action::Launch(request) => return launch(&request),
        Action::Help => include_str!("help.txt"),
        Action::Version => concat!("mpiexec (MorphMPI) ", env!("CARGO_PKG_VERSION"), "\n"),
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn launch(request: &Request) -> Result<ExitCode> {
    // Only the setting counts here. A launcher further up started this command, and not the new ranks.
    let setting = request.variable(BACKEND_VARIABLE).or_else(|| env::var_os(BACKEND_VARIABLE)).unwrap_or_default();
    let target = morphmpi_loader::named_target(&setting, None)?;
    if let Some(Target::Library(library)) = &target {
        return handover::exec(request, library);
    }
    if target == Some(Target::Linked) {
        bail!("MORPHMPI_BACKEND names the linked MPI. Start the job with that MPI's own launcher.");
    }
    let builtin = target.is_some();
    match hosts::placement(request)? {
        Placement::Here { slots } => supervisor::run(&program::plan(request, slots)?),
        Placement::Allocation(_) if builtin => supervisor::run(&program::plan(request, None)?),
        Placement::OtherHost(host) if builtin => bail!(
            "the job asks for the host {host}, but MORPHMPI_BACKEND names the built-in engine, which runs on this \
             machine alone. Unset MORPHMPI_BACKEND, or set it to an MPI that is installed on those hosts."
        ),
        Placement::OtherHost(host) => to_site(request, &format!("the job asks for the host {host}")),
        Placement::Allocation(sign) => to_site(request, &format!("this batch allocation has several nodes ({sign})")),
    }
}

fn to_site(request: &Request, reason: &str) -> Result<ExitCode> {
    match morphmpi_loader::on_path() {
        Ok(library) => handover::exec(request, &library),
        Err(error) => bail!(
            "{reason}, but the built-in engine runs on one machine, and {error} \
             To run every rank on this machine, give -host localhost and no other host."
        ),
    }
}
