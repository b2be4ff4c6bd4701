//! The manual's links lead somewhere, and none of its examples goes uncompiled.

use std::fs;
use std::path::{Path, PathBuf};

const README: &str = "../../README.md";

fn read(page: impl AsRef<Path>) -> String {
    fs::read_to_string(page).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let files = fs::read_dir("../../docs")
        .unwrap()
        .map(|entry| entry.unwrap().path());
    files
        .filter(|file| file.extension().is_some_and(|it| it == "md"))
        .collect()
}

fn prose(page: &Path) -> String {
    read(page).split("```").step_by(2).collect()
}

/// As GitHub makes them from headings.
fn anchors(page: &Path) -> Vec<String> {
    let is_dropped = |c: char| !(c.is_alphanumeric() || " -_".contains(c));
    let anchor = |line: &str| {
        line.replace(is_dropped, "")
            .trim()
            .replace(' ', "-")
            .to_lowercase()
    };
    prose(page)
        .lines()
        .filter(|line| line.starts_with('#'))
        .map(anchor)
        .collect()
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => page.to_owned(),
        file => page.with_file_name(file),
    };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor))
}

#[test]
fn every_link_resolves() {
    let mut broken = Vec::new();
    for page in pages().into_iter().chain([README.into()]) {
        for rest in prose(&page).split("](").skip(1) {
            let link = rest.split(')').next().unwrap();
            if !link.starts_with("https://") && !resolves(&page, link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_page_is_in_the_readme() {
    for page in pages() {
        let link = format!("]({})", page.strip_prefix("../..").unwrap().display());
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
