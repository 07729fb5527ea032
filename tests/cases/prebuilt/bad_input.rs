//! What a shim cannot serve is refused by name.

use morphmpi_tests::*;

use super::{ABIS, build_c_program, compile_c, compile_natively, create_mpiexec};

#[test]
fn two_abis_in_one_process_are_refused() {
    let library = compile_natively(
        &Backend::Mpich,
        "mpicc",
        "libother.so",
        &["-shared", "-fPIC", "-I", "tests/c", "tests/c/check.c"],
    );
    let flags = ["-Wl,--no-as-needed", library.path.to_str().unwrap()];
    let program = build_c_program(&Backend::OpenMpi, "two-abis", "loading/report", &flags);
    let expected = ["two MPI ABIs", "libother.so needs libmpich.so.12", "needs libmpi.so.40"];
    Backend::Builtin.job(2, &program).run().fails_with(&expected);

    let source = format!("from mpi4py import MPI; import ctypes; ctypes.CDLL({:?})", library.path);
    tool("mpiexec").args(["-n", "2", "/usr/bin/python3", "-c", &source]).run().fails_with(&expected);
}

#[test]
fn a_statically_linked_mpi_is_refused() {
    let archive = system_library("libmpich.a");
    // The program never runs, so the archive's own dependencies may stay unresolved.
    let flags = ["-s", archive.to_str().unwrap(), "-no-pie", "-Wl,--unresolved-symbols=ignore-all,--as-needed"];
    let program = build_c_program(&Backend::Mpich, "static", "loading/report", &flags);
    each([Backend::Builtin, Backend::OpenMpi], |backend| {
        Job::new(create_mpiexec(&backend), 2, &program)
            .run()
            .fails_with(&["statically linked with MPICH", "separate job"]);
    });
}

#[test]
fn missing_symbols_are_refused() {
    let build_caller = |abi, symbol: &str| {
        compile_natively(&abi, "mpicc", symbol, &[&format!("-DEXTENSION={symbol}"), "tests/c/prebuilt/extension.c"])
    };
    let known = build_caller(Backend::Mpich, "MPIX_Comm_revoke");
    Backend::Builtin.job(2, &known).run().fails_with(&["called MPIX_Comm_revoke", "MorphMPI lacks"]);
    // Over Open MPI, the dynamic linker would bind this one to the backend.
    let internal = build_caller(Backend::OpenMpi, "ompi_mpi_errors_are_fatal_comm_handler");
    each(ABIS, |backend| {
        Job::new(create_mpiexec(&backend), 2, &internal)
            .run()
            .fails_with(&["imports ompi_mpi_errors_are_fatal_comm_handler"]);
    });
}

#[test]
fn an_unknown_abi_version_is_refused() {
    let (directory, source) = (scratch("prebuilt-unknown-version"), "tests/c/prebuilt/static_tls.c");
    let library = compile_c(&directory.join("libmpi.so.20"), &["-shared", "-fPIC", "-Wl,-soname,libmpi.so.20", source]);
    let program =
        compile_c(&directory.join("program"), &["-DPROGRAM", source, library.to_str().unwrap(), "-Wl,-rpath,$ORIGIN"]);
    tool("mpiexec").args(["-n", "2"]).arg(&program).run().fails_with(&["soname libmpi.so.20", "cannot replace"]);
    tool("mpiexec")
        .arg(program)
        .env("MORPHMPI_REDIRECT", "never")
        .run()
        .fails_with(&["MORPHMPI_REDIRECT", "`on` or `off`"]);
}
