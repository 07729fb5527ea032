//! Holds the tables in `api/abi` and the shims against real MPIs' headers and libraries.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use morphmpi_codegen::Api;
use morphmpi_codegen::foreign::Abi;
use morphmpi_tests::*;

/// An installed MPI.
struct Reference {
    label: &'static str,
    abi_name: &'static str,
    /// The directories of `mpi.h` and of `mpif.h`.
    include_directory: PathBuf,
    library_directory: PathBuf,
}

/// Returns the `NAME VALUE` lines that a program prints.
fn run_probe(compiler: &str, source_path: &Path, source: String, reference: &Reference) -> BTreeMap<String, i64> {
    fs::write(source_path, source).unwrap();
    let program = source_path.with_extension("out");
    let mut compile = command(compiler);
    compile.args(["-w", "-I"]).arg(&reference.include_directory).arg(source_path).arg("-o").arg(&program);
    compile.arg(prefix().join(format!("lib/libmorphmpi_{}.so.1", reference.abi_name)));
    compile.arg(format!("-Wl,-rpath,{}", prefix().join("lib").display())).run().succeeds();
    let output = command(program).run().succeeds().stdout;
    let parse_line =
        |line: &str| line.trim().split_once(' ').map(|(name, value)| (name.into(), value.trim().parse().unwrap()));
    output.lines().filter_map(parse_line).collect()
}

/// Returns the text of `header` after preprocessing, with its macros.
fn preprocess_header(reference: &Reference) -> String {
    let mut preprocess = command("cc");
    preprocess.args(["-E", "-dD", "-include", "mpi.h", "-xc", "/dev/null", "-I"]).arg(&reference.include_directory);
    preprocess.run().succeeds().stdout
}

fn contains_word(text: &str, word: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|found| found == word)
}

/// Whether releases of one family may give the constant another value than the table's.
fn may_differ(name: &str, value: i64, abi: &Abi) -> bool {
    let is_null_datatype = Some(value) == abi.find_value("DATATYPE_NULL", true).map(i64::from);
    ["VERSION", "SUBVERSION", "BSEND_OVERHEAD"].contains(&name)
        || is_null_datatype && ["INTEGER16", "REAL2", "COMPLEX4", "LOGICAL16"].contains(&name)
}

fn check_c_values(api: &Api, abi: &Abi, reference: &Reference, directory: &Path) {
    let header = preprocess_header(reference);
    // The tool interface has no variables, so only its error codes reach a program. Open MPI's header
    // rejects removed names.
    let is_checked = |name: &&String| {
        let is_removed = header.contains(&format!("THIS_SYMBOL_WAS_REMOVED_IN_MPI30(MPI_{name},"));
        (!name.starts_with("T_") || name.starts_with("T_ERR"))
            && contains_word(&header, &format!("MPI_{name}"))
            && !is_removed
    };
    let print_value = |name: &String| match abi.find_text("objects", name) {
        // Only the headers of older releases use that synonym's own object.
        Some(symbol) if !contains_word(&header, symbol) && name == "C_COMPLEX" => String::new(),
        Some(symbol) => format!("printf(\"{name} %d\\n\", (void *)MPI_{name} == (void *)&{symbol});\n"),
        None => format!("printf(\"{name} %ld\\n\", (long)MPI_{name});\n"),
    };
    let statements: String =
        api.constants().map(|(_, constant)| &constant.name).filter(is_checked).map(print_value).collect();
    let source = format!("#include <mpi.h>\n#include <stdio.h>\nint main(void) {{\n{statements}}}\n");
    let values = run_probe("cc", &directory.join("values.c"), source, reference);
    assert!(values.len() > 250, "{values:?}");
    for (name, value) in values {
        let expected = if abi.find_text("objects", &name).is_some() { Some(1) } else { abi.find_value(&name, false) };
        assert!(expected.map(i64::from) == Some(value) || may_differ(&name, value, abi), "MPI_{name} is {value} in C");
    }
}

fn check_fortran_values(api: &Api, abi: &Abi, reference: &Reference, directory: &Path) {
    let files = reference.include_directory.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_fortran_header = |path: &PathBuf| path.file_name().unwrap().to_string_lossy().starts_with("mpif");
    let header: String =
        files.filter(is_fortran_header).map(|path| fs::read_to_string(path).unwrap().replace(" =", "=")).collect();
    let names =
        api.constants().map(|(_, constant)| &constant.name).filter(|name| header.contains(&format!("(MPI_{name}=")));
    // Fortran's limits on strings leave out the terminator, and a program passes each string's length anyway.
    let statements: String =
        names.filter(|name| !name.starts_with("MAX_")).map(|name| format!("print *, '{name}', MPI_{name}\n")).collect();
    let values =
        run_probe("gfortran", &directory.join("values.f90"), format!("include 'mpif.h'\n{statements}end\n"), reference);
    assert!(values.len() > 200, "{values:?}");
    for (name, value) in values {
        let expected = abi.find_value(&name, true).map(i64::from);
        assert!(expected == Some(value) || may_differ(&name, value, abi), "MPI_{name} is {value} in Fortran");
    }
}

