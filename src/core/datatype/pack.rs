//! Packing (MPI 5.0, "Pack and Unpack" and "Canonical MPI_PACK and MPI_UNPACK").
//!
//! The engine's plans write external32 over every backend: several get complex numbers or `long` wrong. They also
//! fill a buffer that is too large for the backend's `int`, since every backend packs the plain bytes.

use std::ops::Range;

use super::model;
use crate::abi::{self, Comm, Datatype};
use crate::core::args::{Buffer, Place, Str};
use crate::core::errors::{At, Error, Result};
use crate::core::forward;
use crate::core::large::exceeds;
use crate::core::table::Tabled;

fn bytes(count: i64, each: i64) -> Result<i64> {
    if count < 0 {
        return Err(Error::negative(abi::ERR_COUNT, count));
    }
    count.checked_mul(each).ok_or_else(|| Error::new(abi::ERR_COUNT, "the size of the data overflows"))
}

/// The bytes of data in `count` items.
#[inline(always)]
pub fn data_size(count: i64, datatype: Datatype) -> Result<i64> {
    bytes(count, datatype.peek(|object| object.shape.size()).at("datatype")??)
}

pub fn pack_size(count: i64, datatype: Datatype, comm: Comm) -> Result<i64> {
    match data_size(count, datatype)? {
        size if exceeds(size) => comm.native().at("comm").map(|_| size),
        _ => forward::pack_size(count, datatype, comm),
    }
}

/// Where `bytes` lie from `position` on, in a buffer of `size`. MPICH does not check that they fit.
#[inline(always)]
fn span(bytes: i64, position: Place<i64>, size: i64) -> Result<Range<usize>> {
    let start = position.get();
    if start < 0 || size < 0 {
        return Err(Error::negative(abi::ERR_ARG, start.min(size)));
    }
    if bytes > size - start {
        let cause = format!("{bytes} bytes from position {start} do not fit in a buffer of {size}");
        return Err(Error::new(abi::ERR_TRUNCATE, cause));
    }
    Ok(start as usize..(start + bytes) as usize)
}

#[inline(always)]
pub fn pack(
    data: Buffer,
    count: i64,
    datatype: Datatype,
    packed: Buffer,
    size: i64,
    position: Place<i64>,
    comm: Comm,
) -> Result<()> {
    let bytes = data_size(count, datatype)?;
    if exceeds(size) {
        return advance(packed, size, position, bytes, move |out| {
            // SAFETY: the application's buffers hold `count` items and `size` bytes.
            model(datatype).map(|model| unsafe { model.pack(data.0.cast(), 0, out.cast(), out.len()) })
        });
    }
    span(bytes, position, size)?;
    forward::pack(data, count, datatype, packed, size, position, comm)
}

#[inline(always)]
pub fn unpack(
    packed: Buffer,
    size: i64,
    position: Place<i64>,
    data: Buffer,
    count: i64,
    datatype: Datatype,
    comm: Comm,
) -> Result<()> {
    let bytes = data_size(count, datatype)?;
    if exceeds(size) {
        return advance(packed, size, position, bytes, move |input| {
            // SAFETY: as in `pack`.
            model(datatype).map(|model| unsafe { model.unpack(data.0.cast(), 0, input.cast(), input.len()) })
        });
    }
    span(bytes, position, size)?;
    forward::unpack(packed, size, position, data, count, datatype, comm)
}

pub fn external_size(representation: Str, count: i64, datatype: Datatype) -> Result<i64> {
    // MPICH and Open MPI take every name for external32.
    representation.trimmed().at("datarep")?;
    bytes(count, model(datatype)?.external32_size() as i64)
}

/// Runs `convert` on the next `bytes` of `packed`, and moves the position past them.
#[inline(never)]
fn advance(
    packed: Buffer,
    size: i64,
    position: Place<i64>,
    bytes: i64,
    convert: impl FnOnce(*mut [u8]) -> Result<()>,
) -> Result<()> {
    let span = span(bytes, position, size)?;
    match packed {
        _ if span.is_empty() => return Ok(()),
        Buffer::BOTTOM => return Err(Error::new(abi::ERR_BUFFER, "the packed buffer is null")),
        _ => convert(std::ptr::slice_from_raw_parts_mut(packed.0.cast::<u8>().wrapping_add(span.start), span.len()))?,
    }
    position.set(span.end as i64);
    Ok(())
}

pub fn pack_external(
    representation: Str,
    data: Buffer,
    count: i64,
    datatype: Datatype,
    packed: Buffer,
    size: i64,
    position: Place<i64>,
) -> Result<()> {
    advance(packed, size, position, external_size(representation, count, datatype)?, |bytes| {
        // SAFETY: the application's buffers hold `count` items and `size` bytes.
        let packed = unsafe { model(datatype)?.pack_external32(data.0.cast(), count as usize, &mut *bytes) };
        packed.map_err(|error| Error::new(abi::ERR_CONVERSION, error))
    })
}

pub fn unpack_external(
    representation: Str,
    packed: Buffer,
    size: i64,
    position: Place<i64>,
    data: Buffer,
    count: i64,
    datatype: Datatype,
) -> Result<()> {
    advance(packed, size, position, external_size(representation, count, datatype)?, |bytes| {
        // SAFETY: as in `pack_external`.
        model(datatype)
            .map(|model| unsafe { model.unpack_external32(data.0.cast(), count as usize, &*bytes) })
            .map(drop)
    })
}
