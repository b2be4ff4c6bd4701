//! Refinement, beyond what the conformance models cover.

use spec_runtime::CheckError;
use spec_runtime::prelude::*;

use crate::{assert_shows, error, length};

spec! {
    /// A lamp blinks, and while it is on, a flag may be raised.
    mod signal {
        const strongly: bool = false;
        var lamp: bool = false;
        var raised: bool = false;
        #[fair] action blink { lamp = !lamp; }
        #[fair] action raise { await lamp; raised = true; }
        #[fair(strong)] action insist { await strongly && lamp; raised = true; }
    }
}

spec! {
    mod ticker {
        const raises: bool = false;
        var ticks: u8 = 0;
        var raised: bool = false;
        #[fair] action tick { ticks = (ticks + 1) % 4; }
        #[fair(strong)] action raise { await raises && ticks == 3; raised = true; }
    }
}

fn as_signal(state: &ticker::State) -> signal::State {
    signal::State {
        lamp: state.ticks >= 2,
        raised: state.raised,
    }
}

#[test]
fn strong_abstract_fairness_asks_more_than_weak() {
    let check = |raises, strongly| {
        ticker::Spec { raises }
            .checker()
            .refines_with_fairness(signal::Spec { strongly }, as_signal)
            .run()
    };
    check(false, false).assert_ok();
    check(true, true).assert_ok();
    let report = check(false, true);
    report.assert_violates("refinement");
    assert_eq!(
        (
            length(&report),
            report.counterexample().unwrap().cycle_start()
        ),
        (5, Some(0))
    );
    assert_shows(
        &report,
        &["in signal, fairness obliges insist to take a step"],
    );
    ticker::Spec { raises: false }
        .checker()
        .refines(signal::Spec { strongly: true }, as_signal)
        .run()
        .assert_ok();
}

#[test]
fn a_bad_step_is_shown_in_the_abstract_specs_terms() {
    let both_at_once = |state: &ticker::State| signal::State {
        lamp: state.ticks >= 2,
        raised: state.ticks >= 2,
    };
    let checker = ticker::Spec::default()
        .checker()
        .refines(signal::Spec::default(), both_at_once);
    // A later call adds to the first.
    let report = checker.refines(signal::Spec::default(), as_signal).run();
    report.assert_violates("refinement");
    assert_eq!(length(&report), 3);
    assert_shows(
        &report,
        &["No step of signal does what the last one maps to: lamp = true, raised = true"],
    );
}

#[test]
fn a_mapping_that_panics_is_no_pass() {
    let report = ticker::Spec::default()
        .checker()
        .refines(signal::Spec::default(), |state| signal::State {
            lamp: [false, true][usize::from(state.ticks)],
            raised: false,
        })
        .run();
    report.assert_violates("assertion");
    assert_shows(
        &report,
        &["evaluating refinement panics: index out of bounds"],
    );
}

#[test]
fn abstract_fairness_is_temporal() {
    let checker = ticker::Spec::default().checker().symmetry(true);
    let report = checker
        .refines_with_fairness(signal::Spec::default(), as_signal)
        .run();
    assert_eq!(*error(&report), CheckError::ReducedLiveness("refinement"));
}
