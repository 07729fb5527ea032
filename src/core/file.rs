//! Files (MPI 5.0, "File Manipulation" and "File Views").

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use morphmpi_engine::shared::Shared;

use super::args::{Place, Str, Text};
use super::convert::{self, FromNative};
use super::datatype::{self, Native, Shape};
use super::errors::handlers::{Handled, Handler, Slot};
use super::errors::{At, Owner, Result, check};
use super::table::{Tabled, tabled};
use super::{forward, lock};
use crate::abi::{self, Datatype, File, Info};
use crate::backend::{self, Word, calls};

#[derive(Clone)]
struct View {
    start: i64,
    elementary: Shared<Shape>,
    pattern: Shared<Shape>,
    representation: Vec<u8>,
}

pub struct OpenFile {
    handler: Slot,
    view: Mutex<View>,
    /// Whether the view has external32, which every access asks.
    is_external: AtomicBool,
}

tabled!(File: OpenFile);

/// The handler of `MPI_FILE_NULL`, with which every file starts.
static DEFAULT_HANDLER: Slot = Slot::new(Some(Handler::FileDefault));

impl Handled for File {
    fn with_handler<R>(self, act: impl FnOnce(&Slot) -> R) -> Result<R> {
        if self == abi::FILE_NULL { Ok(act(&DEFAULT_HANDLER)) } else { self.peek(|file| act(&file.handler)) }
    }
}

impl FromNative for File {
    type Value = Self;
    type Native = Word;

    fn from_native(native: Word, _: Owner) -> Result<Self> {
        let byte = datatype::shape(abi::BYTE)?;
        let view =
            Mutex::new(View { start: 0, elementary: byte.clone(), pattern: byte, representation: "native".into() });
        Self::insert(native, OpenFile { handler: Slot::new(DEFAULT_HANDLER.get()), view, is_external: false.into() })
    }
}

/// A backend that reports a failure has usually let go of the file all the same, and cleared its handle.
pub fn close(file: Place<File>) -> Result<()> {
    let given = file.get().native().at("fh")?;
    let (handler, mut native) = (file.get().with_handler(Slot::get)?, given);
    // SAFETY: the handle is in a local.
    let outcome = check(unsafe { (calls().file_close)(&mut native) });
    if outcome.is_ok() || native != given {
        convert::consume(file);
    }
    outcome.map_err(|error| error.handled_by(handler))
}

/// MPICH does not tell the shared position of a sequential file, but it does tell where a view began.
fn start_of_view(file: File, given: [Datatype; 2]) -> Result<i64> {
    let (mut start, [mut elementary, mut pattern]) = (0, given.map(|_| 0));
    let mut name = [0; 2 * abi::MAX_DATAREP_STRING as usize];
    // SAFETY: the outputs are locals, and the name is longer than any backend's.
    check(unsafe {
        (calls().file_get_view)(file.native()?, &mut start, &mut elementary, &mut pattern, name.as_mut_ptr())
    })?;
    for (returned, given) in [elementary, pattern].into_iter().zip(given) {
        // A derived datatype comes back as a copy.
        if returned != given.native()? {
            drop(Native::owned(returned));
        }
    }
    Ok(start)
}

pub fn set_view(
    file: File,
    start: i64,
    elementary: Datatype,
    pattern: Datatype,
    representation: Str,
    info: Info,
) -> Result<()> {
    let (native_start, start) = match start {
        abi::DISPLACEMENT_CURRENT => {
            let position = forward::file_get_position_shared(file).ok();
            let start = position.map(|position| forward::file_get_byte_offset(file, position)).transpose()?;
            (backend::word("DISPLACEMENT_CURRENT") as i64, start)
        }
        _ => (start, Some(start)),
    };
    let is_external = representation.trimmed()?.eq_ignore_ascii_case(b"external32");
    if is_external {
        super::representation::check_type(elementary)?;
    }
    forward::file_set_view(file, native_start, elementary, pattern, representation, info)?;
    let start = start.map_or_else(|| start_of_view(file, [elementary, pattern]), Ok)?;
    let (elementary, pattern) = (datatype::shape(elementary)?, datatype::shape(pattern)?);
    let view = View { start, elementary, pattern, representation: representation.trimmed()?.into() };
    file.peek(|file| {
        *lock(&file.view) = view;
        file.is_external.store(is_external, Relaxed);
    })
}

pub fn view(file: File, representation: Text) -> Result<(i64, Datatype, Datatype)> {
    let view = file.peek(|file| lock(&file.view).clone())?;
    representation.write(&view.representation)?;
    Ok((view.start, datatype::handle_for(view.elementary)?, datatype::handle_for(view.pattern)?))
}

#[inline(always)]
pub fn is_external(file: File) -> Result<bool> {
    file.peek(|file| file.is_external.load(Relaxed))
}
