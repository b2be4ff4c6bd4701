//! Every bundled spec, with steps remembered and without.

use anyhow::{Context, Result};

use crate::checkers::{check, our_binary, ours_built_as};
use crate::process::{self, in_turns};
use crate::{baselines, large};

/// The specs that aren't timed against a peer, each at a size that is worth timing.
const OTHERS: [&str; 11] = [
    "blocking-queue --set producers=6 --set consumers=5 --set capacity=5",
    "ccf-consistency --set max_views=3",
    "ccf-raft --no-deadlock",
    "commit-proof --set n=7",
    "counter --set threads=7 --only assertion",
    "etcd-raft --set max_term=3",
    "lease --set clients=3",
    "paxos --set ballots=3 --set values=1",
    "peterson --set n=5",
    "ticket-counter --set threads=2 --set tickets=3",
    "two-phase --set rms=7",
];

pub fn run() -> Result<()> {
    println!("| Spec | States | Off | By default | Forced on |\n|---|---|---|---|---|");
    let timed = baselines::CASES.iter().chain(&large::CASES);
    for arguments in timed.map(|case| case.arguments).chain(OTHERS) {
        let states = states_of(arguments)?;
        let modes = ["--remember-steps false", "", "--remember-steps true"];
        let [off, others @ ..] = in_turns(3, &modes, |mode| {
            ours_built_as(our_binary(), &format!("{arguments} {mode}"), states, 1)
        })?;
        let cells = others.map(|run| format!("{:.2}×", off.seconds / run.seconds));
        println!(
            "| `{}` | {states} | {:.2} s | {} |",
            arguments.split(' ').next().unwrap_or_default(),
            off.seconds,
            cells.join(" | ")
        );
    }
    Ok(())
}

fn states_of(arguments: &str) -> Result<u64> {
    let arguments = format!("{arguments} --json --remember-steps false");
    let report = process::run(&mut check(our_binary(), &arguments))?.output;
    let report: serde_json::Value = serde_json::from_str(&report)?;
    report["distinct_states"].as_u64().context("no count")
}
