//! Untidy input works like clean input, and bad input gets a message that names the cause.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::PathBuf;

use morphmpi_tests::*;

use super::{ENGINE, MPICH, OPEN_MPI, OUTSIDE, REPORT, SETTING, alone, ran_over};

#[test]
fn untidy_values_name_a_backend() {
    let folder = scratch("loading-settings");
    let install = folder.join("my MPI é");
    fs::create_dir_all(install.join("lib")).unwrap();
    symlink(system_library("libmpich.so.12"), install.join("lib/libmpi.so.12")).unwrap();
    symlink("my MPI é", folder.join("current")).unwrap();
    symlink("current/lib/libmpi.so.12", folder.join("chosen")).unwrap();
    let path = |name: &str| format!("{}/{name}", folder.display());
    for (setting, library) in [
        ("", ENGINE),
        (" BuiltIn", ENGINE),
        ("OpenMPI", OPEN_MPI),
        ("mpich/", MPICH),
        ("libmpich.so.12", MPICH),
        (&path("my MPI é/ \r\n"), MPICH),
        (&path("current/"), MPICH),
        (&path("chosen"), MPICH),
    ] {
        ran_over(alone(setting).run(), 1, library);
        ran_over(Backend::Builtin.job(2, &REPORT).env(SETTING, setting).run(), 2, library);
    }
}

#[test]
fn an_empty_setting_is_no_setting() {
    let folder = scratch("loading-empty");
    let settings = ["BACKEND", "CC", "FALLBACK", "FC", "INTEGER_KINDS", "PROTOCOL", "REAL_KINDS", "VERBOSE"];
    let empty = settings.map(|name| (format!("MORPHMPI_{name}"), ""));
    for (wrapper, source) in [("mpicc", "sum.c"), ("mpifort", "kinds.f90")] {
        let source = repository().join("tests/cmake").join(source);
        tool(wrapper).envs(empty.clone()).current_dir(&folder).arg(source).run().succeeds();
        let job = tool("mpiexec").envs(empty.clone()).current_dir(&folder).args(["-n", "2", "./a.out"]).run();
        assert!(job.stderr.is_empty(), "{job}");
        job.succeeds().prints(&[" 3"]);
    }
}

#[test]
fn a_bad_backend_is_named_with_its_fault() {
    let folder = scratch("loading-bad");
    let write = |name: &str, bytes: &[u8]| {
        fs::write(folder.join(name), bytes).unwrap();
        folder.join(name)
    };
    let mut start = fs::read(system_library("libmpich.so.12")).unwrap()[..100_000].to_vec();
    let truncated = write("truncated.so", &start);
    start[4] = 1;
    let link = |name: &str, target: &str| {
        symlink(target, folder.join(name)).unwrap();
        folder.join(name)
    };
    for (setting, cause) in [
        (PathBuf::from("mpitch"), "neither a backend's name"),
        (folder.join("missing.so"), "does not exist"),
        (link("dangling.so", "gone.so"), "does not exist"),
        (link("loop.so", "loop.so"), "symbolic links"),
        (folder.clone(), "holds no MPI library"),
        (prefix().into(), "holds no MPI library"),
        (truncated, "truncated"),
        (write("empty.so", b""), "truncated"),
        (write("narrow.so", &start), "32-bit"),
        (write("script.so", b"INPUT(libmpi.so.12)\n"), "linker script"),
        (write("text.so", b"hello\n"), "not a shared library"),
        (system_library("libm.so.6"), "not an MPI library"),
        (prefix().join("lib/libmorphmpi_std.so.1"), "MorphMPI's own"),
        (prefix().join("lib/libmorphmpi.so.1"), "MorphMPI's own"),
    ] {
        let phrases = ["morphmpi: ", cause, setting.file_name().unwrap().to_str().unwrap(), "Set MORPHMPI_BACKEND"];
        let outcome = alone(&setting).run().fails_with(&phrases);
        assert!(outcome.status.code().is_some_and(|code| code < 124), "{outcome}");
        Backend::Builtin.job(2, &REPORT).env(SETTING, &setting).run().fails_with(&phrases);
    }
}

#[test]
fn a_read_only_home_stops_nothing() {
    let folder = scratch("loading-home");
    let home = folder.join("home");
    fs::create_dir(&home).unwrap();
    fs::set_permissions(&home, Permissions::from_mode(0o555)).unwrap();
    let at_home = |name: &str| {
        let mut user = command("setpriv");
        // Root would write there all the same.
        if home.metadata().unwrap().uid() == 0 {
            user.args(["--bounding-set=-dac_override", "--inh-caps=-dac_override"]);
        }
        user.arg(prefix().join("bin").join(name)).current_dir(&home);
        user.env_remove("XDG_CACHE_HOME").env("HOME", &home).env("TMPDIR", &folder);
        user
    };
    let program = folder.join("kinds");
    at_home("mpifort").arg(repository().join("tests/cmake/kinds.f90")).arg("-o").arg(&program).run().succeeds();
    for backend in ["builtin", "mpich", "openmpi"] {
        at_home("mpiexec")
            .env(SETTING, backend)
            .args(["-n", "2"])
            .arg(&program)
            .run()
            .succeeds()
            .prints(&["sums 3 30"]);
    }
    at_home("morphmpi").arg("backends").run().succeeds().prints(&["MPICH 4", "Open MPI 4"]);
    assert_eq!(fs::read_dir(&home).unwrap().count(), 0);
}

#[test]
fn arguments_reach_the_ranks_exactly() {
    let folder = scratch("loading-arguments é");
    let program = script(folder.join("my $rank"), r#"printf '<%s>' "$@" >"$0.$$""#);
    let given: [&[u8]; 9] =
        [b"", b"a  b", b"$(false) `false`; *", b"\"'\\", b"two\nlines", b"-n", b"--help", "é".as_bytes(), b"latin\xe9"];
    let expected: Vec<u8> = given.iter().flat_map(|word| [b"<", *word, b">"].concat()).collect();
    each(OUTSIDE.map(|(backend, _)| backend).into_iter().chain([Backend::Builtin]), |backend| {
        let mut job = tool("mpiexec");
        job.env(SETTING, backend.to_string()).args(["-n", "2"]).arg(&program).args(given.map(OsStr::from_bytes));
        job.run().succeeds();
        let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| *path != program);
        let take = |path: PathBuf| fs::read(&path).and_then(|bytes| fs::remove_file(path).map(|()| bytes)).unwrap();
        assert_eq!(files.map(take).collect::<Vec<_>>(), [expected.clone(), expected.clone()]);
    });
}
