//! All that the wrappers and the CMake package know about particular Fortran compilers.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use morphmpi_codegen::fortran::dialect::Dialect;
use morphmpi_codegen::fortran::include::Variant;

use crate::install::joined;

/// The names of the known compilers, in the order that `mpifort` tries them.
pub const USUAL_COMPILERS: &[&str] = &["gfortran", "ifx", "flang", "flang-new", "ifort"];

/// The starts of the options that change default kinds, or the value of `.TRUE.`, as gfortran and flang spell them.
pub const GNU_KIND_OPTIONS: &[&str] =
    &["-fdefault-", "-fno-default-", "-finteger-4-", "-freal-4-", "-freal-8-", "-flarge-sizes"];
const INTEL_KIND_OPTIONS: &[&str] =
    &["-i2", "-i4", "-i8", "-r8", "-r16", "-autodouble", "-standard-semantics", "-nofpscomp"];
/// Intel's options of the same effect that take a value.
const INTEL_KIND_OPTIONS_WITH_VALUE: &[&str] = &["-integer-size", "-real-size", "-double-size", "-fpscomp"];
/// The starts of those among them all that set the width of the default integer.
const INTEGER_OPTIONS: &[&str] = &["-fdefault-integer-", "-fno-default-integer-", "-i"];
/// The sentinels' `BIND(C)` common blocks hold default integers, which `-Wall` would warn of in the user's file.
pub const GNU_WARNING_OPTION: &str = "-Wno-c-binding-type";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Gnu {
        major: u32,
    },
    /// ifx, and classic ifort, which has the same conventions.
    Intel,
    Flang,
    /// Any unknown compiler: most take gfortran's spellings, and the rest Intel's.
    Other,
}

impl Family {
    /// Recognises a compiler by what it prints for `--version`.
    pub fn of(version: &str) -> Self {
        if version.contains("(IFX)") || version.contains("(IFORT)") {
            return Self::Intel;
        }
        if version.contains("flang version") || version.contains("flang-new version") {
            return Self::Flang;
        }
        // The vendor's text in brackets is free-form; GCC's own number follows it.
        let gnu_number = version.lines().find(|line| line.starts_with("GNU Fortran")).and_then(|line| {
            let mut after_brackets = line.split(") ").skip(1);
            after_brackets.find_map(|text| text.split_once('.')?.0.parse().ok())
        });
        gnu_number.map_or(Self::Other, |major| Self::Gnu { major })
    }

