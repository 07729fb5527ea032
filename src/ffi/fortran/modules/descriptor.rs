//! The descriptors in which gfortran, flang and Intel Fortran pass a buffer.

use std::ffi::{CStr, c_char, c_void};

use super::section::{Dimension, Section};
use crate::abi;
use crate::core::errors::{Error, Result};
use crate::hint::{apart, expect};

/// The versions of C descriptors.
const GNU: u32 = 1;
const FLANG: u32 = 20180515;
/// flang 20 changed the version, and none of the fields that matter here.
const FLANG_20: u32 = 20240719;
const INTEL: u32 = 0x8086_0001;
const VERSION_OFFSET: usize = 16;

/// The offsets of fields in gfortran's own descriptor. A `CLASS(*)` container continues after its 15 dimensions.
const GNU_SPAN_OFFSET: usize = 32;
const GNU_DIMENSIONS_OFFSET: usize = 40;
const GNU_VTABLE_OFFSET: usize = GNU_DIMENSIONS_OFFSET + 15 * DIMENSION_BYTES;
const GNU_LENGTH_OFFSET: usize = GNU_VTABLE_OFFSET + 8;
/// The same for Intel Fortran's own descriptor, in which a flag says that a type record follows the dimensions.
const INTEL_FLAGS_OFFSET: usize = 24;
const INTEL_DIMENSIONS_OFFSET: usize = 48;
const INTEL_POLYMORPHIC_FLAG: usize = 0x1000;
const DIMENSION_BYTES: usize = 24;

/// gfortran leaves the span of some arrays undefined. It is taken for that if it exceeds the element by more than this.
const MAX_SPAN_EXCESS_BYTES: isize = 1 << 20;

/// How a module passes a buffer. `codegen/fortran/dialect.rs` explains the variants, and has them in the same order.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Convention {
    Address,
    Cfi,
    Gnu,
    GnuClass,
    Intel,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    GnuCfi,
    FlangCfi,
    IntelCfi,
    Gnu,
    GnuClass,
    Intel,
}

/// The start of gfortran's table for a dynamic type.
#[repr(C)]
struct GnuVtable {
    hash: i32,
    size: usize,
    parent: *const c_void,
    /// Null for an intrinsic type.
    default_value: *const c_void,
}

/// Why a descriptor does not locate the program's data.
#[derive(Clone, Copy)]
pub enum Defect {
    /// It describes a copy, which the compiler frees when the call returns.
    Temporary,
    /// It describes a part of each element of an array, and its base address or its stride may be wrong.
    Subobject,
    /// Intel Fortran's scalar of no size. That of a concatenation whose length varies has an undefined address too.
    ZeroLength,
}

impl From<Defect> for Error {
    fn from(defect: Defect) -> Self {
        const SUBOBJECTS: &str = "a component, complex part or substring of an array, such as p(:)%x, or a pointer to \
            one. Pass a contiguous copy, or the first element with a strided datatype";
        let text = match defect {
            Defect::Temporary => format!(
                "gfortran passed a temporary copy, which it frees before MPI has finished with it. It does so for an \
                 expression, and for {SUBOBJECTS}"
            ),
            Defect::Subobject => format!("gfortran does not pass a reliable address and stride for {SUBOBJECTS}"),
            Defect::ZeroLength => {
                "Intel Fortran passed a scalar of 0 bytes, as it does for a concatenation of strings \
                and for a TYPE(*) scalar. Pass a variable of a declared type"
                    .into()
            }
        };
        Self::new(abi::ERR_BUFFER, text)
    }
}

#[derive(Clone, Copy)]
pub struct Descriptor {
    address: *const c_void,
    pub layout: Layout,
}

