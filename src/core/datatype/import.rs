//! Copies a datatype that was made outside MorphMPI, by decoding it and making it again.

use std::ffi::c_void;
use std::mem::transmute;
use std::ptr::NonNull;

use super::construct::{derive, several};
use super::numbers::Numbers;
use super::recipe::{Darray, Lengths, Recipe};
use super::{Native, f90_complex, f90_integer, f90_real};
use crate::abi::groups::{Combiner, Datatypes, Distribution, Order};
use crate::abi::{self, Datatype, Named};
use crate::backend::{self, MISSING, Word, calls};
use crate::core::errors::{Error, Result, check};
use crate::core::table::Tabled;

type GetEnvelope = unsafe extern "C" fn(Word, &mut i32, &mut i32, &mut i32, &mut i32) -> i32;
type GetContents = unsafe extern "C" fn(Word, i32, i32, i32, *mut i32, *mut i64, *mut Word) -> i32;

/// The core keeps its own envelopes, so these calls are not in the backend's table.
fn function(name: &str) -> Result<NonNull<c_void>> {
    backend::current().and_then(|backend| backend.library()?.symbol(name)).ok_or_else(|| Error::from_backend(MISSING))
}

/// Our constant for the backend's `value` in the group `G`.
fn ours<G: Named>(value: i64) -> Result<i64> {
    let constant = G::MEMBERS.iter().find(|constant| backend::value(constant.name) == Some(value));
    let cause = "it holds a predefined datatype or a constructor that is not in MPI 5.0";
    constant.map(|constant| constant.value).ok_or_else(|| Error::new(abi::ERR_TYPE, cause))
}

struct Contents {
    combiner: i32,
    integers: Vec<i64>,
    addresses: Vec<i64>,
    members: Vec<Word>,
}

impl Contents {
    fn of(native: Word) -> Result<Self> {
        let (envelope, contents) = (function("PMPI_Type_get_envelope")?, function("PMPI_Type_get_contents")?);
        let (mut ints, mut aints, mut types, mut combiner) = (0, 0, 0, 0);
        // SAFETY: the standard gives the function this signature.
        check(unsafe {
            transmute::<NonNull<c_void>, GetEnvelope>(envelope)(
                native,
                &mut ints,
                &mut aints,
                &mut types,
                &mut combiner,
            )
        })?;
        let combiner = ours::<Combiner>(combiner.into())? as i32;
        let (mut integers, mut addresses, mut handles) =
            (vec![0; ints as usize], vec![0; aints as usize], vec![0; types as usize]);
        if combiner != abi::COMBINER_NAMED {
            let (integers, addresses, handles) = (integers.as_mut_ptr(), addresses.as_mut_ptr(), handles.as_mut_ptr());
            // SAFETY: as above, and the arrays have the lengths of the envelope.
            check(unsafe {
                transmute::<NonNull<c_void>, GetContents>(contents)(
                    native, ints, aints, types, integers, addresses, handles,
                )
            })?;
        }
        let size = backend::active().layout.handle_size;
        // SAFETY: the backend has stored that many handles, end to end.
        let member = |index| unsafe { backend::read_handle(handles.as_ptr().byte_add(index * size).cast()) };
        let (integers, members) =
            (integers.into_iter().map(i64::from).collect(), (0..handles.len()).map(member).collect());
        Ok(Self { combiner, integers, addresses, members })
    }

