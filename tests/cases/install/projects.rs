use std::fs;
use std::path::{Path, PathBuf};

use morphmpi_tests::*;

use super::{assert_kinds, assert_solves, assert_sums, source};

/// A build of the CMake project at `path`, with a linker that drops whatever it can.
pub fn project(name: &str, path: PathBuf, compiler: Compiler, kinds: Kinds) -> cmake::Config {
    let mut project = cmake::Config::new(path);
    project.target(env!("TARGET")).host(env!("TARGET")).profile("Release").out_dir(scratch(name)).build_target("all");
    project.configure_arg("--no-warn-unused-cli").configure_arg("--log-level=WARNING");
    for (name, value) in command("cmake").get_envs() {
        project.env(name, value.unwrap_or_default());
    }
    // Intel's own run-time libraries are found only after its set-up script has been sourced.
    let runtime = if compiler == Compiler::Ifx { "-static-intel" } else { "" };
    let flags = format!("{runtime} {}", compiler.flags(kinds).join(" "));
    project.env("FC", compiler.command()).env("FFLAGS", flags).env("LDFLAGS", "-Wl,--as-needed");
    project
}

/// Builds, and gives the folder of the programs.
pub fn built(project: &mut cmake::Config) -> PathBuf {
    project.build().join("build")
}

#[test]
fn find_mpi_prefers_this_install_to_the_mpi_on_path() {
    command("mpicc").arg("--version").run().succeeds();
    let moved = moved_prefix(&scratch("install-find-prefix"));
    for setting in ["MPI_HOME", "CMAKE_PREFIX_PATH"] {
        let mut project =
            project(&format!("install-{setting}"), source("find_mpi"), Compiler::Gfortran, Kinds::Default);
        let folder = built(project.define(setting, &moved).define("LANGUAGES", "C;CXX;Fortran"));

        let found = fs::read_to_string(folder.join("found")).unwrap();
        let expected = ["mpiexec", "mpigcc", "mpigxx", "mpif90"].map(|name| moved.join("bin").join(name));
        assert_eq!(found.lines().map(Path::new).collect::<Vec<_>>(), expected);
        assert_sums(folder.join("C"));
        assert_sums(folder.join("CXX"));
        assert_kinds(folder.join("Fortran"), 4, 4);
    }
}

#[test]
fn find_mpi_serves_each_compiler_and_promoted_kinds_with_one_setting() {
    each(compilers(), |compiler| {
        let (kinds, link_setting, integer, real) = match compiler {
            Compiler::Gfortran | Compiler::Flang => (Kinds::Integer8, "", 8, 4),
            Compiler::Ifx => (Kinds::Real8, "-morphmpi-real-kinds=promoted", 4, 8),
        };
        let flags = compiler.flags(kinds).join(" ");
        let mut project = project(&format!("install-find-mpi-{compiler}"), source("find_mpi"), compiler, kinds);
        project.define("MPI_HOME", prefix()).define("LANGUAGES", "Fortran");
        let folder = built(project.define("MPI_Fortran_COMPILER_FLAGS", format!("{flags} {link_setting}")));
        assert_kinds(folder.join("Fortran"), integer, real);
    });
}

#[test]
fn find_mpi_follows_kind_flags_that_are_not_repeated() {
    each(compilers(), |compiler| {
        // gfortran's flags belong to the target, so only the compiler sees them.
        let own_flags = if compiler == Compiler::Gfortran { compiler.flags(Kinds::Real8) } else { &[] };
        let kinds = if own_flags.is_empty() { Kinds::Real8 } else { Kinds::Default };
        let mut project = project(&format!("install-find-mpi-flags-{compiler}"), source("find_mpi"), compiler, kinds);
        project.define("MPI_HOME", prefix()).define("LANGUAGES", "Fortran").define("OWN_FLAGS", own_flags.join(";"));
        let program = Program { path: built(&mut project).join("Fortran"), settings: &[] };
        backends()[0].job(2, &program).run().fails_with(&["MPI_REAL", "MORPHMPI_REAL_KINDS=native"]);
        backends()[0].job(2, &program).env("MORPHMPI_REAL_KINDS", "promoted").run().prints(&["real*8 sums 3 30 3 30"]);
    });
}

