//! `mpi.h`, and the part of `morphmpi.h` that cbindgen cannot make: types and constants.

use std::collections::BTreeSet;

use super::types::prototype;
use crate::model::{Api, Constant, Form, HANDLES, Kind, Mark, PREFIXED, STANDARD};

const TYPES: &str = include_str!("types.h");
pub const FREQUENT: &str = "\
/* A frequent call goes through its entry in the global offset table, which saves a jump. */
#ifdef __has_attribute
#if __has_attribute(__noplt__)
#define MORPHMPI_FREQUENT __attribute__((__noplt__))
#endif
#endif
#ifndef MORPHMPI_FREQUENT
#define MORPHMPI_FREQUENT
#endif
";
/// What the `mpi.h` of both MPICH and Open MPI provides beyond the standard, so that applications rely on it.
const COMPATIBILITY: &str = "\
/* The headers of MPICH and Open MPI 4 include these in C++. Applications may include mpi.h inside extern \"C\". */
#ifdef __cplusplus
extern \"C++\" {
#include <stdio.h>
#if __cplusplus >= 201103L
#include <cstdint>
#endif
}
#endif

/* ROMIO's names for the requests of non-blocking file operations. */
#define MPIO_Request MPI_Request
#define MPIO_Test MPI_Test
#define MPIO_Wait MPI_Wait
";
const BEGIN_C_LINKAGE: &str = "#ifdef __cplusplus\nextern \"C\" {\n#endif\n";
const END_C_LINKAGE: &str = "#ifdef __cplusplus\n}\n#endif\n";
pub const NOTICE: &str = "Generated from api/ by `UPDATE=1 cargo test -p morphmpi-codegen`: do not edit.";

fn define(prefix: &str, kind: &Kind, Constant { name, value, .. }: &Constant) -> String {
    let value = match kind {
        Kind::Handle(handle) => format!("MORPHMPI_POINTER_CAST({prefix}{handle}, {value:#x})"),
        Kind::Offset => format!("MORPHMPI_INTEGER_CAST({prefix}Offset, {value})"),
        _ if *value < 0 => format!("({value})"),
        _ => value.to_string(),
    };
    format!("#define {prefix}{name} {value}\n")
}

fn constants(api: &Api, prefix: &str) -> String {
    api.constants().map(|(kind, constant)| define(prefix, kind, constant)).collect()
}

/// `morphmpi.h`, around the `prototypes` from cbindgen. cbindgen's own C++ guards have `//` comments, which C89 lacks.
pub fn generate_prefixed_header(api: &Api, prototypes: &str) -> String {
    let handles: String =
        HANDLES.iter().map(|name| format!("typedef struct {PREFIXED}ABI_{name} *{PREFIXED}{name};\n")).collect();
    let fields: String =
        ["SOURCE", "TAG", "ERROR"].iter().map(|name| format!("#define {PREFIXED}{name} {STANDARD}{name}\n")).collect();
    format!(
        "/* MorphMPI under its own names.\n * {NOTICE} */\n\n#ifndef MORPHMPI_H\n#define MORPHMPI_H\n\n\
         #define MORPHMPI 1\n\n{handles}\n{TYPES}\n{fields}\n{}\n\
         {BEGIN_C_LINKAGE}\n{}\n\n{END_C_LINKAGE}\n#endif\n",
        constants(api, PREFIXED),
        prototypes.trim(),
    )
}

/// The names that `types.h` and the handles declare, without their prefix.
pub fn declared_names() -> BTreeSet<&'static str> {
    let words = TYPES.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter_map(|word| word.strip_prefix(PREFIXED)).chain(HANDLES).collect()
}

pub fn is_type(name: &str) -> bool {
    name.contains(char::is_lowercase)
}

pub fn standard(api: &Api) -> String {
    let (types, macros): (Vec<_>, Vec<_>) = declared_names().into_iter().partition(|name| is_type(name));
    let types: String = types.iter().map(|name| format!("typedef {PREFIXED}{name} {STANDARD}{name};\n")).collect();
    let macros: String = macros.iter().map(|name| format!("#define {STANDARD}{name} {PREFIXED}{name}\n")).collect();
    let prototypes = |prefix: &str| -> String {
        let forms = api.forms().filter(|form| form.call.in_c());
        let declare = |form: Form| {
            let frequent = if form.call.is(Mark::Hot) { " MORPHMPI_FREQUENT" } else { "" };
            format!("{}{frequent};\n", prototype(form, STANDARD, &format!("{prefix}{}", form.name())))
        };
        forms.map(declare).collect()
    };
    format!(
        "/* MorphMPI under the standard's names.\n * {NOTICE} */\n\n\
         #ifndef MORPHMPI_MPI_H\n#define MORPHMPI_MPI_H\n\n#include \"morphmpi.h\"\n#include \"mpi-ext.h\"\n\n\
         {COMPATIBILITY}\n{types}\n{macros}\n{}\n{FREQUENT}\n\
         {BEGIN_C_LINKAGE}\n{}\n{}\n{END_C_LINKAGE}\n#endif\n",
        constants(api, STANDARD),
        prototypes(STANDARD),
        prototypes("PMPI_"),
    )
}
