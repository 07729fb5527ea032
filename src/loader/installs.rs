//! Finds the libraries and launchers of the MPIs that are installed.

use std::env;
use std::path::{Path, PathBuf};

use crate::native::STANDARD_ABI;
use crate::privilege::{privileged, trusted_variable};
use crate::{Error, Family, Library};

const FAMILIES: [Family; 2] = [Family::Mpich, Family::OpenMpi];
const SYSTEM_PREFIXES: [&str; 2] = ["/usr/local", "/usr"];
/// Names that any MPI gives its commands, and MorphMPI too.
const COMMON_COMMANDS: [&str; 3] = ["mpiexec", "mpirun", "mpicc"];
/// Where MorphMPI installs its facade under the standard ABI's name.
const OWN_STANDARD_ABI_FOLDER: &str = "morphmpi-abi";
/// The target of `libmpi.so` and the other aliases in MorphMPI's own library directory.
const OWN_LINKER_SCRIPT: &str = "libmorphmpi.ld";

impl Family {
    /// Versioned names, because the plain `libmpi.so` may be missing, a linker script, or another MPI's.
    fn sonames(self) -> &'static [&'static str] {
        match self {
            Self::Mpich => &["libmpich.so.12", "libmpi.so.12", "libmpi.so.0", "libmpi_cray.so.12"],
            Self::OpenMpi => &["libmpi.so.40"],
        }
    }

    /// Launchers' names, starting with those that stay right when several MPIs share a folder.
    fn launchers(self) -> &'static [&'static str] {
        match self {
            Self::Mpich => &["mpiexec.hydra", "mpiexec.mpich", "mpiexec", "mpirun"],
            Self::OpenMpi => &["mpiexec.openmpi", "mpiexec", "mpirun"],
        }
    }

    /// The family that a program belongs to, going by the name of its file once links are followed.
    pub(crate) fn of_program(program: &Path) -> Option<Self> {
        match program.file_name()?.to_str()? {
            "hydra_pmi_proxy" | "mpiexec.hydra" | "mpiexec.gforker" | "mpicc.mpich" => Some(Self::Mpich),
            "orterun" | "orted" | "prte" | "prted" | "prterun" | "opal_wrapper" => Some(Self::OpenMpi),
            _ => None,
        }
    }
}

/// The sonames of the libraries that can be backends.
pub(crate) fn library_names() -> impl Iterator<Item = &'static str> {
    FAMILIES.iter().flat_map(|family| family.sonames()).copied().chain([STANDARD_ABI])
}

fn library_folders(prefix: &Path) -> [PathBuf; 4] {
    let cpu = match env::consts::ARCH {
        "powerpc64" if cfg!(target_endian = "little") => "powerpc64le",
        cpu => cpu,
    };
    [&format!("lib/{cpu}-linux-gnu"), "lib64", "lib", "lib/release"].map(|folder| prefix.join(folder))
}

fn folders_in(variable: &str) -> Vec<PathBuf> {
    let value = trusted_variable(variable).unwrap_or_default();
    env::split_paths(&value).filter(|folder| !folder.as_os_str().is_empty()).collect()
}

fn first_file(folders: impl IntoIterator<Item = PathBuf>, names: &[impl AsRef<Path>]) -> Option<PathBuf> {
    let resolve_library = |path: PathBuf| path.canonicalize().ok().filter(|file| !file.ends_with(OWN_LINKER_SCRIPT));
    folders.into_iter().find_map(|folder| names.iter().find_map(|name| resolve_library(folder.join(name))))
}

fn system_folders() -> impl Iterator<Item = PathBuf> {
    let standard = SYSTEM_PREFIXES.iter().flat_map(|prefix| library_folders(Path::new(prefix)));
    folders_in("LD_LIBRARY_PATH").into_iter().chain(standard)
}

