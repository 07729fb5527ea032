//! Files that tests set up.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::package::prefix;
use crate::process::{Run, command};

/// A copy of the package in `folder`, under a name that careless quoting would break.
pub fn moved_prefix(folder: &Path) -> PathBuf {
    let moved = folder.join("moved préfix");
    fs::create_dir(&moved).unwrap();
    let parts = ["bin", "include", "lib", "share"].map(|part| prefix().join(part));
    command("cp").arg("-a").args(parts).arg(&moved).run().succeeds();
    moved
}

/// Writes a shell script that can be run.
pub fn script(path: PathBuf, body: &str) -> PathBuf {
    // A file that this process had open for writing could not be run while another test's child still held it.
    let text = format!("#!/bin/sh\n{body}\n");
    let draft = path.with_extension("draft");
    fs::write(&draft, text).unwrap();
    command("cp").arg(&draft).arg(&path).run().succeeds();
    fs::remove_file(draft).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

/// The path of a library that the system's C compiler finds, such as `libmpich.so.12`.
pub fn system_library(name: &str) -> PathBuf {
    command("cc").arg(format!("-print-file-name={name}")).run().succeeds().stdout.trim().into()
}
