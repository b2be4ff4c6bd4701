//! Coverage, and many logs at once.

use std::sync::{Mutex, mpsc};

use spec_runtime::prelude::*;
use spec_runtime::{LogBatch, LogReport, LogVerdict};

use crate::Event::{self, Granted, Released};
use crate::{explain, lock, read, validate};

/// A log of this many events, in which one client takes and frees the lock by turns.
fn turns(events: usize) -> Log<Event> {
    let turn = [Granted { client: 0 }, Released { client: 0 }];
    turn.into_iter().cycle().take(events).collect()
}

fn counts(report: &LogReport) -> Vec<u64> {
    report.coverage().map(|(_, count)| count).collect()
}

#[test]
fn coverage_counts_every_step_of_a_long_log() {
    for events in (1..200_usize).chain([5_001]) {
        let (up, down) = (events.div_ceil(2) as u64, events as u64 / 2);
        assert_eq!(counts(&validate(&turns(events))), [up, down, 0]);
    }
}

#[test]
fn coverage_has_hidden_steps_and_no_dead_ends() {
    let spec = lock::Spec::default();
    let grants = Log::from_iter([Granted { client: 0 }; 100]);
    let expiring = spec.validator(explain).hidden(|s| *s == lock::Step::Expire);
    assert_eq!(counts(&expiring.run(&grants)), [100, 0, 99]);

    let hesitant = spec.validator(|event, m| {
        if m.choose([true, false])? {
            m.step(lock::Step::Expire)?;
            m.require(false)?;
        }
        explain(event, m)
    });
    assert_eq!(counts(&hesitant.run(&turns(100))), [50, 50, 0]);
}

#[test]
fn a_batch_sums_the_coverage_of_accepted_logs() {
    for threads in [0, 1, 3, 100] {
        let batch = LogBatch::run_on(threads, 1..=4, |&events| Ok(validate(&turns(events))));
        batch.assert_accepted();
        let sums = [("acquire", 6), ("release", 4), ("expire", 0)];
        assert!(batch.coverage().eq(sums.map(|(s, n)| (s.to_owned(), n))));
        assert_eq!(batch.never_taken(), ["expire"]);
        let text = batch.to_string();
        assert_eq!(text, "4 of 4 logs accepted; never taken: expire\n");
    }
}

#[test]
fn results_keep_their_order_when_a_later_log_ends_first() {
    let (done, first_may_go) = mpsc::channel();
    let first_may_go = Mutex::new(first_may_go);
    let batch = LogBatch::run_on(2, 1..=3, |&events| {
        match events {
            1 => first_may_go.lock().unwrap().recv().unwrap(),
            3 => done.send(()).unwrap(),
            _ => {}
        }
        Ok(validate(&turns(events)))
    });
    let lengths = batch.results().iter().flatten().map(LogReport::events);
    assert!(lengths.eq(1..=3));
}

#[test]
fn a_batch_is_as_bad_as_its_worst_log() {
    let good = r#"{"event":"granted","client":0}"#;
    let bad = format!("{good}\n{good}");
    let batch = |texts: &[&str]| LogBatch::run(texts, |text| Ok(validate(&read(text)?)));

    let rejected = batch(&[good, &bad]);
    assert_eq!(rejected.verdict(), LogVerdict::Rejected);
    assert_eq!(rejected.coverage().next().unwrap().1, 1);
    assert!(rejected.to_string().starts_with("log 2, rejected: lock:2"));
    assert_eq!(batch(&[&bad, "{", good]).verdict(), LogVerdict::Error);
}

#[test]
#[should_panic(expected = "there are no logs")]
fn no_logs_are_no_pass() {
    LogBatch::run(0..0, |&events| Ok(validate(&turns(events)))).assert_accepted();
}

#[test]
#[should_panic(expected = "the system fell over")]
fn a_panic_reaches_the_caller() {
    let _ = LogBatch::run_on(2, 0..4, |_| panic!("the system fell over"));
}
