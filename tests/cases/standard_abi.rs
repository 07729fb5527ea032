//! The standard ABI, on the program's side and on the backend's.

use std::path::{Path, PathBuf};

use morphmpi_tests::*;

fn facade_folder() -> PathBuf {
    prefix().join("lib/morphmpi-abi")
}

/// Builds `tests/c/NAME.c` for the standard ABI without MorphMPI's wrappers.
fn built_elsewhere(label: &str, name: &str, headers: &Path, library: &Path) -> Program {
    let (path, sources) =
        (scratch(&format!("abi-{label}-{}", name.replace('/', "-"))).join("program"), repository().join("tests/c"));
    let mut compile = command("cc");
    compile.args(["-DMPI_ABI", "-I"]).arg(headers).arg("-I").arg(&sources).arg("-o").arg(&path);
    compile.arg(sources.join("check.c")).arg(sources.join(format!("{name}.c"))).arg(library.join("libmpi_abi.so.1"));
    compile.args(["-lm", "-Wl,--enable-new-dtags", "-Xlinker", "-rpath", "-Xlinker"]).arg(library).run().succeeds();
    Program { path, settings: &[] }
}

#[track_caller]
fn runs_over(job: Job, library: &str) {
    let outcome = job.passes();
    assert!(outcome.stdout.contains(library), "expected {library}: {outcome}");
}

#[test]
fn the_facade_serves_under_the_standards_soname() {
    built_elsewhere("own", "loading/report", &prefix().join("include"), &facade_folder()).passes_everywhere(2);
    let shown = tool("mpicc").arg("-show").run().succeeds();
    assert!(!shown.stdout.contains("morphmpi-abi") && !shown.stdout.contains("mpi_abi"), "{shown}");
}

#[test]
#[ignore = "needs scripts/more-backends"]
fn a_program_built_with_mpich_5_runs_over_every_backend() {
    let mpich = more_backends().join("mpich5");
    let build = |name| built_elsewhere("mpich5", name, &mpich.join("include"), &mpich.join("lib"));
    let report = build("loading/report");
    runs_over(Backend::Builtin.job(2, &report), "MorphMPI");
    runs_over(Backend::OpenMpi.job(2, &report).env("LD_LIBRARY_PATH", facade_folder()), "/libmpi.so.40");
    runs_over(
        Backend::OpenMpi.job(2, &report).env("LD_PRELOAD", facade_folder().join("libmpi_abi.so.1")),
        "/libmpi.so.40",
    );
    for (name, ranks) in [("collectives", 3), ("datatypes", 2), ("point_to_point", 2), ("reductions", 2)] {
        let program = build(name);
        each(backends(), |backend| drop(backend.job(ranks, &program).env("LD_LIBRARY_PATH", facade_folder()).passes()));
    }
}

#[test]
#[ignore = "needs scripts/more-backends"]
fn mpichs_library_is_used_and_intels_is_passed_over() {
    let report = Build::c("abi-report").sources(&["c/check.c", "c/loading/report.c"]).program();
    for (mpi, used) in [("mpich5", "/libmpi_abi.so.1"), ("impi", "/libmpi.so.12")] {
        runs_over(Backend::Library(more_backends().join(mpi).join("lib/libmpi_abi.so.1")).job(2, &report), used);
    }
}
