//! The API table and the installed package against the MPI Forum's list of procedures, and MPICH 5's `mpi_abi.h`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use morphmpi_codegen::Api;
use morphmpi_codegen::model::{Direction, Form, Mark};
use morphmpi_tests::{Run, command, prefix, repository, scratch};
use serde_json::Value;

use crate::symbols::exports;

/// A file of PyPI's `pympistandard` or `mpich`.
fn reference(path: &str) -> PathBuf {
    let folder = env::var_os("MORPHMPI_TEST_REFERENCES").expect("scripts/test installs the references, and names them");
    PathBuf::from(folder).join(path)
}

fn api() -> Api {
    Api::load(&repository().join("api")).unwrap()
}

/// The standard's procedures and predefined callbacks, by their names without a prefix.
fn procedures() -> BTreeMap<String, Value> {
    let text = fs::read_to_string(reference("pympistandard/data/apis.json")).unwrap();
    let all = serde_json::from_str::<BTreeMap<String, Value>>(&text).unwrap().into_values();
    // MPI_Sizeof is a generic of the modules, with no entry in the table.
    let listed = all.filter(|entry| entry["attributes"]["callback"] == false && entry["name"] != "MPI_Sizeof");
    listed.map(|entry| (entry["name"].as_str().unwrap()["MPI_".len()..].into(), entry)).collect()
}

fn parameters(procedure: &Value) -> impl Iterator<Item = &Value> {
    procedure["parameters"].as_array().unwrap().iter()
}

fn theirs(procedure: &Value, large: bool) -> Vec<String> {
    let in_c = |parameter: &&Value| {
        let is_absent =
            parameter["suppress"].as_str().unwrap().contains("c_parameter") || parameter["kind"] == "VARARGS";
        !is_absent && (large || parameter["large_only"] == false)
    };
    let text = |parameter: &Value, key: &str| parameter[key].as_str().unwrap().to_owned();
    parameters(procedure).filter(in_c).map(|p| format!("{} {}", text(p, "param_direction"), text(p, "name"))).collect()
}

fn ours(form: Form) -> Vec<String> {
    let direction = |direction| match direction {
        Direction::In | Direction::Ref => "in",
        Direction::Out => "out",
        Direction::InOut => "inout",
    };
    form.call.params.iter().map(|param| format!("{} {}", direction(param.direction), param.name)).collect()
}

#[test]
fn every_procedure_is_there_with_the_standards_arguments() {
    let (api, procedures, exported) = (api(), procedures(), exports("libmorphmpi_std.so"));
    let forms: BTreeMap<_, _> = api.forms().map(|form| (form.name(), form)).collect();
    let mut faults = Vec::new();
    assert!(procedures.len() > 530);
    for (name, procedure) in &procedures {
        let attribute = |key: &str| procedure["attributes"][key] == true;
        let widens = parameters(procedure).any(|parameter| parameter["kind"].as_str().unwrap().starts_with("POLY"));
        for large in [false, true].into_iter().filter(|&large| !large || widens) {
            let name = if large { format!("{name}_c") } else { name.clone() };
            let Some(&form) = forms.get(&name) else {
                faults.push(format!("{name} is not in the table"));
                continue;
            };
            let (ours, theirs) = (ours(form), theirs(procedure, large));
            // The list has every argument of a callback as an input, and as outputs two that C passes by value.
            let only_names = form.call.is(Mark::Predefined) || name == "Info_create_env";
            let same = |(ours, theirs): (&String, &String)| {
                ours == theirs || only_names && ours.split(' ').nth(1) == theirs.split(' ').nth(1)
            };
            if ours.len() != theirs.len() || !ours.iter().zip(&theirs).all(same) {
                faults.push(format!("{name} takes {ours:?}, not {theirs:?}"));
            }
            let c = (attribute("c_expressible") && !form.call.is(Mark::Predefined)).then(|| format!("MPI_{name}"));
            let in_mpif = attribute("f90_expressible") && !attribute("not_with_mpif") && !large;
            let fortran = in_mpif.then(|| format!("mpi_{}_", name.to_lowercase()));
            let symbols = c.into_iter().flat_map(|c| [format!("P{c}"), c]);
            let symbols = symbols.chain(fortran.into_iter().flat_map(|fortran| [format!("p{fortran}"), fortran]));
            faults.extend(symbols.filter(|symbol| !exported.contains(symbol)).map(|s| format!("{s} is not exported")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// What a program that includes `header` prints for each of `names`.
fn values(header: &Path, names: &BTreeSet<String>, label: &str) -> BTreeSet<String> {
    let lines: String = names.iter().map(|name| format!("printf(\"{name} %ld\\n\", (long)({name}));\n")).collect();
    let folder = scratch(label);
    fs::write(folder.join("values.c"), format!("#include <stdio.h>\nint main(void) {{\n{lines}}}\n")).unwrap();
    command("cc").current_dir(&folder).arg("-include").arg(header).args(["values.c", "-o", "values"]).run().succeeds();
    command(folder.join("values")).run().succeeds().stdout.lines().map(String::from).collect()
}

#[test]
fn every_constant_has_its_value_in_the_standard_abi() {
    let header = reference("include/mpi_abi.h");
    // Each is a macro with a value, or a member of an enumeration.
    let constant = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["#define", name, _, ..] | [name, "=", ..] => name.starts_with("MPI_").then(|| name.to_owned()),
        _ => None,
    };
    let mut names: BTreeSet<_> = fs::read_to_string(&header).unwrap().lines().filter_map(constant).collect();
    // The header defines these for its own use.
    names.retain(|name| !["MPI_ABI_Aint", "MPI_ABI_Count", "MPI_ABI_Offset"].contains(&name.as_str()));
    assert!(names.len() > 350, "{names:?}");
    let (ours, theirs) = (values(&prefix().join("include/mpi.h"), &names, "ours"), values(&header, &names, "theirs"));
    assert!(ours == theirs, "{:#?}", ours.symmetric_difference(&theirs));
}
