//! Errors on their way to a handler. An error's code is its class; its particulars are text.

pub mod codes;
pub mod handlers;

use std::cell::Cell;
use std::ffi::CStr;

use handlers::Handler;
pub use handlers::Owner;

use super::lifecycle;
use crate::abi::{self, Handle, Named};
use crate::backend::{self, MISSING};

pub type Result<T> = std::result::Result<T, Error>;

/// One word, so that a `Result` stays in registers. Every constructor is cold.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    code: i32,
    cause: String,
    argument: Option<&'static str>,
    /// The object whose handler serves, where the call's arguments do not show it.
    owner: Option<Owner>,
    /// The handler that serves, where the call takes it as an argument or has ended its object.
    handler: Option<Handler>,
    /// Whether a native MPI might have carried out the call. Such an error is fatal under a file's default handler too.
    is_refusal: bool,
}

thread_local! {
    /// The code that a callback of the application's returned to the backend, which would not understand it.
    static FROM_CALLBACK: Cell<Option<i32>> = const { Cell::new(None) };
}

impl Error {
    /// An error that MorphMPI detects. It counts as a refusal, so a program cannot miss it under default handlers.
    #[cold]
    #[inline(never)]
    pub fn new(code: i32, cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self(Box::new(Details { code, cause, argument: None, owner: None, handler: None, is_refusal: true }))
    }

    /// An error that a native MPI raises too: an invalid argument, or a failure that the backend or the program reports.
    #[cold]
    #[inline(never)]
    pub fn ordinary(code: i32, cause: impl ToString) -> Self {
        let mut error = Self::new(code, cause);
        error.0.is_refusal = false;
        error
    }

    pub fn code(&self) -> i32 {
        self.0.code
    }

    #[cold]
    #[inline(never)]
    pub fn at(mut self, argument: &'static str) -> Self {
        self.0.argument.get_or_insert(argument);
        self
    }

    pub fn of(mut self, owner: Owner) -> Self {
        self.0.owner = Some(owner);
        self
    }

    pub fn handled_by(mut self, handler: Option<Handler>) -> Self {
        self.0.handler = handler;
        self
    }

    /// This error as the cause of `MPI_ERR_IN_STATUS`.
    pub fn in_status(mut self, index: usize) -> Self {
        self.0.cause = format!("request {index} (from 0) failed: {}", self.describe());
        self.0.code = abi::ERR_IN_STATUS;
        self
    }

    #[cold]
    #[inline(never)]
    pub fn unsupported() -> Self {
        Self::new(abi::ERR_UNSUPPORTED_OPERATION, "MorphMPI does not support this call")
    }

    #[cold]
    #[inline(never)]
    pub fn null_pointer() -> Self {
        Self::ordinary(abi::ERR_ARG, "the pointer is null")
    }

    #[cold]
    #[inline(never)]
    pub fn negative(class: i32, value: i64) -> Self {
        Self::invalid_integer(class, format!("{value} is negative"), value)
    }

    /// A native MPI reads only the low half of an 8-byte `value`, and may find that valid.
    fn invalid_integer(class: i32, cause: String, value: i64) -> Self {
        match width_hint(value) {
            "" => Self::ordinary(class, cause),
            hint => Self::new(class, cause + hint),
        }
    }

    #[cold]
    #[inline(never)]
    pub fn too_large(class: i32, value: i64) -> Self {
        Self::new(class, format!("{value} does not fit the backend's 4-byte integer{}", width_hint(value)))
    }

    #[cold]
    pub fn past_memory(count: i64) -> Self {
        Self::new(abi::ERR_COUNT, format!("{count} items reach past the program's memory{}", width_hint(count)))
    }

    #[cold]
    pub fn too_many<H: Handle>(limit: usize) -> Self {
        let noun = H::NOUN;
        Self::new(abi::ERR_NO_MEM, format!("the limit of {limit} {noun}s is reached; free those that are finished"))
    }

