//! How a derived datatype was made, from which come both the backend's type and the engine's model of it.

use morphmpi_engine::datatype::{Axis, Datatype as Model, Distribution, Order, Slice};

use super::numbers::Numbers;
use super::{Native, invalid};
use crate::abi::{self, groups};
use crate::backend::{self, Word, calls};
use crate::core::convert::kind::{Choice, Count, Int};
use crate::core::convert::{NativeHandles, ToNative};
use crate::core::errors::{Error, Result, check};

/// The lengths of an indexed type's blocks.
pub enum Lengths {
    Each(Numbers),
    Same(i64),
}

impl Lengths {
    pub fn at(&self, index: usize) -> i64 {
        match self {
            Self::Each(lengths) => lengths.at(index),
            Self::Same(length) => *length,
        }
    }
}

pub struct Darray {
    pub processes: i64,
    pub rank: i64,
    pub sizes: Vec<i64>,
    pub distributions: Vec<i64>,
    pub arguments: Vec<i64>,
    pub grid: Vec<i64>,
    pub order: i64,
}

/// A constructor's arguments, other than its datatypes. `in_bytes` marks the `h` forms, and a subarray's `axes` are its
/// sizes, then its lengths, then its starts.
pub enum Recipe {
    Dup,
    Contiguous(i64),
    Vector { count: i64, length: i64, stride: i64, in_bytes: bool },
    Indexed { lengths: Lengths, displacements: Numbers, in_bytes: bool },
    Struct { lengths: Numbers, displacements: Numbers },
    Subarray { axes: Numbers, order: i64 },
    Darray(Box<Darray>),
    Resized { lower: i64, extent: i64 },
}

fn ints<K: ToNative<Value = i64, Native = i32>>(values: &[i64]) -> Result<Vec<i32>> {
    values.iter().map(|&value| K::to_native(value)).collect()
}

fn unsigned(value: i64) -> Result<usize> {
    usize::try_from(value).map_err(|_| Error::negative(abi::ERR_ARG, value))
}

fn order(order: i64) -> Order {
    if order == abi::ORDER_C.into() { Order::C } else { Order::Fortran }
}

impl Recipe {
    /// Has the backend make the type from its `members`. It must not be huge.
    #[inline(always)]
    pub fn native(&self, members: &[Word]) -> Result<Native> {
        let (calls, count, old) = (calls(), Count::to_native, members.first().copied().unwrap_or_default());
        let mut made = 0;
        let new = &raw mut made;
        // SAFETY: the arrays of one recipe all have the length that is passed, and the backend only reads them.
        let code = unsafe {
            match self {
                Self::Dup => return Native::duplicate(old),
                Self::Contiguous(items) => return Native::contiguous(count(*items)?, old),
                Self::Resized { lower, extent } => return Native::resized(old, *lower, *extent),
                Self::Vector { count: blocks, length, stride, in_bytes } => match in_bytes {
                    true => (calls.type_create_hvector)(count(*blocks)?, count(*length)?, *stride, old, new),
                    false => (calls.type_vector)(count(*blocks)?, count(*length)?, count(*stride)?, old, new),
                },
                Self::Indexed { lengths, displacements, in_bytes } => {
                    let blocks = displacements.len() as i32;
                    match (lengths, in_bytes) {
                        (Lengths::Same(length), true) => {
                            (calls.type_create_hindexed_block)(blocks, count(*length)?, displacements.raw(), old, new)
                        }
                        (Lengths::Same(length), false) => {
                            (calls.type_create_indexed_block)(blocks, count(*length)?, displacements.raw(), old, new)
                        }
                        (Lengths::Each(lengths), true) => {
                            (calls.type_create_hindexed)(blocks, lengths.raw(), displacements.raw(), old, new)
                        }
                        (Lengths::Each(lengths), false) => {
                            (calls.type_indexed)(blocks, lengths.raw(), displacements.raw(), old, new)
                        }
                    }
                }
                Self::Struct { lengths, displacements } => {
                    let mut types = NativeHandles::new();
                    types.fill(members.iter().copied().map(Ok::<_, Error>))?;
                    (calls.type_create_struct)(
                        members.len() as i32,
                        lengths.raw(),
                        displacements.raw(),
                        types.raw(),
                        new,
                    )
                }
                Self::Subarray { axes, order } => {
                    let (each, order) = (axes.len() / 3, Choice::<groups::Order>::to_native(*order)?);
                    let [sizes, lengths, starts] = [0, 1, 2].map(|array| axes.raw::<i32>().add(array * each));
                    (calls.type_create_subarray)(each as i32, sizes, lengths, starts, order, old, new)
                }
                Self::Darray(array) => {
                    let default = backend::word("DISTRIBUTE_DFLT_DARG") as i64;
                    // The engine has the standard's values, and decodes the argument itself.
                    let is_encoded = default == abi::DISTRIBUTE_DFLT_DARG.into();
                    let argument =
                        |&given| if is_encoded { given } else { abi::decode_block_length(given).unwrap_or(default) };
                    (calls.type_create_darray)(
                        Int::to_native(array.processes)?,
                        Int::to_native(array.rank)?,
                        array.sizes.len() as i32,
                        ints::<Count>(&array.sizes)?.as_mut_ptr(),
                        ints::<Choice<groups::Distribution>>(&array.distributions)?.as_mut_ptr(),
                        ints::<Int>(&array.arguments.iter().map(argument).collect::<Vec<_>>())?.as_mut_ptr(),
                        ints::<Int>(&array.grid)?.as_mut_ptr(),
                        Choice::<groups::Order>::to_native(array.order)?,
                        old,
                        new,
                    )
                }
            }
        };
        check(code).map(|()| Native::owned(made))
    }

