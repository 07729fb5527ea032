//! Reads the `MORPHMPI_TEST_*` lists, and walks over what they select.

use std::env;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The comma-separated items of a variable, or `None` if it is unset or blank.
pub(crate) fn list(variable: &str) -> Option<Vec<String>> {
    let text = env::var(variable).ok()?;
    let items: Vec<_> = text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect();
    (!items.is_empty()).then_some(items)
}

/// The `choices` that a variable names, or `None` if it is unset or blank.
pub(crate) fn chosen<T: Copy + Display>(variable: &str, choices: &[T]) -> Option<Vec<T>> {
    let names: Vec<_> = choices.iter().map(T::to_string).collect();
    let find = |item: &String| match names.iter().position(|name| name.eq_ignore_ascii_case(item)) {
        Some(index) => choices[index],
        None => panic!("{variable} names {item:?}; choose among {}", names.join(", ")),
    };
    Some(list(variable)?.iter().map(find).collect())
}

/// Runs `test` on every item, even after a failure, so that one run shows all the combinations that fail.
#[track_caller]
pub fn each<T: Display>(items: impl IntoIterator<Item = T>, test: impl Fn(T)) {
    let mut failed = Vec::new();
    for item in items {
        let name = item.to_string();
        if catch_unwind(AssertUnwindSafe(|| test(item))).is_err() {
            failed.push(name);
        }
    }
    assert!(failed.is_empty(), "failed with {}", failed.join(", "));
}
