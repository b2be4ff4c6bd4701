//! Runs that can say nothing about a spec give an error, never a pass.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use spec_runtime::CheckError;
use spec_runtime::prelude::*;

use crate::{assert_shows, error, line_of};

spec! {
    mod start {
        const choices: u8 = 2;
        const least: u8 = 0;
        const divisor: u8 = 1;
        assume choices < 10; // assumption
        let quotient: u8 = 1 / divisor;

        var x: u8 in 0..choices;
        action stay { x *= quotient; }
        invariant small: x < 10;
        constraint large: x >= least;
    }
}

#[test]
fn no_initial_state() {
    for spec in [
        start::Spec {
            choices: 0,
            ..Default::default()
        },
        start::Spec {
            least: 5,
            ..Default::default()
        },
    ] {
        assert_eq!(*error(&spec.check()), CheckError::NoInitialState);
        assert_eq!(*error(&spec.simulator().run()), CheckError::NoInitialState);
    }
}

#[test]
fn a_false_assumption_is_named_before_anything_relies_on_it() {
    let report = start::Spec {
        choices: 10,
        divisor: 0,
        ..Default::default()
    }
    .check();
    assert!(matches!(
        error(&report),
        CheckError::Assumption {
            condition: "choices < 10",
            ..
        }
    ));
    assert_shows(
        &report,
        &[&format!(
            "errors.rs:{})",
            line_of(include_str!("errors.rs"), "assumption")
        )],
    );
}

#[test]
fn a_panic_in_a_constant() {
    let report = start::Spec {
        divisor: 0,
        ..Default::default()
    }
    .check();
    assert!(matches!(error(&report), CheckError::Setup(cause) if cause.contains("divide by zero")));
}

#[test]
fn an_unknown_name_in_only() {
    for name in ["smal", "large", "refinement"] {
        let report = start::Spec::default().checker().only(["small", name]).run();
        assert!(matches!(error(&report), CheckError::UnknownProperty { .. }));
        assert_shows(&report, &[name, "expected one of small, deadlock"]);
    }
    error(
        &start::Spec::default()
            .checker()
            .only(["deadlock"])
            .deadlock(false)
            .run(),
    );
}

static CALLS: [AtomicU8; 3] = [const { AtomicU8::new(0) }; 3];

spec! {
    mod moody {
        const mode: usize = 0;
        var x: u8 = 0;

        action step {
            await x == 0;
            let first_time = CALLS[mode].fetch_add(1, Relaxed) == 0;
            match mode {
                0 => x = if first_time { 7 } else { 1 },
                1 => assert!(!first_time),
                _ => if first_time { either { x = 1; } or { x = 7; } },
            }
        }
        invariant not_seven: x != 7;
    }
}

#[test]
fn a_step_that_does_something_else_when_run_again() {
    for mode in 0..CALLS.len() {
        let report = moody::Spec { mode }.checker().deadlock(false).run();
        assert_eq!(*error(&report), CheckError::Nondeterministic, "mode {mode}");
        assert!(report.counterexample().is_none());
    }
}

fn in_any_order() -> std::collections::HashSet<u8> {
    (1..=40).collect()
}

spec! {
    mod unordered {
        var x: u8 = 0;
        action pick { await x == 0; with choice in in_any_order(); x = choice; }
    }
}

#[test]
fn choices_in_no_fixed_order_are_all_taken() {
    let report = unordered::Spec {}.checker().deadlock(false).run();
    report.assert_ok();
    assert_eq!(report.distinct_states(), 41);
}
