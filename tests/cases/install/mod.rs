//! The install as a user meets it: the wrappers, the module cache, CMake projects and packages.

mod compatibility;
mod headers;
mod module_cache;
mod packages;
mod projects;
mod wrappers;

use std::path::{Path, PathBuf};

use morphmpi_tests::*;

fn source(name: &str) -> PathBuf {
    repository().join("tests/cmake").join(name)
}

/// What the program at `path` prints on two ranks.
#[track_caller]
fn output(backend: &Backend, path: PathBuf) -> String {
    backend.job(2, &Program { path, settings: &[] }).run().succeeds().stdout
}

/// Asserts what `sum.c` prints.
#[track_caller]
fn assert_sums(path: PathBuf) {
    assert_eq!(output(&backends()[0], path), "sum 3\n");
}

/// Asserts what `kinds.f90` prints.
#[track_caller]
fn assert_kinds(path: PathBuf, integer_bytes: u8, real_bytes: u8) {
    assert_eq!(output(&backends()[0], path), format!("integer*{integer_bytes} real*{real_bytes} sums 3 30 3 30\n"));
}

/// Asserts that one of the examples solves its problem over every backend.
#[track_caller]
fn assert_solves(path: &Path) {
    each(backends(), |backend| {
        let printed = output(&backend, path.into());
        assert!(printed.contains("2 ranks") && printed.contains("The solution is right."), "{printed}");
    });
}
