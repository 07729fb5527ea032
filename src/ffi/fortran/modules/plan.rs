//! How a call uses its buffers. Each number is the position of an argument. `codegen/rust/plans.rs` writes the plans.

use std::ffi::c_void;

use super::descriptor::Convention;
use crate::abi::{self, Comm, Datatype, Op};
use crate::core::args::{Array, Integer, Place, Value};
use crate::core::errors::{Owner, Result};
use crate::core::{comm, datatype, forward, length, role};

pub struct Plan {
    pub name: &'static str,
    /// Whether counts and displacements have 8 bytes, whatever the default integer.
    pub large: bool,
    pub has_ierror: bool,
    pub owner: Option<usize>,
    pub end: End,
    pub choices: &'static [Choice],
}

/// When MPI has finished with the buffers.
#[derive(Clone, Copy)]
pub enum End {
    Return,
    Completion(usize),
    /// The request is persistent.
    EachCompletion(usize),
    /// At a synchronisation of the window, or at the end of a split collective.
    Unseen,
}

/// A choice argument, as the standard calls a buffer of any type.
pub struct Choice {
    pub name: &'static str,
    pub at: usize,
    pub written: bool,
    /// Whether the count is only an upper bound, as in a point-to-point receive.
    pub count_is_capacity: bool,
    pub read: Read,
    pub contents: Contents,
}

/// Where the argument is significant.
pub enum Read {
    Always,
    AtRoot(usize),
    AtLeaf(usize),
    AtMember(usize),
    UnlessNoOp(usize),
}

/// The ranks that each have a part of a buffer.
#[derive(Clone, Copy)]
pub enum Ranks {
    One,
    Peers,
    Sources,
    Destinations,
}

#[derive(Clone, Copy)]
pub enum Contents {
    /// Only the address of the first element matters.
    Address,
    /// MPI keeps the memory itself.
    Memory,
    Bytes {
        size: usize,
    },
    /// The same count, or one item, for each rank.
    Blocks {
        count: Option<usize>,
        datatype: usize,
        ranks: Ranks,
    },
    Placed {
        counts: usize,
        displacements: usize,
        datatype: usize,
        ranks: Ranks,
    },
    Typed {
        counts: usize,
        offsets: usize,
        wide: bool,
        datatypes: usize,
        ranks: Ranks,
    },
    /// A buffer of a reduce-scatter, with one count or with a count for each member.
    Shares {
        counts: usize,
        equal: bool,
        datatype: usize,
    },
}

impl Contents {
    pub fn datatype(self) -> Option<usize> {
        match self {
            Self::Blocks { datatype, .. } | Self::Placed { datatype, .. } | Self::Shares { datatype, .. } => {
                Some(datatype)
            }
            _ => None,
        }
    }
}

/// The bytes of a buffer that a call may touch lie between these offsets.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    pub start: i128,
    pub end: i128,
    /// Whether the call is known to cover all of them.
    pub is_gapless: bool,
}

impl Reach {
    /// That of `count` items at `offset`.
    #[inline(always)]
    pub fn of(datatype: Datatype, count: i64, offset: i128) -> Result<Self> {
        if let Some(size) = gapless_size(datatype).filter(|_| count > 0) {
            return Ok(Self { start: offset, end: offset + i128::from(count) * size, is_gapless: true });
        }
        Self::by_bounds(datatype, count, offset)
    }

    fn by_bounds(datatype: Datatype, count: i64, offset: i128) -> Result<Self> {
        if count <= 0 || forward::type_size_x(datatype)? == 0 {
            return Ok(Self::default());
        }
        let (lower, length) = forward::type_get_true_extent_x(datatype)?;
        let (first, last) = (offset + i128::from(lower), i128::from(count - 1) * extent(datatype)?);
        Ok(Self { start: first + last.min(0), end: first + last.max(0) + i128::from(length), is_gapless: false })
    }

    fn with(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end), is_gapless: false }
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// The size of a predefined datatype that has no padding. The backend need not be asked about one.
fn gapless_size(datatype: Datatype) -> Option<i128> {
    let element = datatype::basic(datatype).ok()??.element();
    (element.pair().is_none() || element.size() == element.extent()).then(|| element.size() as i128)
}

pub fn extent(datatype: Datatype) -> Result<i128> {
    gapless_size(datatype).map_or_else(|| Ok(forward::type_get_extent_x(datatype)?.1.into()), Ok)
}

/// The addresses that one call was given.
pub struct Arguments<'a> {
    pub plan: &'a Plan,
    pub convention: Convention,
    pub addresses: &'a mut [*mut c_void],
    wide: bool,
}

impl<'a> Arguments<'a> {
    /// # Safety
    /// `addresses` must be those of the arguments of the plan's call, in a unit whose default integer is `I` and whose
    /// buffers follow `convention`.
    pub unsafe fn new<I: Integer>(plan: &'a Plan, convention: Convention, addresses: &'a mut [*mut c_void]) -> Self {
        Self { plan, convention, addresses, wide: size_of::<I>() == 8 }
    }