impl Descriptor {
    /// Nothing for a bare address, or for the C descriptor of an unknown compiler.
    ///
    /// # Safety
    /// `address` must be a buffer argument of `convention`, which outlives the result.
    #[inline(always)]
    pub unsafe fn new(convention: Convention, address: *const c_void) -> Option<Self> {
        let layout = match convention {
            Convention::Address => return None,
            Convention::Gnu => Layout::Gnu,
            Convention::GnuClass => Layout::GnuClass,
            Convention::Intel => Layout::Intel,
            Convention::Cfi => match (Self { address, layout: Layout::GnuCfi }).field(VERSION_OFFSET) {
                GNU => Layout::GnuCfi,
                FLANG | FLANG_20 => Layout::FlangCfi,
                INTEL => Layout::IntelCfi,
                _ => return None,
            },
        };
        Some(Self { address, layout })
    }

    /// # Safety
    /// `address` must be a descriptor of `convention`, which outlives the result.
    pub unsafe fn known(convention: Convention, address: *const c_void) -> Result<Self> {
        // SAFETY: the caller's promise covers it.
        unsafe { Self::new(convention, address) }.ok_or_else(|| {
            let version: u32 = Self { address, layout: Layout::GnuCfi }.field(VERSION_OFFSET);
            let cause = format!(
                "its array descriptor has version {version:#x}, which is not that of gfortran, flang or \
                 Intel Fortran. With another compiler, include mpif.h in place of using a module"
            );
            Error::new(abi::ERR_BUFFER, cause)
        })
    }

    /// The descriptor of an assumed-rank argument without `BIND(C)`, whichever of the compilers made it.
    ///
    /// # Safety
    /// `address` must be such a descriptor of an allocated array or a scalar, which outlives the result.
    pub unsafe fn detect_native(address: *const c_void) -> Self {
        const INTEL_DEFINED_FLAG: usize = 1;
        let gnu = Self { address, layout: Layout::Gnu };
        let layout = match gnu.field(VERSION_OFFSET) {
            FLANG | FLANG_20 => Layout::FlangCfi,
            // gfortran has its version there, which is 0.
            _ if gnu.field::<usize>(INTEL_FLAGS_OFFSET) & INTEL_DEFINED_FLAG != 0 => Layout::Intel,
            _ => Layout::Gnu,
        };
        Self { address, layout }
    }

    #[inline(always)]
    fn field<T>(self, offset: usize) -> T {
        // SAFETY: each use gives the offset and type of a field in this layout.
        unsafe { self.address.byte_add(offset).cast::<T>().read() }
    }

    #[inline(always)]
    fn is_gnu(self) -> bool {
        matches!(self.layout, Layout::Gnu | Layout::GnuClass)
    }

    /// The address of the first element, which is null if the array is not allocated.
    #[inline(always)]
    pub fn base(self) -> *mut c_void {
        self.field(0)
    }

    /// The size of an element.
    #[inline(always)]
    pub fn element(self) -> usize {
        self.field(if self.is_gnu() { 16 } else { 8 })
    }

    /// The low bytes of the size of an element, whichever compiler made a C descriptor.
    ///
    /// # Safety
    /// As for [`Self::known`], and `T` must be an integer of at most 8 bytes.
    #[inline(always)]
    pub unsafe fn read_element_size<T>(convention: Convention, address: *const c_void) -> T {
        let offset = if matches!(convention, Convention::Gnu | Convention::GnuClass) { 16 } else { 8 };
        // SAFETY: the caller's promise covers it.
        unsafe { address.byte_add(offset).cast::<T>().read() }
    }

    #[inline(always)]
    fn rank(self) -> usize {
        match self.layout {
            Layout::GnuCfi | Layout::FlangCfi => self.field::<u8>(20).into(),
            Layout::Gnu | Layout::GnuClass => self.field::<u8>(28).into(),
            Layout::IntelCfi | Layout::Intel => self.field(32),
        }
    }

    /// The stride in elements, the lower bound and the upper bound in one of gfortran's own descriptors.
    #[inline(always)]
    fn get_gnu_dimension(self, index: usize) -> [isize; 3] {
        self.field(GNU_DIMENSIONS_OFFSET + DIMENSION_BYTES * index)
    }

