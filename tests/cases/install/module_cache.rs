use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use morphmpi_tests::*;

use super::{assert_kinds, source};

/// A package with an empty cache of its own.
struct Site {
    folder: PathBuf,
    prefix: PathBuf,
}

impl Site {
    fn new(name: &str) -> Self {
        let folder = scratch(name);
        Self { prefix: moved_prefix(&folder), folder }
    }

    /// A script that stands for gfortran, and runs `module_command` in place of each compile of the modules.
    fn create_mock_compiler(&self, module_command: &str) -> PathBuf {
        let body = format!(
            r#"case "$*" in
                 --version) echo "GNU Fortran (GCC) ${{RELEASE:-12.1.0}}" ;;
                 *-fsyntax-only*) {module_command} ;;
                 *) exec "{}" "$@" ;;
               esac"#,
            Compiler::Gfortran.command().display()
        );
        script(self.folder.join("gfortran"), &body)
    }

    fn tool(&self, name: &str) -> Command {
        let mut command = command(self.prefix.join("bin").join(name));
        command.current_dir(&self.folder).env("XDG_CACHE_HOME", self.folder.join("own cache"));
        command
    }

    fn ask(&self, flags: &[&str]) -> Command {
        let mut command = self.tool("morphmpi");
        command.arg("modules").arg(self.create_mock_compiler(WRITE_MODULE)).args(flags);
        command
    }

    fn modules(&self, flags: &[&str]) -> PathBuf {
        self.ask(flags).run().succeeds().stdout.trim_end().into()
    }
}

const WRITE_MODULE: &str = "touch small.mod";

fn listing(folder: &Path) -> String {
    command("find").arg(folder).args(["-printf", r"%p %s %T@\n"]).run().succeeds().stdout
}

#[test]
fn parallel_first_uses_build_once_and_leave_a_read_only_prefix_alone() {
    let site = Site::new("install-parallel");
    let compiler = script(site.folder.join("fc"), r#"echo "$*" >>"$CALLS"; exec "$REAL" "$@""#);
    let calls = site.folder.join("calls");
    command("chmod").args(["-R", "a-w"]).arg(&site.prefix).run().succeeds();
    // Root can write there all the same, so the files are compared too.
    let before = listing(&site.prefix);

    let build = |name: &str| {
        let mut mpifort = site.tool("mpifort");
        mpifort.env("MORPHMPI_FC", &compiler).env("REAL", Compiler::Gfortran.command()).env("CALLS", &calls);
        mpifort.arg(source("kinds.f90")).args(["-o", name]).run()
    };
    let names = ["a", "b", "c", "d"];
    let outcomes = thread::scope(|scope| names.map(|name| scope.spawn(move || build(name))).map(|job| job.join()));
    let after = listing(&site.prefix);
    command("chmod").args(["-R", "u+w"]).arg(&site.prefix).run().succeeds();

    for outcome in outcomes {
        outcome.unwrap().succeeds();
    }
    assert_eq!(before, after);
    let calls = fs::read_to_string(calls).unwrap();
    let builds: Vec<_> = calls.lines().filter(|call| call.contains("-fsyntax-only")).collect();
    assert!(!builds.is_empty(), "{calls}");
    assert!(builds.iter().all(|build| builds.iter().filter(|other| *other == build).count() == 1), "{calls}");
    assert_kinds(site.folder.join("d"), 4, 4);
}

#[test]
fn kind_flags_and_the_version_select_an_entry_and_other_flags_do_not() {
    let site = Site::new("install-keys");
    let plain = site.modules(&[]);
    assert!(plain.starts_with(site.folder.join("own cache")) && plain.join("small.mod").is_file());
    assert_eq!(site.modules(&["-O3", "-Wall", "-fPIC", "-DX"]), plain);

    let wide = site.modules(&["-fdefault-integer-8"]);
    assert_ne!(wide, plain);
    fs::write(site.folder.join("flags"), "-O2\r\n-fdefault-integer-8\r\n").unwrap();
    assert_eq!(site.modules(&["@flags"]), wide);

    command("touch").arg(site.prefix.join("bin/morphmpi")).run().succeeds();
    assert_ne!(site.modules(&[]), plain);
}

#[test]
fn a_script_that_changes_compilers_gets_new_modules() {
    let site = Site::new("install-switch");
    let compiler = site.create_mock_compiler(WRITE_MODULE);
    let flags = |release: &str| {
        let mut mpifort = site.tool("mpifort");
        mpifort.env("MORPHMPI_FC", &compiler).env("RELEASE", release);
        mpifort.arg("-showme:compile").run().succeeds().stdout
    };
    assert_eq!(flags("12.1.0"), flags("12.1.0"));
    assert_ne!(flags("12.1.0"), flags("13.1.0"));
}

#[test]
fn an_unwritable_home_gives_way_to_a_private_temporary_folder() {
    let site = Site::new("install-home");
    // Not even root can make a folder under a file.
    let home = site.folder.join("home");
    fs::write(&home, "").unwrap();
    let ask = || site.ask(&[]).env_remove("XDG_CACHE_HOME").env("HOME", &home).env("TMPDIR", &site.folder).run();

    let modules = PathBuf::from(ask().succeeds().stdout.trim_end());
    assert!(modules.starts_with(&site.folder) && modules.join("small.mod").is_file());
    let root = modules.ancestors().nth(2).unwrap();
    assert_eq!(root.metadata().unwrap().permissions().mode() & 0o777, 0o700);

    fs::set_permissions(root, Permissions::from_mode(0o777)).unwrap();
    ask().fails_with(&["other users can write", "XDG_CACHE_HOME"]);
}

#[test]
fn a_failed_build_is_reported_and_never_cached() {
    let site = Site::new("install-failure");
    let compiler = site.create_mock_compiler("echo 'mock diagnostic' >&2; exit 1");
    fs::write(site.folder.join("old.f"), "      INCLUDE 'mpif.h'\n      END\n").unwrap();
    for _ in 0..2 {
        site.tool("mpifort")
            .env("MORPHMPI_FC", &compiler)
            .args(["-c", "old.f"])
            .run()
            .fails_with(&["mock diagnostic", "-morphmpi-no-modules"]);
    }
    site.tool("mpifort").env("MORPHMPI_FC", &compiler).args(["-morphmpi-no-modules", "-c", "old.f"]).run().succeeds();
}
