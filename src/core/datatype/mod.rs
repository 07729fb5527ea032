//! Datatypes (MPI 5.0, chapter 5).
//!
//! The backend moves the data. The core remembers how each type was made, so that its envelope, contents, elements and
//! external32 form are the same over every backend and every row of the fallback table.

mod addresses;
mod construct;
mod decode;
mod fallback;
mod fortran;
mod huge;
mod import;
pub mod legacy;
mod native;
mod nesting;
mod numbers;
mod pack;
mod predefined;
mod private;
pub mod reals;
mod recipe;

use std::ops::Deref;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

pub use construct::*;
pub use decode::{contents, envelope, large_contents, large_envelope};
pub use fallback::{Row, built_from};
pub use fortran::{f90_complex, f90_integer, f90_real, match_size, value_index};
pub use import::import;
use morphmpi_engine::datatype::{Datatype as Model, Element};
use morphmpi_engine::shared::Shared;
pub use native::Native;
use nesting::MAX_RECURSION_DEPTH;
pub use pack::{data_size, external_size, pack, pack_external, pack_size, unpack, unpack_external};
pub use predefined::{follow_kinds, served_by, start, why_unavailable};
pub use private::{block_of, find_basic, private, run_of, unfolded};
use recipe::Recipe;

use super::args::{Buffer, Place};
use super::errors::{At, Error, Result, check};
use super::object::{Caching, Common};
use super::reduction::Bindings;
use super::table::{Held, Tabled, tabled};
use super::{attributes, convert, kinds};
use crate::abi::{self, Datatype};
use crate::backend::calls;

/// A predefined datatype that holds data.
#[derive(Clone, Copy)]
pub struct Basic {
    pub handle: Datatype,
    element: Element,
    pub row: Row,
}

impl Basic {
    /// Its layout, with the program's value of `.TRUE.`.
    pub fn element(self) -> Element {
        match self.element {
            Element::Logical8(_) => Element::Logical8(kinds::truth()),
            Element::Logical16(_) => Element::Logical16(kinds::truth()),
            Element::Logical32(_) => Element::Logical32(kinds::truth()),
            Element::Logical64(_) => Element::Logical64(kinds::truth()),
            Element::Logical128(_) => Element::Logical128(kinds::truth()),
            other => other,
        }
    }
}

/// The types that a type was made from.
enum Members {
    One([Shared<Shape>; 1]),
    Several(Box<[Shared<Shape>]>),
}

impl Deref for Members {
    type Target = [Shared<Shape>];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::One(only) => only,
            Self::Several(all) => all,
        }
    }
}

enum Origin {
    Named(Basic),
    /// `MPI_LB` or `MPI_UB`.
    Marker(Datatype),
    /// Made by an `MPI_Type_create_f90_*`, from this combiner and these integers.
    Parameterised {
        basic: Basic,
        combiner: i32,
        integers: Vec<i64>,
        handle: OnceLock<Datatype>,
    },
    Derived {
        recipe: Recipe,
        members: Members,
        large: bool,
    },
}

impl Origin {
    #[inline(always)]
    fn get_members(&self) -> &[Shared<Shape>] {
        if let Self::Derived { members, .. } = self { members } else { &[] }
    }

    fn basic(&self) -> Option<Basic> {
        match self {
            Self::Named(basic) | Self::Parameterised { basic, .. } => Some(*basic),
            _ => None,
        }
    }
}

/// A type map, which outlives its handle while another type or a file is built on it.
pub struct Shape {
    native: Native,
    origin: Origin,
    /// Whether it holds a marker, a built type or one that the backend misaligns, so that its bounds are ours.
    own_bounds: bool,
    /// The levels of derived types in it, including itself.
    depth: u32,
    /// 0 until it is first asked for.
    size: AtomicI64,
    model: OnceLock<Model>,
}

impl Shape {
    #[inline(always)]
    fn new(native: Native, origin: Origin, own_bounds: bool) -> Shared<Self> {
        let depth = origin.get_members().iter().map(|member| member.depth + 1).max().unwrap_or(0);
        Shared::new(Self { native, origin, own_bounds, depth, size: 0.into(), model: OnceLock::new() })
    }

    fn predefined(native: Native, origin: Origin) -> Shared<Self> {
        let own_bounds = origin
            .basic()
            .is_none_or(|basic| basic.row == Row::Built || !native.has_alignment(basic.element.alignment()));
        Self::new(native, origin, own_bounds)
    }

    #[inline(always)]
    fn size(&self) -> Result<i64> {
        match self.size.load(Relaxed) {
            0 => self.native.size().inspect(|&size| self.size.store(size, Relaxed)),
            size => Ok(size),
        }
    }

