//! Reads the command line. No option parser has its grammar: long options with one dash, and programs between colons.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::options::{Known, Meaning, Scope};

/// Variables for ranks. One without a value keeps the launcher's.
pub type Variables = BTreeMap<OsString, Option<OsString>>;

pub enum Action {
    Help,
    Version,
    Launch(Request),
}

#[derive(Default)]
pub struct Request {
    pub parts: Vec<Part>,
    pub variables: Variables,
    folder: Option<PathBuf>,
}

/// One program with its options.
#[derive(Default)]
pub struct Part {
    pub options: Vec<Given>,
    pub variables: Variables,
    folder: Option<PathBuf>,
    /// The program and its arguments. After an unknown option it may begin with that option's value, so nothing may be
    /// put between the two.
    pub command: Vec<OsString>,
}

/// An option as it was typed.
pub struct Given {
    pub word: OsString,
    pub known: Option<&'static Known>,
    pub values: Vec<OsString>,
}

impl Request {
    /// The value that an option gives to a variable.
    pub fn variable(&self, name: &str) -> Option<OsString> {
        let mut sets = self.parts.iter().map(|part| &part.variables).chain([&self.variables]);
        sets.find_map(|variables| variables.get(OsStr::new(name))?.clone())
    }

    pub fn folder_of<'a>(&'a self, part: &'a Part) -> Option<&'a PathBuf> {
        part.folder.as_ref().or(self.folder.as_ref())
    }

    /// The options with this meaning, in every part.
    pub fn options(&self, meaning: Meaning) -> impl Iterator<Item = &Given> {
        self.parts.iter().flat_map(move |part| part.options(meaning))
    }
}

impl Part {
    pub fn options(&self, meaning: Meaning) -> impl Iterator<Item = &Given> {
        self.options.iter().filter(move |given| given.known.is_some_and(|known| known.meaning == meaning))
    }
}

pub fn parse(args: Vec<OsString>) -> Result<Action> {
    let mut request = Request::default();
    for mut words in args.split(|word| word == ":") {
        let mut part = Part::default();
        while let Some(given) = take_option(&mut words)? {
            let value = || given.values[0].as_os_str();
            match given.known.map(|known| known.meaning) {
                Some(Meaning::Help) => return Ok(Action::Help),
                Some(Meaning::Version) => return Ok(Action::Version),
                Some(Meaning::Folder(Scope::Program)) => part.folder = Some(value().into()),
                Some(Meaning::Folder(Scope::Job)) => request.folder = Some(value().into()),
                Some(Meaning::Export | Meaning::Set(Scope::Program)) => part.variables.extend([assignment(&given)?]),
                Some(Meaning::Set(Scope::Job)) => request.variables.extend([assignment(&given)?]),
                _ => part.options.push(given),
            }
        }
        part.command = words.to_vec();
        let unknown_option = part.options.iter().any(|given| given.known.is_none());
        ensure!(unknown_option || !words.is_empty(), "no program to run. Usage: mpiexec -n 4 PROGRAM [ARGUMENTS]");
        request.parts.push(part);
    }
    Ok(Action::Launch(request))
}

fn split_at_equals(word: &OsStr) -> (&OsStr, Option<&OsStr>) {
    let mut halves = word.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
    (halves.next().unwrap_or_default(), halves.next())
}

/// Takes the next option and its values off `words`, unless the program comes next.
fn take_option(words: &mut &[OsString]) -> Result<Option<Given>> {
    let Some(word) = words.first().filter(|word| word.as_bytes().starts_with(b"-")) else { return Ok(None) };
    *words = &words[1..];
    if word == "--" {
        return Ok(None);
    }
    let (name, attached) = split_at_equals(word);
    let Some(known) = name.to_str().and_then(Known::find) else {
        return Ok(Some(Given { word: word.clone(), known: None, values: Vec::new() }));
    };
    let mut values: Vec<OsString> = attached.into_iter().map(Into::into).collect();
    ensure!(values.len() <= known.values, "the option {} takes no value", name.display());
    let is_set = matches!(known.meaning, Meaning::Set(_));
    while values.len() < known.values && !(is_set && values.first().is_some_and(|v| v.as_bytes().contains(&b'='))) {
        let value = words.split_off_first().with_context(|| format!("the option {} lacks a value", name.display()))?;
        values.push(value.clone());
    }
    Ok(Some(Given { word: name.into(), known: Some(known), values }))
}

fn assignment(given: &Given) -> Result<(OsString, Option<OsString>)> {
    let (name, value) = split_at_equals(&given.values[0]);
    if name.is_empty() {
        bail!("the option {} needs a variable's name, not {:?}", given.word.display(), given.values[0]);
    }
    Ok((name.into(), value.map(Into::into).or_else(|| given.values.get(1).cloned())))
}