    fn recipe(&self) -> Result<Recipe> {
        let (integers, addresses) = (&self.integers, &self.addresses);
        // The array at `place` among those that follow their length, which is at `start`.
        let array = |start: usize, place: usize| {
            let length = integers[start] as usize;
            integers[start + 1 + place * length..][..length].to_vec()
        };
        let counts = |place| Numbers::counts(array(0, place));
        let bytes = || Numbers::Wide(addresses[..].into());
        let each = || Lengths::Each(counts(0));
        let order = || ours::<Order>(integers[integers.len() - 1]);
        let vector = |stride, in_bytes| Recipe::Vector { count: integers[0], length: integers[1], stride, in_bytes };
        let in_items = |lengths, displacements| Recipe::Indexed { lengths, displacements, in_bytes: false };
        let in_bytes = |lengths| Recipe::Indexed { lengths, displacements: bytes(), in_bytes: true };
        Ok(match self.combiner {
            abi::COMBINER_DUP => Recipe::Dup,
            abi::COMBINER_CONTIGUOUS => Recipe::Contiguous(integers[0]),
            abi::COMBINER_VECTOR => vector(integers[2], false),
            abi::COMBINER_HVECTOR => vector(addresses[0], true),
            abi::COMBINER_INDEXED => in_items(each(), counts(1)),
            abi::COMBINER_HINDEXED => in_bytes(each()),
            abi::COMBINER_INDEXED_BLOCK => in_items(Lengths::Same(integers[1]), Numbers::counts(&integers[2..])),
            abi::COMBINER_HINDEXED_BLOCK => in_bytes(Lengths::Same(integers[1])),
            abi::COMBINER_STRUCT => Recipe::Struct { lengths: counts(0), displacements: bytes() },
            abi::COMBINER_RESIZED => Recipe::Resized { lower: addresses[0], extent: addresses[1] },
            abi::COMBINER_SUBARRAY => {
                Recipe::Subarray { axes: Numbers::counts(&integers[1..integers.len() - 1]), order: order()? }
            }
            abi::COMBINER_DARRAY => {
                let default = backend::word("DISTRIBUTE_DFLT_DARG") as i64;
                let distributions = array(2, 1).into_iter().map(ours::<Distribution>).collect::<Result<_>>()?;
                let argument = |given| if given == default { abi::DISTRIBUTE_DFLT_DARG.into() } else { given };
                Recipe::Darray(Box::new(Darray {
                    processes: integers[0],
                    rank: integers[1],
                    sizes: array(2, 0),
                    distributions,
                    arguments: array(2, 2).into_iter().map(argument).collect(),
                    grid: array(2, 3),
                    order: order()?,
                }))
            }
            _ => return Err(Error::new(abi::ERR_TYPE, "its constructor cannot be repeated")),
        })
    }
}

/// A copy of a member, whose references end once the type that holds it is made.
struct Member(Datatype);

impl Drop for Member {
    fn drop(&mut self) {
        if is_derived(self.0) {
            self.0.release();
        }
    }
}

fn is_derived(datatype: Datatype) -> bool {
    datatype.peek(|object| object.shape.permanent().is_none()).unwrap_or_default()
}

/// Copies the type and its members in post-order, with an explicit stack, since types may be nested to any depth.
fn copy(native: Word) -> Result<Datatype> {
    let (mut contents, mut members) = (Contents::of(native)?, Vec::new());
    let (mut native, mut ancestors) = (native, Vec::new());
    loop {
        if let Some(&member) = contents.members.get(members.len()) {
            ancestors.push((native, contents, members));
            (native, contents, members) = (member, Contents::of(member)?, Vec::new());
            continue;
        }
        let datatype = create_from_contents(native, &contents, &members)?;
        let Some(parent) = ancestors.pop() else { return Ok(datatype) };
        // The backend gave a reference of its own for each derived member.
        drop(is_derived(datatype).then(|| Native::owned(native)));
        (native, contents, members) = parent;
        members.push(Member(datatype));
    }
}

fn create_from_contents(native: Word, contents: &Contents, members: &[Member]) -> Result<Datatype> {
    match (contents.combiner, &contents.integers[..]) {
        (abi::COMBINER_NAMED, _) => Ok(Datatype(ours::<Datatypes>(native as i64)? as usize)),
        (abi::COMBINER_F90_REAL, &[precision, range]) => f90_real(precision, range),
        (abi::COMBINER_F90_COMPLEX, &[precision, range]) => f90_complex(precision, range),
        (abi::COMBINER_F90_INTEGER, &[range]) => f90_integer(range),
        _ => derive(several(members.iter().map(|member| member.0))?, contents.recipe()?, false),
    }
}

/// The predefined datatype that the backend calls `native`, or a new, committed one with the same type map.
pub fn import(native: Word) -> Result<Datatype> {
    let datatype = copy(native)?;
    // SAFETY: the handle is in a temporary, and no backend changes it.
    check(unsafe { (calls().type_commit)(&mut datatype.native()?) }).map(|()| datatype)
}
