//! Converts statuses. The foreign ones are smaller than the core's, so the core works on a copy.
//!
//! The *payload* of a status is its byte count and its cancelled flag. The core keeps it in the backend's format.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use smallvec::SmallVec;

use super::arguments::UNSET;
use super::convert::{Converter, ErrorCode, Rank, Tag};
use super::table::{Binding, Family, Sentinel, get_state, join_envelope};
use crate::abi;
use crate::backend;
use crate::core::args::{Place, Status};
use crate::core::calls;
use crate::hint::{expect, room, unrolled};

/// The indices of a status's integers, from its source on.
const SOURCE: usize = 0;
const TAG: usize = 1;
const ERROR: usize = 2;
/// Where the payload is in the core's status.
const PAYLOAD: usize = 3;

/// A status of the core's. The source and the error tell what the core has set.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Fields([i32; abi::F_STATUS_SIZE as usize]);

impl Fields {
    const UNSET: Self = Self([UNSET, 0, UNSET, 0, 0, 0, 0, 0]);

    fn get_view(&mut self) -> Status {
        // SAFETY: the callers use the view at once.
        unsafe { Status::c(self.0.as_mut_ptr()) }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum PayloadFormat {
    /// MPICH's: the count's low word, then twice its high word plus the flag.
    Packed = 1,
    /// Open MPI's and the engine's: the flag, then the count in 8 bytes.
    Separate,
}

/// In the order of [`PayloadFormat::Separate`].
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
struct Payload {
    cancelled: u32,
    count_low: u32,
    count_high: u32,
}

impl PayloadFormat {
    /// # Safety
    /// `address` must hold a payload in this format.
    #[inline(always)]
    unsafe fn read(self, address: *const i32) -> Payload {
        // SAFETY: the caller vouches for the memory.
        let read_word = |index| unsafe { address.add(index).read_unaligned() as u32 };
        match self {
            Self::Packed => {
                Payload { cancelled: read_word(1) & 1, count_low: read_word(0), count_high: read_word(1) >> 1 }
            }
            Self::Separate => Payload { cancelled: read_word(0), count_low: read_word(1), count_high: read_word(2) },
        }
    }

    /// # Safety
    /// `address` must be valid for writing a payload in this format.
    #[inline(always)]
    unsafe fn write(self, address: *mut i32, payload: Payload) {
        let high_and_cancelled = payload.count_high.wrapping_mul(2).wrapping_add(payload.cancelled);
        // SAFETY: the caller vouches for the memory.
        unsafe {
            match self {
                Self::Packed => address.cast::<[u32; 2]>().write_unaligned([payload.count_low, high_and_cancelled]),
                Self::Separate => address.cast::<Payload>().write_unaligned(payload),
            }
        }
    }

    /// # Safety
    /// As for [`Self::read`] at `source`, and for [`Self::write`] at `target`.
    #[inline(always)]
    unsafe fn convert(self, source: *const i32, target_format: Self, target: *mut i32) {
        let word_count = if self == Self::Packed { 2 } else { 3 };
        // SAFETY: the caller vouches for both.
        unsafe {
            match self == target_format {
                true => target.cast::<u8>().copy_from_nonoverlapping(source.cast(), word_count * size_of::<i32>()),
                false => target_format.write(target, self.read(source)),
            }
        }
    }
}

/// The backend's format as an integer, once it is known to be one of the two.
static BACKEND_FORMAT: AtomicU8 = AtomicU8::new(0);

#[inline(always)]
fn get_known_format() -> Option<PayloadFormat> {
    let format = BACKEND_FORMAT.load(Relaxed);
    [PayloadFormat::Separate, PayloadFormat::Packed].into_iter().find(|known| *known as u8 == format)
}

fn write_by_calls(fields: &mut Fields, payload: Payload) {
    let byte_count = (i64::from(payload.count_high) << 32 | i64::from(payload.count_low)) & i64::MAX;
    calls::status_set_elements_x(fields.get_view(), abi::BYTE, byte_count);
    calls::status_set_cancelled(fields.get_view(), payload.cancelled != 0);
}

fn read_by_calls(status: Status) -> Payload {
    let (mut byte_count, mut cancelled) = (0_i64, 0);
    // SAFETY: both variables are locals.
    unsafe {
        calls::get_elements_x(status, abi::BYTE, Place::c(&raw mut byte_count));
        calls::test_cancelled(status, Place::c::<i32>(&raw mut cancelled));
    }
    Payload { cancelled: cancelled as u32, count_low: byte_count as u32, count_high: (byte_count >> 32) as u32 }
}

/// Returns the backend's format, unless it is neither of the two. Without a backend, any format serves.
#[cold]
fn detect_format() -> Option<PayloadFormat> {
    const SAMPLE: Payload = Payload { cancelled: 1, count_low: 0x3456_789a, count_high: 0x12 };
    if backend::description().is_none() {
        return Some(PayloadFormat::Separate);
    }
    let mut fields = Fields::UNSET;
    write_by_calls(&mut fields, SAMPLE);
    // SAFETY: the fields are large enough for either format.
    let matches = |format: &PayloadFormat| unsafe { format.read(fields.0[PAYLOAD..].as_ptr()) } == SAMPLE;
    [PayloadFormat::Separate, PayloadFormat::Packed].into_iter().find(matches).inspect(|format| {
        BACKEND_FORMAT.store(*format as u8, Relaxed);
    })
}

/// A status of the program's, which is the same in every language.
#[derive(Clone, Copy)]
struct ForeignStatus {
    family: Family,
    address: *mut i32,
}

impl ForeignStatus {
    fn get_binding(self) -> Binding {
        Binding { family: self.family, is_fortran: false }
    }

    /// Returns the number of integers, the indices of the source and of the payload, and the payload's format.
    #[inline(always)]
    fn get_layout(self) -> (usize, usize, usize, PayloadFormat) {
        match self.family {
            Family::Mpich => (5, 2, 0, PayloadFormat::Packed),
            Family::Openmpi => (6, 0, 3, PayloadFormat::Separate),
        }
    }

    #[inline(always)]
    fn get_element(self, index: usize) -> Self {
        Self { address: self.address.wrapping_add(index * self.get_layout().0), ..self }
    }

    #[inline(always)]
    fn get_field(self, field: usize) -> *mut i32 {
        self.address.wrapping_add(self.get_layout().1 + field)
    }

    #[inline(always)]
    fn get_payload(self) -> (*mut i32, PayloadFormat) {
        (self.address.wrapping_add(self.get_layout().2), self.get_layout().3)
    }

    /// # Safety
    /// The status must be valid.
    #[inline(never)]
    unsafe fn load(self, fields: &mut Fields) {
        let (binding, (payload, foreign_format)) = (self.get_binding(), self.get_payload());
        // SAFETY: the caller vouches for the status.
        unsafe {
            let read_field = |field| self.get_field(field).read_unaligned().into();
            fields.0[SOURCE] = Rank::to_core(binding, read_field(SOURCE)) as i32;
            fields.0[TAG] = Tag::to_core(binding, read_field(TAG)) as i32;
            match get_known_format().or_else(detect_format) {
                Some(format) => foreign_format.convert(payload, format, fields.0[PAYLOAD..].as_mut_ptr()),
                None => write_by_calls(fields, foreign_format.read(payload)),
            }
        }
    }

    /// Stores whatever the core has set in `fields`.
    ///
    /// # Safety
    /// The status must be valid. `fields` must have begun as [`Fields::UNSET`], at least in its first three integers.
    #[cold]
    #[inline(never)]
    unsafe fn store(self, fields: *const Fields) {
        let (binding, (payload, foreign_format)) = (self.get_binding(), self.get_payload());
        // SAFETY: the caller vouches for both, and the core has set the payload if it has set the source.
        unsafe {
            let read_field = |field| fields.cast::<i32>().add(field).read();
            let (source, error) = (read_field(SOURCE), read_field(ERROR));
            let write_field = |field, value: i64| self.get_field(field).write_unaligned(value as i32);
            if error != UNSET {
                write_field(ERROR, ErrorCode::to_foreign(binding, error.into()));
            }
            if source != UNSET {
                write_field(SOURCE, Rank::to_foreign(binding, source.into()));
                write_field(TAG, Tag::to_foreign(binding, read_field(TAG).into()));
                match get_known_format().or_else(detect_format) {
                    Some(format) => format.convert(fields.cast::<i32>().add(PAYLOAD), foreign_format, payload),
                    None => foreign_format.write(payload, read_by_calls(Status::c(fields.cast::<i32>()))),
                }
            }
        }
    }

    /// The same for a call that has succeeded.
    ///
    /// # Safety
    /// As for [`Self::store`].
    #[inline(always)]
    unsafe fn store_success(self, fields: *const Fields, format: PayloadFormat, contents: Contents) {
        let (payload, foreign_format) = self.get_payload();
        // SAFETY: the caller vouches for both.
        unsafe {
            let mut envelope = fields.cast::<u64>().read();
            if contents == Contents::Message {
                let is_null = envelope as i32 == abi::PROC_NULL;
                envelope = std::hint::select_unpredictable(is_null, get_state().null_envelope, envelope);
            } else if expect(envelope & join_envelope(i32::MIN, i32::MIN) == 0).is_none() {
                if expect(envelope == join_envelope(abi::PROC_NULL, abi::ANY_TAG)).is_none() {
                    return self.store(fields);
                }
                envelope = get_state().null_envelope;
            }
            self.get_field(SOURCE).cast::<u64>().write_unaligned(envelope);
            format.convert(fields.cast::<i32>().add(PAYLOAD), foreign_format, payload);
        }
    }
}

/// Whether `address` is one of the `sentinels`. In C they are 0 or 1, and the core ignores a null status too.
#[inline(always)]
fn is_ignored<const N: usize>(binding: Binding, address: usize, sentinels: [Sentinel; N]) -> bool {
    if !binding.is_fortran {
        return address <= 1;
    }
    let is_match = |sentinel, index: usize| expect(binding.get_addresses(sentinel)[index] != address).is_none();
    for sentinel in sentinels {
        // Only MPICH's `mpi_f08` has sentinels of its own.
        if is_match(sentinel, 0) || binding.family == Family::Mpich && is_match(sentinel, 1) {
            return true;
        }
    }
    false
}

/// Whether the status at `address` is `MPI_STATUS_IGNORE`.
#[inline(always)]
pub fn is_status_ignored(binding: Binding, address: usize) -> bool {
    is_ignored(binding, address, [Sentinel::StatusIgnore])
}

/// What a call is known to have put in its status.
#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    Anything,
    /// The call has succeeded, so it has set no error beside a source that is a rank.
    Completion,
    /// The call has set the status of a message, whose only special source is `MPI_PROC_NULL`.
    Message,
}

/// The core's copy of a status that is not ignored.
pub struct StatusCopy {
    /// In an output, only the first three are sure to be initialized.
    fields: MaybeUninit<Fields>,
    address: *mut i32,
}

impl StatusCopy {
    /// # Safety
    /// `address` must be a status that is valid for the call.
    #[inline(always)]
    pub unsafe fn for_output(address: usize) -> Self {
        /// Where an MPICH backend has the source, which it leaves alone for a send.
        const LENT_SOURCE: usize = PAYLOAD + 2;
        let mut copy = Self { fields: MaybeUninit::uninit(), address: address as *mut i32 };
        for index in [SOURCE, TAG, ERROR, LENT_SOURCE] {
            // SAFETY: the fields have that integer.
            unsafe { copy.fields.as_mut_ptr().cast::<i32>().add(index).write(Fields::UNSET.0[index]) };
        }
        copy
    }

