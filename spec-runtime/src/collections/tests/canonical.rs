//! Every value has one encoding, which no other value shares and which decodes to that value.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use proptest::collection::vec;

use serde_json::Value as Json;

use super::symmetry::Even;
use super::*;
use crate::value::datum::Datum;
use crate::value::json::Read;
use crate::{Bag, Map, Seq, Set, bag, map, seq, set};

fn assert_round_trips<T: Repr>(value: &T, other: &T) {
    let (bytes, other_bytes) = (encoded(value), encoded(other));
    assert_eq!(bytes.starts_with(&other_bytes), value == other);
    assert_eq!(other_bytes.starts_with(&bytes), value == other);

    let stream = [&*bytes, &other_bytes, &bytes].concat();
    let input = &mut stream.as_slice();
    let mut reused = T::decode(input);
    assert_eq!(reused, *value);
    reused.decode_into(input);
    assert_eq!(reused, *other);
    let mut shared = other.clone();
    shared.decode_into(input);
    assert_eq!(shared, *value);
    assert!(input.is_empty());

    for mut target in [reused, other.clone(), value.clone()] {
        target.assign(value);
        assert_eq!(target, *value);
        assert_eq!(encoded(&target), bytes);
    }
    assert_eq!(encoded(other), other_bytes);
}

fn round_trips<T: Repr>(values: impl Strategy<Value = T>) {
    for_all(150, vec(values, 2), |pair| {
        assert_round_trips(&pair[0], &pair[1]);
    });
}

/// Short lists of few numbers, so that near misses are common, and lists long enough for trees.
fn numbers() -> impl Strategy<Value = Vec<i32>> {
    prop_oneof![vec(-1..2, 0..3), vec(0..16, 0..9), vec(-40..200, 0..120)]
}

/// Collections of [`numbers`], in either tier.
fn collections<T, C>(item_of: fn(i32) -> T) -> impl Strategy<Value = C>
where
    C: Repr + Default + Extend<T> + FromIterator<T>,
{
    (numbers(), any::<bool>()).prop_map(move |(numbers, shared)| {
        let items = numbers.into_iter().map(item_of);
        if shared {
            grown_while_shared(items)
        } else {
            items.collect()
        }
    })
}

#[test]
fn collections_round_trip() {
    round_trips(collections::<_, Seq<_>>(|n| n as u8));
    round_trips(collections::<_, Seq<_>>(|n| seq![n; n.rem_euclid(3)]));
    round_trips(collections::<_, Set<_>>(|n| n));
    round_trips(collections::<_, Set<_>>(|n| Even(n.unsigned_abs())));
    round_trips(collections::<_, Set<_>>(|n| n.to_string()));
    round_trips(collections::<_, Set<_>>(|n| set![n, n / 9]));
    round_trips(collections::<_, Map<_, _>>(|n| (n / 2, bag![n, n % 2])));
    round_trips(collections::<_, Bag<_>>(|n| n / 2));
}

#[test]
fn std_types_round_trip() {
    round_trips(collections::<_, Vec<_>>(|n| n.to_string()));
    round_trips(collections::<_, VecDeque<_>>(|n| n as u8));
    round_trips(collections::<_, BTreeSet<_>>(|n| n));
    round_trips(collections::<_, BTreeMap<_, _>>(|n| (n, ())));
    round_trips(any::<Option<Option<bool>>>());
    round_trips(any::<Result<Box<i8>, (bool, [u8; 2])>>());
    round_trips(any::<((), [i16; 3], (char,))>());
    let twelve = |n: u8| (n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, n / 2);
    round_trips(any::<u8>().prop_map(twelve));
}

#[test]
fn neighbouring_collections_do_not_run_together() {
    assert_round_trips(&(set![1], set![]), &(set![], set![1]));
    assert_round_trips(&(set![99], set![]), &(set![], set![99]));
    assert_round_trips(&(seq![1], seq![]), &(seq![], seq![1]));
    assert_round_trips(&(bag![1], bag![]), &(bag![], bag![1]));
    assert_round_trips(&(map![1 => ()], map![]), &(map![], map![1 => ()]));
    assert_round_trips(&seq![(); 1], &seq![(); 2]);
}

#[test]
fn the_route_to_a_value_leaves_no_trace() {
    for_all(100, numbers(), |numbers| {
        let forwards = || numbers.iter().copied();
        let backwards = || forwards().rev();
        let entry = |n| (n, seq![n]);
        let map: Map<_, _> = grown_while_shared(backwards().map(entry));
        assert_indistinguishable(&map, &forwards().map(entry).collect());
        let bag: Bag<_> = grown_while_shared(backwards());
        assert_indistinguishable(&bag, &forwards().collect());

        let mut set: Set<_> = grown_while_shared(backwards().chain(500..540));
        set -= Set::from_iter(500..540);
        assert_indistinguishable(&set, &forwards().collect());

        let mut seq: Seq<_> = grown_while_shared((0..40).chain(forwards()));
        for _ in 0..40 {
            seq.pop_front();
        }
        assert_indistinguishable(&seq, &forwards().collect());
    });
}

#[test]
fn a_set_of_small_ranks_takes_a_few_bytes() {
    let lengths = [0..0, 0..6, 0..13, 0..16].map(|ranks| encoded(&Set::from_iter(ranks)).len());
    assert_eq!(lengths, [1, 1, 2, 3]);
}

#[test]
fn compound_ranks_ascend_without_gaps() {
    fn check<T: Repr>(count: u32) {
        let ranked = Vec::from_iter((0..).map_while(T::unrank));
        assert_eq!((T::RANKS, ranked.len()), (count, count as usize));
        assert!(ranked.is_sorted_by(|a, b| a < b));
        assert!(ranked.iter().map(T::rank).eq((0..count).map(Some)));
    }
    check::<()>(1);
    check::<(bool, u8, bool)>(64);
    check::<(Option<bool>, (i8,))>(48);
    check::<Option<String>>(1);
    check::<(u8, u8)>(0);
    check::<(bool, String)>(0);
    check::<Option<(bool, u8, bool)>>(0);
    check::<(u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8)>(0);
    assert_eq!((true, -1).rank(), None);
    assert_eq!((0, 0).rank(), None);
    assert_eq!(None::<(bool, u8, bool)>.rank(), None);
}

#[test]
fn data_read_as_debug_does() {
    let value = (
        map![1 => set![Some('a'), None]],
        seq![Ok(()), Err([2, 3])],
        Box::new(bag![4, 4]),
    );
    assert_eq!(value.datum().to_string(), format!("{value:?}"));
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Nest(Parts);

type Parts = (Option<Box<Nest>>, Seq<Nest>, Set<Nest>, Map<Nest, Nest>);

impl Repr for Nest {
    const RANKS: u32 = Parts::RANKS;

    fn encode(&self, out: &mut Vec<u8>) {
        self.0.encode(out);
    }

    fn decode(input: &mut &[u8]) -> Self {
        Self(Parts::decode(input))
    }

    fn from_json(json: &Json) -> Read<Self> {
        Repr::from_json(json).map(Self)
    }

    fn datum(&self) -> Datum {
        self.0.datum()
    }

    fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
        self.0.outline(place, outline)
    }
}

#[test]
fn a_type_can_contain_itself() {
    let leaf = || Nest(Parts::default());
    let boxed = Some(Box::new(leaf()));
    let nest = Nest((boxed, seq![leaf()], set![leaf()], map![leaf() => leaf()]));
    assert_eq!(Nest::RANKS, 0);
    assert_round_trips(&nest, &leaf());
}