/// Returns each symbol that `library` defines, with its size if it is a variable.
fn list_exports(library: &Path) -> BTreeMap<String, Option<String>> {
    let listing = command("nm").args(["--dynamic", "--defined-only", "--portability"]).arg(library).run().succeeds();
    let parse_line = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
        [name, "B" | "D" | "R", _, size] => (name.into(), Some(size.into())),
        ref fields => (fields[0].into(), None),
    };
    listing.stdout.lines().map(parse_line).collect()
}

/// Whether a program that follows the MPI's documentation can import `symbol`, in the usual mangling.
fn is_public_symbol(symbol: &str, header: &str) -> bool {
    let is_fortran_procedure = symbol.starts_with("mpi_") && symbol.ends_with('_') && !symbol.ends_with("__");
    // Helpers of the MPI's own bindings, and experimental interfaces that have no counterpart in the standard.
    let is_internal = [
        "_c_interface",
        "_assgn_",
        "_assign_",
        "_cdesc",
        "mpix_",
        "_c2f08",
        "_f082c",
        "_toint_",
        "_MOD_stream",
        "QMPI_",
        "._",
    ]
    .iter()
    .any(|part| symbol.contains(part));
    let is_c_symbol =
        !symbol.ends_with("_") && symbol.len() > 8 && symbol.contains("MPI") || symbol.starts_with("ompi_mpi_");
    let is_module_symbol = symbol.starts_with("__mpi_") && !symbol.contains("_MOD___");
    !is_internal
        && (is_fortran_procedure
            || is_module_symbol
            || is_c_symbol && (header.contains(&format!(" {symbol}(")) || header.contains(&format!(" {symbol};"))))
}

fn check_symbols(abi: &Abi, reference: &Reference) {
    let (shim, header) =
        (list_exports(&prefix().join(format!("lib/libmorphmpi_{}.so.1", abi.name))), preprocess_header(reference));
    let libraries =
        abi.get_rows("sonames").map(|row| reference.library_directory.join(row.0)).filter(|path| path.exists());
    let exports: Vec<_> = libraries
        .flat_map(|path| list_exports(&path))
        .filter(|(symbol, _)| is_public_symbol(symbol, &header))
        .collect();
    assert!(exports.len() > 1000, "{exports:?}");
    let missing: Vec<_> = exports.iter().map(|export| &export.0).filter(|symbol| !shim.contains_key(*symbol)).collect();
    assert!(missing.is_empty(), "the shim lacks {missing:?}");
    // Open MPI 4 gives its common blocks several sizes.
    let has_size = |symbol: &String| exports.iter().any(|export| export.0 == *symbol && export.1 == shim[symbol]);
    let resized: Vec<_> = exports.iter().filter(|(symbol, size)| size.is_some() && !has_size(symbol)).collect();
    assert!(resized.is_empty(), "the shim has another size for {resized:?}");
}

fn check_reference(reference: &Reference) {
    let api = Api::load(&repository().join("api")).unwrap();
    let abi = api.abis.iter().find(|abi| abi.name == reference.abi_name).unwrap();
    let directory = scratch(&format!("prebuilt-table-{}", reference.label));
    check_c_values(&api, abi, reference, &directory);
    check_fortran_values(&api, abi, reference, &directory);
    check_symbols(abi, reference);
}

#[test]
fn the_tables_match_debians_mpis() {
    let library_directory = system_library("libmpich.so.12").canonicalize().unwrap().with_file_name("");
    each(["mpich", "openmpi"], |name| {
        let include_directory = match name {
            "mpich" => Path::new("/usr/include").join(library_directory.file_name().unwrap()).join(name),
            _ => library_directory.join("openmpi/include"),
        };
        check_reference(&Reference {
            label: name,
            abi_name: name,
            include_directory,
            library_directory: library_directory.clone(),
        });
    });
}

#[test]
#[ignore = "needs scripts/more-backends"]
fn the_tables_match_newer_mpis() {
    each(["mpich5", "mvapich", "impi", "ompi5"], |label| {
        let (root, abi_name) = (more_backends().join(label), if label == "ompi5" { "openmpi" } else { "mpich" });
        check_reference(&Reference {
            label,
            abi_name,
            include_directory: root.join("include"),
            library_directory: root.join("lib"),
        });
    });
}
