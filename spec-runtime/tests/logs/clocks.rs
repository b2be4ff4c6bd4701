//! Ordering a log by vector clocks.

use std::collections::{BTreeMap, HashMap};

use spec_runtime::{Log, LogCause, LogError};

type Stamp = (usize, [i32; 3]);

fn causal(stamps: &[Stamp]) -> Result<Log<Stamp>, LogError> {
    stamps
        .iter()
        .copied()
        .collect::<Log<_>>()
        .causal(|stamp| *stamp)
}

#[test]
fn the_default_order_ignores_the_order_of_lines() {
    let order = [
        (0, [1, 0, 0]),
        (2, [0, 0, 1]),
        (1, [1, 1, 0]),
        (0, [5, 0, 1]),
        (2, [3, 1, 4]),
    ];
    for shift in 0..order.len() {
        let mut shuffled = order;
        shuffled.rotate_left(shift);
        assert_eq!(*causal(&shuffled).unwrap(), order);
        shuffled.reverse();
        assert_eq!(*causal(&shuffled).unwrap(), order);
    }
}

#[test]
fn a_cause_comes_first_even_if_its_clock_has_the_greater_sum() {
    let order = [(0, [1, 0, 9]), (1, [1, 1, 0])];
    assert_eq!(*causal(&[order[1], order[0]]).unwrap(), order);
}

#[test]
fn clocks_may_be_maps_or_lists() {
    let log = || Log::from_iter([(1_u8, [1_u16, 1]), (0, [1, 0])]);
    let name = |node: u8| format!("node-{node}");
    let named = |clock: [u16; 2]| (0..).map(name).zip(clock);
    let sorted = [
        log().causal(|&(node, clock)| (node, clock)),
        log().causal(|&(node, clock)| (node, clock.map(usize::from).to_vec())),
        log().causal(|&(node, clock)| (name(node), BTreeMap::from_iter(named(clock)))),
        log().causal(|&(node, clock)| (name(node), named(clock).collect::<HashMap<_, _>>())),
    ];
    for log in sorted {
        assert_eq!(*log.unwrap(), [(0, [1, 0]), (1, [1, 1])]);
    }
}

#[test]
fn a_duplicate_names_both_lines() {
    let error = causal(&[(0, [1, 0, 0]), (1, [0, 1, 0]), (0, [1, 1, 0])]).unwrap_err();
    assert_eq!(error.line(), Some(3));
    assert!(matches!(error.cause(), LogCause::DuplicateClock { other, .. } if other == "event 1"));
}

#[test]
fn a_cycle_names_two_lines_that_are_on_it() {
    // The first event only waits for the cycle of the other two.
    let error = causal(&[(0, [1, 1, 0]), (1, [0, 1, 1]), (2, [0, 1, 1])]).unwrap_err();
    assert_eq!(error.line(), Some(2));
    assert!(matches!(error.cause(), LogCause::CyclicClocks { other, .. } if other == "event 3"));
}

#[test]
fn a_clock_must_count_its_event_and_never_be_negative() {
    assert!(matches!(
        causal(&[(0, [0, 1, 0])]).unwrap_err().cause(),
        LogCause::NoOwnEntry
    ));
    assert!(matches!(
        causal(&[(7, [1, 1, 1])]).unwrap_err().cause(),
        LogCause::NoOwnEntry
    ));
    assert!(matches!(
        causal(&[(0, [1, -1, 0])]).unwrap_err().cause(),
        LogCause::BadClock
    ));
}
