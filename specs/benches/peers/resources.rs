//! What a disk, checkpoints and a cluster cost, beside the same search in memory.

use std::fs;
use std::net::TcpListener;
use std::process::Command;

use anyhow::{Context, Result};

use crate::checkers::{check as check_with, finding, our_binary};
use crate::process::{Run, median, run, together};

const RUNS: usize = 3;
const PROCESSES: usize = 3;

/// The arguments of `specs check`, and the states that it must report.
const MODELS: [(&str, &str); 2] = [
    ("commit --set n=9 --only consistent", "10,340,352"),
    (
        "raft --set max_log=2 --set max_msgs=3 --no-deadlock",
        "2,098,660",
    ),
];

fn check(model: &str, flags: &str) -> Command {
    check_with(our_binary(), &format!("{model} {flags}"))
}

/// Process 0's run, with the greatest time and peak of any.
fn on_cluster(model: &str) -> Result<Run> {
    let mut lines = String::new();
    let free: Result<Vec<_>, _> = (0..PROCESSES)
        .map(|_| TcpListener::bind("127.0.0.1:0"))
        .collect();
    for listener in free? {
        lines += &format!("{}\n", listener.local_addr()?);
    }
    let hosts = &tempfile::NamedTempFile::new()?;
    fs::write(hosts, lines)?;
    together(PROCESSES, |process| {
        let flags = format!("--threads 1 --process {process} --hosts");
        run(check(model, &flags).arg(hosts.path()))
    })
}

fn in_folder(model: &str, flags: &str) -> Result<Run> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    run(check(model, flags).arg("--work-dir").arg(folder.path()))
}

fn number(text: &str) -> Result<f64> {
    text.replace(',', "")
        .parse()
        .with_context(|| format!("{text} isn't a number"))
}

pub fn run_all() -> Result<()> {
    println!(
        "| Model | Mode | Time | Peak memory | Bytes a state, written or sent |\n|---|---|---|---|---|"
    );
    for (model, states) in MODELS {
        let measure = |once: &dyn Fn() -> Result<Run>| {
            median(RUNS, || {
                finding(&format!("{states} distinct states"), once()?)
            })
        };
        let in_memory = measure(&|| run(&mut check(model, "")))?;
        let others = [
            (
                "`--max-memory 48M`",
                measure(&|| in_folder(model, "--max-memory 48M"))?,
            ),
            (
                "`--checkpoint-every 1s`",
                measure(&|| in_folder(model, "--checkpoint-every 1s"))?,
            ),
            (
                "Three processes of one thread",
                measure(&|| on_cluster(model))?,
            ),
        ];
        let others = others.iter().map(|(mode, run)| (*mode, run));
        for (mode, run) in [("In memory", &in_memory)].into_iter().chain(others) {
            let moved = run
                .output
                .lines()
                .find_map(|line| line.split_once(" bytes "));
            println!(
                "| `{}` | {mode} | {:.2} s, {:.2}× | {:.0} MB | {:.0} |",
                model.split(' ').next().unwrap_or_default(),
                run.seconds,
                run.seconds / in_memory.seconds,
                run.peak_bytes as f64 / 1e6,
                moved.map_or(Ok(0.0), |(bytes, _)| number(bytes))? / number(states)?,
            );
        }
    }
    Ok(())
}
