//! Reads `tests/fortran/buffers/forms.txt`, which explains the fields.

use std::collections::HashMap;

use morphmpi_tests::Binding;

pub struct Form {
    pub name: &'static str,
    fields: HashMap<&'static str, &'static str>,
}

pub fn list_forms() -> Vec<Form> {
    let parse = |paragraph: &'static str| {
        let (title, body) = paragraph.split_once('\n')?;
        let fields = body.lines().map(|line| line.split_once(": ").expect("a field has a name")).collect();
        Some(Form { name: title.strip_circumfix('[', ']')?, fields })
    };
    let paragraphs = include_str!("../../fortran/buffers/forms.txt").split("\n\n");
    paragraphs.filter(|paragraph| paragraph.starts_with('[')).map(|paragraph| parse(paragraph).unwrap()).collect()
}

impl Form {
    pub fn get_field(&self, name: &str) -> Option<&'static str> {
        self.fields.get(name).copied()
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.get_field("flags").is_some_and(|flags| flags.split(' ').any(|word| word == flag))
    }

    /// Whether the field `name` lists one of `compiler_names`, alone or with `binding`.
    pub fn lists_compiler(&self, name: &str, compiler_names: &[String], binding: Binding) -> bool {
        let is_match = |word| compiler_names.iter().any(|name| word == name || word == format!("{name}/{binding}"));
        self.get_field(name).is_some_and(|words| words.split(' ').any(is_match))
    }
}
