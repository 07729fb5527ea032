//! Failures: an error class for the caller, and a text that waits for `MPI_Error_string`.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::c_char;

use morphmpi_engine::{self as engine, datatype, dynamic, group, io, topology, window};

use super::entry::entries;
use super::environment;
use super::memory::Array;
use crate::abi;

entries!(error_class, error_string);

pub type Result<T> = std::result::Result<T, Failure>;

pub struct Failure(i32);

/// Marks the code of a file error that other MPIs may not raise. It lies above every error class.
pub const REFUSAL_BIT: i32 = 1 << 16;

thread_local! {
    /// The latest cause of each class: one call may fail in several ways, one for each request.
    static CAUSES: RefCell<BTreeMap<i32, String>> = const { RefCell::new(BTreeMap::new()) };
}

impl Failure {
    #[cold]
    #[inline(never)]
    pub fn new(class: i32, cause: impl ToString) -> Self {
        // An exit handler may call MPI after its thread's variables have gone; it then gets the class alone.
        let _ = CAUSES.try_with(|causes| causes.borrow_mut().insert(class, cause.to_string()));
        Self(class)
    }

    #[cold]
    #[inline(never)]
    pub fn negative(class: i32, value: i32) -> Self {
        Self::new(class, format!("{value} was given where a negative number makes no sense"))
    }

    #[inline(always)]
    pub fn class(self) -> i32 {
        self.0
    }
}

impl From<engine::Error> for Failure {
    #[cold]
    #[inline(never)]
    fn from(error: engine::Error) -> Self {
        let class = engine_class(error);
        match environment::engine().explanation() {
            Some(explanation) => Self::new(class, format!("{error}: {explanation}")),
            None => Self::new(class, error),
        }
    }
}

fn engine_class(error: engine::Error) -> i32 {
    use engine::Error::*;
    match error {
        Rank => abi::ERR_RANK,
        Tag => abi::ERR_TAG,
        Root => abi::ERR_ROOT,
        Truncate => abi::ERR_TRUNCATE,
        Request => abi::ERR_REQUEST,
        Communicator => abi::ERR_COMM,
        Group => abi::ERR_GROUP,
        Operation => abi::ERR_OP,
        Count => abi::ERR_COUNT,
        Mismatch => abi::ERR_OTHER,
        Callback(code) => code,
    }
}

impl From<datatype::Error> for Failure {
    fn from(error: datatype::Error) -> Self {
        Self::new(abi::ERR_ARG, error)
    }
}

impl From<dynamic::Error> for Failure {
    fn from(error: dynamic::Error) -> Self {
        use dynamic::Error::*;
        let class = match error {
            Spawn(_) => abi::ERR_SPAWN,
            Port(_) => abi::ERR_PORT,
            OtherJob => abi::ERR_UNSUPPORTED_OPERATION,
            Name(_) => abi::ERR_NAME,
            Taken(_) | Unpublished(_) => abi::ERR_SERVICE,
            Full => abi::ERR_NO_MEM,
            Socket(_) => abi::ERR_OTHER,
            Engine(error) => return error.into(),
        };
        Self::new(class, error)
    }
}

impl From<group::Error> for Failure {
    fn from(error: group::Error) -> Self {
        Self::new(if matches!(error, group::Error::Stride { .. }) { abi::ERR_ARG } else { abi::ERR_RANK }, error)
    }
}

impl From<topology::Error> for Failure {
    fn from(error: topology::Error) -> Self {
        Self::new(abi::ERR_ARG, error)
    }
}

impl From<window::Error> for Failure {
    #[cold]
    #[inline(never)]
    fn from(error: window::Error) -> Self {
        use window::Error::*;
        let class = match error {
            Size(_) => abi::ERR_SIZE,
            Unit(_) => abi::ERR_DISP,
            Base(_) => abi::ERR_BASE,
            System(_) => abi::ERR_NO_MEM,
            Range { .. } | Unattached => abi::ERR_RMA_RANGE,
            Attach(_) => abi::ERR_RMA_ATTACH,
            Epoch(_) => abi::ERR_RMA_SYNC,
            Flavor(_) => abi::ERR_RMA_FLAVOR,
            Type(_) => abi::ERR_TYPE,
            Engine(error) => return error.into(),
        };
        Self::new(class, error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(get_file_error_code(&error), error)
    }
}

pub fn get_file_error_code(error: &io::Error) -> i32 {
    use io::Error::*;
    match error {
        System(error) => match error.raw_os_error().unwrap_or_default() {
            libc::ENOENT => abi::ERR_NO_SUCH_FILE,
            libc::EEXIST => abi::ERR_FILE_EXISTS,
            libc::EACCES | libc::EPERM => abi::ERR_ACCESS,
            libc::EROFS => abi::ERR_READ_ONLY,
            libc::ENOSPC => abi::ERR_NO_SPACE,
            libc::EDQUOT | libc::EFBIG => abi::ERR_QUOTA,
            libc::EBUSY | libc::ETXTBSY => abi::ERR_FILE_IN_USE,
            libc::EISDIR | libc::ENOTDIR | libc::ELOOP | libc::ENAMETOOLONG => abi::ERR_BAD_FILE,
            _ => abi::ERR_IO,
        },
        Elsewhere | Displacements(_) => abi::ERR_IO,
        TooMany(_) | View(_) => abi::ERR_IO | REFUSAL_BIT,
        Mode(_) => abi::ERR_AMODE,
        NotSame(_) => abi::ERR_NOT_SAME,
        ReadOnly => abi::ERR_READ_ONLY,
        WriteOnly => abi::ERR_ACCESS,
        Sequential => abi::ERR_UNSUPPORTED_OPERATION,
        Position => abi::ERR_ARG,
        Conversion(_) => abi::ERR_CONVERSION | REFUSAL_BIT,
        Engine(error) => engine_class(*error),
    }
}

fn error_class(code: i32, class: &mut i32) -> Result<()> {
    *class = code & !REFUSAL_BIT;
    Ok(())
}

fn error_string(code: i32, text: Array<c_char>, length: &mut i32) -> Result<()> {
    let cause = CAUSES.try_with(|causes| causes.borrow().get(&code).cloned()).ok().flatten().unwrap_or_default();
    *length = text.spell(abi::MAX_ERROR_STRING - 1, &cause)?;
    Ok(())
}
