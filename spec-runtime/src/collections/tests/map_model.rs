//! `Map` against `BTreeMap`.

use std::collections::{BTreeMap, btree_map};

use super::*;
use crate::Map;
use crate::collections::Entry;

fn apply<K: Repr>(
    map: &mut Map<K, i32>,
    model: &mut BTreeMap<K, i32>,
    Step {
        operation, a, b, ..
    }: Step,
    key_of: fn(i32) -> K,
) {
    let key = key_of(a);
    assert_eq!(map.get_key_value(&key), model.get_key_value(&key));
    assert_eq!(map.contains_key(&key), model.contains_key(&key));
    match operation {
        0..=4 => assert_eq!(map.insert(key.clone(), b), model.insert(key, b)),
        5..=7 => assert_eq!(map.remove_entry(&key), model.remove_entry(&key)),
        8 => assert_eq!(
            map.get_mut(&key).map(|value| std::mem::replace(value, b)),
            model.get_mut(&key).map(|value| std::mem::replace(value, b)),
        ),
        9 => {
            *map.entry(key.clone()).and_modify(|v| *v += 1).or_insert(b) += 2;
            *model.entry(key).and_modify(|v| *v += 1).or_insert(b) += 2;
        }
        10 => match (map.entry(key.clone()), model.entry(key)) {
            (Entry::Occupied(mut ours), btree_map::Entry::Occupied(mut theirs)) => {
                assert_eq!(ours.get(), theirs.get());
                assert_eq!(ours.insert(b), theirs.insert(b));
                assert_eq!(ours.remove_entry(), theirs.remove_entry());
            }
            (Entry::Vacant(ours), btree_map::Entry::Vacant(theirs)) => {
                assert_eq!(ours.insert(b), theirs.insert(b));
            }
            _ => panic!("only one of the maps has the key"),
        },
        11 if b % 2 == 0 => assert_eq!(
            map.first_entry().map(|entry| entry.remove_entry()),
            model.pop_first()
        ),
        12 if b % 2 == 0 => assert_eq!(
            map.last_entry().map(|entry| entry.remove_entry()),
            model.pop_last()
        ),
        11 => assert_eq!(map.pop_first(), model.pop_first()),
        12 => assert_eq!(map.pop_last(), model.pop_last()),
        13 if b % 2 == 0 => {
            let range = bounds(key, key_of(b), a + b);
            map.range_mut(range.clone()).for_each(|(_, v)| *v += 1);
            model.range_mut(range).for_each(|(_, v)| *v += 1);
        }
        13..=14 => {
            let range = bounds(key, key_of(b), a + b);
            assert_same_items(map.range(range.clone()), model.range(range));
        }
        15 => {
            let keep = |_: &K, value: &mut i32| {
                *value += 1;
                (*value - b) % 11 != 0
            };
            map.retain(keep);
            model.retain(keep);
        }
        16 => {
            let (mut tail, mut model_tail) = (map.split_off(&key), model.split_off(&key));
            assert_same(&tail, &model_tail);
            assert_same(map, model);
            map.append(&mut tail);
            model.append(&mut model_tail);
            assert!(tail.is_empty());
        }
        17 => {
            map.values_mut().for_each(|value| *value ^= b);
            model.values_mut().for_each(|value| *value ^= b);
        }
        _ => {
            let entries = (0..b % 40).map(|n| (key_of(a + n * 3), n));
            map.extend(entries.clone());
            model.extend(entries);
        }
    }
}

fn assert_same<K: Repr>(map: &Map<K, i32>, model: &BTreeMap<K, i32>) {
    assert_eq!((map.len(), map.is_empty()), (model.len(), model.is_empty()));
    assert_eq!(map.iter().len(), model.len());
    assert_eq!(map.first_key_value(), model.first_key_value());
    assert_eq!(map.last_key_value(), model.last_key_value());
    assert_same_items(map.iter(), model.iter());
    assert_same_items(map.clone().into_values(), model.values().copied());
    assert_eq!(encoded(map), encoded(model));
}

fn matches_std<K: Repr>(key_of: fn(i32) -> K) {
    for_histories(19, |size, steps| {
        let entries = (0..size).map(|n| (key_of(n * 7 % (size + 9)), n));
        play(
            (entries.clone().collect(), entries.collect()),
            steps,
            |map, model, step| apply(map, model, step, key_of),
            assert_same,
        );
    });
}

#[test]
fn matches_std_with_some_keys_ranked() {
    matches_std(|n| n);
}

#[test]
fn matches_std_with_unranked_keys() {
    matches_std(|n| (n / 8, n % 8));
}

#[test]
fn matches_std_with_ranked_keys_that_have_gaps() {
    matches_std(|n| (n % 2 == 0, (n / 2).rem_euclid(16) as u8));
}

#[test]
fn matches_std_with_wide_keys() {
    matches_std(|n| (n, [0_u128; 4]));
}

#[test]
fn every_range_of_a_deep_tree_starts_and_ends_in_the_right_place() {
    let entries = (0..5000).map(|n| (n * 2, ()));
    let map: Map<i32, ()> = grown_while_shared(entries.clone());
    let model = BTreeMap::from_iter(entries);
    assert!(map.tiers.tree.is_some());
    for start in -2..10_002 {
        for kinds in [0, 1, 3, 4] {
            let range = bounds(start, start + 5, kinds);
            assert_same_items(map.range(range), model.range(range));
        }
    }
    assert_eq!(
        map.range((Bound::Included(9), Bound::Included(3))).count(),
        0
    );
}

#[test]
fn a_deep_tree_can_be_emptied_in_any_order() {
    let keys = Just(Vec::from_iter(0..6000)).prop_shuffle();
    for_all(3, (keys.clone(), keys), |(inserted, removed)| {
        let mut map: Map<i32, i32> = grown_while_shared(inserted.iter().map(|n| (*n, -n)));
        let mut model = BTreeMap::from_iter(map.clone());
        for key in removed {
            assert_eq!(map.remove(&key), model.remove(&key));
            assert_eq!(map.first_key_value(), model.first_key_value());
            assert_eq!(map.last_key_value(), model.last_key_value());
            if key % 200 == 0 {
                assert_same(&map, &model);
            }
        }
        assert!(map.is_empty());
    });
}
