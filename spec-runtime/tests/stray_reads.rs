//! Specs that read their state on other threads. While they run, every trace in the process is
//! taken to read everything, so these tests have a process to themselves.

use std::thread;

use spec_runtime::__private::footprint::{Probe, Slot};
use spec_runtime::prelude::*;

fn elsewhere(condition: impl FnOnce() -> bool + Send) -> bool {
    thread::scope(|scope| scope.spawn(condition).join().unwrap())
}

spec! {
    mod wheels {
        const forbidden: u8 = 9;
        var left: u8 = 0;
        var right: u8 = 0;

        action turn_left { left = (left + 1) % 6; }
        action turn_right { right = (right + 1) % 6; }
        action look { await elsewhere(|| left == 3); }

        invariant allowed: elsewhere(|| (left, right) != (forbidden, forbidden));
    }
}

#[test]
fn a_remembered_step_or_invariant_depends_on_what_its_threads_read() {
    let check = |forbidden| {
        wheels::Spec { forbidden }
            .checker()
            .remember_steps(true)
            .run()
    };
    let report = check(9);
    report.assert_ok();
    assert!(report.coverage().map(|(_, taken)| taken).eq([36, 36, 6]));

    let report = check(4);
    report.assert_violates("allowed");
    assert_eq!(report.counterexample().unwrap().steps().len(), 8);
}

#[test]
fn so_does_a_footprint() {
    let probe = Probe::new(&wheels::Spec::default());
    let start = &probe.initial_states(1)[0];
    let paths = probe.paths(start, Some(&wheels::Step::Look)).unwrap();
    assert!(paths[0].footprint.reads.contains(&Slot::EVERYTHING));
}
