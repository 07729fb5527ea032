//! Every form of actual argument, crossed with the kinds of call, the bindings, the compilers and optimisation.

mod forms;
mod source;

use std::{env, fs};

use morphmpi_tests::*;
use source::Target;

const BINDINGS_AND_LEVELS: [(Binding, &str); 6] = [
    (Binding::Mpi, "-O2"),
    (Binding::MpiF08, "-O0"),
    (Binding::Mpi, "-O0"),
    (Binding::MpiF08, "-O2"),
    (Binding::Mpif, "-O0"),
    (Binding::Mpif, "-O2"),
];
/// So many of those run with each compiler, unless `MORPHMPI_TEST_BINDINGS` is set.
const CUT_LENGTH: usize = 2;

fn list_names(toolchain: &Toolchain) -> Vec<String> {
    let mut names = vec![toolchain.compiler.to_string()];
    if let Some(major) = toolchain.gfortran_major {
        names.extend([format!("gfortran-{major}"), format!("gfortran{}", if major < 12 { 8 } else { 12 })]);
    }
    names
}

#[test]
fn every_form_is_right_or_refused() {
    let length = if env::var_os("MORPHMPI_TEST_BINDINGS").is_some() { BINDINGS_AND_LEVELS.len() } else { CUT_LENGTH };
    each(list_toolchains(), |toolchain| {
        each(0..length, |index| {
            let (binding, level) = BINDINGS_AND_LEVELS[index];
            let name = format!("buffers{level}");
            let source = scratch(&format!("{name}-{toolchain}-{binding}-source")).join("buffers.f90");
            fs::write(&source, Target { compiler_names: list_names(&toolchain), binding }.generate_program()).unwrap();
            let build = toolchain.start_build(&name, binding, Kinds::Default).args([level]);
            let program =
                build.sources(&["fortran/checks.F90", "fortran/buffers/fixture.F90"]).args([source]).program();
            backends()[0].job(2, &program).passes();
        });
    });
}
