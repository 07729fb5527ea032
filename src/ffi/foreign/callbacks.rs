//! Calls the program's functions with foreign handles, keys, statuses and error codes.
//!
//! The core stores a function's address with an [`Adapter`] in its top bits, so that any number of them can exist.

use std::sync::LazyLock;

use super::convert::{AttributeKey, Converter, ErrorCode};
use super::status::{self, Fields};
use super::table::{Binding, Family, Sentinel, get_family};
use crate::abi::{Comm, Datatype, File, Session, Win};
use crate::core::args::{Callback, Variable};

/// The types of function.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Adapter {
    /// The core never calls it.
    Unused,
    User,
    /// The function of an operation that takes the address of each buffer by address.
    IndirectUser,
    CommCopyAttr,
    CommDeleteAttr,
    TypeCopyAttr,
    TypeDeleteAttr,
    WinCopyAttr,
    WinDeleteAttr,
    CommErrhandler,
    FileErrhandler,
    SessionErrhandler,
    WinErrhandler,
    GrequestQuery,
    GrequestFree,
    GrequestCancel,
    DatarepExtent,
}

/// Returns the address for the core to store.
pub fn adapt_function(binding: Binding, address: usize, adapter: Adapter) -> usize {
    match binding.convert_address(address, [Sentinel::DupFn, Sentinel::NullFn]) {
        predefined @ (Callback::NULL | Callback::DUP) => predefined,
        _ => address | (adapter as usize) << Callback::ADAPTER_SHIFT,
    }
}

/// Intel Fortran passes a `VALUE` argument by address, and Intel MPI's `mpi_f08` calls the function of an operation so.
/// A program that uses that module imports its handles under the compiler's own mangling.
pub fn select_f08_op_adapter(binding: Binding) -> Adapter {
    static IS_INTEL: LazyLock<bool> =
        LazyLock::new(|| morphmpi_loader::program_imports(&["mpi_f08_compile_constants_mp_"]));
    if binding.family == Family::Mpich && *IS_INTEL { Adapter::IndirectUser } else { Adapter::User }
}

/// One call of a function of the program's.
struct Invocation {
    binding: Binding,
    function: Callback,
    arguments: [usize; 7],
    /// The converted arguments that are passed by address.
    variables: [Variable; 7],
}

impl Invocation {
    fn pass_by_address(&mut self, index: usize, value: i64) {
        self.variables[index] = Variable::new(value);
        self.arguments[index] = self.variables[index].address();
    }

    /// # Safety
    /// The argument must be the address of an integer.
    unsafe fn convert_variable<C: Converter>(&mut self, index: usize) {
        // SAFETY: the caller vouches for it. The core's handles and codes fit in the low half.
        let value = unsafe { (self.arguments[index] as *const i32).read() };
        self.pass_by_address(index, C::to_foreign(self.binding, value.into()));
    }

    /// # Safety
    /// The argument must be an integer, by value in C and by address in Fortran.
    unsafe fn convert_input<C: Converter>(&mut self, index: usize) {
        match self.binding.is_fortran {
            // SAFETY: the caller vouches for it.
            true => unsafe { self.convert_variable::<C>(index) },
            false => self.arguments[index] = C::to_foreign(self.binding, self.arguments[index] as i64) as usize,
        }
    }

    /// # Safety
    /// The arguments must be those of the function.
    unsafe fn call(&self) -> i32 {
        // SAFETY: the caller vouches for them.
        unsafe { self.function.call(self.arguments) }
    }

    /// Calls a function that returns an error code, in Fortran through the argument at `ierror_index`.
    ///
    /// # Safety
    /// As for [`Self::call`].
    unsafe fn call_with_result(&self, ierror_index: usize) -> i32 {
        let convert_code = |code: i32| ErrorCode::to_core(self.binding, code.into()) as i32;
        // SAFETY: the caller vouches for the arguments.
        unsafe {
            let code = self.call();
            if !self.binding.is_fortran {
                return convert_code(code);
            }
            let ierror = self.arguments[ierror_index] as *mut i32;
            ierror.write(convert_code(ierror.read()));
            code
        }
    }

