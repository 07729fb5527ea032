//! Programs that were built with another MPI's wrappers, under MorphMPI's `mpiexec`.

mod bad_input;
mod tables;

use std::path::{Path, PathBuf};
use std::process::Command;

use morphmpi_tests::*;

const ABIS: [Backend; 2] = [Backend::Mpich, Backend::OpenMpi];

/// Runs the `wrapper` of Debian's `abi`. An argument that starts with `tests/` is a path in the repository.
fn compile_natively(abi: &Backend, wrapper: &str, name: &str, arguments: &[&str]) -> Program {
    let directory = scratch(&format!("prebuilt-{name}-{abi}"));
    let (path, mut compile) = (directory.join(name), command(format!("{wrapper}.{abi}")));
    let resolve_path =
        |argument: &&str| if argument.starts_with("tests/") { repository().join(argument) } else { argument.into() };
    compile.current_dir(&directory).arg("-w").args(arguments.iter().map(resolve_path)).arg("-o").arg(&path);
    compile.run().succeeds();
    Program { path, settings: &[] }
}

fn build_c_program(abi: &Backend, name: &str, source: &str, flags: &[&str]) -> Program {
    let arguments = ["-I", "tests/c", "tests/c/check.c", &format!("tests/c/{source}.c"), "-lm", "-pthread"];
    compile_natively(abi, "mpicc", name, &[&arguments, flags].concat())
}

fn create_mpiexec(backend: &Backend) -> Command {
    let mut mpiexec = tool("mpiexec");
    mpiexec.env("MORPHMPI_BACKEND", backend.to_string()).env("MORPHMPI_VERBOSE", "1");
    mpiexec
}

/// A job over the program's own MPI would pass natively too, so this also asserts that MorphMPI has announced itself.
#[track_caller]
fn assert_passes_on_morphmpi(job: Job) -> Outcome {
    let outcome = job.passes();
    assert!(outcome.stderr.contains("morphmpi: using"), "the job ran natively: {outcome}");
    outcome
}

#[track_caller]
fn assert_passes_over(backends: Vec<Backend>, rank_count: usize, program: &Program) {
    each(backends, |backend| drop(assert_passes_on_morphmpi(Job::new(create_mpiexec(&backend), rank_count, program))));
}

#[test]
fn every_kind_of_value_is_converted_over_every_backend() {
    each(ABIS, |abi| {
        assert_passes_over(backends(), 2, &build_c_program(&abi, "conversions", "prebuilt/conversions", &[]));
        // Its copies of Open MPI's objects are at low addresses.
        let position_dependent =
            build_c_program(&abi, "no-pie", "prebuilt/conversions", &["-no-pie", "-fno-pie", "-Wl,-z,now"]);
        assert_passes_over(vec![abi], 2, &position_dependent);
    });
}

#[test]
fn c_programs_pass() {
    each(ABIS, |abi| {
        each(["attributes", "completion", "lifetimes", "packing", "point_to_point", "threads"], |name| {
            assert_passes_over(vec![Backend::Builtin], 2, &build_c_program(&abi, name, name, &[]));
        });
    });
}

#[test]
fn fortran_programs_pass_in_every_binding() {
    each(ABIS, |abi| {
        each(["MPIF", "MPI", "MPI_F08"], |binding| {
            each(["callbacks", "communicators", "messages"], |name| {
                let (define, source) = (format!("-DBINDING_{binding}"), format!("tests/fortran/{name}.F90"));
                let arguments =
                    ["-fallow-argument-mismatch", &define, "-I", "tests/fortran", "tests/fortran/checks.F90", &source];
                let program = compile_natively(&abi, "mpifort", &format!("{name}-{binding}"), &arguments);
                assert_passes_over(vec![Backend::Builtin], 2, &program);
            });
        });
    });
}

