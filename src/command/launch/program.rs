//! Turns a request into the programs to start on the engine. What can be refused is refused before any rank starts.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use morphmpi_engine::job::UNIVERSE_VARIABLE;
use nix::unistd::{AccessFlags, access};

use super::audit;
use super::options::Meaning;
use super::request::{Given, Part, Request};

pub struct Plan {
    pub programs: Vec<Program>,
    /// Whether lines of output begin with their rank.
    pub labelled: bool,
    /// `MPI_UNIVERSE_SIZE`, if the command line or the allocation says it.
    pub universe: Option<usize>,
}

pub struct Program {
    pub ranks: usize,
    pub file: PathBuf,
    pub words: Vec<OsString>,
    pub folder: Option<PathBuf>,
    pub variables: Vec<(OsString, OsString)>,
}

impl Plan {
    pub fn ranks(&self) -> usize {
        self.programs.iter().map(|program| program.ranks).fold(0, usize::saturating_add)
    }
}

/// `slots` is the number of ranks for a lone program that has no `-n`.
pub fn plan(request: &Request, slots: Option<usize>) -> Result<Plan> {
    if let Some(given) = request.parts.iter().flat_map(|part| &part.options).find(|given| given.known.is_none()) {
        bail!(
            "the built-in engine's launcher has no option {}. See mpiexec --help, or set MORPHMPI_BACKEND to the MPI \
             that it is meant for.",
            given.word.display()
        );
    }
    let default_ranks = slots.filter(|_| request.parts.len() == 1).unwrap_or(1);
    let programs =
        request.parts.iter().map(|part| Program::new(request, part, default_ranks)).collect::<Result<_>>()?;
    let universe = request.options(Meaning::Universe).last().map(number_of_ranks).transpose()?;
    let universe = universe.or(slots.filter(|_| env::var_os(UNIVERSE_VARIABLE).is_none()));
    Ok(Plan { programs, labelled: request.options(Meaning::Label).next().is_some(), universe })
}

fn number_of_ranks(given: &Given) -> Result<usize> {
    let text = given.values[0].to_string_lossy();
    let ranks = text.trim().parse().ok().filter(|&ranks| ranks > 0);
    ranks.with_context(|| format!("{} needs a number of ranks from 1 up, not {text:?}", given.word.display()))
}

impl Program {
    fn new(request: &Request, part: &Part, default_ranks: usize) -> Result<Self> {
        let ranks = match (part.options(Meaning::Ranks).last(), request.options(Meaning::Spread).next()) {
            (Some(given), _) => number_of_ranks(given)?,
            (None, Some(spread)) => bail!("on the built-in engine, {} needs -n beside it", spread.word.display()),
            (None, None) => default_ranks,
        };
        let folder = request.folder_of(part).map(|folder| usable_folder(folder)).transpose()?;
        let mut variables: Vec<_> = folder.iter().map(|folder| ("PWD".into(), folder.into())).collect();
        let given = request.variables.iter().chain(&part.variables);
        variables.extend(given.filter_map(|(name, value)| Some((name.clone(), value.clone()?))));
        let given_path =
            variables.iter().rfind(|(name, _)| name == "PATH").map(|(_, value): &(OsString, OsString)| value);
        let search_path = given_path.cloned().or_else(|| env::var_os("PATH")).unwrap_or_default();
        let file = find(&part.command[0], &search_path, folder.iter().cloned().chain([".".into()]))?;
        Self { ranks, file, words: part.command.clone(), folder, variables }.add_audit_library()
    }

    /// Lets the program run on MorphMPI even if it was built for another MPI.
    pub fn add_audit_library(mut self) -> Result<Self> {
        let find_variable =
            |name: &str| self.variables.iter().rfind(|entry| entry.0 == name).map(|entry| entry.1.clone());
        let variables = audit::compute_variables(&self.file, &self.words, None, find_variable)?;
        self.variables.extend(variables);
        Ok(self)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.file);
        command.arg0(&self.words[0]).args(&self.words[1..]).envs(self.variables.iter().cloned());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}

pub fn usable_folder(folder: &Path) -> Result<PathBuf> {
    let real =
        folder.canonicalize().with_context(|| format!("cannot use {} as the working folder", folder.display()))?;
    ensure!(real.is_dir(), "cannot use {} as the working folder: it is a file", folder.display());
    Ok(real)
}

/// Looks for a bare name on `search_path`, and then for any name in `folders`.
pub fn find(name: &OsStr, search_path: &OsStr, folders: impl IntoIterator<Item = PathBuf>) -> Result<PathBuf> {
    let is_bare = !name.as_encoded_bytes().contains(&b'/');
    let folders = env::split_paths(search_path).filter(|_| is_bare).chain(folders);
    let mut files = folders.map(|folder| folder.join(name)).filter(|file| file.is_file()).peekable();
    ensure!(
        files.peek().is_some(),
        "cannot find the program {}. Give its path, or add its folder to PATH.",
        name.display()
    );
    let file = files.find(|file| access(file, AccessFlags::X_OK).is_ok());
    Ok(path::absolute(file.with_context(|| format!("cannot run {}: it is not executable", name.display()))?)?)
}
