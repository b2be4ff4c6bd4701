//! Temporal operators, and behaviours that end or are cut off.

use spec_runtime::prelude::*;
use spec_runtime::{Limit, Verdict};

use crate::table::Row;

rows! {
    |row| row.check(operators::Spec::default()) => [
        live_operators_eventually_zero, live_operators_often_three, live_operators_often_one,
        live_operators_settles_high, live_operators_settles_three, live_operators_one_leads_to_one,
        live_operators_one_leads_to_three, live_operators_two_leads_to_one,
    ];
    |row| row.check(quantified::Spec::default()) => [
        live_quantified_someone_enters, live_quantified_everyone_enters,
        live_quantified_everyone_leaves,
    ];
    |row| row.check(terminated::Spec::default()) => [
        live_terminated_termination, live_terminated_settles_at_two, live_terminated_often_one,
    ];
    constrained => [live_constraint_cut_off, live_constraint_guarded];
}

spec! {
    /// One behaviour: 0, 1, 2, 3, 2, 3 and so on.
    #[fair]
    mod operators {
        var x: u8 = 0;
        process main {
            'step: loop { x = if x == 3 { 2 } else { x + 1 }; }
        }
        property eventually_zero: eventually(x == 0);
        property often_three: always(eventually(x == 3));
        property often_one: always(eventually(x == 1));
        property settles_high: eventually(always(x >= 2));
        property settles_three: eventually(always(x == 3));
        property one_leads_to_one: leads_to(x == 1, x == 1);
        property one_leads_to_three: leads_to(x == 1, x == 3);
        property two_leads_to_one: leads_to(x == 2, x == 1);
    }
}

spec! {
    /// Someone always gets the lock, though any one process may starve.
    mod quantified {
        var held: bool = false;
        #[fair]
        process p(me: u8 in 1..=3) {
            'acquire: loop {
                await !held;
                held = true;
                'release: held = false;
            }
        }
        property someone_enters: always(eventually(exists!(q in 1..=3 => p[q].pc == PPc::Release)));
        property everyone_enters(q: u8 in 1..=3): always(eventually(p[q].pc == PPc::Release));
        property everyone_leaves(q: u8 in 1..=3):
            leads_to(p[q].pc == PPc::Release, p[q].pc == PPc::Acquire);
    }
}

spec! {
    /// A behaviour that has ended stutters for ever, and is fair.
    mod terminated {
        var x: u8 = 0;
        #[fair]
        process p(me: u8 in 1..=2) { 'inc: x += 1; }
        property termination: eventually(forall!(q in 1..=2 => p[q].pc == PPc::Done));
        property settles_at_two: eventually(always(x == 2));
        property often_one: always(eventually(x == 1));
    }
}

/// TLC passes a property whose counterexamples are all cut off, which here has to be asked for.
fn constrained(row: Row) {
    let spec = cut_off::Spec {
        guarded: row.get("Guarded"),
    };
    row.check_with(spec, |checker| checker.bounded_liveness(true));
}

#[test]
fn liveness_under_a_constraint_is_incomplete_unless_asked_for() {
    let report = cut_off::Spec { guarded: false }.check();
    assert_eq!(*report.verdict(), Verdict::Incomplete(Limit::Constraint));
}

spec! {
    /// A step that is cut off still counts as enabled, so it is unfair to stop before it.
    #[fair]
    mod cut_off {
        const guarded: bool = false;
        var x: i8 = 0;
        process main {
            'up: loop { await !guarded || x < 3; x += 1; }
        }
        constraint bound: x <= 3;
        property goes_negative: eventually(x < 0);
    }
}
