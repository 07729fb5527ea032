//! MorphMPI compiled against one MPI. Each test that does so rebuilds the library, so CI ignores them.

use std::path::Path;

use morphmpi_tests::*;

const MPICC: &str = "MORPHMPI_LINKED_MPICC";

/// Runs programs that were built with the ordinary install over the linked one.
fn serves_earlier_programs(name: &str, linked: &Path, launcher: &Backend, description: &str) {
    let libraries = linked.join("lib");
    let job =
        |backend: &Backend, ranks, program: &Program| backend.job(ranks, program).env("LD_LIBRARY_PATH", &libraries);
    let build = |source: &str| {
        Build::c(&format!("{name}-{}", source.replace('/', "-")))
            .sources(&["c/check.c", &format!("c/{source}.c")])
            .program()
    };

    let report = build("loading/report");
    let names = |outcome: Outcome, backend| assert!(outcome.stdout.contains(&format!(" over {backend}")), "{outcome}");
    names(job(launcher, 2, &report).passes(), description);
    names(job(launcher, 2, &report).env("MORPHMPI_BACKEND", "linked").passes(), description);
    names(command(&report.path).env("LD_LIBRARY_PATH", &libraries).run().passes(1), description);
    names(job(&Backend::Builtin, 2, &report).passes(), "the built-in engine");
    let other = if *launcher == Backend::Mpich { Backend::OpenMpi } else { Backend::Mpich };
    job(&other, 2, &report).run().fails_with(&[description, "that MPI's own mpiexec"]);

    for source in ["datatypes", "files", "fortran_types", "point_to_point", "reductions"] {
        job(launcher, 2, &build(source)).passes();
    }
    let variant = Variant::plain(Compiler::Gfortran, Binding::Mpif);
    let fortran = Build::fortran(name, variant).sources(&["fortran/checks.F90", "fortran/collectives.F90"]).program();
    job(launcher, 2, &fortran).passes();
}

#[test]
#[ignore = "rebuilds the library"]
fn open_mpi() {
    let linked = prefix_with("linked-openmpi", &[(MPICC, "mpicc.openmpi".as_ref())]);
    serves_earlier_programs("linked-openmpi", &linked, &Backend::OpenMpi, "Open MPI 4");
}

#[test]
#[ignore = "rebuilds the library"]
fn an_mpi_of_no_known_family() {
    let library = Backend::Mpich.extended("nameless", "c/loading/renamed.c");
    let mpicc = script(library.with_file_name("mpicc"), r#"exec mpicc.mpich -L"$(dirname "$0")" "$@" -lnameless"#);
    let linked = prefix_with("linked-nameless", &[(MPICC, &mpicc)]);
    serves_earlier_programs("linked-nameless", &linked, &Backend::Mpich, "Nameless MPI 1.0");
}

#[test]
#[ignore = "rebuilds the library"]
fn a_static_mpich() {
    let folder = scratch("static-mpich");
    let (archive, flags) = (&*system_library("libmpich.a"), "-lhwloc -lucp -lucs -lm");
    let variables =
        [(MPICC, "mpicc.mpich".as_ref()), ("MORPHMPI_STATIC_MPI", archive), ("MORPHMPI_STATIC_FLAGS", flags.as_ref())];
    let linked = prefix_with("linked-static", &variables);
    let lacks = |binary: &Path, library| {
        let needed = command("ldd").arg(binary).run().succeeds();
        assert!(!needed.stdout.contains(library), "{needed}");
    };

    // Objects that were compiled earlier become a program that holds MorphMPI and the MPI.
    let in_c =
        ["check", "files"].map(|name| Build::c(&format!("static-{name}")).sources(&[&format!("c/{name}.c")]).object());
    let variant = Variant::plain(Compiler::Gfortran, Binding::Mpif);
    let checks = Build::fortran("static-checks", variant).sources(&["fortran/checks.F90"]).object();
    let build = Build::fortran("static-collectives", variant).args(["-I".as_ref(), checks.parent().unwrap()]);
    let in_fortran = [build.sources(&["fortran/collectives.F90"]).object(), checks];
    for (wrapper, objects) in [("mpicc", in_c), ("mpifort", in_fortran)] {
        let program = Program { path: folder.join(format!("by-{wrapper}")), settings: &[] };
        let mut link = command(linked.join("bin").join(wrapper));
        link.args(objects).args(["-morphmpi-static", "-o"]).arg(&program.path).run().succeeds();
        lacks(&program.path, "mpi.so");
        lacks(&program.path, "libmpich");
        Backend::Mpich.job(2, &program).passes();
        Backend::Builtin.job(2, &program).passes();
    }
}

#[test]
fn the_ordinary_build_points_to_this_one() {
    let report = Build::c("unlinked-report").sources(&["c/check.c", "c/loading/report.c"]).program();
    let nameless = Backend::Mpich.extended("unlinked-nameless", "c/loading/renamed.c");
    let run = |setting: &Path| command(&report.path).env("MORPHMPI_BACKEND", setting).run();
    run(&nameless).fails_with(&["Nameless MPI 1.0", "MORPHMPI_LINKED_MPICC"]);
    run("linked".as_ref()).fails_with(&["built against no MPI", "MORPHMPI_LINKED_MPICC"]);
}
