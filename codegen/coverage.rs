//! The manual's coverage page.

use crate::c::headers::NOTICE;
use crate::model::{Api, Body, Call, Chapter, Mark};

const BACKENDS: [&str; 3] = ["Engine", "MPICH family", "Open MPI"];

/// The calls that a backend lacks and the core cannot supply, by how their names begin.
const GAPS: [&[&str]; 3] = [&["Register_datarep"], &[], &[]];

fn count(calls: &[&Call], test: impl Fn(&Call) -> bool) -> String {
    calls.iter().filter(|call| test(call)).count().to_string()
}

fn backend(calls: &[&Call], gaps: &[&str]) -> String {
    let lacked = calls.iter().filter(|call| gaps.iter().any(|start| call.name.starts_with(start)));
    match lacked.map(|call| format!("`MPI_{}`", call.name)).collect::<Vec<_>>() {
        names if names.is_empty() => "all".into(),
        names if names.len() == calls.len() => "none".into(),
        names => format!("all but {}", names.join(", ")),
    }
}

fn row(chapter: &Chapter) -> String {
    let calls = chapter.calls.iter().filter(|call| !call.is(Mark::Large) && !call.is(Mark::Predefined));
    let calls: Vec<_> = calls.filter(|call| call.body != Body::Unsupported).collect();
    let bindings = [
        count(&calls, Call::in_c),
        count(&calls, Call::in_fortran),
        count(&calls, |call| call.in_fortran() && !call.is(Mark::Legacy)),
    ];
    format!(
        "| {} | {} | {} |\n",
        chapter.title,
        bindings.join(" | "),
        GAPS.map(|gaps| backend(&calls, gaps)).join(" | ")
    )
}

pub fn page(api: &Api) -> String {
    let rows: String = api.chapters.iter().map(row).collect();
    format!(include_str!("coverage.md"), notice = NOTICE, backends = BACKENDS.join(" | "), rows = rows)
}
