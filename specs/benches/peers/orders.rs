//! Validating logs whose order or choices must be searched for.

#[path = "../../../spec-runtime/tests/logs/runs.rs"]
mod runs;

use anyhow::{Result, ensure};
use runs::{Event, Order, dispenser, lossy, mailboxes};
use spec_runtime::prelude::*;
use spec_runtime::{LogReport, LogVerdict};

const SEEDS: u64 = 100;

/// Nodes and events.
const SIZES: [(usize, u32); 3] = [(3, 1_000), (10, 1_000), (50, 200)];

/// A system's name, and the seconds to accept its log, given an order, nodes, events and a seed.
type System = (&'static str, fn(Order, usize, u32, u64) -> Result<f64>);

const SYSTEMS: [System; 2] = [
    ("FIFO inboxes", |order, n, events, seed| {
        let spec = mailboxes::Spec {
            n,
            ..Default::default()
        };
        accept(&spec, &order.log(&runs::mailbox_run(n, events, seed)))
    }),
    ("a shared counter", |order, nodes, events, seed| {
        let run = runs::dispenser_run(nodes, events, seed);
        accept(&dispenser::Spec::default(), &order.log(&run))
    }),
];

pub fn run() -> Result<()> {
    for (name, system) in SYSTEMS {
        for order in [Order::Clocks, Order::Ties(10)] {
            let mean = |nodes, events, seeds| -> Result<f64> {
                let times = (0..seeds).map(|seed| system(order, nodes, events, seed));
                Ok(times.sum::<Result<f64>>()? / seeds as f64)
            };
            println!("{name}, by {order:?}:");
            for (nodes, events) in SIZES {
                let each = mean(nodes, events, SEEDS)?;
                println!(
                    "  {nodes} nodes, {events} events: all {SEEDS} accepted, in {each:.3} s each"
                );
            }
            let (short, long) = (mean(5, 10_000, 10)?, mean(5, 100_000, 1)?);
            let ratio = long / short;
            println!(
                "  5 nodes, 100000 events: {long:.2} s, {ratio:.1}× the time of a tenth of them"
            );
        }
    }
    let validator = lossy::Spec::default().validator(runs::explain_lossy);
    let validator = validator.hidden(|step| matches!(step, lossy::Step::Lose { .. }));
    let late = seconds(&validator.run(&runs::late_duplicate(1_000)))?;
    let mixed = seconds(&validator.run(&runs::lossy_run(2_000, 0)))?;
    println!("a duplicate 1000 messages late: {late:.2} s; 2000 events with losses: {mixed:.2} s");
    let (short, long) = (reject(3_000)?, reject(30_000)?);
    let ratio = long / short;
    println!("rejecting 30000 events with a hidden step: {long:.2} s, {ratio:.1}× a tenth of them");
    Ok(())
}

/// The seconds to go back through a queue that grows with each event.
fn reject(sends: u32) -> Result<f64> {
    let wrong = mailboxes::Step::Receive { me: 0, id: 0 };
    let log = (1..=sends).map(|id| mailboxes::Step::Send { to: 0, id });
    let log = log.chain([wrong.clone()]).collect();
    let validator = mailboxes::Spec::default().validator(|step, m| m.step(Clone::clone(step)));
    let report = validator.hidden(|step| *step == wrong).run(&log);
    ensure!(report.verdict() == LogVerdict::Rejected, "{report}");
    Ok(report.elapsed().as_secs_f64())
}

fn accept<M: Model>(spec: &M, log: &Log<Event<M::Step>>) -> Result<f64> {
    let validator = spec.validator(|event: &Event<M::Step>, m| m.step(event.step.clone()));
    seconds(&validator.run(log))
}

fn seconds(report: &LogReport) -> Result<f64> {
    ensure!(report.verdict() == LogVerdict::Accepted, "{report}");
    Ok(report.elapsed().as_secs_f64())
}
