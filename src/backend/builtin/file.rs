//! Opening files, and their views, sizes and pointers (MPI 5.0, chapter 14).

use std::ffi::{CStr, OsStr};
use std::fs;
use std::ops::Deref;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Mutex;

use morphmpi_engine::datatype::Datatype;
use morphmpi_engine::io::{self, File, Mode, Representation, View, Whence};

use super::comm::Communicator;
use super::datatype::Type;
use super::entry::{Unused, argument, entries};
use super::environment::{ignore_hints, no_hints};
use super::error::{Failure, Result};
use super::group;
use super::object::{self, Made, Object};
use crate::abi;
use crate::backend::Word;

entries! {
    file_open, file_close, file_delete, file_set_size, file_preallocate, file_get_size, file_get_group, file_get_amode,
    file_set_info = ignore_hints, file_get_info = no_hints, file_set_view, file_get_type_extent, file_set_atomicity,
    file_get_atomicity, file_sync, file_seek, file_seek_shared, file_get_position, file_get_position_shared,
    file_get_byte_offset,
}

/// What programs put before a name to choose one of MPICH's drivers.
const DRIVERS: [&[u8]; 5] = [b"ufs:", b"nfs:", b"lustre:", b"gpfs:", b"xfs:"];

pub struct OpenFile {
    file: File,
    /// The bytes that a split collective has moved, until it is ended.
    pub split: Mutex<Option<usize>>,
}

impl Object for OpenFile {}

impl Deref for OpenFile {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

argument!(Whence, |whence: i32| match whence {
    abi::SEEK_SET => Ok(Whence::Start),
    abi::SEEK_CUR => Ok(Whence::Current),
    abi::SEEK_END => Ok(Whence::End),
    _ => Err(Failure::new(abi::ERR_ARG, "a seek starts from MPI_SEEK_SET, MPI_SEEK_CUR or MPI_SEEK_END")),
});

fn path(name: &CStr) -> &Path {
    let name = name.to_bytes();
    let is_prefix = |driver: &&[u8]| name.get(..driver.len()).is_some_and(|start| start.eq_ignore_ascii_case(driver));
    Path::new(OsStr::from_bytes(&name[DRIVERS.into_iter().find(is_prefix).map_or(0, <[u8]>::len)..]))
}

/// Adds the file's name to a failure that concerns it.
fn naming(name: &CStr) -> impl Fn(io::Error) -> Failure {
    |error| Failure::new(super::error::get_file_error_code(&error), format!("{}: {error}", path(name).display()))
}

fn file_open(comm: &Communicator, name: &CStr, mode: i32, _: Unused<Word>, new: &mut Word) -> Result<()> {
    let file = File::open(comm, path(name), Mode(mode)).map_err(naming(name))?;
    *new = OpenFile { file, split: Mutex::default() }.into_handle();
    Ok(())
}

fn file_close(file: Made<OpenFile>) -> Result<()> {
    let outcome = file.get().close();
    object::free(file).and(Ok(outcome?))
}

fn file_delete(name: &CStr, _: Unused<Word>) -> Result<()> {
    fs::remove_file(path(name)).map_err(io::Error::from).map_err(naming(name))
}

fn file_set_size(file: &OpenFile, size: i64) -> Result<()> {
    Ok(file.set_size(size)?)
}

fn file_preallocate(file: &OpenFile, size: i64) -> Result<()> {
    Ok(file.preallocate(size)?)
}

fn file_get_size(file: &OpenFile, size: &mut i64) -> Result<()> {
    *size = file.size()?;
    Ok(())
}

fn file_get_group(file: &OpenFile, new: &mut Word) -> Result<()> {
    group::make(file.comm().group().clone(), new)
}

fn file_get_amode(file: &OpenFile, mode: &mut i32) -> Result<()> {
    *mode = file.mode().0;
    Ok(())
}

fn in_file(of: &Type, representation: Representation) -> &Datatype {
    if representation == Representation::Native { &of.model } else { of.in_external32() }
}

fn file_set_view(
    file: &OpenFile,
    start: i64,
    elementary: &Type,
    pattern: &Type,
    name: &CStr,
    _: Unused<Word>,
) -> Result<()> {
    let representation = match &name.to_bytes().to_ascii_lowercase()[..] {
        b"native" | b"internal" => Representation::Native,
        b"external32" => Representation::External32,
        _ => {
            let cause = format!("{name:?} is not \"native\", \"internal\" or \"external32\"");
            return Err(Failure::new(abi::ERR_UNSUPPORTED_DATAREP, cause));
        }
    };
    elementary.committed().and(pattern.committed())?;
    Ok(file.set_view(|| {
        let start = if start == abi::DISPLACEMENT_CURRENT { file.byte_offset(file.shared_position())? } else { start };
        View::new(start, in_file(elementary, representation), in_file(pattern, representation), representation)
    })?)
}

fn file_get_type_extent(file: &OpenFile, of: &Type, extent: &mut i64) -> Result<()> {
    *extent = in_file(of, file.representation()).extent() as i64;
    Ok(())
}

fn file_set_atomicity(file: &OpenFile, atomic: bool) -> Result<()> {
    Ok(file.set_atomic(atomic)?)
}

fn file_get_atomicity(file: &OpenFile, atomic: &mut i32) -> Result<()> {
    *atomic = file.is_atomic().into();
    Ok(())
}

fn file_sync(file: &OpenFile) -> Result<()> {
    Ok(file.sync()?)
}

fn file_seek(file: &OpenFile, offset: i64, whence: Whence) -> Result<()> {
    Ok(file.seek(offset, whence)?)
}

fn file_seek_shared(file: &OpenFile, offset: i64, whence: Whence) -> Result<()> {
    Ok(file.seek_shared(offset, whence)?)
}

fn file_get_position(file: &OpenFile, offset: &mut i64) -> Result<()> {
    *offset = file.position();
    Ok(())
}

fn file_get_position_shared(file: &OpenFile, offset: &mut i64) -> Result<()> {
    *offset = file.shared_position();
    Ok(())
}

fn file_get_byte_offset(file: &OpenFile, offset: i64, byte: &mut i64) -> Result<()> {
    *byte = file.byte_offset(offset)?;
    Ok(())
}
