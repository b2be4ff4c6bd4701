//! `extends` and `#[overrides]`.

mod base;

use spec_runtime::prelude::*;
use spec_runtime::{CheckReport, Verdict};

use crate::assert_holds;

spec! {
    mod diamond {
        extends base::left;
        extends base::right;
        use std::cmp::max;

        var best: u8 = max(top, 1);
        invariant is_green_after: implies!(painter.values().all(|it| it.pc == PainterPc::Done), colour == Colour::Green)
            && best == top;
    }
}

spec! {
    mod striding {
        extends crate::extending::base::root;
        const length: u8 = 7;
        process never_done {}
        #[overrides] fn stride() -> u8 { length }
        #[overrides] procedure paint() { 'prime: skip; 'paint: colour = Colour::Green; }
    }
}

#[test]
fn a_shared_ancestor_counts_once_and_each_override_wins() {
    // The count is 0, 2 or 4, and the painter is at one of three labels.
    assert_holds(diamond::Spec::default(), 9);
}

#[test]
fn types_are_shared_so_one_mapping_names_both() {
    let as_left = |state: &diamond::State| base::left::State {
        count: state.count,
        colour: state.colour,
        painter: state.painter.clone(),
    };
    let checker = diamond::Spec::default().checker().deadlock(false);
    let checker = checker.refines_with_fairness(base::left::Spec { top: 4 }, as_left);
    checker.run().assert_ok();
}

#[track_caller]
fn assert_points_at<M: Model>(report: &CheckReport<M>, marker: &str) {
    let mut lines = include_str!("base.rs").lines();
    let line = lines.position(|line| line.ends_with(marker)).unwrap() + 1;
    let place = format!("{}:{line}", file!().replace("mod.rs", "base.rs"));
    assert!(
        report.to_string().contains(&place),
        "no {place} in\n{report}"
    );
}

#[test]
fn reports_give_the_file_where_an_item_was_written() {
    let check = |length| {
        striding::Spec { top: 2, length }
            .checker()
            .max_loop_turns(9)
            .run()
    };
    assert_eq!(*check(1).verdict(), Verdict::Violated("deadlock"));
    assert_points_at(&check(1), "// awaits");
    assert_points_at(&check(3), "// bounds");
    assert_points_at(&check(7), "// asserts");
    assert_points_at(&check(8), "// loops");
}

#[test]
fn a_watch_is_shown_when_it_changes_and_cannot_change_a_verdict() {
    let report = diamond::Spec { top: 3 }.check();
    report.assert_violates("within");
    let text = report.to_string();
    assert!(text.contains("      remaining = 3\n"), "{text}");
    assert!(text.contains("count = 2, remaining = 1\n"), "{text}");
    assert!(text.contains("count = 4, remaining = failed("), "{text}");
}

/// The extended spec means its own function and its own action by these names.
mod among_namesakes {
    #[allow(dead_code)]
    fn limit() -> u8 {
        0
    }

    #[allow(dead_code)]
    fn bump() {}

    spec_runtime::spec! {
        pub mod heir {
            extends super::super::base::bumping;
            property is_bumped: always(implies!(taken!(bump), count < 2));
        }
    }
}

#[test]
fn inherited_code_takes_no_name_from_round_the_extending_spec() {
    let report = among_namesakes::heir::Spec {}
        .checker()
        .deadlock(false)
        .run();
    report.assert_violates("low");
    assert_eq!(report.counterexample().unwrap().steps().len(), 1);
}

spec! {
    mod reconciled {
        extends base::left;
        extends base::slow;
        #[overrides] fn stride() -> u8 { top }
    }
}

#[test]
fn an_override_settles_two_rival_ones() {
    // The count is 0 or 2, and the painter is at one of three labels.
    assert_holds(reconciled::Spec::default(), 6);
}
