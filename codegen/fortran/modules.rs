//! The sources of `mpi`, `mpi_f08`, `morphmpi` and `morphmpi_f08`: for one compiler and one width of the default integer.
//!
//! They hold only interfaces, constants, types and common blocks, so no object file of theirs is ever linked.

use std::collections::BTreeMap;

use super::dialect::{Convention, Dialect};
use super::interface::{Interface, Role};
use super::kinds::{self, Inquiry};
use super::procedure::{Binding, Procedure};
use super::sentinels::Blocks;
use super::{declarations, fill, list_name_prefixes, spell, template};
use crate::model::{Call, Chapter, HANDLES, Kind, Mark, PREFIXED, STANDARD};
use crate::{Api, File};

struct Sources<'a> {
    api: &'a Api,
    /// The types of the callbacks.
    callbacks: Vec<Call>,
    width: u32,
    dialect: Dialect,
}

/// A source that compiles only if the default integer has `width` bytes, and the kinds suit the modules.
pub fn generate_width_probe(width: u32) -> File {
    ("width.f90".into(), fill(template!("width.f90.in"), &[("width", &width.to_string())]))
}

/// The sources, in the order in which they use one another.
pub fn generate_sources(api: &Api, dialect: Dialect, width: u32) -> Vec<File> {
    let mut callbacks = Chapter::parse(template!("callbacks.api")).expect("the callbacks are valid entries").calls;
    callbacks.iter_mut().for_each(|callback| callback.marks.push(Mark::Predefined));
    let sources = Sources { api, callbacks, width, dialect };
    let shared = [
        types(),
        sources.callbacks(Binding::Mpi),
        sources.callbacks(Binding::F08),
        sources.constants(STANDARD),
        sources.constants(PREFIXED),
    ];
    let files = [
        ("shared", shared.join("\n")),
        ("mpi", sources.module(STANDARD, Binding::Mpi)),
        ("mpi_f08", sources.module(STANDARD, Binding::F08) + &sources.generate_f08_subsets()),
        ("morphmpi", sources.module(PREFIXED, Binding::Mpi)),
        ("morphmpi_f08", sources.module(PREFIXED, Binding::F08)),
    ];
    let width = width.to_string();
    files.map(|(name, text)| (format!("{name}.f90"), fill(&text, &[("width", &width)]))).into()
}

fn types() -> String {
    let handles = HANDLES.map(|handle| fill(template!("handle.f90.in"), &[("type", handle)]));
    fill(template!("types.f90.in"), &[("handles", &handles.join("\n"))])
}

/// Takes each name from `module`, and gives it the first of its pair.
fn uses(module: &str, names: impl IntoIterator<Item = (String, String)>) -> String {
    let names: Vec<_> = names.into_iter().map(|(local, name)| format!("{local} => {name}")).collect();
    format!("  use {module}, only: &\n    {}\n", names.join(", &\n    "))
}

fn suffix(binding: Binding) -> &'static str {
    if binding == Binding::F08 { "_f08" } else { "" }
}

