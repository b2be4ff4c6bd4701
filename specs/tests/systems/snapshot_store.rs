//! The store with snapshots.

use std::collections::HashSet;

use spec_runtime::{Log, LogBatch, Model, Recorder};
use specs::snapshot_store::system::{Config, Event, Store, run};
use specs::snapshot_store::{Spec, explain, validate};

use crate::{assert_says, line_of};

fn workload(keys: u8, seed: u64, forgets_snapshot: bool) -> Log<Event> {
    let config = Config {
        clients: 3,
        keys,
        rounds: 8,
    };
    let recorder = Recorder::in_memory();
    run(Store::new(forgets_snapshot), config, seed, &recorder);
    recorder.take_log()
}

#[test]
fn correct_runs_are_accepted() {
    let check = |&seed: &u64| validate(workload(1 + seed as u8 % 4, seed, false));
    LogBatch::run(0..48, check).assert_accepted();
}

#[test]
fn of_two_overlapping_writers_the_second_aborts() {
    let mut store = Store::new(false);
    let events = [
        store.begin(0),
        store.begin(1),
        store.increment(0, 1),
        store.end(0),
        store.increment(1, 1),
        store.end(1),
    ];
    let (client, committed) = (1, false);
    assert_eq!(events[5], Some(Event::End { client, committed }));
    let log = events.into_iter().map(Option::unwrap).collect();
    Spec::default()
        .validator(explain)
        .run(&log)
        .assert_accepted();
}

#[test]
fn the_first_read_of_a_wrong_snapshot_is_rejected() {
    for seed in 0..10 {
        // With one key, it shows in any transaction that begins after the first commit.
        let log = workload(1, seed, true);
        let (mut has_commit, mut late) = (false, HashSet::new());
        let line = line_of(&log, |event| {
            match *event {
                Event::End { committed, .. } => has_commit |= committed,
                Event::Begin { client } if has_commit => _ = late.insert(client),
                Event::Increment { client, .. } => return late.contains(&client),
                _ => {}
            }
            false
        });
        let report = validate(log).unwrap();
        report.assert_rejected_at(line);
        assert_says(&report, "log = 1");
    }
}
