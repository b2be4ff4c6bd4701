//! Renaming and outlining the ids within collections.

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde_json::Value as Json;

use super::*;
use crate::value::datum::Datum;
use crate::value::json::Read;
use crate::value::symmetry::Renaming;
use crate::{Bag, Map, Seq, Set, map, seq, set};

/// An id whose first 64 even indices have ranks, so that it fills a set's bits and has unranked
/// values between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Even(pub(super) u32);

static EVENS: [Even; 64] = {
    let mut table = [Even(0); 64];
    let mut rank = 0;
    while rank < table.len() {
        table[rank] = Even(rank as u32 * 2);
        rank += 1;
    }
    table
};

impl Repr for Even {
    const RANKS: u32 = 64;
    const TABLE: Option<fn() -> &'static [Self]> = Some(|| &EVENS);

    fn rank(&self) -> Option<u32> {
        (self.0.is_multiple_of(2) && self.0 < 128).then_some(self.0 / 2)
    }

    fn unrank(rank: u32) -> Option<Self> {
        EVENS.get(rank as usize).copied()
    }

    fn encode(&self, out: &mut Vec<u8>) {
        self.0.encode(out);
    }

    fn decode(input: &mut &[u8]) -> Self {
        Self(u32::decode(input))
    }

    fn from_json(json: &Json) -> Read<Self> {
        u32::from_json(json).map(Self)
    }

    fn datum(&self) -> Datum {
        Datum::Id("Even", self.0)
    }

    fn rename(&mut self, renaming: &Renaming) {
        self.0 = renaming.apply::<Self>(self.0);
    }

    fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
        outline.id::<Self>(self.0, place)
    }
}

/// Each occurrence's index and place, sorted.
fn places<T: Repr>(value: &T) -> Vec<(u32, u64)> {
    let mut outline = Outline::default();
    value.outline(0, &mut outline);
    let mut places = Vec::from_iter(outline.occurrences.iter().map(|o| (o.index, o.place)));
    places.sort_unstable();
    places
}

/// Checks that renaming what `build` gives is the same as building it from renamed ids.
fn renames_as_if_rebuilt<T: Repr + Hash>(build: fn(Vec<Even>) -> T) {
    let ids = prop::collection::vec(0..140u32, 0..90);
    let permutation = Just(Vec::from_iter(0..140)).prop_shuffle();
    for_all(40, (ids, permutation), |(ids, to): (_, Vec<u32>)| {
        let original = build(ids.iter().map(|id| Even(*id)).collect());
        let expected = build(ids.iter().map(|id| Even(to[*id as usize])).collect());
        let mut moved_places = places(&original);
        for (index, _) in &mut moved_places {
            *index = to[*index as usize];
        }
        moved_places.sort_unstable();

        let mut renamed = original.clone();
        let bytes = encoded(&original);
        let types = vec![(TypeId::of::<Even>(), to)];
        renamed.rename(&Renaming { types });
        assert_indistinguishable(&renamed, &expected);
        assert_eq!(encoded(&original), bytes);
        assert_eq!(outline_of(&renamed), outline_of(&original));
        assert_eq!(places(&renamed), moved_places);
    });
}

#[test]
fn renaming_restores_order_and_keeps_the_outline() {
    renames_as_if_rebuilt(grown_while_shared::<_, Set<_>>);
    renames_as_if_rebuilt(grown_while_shared::<_, Seq<_>>);
    renames_as_if_rebuilt(grown_while_shared::<_, Bag<_>>);
    renames_as_if_rebuilt(|ids| Set::from_iter(ids.chunks(3).map(|c| Set::from_iter(c.to_vec()))));
    renames_as_if_rebuilt(|ids| {
        let entries = ids.windows(2).enumerate();
        grown_while_shared::<_, Map<_, _>>(entries.map(|(n, ids)| (ids[0], (n, ids[1]))))
    });
}

#[test]
fn renaming_reaches_into_std_types() {
    renames_as_if_rebuilt(|ids| (VecDeque::from(ids.clone()), BTreeSet::from_iter(ids)));
    renames_as_if_rebuilt(|ids| BTreeMap::from_iter(ids.into_iter().zip(0..)));
    renames_as_if_rebuilt(|ids| {
        let wrap = |id| [Ok(Some(id)), Err(Box::new(id))];
        Vec::from_iter(ids.into_iter().map(wrap))
    });
}

#[test]
fn places_differ_just_where_the_ids_play_different_parts() {
    fn look_alike<T: Repr>(value: T) -> bool {
        let places = places(&value);
        places[0].1 == places[1].1
    }
    let (a, b) = (Even(0), Even(1));
    assert!(look_alike(set![a, b]));
    assert!(look_alike(map![a => 1, b => 1]));
    assert!(!look_alike(map![a => 1, b => 2]));
    assert!(!look_alike(map![1 => a, 2 => b]));
    assert!(!look_alike(map![a => b]));
    assert!(!look_alike(seq![a, b]));
    assert!(!look_alike(Bag::from([a, b, b])));
}
