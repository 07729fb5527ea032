//! The C type of each parameter.

use crate::model::{Direction, Form, Kind, Mark, Param};

pub enum Base {
    Int,
    Char,
    Void,
    Double,
    /// `int[3]`.
    Triple,
    /// One of MPI's types, without its prefix.
    Named(String),
}

pub struct Type {
    pub base: Base,
    pub constant: bool,
    pub pointers: usize,
}

impl Type {
    /// The type of one value of `kind`.
    pub fn of(kind: &Kind, large: bool) -> Self {
        use Kind::*;
        let named = |name: &str| Base::Named(name.into());
        let (base, pointers) = match kind {
            Count | Span if large => (named("Count"), 0),
            Displacement if large => (named("Aint"), 0),
            Int | Logical | Count | Displacement | Rank | Tag | Weight | Index | Argc => (Base::Int, 0),
            Choice(_) | Flags(_) => (Base::Int, 0),
            Aint | Span | ShortAint => (named("Aint"), 0),
            Offset => (named("Offset"), 0),
            Large => (named("Count"), 0),
            Fint => (named("Fint"), 0),
            Double => (Base::Double, 0),
            Range => (Base::Triple, 0),
            Handle(name) => (named(name), 0),
            Tool(name) => (named(name), 0),
            Reduction => (named("Op"), 0),
            Buffer | Pointer | Detached | State | SharedState | ShortState | Attribute | ShortAttribute => {
                (Base::Void, 1)
            }
            String => (Base::Char, 1),
            Strings | Argv => (Base::Char, 2),
            StringLists => (Base::Char, 3),
            Status => (named("Status"), 1),
            FintStatus => (named("Fint"), 1),
            F08Status => (named("F08_status"), 1),
            Function(name) => (named(name), 1),
        };
        Self { base, constant: false, pointers }
    }

    pub fn of_param(param: &Param, large: bool) -> Self {
        let mut this = Self::of(&param.kind, large);
        let by_address = param.is_array() || param.direction != Direction::In;
        if by_address && (this.pointers == 0 || param.kind == Kind::Argv) {
            this.pointers += 1;
        }
        let points_to_data = matches!(param.kind, Kind::Buffer | Kind::String) || param.kind.is_status();
        this.constant =
            param.direction == Direction::In && (points_to_data || param.is_array() && param.kind != Kind::Range);
        this
    }

    pub fn of_result(form: Form) -> Self {
        Self::of(form.call.returns.as_ref().unwrap_or(&Kind::Int), false)
    }

    fn declare(&self, prefix: &str, name: &str) -> String {
        let base = match &self.base {
            Base::Triple => return format!("int {name}[][3]"),
            Base::Int => "int".into(),
            Base::Char => "char".into(),
            Base::Void => "void".into(),
            Base::Double => "double".into(),
            Base::Named(name) => format!("{prefix}{name}"),
        };
        format!("{}{base} {}{name}", if self.constant { "const " } else { "" }, "*".repeat(self.pointers))
    }
}

/// The prototype of `form` under `name`, its types spelt with `prefix`.
pub fn prototype(form: Form, prefix: &str, name: &str) -> String {
    let mut params: Vec<_> =
        form.call.params.iter().map(|p| Type::of_param(p, form.large).declare(prefix, &p.name)).collect();
    if form.call.is(Mark::Variadic) {
        params.push("...".into());
    }
    let params = if params.is_empty() { "void".into() } else { params.join(", ") };
    format!("{}({params})", Type::of_result(form).declare(prefix, name))
}
