//! Prints a command line that both a shell and CMake's FindMPI read back correctly.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

use anyhow::Result;

use crate::fortran::find_mpi;

pub fn print(args: &[OsString]) -> Result<ExitCode> {
    let words: Vec<_> = args.iter().map(|arg| quoted(arg.as_bytes())).collect();
    crate::print::answer([OsStr::from_bytes(&words.join(&b' '))])
}

/// Prints the value of each of `args` that starts with `option`, such as the directories of `-I`.
pub fn print_option_values(option: &str, args: &[OsString]) -> Result<ExitCode> {
    let values = args.iter().filter_map(|arg| arg.as_bytes().strip_prefix(option.as_bytes()));
    print(&values.map(|value| OsStr::from_bytes(value).to_owned()).collect::<Vec<_>>())
}

/// FindMPI knows only double quotes, and only after the option's name, which rules out the usual quoting libraries.
fn quoted(arg: &[u8]) -> Vec<u8> {
    let plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"+,-./:=@_%".contains(byte) || !byte.is_ascii();
    if !arg.is_empty() && arg.strip_prefix(find_mpi::OPTION_PREFIX.as_bytes()).unwrap_or(arg).iter().all(plain) {
        return arg.to_vec();
    }
    let option = ["-I", "-L", "-Wl,"].into_iter().find(|option| arg.starts_with(option.as_bytes())).unwrap_or_default();
    let mut text = [option.as_bytes(), b"\""].concat();
    for byte in &arg[option.len()..] {
        if b"\"$\\`".contains(byte) {
            text.push(b'\\');
        }
        text.push(*byte);
    }
    text.push(b'"');
    text
}
