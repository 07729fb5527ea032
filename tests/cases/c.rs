//! The C interface, chapter by chapter, over every backend.

use morphmpi_tests::{Backend, Build, Job, Program, Run, backends, command, each, script};

/// Declares a test for each program in `tests/c/`, with its number of ranks.
macro_rules! programs {
    ($($name:ident: $ranks:literal,)*) => {$(
        #[test]
        fn $name() {
            Program::c(stringify!($name)).passes_everywhere($ranks);
        }
    )*};
}

programs! {
    attributes: 2,
    bad_handles: 2,
    collectives: 3,
    communicators: 3,
    datatypes: 2,
    frequent: 1,
    info: 1,
    intercommunicators: 3,
    large_counts: 2,
    lifetimes: 2,
    packing: 2,
    point_to_point: 2,
    reductions: 2,
    removed: 2,
    statuses: 2,
    supplied: 3,
    threads: 2,
    tools: 1,
    topologies: 3,
}

#[test]
fn fortran_types_by_each_row_of_the_fallback_table() {
    let program = Program::c("fortran_types");
    each(backends(), |backend| {
        backend.job(2, &program).passes();
        each(["c", "built"], |row| drop(backend.job(2, &program).env("MORPHMPI_FALLBACK", row).passes()));
    });
}

