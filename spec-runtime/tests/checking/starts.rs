//! `initially`, and checking from states that are assumed.

use spec_runtime::prelude::*;
use spec_runtime::{CheckError, Warning};

use crate::{assert_shows, error};

spec! {
    mod pair {
        const gap: u32 = 1;
        var low: u32 in 0..100_000;
        initially small: low < 3;
        var high: u32 in 0..1_000;
        initially apart: high == low + gap;

        process mover(me: u8 in 0..1) {
            'raise: high += 1;
            'follow: low += 1;
        }
        invariant ordered: low < high;
    }
}

fn at(pc: pair::MoverPc, low: u32, high: u32) -> pair::State {
    let mover = map![0 => pair::MoverVars { pc }];
    pair::State { low, high, mover }
}

#[test]
fn a_condition_spares_the_later_choices() {
    let report = pair::Spec::default().check();
    report.assert_ok();
    assert_eq!(report.distinct_states(), 9);
    assert!(!report.start_is_assumed());
}

#[test]
fn conditions_that_leave_no_state_are_named() {
    let report = pair::Spec { gap: 1_000 }.check();
    assert_eq!(*error(&report), CheckError::NoInitialState);
    assert_shows(&report, &["every `initially`: small (", "apart ("]);
}

#[test]
fn a_true_invariant_may_not_be_inductive() {
    let from = |state| pair::Spec::default().checker().starting_from([state]).run();
    let report = from(at(pair::MoverPc::Follow, 7, 8));
    report.assert_violates("ordered");
    assert_shows(&report, &["   1  assumed\n"]);

    let report = from(at(pair::MoverPc::Raise, 7, 8));
    assert!(report.start_is_assumed());
    assert_eq!(report.warnings(), [Warning::AssumedStart]);
    assert_eq!(report.distinct_states(), 3);
}

#[test]
fn no_state_or_one_with_other_processes_is_an_error() {
    let from = |states: Vec<_>| pair::Spec::default().checker().starting_from(states).run();
    assert!(
        error(&from(Vec::new()))
            .to_string()
            .contains("was given no state")
    );
    let mut state = at(pair::MoverPc::Raise, 0, 1);
    state.mover.clear();
    assert!(matches!(error(&from(vec![state])), CheckError::Options(_)));
}

#[test]
fn a_checkpoint_is_of_one_set_of_starts() {
    let folder = tempfile::tempdir().unwrap();
    let from = |last| {
        let states = (0..300)
            .chain([last])
            .map(|low| at(pair::MoverPc::Raise, low, low + 1));
        let checker = pair::Spec::default()
            .checker()
            .starting_from(states)
            .work_dir(folder.path());
        checker
            .checkpoint_every(std::time::Duration::from_secs(60))
            .resume(true)
    };
    assert!(from(500).max_depth(2).run().limit().is_some());
    assert!(from(600).run().error().is_some());
    from(500).run().assert_ok();
}
