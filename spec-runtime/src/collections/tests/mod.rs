//! Tests of the collections and the compound values, and what those tests share.

mod canonical;
mod map_model;
mod seq_model;
mod set_model;
mod storage;
mod summaries;
mod symmetry;
mod usage;

use std::fmt::Debug;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Bound;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::value::Repr;
use crate::value::codec::{encoded, unshared};
use crate::value::datum::Datum;
use crate::value::symmetry::Outline;
use crate::value::watch::{Watch, Watcher};
use summaries::summary;

/// Runs `test` on the same `cases` inputs every time.
fn for_all<S: Strategy>(cases: u32, inputs: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases,
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let outcome = TestRunner::new_with_rng(config, rng).run(&inputs, |input| {
        test(input);
        Ok(())
    });
    outcome.unwrap();
}

/// One operation of a random history. Each model gives the numbers their meaning.
#[derive(Clone, Copy, Debug)]
struct Step {
    operation: u8,
    a: i32,
    b: i32,
    /// Whether to keep a clone first, so that the operation meets shared storage.
    shared: bool,
}

/// Runs `test` on a starting size and a history, whose numbers range a little past that size.
///
/// The sizes lie around each change of tier, and the last gives trees of three levels.
fn for_histories(operations: u8, test: impl Fn(i32, &[Step])) {
    for (size, cases) in [(0, 30), (12, 20), (33, 20), (150, 8), (1500, 2), (6000, 1)] {
        let number = move || prop_oneof![-4..20, -4..size + 24];
        let step = (0..operations, number(), number(), any::<bool>());
        let step = step.prop_map(|(operation, a, b, shared)| Step {
            operation,
            a,
            b,
            shared,
        });
        let steps = prop::collection::vec(step, 100..150);
        for_all(cases, steps, |steps| test(size, &steps));
    }
}

struct Ignored;

impl Watcher for Ignored {
    fn note(&self, _: Option<Datum>) {}
}

/// Plays a history on a collection and its model, comparing them now and then, and at the end
/// comparing every clone that was kept on the way.
fn play<C: Repr, M: Clone + Ord>(
    (mut ours, mut model): (C, M),
    steps: &[Step],
    apply: impl Fn(&mut C, &mut M, Step),
    assert_same: impl Fn(&C, &M),
) {
    let mut clones = Vec::new();
    for (number, step) in steps.iter().enumerate() {
        if step.shared {
            clones.push((ours.clone(), model.clone()));
        }
        // A watch must change no result. It does change tiers, so the first steps go without.
        if number > 60 && number % 3 == 0 {
            ours.watch_reads(Watch(Arc::new(Ignored)));
        }
        apply(&mut ours, &mut model, *step);
        if let Some((earlier, earlier_model)) = clones.last() {
            assert_eq!(ours.cmp(earlier), model.cmp(earlier_model));
            assert_eq!(ours == *earlier, model == *earlier_model);
            assert_eq!(ours.differs(earlier), model != *earlier_model);
        }
        if number % 8 == 0 {
            assert_same(&ours, &model);
        }
    }
    clones.push((ours, model));
    for (clone, model) in &clones {
        assert_same(clone, model);
        assert_eq!(summary(clone), summary(&unshared(clone)));
    }
}

/// Bounds of every kind, which never start after they end.
fn bounds<T: Ord>(a: T, b: T, kinds: i32) -> (Bound<T>, Bound<T>) {
    let bound = |kind, value| match kind {
        0 => Bound::Included(value),
        1 => Bound::Excluded(value),
        _ => Bound::Unbounded,
    };
    // `std` rejects a range that excludes one value at both ends.
    let end_kind = if a == b { 0 } else { (kinds / 3).rem_euclid(3) };
    let (start, end) = if a <= b { (a, b) } else { (b, a) };
    (bound(kinds.rem_euclid(3), start), bound(end_kind, end))
}

/// Compares two iterators, taking from both ends and swapping ours for its clone on the way.
fn assert_same_items<T: PartialEq + Debug>(
    mut ours: impl DoubleEndedIterator<Item = T> + Clone,
    model: impl Iterator<Item = T>,
) {
    let mut model = Vec::from_iter(model).into_iter();
    let from_back = model.len() % 3;
    for turn in 0.. {
        let (least, most) = ours.size_hint();
        assert!(least <= model.len() && most.is_none_or(|most| model.len() <= most));
        if turn == 2 || turn == 40 {
            ours = ours.clone();
        }
        let (item, expected) = if turn % 2 < from_back {
            (ours.next_back(), model.next_back())
        } else {
            (ours.next(), model.next())
        };
        assert_eq!(item, expected);
        if expected.is_none() {
            break;
        }
    }
    assert_eq!((ours.next(), ours.next_back()), (None, None));
}

/// Adds items one at a time, each while a clone is alive, which makes a large collection a tree.
fn grown_while_shared<T, C: Clone + Default + Extend<T>>(items: impl IntoIterator<Item = T>) -> C {
    let mut collection = C::default();
    for item in items {
        let _clone = collection.clone();
        collection.extend([item]);
    }
    collection
}

fn outline_of<T: Repr>(value: &T) -> u64 {
    value.outline(0, &mut Outline::default())
}

fn assert_indistinguishable<T: Repr + Hash>(a: &T, b: &T) {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    assert_eq!(a, b);
    assert!(a.cmp(b).is_eq());
    assert_eq!(encoded(a), encoded(b));
    assert_eq!(summary(a), summary(b));
    assert_eq!(hasher.hash_one(a), hasher.hash_one(b));
    assert_eq!(outline_of(a), outline_of(b));
    assert_eq!(a.datum(), b.datum());
    assert_eq!(format!("{a:?}"), format!("{b:?}"));
}