    /// # Safety
    /// The arguments must be those of a copy or delete function for objects of the kind `H`.
    unsafe fn call_attribute_function<H: Converter>(&mut self, ierror_index: usize) -> i32 {
        // SAFETY: both functions begin with the object and the key.
        unsafe {
            self.convert_input::<H>(0);
            self.convert_input::<AttributeKey>(1);
            self.call_with_result(ierror_index)
        }
    }

    /// # Safety
    /// The arguments must be those of an error handler for objects of the kind `H`.
    unsafe fn call_error_handler<H: Converter>(&mut self) -> i32 {
        // SAFETY: in both languages, a handler takes the addresses of the object and the code.
        unsafe {
            self.convert_variable::<H>(0);
            self.convert_variable::<ErrorCode>(1);
            self.call()
        }
    }

    /// # Safety
    /// The arguments must be those of the query function of a generalized request.
    unsafe fn call_query_function(&mut self) -> i32 {
        // SAFETY: the core passes a status of 4-byte integers after the state.
        unsafe {
            status::with_foreign_status(self.binding, self.arguments[1] as *mut Fields, |foreign_status| {
                self.arguments[1] = foreign_status;
                self.call_with_result(2)
            })
        }
    }
}

/// # Safety
/// `callback` must have an address from [`adapt_function`], and `arguments` must be the core's for that type
/// of function.
pub unsafe fn call_adapted(callback: Callback, arguments: [usize; 7]) -> i32 {
    // SAFETY: `adapt_function` has put an adapter in those bits.
    let adapter = unsafe { std::mem::transmute::<u8, Adapter>((callback.address >> Callback::ADAPTER_SHIFT) as u8) };
    let function = Callback { address: callback.address % (1 << Callback::ADAPTER_SHIFT), ..callback };
    let binding = Binding { family: get_family(), is_fortran: callback.form.fortran };
    let mut invocation = Invocation { binding, function, arguments, variables: [0; 7].map(Variable::new) };
    // SAFETY: each arm follows the standard's signature for its type of function.
    unsafe {
        match adapter {
            Adapter::User | Adapter::IndirectUser => {
                if adapter == Adapter::IndirectUser {
                    (0..2).for_each(|index| invocation.pass_by_address(index, arguments[index] as i64));
                }
                invocation.convert_variable::<Datatype>(3);
                invocation.call()
            }
            Adapter::CommCopyAttr => invocation.call_attribute_function::<Comm>(6),
            Adapter::CommDeleteAttr => invocation.call_attribute_function::<Comm>(4),
            Adapter::TypeCopyAttr => invocation.call_attribute_function::<Datatype>(6),
            Adapter::TypeDeleteAttr => invocation.call_attribute_function::<Datatype>(4),
            Adapter::WinCopyAttr => invocation.call_attribute_function::<Win>(6),
            Adapter::WinDeleteAttr => invocation.call_attribute_function::<Win>(4),
            Adapter::CommErrhandler => invocation.call_error_handler::<Comm>(),
            Adapter::FileErrhandler => invocation.call_error_handler::<File>(),
            Adapter::SessionErrhandler => invocation.call_error_handler::<Session>(),
            Adapter::WinErrhandler => invocation.call_error_handler::<Win>(),
            Adapter::GrequestQuery => invocation.call_query_function(),
            Adapter::GrequestFree => invocation.call_with_result(1),
            Adapter::GrequestCancel => invocation.call_with_result(2),
            Adapter::DatarepExtent => {
                invocation.convert_input::<Datatype>(0);
                invocation.call_with_result(3)
            }
            Adapter::Unused => invocation.call(),
        }
    }
}
