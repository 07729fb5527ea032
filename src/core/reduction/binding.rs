//! Reductions that the backend performs by calling the core.
//!
//! A backend's callback gets no context but the datatype. Without threads, a blocking call takes the *turn*, and leaves
//! its function in a static. For any other, the function is bound to a private duplicate of the datatype, by which the
//! callback finds it. There is no limit on operations, and making one is cheap.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{Arc, Mutex, OnceLock};

use morphmpi_engine::datatype::Element;
use morphmpi_engine::reduce::{Operation, kernel};
use morphmpi_engine::shared::is_serial;
use rustc_hash::FxHashMap;

use crate::abi::Datatype;
use crate::backend::{self, Word, calls};
use crate::core::args::{Callback, Variable};
use crate::core::datatype::{self, Native};
use crate::core::errors::{Result, check, handlers};
use crate::core::lock;
use crate::core::table::{Held, Tabled};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Combine {
    Function(Callback),
    Kernel(Operation, Element),
}

/// What the backend's datatype stands for: `repeats` items of `datatype`.
#[derive(Clone, Copy)]
struct Meaning {
    combine: Combine,
    datatype: Datatype,
    repeats: i64,
    /// That of `datatype`, where it repeats.
    extent: i64,
}

impl Meaning {
    #[inline(always)]
    fn new(combine: Combine, datatype: Datatype) -> Result<Self> {
        let (repeats, datatype) = datatype::unfolded(datatype)?;
        let extent = if repeats > 1 { Native::borrowed(datatype.native()?).bounds()?.1 } else { 0 };
        Ok(Self { combine, datatype, repeats, extent })
    }
}

/// The backend's operations that run one callback: not commutative, and commutative.
type Ops = OnceLock<[Word; 2]>;

struct Current {
    meaning: Cell<Option<Meaning>>,
    ops: Ops,
}

// SAFETY: the meaning is used only while one thread at a time calls MPI, and within the call that has the turn.
unsafe impl Sync for Current {}

static CURRENT: Current = Current { meaning: Cell::new(None), ops: Ops::new() };

struct Turn;

impl Turn {
    /// Threads do not race for it, as the ranks of one call could then give the backend different datatypes. Only a local
    /// reduction, within a function of the application's, finds it taken.
    #[inline(always)]
    fn is_free() -> bool {
        is_serial() && CURRENT.meaning.get().is_none()
    }

    #[inline(always)]
    fn take(meaning: Meaning) -> Self {
        CURRENT.meaning.set(Some(meaning));
        Self
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        CURRENT.meaning.set(None);
    }
}

static BOUND: Mutex<BTreeMap<Word, Meaning>> = Mutex::new(BTreeMap::new());
static BOUND_OPS: Ops = Ops::new();

struct Binding(Native);

impl Drop for Binding {
    fn drop(&mut self) {
        lock(&BOUND).remove(&self.0.word());
    }
}

/// A datatype's bindings, kept for its next reduction.
#[derive(Default)]
pub struct Bindings(Mutex<FxHashMap<Combine, Arc<Binding>>>);

/// The turn or a binding, in use. It keeps the application's handle alive, which the function may ask about.
pub struct Bound {
    _turn: Option<Turn>,
    _binding: Option<Arc<Binding>>,
    _datatype: Option<Held<Datatype>>,
}

/// The backend's operation and datatype that make it run `combine`, while the last result lives.
#[inline(always)]
pub fn bind(combine: Combine, commutative: bool, datatype: Datatype, blocks: bool) -> Result<((Word, Word), Bound)> {
    let _datatype = (!datatype.is_predefined()).then(|| Held::new(datatype)).transpose()?;
    let op = |ops: &Ops| ops.get().map_or(0, |ops| ops[usize::from(commutative)]);
    if blocks && Turn::is_free() {
        let _turn = Some(Turn::take(Meaning::new(combine, datatype)?));
        return Ok(((op(&CURRENT.ops), datatype.native()?), Bound { _turn, _binding: None, _datatype }));
    }
    let binding = binding(combine, datatype)?;
    Ok(((op(&BOUND_OPS), binding.0.word()), Bound { _turn: None, _binding: Some(binding), _datatype }))
}

#[inline(never)]
fn binding(combine: Combine, datatype: Datatype) -> Result<Arc<Binding>> {
    let known = datatype.peek(|object| lock(&object.bindings().0).get(&combine).cloned())?;
    known.map_or_else(|| add_binding(combine, datatype), Ok)
}

#[cold]
fn add_binding(combine: Combine, datatype: Datatype) -> Result<Arc<Binding>> {
    // Only a program that makes functions as it runs has more than this many for one datatype.
    const KEPT: usize = 256;
    let (object, duplicate) = (datatype.object()?, Native::duplicate(datatype.native()?)?.committed()?);
    let meaning = Meaning::new(combine, datatype)?;
    lock(&BOUND).insert(duplicate.word(), meaning);
    let (binding, mut bindings) = (Arc::new(Binding(duplicate)), lock(&object.bindings().0));
    if bindings.len() >= KEPT {
        bindings.clear();
    }
    bindings.insert(combine, binding.clone());
    Ok(binding)
}

unsafe extern "C" fn combine_current(input: *mut u8, accumulator: *mut u8, count: &i32, _: *const c_void) {
    // SAFETY: the arguments are the backend's.
    unsafe { combine(CURRENT.meaning.get(), input, accumulator, *count) }
}

unsafe extern "C" fn combine_bound(input: *mut u8, accumulator: *mut u8, count: &i32, datatype: *const c_void) {
    // SAFETY: the arguments are the backend's, and it passes the address of its handle.
    unsafe {
        let meaning = lock(&BOUND).get(&backend::read_handle(datatype)).copied();
        combine(meaning, input, accumulator, *count);
    }
}

/// # Safety
/// Both arrays must hold `count` items of the datatype that has this `meaning`.
#[inline(always)]
unsafe fn combine(meaning: Option<Meaning>, input: *mut u8, accumulator: *mut u8, count: i32) {
    let Some(Meaning { combine, datatype, repeats, extent }) = meaning else {
        handlers::fatal("the backend called a reduction with a datatype other than the one it was given", 1)
    };
    let total = i64::from(count) * repeats;
    match combine {
        // The function's count may be an `int`.
        Combine::Function(function) => {
            let mut done = 0;
            while done < total {
                let part = (total - done).min(i32::MAX.into());
                let [count, datatype] = [part, datatype.0 as i64].map(Variable::new);
                let buffers = [input, accumulator].map(|at| Variable::new(at as i64 + done * extent));
                let pass =
                    |buffer: &Variable| if function.indirect { buffer.address() } else { buffer.get(true) as usize };
                // SAFETY: in every language and width, the function takes these four addresses.
                unsafe { function.call([pass(&buffers[0]), pass(&buffers[1]), count.address(), datatype.address()]) };
                done += part;
            }
        }
        Combine::Kernel(operation, element) => {
            let kernel = kernel(operation, element).expect("only a pair with a kernel is bound");
            // SAFETY: both arrays hold `total` elements.
            unsafe { kernel(input, accumulator, accumulator, total as usize) };
        }
    }
}

pub fn start() -> Result<()> {
    for (kept, function) in [(&CURRENT.ops, combine_current as *const ()), (&BOUND_OPS, combine_bound as _)] {
        let mut ops = [0; 2];
        for (commutative, op) in ops.iter_mut().enumerate() {
            // SAFETY: the function has the signature of an MPI_User_function.
            check(unsafe { (calls().op_create)(function as usize, commutative as i32, op) })?;
        }
        kept.get_or_init(|| ops);
    }
    Ok(())
}
