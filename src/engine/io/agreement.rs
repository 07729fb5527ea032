//! What the ranks of a file tell each other.

use std::io;

use super::{Error, Result};
use crate::datatype::{Datatype, Element};
use crate::reduce::Operation;
use crate::{Collective, Comm, Operator, Reduction};

/// Combines the ranks' values, position by position. No rank returns before all have called.
pub fn combined<Values: AsMut<[i64]>>(comm: &Comm, operation: Operation, mut values: Values) -> Result<Values> {
    let (words, datatype) = (values.as_mut(), Datatype::basic(Element::I64));
    let operator = Operator::Predefined(operation);
    // SAFETY: the values outlive the blocking call.
    let reduction = unsafe { Reduction::new(None, words.as_mut_ptr().cast(), words.len(), &datatype, operator) }?;
    comm.all_reduce(reduction).run()?;
    Ok(values)
}

/// Fails on every rank if it failed on one, so that all go on or none does.
pub fn everywhere<T>(comm: &Comm, outcome: Result<T>) -> Result<T> {
    const NOT_THE_SYSTEM: i64 = 1 << 32;
    let code = match &outcome {
        Ok(_) => 0,
        Err(Error::System(error)) => error.raw_os_error().map_or(NOT_THE_SYSTEM, i64::from),
        Err(_) => NOT_THE_SYSTEM,
    };
    match (combined(comm, Operation::Max, [code])?, outcome) {
        ([NOT_THE_SYSTEM], Ok(_)) => Err(Error::Elsewhere),
        ([number], Ok(_)) if number > 0 => Err(io::Error::from_raw_os_error(number as i32).into()),
        (_, outcome) => outcome,
    }
}

/// Checks an argument that must be the same on every rank.
pub fn same(comm: &Comm, argument: &'static str, value: i64) -> Result<()> {
    let [greatest, inverse_of_least] = combined(comm, Operation::Max, [value, !value])?;
    if greatest == !inverse_of_least { Ok(()) } else { Err(Error::NotSame(argument)) }
}

/// Has rank 0 do `work` for all, and gives every rank its result, which must not be negative.
pub fn by_first(comm: &Comm, work: impl FnOnce() -> Result<i64>) -> Result<i64> {
    let value = everywhere(comm, if comm.rank() == 0 { work() } else { Ok(0) })?;
    combined(comm, Operation::Max, [value]).map(|[value]| value)
}
