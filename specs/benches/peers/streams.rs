//! Watching a long stream, beside serde merely parsing it.

use std::fs::File;
use std::hint::black_box;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use spec_runtime::LogReader;
use spec_runtime::prelude::*;

use crate::checkers::RUNS;
use crate::process::{self, Run, median};

const EVENTS: usize = 10_000_000;
const LOCKS: u8 = 8;
const CLIENTS: u8 = 16;

spec! {
    mod locks {
        var holder: Map<u8, Option<u8>> = Map::from_fn(0..LOCKS, |_| None);

        action acquire(lock: u8 in 0..LOCKS, client: u8 in 0..CLIENTS) {
            await holder[lock] == None;
            holder[lock] = Some(client);
        }
        action release(lock: u8 in 0..LOCKS, client: u8 in 0..CLIENTS) {
            await holder[lock] == Some(client);
            holder[lock] = None;
        }
    }
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Event {
    Granted { time: u64, lock: u8, client: u8 },
    Released { time: u64, lock: u8, client: u8 },
}

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let log = folder.path().join("locks.ndjson");
    for events in [EVENTS / 10, EVENTS] {
        generate(&log, events)?;
        let (parsing, watching) = (
            measure("parse", &log, events)?,
            measure("watch", &log, events)?,
        );
        println!(
            "{events} events: {:.2} s and {} MB, {:.2}× the {:.2} s of serde's parsing; in processor time, {:.2}× its {:.2} s",
            watching.seconds,
            watching.peak_bytes / 1_000_000,
            watching.seconds / parsing.seconds,
            parsing.seconds,
            watching.cpu_seconds / parsing.cpu_seconds,
            parsing.cpu_seconds,
        );
    }
    Ok(())
}

fn generate(log: &Path, events: usize) -> Result<()> {
    let mut out = BufWriter::new(File::create(log)?);
    let mut random = oorandom::Rand32::new(0);
    let mut below = |bound: u8| random.rand_range(0..bound.into()) as u8;
    let mut holders = [None; LOCKS as usize];
    for time in (1_700_000_000_000_000..).take(events) {
        let (lock, client) = (below(LOCKS), below(CLIENTS));
        let holder = &mut holders[usize::from(lock)];
        let event = match holder.take() {
            Some(client) => Event::Released { time, lock, client },
            None => {
                *holder = Some(client);
                Event::Granted { time, lock, client }
            }
        };
        serde_json::to_writer(&mut out, &event)?;
        writeln!(out)?;
    }
    Ok(out.flush()?)
}

fn measure(job: &str, log: &Path, events: usize) -> Result<Run> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["--stream", job]).arg(log);
    let run = median(RUNS, || process::run(&mut command))?;
    ensure!(
        run.output.trim() == events.to_string(),
        "{job}: {}",
        run.output
    );
    Ok(run)
}

/// Parses every line, and counts them.
pub fn parse(log: &str) -> Result<usize> {
    let mut input = BufReader::with_capacity(1 << 16, File::open(log)?);
    let (mut line, mut events) = (Vec::new(), 0);
    while input.read_until(b'\n', &mut line)? > 0 {
        black_box(serde_json::from_slice::<Event>(&line)?);
        line.clear();
        events += 1;
    }
    Ok(events)
}

/// Validates the lines as a stream, which must be accepted, and counts them.
pub fn watch(log: &str) -> Result<usize> {
    let validator = locks::Spec::default().validator(|event, m| match *event {
        Event::Granted { lock, client, .. } => m.step(locks::Step::Acquire { lock, client }),
        Event::Released { lock, client, .. } => m.step(locks::Step::Release { lock, client }),
    });
    let report = validator.watch(LogReader::new().stream(log, File::open(log)?))?;
    report.assert_accepted();
    Ok(report.events())
}
