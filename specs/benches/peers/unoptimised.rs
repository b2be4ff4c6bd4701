//! What a user meets under plain `cargo test`: an unoptimised build, made again after each edit.

use anyhow::Result;

use crate::builds::{Build, RELEASE, RUNTIME_OPTIMISED, UNOPTIMISED};
use crate::checkers::{RUNS, ours_built_as, workspace};
use crate::process::{Run, in_turns, median};
use crate::{baselines, large};

pub fn profiles() -> Result<()> {
    let build = |name, profile| Build::new(name, &workspace())?.checker(profile);
    let binaries = [
        build("ours", RELEASE)?,
        build("runtime-optimised", RUNTIME_OPTIMISED)?,
        build("unoptimised", UNOPTIMISED)?,
    ];
    println!("| Model | Release | Only the runtime optimised | Unoptimised |\n|---|---|---|---|");
    for case in baselines::CASES.iter().chain(&large::CASES) {
        let [release, slower @ ..] = in_turns(3, &binaries, |binary| {
            ours_built_as(binary, case.arguments, case.states, 1)
        })?;
        let cells = slower.map(|run| baselines::beside(Some(&run), &release));
        let (name, cells) = (case.name(), cells.join(" | "));
        println!("| `{name}` | {:.2} s | {cells} |", release.seconds);
    }
    Ok(())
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
    let build = Build::new("edited", &workspace())?;
    let tables = build.tables(UNOPTIMISED, &[]);
    let mut edits = 0;
    let mut edit_and_test = || {
        edits += 1;
        let edited = source.replace(statement, &format!("{statement} assert!({edits} > 0);"));
        let check =
            format!("spec_runtime::Model::checker(&{spec}).deadlock(false).run().assert_ok();");
        let source = format!("{edited}\n#[test] fn holds() {{ {check} }}");
        build.in_crate(&tables, &source, "test")
    };
    edit_and_test()?;
    median(RUNS, edit_and_test)
}