    fn array<T: Value>(&self, at: usize, wide: bool) -> Array<T> {
        let address = self.addresses[at];
        // SAFETY: the plan names an integer argument of that width.
        unsafe { if wide { Array::fortran(address.cast::<i64>()) } else { Array::fortran(address.cast::<i32>()) } }
    }

    fn scalar<T: Value>(&self, at: usize, wide: bool) -> T {
        let address = self.addresses[at];
        // SAFETY: as in `array`.
        unsafe { if wide { Place::fortran(address.cast::<i64>()) } else { Place::fortran(address.cast::<i32>()) } }
            .get()
    }

    pub fn get<T: Value>(&self, at: usize) -> T {
        self.scalar(at, self.wide)
    }

    pub fn count(&self, at: usize) -> i64 {
        self.scalar(at, self.wide || self.plan.large)
    }

    fn counts(&self, at: usize, length: i64) -> Result<impl Iterator<Item = i64>> {
        Ok(self.array(at, self.wide || self.plan.large).take(length)?.iter())
    }

    pub fn owner(&self) -> Owner {
        self.plan.owner.map_or(Owner::NONE, |at| self.get::<Comm>(at).into())
    }

    fn comm(&self) -> Comm {
        Comm(self.owner().0)
    }

    pub fn is_significant(&self, choice: &Choice) -> Result<bool> {
        Ok(match choice.read {
            Read::Always => true,
            Read::AtRoot(root) => role::is_root(self.comm(), self.get(root))?,
            Read::AtLeaf(root) => role::is_leaf(self.get(root)),
            Read::AtMember(root) => role::is_member(self.get(root)),
            Read::UnlessNoOp(op) => self.get::<Op>(op) != abi::NO_OP,
        })
    }

    /// The root of a broadcast only reads its buffer.
    pub fn is_written(&self, choice: &Choice) -> Result<bool> {
        match choice.read {
            Read::AtMember(root) if choice.written => Ok(!role::is_root(self.comm(), self.get(root))?),
            _ => Ok(choice.written),
        }
    }

    #[inline(always)]
    fn ranks(&self, ranks: Ranks) -> Result<i64> {
        match ranks {
            Ranks::One => Ok(1),
            Ranks::Peers => length::peers(self.comm()),
            Ranks::Sources => length::sources(self.comm()),
            Ranks::Destinations => length::destinations(self.comm()),
        }
    }

    /// `in_place` says that the call's other buffer is `MPI_IN_PLACE`.
    pub fn reach(&self, choice: &Choice, in_place: bool) -> Result<Reach> {
        let join = |all: Reach, part: Result<Reach>| Ok(all.with(part?));
        match choice.contents {
            Contents::Address | Contents::Memory => Ok(Reach::default()),
            Contents::Bytes { size } => Ok(Reach { start: 0, end: self.count(size).max(0).into(), is_gapless: false }),
            Contents::Blocks { count, datatype, ranks } => {
                let count = count.map_or(1, |count| self.count(count)).saturating_mul(self.ranks(ranks)?);
                Reach::of(self.get(datatype), count, 0)
            }
            Contents::Placed { counts, displacements, datatype, ranks } => {
                let (datatype, ranks) = (self.get(datatype), self.ranks(ranks)?);
                let parts = self.counts(counts, ranks)?.zip(self.counts(displacements, ranks)?);
                let part = |(count, at): (_, i64)| Reach::of(datatype, count, i128::from(at) * extent(datatype)?);
                parts.map(part).try_fold(Reach::default(), join)
            }
            Contents::Typed { counts, offsets, wide, datatypes, ranks } => {
                let ranks = self.ranks(ranks)?;
                let offsets = self.array::<i64>(offsets, wide || self.wide || self.plan.large).take(ranks)?.iter();
                let parts = self.array(datatypes, self.wide).take(ranks)?.iter().zip(self.counts(counts, ranks)?);
                let part = |((datatype, count), offset): (_, i64)| Reach::of(datatype, count, offset.into());
                parts.zip(offsets).map(part).try_fold(Reach::default(), join)
            }
            Contents::Shares { counts, equal, datatype } => {
                let (members, rank) = (length::members(self.comm())?, comm::rank(self.comm())?);
                let count = match (equal, choice.written && !in_place) {
                    (true, true) => self.count(counts),
                    (true, false) => self.count(counts).saturating_mul(members),
                    (false, true) => self.counts(counts, members)?.nth(rank as usize).unwrap_or(0),
                    (false, false) => self.counts(counts, members)?.fold(0, i64::saturating_add),
                };
                Reach::of(self.get(datatype), count, 0)
            }
        }
    }
}