    /// Its handle, if it is predefined.
    fn permanent(&self) -> Option<Datatype> {
        match &self.origin {
            Origin::Named(Basic { handle, .. }) | Origin::Marker(handle) => Some(*handle),
            Origin::Parameterised { handle, .. } => handle.get().copied(),
            Origin::Derived { .. } => None,
        }
    }

    /// The engine's description of it, made when it is first needed.
    fn model(&self) -> Result<Model> {
        if let Some(model) = self.model.get() {
            return Ok(model.clone());
        }
        if self.depth > MAX_RECURSION_DEPTH {
            self.build_nested_models()?;
        }
        self.build_model()
    }

    fn build_model(&self) -> Result<Model> {
        let model = match &self.origin {
            Origin::Named(basic) | Origin::Parameterised { basic, .. } => return Ok(Model::basic(basic.element())),
            Origin::Marker(abi::LB) => Model::lower_marker(),
            Origin::Marker(_) => Model::upper_marker(),
            Origin::Derived { recipe, members, .. } => {
                let model = recipe.model(&members.iter().map(|member| member.model()).collect::<Result<Vec<_>>>()?)?;
                match self.native.bounds()? {
                    // MPIs pad some types differently, and the data lies where the backend says.
                    (lower, extent) if !self.own_bounds && (lower, extent) != bounds(&model) => {
                        model.resized(lower as isize, extent as isize).map_err(invalid)?
                    }
                    _ => model,
                }
            }
        };
        Ok(self.model.get_or_init(|| model).clone())
    }
}

fn bounds(model: &Model) -> (i64, i64) {
    (model.lower_bound() as i64, model.extent() as i64)
}

fn invalid(error: morphmpi_engine::datatype::Error) -> Error {
    Error::new(abi::ERR_ARG, error)
}

/// What few handles ever get.
#[derive(Default)]
struct Extras {
    bindings: Bindings,
    common: Common,
    /// The count and the datatype that it stands for, if it was made to carry a large count.
    run: OnceLock<(i64, Held<Datatype>)>,
}

pub struct Object {
    // Dropped before the shape, whose duplicates the bindings are.
    extras: OnceLock<Box<Extras>>,
    shape: Shared<Shape>,
}

impl Object {
    fn new(shape: Shared<Shape>) -> Self {
        Self { extras: OnceLock::new(), shape }
    }

    fn extras(&self) -> &Extras {
        self.extras.get_or_init(Box::default)
    }

    pub fn bindings(&self) -> &Bindings {
        &self.extras().bindings
    }
}

// Every MPI gives a new datatype the handle that was freed last, and programs with a stale copy rely on it unawares.
tabled!(Datatype: Object, Shared<Object>);

impl Caching for Datatype {
    fn common(object: &Object) -> &Common {
        &object.extras().common
    }
}

#[inline(always)]
pub fn shape(datatype: Datatype) -> Result<Shared<Shape>> {
    datatype.peek(|object| object.shape.clone())
}

pub fn model(datatype: Datatype) -> Result<Model> {
    datatype.peek(|object| object.shape.model()).at("datatype")?
}

pub fn basic(datatype: Datatype) -> Result<Option<Basic>> {
    datatype.peek(|object| object.shape.origin.basic())
}

/// The predefined handle of `shape`, or a new one that the application must free.
pub fn handle_for(shape: Shared<Shape>) -> Result<Datatype> {
    match shape.permanent() {
        Some(handle) => Ok(handle),
        None => Datatype::insert(shape.native.word(), Object::new(shape)),
    }
}

pub fn commit(datatype: Place<Datatype>) -> Result<()> {
    // SAFETY: the handle is in a temporary, and no backend changes it.
    check(unsafe { (calls().type_commit)(&mut datatype.get().native().at("datatype")?) })
}

pub fn free(datatype: Place<Datatype>) -> Result<()> {
    let look = |object: &Shared<Object>| (object.shape.permanent().is_some(), object.extras.get().is_some());
    match datatype.get().peek(look).at("datatype")? {
        (true, _) => return Err(Error::new(abi::ERR_TYPE, "a predefined datatype cannot be freed")),
        (_, true) => attributes::delete_all(datatype.get())?,
        _ => {}
    }
    convert::consume(datatype);
    Ok(())
}

pub fn address(location: Buffer) -> Result<i64> {
    Ok(location.0 as i64)
}

pub fn aint_add(base: i64, displacement: i64) -> i64 {
    base.wrapping_add(displacement)
}

pub fn aint_diff(left: i64, right: i64) -> i64 {
    left.wrapping_sub(right)
}
