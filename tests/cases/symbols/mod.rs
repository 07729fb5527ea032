//! The names that the libraries export, and the libraries that a program needs.

mod listed;

use std::collections::BTreeSet;

use morphmpi_tests::{Program, Run, command, prefix};

pub fn exports(library: &str) -> BTreeSet<String> {
    let path = prefix().join("lib").join(library);
    let listing = command("nm").args(["--dynamic", "--defined-only", "--portability"]).arg(path).run().succeeds();
    listing.stdout.lines().filter_map(|line| line.split([' ', '@']).next()).map(String::from).collect()
}

#[test]
fn the_core_exports_prefixed_names_alone() {
    let names = exports("libmorphmpi.so");
    let strays: Vec<_> = names.iter().filter(|name| !name.to_lowercase().starts_with("morphmpi_")).collect();
    assert!(names.contains("MorphMPI_Send") && strays.is_empty(), "{strays:?}");
}

#[test]
fn the_facade_leaves_the_backends_own_names_alone() {
    let theirs = ["mpi_fortran_", "mpipriv", "mpifcmb", "mpirinitf", "MPI_F_STATUS", "MPI_UNWEIGHTED"];
    let names = exports("libmorphmpi_std.so");
    let clashes: Vec<_> = names.iter().filter(|name| theirs.iter().any(|start| name.starts_with(start))).collect();
    assert!(clashes.is_empty(), "{clashes:?}");
}

#[test]
fn every_fortran_routine_has_every_mangling() {
    let (core, facade) = (exports("libmorphmpi.so"), exports("libmorphmpi_std.so"));
    let is_specific = |name: &&str| {
        ["_f08", "_f08ts", "_fts", "_class", "_cptr", "_i4", "_i8"].iter().any(|ending| name.ends_with(ending))
    };
    let routines = facade.iter().filter_map(|name| name.strip_circumfix("mpi_", "__"));
    let routines: Vec<_> = routines.filter(|name| !is_specific(name)).collect();
    assert!(routines.len() > 300 && routines.contains(&"type_struct"), "{routines:?}");
    for routine in routines {
        for (prefix, library) in [("morphmpi", &core), ("mpi", &facade), ("pmpi", &facade)] {
            let plain = format!("{prefix}_{routine}");
            for name in
                [format!("{plain}_"), format!("{plain}__"), plain.to_uppercase(), plain.to_uppercase() + "_", plain]
            {
                assert!(library.contains(&name), "{name} is not exported");
            }
        }
    }
}

#[test]
fn each_name_works_and_the_program_needs_no_backend() {
    let program = Program::c("mixed/manglings");
    program.passes_everywhere(2);
    let needed = command("ldd").arg(&program.path).run().succeeds();
    assert!(needed.stdout.contains("libmorphmpi.so") && !needed.stdout.contains("libmpi"), "{needed}");
}
