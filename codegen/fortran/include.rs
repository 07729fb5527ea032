//! `mpif.h` and `morphmpif.h`.
//!
//! Both source forms must read them at any line length, so a statement starts in column 7, ends by column 72 and is
//! never continued. `BLOCK DATA` must accept them, so they have no `EXTERNAL` and no interface: a predefined callback
//! is a variable that the library knows by its address. A separate `cpp` must leave them intact, so they have no `//`.

use super::kinds::{self, Inquiry};
use super::procedure::WIDTHS;
use super::sentinels::Blocks;
use super::{declarations, fill, list_name_prefixes, spell, template};
use crate::File;
use crate::model::{Api, Call, Kind, PREFIXED, STANDARD};

/// The include files for one group of compilers. Only the portable ones reserve a name, or reference a function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variant {
    Portable,
    /// For gfortran 8, with a default integer of this width.
    Gfortran8(u32),
    Gfortran9,
    Flang,
    Intel,
}

impl Variant {
    /// The directory of its files, relative to the install's `include`.
    pub fn get_directory(self) -> String {
        match self {
            Self::Portable => String::new(),
            Self::Gfortran8(width) => format!("morphmpi-gfortran8-integer{width}"),
            Self::Gfortran9 => "morphmpi-gfortran".into(),
            Self::Flang => "morphmpi-flang".into(),
            Self::Intel => "morphmpi-intel".into(),
        }
    }

    fn get_inquiry(self) -> Inquiry {
        match self {
            Self::Portable => Inquiry::Intrinsics,
            Self::Gfortran8(width) => Inquiry::FixedWidth(width),
            Self::Gfortran9 | Self::Flang => Inquiry::TypeParameter { has_half_reals: self == Self::Flang },
            Self::Intel => Inquiry::Intel,
        }
    }

    /// A module that includes the file exports the name as a variable unless something marks it as a function, and
    /// `BLOCK DATA` forbids `EXTERNAL`.
    fn declare_function(self, index: usize, name: &str, call: &Call) -> Vec<String> {
        let of_type = if call.returns == Some(Kind::Double) { "REAL(8)" } else { "INTEGER(8)" };
        let reference = format!("{name}({})", vec!["0_8"; call.params.len()].join(","));
        let (declaration, value) = match self {
            Self::Flang | Self::Intel => return vec![format!("PROCEDURE({of_type}) {name}")],
            // The name's own bounds override the attribute. So gfortran parses the reference, and never resolves it.
            Self::Gfortran8(_) | Self::Gfortran9 => (format!(",DIMENSION({reference})::@X{index}_(1)"), "0".into()),
            Self::Portable => (format!(" @X{index}_"), format!("STORAGE_SIZE({reference})")),
        };
        vec![format!("{of_type} {name}"), format!("INTEGER{declaration}"), format!("PARAMETER(@X{index}_={value})")]
    }
}

pub fn generate_files(api: &Api) -> Vec<File> {
    let variants = [Variant::Portable, Variant::Gfortran9, Variant::Flang, Variant::Intel];
    let generate = |variant: Variant| {
        [("mpif.h", STANDARD), ("morphmpif.h", PREFIXED)]
            .map(|(name, prefix)| (format!("include/{}/{name}", variant.get_directory()), source(api, prefix, variant)))
    };
    variants.into_iter().chain(WIDTHS.map(Variant::Gfortran8)).flat_map(generate).collect()
}

fn source(api: &Api, prefix: &str, variant: Variant) -> String {
    let blocks = Blocks { in_module: false };
    let functions = api.calls().filter(|call| call.in_fortran() && call.returns.is_some());
    let functions = functions
        .flat_map(|call| list_name_prefixes(prefix).iter().map(move |name_prefix| (name_prefix, call)))
        .enumerate();
    let functions = functions.flat_map(|(index, (name_prefix, call))| {
        variant.declare_function(index, &format!("{name_prefix}@{}", call.name.to_uppercase()), call)
    });
    let parts = [
        ("kinds", &*kinds::declare(variant.get_inquiry())),
        ("common", &declarations::common(api, false, false)),
        ("label", &kinds::declare_label('f', variant.get_inquiry())),
        ("handles", &declarations::handles(api, false)),
        ("statuses", &blocks.status_arrays()),
        ("procedures", &(blocks.callbacks(api) + &declarations::statements(functions))),
    ];
    let text = spell(&fill(template!("mpif.h.in"), &parts), prefix);
    assert_eq!(text.lines().find(|line| line.len() > 72), None, "fixed form ends at column 72");
    text
}
