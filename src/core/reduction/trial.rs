//! A local reduction whose values are checked: backends report success for some that they get wrong.

use morphmpi_engine::datatype::{Datatype as Model, Element};
use morphmpi_engine::reduce::{Operation, kernel};

use crate::abi;
use crate::backend::{Word, calls};

/// Enough elements to reach a backend's vector loops.
const COUNT: usize = 80;

/// The first two bytes of big-endian numbers. As reals of any width they are small and short, so arithmetic on them
/// rounds alike everywhere; as integers they have both signs, and overflow.
const LEADS: [[u8; 2]; 5] = [[0x3f, 0xc0], [0xc0, 0x08], [0, 0], [0x40, 0x10], [0xbf, 0xe0]];

fn is_logical(element: Element) -> bool {
    kernel(Operation::Sum, element).is_none() && kernel(Operation::LogicalOr, element).is_some()
}

/// An array in which the values repeat after `period` scalars.
fn sample(element: Element, period: usize) -> Vec<u8> {
    let scalars = element.halves().map_or(vec![element], Vec::from);
    let scalar = |(index, scalar): (usize, &Element)| {
        let (lead, size) = (LEADS[index % period], scalar.external32_size());
        let mut bytes = vec![0; size];
        match is_logical(element) {
            true => bytes[size - 1] = lead[0] >> 6 & 1,
            false => bytes.iter_mut().zip(lead).for_each(|(byte, lead)| *byte = lead),
        }
        bytes
    };
    let portable: Vec<u8> = scalars.iter().cycle().take(period * scalars.len()).enumerate().flat_map(scalar).collect();
    let mut array = vec![0; period * element.extent()];
    // SAFETY: the array has room for the elements.
    unsafe { Model::basic(element).unpack_external32(array.as_mut_ptr(), period, &portable) };
    // Converting is slow, and every `MPI_Init` makes dozens of trials.
    array = array.repeat(COUNT.div_ceil(period));
    array.truncate(COUNT * element.extent());
    array
}

/// The values of `array`, without its padding.
fn values(element: Element, array: &[u8]) -> Vec<u8> {
    if is_logical(element) {
        return array.into();
    }
    let mut portable = vec![0; COUNT * element.external32_size()];
    // SAFETY: the array holds the elements. Only a C long can fail to fit, and none is tried.
    let _ = unsafe { Model::basic(element).pack_external32(array.as_ptr(), COUNT, &mut portable) };
    portable
}

/// Whether the backend's `datatype` has the external32 form of `element`.
pub fn converts(datatype: Word, element: Element) -> bool {
    // MPICH aborts when it is asked to convert a pair.
    if kernel(Operation::MaxLocation, element).is_some() {
        return false;
    }
    let (mut array, size) = (sample(element, 5), COUNT * element.external32_size());
    // A backend may think the form wider than it is.
    let (mut ours, mut theirs, mut position) = (vec![0; size], vec![0; 4 * size], 0);
    let (name, room, into) = (c"external32".as_ptr(), theirs.len() as i64, theirs.as_mut_ptr().cast());
    // SAFETY: the array holds COUNT elements, and each result has the room that is stated.
    let (own, code) = unsafe {
        let own = Model::basic(element).pack_external32(array.as_ptr(), COUNT, &mut ours);
        (
            own,
            (calls().pack_external)(name, array.as_mut_ptr().cast(), COUNT as i32, datatype, into, room, &mut position),
        )
    };
    own.is_ok() && code == abi::SUCCESS && theirs.get(..position as usize) == Some(&ours)
}

/// Whether the backend's `op` on its `datatype` computes `operation` on `element`.
pub fn passes(op: Word, datatype: Word, operation: Operation, element: Element) -> bool {
    let element = match element {
        Element::Long => Element::I64,
        Element::UnsignedLong => Element::U64,
        other => other,
    };
    let Some(kernel) = kernel(operation, element) else { return false };
    let (mut left, mut theirs) = (sample(element, 5), sample(element, 3));
    let mut ours = theirs.clone();
    // SAFETY: each array holds COUNT elements, and callers have checked the size of the backend's datatype.
    let code = unsafe {
        kernel(left.as_ptr(), ours.as_ptr(), ours.as_mut_ptr(), COUNT);
        (calls().reduce_local)(left.as_mut_ptr().cast(), theirs.as_mut_ptr().cast(), COUNT as i32, datatype, op)
    };
    code == abi::SUCCESS && (ours == theirs || values(element, &ours) == values(element, &theirs))
}
