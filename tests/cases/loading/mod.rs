//! Choosing and opening a backend, and handing a job to its launcher.

mod bad_input;
mod doctor;
mod privilege;

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use morphmpi_tests::*;

static REPORT: LazyLock<Program> = LazyLock::new(|| Program::c("loading/report"));

const SETTING: &str = "MORPHMPI_BACKEND";
const ENGINE: &str = "no library";
const MPICH: &str = "/libmpich.so.12";
const OPEN_MPI: &str = "/libmpi.so.40";
/// Each outside backend, with a part of its library's path.
const OUTSIDE: [(Backend, &str); 2] = [(Backend::Mpich, MPICH), (Backend::OpenMpi, OPEN_MPI)];

#[track_caller]
fn ran_over(outcome: Outcome, ranks: usize, library: &str) -> Outcome {
    let start = format!("{ranks} ranks over ");
    let reports = outcome.stdout.lines().filter(|line| line.starts_with(&start) && line.contains(library));
    assert_eq!(reports.count(), ranks, "expected {library}: {outcome}");
    outcome.passes(ranks)
}

fn alone(setting: impl AsRef<OsStr>) -> Command {
    let mut command = command(&REPORT.path);
    command.env(SETTING, setting);
    command
}

/// A `PATH` with MorphMPI's commands, `timeout`, and no other MPI.
fn path_without_mpi(name: &str) -> String {
    let folder = scratch(name).join("bin");
    fs::create_dir(&folder).unwrap();
    symlink("/usr/bin/timeout", folder.join("timeout")).unwrap();
    format!("{}:{}", prefix().join("bin").display(), folder.display())
}

/// The same, and MPICH's launcher last.
fn path_with_mpich(name: &str) -> String {
    let path = path_without_mpi(name);
    symlink("/usr/bin/mpiexec.mpich", Path::new(path.rsplit(':').next().unwrap()).join("mpiexec")).unwrap();
    path
}

#[test]
fn the_nearest_launcher_decides_through_a_shell() {
    for (backend, library) in OUTSIDE.into_iter().chain([(Backend::Builtin, ENGINE)]) {
        let mut job = command(backend.launcher());
        ran_over(job.args(["-n", "2", "sh", "-c", "\"$0\"; exit"]).arg(&REPORT.path).run(), 2, library);
    }
    let mut nested = command(Backend::Mpich.launcher());
    nested.args(["-n", "1"]).arg(Backend::Builtin.launcher()).args(["-n", "2"]).arg(&REPORT.path);
    ran_over(nested.run(), 2, ENGINE);
    ran_over(tool("mpiexec").arg(Backend::Mpich.launcher()).args(["-n", "2"]).arg(&REPORT.path).run(), 2, MPICH);
}

#[test]
fn another_launchers_backend_is_refused() {
    for (launcher, setting, names) in [
        (Backend::Mpich, "openmpi", ["MPICH's mpiexec", "Open MPI 4"]),
        (Backend::OpenMpi, "mpich", ["Open MPI's mpiexec", "MPICH 4"]),
        (Backend::Mpich, "builtin", ["MPICH's mpiexec", "built-in engine"]),
        (Backend::OpenMpi, "builtin", ["Open MPI's mpiexec", "built-in engine"]),
    ] {
        let outcome = launcher.job(2, &REPORT).env(SETTING, setting).run().fails_with(&names);
        assert!(!outcome.stdout.contains("ranks over"), "{outcome}");
    }
    let mut hidden = tool("mpiexec");
    hidden.args(["-n", "2", "env", "MORPHMPI_BACKEND=mpich"]).arg(&REPORT.path);
    hidden.run().fails_with(&["MorphMPI's mpiexec", "MPICH 4"]);
    ran_over(Backend::Mpich.job(1, &REPORT).env(SETTING, "builtin").run(), 1, ENGINE);
}

#[test]
fn a_site_launcher_never_gets_jobs_of_one_rank() {
    let step = |tasks: &str, path: &str| alone("").env("SLURM_STEP_NUM_TASKS", tasks).env("PATH", path).run();
    let (bare, with_mpich) = (path_without_mpi("loading-site-bare"), path_with_mpich("loading-site-mpich"));
    step("4", &bare).fails_with(&["4 ranks", "no MPI on PATH", SETTING]);
    step("4", &with_mpich).fails_with(&["4 ranks", "MPICH 4", "a job of 1"]);
    ran_over(step("1", &bare), 1, ENGINE);
    alone("builtin").env("PALS_RANKID", "0").run().fails_with(&["PALS_RANKID", "built-in engine"]);
}

#[test]
fn a_ranks_child_runs_alone() {
    let name = REPORT.path.file_name().unwrap();
    for (backend, library) in OUTSIDE.into_iter().chain([(Backend::Builtin, ENGINE)]) {
        for (setting, childs) in [(String::new(), ENGINE), (backend.to_string(), library)] {
            let job = backend.job(2, &REPORT).arg("child_runs_alone").env("CHILD", name).env(SETTING, setting);
            ran_over(ran_over(job.run(), 2, library), 1, childs);
        }
    }
}