/// A wrapper could start a natively linked program, so MorphMPI then makes no collective calls of its own.
#[test]
fn workarounds_behind_a_wrapper() {
    let program = Build::c("wrapped").sources(&["c/check.c", "c/supplied.c"]).program();
    let wrapper = Program { path: script(program.folder().join("wrapper"), r#"exec "$@""#), settings: &[] };
    each(backends(), |backend| {
        let create_job = |test| backend.job(2, &wrapper).arg(&program.path).arg(test);
        match create_job("collectives_start_in_any_order") {
            job if backend.is("impi") => job.run().fails_with(&["order of creation", "MORPHMPI_SINGLE_PROGRAM=1"]),
            job => job.passes(),
        };
        create_job("partitions").env("MORPHMPI_SINGLE_PROGRAM", "1").passes();
        if backend == Backend::OpenMpi {
            create_job("partitions").run().fails_with(&["MPI_Psend_init", "MORPHMPI_SINGLE_PROGRAM=1"]);
        }
    });
}

#[test]
fn long_messages_arrive_without_cross_memory_attach() {
    let deny_cma = Build::c("deny-cma").sources(&["c/launcher/no_cross_copy.c"]).program();
    let program = Build::c("without-cma").sources(&["c/check.c", "c/point_to_point.c"]).program();
    each(backends(), |backend| drop(backend.job(2, &deny_cma).arg(&program.path).passes()));
}

#[test]
fn valgrind_reports_no_leak() {
    let mut valgrind = command(Backend::Builtin.launcher());
    valgrind.args(["-n", "2", "valgrind", "-q", "--undef-value-errors=no", "--leak-check=full", "--error-exitcode=9"]);
    valgrind.arg(&Build::c("leak-check").sources(&["c/check.c", "c/supplied.c"]).program().path);
    valgrind.run().passes(2);
}

#[test]
fn completion() {
    let program = Program::c("completion");
    each(backends(), |backend| {
        backend.job(2, &program).passes();
        backend.job(2, &program).env("WITH_THREADS", "1").passes();
    });
}

#[test]
fn memory() {
    let program = Program::c("memory");
    program.passes_everywhere(1);
    each(backends().into_iter().filter(|backend| *backend != Backend::Mpich && !backend.is("mvapich")), |backend| {
        backend.job(1, &program).arg("committed_datatypes").passes();
    });
}

#[test]
fn truncation() {
    let program = Program::c("truncation");
    each(backends(), |backend| {
        backend.job(2, &program).passes();
        backend.job(2, &program).env("WITH_THREADS", "1").passes();
    });
}

/// The other MPIs cannot open a port between two ranks as they are built, with or without MorphMPI.
#[test]
fn join() {
    let program = Program::c("join");
    let joins = |backend: &Backend| {
        *backend == Backend::Builtin || ["ompi5", "mpich5", "mvapich"].iter().any(|name| backend.is(name))
    };
    each(backends().into_iter().filter(joins).chain([Backend::OpenMpi]), |backend| {
        drop(backend.job(2, &program).passes())
    });
}

#[test]
fn errors() {
    let program = Program::c("errors");
    each(backends(), |backend| {
        backend.job(2, &program).passes();
        let run = |mistake| backend.job(2, &program).arg(mistake).run();
        run("fatal_handle").fails_with(&["morphmpi: ", "rank 1", "MPI_Sendrecv", "recvtype"]);
        run("fatal_in_the_backend").fails_with(&["morphmpi: ", "rank 1", "MPI_Send", "MPI_ERR_RANK"]);
        run("fatal_unsupported").fails_with(&["morphmpi: ", "MPI_Register_datarep", "MPI_ERR_UNSUPPORTED_OPERATION"]);
        run("fatal_file_refusal").fails_with(&["morphmpi: ", "rank 1", "MPI_File_write"]);
        if backend == Backend::Builtin {
            run("fatal_engine_view").fails_with(&["morphmpi: ", "MPI_File_set_view", "whole etypes"]);
        }
        let aborted = run("aborts").fails_with(&[]);
        // Hydra sometimes reports instead the signal with which it ended the other rank.
        if backend == Backend::Builtin || backend == Backend::OpenMpi {
            assert_eq!(aborted.status.code(), Some(42), "{aborted}");
        }
    });
}

#[test]
fn environment() {
    let program = Program::c("environment");
    each(backends(), |backend| {
        backend.job(2, &program).passes();
        let run = |mistake| backend.job(1, &program).arg(mistake).run();
        run("early_rank").fails_with(&["morphmpi: ", "MPI_Comm_rank", "before MPI_Init"]);
        run("early_send").fails_with(&["morphmpi: ", "MPI_Send", "before MPI_Init"]);
        run("second_init").fails_with(&["morphmpi: ", "MPI_Init", "only once"]);
        run("late_barrier").fails_with(&["morphmpi: ", "MPI_Barrier", "after MPI_Finalize"]);
    });
}

#[test]
fn both_spellings_in_c_and_cxx() {
    let sources = ["c/check.c", "c/spellings.c", "c/prefixed.c"];
    Build::c("spellings").args(["-std=c99", "-pedantic"]).sources(&sources[1..]).args(["-fsyntax-only"]).program();
    Build::c("spellings").sources(&sources).program().passes_everywhere(2);
    let checks = Build::c("spellings-checks").sources(&sources[..1]).object();
    Build::cxx("spellings-cxx")
        .args([checks])
        .args(["-x", "c++"])
        .sources(&sources[1..])
        .program()
        .passes_everywhere(2);
}

#[test]
fn under_a_batch_systems_limits() {
    let program = Build::c("limited").sources(&["c/check.c", "c/lifetimes.c"]).program();
    // Intel MPI cannot map its own shared memory within this address space.
    each(backends().into_iter().filter(|backend| !backend.is("impi")), |backend| {
        let mut limited = command("prlimit");
        limited.args(["--as=2147483648", "--nofile=256"]).arg(backend.launcher());
        Job::new(limited, 2, &program).passes();
    });
    let mut limited = command("prlimit");
    limited.arg(format!("--data={}", 96 << 20)).arg(Backend::Builtin.launcher());
    Job::new(limited, 2, &program).passes();
}

#[test]
fn windows_and_external32_are_right_or_refused() {
    let program = Program::c("right_or_refused");
    each(backends(), |backend| {
        each(["", "built"], |row| drop(backend.job(2, &program).env("MORPHMPI_FALLBACK", row).passes()));
    });
}

#[test]
#[ignore = "needs 12 GiB of memory and 2 GiB of disk"]
fn large_counts_at_full_size() {
    let program = Build::c("full-size").sources(&["c/check.c", "c/large_counts.c"]).program();
    // Each backend takes about half a minute.
    each(backends().into_iter().take(3), |backend| {
        each(["reductions", "replacement", "windows", "files"], |test| {
            drop(backend.job(2, &program).arg(test).passes())
        });
    });
}
