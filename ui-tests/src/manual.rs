//! No page of the manual goes unlisted, and no example uncompiled.

use std::fs;
use std::path::{Path, PathBuf};

const README: &str = "../README.md";

fn read(page: impl AsRef<Path>) -> String {
    fs::read_to_string(page).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let files = fs::read_dir("../docs")
        .unwrap()
        .map(|entry| entry.unwrap().path());
    files
        .filter(|file| file.extension().is_some_and(|it| it == "md"))
        .collect()
}

#[test]
fn every_page_is_in_the_readme() {
    for page in pages() {
        let link = format!("]({})", page.strip_prefix("..").unwrap().display());
        assert!(read(README).contains(&link), "no {link}");
    }
}

#[test]
fn every_example_is_compiled() {
    for page in pages().iter().filter(|page| read(page).contains("```rust")) {
        let inclusion = format!("include_str!(\"../{}\")", page.display());
        assert!(
            include_str!("lib.rs").contains(&inclusion),
            "no {inclusion}"
        );
    }
    // A doctest would leave out its `#[test]`, so `.ci/outside-crate` runs it, and no second one.
    assert_eq!(read(README).matches("```rust").count(), 1);
}
