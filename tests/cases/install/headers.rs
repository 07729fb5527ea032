//! The C headers under old language standards and strict warnings, and beside the headers of MPICH and Open MPI.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use morphmpi_tests::*;

use super::source;

const WARNINGS: [&str; 7] = ["-pedantic", "-Wall", "-Wextra", "-Wundef", "-Wshadow", "-Wcast-qual", "-Werror"];

fn list_macros(mut compiler: Command) -> BTreeSet<String> {
    let output = compiler.args(["-E", "-dM", "-include", "mpi.h", "-x", "c", "/dev/null"]).run().succeeds().stdout;
    output.lines().filter_map(|line| line.split([' ', '(']).nth(1)).map(String::from).collect()
}

#[test]
fn every_constant_compiles_without_warnings_in_each_standard() {
    let macros = list_macros(tool("mpicc"));
    let is_constant = |name: &&String| {
        let is_field = ["MorphMPI_SOURCE", "MorphMPI_TAG", "MorphMPI_ERROR"].contains(&name.as_str());
        (name.starts_with("MPI_") || name.starts_with("MorphMPI_")) && !is_field
    };
    let statements: String =
        macros.iter().filter(is_constant).map(|name| format!("    match_count += {name} == {name};\n")).collect();
    assert!(statements.contains("MPI_COMM_WORLD") && statements.contains("MorphMPI_IN_PLACE"), "{statements}");
    let file = scratch("install-headers").join("constants.c");
    let includes = "#include <mpi.h>\n#include <mpi-ext.h>\n#include <morphmpi.h>\n";
    fs::write(
        &file,
        format!("{includes}int main(void) {{\n    int match_count = 0;\n{statements}    return match_count;\n}}\n"),
    )
    .unwrap();

    let c_flags = ["-xc", "-Wstrict-prototypes", "-Wredundant-decls"];
    let cxx_flags = ["-xc++", "-Wold-style-cast", "-Wconversion"];
    let standards = [("-ansi", c_flags), ("-std=c17", c_flags), ("-std=c++98", cxx_flags), ("-std=c++20", cxx_flags)];
    for compiler in ["gcc", "clang"] {
        for (standard, flags) in standards {
            let mut mpicc = tool("mpicc");
            mpicc.env("MORPHMPI_CC", compiler).args(WARNINGS).args(flags).args([standard, "-fsyntax-only"]);
            mpicc.arg("-Wno-tautological-compare").arg(&file).run().succeeds();
        }
    }
}

#[test]
fn macros_common_to_mpich_and_open_mpi_are_defined() {
    let common_macros = &list_macros(command("mpicc.mpich")) & &list_macros(command("mpicc.openmpi"));
    assert!(common_macros.contains("MPI_COMM_WORLD"));
    assert_eq!(&common_macros - &list_macros(tool("mpicc")), BTreeSet::new());
}

#[test]
fn cxx_code_gets_the_standard_headers_of_mpich_and_open_mpi() {
    let arguments = ["-fsyntax-only".into(), source("transitive_includes.cpp")];
    for mut compiler in [command("mpicxx.mpich"), command("mpicxx.openmpi"), tool("mpicxx")] {
        compiler.args(&arguments).run().succeeds();
    }
    tool("mpicxx").arg("-DC_LINKAGE").args(&arguments).run().succeeds();
}
