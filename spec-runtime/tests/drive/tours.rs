//! Covering tours.

use std::cell::Cell;

use spec_runtime::LogVerdict;
use spec_runtime::prelude::*;

use crate::lossy::{self, Step};
use crate::{Seen, apply, apply_faultily, assert_says, explain, new_queue};

/// Of 40 queues, 13 have room for three items that may be kept or dropped, and 39 have one to take.
const TRANSITIONS: u64 = 13 * 3 * 2 + 39;

#[test]
fn each_outcome_is_a_transition_as_the_checker_counts_them() {
    let spec = lossy::Spec::default();
    assert_eq!(
        spec.check().coverage().map(|(_, count)| count).sum::<u64>(),
        TRANSITIONS
    );
    let report = spec.tour().drive(new_queue, apply, explain);
    assert_says(&report, &format!(" of {TRANSITIONS} transitions taken"));
}

#[test]
fn outcomes_that_an_implementation_never_picks_go_uncovered() {
    let report = lossy::Spec::default()
        .tour()
        .drive(new_queue, apply, explain);
    report.assert_accepted();
    // It reaches the 1 + 3 + 6 + 12 queues without equal neighbours, and has one outcome for a step.
    assert_eq!(report.transitions_covered(), Some(10 * 3 + 21));
    assert_says(&report, "51 of 117 transitions taken");
    // Each of those 30 puts has another outcome, and the other 18 of the 40 queues lie behind them.
    assert_says(&report, "never picked: 30 outcomes of put");
    assert_says(&report, "with 18 untested states behind them");
}

#[test]
fn an_implementation_that_picks_at_random_still_ends_its_tour() {
    let random = Cell::new(oorandom::Rand32::new(5));
    let flaky = |queue: &mut Vec<u8>, step: &Step| match *step {
        Step::Put { item } => {
            let mut dice = random.get();
            queue.extend((dice.rand_range(0..8) > 0).then_some(item));
            random.set(dice);
            Seen::Put {
                item,
                length: queue.len(),
            }
        }
        Step::Take => apply(queue, step),
    };
    let report = lossy::Spec::default()
        .tour()
        .drive(new_queue, flaky, explain);
    report.assert_accepted();
    assert!(report.transitions_covered() > Some(51), "{report}");
}

#[test]
fn a_tour_finds_and_shrinks_a_failure() {
    let report = lossy::Spec::default()
        .tour()
        .drive(new_queue, apply_faultily, explain);
    report.assert_rejected();
    assert_eq!(report.steps().len(), 4);
}

#[test]
fn a_step_that_is_not_taken_makes_a_tour_incomplete() {
    let fussy = |queue: &mut Vec<u8>, step: &Step| match (queue.as_slice(), step) {
        ([1, 2, 0], Step::Take) => Seen::Nothing,
        _ => apply(queue, step),
    };
    let report = lossy::Spec::default()
        .tour()
        .drive(new_queue, fussy, explain);
    assert_eq!(report.verdict(), LogVerdict::Incomplete);
    assert_says(
        &report,
        "couldn't be made to take 1 transition, such as take",
    );
}

#[test]
fn a_model_that_is_too_large_is_refused() {
    let verdicts = [10, TRANSITIONS - 1, TRANSITIONS].map(|limit| {
        let tour = lossy::Spec::default().tour().max_transitions(limit);
        tour.drive(new_queue, apply, explain).verdict()
    });
    use LogVerdict::{Accepted, Incomplete};
    assert_eq!(verdicts, [Incomplete, Incomplete, Accepted]);
}

spec! {
    mod maze {
        var room: u16 = 0;
        action go(door: u16 in 1..4) { room = (room * 3 + door) % 243; }
    }
}

#[test]
fn a_failure_late_in_a_tour_is_shrunk_to_the_shortest_way_there() {
    // Four doors lead at most to room 120, and five to each of the others.
    let trapped = |room: &mut u16, step: &maze::Step| {
        let maze::Step::Go { door } = *step;
        assert!((*room, door) != (200, 3), "a trap");
        *room = (*room * 3 + door) % 243;
        step.clone()
    };
    let tour = maze::Spec::default().tour();
    let report = tour.drive(|_| 0, trapped, |step, m| m.step(step.clone()));
    report.assert_rejected();
    assert_eq!(report.steps().len(), 6, "{report}");
}

static CALLS: std::sync::atomic::AtomicU8 = std::sync::atomic::AtomicU8::new(0);

spec! {
    mod erratic {
        var x: u8 = 0;
        action roll { x = super::CALLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed) % 3; }
    }
}

#[test]
fn a_spec_that_is_not_deterministic_is_an_error() {
    let report =
        (erratic::Spec {}.tour()).drive(|_| (), |_, _| (), |_, m| m.step(erratic::Step::Roll));
    assert_eq!(
        report.error(),
        Some(&spec_runtime::CheckError::Nondeterministic)
    );
}
