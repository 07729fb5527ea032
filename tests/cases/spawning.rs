//! Spawning on the engine, under `mpiexec` and from a process that has no launcher.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use morphmpi_tests::*;

use crate::launcher::all_gone;

static WORLDS: LazyLock<Program> = LazyLock::new(|| Program::c("spawning/worlds"));
static REQUESTS: LazyLock<Program> = LazyLock::new(|| Program::c("spawning/requests"));
static ENDINGS: LazyLock<Program> = LazyLock::new(|| Program::c("spawning/endings"));

/// The first ranks of each job. One rank has no launcher.
const FIRST_RANKS: [usize; 2] = [1, 2];

fn started(ranks: usize, program: &Program, folder: &Path) -> Command {
    let mut job = if ranks == 1 { command(&program.path) } else { Backend::Builtin.job(ranks, program).command };
    job.current_dir(folder);
    job
}

#[test]
fn worlds_talk_merge_and_meet() {
    each(FIRST_RANKS, |ranks| drop(started(ranks, &WORLDS, WORLDS.folder()).run().passes(ranks)));
    Backend::Builtin.job(1, &WORLDS).env("MORPHMPI_PROTOCOL", "get").passes();
}

#[test]
fn hints_are_followed_and_mistakes_are_errors() {
    each(FIRST_RANKS, |ranks| drop(started(ranks, &REQUESTS, REQUESTS.folder()).run().passes(ranks)));
}

#[test]
fn the_universe_can_be_given() {
    for options in [["-usize", "7"], ["-host", "localhost:7"], ["-x", "MPIEXEC_UNIVERSE_SIZE=7"]] {
        let mut launcher = tool("mpiexec");
        launcher.args(options);
        Job::new(launcher, 2, &REQUESTS).arg("the_universe_has_seven").passes();
    }
}

/// The limit on a file's size leaves room for some thirty of the three hundred children.
#[test]
fn cycles_use_the_same_places_again() {
    let mut shell = command("bash");
    shell.args(["-c", r#"ulimit -f 262144 && ulimit -n 128 && exec "$0" "$@""#]).arg(Backend::Builtin.launcher());
    Job::new(shell, 2, &WORLDS).arg("cycles").passes();
}

#[test]
fn a_fault_or_a_hang_anywhere_ends_every_world() {
    let cases: [(_, _, &[_]); 9] = [
        ("child_is_killed", 137, &["rank 1 of spawn 1 was killed by SIGKILL"]),
        ("child_aborts", 42, &["rank 1 of spawn 1 aborted with code 42"]),
        ("child_forgets_finalize", 1, &["rank 1 of spawn 1 exited with status 0 without calling MPI_Finalize"]),
        ("parent_is_killed", 137, &[]),
        ("parent_aborts", 43, &["aborted with code 43"]),
        ("supervisor_is_killed", 137, &[]),
        ("both_sides_receive", 1, &["rank 0: MPI_Recv from rank 0, tag 70", "rank 1 of spawn 1: MPI_Recv", "tag 71"]),
        ("children_have_left", 1, &["deadlock", "tag 72", "rank 0 of spawn 1: has returned from MPI_Finalize"]),
        ("nobody_connects", 1, &["deadlock", "rank 0 of spawn 1: MPI_Comm_accept at the port"]),
    ];
    for (ending, status, phrases) in cases {
        each(FIRST_RANKS, |ranks| {
            let folder = scratch(&format!("spawning-{ending}-{ranks}"));
            let outcome = started(ranks, &ENDINGS, &folder).arg(ending).run().fails_with(phrases);
            all_gone(&folder, ranks + 2);
            // `timeout` passes a signal on by dying of it.
            assert_eq!(outcome.status.code().unwrap_or(137), status, "{outcome}");
        });
    }
}

#[test]
fn the_job_lasts_as_long_as_its_children() {
    each(FIRST_RANKS, |ranks| {
        let run = |ending| started(ranks, &ENDINGS, &scratch("spawning-lasts")).arg(ending).run();
        run("a_slow_child").passes(ranks);
        let outcome = run("children_outlive_their_parents");
        let has_line = |line| outcome.stdout.lines().any(|found| found == line);
        assert!(outcome.status.code() == Some(3) && has_line("results of 0") && has_line("results of 1"), "{outcome}");
    });
}

#[test]
fn a_childs_lines_are_labelled() {
    let mut launcher = tool("mpiexec");
    launcher.arg("-l").arg(&ENDINGS.path).arg("a_slow_child").current_dir(scratch("spawning-labels"));
    let outcome = launcher.run().succeeds();
    assert!(outcome.stdout.contains("[0] rank 0 of 1") && outcome.stdout.contains("[1:1] rank 1 of 2"), "{outcome}");
}

/// The arguments are those that a process with no launcher gives the one that it starts.
#[test]
fn a_launcher_whose_process_was_killed_meanwhile_leaves_quietly() {
    let gone = i32::MAX.to_string();
    let outcome = command(Backend::Builtin.launcher()).args(["--adopt-parent", &gone, "999", "1"]).run();
    assert_eq!((outcome.status.code(), outcome.stderr.as_str()), (Some(1), ""), "{outcome}");
}
