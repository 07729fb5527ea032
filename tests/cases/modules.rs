//! What `use mpi` and `use mpi_f08` add to `mpif.h`: array sections, checked arguments and specific names.

use morphmpi_tests::*;

/// Each compiler's descriptors, both modules and both widths.
fn module_variants() -> Vec<Variant> {
    variants().into_iter().filter(|variant| variant.binding != Binding::Mpif).collect()
}

fn with_checks(name: &str, variant: Variant, flags: &[&str]) -> Program {
    let sources = ["fortran/checks.F90", &format!("fortran/modules/{name}.F90")];
    Build::fortran(&format!("modules-{name}"), variant).args(flags).sources(&sources).program()
}

/// What is tested with it acts above the backend, so any one shows it.
fn job(program: &Program) -> Job {
    backends()[0].job(2, program)
}

#[test]
fn sections() {
    each(module_variants(), |variant| with_checks("sections", variant, &["-O2"]).passes_over(variant.backends(), 2));
}

#[test]
fn sections_in_windows_and_files() {
    each(module_variants(), |variant| with_checks("remote_sections", variant, &[]).passes_over(variant.backends(), 2));
}

#[test]
fn legacy_arguments() {
    each(compilers(), |compiler| {
        let flags: &[&str] = if compiler == Compiler::Gfortran { &["-fcray-pointer"] } else { &[] };
        job(&with_checks("legacy_arguments", Variant::plain(compiler, Binding::Mpi), flags)).passes();
    });
}

#[test]
fn the_interfaces_of_mpi_f08() {
    each(compilers(), |compiler| {
        each([Kinds::Default, Kinds::Integer8], |kinds| {
            job(&with_checks("interfaces", Variant::new(compiler, Binding::MpiF08, kinds), &[])).passes();
        });
    });
}

#[test]
fn a_profiler_intercepts_the_specific_names() {
    each(compilers(), |compiler| {
        // flang 19 defines a procedure with an assumed-rank argument only on request.
        let flags: &[&str] = if compiler == Compiler::Flang { &["-mmlir", "-allow-assumed-rank"] } else { &[] };
        each([Binding::Mpi, Binding::MpiF08], |binding| {
            job(&with_checks("profiler", Variant::plain(compiler, binding), flags)).passes();
        });
    });
}

#[test]
fn a_profiler_of_mpif_h_sees_every_call_of_use_mpi() {
    let object = Build::c("fortran-profiler").sources(&["c/tools/fortran_profiler.c"]).object();
    let archive = object.with_extension("a");
    command("ar").arg("rc").args([&archive, &object]).run().succeeds();
    each(list_toolchains(), |toolchain| {
        let build = toolchain.start_build("modules-profiled", Binding::Mpi, Kinds::Default);
        let program = build.sources(&["fortran/checks.F90", "fortran/modules/profiled.F90"]).args([&archive]).program();
        job(&program).passes().prints(&["profiled 6 calls with a sum of 20226"]);
    });
}

#[test]
fn an_array_that_intel_fortran_would_misplace_does_not_build() {
    let source = scratch("modules-misplaced-source").join("halo.F90");
    let text = "subroutine post(a, request)\nuse binding\nreal :: a(0:*)\ninteger :: request, e\n\
                call MPI_Isend(a, 1, MPI_REAL, 0, 0, MPI_COMM_WORLD, request, e)\nend\nend\n";
    std::fs::write(&source, text).unwrap();
    each(compilers(), |compiler| {
        for binding in [Binding::Mpif, Binding::Mpi] {
            let build = Build::fortran("modules-misplaced", Variant::plain(compiler, binding));
            let outcome = build.sources(&["fortran/checks.F90"]).args([&source]).attempt();
            match (compiler, binding) {
                (Compiler::Ifx, Binding::Mpi) => {
                    outcome.fails_with(&["halo.F90:5", "`a`", "MPI_Isend", "first element"])
                }
                _ => outcome.succeeds(),
            };
        }
    });
}

#[test]
fn the_subsets_of_mpi_f08() {
    each(compilers(), |compiler| {
        job(&with_checks("f08_subsets", Variant::plain(compiler, Binding::MpiF08), &[])).passes();
    });
}

#[test]
fn mistakes_do_not_compile() {
    let mistakes = [
        "WRONG_HANDLE",
        "INTEGER_HANDLE",
        "WRONG_TYPE",
        "WRONG_STATUS",
        "WRONG_INTENT",
        "WRONG_COMPARISON",
        "NO_IERROR",
        "NO_IERROR_AFTER_BUFFER",
    ];
    each(compilers(), |compiler| {
        let build = |mistake: &str| {
            let build = Build::fortran("modules-mistakes", Variant::plain(compiler, Binding::MpiF08));
            build.args(["-c", &format!("-D{mistake}")]).sources(&["fortran/modules/mistakes.F90"]).attempt()
        };
        build("NONE").succeeds();
        each(mistakes, |mistake| drop(build(mistake).fails_with(&["mistakes.F90"])));
    });
}

