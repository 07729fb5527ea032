//! Datatypes that the core makes or keeps for itself.

use std::collections::HashSet;
use std::ptr;

use smallvec::SmallVec;

use super::construct::{derive, one};
use super::numbers::Numbers;
use super::recipe::{Lengths, Recipe};
use super::{Basic, Shape, handle_for, shape};
use crate::abi::Datatype;
use crate::backend::calls;
use crate::core::errors::{At, Result, check};
use crate::core::table::{Held, Tabled};

/// Takes over the one reference to a new handle.
fn own(datatype: Datatype) -> Result<Held<Datatype>> {
    Held::new(datatype).inspect(|_| drop(datatype.release()))
}

fn committed(recipe: Recipe, of: Datatype) -> Result<Held<Datatype>> {
    shape(of).at("datatype")?;
    let made = own(derive(one(of)?, recipe, true)?)?;
    // SAFETY: the handle is in a temporary.
    check(unsafe { (calls().type_commit)(&mut made.get().native()?) }).map(|()| made)
}

/// A handle for the same type, which outlives the program's.
pub fn private(datatype: Datatype) -> Result<Held<Datatype>> {
    let shape = shape(datatype).at("datatype")?;
    if shape.permanent().is_some() { Held::new(datatype) } else { own(handle_for(shape)?) }
}

/// One item that stands for `count` of another datatype, in reductions too.
pub fn run_of(count: i64, of: Datatype) -> Result<Held<Datatype>> {
    let (run, item) = (committed(Recipe::Contiguous(count), of)?, Held::new(of)?);
    run.get().peek(|object| drop(object.extras().run.set((count, item))))?;
    Ok(run)
}

/// What one item of `datatype` stands for: itself, unless [`run_of`] made it.
pub fn unfolded(datatype: Datatype) -> Result<(i64, Datatype)> {
    datatype.peek(|object| {
        object
            .extras
            .get()
            .and_then(|extras| extras.run.get())
            .map_or((1, datatype), |(count, item)| (*count, item.get()))
    })
}

/// One item that holds `count` of another datatype, `offset` bytes on.
pub fn block_of(count: i64, offset: i64, of: Datatype) -> Result<Held<Datatype>> {
    committed(
        Recipe::Indexed {
            lengths: Lengths::Same(count),
            displacements: Numbers::Wide([offset].into()),
            in_bytes: true,
        },
        of,
    )
}

/// The first of the predefined types in `datatype` that is `wanted`.
pub fn find_basic(datatype: Datatype, mut wanted: impl FnMut(Basic) -> bool) -> Result<Option<Basic>> {
    datatype.peek(|object| {
        let (mut stack, mut visited) = (SmallVec::<&Shape, 8>::from_iter([&*object.shape]), HashSet::new());
        while let Some(shape) = stack.pop() {
            if let Some(basic) = shape.origin.basic().filter(|&basic| wanted(basic)) {
                return Some(basic);
            }
            // A type that occurs several times would otherwise make the search exponential in the depth.
            if shape.depth <= 2 || visited.insert(ptr::from_ref(shape)) {
                stack.extend(shape.origin.get_members().iter().rev().map(|member| &**member));
            }
        }
        None
    })
}
