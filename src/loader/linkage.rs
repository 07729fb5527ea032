//! Tells from a program's file how it was linked with an MPI.

use std::ffi::CStr;
use std::fs::File;
use std::path::Path;

use elf::endian::AnyEndian;
use elf::{ElfStream, abi};

use crate::Family;
use crate::native::is_native_library;
use crate::setting::BACKEND_VARIABLE;

/// Keys of error messages that every library of a family holds, and that survive `strip`.
const SIGNATURES: [(Family, &str); 2] =
    [(Family::Mpich, "**inittwice"), (Family::OpenMpi, "mpi_init:startup:internal-failure")];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Linkage {
    /// It was linked with MorphMPI.
    MorphMpi,
    /// It needs the shared library of another MPI.
    Dynamic,
    /// It holds an MPI of this family.
    Static(Family),
    /// It may be a script, or load an MPI through its libraries, or use none.
    Unknown,
}

fn contains_text(bytes: &[u8], text: &str) -> bool {
    // SAFETY: each address comes with its length.
    !unsafe { libc::memmem(bytes.as_ptr().cast(), bytes.len(), text.as_ptr().cast(), text.len()) }.is_null()
}

fn read_needed_sonames(elf: &mut ElfStream<AnyEndian, File>) -> Option<Vec<String>> {
    let entries = elf.dynamic().ok()??.iter().filter(|entry| entry.d_tag == abi::DT_NEEDED);
    let offsets: Vec<_> = entries.map(|entry| entry.d_val() as usize).collect();
    let strings = read_section(elf, ".dynstr")?;
    let get_soname = |offset| Some(CStr::from_bytes_until_nul(strings.get(offset..)?).ok()?.to_string_lossy().into());
    offsets.into_iter().map(get_soname).collect()
}

fn read_section<'a>(elf: &'a mut ElfStream<AnyEndian, File>, name: &str) -> Option<&'a [u8]> {
    let header = *elf.section_header_by_name(name).ok()??;
    Some(elf.section_data(&header).ok()?.0)
}

pub fn inspect_linkage(program: &Path) -> Linkage {
    let Some(mut elf) = File::open(program).ok().and_then(|file| ElfStream::open_stream(file).ok()) else {
        return Linkage::Unknown;
    };
    let sonames = read_needed_sonames(&mut elf).unwrap_or_default();
    if sonames.iter().any(|soname| soname.starts_with("libmorphmpi")) {
        return Linkage::MorphMpi;
    }
    if sonames.iter().any(|soname| is_native_library(soname)) {
        return Linkage::Dynamic;
    }
    let constants = read_section(&mut elf, ".rodata").unwrap_or_default();
    match SIGNATURES.into_iter().find(|(_, signature)| contains_text(constants, signature)) {
        // MorphMPI's own command, and a program that holds MorphMPI beside its MPI, check the launcher themselves.
        Some((family, _)) if !contains_text(constants, BACKEND_VARIABLE) => Linkage::Static(family),
        _ => Linkage::Unknown,
    }
}
