//! MPI-IO.

use std::fs;

use morphmpi_tests::{Backend, Program, backends, each};

#[test]
fn files() {
    Program::c("files").passes_everywhere(2);
}

#[test]
fn the_engines_pointers_representations_and_faults() {
    Backend::Builtin.job(3, &Program::c("io/engine")).passes();
}

#[test]
fn backends_write_the_same_checkpoint_and_read_each_others() {
    let program = Program::c("io/checkpoint");
    let run = |backend: &Backend, ranks, way, name| drop(backend.job(ranks, &program).arg(way).arg(name).passes());
    let contents = |name| fs::read(program.folder().join(name)).expect("it was written");
    run(&Backend::Builtin, 12, "write", "ours");
    each(backends(), |backend| {
        run(&backend, 2, "write", "theirs");
        assert!(contents("theirs") == contents("ours"), "the files differ");
        run(&backend, 3, "read", "ours");
        run(&Backend::Builtin, 5, "read", "theirs");
        fs::remove_file(program.folder().join("theirs")).expect("it was written");
    });
}