#[test]
fn find_mpi_accepts_the_wrapper_as_the_compiler() {
    let mut project = project("install-find-mpi-wrapper", source("find_mpi"), Compiler::Gfortran, Kinds::Integer8);
    project.env("FC", prefix().join("bin/mpifort")).define("LANGUAGES", "Fortran");
    assert_kinds(built(&mut project).join("Fortran"), 8, 4);
}

#[test]
fn the_package_accepts_the_wrapper_as_the_compiler() {
    let mut project = project("install-package-wrapper", source("find_morphmpi"), Compiler::Gfortran, Kinds::Integer8);
    project.env("FC", prefix().join("bin/mpifort")).define("CMAKE_PREFIX_PATH", prefix());
    assert_kinds(built(&mut project).join("Fortran"), 8, 4);
}

#[test]
fn the_package_follows_the_flags_of_the_project() {
    let moved = moved_prefix(&scratch("install-package-prefix"));
    each(compilers(), |compiler| {
        let mut project =
            project(&format!("install-package-{compiler}"), source("find_morphmpi"), compiler, Kinds::Integer8);
        let installed = project.define("CMAKE_PREFIX_PATH", &moved).build_target("install").build();
        assert_kinds(installed.join("build/Fortran"), 8, 4);
        assert_sums(installed.join("bin/C"));
    });
}

#[test]
fn the_package_follows_the_flags_and_settings_of_a_target() {
    each(compilers(), |compiler| {
        let (kinds, generator) = match compiler {
            Compiler::Gfortran => (Kinds::Real8Double16, "Unix Makefiles"),
            Compiler::Flang => (Kinds::Real8, "Unix Makefiles"),
            Compiler::Ifx => (Kinds::Real8, "Ninja"),
        };
        let mut project =
            project(&format!("install-target-{compiler}"), source("find_morphmpi"), compiler, Kinds::Default);
        project.generator(generator).define("CMAKE_PREFIX_PATH", prefix());
        let folder =
            built(project.define("OWN_FLAGS", compiler.flags(kinds).join(";")).define("OWN_REAL_KINDS", "Promoted"));
        assert_kinds(folder.join("Fortran"), 4, 4);
        assert_kinds(folder.join("own_flags"), 4, 8);
    });
}

#[test]
fn the_package_refuses_an_unknown_setting() {
    let mut cmake = command("cmake");
    cmake.arg("-S").arg(source("find_morphmpi")).arg("-B").arg(scratch("install-bad-setting"));
    cmake.env("CMAKE_PREFIX_PATH", prefix()).env("FC", Compiler::Gfortran.command()).arg("-DOWN_REAL_KINDS=large");
    cmake.run().fails_with(&["MORPHMPI_REAL_KINDS of own_flags is 'large'", "promoted"]);
}

#[test]
fn each_example_is_built_once_and_runs_over_every_backend() {
    each(["solver", "mixed"], |example| {
        let path = repository().join("examples").join(example);
        let mut project = project(&format!("install-example-{example}"), path, Compiler::Gfortran, Kinds::Default);
        let program = built(project.define("CMAKE_PREFIX_PATH", prefix())).join(example);

        let libraries = ["libmorphmpi.so", "libmorphmpi_std.so"].map(|name| prefix().join("lib").join(name));
        let dynamic = command("readelf").arg("-d").arg(&program).args(libraries).run().succeeds().stdout;
        let needs = |name: &str| dynamic.lines().any(|line| line.contains("(NEEDED)") && line.contains(name));
        assert!(needs("[libmorphmpi_std.so.1]") && !needs("[libmpi") && !needs("[libopen-"), "{dynamic}");
        assert_solves(&program);
    });
}
