//! Timing whole processes.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Command, ExitStatus};
use std::thread;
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
    let (run, ended) = run_to_end(command)?;
    ensure!(
        ended.code() == Some(status),
        "{command:?} ended with {ended}:\n{}",
        run.output
    );
    Ok(run)
}

/// Runs a program, however it ends.
pub fn run_to_end(command: &mut Command) -> Result<(Run, ExitStatus)> {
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
    let run = Run {
        seconds,
        cpu_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        peak_bytes: ended.rusage.maxrss,
        output,
    };
    Ok((run, ended.status))
}

/// The middle one, by time, of several runs.
pub fn median(times: usize, mut run: impl FnMut() -> Result<Run>) -> Result<Run> {
    in_turns(times, &[()], |()| run()).map(|[run]| run)
}

/// The median run of each rival. They take turns, so that a busy spell slows them all.
pub fn in_turns<T, const N: usize>(
    times: usize,
    rivals: &[T; N],
    mut run: impl FnMut(&T) -> Result<Run>,
) -> Result<[Run; N]> {
    let mut runs = [const { Vec::new() }; N];
    for _ in 0..times {
        for (rival, runs) in rivals.iter().zip(&mut runs) {
            runs.push(run(rival)?);
        }
    }
    Ok(runs.map(|mut runs| {
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        runs.swap_remove(times / 2)
    }))
}

/// Does `count` runs at the same time. Gives the first, with the greatest time and peak of any.
pub fn together(count: usize, run: impl Fn(usize) -> Result<Run> + Sync) -> Result<Run> {
    let run = &run;
    let runs = thread::scope(|scope| {
        let all = Vec::from_iter((0..count).map(|index| scope.spawn(move || run(index))));
        let runs = all
            .into_iter()
            .map(|each| each.join().expect("waiting doesn't panic"));
        runs.collect::<Result<Vec<_>>>()
    })?;
    let worst = runs.into_iter().reduce(|first, other| Run {
        seconds: first.seconds.max(other.seconds),
        peak_bytes: first.peak_bytes.max(other.peak_bytes),
        ..first
    });
    worst.context("nothing was run")
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    let product: f64 = ratios.iter().product();
    product.powf(1.0 / ratios.len() as f64)
}

fn contents(file: &mut File) -> Result<String> {
    let mut text = String::new();
    file.rewind()?;
    file.read_to_string(&mut text)?;
    Ok(text)
}
