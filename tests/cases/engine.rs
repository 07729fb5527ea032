//! What only the built-in engine does or promises.

use std::fs;

use morphmpi_tests::{Backend, Build, Job, Program, Run, command, each};

pub const PROTOCOLS: [&str; 6] = ["short", "eager", "rendezvous", "get", "shared", "uncached"];

fn job(ranks: usize, program: &Program) -> Job {
    Backend::Builtin.job(ranks, program)
}

/// Builds a program of `tests/c/` under a name that no other test uses.
fn own_build(test: &str, name: &str) -> Program {
    Build::c(&format!("{test}-{}", name.replace('/', "-"))).sources(&["c/check.c", &format!("c/{name}.c")]).program()
}

#[test]
fn each_protocol_forced() {
    for (name, ranks) in [("point_to_point", 2), ("datatypes", 2), ("collectives", 3), ("threads", 2)] {
        let program = own_build("protocols", name);
        each(PROTOCOLS, |protocol| drop(job(ranks, &program).env("MORPHMPI_PROTOCOL", protocol).passes()));
    }
    let program = own_build("protocols", "truncation");
    each(PROTOCOLS.into_iter().chain(["auto"]), |protocol| {
        job(2, &program).env("MORPHMPI_PROTOCOL", protocol).arg("long_messages").passes();
    });
    job(2, &program).env("MORPHMPI_PROTOCOL", "pigeon").run().fails_with(&["MORPHMPI_PROTOCOL", "pigeon", "eager"]);
}

#[test]
fn buffers_that_carry_many_long_messages() {
    let program = Program::c("engine/hot_buffers");
    for (ranks, protocol) in [(2, "auto"), (3, "auto"), (2, "shared"), (3, "shared"), (2, "get")] {
        job(ranks, &program).env("MORPHMPI_PROTOCOL", protocol).passes();
    }
}

#[test]
fn long_blocks_in_a_packed_job() {
    let program = own_build("packed", "engine/hot_buffers");
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split_once("Cpus_allowed_list:\t").unwrap().1;
    for part in ["collectives", "neighbours_that_repeat"] {
        let mut on_one_core = command("taskset");
        on_one_core.args(["-c", allowed.split(['-', ',', '\n']).next().unwrap()]).arg(Backend::Builtin.launcher());
        Job::new(on_one_core, 7, &program).arg(part).passes();
    }
}

#[test]
fn a_hang_explains_itself() {
    let program = own_build("hang", "engine/hangs");
    let run = |case| job(2, &program).arg(case).run();
    let report = ["deadlock", "rank 0: MPI_Recv", "from rank 1", "tag 70", "rank 1: ", "tag 71", "MPI_COMM_WORLD"];
    run("receives_only").fails_with(&report);
    job(2, &program).arg("receives_only").env("WITH_THREADS", "1").run().fails_with(&report);
    run("synchronous_sends").fails_with(&["deadlock", "rank 0: MPI_Ssend", "rank 1: MPI_Ssend", "tag 72"]);
    run("a_rank_finalizes_early").fails_with(&["rank 0: MPI_Probe", "tag 73", "solver", "rank 1: MPI_Finalize"]);
}

#[test]
fn head_to_head_sends_are_buffered_up_to_a_limit() {
    let program = own_build("buffered", "engine/hangs");
    job(2, &program).arg("buffered_sends").passes();
    job(3, &program).arg("buffered_sends").passes();
    job(2, &program).arg("sends_beyond_the_buffer").run().fails_with(&["deadlock", "MPI_Send", "256 MiB"]);
}

#[test]
fn a_slow_rank_or_thread_is_no_hang() {
    let program = own_build("slow", "engine/hangs");
    job(2, &program).arg("a_slow_rank").passes();
    job(2, &program).arg("a_slow_thread").env("WITH_THREADS", "1").passes();
}

#[test]
fn mismatched_collectives_name_the_ranks() {
    let program = own_build("mismatch", "engine/hangs");
    for (case, phrases) in [
        ("different_calls", ["MPI_Bcast", "MPI_Allreduce"]),
        ("different_roots", ["MPI_Bcast", "root"]),
        ("different_sizes", ["8 bytes", "12 bytes"]),
        ("different_operations", ["MPI_Allreduce", "operation"]),
    ] {
        for strict in ["1", "0"] {
            let outcome = job(2, &program).env("MORPHMPI_STRICT", strict).arg(case).run();
            outcome.fails_with(&phrases).fails_with(&["rank 0", "rank 1"]);
        }
    }
}

