//! MorphMPI's `mpiexec` on the built-in engine: options, streams, signals, faults and limits.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use morphmpi_tests::*;

static FAULTS: LazyLock<Program> = LazyLock::new(|| Program::c("launcher/faults"));
static LIMITS: LazyLock<Program> = LazyLock::new(|| Program::c("launcher/limits"));

/// Runs `script` in each rank's shell.
fn ranks_run(options: &[&str], script: &str) -> Command {
    let mut job = tool("mpiexec");
    job.args(options).args(["sh", "-c", script]);
    job
}

/// Runs `script` in one shell, with the launcher as `$0`.
fn shell(script: &str) -> Command {
    let mut shell = command("sh");
    shell.args(["-c", script]).arg(Backend::Builtin.launcher());
    shell
}

fn sorted(text: &str) -> Vec<&str> {
    let mut lines: Vec<_> = text.lines().collect();
    lines.sort_unstable();
    lines
}

/// Asserts that every process that left a file `process.PID` in `folder` was gone within a second of `moment.0`.
#[track_caller]
pub fn all_gone(folder: &Path, processes: usize) {
    let deadline = folder.join("moment.0").metadata().unwrap().modified().unwrap() + Duration::from_secs(1);
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let stats: Vec<_> =
        names.filter_map(|name| Some(format!("/proc/{}/stat", name.strip_prefix("process.")?))).collect();
    assert_eq!(stats.len(), processes);
    while stats.iter().any(|stat| fs::read_to_string(stat).is_ok_and(|state| !state.contains(") Z "))) {
        assert!(SystemTime::now() < deadline, "a process is left");
        sleep(Duration::from_millis(10));
    }
    assert!(SystemTime::now() < deadline, "the job took over a second to end");
}

#[test]
fn options_reach_their_own_program() {
    let folder = scratch("launcher é options");
    let script = r#"echo "$MORPHMPI_RANK/$MORPHMPI_SIZE|$A|$B|$C|$(pwd)|$1|$2""#;
    let mut job =
        ranks_run(&["--oversubscribe", "--bind-to", "none", "-genv", "A", "a $b", "-x", "C", "-np", "2"], script);
    job.args(["sh", "-n", "*; x", ":", "--np=1", "-x", "B=1=2", "-env", "A", "", "-wdir"]).arg(&folder);
    let outcome = job.args(["sh", "-c", script]).env("C", "kept").current_dir("/").run().succeeds();
    let last = format!("2/3||1=2|kept|{}||", folder.display());
    assert_eq!(sorted(&outcome.stdout), ["0/3|a $b||kept|/|-n|*; x", "1/3|a $b||kept|/|-n|*; x", &last]);
}

#[test]
fn several_programs_share_one_world() {
    let mut job = tool("mpirun");
    job.current_dir(LIMITS.folder()).args(["-n", "1", "-x", "PART=0"]).arg(LIMITS.path.file_name().unwrap());
    job.args(["program_number", ":", "-n", "2", "-x", "PART=1"]).arg(&LIMITS.path).arg("program_number");
    job.run().passes(3);
}

#[test]
fn hosts_that_are_this_machine_give_their_slots() {
    let file = scratch("launcher-hosts").join("hosts");
    let name = fs::read_to_string("/proc/sys/kernel/hostname").unwrap();
    fs::write(&file, format!("# nodes\r\n{} slots=2 \r\n127.0.0.1\r\n", name.trim().to_uppercase())).unwrap();
    for hosts in [["-hostfile", file.to_str().unwrap()], ["-H", "LocalHost:2,localhost"]] {
        assert_eq!(ranks_run(&hosts, "echo $MORPHMPI_SIZE").run().succeeds().stdout, "3\n3\n3\n");
    }
}

