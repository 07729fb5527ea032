//! Reads `MORPHMPI_BACKEND`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::{Error, Family, Launch, Target, installs};

/// The setting that chooses a backend.
pub const BACKEND_VARIABLE: &str = "MORPHMPI_BACKEND";

#[derive(Debug, PartialEq)]
enum Setting<'a> {
    Builtin,
    Linked,
    Family(Family),
    Path(&'a Path),
}

fn parse(value: &OsStr) -> Option<Setting<'_>> {
    let mut text = value.as_bytes().trim_ascii();
    while let [rest @ .., b'/'] = text
        && !rest.is_empty()
    {
        text = rest;
    }
    let word: Vec<u8> = text.iter().filter(|byte| !b" -_".contains(byte)).map(u8::to_ascii_lowercase).collect();
    match word.as_slice() {
        _ if text.is_empty() => None,
        b"builtin" => Some(Setting::Builtin),
        b"linked" => Some(Setting::Linked),
        b"mpich" => Some(Setting::Family(Family::Mpich)),
        b"openmpi" => Some(Setting::Family(Family::OpenMpi)),
        _ => Some(Setting::Path(Path::new(OsStr::from_bytes(text)))),
    }
}

/// What a value of `MORPHMPI_BACKEND` names; nothing if it is blank. Where it fits several MPIs, that of `launch` wins.
pub fn named_target(value: &OsStr, launch: Option<&Launch>) -> Result<Option<Target>, Error> {
    let library = match parse(value) {
        None => return Ok(None),
        Some(Setting::Builtin) => return Ok(Some(Target::Builtin)),
        Some(Setting::Linked) => return Ok(Some(Target::Linked)),
        Some(Setting::Family(family)) => installs::of_family(family, launch.and_then(Launch::program))?,
        Some(Setting::Path(path)) => at_path(path, launch.and_then(Launch::family))?,
    };
    Ok(Some(Target::Library(library)))
}

fn at_path(path: &Path, preferred: Option<Family>) -> Result<PathBuf, Error> {
    match path.canonicalize() {
        Ok(prefix) if prefix.is_dir() => installs::in_prefix(&prefix, preferred).ok_or(Error::EmptyPrefix(prefix)),
        Ok(library) => Ok(library),
        Err(error) if path.as_os_str().as_bytes().contains(&b'/') => {
            Err(Error::Unusable { path: path.into(), reason: crate::file::describe(&error) })
        }
        Err(_) => installs::by_file_name(path).ok_or_else(|| Error::UnknownSetting(path.display().to_string())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn untidy_values_read_like_clean_ones() {
        for (value, setting) in [
            ("", None),
            (" \r\n", None),
            ("BuiltIn\r\n", Some(Setting::Builtin)),
            (" MPICH/ ", Some(Setting::Family(Family::Mpich))),
            ("Open MPI", Some(Setting::Family(Family::OpenMpi))),
            ("./mpich", Some(Setting::Path(Path::new("./mpich")))),
            ("/", Some(Setting::Path(Path::new("/")))),
            ("/opt/My MPI// ", Some(Setting::Path(Path::new("/opt/My MPI")))),
        ] {
            assert_eq!(parse(OsStr::new(value)), setting, "{value:?}");
        }
    }
}
