//! This version against another: the time to compile the bundled specs, and the checker's speed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::checkers::{self, Case, RUNS, workspace};
use crate::process::{self, Run};
use crate::{baselines, large};

pub fn run() -> Result<()> {
    let Some(other) = std::env::var_os("OTHER_VERSION") else {
        println!("Not run: `OTHER_VERSION` must name a checkout to compare with.");
        return Ok(());
    };
    let ours = Version::new("ours", &workspace())?;
    let other = Version::new("other", Path::new(&other))?;
    println!("| What | Ours | The other | Ratio |\n|---|---|---|---|");
    let row = |what: &str, ours: f64, other: f64| {
        println!(
            "| {what} | {ours:.2} s | {other:.2} s | {:.2} |",
            ours / other
        );
    };
    row(
        "CPU time to compile `specs`",
        ours.compile_specs()?,
        other.compile_specs()?,
    );
    let binaries = [ours.checker()?, other.checker()?];
    for case in [
        &baselines::COMMIT,
        &baselines::FILTER,
        &baselines::COSMOS,
        &large::CASES[0],
    ] {
        let [ours, other] = in_turns(&binaries, case)?;
        row(&format!("Checking `{}`", case.name()), ours, other);
    }
    Ok(())
}

/// Each binary's median time. They take turns, so that a busy spell slows both.
fn in_turns(binaries: &[PathBuf; 2], case: &Case) -> Result<[f64; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        for (binary, times) in binaries.iter().zip(&mut times) {
            times.push(checkers::ours_built_as(binary, case.arguments, case.states, 1)?.seconds);
        }
    }
    Ok(times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[RUNS / 2]
    }))
}

struct Version {
    checkout: PathBuf,
    scratch: PathBuf,
}

impl Version {
    fn new(name: &str, checkout: &Path) -> Result<Self> {
        Ok(Self {
            checkout: checkout.canonicalize()?,
            scratch: Path::new(env!("CARGO_TARGET_TMPDIR")).join(name),
        })
    }

    fn cargo(&self, folder: &Path, arguments: &str) -> Result<Run> {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments.split(' ')).current_dir(folder);
        command.env("CARGO_TARGET_DIR", self.scratch.join("target"));
        command.env("CARGO_INCREMENTAL", "0");
        process::run(command.env("CARGO_PROFILE_DEV_OPT_LEVEL", "1"))
    }

    /// The CPU time for the bundled specs and their command line, once the runtime is built.
    fn compile_specs(&self) -> Result<f64> {
        self.cargo(&self.checkout, "build -p spec-runtime --features cli")?;
        self.cargo(&self.checkout, "clean -p specs")?;
        let built = self.cargo(&self.checkout, "build -p specs")?;
        let crates = built.output.matches("Compiling ").count();
        ensure!(
            crates == 1,
            "more than `specs` was compiled:\n{}",
            built.output
        );
        Ok(built.cpu_seconds)
    }

    /// Builds an optimised command line over just the specs that are timed.
    fn checker(&self) -> Result<PathBuf> {
        let runtime = self.checkout.join("spec-runtime");
        let manifest = format!(
            "[package]\nname = \"timed\"\nedition = \"2024\"\n[[bin]]\nname = \"timed\"\npath = \"main.rs\"\n\
             [dependencies]\nspec-runtime = {{ path = {runtime:?}, features = [\"cli\"] }}\n\
             [profile.release]\nlto = \"thin\"\n[workspace]\n"
        );
        let mut modules = String::new();
        let mut cli = "spec_runtime::cli::Cli::new()".to_owned();
        for (name, file, spec) in [
            ("commit", "commit.rs", "Spec"),
            ("filter", "filter.rs", "Spec"),
            ("cosmos", "cosmos.rs", "Spec"),
            ("raft", "raft/protocol.rs", "raft::Spec"),
        ] {
            let path = self.checkout.join("specs/src").join(file);
            modules += &format!("#[path = {path:?}] pub mod {name};\n");
            cli += &format!(".spec::<{name}::{spec}>({name:?})");
        }
        let main = format!("{modules}fn main() -> std::process::ExitCode {{ {cli}.run() }}");
        fs::create_dir_all(&self.scratch)?;
        fs::write(self.scratch.join("Cargo.toml"), manifest)?;
        fs::write(self.scratch.join("main.rs"), main)?;
        fs::copy(
            self.checkout.join("Cargo.lock"),
            self.scratch.join("Cargo.lock"),
        )?;
        self.cargo(&self.scratch, "build --release")?;
        Ok(self.scratch.join("target/release/timed"))
    }
}
