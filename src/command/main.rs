//! The `morphmpi` command. It is also the compiler wrappers and the launcher, according to the name it is run by.

mod backends;
mod cli;
mod compiler;
mod doctor;
mod fortran;
mod install;
mod launch;
mod print;
mod wrapper;

use std::env;
use std::path::Path;
use std::process::ExitCode;

use wrapper::Wrapper;

/// What a name of this program stands for.
#[derive(Clone, Copy)]
enum Role {
    Wrapper(Wrapper),
    Launcher,
}

impl Role {
    /// Goes by the stem, since distributions add a suffix to tell MPIs apart: `mpicc.morphmpi`.
    fn named(program: &Path) -> Option<Self> {
        match program.file_stem()?.to_str()? {
            "mpiexec" | "mpirun" => Some(Self::Launcher),
            name => Wrapper::from_name(name).map(Self::Wrapper),
        }
    }
}

fn main() -> ExitCode {
    let mut args = env::args_os();
    let outcome = match args.next().and_then(|program| Role::named(program.as_ref())) {
        Some(Role::Wrapper(wrapper)) => wrapper::run(wrapper, args.collect()),
        Some(Role::Launcher) => launch::run(args.collect()),
        None => cli::run(),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("morphmpi: {error:#}");
        ExitCode::FAILURE
    })
}
