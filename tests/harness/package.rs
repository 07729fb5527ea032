//! The installed package under test, and the folders that tests work in.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs, path};

use crate::process::command;

/// The root of the source tree.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the crate is inside the repository")
}

/// Cargo's target folder: a test binary is `TARGET/PROFILE/deps/NAME`.
fn target() -> PathBuf {
    let binary = env::current_exe().expect("a test knows its own path");
    binary.ancestors().nth(3).expect("the test is in Cargo's target folder").to_owned()
}

/// Holds everything that the tests write.
pub(crate) fn workspace() -> PathBuf {
    target().join("tmp")
}

/// An empty folder, which is left behind for inspection. Each test must use names of its own.
pub fn scratch(name: &str) -> PathBuf {
    let folder = workspace().join("cases").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).expect("the last run's folder can be removed");
    }
    fs::create_dir_all(&folder).expect("the target folder is writable");
    folder
}

/// Where the package is installed: `MORPHMPI_TEST_PREFIX`, or else a build of this tree, made on first use.
pub fn prefix() -> &'static Path {
    static PREFIX: LazyLock<PathBuf> = LazyLock::new(|| match env::var_os("MORPHMPI_TEST_PREFIX") {
        Some(prefix) => path::absolute(prefix).expect("MORPHMPI_TEST_PREFIX is a path"),
        None => package("package").profile("Release").build(),
    });
    &PREFIX
}

/// The type of further builds of this tree: that of [`prefix`], unless `MORPHMPI_TEST_PREFIX` stands in for it.
pub fn build_type() -> &'static str {
    if prefix() == workspace().join("package") { "Release" } else { "Debug" }
}

/// A finished CMake build of this tree.
pub fn build_folder() -> PathBuf {
    if build_type() == "Release" { prefix().into() } else { prefix_with("unoptimised", &[]) }.join("build")
}

/// The variables with which such a build reuses Cargo's results, whatever its `HOME`.
pub fn cargo_settings() -> [(&'static str, PathBuf); 2] {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    [("CARGO_HOME", cargo_home.expect("Cargo has a home")), ("CARGO_TARGET_DIR", target())]
}

fn package(name: &str) -> cmake::Config {
    let mut package = cmake::Config::new(repository());
    package
        .target(env!("TARGET"))
        .host(env!("TARGET"))
        .out_dir(workspace().join(name))
        .env("CARGO_TARGET_DIR", target());
    package
}

/// Installs this tree with these CMake variables. It is not optimised, to save time.
pub fn prefix_with(name: &str, variables: &[(&str, &Path)]) -> PathBuf {
    variables.iter().fold(package(name).profile("Debug"), |package, (name, value)| package.define(name, value)).build()
}

/// The folder that `scripts/more-backends` prints.
pub fn more_backends() -> PathBuf {
    env::var_os("MORPHMPI_TEST_MORE_BACKENDS").expect("scripts/matrix sets MORPHMPI_TEST_MORE_BACKENDS").into()
}

/// One of the package's commands, such as `mpicc`, set up as [`command`] does.
pub fn tool(name: &str) -> Command {
    command(prefix().join("bin").join(name))
}