    /// # Safety
    /// As for [`Self::for_output`].
    #[inline(always)]
    pub unsafe fn for_input(binding: Binding, address: usize, reads_error: bool) -> Self {
        let (status, mut fields) =
            (ForeignStatus { family: binding.family, address: address as *mut i32 }, Fields::UNSET);
        // SAFETY: the caller vouches for the status.
        unsafe {
            status.load(&mut fields);
            if reads_error {
                fields.0[ERROR] = ErrorCode::to_core(binding, status.get_field(ERROR).read_unaligned().into()) as i32;
            }
        }
        Self { fields: MaybeUninit::new(fields), address: status.address }
    }

    #[inline(always)]
    pub fn get_address(&mut self) -> *mut u8 {
        self.fields.as_mut_ptr().cast()
    }

    #[inline(always)]
    pub fn store(&self, binding: Binding, contents: Contents) {
        use PayloadFormat::{Packed, Separate};
        let (status, fields) = (ForeignStatus { family: binding.family, address: self.address }, self.fields.as_ptr());
        let format = if contents == Contents::Anything { 0 } else { BACKEND_FORMAT.load(Relaxed) };
        // SAFETY: the maker vouches for the status.
        unsafe {
            if expect(format == Separate as u8).is_some() {
                status.store_success(fields, Separate, contents);
            } else if expect(format == Packed as u8).is_some() {
                status.store_success(fields, Packed, contents);
            } else {
                status.store(fields);
            }
        }
    }
}

/// Lets `call` read and change the core's status at `address` as a status of the program's.
///
/// # Safety
/// `address` must hold a status of 4-byte integers.
pub unsafe fn with_foreign_status<R>(binding: Binding, address: *mut Fields, call: impl FnOnce(usize) -> R) -> R {
    let mut integers = [0; 6];
    let status = ForeignStatus { family: binding.family, address: integers.as_mut_ptr() };
    // SAFETY: the caller vouches for the core's status, and the array holds a status of either ABI.
    unsafe {
        status.store(address);
        let result = call(status.address as usize);
        address.write(StatusCopy::for_input(binding, status.address as usize, true).fields.assume_init());
        result
    }
}

pub type StatusBuffer = SmallVec<Fields, 64>;

/// The core's copy of an output array of statuses. It is empty for `MPI_STATUSES_IGNORE`.
pub struct StatusArray<'a> {
    address: *mut i32,
    copies: *mut Fields,
    count: usize,
    buffer: PhantomData<&'a mut StatusBuffer>,
}

