//! `morphmpi backends`, `morphmpi doctor` and `MORPHMPI_VERBOSE`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use morphmpi_tests::*;

use super::{REPORT, SETTING, alone, path_with_mpich, path_without_mpi};

/// The command, on a machine whose MPIs are Debian's two and those of `prefixes`.
fn morphmpi(subcommand: &str, prefixes: &[&Path]) -> Command {
    let folders = prefixes.iter().map(|prefix| prefix.join("bin")).chain(["/usr/bin".into()]);
    let mut command = tool("morphmpi");
    command.arg(subcommand).env("PATH", std::env::join_paths(folders).unwrap());
    command
}

/// A prefix with a copy of MPICH's library, or of its first `bytes`.
fn install(folder: &Path, name: &str, bytes: usize) -> PathBuf {
    let prefix = folder.join(name);
    for part in ["bin", "lib"] {
        fs::create_dir_all(prefix.join(part)).unwrap();
    }
    let library = fs::read(system_library("libmpich.so.12")).unwrap();
    fs::write(prefix.join("lib/libmpi.so.12"), &library[..bytes.min(library.len())]).unwrap();
    prefix
}

#[test]
fn backends_lists_each_mpi_once_with_a_setting_that_selects_it() {
    let folder = scratch("doctor-backends");
    let (damaged, twin) = (install(&folder, "damaged", 100_000), folder.join("twin é"));
    symlink("/usr", &twin).unwrap();
    let listing = morphmpi("backends", &[&damaged, &twin]).run().succeeds();
    assert!(listing.stderr.contains("damaged/lib/libmpi.so.12") && listing.stderr.contains("truncated"), "{listing}");

    let cells =
        |line: &str| line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).map(String::from).collect();
    let rows: Vec<Vec<String>> = listing.stdout.lines().skip(1).map(cells).collect();
    for start in ["the built-in engine", "MPICH 4", "Open MPI 4"] {
        let found: Vec<_> = rows.iter().filter(|row| row[0].starts_with(start)).collect();
        let [row] = found[..] else { panic!("expected {start} once: {listing}") };
        let job = Job::new(command(&row[2]), 2, &REPORT).env(SETTING, &row[1]);
        job.passes().prints(&[&format!(" over {}", row[0])]);
    }
}

#[test]
fn the_doctor_explains_the_choice_and_checks_each_backend() {
    let report = morphmpi("doctor", &[prefix()]).run().succeeds().prints(&[
        "the built-in engine, because no launcher started the program",
        "the built-in engine, because the job was started by MorphMPI's mpiexec",
        "because it is the first MPI on PATH",
        "the built-in engine:\n    passed\n    no datatype needs the fallback table",
        "All is well.",
    ]);
    // Both MPIs lack MPI_REAL2; neither lacks MPI_REAL8.
    for name in ["  MPICH 4", "  Open MPI 4"] {
        let lines = report.stdout.lines().skip_while(|line| !line.starts_with(name)).skip(1);
        let text = lines.take_while(|line| line.starts_with("    ")).collect::<String>();
        assert!(text.contains("passed") && text.contains("MPI_REAL2") && !text.contains("MPI_REAL8"), "{report}");
    }
}

#[test]
fn each_failure_comes_with_its_remedy() {
    let folder = scratch("doctor-failures");
    let damaged = install(&folder, "damaged", 100_000);
    let [lone, broken, stuck] = ["lone", "broken", "stuck"].map(|name| install(&folder, name, usize::MAX));
    script(broken.join("bin/mpiexec.hydra"), "echo no licence left >&2; exit 3");
    script(stuck.join("bin/mpiexec.hydra"), "exec sleep 100");
    let mut doctor = morphmpi("doctor", &[&damaged, &lone, &broken, &stuck]);
    let report = doctor.args(["--timeout", "5"]).env(SETTING, "mpitch").run().fails_with(&[]);
    report.prints(&[
        "neither a backend's name nor an existing path. Set MORPHMPI_BACKEND",
        "truncated or damaged. Set MORPHMPI_BACKEND",
        "cannot find the launcher of MPICH 4",
        "exit status: 3.\n    | no licence left\n    Try a program that was built with that MPI's own mpicc",
        "did not end within 5 s.\n    Check that",
        "of these checks failed",
    ]);
}

#[test]
fn a_verbose_job_says_once_what_it_runs_over_and_why() {
    let says = |job: &mut Command, phrases: &[&str]| {
        let outcome = job.env("MORPHMPI_VERBOSE", "1").run().succeeds();
        let lines: Vec<_> = outcome.stderr.lines().filter(|line| line.starts_with("morphmpi: using ")).collect();
        assert!(lines.len() == 1 && phrases.iter().all(|phrase| lines[0].contains(phrase)), "{outcome}");
        outcome
    };
    let job = |backend: Backend| backend.job(2, &REPORT).command;
    says(&mut job(Backend::Builtin), &["the built-in engine", "MorphMPI's mpiexec"]);
    says(&mut job(Backend::Mpich), &["MPICH 4", "/libmpich.so.12", "started by MPICH's mpiexec"]);
    says(&mut job(Backend::OpenMpi), &["Open MPI 4", "started by Open MPI's mpiexec"]);
    says(&mut alone("mpich"), &["MPICH 4", "MORPHMPI_BACKEND names it"]);
    let path = path_with_mpich("doctor-site");
    says(alone("").env("PALS_RANKID", "0").env("PATH", path), &["MPICH 4", "first MPI on PATH", "PALS_RANKID"]);

    let forced =
        says(alone("").env("MORPHMPI_FALLBACK", "c").env("PATH", path_without_mpi("doctor-bare")), &["no launcher"]);
    let row = |means| forced.stderr.lines().find(|line| line.contains(means)).unwrap_or_default();
    assert!(row("a C type").contains("MPI_COMPLEX,") && row("own arithmetic").contains("MPI_2REAL"), "{forced}");

    for quiet in ["", "0", "Off"] {
        assert_eq!(alone("").env("MORPHMPI_VERBOSE", quiet).run().succeeds().stderr, "");
    }
}
