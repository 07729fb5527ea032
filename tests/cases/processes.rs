//! Sessions and dynamic processes.

use morphmpi_tests::{Backend, Build, Job, Program, backends, command, each, variants};

#[test]
fn sessions() {
    let program = Program::c("sessions");
    each(backends(), |backend| {
        backend.job(2, &program).passes();
        backend.job(2, &program).env("SESSIONS", "first").passes();
        let alone = backend.job(2, &program).env("SESSIONS", "alone").run().succeeds();
        assert_eq!(alone.stdout, "2 processes\n".repeat(2));
    });
}

/// Open MPI's jobs reach each other only by TCP, which this keeps on the loopback interface.
fn spawning(job: Job) -> Job {
    job.env("OMPI_MCA_btl", "self,vader,tcp").env("OMPI_MCA_btl_tcp_if_include", "lo")
}

/// Debian's MPICH cannot spawn, with or without MorphMPI.
fn spawners(among: Vec<Backend>) -> Vec<Backend> {
    among.into_iter().filter(|backend| [Backend::Builtin, Backend::OpenMpi].contains(backend)).collect()
}

#[test]
fn spawn() {
    let program = Program::c("spawn");
    each(spawners(backends()), |backend| drop(spawning(backend.job(2, &program)).passes()));
}

#[test]
fn spawn_in_fortran() {
    each(variants(), |variant| {
        let program = Program::fortran("processes", variant);
        each(spawners(variant.backends()), |backend| drop(spawning(backend.job(1, &program)).passes()));
    });
}

/// The launcher's own setting would be refused, and only the parent has the right one.
#[test]
fn a_child_gets_its_parents_backend() {
    let mut program = Build::c("heir").sources(&["c/check.c", "c/spawn.c"]).program();
    let parent = program.path.clone();
    program.path.set_file_name("with-setting");
    std::os::unix::fs::symlink("/usr/bin/env", &program.path).unwrap();
    let job = Job::new(command(Backend::OpenMpi.launcher()), 1, &program).env("MORPHMPI_BACKEND", "mpich");
    spawning(job).arg("MORPHMPI_BACKEND=openmpi").arg(parent).arg("one_command").passes();
}
