//! `MPI_Reduce` and `MPI_Allreduce` on a communicator that may have natively linked members.
//!
//! The MPICH family selects other algorithms for a predefined operation than for a user's. If the core substituted its
//! kernel on some ranks only, their messages would not match. So those ranks pass the predefined operation too.

use morphmpi_engine::datatype::Element;
use morphmpi_engine::reduce::Operation;

use super::trial;
use crate::abi::{self, Comm, Datatype, Named, Op};
use crate::backend::{self, Word, programs};
use crate::core::args::Buffer;
use crate::core::datatype::{self, Row};
use crate::core::errors::{Error, Result};
use crate::core::op;
use crate::core::request::Attachment;
use crate::core::table::Tabled;

pub struct Operands {
    pub sendbuf: Buffer,
    pub recvbuf: Buffer,
    pub count: i64,
    pub comm: Comm,
}

/// Unsigned operands that the backend compares as signed ones. The result is right if no top bit is set.
pub struct SignCheck {
    address: usize,
    count: usize,
    element_size: usize,
}

impl SignCheck {
    pub fn check_operands(&self) -> Result<()> {
        // SAFETY: the call's input buffer holds `count` elements.
        let bytes = unsafe { std::slice::from_raw_parts(self.address as *const u8, self.count * self.element_size) };
        if bytes.chunks(self.element_size).all(|element| element[self.element_size - 1] < 0x80) {
            return Ok(());
        }
        let defect = "compares unsigned integers as signed ones, and an operand has its top bit set";
        Err(Error::new(abi::ERR_UNSUPPORTED_OPERATION, programs::describe_missing_workaround(defect)))
    }
}

impl Attachment for SignCheck {
    fn check_start(&self) -> Result<()> {
        self.check_operands()
    }
}

/// The backend's operation and datatype, and any check that the operands need.
pub type NativePair = ((Word, Word), Option<SignCheck>);

/// Nothing if the core's kernel can serve, or if a natively linked member would get no right result either.
#[cold]
pub fn find_native_pair(op: Op, datatype: Datatype, operands: &Operands) -> Result<Option<NativePair>> {
    let (Some(operation), Some(basic)) = (op::operation(op), datatype::basic(datatype)?) else { return Ok(None) };
    // The algorithms that need a predefined operation split the vector, so none of them applies to one element.
    if operands.count <= 1
        || super::is_native(op, datatype)?
        || programs::has_only_morphmpi_members(operands.comm.native()?)
    {
        return Ok(None);
    }
    let (element, natives) = (basic.element(), (op.native()?, datatype.native()?));
    if basic.row == Row::Built {
        // The backend's own datatype may be wrong in one-sided calls only.
        let own = abi::groups::Datatypes::find(datatype.0 as i64).and_then(backend::value_of).map(|own| own as Word);
        let is_right = |&own: &Word| {
            datatype::Native::borrowed(own).size().is_ok_and(|size| size == element.size() as i64)
                && trial::passes(natives.0, own, operation, element)
        };
        return Ok(own.filter(is_right).map(|own| ((natives.0, own), None)));
    }
    let input = if operands.sendbuf == Buffer::IN_PLACE { operands.recvbuf } else { operands.sendbuf };
    use Element::*;
    Ok(match (operation, element) {
        (Operation::Max | Operation::Min, U8 | U16 | U32 | U64 | UnsignedLong) if !input.0.is_null() => {
            let (address, count) = (input.0 as usize, operands.count as usize);
            Some((natives, Some(SignCheck { address, count, element_size: element.size() })))
        }
        // The backend's .TRUE. is 1, which every compiler accepts.
        (_, Logical8(_) | Logical16(_) | Logical32(_) | Logical64(_)) => Some((natives, None)),
        _ => None,
    })
}
