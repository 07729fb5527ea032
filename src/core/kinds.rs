//! The default kinds of the program's Fortran units, and the settings that say what promoted ones mean.

use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};

use morphmpi_engine::datatype::Truth;

/// What `kinds.c` reports. Keep the two in step.
const NARROW_MPIF: u32 = 1;
const WIDE_MPIF: u32 = 2;
const WIDE_MODULE: u32 = 4;
const POSITIVE_TRUE: u32 = 8;
const NEGATIVE_TRUE: u32 = 16;
const LINKED_NATIVE_INTEGERS: u32 = 32;
const LINKED_NATIVE_REALS: u32 = 64;
const LINKED_PROMOTED_REALS: u32 = 128;
const NARROW_MODULE: u32 = 256;
const HALF_REALS: u32 = 512;
const LINKED_PROMOTED_INTEGERS: u32 = 1024;
const LINKED_WIDE_INTEGERS: u32 = 2048;

static REPORTED: AtomicU32 = AtomicU32::new(0);
static WIDTH: AtomicU8 = AtomicU8::new(Width::Narrow as u8);

/// The integers that reach the entry points of `mpif.h`.
#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    Narrow,
    Wide,
    /// The default integer has 8 bytes, and no setting says whether the program passes those or `INTEGER*4`.
    Ambiguous,
    Mixed,
}

/// What the datatypes of a promoted kind mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// The size that they have in an MPI built without the flag.
    Native,
    /// The size of the unit's own variables.
    Promoted,
}

fn reported(bits: u32) -> bool {
    REPORTED.load(Relaxed) & bits != 0
}

/// Adds the kinds of a binary that has just been loaded, and returns whether any is new.
pub fn report(bits: u32) -> bool {
    let before = REPORTED.fetch_or(bits, Relaxed);
    // After `use mpi, only: MPI_COMM_WORLD`, a unit calls the routines of mpif.h too. Intel Fortran leaves no label in
    // such a unit, so the link's flags are the last witness.
    let witnesses =
        [(NARROW_MPIF, WIDE_MPIF), (NARROW_MODULE, WIDE_MODULE), (0, LINKED_PROMOTED_INTEGERS | LINKED_WIDE_INTEGERS)];
    let (narrow, wide) = witnesses.into_iter().find(|(narrow, wide)| reported(narrow | wide)).unwrap_or_default();
    let width = match (reported(narrow), reported(wide), get_integer_setting()) {
        (_, false, _) | (_, _, Ok(Some(Meaning::Native))) => Width::Narrow,
        (true, true, _) => Width::Mixed,
        (false, true, Ok(Some(Meaning::Promoted))) => Width::Wide,
        (false, true, _) => Width::Ambiguous,
    };
    WIDTH.store(width as u8, Relaxed);
    before | bits != before
}

#[inline(always)]
pub fn is_width(width: Width) -> bool {
    WIDTH.load(Relaxed) == width as u8
}

pub fn has_wide_integers() -> bool {
    reported(WIDE_MPIF | WIDE_MODULE | LINKED_PROMOTED_INTEGERS | LINKED_WIDE_INTEGERS)
}

pub fn has_half_reals() -> bool {
    reported(HALF_REALS)
}

/// The value of `.TRUE.`. Intel Fortran tests the low bit, so 1 also serves a program that mixes compilers.
#[inline(always)]
pub fn truth() -> Truth {
    if REPORTED.load(Relaxed) & (POSITIVE_TRUE | NEGATIVE_TRUE) == NEGATIVE_TRUE { Truth::MinusOne } else { Truth::One }
}

fn setting(variable: &str) -> Result<Option<Meaning>, String> {
    let value = super::setting(variable);
    match value.as_str() {
        "" => Ok(None),
        "native" => Ok(Some(Meaning::Native)),
        "promoted" => Ok(Some(Meaning::Promoted)),
        _ => Err(format!("{variable} is {value:?}; set it to `native` or `promoted`")),
    }
}

/// Nothing, if no setting decides or the link-time ones disagree.
fn get_setting(variable: &str, native_bit: u32, promoted_bit: u32) -> Result<Option<Meaning>, String> {
    let linked = match (reported(native_bit), reported(promoted_bit)) {
        (true, false) => Some(Meaning::Native),
        (false, true) => Some(Meaning::Promoted),
        _ => None,
    };
    Ok(setting(variable)?.or(linked))
}

/// The link-time `native` wins over `promoted`, since it never writes past an argument.
fn get_integer_setting() -> Result<Option<Meaning>, String> {
    let promoted_bit = if reported(LINKED_NATIVE_INTEGERS) { 0 } else { LINKED_PROMOTED_INTEGERS };
    get_setting("MORPHMPI_INTEGER_KINDS", LINKED_NATIVE_INTEGERS, promoted_bit)
}

/// What `MPI_INTEGER` means. With no setting, only a module's interface lets it through, which proves the width.
pub fn integers() -> Result<Meaning, String> {
    Ok(get_integer_setting()?.unwrap_or(Meaning::Promoted))
}

pub fn reals() -> Result<Option<Meaning>, String> {
    get_setting("MORPHMPI_REAL_KINDS", LINKED_NATIVE_REALS, LINKED_PROMOTED_REALS)
}

/// Why the routines of `mpif.h` cannot take the program's integers, whose width is mixed or ambiguous.
pub fn describe_width_error() -> String {
    const NATIVE: &str = "Set MORPHMPI_INTEGER_KINDS=native if the program passes INTEGER*4 to MPI, which is what a \
        solver from a native MPI needs";
    match integers() {
        Err(message) => message,
        Ok(_) if is_width(Width::Mixed) => format!(
            "files with 4-byte and with 8-byte default INTEGER call the routines of mpif.h, and their calls cannot be \
             told apart. {NATIVE}. Otherwise compile them alike, or have the files with 8-byte integers `use mpi`"
        ),
        Ok(_) => format!(
            "the program has 8-byte default integers and calls MPI with no interface, so the width of its arguments is \
             ambiguous. {NATIVE}, or MORPHMPI_INTEGER_KINDS=promoted if it passes default integers. Linking with \
             -morphmpi-integer-kinds=native or =promoted stores the choice in the program"
        ),
    }
}