    /// The unit of gfortran's strides, if it exceeds an element, as for a pointer to a component of an array.
    #[inline(always)]
    fn find_wider_span(self) -> Option<isize> {
        let span: isize = self.field(GNU_SPAN_OFFSET);
        (1..=MAX_SPAN_EXCESS_BYTES).contains(&span.wrapping_sub(self.element() as isize)).then_some(span)
    }

    #[inline(always)]
    fn dimension(self, index: usize) -> Dimension {
        let first_offset = match self.layout {
            Layout::GnuCfi | Layout::FlangCfi => 32,
            Layout::IntelCfi => 72,
            Layout::Intel => INTEL_DIMENSIONS_OFFSET,
            Layout::Gnu | Layout::GnuClass => {
                let [stride, lower, upper] = self.get_gnu_dimension(index);
                let extent = upper.wrapping_sub(lower).wrapping_add(1);
                let span = self.find_wider_span().unwrap_or(self.element() as isize);
                return Dimension { extent, stride: stride.wrapping_mul(span) };
            }
        };
        let offset = first_offset + DIMENSION_BYTES * index;
        Dimension { extent: self.field(offset), stride: self.field(offset + 8) }
    }

    pub fn dimensions(self) -> impl Iterator<Item = Dimension> {
        (0..self.rank()).map(move |index| self.dimension(index))
    }

    /// The compiler's own code for the type. Intel Fortran's own descriptor has none.
    pub fn type_code(self) -> u8 {
        self.field(match self.layout {
            Layout::GnuCfi => 22,
            Layout::FlangCfi => 21,
            Layout::IntelCfi => 40,
            Layout::Gnu | Layout::GnuClass => 29,
            Layout::Intel => return 0,
        })
    }

    /// The name in the type record of a polymorphic argument of Intel Fortran, such as `intr#real#8`.
    fn get_intel_type_name(&self) -> Option<&[u8]> {
        expect(self.field::<usize>(INTEL_FLAGS_OFFSET) & INTEL_POLYMORPHIC_FLAG != 0)?;
        let record: *const *const c_char = self.field(INTEL_DIMENSIONS_OFFSET + DIMENSION_BYTES * self.rank());
        // SAFETY: a type record is static, and starts with the address of the type's name.
        unsafe { record.as_ref().filter(|name| !name.is_null()).map(|name| CStr::from_ptr(*name).to_bytes()) }
    }

    /// The size of a `REAL` element, or of each part of a `COMPLEX` one.
    pub fn real_size(self) -> Option<usize> {
        let part_count = match (self.layout, self.type_code()) {
            (Layout::GnuCfi | Layout::Gnu | Layout::GnuClass, 3) => 1,
            (Layout::GnuCfi | Layout::Gnu | Layout::GnuClass, 4) => 2,
            (Layout::FlangCfi, 25..=31) | (Layout::IntelCfi, 5..=7) => 1,
            (Layout::FlangCfi, 32..=38) | (Layout::IntelCfi, 8..=10) => 2,
            (Layout::Intel, _) if self.get_intel_type_name()?.starts_with(b"intr#real#") => 1,
            (Layout::Intel, _) if self.get_intel_type_name()?.starts_with(b"intr#complex#") => 2,
            _ => return None,
        };
        Some(self.element() / part_count)
    }

    /// Whether a `CLASS(*)` container has the type of a component, around the descriptor of the whole array.
    fn has_component_type(self) -> bool {
        const DERIVED_TYPES: [u8; 2] = [5, 7];
        // SAFETY: the container of an allocated array points to a static table.
        let Some(vtable) = (unsafe { self.field::<*const GnuVtable>(GNU_VTABLE_OFFSET).as_ref() }) else { return true };
        let is_intrinsic = vtable.default_value.is_null();
        let sizes = [vtable.size, vtable.size.wrapping_mul(self.field(GNU_LENGTH_OFFSET))];
        !sizes.contains(&self.element()) || is_intrinsic && DERIVED_TYPES.contains(&self.type_code())
    }