#[test]
fn bad_command_lines_start_nothing() {
    for (options, cause) in [
        (&["-n", "0"][..], "from 1 up"),
        (&["-n", "four"], "\"four\""),
        (&["-n", "1025"], "1024"),
        (&["-n", "1000", "echo", ":", "-n", "25"], "1024"),
        (&["--frobnicate"], "no option --frobnicate"),
        (&["-wdir", "/no/such/folder"], "/no/such/folder"),
        (&["-hostfile", "/no/such/file"], "/no/such/file"),
        (&["-x", "=1"], "variable's name"),
        (&["-ppn", "2"], "needs -n"),
        (&["echo", ":", "no-such-program", ":"], "cannot find the program no-such-program"),
        (&["/etc/passwd", ":"], "not executable"),
        (&["-n", ":"], "lacks a value"),
        (&[":"], "no program"),
    ] {
        assert_eq!(ranks_run(options, "echo started").run().fails_with(&["morphmpi: ", cause]).stdout, "");
    }
    assert!(tool("mpiexec").arg("--help").run().succeeds().stdout.contains("-wdir FOLDER"));
    assert!(tool("mpirun").arg("--version").run().succeeds().stdout.contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn lines_stay_whole() {
    let script = "printf a$MORPHMPI_RANK; printf c >&2; sleep 0.2; echo b; echo d >&2; printf end";
    let outcome = ranks_run(&["-l", "-n", "2"], script).run().succeeds();
    assert_eq!(sorted(&outcome.stdout), ["[0] a0b", "[0] end", "[1] a1b", "[1] end"]);
    assert_eq!(sorted(&outcome.stderr), ["[0] cd", "[1] cd"]);

    let outcome = ranks_run(&["-n", "4"], "yes $(printf %05000d $MORPHMPI_RANK) | head -n 200").run().succeeds();
    let expected: Vec<_> = (0..800).map(|line| format!("{:05000}", line / 200)).collect();
    assert!(sorted(&outcome.stdout) == expected, "lines were mixed");
}

#[test]
fn a_prompt_appears_before_its_answer() {
    let script = r#"mkfifo answer
        "$0" sh -c 'printf "n? "; read n; echo "got $n"' : true <>answer | { head -c 3; echo 5 >answer; cat; }"#;
    assert_eq!(shell(script).current_dir(scratch("launcher-prompt")).run().succeeds().stdout, "n? got 5\n");
}

#[test]
fn output_that_cannot_be_written_fails_the_job() {
    assert_eq!(shell(r#""$0" -n 2 yes | head -n 1"#).run().succeeds().stdout, "y\n");
    let full = File::options().write(true).open("/dev/full").unwrap();
    ranks_run(&["-n", "2"], "echo result").stdout(full).run().fails_with(&["cannot write the ranks' output"]);
}

#[test]
fn all_of_a_large_input_reaches_rank_0() {
    let script = r#"seq 5000000 | cksum; seq 5000000 | "$0" -l -n 2 cksum | sort; seq 5000000 | "$0" -n 2 cat | cksum"#;
    let outcome = shell(script).run().succeeds();
    let sum = outcome.stdout.lines().next().unwrap();
    assert_eq!(outcome.stdout, format!("{sum}\n[0] {sum}\n[1] 4294967295 0\n{sum}\n"));
}

#[test]
fn signals_are_passed_on() {
    let script = r#"mkfifo ready; exec 3<>ready
        "$0" -n 2 sh -c 'trap "echo saved; echo >&3" USR1; echo >&3; while :; do sleep 0.05; done' &
        read line <&3; read line <&3; kill -USR1 $!
        read line <&3; read line <&3; kill -TERM $!; wait $!"#;
    let outcome = shell(script).current_dir(scratch("launcher-signals")).run().fails_with(&["SIGTERM"]);
    assert_eq!((outcome.stdout.as_str(), outcome.status.code()), ("saved\nsaved\n", Some(143)));
}

#[test]
fn a_fault_ends_the_whole_job_within_a_second() {
    for (fault, status, message) in [
        ("rank_is_killed", Some(137), "rank 3 was killed by SIGKILL"),
        ("finalize_is_forgotten", Some(1), "rank 3 exited with status 0 without calling MPI_Finalize"),
        ("rank_aborts", Some(42), "rank 3 aborted with code 42"),
        ("supervisor_is_killed", Some(137), ""),
        ("launcher_is_killed", None, ""),
    ] {
        let folder = scratch(&format!("launcher-{fault}"));
        let mut job = Backend::Builtin.job(4, &FAULTS).arg(fault);
        job.command.current_dir(&folder);
        let outcome = job.run().fails_with(&[message]);
        all_gone(&folder, 4);
        assert_eq!(outcome.status.code(), status, "{outcome}");
    }
}

#[test]
fn wrappers_and_their_helpers_go_too() {
    let script = r#"sleep 100 & touch process.$! process.$$; "$0" "$1"; true"#;
    for fault in ["rank_is_killed", "launcher_is_killed"] {
        let folder = scratch(&format!("launcher-wrapped-{fault}"));
        ranks_run(&["-n", "3"], script).arg(&FAULTS.path).arg(fault).current_dir(&folder).run().fails_with(&[]);
        all_gone(&folder, 9);
    }
}

#[test]
fn the_status_is_the_first_failures() {
    let outcome = ranks_run(&["-n", "3"], "[ $MORPHMPI_RANK = 1 ] && exit 7; sleep 100").run().fails_with(&["rank 1"]);
    assert_eq!(outcome.status.code(), Some(7));
    let outcome = Backend::Builtin.job(2, &FAULTS).arg("failure_follows_finalize").run();
    assert!(outcome.status.code() == Some(3) && outcome.stdout.contains("results written"), "{outcome}");
}

#[test]
fn a_bare_container_needs_no_setting() {
    let confine = Build::c("launcher-no-cross-copy").sources(&["c/launcher/no_cross_copy.c"]).program();
    // A real quota needs rights over the cgroup, so the file that reports one is put in its place.
    let script = r#"mount -t tmpfs -o size=4k none /dev/shm && hostname nowhere.invalid &&
        mount -t tmpfs none /sys/fs/cgroup && echo 50000 100000 >/sys/fs/cgroup/cpu.max &&
        TMPDIR=/dev/shm "$@" && ls -A /dev/shm >&2"#;
    let mut job = command("unshare");
    job.args(["--map-root-user", "--mount", "--uts", "--net", "--cgroup", "sh", "-c", script, "sh"]).arg(&confine.path);
    let outcome = job.arg(Backend::Builtin.launcher()).args(["-n", "4"]).arg(&LIMITS.path).run().passes(4);
    assert_eq!(outcome.stderr, "");
}

#[test]
fn the_largest_job_runs_within_a_batch_systems_limits() {
    let script = r#"ulimit -v 2097152 && ulimit -n 256 && exec "$0" "$@""#;
    shell(script).args(["-n", "1024"]).arg(&LIMITS.path).arg("small_messages").run().passes(1024);
    shell(script).args(["-n", "4"]).arg(&LIMITS.path).run().passes(4);
}

#[test]
fn an_idle_rank_among_256_takes_under_2_mib() {
    Backend::Builtin.job(256, &LIMITS).arg("idle_memory").passes();
}
