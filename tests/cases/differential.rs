//! Seeded random programs give the same bytes on the engine as on another MPI.

use morphmpi_tests::{Backend, Build, Job, each};

use crate::engine::PROTOCOLS;

const STEPS: usize = 200;

#[test]
fn random_programs_give_the_same_bytes_as_another_mpi() {
    let sources = ["main", "buffers", "messages", "collectives"].map(|name| format!("c/differential/{name}.c"));
    let program = Build::c("differential").args(["-O1"]).sources(&sources.each_ref().map(String::as_str)).program();
    for (ranks, seed) in [(2, "1"), (3, "2"), (6, "3")] {
        let run = |job: Job, mode| job.arg(seed).arg(STEPS.to_string()).arg(mode).run().succeeds().stdout;
        // Open MPI, unlike MPICH, yields when ranks share a core.
        let expected = run(Backend::OpenMpi.job(ranks, &program), "flat");
        assert_eq!(expected.lines().count(), STEPS);
        each(PROTOCOLS.into_iter().chain(["auto"]), |protocol| {
            let found = run(Backend::Builtin.job(ranks, &program).env("MORPHMPI_PROTOCOL", protocol), "typed");
            let difference = found.lines().zip(expected.lines()).find(|(found, expected)| found != expected);
            assert_eq!((difference, found.len()), (None, expected.len()), "seed {seed} on {ranks} ranks");
        });
    }
}
