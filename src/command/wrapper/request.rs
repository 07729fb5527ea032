//! Reads a wrapper's command line: takes out the wrapper's own options, and tells what the rest asks of the compiler.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use anyhow::{Result, bail};

use super::Language;
use crate::compiler::expand_response_files;
use crate::fortran::{IntegerSetting, has_wide_integers, is_fortran_source};

const NATIVE_INTEGERS: &str = "morphmpi_integer_kinds_native";
const PROMOTED_INTEGERS: &str = "morphmpi_integer_kinds_promoted";
/// Tells the library of 8-byte default integers, of which Intel Fortran's objects may bear no trace.
const UNSET_INTEGERS: &str = "morphmpi_integer_kinds_unset";
/// Each variable that gives a link-time setting its default, and the setting's option.
const KIND_VARIABLES: [(&str, &str); 2] =
    [("MORPHMPI_INTEGER_KINDS", "-morphmpi-integer-kinds"), ("MORPHMPI_REAL_KINDS", "-morphmpi-real-kinds")];
/// Each link-time setting, and the library that carries it.
const KIND_SETTINGS: [(&str, &str); 4] = [
    ("-morphmpi-integer-kinds=native", NATIVE_INTEGERS),
    ("-morphmpi-integer-kinds=promoted", PROMOTED_INTEGERS),
    ("-morphmpi-real-kinds=native", "morphmpi_real_kinds_native"),
    ("-morphmpi-real-kinds=promoted", "morphmpi_real_kinds_promoted"),
];
const NO_MODULES: &str = "-morphmpi-no-modules";
const STATIC: &str = "-morphmpi-static";
const PREFIXED: &str = "-morphmpi-prefixed";

/// Each query option, of Open MPI and then of MPICH and Intel MPI.
const QUERIES: [(&str, Query); 16] = [
    ("-showme", Query::Command),
    ("-showme:command", Query::Compiler),
    ("-showme:compile", Query::CompileFlags),
    ("-showme:link", Query::LinkFlags),
    ("-showme:incdirs", Query::IncludeDirectories),
    ("-showme:libdirs", Query::LibraryDirectories),
    ("-showme:libs", Query::Libraries),
    ("-showme:version", Query::Version),
    ("-showme:help", Query::Help),
    ("-show", Query::Command),
    ("-compile-info", Query::Command),
    ("-compile_info", Query::Command),
    ("-link-info", Query::Command),
    ("-link_info", Query::Command),
    ("-show-compile-info", Query::CompileFlags),
    ("-show-link-info", Query::LinkFlags),
];
/// The prefixes of other queries. A compiler would misread some as its own options, or only warn.
const UNSUPPORTED_QUERIES: [&str; 4] = ["-showme", "-show-", "-show_env", "-cray-print-opts"];
/// Options of MPICH and Intel MPI that select a variant of their library or trace their script. Like the next list, this
/// one has names without their `=VALUE`.
const IGNORED_OPTIONS: [&str; 7] =
    ["-mt_mpi", "-link_mpi", "-static_mpi", "-static-mpi", "-nostrip", "-nativelinking", "-echo"];
/// Options that need a library or a configuration file of those MPIs.
const UNSUPPORTED_OPTIONS: [&str; 6] = ["-profile", "-config", "-trace", "-check_mpi", "-mpi-abi", "-mpi_abi"];
const NO_LINK: [&str; 8] = ["-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only", "-syntax-only"];
/// Options whose next argument means nothing to the compiler driver, whatever it looks like.
const OPAQUE_VALUE: [&str; 7] = ["-o", "-MF", "-MT", "-Xlinker", "-Xassembler", "-Xpreprocessor", "-Xclang"];
/// Options that make Fortran source of a file with any name.
const LANGUAGE_OPTIONS: [&str; 3] = ["-x", "-Tf", "-extf"];

#[derive(Clone, Copy, PartialEq)]
pub enum Query {
    Command,
    Compiler,
    CompileFlags,
    LinkFlags,
    IncludeDirectories,
    LibraryDirectories,
    Libraries,
    Version,
    Help,
}

pub struct Request {
    /// The arguments for the compiler, exactly as given.
    pub args: Vec<OsString>,
    /// The options and inputs among them, with response files read.
    pub expanded: Vec<OsString>,
    pub query: Option<Query>,
    /// The value of the last `-cc=`, `-fc=` or similar option.
    pub compiler: Option<OsString>,
    pub kind_libraries: Vec<&'static str>,
    pub with_modules: bool,
    /// False for a program that leaves the standard's names to a native MPI.
    pub with_facade: bool,
    pub is_static: bool,
    pub with_run_path: bool,
}

impl Request {
    pub fn parse(language: Language, given: Vec<OsString>) -> Result<Self> {
        let mut request = Self {
            args: Vec::new(),
            expanded: Vec::new(),
            query: None,
            compiler: None,
            kind_libraries: Vec::new(),
            with_modules: true,
            with_facade: true,
            is_static: false,
            with_run_path: true,
        };
        for (variable, option) in KIND_VARIABLES {
            match &*read_setting(variable) {
                "" => {}
                value @ ("native" | "promoted") => request.take_kind_setting(&format!("{option}={value}"))?,
                value => bail!("{variable} is {value:?}; set it to `native` or `promoted`"),
            }
        }
        for arg in given {
            let is_value = request.args.last().is_some_and(takes_opaque_value);
            if is_value || !(request.apply_mpich_option(language, &arg)? || request.take(&arg.to_string_lossy())?) {
                request.args.push(arg);
            }
        }
        let mut expanded = expand_response_files(&request.args).into_iter();
        while let Some(arg) = expanded.next() {
            if takes_opaque_value(&arg) {
                expanded.next();
            }
            request.expanded.push(arg);
        }
        if has_wide_integers(&request.expanded) && request.get_integer_setting() == IntegerSetting::Unset {
            request.kind_libraries.push(UNSET_INTEGERS);
        }
        request.is_static |= request.has(&["-static", "-static-pie"]);
        Ok(request)
    }

