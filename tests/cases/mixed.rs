//! Programs made of several languages, bindings or binaries.

use std::path::PathBuf;

use morphmpi_tests::{Binding, Build, Compiler, Program, Variant, backends, compilers, each, variants};

pub fn library(name: &str, variant: Variant) -> Build {
    Build::fortran(&format!("{name}-library"), variant).sources(&["fortran/mixed/library.F90"])
}

/// A Fortran program that calls a build of [`library`].
pub fn caller(name: &str, variant: Variant, library: PathBuf) -> Program {
    Build::fortran(name, variant).sources(&["fortran/checks.F90", "fortran/mixed/caller.F90"]).args([library]).program()
}

/// A C program that opens the builds of [`library`] that it is given.
pub fn host(name: &str) -> Program {
    Build::c(name).sources(&["c/check.c", "c/mixed/host.c"]).args(["-ldl"]).program()
}

#[test]
fn sentinels_in_a_shared_library() {
    each(variants(), |variant| {
        caller("shared", variant, library("shared", variant).shared_library()).passes_over(variant.backends(), 2);
    });
}

#[test]
fn sentinels_in_private_plugins_under_a_c_main() {
    let program = host("plugin-host");
    let mut plugins = Vec::new();
    for compiler in compilers() {
        let build = |&binding| library("plugin", Variant::plain(compiler, binding)).shared_library();
        plugins.extend(Binding::ALL.iter().map(build));
    }
    each(backends(), |backend| {
        drop(plugins.iter().fold(backend.job(2, &program), |job, plugin| job.arg(plugin)).passes());
    });
}

#[test]
fn c_and_all_three_bindings_with_either_main() {
    let checks = Build::c("languages-checks").sources(&["c/check.c"]).object();
    each(compilers(), |compiler| {
        each(["C_MAIN", "FORTRAN_MAIN"], |main| {
            let (name, define) = (format!("languages-{main}"), format!("-D{main}"));
            let c_half = Build::c(&name).args([&define]).sources(&["c/mixed/languages.c"]).object();
            let build = Build::fortran(&name, Variant::plain(compiler, Binding::Mpif)).args([&define]);
            let build = build.args((compiler == Compiler::Ifx && main == "C_MAIN").then_some("-nofor-main"));
            build.sources(&["fortran/mixed/languages.F90"]).args([&c_half, &checks]).program().passes_everywhere(2);
        });
    });
}