impl<'a> StatusArray<'a> {
    /// # Safety
    /// `address` must be a sentinel, or hold `count` statuses for the call.
    #[inline(always)]
    pub unsafe fn new(binding: Binding, address: usize, count: i64, buffer: &'a mut StatusBuffer) -> Self {
        let is_ignored = is_ignored(binding, address, [Sentinel::StatusesIgnore, Sentinel::StatusIgnore]);
        let count = if is_ignored { 0 } else { count.max(0) as usize };
        let copies = room(buffer, count);
        for index in 0..count {
            // SAFETY: the buffer holds `count` entries. The core sets the rest of one whenever it sets the source.
            unsafe { copies.add(index).cast::<i32>().copy_from_nonoverlapping(Fields::UNSET.0.as_ptr(), 4) };
        }
        Self { address: address as *mut i32, copies, count, buffer: PhantomData }
    }

    #[inline(always)]
    pub fn get_address(&mut self) -> *mut u8 {
        if self.count == 0 { std::ptr::null_mut() } else { self.copies.cast() }
    }

    /// `format` is that of the backend if the call has succeeded, and the format is known.
    #[inline(always)]
    fn store_each(&self, family: Family, format: Option<PayloadFormat>) {
        let (first, copies) = (ForeignStatus { family, address: self.address }, self.copies);
        unrolled(
            self.count,
            #[inline(always)]
            |index| {
                // SAFETY: the maker vouches for a status for each copy.
                unsafe {
                    match format {
                        Some(format) => {
                            first.get_element(index).store_success(copies.add(index), format, Contents::Completion)
                        }
                        None => first.get_element(index).store(copies.add(index)),
                    }
                }
                Some(())
            },
        );
    }

    #[inline(always)]
    pub fn store(&self, binding: Binding, has_succeeded: bool) {
        #[inline(never)]
        fn store_array(array: &StatusArray, family: Family, has_succeeded: bool) {
            use PayloadFormat::{Packed, Separate};
            // Each arm gets a loop in which both layouts are constants.
            match (family, get_known_format().filter(|_| has_succeeded)) {
                (Family::Mpich, Some(Packed)) => array.store_each(Family::Mpich, Some(Packed)),
                (Family::Mpich, Some(Separate)) => array.store_each(Family::Mpich, Some(Separate)),
                (Family::Openmpi, Some(Packed)) => array.store_each(Family::Openmpi, Some(Packed)),
                (Family::Openmpi, Some(Separate)) => array.store_each(Family::Openmpi, Some(Separate)),
                (family, None) => array.store_each(family, None),
            }
        }
        if self.count > 0 {
            store_array(self, binding.family, has_succeeded);
        }
    }
}