    /// The engine's type, from those of the `members`.
    pub fn model(&self, members: &[Model]) -> Result<Model> {
        let blocks = |length: &dyn Fn(usize) -> i64, displacements: &Numbers| {
            let block = |(index, displacement)| Ok((unsigned(length(index))?, displacement as isize));
            displacements.iter().enumerate().map(block).collect::<Result<Vec<_>>>()
        };
        let old = || &members[0];
        match self {
            Self::Dup => Ok(old().clone()),
            Self::Contiguous(count) => old().contiguous(unsigned(*count)?),
            Self::Resized { lower, extent } => old().resized(*lower as isize, *extent as isize),
            Self::Vector { count, length, stride, in_bytes } => {
                let construct = if *in_bytes { Model::hvector } else { Model::vector };
                construct(old(), unsigned(*count)?, unsigned(*length)?, *stride as isize)
            }
            Self::Indexed { lengths, displacements, in_bytes } => {
                let blocks = blocks(&|index| lengths.at(index), displacements)?;
                if *in_bytes { old().hindexed(blocks) } else { old().indexed(blocks) }
            }
            Self::Struct { lengths, displacements } => {
                let blocks = blocks(&|index| lengths.at(index), displacements)?.into_iter().zip(members);
                Model::structure(blocks.map(|((length, displacement), member)| (length, displacement, member)))
            }
            Self::Subarray { axes, order: given } => {
                let slice = |[size, length, start]: [i64; 3]| {
                    Ok(Slice { size: unsigned(size)?, length: unsigned(length)?, start: unsigned(start)? })
                };
                old().subarray(axes.triples().map(slice).collect::<Result<Vec<_>>>()?.into_iter(), order(*given))
            }
            Self::Darray(array) => {
                let axes = (0..array.sizes.len()).map(|axis| array.axis(axis)).collect::<Result<Vec<_>>>()?;
                old().darray(unsigned(array.processes)?, unsigned(array.rank)?, &axes, order(array.order))
            }
        }
        .map_err(invalid)
    }
}

impl Darray {
    fn axis(&self, axis: usize) -> Result<Axis> {
        let given = self.arguments[axis];
        let block = || abi::decode_block_length(given).map(unsigned).transpose();
        let distribution = match self.distributions[axis] as i32 {
            abi::DISTRIBUTE_BLOCK => Distribution::Block(block()?),
            abi::DISTRIBUTE_CYCLIC => Distribution::Cyclic(block()?),
            _ => Distribution::None,
        };
        Ok(Axis { size: unsigned(self.sizes[axis])?, processes: unsigned(self.grid[axis])?, distribution })
    }
}
