//! The facade library: the standard's names, each a jump to its prefixed twin.
//!
//! Only a frequent call jumps through the global offset table. The others bind on first use, which spares every process
//! thousands of symbol lookups as it starts.

use super::headers::FREQUENT;
use super::types::prototype;
use crate::fortran::manglings;
use crate::model::{Api, Form, Kind, Mark, PREFIXED};

pub fn source(api: &Api) -> String {
    let c = api.forms().filter(|form| form.call.in_c()).map(c_jump);
    let fortran = api.forms().filter(Form::in_mpif).map(fortran_jump);
    let includes = format!("#include <morphmpi.h>\n#include <stddef.h>\n{FREQUENT}");
    [includes].into_iter().chain(c).chain(fortran).chain([super::modules::source(api)]).collect()
}

/// Weak, so that a profiler's own definitions win in a static link too.
pub fn aliases(target: &str, names: impl IntoIterator<Item = String>) -> String {
    let alias = |name| format!("extern __typeof__({target}) {name} __attribute__((weak, alias(\"{target}\")));\n");
    names.into_iter().map(alias).collect()
}

/// The attribute for the declaration of a jump's target.
fn get_binding_attribute(form: Form) -> &'static str {
    if form.call.is(Mark::Hot) && !form.large { " MORPHMPI_FREQUENT" } else { "" }
}

fn c_jump(form: Form) -> String {
    let (name, arguments) = (form.name(), form.call.params.iter().map(|p| p.name.as_str()).collect::<Vec<_>>());
    let jump = format!("PMPI_{name}");
    let body = format!("{{ return {PREFIXED}{name}({}); }}", arguments.join(", "));
    let target = prototype(form, PREFIXED, &format!("{PREFIXED}{name}")) + get_binding_attribute(form);
    format!("{target};\n{} {body}\n{}", prototype(form, PREFIXED, &jump), aliases(&jump, [format!("MPI_{name}")]))
}

/// A Fortran routine as C sees it: a word for each address and hidden length.
pub struct Signature {
    result: &'static str,
    pub arguments: Vec<String>,
    pub binding_attribute: &'static str,
}

impl Signature {
    pub fn of(form: Form) -> Self {
        let result = match &form.call.returns {
            None => "void",
            Some(Kind::Double) => "double",
            Some(_) => "ptrdiff_t",
        };
        let lengths = form.call.arguments().filter(|p| p.kind.is_text()).count();
        let words = form.call.arguments().count() + usize::from(form.call.has_ierror()) + lengths;
        let arguments = (0..words).map(|i| format!("a{i}")).collect();
        Self { result, arguments, binding_attribute: get_binding_attribute(form) }
    }

    pub fn declare(&self, name: &str) -> String {
        let params = self.arguments.iter().map(|a| format!("void *{a}")).collect::<Vec<_>>().join(", ");
        format!("{} {name}({})", self.result, if params.is_empty() { "void" } else { &params })
    }

    /// The statement that passes everything on to `target`.
    pub fn call(&self, target: &str) -> String {
        let keyword = if self.result == "void" { "" } else { "return " };
        format!("{keyword}{target}({});", self.arguments.join(", "))
    }

    pub fn declare_target(&self, target: &str) -> String {
        format!("{}{};\n", self.declare(target), self.binding_attribute)
    }

    /// Defines `name` as a jump to the entry point `target`. Other names may be aliases of it, but no binary replaces it.
    pub fn jump(&self, name: &str, target: &str) -> String {
        format!("{}static {} {{ {} }}\n", self.declare_target(target), self.declare(name), self.call(target))
    }
}

fn fortran_jump(form: Form) -> String {
    let name = form.name().to_lowercase();
    let names = [format!("pmpi_{name}"), format!("mpi_{name}")].into_iter().flat_map(manglings);
    let jump = format!("direct_{name}");
    Signature::of(form).jump(&jump, &format!("morphmpi_{name}_")) + &aliases(&jump, names)
}