#[test]
fn a_cxx_program_loads_with_the_header_of_the_cxx_bindings() {
    each(ABIS, |abi| {
        let arguments = ["-x", "c++", "-include", "mpi.h", "-c", "/dev/null"];
        let object = compile_natively(&abi, "mpicxx", "header.o", &arguments);
        let cxx_library = if abi == Backend::Mpich { "-lmpichcxx" } else { "-lmpi_cxx" };
        let flags = [object.path.to_str().unwrap(), "-Wl,-z,now,--no-as-needed", cxx_library, "-lstdc++"];
        assert_passes_over(backends(), 2, &build_c_program(&abi, "cxx", "loading/report", &flags));
    });
}

#[test]
fn scripts_run_paths_and_other_launchers_are_served() {
    let library_directory = system_library("libmpi.so.40").canonicalize().unwrap().with_file_name("");
    let run_path = format!("-Wl,--disable-new-dtags,-rpath,{}", library_directory.display());
    each(ABIS, |abi| {
        let program = build_c_program(&abi, "run-path", "loading/report", &[&run_path]);
        let wrapper = Program { path: script(program.folder().join("wrapper"), "./run-path"), settings: &[] };
        assert_passes_over(backends(), 2, &wrapper);

        let morphmpi = Program { path: prefix().join("bin/morphmpi"), settings: &[] };
        each(ABIS, |launcher| {
            let job = launcher.job(2, &morphmpi).arg("exec").arg(&program.path).env("MORPHMPI_VERBOSE", "1");
            assert_passes_on_morphmpi(job);
        });
        let native = Job::new(create_mpiexec(&abi), 2, &program).env("MORPHMPI_REDIRECT", " Off").passes();
        assert!(!native.stdout.contains("MorphMPI"), "{native}");
    });
}

/// Debian's mpi4py is built for Open MPI, and Python loads it with `dlopen`.
#[test]
fn python_runs_with_a_packaged_module() {
    let source = "from mpi4py import MPI\n\
        world = MPI.COMM_WORLD\n\
        assert world.allgather({'rank': world.rank}) == [{'rank': 0}, {'rank': 1}]\n\
        print(f'rank {world.rank} of {world.size} passed\\n', end='')";
    let python = Program { path: "/usr/bin/python3".into(), settings: &[] };
    each(backends(), |backend| {
        drop(assert_passes_on_morphmpi(Job::new(create_mpiexec(&backend), 2, &python).arg("-c").arg(source)))
    });
}

#[test]
fn a_library_is_replaced_under_its_unversioned_name() {
    let source = "import ctypes; print(hasattr(ctypes.CDLL('libmpich.so'), 'MorphMPI_Init'))";
    tool("mpiexec").args(["/usr/bin/python3", "-c", source]).run().succeeds().prints(&["True"]);
}

fn compile_c(output: &Path, arguments: &[&str]) -> PathBuf {
    command("cc").current_dir(repository()).args(arguments).arg("-o").arg(output).run().succeeds();
    output.into()
}

#[test]
fn programs_with_much_static_tls_and_native_tools_still_start() {
    let (directory, source) = (scratch("prebuilt-static-tls"), "tests/c/prebuilt/static_tls.c");
    let library = compile_c(&directory.join("libtls.so"), &["-shared", "-fPIC", source]);
    let program = compile_c(&directory.join("program"), &["-DPROGRAM", source, library.to_str().unwrap()]);
    tool("mpiexec").args(["-n", "2"]).arg(program).run().succeeds();
    tool("mpiexec").args(["valgrind", "--quiet", "--error-exitcode=1", "true"]).run().succeeds();
    tool("mpiexec").arg("ompi_info").run().succeeds().prints(&["MCA pml"]);

    let sanitized = build_c_program(&Backend::Mpich, "sanitized", "loading/report", &["-fsanitize=address"]);
    each(backends(), |backend| {
        assert_passes_on_morphmpi(
            Job::new(create_mpiexec(&backend), 2, &sanitized).env("ASAN_OPTIONS", "detect_leaks=0"),
        );
    });
}

#[test]
fn mpichs_mpi_f08_passes_array_sections() {
    let arguments = ["-DBINDING_MPI_F08", "tests/fortran/checks.F90", "tests/fortran/prebuilt_f08.F90"];
    assert_passes_over(backends(), 2, &compile_natively(&Backend::Mpich, "mpifort", "sections", &arguments));
}
