//! The specific procedures of the modules: which exist, how they are called, and their names in each layer.

use super::dialect::{Convention, Dialect};
use crate::model::{Api, Direction, Form, Kind, Mark, Param};

/// The sizes of default integer that have modules and entry points of their own.
pub const WIDTHS: [u32; 2] = [4, 8];

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Mpi,
    F08,
}

#[derive(Clone, Copy)]
pub struct Procedure<'a> {
    pub form: Form<'a>,
    pub binding: Binding,
    pub width: u32,
    /// Whether an address that the call returns is a `TYPE(C_PTR)`.
    pub c_ptr: bool,
    /// [`Convention::Address`] for a procedure without [choice buffers](has_choice_buffers).
    pub convention: Convention,
}

/// Whether it can be `BIND(C)` with the arguments of `mpif.h`. A predefined callback must match a user's.
pub fn is_interoperable(form: Form) -> bool {
    let is_fortran_only = |p: &Param| p.kind.is_text() || matches!(p.kind, Kind::Logical | Kind::Function(_));
    !form.call.is(Mark::Predefined) && !form.call.arguments().any(is_fortran_only)
}

/// Whether the convention of its buffers depends on the compiler. The few other calls with buffers all block, and get
/// addresses.
pub fn has_choice_buffers(form: Form) -> bool {
    form.call.in_fortran() && is_interoperable(form) && form.call.arguments().any(|p| p.kind == Kind::Buffer)
}

/// Whether MPI uses a buffer's address after the call has returned, so that a temporary copy cannot stand for it.
pub fn retains_buffers(form: Form) -> bool {
    let is_retained = |p: &Param| {
        matches!(&*p.name, "location" | "base" | "target_rank")
            || p.kind == Kind::Buffer && p.direction == Direction::Ref
    };
    let is_split_collective = form.call.name.ends_with("_begin") || form.call.name.ends_with("_end");
    form.call.new_request().is_some() || is_split_collective || form.call.arguments().any(is_retained)
}

/// The calls that have a plan, in the order of the library's table of plans.
pub fn list_planned_forms(api: &Api) -> impl Iterator<Item = Form<'_>> {
    api.forms().filter(|form| has_choice_buffers(*form))
}

impl<'a> Procedure<'a> {
    fn list_for_all_dialects(api: &'a Api, binding: Binding, width: u32) -> impl Iterator<Item = Self> {
        let list_variants = move |form| {
            let pairs =
                [false, true].into_iter().flat_map(|c_ptr| Convention::ALL.map(|convention| (c_ptr, convention)));
            pairs.map(move |(c_ptr, convention)| Self { form, binding, width, c_ptr, convention })
        };
        api.forms().flat_map(list_variants).filter(|procedure| procedure.exists() && procedure.has_valid_convention())
    }

    /// Those of one module.
    pub fn of(api: &'a Api, binding: Binding, width: u32, dialect: Dialect) -> impl Iterator<Item = Self> {
        Self::list_for_all_dialects(api, binding, width).filter(move |Self { form, convention, .. }| {
            !has_choice_buffers(*form) || *convention == dialect.select_convention(binding, retains_buffers(*form))
        })
    }

    /// Those of every module, for every compiler.
    pub fn all(api: &'a Api) -> impl Iterator<Item = Self> {
        let widths =
            move |binding| WIDTHS.into_iter().flat_map(move |width| Self::list_for_all_dialects(api, binding, width));
        [Binding::Mpi, Binding::F08].into_iter().flat_map(widths)
    }

    fn has_valid_convention(&self) -> bool {
        !self.has_descriptors()
            || has_choice_buffers(self.form) && (!self.convention.is_gnu() || retains_buffers(self.form))
    }

    pub fn get_plan_index(&self, api: &Api) -> usize {
        let name = self.form.name();
        list_planned_forms(api).position(|form| form.name() == name).expect("the procedure has choice buffers")
    }

    fn exists(&self) -> bool {
        let call = self.form.call;
        match self.binding {
            Binding::Mpi => self.form.in_mpif() && (!self.c_ptr || self.has(|p| p.kind == Kind::Pointer)),
            Binding::F08 => {
                let is_distinct = !self.form.large || call.is(Mark::Large) || self.widens();
                call.in_fortran() && !call.is(Mark::Legacy) && self.c_ptr && is_distinct
            }
        }
    }

    fn has(&self, test: impl FnMut(&Param) -> bool) -> bool {
        self.form.call.arguments().any(test)
    }

    /// Whether a generic can tell the large form from the ordinary one by the kinds of their arguments.
    fn widens(&self) -> bool {
        self.width == 4 && self.has(|p| matches!(p.kind, Kind::Count | Kind::Displacement))
    }

