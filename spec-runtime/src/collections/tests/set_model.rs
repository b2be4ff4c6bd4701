//! `Set` against `BTreeSet`, and `Bag` against a sorted `Vec`.

use std::collections::BTreeSet;

use super::*;
use crate::{Bag, Set};

fn apply<T: Repr>(set: &mut Set<T>, model: &mut BTreeSet<T>, step: Step, element_of: fn(i32) -> T) {
    let Step { a, b, .. } = step;
    let element = element_of(a);
    let others = (0..b % 50).map(|n| element_of(a + n * 2));
    assert_eq!(set.get(&element), model.get(&element));
    assert_eq!(set.contains(&element), model.contains(&element));
    match step.operation {
        0..=3 => assert_eq!(set.insert(element.clone()), model.insert(element)),
        4 => assert_eq!(set.replace(element.clone()), model.replace(element)),
        5 => assert_eq!(set.remove(&element), model.remove(&element)),
        6 => assert_eq!(set.take(&element), model.take(&element)),
        7 => assert_eq!(set.pop_first(), model.pop_first()),
        8 => assert_eq!(set.pop_last(), model.pop_last()),
        9 => {
            let range = bounds(element, element_of(b), a + b);
            assert_same_items(set.range(range.clone()), model.range(range));
        }
        10 => {
            // Counting the calls also checks the order of the visits.
            let drop_each_ninth = || {
                let mut calls = b;
                move |_: &T| {
                    calls += 1;
                    calls % 9 != 0
                }
            };
            set.retain(drop_each_ninth());
            model.retain(drop_each_ninth());
        }
        11 => {
            let (mut tail, model_tail) = (set.split_off(&element), model.split_off(&element));
            assert_same(&tail, &model_tail);
            assert_same(set, model);
            set.append(&mut tail);
            model.extend(model_tail);
            assert!(tail.is_empty());
        }
        12 => {
            *set ^= Set::from_iter(others.clone());
            *model = &*model ^ &others.collect();
        }
        _ => {
            let (other, other_model) = (grown_while_shared(others.clone()), others.collect());
            assert_same_algebra((set, &other), (model, &other_model));
            assert_same_algebra((&other, set), (&other_model, model));
        }
    }
}

fn assert_same_algebra<T: Repr>((a, b): (&Set<T>, &Set<T>), (x, y): (&BTreeSet<T>, &BTreeSet<T>)) {
    assert!(a.union(b).eq(x.union(y)));
    assert!(a.intersection(b).eq(x.intersection(y)));
    assert!(a.difference(b).eq(x.difference(y)));
    assert!(a.symmetric_difference(b).eq(x.symmetric_difference(y)));
    assert_same(&(a | b), &(x | y));
    assert_same(&(a.clone() & b), &(x & y));
    assert_same(&(a - b.clone()), &(x - y));
    assert_same(&(a.clone() ^ b.clone()), &(x ^ y));
    assert_eq!(a.is_subset(b), x.is_subset(y));
    assert_eq!(a.is_disjoint(b), x.is_disjoint(y));
    assert!(a.is_superset(&(a & b)) && (a - b).is_disjoint(b));
    assert_eq!(a.cmp(b), x.cmp(y));
}

fn assert_same<T: Repr>(set: &Set<T>, model: &BTreeSet<T>) {
    assert_eq!((set.len(), set.is_empty()), (model.len(), model.is_empty()));
    assert_eq!((set.first(), set.last()), (model.first(), model.last()));
    assert_eq!(set.iter().max(), model.last());
    assert_eq!(set.iter().len(), model.len());
    assert_same_items(set.iter(), model.iter());
    assert_same_items(set.clone().into_iter(), model.iter().cloned());
}

fn matches_std<T: Repr>(element_of: fn(i32) -> T) {
    for_histories(14, |size, steps| {
        let elements = (0..size).map(element_of);
        play(
            (elements.clone().collect(), elements.collect()),
            steps,
            |set, model, step| apply(set, model, step, element_of),
            assert_same,
        );
    });
}

#[test]
fn matches_std_with_bits_alone() {
    matches_std(|n| n.rem_euclid(16) as u8);
}

#[test]
fn matches_std_with_elements_on_both_sides_of_the_bits() {
    matches_std(|n| n);
}

#[test]
fn matches_std_with_all_64_bits_and_elements_between_them() {
    matches_std(|n| super::symmetry::Even(n.unsigned_abs() * 7 % 1001));
}

#[test]
fn matches_std_with_ranks_but_no_table() {
    matches_std(|n| (n != 0).then_some(n));
}

#[test]
fn sets_of_bits_are_ordered_as_std_orders_them() {
    let subsets = Set::from_iter(0..6).subsets();
    let model = BTreeSet::from_iter(subsets.iter().map(BTreeSet::from_iter));
    assert_eq!(model.len(), 64);
    assert!(subsets.iter().map(BTreeSet::from_iter).eq(model));
    for (i, a) in subsets.iter().enumerate() {
        for (j, b) in subsets.iter().enumerate() {
            assert_eq!(a.cmp(b), i.cmp(&j));
        }
    }
}

fn apply_to_bag(bag: &mut Bag<i32>, model: &mut Vec<i32>, step: Step) {
    let element = step.a / 2;
    let copies = model.partition_point(|x| *x < element)..model.partition_point(|x| *x <= element);
    assert_eq!(bag.count(&element), copies.len());
    assert_eq!(bag.contains(&element), !copies.is_empty());
    match step.operation {
        0..=4 => {
            bag.insert(element);
            model.insert(copies.start, element);
        }
        5..=9 => {
            assert_eq!(bag.remove(&element), !copies.is_empty());
            model.drain(copies.start..copies.end.min(copies.start + 1));
        }
        _ => {
            bag.retain(|x| (x - element) % 13 != 0);
            model.retain(|x| (x - element) % 13 != 0);
        }
    }
}

#[test]
fn a_bag_matches_a_sorted_list() {
    for_histories(11, |size, steps| {
        let model = Vec::from_iter((0..size * 2).map(|n| n / 2));
        let start = (Bag::from_iter(model.clone()), model);
        play(start, steps, apply_to_bag, |bag, model| {
            assert_eq!((bag.len(), bag.is_empty()), (model.len(), model.is_empty()));
            assert_same_items(bag.iter(), model.iter());
            assert_same_items(bag.clone().into_iter(), model.iter().copied());
            assert!(bag.distinct().eq(BTreeSet::from_iter(model)));
            assert!(bag.clone().into_distinct().eq(bag.distinct().copied()));
        });
    });
}
