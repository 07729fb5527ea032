//! The variables that the library knows by their addresses: `MPI_IN_PLACE` and its like.

use super::declarations::statements;
use crate::model::{Api, Mark};

/// The size of every block here and in `src/ffi/fortran/sentinels.rs`. The linker warns if the two differ.
const BLOCK_SIZE: usize = 128;

/// Gives a block its label, a constant expression. Intel Fortran refuses `BIND(C)` in a unit that also uses a module which holds the block
/// privately, as MUMPS does. So it gets a directive instead, which other compilers read as a comment.
pub fn labelled(name: &str, label: &str, intel_label: &str) -> String {
    let standard = statements([format!("BIND(C,NAME={label}) /{name}_/")]);
    format!("!DEC$ IF (.TRUE.)\n!DEC$ ATTRIBUTES ALIAS:{intel_label}::/{name}_/\n!DEC$ ELSE\n{standard}!DEC$ ENDIF\n")
}

/// Declares common blocks.
#[derive(Clone, Copy)]
pub struct Blocks {
    pub in_module: bool,
}

impl Blocks {
    /// `size` is an expression for the bytes of `variables`. Each label must always have the same `name`.
    fn block(self, name: &str, label: &str, of_type: &str, variables: &[String], size: &str) -> String {
        let declare = |variable: &String| {
            let bare = variable.split('(').next().unwrap_or_default();
            [format!("{of_type} @{variable}"), format!("COMMON /{name}_/ @{bare}")]
        };
        let padding = [format!("INTEGER(1) {name}P_({BLOCK_SIZE}-{size})"), format!("COMMON /{name}_/ {name}P_")];
        let private = self.in_module.then(|| format!("PRIVATE {name}P_"));
        let label = format!("'{label}'");
        statements(variables.iter().flat_map(declare).chain(padding).chain(private)) + &labelled(name, &label, &label)
    }

    fn sentinel(self, name: &str, of_type: &str, variable: &str, size: &str) -> String {
        let label = format!("~{}", variable.split('(').next().unwrap_or_default().to_lowercase());
        self.block(name, &label, of_type, &[variable.into()], size)
    }

    /// Those that every binding declares alike.
    pub fn common(self) -> String {
        let integers =
            ["BOTTOM", "IN_PLACE", "BUFFER_AUTOMATIC", "UNWEIGHTED(1)", "WEIGHTS_EMPTY(1)", "ERRCODES_IGNORE(1)"];
        let integers = integers.map(|variable| ("INTEGER", variable, "@IK_"));
        let texts = ["ARGV_NULL(1)", "ARGVS_NULL(1,1)"].map(|variable| ("CHARACTER", variable, "1"));
        let all = integers.into_iter().chain(texts).zip(1..);
        all.map(|((of_type, variable, size), n)| self.sentinel(&format!("@S{n}"), of_type, variable, size)).collect()
    }

    pub fn status_arrays(self) -> String {
        self.sentinel("@A1", "INTEGER", "STATUS_IGNORE(@STATUS_SIZE)", "8*@IK_")
            + &self.sentinel("@A2", "INTEGER", "STATUSES_IGNORE(@STATUS_SIZE,1)", "8*@IK_")
    }

    /// Both spellings share these blocks, since they share the type.
    pub fn status_types(self) -> String {
        let block =
            |name, label, variable: &str| self.block(name, label, "TYPE(@Status)", &[variable.into()], "8*@IK_");
        block("MorphMPI_T1", "morphmpi_f08_status_ignore", "STATUS_IGNORE")
            + &block("MorphMPI_T2", "morphmpi_f08_statuses_ignore", "STATUSES_IGNORE(1)")
    }

    /// The predefined callbacks of the include files.
    pub fn callbacks(self, api: &Api) -> String {
        let names = api.forms().filter(|form| form.call.is(Mark::Predefined) && form.in_mpif()).map(|form| form.name());
        let (dup, null): (Vec<_>, Vec<_>) = names.partition(|name| name.ends_with("DUP_FN"));
        let block =
            |name, label, names: Vec<_>| self.block(name, label, "INTEGER(4)", &names, &format!("{}*4", names.len()));
        block("@DUP", "~dup_fn", dup) + &block("@NULL", "~null_fn", null)
    }
}
