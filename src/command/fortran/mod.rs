//! Serves the user's Fortran compiler: identifies it, and builds the modules for it and its flags.

mod assumed_size;
mod cache;
mod family;
pub mod find_mpi;
mod inspection;
mod specs;
mod subcommands;
mod wide_integers;

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, bail, ensure};
use morphmpi_codegen::File as Source;
use morphmpi_codegen::fortran::modules::{generate_sources, generate_width_probe};
use morphmpi_codegen::fortran::procedure::WIDTHS;

use crate::compiler::Compiler;
use crate::install::{Install, this_program};
use family::Family;
pub use family::{USUAL_COMPILERS, has_wide_integers};
pub use inspection::{IntegerSetting, run_compiler};
pub use subcommands::run_subcommand;

const SOURCE_EXTENSIONS: [&str; 12] = ["f", "for", "ftn", "fpp", "f77", "f90", "f95", "f03", "f08", "f18", "i", "i90"];

/// What selects the modules, besides the compiler and its arguments.
#[derive(Clone, Copy)]
pub struct ModuleOptions {
    /// The program passes 4-byte integers to MPI, whatever its default.
    pub native_integers: bool,
    /// False for a query, after which the build compiles with flags of its own.
    pub sees_flags: bool,
}

pub fn is_fortran_source(path: &OsStr) -> bool {
    let extension = Path::new(path).extension().unwrap_or_default();
    SOURCE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether `directory` is one that [`Toolchain::modules`] has returned, or a copy of one.
fn is_module_directory(directory: &Path) -> bool {
    directory.join("morphmpi_types.mod").is_file()
}

pub struct Toolchain<'a> {
    compiler: &'a Compiler,
    real_path: PathBuf,
    version: String,
    family: Family,
}

impl<'a> Toolchain<'a> {
    pub fn identify(compiler: &'a Compiler) -> Result<Self> {
        let real_path = fs::canonicalize(&compiler.program)?;
        let ask = || -> Result<String> {
            let output = succeed(compiler.command().arg("--version").env("LC_ALL", "C"))?;
            Ok(String::from_utf8_lossy_owned(output.stdout))
        };
        // Some compilers take a tenth of a second to answer, so the answer is kept while the file is unchanged.
        let version = if is_compiler_proper(&real_path)? {
            let file = real_path.metadata()?;
            let key = (&real_path, file.size(), file.modified()?, file.ctime());
            let entry = cache::entry("compilers", &key, |folder| Ok(fs::write(folder.join("version"), ask()?)?))?;
            fs::read_to_string(entry.join("version"))?
        } else {
            ask()?
        };
        Ok(Self { compiler, real_path, family: Family::of(&version), version })
    }

    pub fn flags(&self) -> &'static [&'static str] {
        self.family.flags()
    }

    /// The option that makes gfortran itself select the modules for a compile's kind flags.
    pub fn create_specs_option(&self, native_integers: bool) -> Result<Option<OsString>> {
        match self.family {
            Family::Gnu { .. } => specs::create_specs_option(self.compiler, native_integers),
            _ => Ok(None),
        }
    }

    /// The directory of the `mpif.h` that suits a compile with `args`.
    pub fn get_header_directory(&self, install: &Install, args: &[OsString]) -> PathBuf {
        install.include().join(self.family.select_include_variant(args).get_directory())
    }

    /// The folder of the module files that suit a compile with `args`.
    pub fn modules(&self, install: &Install, args: &[OsString], options: ModuleOptions) -> Result<PathBuf> {
        let dialect = self.family.select_dialect(options.sees_flags);
        let flags = self.family.module_flags(args, options.native_integers);
        let option_files: Vec<_> = self.family.option_files(&self.real_path).iter().map(|f| fs::read(f).ok()).collect();
        // This program generates the sources.
        let generator = this_program()?.metadata()?;
        let generator = (generator.size(), generator.modified()?);
        let key = (&self.real_path, &self.compiler.leading, &self.version, option_files, &flags, dialect, generator);

        cache::entry("modules", &key, |directory| {
            let compile = |(name, text): Source| {
                fs::write(directory.join(&name), text)?;
                let mut command = self.compiler.command();
                succeed(command.current_dir(directory).args(&flags).arg("-fsyntax-only").arg(&name))?;
                Ok(fs::remove_file(directory.join(name))?)
            };
            let build = || {
                generate_sources(&install.load_api()?, dialect, probe_width(compile)?).into_iter().try_for_each(compile)
            };
            build().context(
                "cannot build the Fortran modules (code that uses only mpif.h can do without them: \
                 give the wrapper -morphmpi-no-modules)",
            )
        })
    }
}

/// The width of the default integer with which `compile` compiles.
fn probe_width(compile: impl Fn(Source) -> Result<()>) -> Result<u32> {
    let mut errors = Vec::new();
    for width in WIDTHS {
        match compile(generate_width_probe(width)) {
            Ok(()) => return Ok(width),
            Err(error) => errors.push(format!("{error:#}")),
        }
    }
    bail!("they need a default INTEGER of 4 or 8 bytes, and a REAL(8) of 8.\n{}", errors.join("\n"))
}

/// A script, or a front such as ccache or Cray's `ftn`, can change compilers while its own file stays the same.
fn is_compiler_proper(program: &Path) -> Result<bool> {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let mut start = [0; 2];
    File::open(program).and_then(|mut file| file.read_exact(&mut start))?;
    Ok(&start != b"#!" && USUAL_COMPILERS.iter().any(|known| name.contains(known)))
}

fn succeed(command: &mut Command) -> Result<Output> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let output = command.output().with_context(|| format!("cannot run `{line}`"))?;
    ensure!(output.status.success(), "`{line}` failed:\n{}", String::from_utf8_lossy(&output.stderr).trim_end());
    Ok(output)
}
