//! Random walks.

use spec_runtime::prelude::*;
use spec_runtime::{CheckError, Limit, PropertyVerdict};

use crate::{assert_shows, error, length, limit, verdict_of};

spec! {
    /// Ten noisy dials, and a lock that opens after twelve clicks: far too many states to search.
    mod safe {
        enum Flaw { None, Invariant, Transition, Deadlock, Assertion }
        const flaw: Flaw = Flaw::None;
        var dials: [u8; 10] = [0; 10];
        var clicks: u8 = 0;

        fn is_open(by: Flaw) -> bool { flaw == by && clicks == 12 }

        action spin(dial: usize in 0..10) {
            await !is_open(Flaw::Deadlock);
            with by in [1, 7];
            dials[dial] = dials[dial].wrapping_add(by);
        }
        action click {
            assert!(!is_open(Flaw::Assertion));
            await clicks < 12;
            clicks += 1;
        }

        invariant shut: !is_open(Flaw::Invariant);
        transition stays_shut: !is_open(Flaw::Transition);
        reachable clicked: clicks > 0;
        reachable broken: clicks > 12;
        property opens: eventually(clicks == 12);
    }
}

#[test]
fn finding_nothing_is_never_holds() {
    let report = safe::Spec::default()
        .simulator()
        .seed(7)
        .walks(50)
        .depth(30)
        .run();
    assert_eq!(*limit(&report), Limit::Walks(50));
    report.assert_no_violation();
    assert_eq!(report.depth(), 30);
    assert_shows(
        &report,
        &[
            "no violation in 50 walks",
            "seed 7: 50 walks through 1,500 states",
        ],
    );
    assert_eq!(verdict_of(&report, "shut"), PropertyVerdict::Incomplete);
    assert_eq!(verdict_of(&report, "clicked"), PropertyVerdict::Holds);
    assert_eq!(verdict_of(&report, "broken"), PropertyVerdict::Incomplete);
    assert_eq!(verdict_of(&report, "opens"), PropertyVerdict::NotChecked);
}

#[test]
fn each_kind_of_violation_is_found_and_cut_down_to_the_steps_that_matter() {
    use safe::Flaw::{Assertion, Deadlock, Invariant, Transition};
    for (flaw, name) in [
        (Invariant, "shut"),
        (Transition, "stays_shut"),
        (Deadlock, "deadlock"),
        (Assertion, "assertion"),
    ] {
        let report = safe::Spec { flaw }.simulator().seed(1).run();
        report.assert_violates(name);
        assert!(report.depth() > 13);
        assert_eq!(
            report.counterexample().unwrap().steps(),
            vec![safe::Step::Click; 12]
        );
    }
}

#[test]
#[should_panic(expected = "expected no violation")]
fn a_violation_fails_the_simulators_assertion() {
    safe::Spec {
        flaw: safe::Flaw::Invariant,
    }
    .simulator()
    .seed(1)
    .run()
    .assert_no_violation();
}

spec! {
    /// Digits are typed at random, and about one in a thousand numbers is bad.
    mod typist {
        var number: u64 in 1..10;
        action type_digit(digit: u64 in 0..10) {
            await number < 100_000_000;
            number = number * 10 + digit;
        }
        invariant good: number < 100_000_000 || !number.is_multiple_of(1009);
        constraint no_sevens: number % 10 != 7;
    }
}

#[test]
fn the_seed_in_a_report_repeats_it_on_any_number_of_threads() {
    let simulator = || typist::Spec {}.simulator().deadlock(false).walks(1_000_000);
    let first = simulator().run();
    first.assert_violates("good");
    assert_eq!(length(&first), 9);
    let states = first.counterexample().unwrap().states();
    assert!(
        states[..8].iter().all(|state| state.number % 10 != 7),
        "{first}"
    );
    for threads in [1, 2, 7] {
        let again = simulator()
            .seed(first.seed().unwrap())
            .threads(threads)
            .run();
        assert_eq!(again.counterexample().unwrap().states(), states, "{first}");
    }
    let last = |seed| {
        simulator()
            .seed(seed)
            .run()
            .counterexample()
            .unwrap()
            .states()[8]
            .number
    };
    assert_ne!(last(1), last(2));
}

#[test]
fn a_simulation_that_would_check_nothing_is_an_error() {
    let simulator = || safe::Spec::default().simulator();
    assert_eq!(*error(&simulator().walks(0).run()), CheckError::NoWalks);
    assert_eq!(*error(&simulator().depth(0).run()), CheckError::NoWalks);
    assert!(matches!(
        error(&simulator().only(["opens"]).run()),
        CheckError::UnknownProperty { .. }
    ));
}
