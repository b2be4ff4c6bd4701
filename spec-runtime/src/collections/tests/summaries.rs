//! A summary tells values apart just as their encodings do, and costs what has changed.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, VecDeque};

use oorandom::Rand32;
use serde_json::Value as Json;

use super::*;
use crate::value::json::Read;
use crate::{Bag, Map, Seq, Set, seq};

pub(super) fn summary<T: Repr>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.append_summary(&mut bytes);
    bytes
}

/// Asserts that two of the values have the same summary just if they have the same encoding.
fn assert_like_encodings<'a, T: Repr>(values: impl IntoIterator<Item = &'a T>) {
    let (mut summaries, mut encodings) = (HashMap::new(), HashMap::new());
    for value in values {
        let (short, long) = (summary(value), encoded(value));
        assert_eq!(short, summary(&unshared(value)), "{value:?}");
        assert_eq!(
            *summaries.entry(long.clone()).or_insert(short.clone()),
            short
        );
        assert_eq!(*encodings.entry(short).or_insert(long.clone()), long);
    }
}

type Mixture = (Seq<u8>, Map<u8, Seq<u8>>, Set<u8>, Bag<u8>, Seq<Set<u8>>);

/// The numbers are few, so that different histories often reach the same value.
fn change((seq, map, set, bag, sets): &mut Mixture, random: &mut Rand32) {
    let mut below = |limit: usize| random.rand_range(0..limit.max(1) as u32) as u8;
    let (bit, key, index) = (below(2), 28 + below(8), below(seq.len()));
    match below(15) {
        0 => seq.push(bit),
        1 => seq.push_front(bit),
        2 => drop(seq.pop()),
        3 => drop(seq.pop_front()),
        4 => seq.get_mut(index).into_iter().for_each(|item| *item = bit),
        5 if below(8) == 0 => seq.reverse(),
        6 => map.entry(key).or_insert(seq![0; 32]).push(bit),
        7 => drop(map.get_mut(&key).map(Seq::pop_front)),
        8 => drop(map.insert(key, seq.clone())),
        9 => drop(map.remove(&key)),
        10 => *set ^= &Set::from([key * bit]),
        11 => bag.insert(key),
        12 => drop(bag.remove(&key)),
        13 => sets[key] = set.clone(),
        _ => sets[key] ^= Set::from([key]),
    }
}

#[test]
fn summaries_agree_with_encodings_whatever_the_history_and_the_order_of_asking() {
    for seed in 0..12 {
        let mut random = Rand32::new(seed);
        let map = Map::from_fn(0..33, |key| seq![0; if key < 28 { 0 } else { 33 }]);
        let (set, bag) = ((0..49).collect(), (0..33).collect());
        let mut all: Vec<Mixture> = vec![(seq![0; 34], map, set, bag, seq![Set::new(); 36])];
        for _ in 0..300 {
            let back = if random.rand_range(0..8) == 0 { 20 } else { 1 };
            let from = (all.len() - 1).saturating_sub(random.rand_range(0..back) as usize);
            let mut next = all[from].clone();
            for _ in 0..random.rand_range(1..6) {
                change(&mut next, &mut random);
                // Half of the seeds also ask on the way, and then write to what they asked about.
                if seed % 2 == 0 && random.rand_range(0..10) == 0 {
                    assert_like_encodings([&next]);
                }
            }
            all.push(next);
        }
        match seed % 3 {
            0 => all.reverse(),
            1 => all.sort_by_cached_key(|_| random.rand_u32()),
            _ => {}
        }
        assert_like_encodings(all.iter().map(|it| &it.0));
        assert_like_encodings(all.iter().map(|it| &it.1));
        assert_like_encodings(all.iter().map(|it| &it.2));
        assert_like_encodings(all.iter().map(|it| &it.3));
        assert_like_encodings(&all);
    }
}

#[test]
fn sequences_of_the_same_items_in_other_orders_differ() {
    let mut all = Vec::new();
    for len in [64, 1024, 4096_u32] {
        for flip in [0, 1] {
            let thue_morse: Seq<u32> = (0..len).map(|n| (n.count_ones() + flip) % 2).collect();
            all.push(thue_morse);
        }
    }
    for index in 0..64 {
        let (mut swapped, mut rotated) = (all[0].clone(), all[0].clone());
        swapped.swap(index, 63 - index);
        rotated.rotate_left(index);
        all.extend([swapped, rotated]);
    }
    assert_like_encodings(&all);
}

