//! Builds that were written for MPICH, Open MPI or Intel MPI. Debian's MPICH and Open MPI are installed, so each test also
//! shows that neither is linked by mistake.

use std::fs;
use std::path::{Path, PathBuf};

use morphmpi_tests::*;

use super::{assert_kinds, assert_sums, source};

fn list_needed_libraries(program: &Path) -> Vec<String> {
    let output = command("readelf").arg("-d").arg(program).run().succeeds().stdout;
    let names = output.lines().filter_map(|line| line.split_once("Shared library: [")?.1.strip_suffix(']'));
    names.map(String::from).collect()
}

#[track_caller]
fn assert_links_only_morphmpi(program: &Path) {
    let libraries = list_needed_libraries(program);
    assert!(libraries.iter().any(|name| name == "libmorphmpi_std.so.1"), "{libraries:?}");
    assert!(!libraries.iter().any(|name| name.starts_with("libmpi")), "{libraries:?}");
}

/// A mock compiler that prints its name and its arguments.
fn create_mock_compiler(directory: &Path, name: &str) -> PathBuf {
    script(directory.join(name), &format!(r#"echo {name} "$@""#))
}

fn query_wrapper(wrapper: &str, args: &[&str]) -> String {
    tool(wrapper).args(args).run().succeeds().stdout.trim_end().into()
}

#[test]
fn other_mpis_libraries_resolve_to_morphmpi_in_a_wrapper() {
    let directory = scratch("install-lmpi-wrapper");
    fs::write(directory.join("arguments"), "-lmpich -lmpifort\r\n-lmpi_mpifh -lmpi_usempif08 -lmpi_cxx -lmpigf")
        .unwrap();
    let native_directory = format!("-L{}", system_library("libmpi.so").parent().unwrap().display());
    let link_lines: [&[&str]; 4] =
        [&["-lmpi"], &["-l", "mpi"], &[&native_directory, "-lmpi", "@arguments"], &["-Wl,-Bstatic,-lmpich,-Bdynamic"]];
    for link_line in link_lines {
        let mut mpicc = tool("mpicc");
        mpicc.current_dir(&directory).arg("-Wl,--no-as-needed").arg(source("sum.c")).args(link_line).run().succeeds();
        assert_links_only_morphmpi(&directory.join("a.out"));
        assert_sums(directory.join("a.out"));
    }
}

#[test]
fn a_plain_compiler_links_morphmpi_as_libmpi() {
    let directory = scratch("install-lmpi-plain");
    let mpi_home = moved_prefix(&directory);
    let rules = "FLAGS = -I'$(MPI_HOME)/include' -Wl,-rpath,'$(MPI_HOME)/lib'\n\
                 by_name: ; cc $(FLAGS) '$(SUM)' -L'$(MPI_HOME)/lib' -lmpifort -lmpich -lmpi -lopa -lmpl -o $@\n\
                 by_path: ; cc $(FLAGS) '$(SUM)' '$(MPI_HOME)/lib/libmpi.so' -o $@\n";
    fs::write(directory.join("Makefile"), rules).unwrap();
    let mut make = command("make");
    make.current_dir(&directory).env("MPI_HOME", mpi_home).env("SUM", source("sum.c"));
    make.args(["by_name", "by_path"]).run().succeeds();
    for program in ["by_name", "by_path"] {
        assert_links_only_morphmpi(&directory.join(program));
        assert_sums(directory.join(program));
    }
}

#[test]
fn pkg_config_finds_morphmpi_under_other_mpis_names() {
    let directory = scratch("install-pkg-config-aliases");
    let query_package = |args: &[&str]| {
        let mut pkg_config = command("pkg-config");
        pkg_config.env("PKG_CONFIG_PATH", prefix().join("lib/pkgconfig")).args(args).run().succeeds().stdout
    };
    let flags = query_package(&["--cflags", "--libs", "ompi-fort"]);
    for package in ["mpi", "mpi-c", "mpich >= 3.0", "ompi >= 1.8", "ompi-c", "ompi-cxx", "impi"] {
        assert_eq!(query_package(&["--cflags", "--libs", package]), flags, "{package}");
    }
    let mut shell = command("sh");
    shell.current_dir(&directory).arg("-c").arg(format!(r#"cc "$1" {flags} gfortran "$2" -o kinds {flags}"#));
    shell.arg("sh").args([source("sum.c"), source("kinds.f90")]).run().succeeds();
    assert_links_only_morphmpi(&directory.join("a.out"));
    assert_sums(directory.join("a.out"));
    assert_kinds(directory.join("kinds"), 4, 4);
}

#[test]
fn a_prefixed_program_links_the_native_library() {
    let directory = scratch("install-lmpi-prefixed");
    fs::write(directory.join("main.c"), "#include <morphmpi.h>\nint main(void) { return MorphMPI_Wtime() < 0; }\n")
        .unwrap();
    let mpicc = format!("'{}' -morphmpi-prefixed", prefix().join("bin/mpicc").display());
    for compiler in [&mpicc, "cc -Wl,--no-as-needed $(pkg-config --cflags --libs morphmpi-prefixed)"] {
        let mut shell = command("sh");
        shell.current_dir(&directory).env("PKG_CONFIG_PATH", prefix().join("lib/pkgconfig"));
        shell.arg("-c").arg(format!("{compiler} main.c -Wl,--no-as-needed -lmpich")).run().succeeds();
        let libraries = list_needed_libraries(&directory.join("a.out"));
        assert!(libraries.iter().any(|name| name == "libmpich.so.12"), "{libraries:?}");
        assert!(!libraries.iter().any(|name| name.starts_with("libmorphmpi_std")), "{libraries:?}");
    }
}

#[test]
fn find_mpi_never_combines_native_headers_with_an_alias() {
    let directory = scratch("install-find-native");
    let project = "cmake_minimum_required(VERSION 3.20)\nproject(native C)\n\
                   find_package(MorphMPI REQUIRED)\nfind_package(MPI REQUIRED)\nmessage(STATUS ${MPI_C_LIBRARIES})\n";
    fs::write(directory.join("CMakeLists.txt"), project).unwrap();
    let run_cmake = |variable: &str| {
        let mut cmake = command("cmake");
        cmake.current_dir(&directory).args(["-B", variable, "-DMPI_C_COMPILER=mpicc.mpich"]);
        cmake.arg(format!("-D{variable}={}", prefix().display())).run()
    };
    run_cmake("CMAKE_PREFIX_PATH").fails_with(&["libmpich.so", "MorphMPI_ROOT"]);
    run_cmake("MorphMPI_ROOT").succeeds().prints(&["-linux-gnu/libmpich.so"]);
}

#[test]
fn options_and_variables_select_the_compiler() {
    let directory = scratch("install-compiler-selection");
    let (expected, other) = (create_mock_compiler(&directory, "expected"), create_mock_compiler(&directory, "other"));
    for (wrapper, option, own_variable) in [
        ("mpicc", "-cc", "MORPHMPI_CC"),
        ("mpiCC", "-cxx", "MORPHMPI_CXX"),
        ("mpifort", "-fc", "MORPHMPI_FC"),
        ("mpiifort", "-f90", "MORPHMPI_FC"),
        ("mpif77", "-f77", "MORPHMPI_FC"),
    ] {
        let options = [format!("{option}={}", other.display()), format!("{option}='{}' -O1", expected.display())];
        tool(wrapper).env(own_variable, &other).args(options).arg("-v").run().prints(&["expected -O1 -v"]);
    }
    // Each list is in order of precedence.
    for (wrapper, variables) in [
        ("mpicc", &["MORPHMPI_CC", "MPICH_CC", "OMPI_CC", "I_MPI_CC"][..]),
        ("mpicxx", &["MORPHMPI_CXX", "MPICH_CXX", "OMPI_CXX", "I_MPI_CXX"]),
        ("mpif90", &["MORPHMPI_FC", "MPICH_FC", "MPICH_F90", "OMPI_FC", "OMPI_F90", "I_MPI_F90", "I_MPI_FC"]),
        ("mpif77", &["MPICH_FC", "MPICH_F77", "OMPI_FC", "OMPI_F77", "I_MPI_F77"]),
        ("mpiifx", &["MORPHMPI_FC", "I_MPI_F90", "MPICH_F90"]),
    ] {
        for (index, variable) in variables.iter().enumerate() {
            let overridden = variables[index + 1..].iter().map(|name| (name, &other));
            tool(wrapper).envs(overridden).env(variable, &expected).arg("-v").run().prints(&["expected -v"]);
        }
    }
    let mut mpicc = tool("mpicc");
    mpicc.env("OMPI_CC", &expected).env("I_MPI_CFLAGS", "-O1 '-DA=b c'").args(["-cc=", "-v"]);
    mpicc.run().prints(&["expected -O1 -DA=b c -v"]);
    tool("mpicc").arg("-cc=no-such-cc").run().fails_with(&["compiler option", "no-such-cc"]);
}

#[test]
fn intel_wrapper_names_prefer_intel_compilers() {
    let directory = scratch("install-intel-names");
    for name in ["cc", "gfortran", "ifx", "icpx"] {
        create_mock_compiler(&directory, name);
    }
    for (wrapper, expected) in
        [("mpiifort", "ifx"), ("mpiifx", "ifx"), ("mpifc", "gfortran"), ("mpiicpc", "icpx"), ("mpiicx", "cc")]
    {
        let mut env = command("env");
        env.arg(format!("PATH={}", directory.display())).arg(prefix().join("bin").join(wrapper));
        assert_eq!(env.arg("-showme:command").run().succeeds().stdout.trim_end(), expected);
    }
}

#[test]
fn other_mpis_wrapper_options_do_not_reach_the_compiler() {
    let plain_command = query_wrapper("mpicc", &["-show", "a.o"]);
    let ignored_options = ["-mt_mpi", "-static_mpi", "-link_mpi=opt", "-nostrip", "-show", "a.o"];
    assert_eq!(query_wrapper("mpicc", &ignored_options), plain_command);
    assert!(plain_command.contains("-rpath") && !query_wrapper("mpicc", &["-show", "-norpath"]).contains("-rpath"));
    for (option, setting) in [("-ilp64", "promoted"), ("-no_ilp64", "native")] {
        let expected = query_wrapper("mpiifx", &["-showme:link", &format!("-morphmpi-integer-kinds={setting}")]);
        assert_eq!(query_wrapper("mpiifx", &["-showme:link", option, "-i8"]), expected);
    }
    assert!(query_wrapper("mpicc", &["-show", "-traceback", "--config=a"]).contains("-traceback --config=a"));
    tool("mpicc").args(["-profile=mpe", "a.o"]).run().fails_with(&["-profile=mpe", "Remove it"]);
}

#[test]
fn queries_print_what_fpm_and_meson_parse() {
    assert_eq!(query_wrapper("mpicc", &["--showme:command"]), "gcc");
    assert_eq!(query_wrapper("mpic++", &["--showme:command"]), "g++");
    assert_eq!(query_wrapper("mpif90", &["--showme:command"]), "gfortran");

    let header = fs::read_to_string(prefix().join("include/mpi.h")).unwrap();
    let get_macro =
        |name: &str| header.lines().find_map(|line| line.strip_prefix(&format!("#define {name} "))).unwrap();
    let (major, minor) = (get_macro("MPI_VERSION"), get_macro("MPI_SUBVERSION"));
    let expected = format!("MPI {major}.{minor}.0 (MorphMPI {})", env!("CARGO_PKG_VERSION"));
    assert_eq!(query_wrapper("mpif90", &["--showme:version"]), expected);

    for (option, same_option) in [
        ("-compile_info", "-show"),
        ("-link-info", "--showme"),
        ("-show-compile-info", "-showme:compile"),
        ("-show-link-info", "-showme:link"),
    ] {
        assert_eq!(query_wrapper("mpifort", &[option]), query_wrapper("mpifort", &[same_option]));
    }

    let directory = scratch("install-queries");
    let build = r#"eval "set -- $("$MPIFC" --showme:incdirs)"; for path; do flags="$flags -I'$path'"; done
        eval "path=$("$MPIFC" --showme:libdirs)"; flags="$flags -L'$path' -Wl,-rpath,'$path'"
        eval "gfortran '$SOURCE' $flags $(printf ' -l%s' $("$MPIFC" --showme:libs))""#;
    let mut shell = command("sh");
    shell.current_dir(&directory).env("MPIFC", prefix().join("bin/mpif90")).env("SOURCE", source("kinds.f90"));
    shell.args(["-ec", build]).run().succeeds();
    assert_kinds(directory.join("a.out"), 4, 4);
}
