//! Default kinds that a flag has promoted: what is followed, what needs a setting, and what is refused.

use morphmpi_tests::*;

use crate::mixed::{caller, host, library};

/// The settings act above the backend, so any one shows them.
fn job(program: &Program) -> Job {
    backends()[0].job(2, program)
}

/// What a job prints when it stops for want of the integer setting.
const INTEGER_CHOICE: [&str; 3] = ["MORPHMPI_INTEGER_KINDS=native", "a solver from a native MPI", "promoted"];

fn wide(compiler: Compiler, binding: Binding) -> Variant {
    Variant::new(compiler, binding, Kinds::Integer8)
}

#[test]
fn large_values_are_never_cut() {
    let selected = variants().into_iter().filter(|variant| variant.kinds == Kinds::Integer8);
    each(selected, |variant| Program::fortran("kinds/large_values", variant).passes_over(variant.backends(), 2));
}

#[test]
fn narrow_arguments_need_the_native_setting() {
    each(compilers(), |compiler| {
        let build = |name| Build::fortran(name, wide(compiler, Binding::Mpif));
        let source = ["fortran/kinds/narrow_arguments.F90"];
        let mut unset = build("narrow").sources(&source);
        let warning = unset.attempt().succeeds().stderr;
        assert!(warning.contains("-morphmpi-integer-kinds=native"), "{warning}");
        let program = Program { settings: &[], ..build("narrow").sources(&source).program() };
        job(&program).run().fails_with(&INTEGER_CHOICE);
        let promoted = job(&program).env("MORPHMPI_INTEGER_KINDS", "promoted").run();
        promoted.fails_with(&["MPI_Allreduce", "upper half", "MORPHMPI_INTEGER_KINDS=native"]);
        job(&program).env("MORPHMPI_INTEGER_KINDS", "native").passes();
        job(&program).env("MORPHMPI_INTEGER_KINDS", "small").run().fails_with(&["MORPHMPI_INTEGER_KINDS", "native"]);
        let by_option = build("narrow-linked").args(["-morphmpi-integer-kinds=native"]);
        for build in [by_option, build("narrow-variable").env("MORPHMPI_INTEGER_KINDS", " Native ")] {
            job(&Program { settings: &[], ..build.sources(&source).program() }).passes();
        }
    });
}

#[test]
fn wide_calls_with_no_interface_need_a_setting() {
    each(compilers(), |compiler| {
        let build =
            |name| Build::fortran(name, wide(compiler, Binding::Mpi)).sources(&["fortran/kinds/no_interface.F90"]);
        let link = |name| Build::fortran(name, Variant::plain(compiler, Binding::Mpi));
        let object = build("no-interface-object").object();
        for program in [build("no-interface").program(), link("no-interface-linked").args([&object]).program()] {
            job(&program).run().fails_with(&INTEGER_CHOICE);
            job(&program).env("MORPHMPI_INTEGER_KINDS", "promoted").passes();
        }
        let narrow = library("no-interface", Variant::plain(compiler, Binding::Mpif)).object();
        let mixed = link("no-interface-mixed").args([object, narrow]).program();
        job(&mixed).env("MORPHMPI_INTEGER_KINDS", "promoted").run().fails_with(&["cannot be told apart"]);
    });
}

#[test]
fn a_failed_compile_with_wide_integers_names_the_choice() {
    let build = Build::fortran("modules-unset", wide(compilers()[0], Binding::Mpi));
    build.sources(&["fortran/modules/narrow.F90"]).attempt().fails_with(&["-morphmpi-integer-kinds=native"]);
}

#[test]
fn mixed_widths_through_the_include_file_are_refused() {
    let refusal = ["morphmpi: ", "mpif.h", "INTEGER"];
    let plugin_host = host("widths-host");
    each(compilers(), |compiler| {
        let variants = [Variant::plain(compiler, Binding::Mpif), wide(compiler, Binding::Mpif)];
        let linked = caller("widths", variants[1], library("widths", variants[0]).object());
        job(&linked).run().fails_with(&refusal);
        let [narrow, wide] = variants.map(|variant| library("widths-plugin", variant).shared_library());
        let create_job = || job(&plugin_host).env("MORPHMPI_INTEGER_KINDS", "promoted");
        create_job().arg(&wide).passes();
        create_job().arg(&narrow).arg(&wide).run().fails_with(&refusal);
        create_job().arg(&wide).arg(&narrow).run().fails_with(&refusal);
    });
}

#[test]
fn mixed_widths_through_the_modules_work() {
    each(compilers(), |compiler| {
        each(Binding::ALL, |&binding| {
            let name = format!("module-widths-{binding}");
            let narrow = library(&name, Variant::plain(compiler, binding)).object();
            let own = if binding == Binding::Mpi { Binding::Mpi } else { Binding::MpiF08 };
            job(&caller(&name, wide(compiler, own), narrow)).passes();
        });
    });
}

#[test]
fn promoted_reals_are_never_guessed() {
    each(compilers(), |compiler| {
        let build = |name: &str, flags: &[&str]| {
            let build = Build::fortran(name, Variant::new(compiler, Binding::Mpif, Kinds::Real8)).args(flags);
            Program { settings: &[], ..build.sources(&["fortran/checks.F90", "fortran/kinds/reals.F90"]).program() }
        };
        let program = build("reals", &[]);
        job(&program).arg("unused").passes();
        job(&program).arg("native").run().fails_with(&[
            "MPI_REAL",
            "Set MORPHMPI_REAL_KINDS=native",
            "a solver from a native MPI",
            "promoted",
        ]);
        job(&program).env("MORPHMPI_REAL_KINDS", "big").arg("native").run().fails_with(&["MORPHMPI_REAL_KINDS", "big"]);
        for meaning in ["native", "promoted"] {
            job(&program).env("MORPHMPI_REAL_KINDS", meaning).arg(meaning).passes();
            let linked = build(&format!("reals-{meaning}"), &[&format!("-morphmpi-real-kinds={meaning}")]);
            job(&linked).arg(meaning).passes();
        }
    });
}

#[test]
fn a_library_without_the_flag_keeps_its_own_reals() {
    each(compilers(), |compiler| {
        let plain = library("real-mix", Variant::plain(compiler, Binding::Mpif)).object();
        job(&caller("real-mix", Variant::new(compiler, Binding::Mpif, Kinds::Real8), plain)).passes();
    });
}
