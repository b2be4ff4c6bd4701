//! This version against another: the time to compile the bundled specs, and the checker's speed.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::builds::{Build, RELEASE};
use crate::checkers::{RUNS, ours_built_as, workspace};
use crate::process::{self, geometric_mean, in_turns};
use crate::{baselines, large};

/// Ours and the other, if there is another.
pub fn versions() -> Result<Option<[Build; 2]>> {
    let Some(other) = std::env::var_os("OTHER_VERSION") else {
        println!("Not run: `OTHER_VERSION` must name a checkout to compare with.");
        return Ok(None);
    };
    Ok(Some([
        Build::new("ours", &workspace())?,
        Build::new("other", Path::new(&other))?,
    ]))
}

pub fn checking() -> Result<()> {
    let Some([ours, other]) = versions()? else {
        return Ok(());
    };
    let binaries = [ours.checker(RELEASE)?, other.checker(RELEASE)?];
    println!("| Model | Ours | The other | As fast |\n|---|---|---|---|");
    let mut ratios = Vec::new();
    for case in baselines::CASES.iter().chain(&large::CASES) {
        let [ours, other] = in_turns(RUNS, &binaries, |binary| {
            ours_built_as(binary, case.arguments, case.states, 1)
        })?
        .map(|run| run.seconds);
        let (name, ratio) = (case.name(), other / ours);
        println!("| `{name}` | {ours:.2} s | {other:.2} s | {ratio:.2}× |");
        ratios.push(ratio);
    }
    println!("| Geometric mean | | | {:.2}× |", geometric_mean(&ratios));
    Ok(())
}

pub fn compiling() -> Result<()> {
    let Some([ours, other]) = versions()? else {
        return Ok(());
    };
    let (ours, other) = (compile_specs(&ours)?, compile_specs(&other)?);
    println!(
        "Processor time to compile `specs`: {ours:.0} s against {other:.0} s, {:.2}×",
        ours / other
    );
    Ok(())
}

/// The CPU time for the bundled specs and their command line, once the runtime is built.
fn compile_specs(version: &Build) -> Result<f64> {
    let cargo = |arguments| {
        let mut command = version.cargo(&version.checkout, arguments);
        command.env("CARGO_INCREMENTAL", "0");
        process::run(command.env("CARGO_PROFILE_DEV_OPT_LEVEL", "1"))
    };
    cargo("build -p spec-runtime --features cli")?;
    cargo("clean -p specs")?;
    let built = cargo("build -p specs")?;
    let crates = built.output.matches("Compiling ").count();
    ensure!(
        crates == 1,
        "more than `specs` was compiled:\n{}",
        built.output
    );
    Ok(built.cpu_seconds)
}
