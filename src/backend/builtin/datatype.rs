//! Datatypes and packing (MPI 5.0, chapter 5).

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use morphmpi_engine::datatype::Element::{self, *};
use morphmpi_engine::datatype::Truth::One;
use morphmpi_engine::datatype::{self, Axis, Datatype, Distribution, Order, Slice};

use super::entry::{Argument, Count, Unused, argument, entries, natural, out_of_line};
use super::error::{Failure, Result};
use super::memory::{Array, Handles, Memory};
use super::object::{self, Object};
use crate::abi;
use crate::backend::Word;

entries! {
    type_contiguous, type_vector = vector::<i32>, type_create_hvector = vector::<i64>, type_indexed = indexed::<i32>,
    type_create_hindexed = indexed::<i64>, type_create_indexed_block = indexed_block::<i32>,
    type_create_hindexed_block = indexed_block::<i64>, type_create_struct, type_create_subarray, type_create_darray,
    type_create_resized, type_dup, type_commit, type_free = object::free::<Type>, type_size_x, type_get_extent_x,
    type_get_true_extent_x, pack, unpack, pack_size,
}

#[rustfmt::skip]
const PREDEFINED: &[(Element, &[&str])] = &[
    (I8, &["SIGNED_CHAR", "INT8_T", "INTEGER1"]), (U8, &["UNSIGNED_CHAR", "UINT8_T"]),
    (I16, &["SHORT", "INT16_T", "INTEGER2"]), (U16, &["UNSIGNED_SHORT", "UINT16_T"]),
    (I32, &["INT", "INT32_T", "INTEGER", "INTEGER4"]), (U32, &["UNSIGNED", "UINT32_T"]),
    (I64, &["LONG_LONG", "INT64_T", "INTEGER8", "AINT", "COUNT", "OFFSET"]), (U64, &["UNSIGNED_LONG_LONG", "UINT64_T"]),
    (I128, &["INTEGER16"]), (Long, &["LONG"]), (UnsignedLong, &["UNSIGNED_LONG"]),
    (F16, &["REAL2"]), (ComplexF16, &["COMPLEX4"]),
    (F32, &["FLOAT", "REAL", "REAL4"]), (ComplexF32, &["C_FLOAT_COMPLEX", "CXX_FLOAT_COMPLEX", "COMPLEX", "COMPLEX8"]),
    (F64, &["DOUBLE", "DOUBLE_PRECISION", "REAL8"]),
    (ComplexF64, &["C_DOUBLE_COMPLEX", "CXX_DOUBLE_COMPLEX", "DOUBLE_COMPLEX", "COMPLEX16"]),
    (F128, &["REAL16"]), (ComplexF128, &["COMPLEX32"]),
    (LongDouble, &["LONG_DOUBLE"]), (ComplexLongDouble, &["C_LONG_DOUBLE_COMPLEX", "CXX_LONG_DOUBLE_COMPLEX"]),
    (Bool, &["C_BOOL", "CXX_BOOL"]), (Logical8(One), &["LOGICAL1"]), (Logical16(One), &["LOGICAL2"]),
    (Logical32(One), &["LOGICAL", "LOGICAL4"]), (Logical64(One), &["LOGICAL8"]), (Logical128(One), &["LOGICAL16"]),
    (Char, &["CHAR", "CHARACTER"]), (WideChar, &["WCHAR"]), (Byte, &["BYTE", "PACKED"]),
    (FloatInt, &["FLOAT_INT"]), (DoubleInt, &["DOUBLE_INT"]), (LongInt, &["LONG_INT"]), (ShortInt, &["SHORT_INT"]),
    (LongDoubleInt, &["LONG_DOUBLE_INT"]), (PairI32, &["2INT", "2INTEGER"]), (PairF32, &["2REAL"]),
    (PairF64, &["2DOUBLE_PRECISION"]),
];

pub struct Type {
    pub model: Datatype,
    /// The layout in an external32 file, if an element has another extent there.
    external32: Option<Datatype>,
    committed: AtomicBool,
    /// What `dense_size` gives, or 0.
    dense: AtomicU32,
}

impl Object for Type {}

impl Type {
    #[inline(always)]
    pub fn committed(&self) -> Result<&Datatype> {
        if !self.committed.load(Relaxed) {
            return Err(Failure::new(abi::ERR_TYPE, "the datatype is not committed; call MPI_Type_commit first"));
        }
        Ok(&self.model)
    }

    /// The size of a committed type whose arrays are a run from their buffer on, if it is under 4 GiB.
    #[inline(always)]
    pub fn dense_size(&self) -> Option<usize> {
        Some(self.dense.load(Relaxed) as usize).filter(|&size| size != 0)
    }