    /// What every compile needs.
    pub fn flags(self) -> &'static [&'static str] {
        match self {
            // mpif.h has no interfaces, so from version 10 one routine given two types of buffer is an error.
            Self::Gnu { major: 10.. } => &["-fallow-argument-mismatch", GNU_WARNING_OPTION],
            Self::Gnu { major: 8.. } => &[GNU_WARNING_OPTION],
            // -stand would warn of mpif.h's directives and of two of its constants, and no directive silences that.
            Self::Intel => &["-diag-disable=6188,6473,7025"],
            _ => &[],
        }
    }

    /// `sees_flags` is false where the build compiles with flags of its own, so that the kinds may differ.
    pub fn select_dialect(self, sees_flags: bool) -> Dialect {
        match self {
            Self::Gnu { major: 12.. } => Dialect::Gfortran12,
            Self::Gnu { major: 9.. } => Dialect::Gfortran9,
            Self::Gnu { major: 8 } => Dialect::Gfortran8,
            Self::Intel => Dialect::Intel { with_types: !sees_flags },
            Self::Flang => Dialect::Flang,
            _ => Dialect::Other,
        }
    }

    pub fn select_include_variant(self, args: &[OsString]) -> Variant {
        match self {
            Self::Gnu { major: 9.. } => Variant::Gfortran9,
            Self::Gnu { major: 8 } => Variant::Gfortran8(if has_wide_integers(args) { 8 } else { 4 }),
            Self::Intel => Variant::Intel,
            Self::Flang => Variant::Flang,
            _ => Variant::Portable,
        }
    }

    /// Picks out of a command line the arguments that the modules must be built with too, in their order. A program
    /// with `native_integers` passes 4-byte ones to MPI, whatever its default.
    pub fn module_flags(self, args: &[OsString], native_integers: bool) -> Vec<String> {
        let mut flags = Vec::new();
        let mut args = args.iter().filter_map(|arg| arg.to_str()).peekable();
        while let Some(arg) = args.next() {
            let (spelling, before) = (arg.replace('_', "-"), flags.len());
            let intel = !matches!(self, Self::Gnu { .. });
            if GNU_KIND_OPTIONS.iter().any(|start| arg.starts_with(start)) || intel && INTEL_KIND_OPTIONS.contains(&arg)
            {
                flags.push(arg);
            } else if intel && INTEL_KIND_OPTIONS_WITH_VALUE.iter().any(|start| spelling.starts_with(start)) {
                flags.push(arg);
                // The value of -fpscomp may be left out, and a file or an option may follow instead.
                flags.extend(args.next_if(|value| value.chars().all(|c| c.is_ascii_alphanumeric() || c == ',')));
            }
            // The modules' callback interfaces depend on how a VALUE argument is passed.
            if intel && arg == "-assume" {
                flags.extend(
                    args.next_if(|value| value.contains("std_value")).into_iter().flat_map(|value| [arg, value]),
                );
            }
            if native_integers && INTEGER_OPTIONS.iter().any(|start| arg.starts_with(start)) {
                flags.truncate(before);
            }
        }
        flags.into_iter().map(String::from).collect()
    }

    /// Files from which the compiler at `program` takes more options.
    pub fn option_files(self, program: &Path) -> Vec<PathBuf> {
        match self {
            Self::Intel => {
                let named = ["IFXCFG", "IFORTCFG"].into_iter().filter_map(env::var_os);
                named.chain([joined(program, ".cfg")]).map(PathBuf::from).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Whether `args` ask for 8-byte default integers, in any compiler's spelling.
pub fn has_wide_integers(args: &[OsString]) -> bool {
    let flags = Family::Other.module_flags(args, false);
    let last = flags.iter().rposition(|flag| INTEGER_OPTIONS.iter().any(|start| flag.starts_with(start)));
    let is_wide = |index: usize| match &*flags[index] {
        "-i8" | "-fdefault-integer-8" => true,
        flag => flag.starts_with("-integer") && flags[index..].iter().take(2).any(|flag| flag.ends_with("64")),
    };
    last.is_some_and(is_wide) || flags.iter().any(|flag| flag == "-finteger-4-integer-8")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compilers_are_recognised_by_their_version_text() {
        for (text, family) in [
            ("GNU Fortran (Debian 12.2.0-14+deb12u1) 12.2.0\nCopyright (C) 2022", Family::Gnu { major: 12 }),
            ("GNU Fortran (GCC) 8.5.0 20210514 (Red Hat 8.5.0-22)", Family::Gnu { major: 8 }),
            ("GNU Fortran (crosstool-NG 1.24 (local)) 9.3.0", Family::Gnu { major: 9 }),
            ("ifx (IFX) 2026.2.0 20261001", Family::Intel),
            ("ifort: remark #10448: deprecated\nifort (IFORT) 2021.13.0 20240602", Family::Intel),
            ("Debian flang-new version 19.1.7 (3~deb12u1)", Family::Flang),
            ("nvfortran 24.1-0 64-bit target on x86-64 Linux", Family::Other),
        ] {
            assert_eq!(Family::of(text), family, "{text}");
        }
    }

    #[test]
    fn old_gfortran_is_not_given_flags_that_it_lacks() {
        assert!(!Family::Gnu { major: 9 }.flags().contains(&"-fallow-argument-mismatch"));
        assert!(Family::Gnu { major: 10 }.flags().contains(&"-fallow-argument-mismatch"));
    }

    #[test]
    fn the_last_integer_flag_decides() {
        let is_wide = |line: &str| has_wide_integers(&line.split(' ').map(OsString::from).collect::<Vec<_>>());
        assert!(
            ["-i4 a.o -i8", "-integer-size 64 -ipo", "-integer_size=64", "-fdefault-integer-8"]
                .into_iter()
                .all(is_wide)
        );
        assert!(!["-i8 -integer-size 32", "-i4 -real-size 64", "-fdefault-real-8"].into_iter().any(is_wide));
    }

    #[test]
    fn only_kind_flags_reach_the_modules() {
        let picked = |family: Family, line: &str| {
            family.module_flags(&line.split(' ').map(OsString::from).collect::<Vec<_>>(), false).join(" ")
        };
        assert_eq!(
            picked(Family::Gnu { major: 12 }, "-O2 -fdefault-real-8 -c a.f -fdefault-double-8 -fPIC"),
            "-fdefault-real-8 -fdefault-double-8"
        );
        assert_eq!(
            picked(Family::Intel, "-real-size 64 -O2 -i8 -ipo -integer_size 32 -fpscomp a.f -fpscomp logicals"),
            "-real-size 64 -i8 -integer_size 32 -fpscomp -fpscomp logicals"
        );
        assert_eq!(Family::Intel.module_flags(&["-integer-size", "64", "-r8", "-i8"].map(Into::into), true), ["-r8"]);
    }
}
