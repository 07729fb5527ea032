//! Interface bodies.

use std::collections::BTreeSet;

use super::dialect::{Convention, Dialect};
use super::procedure::{Binding, Procedure, has_choice_buffers, retains_buffers};
use crate::model::{Direction, Kind, Length, Mark, Param};

pub struct Interface<'a> {
    pub procedure: Procedure<'a>,
    pub name: String,
    pub label: Option<String>,
    pub dialect: Dialect,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Ordinary,
    /// A `PMPI_` procedure, to which a profiler passes a `TYPE(*)` buffer.
    Profiling,
    /// The first and the second procedure of [`Procedure::find_scalar_discriminator`].
    Unchecked,
    Scalar,
}

/// Turns off the checks of a dummy argument: all of them, or where the compiler can, only that of its rank.
fn unchecked(name: &str, checks: &str) -> String {
    format!(
        "!GCC$ ATTRIBUTES NO_ARG_CHECK :: {name}\n!DEC$ ATTRIBUTES NO_ARG_CHECK :: {name}\n!DIR$ IGNORE_TKR ({checks}) {name}\n"
    )
}

impl Interface<'_> {
    fn is_f08(&self) -> bool {
        self.procedure.binding == Binding::F08
    }

    /// A callback has no intents and no optional argument.
    fn is_callback(&self) -> bool {
        self.procedure.form.call.is(Mark::Predefined)
    }

    /// The type of a dummy argument, and the name that this needs from the module.
    fn type_of(&self, kind: &Kind) -> (String, Option<String>) {
        let named = |keyword: &str, name: String| (format!("{keyword}({name})"), Some(name));
        let plain = |text: &str| (text.into(), None);
        match kind {
            Kind::Handle(handle) if self.is_f08() => named("type", format!("@{handle}")),
            Kind::Reduction if self.is_f08() => named("type", "@Op".into()),
            Kind::Status if self.is_f08() => named("type", "@Status".into()),
            Kind::F08Status => named("type", "@Status".into()),
            Kind::Function(name) if self.is_f08() => named("procedure", format!("@{name}")),
            Kind::Function(_) => plain("external"),
            Kind::Pointer if self.procedure.c_ptr => named("type", "c_ptr".into()),
            Kind::Detached if self.is_f08() => named("type", "c_ptr".into()),
            Kind::Buffer if self.is_f08() && self.is_callback() => named("type", "c_ptr".into()),
            Kind::Logical => plain("logical"),
            Kind::Double => plain("real(8)"),
            Kind::Detached => plain("integer"),
            kind if kind.is_text() => plain("character(len=*)"),
            kind if kind.is_address_sized(self.procedure.form.large) => plain("integer(8)"),
            _ => plain("integer"),
        }
    }

    fn intent(&self, param: &Param) -> &'static str {
        // These may be a sentinel, or keep part of their content.
        let is_open = matches!(param.kind, Kind::Buffer | Kind::Weight | Kind::Status)
            || param.kind == Kind::Int && param.length == Some(Length::Assumed);
        match param.direction {
            _ if self.is_callback() || matches!(param.kind, Kind::Function(_)) => "",
            // The call takes the address, through which others may write.
            _ if matches!(&*param.name, "location" | "base") || param.kind == Kind::SharedState => "",
            Direction::Ref if param.kind == Kind::Buffer => "",
            Direction::In | Direction::Ref => ", intent(in)",
            // `use mpi` promises nothing of outputs, and legacy code counts on that.
            _ if !self.is_f08() || param.kind == Kind::Buffer => "",
            Direction::InOut => ", intent(inout)",
            Direction::Out if is_open => "",
            Direction::Out => ", intent(out)",
        }
    }

    fn declare_descriptor(&self, param: &Param) -> String {
        let name = &param.name;
        let is_profiling = self.role == Role::Profiling;
        let (of_type, checks) = match (self.procedure.convention, self.dialect) {
            (Convention::GnuClass, _) => ("class(*)", None),
            (_, Dialect::Intel { with_types: true }) if !is_profiling => ("class(*)", Some("TKR")),
            (Convention::Intel, _) => ("integer", Some("TKR")),
            // flang passes a type with bound procedures only to a typed argument.
            (Convention::Cfi, _) if !is_profiling && !self.is_f08() => ("integer", Some("TKR")),
            _ => ("type(*)", None),
        };
        // With ASYNCHRONOUS, gfortran refuses a vector subscript, whose temporary array is not recognisable before
        // version 12. Intel's compilers would warn of every section.
        let is_asynchronous = retains_buffers(self.procedure.form)
            && matches!(self.procedure.convention, Convention::Cfi | Convention::GnuClass);
        let asynchronous = if is_asynchronous { ", asynchronous" } else { "" };
        // TARGET tells the optimiser that the library may keep the address.
        let directives = checks.map_or_default(|checks| unchecked(name, checks));
        format!("{of_type}{}, target{asynchronous} :: {name}(..)\n{directives}", self.intent(param))
    }

    /// The declaration of `name` if it tells the two procedures of [`Procedure::find_scalar_discriminator`] apart.
    fn declare_discriminator(&self, name: &str) -> Option<String> {
        self.procedure.find_scalar_discriminator().filter(|discriminator| *discriminator == name)?;
        let intent = if name == "ierror" { "" } else { ", intent(in)" };
        match self.role {
            Role::Unchecked => Some(format!("type(*){intent} :: {name}\n")),
            Role::Scalar => Some(format!("integer{intent} :: {name}(..)\n")),
            Role::Ordinary | Role::Profiling => None,
        }
    }

    fn declaration(&self, param: &Param) -> String {
        let name = &param.name;
        // Intel Fortran takes an array that has been passed to a required argument for allocated, and copies through a
        // disassociated pointer. Programs pass both where MPI ignores the argument.
        let may_be_ignored = param.kind == Kind::Buffer || param.is_array() && !param.conditions.is_empty();
        let is_optional = matches!(self.dialect, Dialect::Intel { .. }) && may_be_ignored && !self.is_callback();
        let optional = if is_optional { ", optional" } else { "" };
        let declare = |attribute: &str, shape: &str| {
            format!("{}{}{optional}{attribute} :: {name}{shape}\n", self.type_of(&param.kind).0, self.intent(param))
        };
        let is_integer_status = param.kind == Kind::FintStatus || param.kind == Kind::Status && !self.is_f08();
        match &param.kind {
            _ if let Some(declaration) = self.declare_discriminator(name) => declaration,
            Kind::Buffer if self.role == Role::Scalar => format!("class(*){}, target :: {name}\n", self.intent(param)),
            Kind::Buffer if self.procedure.has_descriptors() => self.declare_descriptor(param),
            Kind::Buffer if self.is_f08() && self.is_callback() => declare(", value", ""),
            Kind::Buffer => declare("", "(*)") + &unchecked(name, "TKR"),
            Kind::Detached if !self.is_f08() => declare("", "(*)") + &unchecked(name, "TKR"),
            Kind::SharedState => declare(", target", ""),
            Kind::Strings => declare("", "(*)"),
            Kind::StringLists => declare("", "(count, *)"),
            // MPICH's module checks nothing in a call with a buffer, so codes pass `request(1)` whole.
            Kind::Handle("Datatype" | "Request") if !self.is_f08() && has_choice_buffers(self.procedure.form) => {
                declare("", "(*)") + &unchecked(name, "R")
            }
            _ if !param.is_array() && !is_integer_status => declare("", ""),
            _ if !self.is_f08() => declare("", "(*)") + &unchecked(name, "R"),
            Kind::Range => declare("", "(3, *)"),
            _ => declare("", "(*)"),
        }
    }

    /// Sends Intel's compilers to `src/ffi/fortran/modules/intel.rs`, which says why.
    fn intel_op_create(&self) -> Option<String> {
        let (name, width) = (&self.name, self.procedure.width);
        let alias = format!("!DEC$ ATTRIBUTES ALIAS:'morphmpi_intel_op_create_i{width}' :: {name}");
        let is_op_create = self.is_f08() && self.procedure.form.call.name.starts_with("Op_create");
        (is_op_create && matches!(self.dialect, Dialect::Intel { .. })).then(|| format!("value :: commute\n{alias}\n"))
    }

    pub fn body(&self) -> String {
        let call = self.procedure.form.call;
        let ierror = call.has_ierror().then(|| match self.is_f08() && !self.is_callback() {
            true => "integer, optional, intent(out) :: ierror\n".into(),
            false => self.declare_discriminator("ierror").unwrap_or("integer :: ierror\n".into()),
        });
        let names: Vec<_> =
            call.arguments().map(|param| &*param.name).chain(ierror.as_ref().map(|_| "ierror")).collect();
        let dummies = names.chunks(4).map(|line| line.join(", ")).collect::<Vec<_>>().join(", &\n");
        let (result, keyword) = match &call.returns {
            Some(kind) => (self.type_of(kind).0 + " ", "function"),
            None => (String::new(), "subroutine"),
        };
        let (bind, alias) = match &self.label {
            None => Default::default(),
            Some(label) if self.procedure.convention == Convention::Intel => {
                (String::new(), format!("!DEC$ ATTRIBUTES ALIAS:'{label}' :: {}\n", self.name))
            }
            Some(label) => (format!(" &\nbind(C, name=\"{label}\")"), String::new()),
        };
        let imports: BTreeSet<_> = call.arguments().filter_map(|param| self.type_of(&param.kind).1).collect();
        let imports = imports.iter().map(|name| format!("import :: {name}\n"));
        let declarations = call.arguments().map(|param| self.declaration(param));
        let lines: String = imports.chain(declarations).chain(ierror).chain(self.intel_op_create()).collect();
        format!("{result}{keyword} {}( &\n{dummies}){bind}\n{lines}{alias}end {keyword}\n", self.name)
    }
}