    #[inline(always)]
    fn new(model: Datatype, external32: Option<Datatype>, committed: bool) -> Self {
        let made = Self { model, external32, committed: false.into(), dense: 0.into() };
        if committed {
            made.commit();
        }
        made
    }

    fn commit(&self) {
        self.committed.store(true, Relaxed);
        if self.model.run(2) == Some(0) {
            self.dense.store(self.model.size().try_into().unwrap_or(0), Relaxed);
        }
    }

    pub fn in_external32(&self) -> &Datatype {
        self.external32.as_ref().unwrap_or(&self.model)
    }

    fn basic(element: Element) -> Self {
        let size = element.external32_size();
        let external32 =
            (size != element.extent()).then(|| datatype::BYTE.contiguous(size).expect("it is a few bytes"));
        Self::new(Datatype::basic(element), external32, true)
    }

    /// Applies a constructor to each layout.
    #[inline(always)]
    fn derive(&self, new: &mut Word, construct: impl Fn(&Datatype) -> datatype::Result<Datatype>) -> Result<()> {
        let external32 = self.external32.as_ref().map(|old| out_of_line(|| construct(old))).transpose()?;
        make(construct(&self.model)?, external32, false, new)
    }
}

pub fn predefined() -> impl Iterator<Item = (&'static str, Word)> {
    static TYPES: LazyLock<Vec<(&str, Type)>> = LazyLock::new(|| {
        PREDEFINED
            .iter()
            .flat_map(|&(element, names)| names.iter().map(move |&name| (name, Type::basic(element))))
            .collect()
    });
    TYPES.iter().map(|(name, basic)| (*name, object::handle(basic)))
}

argument!(Order, |order: i32| match order {
    abi::ORDER_C => Ok(Order::C),
    abi::ORDER_FORTRAN => Ok(Order::Fortran),
    _ => Err(Failure::new(abi::ERR_ARG, "the order is neither MPI_ORDER_C nor MPI_ORDER_FORTRAN")),
});

#[inline(always)]
fn make(model: Datatype, external32: Option<Datatype>, committed: bool, new: &mut Word) -> Result<()> {
    *new = Type::new(model, external32, committed).into_handle();
    Ok(())
}

/// Pairs each block's length with its displacement.
fn blocks<'a, T: Count>(lengths: &'a [i32], places: &'a [T]) -> impl ExactSizeIterator<Item = (usize, isize)> + Clone {
    lengths.iter().zip(places).map(|(&length, &place)| (length as usize, place.into() as isize))
}

fn type_contiguous(count: usize, old: &Type, new: &mut Word) -> Result<()> {
    old.derive(new, |old| old.contiguous(count))
}

/// An `int` counts items, and the `MPI_Aint` of the `h` forms counts bytes.
fn unit<Place>(of: &Datatype) -> isize {
    if size_of::<Place>() == size_of::<i32>() { of.extent() } else { 1 }
}

fn vector<P: Count>(count: usize, length: usize, stride: P, old: &Type, new: &mut Word) -> Result<()> {
    old.derive(new, |old| old.strided(count, length, stride.into() as isize, unit::<P>(old)))
}

fn indexed<P: Count>(count: usize, lengths: Array<i32>, places: Array<P>, old: &Type, new: &mut Word) -> Result<()> {
    let lengths = lengths.checked(count, abi::ERR_ARG)?;
    old.derive(new, |old| old.scaled(blocks(lengths, places.read(count)), unit::<P>(old)))
}

fn indexed_block<P: Count>(count: usize, length: usize, places: Array<P>, old: &Type, new: &mut Word) -> Result<()> {
    let blocks = places.read(count).iter().map(move |&place| (length, place.into() as isize));
    old.derive(new, |old| old.scaled(blocks.clone(), unit::<P>(old)))
}

fn type_create_struct(
    count: usize,
    lengths: Array<i32>,
    places: Array<i64>,
    types: Handles,
    new: &mut Word,
) -> Result<()> {
    let (lengths, types) = (lengths.checked(count, abi::ERR_ARG)?, types.types(count));
    let construct = |external32: bool| {
        let members = blocks(lengths, places.read(count)).zip(types);
        Datatype::structure(members.map(|((length, place), member)| {
            (length, place, if external32 { member.in_external32() } else { &member.model })
        }))
    };
    let external32 = types.iter().any(|member| member.external32.is_some()).then(|| construct(true));
    make(construct(false)?, external32.transpose()?, false, new)
}

