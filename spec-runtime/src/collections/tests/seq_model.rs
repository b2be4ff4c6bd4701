//! `Seq` against `Vec` and `VecDeque`.

use std::collections::VecDeque;

use super::*;
use crate::Seq;

fn apply(seq: &mut Seq<i32>, model: &mut Vec<i32>, step: Step) {
    let Step { a, b, .. } = step;
    let len = model.len();
    let within = |n: i32, limit: usize| n.rem_euclid(limit as i32) as usize;
    let (gap, other_gap) = (within(a, len + 1), within(b, len + 1));
    assert_eq!(seq.get(a), model.get(a as usize));
    assert_eq!(seq.contains(&b), model.contains(&b));
    match step.operation {
        0..=3 => {
            seq.push(b);
            model.push(b);
        }
        4..=5 => {
            seq.push_front(b);
            model.insert(0, b);
        }
        6 => assert_eq!(seq.pop(), model.pop()),
        7 => assert_eq!(seq.pop_front(), (len > 0).then(|| model.remove(0))),
        8 => {
            seq.insert(gap, b);
            model.insert(gap, b);
        }
        9 if len > 0 => assert_eq!(seq.remove(gap % len), model.remove(gap % len)),
        10 if len > 0 => assert_eq!(seq.swap_remove(gap % len), model.swap_remove(gap % len)),
        11 if len > 0 => {
            seq.swap(gap % len, other_gap % len);
            model.swap(gap % len, other_gap % len);
        }
        12..=13 if len > 0 => (seq[gap % len], model[gap % len]) = (b, b),
        14 => {
            let (mut tail, mut model_tail) = (seq.split_off(gap), model.split_off(gap));
            assert_same(seq, model);
            seq.append(&mut tail);
            model.append(&mut model_tail);
            assert!(tail.is_empty());
        }
        15 => {
            let new_len = (len + within(a, 20)).saturating_sub(10);
            seq.resize(new_len, b);
            model.resize(new_len, b);
        }
        16 => {
            let range = gap..len.min(gap + within(b, 5));
            let removed = seq.splice(range.clone(), [a, b]);
            assert_same_items(removed, model.splice(range, [a, b]));
        }
        17 => {
            seq.retain(|item| (item - b) % 17 != 0);
            model.retain(|item| (item - b) % 17 != 0);
            seq.dedup();
            model.dedup();
        }
        18 => {
            seq[gap..].reverse();
            model[gap..].reverse();
        }
        19 => assert_eq!(seq.pop_if(|x| *x > b), model.pop_if(|x| *x > b)),
        _ => assert_eq!(seq[..gap], model[..gap]),
    }
}

fn assert_same(seq: &Seq<i32>, model: &Vec<i32>) {
    assert_eq!((seq.len(), seq.is_empty()), (model.len(), model.is_empty()));
    assert_eq!((seq.first(), seq.last()), (model.first(), model.last()));
    assert_same_items(seq.iter(), model.iter());
    assert_same_items(seq.clone().into_iter(), model.iter().copied());
    assert_eq!(seq.as_slice(), model);
    assert_eq!(encoded(seq), encoded(model));
}

#[test]
fn matches_std() {
    for_histories(21, |size, steps| {
        let start = ((0..size).collect(), (0..size).collect());
        play(start, steps, apply, assert_same);
    });
}

/// Long runs at one end are what add and remove a tree's levels.
#[test]
fn a_deep_tree_matches_a_deque() {
    let runs = prop::collection::vec((0..7, prop_oneof![1..150, 1..7000]), 25);
    for_all(24, runs, |runs| {
        let mut seq: Seq<i32> = grown_while_shared(0..40);
        let mut model = VecDeque::from_iter(0..40);
        for (operation, length) in runs {
            let (before, model_before) = (seq.clone(), model.clone());
            for n in 0..length {
                match operation {
                    0..=1 => (seq.push(n), model.push_back(n)).0,
                    2..=3 => (seq.push_front(n), model.push_front(n)).0,
                    4 => assert_eq!(seq.pop(), model.pop_back()),
                    5 => assert_eq!(seq.pop_front(), model.pop_front()),
                    _ => assert_eq!(
                        seq.get_mut(n * 3).map(std::mem::take),
                        model.get_mut(n as usize * 3).map(std::mem::take),
                    ),
                }
            }
            assert!(seq.iter().eq(&model) && seq.as_slice().iter().eq(&model));
            assert!(before.iter().eq(&model_before));
        }
    });
}

#[test]
fn a_write_to_a_wide_item_does_not_show_in_a_clone() {
    let items = (0..100_u64).map(|n| [n; 20]);
    let before: Seq<_> = grown_while_shared(items.clone());
    let (mut seq, mut model) = (before.clone(), VecDeque::from_iter(items.clone()));
    (seq[50][0], model[50][0]) = (0, 0);
    seq.push_front([7; 20]);
    model.push_front([7; 20]);
    assert_eq!(seq.pop(), model.pop_back());
    assert!(seq.iter().eq(&model) && before.into_iter().eq(items));
}

#[test]
fn items_of_any_size_fit_a_tree() {
    fn check<T: Repr>(item: T) {
        let mut seq: Seq<T> = grown_while_shared(vec![item.clone(); 200]);
        assert!(seq.tiers.tree.is_some());
        assert_eq!(seq.pop_front().as_ref(), Some(&item));
        assert_eq!(seq.as_slice(), vec![item; 199]);
    }
    check(());
    check(1u8);
    check(1u128);
    check([1u64; 100]);
}
