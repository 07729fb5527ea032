//! Holds the generated files that are committed against the table. `UPDATE=1` rewrites them.

use std::path::Path;

use morphmpi_codegen::{Api, c, coverage, rust, write};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn api() -> Api {
    Api::load(&Path::new(ROOT).join("api")).unwrap()
}

fn assert_current(name: &str, text: String) {
    if std::env::var_os("UPDATE").is_some() {
        write(ROOT.as_ref(), [(name.into(), text.clone())]).unwrap();
    }
    let committed = std::fs::read_to_string(Path::new(ROOT).join(name)).unwrap();
    assert!(committed == text, "{name} is stale: run `UPDATE=1 cargo test -p morphmpi-codegen`");
}

#[test]
fn morphmpi_h_is_current() {
    let (api, scratch) = (api().prefixed(), Path::new(env!("CARGO_TARGET_TMPDIR")));
    write(scratch, [("entry_points.rs".into(), rust::c_entries::source(&api))]).unwrap();
    let config = cbindgen::Config {
        language: cbindgen::Language::C,
        no_includes: true,
        function: cbindgen::FunctionConfig { args: cbindgen::Layout::Horizontal, ..Default::default() },
        ..Default::default()
    };
    let mut prototypes = Vec::new();
    let builder = cbindgen::Builder::new().with_config(config).with_src(scratch.join("entry_points.rs"));
    builder.generate().unwrap().write(&mut prototypes);
    let header = c::headers::generate_prefixed_header(&api, str::from_utf8(&prototypes).unwrap());
    assert_current("include/morphmpi.h", header);
}

#[test]
fn mpi_h_is_current() {
    assert_current("include/mpi.h", c::headers::standard(&api()));
}

#[test]
fn the_coverage_page_is_current() {
    assert_current("docs/coverage.md", coverage::page(&api()));
}
