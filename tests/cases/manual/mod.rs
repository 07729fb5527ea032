//! The README and the manual: their commands run, their snippets are real code, and their links lead somewhere.

mod commands;
mod page;

use std::collections::BTreeSet;

use morphmpi_tests::{each, repository};

use page::{Page, files, pages, read};

/// The lines that are not blank, without their indentation, each between line ends.
fn bare(text: &str) -> String {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).fold("\n".into(), |all, line| all + line + "\n")
}

#[test]
fn each_snippet_is_taken_from_code_that_is_built() {
    let sources = files(&["api", "benches", "examples", "src", "tests"], "*");
    let sources: Vec<_> =
        sources.iter().filter(|path| path.extension() != Some("md".as_ref())).map(|path| bare(&read(path))).collect();
    each(pages(), |page| {
        for block in &page.blocks {
            assert!(!block.language.is_empty(), "give this block a language:\n{}", block.text);
            let is_snippet = !["sh", "text"].contains(&block.language.as_str());
            let lines = bare(&block.text);
            assert!(!is_snippet || sources.iter().any(|source| source.contains(&lines)), "no file has:{lines}");
        }
    });
}

#[test]
fn each_link_leads_somewhere() {
    each(pages(), |page| {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            assert!(repository().join(&path).exists(), "there is no {link}");
            assert!(
                anchor.is_empty() || Page::parse(path).anchors.iter().any(|own| own == anchor),
                "there is no {link}"
            );
        }
    });
}

#[test]
fn the_readme_lists_every_page() {
    let index = read("README.md");
    let mut missing = files(&["docs"], "*.md");
    missing.retain(|path| !index.contains(&format!("]({}) |", path.display())));
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn the_settings_page_has_every_variable() {
    let page = read("docs/settings.md");
    let sources: String = files(&["src"], "*.rs").iter().map(read).collect();
    let is_name = |word: &&str| word.chars().all(|c| c.is_ascii_uppercase() || c == '_') && !word.ends_with('_');
    let names: BTreeSet<_> = sources.split('"').filter(|word| word.starts_with("MORPHMPI_")).filter(is_name).collect();
    let missing: Vec<_> = names.iter().filter(|name| !page.contains(&format!("`{name}`"))).collect();
    assert!(names.contains("MORPHMPI_BACKEND") && missing.is_empty(), "{missing:?}");
}
