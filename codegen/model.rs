//! The API table as types. `api/README.md` explains each notion.

/// The prefix of the standard's names, and that of ours.
pub const STANDARD: &str = "MPI_";
pub const PREFIXED: &str = "MorphMPI_";

#[derive(Debug, Default)]
pub struct Api {
    pub chapters: Vec<Chapter>,
    /// Calls that are not in the standard, and so have only prefixed names.
    pub extensions: Option<Chapter>,
    pub groups: Vec<Group>,
    /// The ABIs of other MPIs.
    pub abis: Vec<crate::foreign::Abi>,
}

#[derive(Clone, Debug)]
pub struct Chapter {
    pub title: String,
    pub calls: Vec<Call>,
}

#[derive(Clone, Debug)]
pub struct Call {
    /// Without a prefix: `Comm_rank`.
    pub name: String,
    pub marks: Vec<Mark>,
    pub params: Vec<Param>,
    pub returns: Option<Kind>,
    pub body: Body,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Forward,
    Raw,
    Hot,
    Quick,
    Sized,
    Large,
    C,
    Fortran,
    Legacy,
    Predefined,
    NoIerror,
    Variadic,
    NullFile,
    Tool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Forward,
    /// A path below `core`.
    Core(String),
    Unsupported,
    /// A tool call that no argument can satisfy, and the name of its error.
    Fails(String),
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub direction: Direction,
    pub kind: Kind,
    pub length: Option<Length>,
    pub in_place: bool,
    pub beside: Option<String>,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    In,
    Ref,
    Out,
    InOut,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Length {
    Assumed,
    Param(String),
    Constant(String),
    Computed(String, Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    AtRoot,
    AtLeaf,
    AtMember,
    AtLeader,
    UnlessInPlace,
    UnlessNoOp,
    WhenFlag,
    EvenOnError,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Int,
    Logical,
    Aint,
    Offset,
    Large,
    Count,
    Displacement,
    Span,
    Rank,
    Tag,
    Weight,
    Index,
    Range,
    Choice(String),
    Flags(String),
    /// The name of the handle's type, without a prefix: `Comm`.
    Handle(&'static str),
    Reduction,
    Buffer,
    Pointer,
    Detached,
    State,
    SharedState,
    ShortState,
    Attribute,
    ShortAttribute,
    ShortAint,
    String,
    Strings,
    StringLists,
    Status,
    FintStatus,
    F08Status,
    /// The name of the callback's type, without a prefix: `User_function`.
    Function(String),
    /// A type of the tool interface, without its prefix: `T_enum`.
    Tool(String),
    Fint,
    Double,
    Argc,
    Argv,
}

pub const HANDLES: [&str; 11] =
    ["Comm", "Datatype", "Errhandler", "File", "Group", "Info", "Message", "Op", "Request", "Session", "Win"];

/// Constants of one kind and meaning.
#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub kind: Kind,
    pub constants: Vec<Constant>,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    pub value: i64,
    pub text: Option<String>,
    pub follows: Option<DefaultKind>,
}

/// A Fortran type whose default kind a compiler flag can change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DefaultKind {
    Integer,
    Real,
    Double,
}

/// What a promoted unit adds to a datatype's handle when the kind has 8 bytes, 16, or any other size.
pub const PROMOTION_OFFSETS: [i64; 3] = [0x100, 0x120, 0x140];

/// One form of a call: the ordinary one, or the one with large counts.
#[derive(Clone, Copy)]
pub struct Form<'a> {
    pub call: &'a Call,
    pub large: bool,
}