    #[inline(always)]
    pub fn find_defect(self) -> Option<Defect> {
        const CHARACTER_TYPE: u8 = 6;
        if !self.is_gnu() || self.rank() == 0 {
            let has_zero_length = self.layout == Layout::Intel && self.rank() == 0 && self.element() == 0;
            return has_zero_length.then_some(Defect::ZeroLength);
        }
        let is_class = self.layout == Layout::GnuClass;
        if self.find_wider_span().is_some() || is_class && self.has_component_type() {
            return Some(Defect::Subobject);
        }
        // A temporary array starts at index 0. From version 12, every variable starts at 1. Before, the only temporary
        // of a variable is that of substrings, and it looks like an array of strings that was declared from 0.
        let may_be_temporary = !is_class || self.type_code() == CHARACTER_TYPE && self.element() > 1;
        // An assumed-size array keeps its lower bounds, and has a last upper bound of -1.
        let starts_at_zero = |index| matches!(self.get_gnu_dimension(index), [_, 0, upper] if upper >= 0);
        (may_be_temporary && (0..self.rank()).all(starts_at_zero) && self.is_contiguous()).then_some(Defect::Temporary)
    }

    /// A scalar, or adjacent elements in one dimension, which takes no loop to tell.
    ///
    /// # Safety
    /// As for [`Self::known`].
    #[inline(always)]
    pub unsafe fn simple(convention: Convention, address: *const c_void) -> Option<Self> {
        let layout = match convention {
            Convention::Gnu => Layout::Gnu,
            Convention::Intel => Layout::Intel,
            Convention::Cfi => Layout::FlangCfi,
            Convention::Address | Convention::GnuClass => return None,
        };
        let array = Self { address, layout };
        // The second look at a field is a read of its own, so that the first needs no register.
        let again = || Self { address: apart(address), ..array };
        // The two compilers agree on every field that is read through the result.
        if convention == Convention::Cfi && expect(array.field::<u32>(VERSION_OFFSET) == FLANG_20).is_none() {
            expect(matches!(again().field(VERSION_OFFSET), FLANG | GNU))?;
        }
        expect(layout != Layout::Intel || array.element() != 0)?;
        if expect(array.rank() == 0).is_none() {
            let array = again();
            expect(array.rank() == 1)?;
            if array.is_gnu() {
                expect(array.field::<[isize; 2]>(GNU_DIMENSIONS_OFFSET) == [1, 1])?;
                expect(array.field::<usize>(GNU_SPAN_OFFSET) == array.element())?;
            } else {
                expect(array.dimension(0).stride == array.element() as isize)?;
            }
        }
        Some(array)
    }

    /// Any buffer for which its address can stand.
    ///
    /// # Safety
    /// As for [`Self::known`].
    #[inline(always)]
    pub unsafe fn contiguous(convention: Convention, address: *const c_void) -> Option<Self> {
        // SAFETY: the caller's promise covers it.
        unsafe { Self::new(convention, address) }.filter(|array| array.base().is_null() || array.is_usable_by_address())
    }

    #[inline(always)]
    pub fn is_usable_by_address(self) -> bool {
        self.is_contiguous() && self.find_defect().is_none()
    }

    pub fn is_contiguous(self) -> bool {
        let mut expected = self.element() as isize;
        self.dimensions().all(|Dimension { extent, stride }| {
            let is_adjacent = extent == 1 || stride == expected;
            expected = expected.wrapping_mul(extent);
            is_adjacent
        })
    }

    /// # Safety
    /// The array must exist for as long as the result is used.
    pub unsafe fn section(self) -> Section {
        // SAFETY: the compiler describes the array truly.
        unsafe { Section::new(self.base().cast(), self.element(), self.dimensions()) }
    }
}
