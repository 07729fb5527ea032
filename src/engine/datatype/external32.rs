//! The portable data format (MPI 5.0, "External Data Representation: external32").

use std::ops::Range;

use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, FloatConvert};

use super::Element::{self, *};
use super::{Datatype, Error, Result, long_double};

/// The bytes of native data that are converted at a time.
const PIECE: usize = 4096;

/// Elements of one kind, and where they lie among the native and the external packed bytes.
struct Stretch {
    element: Element,
    native: Range<usize>,
    external: Range<usize>,
}

impl Datatype {
    /// The bytes of one item in external32.
    pub fn external32_size(&self) -> usize {
        self.node().signature.locate(self.size(), |measure| measure.bytes).start.external_bytes
    }

    /// Writes `count` items to the start of `out`, which must hold them.
    ///
    /// # Safety
    /// The items at `buffer` must be readable.
    pub unsafe fn pack_external32(&self, buffer: *const u8, count: usize, out: &mut [u8]) -> Result<()> {
        let mut piece = [0; PIECE];
        for Stretch { element, native, external } in self.stretches(count * self.size()) {
            // SAFETY: the stretch is within the items and no longer than `piece`.
            unsafe { self.pack(buffer, native.start, piece.as_mut_ptr(), native.len()) };
            for (scalar, native, external) in scalars(element, native.len(), external.start) {
                let value = encode(scalar, read_native(&piece[native]))?;
                out[external.clone()].copy_from_slice(&value.to_be_bytes()[16 - external.len()..]);
            }
        }
        Ok(())
    }

    /// Reads `count` items from `input`, or as many elements of them as it holds, and gives their packed bytes.
    ///
    /// # Safety
    /// The items at `buffer` must be writable.
    pub unsafe fn unpack_external32(&self, buffer: *mut u8, count: usize, input: &[u8]) -> usize {
        let held = self.node().signature.locate(input.len(), |measure| measure.external_bytes).start.bytes;
        let (mut piece, total) = ([0; PIECE], held.min(count * self.size()));
        for Stretch { element, native, external } in self.stretches(total) {
            for (scalar, native, external) in scalars(element, native.len(), external.start) {
                let mut bytes = [0; 16];
                bytes[16 - external.len()..].copy_from_slice(&input[external]);
                let bytes = decode(scalar, u128::from_be_bytes(bytes)).to_ne_bytes();
                piece[native.clone()].copy_from_slice(&bytes[low_bytes(native.len())]);
            }
            // SAFETY: the stretch is within the items and no longer than `piece`.
            unsafe { self.unpack(buffer, native.start, piece.as_ptr(), native.len()) };
        }
        total
    }

    fn stretches(&self, total: usize) -> impl Iterator<Item = Stretch> {
        let mut done = 0;
        std::iter::from_fn(move || {
            let place = (done < total).then(|| self.node().signature.locate(done, |measure| measure.bytes))?;
            let (element, start) = (place.element, place.start);
            let count = place.repeats.min(PIECE.min(total - done) / element.size());
            done += count * element.size();
            let external = start.external_bytes..start.external_bytes + count * element.external32_size();
            Some(Stretch { element, native: start.bytes..done, external })
        })
    }
}

/// The scalars in `length` packed bytes of `element`, each with its native and its external range.
fn scalars(
    element: Element,
    length: usize,
    mut external: usize,
) -> impl Iterator<Item = (Element, Range<usize>, Range<usize>)> {
    let mut native = 0;
    element.halves().unwrap_or([element; 2]).into_iter().cycle().map_while(move |scalar| {
        let starts = (native, external);
        native += scalar.size();
        external += scalar.external32_size();
        (native <= length).then_some((scalar, starts.0..native, starts.1..external))
    })
}

/// Where the `length` least significant bytes of a `u128` are.
fn low_bytes(length: usize) -> Range<usize> {
    if cfg!(target_endian = "little") { 0..length } else { 16 - length..16 }
}

fn read_native(scalar: &[u8]) -> u128 {
    let mut bytes = [0; 16];
    bytes[low_bytes(scalar.len())].copy_from_slice(scalar);
    u128::from_ne_bytes(bytes)
}

fn encode(scalar: Element, bits: u128) -> Result<u128> {
    match scalar {
        Long if i32::try_from(bits as i64).is_err() => Err(Error::Argument(TOO_LONG)),
        UnsignedLong if u32::try_from(bits).is_err() => Err(Error::Argument(TOO_LONG)),
        WideChar if u16::try_from(bits).is_err() => {
            Err(Error::Argument("external32 gives a wide character 2 bytes, and one does not fit; use MPI_UINT32_T"))
        }
        LongDouble => Ok(convert::<long_double::Format, Quad>(bits)),
        Bool | Logical8(_) | Logical16(_) | Logical32(_) | Logical64(_) | Logical128(_) => Ok(u128::from(bits != 0)),
        _ => Ok(bits),
    }
}

const TOO_LONG: &str = "external32 gives a long 4 bytes, and a value does not fit; use MPI_INT64_T or MPI_UINT64_T";

fn decode(scalar: Element, bits: u128) -> u128 {
    match scalar {
        Long => bits as i32 as u128,
        LongDouble => convert::<Quad, long_double::Format>(bits),
        Bool => u128::from(bits != 0),
        Logical8(truth) | Logical16(truth) | Logical32(truth) | Logical64(truth) | Logical128(truth) if bits != 0 => {
            truth.value() as u128
        }
        _ => bits,
    }
}

fn convert<From: FloatConvert<To>, To: Float>(bits: u128) -> u128 {
    From::from_bits(bits).convert(&mut false).value.to_bits()
}