#[test]
fn erroneous_programs_run_unless_strict_mode_is_set() {
    let program = own_build("tolerated", "engine/erroneous");
    for rank_count in [2, 3, 11, 35] {
        job(rank_count, &program).passes();
    }
    job(3, &program).env("MORPHMPI_PROTOCOL", "get").env("MORPHMPI_STRICT", " Off").passes();
    for case in [
        "receive_counts_exceed_the_data",
        "a_rank_skips_empty_collectives",
        "a_rank_with_no_data_skips_gatherv_and_scatterv",
        "only_the_root_broadcasts",
        "ranks_call_in_different_orders",
    ] {
        job(2, &program).env("MORPHMPI_STRICT", "1").arg(case).run().fails_with(&["rank 0", "rank 1"]);
    }
    let outcome = job(1, &program).env("MORPHMPI_STRICT", "yes").arg("the_root_has_a_receive_count_of_zero").run();
    outcome.fails_with(&["MPI_Scatter of 4 bytes"]);
    let mut launcher = command(Backend::Builtin.launcher());
    launcher.args(["-x", "MORPHMPI_STRICT=1"]).arg(&program.path).arg(":").arg(&program.path);
    launcher.run().fails_with(&["MORPHMPI_STRICT is set for some ranks"]);
}

#[test]
fn mismatches_that_lose_data_are_reported() {
    let program = own_build("data-loss", "engine/erroneous");
    let run_case = |case| job(2, &program).arg(case).run();
    run_case("a_receive_count_of_zero_loses_data").fails_with(&["rank 1 called MPI_Gather of 4 bytes"]);
    run_case("a_broadcast_receives_stale_data").fails_with(&["rank 0 called MPI_Bcast", "rank 1 made no call"]);
    run_case("the_root_skips_a_broadcast").fails_with(&["deadlock", "rank 1: MPI_Bcast"]);
    run_case("a_broadcast_follows_a_truncated_one").passes(2);
}

#[test]
fn resource_use_is_bounded() {
    let program = own_build("bounded", "engine/resources");
    for (case, rank_count) in [
        ("alltoall_in_place_copies_one_block", 4),
        ("a_polling_rank_limits_a_root", 2),
        ("many_collectives_are_outstanding", 3),
        ("a_collective_completes_before_earlier_ones", 3),
        ("a_send_to_self_is_cancelled_at_once", 1),
        ("a_file_closes_at_the_descriptor_limit", 2),
        ("a_nested_datatype_needs_little_stack", 1),
    ] {
        job(rank_count, &program).arg(case).passes();
    }
}

#[test]
fn windows_work_with_a_user_namespace_for_each_rank() {
    let program = own_build("namespaces", "engine/resources");
    let mut launcher = command(Backend::Builtin.launcher());
    launcher.args(["-n", "3", "unshare", "--map-root-user"]).arg(&program.path).arg("windows_use_the_job_file");
    launcher.run().passes(3);
}

#[test]
fn an_abort_ends_the_job_whatever_its_exit_handlers_do() {
    let program = Program::c("engine/abort");
    for action in ["finalize", "barrier", "abort", "pause"] {
        let outcome = job(2, &program).arg(action).run().fails_with(&["rank 0 aborted with code 7"]);
        assert_eq!(outcome.status.code(), Some(7), "{outcome}");
        assert_eq!(outcome.stdout.contains("the last exit handler ran"), action != "pause", "{outcome}");
    }
    let outcome = job(2, &program).env("WITH_THREADS", "1").arg("barrier").run().prints(&["the last exit handler ran"]);
    assert_eq!(outcome.status.code(), Some(7), "{outcome}");
}

#[test]
fn a_flood_uses_bounded_memory() {
    job(2, &Program::c("engine/flood")).passes();
}

#[test]
fn more_ranks_than_cores() {
    job(16, &Program::c("engine/crowded")).passes();
}
