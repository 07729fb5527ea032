//! Chooses and runs the real compiler behind a wrapper.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::process::CommandExt;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Error, Result, ensure};

pub use crate::wrapper::Language;
use crate::wrapper::Wrapper;

/// Counts the wrappers above a process. Tools may nest them a little; more means that a script leads back to us.
const DEPTH: &str = "MORPHMPI_WRAPPER_DEPTH";
const MAX_DEPTH: u32 = 4;

pub struct Compiler {
    pub program: PathBuf,
    /// The words that followed the program in a setting such as `ccache gcc`.
    pub leading: Vec<OsString>,
}

impl Compiler {
    /// The compiler that `option_value` (of `-cc=`, `-fc=` and so on) names, else the environment, else the first default
    /// compiler on `PATH`.
    pub fn select(wrapper: Wrapper, option_value: Option<&OsStr>) -> Result<Self> {
        let own_variable = wrapper.language.get_compiler_variable();
        ensure!(
            depth() < MAX_DEPTH,
            "the wrapper's compiler runs the wrapper again. Set {own_variable} to a plain compiler."
        );
        // `-cc=$(CC)` with `CC=mpicc` names the wrapper, and selects nothing.
        let from_option = Self::parse_command("the compiler option", option_value.unwrap_or_default())?;
        if let Some(compiler) = from_option.filter(|compiler| !compiler.is_wrapper()) {
            return Ok(compiler);
        }
        if let Some(compiler) = Self::from_variable(own_variable)? {
            ensure!(!compiler.is_wrapper(), "{own_variable} names a MorphMPI wrapper. Set it to a plain compiler.");
            return Ok(compiler);
        }
        for variable in wrapper.compiler_variables {
            if let Some(compiler) = Self::from_variable(variable)?.filter(|compiler| !compiler.is_wrapper()) {
                return Ok(compiler);
            }
        }
        // Configure scripts take `mpiifort` if it exists, so it has to work where no Intel compiler is installed.
        let defaults = wrapper.language.get_default_compilers();
        wrapper.preferred_compilers.iter().chain(defaults).find_map(|name| Self::find(name.as_ref())).with_context(
            || {
                format!(
                    "there is none of {} on PATH. Install a compiler, or name one in {own_variable}.",
                    defaults.join(", ")
                )
            },
        )
    }

    /// The compiler that running `program` leads to.
    pub fn at(language: Language, program: &OsStr) -> Result<Self> {
        let compiler = Self::find(program).with_context(|| format!("there is no compiler {}", program.display()))?;
        if !compiler.is_wrapper() {
            return Ok(compiler);
        }
        let wrapper = Path::new(program).file_stem().and_then(OsStr::to_str).and_then(Wrapper::from_name);
        Self::select(wrapper.unwrap_or(Wrapper::from_language(language)), None)
    }

    fn from_variable(variable: &str) -> Result<Option<Self>> {
        Self::parse_command(variable, &env::var_os(variable).unwrap_or_default())
    }

    /// Returns `None` for a blank `value`. `origin` names the setting in the error message.
    fn parse_command(origin: &str, value: &OsStr) -> Result<Option<Self>> {
        let value = OsStr::from_bytes(value.as_bytes().trim_ascii());
        if value.is_empty() {
            return Ok(None);
        }
        // A path with spaces needs no quotes, so the whole value is tried before its first word.
        let compiler = Self::find(value).or_else(|| {
            let mut words = split(value.as_bytes())?.into_iter();
            let program = Self::find(&words.next()?)?.program;
            Some(Self { program, leading: words.collect() })
        });
        compiler.map(Some).with_context(|| {
            format!("{origin} is `{}`, which is not a program here. Give a path, or a name on PATH.", value.display())
        })
    }

    /// The command for a query to print. fpm compares its first word with `gcc` or `g++`, so that word has no directory
    /// if `PATH` resolves it, and is GCC's own name where `cc` or `c++` is a link to GCC.
    pub fn get_display_command(&self) -> Vec<OsString> {
        let file_name = self.program.file_name().unwrap_or_default();
        let gnu_name = [("cc", "gcc"), ("c++", "g++")].into_iter().find(|(generic_name, _)| file_name == *generic_name);
        let resolve_name = |name: &OsStr| fs::canonicalize(which::which(name).ok()?).ok();
        let name = match gnu_name {
            _ if Self::find(file_name).is_none_or(|found| found.program != self.program) => self.program.as_os_str(),
            Some((_, name)) if resolve_name(name.as_ref()) == resolve_name(file_name) => name.as_ref(),
            _ => file_name,
        };
        [vec![name.to_owned()], self.leading.clone()].concat()
    }

    /// Links stay unresolved, as drivers go by the name that they are run by.
    fn find(name: &OsStr) -> Option<Self> {
        Some(Self { program: path::absolute(which::which(name).ok()?).ok()?, leading: Vec::new() })
    }

    fn is_wrapper(&self) -> bool {
        fs::canonicalize(&self.program).is_ok_and(|real| env::current_exe().is_ok_and(|this| this == real))
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.leading).env(DEPTH, depth().saturating_add(1).to_string());
        command
    }

    /// Becomes the compiler, and returns only if that fails.
    pub fn exec(&self, args: &[OsString]) -> Error {
        Error::new(self.command().args(args).exec()).context(format!("cannot run {}", self.program.display()))
    }
}

fn depth() -> u32 {
    env::var(DEPTH).ok().and_then(|depth| depth.parse().ok()).unwrap_or(0)
}

/// The arguments as the compiler will see them: each `@FILE` that can be read is replaced by the words in it.
pub fn expand_response_files(args: &[OsString]) -> Vec<OsString> {
    let words_of = |arg: &OsString| split(&fs::read(OsStr::from_bytes(arg.as_bytes().strip_prefix(b"@")?)).ok()?);
    args.iter().flat_map(|arg| words_of(arg).unwrap_or_else(|| vec![arg.clone()])).collect()
}

/// The words of each of `variables` that is set, split as a shell would split them.
pub fn read_flag_variables(variables: &[&str]) -> Result<Vec<OsString>> {
    let mut flags = Vec::new();
    for variable in variables {
        let value = env::var_os(variable).unwrap_or_default();
        let words = split(value.as_bytes());
        flags.extend(words.with_context(|| format!("{variable} has an unterminated quote: {}", value.display()))?);
    }
    Ok(flags)
}

pub fn split(text: &[u8]) -> Option<Vec<OsString>> {
    let words = shlex::bytes::split(text)?;
    // A file with CRLF line ends leaves a CR on the last word of each line.
    Some(words.iter().map(|word| OsString::from_vec(word.trim_ascii_end().to_vec())).collect())
}
