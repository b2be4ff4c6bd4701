//! Each file under `ui/` makes one kind of mistake, and has the compiler's answer beside it.
//!
//! After a change to a message, run with `TRYBUILD=overwrite` and read the difference.

use std::fs;
use std::path::{Path, PathBuf};

const TOPICS: [&str; 8] = [
    "items",
    "labels",
    "names",
    "pluscal",
    "properties",
    "steps",
    "types",
    "warnings",
];

fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn each_mistake_gets_its_message() {
    let cases = trybuild::TestCases::new();
    for topic in TOPICS {
        cases.compile_fail(format!("tests/ui/{topic}/*.rs"));
    }
}

/// trybuild passes a glob that matches nothing, and never sees a folder that no glob names.
#[test]
fn the_globs_match_every_case() {
    assert_eq!(entries("tests/ui").len(), TOPICS.len());
    for topic in TOPICS {
        let files = entries(format!("tests/ui/{topic}"));
        assert!(!files.is_empty(), "{topic} has no cases");
        for file in files {
            let is_paired = ["rs", "stderr"]
                .iter()
                .all(|ending| file.with_extension(ending).exists());
            assert!(is_paired, "{} is alone", file.display());
        }
    }
}
