//! Reading and writing files (MPI 5.0, "Data Access"). Every access is over when the call that starts it returns.

use std::ffi::c_void;
use std::sync::{Arc, MutexGuard, PoisonError};

use morphmpi_engine::io::Position;
use morphmpi_engine::{Generalized, Status};

use super::datatype::Type;
use super::entry::{Unused, entries};
use super::environment::engine;
use super::error::{Failure, Result};
use super::file::OpenFile;
use super::memory::Memory;
use super::request;
use super::status::Statuses;
use crate::abi;
use crate::backend::Word;

// A non-blocking call must not wait for other ranks, so its collective form writes alone.
entries! {
    file_read_at = at::<READ>, file_read_at_all = at::<READ>, file_read_at_all_begin = begin_at::<READ>,
    file_write_at = at::<WRITE>, file_write_at_all = at::<WRITE_ALL>, file_write_at_all_begin = begin_at::<WRITE_ALL>,
    file_iread_at = start_at::<READ>, file_iread_at_all = start_at::<READ>,
    file_iwrite_at = start_at::<WRITE>, file_iwrite_at_all = start_at::<WRITE>,
    file_read = next::<READ, OWN>, file_read_all = next::<READ, OWN>, file_read_all_begin = begin::<READ, OWN>,
    file_write = next::<WRITE, OWN>, file_write_all = next::<WRITE_ALL, OWN>,
    file_write_all_begin = begin::<WRITE_ALL, OWN>,
    file_iread = start::<READ, OWN>, file_iread_all = start::<READ, OWN>,
    file_iwrite = start::<WRITE, OWN>, file_iwrite_all = start::<WRITE, OWN>,
    file_read_shared = next::<READ, SHARED>, file_iread_shared = start::<READ, SHARED>,
    file_write_shared = next::<WRITE, SHARED>, file_iwrite_shared = start::<WRITE, SHARED>,
    file_read_ordered = next::<READ, ORDERED>, file_read_ordered_begin = begin::<READ, ORDERED>,
    file_write_ordered = next::<WRITE_ALL, ORDERED>, file_write_ordered_begin = begin::<WRITE_ALL, ORDERED>,
    file_read_at_all_end = end, file_read_all_end = end, file_read_ordered_end = end,
    file_write_at_all_end = end, file_write_all_end = end, file_write_ordered_end = end,
}

const READ: u8 = 0;
const WRITE: u8 = 1;
const WRITE_ALL: u8 = 2;

const POINTERS: [Position; 3] = [Position::Individual, Position::Shared, Position::Ordered];
const OWN: usize = 0;
const SHARED: usize = 1;
const ORDERED: usize = 2;

/// Gives the bytes that were moved.
fn access(file: &OpenFile, kind: u8, position: Position, data: Memory, count: usize, of: &Type) -> Result<usize> {
    let items = data.lent(count, of)?;
    Ok(if kind == READ { file.read(position, items) } else { file.write(position, items, kind == WRITE_ALL) }?)
}

fn moved(bytes: usize) -> Status {
    Status { bytes, ..Status::EMPTY }
}

fn at<const KIND: u8>(
    file: &OpenFile,
    offset: i64,
    data: Memory,
    count: usize,
    of: &Type,
    status: Statuses,
) -> Result<()> {
    status.report(moved(access(file, KIND, Position::At(offset), data, count, of)?))
}

fn next<const KIND: u8, const POINTER: usize>(
    file: &OpenFile,
    data: Memory,
    count: usize,
    of: &Type,
    status: Statuses,
) -> Result<()> {
    status.report(moved(access(file, KIND, POINTERS[POINTER], data, count, of)?))
}

/// The request of an access that is over.
struct Finished(usize);

impl Generalized for Finished {
    fn query(&self) -> Status {
        moved(self.0)
    }

    fn free(&self) -> morphmpi_engine::Result<()> {
        Ok(())
    }

    fn cancel(&self, _: bool) -> morphmpi_engine::Result<()> {
        Ok(())
    }
}

fn finished(bytes: usize, handle: &mut Word) -> Result<()> {
    let request = engine().start_generalized(Arc::new(Finished(bytes)));
    *handle = request::handle(request);
    Ok(engine().complete_generalized(request)?)
}

fn start_at<const KIND: u8>(
    file: &OpenFile,
    offset: i64,
    data: Memory,
    count: usize,
    of: &Type,
    request: &mut Word,
) -> Result<()> {
    finished(access(file, KIND, Position::At(offset), data, count, of)?, request)
}

fn start<const KIND: u8, const POINTER: usize>(
    file: &OpenFile,
    data: Memory,
    count: usize,
    of: &Type,
    request: &mut Word,
) -> Result<()> {
    finished(access(file, KIND, POINTERS[POINTER], data, count, of)?, request)
}

fn split(file: &OpenFile) -> MutexGuard<'_, Option<usize>> {
    file.split.lock().unwrap_or_else(PoisonError::into_inner)
}

fn begin_split(file: &OpenFile, access: impl FnOnce() -> Result<usize>) -> Result<()> {
    if split(file).is_some() {
        return Err(Failure::new(abi::ERR_IO, "the file's last split collective has not been ended"));
    }
    access().map(|bytes| *split(file) = Some(bytes))
}

fn begin_at<const KIND: u8>(file: &OpenFile, offset: i64, data: Memory, count: usize, of: &Type) -> Result<()> {
    begin_split(file, || access(file, KIND, Position::At(offset), data, count, of))
}

fn begin<const KIND: u8, const POINTER: usize>(file: &OpenFile, data: Memory, count: usize, of: &Type) -> Result<()> {
    begin_split(file, || access(file, KIND, POINTERS[POINTER], data, count, of))
}

fn end(file: &OpenFile, _: Unused<*mut c_void>, status: Statuses) -> Result<()> {
    let bytes = split(file).take();
    status
        .report(moved(bytes.ok_or_else(|| Failure::new(abi::ERR_IO, "no split collective is under way on the file"))?))
}
