//! What is handed to others: the tarball, the Debian package, pkg-config's files and a vendor's folder.
//! `scripts/check-packages` does what needs root or a second build.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use morphmpi_tests::*;

use super::projects::{built, project};
use super::{assert_kinds, assert_solves, assert_sums, source};

/// The folder of both packages.
static PACKAGES: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = scratch("install-cpack é");
    command("cpack").current_dir(build_folder()).args(["-G", "TGZ;DEB", "-B"]).arg(&folder).run().succeeds();
    folder
});

fn only_entry(folder: &Path, extension: &str) -> PathBuf {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found: Vec<_> = entries.filter(|path| path.to_string_lossy().ends_with(extension)).collect();
    assert_eq!(found.len(), 1, "{found:?}");
    found[0].clone()
}

#[test]
fn the_tarball_builds_its_own_example_from_any_folder() {
    let folder = scratch("install-tarball é");
    command("tar").arg("-xf").arg(only_entry(&PACKAGES, ".tar.gz")).current_dir(&folder).run().succeeds();
    symlink(only_entry(&folder, ""), folder.join("current")).unwrap();
    let example = folder.join("current/share/doc/morphmpi/examples/solver");
    let mut project = project("install-tarball build é", example, Compiler::Gfortran, Kinds::Default);
    let program = built(project.define("MPI_HOME", folder.join("current/"))).join("solver");
    command("ldd").arg(&program).run().prints(&["install-tarball é/morphmpi-"]);
    assert_solves(&program);
}

#[test]
fn the_debian_package_needs_no_mpi_and_has_no_file_of_one() {
    let package = only_entry(&PACKAGES, ".deb");
    let depends = command("dpkg-deb").arg("--field").arg(&package).arg("Depends").run().succeeds();
    let mut names = depends.stdout.split(", ").filter_map(|entry| entry.split_whitespace().next());
    assert!(names.all(|name| ["libc6", "libgcc-s1"].contains(&name)), "{depends}");

    let root = scratch("install-deb");
    command("dpkg-deb").arg("--extract").arg(&package).arg(&root).run().succeeds();
    let files = command("find").arg(&root).args(["!", "-type", "d", "-printf", r"%P\n"]).run().succeeds().stdout;
    let strays: Vec<_> = files.lines().filter(|path| !path.to_lowercase().contains("morphmpi")).collect();
    assert!(strays.is_empty(), "{strays:?}");

    let mut project = project("install-deb-build", source("find_morphmpi"), Compiler::Gfortran, Kinds::Default);
    assert_kinds(built(project.define("CMAKE_PREFIX_PATH", root.join("usr"))).join("Fortran"), 4, 4);
    command(root.join("usr/bin/mpicc.morphmpi")).arg(source("sum.c")).current_dir(&root).run().succeeds();
    command(root.join("usr/bin/mpiexec.morphmpi")).args(["-n", "2"]).arg(root.join("a.out")).run().prints(&["sum 3"]);
}

#[test]
fn pkg_config_follows_a_moved_prefix() {
    let folder = scratch("install-pkg-config");
    let moved = moved_prefix(&folder);
    fs::write(folder.join("prefixed.c"), "#include <morphmpi.h>\nint main(void) { return MorphMPI_Wtime() < 0; }\n")
        .unwrap();
    // Make reads the escapes with which pkg-config protects a space.
    let rules = "sum: ; cc '$(SUM)' $(shell pkg-config --cflags --libs morphmpi) -o $@\n\
                 prefixed: ; cc prefixed.c $(shell pkg-config --cflags --libs morphmpi-prefixed) -o $@\n";
    fs::write(folder.join("Makefile"), rules).unwrap();
    let mut make = command("make");
    make.current_dir(&folder).env("PKG_CONFIG_PATH", moved.join("lib/pkgconfig")).env("SUM", source("sum.c"));
    make.args(["sum", "prefixed"]).run().succeeds();
    assert_sums(folder.join("sum"));
    command(folder.join("prefixed")).run().succeeds();
    let needed = command("ldd").arg(folder.join("prefixed")).run().prints(&["moved préfix"]);
    assert!(!needed.stdout.contains("libmorphmpi_std"), "{needed}");
}

/// Installs a project that bundles `program`, moves the folder, and deletes the build and the MorphMPI that made it.
fn shipped(name: &str, source: PathBuf, compiler: Compiler, program: &str) -> PathBuf {
    let folder = scratch(&format!("{name}-prefix"));
    let moved = moved_prefix(&folder);
    let mut project = project(name, source, compiler, Kinds::Default);
    let installed = project.env("FFLAGS", "").define("CMAKE_PREFIX_PATH", &moved).build_target("install").build();
    let customer = folder.join("customer é");
    fs::rename(&installed, &customer).unwrap();
    for gone in [customer.join("build"), moved] {
        fs::remove_dir_all(gone).unwrap();
    }

    let program = customer.join(program);
    command("readelf").arg("-d").arg(&program).run().prints(&["Library rpath: [$ORIGIN/../lib]"]);
    let needed = command("ldd").arg(&program).run().succeeds();
    let is_systems = |line: &&str| {
        ["libc.", "libm.", "libgcc_s.", "libdl.", "libpthread.", "librt."].iter().any(|name| line.contains(name))
    };
    let mut others = needed.stdout.lines().filter(|line| line.contains("=>")).filter(|line| !is_systems(line));
    assert!(others.all(|line| line.contains("customer é")), "{needed}");
    program
}

#[test]
fn a_vendors_folder_carries_what_each_compilers_programs_need() {
    each(compilers(), |compiler| {
        let example = repository().join("examples/shipped");
        let program = shipped(&format!("install-shipped-{compiler}"), example, compiler, "bin/solver");
        assert_solves(&program);
        let mut job = command(program.with_file_name("mpiexec"));
        job.args(["-n", "2"]).arg(&program).run().succeeds().prints(&["2 ranks", "The solution is right."]);
    });
}

#[test]
fn a_find_mpi_project_with_a_library_is_bundled_with_a_doctor() {
    let program = shipped("install-bundle", source("bundle"), Compiler::Gfortran, "opt/vendor/bin/mixed");
    assert_solves(&program);
    command(program.with_file_name("morphmpi")).arg("doctor").env("PATH", "/usr/bin").run().succeeds();
}

#[test]
fn a_project_builds_morphmpi_for_itself() {
    let example = repository().join("examples/fetched");
    let mut project = project("install-fetched é", example, Compiler::Gfortran, Kinds::Default);
    for (name, value) in cargo_settings() {
        project.env(name, value);
    }
    // A clone would make Cargo start afresh.
    project.define("FETCHCONTENT_SOURCE_DIR_MORPHMPI", repository()).define("MORPHMPI_URL", "unused");
    let installed = project.define("MORPHMPI_BUILD_TYPE", build_type()).build_target("install").build();
    fs::remove_dir_all(installed.join("build")).unwrap();
    assert!(!installed.join("include").exists());
    each(["solver", "mixed"], |program| assert_solves(&installed.join("bin").join(program)));
}
