//! Programs in which a library is linked with the backend directly.

use std::path::PathBuf;

use morphmpi_tests::*;

const DEBIAN: [Backend; 2] = [Backend::Mpich, Backend::OpenMpi];

#[test]
fn handles_cross_in_c_whichever_side_starts_mpi() {
    each(DEBIAN, |backend| {
        let build = Build::c(&format!("native-{backend}")).env("MORPHMPI_CC", format!("mpicc.{backend}"));
        let program = build.args(["-morphmpi-prefixed"]).sources(&["c/check.c", "c/native/handles.c"]).program();
        backend.job(2, &program).passes();
        backend.job(2, &program).env("NATIVE_FIRST", "1").passes();
        command(&program.path).arg("datatypes_come_in").run().passes(1);

        let failed_call = backend.job(1, &program).arg("native_error_is_fatal").run().fails_with(&[]);
        assert!(failed_call.stdout.contains("calling") && !failed_call.stdout.contains("continued"), "{failed_call}");

        let other = if backend == Backend::Mpich { Backend::OpenMpi } else { Backend::Mpich };
        other.job(2, &program).run().fails_with(&["is linked with", "that MPI's own mpiexec"]);
        command(&program.path)
            .env("MORPHMPI_BACKEND", other.to_string())
            .run()
            .fails_with(&["linked with another MPI"]);
        Backend::Builtin.job(1, &program).run().fails_with(&["Comm_to_native", "engine has no native handles"]);
    });
}

/// Compiles `sources` under `tests/` against `backend` itself.
fn build_natively(backend: &Backend, name: &str, sources: &[&str], definition: &str) -> PathBuf {
    let output = scratch(name).join(name);
    let mut compile =
        command(if matches!(backend, Backend::Prefix(_)) { "cc".into() } else { format!("mpicc.{backend}") });
    compile
        .args([definition, "-o"])
        .arg(&output)
        .args(sources.iter().map(|path| repository().join("tests").join(path)));
    if let Backend::Prefix(prefix) = backend {
        let prefix = prefix.display();
        compile.args([format!("-I{prefix}/include"), format!("-L{prefix}/lib"), format!("-Wl,-rpath,{prefix}/lib")]);
        compile.arg("-lmpi");
    }
    compile.run().succeeds();
    output
}

#[test]
fn collectives_match_those_of_a_native_program_in_the_job() {
    let sources = ["c/check.c", "c/native/coupled.c"];
    let is_external = |backend: &Backend| !matches!(backend, Backend::Builtin | Backend::Library(_));
    each(backends().into_iter().filter(is_external), |backend| {
        let has_mpi_4_calls = backend != Backend::OpenMpi && !backend.is("mpich3");
        let definition = format!("-DHAS_MPI_4_CALLS={}", u8::from(has_mpi_4_calls));
        let program = Build::c("coupled").args([&definition]).sources(&sources).program();
        let native = build_natively(&backend, "coupled-native", &sources, &definition);
        let run_both = |arguments: &[&str]| {
            let mut job = backend.job(1, &program).env("NATIVE_PROGRAM", &native);
            job.command.args(arguments).args([":", "-n", "1"]).arg(&native).args(arguments);
            job.run().passes(2);
        };
        run_both(&[]);
        // MVAPICH hangs in this call natively.
        if !backend.is("mvapich") {
            run_both(&["create_distributed_graph"]);
        }
        if backend.is("mpich3") || backend.is("mpich5") {
            run_both(&["spawn_child"]);
        }

        if backend == Backend::Mpich {
            let job = backend.job(2, &program).arg("reduce_large_unsigned_values").env("MORPHMPI_SINGLE_PROGRAM", "0");
            job.run().fails_with(&["MPI_Allreduce", "top bit"]);
        }

        // The launcher sees one program here.
        let body = r#"[ "${PMI_RANK:-$PMIX_RANK}" = 0 ] && exec "$2"; exec "$1""#;
        let dispatcher = Program { path: script(program.folder().join("dispatch"), body), settings: &[] };
        backend.job(2, &dispatcher).arg(&native).arg(&program.path).passes();
    });
}

#[test]
fn handles_cross_in_fortran_through_the_cmake_package() {
    each(DEBIAN, |backend| {
        let folder = scratch(&format!("native-cmake-{backend}"));
        let mut configure = command("cmake");
        configure.env("FC", format!("mpifort.{backend}")).env("CMAKE_PREFIX_PATH", prefix());
        configure.arg("-S").arg(repository().join("tests/cmake/prefixed")).arg("-B").arg(&folder).run().succeeds();
        command("cmake").arg("--build").arg(&folder).run().succeeds();
        backend.job(2, &Program { path: folder.join("program"), settings: &[] }).passes();
    });
}