    #[cold]
    #[inline(never)]
    pub fn bad_handle<H: Handle>(handle: H) -> Self {
        // Info objects and error handlers exist outside MPI_Init and MPI_Finalize too.
        if ![abi::ERR_INFO, abi::ERR_ERRHANDLER].contains(&H::CLASS)
            && let Err(error) = lifecycle::check_running()
        {
            return error;
        }
        let (number, noun) = (handle.number(), H::NOUN);
        let cause = match super::datatype::why_unavailable(number).filter(|_| H::CLASS == abi::ERR_TYPE) {
            Some(cause) => return Self::new(H::CLASS, cause),
            None if handle == H::NULL => format!("the {noun} is the null handle"),
            None => format!("{number:#x} is no live {noun}: it is freed, uninitialised or another kind of handle"),
        };
        Self::invalid_integer(H::CLASS, cause, number as i64)
    }

    /// The error behind a code that the backend returned.
    #[cold]
    #[inline(never)]
    pub fn from_backend(code: i32) -> Self {
        let name = backend::description().unwrap_or_default();
        if code == MISSING {
            let lacks = || Self::new(abi::ERR_UNSUPPORTED_OPERATION, format!("{name} does not have this call"));
            return lifecycle::check_running().err().unwrap_or_else(lacks);
        }
        if code == backend::REFUSED {
            return Self::new(abi::ERR_UNSUPPORTED_OPERATION, backend::take_refusal());
        }
        let class = codes::from_native(code);
        if class == abi::ERR_OTHER
            && let Some(code) = FROM_CALLBACK.take()
        {
            return Self::from_callback(code);
        }
        let (mut text, mut length) = ([0_u8; 4096], 0);
        // SAFETY: the buffer is larger than any backend's MPI_MAX_ERROR_STRING.
        unsafe { (backend::calls().error_string)(code, text.as_mut_ptr().cast(), &mut length) };
        let text = CStr::from_bytes_until_nul(&text).unwrap_or_default().to_string_lossy();
        let is_refusal = backend::current().is_some_and(|backend| backend.is_refusal(code));
        (if is_refusal { Self::new } else { Self::ordinary })(class, format!("{name} says: {text}"))
    }

    fn from_callback(code: i32) -> Self {
        Self::ordinary(code, "a callback of the program's returned this error")
    }

    /// The argument, the class and the cause.
    fn describe(&self) -> String {
        let Details { code, cause, argument, .. } = &*self.0;
        let argument = argument.map_or_default(|name| format!("argument `{name}`: "));
        let class = match abi::groups::Class::find((*code).into()) {
            Some(class) => format!("{} (MPI_{})", class.text, class.name),
            None => format!(
                "{} (error code {code})",
                String::from_utf8_lossy(&codes::added_string(*code).unwrap_or_default())
            ),
        };
        format!("{argument}{class}: {cause}")
    }
}

/// The outcome of one of the application's callbacks.
pub fn of_callback(code: i32) -> Result<()> {
    if code == abi::SUCCESS { Ok(()) } else { Err(Error::from_callback(code)) }
}

/// What to return to the backend for the `code` of one of the application's callbacks.
pub fn to_backend(code: i32) -> i32 {
    if code == abi::SUCCESS {
        return code;
    }
    FROM_CALLBACK.set(Some(code));
    backend::word("ERR_OTHER") as i32
}

/// An 8-byte integer whose upper half makes no sense is often a 4-byte one, with its neighbour in memory.
fn width_hint(value: i64) -> &'static str {
    if i32::try_from(value).is_ok() || !super::kinds::has_wide_integers() {
        return "";
    }
    ". Its upper half makes no sense: if the program has 8-byte default integers but passes INTEGER*4 to MPI, \
     set MORPHMPI_INTEGER_KINDS=native"
}

/// The outcome of a call of the backend's.
#[inline(always)]
pub fn check(code: i32) -> Result<()> {
    if code == abi::SUCCESS { Ok(()) } else { Err(Error::from_backend(code)) }
}

pub trait At {
    /// Names the argument at fault.
    fn at(self, argument: &'static str) -> Self;
}

impl<T> At for Result<T> {
    #[inline(always)]
    fn at(self, argument: &'static str) -> Self {
        self.map_err(|error| error.at(argument))
    }
}
