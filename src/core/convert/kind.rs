//! The kinds of integer argument, and the buffers of collectives.

use std::convert::identity;
use std::ffi::c_void;
use std::marker::PhantomData;

use super::{FromNative, Glance, ToNative, glance};
use crate::abi::{self, Constant, Named};
use crate::backend;
use crate::core::args::Buffer;
use crate::core::errors::{Error, Owner, Result};
use crate::core::lifecycle;
use crate::core::table::lookup;
use crate::hint::expect;

/// Declares a kind from its two translations.
macro_rules! kind {
    ($kind:ty $([$group:ident])?, $value:ty => $native:ty, unchanged $unchanged:literal, $to:expr $(, $from:expr)?) => {
        impl$(<$group: Named>)? ToNative for $kind {
            type Value = $value;
            type Native = $native;
            const UNCHANGED: bool = $unchanged;

            #[inline(always)]
            fn to_native(value: $value) -> Result<$native> {
                $to(value)
            }
        }
        kind!(@from $kind $([$group])?, $value => $native $(, $from)?);
    };
    (@from $kind:ty $([$group:ident])?, $value:ty => $native:ty) => {};
    (@from $kind:ty $([$group:ident])?, $value:ty => $native:ty, $from:expr) => {
        impl$(<$group: Named>)? FromNative for $kind {
            type Value = $value;
            type Native = $native;

            #[inline(always)]
            fn from_native(native: $native, _: Owner) -> Result<$value> {
                Ok($from(native))
            }
        }
    };
}

/// Declares a kind of `int` from the two steps of a [`Glance`], and the error for a value that fails the first.
macro_rules! glanced {
    ($kind:ty, unchanged $unchanged:literal, $check:expr, $translate:expr, $refusal:expr $(, $from:expr)?) => {
        glance!($kind, i32, $check, $translate);
        kind!(
            $kind, i64 => i32, unchanged $unchanged,
            |value| Self::check(value).map(Self::translate).ok_or_else(|| $refusal(value)) $(, $from)?
        );
    };
}

#[inline(always)]
fn fitting(value: i64) -> Option<i32> {
    expect(i32::try_from(value).is_ok()).map(|()| value as i32)
}

fn too_large(class: i32) -> impl Fn(i64) -> Error {
    move |value| Error::too_large(class, value)
}

/// The backend's `int` for `value`, which is refused with `class` rather than cut.
#[inline(always)]
pub fn narrow(value: i64, class: i32) -> Result<i32> {
    i32::try_from(value).map_err(|_| Error::too_large(class, value))
}

pub struct Int;
pub struct Count;
pub struct Rank;
pub struct Tag;
pub struct CollectiveBuffer;
/// One constant of the group `G`, or `MPI_UNDEFINED`.
pub struct Choice<G>(PhantomData<G>);
/// Constants of the group `G`, OR-ed.
pub struct Flags<G>(PhantomData<G>);

kind!(i64, i64 => i64, unchanged true, Ok, identity);
kind!(bool, bool => i32, unchanged false, |flag| Ok(i32::from(flag)), |flag| flag != 0);
glanced!(Int, unchanged true, fitting, identity, too_large(abi::ERR_ARG), i64::from);
glanced!(Count, unchanged true, fitting, identity, too_large(abi::ERR_COUNT), i64::from);
glanced!(Rank, unchanged false, fitting, lookup::native_rank, too_large(abi::ERR_RANK), rank_from_native);
glance!(Tag, i32, tag_to_native, identity);
kind!(Tag, i64 => i32, unchanged false, convert_tag);
kind!(Choice<G>[G], i64 => i32, unchanged false, choice_to_native::<G>, choice_from_native::<G>);
kind!(Flags<G>[G], i64 => i32, unchanged false, flags_to_native::<G>, flags_from_native::<G>);

glance!(i64, i64, Some, identity);
glance!(CollectiveBuffer, Buffer, Some, buffer_to_native);

fn rank_from_native(rank: i32) -> i64 {
    backend::rank_from_native(rank).into()
}

#[inline(always)]
fn tag_to_native(tag: i64) -> Option<i32> {
    let tag = fitting(tag)?;
    // Any other negative tag could be the backend's wildcard.
    expect(tag >= 0).map(|()| tag).or_else(|| (tag == abi::ANY_TAG).then(|| backend::active().any_tag))
}

/// `MPI_ANY_TAG` is -1 in both MPICH and Open MPI, so that literal works as a wildcard too.
fn convert_tag(tag: i64) -> Result<i32> {
    tag_to_native(if tag == -1 { abi::ANY_TAG.into() } else { tag }).ok_or_else(|| bad_tag(tag))
}

fn bad_tag(tag: i64) -> Error {
    narrow(tag, abi::ERR_TAG).err().unwrap_or_else(|| Error::negative(abi::ERR_TAG, tag))
}

#[inline(always)]
fn buffer_to_native(buffer: Buffer) -> *mut c_void {
    if expect(buffer != Buffer::IN_PLACE).is_some() { buffer.0 } else { backend::active().in_place }
}

impl ToNative for CollectiveBuffer {
    type Value = Buffer;
    type Native = *mut c_void;

    #[inline(always)]
    fn to_native(buffer: Buffer) -> Result<*mut c_void> {
        Ok(Self::translate(buffer))
    }

    fn ignored() -> *mut c_void {
        Buffer::ignored()
    }
}

fn not_among<G: Named>(value: i64) -> Error {
    let names: Vec<_> = G::MEMBERS.iter().map(|constant| format!("MPI_{}", constant.name)).collect();
    Error::ordinary(abi::ERR_ARG, format!("{value} is not made of {}", names.join(", ")))
}

fn choice_to_native<G: Named>(value: i64) -> Result<i32> {
    if value == abi::UNDEFINED.into() {
        return Ok(abi::UNDEFINED);
    }
    let constant @ Constant { name, .. } = G::find(value).ok_or_else(|| not_among::<G>(value))?;
    backend::value_of(constant).map(|native| native as i32).ok_or_else(|| {
        let lacks = format!("{} does not have MPI_{name}", backend::description().unwrap_or_default());
        lifecycle::check_running().err().unwrap_or(Error::new(abi::ERR_UNSUPPORTED_OPERATION, lacks))
    })
}

fn choice_from_native<G: Named>(native: i32) -> i64 {
    let constant = G::MEMBERS.iter().find(|constant| backend::value_of(constant) == Some(native.into()));
    constant.map_or(abi::UNDEFINED.into(), |constant| constant.value)
}

fn native_flag(flag: &Constant) -> i32 {
    backend::value_of(flag).unwrap_or_default() as i32
}

fn flags_to_native<G: Named>(value: i64) -> Result<i32> {
    let set = G::MEMBERS.iter().filter(|flag| value & flag.value != 0);
    if set.clone().map(|flag| flag.value).sum::<i64>() != value {
        return Err(not_among::<G>(value));
    }
    Ok(set.map(native_flag).sum())
}

fn flags_from_native<G: Named>(native: i32) -> i64 {
    G::MEMBERS.iter().filter(|flag| native & native_flag(flag) != 0).map(|flag| flag.value).sum()
}
