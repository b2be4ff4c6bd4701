//! Timing whole processes.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// What one run of a program took and printed.
pub struct Run {
    pub seconds: f64,
    /// The processor time of the program and of its children.
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
    pub output: String,
}

/// Runs a program that must succeed.
pub fn run(command: &mut Command) -> Result<Run> {
    run_expecting(command, 0)
}

/// Runs a program that must end with this status.
pub fn run_expecting(command: &mut Command, status: i32) -> Result<Run> {
    let mut printed = tempfile::tempfile()?;
    command
        .stdout(printed.try_clone()?)
        .stderr(printed.try_clone()?);
    let start = Instant::now();
    let mut child = command
        .spawn()
        .with_context(|| format!("can't start {command:?}"))?;
    let ended = child.wait4()?;
    let (seconds, output) = (start.elapsed().as_secs_f64(), contents(&mut printed)?);
    ensure!(
        ended.status.code() == Some(status),
        "{command:?} ended with {}:\n{output}",
        ended.status
    );
    Ok(Run {
        seconds,
        cpu_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        peak_bytes: ended.rusage.maxrss,
        output,
    })
}

/// The middle one, by time, of several runs.
pub fn median(times: usize, mut run: impl FnMut() -> Result<Run>) -> Result<Run> {
    let mut runs = (0..times).map(|_| run()).collect::<Result<Vec<_>>>()?;
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(runs.swap_remove(times / 2))
}

fn contents(file: &mut File) -> Result<String> {
    let mut text = String::new();
    file.rewind()?;
    file.read_to_string(&mut text)?;
    Ok(text)
}
