//! Making a window. What fails on one rank fails on all.

use std::io;
use std::sync::OnceLock;

use super::attached::Attached;
use super::epoch::Epochs;
use super::region::{self, Region};
use super::{Error, Part, Result, Window, locked};
use crate::datatype::BYTE;
use crate::job::locator::Locator;
use crate::job::segment;
use crate::{Buffer, Collective, Comm};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    /// The program's own memory, at this address.
    Created(usize),
    Dynamic,
    /// Shared memory, in which each rank's part starts a page.
    Allocated,
    /// Shared memory, in which the parts may follow each other with no gap.
    Shared {
        contiguous: bool,
    },
}

impl Window {
    /// # Safety
    /// A created window's memory must stay valid until the window is freed.
    pub unsafe fn new(comm: &Comm, flavor: Flavor, size: i64, unit: i64) -> Result<Self> {
        comm.check_intra()?;
        let private = matches!(flavor, Flavor::Created(_) | Flavor::Dynamic);
        let (mut parts, region) =
            if private { expose(comm, flavor, size, unit) } else { allocate(comm, flavor, size, unit) }?;
        for (rank, part) in parts.iter_mut().enumerate() {
            part.direct = !private || rank == comm.rank() && flavor != Flavor::Dynamic;
        }
        let service = private.then(|| comm.engine().service());
        if let Some(service) = service.filter(|_| flavor == Flavor::Dynamic) {
            let list = service.memory().insert(Attached::default());
            for (part, [list]) in parts.iter_mut().zip(share(comm, [list as i64])?) {
                part.list = Some(list as u32);
            }
        }
        Ok(Self { comm: comm.clone(), flavor, region, parts, epochs: Epochs::new(comm.size()), service })
    }
}

fn expose(comm: &Comm, flavor: Flavor, size: i64, unit: i64) -> Result<(Box<[Part]>, Region)> {
    let base = if let Flavor::Created(base) = flavor { base } else { 0 };
    let (parts, _) = describe(comm, base, size, unit, false)?;
    if let Some(rank) = parts.iter().position(|part| part.base == 0 && part.size > 0) {
        return Err(Error::Base(rank));
    }
    let service = comm.engine().service();
    let helped = if comm.size() > 1 { service.start_helper() } else { Ok(()) };
    // A freed window's words are as good as new, if these very ranks had it.
    let spare = locked(&service.spare).take().filter(|(ranks, _)| *ranks == comm.size() && helped.is_ok());
    let name = spare.as_ref().map(|(_, region)| region.name());
    let names = share(comm, [name.unwrap_or_default() as i64])?;
    match spare {
        Some((_, region)) if names.iter().all(|&[name]| name as u64 == region.name()) => Ok((parts, region)),
        _ => Ok((parts, map_together(comm, region::control_length(comm.size()), helped)?)),
    }
}

fn allocate(comm: &Comm, flavor: Flavor, size: i64, unit: i64) -> Result<(Box<[Part]>, Region)> {
    let (mut parts, contiguous) = describe(comm, 0, size, unit, flavor == Flavor::Shared { contiguous: true })?;
    let alignment = if contiguous { 1 } else { region::page() };
    let mut length = region::control_length(comm.size());
    for part in &mut parts {
        part.base = length;
        length = length.saturating_add(part.size.next_multiple_of(alignment));
    }
    let region = map_together(comm, length, region::check_affordable(length))?;
    // Where the parts lie apart, programs tell an empty one by its null address.
    let placed = |part: &Part| part.size > 0 || flavor != Flavor::Shared { contiguous: false };
    parts.iter_mut().for_each(|part| part.base = if placed(part) { region.base() + part.base } else { 0 });
    Ok((parts, region))
}

/// Every rank's part, and whether any rank wants the parts contiguous.
fn describe(comm: &Comm, base: usize, size: i64, unit: i64, contiguous: bool) -> Result<(Box<[Part]>, bool)> {
    let all = share(comm, [base as i64, size, unit, contiguous.into()])?;
    let parts = all.iter().enumerate().map(|(rank, &[base, size, unit, _])| {
        let size = usize::try_from(size).map_err(|_| Error::Size(rank))?;
        let part = Part { base: base as usize, size, unit, direct: false, list: None, remote: OnceLock::new() };
        if unit > 0 { Ok(part) } else { Err(Error::Unit(rank)) }
    });
    Ok((parts.collect::<Result<_>>()?, all.iter().any(|&[.., contiguous]| contiguous != 0)))
}

/// Maps new memory on every rank, if each is `ready`. Rank 0 holds a descriptor until the others have opened it.
fn map_together(comm: &Comm, length: usize, ready: io::Result<()>) -> Result<Region> {
    let made = ready.and_then(|()| {
        let create = || segment::anonymous(length).and_then(|file| Ok((Locator::of(&file)?, file)));
        (comm.rank() == 0).then(create).transpose()
    });
    let words = match made {
        Ok(Some((Locator { process, descriptor, inode }, _))) => [process.into(), descriptor.into(), inode as i64],
        _ => [0; 3],
    };
    let (made, [process, descriptor, inode]) = everywhere(comm, made, words)?;
    let locator = Locator { process: process as u32, descriptor: descriptor as i32, inode: inode as u64 };
    let region = match &made {
        Some((_, file)) => Region::map(file, length, locator.inode),
        None => locator.try_open().and_then(|file| Region::map(&file, length, locator.inode)),
    };
    match everywhere(comm, region, words) {
        Ok((region, _)) => Ok(region),
        Err(_) => map_in_job_file(comm, length.next_multiple_of(region::page())),
    }
}

/// The fallback for ranks that cannot open each other's descriptors: they all have one for the job's file. The offsets
/// in that file are large, so this fails under a small `ulimit -f`.
fn map_in_job_file(comm: &Comm, length: usize) -> Result<Region> {
    let segment = &comm.engine().me.segment;
    let reserved = if comm.rank() == 0 { segment.reserve_window_range(length) } else { Ok(0) };
    let words = [*reserved.as_ref().unwrap_or(&0) as i64, 0, 0];
    let (_, [offset, ..]) = everywhere(comm, reserved, words)?;
    let region = segment.annex.with_file(|file| Region::map_range(file, offset as usize, length));
    Ok(everywhere(comm, region, words)?.0)
}

/// Fails on every rank if `outcome` is a failure on one. Otherwise adds rank 0's `words` to it.
fn everywhere<T>(comm: &Comm, outcome: io::Result<T>, words: [i64; 3]) -> Result<(T, [i64; 3])> {
    let number = outcome.as_ref().map_or_else(|error| error.raw_os_error().unwrap_or(libc::ENOMEM), |_| 0);
    let all = share(comm, [number.into(), words[0], words[1], words[2]])?;
    let (value, [_, words @ ..]) = (outcome?, all[0]);
    match all.iter().find(|[number, ..]| *number != 0) {
        Some(&[number, ..]) => Err(io::Error::from_raw_os_error(number as i32).into()),
        None => Ok((value, words)),
    }
}

fn share<const N: usize>(comm: &Comm, own: [i64; N]) -> Result<Vec<[i64; N]>> {
    let mut all = vec![own; comm.size()];
    // SAFETY: the table outlives the blocking call.
    let block = |entry: &mut [i64; N]| unsafe { Buffer::new(entry.as_mut_ptr().cast(), size_of_val(entry), &BYTE) };
    comm.all_gather(None, all.iter_mut().map(block).collect()).run()?;
    Ok(all)
}
