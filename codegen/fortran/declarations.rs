//! The constants and sentinels of the include files and the modules, as statements that both source forms can read.

use super::sentinels::Blocks;
use super::{fill, template};
use crate::model::{Api, Constant, DefaultKind, Kind};

pub fn statements(statements: impl IntoIterator<Item = String>) -> String {
    statements.into_iter().map(|statement| format!("      {statement}\n")).collect()
}

fn value(Constant { value, follows, .. }: &Constant) -> String {
    match follows {
        None => value.to_string(),
        Some(DefaultKind::Integer) => format!("{value}+@I_"),
        Some(DefaultKind::Real) => format!("{value}+@R_"),
        Some(DefaultKind::Double) => format!("{value}+@D_"),
    }
}

fn integer((kind, constant): (&Kind, &Constant)) -> [String; 2] {
    let (name, of_type) = (&constant.name, if *kind == Kind::Offset { "INTEGER(8)" } else { "INTEGER" });
    [format!("{of_type} @{name}"), format!("PARAMETER (@{name}={})", value(constant))]
}

/// Intel's compilers pass a constant of derived type as a symbol of its module's object file. The modules have no
/// object file, so a directive names instead the library's symbol that holds the same number.
fn typed(handle: &str, constant: &Constant) -> Vec<String> {
    let (name, value) = (&constant.name, value(constant));
    let digits = [100, 10, 1].map(|unit| format!("ACHAR(48+MOD(({value})/{unit},10))"));
    let number = if constant.follows.is_some() { digits.join("// &\n") } else { format!("'{value}'") };
    vec![
        format!("TYPE(@{handle}), PARAMETER :: @{name}=@{handle}({value})"),
        format!("CHARACTER(*), PARAMETER, PRIVATE :: @{name}_= &\n'morphmpi_handle_'//{number}"),
        format!("!DEC$ ATTRIBUTES ALIAS:@{name}_ :: @{name}"),
    ]
}

/// The predefined handles, as integers or with the types of `mpi_f08`.
pub fn handles(api: &Api, with_types: bool) -> String {
    let handles = api.fortran_constants().flat_map(|(kind, constant)| match kind {
        Kind::Handle(handle) if with_types => typed(handle, constant),
        Kind::Handle(_) => integer((kind, constant)).into(),
        _ => Vec::new(),
    });
    statements(handles)
}

/// All that does not depend on how handles and statuses are declared.
pub fn common(api: &Api, in_module: bool, supports_subarrays: bool) -> String {
    let constants =
        statements(api.fortran_constants().filter(|(kind, _)| !matches!(kind, Kind::Handle(_))).flat_map(integer));
    let subarrays = if supports_subarrays { ".TRUE." } else { ".FALSE." };
    let sentinels = Blocks { in_module }.common();
    fill(template!("common.in"), &[("constants", &constants), ("sentinels", &sentinels), ("subarrays", subarrays)])
}
