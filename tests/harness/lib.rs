//! Builds programs against an installed MorphMPI and runs them under real launchers. See `docs/testing.md`.

mod backend;
mod files;
mod package;
mod process;
mod program;
mod selection;
mod toolchain;
mod variant;

pub use backend::{Backend, Job, backends, share_of_backends};
pub use files::{moved_prefix, script, system_library};
pub use package::{
    build_folder, build_type, cargo_settings, more_backends, prefix, prefix_with, repository, scratch, tool,
};
pub use process::{Outcome, Run, command, with_limit};
pub use program::{Build, Program};
pub use selection::each;
pub use toolchain::{Toolchain, list_toolchains};
pub use variant::{Binding, Compiler, Kinds, Variant, compilers, variants};
