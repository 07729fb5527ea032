//! Works out which launcher, if any, started this process as one of its ranks.

use std::path::{Path, PathBuf};
use std::{env, fmt};

use crate::Family;
use crate::parents::parents;

/// Holds the process id of MorphMPI's `mpiexec` in the ranks that it starts.
pub const LAUNCHER_VARIABLE: &str = "MORPHMPI_LAUNCHER";

const RANK_VARIABLES: [&str; 6] =
    ["PMI_RANK", "PMI_ID", "PMIX_RANK", "PALS_RANKID", "ALPS_APP_PE", "OMPI_COMM_WORLD_RANK"];
const SLURM_SIZE: &str = "SLURM_STEP_NUM_TASKS";
const OPEN_MPI_SIZE: &str = "OMPI_COMM_WORLD_SIZE";
const SIZE_VARIABLES: [&str; 4] = ["PMI_SIZE", SLURM_SIZE, "FLUX_JOB_SIZE", "JSM_NAMESPACE_SIZE"];
/// The programs that are the parents of ranks under launchers that belong to no MPI, and those launchers.
const SITE_LAUNCHERS: [(&str, &str); 2] = [("slurmstepd", "Slurm's srun"), ("flux-shell", "Flux")];

/// How the variables begin that tie a process to a job. Users' settings, such as `OMPI_MCA_btl`, are left out.
const JOB_VARIABLES: [&str; 14] = [
    "PMI_",
    "PMIX_",
    "PALS_",
    "ALPS_",
    "HYDI_",
    "MPI_LOCAL",
    "I_MPI_HYDRA_UUID",
    "SLURM_STEP",
    "OMPI_COMM_WORLD_",
    "OMPI_UNIVERSE_SIZE",
    "OMPI_APP_CTX_NUM_PROCS",
    "OMPI_MCA_orte_",
    "OMPI_MCA_ess",
    "OMPI_MCA_pmix",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Launcher {
    /// MorphMPI's own `mpiexec`.
    Own,
    /// An MPI's launcher, with its program if that can be seen. In a container it often cannot.
    Mpi(Family, Option<PathBuf>),
    /// A launcher that serves any MPI, such as `srun`, in words.
    Site(String),
}

/// The job that this process is a rank of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launch {
    pub launcher: Launcher,
    /// How many ranks the launcher says that it started.
    pub ranks: Option<usize>,
}

/// How this process came to run.
pub(crate) enum Origin {
    Alone,
    Rank(Launch),
    /// Started by a rank, whose launcher's variables it has inherited.
    ChildOfRank,
}

fn number(variable: &str) -> Option<usize> {
    env::var(variable).ok()?.trim().parse().ok()
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// The rank that an outside launcher gave this process.
pub(crate) fn rank() -> Option<usize> {
    RANK_VARIABLES.into_iter().find_map(number)
}

impl Launch {
    const OWN: Self = Self { launcher: Launcher::Own, ranks: None };

    /// The launch by a family's launcher, if its variables are there.
    fn by_mpi(family: Family, program: Option<PathBuf>) -> Option<Self> {
        let ranks = match family {
            // With `-pmi-port`, Hydra tells the size to the library alone.
            Family::Mpich if is_set("PMI_PORT") => number("PMI_SIZE"),
            Family::Mpich => Some(number("PMI_SIZE")?),
            Family::OpenMpi => Some(number(OPEN_MPI_SIZE)?),
        };
        Some(Self { launcher: Launcher::Mpi(family, program), ranks })
    }

    fn by_site(name: String) -> Self {
        Self { launcher: Launcher::Site(name), ranks: SIZE_VARIABLES.into_iter().find_map(number) }
    }

    pub(crate) fn family(&self) -> Option<Family> {
        match self.launcher {
            Launcher::Mpi(family, _) => Some(family),
            _ => None,
        }
    }

    pub(crate) fn program(&self) -> Option<&Path> {
        match &self.launcher {
            Launcher::Mpi(_, program) => program.as_deref(),
            _ => None,
        }
    }
}

impl fmt::Display for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.launcher {
            Launcher::Own => f.write_str("MorphMPI's mpiexec on the built-in engine")?,
            Launcher::Mpi(family, None) => write!(f, "{family}'s mpiexec")?,
            Launcher::Mpi(family, Some(program)) => write!(f, "{family}'s mpiexec ({})", program.display())?,
            Launcher::Site(name) => f.write_str(name)?,
        }
        match self.ranks {
            None => Ok(()),
            Some(1) => f.write_str(" with 1 rank"),
            Some(ranks) => write!(f, " with {ranks} ranks"),
        }
    }
}

/// Variables alone cannot tell: they are inherited, so under nested launchers several sets are there.
pub(crate) fn origin() -> Origin {
    let own = number(LAUNCHER_VARIABLE);
    let sign = RANK_VARIABLES
        .into_iter()
        .find(|variable| is_set(variable))
        .or_else(|| number(SLURM_SIZE).filter(|&tasks| tasks > 1).map(|_| SLURM_SIZE));
    if own.is_none() && sign.is_none() {
        return Origin::Alone;
    }
    for parent in parents() {
        if own == Some(parent.0 as usize) {
            return Origin::Rank(Launch::OWN);
        }
        let by_mpi = |program: PathBuf| Launch::by_mpi(Family::of_program(&program)?, Some(program));
        if let Some(launch) = parent.program().and_then(by_mpi) {
            return Origin::Rank(launch);
        }
        if parent.is_rank() {
            return Origin::ChildOfRank;
        }
        let name = parent.name();
        if let Some((_, launcher)) = SITE_LAUNCHERS.iter().find(|(program, _)| sign.is_some() && *program == name) {
            return Origin::Rank(Launch::by_site((*launcher).into()));
        }
    }
    Origin::Rank(sign.map_or(Launch::OWN, unseen_launch))
}

/// The launch when no launcher is among the visible parents, and `sign` is the variable that betrays it.
fn unseen_launch(sign: &str) -> Launch {
    Launch::by_mpi(Family::OpenMpi, None)
        .or_else(|| Launch::by_mpi(Family::Mpich, None).filter(|_| is_set("MPI_LOCALNRANKS")))
        .unwrap_or_else(|| Launch::by_site(format!("a launcher that sets {sign}")))
}

/// Removes the variables through which an MPI would try to join the job of this process's parent.
pub(crate) fn forget_inherited_job() {
    remove_variables(|name| {
        JOB_VARIABLES.iter().any(|start| name.starts_with(start)) && !name.starts_with("PMIX_MCA_")
    });
}

/// Keeps from the backend the variables whose names are `unwanted`.
pub(crate) fn remove_variables(unwanted: impl Fn(&str) -> bool) {
    for (name, _) in env::vars_os().filter(|(name, _)| unwanted(&name.to_string_lossy())) {
        // SAFETY: this runs inside `MPI_Init`, where every MPI changes the environment, so a program cannot have other
        // threads reading it.
        unsafe { env::remove_var(name) };
    }
}