#[test]
fn a_library_linked_with_a_native_mpi_is_named() {
    for (backend, _) in OUTSIDE {
        let library = scratch(&format!("loading-native-{backend}")).join("libforeign.so");
        let mut compile = command(format!("mpicc.{backend}"));
        compile.args(["-shared", "-fPIC", "-o"]).arg(&library).arg(repository().join("tests/c/loading/barrier.c"));
        compile.run().succeeds();
        let build = Build::c(&format!("loading-mixed-{backend}")).sources(&["c/check.c", "c/loading/report.c"]);
        let program = build.args([library.as_os_str()]).program();
        command(&program.path).run().fails_with(&["libforeign.so", "native MPI"]);
        backend.job(2, &program).run().fails_with(&["libforeign.so", "native MPI"]);
    }
    let profiler = Build::c("libmpiProfiler").sources(&["c/loading/barrier.c"]).shared_library();
    ran_over(alone("mpich").env("LD_PRELOAD", profiler).run(), 1, MPICH);
}

#[test]
fn a_backends_calls_to_itself_stay_inside_it() {
    for (backend, library) in OUTSIDE {
        ran_over(backend.job(2, &REPORT).arg("backend_calls_itself").env("OMPI_MCA_io", "romio321").run(), 2, library);
    }
}

#[test]
fn a_private_plugin_keeps_calling_morphmpi() {
    let plugin = Build::c("loading-plugin").sources(&["c/check.c", "c/loading/report.c"]).shared_library();
    let host = Program { path: scratch("loading-host").join("host"), settings: &[] };
    command("cc")
        .arg(repository().join("tests/c/loading/host.c"))
        .arg("-o")
        .arg(&host.path)
        .arg("-ldl")
        .run()
        .succeeds();
    for (backend, library) in OUTSIDE {
        ran_over(backend.job(2, &host).arg(&plugin).run(), 2, library);
    }
}

#[test]
fn ranks_talk_tcp_as_between_machines() {
    for (backend, library) in OUTSIDE {
        let mut job = backend.job(2, &REPORT).arg("data_goes_by_tcp");
        job.command.envs([("MPIR_CVAR_NOLOCAL", "1"), ("UCX_TLS", "tcp,self"), ("UCX_NET_DEVICES", "lo")]);
        job.command.envs([("OMPI_MCA_btl", "tcp,self"), ("OMPI_MCA_btl_tcp_if_include", "lo")]);
        ran_over(job.run(), 2, library);
    }
}

#[test]
fn mpiexec_hands_over_with_the_options_respelled() {
    let folder = scratch("loading hand-over");
    let script = r#"echo "$A|$B|$C|$(pwd)|$1"; exec "$0""#;
    for (backend, library) in OUTSIDE {
        let mut job = tool("mpirun");
        job.env(SETTING, backend.to_string()).env("C", "kept").current_dir("/");
        job.args(["--oversubscribe", "-genv", "A", "a $b", "-x", "B=1=2", "-x", "C", "-np", "1", "-wdir"]).arg(&folder);
        job.args(["sh", "-c", script]).arg(&REPORT.path).arg("-x");
        job.args([":", "-n", "1", "-env", "B", "3", "sh", "-c", script]).arg(&REPORT.path);
        let outcome = ran_over(job.run(), 2, library);
        for line in [format!("a $b|1=2|kept|{}|-x\n", folder.display()), "a $b|3|kept|/|\n".into()] {
            assert!(outcome.stdout.contains(&line), "expected {line:?}: {outcome}");
        }
    }
    let mut own_options = tool("mpiexec");
    own_options.args(["-x", "MORPHMPI_BACKEND=mpich", "-launcher", "fork", "-n", "2"]).arg(&REPORT.path);
    ran_over(own_options.run(), 2, MPICH);
}

#[test]
fn a_job_for_several_machines_is_never_packed_unasked() {
    let (bare, with_mpich) = (path_without_mpi("loading-nodes-bare"), path_with_mpich("loading-nodes-mpich"));
    let nodes = scratch("loading-nodes").join("nodes");
    fs::write(&nodes, "a.invalid\r\nb.invalid\r\n").unwrap();
    let job = |path: &str, options: &[&str]| {
        let mut job = tool("mpiexec");
        job.env("PATH", path).args(options).args(["-n", "2"]).arg(&REPORT.path);
        job
    };
    job(&bare, &["-host", "localhost,a.invalid"]).run().fails_with(&["a.invalid", "no MPI on PATH"]);
    job(&bare, &["-f", nodes.to_str().unwrap()]).env(SETTING, "builtin").run().fails_with(&["a.invalid", "engine"]);
    job(&bare, &[]).env("PBS_NODEFILE", &nodes).run().fails_with(&["several nodes", "PBS_NODEFILE"]);
    let allocation = ("SLURM_JOB_NUM_NODES", "2");
    job(&bare, &[]).envs([allocation]).run().fails_with(&["several nodes", "no MPI on PATH"]);
    ran_over(job(&with_mpich, &["-launcher", "fork"]).envs([allocation]).run(), 2, MPICH);
    ran_over(job(&with_mpich, &["-host", "localhost"]).envs([allocation]).run(), 2, ENGINE);
    ran_over(job(&with_mpich, &[]).envs([allocation, (SETTING, "builtin")]).run(), 2, ENGINE);
}
