//! The table of one ABI, as read from `api/abi/NAME.abi`.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

/// The arguments that have a meaning by their address alone, in the order in which a shim lists their addresses.
pub const SENTINELS: [&str; 12] = [
    "BOTTOM",
    "IN_PLACE",
    "BUFFER_AUTOMATIC",
    "STATUS_IGNORE",
    "STATUSES_IGNORE",
    "ERRCODES_IGNORE",
    "ARGV_NULL",
    "UNWEIGHTED",
    "WEIGHTS_EMPTY",
    "T_PVAR_ALL_HANDLES",
    "DUP_FN",
    "NULL_FN",
];

/// The rows of a section: a key, and a value that may be empty.
type Rows = Vec<(String, String)>;

#[derive(Clone, Debug)]
pub struct Abi {
    /// The stem of the file: `openmpi`.
    pub name: String,
    /// The name in messages: `Open MPI`.
    pub title: String,
    sections: BTreeMap<String, Rows>,
}

impl Abi {
    /// Reads every table in `directory`, in the order of their names.
    pub fn load_all(directory: &Path) -> Result<Vec<Self>, Box<dyn Error>> {
        let mut abis = Vec::new();
        for entry in directory.read_dir()? {
            let path = entry?.path();
            let text = std::fs::read_to_string(&path)?;
            let (title, sections) = grammar::abi(&text).map_err(|error| format!("{}: {error}", path.display()))?;
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
            abis.push(Self { name, title, sections: sections.into_iter().collect() });
        }
        abis.sort_by(|left, right| left.name.cmp(&right.name));
        Ok(abis)
    }

    pub fn get_rows(&self, section: &str) -> impl Iterator<Item = (&str, &str)> {
        self.sections.get(section).into_iter().flatten().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub fn find_text(&self, section: &str, key: &str) -> Option<&str> {
        self.get_rows(section).find(|row| row.0 == key).map(|row| row.1)
    }

    /// Returns the value of the constant `name`, unless the ABI lacks it. In C, an object may replace a handle's value.
    pub fn find_value(&self, name: &str, is_fortran: bool) -> Option<i32> {
        let text = self.find_text("fortran_values", name).filter(|_| is_fortran).or(self.find_text("values", name))?;
        let value = match text.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).map(u32::cast_signed),
            None => text.parse(),
        };
        Some(value.unwrap_or_else(|error| panic!("{}.abi: {name} = {text}: {error}", self.name)))
    }
}

peg::parser! {
    grammar grammar() for str {
        rule _ = quiet!{ ([' ' | '\r' | '\n'] / "#" [^ '\n']*)* }
        rule token() -> String = text:$([^ ' ' | ',' | '\r' | '\n']+) { text.into() }
        rule row() -> (String, String) = key:token() value:(" = " v:token() { v })? "," _ {
            (key, value.unwrap_or_default())
        }
        rule section() -> (String, Rows) = name:token() " {" _ rows:row()* "}" _ { (name, rows) }

        pub rule abi() -> (String, Vec<(String, Rows)>) = "# " title:$([^ '\r' | '\n']+) _ sections:section()* {
            (title.into(), sections)
        }
    }
}
