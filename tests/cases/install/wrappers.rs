use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use morphmpi_tests::*;

use super::{assert_sums, source};

const WRAPPERS: [(&str, &str); 5] = [
    ("mpicc", "MORPHMPI_CC"),
    ("mpicxx", "MORPHMPI_CXX"),
    ("mpifort", "MORPHMPI_FC"),
    ("mpif90", "MORPHMPI_FC"),
    ("mpif77", "MORPHMPI_FC"),
];

/// The arguments that `mpicc` gives its compiler.
fn passed_on(args: &[&str]) -> Vec<String> {
    let printed = tool("mpicc").env("MORPHMPI_CC", r"printf '%s\n'").args(args).run().succeeds().stdout;
    printed.lines().map(String::from).collect()
}

#[test]
fn each_wrapper_runs_the_compiler_that_its_variable_names() {
    let compiler = script(scratch("install-named").join("my compiler"), r#"echo "ran $*"; exit 7"#);
    for (wrapper, variable) in WRAPPERS {
        let outcome = tool(wrapper).env(variable, &compiler).arg("-v").run();
        assert!(outcome.stdout.starts_with("ran -v") && outcome.status.code() == Some(7), "{outcome}");
    }
}

#[test]
fn arguments_arrive_exactly() {
    let given = ["-DTEXT=\"a  b\"", "", "$(false) `false`; *", "-o", "-show", "é.c"];
    assert!(passed_on(&given).windows(given.len()).any(|args| args == given));

    let folder = scratch("install-bytes");
    let name = OsStr::from_bytes(b"latin\xe9.o");
    tool("mpicc").current_dir(&folder).arg("-c").arg(source("sum.c")).arg("-o").arg(name).run().succeeds();
    assert!(folder.join(name).is_file());
}

#[test]
fn link_flags_are_added_only_to_links() {
    let links = |args: &[&str]| passed_on(args).iter().any(|arg| arg == "-lmorphmpi" || arg.starts_with("-L"));
    let response = scratch("install-response").join("arguments");
    fs::write(&response, "-c\r\n\"a b.c\"\r\n").unwrap();
    let response = format!("@{}", response.display());
    for args in [&["-c", "a.c"][..], &["a.c", "-E"], &["-S", "a.c"], &["-MM", "a.c"], &["-v"], &[], &[&response]] {
        assert!(!links(args), "{args:?}");
    }
    for args in [&["a.c"][..], &["-MD", "a.c"], &["a.o", "-Xlinker", "-E"], &["-shared", "a.o"], &["-lmain"]] {
        assert!(links(args), "{args:?}");
    }
}

#[test]
fn what_show_prints_builds_a_program_from_a_moved_prefix() {
    let folder = scratch("install-show");
    let moved = moved_prefix(&folder);
    symlink(moved.join("bin/mpicc"), folder.join("mpicc.morphmpi")).unwrap();
    let mut show = command(folder.join("mpicc.morphmpi"));
    let line = show.arg("-show").arg(source("sum.c")).args(["-o", "a \"$b\""]).run().succeeds().stdout;
    assert!(line.contains("moved préfix/lib") && !line.contains(prefix().to_str().unwrap()), "{line}");
    command("sh").current_dir(&folder).args(["-c", &line]).run().succeeds();
    assert_sums(folder.join("a \"$b\""));
}

#[test]
fn bad_requests_are_refused_with_a_remedy() {
    for query in ["-showme:flags", "-show-all", "--cray-print-opts=cflags"] {
        tool("mpicc").arg(query).run().fails_with(&["do not answer", "-show"]);
    }
    tool("mpifort").arg("-morphmpi-real-kinds=big").run().fails_with(&["-morphmpi-real-kinds=promoted"]);
    tool("mpicc").args(["-static", "a.o"]).run().fails_with(&["without -static"]);
    tool("mpicc").env("MORPHMPI_CC", "no-such-cc").run().fails_with(&["MORPHMPI_CC", "no-such-cc"]);
}

#[test]
fn the_last_value_of_a_link_setting_wins() {
    let settings = ["-morphmpi-real-kinds=native", "-morphmpi-integer-kinds=native", "-morphmpi-real-kinds=Promoted"];
    let args = passed_on(&[&settings[..], &["a.o"]].concat());
    let chosen: Vec<_> = args.iter().filter(|arg| arg.contains("kinds_") || arg.starts_with("-morphmpi")).collect();
    assert_eq!(chosen, ["-lmorphmpi_integer_kinds_native", "-lmorphmpi_real_kinds_promoted"]);
}

#[test]
fn a_wrapper_never_runs_itself_without_end() {
    let mpifort = prefix().join("bin/mpifort");
    let outcome = tool("mpifort").env("FC", &mpifort).env("MPICH_FC", &mpifort).arg("--version").run().succeeds();
    assert!(outcome.stdout.contains("GNU Fortran"), "{outcome}");
    tool("mpif90").env("MORPHMPI_FC", &mpifort).run().fails_with(&["MORPHMPI_FC names a MorphMPI wrapper"]);

    let indirect = script(scratch("install-loop").join("fc"), r#"exec "$WRAPPER" "$@""#);
    let mut looping = tool("mpifort");
    looping.env("MORPHMPI_FC", indirect).env("WRAPPER", &mpifort).args(["-c", "a.f"]);
    looping.run().fails_with(&["runs the wrapper again"]);
}

#[test]
fn mismatches_compile_through_mpif_h_but_not_through_a_module() {
    let folder = scratch("install-mismatch");
    let compile = |text: &str| {
        fs::write(folder.join("unit.f90"), text).unwrap();
        tool("mpifort")
            .env("MORPHMPI_FC", Compiler::Gfortran.command())
            .current_dir(&folder)
            .args(["-c", "unit.f90"])
            .run()
    };
    let broadcasts = "call MPI_BCAST(i, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)\n\
                      call MPI_BCAST(x, 1, MPI_REAL, 0, MPI_COMM_WORLD, ierr)";
    compile(&format!("include 'mpif.h'\n{broadcasts}\nend\n")).succeeds();
    compile("use mpi_f08\ncall MPI_Barrier(MPI_COMM_WORLD)\nend\n").succeeds();
    compile("use mpi_f08\ncall MPI_Barrier(MPI_SUM)\nend\n").fails_with(&["Error"]);
}

#[test]
fn a_prefix_that_no_run_path_can_name_is_refused() {
    let moved = moved_prefix(&scratch("install-a:b"));
    command(moved.join("bin/mpicc")).arg(source("sum.c")).run().fails_with(&["colon", "Move MorphMPI"]);
}

#[test]
fn every_command_has_help_and_a_version() {
    let version = env!("CARGO_PKG_VERSION");
    let programs = fs::read_dir(prefix().join("bin")).unwrap().map(|entry| entry.unwrap().file_name());
    let programs = programs.map(|name| vec![name.into_string().unwrap()]);
    let subcommands = ["backends", "doctor", "modules", "fortran-flags", "match-modules"];
    for words in programs.chain(subcommands.map(|name| vec!["morphmpi".into(), name.into()])) {
        let ask = |option| tool(&words[0]).args(&words[1..]).arg(option).run().succeeds();
        ask("--help").prints(&["Usage: "]);
        let printed = ask("--version").prints(&[version]);
        assert!(printed.stdout.to_lowercase().contains("morphmpi"), "{printed}");
    }
    let compiler = command("cc").arg("--version").run().succeeds().stdout;
    assert_eq!(tool("mpicc").arg("--version").run().stdout, format!("{compiler}MorphMPI {version}\n"));
}
