//! A set-user-id program ignores the settings that load code.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use morphmpi_tests::*;

use super::{ENGINE, MPICH, SETTING, ran_over};

const RAN: &str = "the caller's code ran";

/// Gives `program` another user or, where only root could do that, another of this user's groups. Neither is a right
/// that its caller lacks.
fn set_id(program: &Path) {
    let own = program.metadata().unwrap();
    let (owner, mode) = if own.uid() == 0 {
        ("nobody".to_owned(), "u+s")
    } else {
        let groups = command("id").arg("-G").run().succeeds().stdout;
        let other = groups.split_whitespace().find(|group| *group != own.gid().to_string());
        (format!(":{}", other.expect("this test needs root, or a user with a second group")), "g+s")
    };
    command("chown").arg(owner).arg(program).run().succeeds();
    command("chmod").arg(mode).arg(program).run().succeeds();
}

/// A program, its set-id twin, and a false MPI whose libraries announce themselves.
struct Site {
    folder: tempfile::TempDir,
}

impl Site {
    fn new() -> Self {
        // The other user must be able to read it all, and may have no way into the target folder.
        let site = Self { folder: tempfile::tempdir().unwrap() };
        let run = |program: &Path, args: &[&str], sources: &[&str]| {
            let sources = sources.iter().map(|source| repository().join("tests/c").join(source));
            let mut compile = command(program);
            compile.current_dir(site.folder.path()).args(args).arg("-I").arg(repository().join("tests/c"));
            compile.args(sources).run().succeeds();
        };
        run(&moved_prefix(site.folder.path()).join("bin/mpicc"), &["-o", "plain"], &["check.c", "loading/report.c"]);
        command("cp").arg(site.path("plain")).arg(site.path("set-id")).run().succeeds();

        for folder in ["mpi/bin", "mpi/lib", "plugins"] {
            fs::create_dir_all(site.path(folder)).unwrap();
        }
        run("cc".as_ref(), &["-shared", "-fPIC", "-o", "mpi/lib/libmpich.so.12"], &["loading/announce.c"]);
        symlink("../mpi/lib/libmpich.so.12", site.path("plugins/hwloc_false.so")).unwrap();
        script(site.path("mpi/bin/mpiexec"), "exit 1");
        command("chmod").args(["-R", "a+rX"]).arg(site.folder.path()).run().succeeds();
        set_id(&site.path("set-id"));
        site
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Asserts that `job` runs the caller's code in the plain program and not in its twin, and gives the twin's outcome.
    #[track_caller]
    fn ignores(&self, job: impl Fn(PathBuf) -> Command) -> Outcome {
        let [plain, set_id] = ["plain", "set-id"].map(|name| job(self.path(name)).run());
        assert!(plain.stderr.contains(RAN), "{plain}");
        assert!(!set_id.stderr.contains(RAN), "{set_id}");
        set_id
    }
}

#[test]
fn a_set_id_program_ignores_the_settings_that_load_code() {
    let site = Site::new();
    let with = |settings: &[(&str, String)], launcher: &[&str]| {
        site.ignores(|program| {
            // Only the program gets the settings, and not its launcher.
            let mut job = command("env");
            job.args(launcher).arg("env").args(settings.iter().map(|(name, value)| format!("{name}={value}")));
            job.arg(program);
            job
        })
    };
    let at = |name: &str| site.path(name).display().to_string();

    for setting in ["mpi", "mpi/lib/libmpich.so.12"] {
        ran_over(with(&[(SETTING, at(setting))], &[]), 1, ENGINE);
    }
    let by_family = [(SETTING, "mpich".into()), ("LD_LIBRARY_PATH", at("mpi/lib")), ("PATH", String::new())];
    ran_over(with(&by_family, &[]), 1, ENGINE);
    with(&[("SLURM_STEP_NUM_TASKS", "2".into()), ("PATH", at("mpi/bin"))], &[]).fails_with(&["no MPI on PATH"]);

    // The system's MPI still serves it, without the caller's plugins.
    ran_over(with(&[("HWLOC_PLUGINS_PATH", at("plugins"))], &["mpiexec.mpich", "-n", "1"]), 1, MPICH);

    // To spawn with no launcher, a program starts one.
    fs::remove_file(site.path("moved préfix/bin/morphmpi")).unwrap();
    script(site.path("mpi/bin/morphmpi"), &format!("echo \"{RAN}\" >&2; exit 1"));
    let spawning = site.ignores(|program| {
        let mut job = command("env");
        job.arg(format!("PATH={}", at("mpi/bin"))).arg(program).arg("spawns");
        job
    });
    spawning.fails_with(&["a set-user-id program needs `morphmpi`"]);

    // A launcher's own place is the caller's choice too.
    command("cp").arg("/bin/sh").arg(site.path("mpi/bin/hydra_pmi_proxy")).run().succeeds();
    site.ignores(|program| {
        let mut job = command(site.path("mpi/bin/hydra_pmi_proxy"));
        job.args(["-c", "\"$0\"; exit"]).arg(program).envs([("PMI_RANK", "0"), ("PMI_SIZE", "1")]);
        job
    });
}
