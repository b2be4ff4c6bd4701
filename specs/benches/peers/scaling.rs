//! How our own time and memory grow with threads, states and liveness.

use anyhow::Result;

use crate::checkers::{RUNS, our_binary, ours, ours_built_as};
use crate::process::{Run, in_turns, median, together};

/// Before a decision each resource manager is in one of four situations, after an abort in one of
/// six, and after a commit in one of two.
fn commit_states(n: u32) -> u64 {
    4_u64.pow(n) + 6_u64.pow(n) + 2_u64.pow(n)
}

fn commit(n: u32, threads: usize) -> Result<Run> {
    let arguments = format!("commit --set n={n} --only consistent");
    ours_built_as(our_binary(), &arguments, commit_states(n), threads)
}

pub fn run() -> Result<()> {
    let [one, two, apart] = in_turns(RUNS, &[(1, 1), (1, 2), (2, 1)], |&(processes, threads)| {
        together(processes, |_| commit(9, threads))
    })?;
    let (by_threads, by_processes) = (one.seconds / two.seconds, 2.0 * one.seconds / apart.seconds);
    println!(
        "`commit`, n = 9: {:.2} s on one thread and {:.2} s on two, {by_threads:.2}× as fast; {:.1} bytes a state at the peak",
        one.seconds,
        two.seconds,
        one.peak_bytes.max(two.peak_bytes) as f64 / commit_states(9) as f64,
    );
    println!(
        "Two separate processes do {by_processes:.2}× the work of one, and two threads get {:.0}% of that",
        100.0 * by_threads / by_processes
    );

    // No two sizes are just ten times apart, so the growth between two is scaled to that.
    let smaller = median(RUNS, || commit(7, 1))?;
    let decades = (commit_states(9) as f64 / commit_states(7) as f64).log10();
    let growth = (one.seconds / smaller.seconds).powf(1.0 / decades);
    println!("`commit`, n = 7 to 9: {growth:.1}× the time for ten times the states");

    let peterson = |only: &str| ours(&format!("peterson --set n=5 --only {only}"), 420_453, 1);
    let (safety, liveness) = (peterson("mutual_exclusion")?, peterson("starvation_free")?);
    println!(
        "`peterson`, n = 5: liveness takes {:.2} s, {:.1}× the {:.2} s of safety",
        liveness.seconds,
        liveness.seconds / safety.seconds,
        safety.seconds
    );
    Ok(())
}
