//! `cargo spec`, as a user runs it. The tests that compile a spec take long, and so are ignored.

mod damage;
mod files;
mod meaning;
mod output;
mod refusals;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A user's folder.
struct Folder(TempDir);

#[derive(Debug)]
struct Outcome {
    status: Option<i32>,
    out: String,
    errors: String,
}

fn model(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/commands/models")
        .join(name)
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    /// It has `M.tla` and `M.cfg`. The body begins on line 3.
    fn with_module(body: &str, config: &str) -> Self {
        let module =
            format!("---- MODULE M ----\nEXTENDS Integers, Sequences, TLC\n{body}\n====\n");
        Self::new().with("M.tla", module).with("M.cfg", config)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// All tests share one build of the toolkit, which isn't optimised.
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-spec"));
        command.arg("spec").args(arguments).current_dir(&self.0);
        command.env(
            "CARGO_SPEC_CACHE",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cargo-spec"),
        );
        command.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
        command
    }

    fn run(&self, arguments: &[&str]) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        Outcome {
            status: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            errors: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn import(&self) -> Outcome {
        self.run(&["import", "M.tla"])
    }
}

impl Outcome {
    #[track_caller]
    fn expect(self, status: i32, phrases: &[&str]) -> Self {
        let all = format!("{}{}", self.out, self.errors);
        assert_eq!(self.status, Some(status), "{all}");
        for phrase in phrases {
            assert!(all.contains(phrase), "no `{phrase}` in:\n{all}");
        }
        self
    }

    #[track_caller]
    fn report(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:#?}"))
    }
}
