//! What a user meets under plain `cargo test`: an unoptimised build, made again after each edit.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::checkers::{RUNS, workspace};
use crate::process::{self, Run, median};

fn cargo(folder: &Path, arguments: &str) -> Result<Run> {
    let mut command = Command::new(env!("CARGO"));
    command.env("CARGO_TARGET_DIR", env!("CARGO_TARGET_TMPDIR"));
    process::run(command.args(arguments.split(' ')).current_dir(folder))
}

/// Builds `specs` as `cargo test` would.
pub fn binary() -> Result<PathBuf> {
    cargo(&workspace(), "build -p specs")?;
    Ok(Path::new(env!("CARGO_TARGET_TMPDIR")).join("debug/specs"))
}

pub fn edit() -> Result<()> {
    let raft = after_edits(
        include_str!("../../src/raft/protocol.rs"),
        "term += 1;",
        "raft::Spec { max_msgs: 1, ..Default::default() }",
    )?;
    let tiny = after_edits(
        "spec_runtime::spec! { pub mod tiny { var x: u8 = 0; action up { await x < 3; x += 1; } } }",
        "x += 1;",
        "tiny::Spec {}",
    )?;
    println!(
        "Edit, rebuild and check: {:.2} s for `raft`, {:.1}× the {:.2} s for a one-line spec",
        raft.seconds,
        raft.seconds / tiny.seconds,
        tiny.seconds
    );
    Ok(())
}

/// Times `cargo test` in a crate with just this spec, each time after a new edit to one step.
fn after_edits(source: &str, statement: &str, spec: &str) -> Result<Run> {
    let folder = tempfile::tempdir()?;
    let runtime = workspace().join("spec-runtime");
    let manifest = format!(
        "[package]\nname = \"edited\"\nedition = \"2024\"\n[lib]\npath = \"lib.rs\"\n\
         [dependencies]\nspec-runtime = {{ path = {runtime:?} }}\n[workspace]\n"
    );
    fs::write(folder.path().join("Cargo.toml"), manifest)?;
    fs::copy(
        workspace().join("Cargo.lock"),
        folder.path().join("Cargo.lock"),
    )?;
    let mut edits = 0;
    let mut edit_and_test = || {
        edits += 1;
        let edited = source.replace(statement, &format!("{statement} assert!({edits} > 0);"));
        let check =
            format!("spec_runtime::Model::checker(&{spec}).deadlock(false).run().assert_ok();");
        fs::write(
            folder.path().join("lib.rs"),
            format!("{edited}\n#[test] fn holds() {{ {check} }}"),
        )?;
        cargo(folder.path(), "test --lib")
    };
    edit_and_test()?;
    median(RUNS, edit_and_test)
}