    /// The name that a program calls it by, without a prefix. A large form with parameters of its own keeps its `_c`
    /// where a generic could not tell it from the ordinary one.
    pub fn generic(&self) -> &'a str {
        let name = &self.form.call.name;
        let overloads = self.width == 4 && !self.has(|p| matches!(p.kind, Kind::Function(_)));
        name.strip_suffix("_c").filter(|_| overloads).unwrap_or(name)
    }

    pub fn has_descriptors(&self) -> bool {
        self.convention != Convention::Address
    }

    /// Whether the standard gives it the name of a routine of `mpif.h`, whose width is the whole program's.
    pub fn is_named_as_in_mpif(&self) -> bool {
        self.binding == Binding::Mpi && !self.has_descriptors() && !self.c_ptr
    }

    /// Whether `use mpi` calls that routine itself, as a native MPI's module does. A linker then finds a profiler's
    /// definition in an archive or under `--as-needed`.
    pub fn is_mpif_routine(&self) -> bool {
        self.is_named_as_in_mpif() && self.width == 4
    }

    /// gfortran passes no type with bound procedures to a `TYPE(*)` or unchecked argument. So its `use mpi` has a second
    /// specific procedure, whose buffers are `CLASS(*)` scalars. gfortran takes the two as distinguishable if one
    /// argument is a `TYPE(*)` scalar in the first and an assumed-rank integer in the second. This returns the name of
    /// that argument: a handle if possible, since the library validates it.
    pub fn find_scalar_discriminator(&self) -> Option<&'a str> {
        let is_unchecked = matches!(self.convention, Convention::Address | Convention::Gnu);
        let is_checked_handle = |p: &&Param| matches!(p.kind, Kind::Handle("Comm" | "File" | "Win"));
        let handle = self.form.call.arguments().filter(|p| p.is_input()).find(is_checked_handle);
        let exists = self.binding == Binding::Mpi
            && is_unchecked
            && has_choice_buffers(self.form)
            && self.form.call.has_ierror();
        exists.then(|| handle.map_or("ierror", |param| &param.name))
    }

    /// The name of that second procedure, without a prefix.
    pub fn get_scalar_specific(&self) -> String {
        format!("{}_scalar_i{}", self.form.name(), self.width)
    }

    /// Whether it leaves `buffer_addr` alone: only `mpi_f08` has a variable for the address of a detached buffer.
    pub fn drops_address(&self) -> bool {
        self.binding == Binding::Mpi && self.has(|p| p.kind == Kind::Detached)
    }

    /// Its specific name in `mpi` or `mpi_f08`, without a prefix: the standard's, unless that cannot tell the width.
    pub fn specific(&self) -> String {
        let scheme = match (self.binding, self.has_descriptors()) {
            (Binding::F08, _) if has_choice_buffers(self.form) => "_f08ts",
            (Binding::F08, _) => "_f08",
            (Binding::Mpi, true) => "_fts",
            (Binding::Mpi, false) if self.c_ptr => "_cptr",
            (Binding::Mpi, false) => "",
        };
        let name = format!("{}{scheme}", self.form.name());
        if self.width == 4 && !self.is_named_as_in_mpif() { name } else { format!("{name}_i{}", self.width) }
    }

    /// Its name in the facade, without a prefix. The standard reserves a specific name with `ts` for the procedure that
    /// a profiler defines, which takes the compiler's own descriptors.
    pub fn get_external_name(&self) -> String {
        let is_standard = self.convention == Convention::Gnu || self.is_named_as_in_mpif();
        let has_suffix = has_choice_buffers(self.form) && !is_standard;
        self.specific() + if has_suffix { self.convention.get_suffix() } else { "" }
    }

    /// Whether the module fixes the facade's symbol, where the compiler would otherwise mangle the name.
    pub fn has_label(&self) -> bool {
        has_choice_buffers(self.form) && !self.convention.is_gnu() && !self.is_named_as_in_mpif()
    }

    /// Whether the prefixed modules fix the library's symbol.
    pub fn has_entry_label(&self) -> bool {
        is_interoperable(self.form) && !self.convention.is_gnu()
    }

    /// The library's symbol, which both bindings share where they can.
    pub fn entry(&self) -> String {
        let variant = match self.convention {
            _ if self.drops_address() => "_f",
            convention if has_choice_buffers(self.form) && convention != Convention::Cfi => convention.get_suffix(),
            _ => "",
        };
        format!("morphmpi_{}{variant}_i{}", self.form.name().to_lowercase(), self.width)
    }
}
