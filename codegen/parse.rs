//! The grammar of the API table.

use std::error::Error;
use std::path::Path;

use crate::model::*;

impl Api {
    /// Reads every `.api` file of `folder`, in the order of their names.
    pub fn load(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
        paths.retain(|path| path.extension() == Some("api".as_ref()));
        paths.sort();
        let mut api = Self { abis: crate::foreign::Abi::load_all(&folder.join("abi"))?, ..Self::default() };
        for path in paths {
            let text = std::fs::read_to_string(&path)?;
            let located = |error| format!("{}: {error}", path.display());
            if path.ends_with("constants.api") {
                api.groups = table::groups(&text).map_err(located)?;
            } else if path.ends_with("extensions.api") {
                api.extensions = Some(table::chapter(&text).map_err(located)?);
            } else {
                api.chapters.push(table::chapter(&text).map_err(located)?);
            }
        }
        Ok(api)
    }
}

impl Chapter {
    pub fn parse(text: &str) -> Result<Self, impl Error + use<>> {
        table::chapter(text)
    }
}

fn kind(name: &str) -> Result<Kind, &'static str> {
    use Kind::*;
    Ok(match name {
        "int" => Int,
        "logical" => Logical,
        "aint" => Aint,
        "offset" => Offset,
        "large" => Large,
        "count" => Count,
        "displacement" => Displacement,
        "span" => Span,
        "rank" => Rank,
        "tag" => Tag,
        "weight" => Weight,
        "index" => Index,
        "range" => Range,
        "reduction" => Reduction,
        "buffer" => Buffer,
        "pointer" => Pointer,
        "detached" => Detached,
        "state" => State,
        "shared_state" => SharedState,
        "short_state" => ShortState,
        "attribute" => Attribute,
        "short_attribute" => ShortAttribute,
        "short_aint" => ShortAint,
        "string" => String,
        "strings" => Strings,
        "string_lists" => StringLists,
        "status" => Status,
        "fint_status" => FintStatus,
        "f08_status" => F08Status,
        "fint" => Fint,
        "double" => Double,
        "argc" => Argc,
        "argv" => Argv,
        _ => Handle(HANDLES.into_iter().find(|handle| handle.to_lowercase() == name).ok_or("a kind")?),
    })
}

fn mark(name: &str) -> Result<Mark, &'static str> {
    use Mark::*;
    Ok(match name {
        "forward" => Forward,
        "raw" => Raw,
        "hot" => Hot,
        "quick" => Quick,
        "sized" => Sized,
        "large" => Large,
        "c" => C,
        "fortran" => Fortran,
        "legacy" => Legacy,
        "predefined" => Predefined,
        "no_ierror" => NoIerror,
        "variadic" => Variadic,
        "null_file" => NullFile,
        "tool" => Mark::Tool,
        _ => return Err("a mark"),
    })
}

peg::parser! {
    grammar table() for str {
        rule _ = quiet!{ ([' ' | '\r' | '\n'] / "#" [^ '\n']*)* }
        rule word() -> String = text:$(['a'..='z' | 'A'..='Z' | '0'..='9' | '_']+) { text.into() }
        rule comma() = _ "," _

        pub rule chapter() -> Chapter = "# " title:$([^ '\r' | '\n']+) _ entries:(entry() ** _) _ {
            Chapter { title: title.into(), calls: entries.concat() }
        }

        rule entry() -> Vec<Call> = first:call(<param() ** comma()>) others:(_ "also " c:call(<extra()>) { c })* {
            let derive = |call: Call| Call { params: [first.params.clone(), call.params].concat(), ..call };
            [first.clone()].into_iter().chain(others.into_iter().map(derive)).collect()
        }
        rule extra() -> Vec<Param> = ".." params:(comma() p:param() { p })* { params }

        rule call(list: rule<Vec<Param>>) -> Call =
            marks:("@" name:word() _ {? mark(&name) })* name:word() "(" params:list() ")"
            returns:(" -> " k:kind_of() { k })? body:body() { Call { name, marks, params, returns, body } }

        rule body() -> Body
            = " = unsupported" { Body::Unsupported }
            / " = " path:$([^ '\r' | '\n']+) { Body::Core(path.into()) }
            / " fails " error:word() { Body::Fails(error) }
            / { Body::Forward }

        rule kind_of() -> Kind
            = "choice(" group:word() ")" { Kind::Choice(group) }
            / "flags(" group:word() ")" { Kind::Flags(group) }
            / "function(" name:word() ")" { Kind::Function(name) }
            / "tool(" name:word() ")" { Kind::Tool(format!("T_{name}")) }
            / name:word() {? kind(&name) }

        rule param() -> Param =
            direction:direction() name:word() given:(": " k:kind_of() { k })? length:("[" l:length() "]" { l })?
            in_place:" | in_place"? beside:(" beside " w:word() { w })? conditions:(_ c:condition() { c })* {?
                let kind = given.map_or_else(|| kind(&name), Ok)?;
                Ok(Param { name, direction, kind, length, in_place: in_place.is_some(), beside, conditions })
            }

        rule direction() -> Direction
            = "out " { Direction::Out } / "inout " { Direction::InOut } / "ref " { Direction::Ref } / { Direction::In }

        rule length() -> Length
            = "*" { Length::Assumed }
            / function:word() "(" arguments:(word() ** comma()) ")" { Length::Computed(function, arguments) }
            / &['A'..='Z'] name:word() { Length::Constant(name) }
            / name:word() { Length::Param(name) }

        rule condition() -> Condition
            = "at root" { Condition::AtRoot }
            / "at leaf" { Condition::AtLeaf }
            / "at member" { Condition::AtMember }
            / "at leader" { Condition::AtLeader }
            / "unless in_place" { Condition::UnlessInPlace }
            / "unless no_op" { Condition::UnlessNoOp }
            / "when flag" { Condition::WhenFlag }
            / "even on error" { Condition::EvenOnError }

        pub rule groups() -> Vec<Group> = _ groups:(group() ** _) _ { groups }

        rule group() -> Group =
            "constants " name:word() ": " kind:kind_of() " {" _ constants:(c:constant() comma() { c })* "}" {
                Group { name, kind, constants }
            }

        rule constant() -> Constant =
            name:word() " = " value:number() text:(" \"" t:$([^ '"']*) "\"" { t.into() })?
            follows:(" follows " k:default_kind() { k })? { Constant { name, value, text, follows } }

        rule number() -> i64
            = "0x" digits:word() {? i64::from_str_radix(&digits, 16).or(Err("a number")) }
            / digits:$("-"? word()) {? digits.parse().or(Err("a number")) }

        rule default_kind() -> DefaultKind
            = "integer" { DefaultKind::Integer } / "real" { DefaultKind::Real } / "double" { DefaultKind::Double }
    }
}
