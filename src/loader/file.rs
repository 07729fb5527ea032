//! Checks a library's file before the dynamic linker sees it: that would crash on a truncated one.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use elf::endian::AnyEndian;
use elf::file::Class;
use elf::{ElfStream, abi};

const TRUNCATED: &str = "the file is truncated or damaged";

pub(crate) fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "it does not exist".into(),
        _ => format!("it cannot be read: {error}"),
    }
}

/// Says what is wrong with the file, unless it is a whole 64-bit shared library.
pub(crate) fn check(path: &Path) -> Result<(), String> {
    let metadata = path.metadata().map_err(|error| describe(&error))?;
    if !metadata.is_file() {
        return Err("it is not a regular file".into());
    }
    let file = File::open(path).map_err(|error| describe(&error))?;
    let mut start = Vec::new();
    (&file).take(1024).read_to_end(&mut start).map_err(|error| describe(&error))?;
    check_start(&start)?;

    let elf = ElfStream::<AnyEndian, _>::open_stream(&file).map_err(|_| TRUNCATED)?;
    if elf.ehdr.class != Class::ELF64 || elf.ehdr.e_type != abi::ET_DYN {
        return Err("it is not a shared library".into());
    }
    if elf.segments().iter().any(|segment| segment.p_offset.saturating_add(segment.p_filesz) > metadata.len()) {
        return Err(TRUNCATED.into());
    }
    // The dynamic linker reports another processor's library as missing.
    let this_program =
        File::open("/proc/self/exe").ok().and_then(|file| ElfStream::<AnyEndian, _>::open_stream(file).ok());
    if this_program.is_some_and(|program| program.ehdr.e_machine != elf.ehdr.e_machine) {
        return Err("it was built for another kind of processor".into());
    }
    Ok(())
}

fn check_start(start: &[u8]) -> Result<(), &'static str> {
    let text = String::from_utf8_lossy(start);
    if start.starts_with(&abi::ELFMAGIC) {
        match start.get(abi::EI_CLASS) {
            Some(&abi::ELFCLASS32) => Err("it is a 32-bit library, and this is a 64-bit program"),
            _ => Ok(()),
        }
    } else if abi::ELFMAGIC.starts_with(start) {
        Err(TRUNCATED)
    } else if text.starts_with("!<arch>") {
        Err("it is a static library, and only a shared one can be loaded")
    } else if text.contains("INPUT") || text.contains("GROUP") {
        Err("it is a linker script, which stands for a library with a version in its name, such as libmpi.so.12")
    } else {
        Err("it is not a shared library")
    }
}
