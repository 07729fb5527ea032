//! Decides which backend to use, and refuses one that would split the job.

use std::path::PathBuf;

use crate::launch::{self, Origin};
use crate::privilege::trusted_variable;
use crate::{BACKEND_VARIABLE, Error, Launch, Launcher, Library, installs, named_target, native, objects, parents};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Builtin,
    /// The MPI that MorphMPI was compiled against.
    Linked,
    /// An outside MPI, by the absolute path of its library.
    Library(PathBuf),
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub target: Target,
    /// The job that this process is a rank of; nothing if it runs alone.
    pub launch: Option<Launch>,
    child_of_rank: bool,
    /// Whether `MORPHMPI_BACKEND` decided.
    named: bool,
    /// Whether the process came with an MPI, which rules out any other.
    came_with_mpi: bool,
}

/// Chooses by `MORPHMPI_BACKEND`, else by the MPI that the process came with, else by the launcher. It opens nothing and
/// changes nothing. `linked` says that MorphMPI was compiled against an MPI.
pub fn choose(linked: bool) -> Result<Choice, Error> {
    let (launch, child_of_rank) = match launch::origin() {
        Origin::Rank(launch) => (Some(launch), false),
        Origin::ChildOfRank => (None, true),
        Origin::Alone => (None, false),
    };
    let setting = trusted_variable(BACKEND_VARIABLE).unwrap_or_default();
    let present = if linked { Some(Target::Linked) } else { native::resident().map(Target::Library) };
    let came_with_mpi = present.is_some();
    let by_setting = named_target(&setting, launch.as_ref())?;
    let named = by_setting.is_some();
    let wanted = match (by_setting, present) {
        // Two MPIs in one process would take each other's symbols.
        (Some(Target::Library(named)), Some(_)) if !objects::is_loaded(&named) => return Err(Error::SecondMpi(named)),
        (Some(Target::Library(_)), Some(Target::Linked)) => Some(Target::Linked),
        (None, present) => present.filter(|_| launch.as_ref().is_none_or(|launch| launch.launcher != Launcher::Own)),
        (named, _) => named,
    };
    let target = match (wanted, &launch) {
        (Some(Target::Builtin), Some(launch)) if launch.launcher != Launcher::Own && launch.ranks != Some(1) => {
            let (backend, launcher) = ("the built-in engine".into(), "MorphMPI's mpiexec".into());
            return Err(Error::WrongLauncher { launch: launch.clone(), backend, launcher });
        }
        (Some(target), _) => target,
        (None, Some(launch)) => target_of(launch)?,
        (None, None) => Target::Builtin,
    };
    Ok(Choice { target, launch, child_of_rank, named, came_with_mpi })
}

fn target_of(launch: &Launch) -> Result<Target, Error> {
    match launch.launcher {
        Launcher::Own => Ok(Target::Builtin),
        Launcher::Mpi(family, _) => installs::of_family(family, launch.program()).map(Target::Library),
        Launcher::Site(_) => installs::on_path().map(Target::Library).or(Err(Error::NoneForLauncher(launch.clone()))),
    }
}

impl Choice {
    /// Why this backend was chosen, to follow "because".
    pub fn reason(&self) -> String {
        match &self.launch {
            _ if self.named => format!("{BACKEND_VARIABLE} names it"),
            _ if self.came_with_mpi && self.target != Target::Builtin => {
                "the program or its MorphMPI is linked with it".into()
            }
            Some(launch @ Launch { launcher: Launcher::Site(_), .. }) => {
                format!("it is the first MPI on PATH, and the job was started by {launch}")
            }
            Some(Launch { launcher: Launcher::Own, .. }) => "the job was started by MorphMPI's mpiexec".into(),
            Some(launch) => format!("the job was started by {launch}"),
            None if self.child_of_rank => "a rank of another job started the program".into(),
            None => "no launcher started the program".into(),
        }
    }

    /// Refuses a library that cannot work with the launcher. Call it just before the backend's `MPI_Init`: in a program
    /// that a rank has started, it also hides that rank's job from the backend.
    pub fn check_library(&self, library: &Library) -> Result<(), Error> {
        if self.child_of_rank {
            launch::forget_inherited_job();
        }
        let Some(launch) = &self.launch else { return Ok(()) };
        let launcher = match launch.launcher {
            Launcher::Own => "MORPHMPI_BACKEND set for mpiexec itself".into(),
            Launcher::Mpi(family, _) => match library.family() {
                Some(own) if own != family => format!("{own}'s mpiexec"),
                _ => return Ok(()),
            },
            Launcher::Site(_) => return Ok(()),
        };
        let (launch, backend) = (launch.clone(), library.description().into());
        Err(match self.came_with_mpi {
            true => Error::LinkedElsewhere { launch, backend },
            false => Error::WrongLauncher { launch, backend, launcher },
        })
    }

    /// Refuses a world that is smaller than the launcher's job, and otherwise records that this process is a rank. Call
    /// it once, after the start-up of any backend.
    pub fn check_world(&self, description: &str, world_size: usize) -> Result<(), Error> {
        let Some(launch) = &self.launch else { return Ok(()) };
        let least = match launch.launcher {
            Launcher::Own => None,
            _ => launch.ranks.or_else(|| Some(launch::rank()?.saturating_add(1))),
        };
        // A larger world is right: the parts of a heterogeneous job each count their own ranks.
        if least.is_some_and(|least| world_size < least) {
            return Err(Error::SplitJob { launch: launch.clone(), backend: description.into(), world_size });
        }
        parents::mark_as_rank();
        Ok(())
    }
}