/// The file behind a command, unless it is one of MorphMPI's.
fn foreign_program(command: &Path) -> Option<PathBuf> {
    let program = command.canonicalize().ok()?;
    let size = |path: &Path| path.metadata().ok().map(|metadata| metadata.len());
    // Comparing sizes also recognises the copies that an archive without links leaves.
    (size(&program) != size(&program.with_file_name("morphmpi"))).then_some(program)
}

fn prefix_of(program: &Path) -> Option<&Path> {
    program.parent()?.parent()
}

/// A library given by its bare file name.
pub(crate) fn by_file_name(name: &Path) -> Option<PathBuf> {
    first_file(system_folders(), &[name]).filter(|path| path.is_file())
}

/// The library in an install prefix or library folder. Among several, `preferred` wins, then that of its `mpiexec`.
pub(crate) fn in_prefix(prefix: &Path, preferred: Option<Family>) -> Option<PathBuf> {
    let folders = || library_folders(prefix).into_iter().chain([prefix.to_owned()]);
    let default = foreign_program(&prefix.join("bin/mpiexec")).and_then(|program| Family::of_program(&program));
    let mut families = preferred.into_iter().chain(default).chain(FAMILIES);
    families
        .find_map(|family| first_file(folders(), family.sonames()))
        .or_else(|| first_file(folders(), &[STANDARD_ABI, "libmpi.so"]))
}

/// The library folders of the MPIs whose commands may be on `PATH`, then the library path and the system's folders.
fn searched_folders() -> impl Iterator<Item = PathBuf> {
    let prefixes = folders_in("PATH").into_iter().filter_map(|folder| Some(folder.parent()?.to_owned()));
    prefixes.flat_map(|prefix| library_folders(&prefix)).chain(system_folders())
}

/// The library of every MPI in the folders that are searched, in their order. Nothing is opened.
pub fn installed() -> Vec<PathBuf> {
    let mut found = Vec::new();
    for folder in searched_folders() {
        let among = |names: &[&str]| first_file([folder.clone()], names);
        let own: Vec<_> = FAMILIES.iter().filter_map(|family| among(family.sonames())).collect();
        // An MPI's standard-ABI twin is no further MPI.
        let other = among(&[STANDARD_ABI]).filter(|_| own.is_empty() && !folder.ends_with(OWN_STANDARD_ABI_FOLDER));
        for library in own.into_iter().chain(other) {
            if !found.contains(&library) {
                found.push(library);
            }
        }
    }
    found
}

/// A family's library: the one beside `launcher`, else beside a folder on `PATH`, else on the library path.
pub(crate) fn of_family(family: Family, launcher: Option<&Path>) -> Result<PathBuf, Error> {
    let beside_launcher = launcher.filter(|_| !privileged()).and_then(prefix_of);
    first_file(beside_launcher.into_iter().flat_map(library_folders).chain(searched_folders()), family.sonames())
        .ok_or(Error::FamilyNotFound(family))
}

/// The library of the first MPI on `PATH`, passing over MorphMPI's own commands.
pub fn on_path() -> Result<PathBuf, Error> {
    folders_in("PATH")
        .iter()
        .flat_map(|folder| COMMON_COMMANDS.map(|command| folder.join(command)))
        .filter_map(|command| foreign_program(&command))
        .find_map(|program| in_prefix(prefix_of(&program)?, Family::of_program(&program)))
        .ok_or(Error::NoneOnPath)
}

/// The launcher that was installed with `library`, and its family.
pub fn launcher_of(library: &Library) -> Result<(PathBuf, Family), Error> {
    let missing = || Error::LauncherNotFound { description: library.description().into(), path: library.path().into() };
    let family = library.family().ok_or_else(missing)?;
    let fits = |command: &PathBuf| {
        foreign_program(command).is_some_and(|program| Family::of_program(&program).is_none_or(|own| own == family))
    };
    // The library is at most two folders below its prefix.
    let prefixes = library.path().ancestors().skip(1).take(3);
    let mut commands =
        prefixes.flat_map(|prefix| family.launchers().iter().map(move |name| prefix.join("bin").join(name)));
    Ok((commands.find(fits).ok_or_else(missing)?, family))
}