fn type_create_subarray(
    dimensions: i32,
    sizes: Array<i32>,
    lengths: Array<i32>,
    starts: Array<i32>,
    order: Order,
    old: &Type,
    new: &mut Word,
) -> Result<()> {
    let dimensions = natural(dimensions, abi::ERR_DIMS)?;
    let [sizes, lengths, starts] = [&sizes, &lengths, &starts].map(|array| array.checked(dimensions, abi::ERR_ARG));
    let axes = [sizes?, lengths?, starts?];
    let slice = |axis: usize| {
        let [size, length, start] = axes.map(|values| values[axis] as usize);
        Slice { size, length, start }
    };
    old.derive(new, |old| old.subarray((0..dimensions).map(slice), order))
}

fn distribution(kind: i32, length: i32) -> Result<Distribution> {
    let length =
        || abi::decode_block_length(length.into()).map(|length| natural(length as i32, abi::ERR_ARG)).transpose();
    match kind {
        abi::DISTRIBUTE_NONE => Ok(Distribution::None),
        abi::DISTRIBUTE_BLOCK => length().map(Distribution::Block),
        abi::DISTRIBUTE_CYCLIC => length().map(Distribution::Cyclic),
        _ => Err(Failure::new(abi::ERR_ARG, format!("{kind} is not a distribution"))),
    }
}

fn type_create_darray(
    processes: i32,
    rank: i32,
    dimensions: i32,
    sizes: Array<i32>,
    kinds: Array<i32>,
    lengths: Array<i32>,
    grid: Array<i32>,
    order: Order,
    old: &Type,
    new: &mut Word,
) -> Result<()> {
    let count = natural(dimensions, abi::ERR_DIMS)?;
    let (sizes, grid) = (sizes.naturals(count, abi::ERR_ARG)?, grid.naturals(count, abi::ERR_ARG)?);
    let axis = |index: usize| {
        let distribution = distribution(kinds.read(count)[index], lengths.read(count)[index])?;
        Ok(Axis { size: sizes[index], processes: grid[index], distribution })
    };
    let axes = (0..count).map(axis).collect::<Result<Vec<_>>>()?;
    let (processes, rank) = (natural(processes, abi::ERR_ARG)?, natural(rank, abi::ERR_RANK)?);
    old.derive(new, |old| old.darray(processes, rank, &axes, order))
}

fn type_create_resized(old: &Type, lower: isize, extent: isize, new: &mut Word) -> Result<()> {
    old.derive(new, |old| old.resized(lower, extent))
}

fn type_dup(old: &Type, new: &mut Word) -> Result<()> {
    make(old.model.clone(), old.external32.clone(), old.committed.load(Relaxed), new)
}

fn type_commit(handle: &mut Word) -> Result<()> {
    // SAFETY: the variable holds a datatype's handle.
    unsafe { <&Type>::from_raw(*handle) }.map(Type::commit)
}

fn type_size_x(of: &Type, size: &mut i64) -> Result<()> {
    *size = of.model.size() as i64;
    Ok(())
}

fn type_get_extent_x(of: &Type, lower: &mut i64, extent: &mut i64) -> Result<()> {
    (*lower, *extent) = (of.model.lower_bound() as i64, of.model.extent() as i64);
    Ok(())
}

fn type_get_true_extent_x(of: &Type, lower: &mut i64, extent: &mut i64) -> Result<()> {
    (*lower, *extent) = (of.model.true_lower_bound() as i64, of.model.true_extent() as i64);
    Ok(())
}

/// Moves `position` past `count` items, which the core has seen to fit, and gives their address and length.
fn advance(packed: Memory, position: &mut i32, count: usize, of: &Datatype) -> Result<(*mut u8, usize)> {
    let (start, length) = (*position as usize, count * of.size());
    let address = packed.holding(length, &datatype::BYTE)?.wrapping_add(start);
    *position += length as i32;
    Ok((address, length))
}

fn pack(
    data: Memory,
    count: usize,
    of: &Type,
    packed: Memory,
    _: Unused<i32>,
    position: &mut i32,
    _: Unused<Word>,
) -> Result<()> {
    let (model, data) = (of.committed()?, data.holding(count, &of.model)?);
    let (packed, length) = advance(packed, position, count, model)?;
    // SAFETY: the program vouches for its items and for the size of its pack buffer.
    unsafe { model.pack(data, 0, packed, length) };
    Ok(())
}

fn unpack(
    packed: Memory,
    _: Unused<i32>,
    position: &mut i32,
    data: Memory,
    count: usize,
    of: &Type,
    _: Unused<Word>,
) -> Result<()> {
    let (model, data) = (of.committed()?, data.holding(count, &of.model)?);
    let (packed, length) = advance(packed, position, count, model)?;
    // SAFETY: as for `pack`.
    unsafe { model.unpack(data, 0, packed, length) };
    Ok(())
}

fn pack_size(count: usize, of: &Type, _: Unused<Word>, size: &mut i32) -> Result<()> {
    *size = count.saturating_mul(of.model.size()).try_into().unwrap_or(abi::UNDEFINED);
    Ok(())
}
