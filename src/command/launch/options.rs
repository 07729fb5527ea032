//! The options that people's scripts pass to launchers, and how each family of MPIs spells them.

use morphmpi_loader::Family;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Program,
    Job,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Ranks,
    Folder(Scope),
    /// `NAME=VALUE`, or `NAME` for the launcher's own value.
    Export,
    /// `NAME VALUE` or `NAME=VALUE`.
    Set(Scope),
    Hosts,
    HostFile,
    Label,
    Universe,
    /// Spreads ranks over nodes, and without `-n` decides how many there are.
    Spread,
    /// Tunes another MPI, and asks for nothing that the engine needs.
    Tuning,
    Help,
    Version,
}

#[derive(Debug, PartialEq)]
pub struct Known {
    /// Each may follow one dash or two.
    names: &'static [&'static str],
    pub meaning: Meaning,
    pub values: usize,
    /// Empty where that launcher has no use for the option, or needs more than a new name.
    mpich: &'static str,
    open_mpi: &'static str,
}

const fn known(
    names: &'static [&'static str],
    meaning: Meaning,
    values: usize,
    mpich: &'static str,
    open_mpi: &'static str,
) -> Known {
    Known { names, meaning, values, mpich, open_mpi }
}

const OPTIONS: &[Known] = &[
    known(&["n", "np", "c"], Meaning::Ranks, 1, "-n", "-n"),
    known(&["wdir", "wd"], Meaning::Folder(Scope::Program), 1, "", ""),
    known(&["gwdir"], Meaning::Folder(Scope::Job), 1, "", ""),
    known(&["x"], Meaning::Export, 1, "", ""),
    known(&["env"], Meaning::Set(Scope::Program), 2, "", ""),
    known(&["genv"], Meaning::Set(Scope::Job), 2, "", ""),
    known(&["host", "H"], Meaning::Hosts, 1, "-host", "--host"),
    known(&["hosts"], Meaning::Hosts, 1, "-hosts", "--host"),
    known(&["hostfile", "f"], Meaning::HostFile, 1, "-f", "--hostfile"),
    known(&["machinefile"], Meaning::HostFile, 1, "-machinefile", "--machinefile"),
    known(&["l", "prepend-rank", "tag-output"], Meaning::Label, 0, "-prepend-rank", "--tag-output"),
    known(&["usize"], Meaning::Universe, 1, "-usize", ""),
    known(&["ppn", "N", "npernode"], Meaning::Spread, 1, "-ppn", "-N"),
    known(&["map-by"], Meaning::Spread, 1, "-map-by", "--map-by"),
    known(&["bind-to"], Meaning::Tuning, 1, "-bind-to", "--bind-to"),
    known(&["oversubscribe"], Meaning::Tuning, 0, "", "--oversubscribe"),
    known(&["allow-run-as-root"], Meaning::Tuning, 0, "", "--allow-run-as-root"),
    known(&["use-hwthread-cpus"], Meaning::Tuning, 0, "", "--use-hwthread-cpus"),
    known(&["q", "quiet"], Meaning::Tuning, 0, "", "--quiet"),
    known(&["mca"], Meaning::Tuning, 2, "", "--mca"),
    known(&["genvall"], Meaning::Tuning, 0, "-genvall", ""),
    known(&["envall"], Meaning::Tuning, 0, "-envall", ""),
    known(&["h", "help"], Meaning::Help, 0, "", ""),
    known(&["V", "version"], Meaning::Version, 0, "", ""),
];

impl Known {
    /// Looks up an option as it was typed.
    pub fn find(word: &str) -> Option<&'static Self> {
        let name = word.strip_prefix("--").or_else(|| word.strip_prefix('-'))?;
        // The case of a single letter matters: -n and -N differ.
        let fits = |known: &&str| *known == name || (name.len() > 1 && known.eq_ignore_ascii_case(name));
        OPTIONS.iter().find(|option| option.names.iter().any(fits))
    }

    pub fn spelling(&self, family: Family) -> Option<&'static str> {
        let spelling = match family {
            Family::Mpich => self.mpich,
            Family::OpenMpi => self.open_mpi,
        };
        Some(spelling).filter(|spelling| !spelling.is_empty())
    }
}
