//! Holds the libraries' exports against the lists beside this file, which are named after the sonames.
//!
//! A routine has dozens of names, so a list is paragraphs of forms and routines, and stands for each form of each
//! routine in a paragraph. `UPDATE=1` adds to a list, and never takes from it.

use std::collections::{BTreeMap, BTreeSet};
use std::{env, fs};

use morphmpi_tests::{Run, command, each, prefix, repository};

use super::exports;

type Names = BTreeSet<String>;

/// The words that the bindings put after a routine's name.
const ENDINGS: [&str; 14] =
    ["", "c", "cfi", "class", "cptr", "f08", "f08ts", "fts", "gnu", "i4", "i8", "intel", "raw", "scalar"];
const WIDTH: usize = 120;

/// Each way to spell a routine, and what stands for it in a form.
fn spellings(routine: &str) -> [(&'static str, String); 3] {
    let capitalised = routine[..1].to_uppercase() + &routine[1..];
    [("{name}", routine.into()), ("{Name}", capitalised), ("{NAME}", routine.to_uppercase())]
}

/// The routine that `symbol` names, and its form.
fn split(symbol: &str) -> (String, String) {
    let (start, mut name) = symbol.split_once('_').expect("every export has a prefix");
    while let Some((rest, _)) = name.rsplit_once('_').filter(|(_, last)| ENDINGS.contains(&&*last.to_lowercase())) {
        name = rest;
    }
    let end = &symbol[start.len() + 1 + name.len()..];
    let routine = name.to_lowercase();
    match spellings(&routine).into_iter().find(|(_, spelt)| spelt == name) {
        Some((mark, _)) => (routine, format!("{start}_{mark}{end}")),
        None => (name.into(), format!("{start}_{{name}}{end}")),
    }
}

fn wrapped(words: &Names) -> String {
    let mut lines = vec![String::new()];
    for word in words {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!("{word} "),
            None => lines.push(format!("{word} ")),
        }
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn write(symbols: &Names) -> String {
    let mut forms_of = BTreeMap::<String, Names>::new();
    for (routine, form) in symbols.iter().map(|symbol| split(symbol)) {
        forms_of.entry(routine).or_default().insert(form);
    }
    let mut paragraphs = BTreeMap::<Names, Names>::new();
    for (routine, forms) in forms_of {
        paragraphs.entry(forms).or_default().insert(routine);
    }
    paragraphs.iter().map(|(forms, routines)| wrapped(forms) + &wrapped(routines)).collect::<Vec<_>>().join("\n")
}

fn read(list: &str) -> Names {
    let mut symbols = Names::new();
    for paragraph in list.split("\n\n") {
        let (forms, routines): (Vec<_>, Vec<_>) = paragraph.split_whitespace().partition(|word| word.contains('{'));
        for (mark, spelt) in routines.into_iter().flat_map(spellings) {
            symbols.extend(forms.iter().filter(|form| form.contains(mark)).map(|form| form.replace(mark, &spelt)));
        }
    }
    symbols
}

#[test]
fn each_library_has_its_soname_and_exports_its_list() {
    each(["libmorphmpi.so.1", "libmorphmpi_std.so.1"], |library| {
        let dynamic = command("readelf").arg("-d").arg(prefix().join("lib").join(library)).run();
        dynamic.prints(&[&format!("Library soname: [{library}]")]);

        let path = repository().join(format!("tests/cases/symbols/{library}.txt"));
        let (listed, mut exported) = (read(&fs::read_to_string(&path).unwrap()), exports(library));
        // Only the shims of the same build import these.
        exported.retain(|symbol| !symbol.starts_with("morphmpi_foreign_"));
        let lost: Vec<_> = listed.difference(&exported).collect();
        assert!(lost.is_empty(), "programs that are already linked may need these, so they must stay: {lost:?}");
        if env::var_os("UPDATE").is_some() {
            return fs::write(path, write(&exported)).unwrap();
        }
        let new: Vec<_> = exported.difference(&listed).collect();
        assert!(new.is_empty(), "if these are meant to stay for good, run this test with UPDATE=1: {new:?}");
    });
}

#[test]
fn the_standard_abi_library_is_the_facade_under_another_name() {
    let library = "morphmpi-abi/libmpi_abi.so.1";
    command("readelf").arg("-d").arg(prefix().join("lib").join(library)).run().prints(&["soname: [libmpi_abi.so.1]"]);
    assert!(exports(library) == exports("libmorphmpi_std.so.1"));
}