    /// Applies `arg` and returns true if it is a wrapper option of MPICH or Intel MPI. The match is exact, because
    /// compilers have similar options, such as clang's `--config=`.
    fn apply_mpich_option(&mut self, language: Language, arg: &OsStr) -> Result<bool> {
        let mut prefixes = language.get_compiler_options().iter();
        if let Some(value) = prefixes.find_map(|prefix| arg.as_bytes().strip_prefix(prefix.as_bytes())) {
            self.compiler = Some(OsStr::from_bytes(value).to_owned());
            return Ok(true);
        }
        let arg = arg.to_string_lossy();
        match arg.split_once('=').map_or(&*arg, |(name, _value)| name) {
            "-norpath" => self.with_run_path = false,
            "-ilp64" => self.take_kind_setting("-morphmpi-integer-kinds=promoted")?,
            "-no_ilp64" => self.take_kind_setting("-morphmpi-integer-kinds=native")?,
            name if UNSUPPORTED_OPTIONS.contains(&name) => {
                bail!("the option {arg} needs a library or a configuration file of MPICH or Intel MPI. Remove it.")
            }
            name => return Ok(IGNORED_OPTIONS.contains(&name)),
        }
        Ok(true)
    }

    /// Applies `arg` and returns true if it is the wrapper's own.
    fn take(&mut self, arg: &str) -> Result<bool> {
        let arg = arg.to_ascii_lowercase();
        let arg = if arg.starts_with("--") { &arg[1..] } else { &arg };
        if let Some((_, query)) = QUERIES.iter().find(|(option, _)| *option == arg) {
            self.query = Some(*query);
            return Ok(true);
        }
        match arg {
            PREFIXED => self.with_facade = false,
            STATIC => self.is_static = true,
            NO_MODULES => self.with_modules = false,
            _ if arg.starts_with("-morphmpi") => self.take_kind_setting(arg)?,
            _ if UNSUPPORTED_QUERIES.iter().any(|query| arg.starts_with(query)) => {
                bail!("the wrappers do not answer {arg}. Use -show, -showme:compile or -showme:link.")
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The last value of a setting wins, as with a compiler's options.
    fn take_kind_setting(&mut self, arg: &str) -> Result<()> {
        let Some((_, library)) = KIND_SETTINGS.iter().find(|(option, _)| *option == arg) else {
            let known = KIND_SETTINGS.map(|(option, _)| option).join(", ");
            bail!("unknown option {arg}. The wrappers take {known}, {PREFIXED}, {STATIC} and {NO_MODULES}.");
        };
        let setting = |library: &'static str| library.rsplit_once('_').map(|(setting, _value)| setting);
        self.kind_libraries.retain(|earlier| setting(earlier) != setting(library));
        self.kind_libraries.push(library);
        Ok(())
    }

    pub fn get_integer_setting(&self) -> IntegerSetting {
        match self.kind_libraries.iter().find(|library| [NATIVE_INTEGERS, PROMOTED_INTEGERS].contains(library)) {
            Some(&NATIVE_INTEGERS) => IntegerSetting::Native,
            Some(_) => IntegerSetting::Promoted,
            None => IntegerSetting::Unset,
        }
    }

    fn has(&self, options: &[&str]) -> bool {
        self.expanded.iter().any(|arg| options.iter().any(|option| arg == option))
    }

    pub fn has_inputs(&self) -> bool {
        self.expanded.iter().any(|arg| !matches!(arg.as_bytes(), [b'-', second, ..] if *second != b'l'))
    }

    /// With no input, as in `mpicc -v`, libraries would make the compiler attempt a link.
    pub fn links(&self) -> bool {
        match self.query {
            Some(Query::LinkFlags | Query::LibraryDirectories | Query::Libraries) => true,
            Some(Query::Command) => !self.has(&NO_LINK),
            Some(_) => false,
            None => !self.has(&NO_LINK) && self.has_inputs(),
        }
    }

    /// False where Fortran's flags and modules cannot matter, which spares links and `--version` the work.
    pub fn compiles_fortran(&self) -> bool {
        let is_source = |arg: &OsString| {
            arg == "-"
                || is_fortran_source(arg)
                || LANGUAGE_OPTIONS.iter().any(|option| arg.as_bytes().starts_with(option.as_bytes()))
        };
        match self.query {
            Some(query) => matches!(query, Query::Command | Query::CompileFlags | Query::IncludeDirectories),
            None => self.expanded.iter().any(is_source),
        }
    }
}

/// The value of `variable` in lower case, without surrounding blanks.
pub fn read_setting(variable: &str) -> String {
    env::var_os(variable).unwrap_or_default().to_string_lossy().trim().to_lowercase()
}

fn takes_opaque_value(arg: &OsString) -> bool {
    OPAQUE_VALUE.iter().any(|option| arg == option)
}
