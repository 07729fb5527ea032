//! The application's handles and constants, with the values of the standard ABI (MPI 5.0, chapter 20).

// The table lists every constant; the library needs only some by name.
#![allow(dead_code)]

use std::fmt::Debug;
use std::hash::Hash;

/// A handle, which has the same number in C and Fortran. No number serves two kinds.
pub trait Handle: Copy + Eq + Hash + Debug + Send + Sync + 'static {
    const NULL: Self;
    /// What messages call the object.
    const NOUN: &'static str;
    /// The error class for a bad handle.
    const CLASS: i32;

    fn new(number: usize) -> Self;
    fn number(self) -> usize;
}

macro_rules! handles {
    ($($name:ident: $null:ident, $class:ident, $noun:literal;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub usize);

        impl Handle for $name {
            const NULL: Self = $null;
            const NOUN: &'static str = $noun;
            const CLASS: i32 = $class;

            fn new(number: usize) -> Self {
                Self(number)
            }

            fn number(self) -> usize {
                self.0
            }
        }
    )*};
}

const KEYVAL_NULL: Keyval = Keyval(KEYVAL_INVALID as usize);

handles! {
    Comm: COMM_NULL, ERR_COMM, "communicator";
    Datatype: DATATYPE_NULL, ERR_TYPE, "datatype";
    Errhandler: ERRHANDLER_NULL, ERR_ERRHANDLER, "error handler";
    File: FILE_NULL, ERR_FILE, "file";
    Group: GROUP_NULL, ERR_GROUP, "group";
    Info: INFO_NULL, ERR_INFO, "info object";
    Keyval: KEYVAL_NULL, ERR_KEYVAL, "attribute key";
    Message: MESSAGE_NULL, ERR_REQUEST, "message";
    Op: OP_NULL, ERR_OP, "operation";
    Request: REQUEST_NULL, ERR_REQUEST, "request";
    Session: SESSION_NULL, ERR_SESSION, "session";
    Win: WIN_NULL, ERR_WIN, "window";
}

/// Stands for the block length 19 in `MPI_Type_create_darray`. Other ABIs allow it, and in the standard one it is the
/// value of `MPI_DISTRIBUTE_DFLT_DARG`.
pub const ESCAPED_BLOCK_LENGTH: i32 = -DISTRIBUTE_DFLT_DARG;

/// Returns the block length that an argument of `MPI_Type_create_darray` gives, or nothing for the default.
pub fn decode_block_length(argument: i64) -> Option<i64> {
    match i32::try_from(argument) {
        Ok(DISTRIBUTE_DFLT_DARG) => None,
        Ok(ESCAPED_BLOCK_LENGTH) => Some(DISTRIBUTE_DFLT_DARG.into()),
        _ => Some(argument),
    }
}

pub struct Constant {
    /// Without `MPI_`.
    pub name: &'static str,
    pub value: i64,
    /// Its place among all the constants.
    pub index: usize,
    /// The meaning of an error class.
    pub text: &'static str,
}

/// A group of constants in the table.
pub trait Named {
    const MEMBERS: &'static [Constant];

    fn find(value: i64) -> Option<&'static Constant> {
        Self::MEMBERS.iter().find(|constant| constant.value == value)
    }
}

generated!("constants.rs");
