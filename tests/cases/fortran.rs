//! The Fortran bindings: each chapter in every variant, and the ways in which old code is built.

use morphmpi_tests::*;

/// Declares a test for each program in `tests/fortran/` that every variant must pass on two ranks.
macro_rules! programs {
    ($($name:ident,)*) => {$(
        #[test]
        fn $name() {
            each(variants(), |variant| Program::fortran(stringify!($name), variant).passes_over(variant.backends(), 2));
        }
    )*};
}

programs! {
    callbacks,
    collectives,
    communicators,
    datatypes,
    environment,
    messages,
    prefixed,
}

const LEGACY: [&str; 2] = ["fortran/checks.F90", "fortran/legacy.f"];

#[test]
fn mpi_1_in_fixed_form() {
    each(compilers(), |compiler| {
        each([Kinds::Default, Kinds::Integer8], |kinds| {
            let variant = Variant::new(compiler, Binding::Mpif, kinds);
            Build::fortran("legacy", variant).sources(&LEGACY).program().passes_over(variant.backends(), 2);
        });
    });
}

#[test]
fn other_manglings() {
    each(compilers(), |compiler| {
        let choices: &[&[&str]] = match compiler {
            Compiler::Gfortran => &[&["-fno-underscoring"], &["-fsecond-underscore"]],
            Compiler::Flang => &[&["-fno-underscoring"]],
            Compiler::Ifx => &[&["-names", "uppercase"]],
        };
        for flags in choices {
            let name = flags.concat();
            for (binding, sources) in
                [(Binding::Mpif, LEGACY), (Binding::MpiF08, ["fortran/checks.F90", "fortran/callbacks.F90"])]
            {
                let variant = Variant::plain(compiler, binding);
                let build = Build::fortran(&format!("mangled{name}"), variant).args(*flags);
                build.sources(&sources).program().passes_over(variant.backends(), 2);
            }
        }
    });
}

#[test]
fn the_include_file_in_every_form() {
    each(list_toolchains(), |toolchain| {
        let choices: &[&str] = match toolchain.compiler {
            Compiler::Gfortran => &[
                "-ffixed-line-length-72 -std=f2008 -Wall",
                "-ffixed-line-length-80 -std=legacy",
                "-ffixed-line-length-132",
                "-ffixed-line-length-none",
                "-ffree-form -std=f2008 -Wall",
            ],
            Compiler::Flang => &["-ffixed-line-length=72", "-ffixed-line-length=132", "-ffree-form"],
            Compiler::Ifx => &["-stand f08", "-extend-source 132", "-free"],
        };
        each(choices, |flags| {
            let build = toolchain.start_build("include-places", Binding::Mpif, Kinds::Default);
            let mut build = build.args(flags.split(' ')).args(["-c"]).sources(&["fortran/include_places.f"]);
            let outcome = build.attempt().succeeds();
            assert!(!outcome.stderr.contains("mpif.h"), "the include file drew a warning: {outcome}");
        });
    });
}

#[test]
fn no_name_is_reserved_and_no_procedure_is_referenced() {
    each(list_toolchains(), |toolchain| {
        let warnings = match toolchain.compiler {
            Compiler::Gfortran => {
                "-std=f2008 -pedantic -Wall -Wextra -Wno-unused-parameter -Wconversion -Wimplicit-interface -Werror"
            }
            Compiler::Flang => "-pedantic -Werror",
            Compiler::Ifx => "-warn all,nounused,errors",
        };
        let builds = Binding::ALL.iter().map(|&binding| (binding, Kinds::Default));
        for (binding, kinds) in builds.chain([(Binding::Mpif, Kinds::Integer8)]) {
            // `start_build` turns the warnings off for mpif.h.
            let (directory, compiler) =
                (scratch(&format!("own-names-{toolchain}-{binding}-{kinds}")), toolchain.compiler);
            let mut mpifort = tool("mpifort");
            mpifort.current_dir(&directory).env("MORPHMPI_FC", &toolchain.command).args(warnings.split(' '));
            mpifort.args(compiler.flags(kinds)).args((compiler == Compiler::Ifx).then_some("-static-intel"));
            mpifort.arg(format!("-DBINDING_{}", binding.to_string().to_uppercase()));
            mpifort.arg(repository().join("tests/fortran/own_names.F90")).run().succeeds();
            command(directory.join("a.out")).run().succeeds();
        }
    });
}

#[test]
fn every_include_file_survives_the_c_preprocessor() {
    let paths = command("find").arg(prefix().join("include")).args(["-name", "*mpif.h"]).run().succeeds().stdout;
    assert!(paths.lines().count() > 2, "{paths}");
    each(paths.lines(), |path| {
        let preprocessed = command("cpp").args(["-P", "-Werror", path]).run().succeeds().stdout;
        let original = std::fs::read_to_string(path).unwrap();
        assert!(preprocessed.split_whitespace().eq(original.split_whitespace()), "cpp changed {path}");
    });
}

#[test]
fn floating_point_traps() {
    // flang has no flag for them.
    for (compiler, flag) in [(Compiler::Gfortran, "-ffpe-trap=invalid,zero,overflow"), (Compiler::Ifx, "-fpe0")] {
        if compilers().contains(&compiler) {
            let build = Build::fortran("floating-traps", Variant::plain(compiler, Binding::Mpif)).args([flag]);
            build.sources(&["fortran/checks.F90", "fortran/floating_traps.F90"]).program().passes_everywhere(2);
        }
    }
}
