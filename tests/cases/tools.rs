//! Tools that stand between a program and its MPI: profilers, sanitizers and allocators; and GPU support.

use morphmpi_tests::*;

#[test]
fn a_profiler_sees_the_programs_calls_alone() {
    let sources = ["c/check.c", "c/tools/profiled.c", "c/tools/profiler.c"];
    let library = Build::c("tools-profiler").sources(&sources[2..]).shared_library();
    let beside = Build::c("tools-profiled").sources(&sources[..2]).args([library]).program();
    let within = Build::c("tools-profiled-within").sources(&sources).program();
    each(backends(), |backend| {
        backend.job(2, &beside).passes();
        // Open MPI's other MPI-IO is ROMIO, which is written in calls to the public names.
        backend.job(2, &within).env("OMPI_MCA_io", "^ompio").passes();
    });
}

#[test]
fn address_sanitizer_works() {
    let build =
        |name: &str, source| Build::c(name).args(["-fsanitize=address"]).sources(&["c/check.c", source]).program();
    let (right, wrong) = (build("tools-asan", "c/datatypes.c"), build("tools-asan-wrong", "c/tools/allocator.c"));
    each(backends(), |backend| {
        // Every outside MPI leaks a little, and MPICH 5 copies from past a buffer as it starts.
        let options = match backend {
            Backend::Builtin => "",
            _ if backend.is("mpich5") => "detect_leaks=0:replace_intrin=0",
            _ => "detect_leaks=0",
        };
        backend.job(2, &right).env("ASAN_OPTIONS", options).passes();
        let overflowing = backend.job(1, &wrong).arg("overflows").env("ASAN_OPTIONS", options);
        overflowing.run().fails_with(&["heap-buffer-overflow", "in overflows"]);
    });
}

#[test]
fn a_preloaded_allocator_serves_the_backend() {
    let program = Program::c("tools/allocator");
    each(backends(), |backend| drop(backend.job(2, &program).env("LD_PRELOAD", "libjemalloc.so.2").passes()));
}

#[test]
fn gpu_queries_answer_for_the_backend() {
    let program = Program::c("tools/devices");
    let (no, yes) = ("cuda 0, ze 0, hip 0, rocm 0", "cuda 1, ze 0, hip 1, rocm 1");
    let answers = |job: Job, before, after| {
        let (outcome, expected) = (job.passes(), format!("before: {before}\nafter: {after}\n"));
        assert!(outcome.stdout.contains(&expected), "expected {expected}: {outcome}");
    };
    program.passes_everywhere(2);
    answers(Backend::Builtin.job(1, &program), no, no);
    answers(Backend::Mpich.job(1, &program), no, no);
    for (backend, before) in [(Backend::Mpich, no), (Backend::OpenMpi, yes)] {
        let claiming = backend.extended(&format!("tools-gpus-{backend}"), "c/tools/claims_gpus.c");
        answers(backend.job(1, &program).env("MORPHMPI_BACKEND", claiming), before, yes);
    }
}
