//! The constants through which a unit learns its own default kinds, and the label that reports them to the library.
//!
//! A reference to an intrinsic such as `KIND` reserves that name in the including unit, so the include files avoid
//! intrinsics where the compiler offers another way. The constants are:
//!
//! - `IK_`, `RK_`, `DK_`: the kinds of `INTEGER`, `REAL` and `DOUBLE PRECISION`;
//! - `CK_`: the compiler's index in [`COMPILER_LETTERS`], from 1;
//! - `I_`, `R_`, `D_`: what the unit adds to the handles of the datatypes that follow those kinds.

use super::declarations::statements;
use super::procedure::WIDTHS;
use super::sentinels::labelled;
use crate::model::PROMOTION_OFFSETS;

/// As in `src/ffi/fortran/kinds.c`: `.TRUE.` is positive; that, and there are 2-byte reals; `.TRUE.` is negative.
const COMPILER_LETTERS: [char; 3] = ['p', 'h', 'n'];

/// How a unit obtains its kinds.
#[derive(Clone, Copy, PartialEq)]
pub enum Inquiry {
    /// Through two intrinsics that programs rarely redefine, which any compiler accepts.
    Intrinsics,
    /// `X%KIND`, which gfortran 9 and flang accept on a named constant.
    TypeParameter { has_half_reals: bool },
    /// For gfortran 8, which cannot find the integer's width without an intrinsic.
    FixedWidth(u32),
    /// Through Intel Fortran's conversions of typeless and logical constants.
    Intel,
}

fn define(of_type: &str, name: &str, value: impl std::fmt::Display) -> String {
    let bare_name = name.split('(').next().unwrap_or_default();
    statements([format!("{of_type} @{name}"), format!("PARAMETER(@{bare_name}={value})")])
}

/// Defines `{letter}K_` from the precision of `two`: adding 2**-n to 1 has an effect only with more than n bits.
fn define_by_precision(letter: char, of_type: &str, two: &str) -> String {
    let bits = [30, 60, 100].into_iter().zip(1..).map(|(exponent, index)| {
        define(of_type, &format!("{letter}E{index}_"), format!("1+{two}**(-{exponent})"))
            + &define("INTEGER", &format!("{letter}B{index}_"), format!("(@{letter}E{index}_-1)*{two}**{exponent}"))
    });
    bits.collect::<String>()
        + &define("INTEGER", &format!("{letter}X_"), format!("@{letter}B2_+3*@{letter}B3_"))
        + &define("INTEGER", &format!("{letter}K_"), format!("4+4*@{letter}B1_+2*@{letter}X_"))
}

fn define_kinds(inquiry: Inquiry) -> String {
    let reals = define_by_precision('R', "REAL", "2.0") + &define_by_precision('D', "DOUBLE PRECISION", "2D0");
    match inquiry {
        Inquiry::Intrinsics => {
            define("INTEGER", "IK_", "STORAGE_SIZE(0)/8")
                + &define("INTEGER", "CK_", "3-SELECTED_REAL_KIND(1)/2")
                + &reals
        }
        // The 32 bits are -1 only in a 4-byte integer, and .TRUE. converts to -1 or 1.
        Inquiry::Intel => {
            define("INTEGER", "IZ_", "Z'FFFFFFFF'")
                + &define("INTEGER", "IK_", "4+4*((@IZ_+1)/65536/65536)")
                + &define("INTEGER", "CT_", ".TRUE.")
                + &define("INTEGER", "CK_", "2-@CT_")
                + &reals
        }
        Inquiry::TypeParameter { has_half_reals } => {
            let kinds = [('I', "INTEGER", "0"), ('R', "REAL", "0.0"), ('D', "DOUBLE PRECISION", "0D0")];
            let kinds = kinds.map(|(letter, of_type, zero)| {
                define(of_type, &format!("{letter}Z_"), zero)
                    + &define("INTEGER", &format!("{letter}K_"), format!("@{letter}Z_%KIND"))
            });
            kinds.concat() + &define("INTEGER", "CK_", 1 + u8::from(has_half_reals))
        }
        Inquiry::FixedWidth(width) => define("INTEGER", "IK_", width) + &define("INTEGER", "CK_", 1) + &reals,
    }
}

/// Defines `{letter}_`, the offset for the kind `{letter}K_`, which is `usual_kind` unless a flag has promoted it.
fn define_offset((letter, usual_kind): (char, u32)) -> String {
    let [eight, sixteen, other] = PROMOTION_OFFSETS;
    let offsets = (2..=16).step_by(2).map(|kind| match kind {
        _ if kind == usual_kind => 0,
        8 => eight,
        16 => sixteen,
        _ => other,
    });
    let offsets = offsets.map(|offset| offset.to_string()).collect::<Vec<_>>().join(",");
    define("INTEGER", &format!("{letter}T_(8)"), format!("(/{offsets}/)"))
        + &define("INTEGER", &format!("{letter}_"), format!("@{letter}T_(@{letter}K_/2)"))
}

pub fn declare(inquiry: Inquiry) -> String {
    define_kinds(inquiry) + &[('I', 4), ('R', 4), ('D', 8)].map(define_offset).concat()
}

/// A common block whose label spells the unit's kinds. `unit` is `f` if it calls the routines of `mpif.h`, and `m` for a
/// module's own routines.
pub fn declare_label(unit: char, inquiry: Inquiry) -> String {
    let define_label = |name: String, value: String| define("CHARACTER(16)", &format!("{unit}{name}"), value);
    let by_compiler = COMPILER_LETTERS.iter().zip(1..).map(|(letter, index)| {
        let labels = WIDTHS.map(|width| format!("'~{unit}{width}{letter}'")).join(",");
        define_label(format!("{letter}_(2)"), format!("(/{labels}/)"))
            + &define_label(format!("{index}_"), format!("@{unit}{letter}_(@IK_/4)"))
    });
    let candidates = format!("@{unit}1_,@{unit}2_,@{unit}3_");
    let label = format!("@{unit}L_");
    // Without an inquiry of its own, Intel Fortran is taken to have its default value of .TRUE.
    let intel_label = if inquiry == Inquiry::Intel { label.clone() } else { format!("@{unit}3_") };
    by_compiler.collect::<String>()
        + &define_label("T_(3)".into(), format!("(/{candidates}/)"))
        + &define_label("L_".into(), format!("@{unit}T_(@CK_)"))
        + &statements([format!("INTEGER(4) @{unit}UNIT_"), format!("COMMON /@{unit}KINDS_/ @{unit}UNIT_")])
        + &labelled(&format!("@{unit}KINDS"), &label, &intel_label)
}

/// Adds a `PRIVATE` statement for each name that `declarations` declare, and for the intrinsics that a module references:
/// flang and Intel Fortran would export those.
pub fn make_private(declarations: String) -> String {
    let is_declaration = |line: &&str| ["INTEGER", "REAL", "DOUBLE", "CHARACTER"].iter().any(|t| line.starts_with(t));
    let names = declarations.lines().map(str::trim).filter(is_declaration).filter_map(|line| line.split('@').nth(1));
    let private = statements(names.map(|name| format!("PRIVATE @{}", name.split('(').next().unwrap_or_default())));
    let intrinsics =
        ["INTRINSIC", "PRIVATE"].map(|keyword| format!("{keyword} ACHAR,MOD,SELECTED_REAL_KIND,STORAGE_SIZE"));
    statements(intrinsics) + &declarations + &private
}
