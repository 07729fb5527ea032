//! Compiles test programs with the installed wrappers.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::backend::{Backend, backends};
use crate::package::{repository, scratch, tool};
use crate::process::{Outcome, Run};
use crate::selection::each;
use crate::variant::{Binding, Compiler, Kinds, Variant};

type Settings = &'static [(&'static str, &'static str)];

/// One call of a wrapper, in a scratch folder named after its output.
#[must_use]
pub struct Build {
    command: Command,
    product: Program,
    libraries: Vec<&'static str>,
}

impl Build {
    /// Starts a build with `mpicc`. `name` must be unique among the tests.
    pub fn c(name: &str) -> Self {
        Self::with_c_warnings("mpicc", name).args(["-std=gnu11"])
    }

    /// Starts a build with `mpicxx`.
    pub fn cxx(name: &str) -> Self {
        Self::with_c_warnings("mpicxx", name)
    }

    /// Starts a build with `mpifort`. Promoted kinds are run with the setting `promoted`, where they need one.
    pub fn fortran(name: &str, variant: Variant) -> Self {
        let mut build = Self::new("mpifort", &format!("{name}-{variant}"));
        build.command.env("MORPHMPI_FC", variant.compiler.command());
        if matches!(variant.kinds, Kinds::Real8 | Kinds::Real8Double16) {
            build.product.settings = &[("MORPHMPI_REAL_KINDS", "promoted")];
        }
        if variant.kinds == Kinds::Integer8 && variant.binding == Binding::Mpif {
            build.product.settings = &[("MORPHMPI_INTEGER_KINDS", "promoted")];
        }
        let binding = match variant.binding {
            Binding::Mpif => "-DBINDING_MPIF",
            Binding::Mpi => "-DBINDING_MPI",
            Binding::MpiF08 => "-DBINDING_MPI_F08",
        };
        let own: &[&str] = match (variant.compiler, variant.binding) {
            // The programs are not optimised, because flang refuses a VOLATILE buffer through mpif.h.
            // ifx may keep its run-time libraries where the dynamic loader does not look.
            (Compiler::Ifx, _) => &["-O0", "-static-intel"],
            // With no interfaces, the warnings about each buffer's type would bury a real error.
            (_, Binding::Mpif) => &["-w"],
            _ => &[],
        };
        build.args(variant.compiler.flags(variant.kinds)).args(own).args([binding]).include("fortran")
    }

    fn with_c_warnings(wrapper: &str, name: &str) -> Self {
        let mut build = Self::new(wrapper, name).args(["-g", "-Wall", "-Wextra", "-Werror", "-pthread"]).include("c");
        build.libraries.push("-lm");
        build
    }

    fn new(wrapper: &str, name: &str) -> Self {
        let folder = scratch(name);
        let mut command = tool(wrapper);
        command.current_dir(&folder);
        Self { command, product: Program { path: folder.join(name), settings: &[] }, libraries: Vec::new() }
    }

    fn include(self, folder: &str) -> Self {
        self.args([OsStr::new("-I"), in_tests(folder).as_os_str()])
    }

    /// Adds flags, or the paths of objects and libraries.
    pub fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(arguments);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Adds source files, given from `tests/`.
    pub fn sources(self, paths: &[&str]) -> Self {
        self.args(paths.iter().map(|path| in_tests(path)))
    }

    /// Links an executable.
    #[track_caller]
    pub fn program(mut self) -> Program {
        self.command.args(&self.libraries);
        let outcome = self.attempt().succeeds();
        // The linker only warns when a common block disagrees with the library's in size or alignment.
        assert!(!outcome.stderr.contains("ld: warning"), "the linker warned: {outcome}");
        self.product
    }

    /// Links a shared library, and gives its path.
    #[track_caller]
    pub fn shared_library(mut self) -> PathBuf {
        self.product.path.as_mut_os_string().push(".so");
        self.args(["-shared", "-fPIC"]).program().path
    }

    /// Compiles one source file, and gives the object's path. Its module files are in the same folder.
    #[track_caller]
    pub fn object(mut self) -> PathBuf {
        self.product.path.as_mut_os_string().push(".o");
        self.libraries.clear();
        self.args(["-c", "-fPIC"]).program().path
    }

    /// Runs the wrapper and leaves the verdict to the caller.
    #[track_caller]
    pub fn attempt(&mut self) -> Outcome {
        self.command.arg("-o").arg(&self.product.path).run()
    }
}

fn in_tests(path: &str) -> PathBuf {
    repository().join("tests").join(path)
}

/// An executable, with the environment that it is meant to run in.
pub struct Program {
    pub path: PathBuf,
    pub settings: Settings,
}

impl Program {
    /// Builds `tests/c/NAME.c`, which uses `check.h`.
    #[track_caller]
    pub fn c(name: &str) -> Self {
        Build::c(&name.replace('/', "-")).sources(&["c/check.c", &format!("c/{name}.c")]).program()
    }

    /// Builds `tests/fortran/NAME.F90`, which uses the modules in `checks.F90`.
    #[track_caller]
    pub fn fortran(name: &str, variant: Variant) -> Self {
        let sources = ["fortran/checks.F90", &format!("fortran/{name}.F90")];
        Build::fortran(&name.replace('/', "-"), variant).sources(&sources).program()
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().expect("a program is in a folder")
    }

    /// Asserts that this self-checking program passes on `ranks` ranks over every selected backend.
    #[track_caller]
    pub fn passes_everywhere(&self, ranks: usize) {
        self.passes_over(backends(), ranks);
    }

    #[track_caller]
    pub fn passes_over(&self, backends: Vec<Backend>, ranks: usize) {
        each(backends, |backend| drop(backend.job(ranks, self).passes()));
    }
}