/// Builds `default_reals.F90` with `kinds`, against the modules of `module_kinds`.
fn with_other_module(compiler: Compiler, kinds: Kinds, module_kinds: Kinds) -> Build {
    let modules = tool("morphmpi").arg("modules").arg(compiler.command()).args(compiler.flags(module_kinds)).run();
    let folder = format!("-I{}", modules.succeeds().stdout.trim_end());
    // The check reads a descriptor, which Intel Fortran's `use mpi` passes only to the calls that retain a buffer.
    let binding = if compiler == Compiler::Ifx { Binding::MpiF08 } else { Binding::Mpi };
    let build = Build::fortran("modules-other-kinds", Variant::new(compiler, binding, kinds));
    build.args(["-morphmpi-no-modules", &folder]).sources(&["fortran/modules/default_reals.F90"])
}

#[test]
fn gfortran_selects_the_modules_for_flags_that_a_query_lacked() {
    each(list_toolchains().into_iter().filter(|toolchain| toolchain.compiler == Compiler::Gfortran), |toolchain| {
        let query = |option| {
            let output = tool("mpifort").env("MORPHMPI_FC", &toolchain.command).arg(option).run().succeeds().stdout;
            output.split_whitespace().map(String::from).collect::<Vec<_>>()
        };
        for kinds in [Kinds::Real8, Kinds::Integer8] {
            let program = Program { path: scratch(&format!("queried-{toolchain}-{kinds}")).join("sum"), settings: &[] };
            let mut compile = command(&toolchain.command);
            compile.args(Compiler::Gfortran.flags(kinds)).args(query("-showme:compile")).arg("-o").arg(&program.path);
            compile.arg(repository().join("tests/fortran/modules/default_reals.F90"));
            compile.args(query("-showme:link")).run().succeeds();
            job(&program).env("MORPHMPI_REAL_KINDS", "promoted").arg("derived").run().prints(&["sum 3.0 3.0"]);
            if kinds == Kinds::Real8 {
                job(&program).run().fails_with(&["MPI_REAL", "MORPHMPI_REAL_KINDS=native"]);
            }
        }
    });
}

#[test]
fn a_module_of_other_kinds_gives_no_wrong_value() {
    each(compilers().into_iter().filter(|compiler| *compiler != Compiler::Gfortran), |compiler| {
        for (kinds, module_kinds) in [(Kinds::Integer8, Kinds::Default), (Kinds::Default, Kinds::Integer8)] {
            with_other_module(compiler, kinds, module_kinds).attempt().fails_with(&["default_reals.F90"]);
        }
        for (kinds, module_kinds) in [(Kinds::Real8, Kinds::Default), (Kinds::Default, Kinds::Real8)] {
            let program = with_other_module(compiler, kinds, module_kinds).program();
            let outcome = job(&program).env("MORPHMPI_REAL_KINDS", "promoted").run();
            outcome.fails_with(&["MPI_Allreduce", "MPI_REAL", "MPI_Fortran_COMPILER_FLAGS"]);
            let derived = job(&program).env("MORPHMPI_REAL_KINDS", "promoted").arg("derived").run();
            derived.fails_with(&["MPI_Bcast", "MPI_REAL", "MPI_Fortran_COMPILER_FLAGS"]);
        }
        let program = with_other_module(compiler, Kinds::Default, Kinds::Real8).program();
        let outcome = job(&program).env("MORPHMPI_REAL_KINDS", "native").arg("derived").run().succeeds();
        assert!(outcome.stdout.contains("sum 3.0 3.0"), "{outcome}");
    });
}

#[test]
fn an_unknown_descriptor_is_refused() {
    let program = Build::c("foreign-descriptor").sources(&["c/foreign_descriptor.c"]).program();
    job(&program).run().fails_with(&["MPI_Send", "descriptor", "0x77", "mpif.h"]);
}

#[test]
fn operations_in_either_of_intels_conventions() {
    for convention in ["std_value", "nostd_value"].into_iter().filter(|_| compilers().contains(&Compiler::Ifx)) {
        let build =
            Build::fortran(convention, Variant::plain(Compiler::Ifx, Binding::MpiF08)).args(["-assume", convention]);
        job(&build.sources(&["fortran/checks.F90", "fortran/callbacks.F90"]).program()).passes();
    }
}

#[test]
fn native_integers_select_the_narrow_modules() {
    let build = Build::fortran("modules-native", Variant::new(compilers()[0], Binding::Mpi, Kinds::Integer8));
    let program = build.args(["-morphmpi-integer-kinds=native"]).sources(&["fortran/modules/narrow.F90"]).program();
    job(&program).passes();
}