impl Api {
    /// The table of the prefixed names, in which the extensions are one more chapter.
    pub fn prefixed(&self) -> Self {
        let chapters = self.chapters.iter().chain(&self.extensions).cloned().collect();
        Self { chapters, extensions: None, groups: self.groups.clone(), abis: self.abis.clone() }
    }

    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.chapters.iter().flat_map(|chapter| &chapter.calls)
    }

    pub fn forms(&self) -> impl Iterator<Item = Form<'_>> {
        self.calls().flat_map(Call::forms)
    }

    pub fn constants(&self) -> impl Iterator<Item = (&Kind, &Constant)> {
        self.groups.iter().flat_map(|group| group.constants.iter().map(|constant| (&group.kind, constant)))
    }

    /// All but those of the tool interface.
    pub fn fortran_constants(&self) -> impl Iterator<Item = (&Kind, &Constant)> {
        self.constants().filter(|(_, constant)| !constant.name.starts_with("T_"))
    }
}

impl Call {
    pub fn is(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    pub fn forms(&self) -> impl Iterator<Item = Form<'_>> {
        let widens = self.params.iter().any(|p| matches!(p.kind, Kind::Count | Kind::Displacement | Kind::Span));
        let large = self.is(Mark::Large);
        [(!large).then_some(false), (large || widens).then_some(true)]
            .into_iter()
            .flatten()
            .map(move |large| Form { call: self, large })
    }

    pub fn in_c(&self) -> bool {
        !self.is(Mark::Fortran) && !self.is(Mark::Predefined)
    }

    pub fn in_fortran(&self) -> bool {
        !self.is(Mark::C) && !self.is(Mark::Tool)
    }

    pub fn has_ierror(&self) -> bool {
        self.returns.is_none() && !self.is(Mark::NoIerror) && !self.is(Mark::Variadic)
    }

    /// The parameters that Fortran and the core have.
    pub fn arguments(&self) -> impl Iterator<Item = &Param> + Clone {
        self.params.iter().filter(|p| !matches!(p.kind, Kind::Argc | Kind::Argv))
    }

    /// The object whose error handler serves the call.
    pub fn owner(&self) -> Option<&Param> {
        let owns = |p: &&Param| matches!(p.kind, Kind::Handle("Comm" | "Win" | "File" | "Message" | "Session"));
        self.params.iter().filter(|p| p.direction != Direction::Out).find(owns)
    }

    /// Whether the call's request waits for `MPI_Start`.
    pub fn is_persistent(&self) -> bool {
        self.new_request().is_some() && self.name.trim_end_matches("_c").ends_with("_init")
    }

    /// The request that the call starts or prepares.
    pub fn new_request(&self) -> Option<&Param> {
        self.params.iter().find(|p| p.kind == Kind::Handle("Request") && p.direction == Direction::Out)
    }
}

impl Form<'_> {
    /// The name in C, without a prefix.
    pub fn name(&self) -> String {
        let suffix = if self.large && !self.call.is(Mark::Large) { "_c" } else { "" };
        format!("{}{suffix}", self.call.name)
    }

    /// Whether `mpif.h` and `use mpi` have this form.
    pub fn in_mpif(&self) -> bool {
        self.call.in_fortran() && !self.large
    }
}

impl Param {
    pub fn is_input(&self) -> bool {
        matches!(self.direction, Direction::In | Direction::Ref)
    }

    pub fn is_array(&self) -> bool {
        self.length.is_some() && self.kind != Kind::String
    }

    pub fn is_optional(&self) -> bool {
        self.conditions.contains(&Condition::WhenFlag)
    }
}

impl Kind {
    pub fn is_status(&self) -> bool {
        matches!(self, Self::Status | Self::FintStatus | Self::F08Status)
    }

    /// Whether Fortran passes the argument's length, hidden, after all others.
    pub fn is_text(&self) -> bool {
        matches!(self, Self::String | Self::Strings | Self::StringLists)
    }

    /// Whether Fortran gives the kind 8 bytes, whatever the default integer.
    pub fn is_address_sized(&self, large: bool) -> bool {
        match self {
            Self::Count | Self::Displacement => large,
            Self::Aint | Self::Offset | Self::Large | Self::Span => true,
            Self::Pointer | Self::Detached | Self::State | Self::SharedState | Self::Attribute => true,
            _ => false,
        }
    }
}
