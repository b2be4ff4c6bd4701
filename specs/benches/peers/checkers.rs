//! Runs each checker on a model, and insists that it finds the expected number of states.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::process::{Run, median, run};

/// How often everything but TLC is run.
pub const RUNS: usize = 5;

/// One model, as each checker is told of it.
pub struct Case {
    /// The arguments of `specs check`.
    pub arguments: &'static str,
    pub states: u64,
    /// The TLA+ module, and its configuration.
    pub tla: (&'static str, &'static str),
}

impl Case {
    pub fn name(&self) -> &'static str {
        self.arguments.split(' ').next().unwrap_or_default()
    }
}

pub fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn model_file(name: &str) -> PathBuf {
    workspace().join("specs/benches/peers/models").join(name)
}

/// Passes on a run that printed `expected`, as a whole number where it begins with one.
pub fn finding(expected: &str, run: Run) -> Result<Run> {
    let is_whole = |(at, _)| !run.output[..at].ends_with(|c: char| c.is_ascii_digit());
    ensure!(
        run.output.match_indices(expected).any(is_whole),
        "{expected:?} is missing from:\n{}",
        run.output
    );
    Ok(run)
}

/// The `specs` that was built with this benchmark.
pub fn our_binary() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_specs"))
}

pub fn check(binary: &Path, arguments: &str) -> Command {
    let mut command = Command::new(binary);
    command.arg("check").args(arguments.split_whitespace());
    command
}

pub fn ours(arguments: &str, states: u64, threads: usize) -> Result<Run> {
    median(RUNS, || {
        ours_built_as(our_binary(), arguments, states, threads)
    })
}

pub fn ours_built_as(binary: &Path, arguments: &str, states: u64, threads: usize) -> Result<Run> {
    let arguments = format!("{arguments} --json --threads {threads}");
    finding(
        &format!("\"distinct_states\":{states},"),
        run(&mut check(binary, &arguments))?,
    )
}

/// A checker that is compiled into this program: `stateright` or `packed`.
pub fn built_in(checker: &str, case: &Case, size: u8) -> Result<Run> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["--count", checker, case.name(), &size.to_string()]);
    median(RUNS, || {
        finding(&format!("{} states", case.states), run(&mut command)?)
    })
}

/// `None` unless `spin` is on the PATH. Compiling its verifier isn't timed.
pub fn spin(case: &Case, size: u8) -> Result<Option<Run>> {
    if Command::new("spin").arg("-V").output().is_err() {
        return Ok(None);
    }
    let folder = tempfile::tempdir()?;
    let within = |program: &Path, arguments: &str| {
        run(Command::new(program)
            .args(arguments.split(' '))
            .current_dir(&folder))
    };
    fs::copy(
        model_file(&format!("{}.pml", case.name())),
        folder.path().join("model.pml"),
    )?;
    within(
        "spin".as_ref(),
        &format!("-DN={size} -o1 -o2 -o3 -a model.pml"),
    )?;
    within(
        "cc".as_ref(),
        "-O2 -DSAFETY -DNOREDUCE -DNOFAIR -DNOBOUNDCHECK -o pan pan.c",
    )?;
    let verify = || {
        finding(
            "errors: 0",
            within(&folder.path().join("pan"), "-m200000 -w22")?,
        )
    };
    finding(
        &format!("{} states, stored", case.states),
        median(RUNS, verify)?,
    )
    .map(Some)
}

/// The class path of TLC and the PlusCal translator.
pub struct TlaTools(OsString);

impl TlaTools {
    /// `None` unless `TLA2TOOLS` names `tla2tools.jar`. The community modules may follow it.
    pub fn find() -> Result<Option<Self>> {
        let Some(paths) = env::var_os("TLA2TOOLS") else {
            return Ok(None);
        };
        let paths: Result<Vec<_>, _> = env::split_paths(&paths).map(std::path::absolute).collect();
        Ok(Some(Self(env::join_paths(paths?)?)))
    }

    pub fn command(&self, arguments: &str, folder: &Path) -> Command {
        let mut command = Command::new("java");
        command
            .args(["-XX:+UseParallelGC", "-Xmx8g", "-cp"])
            .arg(&self.0);
        command.args(arguments.split(' ')).current_dir(folder);
        command
    }
}

/// `None` unless `TLA2TOOLS` names `tla2tools.jar`. Translating PlusCal isn't timed.
pub fn tlc(case: &Case) -> Result<Option<Run>> {
    let Some(tools) = TlaTools::find()? else {
        return Ok(None);
    };
    let ((module, configuration), folder) = (case.tla, tempfile::tempdir()?);
    let java = |arguments: &str| run(&mut tools.command(arguments, folder.path()));
    let file = format!("{module}.tla");
    fs::copy(model_file(&file), folder.path().join(&file))?;
    fs::write(
        folder.path().join(format!("{module}.cfg")),
        format!("SPECIFICATION Spec {configuration}"),
    )?;
    if module == "Cosmos" {
        let published = workspace().join("../shared/conformance/systems/swscrw.tla");
        fs::copy(&published, folder.path().join("swscrw.tla"))
            .with_context(|| format!("TLC's cosmos is Microsoft's {}", published.display()))?;
    } else {
        java(&format!("pcal.trans -nocfg {file}"))?;
    }
    let checked = java(&format!("tlc2.TLC -workers 1 {file}"))?;
    finding(
        &format!("{} distinct states found, 0 states left", case.states),
        checked,
    )
    .map(Some)
}
