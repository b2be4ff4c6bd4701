//! When storage is reused, shared, or moved between tiers.

use super::*;
use crate::{Map, Seq, seq};

/// Runs the checker's cycle, in which `buffer` of the written copy must settle at one address.
fn assert_cycle_stays_in_place<T: Repr + Default>(
    value: T,
    write: fn(&mut T),
    buffer: fn(&T) -> Option<usize>,
) {
    let bytes = encoded(&value);
    let (mut state, mut successor) = (T::default(), T::default());
    let mut cycle = || {
        state.decode_into(&mut bytes.as_slice());
        successor.assign(&state);
        write(&mut successor);
        assert_ne!(successor, state);
        let addresses = (buffer(&state), buffer(&successor));
        successor.assign(&state);
        addresses
    };
    // Nested buffers take a cycle more to stop being shared.
    let settled = [cycle(), cycle(), cycle()][2];
    assert!(settled.0.is_some() && settled.1.is_some() && settled.0 != settled.1);
    assert_eq!([cycle(), cycle()], [settled; 2]);
}

#[test]
fn the_checkers_cycle_reuses_flat_buffers() {
    for len in [3, 32, 40, 200] {
        assert_cycle_stays_in_place(
            Seq::from_iter(0..len),
            |seq| seq.push(1),
            |seq| Some(seq.tiers.flat.first()? as *const i32 as usize),
        );
        assert_cycle_stays_in_place(
            Map::from_fn(0..len, |key| seq![key]),
            |map| {
                map.insert(-1, seq![]);
                map.remove(&-1);
                map[1].push(0);
            },
            |map| Some(map.tiers.flat.get(1)?.1.as_ptr().addr()),
        );
    }
}

#[test]
fn only_a_write_that_would_copy_much_makes_a_tree() {
    let is_tree_after_push = |len, shared: bool| {
        let mut seq = Seq::from_iter(0..len);
        let _clone = shared.then(|| seq.clone());
        seq.push(0);
        seq.tiers.tree.is_some()
    };
    assert!(!is_tree_after_push(31, true));
    assert!(is_tree_after_push(32, true));
    assert!(!is_tree_after_push(10_000, false));

    let mut queue = Seq::from_iter(0..10_000);
    queue.pop_front();
    assert!(queue.tiers.tree.is_some());
    queue.truncate(5);
    assert!(queue.tiers.tree.is_none());
}

#[test]
fn a_trees_slice_follows_its_writes() {
    let mut seq: Seq<i32> = grown_while_shared(0..50);
    assert_eq!(seq[48..], [48, 49]);
    let before = seq.clone();
    seq[49] = 0;
    assert_eq!(seq[48..], [48, 0]);
    seq.push(1);
    assert_eq!(seq[48..], [48, 0, 1]);
    assert_eq!(before[48..], [48, 49]);
    assert!(seq.tiers.tree.is_some());
}

#[test]
fn positions_reach_entries_in_either_tier() {
    let entries = (1..=50).map(|key| (key, key * 10));
    let flat = Map::from_iter(entries.clone());
    for (original, expected) in [(flat, 6), (grown_while_shared(entries), 0)] {
        let mut map = original.clone();
        assert_eq!(map.position(&7), Some((expected, &7, &70)));
        assert_eq!(map.position(&0), None);
        *map.instance_mut(expected, &7) += 1;
        assert_eq!(map.position(&7), Some((expected, &7, &71)));
        assert_eq!(*map.value_at(6), 71);
        *map.value_at_mut(6) += 1;
        assert_eq!(map.flat_mut()[6], (7, 72));
        assert_eq!(original[7], 70);
    }
}