impl Sources<'_> {
    fn list_procedures<'a>(&self, api: &'a Api, binding: Binding) -> impl Iterator<Item = Procedure<'a>> + use<'a> {
        Procedure::of(api, binding, self.width, self.dialect)
    }

    /// `mpi` and `mpi_f08` call the facade, under the names that profilers intercept. The others call the library.
    fn list_specifics<'a>(&self, procedure: Procedure<'a>, prefix: &str) -> Vec<Interface<'a>> {
        let (name, label) = match prefix {
            PREFIXED if procedure.has_entry_label() => (procedure.specific(), Some(procedure.entry())),
            PREFIXED => (procedure.entry()[PREFIXED.len()..].into(), None),
            _ if procedure.is_mpif_routine() => (procedure.form.name(), None),
            _ if procedure.has_label() => {
                (procedure.specific(), Some(format!("{prefix}{}", procedure.get_external_name()).to_lowercase()))
            }
            _ => (procedure.get_external_name(), None),
        };
        let create = |name, label, role| Interface {
            procedure,
            name: format!("{prefix}{name}"),
            label,
            dialect: self.dialect,
            role,
        };
        match prefix {
            // gfortran tries the last specific procedure first.
            STANDARD if self.dialect.has_scalar_specifics() && procedure.find_scalar_discriminator().is_some() => {
                vec![create(name, label, Role::Unchecked), create(procedure.get_scalar_specific(), None, Role::Scalar)]
            }
            STANDARD | PREFIXED => vec![create(name, label, Role::Ordinary)],
            _ => vec![create(name, label, Role::Profiling)],
        }
    }

    fn predefined(&self, binding: Binding) -> impl Iterator<Item = Procedure<'_>> {
        self.list_procedures(self.api, binding).filter(|procedure| procedure.form.call.is(Mark::Predefined))
    }

    fn abstract_callbacks(&self, binding: Binding) -> impl Iterator<Item = Procedure<'_>> {
        let forms = self.callbacks.iter().flat_map(Call::forms).filter(move |_| binding == Binding::F08);
        forms.map(move |form| Procedure {
            form,
            binding,
            width: self.width,
            c_ptr: true,
            convention: Convention::Address,
        })
    }

    fn callbacks(&self, binding: Binding) -> String {
        let body = |procedure, name| {
            Interface { procedure, name, label: None, dialect: self.dialect, role: Role::Ordinary }.body()
        };
        let predefined: String = self.predefined(binding).map(|p| body(p, p.entry())).collect();
        let types: String = self.abstract_callbacks(binding).map(|p| body(p, format!("@{}", p.form.name()))).collect();
        let interfaces = format!("interface\n{predefined}end interface\nabstract interface\n{types}end interface\n");
        let name = format!("morphmpi{}_callbacks", suffix(binding));
        spell(&fill(template!("callbacks.f90.in"), &[("name", &name), ("interfaces", &interfaces)]), STANDARD)
    }

    /// The statement that imports the predefined callbacks and the abstract interfaces.
    fn import_callbacks(&self, binding: Binding) -> String {
        let predefined = self.predefined(binding).map(|p| (format!("@{}", p.form.name()), p.entry()));
        let types = self.abstract_callbacks(binding).map(|p| p.form.name());
        let names = predefined.chain(types.map(|name| (format!("@{name}"), format!("{STANDARD}{name}"))));
        uses(&format!("morphmpi{}_callbacks", suffix(binding)), names)
    }

    fn generate_f08_subsets(&self) -> String {
        let handles = self.api.fortran_constants().filter(|(kind, _)| matches!(kind, Kind::Handle(_)));
        let names = handles.map(|(_, constant)| &*constant.name).chain(["STATUS_IGNORE", "STATUSES_IGNORE"]);
        let handles = uses("mpi_f08", names.map(|name| (format!("@{name}"), format!("@{name}"))));
        let parts = [("handles", &*handles), ("callbacks", &self.import_callbacks(Binding::F08))];
        spell(&fill(template!("f08_subsets.f90.in"), &parts), STANDARD)
    }

    fn generate_sizeof(&self, name_prefix: &str, binding: Binding) -> String {
        let (name, label) = (format!("{name_prefix}@Sizeof_any"), "morphmpi_sizeof_i{width}");
        let (name, bind, directive) = match self.dialect {
            Dialect::Gfortran8 | Dialect::Gfortran9 | Dialect::Gfortran12 => {
                ("morphmpi_sizeof_gnu_i{width}".into(), String::new(), String::new())
            }
            Dialect::Intel { .. } => {
                (name.clone(), String::new(), format!("!DEC$ ATTRIBUTES ALIAS:'{label}' :: {name}"))
            }
            Dialect::Flang | Dialect::Other => (name, format!(" bind(C, name=\"{label}\")"), String::new()),
        };
        if self.dialect.is_gfortran() && !name_prefix.is_empty() {
            return format!("interface {name_prefix}@Sizeof\nprocedure {name}\nend interface\n");
        }
        let optional = if binding == Binding::F08 { "optional, " } else { "" };
        let parts = [
            ("name_prefix", name_prefix),
            ("name", &name),
            ("bind", &bind),
            ("directive", &directive),
            ("optional", optional),
        ];
        fill(template!("sizeof.f90.in"), &parts)
    }

    fn declare_kinds(&self, label_unit: Option<char>) -> String {
        let inquiry = if matches!(self.dialect, Dialect::Intel { .. }) { Inquiry::Intel } else { Inquiry::Intrinsics };
        let label = label_unit.map_or_default(|unit| kinds::declare_label(unit, inquiry));
        kinds::make_private(kinds::declare(inquiry) + &label)
    }

    fn constants(&self, prefix: &str) -> String {
        let types = HANDLES.iter().chain(&["Status"]).map(|name| (format!("@{name}"), format!("{STANDARD}{name}")));
        let parts = [
            ("types", &*uses("morphmpi_types", types)),
            ("kinds", &self.declare_kinds(Some('m'))),
            ("common", &declarations::common(self.api, true, self.dialect != Dialect::Other)),
        ];
        spell(&fill(template!("constants.f90.in"), &parts), prefix)
    }

    fn generics(&self, prefix: &str, binding: Binding) -> String {
        let mut generics = BTreeMap::<_, Vec<_>>::new();
        let prefixed = self.api.prefixed();
        let api = if prefix == STANDARD { self.api } else { &prefixed };
        for procedure in self.list_procedures(api, binding).filter(|p| !p.form.call.is(Mark::Predefined)) {
            generics.entry(procedure.generic()).or_default().extend(self.list_specifics(procedure, prefix));
        }
        // Only a profiler needs a specific name, and gfortran loads a module in a time that is quadratic in its names.
        let is_private = |Interface { procedure, role, .. }: &&Interface| match role {
            Role::Scalar => true,
            _ if prefix != PREFIXED && procedure.is_mpif_routine() => false,
            _ => prefix != STANDARD || procedure.is_named_as_in_mpif(),
        };
        let block = |(name, specifics): (_, Vec<Interface>)| {
            let bodies: String = specifics.iter().map(Interface::body).collect();
            let private = specifics.iter().filter(is_private).map(|specific| format!("private :: {}\n", specific.name));
            format!("interface {prefix}{name}\n{bodies}end interface\n{}", private.collect::<String>())
        };
        generics.into_iter().map(block).collect()
    }

    fn module(&self, prefix: &str, binding: Binding) -> String {
        let (is_f08, blocks) = (binding == Binding::F08, Blocks { in_module: true });
        let interfaces = list_name_prefixes(prefix).iter().map(|name_prefix| {
            self.generate_sizeof(name_prefix, binding) + &self.generics(&format!("{name_prefix}{prefix}"), binding)
        });
        let calls_mpif_routines = prefix == STANDARD && !is_f08 && self.width == 4;
        let parts = [
            ("name", &*format!("{}{}", prefix.trim_end_matches('_').to_lowercase(), suffix(binding))),
            ("callbacks", &self.import_callbacks(binding)),
            ("kinds", &self.declare_kinds(calls_mpif_routines.then_some('f'))),
            ("handles", &declarations::handles(self.api, is_f08)),
            ("statuses", &if is_f08 { blocks.status_types() } else { blocks.status_arrays() }),
            ("interfaces", &interfaces.collect::<String>()),
        ];
        spell(&fill(template!("module.f90.in"), &parts), prefix)
    }
}
