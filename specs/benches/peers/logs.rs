//! Validating long, shuffled EWD998 logs, beside Python merely parsing them.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;

use crate::checkers::{RUNS, workspace};
use crate::process::{self, Run, median, run_expecting};

const EVENTS: usize = 1_000_000;

const PARSE: &str = "import json, sys\nfor line in open(sys.argv[1]): json.loads(line)";

/// Node 0's last announcement, and the token that it must not send in its place.
const FAULT: (&str, &str) = (
    r#""event":">","node":0,"pkt":{"snd":0,"rcv":4,"msg":{"type":"trm"}"#,
    r#""event":">","node":0,"pkt":{"snd":0,"rcv":4,"msg":{"type":"tok","q":0,"color":"white"}"#,
);

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let short = generate(folder.path(), EVENTS / 10)?;
    let long = generate(folder.path(), EVENTS)?;
    let faulty = folder.path().join("faulty.ndjson");
    let line = plant_fault(&long, &faulty)?;

    let parsing = median(RUNS, || {
        process::run(Command::new("python3").args(["-c", PARSE]).arg(&long))
    })?;
    let (tenth, whole) = (validate(&short, None)?, validate(&long, None)?);
    let rejecting = validate(&faulty, Some(line))?;

    println!(
        "`ewd998`, {EVENTS} shuffled events: {:.2} s and {} MB, {:.2}× the {:.2} s of Python's `json.loads`",
        whole.seconds,
        whole.peak_bytes / 1_000_000,
        whole.seconds / parsing.seconds,
        parsing.seconds,
    );
    println!(
        "a tenth of them: {:.2} s and {} MB, so {:.1}× the time and {:.1}× the memory for ten times the events",
        tenth.seconds,
        tenth.peak_bytes / 1_000_000,
        whole.seconds / tenth.seconds,
        whole.peak_bytes as f64 / tenth.peak_bytes as f64,
    );
    println!(
        "a fault near the end: rejected in {:.2} s, {:.1}× the time of accepting",
        rejecting.seconds,
        rejecting.seconds / whole.seconds,
    );

    let etcd = workspace().join("../shared/traces/etcd-raft/accepted.ndjson");
    let mut command = Command::new(env!("CARGO_BIN_EXE_specs"));
    command.args(["validate", "etcd-raft"]).arg(etcd);
    let published = median(RUNS, || process::run(&mut command))?;
    println!("`etcd-raft`, the published log: {:.3} s", published.seconds);
    Ok(())
}

fn generate(folder: &Path, events: usize) -> Result<PathBuf> {
    let generator = workspace().join("../shared/tools/ewd998-log");
    let path = folder.join(format!("{events}.ndjson"));
    let status = Command::new("python3")
        .arg(&generator)
        .args(["--nodes", "5", "--shuffle", "--events", &events.to_string()])
        .stdout(File::create(&path)?)
        .status()
        .context("can't start python3")?;
    ensure!(status.success(), "{} failed", generator.display());
    Ok(path)
}

/// Copies a log with the fault in it, and gives its line. It streams, because a child's peak
/// memory is never reported as less than this process's.
fn plant_fault(from: &Path, to: &Path) -> Result<usize> {
    let (mut copy, mut found) = (BufWriter::new(File::create(to)?), None);
    for (number, line) in (1..).zip(BufReader::new(File::open(from)?).lines()) {
        let line = line?;
        if line.contains(FAULT.0) {
            found = Some(number);
        }
        writeln!(copy, "{}", line.replace(FAULT.0, FAULT.1))?;
    }
    copy.flush()?;
    found.context("the log announces no termination")
}

/// Insists that the log is accepted, or else rejected at this line.
fn validate(log: &Path, wrong_line: Option<usize>) -> Result<Run> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_specs"));
    command.args(["validate", "ewd998", "--json"]).arg(log);
    let status = i32::from(wrong_line.is_some());
    // A proof takes minutes.
    let runs = if wrong_line.is_some() { 1 } else { RUNS };
    let run = median(runs, || run_expecting(&mut command, status))?;
    let report: Json = serde_json::from_str(&run.output)?;
    ensure!(
        report["line"] == Json::from(wrong_line),
        "expected a fault at line {wrong_line:?}, but got {report}"
    );
    Ok(run)
}