#[test]
fn moving_an_item_to_another_place_changes_the_summary() {
    let split = |at| (Seq::from_iter(0..at), Seq::from_iter(at..80));
    assert_like_encodings(&Vec::from_iter((0..80).map(split)));
    let shifted = |by| Map::from_fn(0..40, |key: u8| (key + by) % 40);
    assert_like_encodings(&Vec::from_iter((0..40).map(shifted)));
    let doubled = |extra| Bag::from_iter((0..40).chain([extra, 39 - extra]));
    assert_like_encodings(&Vec::from_iter((0..40).map(doubled)));
}

#[test]
fn a_long_collection_is_short_within_any_other_value() {
    let wrapped = |first| {
        let long = || Seq::from_iter(first..1000);
        let results = [Ok(long()), Err(Box::new(long()))];
        let in_std = (
            vec![long()],
            VecDeque::from([long()]),
            BTreeMap::from([(long(), long())]),
        );
        (
            Some(long()),
            results,
            in_std,
            std::collections::BTreeSet::from([long()]),
        )
    };
    assert!(summary(&wrapped(0)).len() < 200);
    assert_like_encodings(&[wrapped(0), wrapped(1)]);
}

thread_local! {
    static HASHED: Cell<usize> = const { Cell::new(0) };
}

/// A number that counts how often it is encoded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Counted(usize);

impl Repr for Counted {
    fn encode(&self, out: &mut Vec<u8>) {
        HASHED.set(HASHED.get() + 1);
        self.0.encode(out);
    }

    fn decode(input: &mut &[u8]) -> Self {
        Self(usize::decode(input))
    }

    fn datum(&self) -> Datum {
        self.0.datum()
    }

    fn from_json(json: &Json) -> Read<Self> {
        usize::from_json(json).map(Self)
    }

    fn outline(&self, _: u64, _: &mut Outline) -> u64 {
        0
    }
}

/// Asserts that summarising each version hashes few items on average, both as the versions are
/// made and in reverse order afterwards. Hashing whole versions would take thousands.
#[track_caller]
fn assert_little_work<T: Repr>(start: impl Fn() -> T, write: impl Fn(&mut T, usize)) {
    const STEPS: usize = 4000;
    for is_forward in [true, false] {
        HASHED.set(0);
        let mut versions = vec![start()];
        for step in 0..STEPS {
            let mut next = versions[step].clone();
            write(&mut next, step);
            if is_forward {
                summary(&next);
            }
            versions.push(next);
        }
        assert!(is_forward || HASHED.get() == 0, "a write hashed an item");
        if !is_forward {
            versions.iter().rev().for_each(|it| drop(summary(it)));
        }
        let each = HASHED.get() / STEPS;
        assert!(
            each <= if is_forward { 8 } else { 40 },
            "{each} items a version"
        );
    }
}

#[test]
fn the_work_is_in_proportion_to_what_changed() {
    let long = || Seq::from_iter((0..3000).map(Counted));
    assert_little_work(Seq::new, |seq, n| seq.push(Counted(n)));
    assert_little_work(long, |_, _| {});
    assert_little_work(long, |seq, n| seq[n * 7 % 3000].0 += 1);
    assert_little_work(long, |queue, n| {
        queue.pop_front();
        queue.push(Counted(n));
    });
    assert_little_work(Set::new, |set, n| {
        set.insert(Counted(n));
        set.remove(&Counted(n / 2));
    });
    assert_little_work(Bag::new, |bag, n| bag.insert(Counted(n % 2000)));
    for nodes in [3, 50] {
        let inboxes = || Map::from_fn(0..nodes, |_| (0..40).map(Counted).collect::<Seq<_>>());
        assert_little_work(inboxes, |all, n| all[n % nodes].push(Counted(n)));
    }
}

#[test]
fn a_queue_that_is_never_summarised_keeps_few_of_its_old_items() {
    let item = Arc::new(());
    let mut queue = seq![Arc::clone(&item); 100];
    for _ in 0..5000 {
        let _before = queue.clone();
        queue.pop_front();
        queue.push(Arc::clone(&item));
    }
    assert!(Arc::strong_count(&item) < 200);
}

#[test]
fn a_long_chain_of_changes_is_dropped_without_recursion() {
    let mut seq = seq![0_u8; 200_000];
    let before = (seq.pop_front(), seq.clone()).1;
    seq.extend(std::iter::repeat_n(1, 20_000));
    let small_stack = std::thread::Builder::new().stack_size(128 << 10);
    let dropping = small_stack.spawn(move || seq.len() - before.len());
    assert_eq!(dropping.unwrap().join().unwrap(), 20_000);
}
