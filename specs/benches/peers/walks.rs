//! How many states a simulation visits before it finds each bundled bug, against another version.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::builds::Build;
use crate::process::{self, geometric_mean};
use crate::versions::versions;

const SEEDS: usize = 20;

/// A run gives up after this many walks, and then counts as having needed only what it visited.
const WALKS: &str = "20000";

/// Each bug, with constants that are too large to exhaust and with larger ones still.
const BUGS: [(&str, [&str; 2]); 12] = [
    ("two-phase count_repeats=true", ["rms=10", "rms=16"]),
    (
        "ticket-counter read_then_write=true",
        ["threads=4 tickets=3", "threads=6 tickets=4"],
    ),
    ("peterson yield_first=true", ["n=6", "n=8"]),
    (
        "blocking-queue one_monitor=true",
        [
            "producers=8 consumers=6 capacity=2",
            "producers=10 consumers=8 capacity=3",
        ],
    ),
    (
        "snapshot-store stale_snapshot=true rounds=4",
        ["clients=4 keys=3", "clients=6 keys=5"],
    ),
    (
        "raft half_quorum=true max_term=4 max_log=3 --no-deadlock",
        ["servers=5 max_msgs=5", "servers=7 max_msgs=8"],
    ),
    (
        "ccf-consistency claim_fresh_reads=true --no-deadlock",
        [
            "max_txs=6 max_views=3 max_length=5",
            "max_txs=10 max_views=4 max_length=8",
        ],
    ),
    (
        "ccf-raft match_on_reject=true --no-deadlock",
        [
            "max_term=6 max_log=4 max_msgs=3",
            "max_term=8 max_log=6 max_msgs=5",
        ],
    ),
    (
        "ccf-raft truncate_early=true --no-deadlock",
        [
            "max_term=6 max_log=4 max_msgs=3",
            "max_term=8 max_log=6 max_msgs=5",
        ],
    ),
    (
        "ewd998 no_blacken=true max_inbox=3 --no-deadlock",
        ["n=5 max_balance=2", "n=7 max_balance=3"],
    ),
    (
        "etcd-raft forget_vote=true founders=[1,2,3] --no-deadlock",
        [
            "max_term=3 max_entries=2 max_messages=4",
            "max_term=5 max_entries=3 max_messages=6",
        ],
    ),
    (
        "cosmos consistency=BoundedStaleness --only=bounded_staleness",
        ["max_op=10", "max_op=20"],
    ),
];

const DEPTHS: [&str; 2] = ["100", "200"];

/// One run, or the median of some.
#[derive(Clone, Copy)]
struct Hunt {
    is_missed: bool,
    states: u64,
    seconds: f64,
}

pub fn run() -> Result<()> {
    let Some([ours, other]) = versions()? else {
        return Ok(());
    };
    let binaries = [binary(&ours)?, binary(&other)?];
    for (size, depth) in DEPTHS.into_iter().enumerate() {
        println!(
            "\n| Bug, depth {depth} | Ours | The other | Fewer states | Less time |\n|---|---|---|---|---|"
        );
        let (mut fewer, mut faster) = (Vec::new(), Vec::new());
        for (bug, sizes) in BUGS {
            let words = format!("{bug} {} --depth={depth}", sizes[size]);
            let (ours, other) = (median(&binaries[0], &words)?, median(&binaries[1], &words)?);
            let (states, time) = (
                other.states as f64 / ours.states as f64,
                other.seconds / ours.seconds,
            );
            let shown =
                |it: Hunt| format!("{}{}", if it.is_missed { "over " } else { "" }, it.states);
            println!(
                "| `{bug}` | {} | {} | {states:.1}× | {time:.1}× |",
                shown(ours),
                shown(other)
            );
            fewer.push(states);
            faster.push(time);
        }
        let (fewer, faster) = (geometric_mean(&fewer), geometric_mean(&faster));
        println!("| Geometric mean | | | {fewer:.1}× | {faster:.1}× |");
    }
    Ok(())
}

fn binary(version: &Build) -> Result<PathBuf> {
    process::run(&mut version.cargo(&version.checkout, "build --release -p specs --bin specs"))?;
    Ok(version.target().join("release/specs"))
}

fn median(binary: &Path, words: &str) -> Result<Hunt> {
    let mut hunts = Vec::<Hunt>::new();
    // Once half of the seeds have missed the bug, the others can't make the median a find.
    while hunts.len() < SEEDS && hunts.iter().filter(|it| it.is_missed).count() < SEEDS / 2 {
        hunts.push(hunt(binary, words, hunts.len())?);
    }
    hunts.sort_by_key(|it| (it.is_missed, it.states));
    Ok(hunts[(SEEDS / 2).min(hunts.len() - 1)])
}

fn hunt(binary: &Path, words: &str, seed: usize) -> Result<Hunt> {
    let mut command = Command::new(binary);
    command.args([
        "simulate",
        "--threads=1",
        "--walks",
        WALKS,
        &format!("--seed={seed}"),
    ]);
    for word in words.split(' ') {
        command.args((word.contains('=') && !word.starts_with("--")).then_some("--set"));
        command.arg(word);
    }
    let start = Instant::now();
    let ended = command.output()?;
    let (seconds, text) = (
        start.elapsed().as_secs_f64(),
        String::from_utf8(ended.stdout)?,
    );
    ensure!(
        matches!(ended.status.code(), Some(1 | 3)),
        "{command:?} ended with {}",
        ended.status
    );
    let (_, rest) = text
        .rsplit_once(" through ")
        .context("the report has no count of states")?;
    Ok(Hunt {
        is_missed: ended.status.code() == Some(3),
        states: rest
            .split(' ')
            .next()
            .unwrap_or_default()
            .replace(',', "")
            .parse()?,
        seconds,
    })
}
